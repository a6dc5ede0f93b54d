from xml.etree import ElementTree

import numpy as np
import polars as pl
import pytest
from matplotlib.colors import to_hex

from tembo_sim import InputError, analysis, report
from tembo_sim.report.charts import heat_map, interval_chart, line_chart, stacked_chart
from tembo_sim.report.charts.intervals import MOST_ROWS
from tembo_sim.report.formatting import amount
from tembo_sim.report.palette import outcome_colours
from tests.report.hostile import HOSTILE


def texts(chart):
    return [node.text for node in ElementTree.fromstring(chart.svg()).iterfind(".//{*}text")]


def bars(axes):
    """By colour and place: the bottom and the top."""
    return {
        (to_hex(bars.get_facecolor()[0]), round(path.vertices[:4, 0].mean())): tuple(path.vertices[:2, 1])
        for bars in axes.collections
        for path in bars.get_paths()
    }


def test_the_heat_map_has_each_cells_win_rate_in_its_square(grid):
    axes = report.mean_chart(grid).figure().axes[0]
    assert (axes.get_ylabel(), axes.get_xlabel()) == ("head start", "goal")
    np.testing.assert_allclose(axes.collections[0].get_array(), grid.summary()["win_rate"].to_numpy().reshape(2, 3))


def test_the_stacks_are_each_cells_causes_in_the_outcomes_colours(grid):
    colours = outcome_colours(grid.experiment.game)
    panels = report.causes_chart(grid).figure().axes
    assert [axes.get_title("left") for axes in panels] == ["head start 0", "head start 3"]
    for axes, cells in zip(panels, grid.summary().partition_by("head_start"), strict=True):
        expected = {}
        for place, (short, bust) in enumerate(cells.select("outcome_fell_short", "outcome_bust").rows()):
            expected[colours["fell_short"], place] = (0, short)
            expected[colours["bust"], place] = (short, short + bust)
        assert bars(axes) == {key: pytest.approx(ends) for key, ends in expected.items() if ends[1] > ends[0]}


def test_each_row_of_stacks_is_as_tall_as_its_bars_on_one_scale():
    table = pl.DataFrame({"bot": ["a", "b", "c"], "map": 1, "level": 1, "part": "x", "share": [0.8, 0.4, 0.02]})
    options = {"title": "", "value_label": "share", "total": "lost"}
    figure = stacked_chart(table, ["bot", "map", "level"], "part", "share", **options).figure()
    figure.draw_without_rendering()
    filled = np.array([share / axes.get_ylim()[1] for axes, share in zip(figure.axes, table["share"], strict=True)])
    heights = filled * [axes.get_position().height for axes in figure.axes]
    assert filled.min() > 0.7
    assert heights / heights[0] == pytest.approx([1, 0.5, 0.3], abs=0.01)
    assert figure.get_supylabel() == "share (low rows enlarged)"


def test_the_causes_keep_bots_apart_and_give_each_cells_numbers(play):
    results = play(sweep={"head_start": [0, 3], "goal": [18, 24], "policy": ["random", "careful"]})
    chart = report.causes_chart(results)
    assert [axes.get_title("left") for axes in chart.figure().axes] == ["random", "careful"]
    tips = [node.text.split("\n") for node in ElementTree.fromstring(chart.svg()).iterfind(".//{*}title")]
    assert {lines[0]: lines[-1] for lines in tips} == {
        f"{policy}, head start {start}, goal {goal}": f"lost: {amount(1 - rate, 'share')}"
        for policy, start, goal, rate in results.summary()["policy", "head_start", "goal", "win_rate"].rows()
    }


def test_an_outcome_keeps_its_colour_when_others_are_absent(play):
    never_won = play(settings={"goal": 1000})
    colours = outcome_colours(never_won.experiment.game)
    strips = report.timing_chart(never_won).figure().axes
    assert [{colour for colour, _ in bars(axes)} for axes in strips] == [{colours["fell_short"]}, {colours["bust"]}]


def test_the_timing_chart_spreads_each_outcome_over_its_turns(grid):
    busts = grid.games.filter(outcome="bust").collect()["turns"]
    axes = report.timing_chart(grid).figure().axes[2]
    assert axes.get_title("left") == f"bust: {len(busts)} games, median turn {busts.quantile(0.5, 'lower'):.0f}"
    shares = dict(busts.value_counts(normalize=True).rows())
    assert {turn: top for (_, turn), (_, top) in bars(axes).items()} == pytest.approx(shares)


def test_of_many_axes_the_charts_take_the_two_that_matter(play):
    results = play(sweep={"players": [1, 2], "goal": [14, 24], "head_start": [0, 4]})
    assert report.mean_chart(results).title == "Win rate by goal and head start"
    assert report.causes_chart(results, by="players").title == "Causes of loss by players"
    with pytest.raises(InputError, match="Did you mean 'goal'"):
        report.mean_chart(results, by=["gaol"])
    with pytest.raises(InputError, match="two axes"):
        report.causes_chart(results, by=results.experiment.axes)


def test_policies_along_a_number_are_lines(play):
    results = play(sweep={"goal": [14, 18, 22], "policy": ["random", "careful"]})
    lines = report.mean_chart(results).figure().axes[0].lines
    rates = results.summary().partition_by("policy", maintain_order=True)
    assert [line.get_ydata().tolist() for line in lines] == [
        pytest.approx(part["win_rate"].to_list()) for part in rates
    ]


def test_of_too_many_rows_the_extremes_are_shown():
    values = np.random.default_rng(1).permutation(1000) / 1000
    table = pl.DataFrame({"name": [f"n{value}" for value in values], "mean": values, "low": values, "high": values})
    axes = interval_chart(table, "name", "mean", title="Many").figure().axes[0]
    ranked = np.sort(values)[::-1].tolist()
    assert axes.lines[0].get_xdata().min() == 0
    assert sorted(axes.lines[0].get_xdata(), reverse=True) == ranked[: MOST_ROWS // 2] + ranked[-MOST_ROWS // 2 :]


def test_a_dense_heat_map_stays_small():
    table = pl.DataFrame(
        {"x": np.arange(10_000) % 100, "y": np.arange(10_000) // 100, "rate": np.linspace(0, 1, 10_000)}
    )
    assert len(heat_map(table, "x", "y", "rate", title="Dense").svg()) < 200_000


def test_names_stay_text_in_labels_and_legends():
    table = pl.DataFrame({"variant": [*HOSTILE, "a\x00b"], "x": 1, "mean": 0.5, "low": 0.4, "high": 0.6})
    shown = texts(line_chart(table, "x", "mean", title="<b>$x$</b>", group="variant"))
    assert {*HOSTILE, "a\ufffdb", "<b>$x$</b>"} <= set(shown)


def test_a_run_with_no_losses_has_a_chart_that_says_so(play):
    assert "Nothing to show" in texts(report.causes_chart(play(settings={"goal": 0})))


def test_a_chart_is_saved_by_its_ending(grid, tmp_path):
    chart = report.mean_chart(grid, by="goal")
    assert chart.save(tmp_path / "new" / "a.PNG").read_bytes().startswith(b"\x89PNG")
    assert chart.save(tmp_path / "a.svg").read_text(encoding="utf-8") == chart._repr_svg_()
    with pytest.raises(InputError, match=r"\.png or \.svg"):
        chart.save(tmp_path / "a.gif")


@pytest.mark.parametrize(
    ("value", "unit", "written"),
    [
        (0, "share", "0%"),
        (0.00001, "share", "<0.1%"),
        (0.99999, "share", ">99.9%"),
        (0.412, "share", "41.2%"),
        (-0.041, "points", "\N{MINUS SIGN}4.1"),
        (-0.00001, "points", "0.0"),
        (1234.5, "number", "1,234"),
        (None, "number", ""),
    ],
)
def test_numbers_are_not_rounded_to_never_or_always(value, unit, written):
    assert amount(value, unit) == written


def dots(chart):
    return sorted(x for line in chart.figure().axes[0].lines if line.get_marker() == "o" for x in line.get_xdata())


@pytest.mark.parametrize(
    ("run", "question", "chart", "column"),
    [
        ("hostile", analysis.compare, report.compare_chart, "difference"),
        ("grid", analysis.ranking, report.ranking_chart, "mean"),
        ("grid", analysis.swept_knobs, report.effects_chart, "effect"),
        ("grid", analysis.usage, report.usage_chart, "per_game"),
        ("rivals", analysis.seats, report.seats_chart, "mean"),
    ],
)
def test_a_questions_chart_has_a_dot_for_each_row(request, run, question, chart, column):
    table = question(request.getfixturevalue(run))
    assert dots(chart(table)) == pytest.approx(sorted(table[column]))


def test_rows_with_one_name_get_a_line_each():
    table = pl.DataFrame({"context": "", "kind": ["best", "best", "typical"], "mean": 0.5, "low": 0.4, "high": 0.6})
    labels = report.setups_chart(table).figure().axes[0].get_yticklabels()
    assert [label.get_text() for label in labels] == ["best 1", "best 2", "typical"]


def test_many_rankings_are_a_heat_map(play):
    table = analysis.ranking(play(sweep={"goal": [24, 16], "players": [1, 2], "policy": ["random", "careful"]}))
    axes = report.ranking_chart(table).figure().axes[0]
    assert [label.get_text() for label in axes.get_yticklabels()] == ["goal 16", "goal 24"]
    assert sorted(axes.collections[0].get_array().flat) == sorted(table["mean"])


def test_the_timeline_has_a_panel_for_each_gauge_and_the_map_a_square_for_each_area(savanna):
    timeline, places = analysis.timeline(savanna), analysis.places(savanna)
    energy = report.timeline_chart(timeline).figure().axes[0]
    assert energy.get_title("left") == "energy"
    assert energy.lines[0].get_ydata().tolist() == timeline.filter(gauge="energy")["mean"].to_list()
    squares = report.places_chart(places).figure().axes[0].collections[0]
    assert sorted(squares.get_array()) == sorted(places["per_game"])


def test_long_labels_keep_the_end_by_which_they_differ():
    names = [f"{'a long name, ' * 9}seat {seat}" for seat in (0, 1)]
    table = pl.DataFrame({"name": names, "mean": 0.5, "low": 0.4, "high": 0.6})
    labels = interval_chart(table, "name", "mean", title="Long").figure().axes[0].get_yticklabels()
    assert [label.get_text()[-6:] for label in labels] == ["seat 0", "seat 1"]
