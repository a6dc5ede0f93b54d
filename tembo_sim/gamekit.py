"""All that a user's own game imports. docs/adding-a-game.md and docs/reference/game-contract.md explain it."""

import sys
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from tembo_sim.engine import svg
from tembo_sim.engine.conformance.check import check_game
from tembo_sim.engine.conformance.positions import ContractError
from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.contract.drawing import Drawing
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.notation import Notation
from tembo_sim.engine.contract.policy import BuiltinPolicy, CompiledPolicy, PolicyParameters, choose_entry
from tembo_sim.engine.contract.scoring_policy import ScoringParameters, ScoringPolicy, blind_spot, score_entry
from tembo_sim.engine.contract.views import Views
from tembo_sim.engine.core import rules as _rules
from tembo_sim.engine.core.columns import NULL, Column, row_dtype
from tembo_sim.engine.core.errors import SetupError
from tembo_sim.engine.core.features import Feature, MoveFeatures, PositionFeatures
from tembo_sim.engine.core.rng import below, next_below, substream
from tembo_sim.engine.core.rules import EVERY_SEAT, GAME_OVER, moves_dtype
from tembo_sim.engine.core.scoring import standing_columns, win_share, write_by_seat, write_standings
from tembo_sim.engine.core.settings import Settings, setting
from tembo_sim.engine.jit.cache import in_package
from tembo_sim.engine.jit.compiling import kernel, python_function
from tembo_sim.engine.jit.current import fresh_copy, globals_digest
from tembo_sim.engine.jit.digest import object_digest
from tembo_sim.engine.jit.memory import copy_bytes, record_dtype
from tembo_sim.engine.kit.assembly import assemble
from tembo_sim.engine.kit.classes import simple_game as _simple_game
from tembo_sim.engine.kit.classes.checked_rules import CheckedRules, on_plain_records
from tembo_sim.engine.kit.classes.simple_game import measure, move
from tembo_sim.engine.kit.parts import components as _components
from tembo_sim.engine.kit.parts.components import Board
from tembo_sim.engine.kit.parts.kinds import Deck, Dice, Hands, Number, Numbers, Pile, Roles, Supply

__all__ = [
    "EVERY_SEAT",
    "GAME_OVER",
    "NULL",
    "Board",
    "BuiltinPolicy",
    "Column",
    "CompiledPolicy",
    "Components",
    "ContractError",
    "Deck",
    "Dice",
    "Drawing",
    "Feature",
    "Game",
    "Hands",
    "MoveFeatures",
    "Notation",
    "Number",
    "Numbers",
    "Outcome",
    "Pile",
    "PolicyParameters",
    "PositionFeatures",
    "Roles",
    "Rules",
    "ScoringParameters",
    "ScoringPolicy",
    "Settings",
    "SetupError",
    "SimpleGame",
    "Supply",
    "Views",
    "below",
    "blind_spot",
    "check_game",
    "choose_entry",
    "copy_bytes",
    "kernel",
    "measure",
    "move",
    "moves_dtype",
    "next_below",
    "record_dtype",
    "row_dtype",
    "score_entry",
    "setting",
    "standing_columns",
    "substream",
    "svg",
    "win_share",
    "write_by_seat",
    "write_standings",
]


class SimpleGame(_simple_game.SimpleGame):
    __doc__ = _simple_game.SimpleGame.__doc__

    @classmethod
    def _as_game(cls) -> Game:
        return assemble(cls, object_digest(cls))  # type: ignore[arg-type]


class Components(_components.Components):
    """Cards, tiles or tokens, each with a name, a `count` and any columns of whole numbers or of words.

    Name a CSV file or a workbook beside the game's file. Or give the names, or map each to its count, to a line of
    `text`, or to its cells by column. `columns` maps a file's headers to "name", "count" or "ignore".
    """

    def __init__(
        self,
        rows: str | Path | Mapping[str, Any] | Iterable[str],
        *,
        sheet: str | None = None,
        columns: Mapping[str, str] | None = None,
        skip_rows: Iterable[int | str] = (),
    ) -> None:
        if not isinstance(rows, str | Path):
            super().__init__(rows)
            return
        from tembo_sim.experiment.reading.own_components import Keywords, read_components

        self.file, folder = str(rows), Path(sys._getframe(1).f_globals.get("__file__") or "").parent
        skipped = [skip_rows] if isinstance(skip_rows, int | str) else skip_rows
        choices = Keywords([sheet] if sheet else [], columns or {}, list(map(str, skipped)), self.file)
        found = read_components(folder / rows, choices)
        super().__init__(found.rows)
        self.headers, self.notices = found.headers, found.notices


class Rules(CheckedRules):
    __doc__ = _rules.Rules.__doc__

    def __init__(
        self,
        *,
        tables: np.dtype,
        state: np.dtype,
        moves: np.dtype,
        row: np.dtype,
        deal: Callable[..., Any],
        seat: Callable[..., Any],
        legal: Callable[..., Any],
        apply: Callable[..., Any],
        observe: Callable[..., Any],
        sample: Callable[..., Any],
        result: Callable[..., Any],
        write_row: Callable[..., Any],
        tags: Callable[..., Any] = _rules.no_tags,
        play_forced: Callable[..., Any] = _rules.nothing_forced,
        compiled: bool = True,
    ) -> None:
        parts = {name: part for name, part in locals().items() if name not in ("self", "compiled", "__class__")}
        written = {name: rule for name, rule in parts.items() if callable(rule) and not in_package(rule)}
        super().__init__(written, {name: on_plain_records(rule) for name, rule in written.items()}, compiled, **parts)
        self._written, self._parts, self._by_digest = written, parts, dict[bytes, CheckedRules]()

    def with_current_globals(self) -> CheckedRules:
        digest = b"".join(globals_digest(python_function(rule)) for rule in self._written.values())
        if digest not in self._by_digest:
            helpers: dict[Any, Any] = {}
            fresh = {name: fresh_copy(rule, helpers) if self.compiled else rule for name, rule in self._written.items()}
            twins = {name: on_plain_records(rule) for name, rule in fresh.items()}
            parts: dict[str, Any] = self._parts | fresh
            self._by_digest[digest] = CheckedRules(self._written, twins, self.compiled, **parts)
            self._by_digest[digest].digest = digest
        return self._by_digest[digest]
