"""Threats in an expansion: other predators, a piece that must not be taken, and shelter."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import Record, inline_kernel, kernel
from tembo_sim.engine.jit.memory import local_record, record_dtype
from tembo_sim.games.tembo.bots.features.expansion import vital_pieces
from tembo_sim.games.tembo.rules.herd import area_at, is_sheltered
from tembo_sim.games.tembo.rules.language import CHASE_ON_STANDING, LIONS_TO_CATCH
from tembo_sim.games.tembo.rules.limits import MAX_PREDATORS
from tembo_sim.games.tembo.rules.lions import lion_step, speed_of
from tembo_sim.games.tembo.rules.state import UNREACHABLE

LION_CARDS_AHEAD = 3
CAUGHT_CLOSING = 15
NO_LION = -1
_BOTH_LIONS = 0b11

_PACK = record_dtype(("area", "i8", (MAX_PREDATORS,)), ("stands", "i8", (MAX_PREDATORS,)))


@kernel
def closing_at(nearer: int, farther: int) -> int:
    """How close two lions are to catching the Matriarch, from 0 to 15, given their distances from her."""
    return 3 * max(0, 5 - farther) + max(0, 2 - nearer)


@kernel
def watched_count(view: View) -> int:
    return min(2, bit_count(view.lions_in_play + 0))


@inline_kernel
def watched_lion(tables: Tables, view: View, rank: int) -> int:
    """The networks know of two lions. Of more, they are shown the two that are nearest to the Matriarch."""
    if tables.has_other_lions and view.lions_in_play != _BOTH_LIONS:
        return _lion_by_distance(tables, view, rank)
    return rank if rank < tables.lions else NO_LION


@kernel
def _lion_by_distance(tables: Tables, view: View, rank: int) -> int:
    area, first, second = area_at(tables, view.matriarch), UNREACHABLE << 8, UNREACHABLE << 8
    for lion in range(tables.lions):
        if view.lions_in_play >> lion & 1:
            place = tables.area_distance[view.lion_area[lion], area] << 3 | lion
            first, second = min(first, place), min(second, max(first, place))
    return NO_LION if rank >= watched_count(view) else (second if rank else first) & 7


@kernel
def _catchers(tables: Tables, view: View, pack: Record, area: int) -> tuple[int, int, int]:
    """How many are in the area, and the two least distances from it."""
    present, first, second = 0, UNREACHABLE, UNREACHABLE
    for lion in range(tables.lions):
        if view.lions_in_play >> lion & tables.predators[lion].catches:
            distance = tables.area_distance[pack.area[lion], area] + 0
            present, first, second = present + (distance == 0), min(first, distance), min(second, max(first, distance))
    return present, first, second


@kernel
def foresee_predators(tables: Tables, view: View, herd_areas: int, matriarch_area: int) -> tuple[int, int, int, int]:
    """As `foresee_lions`, for any number of any kind."""
    pack, needed = local_record(_PACK), view.terms[LIONS_TO_CATCH]
    for lion in range(tables.lions):
        pack.area[lion], pack.stands[lion] = view.lion_area[lion], view.lion_stands[lion]
    first = second = closing = 0
    for card in range(LION_CARDS_AHEAD):
        lions = view.lions_in_play + 0
        while lions:
            lion = lowest_bit(lions)
            lions &= lions - 1
            if not tables.predators[lion].lion_cards:
                continue
            chases = pack.stands[lion] or view.terms[CHASE_ON_STANDING] + 0
            for _ in range(speed_of(tables, view, lion) * pack.stands[lion]):
                pack.area[lion] = lion_step(tables, pack.area[lion], herd_areas)
            if _catchers(tables, view, pack, matriarch_area)[0] >= needed:
                return first, second, LION_CARDS_AHEAD - card, closing if card == 2 else CAUGHT_CLOSING
            struck = herd_areas & 1 << pack.area[lion] if chases else 0
            herd_areas = herd_areas & ~struck | 1 << matriarch_area
            first |= struck if card == 0 else 0
            second |= struck if card == 1 else 0
            pack.stands[lion] = struck == 0
        if card == 1:
            _, nearer, farther = _catchers(tables, view, pack, matriarch_area)
            farther = nearer if needed == 1 else farther
            closing = 0 if farther == UNREACHABLE else closing_at(nearer, farther)
    return first, second, 0, closing


@kernel
def peril_with_pieces(
    tables: Tables, view: View, her_cell: int, front: int, first: int, second: int, peril: int
) -> int:
    """Shelter lifts the peril, and a strike on a piece whose loss ends the game counts as a catch.

    `front` is where pieces that follow placements would go, or 0. `first` and `second` are the areas struck.
    """
    if tables.shelters and is_sheltered(tables, view, her_cell):
        peril = 0
    vital = vital_pieces(tables, view)
    for index in range(tables.piece_count):
        piece = tables.pieces[index]
        cell = front if front == her_cell or (front and piece.follows_placements) else view.piece_cell[index]
        if vital >> index & 1 and not is_sheltered(tables, view, cell):
            area = area_at(tables, cell)
            peril = max(peril, LION_CARDS_AHEAD * (first >> area & 1), (LION_CARDS_AHEAD - 1) * (second >> area & 1))
    return peril
