"""A policy that goes wrong stops play with its name, the deal and its own traceback."""

import codecs

import numpy as np
import pytest

from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import PolicyError
from tembo_sim.policykit import compiled_policy
from tests.engine.toy_play import play
from tests.facts import says


def from_file(source, name="Bot"):
    return PolicySpec(
        f"my bots/bot.py:{name}", files={"source": source.encode() if isinstance(source, str) else source}
    )


def failure(policy):
    with pytest.raises(PolicyError) as raised:
        play(policy, goal=0)
    return str(raised.value)


RAISING = {
    "plain": "def Bot(view, moves):\n    1 // view.points\n    return moves[0]",
    "vectorised": (
        "class Bot:\n    def choose_batch(self, moves):\n"
        "        1 // int(moves.position['points'].min())\n        return moves.code[moves.start]"
    ),
    "compiled": (
        "from tembo_sim.policykit import compiled_policy\n@compiled_policy\ndef Bot(position, moves, me):\n"
        "    if position.points == 0:\n        raise ZeroDivisionError('no points')\n    return 0"
    ),
}


@pytest.mark.parametrize(("kind", "line"), [("plain", 2), ("vectorised", 3), ("compiled", 5)])
def test_an_exception_comes_with_the_deal_and_the_user_s_line(kind, line):
    message = failure(from_file(RAISING[kind]))
    # The first deal that starts with no points, and so ends with 8 after safe play.
    empty_start = play("careful", goal=0).rows["points"].tolist().index(8)
    assert empty_start > 0
    assert message.startswith(f"In deal {empty_start}, policy my bots/bot.py:Bot raised ZeroDivisionError")
    assert f'File "my bots/bot.py", line {line}' in message
    assert RAISING[kind].splitlines()[line - 1].strip() in message
    assert "engine" not in message


def test_a_compiled_policy_is_blamed_beside_a_python_one():
    assert "bot.py:Bot raised ZeroDivisionError" in failure(
        [from_file(RAISING["compiled"]), lambda view, moves: moves[0]]
    )


@pytest.mark.parametrize("returned", [None, 0, "1", [1]])
def test_a_plain_policy_must_return_a_move(returned):
    assert says(failure(lambda view, moves: returned), f"returned {returned!r} ... not one of")


def test_a_forged_move_is_illegal():
    def forger(view, moves):
        moves[0].code = 7
        return moves[0]

    assert "not one of the moves" in failure(forger)


@pytest.mark.parametrize(
    ("choose", "message"),
    [
        (lambda moves: np.where(np.arange(20) == 3, 9, 0), "deal 3 ... Bot ... code 9"),
        (lambda moves: moves.code, "move code ... 20 games"),
        (lambda moves: moves.random[:20], "but got float64"),
        (lambda moves: None, "`moves.best(scores)` gives them"),
        (lambda moves: moves.best(moves.random * np.nan), "score is NaN"),
        (lambda moves: moves["gambel"], "Did you mean 'gamble'?"),
        (lambda moves: moves.code.fill(0), "read-only"),
    ],
)
def test_a_vectorised_policy_must_return_legal_codes(choose, message):
    assert says(failure(type("Bot", (), {"choose_batch": staticmethod(choose)})), message)


def test_a_compiled_policy_must_return_an_index():
    assert says(failure(compiled_policy(lambda position, moves, me: len(moves))), "not on ... legal moves")


def test_a_compiled_policy_cannot_read_past_its_moves():
    assert "IndexError" in failure(compiled_policy(lambda position, moves, me: moves[2].code))


def test_what_numba_refuses_is_explained():
    assert "Did you mean 'gamble'?" in failure(compiled_policy(lambda position, moves, me: moves[0].gambel))
    message = failure(compiled_policy(lambda position, moves, me: input()))
    assert "does not compile" in message
    assert "test_failures.py" in message


def test_a_misspelt_attribute_of_a_move_gets_a_hint():
    assert "Did you mean 'gamble'?" in failure(lambda view, moves: moves[0].gambel)


@pytest.mark.parametrize(
    ("source", "message"),
    [
        ("x = 1\ndef Bot(:", 'File "my bots/bot.py", line 2'),
        ("x = 1\nraise SystemExit(0)", "raise SystemExit(0)"),
        ("import my_helpers", "can import only installed packages"),
        ("class Bott: pass", "bot.py defines no 'Bot'. Did you mean 'Bott'?"),
        ("class Bot: pass", "is not a policy"),
        ("Bot = 3", "is not a policy"),
        ("def Bot(view): pass", "is not a policy"),
        ("def Bot(view, moves, mistakes=0): pass", "every policy has that already"),
        ("class Bot:\n  def __init__(self): 1 / 0\n  def choose(self, view, moves): pass", "ZeroDivisionError"),
        (b"# caf\xe9\n", "Save it as UTF-8"),
    ],
)
def test_a_file_that_gives_no_policy_says_why(source, message):
    assert message in failure(from_file(source))


@pytest.mark.parametrize("encode", [lambda text: codecs.BOM_UTF8 + text.encode(), lambda text: text.encode("utf-16")])
def test_a_file_loads_as_editors_save_it(encode):
    source = "from dataclasses import dataclass\r\n@dataclass\r\nclass Bot:\r\n  café: 'int' = 0\r\n"
    assert play(from_file(encode(source + "  def choose(self, view, moves): return moves[1]\r\n"))).moves.all()
