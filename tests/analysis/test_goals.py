"""Games are judged by what their seats play for."""

from pathlib import Path

import polars as pl
import pytest

import tembo_sim
from tembo_sim import analysis
from tembo_sim import gamekit as kit
from tembo_sim.cli.summary_text import summary_text
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.report.page.headline import headline
from tembo_sim.report.page.sections import sections
from tests.analysis.samples import played

KUHN = Path(__file__).with_name("kuhn.py")
BEST = f"{KUHN}:equilibrium"


def stored_kuhn(folder, **keys):
    tembo_sim.run({"game": f"{KUHN}:Kuhn"} | keys, folder, jobs=1, report=False, progress=False)
    return tembo_sim.load(folder)


def test_the_first_seat_of_kuhn_poker_loses_an_eighteenth(tmp_path):
    run = stored_kuhn(tmp_path, policy=BEST, games=40_000)
    table, summary = analysis.seats(run), run.summary().row(0, named=True)
    first = table.row(0, named=True)
    assert first["low"] < -1 / 18 < first["high"] < 0
    assert first["verdict"] == "unfair"
    assert "seat 1 has" in analysis.describe_seats(table)
    assert summary["mean_score_0"] == pytest.approx(first["mean"]) == analysis.pooled(run)["mean"].item()
    assert headline(run).figures[0].mean == f"{first['mean']:.2f}"
    assert f"{first['mean']:.2f}" in summary_text(run)


def test_a_line_up_is_judged_by_its_scores(tmp_path):
    run = stored_kuhn(tmp_path, policy=[BEST, "random"], games=3000)
    own = pl.when(pl.col("policy_0") == "random").then("score_1").otherwise("score_0")
    mean = run.games.select(own.mean()).collect().item()
    assert mean > 0
    assert analysis.skill_gain(run)["gain"].item() == pytest.approx(mean)
    assert run.policy_shares()["mean_score"].to_list() == pytest.approx([mean, -mean])
    assert f"{mean:.2f}" in summary_text(run).splitlines()[-2]
    finding = next(section.finding for section in sections(run) if section.name == "policies")
    assert "equilibrium" in finding and f"{mean:.2f}" in finding


class Penalties(kit.SimpleGame):
    outcomes = {"done": "each seat has moved"}  # noqa: RUF012
    minimise, players, compiled = "score", 2, False
    score = kit.Number(per_seat=True)

    def moves(self):
        self.offer(self.take, 1)
        self.offer(self.take, 3)

    @kit.move
    def take(self, points):
        self.score[self.seat] = points + 5 * self.seat
        if self.seat:
            self.end("done")
        else:
            self.next_turn()


def test_the_lowest_score_is_best_where_it_is_played_for():
    run = played(build_experiment({"game": Penalties, "games": 40, "policy": "random"}))
    assert "unfair: seat 0 has" in analysis.describe_seats(analysis.seats(run))
    assert analysis.spreads(run).filter(measure="score")["p90"].item() == 3


class Chores(kit.SimpleGame):
    outcomes = {"won": "none is left", "lost": "some are left"}  # noqa: RUF012
    cooperative, minimise, players, compiled = True, "left", 1, False
    hands = kit.setting(1, "helping hands", ge=0, le=9)
    left = kit.Number("chores left")

    def moves(self):
        self.offer(self.work, 0)
        self.offer(self.work, 1)

    @kit.move
    def work(self, extra):
        self.left = 20 - self.hands - extra
        self.end("lost")


def test_a_team_that_never_wins_is_judged_by_what_it_keeps_low():
    document = {"game": Chores, "games": 30, "policy": "random"}
    run = played(build_experiment(document | {"sweep": {"hands": [1, 4, 8]}}))
    assert analysis.ranking(run)["name"].to_list() == ["8", "4", "1"]
    assert analysis.compare(run)["difference"].to_list() == pytest.approx([-3, -7])
    assert analysis.difficulty(run, 17, "hands")["value"].item() == 4
    assert analysis.knobs(document, jobs=1)["effect"].item() == pytest.approx(-1)
    assert analysis.difficulty(run, "50%", "hands")["measure"].item() == "won"
