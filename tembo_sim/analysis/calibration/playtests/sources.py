"""Several files of real games as one log. Some may hold game records, whose results count as a log's rows do."""

import json
import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import permutations
from pathlib import Path

from tembo_sim.analysis.calibration.playtests.log import Playtest, Playtests, log_measure, read_playtests
from tembo_sim.analysis.calibration.playtests.remarks import FILE_NAME
from tembo_sim.analysis.core import formatting
from tembo_sim.analysis.core.measures import Measure
from tembo_sim.analysis.core.selection import cell_value
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import match
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.reading import SheetChoices
from tembo_sim.experiment.results.records import read_records
from tembo_sim.experiment.results.replay import FORCED, HAND, Replay

_RECORD_ENDINGS = (".json", ".jsonl", ".ndjson")
_FEWEST_COPIED = 10  # a shorter run of equal rows may be chance, unless it is the whole of both logs


def _identity(replay: Replay) -> str:
    """Records of one set-up, deal and list of moves are one game, however each was saved."""
    setup, deal = replay.match.setup, replay.match.game.notation.deal_summary(replay.first)
    components = setup.components and setup.components.model_dump(mode="json")
    return json.dumps([setup.settings.resolved(), components, deal, replay.moves], default=str)


def _from_records(experiment: Experiment, path: Path, measure: Measure, seen: set[str]) -> Playtests:
    """`seen` has the games of earlier files, and gains this one's."""
    game, records, replays = experiment.game, list(read_records(path, experiment)), []
    for replay in records:
        replay.check_rules()
        if (identity := _identity(replay)) not in seen:
            seen.add(identity)
            replays.append(replay)
    cells, own = [], [replay for replay in replays if set(replay.chosen_by) <= {HAND, FORCED}]
    for replay in own:
        if replay.row[measure.name] is None:
            raise InputError(f"this game has no value of {measure.name}. Choose another measure.", replay.title)
        cell = Cell(replay.match.setup, experiment.cells[0].policies)
        named = game.notation.record_settings(replay.match)
        cells.append(replace(cell, labels={name: cell_value(game, cell, name) for name in named}))
    summary = f"Read {formatting.counted(len(replays), 'game record')}, each with its own settings."
    if repeats := len(records) - len(replays):
        summary += f" Left out {formatting.counted(repeats, 'repeat')} of a game that was read already."
    if game.components_model and (unsaid := sum("components" not in replay.record for replay in replays)):
        summary += f" The experiment's components are taken for the {unsaid:,} that give none."
    if len(own) < len(replays):
        summary += (
            f" Bots or help had a part in {len(replays) - len(own):,}, where only the moves that people chose unaided "
            "count, and not the result."
        )
    games = tuple((replay.row,) for replay in own)
    return Playtests(tuple(cells), games, measure, summary, records[-1].notices, tuple(replays))


def _check_copies(logs: Sequence[Playtests]) -> None:
    """Rows with equal results are different games, but a sheet that repeats another row for row may be its copy."""
    for (place, rows), (other_place, others) in permutations((sheet for log in logs for sheet in log.written), 2):
        starts = range(len(others) - len(rows) + 1)
        is_within = len(rows) >= _FEWEST_COPIED and any(others[at : at + len(rows)] == rows for at in starts)
        if is_within or (rows and rows == others):
            raise InputError(
                f"{other_place} has the same games, row for row, so they would count twice. Leave one out. "
                "If they are different games, put them all in one sheet.",
                place,
            )


def _joined(logs: Sequence[Playtests]) -> Iterable[tuple[Cell, list[Playtest]]]:
    by_setup: dict[str, tuple[Cell, list[Playtest]]] = {}
    for cell, games in (pair for log in logs for pair in zip(log.cells, log.games, strict=True)):
        by_setup.setdefault(repr((sorted(cell.labels.items()), cell.setup)), (cell, []))[1].extend(games)
    return by_setup.values()


def read_sources(
    experiment: Experiment, paths: Sequence[str | os.PathLike[str]], measure: str | None, choices: SheetChoices
) -> Playtests:
    files = [Path(path) for path in paths]
    tables = [file for file in files if file.suffix.lower() not in _RECORD_ENDINGS]
    if not files or len({file.resolve() for file in files}) < len(files):
        raise InputError("name at least one log or file of game records, and each only once.")
    columns = [key for key in choices.columns if not match(key, [FILE_NAME])]  # every file has a name
    if (choices.sheets or columns or choices.skip_rows) and len(tables) != 1:
        raise InputError(f"sheets, columns and rows can be chosen in one CSV file or workbook, not in {len(tables)}.")
    chosen = log_measure(experiment, measure)
    seen: set[str] = set()
    logs = [
        read_playtests(experiment, file, measure, choices)
        if file in tables
        else _from_records(experiment, file, chosen, seen)
        for file in files
    ]
    _check_copies(logs)
    joined = list(_joined(logs))
    cells, games = tuple(cell for cell, _ in joined), [games for _, games in joined]
    summary = " ".join(f"{file.name}: " * (len(logs) > 1) + log.summary for file, log in zip(files, logs, strict=True))
    notices, replays = (tuple(each for log in logs for each in getattr(log, name)) for name in ("notices", "replays"))
    return Playtests(cells, tuple(map(tuple, games)), chosen, summary, notices, replays)
