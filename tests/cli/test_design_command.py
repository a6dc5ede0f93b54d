from tembo_sim import analysis
from tembo_sim.experiment.reading import read_experiment
from tests.analysis.samples import played

EXPERIMENT = """
game: tembo
games: 20
policy: novice
settings: {support: 5, journey: "<b>"}
components:
  cards: {drop: [49]}
  journeys: {"<b>": {lioness: [1, 1], map: ".DD/.11/.11/s22/S22"}}
"""
QUICK = ("--tolerance", "45%", "--candidates", 6, "--proposals", 1, "--second-policy", "random", "--jobs", 1)


def test_design_writes_an_experiment_and_a_page_and_replaces_neither_unasked(command, tmp_path):
    file, out, page = (tmp_path / name for name in ("mine.yaml", "new.yaml", "new.html"))
    file.write_text(EXPERIMENT)
    arguments = "design", file, "--target", "55%", "--boards", 3, "--out", out, *QUICK
    page.write_text("mine")
    status, _, said = command(*arguments)
    assert (status, page.read_text(), out.exists()) == (2, "mine", False)
    assert page.name in said

    page.unlink()
    status, printed, _ = command(*arguments)
    (cell,) = (written := read_experiment(out)).cells
    journey = cell.setup.components.journeys[cell.setup.settings.journey]
    assert (status, len(cell.setup.components.cards), cell.setup.settings.support) == (0, 49, 5)
    assert ("3" in journey.map, journey.lion, "map: |" in out.read_text()) == (True, None, True)
    rate = f"{analysis.pooled(played(written))['mean'][0]:.1%}"
    assert f"novice wins {rate} on {cell.setup.settings.journey}" in printed.replace("\n", " ")
    assert f'aria-label="Journey {cell.setup.settings.journey}"' in page.read_text()
    assert command(*arguments).status == 2


def test_the_page_of_an_edit_keeps_a_journey_s_name_as_text(command, tmp_path):
    (file := tmp_path / "mine.yaml").write_text(EXPERIMENT)
    out, chart = tmp_path / "new.yaml", tmp_path / "chart.svg"
    assert command("design", file, "--edit", "--target", "55%", "--out", out, "--chart", chart, *QUICK).status == 0
    page = out.with_suffix(".html").read_text()
    assert "Journey &lt;b&gt;" in page
    assert "ourney <b>" not in page
    assert chart.exists()
