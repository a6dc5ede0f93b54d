"""Several files of real games as one log. Some may hold game records, whose results count as a log's rows do."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from tembo_sim.analysis import formatting
from tembo_sim.analysis.measures import Measure
from tembo_sim.analysis.playtests.log import Playtest, Playtests, log_measure, read_playtests
from tembo_sim.analysis.playtests.remarks import FILE_NAME
from tembo_sim.analysis.selection import cell_value
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import match
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.reading import TableChoices
from tembo_sim.experiment.results.records import read_records
from tembo_sim.experiment.results.replay import FORCED, HAND

_RECORD_ENDINGS = (".json", ".jsonl", ".ndjson")


def _from_records(experiment: Experiment, path: Path, measure: Measure) -> Playtests:
    game, replays = experiment.game, tuple(read_records(path, experiment))
    cells, own = [], [replay for replay in replays if set(replay.chosen_by) <= {HAND, FORCED}]
    for replay in own:
        if replay.row[measure.name] is None:
            raise InputError(f"this game has no value of {measure.name}. Choose another measure.", replay.title)
        cell = Cell(replay.match.setup, experiment.cells[0].policies)
        named = game.notation.record_settings(replay.match)
        cells.append(replace(cell, labels={name: cell_value(game, cell, name) for name in named}))
    summary = f"Read {formatting.counted(len(replays), 'game record')}, each with its own settings."
    if len(own) < len(replays):
        summary += (
            f" Bots or help had a part in {len(replays) - len(own):,}, where only the moves that people chose unaided "
            "count, and not the result."
        )
    games = tuple((replay.row,) for replay in own)
    return Playtests(tuple(cells), games, measure, summary, replays[-1].notices, replays)


def _joined(logs: Sequence[Playtests]) -> Iterable[tuple[Cell, list[Playtest]]]:
    by_setup: dict[str, tuple[Cell, list[Playtest]]] = {}
    for cell, games in (pair for log in logs for pair in zip(log.cells, log.games, strict=True)):
        by_setup.setdefault(repr((sorted(cell.labels.items()), cell.setup)), (cell, []))[1].extend(games)
    return by_setup.values()


def read_sources(
    experiment: Experiment, paths: Sequence[str | os.PathLike[str]], measure: str | None, choices: TableChoices
) -> Playtests:
    files = [Path(path) for path in paths]
    tables = [file for file in files if file.suffix.lower() not in _RECORD_ENDINGS]
    if not files or len({file.resolve() for file in files}) < len(files):
        raise InputError("name at least one log or file of game records, and each only once.")
    columns = [key for key in choices.columns if not match(key, [FILE_NAME])]  # every file has a name
    if (choices.sheets or columns or choices.skip_rows) and len(tables) != 1:
        raise InputError(f"sheets, columns and rows can be chosen in one CSV file or workbook, not in {len(tables)}.")
    chosen = log_measure(experiment, measure)
    logs = [
        read_playtests(experiment, file, measure, choices)
        if file in tables
        else _from_records(experiment, file, chosen)
        for file in files
    ]
    joined = list(_joined(logs))
    cells, games = tuple(cell for cell, _ in joined), [games for _, games in joined]
    summary = " ".join(f"{file.name}: " * (len(logs) > 1) + log.summary for file, log in zip(files, logs, strict=True))
    notices, replays = (tuple(each for log in logs for each in getattr(log, name)) for name in ("notices", "replays"))
    return Playtests(cells, tuple(map(tuple, games)), chosen, summary, notices, replays)
