"""Write components out as the files that a designer starts from."""

import csv
import io
import textwrap
from collections.abc import Sequence
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.comments import CommentedMap, CommentedSeq
from ruamel.yaml.scalarstring import LiteralScalarString

from tembo_sim.engine.contract.editing import STARTER_FILE
from tembo_sim.engine.core.settings import Model
from tembo_sim.games.tembo.editing.sections import SECTIONS
from tembo_sim.games.tembo.setup.components import Card, Components, Event, Journey, Rule, Scenario
from tembo_sim.games.tembo.setup.language.vocabulary import ONE_WORD_EFFECTS

_WITHOUT_AMOUNT = ("lay_", "raise_", "wake_", "calm_", "no_")
_CARD_FILE = "cards.csv"
_HEAD = f"""\
# Every component of Tembo, for you to change. `tembo-sim show` draws what was read.
# These are facts about Tembo: Survival on the Savanna (Sidekick Games), read from its public Board Game Arena
# adaptation. The game belongs to its publishers.
components:
  # A face is three rows of three, top row first:
  #   .  no space    o  open    w  water    x  rough    G R N B  a green, red, brown or blue tree (two spaces)
  # A card's `rules` are one a line, as in:  when: place; if: energy < 3; effect: calm nearest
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
  # - {if: deck = III, effect: water_gain = 1}          # the last deck is dry
  # - {ability: free, pay: token, effect: calm chosen}  # a token lays a lion down
"""
_EXAMPLES = {
    "roles": "scout: {seats: 0, rules: ignore_rough}",
    "terrains": "river: {mark: v, cost: impassable}",
    "symbols": "trumpet: {rules: calm nearest}",
    "bonuses": "grove: {rules: gain_energy 1}",
    "special_cards": "drought: {decks: [II, III], rules: lose_energy 1}",
    "predators": "hyena: {start: middle, takes: 1}",
    "pieces": "calf: {rules: {when: taken, effect: lose_game}}",
    "counters": "fear: {most: 5}",
}


def starter_files(components: Components) -> dict[str, str]:
    text = _HEAD
    for section, comment in _COMMENTS.items():
        entries = {name: _styled(entry) for name, entry in getattr(components, section).items()}
        text += f"\n  # {comment}\n{_indented({section: {'replace': entries}})}"
    text += "\n  # Rules of your own (docs/house-rules.md). `tembo-sim check` reads them back in English.\n"
    rules = [_styled(rule) for rule in components.house_rules]
    text += f"  house_rules:\n{_indented(rules) if rules else _HOUSE_RULE_EXAMPLES}\n"
    for section, example in _EXAMPLES.items():
        entries = {name: _styled(entry) for name, entry in getattr(components, section).items()}
        text += _indented({section: entries}) if entries else f"  # {section}: {{{example}}}\n"
    return {STARTER_FILE: text, _CARD_FILE: _cards_csv(components.cards)}


def written_fields(component: Model) -> dict[str, Any]:
    """As a file gives them, without those that say nothing."""
    fields = component.model_dump(mode="json", exclude_defaults=not isinstance(component, Journey | Scenario))
    if isinstance(component, Event | Rule):
        has_amount = component.effect in ONE_WORD_EFFECTS and not component.effect.startswith(_WITHOUT_AMOUNT)
        fields |= {"effect": component.effect} | ({"amount": component.amount} if has_amount else {})
    fields["starts"] = dict(fields.get("starts", ())) or None
    fields["rules"] = [written_fields(rule) for rule in getattr(component, "rules", ())] or None
    return {"if" if name == "condition" else name: value for name, value in fields.items() if value is not None}


def _cards_csv(cards: Sequence[Card]) -> str:
    table = io.StringIO()
    writer = csv.DictWriter(table, [name for name in SECTIONS["cards"].fields if name != "copies"], lineterminator="\n")
    writer.writeheader()
    for card in cards:
        lines = ("; ".join(f"{name}: {value}" for name, value in written_fields(rule).items()) for rule in card.rules)
        writer.writerow(card.model_dump() | {"rules": "\n".join(lines)})
    return table.getvalue()


def _styled(entry: Any) -> Any:
    """One line for each component but a journey, whose map is drawn."""
    if isinstance(entry, Journey):
        return {name: _styled(one) for name, one in written_fields(entry).items()} | {
            "map": LiteralScalarString(entry.map)
        }
    if isinstance(entry, Model | dict):
        entry = CommentedMap(entry if isinstance(entry, dict) else written_fields(entry))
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
