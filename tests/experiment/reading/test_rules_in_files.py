"""Tembo's rules in real files: tables that carry them, and files with several mistakes."""

import json
import pickle
import re
import warnings
from pathlib import Path

import openpyxl
import pytest

import tembo_sim
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.execution.executor import cautions
from tembo_sim.games.tembo.setup.components import Rule
from tests.facts import says

CHANGED_CARDS = "components: {cards: {change: cards.csv}}"
MISTAKES = """\
use: [shared.yaml]
components:
  house_rules:
    - {when: landmrk, if: enrgy < 3, effect: calm}
    - {wen: build, effect: gain_energy}
    - when: build
      uses: often
      effect: calm nearset
  cards: {change: cards.csv}
variants:
  one: {components: {house_rules: [{when: build, effect: lose_token, calm}]}}
  two: {components: {roles: {scout: {seats: 7}}}}"""


def components_of(experiment):
    return experiment.cells[-1].setup.components


def test_all_mistakes_are_refused_at_once_each_at_its_place(read, write):
    write("shared.yaml", "components:\n  special_cards:\n    drought: {rules: lose_enrgy}")
    write("cards.csv", "id,deck,rules\n17,IV,effect: calm\n18,I,when: chase; effect: wake")
    with pytest.raises(InputError) as caught:
        read(MISTAKES)
    expected = [
        "shared.yaml, line 3: special card drought is new, and so needs: decks",
        "shared.yaml, line 3: .*'lose_energy'",
        "e.yaml, line 5: .*'landmark'",
        "e.yaml, line 5: .*'energy'",
        "e.yaml, line 6: .*'when'",
        "e.yaml, line 8: .*whole number",
        "e.yaml, line 9: .*'nearest'",
        "cards.csv, row 2: .*no deck 'IV'",
        "cards.csv, row 3: .*cannot wake",
        "e.yaml, line 12: .*at a comma",
        "e.yaml, line 13: .*counted from 0",
    ]
    lines = str(pickle.loads(pickle.dumps(caught.value))).splitlines()[1:]
    assert len(lines) == len(expected)
    assert [pattern for pattern in expected if not any(re.match(pattern, line.strip()) for line in lines)] == []


def test_a_file_may_name_what_a_later_one_defines(read, write):
    write("cards.yaml", "components: {cards: {17: {symbol: Trumpet}}}")
    experiment = read("use: [cards.yaml]\ncomponents: {symbols: {trumpet: {rules: calm}}}")
    assert components_of(experiment).cards[17].symbol == "trumpet"


def test_a_workbook_gives_house_rules_by_column(read):
    book = openpyxl.Workbook()
    book.active.append(["Name", "When", "If", "Do", "Seats", "Uses"])
    book.active.append(["dry", None, "deck = III", "water_gain = 1", 0, None])
    book.active.append([None, "Landmark", None, "Rest", "0, 2", 2.0])
    book.save("rules.xlsx")
    assert components_of(read("components: {house_rules: rules.xlsx}")).house_rules == (
        Rule(name="dry", condition="deck = III", effect="water_gain = 1", seats=(0,)),
        Rule(when="landmark", effect="rest", amount=2, seats=(0, 2), uses=2),
    )


@pytest.mark.parametrize(("cell", "notices"), [("Gain 1 energy", 1), ("effect: gain_energy", 0)])
def test_a_column_of_rules_that_could_be_notes_gets_a_notice(read, write, cell, notices):
    write("cards.csv", f"id,Rules\n17,{cell}\n18,\n")
    experiment = read(CHANGED_CARDS)
    assert (len(components_of(experiment).cards[17].rules), len(experiment.notices)) == (1, notices)
    assert not read("components: {cards: {change: {file: cards.csv, columns: {Rules: rules}}}}").notices


def test_notes_under_the_header_rules_are_refused_with_the_way_to_keep_them(read, write, refusal):
    write("cards.csv", "id,symbol,rules\n17,paw,see page 4\n")
    table = re.search(r"\{file: .*?\}\}", refusal(CHANGED_CARDS))[0]
    assert components_of(read(f"components: {{cards: {{change: {table}}}}}")).cards[17].rules == ()


def test_another_header_is_notes_unless_it_plainly_holds_rules(read, write, refusal):
    start = "id,deck,face,footprint,symbol,Special rule\n17,I,ooo/ooo/ooo,##,paw,"
    write("cards.csv", f"{start}gain 1 energy")
    assert components_of(read(CHANGED_CARDS)).cards[17].rules == ()
    write("cards.csv", f"{start}when: build; effect: calm")
    assert "To read it as `rules`" in refusal(CHANGED_CARDS)


def test_check_reads_back_the_rules_of_the_experiment_and_of_its_variants(command):
    Path("e.yaml").write_text(
        "game: tembo\npolicy: random\ncomponents: {house_rules: [no_paw]}\n"
        "variants: {a: {}, b: {components: {cards: {17: {rules: calm}}}}}"
    )
    out = command("check", "e.yaml", "--no-time").out
    assert says(out, "Adds ... house rule ... paw ... nothing")
    assert says(out, "'b' is as 'a' ... Adds ... card 17 ... built or placed ... both")


@pytest.mark.parametrize("fields", ["effect: rest seat 3 2", "effect: calm, seats: 3"])
def test_a_seat_that_the_table_lacks_gets_a_caution(read, fields):
    def said(players):
        rule = f"components: {{house_rules: [{{when: turn, {fields}}}]}}"
        return cautions(read(f"policy: random\nsettings: {{players: {players}}}\n{rule}"))

    assert says(said(3)[0], "a seat ... 3-player game")
    assert said(4) == []


def test_a_round_belongs_to_no_seat(refusal):
    assert "use `when: turn`" in refusal("components: {house_rules: [{when: round, seats: 1, effect: calm}]}")


def test_a_record_is_read_back_with_its_own_variant(write):
    rule = "{components: {house_rules: [{when: turn, effect: gain_energy}]}}"
    file = write("e.yaml", f"game: tembo\ngames: 1\npolicy: random\nvariants: {{base: {{}}, fed: {rule}}}")
    with warnings.catch_warnings(action="ignore"):
        results = tembo_sim.run(file, "run", report=False, progress=False)
    replays = [results.replay(cell=cell, deal=0) for cell in (1, 0)]
    write("games.jsonl", "\n".join(json.dumps(replay.record) for replay in replays))
    read_back = tembo_sim.read_records("games.jsonl", results.experiment)
    assert [each.moves for each in read_back] == [each.moves for each in replays]
