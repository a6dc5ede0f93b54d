"""The screen saves time, and seldom changes the move."""

from functools import cache

import numpy as np
import pytest

from tembo_sim.games.tembo.bots.skilled import FULL_SCORES, SCORES, SCORES_AND_INPUTS
from tembo_sim.games.tembo.rules.state import REORIENTING
from tests.games.tembo.bots.positions import judged, positions

pytestmark = pytest.mark.bounds


@cache
def some_positions():
    return [each for each in positions(2) if each.state[0]["phase"] != REORIENTING]


@cache
def scores(detail):
    judgements = (judged(position, detail=detail) for position in some_positions())
    return [dict(zip(moves, workspace["scores"].tolist(), strict=False)) for workspace, moves in judgements]


def best(scores):
    return max(scores, key=scores.get)


def test_the_screen_mostly_keeps_the_best_move():
    same = [best(one) == best(other) for one, other in zip(scores(SCORES), scores(FULL_SCORES), strict=True)]
    assert np.mean(same) > 0.85


def test_the_screen_drops_most_moves():
    shortlists = [judged(position, detail=SCORES)[0]["shortlist"] for position in some_positions()[::5]]
    assert sum(each["kept"] for each in shortlists) < sum(each["count"] for each in shortlists) / 3


def test_asking_for_the_inputs_changes_no_gap_between_scores():
    for one, other in zip(scores(SCORES), scores(SCORES_AND_INPUTS), strict=True):
        gaps = [{move: max(each.values()) - score for move, score in each.items()} for each in (one, other)]
        assert gaps[0] == pytest.approx(gaps[1], abs=1e-4)


def test_a_kept_move_has_the_features_that_it_would_have_without_the_screen():
    for position in some_positions()[::3]:
        (screened, kept), (whole, moves) = judged(position, detail=SCORES_AND_INPUTS), judged(position, version=1)
        for place, move in enumerate(kept[: screened["shortlist"]["kept"]]):
            assert screened["shortlist"]["features"][place] == whole["shortlist"]["features"][moves.index(move)]
