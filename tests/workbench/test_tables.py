"""A game's own table of components, edited in the workbench."""

import pytest
from playwright.sync_api import expect

from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.reading import read_experiment
from tests.browser import PATIENCE, chromium, needs_chromium
from tests.facts import says
from tests.own_cards import CARDS, write_fair


@pytest.fixture(autouse=True)
def compiled(file):
    """Compile this game in place of Tembo, before any wait with a limit begins."""
    play_experiment(read_experiment(write_fair(file.parent)), jobs=1)


def rows(bench):
    return dict(bench.study["forms"]["tables"][0]["rows"])


def test_cells_are_edited_undone_and_saved(file, opened):
    write_fair(file.parent, "sweep:\n  cards.Hut.cost: [1, 2]\n")
    bench = opened(None)
    bench.do("study/look_at", axis="cards.Hut.cost", place=1)
    bench.set(**{"cards.Farm.points": "9"})
    bench.make({"panel": "tables", "table": "cards", "name": "St. Mary"})
    bench.set(**{"cards.St. Mary.kind": "church", "cards.Hut.cost": "4"})
    bench.set(**{"cards.Tower.count": "0"})
    assert "2.5" in bench.ask("study/set", values={"cards.Farm.cost": "2.5"})["problem"]
    bench.do("study/go", steps=-1)
    shown = rows(bench)
    assert list(shown.values()) == [[8, "house", 4, 1], [6, "house", 3, 9], [2, "fort", 5, 0], [1, "church", 0, 0]]
    assert says(" ".join(bench.study["changes"]), "cards.Hut.cost 4 ... Farm ... 9 ... 4 ... St. Mary")
    bench.do("study/save")
    cards = read_experiment(file).cells[-1].setup.components.cards
    assert {name: list(cells.values()) for name, cells in cards.items()} == shown
    assert (file.parent / "cards.csv").read_text() == CARDS

    (file.parent / "cards.csv").write_text(CARDS.replace("fort,5", "fort,12"))
    assert rows(bench)["Tower"][2] == 12


@needs_chromium
def test_a_cell_is_typed_in_the_browser(file, opened):
    write_fair(file.parent)
    bench = opened(None)
    with chromium() as browser:
        page, errors = browser.new_page(viewport={"width": 1366, "height": 800}), []
        page.set_default_timeout(PATIENCE)
        page.on("pageerror", lambda error: errors.append(error))
        page.goto(bench.address)
        expect(page.locator("#deals")).to_be_visible()
        page.get_by_role("button", name="Pin").first.click()
        cost = page.get_by_label("Farm's cost", exact=True)
        cost.fill("2")
        cost.press("Enter")
        expect(cost).to_have_attribute("title", "was 3")
        page.get_by_label("New row").fill("<b>Inn</b>")
        page.get_by_role("button", name="Add", exact=True).click()
        expect(page.get_by_role("rowheader", name="<b>Inn</b>")).to_be_visible()
        for _ in range(2):
            page.locator("#undo").click()
        expect(cost).to_have_value("3")
    assert errors == []
