"""Whole rules in English, on each kind of carrier, and the page that defines the language."""

import re
from pathlib import Path

import pytest
from ruamel.yaml import YAML

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.editing import TemboEditor
from tembo_sim.games.tembo.editing.expansion_sections import EXPANSION_SECTIONS
from tembo_sim.games.tembo.editing.rule_fields import HOUSE_RULES
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.language.sentences import sentence
from tembo_sim.games.tembo.setup.language.vocabulary import COUNTERS, NUMBERS, TRIGGERS, VERBS
from tests.games.tembo.setup.language.reading import COMPONENTS, read

PAGE = (Path(__file__).parents[5] / "docs" / "reference" / "rule-language.md").read_text(encoding="utf-8")


def sentences(text):
    components = TemboEditor().edited(COMPONENTS, YAML(typ="safe").load(text))
    return [sentence(rule) for rule in rulebook_of(components).rules]


@pytest.mark.parametrize(
    ("edits", "words"),
    [
        (
            "house_rules: {ability: free, uses: 1, effect: redraw}",
            "Before the turn's action, at most once a game for the whole team, the player may use this ability: "
            "the player discards the whole hand and draws a new one.",
        ),
        (
            "house_rules: {when: draw lion, ability: free, pay: 1 memory, effect: cancel}",
            "When a Lion card is drawn, the player may spend 1 memory: that card is discarded with no effect.",
        ),
        (
            "house_rules: {when: round, if: fear, every: 3, effect: wake hyena, uses: 2, per: deck}",
            "At the start of a round, if fear is above 0, every third time, the hyena is activated, "
            "at most twice per deck.",
        ),
        (
            "house_rules: {when: turn_end, effect: no_build, until: turn_end}",
            "At the end of a turn, building is not allowed until the end of the next turn.",
        ),
        (
            "house_rules: {when: [matriarch, double], seats: each, effect: hand_size + 1}",
            "At a Matriarch action or at a double, the hand size is raised by 1 (to at most 6) "
            "on that player's turns from then on.",
        ),
        (
            "house_rules: {when: setup, seats: [0, 2], effect: memory = 2}",
            "For each of seats 0 and 2, at the start of the game, the player's memory becomes 2.",
        ),
        (
            "roles: {scout: {seats: 1, rules: ignore_rough}}",
            "On the turns of the scout (seat 1), rough terrain is ignored.",
        ),
        ("journeys: {5: {rules: no_paw}}", "On journey 5, the paw symbol does nothing."),
        ("cards: {17: {rules: ignore_rough}}", "While card 17 is played, rough terrain is ignored."),
        (
            "cards: {17: {rules: {ability: action, effect: give_card}}}",
            "With card 17 in hand, as the turn's action, the player may use this ability: "
            "the player gives that card to another player.",
        ),
        ("symbols: {trumpet: {rules: calm hyena}}", "When a trumpet card is built or placed, the hyena lies down."),
        ("terrains: {river: {rules: fear + 1}}", "When a river space is covered, fear rises by 1."),
        ("bonuses: {oasis: {rules: fear = 0}}", "When a card is built on an 'oasis' area, fear becomes 0."),
        ("special_cards: {drought: {rules: lay red}}", "When a drought card is drawn, the red standee lies down."),
        (
            "pieces: {calf: {rules: {when: taken, effect: lose_game}}}",
            "When a predator takes the calf, the team loses the game.",
        ),
        ("events: {flood: {rules: fear + 1}}", "When the flood tile fires, fear rises by 1."),
        (
            "events: {flood: {rules: {when: event tire, effect: fear + 1}}}",
            "While the flood tile is showing, when the tire tile fires, fear rises by 1.",
        ),
    ],
)
def test_a_rule_reads_back(edits, words):
    assert sentences(edits) == [words]


@pytest.mark.parametrize(
    ("edits", "cause"),
    [
        ("cards: {17: {rules: 'ignore_rough, gain_energy 1'}}", "a rule of its own"),
        ("cards: {17: {rules: {when: draw savanna, effect: cancel}}}", "`draw` alone means its own"),
        ("roles: {idle: {rules: {when: double, effect: cost 1}}}", "takes only a number"),
        ("counters: {energy: {}}", "could not tell 'energy' from another"),
    ],
)
def test_what_would_be_played_otherwise_than_it_reads_is_refused(edits, cause):
    with pytest.raises(SetupError, match=cause):
        sentences(edits)


@pytest.mark.parametrize(
    ("effect", "words"),
    [
        ("dread = 9", "becomes 5"),
        ("dread + 9", "at most 5"),
        ("dread * 3", "at most 5"),
        ("dread = turn", "at most 5"),
        ("hand_size * 3", "at most 6"),
        ("hand_size - turn", "at least 1"),
        ("lion_speed = turn", "at least 0 and at most 4"),
        ("landmarks_needed = 7", "at most all of them"),
        ("draw 9", "at most 6"),
    ],
)
def test_a_limit_that_can_cut_an_effect_short_is_named(effect, words):
    assert words in sentences(f"{{counters: {{dread: {{most: 5}}}}, house_rules: {{when: turn, effect: {effect}}}}}")[0]


@pytest.mark.parametrize(("effect", "limit"), [("energy = 20", 12), ("gain_energy 20", 15), ("energy = 20", 20)])
def test_check_gives_the_energy_limit_that_a_rule_passes(command, tmp_path, effect, limit):
    (file := tmp_path / "e.yaml").write_text(
        f"game: tembo\ncomponents: {{house_rules: {{when: turn, effect: {effect}}}}}"
    )
    _, out, err = command("check", file, "--no-time", "--set", f"max_energy={limit}")
    assert ("becomes 20" in out, f"stops at {limit}" in err) == (False, limit < 20)


def test_the_page_names_every_word_and_field():
    quoted = {word for code in re.findall(r"`([^`\n]+)`", PAGE) for word in re.findall(r"\w+", code)}
    fields = [name for section in (HOUSE_RULES, *EXPANSION_SECTIONS) for name in (section.name, *section.fields)]
    numbers = [name for name in NUMBERS if name not in ("brown_energy", "blue_energy")]  # "and the other colours"
    quoted.add("house_rules")
    assert [word for word in (*TRIGGERS, *COUNTERS, *numbers, *VERBS, *fields) if word not in quoted] == []


def test_the_page_s_examples_can_be_read():
    for block in re.findall(r"```yaml\n(components:.*?)```", PAGE, re.DOTALL):
        assert rulebook_of(TemboEditor().edited(COMPONENTS, YAML(typ="safe").load(block)["components"])).rules
    examples = {
        "when": ["tree green or red", "matriarch or double"],
        "condition": ["(energy < 3 or not tokens) and deck = III", "tokens = 0", "2 * landmarks / 3 + 1"],
        "effect": ["gain_energy landmarks", "gain 2 energy", "energy + 2", "double_cost * 2", "rich_red 2", "rough 3"],
        "pay": ["2 tokens", "1 energy", "2 rested", "1 elephant", "card"],
    }
    for field, text in ((field, text) for field, texts in examples.items() for text in texts):
        assert f"`{text}`" in PAGE
        assert read(**{"when": "turn", "ability": "free", "effect": "nothing", field: text})[1] == []
