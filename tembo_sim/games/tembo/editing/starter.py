"""Write components out as the files that a designer starts from."""

import csv
import io
import textwrap
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import LiteralScalarString

from tembo_sim.engine.contract.editing import STARTER_FILE
from tembo_sim.games.tembo.editing.sections import SECTIONS
from tembo_sim.games.tembo.setup.components import Components

WITHOUT_AMOUNT = ("lay_", "raise_", "wake_", "calm_", "no_")
_CARD_FILE = "cards.csv"
_HEAD = f"""\
# Every component of Tembo, for you to change. `tembo-sim show` draws what was read.
# These are facts about Tembo: Survival on the Savanna (Sidekick Games), read from its public Board Game Arena
# adaptation. The game belongs to its publishers.
components:
  # A face is three rows of three, top row first:
  #   .  no space    o  open    w  water    x  rough    G R N B  a green, red, brown or blue tree (two spaces)
  cards: {_CARD_FILE}
"""
_COMMENTS = {
    "footprints": "Up to 3 x 3, with # for each elephant. Keep the quotes.",
    "boards": "The landmark (L is a purple space) lies top left. Bonuses: top right, bottom left, bottom right.",
    "journeys": "A mark for each area: 1 to 8 a board, Ss the Start, DD the Destination. Lions: [column, row] from 0.",
    "events": "One tile each.",
    "scenarios": "For tembo-campaign. These twelve are ASSUMED: type the real ones in if you own the box.",
}
_HOUSE_RULE_EXAMPLES = """\
  # - {when: double, effect: cost, amount: 2, uses: 1}  # the first double costs 2
  # - {when: landmark, effect: calm_lions}              # each landmark calms the lions
"""


def starter_files(components: Components) -> dict[str, str]:
    data = components.model_dump(mode="json", exclude_none=True)
    text = _HEAD
    for section, comment in _COMMENTS.items():
        entries = {name: _styled(entry) for name, entry in data[section].items()}
        text += f"\n  # {comment}\n{_indented({section: {'replace': entries}})}"
    rules = _indented([_styled(rule) for rule in data["house_rules"]]) if data["house_rules"] else _HOUSE_RULE_EXAMPLES
    return {STARTER_FILE: f"{text}\n  house_rules:\n{rules}", _CARD_FILE: _card_table(data["cards"])}


def _card_table(cards: list[dict[str, Any]]) -> str:
    table = io.StringIO()
    writer = csv.DictWriter(table, [name for name in SECTIONS["cards"].fields if name != "copies"], lineterminator="\n")
    writer.writeheader()
    writer.writerows(cards)
    return table.getvalue()


def _styled(entry: Any) -> Any:
    """One line for each component but a journey, whose map is drawn."""
    if isinstance(entry, dict) and "map" in entry:
        return {field: _styled(value) for field, value in entry.items()} | {"map": LiteralScalarString(entry["map"])}
    if isinstance(entry, dict):
        needless = ["amount"] if entry.get("effect", "").startswith(WITHOUT_AMOUNT) else []
        entry = CommentedMap({field: value for field, value in entry.items() if field not in needless})
    elif isinstance(entry, list):
        entry = CommentedSeq(entry)
    else:
        return entry
    entry.fa.set_flow_style()
    return entry


def _indented(data: Any) -> str:
    yaml, stream = YAML(), io.StringIO()
    yaml.width = 200
    yaml.dump(data, stream)
    return textwrap.indent(stream.getvalue(), "  ")
