"""An experiment's document, key by key."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tembo_sim.engine.contract.game import Game, as_game
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.spelling import fold, match
from tembo_sim.experiment.plan.model import Experiment, GameSpec, load_game
from tembo_sim.experiment.reading.cells import Grid, make_cells
from tembo_sim.experiment.reading.files import files_read, given_file, names_code, read_code
from tembo_sim.experiment.reading.layers import Edits, Variant, read_variants, with_components, with_layer
from tembo_sim.experiment.reading.limits import MAX_GAMES, MAX_PLAYS, MAX_SEED
from tembo_sim.experiment.reading.nodes import Node, Source, from_data
from tembo_sim.experiment.reading.outputs import sparing_inputs
from tembo_sim.experiment.reading.overrides import Override, apply_override, parse_override
from tembo_sim.experiment.reading.policies import Policies, read_lineup
from tembo_sim.experiment.reading.sweeps import Axis, other_axis, policy_axis
from tembo_sim.experiment.reading.typed import bounded, conform, text_of
from tembo_sim.experiment.reading.yaml_files import read_yaml
from tembo_sim.games import game_names

KEYS = {
    "game": "a built-in game, or file.py:Name",
    "description": "what the experiment is for; the report repeats it",
    "games": "deals that each cell plays",
    "seed": "chooses the deals",
    "plays": "times that each deal is played",
    "target_error": "stop a cell once its interval is this narrow on each side, such as 0.5%",
    "keep_moves": "how many of each cell's first games keep their moves, or all",
    "policy": "who plays: a name, a name with parameters, a file, or a list with one for each seat",
    "use": "files of settings and components to apply first",
    "components": "changes to the game's components",
    "settings": "the same in every cell",
    "pin": "start every game from one deal, or from a position in a game record",
    "sweep": "settings, cells of components, policies and policy parameters to play in every combination",
    "variants": "named sets of changes, each played over the whole sweep; the first is the baseline",
}
COUNTS = {"games": (1, MAX_GAMES), "seed": (0, MAX_SEED), "plays": (1, MAX_PLAYS)}


def read_experiment(path: str | os.PathLike[str], overrides: Iterable[str] | None = ()) -> Experiment:
    """Read and check an experiment file. Each override is `NAME=VALUE`, as for `--set`."""
    return read_as_file(given_file(path), None, overrides or ())


@sparing_inputs()
def read_as_file(file: Path, text: str | None, overrides: Iterable[str] = ()) -> Experiment:
    """The experiment that this file would be if it held `text`, or is if that is None."""
    notices: list[str] = []
    root = read_yaml(file, notices, text)
    return _experiment(root, file.stem, [parse_override(option, notices) for option in overrides])


@sparing_inputs()
def build_experiment(document: Mapping[str, Any], base: Path | None = None, name: str = "experiment") -> Experiment:
    """The same from plain data, with paths relative to `base`. A policy or the game may be an object."""
    return _experiment(from_data(document, Source(None, base or Path())), name, [])


def read_game(name: str) -> Game:
    """The game that `game:` would give for this name."""
    return _named_game(Node(name, Source(None, Path())))[1]


def _named_game(node: Node) -> tuple[GameSpec, Game]:
    if game := as_game(node.value):
        return GameSpec(game.name), game
    spec = GameSpec(*read_code(node)) if names_code(node) else GameSpec(node.choice("game", game_names()))
    try:
        return spec, load_game(spec)
    except InputError as error:
        raise node.error(str(error)) from error


def _game_node(root: Node, overrides: Sequence[Override]) -> Node:
    entries = root.entries("an experiment")
    for override in reversed(overrides):
        if override.section is None and fold(override.name) == "game":
            return override.node
    for key, node in entries.items():
        if fold(key) == "game":
            return node
    root.fields("the experiment", KEYS)  # a misspelt `game` is the likelier fault
    raise root.error(f"the key `game` is missing. Add it, with one of: {', '.join(game_names())}.")


def _top_fields(game: Game, root: Node) -> dict[str, Node]:
    for key, node in root.value.items():
        if match(key, KEYS) is None and (setting := match(key, game.settings_model.model_fields)):
            raise node.error(f"{setting} is a setting. Indent it under `settings`, or under `sweep`.")
    return root.fields("the experiment", KEYS)


def _target_error(node: Node) -> float | None:
    share = conform(node, float, "target_error")
    if share is not None and not 0 < share < 0.5:
        raise node.error(f"target_error must be above 0 and below 50%, not {node.shown}. Write half a point as 0.5%.")
    if share is not None and share >= 0.1 and "%" not in node.text:
        node.notice(f"target_error {node.text} means {share:.0%}. For a share of one point, write {node.text}%.")
    return share


def _run_options(fields: Mapping[str, Node]) -> dict[str, Any]:
    options: dict[str, Any] = {key: bounded(fields[key], key, *COUNTS[key]) for key in COUNTS if key in fields}
    if "target_error" in fields:
        options["target_error"] = _target_error(fields["target_error"])
    if node := fields.get("keep_moves"):
        options["keep_moves"] = "all" if fold(node.text) == "all" else bounded(node, "keep_moves", 0, MAX_GAMES)
    if (node := fields.get("description")) and node.value is not None:
        options["description"] = text_of(node, "description")
    return options


def _sweep_axes(game: Game, sweep: Node, policies: Policies, edits: Edits, variants: Sequence[Variant]) -> list[Axis]:
    entries = sweep.entries("sweep")
    swept_policy = {key: policy_axis(game, node) for key, node in entries.items() if fold(key) == "policy"}
    lineups = [lineup for axis in swept_policy.values() for lineup in axis.values] or [policies]
    lineups += [variant.policies for variant in variants if variant.policies]
    axes: dict[str, Axis] = {}
    for key, node in entries.items():
        axis = swept_policy.get(key) or other_axis(game, key, node, lineups, edits.components)
        if axis.column in axes:
            raise node.error(f"'{axis.column}' is given twice in sweep. Keep one.")
        axes[axis.column] = axis
    sweep.value = {column: axis.node for column, axis in axes.items()}
    return list(axes.values())


def _check_swept_once(fields: Mapping[str, Node], axes: Sequence[Axis], variants: Sequence[Variant]) -> None:
    fixed = fields["settings"].entries("settings") if "settings" in fields else {}
    for axis in axes:
        if axis.kind == "setting" and axis.name in fixed:
            raise axis.node.error(f"{axis.name} is both swept and under `settings`. Keep one.")
        if axis.kind == "policy":
            for node in filter(None, (variant.policy_node for variant in variants)):
                raise node.error("the policy is swept, so a variant cannot name its own.")
            if "policy" in fields:
                fields["policy"].notice("this policy is not played, because `sweep` lists the policies.")


def _grid(game: Game, root: Node, seed: int) -> Grid:
    fields: dict[str, Node] = root.value
    edits = with_layer(game, Edits(), fields)
    policies = read_lineup(game, fields.get("policy") or from_data(game.default_policy, root.source))
    variants = read_variants(game, edits, fields["variants"]) if "variants" in fields else []
    edits, variants = with_components(game, edits, variants, root.source)
    axes: list[Axis] = []
    for key, node in fields.items():
        if key == "sweep":
            axes += _sweep_axes(game, node, policies, edits, variants)
        elif key == "variants":
            axes.append(Axis("variant", "variant", node, variants))
    _check_swept_once(fields, axes, variants)
    return Grid(game, root, seed, edits, policies, axes)


def _experiment(root: Node, name: str, overrides: Sequence[Override]) -> Experiment:
    game_spec, game = _named_game(_game_node(root, overrides))
    fields = _top_fields(game, root)
    root.source.notices.extend(game.editor.notices)
    for override in overrides:
        apply_override(game, root, override, KEYS)
    options = _run_options(fields)
    grid = _grid(game, root, options.get("seed", Experiment.seed))
    cells = make_cells(grid)
    return Experiment(
        name=name,
        inputs=tuple(os.path.realpath(path) for path, stamp in files_read().items() if stamp),
        game_spec=game_spec,
        game=game,
        cells=cells,
        axes=tuple(axis.column for axis in grid.axes),
        document=root.plain() | options,
        notices=tuple(root.source.notices),
        **options,
    )
