import io
import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest

import tembo_sim
from tembo_sim.engine.contract import lessons, teaching
from tembo_sim.engine.contract.course import Course
from tembo_sim.engine.contract.game import as_game
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.learning.brain import Brain
from tembo_sim.engine.learning.loop import Budget
from tembo_sim.engine.learning.training import Recipe
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.experiment.training import train_policy
from tests.engine.kit.games import EXAMPLES
from tests.engine.learning import games

DOORS, CORRIDOR = (f"{games.__file__}:{name}" for name in ("Doors", "Corridor"))
NOUGHTS = f"{EXAMPLES}/noughts.py:Noughts"
KUHN = f"{Path(__file__).parents[3]}/benchmarks/games/kuhn.py:Kuhn"


def learned(training, **more):
    return {"name": "learned", "training": training, **more}


def doors(**keys):
    return {"game": DOORS, "games": 400, "policy": learned(30_000), "sweep": {"shift": [0, 1]}, **keys}


def wins_by_cell(rows):
    return rows.lazy().group_by("cell").agg(pl.mean("won")).sort("cell").collect()["won"].to_list()


def no_training(monkeypatch):
    monkeypatch.setattr(lessons, "teach", lambda *_: pytest.fail("it trained again"))


def test_it_is_the_default_of_a_users_game():
    assert [spec.label for spec in build_experiment({"game": DOORS}).policies] == ["learned"]


def test_one_bot_reads_the_settings_of_every_cell(tmp_path):
    assert min(wins_by_cell(tembo_sim.run(doors(), tmp_path).games)) > 0.9
    assert len(json.loads((tmp_path / "run.json").read_text())["experiment"]["course"]["bots"]) == 1


def test_it_cannot_learn_what_is_hidden():
    rows = tembo_sim.simulate(DOORS, 4000, policy=learned(30_000), has_hint=0)
    assert rows["won"].mean() == pytest.approx(0.25, abs=0.03)


def test_progress_leads_it_to_a_win_that_chance_never_finds():
    assert tembo_sim.simulate(CORRIDOR, 2000, policy="random")["won"].sum() == 0
    assert tembo_sim.simulate(CORRIDOR, 200, policy=learned(1500))["won"].mean() > 0.95


def test_the_bot_is_the_same_on_any_jobs_and_in_any_order_of_cells():
    game = as_game(games.Doors)
    setups = [game.setup(shift=shift) for shift in (0, 1, 2)]
    one, other, reseeded = (
        teaching.teach(game, Course(order, seed), 5000, b"", jobs, lambda _: None)
        for order, seed, jobs in ((setups, 1, 1), (setups[::-1], 1, 3), (setups, 2, 1))
    )
    assert one == other != reseeded


def test_a_second_command_does_not_train_again(monkeypatch):
    paths, new_path = [], lessons._new_cache_path
    monkeypatch.setattr(lessons, "_new_cache_path", lambda *asked: paths.append(asked) or new_path(*asked))
    first = tembo_sim.simulate(DOORS, 100, policy=learned(2000))
    assert len(paths) == 1
    lessons._paths.clear()
    lessons._remembered.clear()
    no_training(monkeypatch)
    assert tembo_sim.simulate(DOORS, 100, policy=learned(2000)).equals(first)


def test_a_run_carries_on_and_replays_with_the_weights_that_it_stored(tmp_path, monkeypatch):
    whole = tembo_sim.run(doors(games=600), tmp_path / "whole").games.collect()
    tembo_sim.run(doors(), tmp_path / "part")
    lessons._remembered.clear()
    monkeypatch.setattr(lessons, "_cache_path", lambda *_: None)
    no_training(monkeypatch)
    extended = tembo_sim.run(doors(games=600), tmp_path / "part").games.collect()
    assert extended.sort("cell", "deal").equals(whole.sort("cell", "deal"))
    assert tembo_sim.load(tmp_path / "part").replay(cell=1, deal=599)


def test_new_cells_need_a_new_bot(tmp_path, monkeypatch):
    tembo_sim.run(doors(), tmp_path)
    no_training(monkeypatch)
    with pytest.raises(InputError, match=r"(?s)new bot.*--restart"):
        tembo_sim.run(doors(sweep={"shift": [0, 1, 2]}), tmp_path)


def test_a_trained_file_is_the_bot_of_the_run(tmp_path):
    train_policy(build_experiment(doors()), tmp_path / "bot.npz")
    rows = [
        tembo_sim.run(doors(policy=policy), tmp_path / name).games.drop("policy").sort("cell", "deal").collect()
        for name, policy in {"file": str(tmp_path / "bot.npz"), "own": learned(30_000)}.items()
    ]
    assert rows[0].equals(rows[1])
    with pytest.warns(UserWarning, match="shift = 2"):
        tembo_sim.simulate(DOORS, 10, policy=str(tmp_path / "bot.npz"), shift=2)
    with pytest.raises(InputError, match="doors"):
        tembo_sim.simulate(CORRIDOR, 10, policy=str(tmp_path / "bot.npz"))


def test_its_scores_serve_imprecision_and_its_estimates_serve_lookahead():
    sloppy = learned(30_000, imprecision=1.0)
    assert 0.3 < tembo_sim.simulate(DOORS, 1000, policy=sloppy)["won"].mean() < 0.9
    search = {"name": "lookahead", "base": learned(1500), "simulations": 20}
    assert tembo_sim.simulate(CORRIDOR, 20, policy=search)["won"].mean() > 0.9


def test_it_plays_for_the_declared_score_and_bluffs():
    """With as many games as a default training has. Far fewer leave its bluffs unsettled."""
    rows = tembo_sim.simulate(KUHN, 100_000, policy=learned(1_000_000))
    assert rows["score_0"].mean() == pytest.approx(-1 / 18, abs=0.03)


def share_against(rival, game, games, policy):
    rows = tembo_sim.simulate(game, games, policy=[policy, rival], players=2)
    return rows.select(pl.when(pl.col("policy_0") == rival).then("win_share_1").otherwise("win_share_0").mean()).item()


def test_it_reads_a_game_that_is_written_on_records():
    assert share_against("random", f"{EXAMPLES}/baobab_records.py:Baobab", 500, learned(3000)) > 0.65


@pytest.mark.parametrize(
    ("game", "rival", "games", "least"), [("bumuntu", "greedy", 40, 0.9), ("tembisa-farms", "raider", 1000, 0.53)]
)
def test_shipped_weights_beat_the_scripted_bot(game, rival, games, least, monkeypatch):
    no_training(monkeypatch)
    assert share_against(rival, game, games, "learned") > least


def test_a_bot_that_search_beats_starts_again_within_the_limit(monkeypatch):
    monkeypatch.setattr(teaching, "DEFAULT_BUDGET", Budget(4000))
    monkeypatch.setattr(teaching, "RECIPE", Recipe(rate=0))
    game, news = build_experiment({"game": NOUGHTS}).game, []
    about = Brain.from_bytes(teaching.teach(game, game._course, None, b"", 1, news.append)).about
    assert teaching.Lead(*about["search"]).is_clear
    assert about["games"] // 4000 == teaching.MOST_TRAININGS
    assert [each.is_done for each in news[-2:]] == [False, True]


def _changed(content, **arrays):
    file = io.BytesIO()
    np.savez(file, **dict(np.load(io.BytesIO(content))) | arrays)
    return file.getvalue()


def test_a_damaged_file_is_refused():
    whole = Brain().to_bytes()
    assert Brain.from_bytes(whole).to_bytes() == whole
    tembos = (Path(tembo_sim.__file__).parent / "games/tembo/data/skilled-2.npz").read_bytes()
    weights = np.load(io.BytesIO(whole))["weights"]
    changes = {"ids": np.array([2**30])}, {"weights": weights[:-1]}, {"weights": weights + np.nan}
    for content in (b"", whole[:-40], tembos, *(_changed(whole, **each) for each in changes)):
        with pytest.raises(InputError):
            Brain.from_bytes(content)
