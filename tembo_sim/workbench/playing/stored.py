"""The stored games that the page can step through and play on from, and the file that finished games are added to."""

import json
from collections.abc import Mapping, Sequence
from functools import lru_cache
from itertools import islice
from pathlib import Path
from typing import Any

from tembo_sim.analysis.core.formatting import capital, counted, labels_words, spoken
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading.files import decode, read_bytes, stamp_of
from tembo_sim.experiment.reading.nodes import Source
from tembo_sim.experiment.reading.records import record_nodes
from tembo_sim.experiment.results.filters import first_games
from tembo_sim.experiment.results.reader import load
from tembo_sim.experiment.results.records import finished_game
from tembo_sim.experiment.results.replay import Replay
from tembo_sim.experiment.storage.folder import default_folder
from tembo_sim.experiment.storage.row_schema import KEY
from tembo_sim.experiment.storage.whole_files import replace_file

_MOST_LISTED = 200


def _how_it_ended(result: Mapping[str, Any]) -> str:
    return f"{spoken(str(result['outcome']))} after {counted(result['turns'], 'turn')}"


def deal_of(record: Mapping[str, Any]) -> int | None:
    deal = source.get("deal") if isinstance(source := record.get("source"), dict) else None
    return deal if type(deal) is int else None


def game_words(settings: Mapping[str, Any], deal: int | None) -> str:
    """`Journey 3, 2 players, support 1, deal 7`."""
    told = {
        name: f"({spoken(', '.join(map(str, value)))})" if isinstance(value, list | tuple) else value
        for name, value in settings.items()
    }
    return capital(f"{labels_words(told)}, {'an unnumbered deal' if deal is None else f'deal {deal}'}")


def _record_title(number: int, record: Any) -> str:
    """The record has not been checked yet."""
    parts = [record.get(name) if isinstance(record, dict) else None for name in ("settings", "result")]
    settings, result = (part if isinstance(part, dict) else {} for part in parts)
    ended = f": {_how_it_ended(result)}" if "outcome" in result and type(result.get("turns")) is int else ""
    return f"Game {number}" + (f". {game_words(settings, deal_of(record))}" if settings else "") + ended


def _cell_settings(experiment: Experiment, number: int) -> dict[str, Any]:
    cell = experiment.cells[number]
    return experiment.game.notation.record_settings(Match(experiment.game, cell.setup)) | dict(cell.labels)


class StoredGames:
    """The page names a source by its place in `sources`, and never by a path."""

    def __init__(self, experiment: Path, more: Sequence[Path]) -> None:
        for path in (path for path in more if not path.exists()):
            raise InputError(f"'{path}' does not exist. --games takes a results folder or a file of records.")
        self.records = experiment.with_name(f"{experiment.stem}-games.jsonl")
        beside = experiment.parent / default_folder(Path(experiment.name))
        paths = (self.records, default_folder(experiment), beside, *more)
        self.sources = list({path.resolve(): path for path in paths}.values())
        self._replay = lru_cache(maxsize=4)(self._read_replay)
        self._experiment: Experiment | None = None

    def add(self, record: Mapping[str, Any]) -> None:
        """Adding one twice, as after a crash, does nothing. The file is replaced whole, so none is ever cut short."""
        line, path = json.dumps(record, separators=(",", ":")), self.records.resolve()
        text = decode(read_bytes(path), Source(str(path), path.parent)) if path.exists() else ""
        if line not in text:
            replace_file(path, f"{text.rstrip()}\n{line}\n".lstrip().encode(), sync=True)

    def existing(self) -> list[dict[str, Any]]:
        paths = enumerate(self.sources)
        return [{"source": at, "name": str(path), "is_folder": path.is_dir()} for at, path in paths if path.exists()]

    def listed(self, source: int, where: Sequence[str]) -> dict[str, Any]:
        """A folder's first games that meet the conditions, or a file's last records."""
        path = self.sources[source]
        if path.is_dir():
            results = load(path)
            keys, found = first_games(results.games, where, _MOST_LISTED)
            rows = results.games.join(keys.lazy(), KEY, how="semi").sort(KEY).collect(engine="streaming")
            cells = {cell: _cell_settings(results.experiment, cell) for cell in rows["cell"].unique()}
            games = [
                {
                    "key": [row[name] for name in KEY],
                    "title": f"{game_words(cells[row['cell']], row['deal'])}: {_how_it_ended(row)}",
                }
                for row in rows.iter_rows(named=True)
            ]
            return {"games": games, "found": found}
        records = enumerate(record_nodes(path, []), 1)
        games = [{"key": [number], "title": _record_title(number, node.plain())} for number, node in records]
        return {"games": games[::-1][:_MOST_LISTED], "found": len(games)}

    def replay(self, source: int, key: Sequence[int], experiment: Experiment) -> Replay:
        if experiment is not self._experiment:
            self._experiment = experiment
            self._replay.cache_clear()
        return self._replay(self.sources[source], tuple(key), stamp_of(self.sources[source]))

    def _read_replay(self, path: Path, key: tuple[int, ...], _: object) -> Replay:
        if path.is_dir():
            return load(path).replay(*key)
        for node in islice(record_nodes(path, []), key[0] - 1, None):
            return finished_game(node, key[0], self._experiment)
        raise InputError(f"there is no game {key[0]} in it now", str(path))
