"""Kinds of table: `skilled` with its dials set as such players might have them. The numbers are all *assumed*."""

from typing import Annotated, Any

from pydantic import create_model

from tembo_sim.games.tembo.bots.policies import Skilled, SkilledParameters
from tembo_sim.games.tembo.bots.weights import NEWEST_VERSION

_DIALS = ("imprecision", "overlooks_lions", "neglects_food", "ignores_deck", "ignores_next_player", "hoards_tokens")
# Who each is, and its dials by version. Version 2's are set so that each wins and loses about as in version 1.
_KINDS = {
    "first_game": ("a table's first game", {1: (0.55, 0.8, 0.25, 0.8, 0.7, 0.7), 2: (0.6, 0.8, 0.25, 0.8, 0.7, 0.7)}),
    "family": (
        "a family after a few games",
        {1: (0.4, 0.5, 0.15, 0.5, 0.45, 0.35), 2: (0.5, 0.55, 0.15, 0.5, 0.45, 0.35)},
    ),
    "regulars": (
        "regulars who play for fun",
        {1: (0.25, 0.25, 0.1, 0.25, 0.25, 0.15), 2: (0.4, 0.3, 0.1, 0.3, 0.25, 0.15)},
    ),
}


def _parameters(name: str, values: tuple[float, ...]) -> Any:
    known, defaults = SkilledParameters.model_fields, zip(_DIALS, values, strict=True)
    fields: dict[str, Any] = {dial: (Annotated[float, known[dial]], value) for dial, value in defaults}
    return create_model(name, __base__=SkilledParameters, **fields)


def kinds_of_table(skilled: type[Skilled], version: int = NEWEST_VERSION) -> dict[str, Skilled]:
    """The kinds of table by name. Each is a subclass of `skilled` whose dials have other defaults."""
    kinds = {}
    for name, (who, values) in _KINDS.items():
        members = {"summary": f"imitates {who} (assumed, not fitted to people)", "__module__": __name__}
        parameters = _parameters(name, values[version])
        kinds[name] = type(name, (skilled,), members | {"parameters_model": parameters})(version)
    return kinds


KINDS_OF_TABLE, FIRST_KINDS_OF_TABLE = kinds_of_table(Skilled), kinds_of_table(Skilled, 1)
