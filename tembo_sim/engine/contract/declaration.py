"""What a Game subclass must declare, checked before any of it is compiled."""

from collections.abc import Iterator

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.contract.goal import goal_of
from tembo_sim.engine.core.columns import is_row_of
from tembo_sim.engine.core.errors import InputError

_REQUIRED = ("name", "title", "settings_model", "outcomes", "columns", "rules")
_RUNNERS_COLUMNS = ("cell", "deal", "play", "policy", "variant")


def declaration_faults(game: Game) -> Iterator[str]:
    """A phrase for each thing that the game's class lacks or gets wrong."""
    missing = [name for name in _REQUIRED if not hasattr(game, name)]
    if missing:
        yield f"it needs the class attributes {', '.join(missing)}"
        return
    if type(game).tables is Game.tables:
        yield "it needs a method tables(setup)"
    for name, field in game.settings_model.model_fields.items():
        if field.is_required():
            yield f"the setting '{name}' needs a default"
    if game.default_policy not in game.policies:
        yield f"its default_policy '{game.default_policy}' is none of its policies"
    yield from _column_faults(game)
    try:
        goal_of(game)
    except InputError as error:
        yield error.problem.removesuffix(".")


def _column_faults(game: Game) -> Iterator[str]:
    columns = {column.name: column for column in game.columns}
    needed = {"outcome": "text", "turns": "int"} | ({"won": "bool"} if game.cooperative else {"win_share": "float"})
    for name, kind in needed.items():
        if name not in columns or columns[name].type != kind:
            yield f"it needs a column '{name}' of type '{kind}'"
    if "win_share" in columns and not columns["win_share"].count:
        yield "the column 'win_share' needs a count: the most seats that the game can have"
    if game.running_score and not ("score" in columns and columns["score"].count):
        yield "running_score needs a column 'score' with a count: a score for each seat"
    for name in columns:
        if name in game.settings_model.model_fields or name in _RUNNERS_COLUMNS:
            yield f"the column '{name}' has the name of a setting or of a column that every run adds"
    if not is_row_of(game.rules.row_dtype, game.columns):
        yield "its rules need row=row_dtype(columns)"
