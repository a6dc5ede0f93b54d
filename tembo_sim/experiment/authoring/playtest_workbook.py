"""An empty log of real games, with the headers that `calibrate` reads and drop-down lists of their values."""

import io
from collections.abc import Sequence
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.settings import bounds
from tembo_sim.experiment.reading.typed import fixed_values, is_single

_ROWS = 2000
_LONGEST_TEXT = 255  # Excel's limit on a list, and on a cell's hint
_MOST_NUMBERS = 30


def _setting_values(game: Game, name: str) -> Sequence[Any]:
    field = game.settings_model.model_fields[name]
    limits = bounds(field)
    if field.annotation is bool:
        return ["yes", "no"]
    if field.annotation is int and limits.keys() == {"ge", "le"} and limits["le"] - limits["ge"] < _MOST_NUMBERS:
        return range(limits["ge"], limits["le"] + 1)
    return game.editor.choices(game.default_components()).get(name) or fixed_values(field.annotation)


def _columns(game: Game) -> dict[str, tuple[str, Sequence[Any]]]:
    """Each header, with its meaning and the values to offer."""
    fields = game.settings_model.model_fields
    columns: dict[str, tuple[str, Sequence[Any]]] = {"date": ("for your own use; one row for each game", ())}
    for name in ("players", *game.always_recorded):
        if is_single(fields[name].annotation):
            columns[name] = fields[name].description or name, _setting_values(game, name)
    columns["variant"] = "its name, if the experiment has variants", ()
    if game.cooperative:
        causes = [outcome.name for outcome in game.outcomes[1:]]
        columns["result"] = "won, the cause of the loss, or just lost", ["won", *causes, "lost", "abandoned"]
    meanings = {name: column.meaning for column in game.columns for name in column.names}
    columns |= {name: (f"{meanings[name]}; blank if unknown", ()) for name in game.logged}
    return columns | {"notes": ("for your own use", ())}


def playtest_workbook(game: Game) -> bytes:
    from openpyxl import Workbook
    from openpyxl.styles import Font
    from openpyxl.utils import get_column_letter
    from openpyxl.worksheet.datavalidation import DataValidation

    book = Workbook()
    sheet = book.worksheets[0]
    sheet.title, sheet.freeze_panes = "Playtests", "A2"
    for number, (name, (meaning, values)) in enumerate(_columns(game).items(), 1):
        letter, listed = get_column_letter(number), ",".join(map(str, values))
        sheet.cell(1, number, name).font = Font(bold=True)
        sheet.column_dimensions[letter].width = 50 if name == "notes" else 14
        rule = DataValidation(sqref=f"{letter}2:{letter}{_ROWS}", prompt=meaning[:_LONGEST_TEXT], showInputMessage=True)
        if values and len(listed) <= _LONGEST_TEXT and listed.count(",") == len(values) - 1:
            rule.type, rule.formula1, rule.allowBlank = "list", f'"{listed}"', True
            rule.showErrorMessage, rule.errorStyle = True, "warning"  # a designer may have added components
        sheet.add_data_validation(rule)
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()
