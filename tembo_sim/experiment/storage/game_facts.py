"""What summaries and reports need to know of a user's game, as data, so that reading its folder runs none of it."""

from dataclasses import asdict
from typing import Any

from pydantic import Field

from tembo_sim.engine.contract.base_game import Outcome
from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.columns import Column
from tembo_sim.engine.core.settings import Model
from tembo_sim.engine.lineup import policy_cautions, turned_dials
from tembo_sim.experiment.plan.model import Cell, Experiment
from tembo_sim.experiment.plan.serialisation import default_settings, plain


class CellFacts(Model):
    derived_settings: dict[str, Any] = Field(default_factory=dict)  # where the value in force follows from others
    assumptions: tuple[str, ...] = ()
    cautions: dict[str, list[str]] = Field(default_factory=dict)  # by the policy's label
    knobs: list[str] | None = None  # None: every numeric setting
    labels: dict[str, list[str]] = Field(default_factory=dict)  # the values of each text column but `outcome`
    stars: int | None = None


class GameFacts(Model):
    name: str
    title: str
    cooperative: bool
    has_decisions: bool
    always_recorded: tuple[str, ...]
    kinds_of_table: tuple[str, ...] = ()
    minimise: str | None = None
    maximise: str | None = None
    outcomes: tuple[Outcome, ...]
    columns: tuple[Column, ...]
    policies: dict[str, str]  # each one's summary
    default_components: dict[str, Any] | None
    rated: str | None
    has_loss_details: bool
    cells: list[CellFacts]
    meanings: dict[str, str | None] = Field(default_factory=dict)  # of the settings
    dials: dict[str, dict[str, tuple[str, float]]] = Field(default_factory=dict)  # by the policy's label


def _cell_facts(game: Game, cell: Cell, defaults: dict[str, Any]) -> dict[str, Any]:
    setup = cell.setup
    given = defaults | setup.settings.model_dump(mode="json", exclude_unset=True)
    facts = {
        "derived_settings": {name: v for name, v in setup.settings.resolved().items() if v != given.get(name)},
        "assumptions": game.assumptions(setup),
        "cautions": {spec.label: said for spec in cell.policies if (said := policy_cautions(game, setup, spec))},
        "labels": {name: list(values) for name, values in game.labels(setup).items() if name != "outcome"},
    }
    known = {name: value for name, value in facts.items() if value}
    return known | {"knobs": game.insight.knobs(setup), "stars": game.insight.stars(setup)}


def game_facts(experiment: Experiment) -> dict[str, Any]:
    """A `GameFacts` as JSON data."""
    game = experiment.game
    components, defaults = game.default_components(), default_settings(game)
    facts = {name: getattr(game, name) for name in ("name", "title", "cooperative", "has_decisions", "always_recorded")}
    facts |= {
        "dials": {spec.label: turned for spec in experiment.policies if (turned := turned_dials(game, spec))},
        "outcomes": [asdict(outcome) for outcome in game.outcomes],
        "columns": [asdict(column) for column in game.columns],
        "policies": {name: getattr(policy, "summary", "the game's own") for name, policy in game.policies.items()},
        "default_components": components and components.model_dump(mode="json"),
        **{name: getattr(game, name) for name in ("kinds_of_table", "minimise", "maximise")},
        "meanings": {name: field.description for name, field in game.settings_model.model_fields.items()},
        "rated": game.insight.rated,
        "has_loss_details": bool(game.insight.loss_details()),
        "cells": [_cell_facts(game, cell, defaults) for cell in experiment.cells],
    }
    return plain(facts)
