"""A mistake in a user's game gives that user's line, and what to write instead."""

import re

import pytest
from polars.testing import assert_frame_equal

import tembo_sim
from tembo_sim.engine.plugins.loader import load_user_game
from tembo_sim.policykit import compiled_policy
from tests.engine.kit.games import EXAMPLES, FOUR_PILES, example, match_of, plain

SOURCE = """\
import math, random, random as rnd, numpy as np; from numpy.random import randint
from tembo_sim import gamekit as kit
LIST, DICT, RAGGED = [1, 2], {1: 2}, ((1, 2), (3,))
def helper(n): return 6 // n
class Mine(kit.SimpleGame):
    cooperative = True
    outcomes = {"won": "it was won"}
    players = 2
    deck = kit.Deck(range(9))
    hands = kit.Hands(deck, most=2)
    row = kit.Numbers(4)
    n = kit.Number()
    def setup(self):
        pass
    def moves(self):
        self.offer(self.go, 1, 2, 3)
    @kit.move
    def go(self, a, b, c):
        self.end("won")
"""
SETUP_LINE = 14
RECORDS = f"{EXAMPLES}/baobab_records.py:Baobab"


def mine(old, new):
    assert old in SOURCE
    return load_user_game("my game.py:Mine", SOURCE.replace(old, new).encode())


def refusal(act):
    with pytest.raises(tembo_sim.InputError) as caught:
        act()
    assert not re.search(r"numba|LLVM|i8\*|tembo_sim|<<", str(caught.value))
    return str(caught.value)


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        ("self.n = 1 / 2", "Divide with //"),
        ("self.row[0] = 'red'", "give each word a number"),
        ("self.row = 3", "this part is a list"),
        ("self.hands[0] = []", "part.clear()"),
        ("self.hands[0] = self.hands[1]", "Copy it with list("),
        ("self.outcome = 'won'", 'self.end("name")'),
        ("self.n = len(self.dekc)", "Did you mean 'deck'?"),
        ("self.row.append(1)", "a row of numbers has no 'append'"),
        ("self.players = 3", "cannot change during a game"),
        ("DICT[1] = 3", "can only be read"),
        ("self.n = DICT[5]", "no such key"),
        ("self.n = RAGGED[self.n][0]", "Pad them"),
        ("self.n = unknown", "unknown is not defined"),
        ("self.n = random.randint(1, 6)", "self.roll(sides)"),
        ("self.next_turn", "write self.next_turn()"),
        ("self.row = [rnd.randint(1, 6) for _ in range(4)]", "self.roll(sides)"),
        ("self.n = np.random.randint(6)", "self.roll(sides)"),
        ("self.n = randint(6)", "self.roll(sides)"),
        ("self.n = 1 if self.row else 0", "always has items"),
        ("self.n = 1 if self.roll else 0", "Call it as self.roll()"),
        ("self.pot = 0", "name = kit.Number()"),
        ("self.n = max(self.deck, default=0)", "empty list"),
        ("x = 1 if self.n else 'none'; print(x); self.next_turn()", "one kind of value"),
        ("self.setup()", "cannot call itself"),
        ("self.go(1)", "missing a required argument: 'b'"),
        ("self.offer('go')", "self.offer(self.play, card)"),
        ("self.offer(self.go, 1)", "self.offer(self.go, a, b, c)"),
        ("self.n = self.row[self.n / 2]", "an index is one whole number"),
        ("self.deck += [1]", "part.extend"),
        ("del self.deck[0]", "part.pop"),
        ("self.n = self.row == self.deck", "copy it with list(part)"),
        ("self.deck.sort(key=abs)", "sorted("),
        ("self.n = self.n[0]", "one number, not a list"),
        ("for n in {40, 9, 3, 17}: self.n = n", "sorted(...)"),
        ("self.n = ~(self.n > 0)", "Write `not`"),
        ("for n in (card for card in self.deck): self.n = n", "square brackets"),
        ("import os", "top of the file"),
        ("print(self.deck)", "print list(part)"),
        ("breakpoint()", "compiled = False"),
        ("self.n = len('a' + self.n)", "has no `add`"),
    ],
)
def test_what_cannot_be_compiled(line, advice):
    message = refusal(lambda: mine("pass", line).rules.deal.compiled())
    assert message.startswith(f"my game.py, line {SETUP_LINE}: ")
    assert advice in message


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        ("pass", "self.n = self.row[4]", "(?s)line 14, in setup.*IndexError: list index out of range"),
        ("pass", "self.hands[2].clear()", "IndexError"),
        ("pass", "self.hands[0].remove(5)", "(?s)line 14.*not in list"),
        ("pass", "self.hands[0].extend(self.deck)", r"hands\[0\] is full at 2"),
        ("pass", "self.n = 3 // self.n", "ZeroDivisionError"),
        ("pass", "self.n = 2**31", "too large"),
        ("pass", "self.row = [1, 2]", "row has 4 items, and cannot be given 2"),
        ("pass", "self.deck.pop()", """line 13: after `setup`, card . of 'deck' is nowhere.*seen_by="nobody\""""),
        ("pass", "self.hands[0].append(self.deck[0])", "in play more often"),
        ("pass", "self.deck[0] = self.deck[1]", "in play more often"),
        ("pass", "self.n = helper(0)", "(?s)line 4, in helper.*ZeroDivisionError"),
        ("pass", "self.n = 2 > math.sqrt(self.n - 1)", "(?s)line 14.*ValueError"),
        ("pass", "self.n = (self.n + 2) ** 64", "(?s)line 14.*too large"),
        ("pass", "if self.n: best = 1\n        self.n = best", "UnboundLocalError"),
        ("pass", "self.seat = 2", "seat is 2, but the seats are 0 to 1"),
        ("1, 2, 3", "self.deck[-1], 2, 3", "(?s)line 16, in moves.*deck is hidden"),
        ("1, 2, 3", "self.roll(), 2, 3", "a view cannot roll"),
        ("1, 2, 3", "1, 224, 3", "b is 224, but .* -32 to 223"),
        ("self.offer(self.go, 1, 2, 3)", "pass", r"line 15: after `moves`, no move is on offer in Mine\(seat=0"),
        ("self.offer(self.go, 1, 2, 3)", "for n in range(257): self.offer(self.go, n // 9, n % 9, 0)", "most_moves"),
        ('self.end("won")', 'self.end("one")', "(?s)line 19, in go.*no outcome 'one'"),
        ('self.end("won")', "self.next_turn()", "has not ended in 100,000 moves"),
    ],
)
def test_what_fails_in_play(old, new, wanted):
    assert re.search(wanted, refusal(lambda: tembo_sim.simulate(mine(old, new), 1, policy="random")))


@pytest.mark.parametrize(
    ("old", "new", "wanted"),
    [
        ("n = kit.Number()", "n = 0", "such as kit.Number()"),
        ("n = kit.Number()", "n = kit.Number(5)", "first value in `setup`"),
        ("n = kit.Number()", "turns = kit.Number()", "every game has a 'turns' already"),
        ("n = kit.Number()", "minimise = 'left'", "no number or outcome 'left'"),
        ("n = kit.Number()", "n = kit.setting('red', 'a colour')", "must be a number"),
        ("n = kit.Number()", "deck_count = kit.Number()", "'deck_count' is taken"),
        ("n = kit.Number()", "n = kit.setting(1, 'a rate', le=2.5)", "as 1.0, not 1"),
        ("n = kit.Number()", "n = kit.setting(10**20, 'a lot')", "must lie within"),
        ("def setup", "def set_up", "Did you mean 'setup'?"),
        ("cooperative = True", "score = kit.Number(per_seat=True)", "no method sets self.score"),
        ("kit.Numbers(4)", "kit.Dice(kit.setting(3, 'dice'))", "declare the most that it can be"),
        ("players = 2", "players = 9", "1 to 8 seats"),
        ("cooperative = True", "title = 'Mine'", "score = kit.Number(per_seat=True)"),
        ('{"won": "it was won"}', '["won"]', "it needs outcomes = {"),
        ("    @kit.move\n", "", "marked @kit.move"),
        ("kit.Deck(range(9))", "kit.Deck(9)", "a Deck takes its cards"),
        ("kit.Deck(range(9))", "kit.Deck(['ace'])", "give each word a number"),
        ("kit.Deck(range(9))", "kit.Deck(range(9), most=8)", "has 9 cards, but room for 8"),
        ("kit.Hands(deck, most=2)", "kit.Hands(6)", "kit.Hands(deck)"),
        ("kit.Hands(deck, most=2)", "kit.Pile(deck, seen_by='owner')", "without per_seat=True"),
        ("kit.Numbers(4)", "kit.Numbers(200, 200)", "the limit is 12,500"),
        ("a, b, c)", "a, b, kind)", "the name 'kind' is taken"),
    ],
)
def test_what_is_wrongly_declared(old, new, wanted):
    assert wanted in refusal(lambda: mine(old, new).setup())


def test_ordinary_python_that_numba_lacks():
    line = "self.row = [sum(c for c in self.deck if c > 6), LIST[1], helper(2), max((-c, c) for c in self.deck)[1]]"
    assert plain(match_of(mine("pass", line)).deal(1, 0)).row == [15, 2, 3, 0]


def test_compiled_rules_can_print(capfd):
    match_of(mine("pass", "print('row', list(self.row), self.players)")).deal(1, 0)
    assert set(capfd.readouterr().out.splitlines()) == {"row [0, 0, 0, 0] 2"}


def test_a_rule_that_fails_late_names_its_deal():
    game = mine("pass", "assert self.roll(500) > 1")
    assert re.match(r"(?s)In deal \d+: .*line 14", refusal(lambda: tembo_sim.simulate(game, 5000, policy="random")))


@pytest.mark.parametrize(
    ("bot", "wanted"),
    [
        (compiled_policy(lambda view, moves, me: moves[0]), "return the index of its move"),
        (compiled_policy(lambda view, moves, me: sum(move.card for move in moves)), "square brackets"),
        (compiled_policy(lambda view, moves, me: refusal(1)), "@kit.kernel"),
        (lambda view, moves: 0, r"as in moves\[0\]"),
    ],
)
def test_a_bot_s_slips(bot, wanted):
    with pytest.raises(tembo_sim.PolicyError, match=wanted):
        tembo_sim.simulate(FOUR_PILES, 1, policy=bot, jobs=1)


def test_a_state_too_large_for_the_stack_still_plays():
    game = example(RECORDS, '("cards", "i4"),', '("cards", "i4"), ("spare", "i1", (12_000_000,)),')
    assert len(tembo_sim.simulate(game, 1, policy="random")) == 1


def test_plain_python_prints_lists(capsys):
    game = mine("        pass", "        print(self.row, self.hands)\n    compiled = False")
    assert tembo_sim.simulate(game, 2, policy="random", progress=False)["won"].all()
    assert set(capsys.readouterr().out.splitlines()) == {"[0, 0, 0, 0] [[], []]"}


@pytest.mark.parametrize(
    ("old", "new", "advice"),
    [
        (
            "    shuffle(state, key)\n\n\n@kit.kernel\ndef seat",
            "    state.left = [1, 1]\n\n\ndef seat",
            "state.left[:] = ",
        ),
        ("row.outcome, row.turns = 0, state.turns", 'row.outcome = "won"', "as in row.outcome = 0"),
        ("tables.hornets", "tables.hornet", "Did you mean 'hornets'?"),
        ("state.cards += 1", "state.cards = state.deck", "cards holds one number"),
        ("state.stings[player] +=", "state.stings[player / 2] +=", "Divide with //"),
    ],
)
def test_a_rule_on_records_that_cannot_be_compiled(old, new, advice):
    source = (EXAMPLES / "baobab_records.py").read_text(encoding="utf-8")
    line = source[: source.index(old)].count("\n") + 1
    message = refusal(lambda: match_of(example(RECORDS, old, new)).deal(1, 0))
    assert f"baobab_records.py, line {line}: " in message
    assert advice in message


@pytest.mark.parametrize(("index", "wanted"), [("-1", "the index -1 is negative"), ("MOST_CARDS", "out of bounds")])
def test_rules_on_records_are_bounds_checked(index, wanted):
    game = example(RECORDS, "card = state.deck[state.cards]", f"card = state.deck[{index}]")
    message = refusal(lambda: tembo_sim.simulate(game, 1, policy="random"))
    assert f"card = state.deck[{index}]" in message
    assert wanted in message


def test_rules_on_records_play_the_same_games_as_plain_python():
    in_python = example(RECORDS, "write_row=write_row,", "write_row=write_row, compiled=False,")
    policy = [{"name": "ismcts", "simulations": 2, "rounds": 1}, "random"]
    assert_frame_equal(*(tembo_sim.simulate(game, 1, policy=policy) for game in (example(RECORDS), in_python)))


@pytest.mark.parametrize("wrong", ["self.n = 1 / 2", "self.next_turn"])
def test_a_mistake_in_each_of_several_methods_is_reported_at_once(wrong):
    source = SOURCE.replace("pass", wrong).replace('self.end("won")', wrong)
    with pytest.raises(tembo_sim.InputError) as caught:
        match_of(load_user_game("my game.py:Mine", source.encode())).deal(1, 0)
    assert [mistake.line for mistake in caught.value.mistakes] == [SETUP_LINE, SETUP_LINE + 5]
