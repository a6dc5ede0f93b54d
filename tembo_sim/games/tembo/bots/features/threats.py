"""What the next few Lion cards would do to a herd that stood still."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.compiling import Record, disjoint_kernel, kernel
from tembo_sim.engine.jit.memory import address_of, record_dtype
from tembo_sim.engine.jit.simd import greater, lesser, load, store
from tembo_sim.games.tembo.bots.features.predators import (
    CAUGHT_CLOSING,
    LION_CARDS_AHEAD,
    NO_LION,
    closing_at,
    foresee_predators,
    watched_count,
    watched_lion,
)
from tembo_sim.games.tembo.bots.features.records import Survey
from tembo_sim.games.tembo.rules.language import CHASE_ON_STANDING
from tembo_sim.games.tembo.rules.lions import lion_step

_MOST_CARDS_MARCHED = 8
_OUT_OF_MIND = 7  # areas
_STEPS_A_TURN = 1.4
_HERD_LENGTH = 3  # steps from the front back to the Matriarch, on average

# What `foresee_lions` says of the Matriarch alone in an area.
REFUGE = record_dtype(*((name, "i2") for name in ("is_struck", "is_struck_later", "peril", "closing")))


@kernel
def foresee_lions(tables: Tables, view: View, herd_areas: int, matriarch_area: int) -> tuple[int, int, int, int]:
    """Returns the areas that the first Lion card would strike, those that the second would, `peril` and `closing`.

    Peril is 3 if the first card would catch the Matriarch, 2 if the second, 1 if the third, and otherwise 0.
    Closing, 0 to 15, is how near to her both lions would be after two cards.
    """
    if tables.has_other_lions:
        return foresee_predators(tables, view, herd_areas, matriarch_area)
    here, there = view.lion_area[0] + 0, view.lion_area[1] + 0
    stands, other_stands = view.lion_stands[0] != 0, view.lion_stands[1] != 0
    first = second = closing = 0
    for card in range(LION_CARDS_AHEAD):
        for _ in range(tables.lions):
            chases = stands or view.terms[CHASE_ON_STANDING] != 0
            if stands:
                here = lion_step(tables, here, herd_areas)
            if tables.lions == 2 and here == there == matriarch_area:
                return first, second, LION_CARDS_AHEAD - card, closing if card == 2 else CAUGHT_CLOSING
            struck = herd_areas & 1 << here if chases else 0
            herd_areas = herd_areas & ~struck | 1 << matriarch_area
            first |= struck if card == 0 else 0
            second |= struck if card == 1 else 0
            stands = struck == 0
            if tables.lions == 2:
                here, there, stands, other_stands = there, here, other_stands, stands
        if card == 1 and tables.lions == 2:
            one, other = tables.area_distance[here, matriarch_area], tables.area_distance[there, matriarch_area]
            closing = closing_at(min(one, other), max(one, other))
    return first, second, 0, closing


@kernel
def check_refuges(tables: Tables, view: View, survey: Survey) -> None:
    """Forget the refuges, unless all that `foresee_lions` reads is as it was."""
    case = address_of(tables) << 1 | (view.terms[CHASE_ON_STANDING] != 0)
    for lion in range(2):
        case = case << 7 | (view.lion_area[lion] & 63) << 1 | (view.lion_stands[lion] != 0)
    if case != survey.refuges_case or tables.has_other_lions:
        survey.refuges_case, survey.refuges_known = case, 0


@disjoint_kernel
def refuge_in(tables: Tables, view: View, survey: Survey, area: int) -> Record:
    refuge = survey.refuges[area]
    if not survey.refuges_known >> area & 1:
        survey.refuges_known |= 1 << area
        first, second, peril, closing = foresee_lions(tables, view, 1 << area, area)
        refuge.is_struck, refuge.is_struck_later, refuge.peril, refuge.closing = first != 0, second != 0, peril, closing
    return refuge


@kernel
def foresee_march(tables: Tables, view: View, route: Record, cards: int, turns: int) -> tuple[int, int, int]:
    """What the Lion cards to come would do, evenly spaced, to a herd that kept to its route at a usual pace.

    Returns the chases in the first three cards, those in the rest, and the cards that left both lions beside her.
    """
    lions = watched_count(view)
    one, other = max(0, watched_lion(tables, view, 0)), max(0, watched_lion(tables, view, 1))
    here, there = view.lion_area[one] + 0, view.lion_area[other] + 0
    stands, other_stands = view.lion_stands[one] != 0, view.lion_stands[other] != 0
    soon = later = hemmed = 0
    for card in range(min(cards, _MOST_CARDS_MARCHED)):
        step = int((card + 0.7) * _STEPS_A_TURN * turns / cards)
        if step > route.steps:
            break
        her_area = route.areas[max(0, step - _HERD_LENGTH)]
        herd_areas = 1 << route.areas[step] | 1 << her_area
        for _ in range(lions):
            here = lion_step(tables, here, herd_areas) if stands else here
            struck = herd_areas >> here & 1
            soon, later, stands = soon + struck * (card < 3), later + struck * (card >= 3), struck == 0
            if lions == 2:
                here, there, stands, other_stands = there, here, other_stands, stands
        hemmed += lions == 2 and tables.area_distance[here, her_area] + tables.area_distance[there, her_area] <= 2
    return soon, later, hemmed


@kernel
def rate_nearness(tables: Tables, view: View, survey: Survey) -> None:
    """Rate how near each lion is, from 0 (far off) to 13: a point for standing, and two for each area nearer."""
    for rank in range(2):
        lion = watched_lion(tables, view, rank)
        if lion == NO_LION:
            store(survey.nearness, rank, 0)
        else:
            distances = lesser(load(tables.area_distance, view.lion_area[lion] + 0), _OUT_OF_MIND)
            store(survey.nearness, rank, greater(distances * -2 + (12 + view.lion_stands[lion]), 0))
