"""An experiment's components as pictures, so that a designer sees what was read."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace

from tembo_sim.analysis.core.selection import group_cells
from tembo_sim.engine import svg
from tembo_sim.engine.contract.drawing import Picture
from tembo_sim.engine.contract.legend import sections_of
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.core.errors import InputError, suggest
from tembo_sim.experiment.plan.model import Experiment
from tembo_sim.report.templating import render

Subjects = Mapping[str, Sequence[Picture]]

_SHEET_WIDTH, _GAP, _CAPTION = 1100, 16, 24


def component_pictures(experiment: Experiment) -> Subjects:
    """The first variant's pictures by subject, then those in which each later variant differs."""
    found: dict[str, dict[str, Picture]] = {}
    variants = group_cells(experiment.game, dict(enumerate(experiment.cells)), ["variant"])
    for number, ((variant,), cells) in enumerate(variants.items()):
        cell = experiment.cells[cells[0]]
        for subject, pictures in experiment.game.drawing.components(
            Match(experiment.game, cell.setup, cell.pin)
        ).items():
            for picture in pictures:
                named = replace(picture, title=f"{picture.title} ({variant})") if number else picture
                found.setdefault(subject, {}).setdefault(picture.name + picture.svg, named)
    return {subject: list(pictures.values()) for subject, pictures in found.items()}


def chosen_pictures(subjects: Subjects, subject: str | None, names: Sequence[str]) -> Subjects:
    """One subject, which may be given in the singular, and within it only the pictures with these names."""
    if subject is None:
        return subjects
    typed = subject.strip().casefold().replace("_", " ")
    matches = [known for known in subjects if known.replace("_", " ") in (typed, f"{typed}s", f"{typed}es")]
    if not matches:
        raise InputError(f"this game has no '{subject}' to draw. {suggest(subject, subjects)}")
    pictures = subjects[matches[0]]
    wanted = [name.strip().casefold() for name in names]
    for name, folded in zip(names, wanted, strict=True):
        if all(picture.name.casefold() != folded for picture in pictures):
            hint = suggest(name, dict.fromkeys(picture.name for picture in pictures))
            raise InputError(f"there is no '{name}' among the {matches[0]}. {hint}")
    return {matches[0]: [picture for picture in pictures if not wanted or picture.name.casefold() in wanted]}


def sheet_page(experiment: Experiment, subjects: Subjects) -> str:
    game = experiment.game
    key = sections_of(game.drawing.key_for([cell.setup for cell in experiment.cells]))
    return render("sheet.html", title=experiment.name, kicker=game.title, subjects=subjects, key=key)


def _size(picture: Picture) -> tuple[float, float]:
    box = re.search(r'viewBox="([^"]*)"', picture.svg)
    if box is None:
        raise InputError(f"the game's picture '{picture.title}' has no viewBox, so it can be saved only as .html.")
    width, height = map(float, box[1].replace(",", " ").split()[2:])
    return width, height


def sheet_svg(subjects: Subjects) -> str:
    """The pictures in rows, each under its title."""
    parts, x, y, right, bottom = [], float(_GAP), 0.0, 0.0, 0.0
    for picture in (picture for pictures in subjects.values() for picture in pictures):
        width, height = _size(picture)
        if x > _GAP and x + width > _SHEET_WIDTH:
            x, y = _GAP, bottom
        parts.append(svg.text(x, y + _GAP, picture.title, 14, bold=True))
        parts.append(svg.element("svg", picture.svg, x=x, y=y + _CAPTION + 6, width=width, height=height))
        x += width + _GAP
        right, bottom = max(right, x), max(bottom, y + _CAPTION + height + _GAP)
    return svg.picture(right, bottom, *parts, label=", ".join(subjects))
