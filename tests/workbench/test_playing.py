"""Games played by hand: what the page may know, and the records that they leave."""

import errno
import json
import random
import re
from functools import partial
from types import SimpleNamespace

import pytest

import tembo_sim
from tembo_sim import analysis
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import read_experiment
from tembo_sim.experiment.results.records import read_records
from tembo_sim.experiment.storage.whole_files import replace_file
from tembo_sim.games import builtin_game
from tembo_sim.workbench.playing.hand_game import HandGame
from tembo_sim.workbench.playing.page import game_page
from tembo_sim.workbench.playing.stored import game_words
from tests.conftest import ROOT
from tests.engine.kit.games import FOUR_PILES
from tests.workbench.client import LIONESS_UP, MORE_ENERGY, SMALL

TOY = f"game: {ROOT / 'tests/toy_game.py'}:Toy\ngames: 1\n"
GAMES = {
    "tembo": {"table_talk": False, "events": True, "reorient": True, "support": 2},
    "tembo-campaign": {"table_talk": False},
    "bumuntu": {"turn_cap": 6},
    "tembisa-farms": {},
    "tembisa-memory": {"turn_cap": 6},
}


def records(file):
    return [json.loads(line) for line in file.with_name("study-games.jsonl").read_text().splitlines()]


def begun(first, stored=()):
    return HandGame.begun(first, stored, [PolicySpec("random")] * first.match.seats, {0: ""}, 1)


@pytest.mark.parametrize("name", GAMES)
def test_the_page_is_the_same_whatever_is_hidden(name):
    game = builtin_game(name)
    played = begun(Match(game, game.setup(**GAMES[name])).deal(1, 0))
    for _ in range(4):
        position = played.position
        twin = position.observe(0).sample(99)
        assert game_page(begun(twin)) == game_page(begun(position))
        played.play(position.legal_moves()[-1])
        if played.position.over:
            break


@pytest.mark.parametrize("name", GAMES)
def test_every_move_is_reached_by_steps_of_its_own(name):
    game, chooser = builtin_game(name), random.Random(0)
    position = Match(game, game.setup(**GAMES[name])).deal(1, 0)
    for _ in range(25):
        offers = [game.drawing.offer(position, move) for move in position.legal_moves()]
        paths = {tuple(offer.steps) for offer in offers}
        assert len(paths) == len(offers) and not any(path[:end] in paths for path in paths for end in range(len(path)))
        assert not any(all(step.implied for step in path) for path in paths)
        if offers:
            position.apply(chooser.choice(position.legal_moves()))


def test_the_log_names_only_the_seats_own_draws():
    for name, drawn in (("tembo", r"Seat (\d) draws"), ("tembisa-farms", r"Seat (\d) (?:stops and )?draws [-SD]")):
        game = builtin_game(name)
        played = begun(Match(game, game.setup(**GAMES[name])).deal(1, 0))
        while not played.position.over and len(played.moves) < 30:
            played.play(played.position.legal_moves()[0])
        assert set(re.findall(drawn, " ".join(game_page(played)["log"]))) == {"0"}


@pytest.mark.parametrize("name", ["bumuntu", "tembisa-farms", "tembisa-memory", f"{ROOT / 'tests/toy_game.py'}:Toy"])
def test_any_game_can_be_played_out_and_replays(opened, file, name):
    settings = json.dumps({"turn_cap": 6} if name in GAMES else {})
    bench = opened(f"game: {name}\ngames: 1\npolicy: random\nsettings: {settings}\n")
    bench.do("play/start", people={"0": "Ann"}, deal=0)
    bench.do("play/hint")
    assert bench.game["hint"] in [offer["move"] for offer in bench.game["offers"]]
    last = bench.play_out()[-1]
    (replay,) = read_records(file.with_name("study-games.jsonl"), read_experiment(file))
    assert last["ending"].startswith("Game over") and len(replay.moves) == len(last["log"])


def test_a_record_says_who_played_and_holds_components_that_were_never_saved(opened, file, command):
    bench = opened()
    bench.make(LIONESS_UP)
    bench.make(MORE_ENERGY)
    bench.do("play/start", people={"1": "Ann"}, deal=0)
    first = bench.game
    bench.do("play/move", move=first["offers"][1]["move"])
    bench.do("play/take_back")
    assert (bench.game["offers"], bench.game["log"]) == (first["offers"], first["log"])
    bench.play_out()
    bench.do("play/resume")
    (record,) = records(file)
    assert [(seat["player"], seat["name"], seat["take_backs"]) for seat in record["source"]["seats"]] == [
        ("bot", "family", 0),
        ("hand", "Ann", 1),
        ("bot", "family", 0),
    ]
    assert {move["by"] for move in record["moves"] if move["seat"] != 1} == {"bot"}
    assert [move["by"] for move in record["moves"] if move["seat"] == 1 and move["legal"] > 1][:2] == ["helped", "hand"]
    reviewed = command("review", "study-games.jsonl", "--rollouts", 10)
    assert reviewed.status == 0 and "The team" in reviewed.out


def test_each_review_keeps_its_own_page(opened, monkeypatch):
    monkeypatch.setattr("tembo_sim.games.tembo.insight.TemboInsight.review_rollouts", 10)
    bench, pages = opened(SMALL + "settings: {players: 1, start_energy: 1}\n"), {}
    for deal in (0, 1):
        bench.do("play/start", people={"0": ""}, deal=deal)
        bench.play_out()
        address = bench.do("play/review")["address"]
        pages[address] = bench.get(address)
    assert len(set(pages.values())) == 2
    assert {address: bench.get(address) for address in pages} == pages


def test_an_ending_that_is_taken_back_counts_no_move_twice(opened, file):
    bench = opened()
    bench.do("play/start", people={"0": ""}, deal=0)
    bench.play_out()
    bench.do("play/take_back")
    bench.play_out()
    first, second = ([move["by"] for move in record["moves"]] for record in records(file))
    last_own = max(place for place, by in enumerate(first) if by == "hand")
    assert second[: last_own + 1] == ["stored"] * last_own + ["helped"]


def test_a_game_survives_a_restart_and_later_edits(opened, file):
    bench = opened()
    bench.make(LIONESS_UP)
    bench.do("play/start", people={"0": "", "2": ""})
    bench.do("play/move", move=bench.game["offers"][0]["move"])
    before = bench.game
    bench.do("study/discard")
    bench = opened(None)
    bench.do("play/resume")
    assert bench.game == before


def test_a_game_goes_on_when_its_bot_has_left_the_file(opened):
    opened(SMALL.replace("family", "{name: novice, mistakes: 0.1}")).do("play/start", people={"0": ""}, deal=0)
    bench = opened()
    bench.do("play/resume")
    assert bench.game["seats"][1]["name"] == "novice(mistakes=0.1), then family"


def test_a_move_that_was_meant_for_an_earlier_position_is_refused(opened):
    bench = opened()
    bench.do("play/start", people={"0": "", "1": "", "2": ""}, deal=0)
    seen = bench.news()["play"]
    arguments = {"move": seen["game"]["offers"][0]["move"], "revision": seen["revision"]}
    bench.do("play/move", **arguments)
    assert "not done" in bench.ask("play/move", **arguments)["problem"]
    assert "not legal" in bench.ask("play/move", move=-5)["problem"]


def test_play_goes_on_from_any_position_of_a_stored_game(opened, file):
    bench = opened(SMALL + "sweep: {journey: [2, 3]}\n")
    results = tembo_sim.run(file, "results/study", report=False)
    (source,) = (each["source"] for each in bench.do("play/sources")["sources"])
    found = bench.do("play/stored_games", source=source, where=["journey=3", "outcome=won"])["games"][0]
    stored = results.replay(*found["key"])
    assert re.search(rf"support 0, journey 3.*deal {found['key'][1]}: won", found["title"])
    assert bench.do("play/stored_position", source=source, key=found["key"], moves=9)["length"] == len(stored.moves)
    bench.do("play/start_from", people={"0": "", "1": "", "2": ""}, source=source, key=found["key"], moves=9)
    bench.play_out()
    (record,) = records(file)
    assert record["deal"] == stored.record["deal"] and record["settings"]["journey"] == "3"
    assert record["moves"][:9] == [move | {"by": "stored"} for move in stored.record["moves"][:9]]
    bench.do("play/start_from", people={"0": ""}, source=0, key=[1], moves=10)
    assert len(bench.game["log"]) >= 10
    (listed,) = bench.do("play/stored_games", source=0, where=[])["games"]
    assert bench.game["about"] in listed["title"] and bench.game["about"] in found["title"]


def test_calibrate_takes_neither_bots_nor_help_for_people(opened, file):
    bench = opened()
    for deal in range(2):
        bench.do("play/start", people={"0": ""}, deal=deal)
        bench.do("play/hint")
        bench.play_out()
    own = sum(move["by"] == "hand" for record in records(file) for move in record["moves"])
    table = analysis.calibrate(file, "study-games.jsonl", out="fitted.yaml")
    assert table["games"][0] == 0 and f"rests on {own} recorded moves alone" in analysis.describe_calibrate(table)
    assert len(tembo_sim.simulate("tembo", games=1, policy="fitted.yaml")) == 1

    bench.do("play/start", people={"0": "", "1": "", "2": ""}, deal=0)
    bench.play_out()
    assert analysis.calibrate(file, "study-games.jsonl", dials="imprecision")["games"][0] == 1


def test_damaged_components_in_a_record_are_refused(opened, file):
    bench = opened()
    bench.make(LIONESS_UP)
    bench.do("play/start", people={"0": ""}, deal=0)
    bench.play_out()
    (record,) = records(file)
    record["components"]["journeys"]["1"]["lioness"] = [99, 99]
    file.with_name("bad.jsonl").write_text(json.dumps(record))
    with pytest.raises(InputError, match=r"line 1: .*`components`.*lioness"):
        list(read_records("bad.jsonl"))


@pytest.fixture
def disk(monkeypatch):
    """Set `full` to the modules of the workbench that cannot write."""

    def write(module, path, *arguments, **options):
        if module in disk.full:
            raise OSError(errno.ENOSPC, "No space left on device", str(path))
        replace_file(path, *arguments, **options)

    disk = SimpleNamespace(full=())
    for module in ("unsaved", "playing.stored"):
        monkeypatch.setattr(f"tembo_sim.workbench.{module}.replace_file", partial(write, module))
    return disk


def finish_two_games_and_start_a_third(bench):
    for deal in range(2):
        bench.do("play/start", people={"0": ""}, deal=deal)
        assert not bench.play_out()[-1]["is_recorded"]
    bench.do("play/start", people={"0": ""})
    assert "2 finished games" in bench.news()["play"]["problem"]


@pytest.mark.parametrize("then", ["reload", "stop", "restart"])
def test_finished_games_wait_until_there_is_room_for_them(opened, file, disk, then):
    disk.full = ("playing.stored",) if then == "restart" else ("playing.stored", "unsaved")
    bench = opened(TOY)
    finish_two_games_and_start_a_third(bench)
    bench = opened(None) if then == "restart" else bench
    disk.full = ()
    opened(None) if then == "stop" else bench.do("play/start", people={"0": ""})
    assert len(list(read_records(file.with_name("study-games.jsonl"), read_experiment(file)))) == 2


def test_games_that_can_be_kept_nowhere_go_to_the_terminal(opened, disk, capsys):
    disk.full = ("playing.stored", "unsaved")
    finish_two_games_and_start_a_third(opened(TOY))
    opened(None)
    assert ["result" in json.loads(line) for line in capsys.readouterr().err.splitlines()[1:]] == [True, True]


@pytest.mark.parametrize("game", ["tembo", "tembisa-farms", FOUR_PILES])
@pytest.mark.parametrize("pin", ["deal: 7", "record: pinned.jsonl, moves: 5"])
@pytest.mark.parametrize("reshuffle", [False, True])
def test_a_game_starts_where_the_run_of_a_pinned_experiment_does(opened, file, game, pin, reshuffle):
    record = tembo_sim.run({"game": game, "games": 1, "policy": "random"}, "first", report=False).replay(0, 0).record
    file.with_name("pinned.jsonl").write_text(json.dumps(record))
    bench = opened(f"game: {game}\ngames: 3\npolicy: random\npin: {{{pin}, reshuffle: {reshuffle}}}\n")
    start = tembo_sim.run(file, "pinned", report=False).replay(0, 2).first
    people = dict.fromkeys(range(start.match.seats), "")
    if game == "tembisa-farms" and reshuffle and "moves" in pin:
        assert "reshuffle" in bench.ask("play/start", people=people, deal=2)["problem"]
        return
    bench.do("play/start", people=people, deal=2)
    expected = HandGame.begun(start, (), [PolicySpec("random")] * len(people), people, 1)
    for _ in range(3):
        assert bench.game["offers"] == json.loads(json.dumps(game_page(expected)["offers"]))
        bench.do("play/move", move=(move := expected.position.legal_moves()[0]))
        expected.play(move)
        if expected.position.over:
            break
    before, bench = bench.game, opened(None)
    bench.do("play/resume")
    assert bench.game == before


def test_a_bot_keeps_its_memory_when_a_move_is_taken_back():
    game = builtin_game("tembisa-memory")
    first = Match(game, game.setup(players=2, turn_cap=20)).deal(1, 0)
    straight, hesitant = (HandGame.begun(first, (), [PolicySpec("recall")] * 2, {0: ""}, 1) for _ in range(2))
    while not straight.position.over:
        move, *_, other = straight.position.legal_moves()
        straight.play(move)
        hesitant.play(other)
        hesitant.take_back()
        hesitant.play(move)
        assert hesitant.moves == straight.moves


def test_a_list_among_a_game_s_settings_is_told_in_words():
    assert "(lion, black mamba)" in game_words({"animals": ["lion", "black_mamba"]}, 0)
