"""Choosing moves and finding stored games, in a real browser."""

import json

import pytest
from playwright.sync_api import expect

import tembo_sim
from tests.browser import needs_chromium
from tests.engine.kit.games import EXAMPLES
from tests.workbench.test_browser import browser, middle, named, press, visit  # noqa: F401

pytestmark = needs_chromium


@pytest.fixture
def at_table(visit, opened):  # noqa: F811
    def sit(game, people, **settings):
        bench = opened(json.dumps({"game": game, "games": 1, "policy": "random", "settings": settings}))
        bench.do("play/start", people=dict.fromkeys(people, ""), deal=0)
        page = visit(bench)
        page.click("#play-tab")
        return bench, page

    return sit


def test_a_card_is_bought_by_a_click_on_it(at_table):
    _, page = at_table(f"{EXAMPLES}/deck_builder.py:DeckBuilder", [0])
    page.mouse.click(*middle(page.locator(".panels text", has_text="Estate").first))
    expect(page.locator(".log li[value='1']")).to_contain_text("Seat 0 buys Estate")


def test_a_tile_is_shifted_only_once_both_cells_are_chosen(at_table):
    bench, page = at_table("bumuntu", [0, 1], players=2)

    def count(kind):
        return sum(kind in offer["words"] for offer in bench.game["offers"])

    while count("shifts the") < 100:
        offers = bench.game["offers"]
        liked = [
            offer for offer in offers if "Tarantula" in json.dumps([bench.game["steps"][at] for at in offer["steps"]])
        ]
        bench.do("play/move", move=(liked or offers)[-1]["move"])
    made, last = len(bench.game["log"]), bench.game["offers"][-1]
    expect(page.locator(".log li")).to_have_count(made)
    expect(page.locator(".asked button")).to_have_count(2)
    page.mouse.click(*middle(page.locator(".target").first))
    press(page, "Escape")
    page.mouse.click(*middle(page.locator(".target").last))
    expect(page.locator(".question")).to_contain_text("to which cell")
    assert len(bench.game["log"]) == made
    page.mouse.click(*middle(page.locator(".target").last))
    expect(page.locator(".log li")).not_to_have_count(made)
    assert bench.game["log"][made] == f"{last['words']}."


def test_the_place_among_stored_games_is_kept_and_play_goes_on_at_the_seat_to_move(visit, opened, file):  # noqa: F811
    bench = opened("game: bumuntu\ngames: 3\npolicy: random\nsettings: {turn_cap: 4}\n")
    tembo_sim.run(file, "results/study", report=False, jobs=1)
    page = visit(bench)
    page.click("#play-tab")
    page.click("#stored-tab")
    expect(page.locator(".stepper output")).to_contain_text("0 of")
    with page.expect_response("**/play/stored_position"):
        page.select_option("#stored-games", index=2)
    page.wait_for_function("() => sessionStorage.getItem('stored-place').includes('[0,2,0]')")
    named(page, "Next move").click()
    expect(page.locator(".stepper output")).to_contain_text("1 of")
    page.reload()
    expect(page.locator(".stepper output")).to_contain_text("1 of")
    expect(page.locator("#stored-games")).to_have_value("2")
    page.click("#play-from-here")
    expect(page.locator("#about")).to_contain_text("deal 2")
    assert bench.game["seat"] == 1 and len(bench.game["log"]) == 1
    assert [seat["player"] == "hand" for seat in bench.game["seats"]][:2] == [False, True]
