"""`novice`: a few plain preferences (data/novice.yaml), blurred by noise. None is about the deck or the lions."""

import numpy as np

from tembo_sim.engine.core.records import Moves, Player, Tables, View
from tembo_sim.engine.core.rng import next_fraction
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import call_void, record_at, record_dtype
from tembo_sim.games.tembo.bots.features.move import BUILDING, CALLING, PLACING
from tembo_sim.games.tembo.bots.features.records import Features
from tembo_sim.games.tembo.bots.skilled import WORKSPACE, copy_scores
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT
from tembo_sim.games.tembo.rules.language import AT_DOUBLE
from tembo_sim.games.tembo.rules.moves import KEEP, LIFELINE, TOKEN_ENERGY, TOKEN_PLACE, TOKEN_REST, kind_of
from tembo_sim.games.tembo.rules.triggers import matriarch_price

PREFERENCES = (
    *("way_gained", "detour", "purple", "landmark", "energy", "half_tree", "elephant_placed", "elephant_gained"),
    *("build", "build_way_gained", "build_distance", "build_crossing", "build_tree", "build_elephant_gained"),
    *("call", "call_herd", "call_standees_down", "call_energy_after", "starving"),
    *("token_place", "token_energy_when_low", "token_rest_when_none", "other", "free_of_charge", "noise"),
)
NOVICE = record_dtype(("list", "i8"), ("describe", "i8"), *((name, "f8") for name in PREFERENCES))

_STARVES = 1  # as the feature `energy_after` has it
_OUT_OF_SIGHT = 40  # all walks or detours longer than this count the same


@kernel
def _for_spaces(likes: Record, features: Features) -> float:
    score = likes.way_gained * features.way_gained + likes.detour * min(features.detour, _OUT_OF_SIGHT)
    score += likes.purple * features.purple + likes.landmark * (features.purple_left == 1)
    return score + likes.energy * features.energy + likes.elephant_gained * features.team_gain


@kernel
def _for_build(likes: Record, features: Features) -> float:
    distance = min(features.distance or _OUT_OF_SIGHT, _OUT_OF_SIGHT)
    crossing = min(features.crossing or _OUT_OF_SIGHT, _OUT_OF_SIGHT)
    score = (
        likes.build + likes.build_way_gained * features.way_gained + likes.build_elephant_gained * features.team_gain
    )
    score += likes.build_distance * distance + likes.build_crossing * crossing
    return score + likes.build_tree * (features.card_tree & 1) * (features.card_tree >> 1) * (features.room > 0)


@kernel
def _for_call(view: View, likes: Record, features: Features) -> float:
    down = 0
    for colour in range(COLOUR_COUNT):
        down += (view.standees_in_play & ~view.standees) >> colour & 1
    score = likes.call + likes.call_herd * view.herd_count + likes.call_standees_down * down
    score += likes.call_energy_after * features.energy_after + likes.starving * (features.energy_after == _STARVES)
    return score + _for_spaces(likes, features)


@kernel
def novice_score(tables: Tables, view: View, likes: Record, family: int, move: int, features: Features) -> float:
    kind = kind_of(move)
    if family == PLACING:
        score = likes.half_tree * features.half_tree + likes.elephant_placed * features.elephants
        return score + _for_spaces(likes, features) + likes.token_place * (kind == TOKEN_PLACE)
    if family == BUILDING:
        return _for_build(likes, features)
    if family == CALLING:
        return _for_call(view, likes, features)
    if kind == TOKEN_ENERGY and view.energy <= matriarch_price(tables, view, AT_DOUBLE):
        return likes.token_energy_when_low
    if kind == TOKEN_REST and view.rested[view.seat] == 0 and features.team_gain > 0:
        return likes.token_rest_when_none
    return likes.free_of_charge if kind in (KEEP, LIFELINE) else likes.other


@kernel
def _blurred_score(tables: Tables, view: View, moves: Moves, player: Player, place: int) -> float:
    """The score of the move at this place on the shortlist, with noise added."""
    likes, shortlist = record_at(NOVICE, player.parameters), record_at(WORKSPACE, player.scratch).shortlist
    move = moves.code[shortlist.index[place]]
    score = novice_score(tables, view, likes, shortlist.family[place], move, shortlist.features[place])
    return np.float32(score) + likes.noise * next_fraction(player)


@kernel
def _described(tables: Tables, view: View, moves: Moves, player: Player) -> Record:
    likes, workspace = record_at(NOVICE, player.parameters), record_at(WORKSPACE, player.scratch)
    call_void(likes.list, (tables, view, moves, workspace))
    call_void(likes.describe, (tables, view, moves, workspace))
    return workspace


@kernel
def choose_novice(tables: Tables, view: View, moves: Moves, player: Player) -> int:
    workspace = _described(tables, view, moves, player)
    best, best_score = 0, 0.0
    for place in range(workspace.shortlist.count):
        score = _blurred_score(tables, view, moves, player, place)
        if place == 0 or score > best_score:
            best, best_score = place, score
    return workspace.shortlist.index[best]


@kernel
def score_novice(tables: Tables, view: View, moves: Moves, player: Player, out: Record) -> None:
    workspace = _described(tables, view, moves, player)
    for place in range(workspace.shortlist.count):
        workspace.scores[place] = _blurred_score(tables, view, moves, player, place)
    copy_scores(moves, workspace, out)
