"""A bot sees only what a rule does. Otherwise a change in the bot would be reported as the rule's worth."""

import random

import numpy as np
import pytest

from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.rules.moves import DECLINE, USE
from tembo_sim.games.tembo.setup.components import Counter, Rule
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.language.vocabulary import TRIGGERS
from tests.games.tembo.bots.positions import TEMBO, VARIED, play
from tests.games.tembo.bots.test_expansions import PUBLISHED, expansion, with_terrain
from tests.games.tembo.random_rules import RuleWriter

CAMPAIGN = builtin_game("tembo-campaign")
SEARCHES = {
    "expert": {"simulations": 8, "horizon": 2},
    "ismcts": {"simulations": 12},
    "lookahead": {"simulations": 4},
}
BOTS = [
    *((name, SEARCHES.get(name, {})) for name in TEMBO.policies),
    ("novice", {"imprecision": 0.3, "mistakes": 0.1}),
    ("skilled", {"mistakes": 0.2, "wastes_tokens": 0.5, "never": ["matriarch"]}),
    ("family", {"version": 1}),
]
every_bot = pytest.mark.parametrize("bot", BOTS, ids=lambda bot: "-".join([bot[0], *bot[1]]))
both_games = pytest.mark.parametrize("game", [TEMBO, CAMPAIGN], ids=lambda game: game.name)

NO_EFFECTS = (
    *("nothing", "gain_energy 0", "water_gain + 0", "double_cost * 1", "burn 0", "roll"),
    *("score + 1", "score = 2", "gain_energy unused", "gain_token, lose_token", "rest seat 4 2"),
)
NEVER_TRUE = ("cards_left > 98", "energy > 40", "unused", "energy < 3 and energy > 5", "seat = 4")
REAL_RULES = (
    {"when": "build", "effect": "tire active 1"},
    {"when": "cover rough", "effect": "gain_energy"},
    {"when": "chase", "effect": "gain_token"},
    {"when": "tree", "effect": "water_gain + 1", "until": "build"},
    {"condition": "deck = II", "effect": "rough_cost = 3"},
    {"ability": "free", "uses": 2, "effect": "gain_energy 2"},
    {"ability": "free", "when": "landmark", "pay": "1 energy", "effect": "calm chosen"},
)
COUNTERS = {"score": Counter(), "unused": Counter()}


def with_rules(*rules):
    return PUBLISHED.model_copy(update={"house_rules": rules, "counters": COUNTERS})


def games(bot, game, components, settings):
    """Each game's moves. An offer's refusal is left out, and so is the number by which an ability is known."""
    name, parameters = bot
    if name == "lookahead" and game is CAMPAIGN:  # each rollout is a whole campaign, so it needs a quick base
        parameters = parameters | {"base": "novice"}
    count = 1 if name in SEARCHES else 3 if game is CAMPAIGN else 6
    played = play(name, count, game, components, parameters, **settings)[1]
    kinds = played.moves >> 24 & 15
    return np.where(kinds == USE, played.moves & ~31, played.moves)[kinds != DECLINE].tolist()


def settings_for(game, rng):
    """With table talk, since without it a rule at `draw` shows the card (R9), which is an effect."""
    return {"support": 2} if game is CAMPAIGN else rng.choice(VARIED[:3])


def idle_rule(rng):
    """A random rule that changes nothing when it fires, or whose condition never holds."""
    writer = RuleWriter(rng, PUBLISHED)
    while True:
        rule = writer.rule()
        if rng.random() < 0.5:
            rule = rule.model_copy(update={"condition": rng.choice(NEVER_TRUE)})
        else:
            when = rng.choice([None, None, "cover rough", "cover open", *TRIGGERS])
            ability = rng.choice(["free", None]) if when else "free"
            limits = {"uses": 1, "per": "turn"} if not when or rng.random() < 0.3 else {}
            effect = rng.choice(NO_EFFECTS) + ", rest chosen 0" * (ability is not None and rng.random() < 0.2)
            rule = Rule(when=when, ability=ability, effect=effect, seats=rule.seats, **limits)
        reads_die = "die" in f"{rule.effect} {rule.condition}"  # which would make another rule's roll matter
        if not (reads_die or rulebook_of(with_rules(rule)).mistakes):
            return rule


@every_bot
@both_games
def test_an_ability_that_does_nothing_changes_no_game(bot, game):
    placebo, offer = (
        Rule(ability="free", uses=1, per="turn", effect="nothing"),
        Rule(when="turn", ability="free", effect="nothing"),
    )
    settings = {"support": 2}
    assert games(bot, game, with_rules(placebo, offer), settings) == games(bot, game, PUBLISHED, settings)


@every_bot
@both_games
@pytest.mark.parametrize("real_rules", [0, 3])
def test_rules_with_no_effect_change_no_game(bot, game, real_rules):
    for seed in range(1 if game is CAMPAIGN or bot[0] in SEARCHES else 3):
        rng = random.Random(f"{bot} {game.name} {real_rules} {seed}")
        real, settings = [Rule(**rule) for rule in rng.sample(REAL_RULES, real_rules)], settings_for(game, rng)
        rules = list(real)
        for _ in range(12):  # `ismcts` tells moves apart by their codes, which count the abilities before them
            rules.insert(len(rules) if bot[0] == "ismcts" else rng.randint(0, len(rules)), idle_rule(rng))
        plain = with_rules(*real) if real else PUBLISHED
        assert games(bot, game, with_rules(*rules), settings) == games(bot, game, plain, settings), rules


@pytest.mark.parametrize("bot", [("random", {}), ("skilled", {}), ("family", {})], ids=lambda bot: bot[0])
def test_a_choice_between_ways_to_do_nothing_changes_no_game(bot):
    played = play(bot[0], 6, components=expansion({"when": "turn", "effect": "rest chosen 0"}))[1]
    assert played.moves[played.moves >> 24 & 15 != USE].tolist() == games(bot, TEMBO, PUBLISHED, {})


@pytest.mark.parametrize(
    "components",
    [
        with_terrain(),
        expansion(pieces={"calf": {"rules": [{"when": "taken", "condition": "energy > 40", "effect": "lose_game"}]}}),
        expansion(predators={"hyena": {"waits": True}}),
        expansion(symbols={"star": {"rules": [{"effect": "gain_energy"}]}}),
    ],
    ids=["terrain", "piece", "predator", "symbol"],
)
def test_a_component_that_does_nothing_changes_no_game(components):
    for settings in VARIED:
        assert games(("family", {}), TEMBO, components, settings) == games(("family", {}), TEMBO, PUBLISHED, settings)


@pytest.mark.parametrize(
    "rule",
    [
        {"ability": "free", "pay": "token", "effect": "nothing"},
        {"ability": "free", "uses": 1, "per": "turn", "effect": "peek 1"},
    ],
)
def test_an_ability_that_a_weak_table_gains_nothing_from_gives_no_lapse_a_second_try(rule):
    bot, settings = ("first_game", {}), {"support": 2}
    assert games(bot, TEMBO, expansion(rule), settings) == games(bot, TEMBO, PUBLISHED, settings)


GAIN, CALM = {"ability": "free", "uses": 1, "effect": "gain_energy 3"}, {"ability": "action", "effect": "calm"}
SPELLINGS = [
    ([{"when": "build", "effect": "lose_energy"}], [{"when": "build", "effect": "lose_energy 1", "name": "toil"}]),
    ([{"when": "tree", "effect": "rest", "amount": 2}], [{"when": "tree", "effect": "rest 1"}] * 2),
    (
        [{"when": "card", "effect": "tire 1"}],
        [{"when": when, "effect": "tire everyone 1"} for when in ("place", "build")],
    ),
    (
        [{"when": "landmark", "effect": "gain_energy 2"}],
        [{"when": "landmark", "condition": "energy > 0", "effect": "energy + 1, gain 1 energy", "uses": 99}],
    ),
    ([{"when": "matriarch", "effect": "cost", "amount": 3}], [{"effect": "matriarch_cost = 3"}]),
    ([{"when": "double", "effect": "cost 3"}], [{"when": "setup", "effect": "double_cost = 3"}]),
    ([GAIN, CALM], [CALM, GAIN]),
]


@every_bot
@both_games
def test_two_spellings_play_the_same_games(bot, game):
    rng = random.Random(f"{bot} {game.name}")
    spellings = SPELLINGS[:-1] if bot[0] == "ismcts" else SPELLINGS  # the order of two abilities is in their codes
    for pair in rng.sample(spellings, 2) if game is CAMPAIGN or bot[0] in SEARCHES else spellings:
        one, other = (games(bot, game, expansion(*rules), {"support": 2}) for rules in pair)
        assert one == other, pair
