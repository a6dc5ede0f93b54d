"""The facts of a user's game in a folder that stored none: from its columns, and from its source read as text."""

import ast
import base64
from collections import Counter
from collections.abc import Mapping
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import polars as pl

from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.core.columns import Column
from tembo_sim.experiment.storage.game_facts import CellFacts, GameFacts
from tembo_sim.experiment.storage.row_schema import COLUMN_TYPES, KEY

_UNKNOWN = "any that the game declares (the release that wrote this folder did not list them)"


def _assigned(body: list[ast.stmt]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for line in body:
        if isinstance(line, ast.Assign | ast.AnnAssign):
            targets = line.targets if isinstance(line, ast.Assign) else [line.target]
            found |= {target.id: line.value for target in targets if isinstance(target, ast.Name)}
    return found


def _outcome(call: Any) -> Outcome:
    if not ast.unparse(call.func).endswith("Outcome"):
        raise ValueError("not an outcome")
    return Outcome(*map(ast.literal_eval, call.args), **{key.arg: ast.literal_eval(key.value) for key in call.keywords})


def _literal(node: Any) -> Any:
    """A constant, or a sequence of Outcomes made from constants."""
    return list(map(_outcome, node.elts)) if isinstance(node, ast.Tuple | ast.List) else ast.literal_eval(node)


def _parsed(source: bytes) -> ast.Module:
    try:
        return ast.parse(source)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return ast.Module([], [])


def _declared(body: list[ast.stmt], name: str) -> dict[str, Any]:
    """The attributes that the class, or its bases in the file, spell out."""
    classes = {line.name: line for line in body if isinstance(line, ast.ClassDef)}
    nodes: dict[str, Any] = {}
    while kind := classes.pop(name, None):
        nodes = _assigned(kind.body) | nodes
        name = ast.unparse(kind.bases[0]) if kind.bases else ""
    constants, found = _assigned(body), {}
    for attribute, node in nodes.items():
        with suppress(AttributeError, TypeError, ValueError):
            found[attribute] = _literal(constants.get(node.id) if isinstance(node, ast.Name) else node)
    return found


def _seen_outcomes(parts: list[Path], cooperative: bool, source: ast.Module) -> list[Outcome]:
    """Those in the rows, the winning one first. One that the source does not spell out is scored if it has a result."""
    written = {}
    for node in ast.walk(source):
        with suppress(AttributeError, TypeError, ValueError):
            written[_outcome(node).name] = _outcome(node)
    result = pl.col("won" if cooperative else "win_share_0").cast(pl.Float64)
    rows = []
    if parts:
        games = pl.scan_parquet([path.resolve() for path in parts], glob=False, hive_partitioning=False)
        seen = games.group_by("outcome").agg(best=result.max().fill_null(-1)).collect(engine="streaming")
        rows = seen.sort("best", "outcome", descending=[True, False]).rows()
    found = [written.get(name, Outcome(name, name.replace("_", " "), best >= 0)) for name, best in rows]
    never_won = not rows or (cooperative and rows[0][1] < 1)
    return [Outcome("won", "won")] * never_won + found


def _own_columns(types: Mapping[str, str]) -> tuple[Column, ...]:
    kinds: dict[str, Any] = {arrow: kind for kind, arrow in COLUMN_TYPES.items()}
    stems = {name: name.rpartition("_")[0] for name in types}
    seats = Counter(stem for stem in stems.values() if stem in ("win_share", "score") and f"{stem}_0" in types)
    named = {stems[name] if stems[name] in seats else name: kind for name, kind in types.items()}
    return tuple(Column(name, name.replace("_", " "), kinds[kind], seats[name]) for name, kind in named.items())


def inferred_facts(manifest: Mapping[str, Any], parts: list[Path]) -> GameFacts:
    data, types = manifest["experiment"], manifest["columns"]
    name = data["game"]["name"].rpartition(":")[2]
    source = _parsed(base64.b64decode(data["files"][data["game"]["source"]]))
    declared = _declared(source.body, name)
    before_own = {*KEY, "policy", *data["axes"], *data["default_settings"], *data["cells"][0]["settings"]}
    leading = list(takewhile(before_own.__contains__, types))
    own = {column: types[column] for column in list(types)[len(leading) :] if not column.startswith("policy_")}
    cooperative = "policy_0" not in types
    return GameFacts(
        name=declared.get("name", name),
        title=declared.get("title", name),
        cooperative=cooperative,
        has_decisions=declared.get("has_decisions", True),
        always_recorded=tuple(column for column in leading if column not in (*KEY, "policy", "players")),
        outcomes=tuple(declared.get("outcomes") or _seen_outcomes(parts, cooperative, source)),
        columns=_own_columns(own),
        policies={item["name"]: "one of the game's own" for item in data["policies"] if "source" not in item["files"]},
        default_components=next(iter(data["components"]), None),
        rated=None,
        has_loss_details=False,
        cells=[CellFacts(assumptions=(_UNKNOWN,))] * len(data["cells"]),
    )
