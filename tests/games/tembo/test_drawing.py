import json
import re
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest

from tembo_sim import analysis
from tembo_sim.engine import svg
from tembo_sim.engine.contract.match import Match
from tembo_sim.games import builtin_game
from tembo_sim.games.tembo.drawing import new_pieces, pieces
from tembo_sim.report import places_chart
from tembo_sim.report.place_maps import place_pictures
from tembo_sim.report.viewer import build_viewer
from tests.facts import says
from tests.report.hostile import HOSTILE

EXAMPLES = (Path(__file__).parents[2] / "data" / "tembo-examples.jsonl").read_text(encoding="utf-8").splitlines()


def texts(picture, tag="text"):
    return [node.text for node in ElementTree.fromstring(picture).iterfind(f".//{{*}}{tag}")]


def cells_with(piece, picture):
    found = re.findall(rf'<g transform="translate\((\d+) (\d+)\)">{re.escape(piece)}</g>', picture)
    return {(int(x) // pieces.CELL, int(y) // pieces.CELL) for x, y in found}


def test_text_and_attributes_are_escaped():
    picture = svg.picture(9, 9, *(svg.text(0, 0, name) for name in [*HOSTILE, "a\x00"]), label='"><x')
    assert texts(picture) == [*HOSTILE, "a\ufffd"]
    assert ElementTree.fromstring(picture).get("aria-label") == '"><x'


@pytest.mark.parametrize("line", EXAMPLES, ids=range(len(EXAMPLES)))
def test_a_position_shows_what_its_record_says(line):
    record, game = json.loads(line), builtin_game("tembo")
    match, number = Match(game, game.setup(**record["settings"])), len(record["moves"]) - 3
    position, state = game.notation.position_after(match, record, number), record["moves"][number]["state"]
    picture, view = position._repr_svg_(), game.views.view(position, 0)
    shown = texts(picture)
    assert [shown[shown.index(name) + 1] for name in ("Energy", "Tokens")] == [
        f"{state[n]}" for n in ("energy", "tokens")
    ]
    assert [text for text in shown if text.endswith(" rested")] == [f"{count} rested" for count in state["rested"]]
    assert ("Events" in shown) == record["settings"]["events"]
    assert picture.count(pieces.tick()) == state["visited"]
    for name, (column, row, stands) in zip(("lioness", "lion"), state["lions"], strict=False):
        place = f'translate({pieces.AREA * column} {pieces.AREA * row})">' if column or row else "<g>"
        lion = new_pieces.named_predator(match.setup.components, name, stands)
        spot = r'<g transform="translate\((\d+) (\d+)\) scale\(([\d.]+)\)">'
        x, y, scale = map(float, re.search(re.escape(place) + spot + re.escape(lion), picture).groups())
        assert (3 * column + x // pieces.CELL, 3 * row + y // pieces.CELL) not in view.map or scale < 0.6
    figures = {group.cell: pieces.elephants(group.seat, group.count) for group in view.elephants}
    for (x, y), figure in (figures | {view.matriarch: pieces.matriarch()}).items():
        face = getattr(view.areas.get((x // 3, y // 3)), "face", None) or ("...",) * 3
        assert (x, y) in cells_with(pieces.on_space(figure, face[y % 3][x % 3], pieces.PUBLISHED), picture)
    start = game.notation.position_after(match, record, 0)._repr_svg_()
    assert ElementTree.fromstring(start).get("viewBox") == ElementTree.fromstring(picture).get("viewBox")


def test_the_viewers_pieces_make_up_every_frame(savanna):
    replay = savanna.replay(0, 0)
    viewer, positions = build_viewer([replay]), replay.positions()
    frames = ["".join(viewer.pieces[index] for index in frame) for frame in viewer.games[0]["frames"]]
    drawing = replay.match.game.drawing
    assert frames == ["".join(drawing.panels(*pair)) for pair in zip(positions, [None, *positions], strict=False)]
    assert sum(map(len, viewer.pieces)) < sum(map(len, frames)) / 10


def test_a_campaign_shows_its_games_so_far_and_the_scenarios_on_offer(play):
    replay = play(game="tembo-campaign", games=1, policy="random").replay(0, 0)
    positions, notation = replay.positions(), replay.match.game.notation
    offered = {notation.move_text(positions[0], move).capitalize() for move in positions[0].legal_moves()}
    assert len(offered) == 2
    assert offered < set(texts(positions[0]._repr_svg_()))
    outcomes = [replay.row[f"outcome_of_{game}"].replace("_", " ") for game in (1, 2)]
    journey = f"journey {replay.row['journey_1']}"
    last = texts(replay.match.game.drawing.panels(positions[-1], positions[-2])[1])
    assert last[:5] == [journey, outcomes[0], journey, outcomes[1], f"Game over: {outcomes[1]}"]
    assert len(build_viewer([replay]).games[0]["frames"]) == len(positions)


def test_the_map_marks_each_area_where_games_were_lost(savanna):
    pictures = place_pictures(savanna.experiment, analysis.places(savanna))
    assert [picture.title for picture in pictures] == ["journey 1", "journey 8"]
    ends = savanna.games.filter(cell=0).group_by("end_column", "end_row").len().collect()
    for column, row, count in ends.rows():
        place = f"translate({pieces.AREA * column} {pieces.AREA * row})"
        assert f'{place}"><title>losses: {count / 6:.3f} a game</title><rect' in pictures[0].svg
    assert pictures[0].svg.count("<title>losses") == len(ends)
    assert {"Start", "Destination", "0", "1", "2"} <= set(texts(pictures[0].svg))
    assert says(pictures[0].note, "Losses ... all 6 games ... strikes ... sample of 6")
    chart = texts(places_chart(analysis.places(savanna)).svg())
    assert {"Start", "Destination", "0", "1", "2"} <= set(chart)
    assert "times a game (lion strikes: in a sample)" in chart


@pytest.mark.parametrize("line", EXAMPLES, ids=range(len(EXAMPLES)))
def test_moves_are_told_in_the_maps_coordinates_with_where_the_lions_went(line):
    record, game = json.loads(line), builtin_game("tembo")
    position = game.notation.position_after(Match(game, game.setup(**record["settings"])), record, 0)
    spaces = [f"{row} {column}" for row in ("top", "centre", "bottom") for column in ("left", "centre", "right")]
    spaces[4] = "centre"
    for entry, following in pairwise(record["moves"]):
        move, before = game.notation.find_move(position, entry["move"]), position.copy()
        words = game.notation.move_words(position, move)
        position.apply(move)
        if entry["move"].startswith(("place", "step", "token place")):
            told = {
                f"{3 * int(x) + spaces.index(name) % 3},{3 * int(y) + spaces.index(name) // 3}"
                for x, y, names in re.findall(r"area (\d+),(\d+) \((.*?)\)", words)
                for name in names.split(", ")
            }
            assert told == set(re.findall(r"\d+,\d+", entry["move"]))
        lions = zip(("lioness", "lion"), entry["state"]["lions"], following["state"]["lions"], strict=False)
        moved = [(name, f"{now[0]},{now[1]}") for name, then, now in lions if then[:2] != now[:2]]
        assert re.findall(r"(lion|lioness) moves to area (\d+,\d+)", words) == moved
        if moved:
            assert game.drawing.panels(position, before)[0].count("m-7-6 7 6-7 6") == 2 * len(moved)


def test_show_draws_every_card_that_was_read(command, tmp_path):
    experiment = tmp_path / "mine.yaml"
    experiment.write_text(
        "game: tembo\npolicy: random\nvariants: {base: {}, wet: {components: {cards: {17: {face: www/www/www}}}}}\n"
    )
    assert command("show", experiment, "Cards", "--out", tmp_path / "cards.svg").status == 0
    sheet = (tmp_path / "cards.svg").read_text(encoding="utf-8")
    titles = texts(sheet, "title")
    assert {int(title.split()[1].rstrip(":")) for title in titles} == set(range(50))
    assert "card 17: www/www/www, backslash" in titles
    assert [text for text in texts(sheet) if "wet" in text] == ["Deck I (wet)"]


def test_show_takes_a_game_or_a_folder_and_picks_by_name(command, savanna, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert command("show", "tembo", "journey", "a", "5").out == "tembo-journeys.html\n"
    assert re.findall(r"<b>(.*?)</b>", Path("tembo-journeys.html").read_text()) == ["Journey 5", "Journey A"]
    assert command("show", savanna.folder, "--out", "all.html").status == 0
    assert re.findall(r"<h2>(.*?)</h2>", Path("all.html").read_text()) == ["Journeys", "Cards", "Boards", "Key"]


def test_show_draws_the_start_of_a_game_with_no_components(command, grid, tmp_path):
    assert command("show", grid.folder, "--out", tmp_path / "toy.svg").status == 0
    assert "Seat 0 to move" in texts((tmp_path / "toy.svg").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["tembu"], "Did you mean 'tembo'?"),
        (["absent.yaml"], "absent.yaml"),
        (["tembo", "crads"], "Did you mean 'cards'?"),
        (["tembo", "journey", "99"], "no '99' among the journeys"),
        (["tembo", "--out", "a.png"], ".html or .svg"),
        (["tembo", "--set", "players=9"], "players"),
    ],
)
def test_show_refuses_with_one_message(command, tmp_path, monkeypatch, arguments, message):
    monkeypatch.chdir(tmp_path)
    done = command("show", *arguments)
    assert (done.status, done.out, list(tmp_path.iterdir())) == (2, "", [])
    assert message in done.err
