import re
import shutil
from pathlib import Path

import jsonschema
import pytest
from ruamel.yaml import YAML

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import read_experiment, write_experiment
from tembo_sim.games.tembo.editing import TemboEditor

SPREADSHEETS = Path(__file__).parents[2] / "data" / "spreadsheets"
HEADER, CARD = "id,deck,face,footprint", "50,I,wo./oGG/.ow,##/#."


def new_cards(experiment):
    return [card for card in experiment.cells[0].setup.components.cards if card.id >= 50]


def adding(read, table):
    return read(f"components:\n  cards:\n    add: {table}")


def advice(read, file):
    """What the refusal says to write first."""
    with pytest.raises(InputError) as refusal:
        adding(read, file)
    return re.search(r"\{file: .*?[\]}]\}", str(refusal.value))[0]


@pytest.mark.parametrize(
    ("file", "ids"),
    [
        ("cards-qty.csv", [50, 1050, 2050]),
        ("cards-sheet-per-deck.xlsx", [50, 51, 52]),
        ("cards-card-id-header.csv", [50]),
    ],
)
def test_a_card_list_in_doubt_is_refused_and_the_advice_settles_it(read, file, ids):
    shutil.copy(SPREADSHEETS / file, file)
    table = advice(read, file)
    experiment = adding(read, table)
    assert [card.id for card in new_cards(experiment)] == ids
    jsonschema.validate({"cards": {"add": YAML().load(table)}}, TemboEditor().schema(), jsonschema.Draft7Validator)
    assert new_cards(read_experiment(write_experiment(experiment.document, "elsewhere/e.yaml"))) == new_cards(
        experiment
    )


def test_typed_line_breaks_part_the_rows_of_a_drawing(read, write):
    write("plain.csv", f"{HEADER}\n{CARD}\n")
    shutil.copy(SPREADSHEETS / "cards-backslash-n.csv", "typed.csv")
    assert new_cards(adding(read, "typed.csv")) == new_cards(adding(read, "plain.csv"))


@pytest.mark.parametrize(
    ("header", "value", "name"),
    [("Icon", "paw", "symbol"), ("Symbols", "paw", "symbol"), ("Count", "2", "copies"), ("# of copies", "0", "copies")],
)
def test_a_column_that_could_change_the_cards_is_refused(read, write, header, value, name):
    write("cards.csv", f"{HEADER},{header}\n{CARD},{value}\n")
    assert advice(read, "cards.csv") == f'{{file: "cards.csv", columns: {{"{header}": "{name}"}}}}'
    (card,) = new_cards(adding(read, f'{{file: cards.csv, columns: {{"{header}": ignore}}}}'))
    assert card.symbol == "none"


def test_cards_that_are_marked_as_cut_are_not_played_unasked(read, write):
    write("cards.csv", f"{HEADER},symbol,Cut?\n{CARD},paw,yes\n{CARD.replace('50', '51')},paw,\n")
    with pytest.raises(InputError, match="may say which rows count"):
        adding(read, "cards.csv")
    experiment = adding(read, '{file: cards.csv, skip_rows: 2, columns: {"Cut?": ignore}}')
    assert [card.id for card in new_cards(experiment)] == [51]


def test_copies_of_a_card_that_exists_are_refused(read):
    with pytest.raises(InputError, match=r"card 17: copies .*0 to 10.* only under"):
        read("components: {cards: {17: {copies: 0}}}")


def offers(read, table, verb="add"):
    """Each table that the refusal says to write."""
    with pytest.raises(InputError) as refusal:
        read(f"components:\n  cards:\n    {verb}: {table}")
    return re.findall(r"\{file: .*?[\]}]\}", str(refusal.value))


@pytest.mark.parametrize(
    ("verb", "rows", "names"),
    [
        ("change", "id,deck,Icon\n17,II,paw", ["symbol"]),
        ("change", "id,symbl\n17,paw", ["symbol"]),
        ("change", "id,symbol,new symbol\n17,none,paw", ["symbol"]),
        ("change", "id,Qty\n17,4", []),
        ("add", f"{HEADER},symbol,# in deck\n{CARD},paw,3", ["copies", "deck"]),
        ("add", f"{HEADER},symbol,Stock\n{CARD},paw,4", ["copies"]),
        ("add", f"{HEADER},Paw?\n{CARD},x", []),
        ("add", "id,deck,face,Shape,symbol\n50,I,wo./oGG/.ow,slash,paw", ["footprint"]),
    ],
)
def test_only_the_fields_that_fit_are_offered_and_each_can_be_read(read, write, verb, rows, names):
    write("cards.csv", rows)
    tables = offers(read, "cards.csv", verb)
    assert [next(iter(YAML().load(table)["columns"].values())) for table in tables] == [*names, "ignore"]
    for table in tables[:-1]:
        cards = read(f"components:\n  cards:\n    {verb}: {table}").cells[0].setup.components.cards
        assert [card.symbol for card in cards if card.id == (17 if verb == "change" else 50)] == ["paw"]


def test_notes_that_change_the_cards_are_refused_and_advice_keeps_earlier_choices(read, write):
    others = [CARD.replace("50", number) for number in ("51", "52")]
    notes = f"{CARD},paw,print 3 copies\n{others[0]},paw,CUT - do not use\n{others[1]},paw,a short cut; 3x3 art"
    write("cards.csv", f"{HEADER},Icon,notes\n{notes}\n")
    skipping, _ = offers(read, advice(read, "cards.csv"))
    (ignoring,) = offers(read, skipping)
    assert [(card.id, card.symbol) for card in new_cards(adding(read, ignoring))] == [(50, "paw"), (52, "paw")]
