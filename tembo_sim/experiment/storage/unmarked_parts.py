"""The first release did not mark its parts with their run, so strangers among them are told by the evidence."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.chunks import CellPlayer
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.serialisation import decode_experiment
from tembo_sim.experiment.storage.folder import MANIFEST, MOVES
from tembo_sim.experiment.storage.manifest import Manifest
from tembo_sim.experiment.storage.parquet_files import Listing, Part, moves_fit, overlap, part_number
from tembo_sim.experiment.storage.row_schema import RowMaker, arrow_schema

_GAMES_CHECKED = 16
_File = TypeVar("_File", Part, Path)


def _plays_alike(part: Part, experiment: Experiment) -> bool:
    import pyarrow.parquet as pq

    first = part.spans[0]
    span = first._replace(stop=min(first.stop, first.start + _GAMES_CHECKED))
    chunks = [*filter(None, [CellPlayer(experiment, experiment.cells[span.cell]).play(span)])]
    played = RowMaker(experiment, part.columns).table(chunks).cast(arrow_schema(part.columns))
    with part.games.open("rb") as file:
        return played.equals(pq.ParquetFile(file).read().slice(0, span.games))


def _moves_alike(path: Path, experiment: Experiment) -> bool:
    import pyarrow.parquet as pq

    with path.open("rb") as file:
        (kept,) = pq.ParquetFile(file).read().slice(0, 1).to_pylist()
    player = CellPlayer(experiment, experiment.cells[kept["cell"]])
    return player.play_game(kept["deal"], kept["play"]).moves.tolist() == kept["moves"]


def _confirmed_by_play(
    files: list[_File], alike: Callable[[_File, Experiment], bool], manifest: Manifest
) -> list[_File]:
    """Those whose first games the run's experiment plays alike. All of them, if only stored code could tell."""
    data = manifest["experiment"]
    if data["game"]["source"] is not None or any("source" in policy["files"] for policy in data["policies"]):
        return files
    try:
        experiment = decode_experiment(data)
        return [file for file in files if alike(file, experiment)] or files
    except (InputError, LookupError, TypeError, ValueError):  # a policy object, or damage that is reported later
        return files


def _add_up(parts: list[Part], counted: int) -> bool:
    """Whether they could all be one run's. Its count may be behind by the last part, if that is the next in number."""
    numbers = [part.number for part in parts]
    last_is_next = numbers[-1:] == [1 + max(numbers[:-1], default=0)]
    stored = sum(part.games_count for part in (parts[:-1] if last_is_next else parts))
    return stored <= counted and len(set(numbers)) == len(numbers) and not overlap(parts)


def _histories(parts: Sequence[Part], games: int) -> Iterator[list[Part]]:
    """The ways in which parts 1, 2, ... could have come to this many games."""
    begun: list[list[Part]] = [[]]
    for _ in range(10 * len(parts)):  # parts of unrelated runs seldom fit together, so this is ample
        history = begun.pop()
        stored = sum(part.games_count for part in history)
        if stored == games:
            yield history
        elif stored < games:
            longer = ([*history, part] for part in parts if part.number == len(history) + 1)
            begun += (way for way in longer if not overlap(way))
        if not begun:
            return
    yield from ([], [])  # too many to tell apart


def _by_evidence(parts: list[Part], manifest: Manifest, folder: Path) -> list[Part]:
    counted = manifest["progress"]["games_stored"]
    if sum(part.games_count for part in parts) > counted or not _add_up(parts, counted):
        parts = _confirmed_by_play(parts, _plays_alike, manifest)
    if _add_up(parts, counted):
        return parts
    histories = list(islice(_histories(parts, counted), 2))
    if len(histories) == 1:
        return histories[0]
    numbers = [part.number for part in parts]
    suspects = [part for part in parts if numbers.count(part.number) > 1] or parts
    raise InputError(
        f"games/ holds parts of another run, and which they are cannot be told. {MANIFEST} counts {counted:,} games. "
        f"Look at the dates of {', '.join(part.games.name for part in suspects[:6])}, and move the other run's away; "
        "or play the run again with --restart.",
        str(folder),
    )


def _with_moves_found(part: Part, listing: Listing, manifest: Manifest) -> Part:
    """An unmarked part does not name its moves. They have its number, and there are some if it has a first deal."""
    found = [path for path in listing.moves if part_number(path) == part.number and moves_fit(path, part)]
    if len(found) > 1:
        found = _confirmed_by_play(found, _moves_alike, manifest)
    found = found or [path for path in listing.damaged if (path.parent.name, part_number(path)) == (MOVES, part.number)]
    kept = manifest["experiment"]["keep_moves"]
    expected = kept == "all" or any(span.start < kept for span in part.spans)
    lost = f"part-{part.number:06d}-*.parquet" if expected or found else ""
    return replace(part, moves_name=found[0].name if len(found) == 1 else lost)


def own_unmarked_parts(parts: list[Part], listing: Listing, manifest: Manifest, folder: Path) -> list[Part]:
    """Of parts that have the run's columns and lie within its plan."""
    own = _by_evidence(parts, manifest, folder)
    return [part if part.mark else _with_moves_found(part, listing, manifest) for part in own]
