"""One set-up as the learner plays it: its rules, what each seat reads of it, and the working space that this needs."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from tembo_sim.engine.core.rules import Rules
from tembo_sim.engine.jit.memory import lay_out, whole_lines
from tembo_sim.engine.learning import records
from tembo_sim.engine.learning.inputs import Inputs
from tembo_sim.engine.learning.records import CATEGORY, LAYOUT, LISTS


@dataclass(frozen=True)
class Arena:
    rules: Rules
    bound_rules: np.ndarray
    seats: int
    cooperative: bool
    goal: np.ndarray  # one GOAL
    declare_inputs: Callable[[Inputs, int], None]  # for a seat


class Readers:
    """Each seat's READER, in `records`. For `first_id`, see Inputs."""

    def __init__(self, arena: Arena, first_id: Callable[[str, int], int]) -> None:
        self.arena, self.inputs = arena, [Inputs(first_id) for _ in range(arena.seats)]
        for seat, inputs in enumerate(self.inputs):
            inputs.constants("seat", [seat], CATEGORY)
            arena.declare_inputs(inputs, seat)
            inputs.reader["goal"], inputs.reader["cooperative"] = arena.goal, arena.cooperative
        self.records = np.concatenate([inputs.bound() for inputs in self.inputs])

    def work_layout(self, spare: dict[str, int] | None = None) -> tuple[np.ndarray, int]:
        """One LAYOUT, and the size of the whole. Each list has room for one decision, and for `spare` more items."""
        rules, reader, layout = self.arena.rules, self.records[0], np.zeros(1, LAYOUT)
        items = {"features": records.MOST_FEATURES, "changes": records.MOST_CHANGES, "links": records.MOST_LINKS}
        items |= {"options": rules.moves_dtype["code"].shape[0], "decisions": 1}
        sizes = {name: (items[name] + (spare or {}).get(name, 0)) * dtype.itemsize for name, dtype in LISTS.items()}
        layout["world_stride"] = state = whole_lines(rules.state_dtype.itemsize)
        sizes |= {"world_0": records.SAMPLES * state, "trial": state, "seen": state, "row": rules.row_dtype.itemsize}
        sizes |= {"extras": int(reader["extras_size"]), "move_row": int(reader["move_size"])}
        sizes["move_workspace"] = int(reader["move_workspace_size"])
        return layout, lay_out(layout, records.WORK.itemsize, sizes)
