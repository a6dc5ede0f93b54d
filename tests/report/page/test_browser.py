"""The pages in a real browser. Every test fails on a console error, a dialog or a request for another file."""

import openpyxl
import polars as pl
import pytest
from playwright.sync_api import expect

import tembo_sim
from tembo_sim import analysis
from tembo_sim.report import replay_page, write_report
from tests.browser import PATIENCE, chromium, needs_chromium
from tests.report.hostile import HOSTILE

pytestmark = needs_chromium


@pytest.fixture(scope="module")
def tab():
    with chromium() as browser:
        page = browser.new_page(offline=True)
        page.set_default_timeout(PATIENCE)
        trouble = []
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.is_navigation_request() or trouble.append(request.url))
        yield page, trouble


@pytest.fixture
def visit(tab):
    page, trouble = tab
    trouble.clear()

    def go(path, width=1200):
        page.set_viewport_size({"width": width, "height": 800})
        page.goto("about:blank")
        page.goto(path.as_uri())
        return page

    yield go
    assert trouble == []


@pytest.fixture(scope="module")
def report(hostile):
    return write_report(hostile)


@pytest.fixture(scope="module")
def replays(savanna, tmp_path_factory):
    games = [savanna.replay(0, 0), savanna.replay(1, 1)]
    path = tmp_path_factory.mktemp("replay") / "replay.html"
    path.write_text(replay_page(games), encoding="ascii")
    return games, path


def test_users_names_stay_text(visit, report):
    page = visit(report)
    assert page.locator("#table td:first-child").all_text_contents() == HOSTILE
    expect(page.locator("header")).to_contain_text(HOSTILE[0])
    expect(page.locator(".viewer-about")).to_contain_text(HOSTILE[0])
    assert page.locator("img").count() == 0


def test_the_report_links_a_game_for_each_outcome(visit, report):
    page = visit(report)
    for link, outcome in zip(page.locator(".outcomes a").all(), ["won", "fell short", "bust"], strict=True):
        link.click()
        expect(page.locator("#viewer")).to_be_in_viewport()
        page.locator("#viewer li").last.click()
        expect(page.locator(".viewer-table")).to_contain_text(f"Game over: {outcome}")


def test_the_table_sorts_by_number(visit, report, hostile):
    page = visit(report)
    page.get_by_role("button", name="win rate").click()
    expected = hostile.summary().sort("win_rate")["variant"].to_list()
    assert page.locator("#table td:first-child").all_text_contents() == expected != HOSTILE


def test_charts_and_the_table_download(visit, report, hostile, tmp_path):
    page = visit(report)

    def saved(within, name):
        with page.expect_download() as download:
            page.locator(within).get_by_text(name, exact=True).click()
        download.value.save_as(path := tmp_path / download.value.suggested_filename)
        return path

    assert saved("#causes", "PNG").read_bytes().startswith(b"\x89PNG")
    assert "Causes of loss by variant" in saved("#causes", "SVG").read_text(encoding="utf-8")
    assert pl.read_csv(saved("#table", "CSV"))["win_rate"].equals(hostile.summary()["win_rate"])
    assert set(HOSTILE) <= {
        value for row in openpyxl.load_workbook(saved("#table", "xlsx")).active.values for value in row
    }


def test_a_bar_gives_its_numbers_to_the_pointer_and_the_keyboard(visit, report, hostile):
    page, rows = visit(report), hostile.summary().rows(named=True)
    tooltip, bars = page.locator(".tooltip"), page.locator("#causes .tip")
    bars.first.hover()
    expect(tooltip).to_contain_text(f"{HOSTILE[0]}bust{rows[0]['outcome_bust']:.1%}")
    bars.first.click()
    page.keyboard.press("ArrowRight")
    expect(tooltip).to_contain_text(HOSTILE[1])
    expect(tooltip).to_contain_text(f"lost{1 - rows[1]['win_rate']:.1%}")
    expect(page.locator("output")).to_contain_text("0 /")
    page.keyboard.press("Escape")
    expect(tooltip).to_be_hidden()


def test_the_table_keeps_its_labels_in_view(visit, play):
    page = visit(write_report(play(games=5, sweep={"head_start": "0..4", "goal": "14..20"})), width=360)
    labels, number = page.locator("#table th.label"), page.locator("#table td.number").first
    page.locator("#table .scroller").scroll_into_view_if_needed()
    expect(labels.last).not_to_have_css("left", "0px")
    before, start = [label.bounding_box() for label in labels.all()], number.bounding_box()
    page.locator("#table .scroller").evaluate("table => table.scrollTo(60, 80)")
    assert [label.bounding_box() for label in labels.all()] == before
    assert page.locator("#table td.label").nth(1).bounding_box()["x"] == before[1]["x"]
    assert (number.bounding_box()["x"], number.bounding_box()["y"]) == (start["x"] - 60, start["y"] - 80)


def test_a_review_leads_from_a_turning_point_to_the_better_move_on_the_map(visit, replays, tmp_path):
    game = replays[0][0]
    table = analysis.review(game, rollouts=20)
    (path := tmp_path / "review.html").write_text(replay_page([game], reviews=[table]), encoding="ascii")
    page = visit(path, width=360)
    expect(page.locator(".review-finding")).to_be_in_viewport()
    worst = table.row(table["cost"].arg_max(), named=True)
    page.get_by_role("button", name=f"Move {worst['decision']} cost").click()
    expect(page.locator(".viewer-words")).to_contain_text(f"Move {worst['decision']}, at")
    shown = page.inner_text(".review-side")
    assert not [move for move in (*table["move"], *table["best"]) if "," in move and move in shown]
    expect(page.locator(".viewer-table")).to_contain_text("played")
    expect(page.locator(".review-finding")).to_have_text(analysis.describe_review(table).splitlines()[0])
    page.locator(".review-curves").click(position={"x": 1, "y": 50})
    expect(page.locator("output")).to_have_text(f"0 / {len(table)}")
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.set_viewport_size({"width": 1366, "height": 650})
    page.evaluate("scrollTo(0, 0)")
    for part in (".review-finding", ".viewer-table svg", ".review-curves", ".viewer-words"):
        expect(page.locator(part).first).to_be_in_viewport(ratio=0.99)


def test_the_pages_fit_a_phone(visit, report, replays):
    for path in (report, replays[1]):
        assert visit(path, width=360).evaluate("document.documentElement.scrollWidth") == 360


@pytest.fixture(scope="module")
def rivals(tmp_path_factory):
    variants = {"as published": {}, "more energy to start": {"start_energy": 9}, "cheaper doubles": {"double_cost": 3}}
    experiment = {"game": "tembo", "games": 40, "policy": "novice", "keep_moves": 0, "variants": variants}
    return tembo_sim.run(experiment, tmp_path_factory.mktemp("rivals"), progress=False).folder / "report.html"


@pytest.mark.parametrize("width", [390, 1280])
def test_the_tables_of_findings_show_every_column(visit, rivals, width):
    tables = visit(rivals, width).locator(".section .scroller")
    assert tables.evaluate_all("all => all.map(one => one.scrollWidth - one.clientWidth)") == [0, 0]


def test_the_viewer_steps_by_key_slider_and_button(visit, replays):
    (game, other), path = replays
    page, positions, last = visit(path), game.positions(), len(game.moves)
    words = game.match.game.notation.move_words

    def expect_move(number):
        expect(page.locator("output")).to_have_text(f"{number} / {last}")
        expect(page.locator(".viewer-words")).to_contain_text(words(positions[number - 1], game.moves[number - 1]))
        cards = game.match.game.views.view(positions[number], 0).cards_left
        expect(page.locator(".viewer-table")).to_contain_text(f"Deck{cards} cards")

    for key in ("ArrowLeft", "ArrowRight", "ArrowRight", "ArrowRight", "ArrowLeft"):
        page.keyboard.press(key)
    expect_move(2)
    page.get_by_role("slider").fill("7")
    page.keyboard.press("ArrowRight")
    expect_move(8)
    page.get_by_role("button", name="Previous move").click()
    expect_move(7)
    page.get_by_role("slider").fill(str(last - 1))
    page.get_by_role("button", name="Play").click()
    expect_move(last)
    expect(page.locator(".viewer-play")).to_have_text("Play")
    page.get_by_role("combobox").select_option(index=1)
    expect(page.locator("output")).to_have_text(f"0 / {len(other.moves)}")


def test_the_address_and_back_follow_the_viewer(visit, replays):
    (game, other), path = replays
    page = visit(path)

    def expect_at(address, number, replay):
        expect(page).to_have_url(path.as_uri() + address)
        expect(page.locator("output")).to_have_text(f"{number} / {len(replay.moves)}")
        expect(page.locator("option:checked")).to_contain_text(f"cell {replay.row['cell']}")

    for number in (3, 5):
        page.get_by_role("slider").fill(str(number))
        expect_at(f"#game-1-move-{number}", number, game)
    page.get_by_role("combobox").select_option(index=1)
    expect_at("#game-2", 0, other)
    page.get_by_role("button", name="Next move").click()
    expect_at("#game-2-move-1", 1, other)
    page.reload()
    expect_at("#game-2-move-1", 1, other)
    page.go_back()
    expect_at("#game-1-move-5", 5, game)
    page.go_back()
    expect_at("", 0, game)
    page.go_forward()
    expect_at("#game-1-move-5", 5, game)


def test_a_phone_shows_the_whole_last_sentence(visit, replays):
    page = visit(replays[1], width=320)
    page.locator("#viewer li").last.click()
    words = page.locator(".viewer-words")
    expect(words).to_contain_text("The team loses.")
    assert words.evaluate("words => words.scrollHeight <= words.clientHeight")
    expect(words).to_be_in_viewport(ratio=1)
