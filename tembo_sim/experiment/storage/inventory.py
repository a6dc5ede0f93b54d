"""Which of a folder's files are its run's. Parts of other runs turn up, brought back by a sync client or an unzip."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from pathlib import Path

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.spans import Span
from tembo_sim.experiment.storage.folder import MANIFEST, MOVES
from tembo_sim.experiment.storage.manifest import DamagedManifest, Manifest
from tembo_sim.experiment.storage.parquet_files import Listing, Part, mark_of, moves_fit, part_number


@dataclass(frozen=True)
class Inventory:
    """No game is in two of its `parts`."""

    parts: list[Part]
    foreign: list[Path]  # files of games that are another run's, or that this run has in other files
    unused: list[Path]  # other sound files, whose partner is foreign, damaged or was never written
    missing: list[Path]  # files of moves

    @property
    def spans(self) -> list[Span]:
        return [span for part in self.parts for span in part.spans]

    def missing_notices(self) -> list[str]:
        if not self.missing:
            return []
        more = f", as are {len(self.missing) - 1:,} more files of moves" if len(self.missing) > 1 else ""
        return [f"{self.missing[0]} is missing{more}. Its games still count, but need their policy to replay."]


def _planned_games(manifest: Manifest) -> list[int]:
    data, met = manifest["experiment"], manifest["progress"]["target_met"]
    competitive = "policy_0" in manifest["columns"]
    seatings = [len(c["policies"]) if competitive and len(set(c["policies"])) > 1 else 1 for c in data["cells"]]
    return [met.get(str(number), data["games"]) * data["plays"] * turn for number, turn in enumerate(seatings)]


def _overlap(parts: Sequence[Part]) -> bool:
    spans = sorted(span for part in parts for span in part.spans)
    return any(one.cell == next_one.cell and next_one.start < one.stop for one, next_one in pairwise(spans))


def _without_repeats(parts: list[Part]) -> list[Part]:
    """A part that was away is played again, and may then come back. The later one stays."""
    if not _overlap(parts):
        return parts
    kept = []
    taken: dict[int, list[Span]] = defaultdict(list)
    for part in reversed(parts):
        if not any(a.start < b.stop and b.start < a.stop for a in part.spans for b in taken[a.cell]):
            kept.append(part)
            for span in part.spans:
                taken[span.cell].append(span)
    return kept[::-1]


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
            begun += (way for way in longer if not _overlap(way))
        if not begun:
            return
    yield from ([], [])  # too many to tell apart


def _by_evidence(parts: list[Part], manifest: Manifest, folder: Path) -> list[Part]:
    """For the first release, which did not mark its parts. Its count of games may be one part behind."""
    counted = manifest["progress"]["games_stored"]
    numbers = [part.number for part in parts]
    uncounted = sum(part.games_count for part in parts[:-1]) > counted
    if not uncounted and len(set(numbers)) == len(numbers) and not _overlap(parts):
        return parts
    histories = list(islice(_histories(parts, counted), 2))
    if len(histories) == 1:
        return histories[0]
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
    found = found or [path for path in listing.damaged if (path.parent.name, part_number(path)) == (MOVES, part.number)]
    kept = manifest["experiment"]["keep_moves"]
    expected = kept == "all" or any(span.start < kept for span in part.spans)
    lost = f"part-{part.number:06d}-*.parquet" if expected or found else ""
    return replace(part, moves_name=found[0].name if len(found) == 1 else lost)


def _own_parts(listing: Listing, manifest: Manifest, folder: Path) -> list[Part]:
    planned, columns = _planned_games(manifest), manifest["columns"]
    parts = [p for p in listing.parts if all(span.cell < len(planned) for span in p.spans)]
    ids, adopted = manifest.get("cell_ids"), manifest.get("unmarked_parts", {})
    if ids is not None:
        parts = [p for p in parts if p.games.name in adopted or p.mark == mark_of(p.spans, ids)]
    alike = [part for part in parts if part.columns == columns]
    if parts and not alike:
        raise DamagedManifest("its columns are not those of the files in games/", folder)
    alike = [part for part in alike if all(span.stop <= planned[span.cell] for span in part.spans)]
    if ids is None:
        return [p if p.mark else _with_moves_found(p, listing, manifest) for p in _by_evidence(alike, manifest, folder)]
    return _without_repeats([replace(p, moves_name=adopted.get(p.games.name, p.moves_name)) for p in alike])


def take_inventory(listing: Listing, manifest: Manifest, folder: Path) -> Inventory:
    own, present = _own_parts(listing, manifest, folder), {*listing.moves}
    whole = [part for part in own if part.moves not in listing.damaged]
    missing = [part.moves for part in whole if part.moves and part.moves not in present]
    own_games = {part.games for part in own}
    foreign = [part.games for part in listing.parts if part.games not in own_games]
    unused = (own_games | present) - {path for part in whole for path in (part.games, part.moves)}
    return Inventory(whole, foreign, sorted(unused), missing)
