"""Bad input gets one message, with the file, the line and the cure."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import build_experiment, read_experiment
from tembo_sim.experiment.reading.experiments import KEYS
from tests.facts import says

ALIAS_BOMB = "a0: &a0 [x, x]\n" + "".join(f"a{n}: &a{n} [{f'*a{n - 1}, ' * 9}]\n" for n in range(1, 12))


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("gmaes: 5", 2, "Did you mean 'games'?"),
        ("settings:\n  suport: 1", 3, "Did you mean 'support'?"),
        ("sweep:\n  jurney: [1]", 3, "Did you mean 'journey'?"),
        ("support: 1", 2, "under `settings`"),
        ("policy: randon", 2, "Did you mean 'random'?"),
        ("policy:\n  name: random\n  mistake: 1", 4, "Did you mean 'mistakes'?"),
        ("policy:\n  name: random\n  mistakes: 2", 4, "from 0 to 1"),
        ("policy: {name: random, never: token}", 2, "Did you mean 'tokens'?"),
        ("policy: {name: random, mistakes: [0, 1]}", 2, "as policy_mistakes"),
        ("policy: {mistakes: 1}", 2, "needs a name"),
        ("policy: [random, random]", 2, "2 for 3 players"),
        ("sweep:\n  policy: [random, ismcts]\n  simulations: [1]", 4, "random has no parameter 'simulations'"),
        ("settings:\n  players: 2\n  support: 6", 4, "support must be from 0 to 5, not 6."),
        ("sweep:\n  support:\n    - 1\n    - 9", 5, "from 0 to 5, not 9"),
        ("sweep:\n  journey: 1..13", 3, "unknown journey '13'"),
        ("settings: {support: true}", 2, "whole number"),
        ("settings: {support: 1.5}", 2, "whole number"),
        ("settings: {support: }", 2, "an empty value"),
        ("settings: {events: maybe}", 2, "true or false"),
        ("settings: {support: [0, 1]}", 2, "under `sweep`"),
        ("settings: {journey: 1..12}", 2, "under `sweep`"),
        ("settings:\n  rested: 1\n  start_energy: 13", 4, "above max_energy"),
        ("settings:\n  layout: [[river, 0]]", 3, "6 slots"),
        ("sweep: {players: [4, 2]}\nvariants:\n  a: {start_energy: {add: 4}}", 4, "in the cell players=2, variant=a"),
        ("sweep:\n  support: []", 3, "is empty"),
        ("sweep:\n  support:", 3, "is empty"),
        ("sweep:\n  support: 5..1", 3, "is empty"),
        ("sweep:\n  journey: [1, Journey 1]", 3, "has 1 twice"),
        ("settings: {support: 1}\nsweep:\n  support: [2]", 4, "both swept and under"),
        ("sweep: {support: [2]}\nvariants:\n  a: {support: 1}", 4, "can only shift"),
        ("sweep:\n  - support: [1]", 2, "Leave out the dashes"),
        ("sweep: {mistaks: [1]}", 2, "Did you mean 'mistakes'?"),
        ("variants: {}", 2, "is empty"),
        ("variants:\n  a: {rested: {plus: 1}}", 3, "add, subtract, multiply"),
        ("games: 0", 2, "from 1 to"),
        ("games:", 2, "an empty value"),
        ("games: 10.000", 2, "thousands or decimals"),
        ("sweep: {elephants: [1,000]}", 2, "a comma separates values"),
        ("target_error: 0.5", 2, "0.5%"),
        ("games: 5\nseed: 1\ngames: 6", 4, "also on line 2"),
        ("games: 5\nGames: 6", 3, "twice"),
        ("use: [nothing.yaml]", 2, "'nothing.yaml' does not exist"),
        ("use: [e.yml]", 2, "Did you mean 'e.yaml'?"),
        ("policy: bot.py:Bot", 2, "'bot.py' does not exist"),
        ("components:\n  cards: cards.csv", 3, "'cards.csv' does not exist"),
        ("components:\n  cards:\n    17:\n      face: oo/oo", 5, "3 x 3"),
        ("components:\n  crads: {}", 3, "Did you mean 'cards'?"),
        ("pin: {deal: 1, moves: 2}", 2, "goes with `record`"),
        ("pin: {record: e.yaml}", 1, "not a game record"),
        ("settings:\n\tplayers: 2", 3, "tab"),
        ("games:100\nseed: 1", 2, "space after the colon"),
        ("settings:\n  players=2", 2, "in place of '='"),
        ("description: why: because", 2, "in quotes"),
        ("sweep:\n  support: [1, 2\ngames: 3", 3, "not closed"),
        ("games: !!python/object:os.getcwd 1", 2, "not supported"),
        ("---\ngames: 1", 3, "second document"),
        ("seed: \x07", 2, "U+0007"),
        ("x: &x [*x]", 2, "nested more than 20"),
        ("description: *bold*", 2, "put the text in quotes"),
        ("x: &x {a: 1}\ny:\n  <<: *x\n  b: 1\n  b: 2", 6, "also on line 5"),
        ("x: " + "[" * 50, 2, "nested more than 20"),
        (ALIAS_BOMB, 7, "100,000 values"),
        ("x: &x 1\ny: [" + "*x, " * 1001 + "]", 3, "1,000 aliases"),
        ("sweep: {support: 0..999999999999}", 2, "the limit is 100,000"),
        ("sweep:\n  rested: 1..400\n  elephants: 1..400", 4, "160,000 cells"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_refusal(refusal, text, line, words):
    message = refusal(text)
    assert message.startswith(f"e.yaml, line {line}: ") and words in message and "\n" not in message


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "is empty"),
        (b"games: 3", "`game` is missing"),
        (b"game: tenbo", "Did you mean 'tembo'?"),
        (b"- game", "name: value"),
        (b"\x89PNG\0\0\xff", "not a text file"),
        (b"x: [" + b"1," * 100_001 + b"]", "limit of 100,000 values"),
        (b"#" * (2**20 + 1), "limit of 1 MB"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_file_that_is_no_experiment(write, content, words):
    with pytest.raises(InputError) as caught:
        read_experiment(write("e.yaml", content))
    assert caught.value.file == "e.yaml" and words in caught.value.problem


@pytest.mark.parametrize(
    ("option", "words"), [("support=9", "0 to 5"), ("suport=1", "'support'?"), ("support", "NAME=VALUE")]
)
def test_a_bad_override_is_blamed_on_the_option(refusal, option, words):
    message = refusal("settings: {support: 1}", option)
    assert message.startswith(f"--set {option}: ") and words in message


def test_a_fault_in_a_named_file_is_placed_in_that_file(refusal, write):
    write("kit/a.yaml", "settings:\n  support: 7")
    write("kit/b.yaml", "components: {cards: {add: new.csv}}")
    write("kit/new.csv", "New cards\n\nid,deck,face,footprint\n60,I,.o./xBB/wx.,slash\n\n61,I,oo/oo,slash\n")
    assert refusal("use: kit/a.yaml").startswith("kit/a.yaml, line 2: support must")
    assert refusal("use: kit/b.yaml").startswith("kit/new.csv, row 6: ")


def test_files_that_name_one_another(refusal, write):
    write("a.yaml", "use: b.yaml")
    write("b.yaml", "use: a.yaml")
    write("p.yaml", "name: p.yaml")
    assert refusal("use: a.yaml").startswith("b.yaml, line 1: 'a.yaml' uses itself")
    assert "in a circle" in refusal("policy: p.yaml")


WORDS = st.sampled_from(
    [
        *("name", "add", "support", "journey", "facing", "layout", "events", "players", "policy", "settings", "cards"),
        *("random", "mistakes", "never", "record", "1..3", "a.yaml", "x.py", "", "\0", "x" * 300, "1e99", "-", ","),
    ]
)
ANYTHING = st.recursive(
    WORDS | st.none() | st.booleans() | st.integers(-2, 6) | st.sampled_from([0.5, float("inf"), float("nan"), 10**30]),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=2),
    max_leaves=5,
)


@settings(max_examples=400, derandomize=True, deadline=None, database=None, suppress_health_check=list(HealthCheck))
@given(key=st.sampled_from(list(KEYS)), value=ANYTHING)
def test_any_value_under_any_key_is_read_or_refused(key, value):
    try:
        assert build_experiment({"game": "tembo", key: value}).cells
    except InputError as error:
        assert error.problem


@pytest.mark.parametrize(
    "line", ["settings: {start_energy: +2}", "sweep: {start_energy: [-1, +1]}", "variants: {easy: {support: '+1'}}"]
)
def test_a_plus_sign_is_not_taken_for_the_value_itself(tmp_path, line):
    (tmp_path / "study.yaml").write_text(f"game: tembo\n{line}\n")
    with pytest.raises(InputError, match=r"line 2: .* value or a change"):
        read_experiment(tmp_path / "study.yaml")


@pytest.mark.parametrize("written", ["0,1", "0,05", "2,5%"])
def test_a_decimal_comma_in_a_sweep_is_not_taken_for_two_values(refusal, written):
    assert says(refusal(f"sweep:\n  mistakes: {written}"), "one value ... mistakes ... two")


def test_commas_still_part_the_values_of_a_sweep_where_they_cannot_be_decimal(read):
    assert len(read("sweep:\n  mistakes: 0, 1\n  support: 0,1").cells) == 4
