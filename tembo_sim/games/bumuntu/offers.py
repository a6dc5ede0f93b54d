"""Bumuntu's moves as a person chooses them: what to do, then each cell or seat that the move names."""

from collections.abc import Callable, Iterator

from tembo_sim.engine.contract.drawing import Box, Step
from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.bumuntu.notation import title
from tembo_sim.games.bumuntu.views import BumuntuViews, Cell

_KINDS = {  # what it is called, and the question about its cell
    "place": ("Place the pawn", "Where do you start?"),
    "walk": ("Spend food to walk", "Walk to which cell?"),
    "step": ("Take one step", "Step to which cell?"),
    "animal": ("Move as the {}", "Move to which cell?"),
    "shift": ("Shift a tile", "Shift which tile?"),
}
_PLAIN = {"stay": "Spend no food", "pass": "Pass"}


def steps(position: Position, move: Move, box_of: Callable[[Cell], Box]) -> Iterator[Step]:
    view, details = BumuntuViews().view(position, position.seat), BumuntuViews().move_details(position, move)

    def at(cell: Cell, question: str) -> Step:
        tile = view.tiles.get(cell)
        what = f"{title(tile.animal)} ({title(tile.symbol)})" if tile else "The empty cell"
        return Step(f"{what} at ({cell[0]},{cell[1]})", question, (box_of(cell),))

    if (kind := details["kind"]) == "swap":
        lowered, raised = map(title, view.favor[details["slot"] - 1 : details["slot"] + 1])
        yield Step(f"Raise the {raised} above the {lowered}", "Change the favor board?")
    elif kind == "decline":
        yield Step("Shift no tile" if view.decision == "shift" else "Leave the favor board as it is")
    elif kind in _PLAIN:
        yield Step(_PLAIN[kind])
    else:
        name, question = _KINDS[kind]
        yield Step(name.format(title(details["animal"] or "")), implied=True)
        yield at(details["cell"], question)
        if details["target"] is not None:
            yield at(
                details["target"], "Shift it to which cell?" if kind == "shift" else "Send their pawn to which cell?"
            )
        if details["pulled_seat"] is not None:
            yield Step(f"Pull seat {details['pulled_seat']}", "Pull which pawn?", implied=True)
