"""What each phrase is read as, and what is refused."""

import random

import pytest

from tembo_sim.games.tembo.setup.language.lexicon import tokens
from tembo_sim.games.tembo.setup.language.sentences import effects_words, sentence
from tembo_sim.games.tembo.setup.language.vocabulary import COMPARISONS, TRIGGERS
from tests.games.tembo.setup.language.reading import LEXICON, read


@pytest.mark.parametrize(
    ("effect", "words"),
    [
        ("Gain 2 Energy", "the team gains 2 energy"),
        ("energy + 2.", "the team gains 2 energy"),
        ("energy -= 2", "the team loses 2 energy"),
        ("energy = 4", "energy is set to 4 (or to the energy limit, if that is lower)"),
        ("lose-tokens all", "the team loses all tokens"),
        ("gain_token 99", "the team gains 99 tokens"),
        (
            "gain_energy 2 * fear / 3 - 1",
            "the team gains X energy (X is 2 times fear divided by 3 (rounded down) minus 1, kept from 0 to 99)",
        ),
        ("rest 3", "each player rests 3 elephants"),
        ("rest seat 2 1", "seat 2 rests 1 elephant"),
        ("tire others fear", "each other player tires X elephants (X is fear)"),
        (
            "rest chosen 1 then add_elephant chosen",
            "a chosen player rests 1 elephant and that player gets 1 more tired elephant (to at most 40)",
        ),
        ("calm", "every predator lies down"),
        ("calm_lions", "both lions lie down"),
        ("wake lioness; wake lion", "the lioness is activated and the lion is activated"),
        ("push nearest lion 2", "the nearest predator moves up to 2 areas away from the herd"),
        ("remove calf, remove hyena", "the calf leaves the map and the hyena leaves the map"),
        ("give_card to next", "the player gives a Savanna card to the next player"),
        ("burn", "the deck loses its top card"),
        ("memory - fear + 1", "the player's memory falls by fear minus 1"),
        ("fear * 2", "fear is multiplied by 2"),
        ("water 5", "the gain from water is 5 from then on"),
        ("hand size \N{MINUS SIGN} 1", "the hand size is lowered by 1 (to at least 1) from then on"),
        ("salt_lick_cost = impassable", "a salt lick space is impassable from then on"),
        (
            "landmarks_needed = all",
            "the number of landmarks needed to open the Destination is all of them from then on",
        ),
        ("no_paw = off", "the paw symbol works from then on"),
    ],
)
def test_an_effect_reads_back(effect, words):
    rule, mistakes = read(when="turn", effect=effect)
    assert (mistakes, effects_words(rule)) == ([], words)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("energy \N{LESS-THAN OR EQUAL TO} 3", "energy is at most 3"),
        ("energy is not 3", "energy is not 3"),
        ("3 > fear", "3 is above fear"),
        ("fear", "fear is above 0"),
        ("no fear", "fear is 0"),
        ("calf = false", "the calf is not with the herd"),
        ("deck >= 2", "the current deck is at least II"),
        ("deck == support", "the current deck is the support deck"),
        ("fear or energy < 2", "either fear is above 0 or energy is below 2"),
        ("(fear or energy < 2) and calf", "either fear is above 0 or energy is below 2, and the calf is with the herd"),
    ],
)
def test_a_condition_reads_back(condition, words):
    rule, mistakes = read(condition=condition, effect="no_build")
    assert (mistakes, sentence(rule)) == ([], f"While {words}, building is not allowed.")


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({"when": "landmrk"}, "Did you mean 'landmark'?"),
        ({"when": "card 17"}, "a card's id under `card`"),
        ({"when": "tree pink"}, "Choose from: green, red, brown, blue."),
        ({"when": "draw lion; matriarch"}, "cannot be joined"),
        ({"condition": "landmarks = all"}, "no counter 'all'"),
        ({"condition": "energy = III"}, "no counter 'iii'"),
        ({"condition": "tokens = true"}, "no counter 'true'"),
        ({"condition": "deck = 4"}, "support, I, II, III"),
        ({"condition": "deck = II or III"}, "its own counter"),
        ({"condition": "energy is 3 or less"}, "its own counter"),
        ({"condition": "not energy < 3"}, "only with a lone counter"),
        ({"condition": "fear or calf and tokens"}, "brackets"),
        ({"condition": "(fear and calf) or tokens"}, "brackets"),
        ({"condition": "energy < fear + tokens"}, "at most one counter"),
        ({"condition": "energy / 0 < 2"}, "from 1 to 99"),
        ({"condition": " and ".join(["fear"] * 9)}, "the most is 8"),
        ({"effect": "gain 1 elephant"}, "Choose from: gain_energy, gain_token."),
        ({"effect": "gain_energy -1"}, "cannot be negative"),
        ({"effect": "gain_energy 1.5"}, "must be whole"),
        ({"effect": "gain_energy 100"}, "the most is 99"),
        ({"effect": "gain_token all"}, "no counter 'all'"),
        ({"effect": "rest active"}, "its number is missing"),
        ({"effect": "rest 2 active"}, "its word, its target and its number"),
        ({"effect": "release"}, "the predator is missing"),
        ({"effect": "hand_size 4"}, "say how the hand size changes"),
        ({"effect": "hand_size = 7"}, "must be 1 to 6, not 7"),
        ({"effect": "no_build = fear"}, "Put the counter under `if`"),
        ({"effect": "cancel"}, "only with `when: draw`"),
        ({"effect": "tire chosen 1, rest another 1"}, "one chosen player"),
        ({"effect": "give_card next, rest another 1"}, "one chosen player"),
        ({"effect": "take_card, take_card"}, "and take one"),
        ({"effect": "x" * 401}, "the most is 400"),
        ({"effect": "calm nearest", "amount": 2}, "takes no amount"),
        ({"pay": "token"}, "`pay` needs `ability`"),
        ({"ability": "free", "pay": "token, 2 tokens"}, "names one thing twice"),
        ({"ability": "free", "when": None}, "could be used for ever"),
        ({"ability": "free", "when": "starving"}, "must be automatic"),
        ({"per": "turn"}, "`per` renews `uses`"),
        ({"until": "deck III"}, "no subjects"),
        ({"until": "turn_end"}, "changes none"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(fields, cause):
    (mistake,) = read(**{"when": "turn", "effect": "nothing"} | fields)[1]
    assert cause in mistake.problem


def test_any_text_gives_a_sentence_or_a_mistake():
    rng, sound = random.Random(0), 0
    names = [name for words in (LEXICON.effects, LEXICON.counters, *LEXICON.things.values()) for name in words.names]
    noise = [*COMPARISONS, *"+-*/(),;.:'{}_ 0129\u00b2\u0663\u00df\0", "99", "100", "and", "or", "not", "all", "player"]
    rules = [
        {"when": "tree green or red", "effect": "rest active 2 * fear / 2 + 1", "uses": 1, "per": "player and deck"},
        {"condition": "(energy < 3 or not tokens) and deck = III", "effect": "water_gain = 1, no_paw"},
        {"ability": "free", "pay": "2 tokens, card", "effect": "calm chosen, hand_size + 1", "until": "turn"},
    ]
    for _ in range(3000):
        fields = dict(rng.choice(rules))
        field = rng.choice([name for name in fields if name not in ("uses", "ability")])
        words = tokens(fields[field])
        for _ in range(rng.randint(1, 3)):
            start = rng.randint(0, len(words))
            new = rng.choices(rng.choice([names, noise, noise, list(TRIGGERS)]), k=rng.randint(0, 2))
            words[start : start + rng.choice([0, 1, 1, 9])] = new
        rule, mistakes = read(**fields | {field: " ".join(words)})
        assert all(mistake.keys for mistake in mistakes) if mistakes else sentence(rule).endswith(".")
        sound += not mistakes
    assert 100 < sound < 1500
