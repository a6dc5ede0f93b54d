"""The names that the manual shows, as the code has them.

At a release, `python -m tests.public_surface > tests/data/public-surface.txt` lists them for later versions to keep.
"""

import inspect
import re
import tempfile
from functools import cache
from pathlib import Path

import typer

import tembo_sim
import tembo_sim.gym
from tembo_sim import analysis, gamekit, policykit, report
from tembo_sim.cli.app import build_app
from tembo_sim.experiment.reading.experiments import KEYS
from tembo_sim.games import builtin_game, game_names

MODULES = (tembo_sim, analysis, report, policykit, gamekit, tembo_sim.gym)
DOCS = Path(tembo_sim.__file__).parents[1] / "docs"
NOT_MADE_BY_USERS = (tembo_sim.Results, report.Chart, policykit.LegalMove, policykit.LegalMoves)


def code_in(text):
    """What Markdown sets as code: the lines of fenced blocks, and what stands between backticks."""
    parts = text.split("```")
    fenced = [line for block in parts[1::2] for line in block.splitlines()[1:]]
    return fenced + [span for prose in parts[::2] for span in re.findall(r"`([^`]+)`", prose)]


def words_in(code):
    return {word for span in code for word in re.findall(r"--?[\w-]+|\w+", span)}


@cache
def shown():
    """Every word that the manual sets as code."""
    return words_in(span for page in DOCS.rglob("*.md") for span in code_in(page.read_text(encoding="utf-8")))


def commands():
    return typer.main.get_command(build_app()).commands


def is_ours(value):
    return callable(value) and getattr(value, "__module__", "").startswith("tembo_sim")


def members(kind):
    """Those that the package gives a class, not those that it inherits from a library."""
    owners = filter(is_ours, kind.__mro__)
    names = {name for owner in owners for name in (*vars(owner), *inspect.get_annotations(owner))}
    return sorted(name for name in names if not name.startswith(("_", "model_")))


@cache
def tables():
    """The columns of each function of `analysis` that gives a table, and of a run's own tables."""
    tembo = {"game": "tembo", "policy": {"name": "random", "mistakes": 0.5}, "games": 2}
    variants = {"variants": {"base": {}, "easy": {"start_energy": 12}}}
    rivals = {"game": "tembisa-memory", "policy": ["recall", "random"], "games": 5, "target_error": "1%"}
    rivals["settings"] = {"players": 2}
    rungs, turns = ["random", tembo["policy"]], {"measure": "turns"}
    with tempfile.TemporaryDirectory() as folder:
        swept = tembo | {"games": 80, "plays": 2, "keep_moves": 5, "sweep": {"support": [0, 1]}}
        run = tembo_sim.run(swept, f"{folder}/run", report=False, progress=False)
        rivals = tembo_sim.run(rivals, f"{folder}/rivals", report=False, progress=False)
        log = Path(folder, "log.csv")
        log.write_text("turns\n10\n12\n")
        found = {
            name: getattr(analysis, name)(run, **turns)
            for name in ("pooled", "compare", "swept_knobs", "component_effects", "ranking", "luck")
        }
        found |= {name: getattr(analysis, name)(run) for name in ("losses", "timeline", "places", "usage")}
        found |= {name: getattr(analysis, name)(rivals) for name in ("seats", "spreads", "skill_gain")}
        found["pacing"] = analysis.pacing(run, sample=60)
        found["review"] = analysis.review(rivals.replay(0, 0), rollouts=10)
        return {name: table.columns for name, table in found.items()} | {
            "robust_compare": analysis.robust_compare(tembo | variants, rungs=rungs).columns,
            "calibrate": analysis.calibrate(tembo, log, **turns).columns,
            "tune": analysis.tune(tembo, "50%", {"support": [1]}).columns,
            "design": analysis.design(tembo, "50%", proposals=1, candidates=1).columns,
            "difficulty": analysis.difficulty(run, "50%", "support").columns,
            "knobs": analysis.knobs(tembo, ["support"]).columns,
            "card_values": analysis.card_values(tembo | {"games": 1}).columns,
            "ladder": analysis.ladder(tembo, rungs=rungs).columns,
            "setups": analysis.setups(tembo, candidates=2).columns,
            "summary": [*run.summary().columns, *rivals.summary().columns],
            "policy_shares": rivals.policy_shares().columns,
            "kept": run.kept().columns,
            "games": [*run.games.collect_schema(), *rivals.games.collect_schema()],
        }


def _call(name, function):
    if hasattr(function, "model_rebuild"):  # a model has no signature until it is first used
        function.model_rebuild()
    parameters = [each for each in inspect.signature(function).parameters.values() if each.name != "self"]
    needed = [p.name for p in parameters if p.default is p.empty and p.kind not in (p.VAR_KEYWORD, p.VAR_POSITIONAL)]
    yield f"{name} needs ({', '.join(needed)})"
    for place, each in enumerate(parameters, 1):
        yield f"{name} takes {'any keyword' if each.kind is each.VAR_KEYWORD else each.name}"
        if each.kind is each.POSITIONAL_OR_KEYWORD:
            yield f"{name} takes {each.name} in place {place}"
        if isinstance(each.default, int | float | str):
            yield f"{name} has the default {each.name}={each.default!r}"


def _python():
    for module in MODULES:
        for short in (name for name in module.__all__ if name.removeprefix("describe_") in shown()):
            name, value = f"{module.__name__}.{short}", getattr(module, short)
            yield name
            is_error = inspect.isclass(value) and issubclass(value, Exception)
            if is_error:
                yield from (f"{name} is a {base.__name__}" for base in value.__mro__[1:-2])
            elif is_ours(value) and value not in NOT_MADE_BY_USERS:
                yield from _call(name, value)
            for member in shown().intersection(members(value)) if inspect.isclass(value) else ():
                yield f"{name}.{member}"
                if inspect.isfunction(method := getattr(value, member, None)):
                    yield from _call(f"{name}.{member}", method)


def _command_line():
    for short, command in commands().items():
        name = f"tembo-sim {short}"
        needed = [p.opts[0] if p.param_type_name == "option" else "a word" for p in command.params if p.required]
        yield f"{name} needs ({', '.join(needed)})"
        for place, argument in enumerate((p for p in command.params if p.param_type_name == "argument"), 1):
            yield f"{name} takes {'many words' if argument.nargs < 0 else 'a word'} in place {place}"
        for option in (p for p in command.params if p.param_type_name == "option"):
            value = "" if option.is_flag else " VALUE..." if option.multiple else " VALUE"
            yield from (f"{name} {spelling}{value}" for spelling in (*option.opts, *option.secondary_opts))
            if "|" in (shown := option.get_help_record(typer.Context(command))[0]):
                yield from (f"{name} {option.opts[0]} {choice}" for choice in re.findall(r"\w+", shown.split()[-1]))


def _games():
    for name in game_names():
        game = builtin_game(name)
        yield from (f"{name} setting {setting}" for setting in game.settings_model.model_fields)
        yield from (f"{name} outcome {outcome.name}" for outcome in game.outcomes)
        yield from (f"{name} column {each} {column.type}" for column in game.columns for each in column.names)
        yield from (f"{name} restriction {restriction}" for restriction in game.restrictions)
        for label, policy in game.policies.items():
            yield from (f"{name} policy {label} takes {each}" for each in policy.parameters_model.model_fields)
        for kind, declared in (("move", game.views.move_features), ("position", game.views.position_features)):
            features = shown().intersection(each.name for each in (declared.features if declared else ()))
            yield from (f"{name} {kind} feature {feature}" for feature in features)


def surface():
    """A line for each thing that a user's program may rely on."""
    keys = (f"experiment key {key}" for key in KEYS)
    columns = (f"table {name} has {column}" for name, columns in tables().items() for column in columns)
    return {*_python(), *_command_line(), *keys, *_games(), *columns}


if __name__ == "__main__":
    print(*sorted(surface()), sep="\n")
