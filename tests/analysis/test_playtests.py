import re
import shlex
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook

from tembo_sim.analysis.calibration.playtests import read_playtests
from tembo_sim.analysis.calibration.playtests.sources import read_sources
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import SheetChoices, build_experiment, read_experiment
from tembo_sim.games import game_names
from tests.analysis.samples import toy
from tests.facts import says

SPREADSHEETS = Path(__file__).parents[1] / "data" / "spreadsheets"
CLEAN = "goal,players,won\n20,2,true\n20,2,false\n24,3,false\n"


def results(log):
    return tuple(tuple(game[log.measure.name] for game in games) for games in log.games)


def read(tmp_path, text, encoding="utf-8", experiment=None):
    (tmp_path / "log.csv").write_bytes(text.encode(encoding))
    return read_playtests(experiment or toy(), tmp_path / "log.csv")


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (CLEAN.replace("\n", "\r\n"), "utf-16"),
        ("Our games\n\n Goal ; Players ; Result\n20.0;2 players; WIN \n\n20;2;Lost\n24;3;fell short\n", "utf-8-sig"),
        ("goal,players,outcome,won\n20,,won,y\n,2,bust,0\n24,3,,no\n", "utf-8"),
    ],
)
def test_a_log_as_people_save_it(tmp_path, text, encoding):
    clean, log = read(tmp_path, CLEAN), read(tmp_path, text, encoding)
    assert results(log) == results(clean) == ((1, 0), (0,))
    assert [cell.labels for cell in log.cells] == [{"players": 2, "goal": 20}, {"players": 3, "goal": 24}]


def test_a_workbook_with_notes_and_an_unfinished_game(tmp_path):
    book = Workbook()
    for row in (["Goal", "Won?", "Notes"], [20, True, "fun"], [20, None, "gave up"], [24.0, False, None]):
        book.active.append(row)
    book.save(tmp_path / "log.xlsx")
    log = read_playtests(toy(), tmp_path / "log.xlsx")
    assert results(log) == ((1,), (0,))
    assert ["'Notes'" in log.notices[0], "row 3" in log.notices[1]] == [True, True]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("goal,won\n20,yes\n20,wno\n", "3: 'wno' .*'won'"),
        ("goal,won\n-4,yes\n", "2: goal"),
        ("goal,won,outcome\n20,yes,bust\n", "says both 'yes' and 'bust'"),
        ("goal,score\n20,3\n", "no column `won`"),
        ("goal,won\n20,\n", "no game with a result"),
    ],
)
def test_a_fault_in_a_log_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        read(tmp_path, text)


def test_a_blank_setting_is_the_experiments_and_is_named(tmp_path):
    log = read(tmp_path, "goal,won\n24,yes\n,no\n", experiment=toy(settings={"goal": 7}))
    assert [cell.setup.settings.goal for cell in log.cells] == [24, 7]
    assert says(log.notices[0], "goal is blank ... experiment (7) ... row 3")


def test_a_swept_setting_must_be_in_the_log(tmp_path):
    with pytest.raises(InputError, match="several values of rounds"):
        read(tmp_path, CLEAN, experiment=toy(sweep={"rounds": [6, 8]}))


def test_a_relative_change_follows_the_logs_player_count(tmp_path):
    experiment = build_experiment(
        {"game": "tembo", "settings": {"start_energy": {"add": 2}}, "sweep": {"players": [2, 4]}}
    )
    log = read(tmp_path, "players,won\n2,yes\n4,no\n", experiment=experiment)
    assert [cell.setup.settings.start_energy for cell in log.cells] == [11, 8]


def tembo(path, options="", **settings):
    """The log as read with these options of the command line."""
    words = shlex.split(options)
    sheets, columns, rows = (
        [value for key, value in zip(words[::2], words[1::2], strict=True) if key == option]
        for option in ("--sheet", "--column", "--skip-rows")
    )
    choices = SheetChoices(sheets, dict(column.split("=") for column in columns), rows)
    return read_playtests(build_experiment({"game": "tembo", "settings": settings}), path, choices=choices)


def tally(log):
    """Games and wins by players and journey."""
    settings = [cell.setup.settings for cell in log.cells]
    return {(s.players, s.journey): (len(won), sum(won)) for s, won in zip(settings, results(log), strict=True)}


def as_advised(path, options):
    """Without the options the log is refused, and the message offers them."""
    if options:
        with pytest.raises(InputError) as refusal:
            tembo(path)
        assert " ".join(shlex.split(options)[:2]) in str(refusal.value).replace('"', "")
    return tembo(path, options)


def saved(tmp_path, rows):
    (tmp_path / "log.csv").write_text(rows.replace("|", "\n") + "\n", encoding="utf-8")
    return tmp_path / "log.csv"


@pytest.mark.parametrize(
    ("file", "options", "games"),
    [
        ("checkbox-tail.xlsx", "", {(3, "1"): (3, 2)}),
        ("result-with-cause.csv", "", {(3, "1"): (3, 1)}),
        ("free-text-outcome.csv", "", {(3, "1"): (2, 1)}),
        ("win-loss-columns.csv", "", {(3, "1"): (5, 2)}),
        ("row-per-player.csv", "--column play_id=play --column name=names", {(4, "1"): (2, 2), (1, "1"): (2, 0)}),
        ("other-games.csv", "--column Game=game", {(3, "1"): (2, 2)}),
        (
            "near-miss-headers.csv",
            "--column 'Journey #=journey' --column 'Number of players=players' --column 'Support level=support'",
            {(2, "12"): (1, 0), (4, "12"): (3, 1)},
        ),
        ("other-sheet-silent.xlsx", "--sheet March --sheet April", {(3, "1"): (3, 2)}),
        ("wl-header.csv", "--column Win/Loss=result", {(3, "1"): (2, 1)}),
        ("abandoned.csv", "", {(3, "1"): (2, 1)}),
        ("dash-for-none.csv", "", {(3, "1"): (3, 1)}),
        ("solo-2p.csv", "", {(1, "1"): (1, 1), (2, "5"): (1, 0)}),
        ("player-names.csv", "--column players=names", {(3, "1"): (1, 1), (2, "5"): (1, 0)}),
        ("ticks.csv", "", {(3, "1"): (2, 1)}),
    ],
)
def test_logs_as_people_keep_them(file, options, games):
    log = as_advised(SPREADSHEETS / f"log-{file}", options)
    assert tally(log) == games
    assert {cell.setup.settings.support for cell in log.cells} == {0}


@pytest.mark.parametrize(
    ("file", "notice"),
    [("abandoned.csv", "unfinished: row 3"), ("free-text-outcome.csv", "free text"), ("checkbox-tail.xlsx", "row 5")],
)
def test_what_is_left_out_is_named(file, notice):
    assert notice in tembo(SPREADSHEETS / f"log-{file}").notices[0]


@pytest.mark.parametrize(
    ("rows", "options", "games"),
    [
        ("result,games|win,2|loss,3|loss,0", "--column games=count", {(3, "1"): (5, 2)}),
        ("result,Qty|win,2x|loss,1", "--column Qty=ignore", {(3, "1"): (2, 1)}),
        ("journey,Wins,Losses|5,2,3", "--column Wins=wins --column Losses=losses", {(3, "5"): (5, 2)}),
        ("Games played,won|5,2", "--column 'Games played=count' --column won=wins", {(3, "1"): (5, 2)}),
        ("date,won|1 May,yes|2 May,|3 May,", "--column won=wins", {(3, "1"): (3, 1)}),
        ("date,won|1 May,x|2 May,", "--column won=wins", {(3, "1"): (2, 1)}),
        ("date,outcome|1 May,caught|2 May,", "--column outcome=losses", {(3, "1"): (2, 1)}),
        ("Map,won|12,yes|12,no", "--column Map=journey", {(3, "12"): (2, 1)}),
        ("Reise,won|12,yes|12,no", "--column Reise=journey", {(3, "12"): (2, 1)}),
        ("Jouney,won|12,yes", "--column Jouney=journey", {(3, "12"): (1, 1)}),
        (",won|12,yes|12,no", "--column 'column 1=journey'", {(3, "12"): (2, 1)}),
        ("Which journey did you play?,won|5,no", "--column 'Which journey did you play?=journey'", {(3, "5"): (1, 0)}),
        ("Did you win?|Yes|No", "--column 'Did you win?=won'", {(3, "1"): (2, 1)}),
        (
            "Player 1,Player 2,won|Ada,Bo,yes|Ada,,no",
            "--column 'Player 1=names' --column 'Player 2=names'",
            {(2, "1"): (1, 1), (1, "1"): (1, 0)},
        ),
        ("Date,Name,Win|1 May,Ada,1|1 May,Bo,1", "--column Date=play --column Name=names", {(2, "1"): (1, 1)}),
        ("won,lost|1,2", "--column lost=losses --column won=wins", {(3, "1"): (3, 1)}),
        ("Game,won|Tembo v2,1|Tembo campaign,0", "--column Game=game", {(3, "1"): (1, 1)}),
        ("Who,won|Ada & Bo,yes", "--column Who=names", {(2, "1"): (1, 1)}),
        ("Starting energy,won|12,yes", "--column 'Starting energy=start_energy'", {(3, "1"): (1, 1)}),
        ("Difficulty,won|easy,yes|hard,no", "--column Difficulty=ignore", {(3, "1"): (2, 1)}),
        ("objectname,won|Tembo,yes|Sky Heist,no", "--column objectname=game", {(3, "1"): (1, 1)}),
        ("Game,won|Sky Heist,no", "--column Game=ignore", {(3, "1"): (1, 0)}),
        ("playID,players,won|7,2,yes|7,2,yes|8,2,no", "--column playID=play", {(2, "1"): (2, 1)}),
        ("incomplete,won|0,1|1,0|0,0", "--column incomplete=ignore --skip-rows 3", {(3, "1"): (2, 1)}),
        ("Status,won|done,yes|Abandoned,no", "--skip-rows 3", {(3, "1"): (1, 1)}),
        ("won,Cause|yes,|,starved|no,", "--column Cause=result", {(3, "1"): (3, 1)}),
        ("5,3,won|journey,players,result|1,3,lost", "--skip-rows 1", {(3, "1"): (1, 0)}),
        ("won|yes|no|maybe", "--skip-rows 4", {(3, "1"): (2, 1)}),
        ("won,notes|yes,on journey 12|no,", "--column notes=ignore", {(3, "1"): (2, 1)}),
        ("#,journey,won|1,5,TRUE|2,,FALSE|3,,FALSE|4,,FALSE", "--skip-rows 3..5", {(3, "5"): (1, 1)}),
        ("won,notes|TRUE,fun|FALSE,|FALSE,|FALSE,", "--column won=won", {(3, "1"): (4, 1)}),
        ("journey,events,won|5,FALSE,TRUE|,FALSE,FALSE|5,FALSE,FALSE", "", {(3, "5"): (2, 1)}),
        ("Game,Date,Minutes,Rating,Notes,won|1,1 May,45,4,close,yes|2,1 May,50,5,,no", "", {(3, "1"): (2, 1)}),
        ("Game,quantity,won|Tembo: Survival on the Savanna,1,yes", "", {(3, "1"): (1, 1)}),
        ("cell,deal,play,won|0,0,0,true|0,1,0,false", "", {(3, "1"): (2, 1)}),
    ],
)
def test_a_doubt_is_refused_and_can_be_settled(tmp_path, rows, options, games):
    assert tally(as_advised(saved(tmp_path, rows), options)) == games


def test_a_game_that_says_won_is_not_taken_for_the_header(tmp_path):
    path = saved(tmp_path, "Who,How|Ada,won|Bo,lost")
    with pytest.raises(InputError, match="How=NAME"):
        tembo(path)
    assert results(tembo(path, "--column How=result")) == ((1, 0),)


@pytest.mark.parametrize(
    "rows",
    [
        "Playtests of journey 12|date,won|1 May,yes",
        "Journey,12|date,notes,won|1 May,,yes",
        "date,won|Journey 12,|1 May,yes|2 May,no",
        "journey,won|12,yes|,no",
    ],
)
def test_a_setting_that_is_written_once_is_not_lost(tmp_path, rows):
    with pytest.raises(InputError, match="--set journey=12"):
        tembo(saved(tmp_path, rows))
    assert list(tally(tembo(saved(tmp_path, rows), journey=12))) == [(3, "12")]


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        ("1,3,won|1,3,lost", "", "row 1: this row holds numbers"),
        ("result|Win/Loss", "", "is not a result"),
        ("won|yes", "--column Map=journey", "no column 'Map'"),
        ("Map,won|1,yes", "--column Map=jorney", "Did you mean 'journey'"),
        ("won|yes", "--sheet May", "not a workbook"),
        ("won|yes", "--skip-rows last", "written as 5"),
        ("won|yes", "--skip-rows May!2", "on no sheet"),
        ("id,players,won|1,2,yes|1,2,no", "--column id=play", "same play as row 2"),
        ("id,won|1,yes|1,yes", "--column id=play", "no column gives its players"),
        ("n,w|2,3", "--column n=count --column w=wins", "do not add up to 2 games"),
        ("Wins,Losses|1,1", "--column Wins=wins", "Losses=losses"),
        ("n,won|999999,yes", "--column n=count", "limit of 100,000 games"),
    ],
)
def test_what_cannot_be_right_is_refused(tmp_path, rows, options, message):
    with pytest.raises(InputError, match=re.escape(message)):
        tembo(saved(tmp_path, rows), options)


def workbook(tmp_path, sheets, hidden=()):
    book = Workbook()
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows.split("|"):
            sheet.append(row.split(","))
    book.save(tmp_path / "log.xlsx")
    return tmp_path / "log.xlsx"


@pytest.mark.parametrize("hidden", [(), ["Old"]])
@pytest.mark.parametrize("rows", ["won|no", "1,3,no", "Reise,Sieg|5,nein"])
def test_a_second_sheet_with_data_must_be_chosen_or_left(tmp_path, rows, hidden):
    path = workbook(tmp_path, {"Log": "journey,won|5,yes", "Old": rows}, hidden)
    assert tally(as_advised(path, "--sheet Log")) == {(3, "5"): (1, 1)}


def refusal(path, options="", **settings):
    with pytest.raises(InputError) as caught:
        tembo(path, options, **settings)
    return str(caught.value)


def offered(message, header):
    return re.findall(rf'--column "{re.escape(header)}=(\w+)"', message)


@pytest.mark.parametrize(
    ("rows", "header", "names"),
    [
        ("journey,Played,Won|1,5,1|5,4,0|9,3,1", "Played", ["players", "support", "count"]),
        ("journey,Tries,won|1,7,yes|5,12,no|9,8,yes", "Tries", ["count"]),
        ("journey,result,Solo?|1,won,yes|5,lost,no", "Solo?", ["settings"]),
        ("Played,Did you win?|5,1|4,0", "Did you win?", ["support", "won", "lost", "wins", "losses"]),
        ("journey,result,Coached|1,won,x|5,lost,", "Coached", []),
        ("journey,Game 1,Game 2,result|1,won,lost,won", "Game 2", ["outcome", "results"]),
        ("journey,Day 1,Day 2|1,won,won", "Day 1", ["result", "results"]),
        ("journey,won,New journey|1,yes,5", "New journey", ["players", "support", "count", "journey"]),
        ("won,Journey felt|yes,long|no,short", "Journey felt", []),
        ("won,notes|yes,|no,played solo", "notes", ["settings"]),
        ("won,notes|yes,got a rule wrong - does not count", "notes", []),
        ("won,notes|yes,replayed x3", "notes", []),
        ("won,Finished|yes,no|no,no", "Finished", []),
        ("won,Exclude this date|yes,x|no,", "Exclude this date", []),
    ],
)
def test_a_refusal_offers_the_readings_that_fit(tmp_path, rows, header, names):
    path = saved(tmp_path, rows)
    message = refusal(path)
    assert offered(message, header) == [*names, "ignore"]
    assert "--set" not in message


@pytest.mark.parametrize(
    ("rows", "options", "games"),
    [
        ("journey,result,Solo?|1,won,yes|5,lost,no", "--column Solo?=settings", {(1, "1"): (1, 1), (3, "5"): (1, 0)}),
        ("won,notes|no,played solo|yes,", "--column notes=settings", {(1, "1"): (1, 0), (3, "1"): (1, 1)}),
        ("won,notes|no,played solo|yes,", "--skip-rows 2", {(3, "1"): (1, 1)}),
        ("journey,G1,G2|1,won,lost|1,lost,|1,,", "--column G1=results --column G2=results", {(3, "1"): (3, 1)}),
        (
            "journey,won,New journey|1,yes,5",
            "--column 'New journey=journey' --column journey=ignore",
            {(3, "5"): (1, 1)},
        ),
        (
            "Date,Location,Duration,Rating,Fun score,Notes,won|1 May,Home,45,4,7,lost 2 elephants; player 2 cut off,yes"
            "|2 May,Club,15,5,9,did not use the matriarch,no",
            "",
            {(3, "1"): (2, 1)},
        ),
    ],
)
def test_what_holds_for_single_rows_can_be_read(tmp_path, rows, options, games):
    assert tally(as_advised(saved(tmp_path, rows), options)) == games


def test_a_result_beside_several_games_must_be_explained(tmp_path):
    path, count = saved(tmp_path, "Played,Won|5,1|4,0|3,1"), "--column Played=count"
    assert offered(refusal(path, count), "won") == ["wins", "won"]
    assert [tally(tembo(path, f"{count} --column won={name}"))[3, "1"] for name in ("wins", "won")] == [
        (12, 2),
        (12, 8),
    ]
    path, games = saved(tmp_path, "G1,G2,result|won,lost,won"), "--column G1=results --column G2=results"
    assert offered(refusal(path, games), "result") == ["results", "ignore"]
    assert tally(tembo(path, f"{games} --column result=ignore")) == {(3, "1"): (2, 1)}


def test_tallies_in_strokes(tmp_path):
    (path := tmp_path / "log.csv").write_text("journey,wins,losses\n1,|||,|\n5,||,||||\n")
    assert all(name in offered(refusal(path), name) for name in ("wins", "losses"))
    assert tally(tembo(path, "--column wins=wins --column losses=losses")) == {(3, "1"): (4, 3), (3, "5"): (6, 2)}


def test_every_row_s_note_is_heeded(tmp_path):
    path = saved(tmp_path, "won,notes|yes,2 players only|no,with 3 support cards")
    assert re.search("row 2 .*players 2.* row 3 .*support_cards 3", refusal(path))
    assert "row 3 it says support_cards 3" in refusal(path, players=2)
    settings = [cell.setup.settings for cell in tembo(path, "--column notes=settings").cells]
    assert [(each.players, each.support, each.support_cards) for each in settings] == [(2, 0, None), (3, 0, 3)]


@pytest.mark.parametrize("name", ["journey 12 two players", "Journey12_2p", "week 3 journey 12 players 2"])
def test_a_set_up_in_the_file_s_name(tmp_path, name):
    path = saved(tmp_path, "won|yes").rename(tmp_path / f"{name}.csv")
    assert "--set journey=12 --set players=2" in refusal(path)
    assert tally(tembo(path, journey=12, players=2)) == {(2, "12"): (1, 1)}
    assert tally(as_advised(path, "--column 'file name=settings'")) == {(2, "12"): (1, 1)}
    assert tally(as_advised(path, "--column 'file name=ignore'")) == {(3, "1"): (1, 1)}


def test_several_files_can_each_be_read_with_the_set_up_in_its_name(tmp_path):
    paths = [saved(tmp_path, "won|yes").rename(tmp_path / f"{name}.csv") for name in ("2p", "solo")]
    log = read_sources(
        build_experiment({"game": "tembo"}), paths, None, SheetChoices(columns={"file name": "settings"})
    )
    assert tally(log) == {(2, "1"): (1, 1), (1, "1"): (1, 1)}


def test_sheets_and_headings_with_different_set_ups_are_not_advised_one_setting(tmp_path):
    path, both = workbook(tmp_path, {"2p": "won|yes|no", "Solo": "won|yes"}), "--sheet 2p --sheet Solo"
    assert offered(refusal(path, both), "sheet name") == ["settings", "ignore"]
    assert "--set" not in refusal(path, both)
    assert tally(tembo(path, f"{both} --column 'sheet name=settings'")) == {(2, "1"): (2, 1), (1, "1"): (1, 1)}
    path = workbook(tmp_path, {"2p": "won,notes|yes,played solo"})
    assert "row 2 it says players 1" in refusal(path, "--column 'sheet name=settings'")
    assert "--set" not in refusal(saved(tmp_path, "date,won|Journey 5,|1 May,yes|Journey 9,|2 May,no"))


def test_a_sheet_of_notes_is_only_named_but_a_sheet_s_name_may_hold_a_setting(tmp_path):
    path = workbook(tmp_path, {"Read me": "One row a game|Thanks", "Journey 12": "won|yes"})
    with pytest.raises(InputError, match="sheet name says journey 12"):
        tembo(path)
    assert says(tembo(path, journey=12).notices[0], "'Read me' ... no table")


def test_the_summary_says_what_was_read_and_what_was_taken_from_the_experiment():
    log = tembo(SPREADSHEETS / "log-checkbox-tail.xlsx", lion_toll=2)
    assert says(log.summary, "3 games ... 2 won ... 'Log' ... 1 set-up ... 3 players, journey 1")
    assert says(log.summary, "experiment: support 0, lion_toll 2. ... defaults")


def test_each_game_keeps_all_that_its_row_gives(tmp_path):
    log = tembo(saved(tmp_path, "result,turns,landmarks|Loss - starved,21,3|Lost (caught),-,|lost,,0|Win,30,"))
    assert log.games[0] == (
        {"won": False, "outcome": "starved", "turns": 21, "landmarks": 3},
        {"won": False, "outcome": "caught"},
        {"won": False, "landmarks": 0},
        {"won": True, "outcome": "won", "turns": 30},
    )


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ("result,turns|won,30|lost,ages", "row 3: turns .*number.*'ages'"),
        ("result,landmarks|won,4|lost,14", "row 3: landmarks .*0 to .*14"),
        ("result,landmarks|lost,-1", "row 2: landmarks is from 0"),
        ("won,Turns taken|yes,30", "Turns taken=turns"),
        ("won,Landmarks visited|no,2", "Landmarks visited=landmarks"),
        ("won,Ending|yes,|no,starved", "Ending=result"),
        ("result,Reason|lost,lions", "Reason=outcome"),
        ("won,outcome|no,starved|no,lions", "row 3: .*'lions' .*no cause"),
    ],
)
def test_a_cause_or_number_that_would_be_lost_to_the_fit_is_refused(tmp_path, rows, message):
    with pytest.raises(InputError, match=message):
        tembo(saved(tmp_path, rows))


@pytest.mark.parametrize("game", game_names())
def test_the_workbook_that_init_writes_reads_back_with_every_value_that_it_offers(command, tmp_path, game):
    assert command("init", tmp_path / "study", "--game", game).status == 0
    book = load_workbook(tmp_path / "study/playtests.xlsx")
    sheet = book.active
    headers = [cell.value for cell in sheet[1]]
    rules = zip(headers, sheet.data_validations.dataValidation, strict=True)
    offered = {name: rule.formula1.strip('"').split(",") for name, rule in rules if rule.type == "list"}
    offered["result"] = [word for word in offered.get("result", [""]) if word != "abandoned"]
    offered |= {"date": ["2026-03-01"], "turns": [25], "landmarks": [4], "notes": ["fun"], "variant": [None]}
    count = max(map(len, offered.values()))
    for row in range(count):
        sheet.append([offered[name][row % len(offered[name])] for name in headers])
    book.save(tmp_path / "filled.xlsx")
    log = read_playtests(read_experiment(tmp_path / "study/experiment.yaml"), tmp_path / "filled.xlsx")
    games = [each for games in log.games for each in games]
    assert [each["turns"] for each in games] == [25] * count
    assert {str(cell.setup.settings.players) for cell in log.cells} == set(offered["players"])
    assert all(each.get("landmarks") == (4 if game == "tembo" else None) for each in games)
