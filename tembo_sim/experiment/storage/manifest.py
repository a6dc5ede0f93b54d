"""`run.json`: what was played, by which code, and how far it got."""

import json
import secrets
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.plan.fingerprints import policy_fingerprints, rules_fingerprint
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.serialisation import Encoder
from tembo_sim.experiment.storage.folder import MANIFEST, default_folder, write_whole
from tembo_sim.experiment.storage.game_facts import game_facts
from tembo_sim.experiment.storage.manifest_schema import damaged_key
from tembo_sim.experiment.storage.migrations.from_format_1 import from_format_1
from tembo_sim.experiment.storage.row_schema import Types
from tembo_sim.version import __version__

FORMAT = 2
_PROGRAM = "tembo-sim"

Manifest = dict[str, Any]


class NewerFormat(InputError):
    """The folder is a later release's, so nothing in it may be touched."""


class DamagedManifest(InputError):
    def __init__(self, how: str, folder: Path) -> None:
        advice = "Restore it from a copy, or play the run again with --restart."
        super().__init__(f"this file is damaged: {how}. {advice}", str(folder / MANIFEST))


def earlier_release(manifest: Manifest) -> str | None:
    """The release that played these games, if its bots and rules may have played otherwise than today's."""
    return f"tembo-sim {manifest['package_version']}" if manifest["format"] < FORMAT else None


def cell_ids(cells: int, kept: Sequence[str]) -> list[str]:
    """An id for each cell. New ones are random, so that no other run's parts can pass for this run's."""
    return [*kept, *(secrets.token_hex(6) for _ in range(cells - len(kept)))]


def describe_run(experiment: Experiment, types: Types) -> Manifest:
    """A manifest without its progress and its cell ids."""
    specs = {spec.label: spec for spec in experiment.policies}
    return {
        "program": _PROGRAM,
        "format": FORMAT,
        "package_version": __version__,
        "rules_version": experiment.game.rules_version,
        "rules_fingerprint": rules_fingerprint(experiment),
        "policy_fingerprints": dict(zip(specs, policy_fingerprints(experiment.game, specs.values()), strict=True)),
        "columns": dict(types),
        "added_rules": [asdict(rule) | {"cells": cells} for rule, cells in experiment.added_rules.items()],
        "experiment": Encoder(experiment).encode(),
        "inputs": list(experiment.inputs),
        "game_facts": None if experiment.game_spec.source is None else game_facts(experiment),
    }


class ManifestWriter:
    """Only the progress changes during a run, so the rest is turned into text once."""

    def __init__(self, folder: Path, manifest: Manifest) -> None:
        self._folder = folder
        self._body = json.dumps(manifest, indent=2).removeprefix("{\n")

    def write(self, games_stored: int, games_planned: int, settled: Mapping[int, int]) -> None:
        progress = {
            "finished": games_stored == games_planned,
            "games_stored": games_stored,
            "games_planned": games_planned,
            "target_met": {str(cell): settled[cell] for cell in sorted(settled)},
        }
        text = f'{{\n  "progress": {json.dumps(progress)},\n{self._body}\n'
        write_whole(self._folder, MANIFEST, text.encode(), sync=True)


def read_manifest(folder: Path) -> Manifest:
    path = folder / MANIFEST
    if folder.is_file():
        guess = default_folder(folder)
        raise InputError(f"this is a file. Give the folder that `tembo-sim run` wrote, such as {guess}.", str(folder))
    if not path.is_file():
        problem = f"there is no {MANIFEST} here" if folder.is_dir() else "there is no such folder"
        raise InputError(f"{problem}. Give the folder that `tembo-sim run` wrote.", str(folder))
    try:
        manifest = json.loads(path.read_bytes())
    except (ValueError, RecursionError) as error:
        raise DamagedManifest(f"it is not JSON ({error})", folder) from error
    if not isinstance(manifest, dict) or manifest.get("program") != _PROGRAM:
        raise InputError("this file was not written by tembo-sim, so its folder is left alone.", str(path))
    if isinstance(manifest.get("format"), int) and manifest["format"] > FORMAT:
        raise NewerFormat(
            f"these results have format {manifest['format']}, written by tembo-sim {manifest.get('package_version')}. "
            f"This is {__version__}, which reads formats up to {FORMAT}: upgrade to open them.",
            str(path),
        )
    if manifest.get("format") == 1:
        try:
            from_format_1(manifest, folder)
        except InputError:
            raise
        except (AttributeError, LookupError, TypeError, ValueError) as error:
            raise DamagedManifest(f"a key is missing or wrong ({error!r})", folder) from error
    if key := damaged_key(manifest):
        raise DamagedManifest(f"'{key}' is missing or wrong", folder)
    return manifest
