"""Which of a folder's files are its run's. Parts of other runs turn up, brought back by a sync client or an unzip."""

from collections import defaultdict
from dataclasses import dataclass, replace
from pathlib import Path

from tembo_sim.experiment.plan.spans import Span
from tembo_sim.experiment.storage.manifest import DamagedManifest, Manifest
from tembo_sim.experiment.storage.parquet_files import Listing, Part, mark_of, overlap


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


def _without_repeats(parts: list[Part]) -> list[Part]:
    """A part that was away is played again, and may then come back. The later one stays."""
    if not overlap(parts):
        return parts
    kept = []
    taken: dict[int, list[Span]] = defaultdict(list)
    for part in reversed(parts):
        if not any(a.start < b.stop and b.start < a.stop for a in part.spans for b in taken[a.cell]):
            kept.append(part)
            for span in part.spans:
                taken[span.cell].append(span)
    return kept[::-1]


def _own_parts(listing: Listing, manifest: Manifest, folder: Path) -> list[Part]:
    planned, columns = _planned_games(manifest), manifest["columns"]
    parts = [p for p in listing.parts if all(span.cell < len(planned) for span in p.spans)]
    ids, adopted = manifest["cell_ids"], manifest.get("unmarked_parts", {})
    parts = [p for p in parts if p.games.name in adopted or p.mark == mark_of(p.spans, ids)]
    alike = [part for part in parts if part.columns == columns]
    if parts and not alike:
        raise DamagedManifest("its columns are not those of the files in games/", folder)
    alike = [part for part in alike if all(span.stop <= planned[span.cell] for span in part.spans)]
    return _without_repeats([replace(p, moves_name=adopted.get(p.games.name, p.moves_name)) for p in alike])


def take_inventory(listing: Listing, manifest: Manifest, folder: Path) -> Inventory:
    own, present = _own_parts(listing, manifest, folder), {*listing.moves}
    whole = [part for part in own if part.moves not in listing.damaged]
    missing = [part.moves for part in whole if part.moves and part.moves not in present]
    own_games = {part.games for part in own}
    foreign = [part.games for part in listing.parts if part.games not in own_games]
    unused = (own_games | present) - {path for part in whole for path in (part.games, part.moves)}
    return Inventory(whole, foreign, sorted(unused), missing)
