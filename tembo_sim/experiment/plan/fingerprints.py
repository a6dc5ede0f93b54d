"""What makes two cells play the same games: the same `Plan`, and the same fingerprints of rules and policies.

Built-in code is known by its version, and a user's code by its content.
"""

import json
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.policy import PolicySpec, short_hash
from tembo_sim.engine.jit.digest import object_digest
from tembo_sim.engine.lineup import policy_fingerprint
from tembo_sim.engine.plugins.loader import file_digest
from tembo_sim.engine.plugins.user_file import as_user_file
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.experiment.plan.serialisation import Encoder


class Plan(NamedTuple):
    """All but code that decides a cell's games, as JSON data."""

    game: str
    seed: int
    plays: int
    settings: Mapping[str, Any]
    components: Mapping[str, str]  # each kind as text, since the order of a mapping's entries can decide a shuffle
    policy: Any  # as a file would give it
    pin: Any


def cell_plans(data: Mapping[str, Any]) -> list[Plan]:
    """One for each cell of an encoded experiment. None of its code is run, so it may come from a results folder."""
    components = [{kind: json.dumps(held) for kind, held in each.items()} for each in data["components"]]
    policies = [{"name": p["name"], **p["parameters"]} if p["parameters"] else p["name"] for p in data["policies"]]

    def plan(cell: Mapping[str, Any]) -> Plan:
        lineup = [policies[place] for place in cell["policies"]]
        return Plan(
            game=data["game"]["name"],
            seed=data["seed"],
            plays=data["plays"],
            settings=data["default_settings"] | cell["settings"],
            components={} if cell["components"] is None else components[cell["components"]],
            policy=lineup[0] if len(lineup) == 1 else lineup,
            pin=None if cell["pin"] is None else data["pins"][cell["pin"]],
        )

    return [plan(cell) for cell in data["cells"]]


def games_keys(experiment: Experiment) -> list[str]:
    """One for each cell. Cells with the same key, in any experiments, play the same games deal for deal."""
    rules, plans = rules_fingerprint(experiment), cell_plans(Encoder(experiment).encode())
    policies = (policy_fingerprints(experiment.game, cell.policies) for cell in experiment.cells)
    return [short_hash(json.dumps([rules, *each]).encode()) for each in zip(plans, policies, strict=True)]


def rules_fingerprint(experiment: Experiment) -> str:
    spec = experiment.game_spec
    source = b"" if spec.source is None else file_digest(spec.name, spec.source)
    if not source:  # a class in a notebook is often edited
        game = experiment.game
        source = object_digest(game._written_as) if game._written_as else game.rules.digest
    return short_hash(f"{experiment.game.rules_version}:".encode(), source)


def rules_mark(experiment: Experiment) -> int | str:
    """For a record or a weights file: the version of a built-in game's rules, or the fingerprint of a user's game."""
    spec = experiment.game_spec
    if spec.source is not None:  # without its constants, which another machine or release may hash otherwise
        return as_user_file(spec.name, spec.source).digest
    return rules_fingerprint(experiment) if experiment.game._written_as else experiment.game.rules_version


def with_one_bot(first: Experiment, second: Experiment) -> tuple[Experiment, Experiment]:
    """Both with a `learned` bot that is trained on the set-ups of both, if they have the same rules."""
    if first.game._course is None or rules_fingerprint(first) != rules_fingerprint(second):
        return first, second
    course = first.game._course.widened(cell.setup for cell in second.cells)
    return replace(first, game=first.game.with_course(course)), replace(second, game=second.game.with_course(course))


def policy_fingerprints(game: Game, specs: Iterable[PolicySpec]) -> list[str]:
    """One for each spec. Thousands of cells may share a policy, which is hashed once."""
    known: dict[str, str] = {}
    found = []
    for spec in specs:
        label = spec.label
        if label not in known:
            known[label] = policy_fingerprint(game, spec)
        found.append(known[label])
    return found
