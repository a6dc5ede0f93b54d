import re
import shutil

import openpyxl
import polars as pl
import pytest

import tembo_sim
from tembo_sim import analysis
from tembo_sim.analysis.core.selection import Sample
from tembo_sim.report import Chart, causes_chart, write_report
from tembo_sim.report.page import sections
from tembo_sim.report.page.example_games import typical_games
from tembo_sim.report.page.headline import headline
from tests.facts import says


@pytest.fixture
def page_of(monkeypatch, tmp_path):
    """The page without its charts, which are most of its cost."""
    monkeypatch.setattr(Chart, "svg", lambda chart: "<svg></svg>")
    return lambda results, **options: write_report(results, tmp_path / "page.html", **options).read_text("ascii")


def part(page, name):
    return re.sub(r"\s+", " ", re.sub(r"<[^>]+>", " ", re.search(rf'id="{name}".*?</section>', page, re.S)[0]))


def shown(results, **options):
    return {section.name: section for section in sections.sections(results, **options)}


@pytest.mark.parametrize(
    ("keys", "names"),
    [
        ({}, "causes timing"),
        ({"settings": {"goal": 0}}, "timing"),
        ({"sweep": {"goal": [20]}, "plays": 3, "policy": "random"}, "causes timing luck"),
        ({"sweep": {"goal": [16, 20]}}, "win-rate causes timing knobs"),
        ({"sweep": {"goal": [900, 1000]}}, "win-rate causes timing"),
        (
            {"sweep": {"goal": [16, 20], "rounds": [7, 8], "policy": ["random", "careful"]}},
            "win-rate settings comparison causes timing knobs",
        ),
    ],
)
def test_the_charts_suit_the_axes(play, keys, names):
    assert list(shown(play(**keys))) == names.split()


def test_it_opens_with_the_findings_and_ends_with_what_is_assumed(play, page_of):
    results = play()
    page, row = page_of(results), results.summary().row(0, named=True)
    assert re.findall(r'<section id="(\w+)"', page) == ["played", "findings", "replays", "table", "method", "assumed"]
    rate, low, high = (f"{row[name]:.1%}" for name in ("win_rate", "win_rate_low", "win_rate_high"))
    assert f"the team wins. {rate} ({low} to {high})" in part(page, "findings")
    busts = row["outcome_bust"] / (1 - row["win_rate"])
    assert page.count(f"cause of loss is &#34;bust&#34;, with {busts:.1%} of losses") == 1
    assert "goal = 20 (points to reach)" in part(page, "assumed")
    assert "careful &#8211; gambles only while" in part(page, "played")


def test_a_value_that_the_user_set_is_not_assumed(grid, page_of):
    assert says(part(page_of(grid), "assumed"), "No number ... assumed")


def test_a_competitive_report_asks_about_seats_and_policies(rivals, play, page_of):
    assert list(shown(rivals)) == ["policies", "seats", "timing", "score", "margin"]
    page = page_of(rivals)
    assert says(part(page, "findings"), "clearest edge ... recall(p=1)")
    assert "seat 1 wins" in part(page, "table")
    assert "team" not in part(page, "findings")
    alike = play(
        game="tembisa-memory",
        settings=rivals.experiment.document["settings"],
        policy=[{"name": "recall", "p": 0}, "random"],
    )
    assert shown(alike)["policies"].finding.startswith("No policy clearly wins")


@pytest.mark.parametrize("lost", ["one cell", "all"])
def test_a_partial_run_says_so(play, tmp_path, page_of, lost):
    folder = play(sweep={"goal": [16]}).folder
    first = set((folder / "games").iterdir())
    tembo_sim.run(dict(tembo_sim.load(folder).experiment.document, sweep={"goal": [16, 20]}), folder, report=False)
    for path in first if lost == "one cell" else list((folder / "games").iterdir()):
        path.unlink()
    page = page_of(tembo_sim.load(folder), full=True)
    assert f"partial: {200 if lost == 'one cell' else 0} of 400 games" in page
    assert " 16 0* " in part(page, "table")
    assert ("No game has finished yet." in page) == (lost == "all")


def test_a_large_run_answers_the_lesser_questions_from_its_first_deals(grid, monkeypatch):
    monkeypatch.setattr(sections, "QUICK_GAMES", 300)
    quick, full = shown(grid), shown(grid, full=True)
    assert "first 50 deals" in quick["knobs"].reading
    assert quick["knobs"].table["games"].sum() * 4 == full["knobs"].table["games"].sum()
    assert full["knobs"].table.equals(analysis.swept_knobs(grid))
    assert quick["win-rate"].table["games"].sum() == grid.games_stored
    assert "first" not in quick["win-rate"].reading + full["knobs"].reading


@pytest.mark.parametrize("keep_moves", [0, 1, 20])
def test_each_outcome_has_a_typical_game(play, keep_moves):
    results = play(keep_moves=keep_moves, sweep={"goal": [18, 22]})
    games, excuses = typical_games(results)
    assert [game.row["outcome"] for game in games] == ["won", "fell_short", "bust"]
    assert {game.kept for game in games} == {keep_moves > 0}
    assert not excuses
    if keep_moves == 20:
        busts = results.games.filter(outcome="bust").collect()
        median, early = busts["turns"].quantile(0.5, "lower"), busts.filter(pl.col("deal") < keep_moves)["turns"]
        assert abs(games[-1].row["turns"] - median) <= (early - median).abs().min()


def test_a_very_long_game_is_left_to_the_replay_command(play, page_of):
    page = page_of(play(games=2, settings={"rounds": 700, "goal": 0}))
    assert says(part(page, "replays"), "700 moves ... too many")
    assert "--where cell=0 --where deal=0" in page


def test_the_command_saves_the_charts_and_tables(command, play, tmp_path):
    folder = shutil.copytree(play().folder, tmp_path / "my run é")
    done = command("report", folder, "--charts", "--tables")
    assert (done.status, done.out.splitlines()) == (0, [str(folder / n) for n in ("report.html", "charts", "tables")])
    assert {path.name for path in (folder / "charts").iterdir()} == {
        "causes.png",
        "causes.svg",
        "timing.png",
        "timing.svg",
    }
    assert openpyxl.load_workbook(folder / "tables" / "tables.xlsx").sheetnames == ["summary", "causes", "timing"]
    assert pl.read_csv(folder / "tables" / "summary.csv")["win_rate"].equals(
        tembo_sim.load(folder).summary()["win_rate"]
    )


def test_the_command_refuses_bad_input_and_spoils_nothing(command, grid, tmp_path):
    assert command("report", tmp_path / "absent").status == 2
    manifest = (grid.folder / "run.json").read_bytes()
    done = command("report", grid.folder, "--out", grid.folder / "run.json")
    assert (done.status, (grid.folder / "run.json").read_bytes()) == (2, manifest)
    assert "saved as .html" in done.err


def test_a_caution_sets_its_command_as_code_and_the_rest_as_text(grid, page_of, monkeypatch):
    monkeypatch.setattr(
        "tembo_sim.report.page.build.cautions", lambda _: ["<b> is new. `tembo-sim train <x>` refits it."]
    )
    assert "&lt;b&gt; is new. <code>tembo-sim train &lt;x&gt;</code> refits it." in page_of(grid)


@pytest.fixture(scope="module")
def contest(play):
    variants = {"base": {}, "easy": {"head_start": 4}}
    return play(variants=variants, sweep={"policy": ["random", "careful"], "goal": [16, 20]})


def test_each_variant_and_bot_has_its_own_headline(contest, page_of):
    findings = part(page_of(contest), "findings")
    rates = contest.summary().group_by("variant", "policy").agg(pl.mean("win_rate"))
    figures = dict(re.findall(r"(\w+, \w+) ([\d.]+)% \(", findings.partition("In brackets")[0]))
    assert {name: float(rate) / 100 for name, rate in figures.items()} == pytest.approx(
        {f"{variant}, {policy}": rate for variant, policy, rate in rates.rows()}, abs=0.0006
    )


def test_no_section_averages_variants_or_bots(contest):
    found, base = shown(contest), contest.summary().filter(variant="base")
    bot = base.group_by("policy").agg(pl.mean("win_rate")).sort((pl.col("win_rate") - 0.5).abs())["policy"][0]
    for name in ("win-rate", "causes"):
        assert {"variant", "policy"} <= {*found[name].table.columns}
    assert found["comparison"].about == f"For {bot} only"
    assert found["timing"].about == found["knobs"].about == f"For base, {bot} only"
    assert found["timing"].table["games"].sum() == 400
    step = base.filter(policy=bot)["win_rate"].diff()[1]
    assert found["knobs"].table["effect"].item() == pytest.approx(step)


def test_an_unfinished_run_draws_like_cells_only(play):
    results = play(sweep={"policy": ["random", "careful"], "goal": [16, 20]})
    stopped = Sample(results.experiment, results.games.filter(pl.col("cell") < 3))
    busts = results.summary().filter(goal=16)["outcome_bust"].to_list()
    shares = causes_chart(stopped, by="policy").table
    assert shares.filter(outcome="bust")["share"].to_list() == pytest.approx(busts)
    assert "leaves out goal 20" in shares["caveat"][0]
    assert [figure.outcomes["bust"] for figure in headline(stopped).figures] == pytest.approx(busts)
    assert "leaves out goal 20" in headline(stopped).caption
    assert "averaged" not in headline(stopped).caption


def test_several_differences_and_causes_go_in_tables(hostile):
    found, summary = shown(hostile), hostile.summary()
    assert [row["difference"] for row in found["comparison"].details.rows] == pytest.approx(
        (summary["win_rate"][1:] - summary["win_rate"][0]).to_list()
    )
    assert f'The largest change comes with "{summary["variant"][-1]}".' in found["comparison"].finding
    busts = summary["outcome_bust"] / (1 - summary["win_rate"])
    assert [row["bust"] for row in found["causes"].details.rows] == pytest.approx(busts.to_list())


@pytest.mark.parametrize(("name", "start"), [("a.HTML", "<!doctype"), ("a.jsonl", "{"), ("a.txt", "Cell 0")])
def test_a_replay_takes_its_format_from_the_files_ending(command, grid, tmp_path, name, start):
    assert command("replay", grid.folder, "--out", tmp_path / name).status == 0
    assert (tmp_path / name).read_text().startswith(start)
