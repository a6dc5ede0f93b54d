"""A designer's jobs in a real browser. Every test fails on a script error, a dialog or a request to another address."""

import json
import re

import pytest
from playwright.sync_api import expect

from tembo_sim.experiment.reading import read_experiment
from tests.browser import PATIENCE, chromium, needs_chromium
from tests.report.hostile import HOSTILE
from tests.workbench.client import SMALL
from tests.workbench.test_editing import CARD_TABLE

pytestmark = needs_chromium


@pytest.fixture(scope="module")
def browser():
    with chromium() as started:
        yield started


@pytest.fixture
def visit(browser, opened):
    context, trouble = browser.new_context(), []
    context.set_default_timeout(PATIENCE)

    def go(bench, width=1366):
        page = context.new_page()
        page.set_viewport_size({"width": width, "height": 900})
        page.on("console", lambda message: "ERR_CONNECTION" in message.text or trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(error))
        page.on("dialog", lambda dialog: (trouble.append(dialog.message), dialog.dismiss()))
        page.on("request", lambda request: request.url.startswith(bench.address) or trouble.append(request.url))
        page.goto(bench.address)
        expect(page.locator("#deals")).to_be_visible()
        return page

    yield go
    context.close()
    assert trouble == []


def named(page, name):
    return page.get_by_role("button", name=name, exact=True)


def middle(locator):
    box = locator.bounding_box()
    return box["x"] + box["width"] / 2, box["y"] + box["height"] / 2


def drag(page, name, across, down):
    area, (x, y) = named(page, "lioness").bounding_box()["width"], middle(named(page, name))
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + across * area, y + down * area, steps=3)
    page.mouse.up()


def press(page, *keys):
    for key in keys:
        page.keyboard.press(key)


def saved_setup(page, file):
    press(page, "Control+s")
    expect(page.locator("#save")).to_have_text("Saved")
    return read_experiment(file).cells[0].setup


def test_the_map_by_mouse(visit, opened, file):
    page = visit(opened())
    drag(page, "board 3", 1, 0)
    expect(page.locator(".map .problem")).to_have_text("Two boards would overlap.")
    drag(page, "lioness", 0, -1)
    expect(page.locator("#changes")).to_contain_text("the lioness starting")
    expect(page.locator("#headline")).to_contain_text("Unedited")
    expect(page.locator("#losses rect").first).to_be_attached()
    drag(page, "Start", -1.5, -1.5)
    expect(page.locator("#changes")).to_contain_text("a different map")
    page.click("#undo")
    expect(page.locator("#changes")).not_to_contain_text("a different map")
    page.click("#redo")
    expect(page.locator("#changes")).to_contain_text("a different map")  # or reloading might cancel the request
    page.reload()
    expect(page.locator("#changes")).to_contain_text("a different map")
    journey = saved_setup(page, file).components.journeys["1"]
    assert journey.lioness == (6, 5) and {row[0] for row in journey.map.split()[-2:]} == {"S", "s"}


def test_the_map_a_card_and_a_setting_by_keyboard(visit, opened, file):
    page = visit(opened())
    named(page, "lioness").focus()
    press(page, "ArrowUp", "ArrowLeft", "Enter")
    expect(page.locator("#changes")).to_contain_text("lioness")
    expect(named(page, "lioness")).to_be_focused()
    page.focus("#map-tab")
    press(page, "ArrowRight", "Tab", "ArrowDown", "Enter")
    expect(page.locator("#changes")).to_contain_text("card 0")
    page.focus("#cards-tab")
    press(page, "ArrowRight", "ArrowRight", "Tab", "9", "Enter")
    expect(page.locator("#setting-players-problem")).to_contain_text("from 1 to 5")
    press(page, "Backspace", "2", "Enter")
    expect(page.locator("#changes")).to_contain_text("Sets players to 2.")
    setup = saved_setup(page, file)
    assert (setup.components.journeys["1"].lioness, setup.components.cards[0].face) == ((4, 5), ".o./wBB/wx.")
    assert setup.settings.players == 2


def test_a_tree_takes_two_strokes_and_a_rule_is_read_back(visit, opened, file):
    page = visit(opened())
    page.click("#cards-tab")
    named(page, "green tree").click()
    page.click("#face-0")
    expect(page.locator("#card-problem")).to_contain_text("a tree is two spaces")
    page.click("#card-5")
    page.click("#card-0")
    page.click("#face-1")
    page.click("#footprint-8")
    expect(page.locator("#changes")).to_contain_text("footprint")
    expect(page.locator("#card-problem")).to_be_hidden()

    page.click("#rules-tab")
    page.select_option("#rule-when-0", label="when a tree is eaten")
    page.select_option("#rule-when-0-0", "red")
    page.select_option("#rule-if-0", label="energy")
    page.fill("#rule-effect-0-0", "2")
    sentence = "a red tree is eaten, if energy is below 3, the team gains 2 energy."
    expect(page.locator("#rule-words")).to_contain_text(sentence)
    page.click("#add-rule")
    expect(page.locator(".rules")).to_contain_text(sentence)
    components = saved_setup(page, file).components
    assert (components.cards[0].face, components.footprints[components.cards[0].footprint]) == (
        "GG./xBB/wx.",
        "#../.#./..#",
    )
    assert components.house_rules[0].when == "tree red"


def test_a_half_painted_card_is_not_called_saved_and_writes_back_only_its_strokes(visit, opened, file):
    table = file.parent / "cards.csv"
    table.write_text(CARD_TABLE)
    page = visit(opened(SMALL + "components: {cards: cards.csv}\n"))
    page.click("#cards-tab")
    page.click("#card-20")
    named(page, "green tree").click()
    table.write_text(re.sub(r"(?m)^20,I,[^,]+", "20,I,ooo/ooo/ooo", CARD_TABLE) + "\n")
    expect(page.locator("#face-8")).to_have_accessible_name(re.compile("open"))
    page.click("#face-0")
    expect(page.locator("#left-out")).to_contain_text("card 20")
    page.click("#save")
    expect(page.locator("#refusal")).to_contain_text("Not saved: card 20")
    expect(page.locator("#save")).to_have_text("Save")

    table.write_text(re.sub(r"(?m)^20,I,[^,]+", "20,II,ooo/ooo/www", CARD_TABLE))
    page.reload()
    page.click("#card-20")
    named(page, "green tree").click()
    page.click("#face-1")
    card = saved_setup(page, file).components.cards[20]
    assert (card.deck, card.face) == ("II", "GGo/ooo/www")
    page.mouse.wheel(0, 300)
    expect(page.locator("#notices")).to_contain_text("cards.csv, row 22")
    expect(page.locator("#notices")).to_be_in_viewport(ratio=1)


def test_a_double_click_or_a_stale_one_removes_no_second_rule(visit, opened, file):
    rules = [{"when": "landmark", "effect": f"gain_energy {amount}"} for amount in range(1, 6)]
    page = visit(opened(SMALL + f"components: {{house_rules: {rules}}}\n"))
    page.click("#rules-tab")
    page.mouse.click(*middle(named(page, "Remove house rule 1")))
    expect(page.locator(".rules li")).to_have_count(4)
    page.mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    page.evaluate("[...document.querySelectorAll('.rules button')].slice(0, 2).forEach((each) => each.click())")
    expect(page.locator("#rules-problem")).to_contain_text("changed")
    assert [rule.effect[-1] for rule in saved_setup(page, file).components.house_rules] == ["3", "4", "5"]


def test_a_redraw_disturbs_no_typing_selection_or_click(visit, opened, file):
    bench = opened()
    page = visit(bench)
    page.fill("#copy-name", "Mine")
    page.click("#settings-tab")
    page.focus("#setting-double_cost")
    press(page, "Shift+Tab", "4", "Tab")
    expect(page.locator("#changes")).to_contain_text("to 4.")
    press(page, "1")
    bench.set(players=2)
    expect(page.locator("#setting-players")).to_have_value("2")
    press(page, "0")
    expect(page.locator("#setting-double_cost")).to_have_value("10")
    page.mouse.move(*middle(page.locator("#pin")))
    with page.expect_response(lambda response: "news" in response.url and "to 10." in response.text()):
        page.mouse.down()
    page.mouse.up()
    expect(page.locator("#pins")).to_have_value("Pin 1")
    expect(page.locator("#copy-name")).to_have_value("Mine")
    assert saved_setup(page, file).settings.double_cost == 10


@pytest.mark.parametrize("width", [1366, 768])
def test_new_figures_and_a_wait_for_the_compiler_move_no_button_of_the_study(visit, opened, monkeypatch, width):
    bench = opened()
    page = visit(bench, width)

    def places():
        return [page.locator(name).bounding_box() for name in ("#discard", "#map-picture", "#pins", "#pin")]

    before = places()
    bench.set(players=2)
    expect(page.locator("#figures")).to_contain_text("Over all levels")
    monkeypatch.setattr("tembo_sim.workbench.jobs.Jobs.compiling", lambda *_: {"steps": 1, "seconds": 2})
    expect(page.locator("#compiling")).to_be_in_viewport(ratio=1)
    assert places() == before
    page.click("#discard")
    expect(page.locator("#changes")).not_to_contain_text("players")
    expect(page.locator("#discard")).to_be_disabled()


def test_a_half_painted_card_outlives_its_tab_and_is_discarded_with_what_was_typed(visit, opened):
    bench = opened()
    page = visit(bench)
    page.click("#cards-tab")
    named(page, "green tree").click()
    page.click("#face-0")
    expect(page.locator("#left-out")).to_contain_text("card 0")
    page.close()
    page = visit(bench)
    expect(page.locator("#left-out")).to_contain_text("card 0")
    page.click("#settings-tab")
    page.fill("#setting-players", "9")
    page.fill("#setting-double_cost", "3")
    expect(page.locator("#left-out")).to_contain_text("Players")
    with page.expect_response("**/study/discard"):
        page.click("#discard")
    expect(page.locator("#save")).to_have_text("Saved")
    expect(page.locator("#left-out")).to_be_empty()
    for name, value in {"players": "3", "double_cost": "5"}.items():
        expect(page.locator(f"#setting-{name}")).to_have_value(value)
        assert bench.setting(name) == value


def test_refusals_and_clashes_stay_in_view_and_a_refused_value_is_not_called_saved(visit, opened, file):
    page = visit(opened())
    page.set_viewport_size({"width": 1000, "height": 500})
    page.click("#settings-tab")
    page.fill("#setting-double_cost", "3")
    page.fill("#setting-players", "9")
    press(page, "Control+s")
    expect(page.locator("#refusal")).to_contain_text("Not saved: Players")
    expect(page.locator("#save")).to_have_text("Save")
    named(page, "Put it back").click()
    expect(page.locator("#save")).to_have_text("Saved")
    expect(page.locator("#setting-players")).not_to_have_value("9")

    page.fill("#setting-double_cost", "7")
    press(page, "Enter")
    expect(page.locator("#changes")).to_contain_text("to 7")
    file.write_text(SMALL + "settings: {double_cost: 11}\n")
    expect(page.locator("#trouble td")).to_have_text(["double cost", "7", "11"])
    press(page, "Control+s")
    for top in (0, 400, 10_000):
        page.evaluate(f"scrollTo(0, {top})")
        for part in ("#trouble", "#refusal"):
            expect(page.locator(part)).to_be_in_viewport(ratio=0.95)


def test_two_tabs_and_the_files_stay_in_step_and_a_dead_server_is_named(visit, opened, file):
    bench = opened()
    one, other = visit(bench), visit(bench)
    one.select_option("#context-journey", "4")
    expect(other.locator("#context-journey")).to_have_value("4")
    file.write_text(SMALL.replace("family", "regulars"))
    expect(one.locator("#context-policy")).to_have_value("regulars")
    again = opened(None)
    expect(one.locator("#offline")).to_contain_text("Your work is kept")
    expect(visit(again).locator("#context-journey")).to_have_value("4")


def test_users_text_stays_text_and_every_panel_fits_a_tablet(visit, opened):
    rules = [{"name": name, "when": "double", "effect": "nothing"} for name in HOSTILE[:1]]
    variants = {name: {"components": {"house_rules": rules}} for name in HOSTILE}
    page = visit(opened(json.dumps({"game": "tembo", "games": 4, "variants": variants})), width=768)
    assert page.locator("#axis-variant option").all_text_contents() == HOSTILE
    for tab in ("map", "cards", "rules", "settings", "suggest", "play", "new"):
        page.click(f"#{tab}-tab")
        assert page.evaluate("document.documentElement.scrollWidth") <= 768, tab
    page.get_by_label("Who plays seat 0").fill(HOSTILE[0])
    page.click("#start")
    expect(page.locator(".turn h3")).to_contain_text(HOSTILE[0])
    assert page.evaluate("document.documentElement.scrollWidth") <= 768
    assert page.locator("img").count() == 0


def test_a_suggestion_is_adopted(visit, opened, monkeypatch):
    monkeypatch.setattr("tembo_sim.workbench.editing.suggestions._CONFIRMING_DEALS", 40)
    page = visit(opened("game: tembo\ngames: 40\nsettings: {start_energy: 1}\n"))
    page.click("#suggest-tab")
    page.select_option("#suggest-kind", "settings")
    page.select_option("#move-0", "start_energy")
    page.fill("#move-0-values", "+6")
    page.fill("#target", "85")
    page.click("#ask")
    named(page, "Use this").first.click()
    expect(page.locator("#changes")).to_contain_text("Sets start energy to 7.")


def test_a_game_by_mouse_and_keyboard_to_its_review_and_on_from_the_middle(visit, opened, file, monkeypatch):
    monkeypatch.setattr("tembo_sim.games.tembo.insight.TemboInsight.review_rollouts", 10)
    page = visit(opened(SMALL + "settings: {players: 1, start_energy: 1}\n"))
    moves = page.locator(".log li")

    def wait_for_a_move(count):
        expect(moves).not_to_have_count(count)
        expect(page.locator("#table")).to_have_attribute("aria-busy", "false")

    page.click("#play-tab")
    page.fill("#deal", "0")
    page.click("#start")
    expect(page.locator("#about")).to_contain_text(re.compile("support 0, journey 1.*deal 0"))
    expect(page.locator("#undo")).to_be_hidden()
    page.locator(".asked button").first.click()
    page.mouse.click(*middle(page.locator(".target").first))
    expect(page.locator(".asked button")).to_have_count(4)  # this card may be rotated
    press(page, "ArrowDown", "Enter")
    wait_for_a_move(0)
    expect(moves.last).to_contain_text("builds card")
    page.click("#take-back")
    expect(moves).to_have_count(0)
    page.click("#hint")
    expect(page.locator(".hinted")).to_be_focused()
    while not named(page, "New game").is_visible():
        count = moves.count()
        page.locator(".asked button").first.focus()
        while page.locator("#table").get_attribute("aria-busy") == "false" and moves.count() == count:
            press(page, "Enter")
        wait_for_a_move(count)
    expect(page.locator(".turn")).to_contain_text("The game was added to study-games.jsonl.")
    named(page, "Review this game").click()
    with page.context.expect_page() as review:
        page.get_by_role("link", name="Open the review").click()
    expect(review.value.locator(".review-finding")).to_contain_text("The team")

    page.click("#stored-tab")
    named(page, "Next move").click()
    expect(page.locator(".stepper output")).to_contain_text("1 of")
    page.click("#play-from-here")
    expect(page.locator("#table .turn h3")).to_have_text("Seat 0 to move")
    expect(moves).to_have_count(1)


def test_a_game_that_reaches_the_cap_on_firings_is_reported(visit, opened, file):
    file.with_name("bot.py").write_text("def stall(view, moves):\n    return moves[-1]\n")
    rules = [{"name": "pass", "ability": "action", "effect": "nothing"}]
    study = {"game": "tembo", "games": 1, "policy": "bot.py:stall", "components": {"house_rules": rules}}
    page = visit(opened(json.dumps(study | {"sweep": {"support": [0]}}, indent=1)))
    expect(page.locator("#figures .notice")).to_contain_text("999")


def test_an_exploit_is_named_and_the_game_that_shows_it_can_be_watched(visit, opened):
    rules = "[{name: pick, ability: action, effect: fruit + 1}, {when: turn_end, if: fruit >= 9, effect: win}]"
    page = visit(opened(f"{SMALL}components: {{counters: {{fruit: {{}}}}, house_rules: {rules}}}\n"))
    expect(page.locator("#figures .problem")).to_contain_text("pick")
    with page.expect_popup() as opening:
        named(page, "Watch such a game").click()
    expect(opening.value.locator("body")).to_contain_text("pick")
