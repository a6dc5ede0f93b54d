import os
import random
import time

import joblib
import polars as pl
import pytest
from polars.testing import assert_frame_equal

import tembo_sim
from tembo_sim.engine.contract.play import StopFlag
from tembo_sim.experiment.execution import scheduler
from tembo_sim.experiment.execution.backends import Threads
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.execution.scheduler import Schedule
from tembo_sim.experiment.execution.worker import Task, Worker
from tembo_sim.experiment.plan.chunks import Chunk, ChunkPlayer
from tembo_sim.experiment.plan.spans import Span
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.experiment.runner import run_experiment
from tests.engine.plugins import bots
from tests.experiment.toys import KEY, TINY_DECK, assert_same_run, memory, rows_of, toy

MIXED = {"policy": ["random", {"name": "recall", "p": 1}, "random"], "settings": {"players": 3}, "plays": 2}
EXPERIMENTS = {
    "tembo": lambda: build_experiment(
        {"game": "tembo", "policy": "random", "games": 211, "sweep": {"support": [0, 5]}}
    ),
    "rotated": lambda: memory(**MIXED),
    "target_error": lambda: toy(policy="random", games=997, plays=3, target_error="3%", sweep={"goal": [0, 14, 22]}),
}


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_results_depend_on_neither_workers_nor_chunk_size(name, tmp_path, monkeypatch):
    experiment = EXPERIMENTS[name]()
    expected = run_experiment(experiment, tmp_path / "expected", jobs=1)
    for jobs, most_games in [(2, 17), (3, 64)]:
        monkeypatch.setattr(scheduler, "MAX_TASK_GAMES", most_games)
        assert_same_run(run_experiment(experiment, tmp_path / str(jobs), jobs), expected)
    assert_frame_equal(play_experiment(experiment, jobs=2), rows_of(expected))


def test_a_cell_does_not_depend_on_the_other_cells_or_deals():
    whole = play_experiment(toy(policy="random")).filter(pl.col("deal").is_between(50, 79), goal=20)
    part = play_experiment(toy(policy="random", sweep={"goal": [20]}), deals=range(50, 80))
    assert len(part) == 30
    assert_frame_equal(part.drop("cell"), whole.drop("cell"))


def test_no_deals_give_an_empty_table_with_every_column():
    empty = play_experiment(toy(), deals=range(0))
    assert empty.is_empty()
    assert empty.schema == play_experiment(toy(games=1)).schema


def test_plays_share_their_deal_and_differ_in_the_policys_luck():
    rows = play_experiment(toy(policy="random", plays=5, games=40, sweep={"rounds": [1]}))
    assert rows["play"].to_list() == [0, 1, 2, 3, 4] * 40
    assert rows.group_by("deal", "gambles").agg(pl.col("points").n_unique())["points"].max() == 1
    assert rows.group_by("deal").agg(pl.col("gambles").n_unique())["gambles"].max() == 2


def test_a_mixed_lineup_is_rotated_through_the_seats():
    rows = play_experiment(memory(**MIXED)).filter(deal=0)
    seats = [[row[f"policy_{seat}"] for seat in range(4)].index("recall(p=1)") for row in rows.to_dicts()]
    assert seats == [1, 2, 0, 1, 2, 0]
    assert rows.select("policy_3", "win_share_3").null_count().row(0) == (6, 6)


def test_the_policy_columns_name_who_really_sat_there():
    rows = play_experiment(
        memory(policy=["random", {"name": "recall", "p": 1}], settings={"deck": {"-1": 8, "-2": 8, "-3": 8, "-4": 8}})
    )
    shares = dict(rows.group_by("policy_0").agg(pl.col("win_share_0").mean()).rows())
    assert shares["recall(p=1)"] > 0.7 > 0.3 > shares["random"]


def test_a_cooperative_team_keeps_its_seats():
    rows = play_experiment(toy(policy=["random", "careful"]))
    assert rows["play"].max() == 0
    assert rows["policy"].unique().to_list() == ["random, careful"]


@pytest.mark.parametrize(
    ("seconds_a_game", "games_a_task"), [(2e-6, scheduler.MAX_TASK_GAMES), (1 / 1024, 256), (1, 1)]
)
def test_tasks_adapt_to_the_speed_of_play(seconds_a_game, games_a_task):
    plan = Schedule(toy(), range(10**7))
    (first,) = plan.take(0.25, 2)
    assert first.games == 1
    plan.report(Chunk(first, None, [], seconds_a_game))
    assert sum(span.games for span in plan.take(0.25, 2)) == games_a_task


def test_small_cells_share_a_task():
    plan = Schedule(toy(sweep={"goal": "1..100"}), range(10))
    plan.report(Chunk(plan.take(0.25, 2)[0], None, [], 1e-6))
    assert len({span.cell for span in plan.take(0.25, 2)}) > 10


@pytest.mark.parametrize(
    ("seconds_a_game", "ends"), [(1e-3, [16, 32, 64, 128, 200]), (1.2e-4, [128, 200]), (9e-5, [200])]
)
def test_rounds_double_and_quick_ones_are_played_together(seconds_a_game, ends):
    plan, spans = Schedule(toy(), range(200), in_rounds=True), []
    plan.report(Chunk(plan.take(1, 1)[0], None, [], seconds_a_game))
    while plan.has_work:
        for span in plan.take(100, 0.01):
            spans.append(span)
            plan.report(Chunk(span, None, [], seconds_a_game * span.games))
    assert [(span.cell, span.stop) for span in spans] == [(cell, end) for end in ends for cell in (0, 1)]


def test_the_second_round_waits_for_a_task_of_the_first_that_may_yet_be_given_back():
    plan = Schedule(toy(), range(200), in_rounds=True)
    plan.report(Chunk(plan.take(1, 1)[0], None, [], 1e-3))
    first, second = plan.take(100, 0.01)
    plan.report(Chunk(first, None, [], 0.015))
    assert (second, plan.has_work, plan.take(100, 0.01)) == (Span(1, 0, 16), False, [])
    plan.give_back([second])
    plan.time_first(Chunk(second, None, [], 0.016))
    assert plan.take(100, 0.01) == [second]
    plan.report(Chunk(second, None, [], 0.016))
    assert plan.take(100, 0.01)[:2] == [Span(0, 16, 32), Span(1, 16, 32)]


def test_spans_that_are_given_back_come_first_and_their_cell_is_timed_anew():
    plan = Schedule(toy(), range(1000))
    plan.report(Chunk(plan.take(1, 1)[0], None, [], 1e-9))
    assert plan.take(1, 1) == [Span(0, 1, 1000), Span(1, 0, 1000)]
    plan.give_back([Span(0, 7, 1000), Span(1, 0, 1000)])
    assert plan.take(1, 1) == [Span(0, 7, 8)]
    plan.time_first(Chunk(Span(0, 7, 8), None, [], 0.25))
    assert plan.take(1, 1) == [Span(0, 8, 12)]


def test_a_lone_game_has_no_time_limit_and_a_cell_that_overruns_gets_longer():
    plan, spans = Schedule(toy(), range(1000)), [Span(0, 0, 2)]
    assert plan.time_limit([Span(0, 0, 1)], 1) is None
    first = plan.time_limit(spans, 1)
    plan.give_back(spans)
    assert (plan.time_limit(spans, 1), plan.time_limit([Span(1, 0, 2)], 1)) == (2 * first, first)


def test_a_vectorised_policy_gets_batches_however_slow_it_is():
    plan = Schedule(toy(policy=bots.Vectorised), range(1000))
    (first,) = plan.take(0.5, 2)
    plan.report(Chunk(first, None, [], 1000))
    (second,) = plan.take(0.5, 2)
    assert first.games == second.games > 10
    assert plan.time_limit([second], 0.5) is None


def test_a_task_that_overruns_gives_back_its_games():
    experiment = memory(policy=lambda view, moves: moves[-1], settings={"deck": {"-1": 20, "-2": 20}, "turn_cap": 50})
    player, spans = ChunkPlayer(experiment, experiment.cells[0]), [Span(0, 0, 10**5), Span(0, 10**6, 10**6 + 5)]
    chunks, unplayed, _ = Worker().play(Task(spans, 0), lambda cell: player)
    assert unplayed == [Span(0, sum(chunk.span.games for chunk in chunks), 10**5), spans[1]]
    chunks, unplayed, _ = Worker().play(Task([Span(0, 3, 4)], None), lambda cell: player)
    assert ([chunk.span for chunk in chunks], unplayed) == ([Span(0, 3, 4)], [])


def test_a_failure_keeps_its_tasks_earlier_spans_and_ends_the_workers_play():
    experiment = toy(policy=lambda view, moves, place=0: moves[int(place)], sweep={"policy_place": [0, 9]})
    worker, players = Worker(), [ChunkPlayer(experiment, cell) for cell in experiment.cells]
    chunks, _, failure = worker.play(Task([Span(0, 0, 5), Span(1, 0, 5)], None), players.__getitem__)
    assert [chunk.span for chunk in chunks] == [Span(0, 0, 5)]
    assert "IndexError" in str(failure)
    assert worker.play(Task([Span(0, 5, 9)], None), players.__getitem__) == ([], [Span(0, 5, 9)], failure)


@pytest.mark.parametrize(("rivals", "games_begun", "games_kept"), [([], 4, 3), (["random"], 8, 5), (["random"], 3, 1)])
def test_a_stopped_span_gives_its_unbroken_start(rivals, games_begun, games_kept):
    stop, begun = StopFlag(), []

    class Stopper:
        def __init__(self):
            self.new = True

        def choose(self, view, moves):
            if self.new and (rivals or view.seat == 0):
                begun.append(self)
            self.new = False
            if len(begun) == games_begun:
                stop.set()
            return moves[0]

    experiment = toy(policy=Stopper) if not rivals else memory(policy=[Stopper, *rivals], settings={"go_again": False})
    player = ChunkPlayer(experiment, experiment.cells[0])
    start, whole = player.play(Span(0, 0, 10), stop), player.play(Span(0, 0, 10))
    assert start.span == Span(0, 0, games_kept)
    assert start.rows.tobytes() == whole.rows[:games_kept].tobytes()
    assert [game.moves.tolist() for game in start.kept] == [game.moves.tolist() for game in whole.kept[:games_kept]]


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_tasks_that_are_cut_short_change_no_result(name, tmp_path, monkeypatch):
    experiment = EXPERIMENTS[name]()
    expected, cuts = run_experiment(experiment, tmp_path / "expected", jobs=1), []
    play = ChunkPlayer.play

    def play_half(player, span, stop):
        cuts.append(span.games > 1)
        return play(player, span._replace(stop=span.stop - span.games // 2), stop)

    monkeypatch.setattr(ChunkPlayer, "play", play_half)
    assert_same_run(run_experiment(experiment, tmp_path / "cut", jobs=2), expected)
    assert any(cuts)


def test_a_policy_that_never_ends_its_games_is_pointed_out_once(capsys):
    settings = {"deck": {f"-{value}": 2 for value in range(1, 13)}, "turn_cap": 20}
    play_experiment(memory(policy=lambda view, moves: moves[0], settings=settings, games=20), jobs=1, progress=True)
    assert capsys.readouterr().err.count("no result (turn_cap") == 1
    play_experiment(memory(policy=lambda view, moves: random.choice(moves), games=20), jobs=1, progress=True)
    assert "no result" not in capsys.readouterr().err


def test_worker_processes_share_the_cores_among_their_polars_threads(monkeypatch):
    monkeypatch.delenv("POLARS_MAX_THREADS", raising=False)

    def tell(view, moves):
        raise ValueError(f"{os.environ['POLARS_MAX_THREADS']} threads")

    with pytest.raises(tembo_sim.PolicyError, match=f"ValueError: {max(1, joblib.cpu_count() // 2)} threads"):
        play_experiment(memory(policy=tell), jobs=2)


def test_workers_wait_for_a_slow_reader(monkeypatch):
    monkeypatch.setattr(scheduler, "MAX_TASK_GAMES", 5)
    experiment = toy(games=1000)
    plan, pool = Schedule(experiment, range(1000)), Threads(experiment, 2)
    handed_out, take = [], plan.take
    monkeypatch.setattr(plan, "take", lambda *arguments: handed_out.append(1) or take(*arguments))
    chunks = pool.play(plan)
    next(chunks)
    time.sleep(0.5)  # long enough for workers that did not wait to play hundreds of tasks
    assert len(handed_out) < 60
    list(chunks)
    assert plan.games_done == 2000


def test_a_python_policy_object_plays_the_same_in_processes_as_in_this_one():
    here = os.getpid()

    def lowest(view, moves, elsewhere=False):
        assert (os.getpid() != here) == elsewhere
        return min(moves, key=lambda move: move.code % 4)

    def rows(jobs):
        experiment = memory(policy=[{"name": lowest, "elsewhere": jobs > 1}, "random"], games=23)
        return play_experiment(experiment, jobs=jobs).drop("^policy.*$")

    assert_frame_equal(rows(jobs=2), rows(jobs=1))


def test_simulate_takes_settings_as_keywords_and_returns_rows_in_order():
    rows = tembo_sim.simulate("tembo", games=50, policy="random", seed=3, journey=5, support=2)
    assert rows.select(KEY).rows() == [(0, deal, 0) for deal in range(50)]
    assert rows.select("policy", "players", "journey", "support").unique().rows() == [("random", 3, "5", 2)]
    assert not rows.equals(tembo_sim.simulate("tembo", games=50, policy="random", seed=4, journey=5, support=2))


def test_a_list_or_mapping_given_to_simulate_is_one_value_and_sweep_makes_cells():
    rows = tembo_sim.simulate("tembisa-memory", 5, deck=TINY_DECK, policy="random", sweep={"players": [2, 3]})
    assert rows["players"].to_list() == [2] * 5 + [3] * 5


@pytest.mark.parametrize(
    ("keywords", "message"), [({"suport": 1}, "Did you mean 'support'"), ({"games": 0}, "games"), ({"jobs": 0}, "jobs")]
)
def test_simulate_refuses_bad_input(keywords, message):
    with pytest.raises(tembo_sim.InputError, match=message):
        tembo_sim.simulate("tembo", policy="random", **keywords)
