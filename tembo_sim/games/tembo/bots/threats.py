"""What the next few Lion cards would do to a herd that stood still."""

from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.games.tembo.rules.lions import lion_step

LION_CARDS_AHEAD = 3
_CAUGHT_CLOSING = 15


@kernel
def foresee_lions(tables: Record, view: Record, herd_areas: int, matriarch_area: int) -> tuple[int, int, int, int]:
    """The areas that the first card would strike, those that the second would, the peril and the closing.

    Peril is 3 if the first card would catch the Matriarch, 2 if the second, 1 if the third, and otherwise 0.
    Closing, 0 to 15, is how near to her both lions would be after two cards.
    """
    here, there = view.lion_area[0] + 0, view.lion_area[1] + 0
    stands, other_stands = view.lion_stands[0] != 0, view.lion_stands[1] != 0
    first = second = closing = 0
    for card in range(LION_CARDS_AHEAD):
        for _ in range(tables.lions):
            chases = stands or tables.chase_on_standing != 0
            if stands:
                here = lion_step(tables, here, herd_areas)
            if tables.lions == 2 and here == there == matriarch_area:
                return first, second, LION_CARDS_AHEAD - card, closing if card == 2 else _CAUGHT_CLOSING
            struck = herd_areas & 1 << here if chases else 0
            herd_areas = herd_areas & ~struck | 1 << matriarch_area
            first |= struck if card == 0 else 0
            second |= struck if card == 1 else 0
            stands = struck == 0
            if tables.lions == 2:
                here, there, stands, other_stands = there, here, other_stands, stands
        if card == 1 and tables.lions == 2:
            one, other = tables.area_distance[here, matriarch_area], tables.area_distance[there, matriarch_area]
            closing = 3 * max(0, 5 - max(one, other)) + max(0, 2 - min(one, other))
    return first, second, 0, closing


@kernel
def lion_nearness(tables: Record, view: Record, lion: int, area: int) -> int:
    """From 0, for a lion that is far off or not in play, to 13: a point for standing, and two for each area nearer."""
    if lion >= tables.lions:
        return 0
    return max(0, 12 - 2 * tables.area_distance[view.lion_area[lion], area] + view.lion_stands[lion])
