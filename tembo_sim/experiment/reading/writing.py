"""Write an experiment's document, or a policy, as a YAML file that reads back the same."""

import io
import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedSeq
from ruamel.yaml.scalarstring import LiteralScalarString

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading.files import located_file
from tembo_sim.experiment.reading.nodes import as_plain_list
from tembo_sim.experiment.reading.outputs import write_file


def _relative(text: str, folder: Path) -> str:
    """An absolute path made relative to a folder near it, so that the two can be moved together."""
    file = located_file(text)
    if file is None or file.parts[:2] != folder.parts[:2]:
        return text
    return Path(os.path.relpath(file, folder)).as_posix() + text.rpartition(file.name)[2]


def _portable(value: Any, folder: Path) -> Any:
    value = as_plain_list(value)
    if isinstance(value, Mapping):
        return {key: _portable(item, folder) for key, item in value.items()}
    if isinstance(value, list | tuple | range):
        items = CommentedSeq(_portable(item, folder) for item in value)
        if not any(isinstance(item, dict) for item in items):
            items.fa.set_flow_style()
        return items
    if isinstance(value, str) and "\n" in value and value.replace("\n", "").isprintable():
        return LiteralScalarString(value)  # a drawing stays one
    if isinstance(value, str | Path):
        return _relative(str(value), folder)
    if value is None or isinstance(value, int | float):
        return value
    raise InputError(f"a {type(value).__name__} object cannot be written to a file. Name it as file.py:Name.")


def write_experiment(document: Mapping[str, Any], path: str | os.PathLike[str], comment: str = "") -> Path:
    """`comment` goes at the top."""
    file = Path(path)
    yaml, text = YAML(), io.StringIO()
    yaml.width = 120
    text.writelines(f"# {line}".rstrip() + "\n" for line in comment.splitlines())
    yaml.dump(_portable(document, file.resolve().parent), text)
    return write_file(file, text.getvalue().encode())
