"""Make a Game of a SimpleGame's class, with what users' policies see of it."""

import re
from collections.abc import Iterable, Mapping
from contextlib import nullcontext, redirect_stdout
from functools import cache, lru_cache
from typing import Any, ClassVar

import numpy as np

from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core.features import Feature, MoveFeatures, WholeFeature
from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.core.rules import ASKED_SHIFT, Move
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.jit.compiling import Record
from tembo_sim.engine.jit.memory import INT32, address_of, record_at, record_dtype
from tembo_sim.engine.kit.classes.layout import Layout
from tembo_sim.engine.kit.classes.simple_game import SimpleGame
from tembo_sim.engine.kit.editing import DirectTableEditor, TableEditor
from tembo_sim.engine.kit.learning_inputs import declare_inputs
from tembo_sim.engine.kit.parts.components import Components
from tembo_sim.engine.kit.parts.move_codes import MOST_ARGUMENTS, argument_of, kind_of
from tembo_sim.engine.kit.rules.compiled_rules import SimpleRules
from tembo_sim.engine.kit.rules.game_tables import make_tables, pools
from tembo_sim.engine.kit.rules.named_cards import WITHHELD
from tembo_sim.engine.kit.rules.plain_rules import read_move
from tembo_sim.engine.kit.rules.plain_states import plain_game
from tembo_sim.engine.kit.rules.results import columns_of
from tembo_sim.engine.kit.rules.stacking import mark_stacked_pools
from tembo_sim.engine.kit.telling.drawing import SimpleDrawing
from tembo_sim.engine.kit.telling.insight import SimpleInsight
from tembo_sim.engine.kit.telling.words import SimpleNotation
from tembo_sim.engine.learning.inputs import Inputs

_FLOAT32 = record_dtype(("value", "f4"))


def _move_features(layout: Layout, rules: SimpleRules) -> MoveFeatures:
    """A 0 or 1 for each kind of move, and then each argument of any."""
    names = list(dict.fromkeys(argument for arguments in layout.moves.values() for argument in arguments))
    counts = tuple(len(arguments) for arguments in layout.moves.values())
    places = tuple(
        (*(1 + len(counts) + names.index(each) for each in arguments), *[0] * (MOST_ARGUMENTS - len(arguments)))
        for arguments in layout.moves.values()
    )

    def describe(tables: Tables, view: View, move: Move, row: Record) -> None:
        kind = kind_of(move)
        record_at(_FLOAT32, address_of(row) + 4 * (1 + kind)).value = 1
        for place in range(counts[kind]):
            record_at(INT32, address_of(row) + 4 * places[kind][place]).value = argument_of(move, place, counts[kind])

    kinds = [Feature(name, f"1 if the move is `{name}`") for name in layout.moves]
    arguments = [WholeFeature(name, "that argument of the move, or 0 if it has none") for name in names]
    return MoveFeatures(rules, kinds, describe, extras=arguments)


class _Views(Views):
    def __init__(self, layout: Layout, rules: SimpleRules) -> None:
        self._layout, self._as_compiled_view, self._measure = layout, rules.as_object, rules.measure
        vars(self)["move_features"] = _move_features(layout, rules)

    def view(self, seen: Position, seat: int) -> Any:
        game = plain_game(self._layout, seen.state[0])
        vars(game)["seat"] = seat
        return game

    def move_details(self, seen: Position, move: Move) -> Mapping[str, Any]:
        return {"kind": read_move(self._layout, move)[0]}

    def _declare_inputs(self, inputs: Inputs, match: Match, seat: int) -> None:
        declare_inputs(self._layout, self._measure, inputs, match, seat)

    def _state_as_features(self, state: np.dtype) -> np.dtype:
        return state[[name for name in state.names or () if not name.startswith("_") and name != "offered"]]


@lru_cache(maxsize=1024)
def _with_stacked_pools(layout: Layout, rules: SimpleRules, unmarked: bytes) -> np.ndarray:
    tables = np.frombuffer(bytearray(unmarked), rules.tables_dtype)
    if "setup" in layout.methods and tables["pool_count"]:
        lists = (each for pool in pools(layout, tables["first_state"]["players"][0]) for each in pool)
        owners = np.array([row if layout.parts[name].per_seat else -1 for name, row in lists])
        with redirect_stdout(None) if "print" in layout.mentions else nullcontext():
            mark_stacked_pools(tables, rules.deal, layout.dtype, owners)
    return tables


class _AssembledGame(Game):
    _layout: Layout
    rules: ClassVar[SimpleRules]

    def _check_rules(self, match: Match) -> None:
        self.rules.in_python.compare(match)

    def _tables_content(self, match: Match) -> bytes:
        """The components and boards stand in place of their address."""
        tables = np.frombuffer(bytearray(match.tables.tobytes()), match.tables.dtype)
        facts = self._layout.facts.at(int(tables["first_state"]["_facts"][0]))
        tables["first_state"]["_facts"] = 0
        return tables.tobytes() + facts.content

    def tables(self, setup: Setup) -> np.ndarray:
        return _with_stacked_pools(self._layout, self.rules, make_tables(self._layout, setup).tobytes())

    def default_components(self) -> Any:
        return self.components_model and self.components_model()

    def check(self, setup: Setup) -> None:
        make_tables(self._layout, setup)

    def restriction_mask(self, never: Iterable[str]) -> int:
        cards = [name for name in never if name.startswith(WITHHELD)]
        card = int(cards[0].removeprefix(WITHHELD)) if cards else 0
        return super().restriction_mask([name for name in never if name not in cards]) | card << ASKED_SHIFT


@cache
def assemble(kind: type[SimpleGame], _digest: bytes) -> Game:
    """Again whenever a notebook changes the class or what it reads. Raises InputError if it cannot be a game."""
    layout = Layout(kind)
    columns, words = columns_of(layout), re.sub(r"(?<=[a-z0-9])(?=[A-Z])|_", " ", kind.__name__)
    rules = SimpleRules(layout, columns)
    attributes = {
        "__module__": kind.__module__,
        "_layout": layout,
        "_written_as": kind,
        "name": words.lower().replace(" ", "-"),
        "title": words,
        "settings_model": layout.settings_model,
        "components_model": layout.components_model,
        "outcomes": tuple(Outcome(*outcome) for outcome in kind.outcomes.items()),
        "columns": columns,
        "rules": rules,
        "restrictions": {name: f"is `{name}`" for name in layout.moves},
        "default_policy": "learned" if kind.compiled else "ismcts",  # training needs millions of moves
        "notation": SimpleNotation(layout),
        "drawing": SimpleDrawing(layout),
        "views": _Views(layout, rules),
        "insight": SimpleInsight(layout),
    }
    if tables := {name: table for name, table in layout.tables.items() if isinstance(table, Components)}:
        attributes |= {"editor": TableEditor(tables), "direct_editor": DirectTableEditor(tables)}
    own = ("title", "cooperative", "minimise", "maximise", "default_policy")
    attributes |= {name: getattr(kind, name) for name in own if hasattr(kind, name)}
    return type(kind.__name__, (_AssembledGame,), attributes)()
