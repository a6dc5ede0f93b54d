"""What must hold in every game and over many deals."""

from collections import Counter
from itertools import pairwise

import numba
import pytest
from scipy.stats import chisquare

from tembo_sim.engine.contract.match import Match
from tembo_sim.games.tembo.rules.limits import MAX_HAND
from tests.games.tembo.random_setups import edited
from tests.games.tembo.twins import NOTATION, TEMBO, VIEWS, played_moves

POLICY = "skilled"


def match_of(components=None, **settings):
    return Match(TEMBO, TEMBO.setup(components, **settings))


def deals_of(match, count):
    return [NOTATION.deal_summary(match.deal(1, deal)) for deal in range(count)]


@pytest.fixture(scope="module", params=[1, 2, 3, 4])
def games(request):
    """Each as its moves, and its positions from first to last."""
    match = match_of(journey="10", players=request.param, support=3)
    return [
        (moves, [first := match.deal(1, deal), *first.after_each(moves)])
        for deal, moves in enumerate(played_moves(match, POLICY, 1, range(8)))
    ]


def test_elephants_are_conserved(games):
    losses = 0
    for _, positions in games:
        views = [VIEWS.view(position, 0) for position in positions]
        counts = [
            [
                rested + view.tired[seat] + sum(group.count for group in view.elephants if group.seat == seat)
                for seat, rested in enumerate(view.rested)
            ]
            for view in views
        ]
        assert all(0 <= after <= before for pair in pairwise(counts) for before, after in zip(*pair, strict=True))
        row = positions[-1].row()
        assert sum(counts[0]) - row["lost_to_lions"] == sum(counts[-1]) == row["elephants_left"]
        losses += row["lost_to_lions"]
    assert losses


def test_every_savanna_card_is_in_a_hand_in_the_deck_or_played_once(games):
    for moves, positions in games:
        deal = NOTATION.deal_summary(positions[0])
        dealt = Counter(card for pile in (deal["deck"], *deal["hands"]) for card in pile if card not in ("M", "L"))
        played = []
        for move, (before, after) in zip(moves, pairwise(positions), strict=True):
            played.append(VIEWS.move_details(before, move)["card"])
            view = VIEWS.view(after, 0)
            held = [card.id for hand in view.hands for card in hand]
            deck = deal["deck"][len(deal["deck"]) - view.cards_left :]
            assert Counter(card for card in played + held + deck if card not in (None, "M", "L")) == dealt


def test_every_matriarch_card_is_in_a_hand_in_the_deck_or_spent(games):
    for moves, positions in games:
        lifelines = sum(NOTATION.move_text(*step) == "lifeline" for step in zip(positions, moves, strict=False))
        row, view = positions[-1].row(), VIEWS.view(positions[-1], 0)
        held = sum(card.kind == "matriarch" for hand in view.hands for card in hand)
        assert row["matriarch_actions"] + 2 * row["doubles"] + lifelines + held + view.matriarch_cards_left == 9


def test_playing_out_a_copy_leaves_the_original_and_the_tables_unchanged(games):
    for moves, positions in games:
        half = len(moves) // 2
        original, copy = positions[half], positions[half].copy()
        before = original.state.tobytes(), original.match.tables.tobytes()
        for move in moves[half:]:
            copy.apply(move)
        assert (original.state.tobytes(), original.match.tables.tobytes()) == before
        assert copy.row() == positions[-1].row()


def test_200_deals_are_200_different_shuffles():
    deals = deals_of(match_of(events=True), 200)
    assert [len({str(deal[part]) for deal in deals}) for part in ("deck", "events")] == [200, 200]


def test_a_deal_differs_between_support_levels_only_in_its_support_cards():
    for low, high in zip(*(deals_of(match_of(support=level, events=True), 20) for level in (2, 5)), strict=True):
        assert high | {"deck": high["deck"][:2] + high["deck"][5:]} == low


def test_a_deal_keeps_its_order_when_a_card_is_dropped():
    for whole, less in zip(
        deals_of(match_of(), 20), deals_of(match_of(edited({"cards": {"drop": 30}})), 20), strict=True
    ):
        assert whole | {"deck": [card for card in whole["deck"] if card != 30]} == less


@pytest.fixture(scope="module")
def many_deals():
    return deals_of(match_of(support=5, events=True), 3000)


@pytest.mark.parametrize(
    ("feature", "values"),
    [
        pytest.param(lambda deal: tuple(deal["deck"][:3]), 60, id="the first three support cards"),
        pytest.param(lambda deal: deal["deck"].index(17), 17, id="a card of deck I"),
        pytest.param(lambda deal: (deal["deck"].index(27), deal["deck"].index(28)), 17 * 16, id="two of deck II"),
        pytest.param(lambda deal: (deal["deck"].index(26), deal["deck"].index(49)), 17 * 18, id="cards of two decks"),
        pytest.param(lambda deal: tuple(deal["hands"][1]), 220, id="a hand"),
        pytest.param(lambda deal: (*deal["boards"][0], deal["boards"][5][1], deal["first"]), 288, id="the table"),
        pytest.param(lambda deal: (deal["boards"][2][0], deal["boards"][3][0]), 30, id="two boards"),
        pytest.param(lambda deal: tuple(deal["events"][:2]), 380, id="the first two events"),
    ],
)
def test_shuffles_are_uniform(many_deals, feature, values):
    counts = list(Counter(map(feature, many_deals)).values())
    assert len(counts) <= values
    assert chisquare(counts + [0] * (values - len(counts))).pvalue > 0.001


@pytest.mark.parametrize(("card", "copies"), [("M", 4), ("L", 3)])
def test_matriarch_and_lion_cards_lie_anywhere_in_their_deck(many_deals, card, copies):
    counts = [sum(deal["deck"][place] == card for deal in many_deals) for place in range(5, 22)]
    assert sum(counts) == copies * len(many_deals)
    assert chisquare(counts).pvalue > 0.001


@pytest.mark.bounds
def test_an_overrun_raises_in_the_bounds_pass_and_only_there():
    position = match_of().deal(1, 0)
    position.state[0]["hand_count"][position.seat] = MAX_HAND + 1  # which, unchecked, reads the next seat's first card
    if numba.config.BOUNDSCHECK:
        with pytest.raises(IndexError):
            position.legal_moves()
    else:
        assert position.legal_moves()
