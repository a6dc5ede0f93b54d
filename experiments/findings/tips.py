"""Tembo, with `family` and `skilled` leaning towards or away from what one of the rulebook's tips advises.

Which moves follow a tip is *assumed*. The file uses the package's internals, so it is no model for a game of your own.
"""

from typing import Literal

import numpy as np
from pydantic import create_model

from tembo_sim import gamekit as kit
from tembo_sim.engine.jit.memory import call_void, record_at
from tembo_sim.games.tembo.bots.features.move import BUILDING, CALLING, PLACING
from tembo_sim.games.tembo.bots.skilled import SCORER, WORKSPACE, score_skilled
from tembo_sim.games.tembo.game import Tembo
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT
from tembo_sim.games.tembo.rules.moves import where_of

TIPS = ("engage the lions", "place single elephants", "do not rush", "group the trees", "risk a double")
LIONS, SINGLES, NO_RUSH, TREES, DOUBLE = range(len(TIPS))
LEANING = kit.record_dtype(("scorer", SCORER), ("tip", "i8"), ("lean", "f8"))


@kit.kernel
def has_tree_beside(tables, view, area):
    for other in range(4 * tables.slots):
        if tables.area_distance[area, other] == 1 and not view.unbuilt >> other & 1:
            for colour in range(COLOUR_COUNT):
                if tables.faces[view.face[other]].trees[colour]:
                    return True
    return False


@kit.kernel
def follows(tables, view, tip, move, family, features, furthest):
    if tip == LIONS:  # puts elephants where the next Lion card would take them, so that the lion lies down
        return family == PLACING and features.exposed > 0
    if tip == SINGLES:
        return family == PLACING and features.spaces == 1
    if tip == NO_RUSH:  # anything but the placements that go furthest
        return not (family == PLACING and features.way_gained == furthest)
    if tip == TREES:  # builds a tree on an area that shares a side with another tree's
        return family == BUILDING and features.card_tree > 0 and has_tree_beside(tables, view, where_of(move))
    return family != CALLING  # keeps a Matriarch card in hand


@kit.kernel
def score_leaning(tables, view, moves, player, out):
    score_skilled(tables, view, moves, player, out)
    leaning, workspace = record_at(LEANING, player.parameters), record_at(WORKSPACE, player.scratch)
    listed, furthest = workspace.shortlist, 1
    listed.described = listed.count  # so that even the moves that the screen dropped get their features
    call_void(leaning.scorer.weigher.describe, (tables, view, moves, workspace))
    for place in range(listed.count):
        if listed.family[place] == PLACING:
            furthest = max(furthest, listed.features[place].way_gained)
    for place in range(listed.count):
        index = listed.index[place]
        if follows(
            tables, view, leaning.tip, moves.code[index], listed.family[place], listed.features[place], furthest
        ):
            out.score[index] += leaning.lean


SCORE = kit.score_entry(score_leaning, Tembo.rules)


def leaning(policy):
    """The policy, with `lean` added to its score for each move that follows `tip`."""

    class Leaning(type(policy)):
        parameters_model = create_model(
            "LeaningParameters", __base__=policy.parameters_model, tip=(Literal[TIPS], TIPS[0]), lean=(float, 0.0)
        )

        def at_its_best(self, match, parameters, files):
            return None

        def scorer(self, match, parameters, files):
            plain = super().scorer(match, parameters, files)
            record = np.array([(plain.parameters[0], TIPS.index(parameters.tip), parameters.lean)], LEANING)
            return kit.CompiledPolicy(SCORE, record, scratch_size=plain.scratch_size, refers_to=plain)

    return Leaning()


class WithTips(Tembo):
    def own_policies(self):
        policies = super().own_policies()
        return {**policies, **{name: leaning(policies[name]) for name in ("family", "skilled")}}
