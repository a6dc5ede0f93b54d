"""A file of game records, played through again and checked against what the records say."""

import json
import os
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.match import Match, Pin, Position
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Move
from tembo_sim.experiment.plan.fingerprints import rules_mark
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.reading.files import given_file
from tembo_sim.experiment.reading.nodes import Node
from tembo_sim.experiment.reading.records import checked_record, record_nodes, recorded_components
from tembo_sim.experiment.reading.settings import make_setup, read_change, setting_nodes
from tembo_sim.experiment.results.replay import Replay
from tembo_sim.experiment.results.stored_game import playable
from tembo_sim.games import builtin_game, game_names

_NAME_THE_EXPERIMENT = "If it was played with a game or components of your own, name the experiment that has them."
_PUBLISHED = (
    "The record does not say which components and house rules it was played with, so the published ones are taken. "
    "If it had others, name its experiment with --experiment."
)


def read_records(path: str | os.PathLike[str], experiment: Experiment | None = None) -> Iterator[Replay]:
    """Each finished game in a file of records, under the record's own settings and components.

    A user's game comes from the experiment. So do the components of a record that does not give them.
    """
    file, notices, number = given_file(path), list[str](), 0
    experiment = experiment and playable(experiment)
    for number, node in enumerate(record_nodes(file, notices), 1):
        yield finished_game(node, number, experiment)
    if number == 0:
        raise InputError("this file holds no game records.", str(file))


def finished_game(node: Node, number: int, experiment: Experiment | None) -> Replay:
    first, moves, last = followed(node, experiment)
    if not last.over:
        raise node.error(f"the game is not over after the record's {len(moves)} moves. Add the rest of them.")
    record = node.plain()
    source = record.get("source")
    policy = str((isinstance(source, Mapping) and source.get("policy")) or "unknown players")
    row = {"cell": 0, "deal": number, "play": 0, "policy": policy, **last.row()}
    origin = f"{Path(node.source.name or '').name}, line {node.line}"
    playing = tuple(experiment.policies) if experiment else ()
    game = first.match.game
    rules = game.rules_version if experiment is None else rules_mark(experiment)
    caveat = _PUBLISHED if experiment is None and game.components_model and "components" not in record else ""
    return Replay(first.match, first, moves, row, 0, True, tuple(node.source.notices), origin, playing, rules, caveat)


def followed(node: Node, experiment: Experiment | None) -> tuple[Position, tuple[Move, ...], Position]:
    """A record's first position, its moves, and the position after them."""
    game = _named_game(node) if experiment is None else experiment.game
    record = checked_record(game, node)
    match = _match(game, _components(game, experiment, node, record), node, record)
    try:
        first = game.notation.position_after(match, record, 0)
        return first, *_follow(first, record)
    except InputError as error:
        advice = (
            _NAME_THE_EXPERIMENT if experiment is None and game.components_model and "components" not in record else ""
        )
        raise node.error(f"{error.problem.rstrip('.')}. {advice}".strip()) from error


def _named_game(record: Node) -> Game:
    name = record.value.get("game") if record.is_mapping else None
    if name is None:
        raise record.error("this is not a game record: it names no `game`.")
    if name.value not in game_names():
        raise record.error(f"{name.shown} is not a built-in game. {_NAME_THE_EXPERIMENT}")
    return builtin_game(name.value)


def _components(game: Game, experiment: Experiment | None, node: Node, record: Mapping[str, Any]) -> Any:
    if "components" in record or experiment is None:
        return recorded_components(game, node)
    first, *others = (cell.setup.components for cell in experiment.cells)
    if all(other is first or other == first for other in others):
        return first
    source = record.get("source")
    name = source.get("variant") if isinstance(source, Mapping) else None
    for cell in experiment.cells:
        if name is not None and cell.labels.get("variant") == name:
            return cell.setup.components
    problem = "the experiment's variants differ in their components, and a record names none of them under `source`"
    raise InputError(f"{problem}. Give an experiment with only the components of the records.")


def _match(game: Game, components: Any, node: Node, record: Mapping[str, Any]) -> Match:
    choices, given = (
        game.editor.choices(components),
        setting_nodes(game, node.value.get("settings", node.holding(None))),
    )
    changes = [read_change(game, name, value, choices) for name, value in given.items()]
    return Match(game, make_setup(game, components, changes, node), Pin(record))


def _follow(first: Position, record: Mapping[str, Any]) -> tuple[tuple[Move, ...], Position]:
    """The moves' codes and the last position. Other rules or components would show in the facts beside the moves."""
    notation, position, moves = first.match.game.notation, first.copy(), []
    if "reshuffled" in record["deal"]:
        raise InputError("this game was reshuffled part-way, so only its results folder can replay it")
    for number, entry in enumerate(record["moves"], 1):
        try:
            _compare(entry, {"seat": position.seat, "legal": len(position.legal_moves())})
            _compare(entry.get("state"), notation.state_summary(position))
            moves.append(notation.find_move(position, str(entry["move"])))
        except InputError as error:
            raise InputError(f"move {number} of the record: {error}") from error
        position.apply(moves[-1])
    if position.over:
        _compare(record.get("result"), notation.result_summary(position))
    return tuple(moves), position


def _compare(recorded: Any, found: Mapping[str, Any]) -> None:
    if isinstance(recorded, Mapping):
        for name, value in json.loads(json.dumps(found)).items():
            if recorded.get(name, value) != value:
                raise InputError(
                    f"`{name}` is {json.dumps(recorded[name])} there, but the rules give {json.dumps(value)}"
                )
