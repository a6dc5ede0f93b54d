"""How many elephants a move spent, rested, tired, sent home or lost, seat by seat."""

from collections.abc import Iterator

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembo.rules.state import LION_CARD
from tembo_sim.games.tembo.setup.move_parts import rules_in_play


def _elephants(count: int) -> str:
    return f"{count} elephant{'s' * (count != 1)}"


def _rises(before: Position, after: Position, seat: int) -> list[int]:
    return [int(after.state[0][name][seat] - before.state[0][name][seat]) for name in ("rested", "tired", "on_map")]


def _without_lions(before: Position, move: Move) -> Position:
    """The move with Savanna cards drawn in place of Lion cards, since a chase would blur what the move itself did."""
    twin = before.copy()
    twin.state["deck"][twin.state["deck"] == LION_CARD] = 0
    twin.apply(move)
    return twin


def _deeds(rested: int, tired: int, on_map: int) -> list[str] | None:
    """None if these rises could have come about in several ways."""
    if rested + tired + on_map or (on_map < 0 and rested):
        return None
    if on_map < 0:
        return [f"takes {_elephants(-on_map)} home, tired"]
    amounts = {"spends": on_map, "rests": -tired, "tires": tired}
    return [f"{verb} {_elephants(count)}" for verb, count in amounts.items() if count > 0]


def elephant_news(before: Position, move: Move, after: Position, rules_did_some: bool) -> Iterator[str]:
    """Where an added rule or an event has had a hand in it, the totals are given, so that nothing is told twice."""
    was_chased = after.state[0]["lost_to_lions"] > before.state[0]["lost_to_lions"]
    own = _without_lions(before, move) if was_chased and not rules_in_play(before.match) else after
    for seat in range(before.match.seats):
        rises, state = _rises(before, own, seat), after.state[0]
        if (deeds := _deeds(*rises)) is None or (deeds and rules_did_some):
            home = f"takes {_elephants(-rises[2])} home and " * (rises[2] < 0 and not sum(rises))
            yield f"seat {seat} {home}now has {state['rested'][seat]} rested and {state['tired'][seat]} tired"
        elif deeds:
            yield f"seat {seat} {' and '.join(deeds)}"


def losses_by_seat(before: Position, after: Position) -> str:
    lost = {seat: -sum(_rises(before, after, seat)) for seat in range(before.match.seats)}
    return ", ".join(f"{count} from seat {seat}" for seat, count in lost.items() if count > 0)
