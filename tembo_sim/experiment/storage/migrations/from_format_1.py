"""Format 1 to format 2.

Two releases wrote format 1. Neither kept the data that a user's file reads. 0.1.0 also stored no versions of policies,
no added rules and no facts of a user's game, and did not mark its parts with their run.
"""

from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath
from typing import Any

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.storage.folder import MOVES
from tembo_sim.experiment.storage.parquet_files import Listing, Part, list_files, overlap, part_number
from tembo_sim.experiment.storage.row_schema import KEY

_IN_EVERY_GAME = ("random", "ismcts")  # the policies that had version 1 even in a user's game
_MOST_NAMED = 6


def from_format_1(manifest: dict[str, Any], folder: Path) -> None:
    """Give the manifest every key of format 2. Its `format` stays, to tell which releases played the games."""
    data = manifest["experiment"]
    data.setdefault("default_versions", {})  # version 1 of each
    data["course"] = None
    data["game"]["origin"] = None if data["game"]["source"] is None else _origin(data["game"]["name"], data)
    for policy in data["policies"]:
        policy.setdefault("version", 1 if policy["name"] in _IN_EVERY_GAME else None)
        policy.setdefault("base", None)
        policy["origin"] = _origin(policy["name"], data) if "source" in policy["files"] else None
    manifest.setdefault("added_rules", [])
    if "cell_ids" not in manifest:
        _adopt_parts(manifest, folder)
    if data["game"]["source"] is not None and data["default_versions"].keys() <= {*_IN_EVERY_GAME, "lookahead"}:
        _build_on_random(data)


def _build_on_random(data: dict[str, Any]) -> None:
    """In a game with no bots of its own, `lookahead` built on `random` unless it was given a base."""
    policies = data["policies"]
    if any(policy["name"] == "lookahead" and policy["base"] is None for policy in policies):
        for policy in (policy for policy in policies if policy["name"] == "lookahead"):
            policy["base"] = 0 if policy["base"] is None else policy["base"] + 1
        for cell in data["cells"]:
            cell["policies"] = [place + 1 for place in cell["policies"]]
        policies.insert(
            0, {"name": "random", "version": 1, "parameters": {}, "files": {}, "origin": None, "base": None}
        )


def _texts(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _texts(item)


def _origin(name: str, data: Mapping[str, Any]) -> dict[str, Any]:
    """Its data was not kept, so it reads whatever lies beside it now. The document has its whole path."""
    file, _, wanted = name.rpartition(":")
    whole = (text.rpartition(":")[0] for text in _texts(data["document"]) if text.endswith(f".py:{wanted}"))
    found = (path for path in whole if PurePath(path).name == PurePath(file).name and Path(path).is_file())
    return {"path": next(found, file), "data": None}


def _adopt_parts(manifest: dict[str, Any], folder: Path) -> None:
    """List the parts by name, each with its file of moves, as they have no marks."""
    listing, data = list_files(folder), manifest["experiment"]
    parts = [part for part in listing.parts if not part.mark]
    _refuse_strays(parts, manifest, folder)
    manifest["cell_ids"] = [""] * len(data["cells"])
    manifest["unmarked_parts"] = {part.games.name: _moves_name(part, listing, data, folder) for part in parts}
    manifest["game_facts"] = None
    if data["game"]["source"] is not None:
        from tembo_sim.experiment.storage.migrations.inferred_facts import inferred_facts

        manifest["game_facts"] = inferred_facts(manifest, [part.games for part in parts]).model_dump(mode="json")


def _mixed(files: list[Path], folder: Path) -> InputError:
    names = ", ".join(path.relative_to(folder).as_posix() for path in files[:_MOST_NAMED])
    more = f" and {len(files) - _MOST_NAMED:,} more" if len(files) > _MOST_NAMED else ""
    return InputError(
        f"this folder holds files of more than one run. Look at {names}{more}, and move away the other run's, "
        "which their dates may show; or play the run again with --restart.",
        str(folder),
    )


def _refuse_strays(parts: list[Part], manifest: Mapping[str, Any], folder: Path) -> None:
    numbers = [part.number for part in parts]
    # The manifest's count may be behind by the last part, if that is the next in number.
    counted = parts[:-1] if numbers[-1:] == [1 + max(numbers[:-1], default=0)] else parts
    is_too_many = sum(part.games_count for part in counted) > manifest["progress"]["games_stored"]
    strays = [part for part in parts if part.columns != manifest["columns"]]
    strays = strays or [part for part in parts if numbers.count(part.number) > 1]
    if strays or is_too_many or overlap(parts):
        raise _mixed([part.games for part in strays or parts], folder)


def _moves_fit(moves: Path, part: Part) -> bool:
    """Whether every game with moves in this file is in the part, with the same outcome."""
    import polars as pl

    kept, games = (pl.scan_parquet(path, glob=False, hive_partitioning=False) for path in (moves, part.games))
    names = [*KEY, "outcome"]
    return kept.select(names).join(games, names, how="anti").collect().is_empty()


def _moves_name(part: Part, listing: Listing, data: Mapping[str, Any], folder: Path) -> str:
    """Its moves have its number. A file that is lost gets a made-up name, so that it is reported as missing."""
    files = [path for path in (*listing.moves, *listing.damaged) if path.parent.name == MOVES]
    found = [path for path in files if part_number(path) == part.number]
    found = [path for path in found if path in listing.damaged or _moves_fit(path, part)]
    if len(found) > 1:
        raise _mixed(found, folder)
    had_moves = data["keep_moves"] == "all" or any(span.start < data["keep_moves"] for span in part.spans)
    return found[0].name if found else f"part-{part.number:06d}-*.parquet" * had_moves
