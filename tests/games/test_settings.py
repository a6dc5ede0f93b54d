import pytest
from pydantic import ValidationError

from tembo_sim.engine.core.errors import InputError
from tests.games.table import match_of

BEGINNERS = ["Giraffe", "zebra", " Chimp", "TARANTULA", "Lion", "Crocodile", "Elephant", "Black Mamba"]


def settings_of(game, **settings):
    return match_of(game, **settings).setup.settings


@pytest.mark.parametrize(
    ("game", "typed"),
    [
        ("bumuntu", {"animals": BEGINNERS}),
        ("bumuntu", {"animals": ",".join(BEGINNERS)}),
        ("bumuntu", {"slots": ["9 / 4", [8, 4], "7/3", "6,3", "5/2", "4/2", "2 Each", 1]}),
        ("bumuntu", {"yowa": [6, 3], "nkisi": "0, 1, 3, 6, 10, 15, 21, 28, 36"}),
        ("bumuntu", {"tile_mix": {"Yowa": 1, "Nkisi": "1", "food": 4.0, "advancement": 2}}),
        (
            "tembisa-farms",
            {"deck": {"d2": 4, " D1": 6, "Stop": 8, 6: 2, -5: 4, "4": 6, "\N{MINUS SIGN}3": 6, -2.0: 8, -1: 10, 7: 0}},
        ),
    ],
)
def test_other_spellings_of_the_defaults(game, typed):
    settings, default = settings_of(game, **typed), settings_of(game)
    assert (settings.model_dump_json(), hash(settings)) == (default.model_dump_json(), hash(default))


@pytest.mark.parametrize(
    ("game", "settings", "message"),
    [
        ("bumuntu", {"animals": [*BEGINNERS[:7], "flamnigo"]}, "Did you mean 'flamingo'"),
        ("bumuntu", {"animals": [*BEGINNERS[:7], "lion"]}, "8 different animals"),
        ("bumuntu", {"animals": 8}, "must be a list"),
        ("bumuntu", {"slots": ["9/4"]}, "8 slots, not 1"),
        ("bumuntu", {"yowa": "6-3"}, "not a prize"),
        ("bumuntu", {"yowa": "6000/3"}, "too large"),
        ("bumuntu", {"nkisi": []}, "at least 1"),
        ("bumuntu", {"board_size": 12}, "less than or equal to 8"),
        ("bumuntu", {"board_size": 6}, "do not fill the 36 cells"),
        ("bumuntu", {"tile_mix": {"food": 8}}, "needs an advancement tile"),
        ("bumuntu", {"tile_mix": {"advancement": 9, "food": -1}}, "greater than or equal to 0"),
        ("tembisa-hunt", {"deck": {"-13": 1}}, "no card '-13'"),
        ("tembisa-hunt", {"deck": {-1: 1, 1: 2}}, "card -1 twice"),
        ("tembisa-hunt", {"deck": {-1: 121}}, "1 to 120"),
        ("tembisa-hunt", {"deck": {-1: 5, -2: -1}}, "cannot hold -1 copies"),
        ("tembisa-hunt", {"deck": [10, 8]}, "such as"),
        ("tembisa-farms", {"deck": {-1: 24}}, "at least 25"),
        ("tembisa-memory", {"deck": {-1: 1, -2: 1, "STOP": 0}}, "no two cards"),
        ("tembisa-memory", {"deck": {"STOP": 4}}, "no two cards"),
        ("tembisa-memory", {"deck": {"D1": 1}}, "no two cards"),
    ],
)
def test_refusals(game, settings, message):
    with pytest.raises(ValidationError, match=message):
        match_of(game, **settings)


@pytest.mark.parametrize(("game", "name"), [("bumuntu", "slots"), ("bumuntu", "nkisi"), ("tembisa-memory", "deck")])
def test_a_number_is_called_assumed_until_the_user_gives_it(game, name):
    def assumed(**settings):
        match = match_of(game, **settings)
        return [phrase.split()[0] for phrase in match.game.assumptions(match.setup)]

    assert name in assumed()
    assert name not in assumed(**{name: getattr(settings_of(game), name)})


@pytest.mark.parametrize(
    ("game", "damage", "message"),
    [
        ("bumuntu", lambda deal: deal["board"][0].pop(), "must be a square"),
        ("bumuntu", lambda deal: deal["board"][0].insert(0, "yak food"), "no animal 'yak'"),
        ("bumuntu", lambda deal: deal["favor"].append("lion"), "each animal in play once"),
        ("tembisa-hunt", lambda deal: deal["deck"].append("-1"), "11 of card -1.* 10"),
        ("tembisa-memory", lambda deal: deal.update(dice=17), "hexadecimal"),
        ("tembisa-memory", lambda deal: deal.pop("deck"), "not a whole"),
        ("tembisa-farms", lambda deal: deal["hands"].pop(), "4 lists of 6 cards"),
        ("tembisa-farms", lambda deal: deal["draw_pile"].append("D3"), "no card 'D3'"),
    ],
)
def test_a_damaged_deal_is_refused(game, damage, message):
    match = match_of(game)
    deal = match.game.notation.deal_summary(match.deal(1, 0))
    damage(deal)
    with pytest.raises(InputError, match=message):
        match.game.notation.position_after(match, {"deal": deal, "moves": []}, 0)
