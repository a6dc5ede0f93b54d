"""Every command works with `learned`, trains it once, and says how good it is."""

import json

import polars as pl
import pytest

import tembo_sim
from tembo_sim import analysis
from tembo_sim.analysis.core.bot_strength import strengths
from tembo_sim.analysis.core.paced_games import UNDERTRAINED
from tembo_sim.analysis.questions.habits import describe_habits, habits
from tembo_sim.engine.contract import lessons, teaching
from tembo_sim.engine.contract.lookahead_policy import Lookahead
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.teaching import Lead
from tembo_sim.engine.learning.brain import Brain
from tembo_sim.engine.lineup import seat_policy
from tembo_sim.experiment.execution import remote_tasks
from tembo_sim.experiment.execution.progress import ProgressBar
from tembo_sim.experiment.reading import read_experiment
from tembo_sim.report import write_report
from tests.analysis.samples import played
from tests.engine.kit.games import EXAMPLES
from tests.facts import says
from tests.own_cards import write_fair
from tests.processes import wait_until
from tests.workbench.client import serving

LEARNED = "{name: learned, training: 3000}"


@pytest.fixture
def trainings(monkeypatch):
    """The course and the cores of each training. No earlier test's bot is at hand."""
    found, teach = [], lessons.teach

    def counted(game, course, games, start, jobs, tell):
        found.append((course, jobs))
        return teach(game, course, games, start, jobs, tell)

    lessons._remembered.clear()
    monkeypatch.setattr(lessons, "_cache_path", lambda *_: None)
    monkeypatch.setattr(lessons, "teach", counted)
    return found


@pytest.fixture
def study(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    file = write_fair(tmp_path)
    file.write_text(f"game: fair.py:Fair\ngames: 60\npolicy: {LEARNED}\n")
    file.with_name("dear.yaml").write_text(file.read_text() + "components: {cards: {Farm: {cost: 6}}}\n")
    file.with_name("log.csv").write_text("spent\n" + "12\n14\n16\n" * 4)
    return file


def farm_costs(course):
    return {setup.components.cards["Farm"]["cost"] for setup in course.setups}


@pytest.mark.parametrize(
    ("arguments", "costs"),
    [
        ("compare study.yaml dear.yaml", {3, 6}),
        ("compare study.yaml dear.yaml --robust --search-games 4", {3, 6}),
        ("knobs study.yaml --knob cards.Farm.cost", {3, 4}),
        (
            "tune study.yaml --measure spent --target 14 --move cards.Farm.cost=2..5",
            {2, 3, 4, 5},
        ),
        ("cards study.yaml", {3}),
        ("ladder study.yaml --search-games 4", {3}),
        ("pacing study.yaml", {3}),
        ("calibrate study.yaml log.csv --measure spent", {3}),
        ("train study.yaml", {3}),
    ],
)
def test_a_command_trains_one_bot_on_all_that_it_plays(command, study, trainings, arguments, costs):
    finished = command(*arguments.split(), "--jobs", 1)
    assert finished.status == 0, finished.err
    ((course, jobs),) = trainings
    assert (farm_costs(course), jobs) == (costs, 1)
    assert "is kept" not in finished.err  # these trainings have no cache
    assert "Trained on" in finished.err and not says(finished.out, "trained ... apart")


def test_retraining_goes_on_from_the_bot_of_the_comparison(command, study, trainings):
    assert command("compare", study, "dear.yaml", "--robust", "--search-games", 4, "--retrain", 500).status == 0
    assert [farm_costs(course) for course, _ in trainings] == [{3, 6}, {3}, {6}]


def test_an_interrupted_training_stores_nothing_and_the_run_can_begin_again(command, study, monkeypatch, trainings):
    def interrupt(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(ProgressBar, "training", interrupt)
        assert command("run", study, "--out", "out").status == 130
    assert command("run", study, "--out", "out", "--no-report").status == 0
    assert len(trainings) == 2


def test_check_does_not_train(command, study, trainings):
    assert "trains" in command("check", study).out and not trainings
    tembo_sim.run(study, report=False, progress=False)
    assert "Expected time" in command("check", study).out


def test_questions_about_a_stored_run_use_its_bot(command, study, trainings):
    assert says(command("run", study, "--out", "out", "--no-report", "--jobs", 1).out, "bot ... search ... trained")
    lessons._remembered.clear()
    for arguments in ("review out --rollouts 10 --jobs 1", "pacing out --jobs 1", "report out --full"):
        assert command(*arguments.split()).status == 0
    assert len(trainings) == 1
    command("run", "dear.yaml", "--out", "dear", "--no-report", "--jobs", 1)
    assert says(command("compare", "out", "dear").out, "trained ... apart")


def test_the_ladder_has_the_experiment_s_bot(study):
    rungs = analysis.ladder(study, search_games=4, jobs=1)["policy"].to_list()
    assert rungs == ["learned(training=3000), random", "lookahead(base=learned(training=3000)), random"]


def test_the_report_says_what_it_learned_and_a_stored_one_how_good_it_is(study, capsys):
    results = tembo_sim.run(study, "out", jobs=1, progress=False)
    table = habits(results)
    assert table.filter(choice="buys Farm")["mean"].min() > 0.9 > table.filter(choice="buys Hut")["mean"].max()
    assert "buys Farm" in describe_habits(table)
    assert "buys Farm" in (results.folder / "report.html").read_text(encoding="utf-8")
    assert "bot trained on" in write_report(tembo_sim.load("out")).read_text(encoding="utf-8")
    assert "running the Python code" not in capsys.readouterr().err


def test_a_habit_that_differs_between_cells_is_told(study):
    study.write_text(study.read_text() + "sweep: {cards.Farm.points: [4, -4]}\n")
    assert says(describe_habits(habits(played(read_experiment(study)))), "buys Farm depends ... -4 ... % with")


def test_a_saved_bot_is_not_called_strong_once_the_game_or_its_cards_have_changed(command, study):
    def told(*more):
        finished = command("run", study, "--set", "policy=bot.npz", "--restart", "--no-report", "--jobs", 1, *more)
        assert finished.status == 0, finished.err
        words = " ".join((finished.out + finished.err).split())
        return "bot trained on" in words, "has been edited" in words

    assert command("train", study, "--out", "bot.npz", "--jobs", 1).status == 0
    assert told() == (True, False)
    assert told("--set", "cards.Farm.cost=6") == (False, False)
    game = study.with_name("fair.py")
    game.write_text(game.read_text().replace("turns == 6", "turns == 8"))
    assert told() == (False, True)


NO_GAIN, MISLED = Lead(-0.2, 0.02, 0.5, 400), Lead(-0.4, 0.1, 0.5, 16)


def judged_bot(study, **trials):
    brain, file = Brain(), study.with_name("bot.npz")
    usual = {"games": 1000, "is_improving": False, "search": NO_GAIN, "lookahead": Lead(0, 0.01, 0.5, 400)}
    brain.about = {"game": read_experiment(study).game.name, **usual, **trials}
    file.write_bytes(brain.to_bytes())
    return file


@pytest.mark.parametrize(
    ("search", "lookahead", "is_weak", "facts"),
    [
        (NO_GAIN, Lead(0.01, 0.01, 0.5, 400), False, "little ... +1.0 points (-1.0 to +3.0) ... 400 games"),
        (NO_GAIN, Lead(0.2, 0.02, 0.5, 400), True, "far from ... +20.0 points"),
        (NO_GAIN, Lead(-0.4, 0.1, 0.5, 16), True, "chances badly ... -40.0 points ... not tried"),
        (NO_GAIN, Lead(0.4, 0.1, 0.5, 16), True, "far from ... 16 games ... rough"),
        (NO_GAIN, Lead(-0.1, 0.06, 0.5, 16), False, "16 games ... too few"),
        (NO_GAIN, Lead(0.1, 0.1, 0.5, 16), False, "(-11.3 to +31.3) ... too few"),
        (NO_GAIN, Lead(0, 0.5, 0, 0), False, "not tried ... lookahead ... base"),
        (NO_GAIN, Lead(0, 0.001, 0, 400), False, "400 games ended alike"),
        (Lead(0.1, 0.02, 0.5, 400), NO_GAIN, True, "plain search ... +10.0 points"),
    ],
)
def test_what_is_said_of_its_trials(study, search, lookahead, is_weak, facts):
    brain = Brain()
    brain.about = {"games": 1000, "is_improving": False, "search": search, "lookahead": lookahead}
    (found,) = strengths(read_experiment(study).game, [brain.to_bytes(), Brain().to_bytes(), b"damaged"])
    assert found.is_weak == is_weak and says(found.words, facts)


@pytest.mark.parametrize(
    ("trials", "facts"),
    [
        ({"search_was_random": True}, "too long ... random"),
        ({"search_was_random": True, "search": Lead(0.1, 0.02, 0.5, 400)}, "random play ... +10.0 points"),
        ({"lookahead": MISLED, "lookahead_to_end": Lead(0.2, 0.02, 0.5, 400)}, "-40.0 ... far from ... +20.0 points"),
    ],
)
def test_it_is_said_which_search_was_tried(study, trials, facts):
    (found,) = strengths(read_experiment(study).game, [judged_bot(study, **trials).read_bytes()])
    assert says(found.words, facts)


@pytest.mark.parametrize("is_trusted", [True, False])
@pytest.mark.parametrize("game", ["fair.py:Fair", f"{EXAMPLES}/four_piles.py:FourPiles"], ids=["to win", "to score"])
def test_estimates_that_misled_search_are_not_leant_on(study, game, is_trusted):
    study.write_text(f"game: {game}\n")
    judged_bot(study, **{} if is_trusted else {"lookahead": MISLED})
    experiment = read_experiment(study, ["policy={name: lookahead, simulations: 8, base: bot.npz}"])
    (cell,) = experiment.cells
    search = seat_policy(Match(experiment.game, cell.setup), Lookahead(), cell.policies[0]).policy
    assert bool(search.parameters["box"]["estimate"][0]) == is_trusted


def test_a_trial_that_the_estimates_misled_is_repeated_without_them(study, monkeypatch):
    estimates, lead = [], teaching._Teacher.lead

    def misled(teacher, challenger, brain, games):
        plan = challenger(teacher._matches[0]).parameters
        if plan is None or "base" not in plan.dtype.names:
            return NO_GAIN
        estimates.append(bool(plan["box"]["estimate"][0]))
        return MISLED if estimates[-1] else lead(teacher, challenger, brain, 4)

    monkeypatch.setattr(teaching._Teacher, "lead", misled)
    game = read_experiment(study).game
    about = Brain.from_bytes(teaching.teach(game, game._course, 100, b"", 1, lambda _: None)).about
    assert (estimates, Lead(*about["lookahead"]), Lead(*about["lookahead_to_end"]).games) == ([True, False], MISLED, 4)
    assert about["search_was_random"]  # so brief a training leaves no time for search


@pytest.mark.parametrize("is_weak", [True, False])
def test_a_weak_bot_is_warned_of_wherever_its_figures_are_shown(command, study, is_weak):
    judged_bot(study, **{"lookahead": MISLED} if is_weak else {})
    study.write_text("game: fair.py:Fair\ngames: 4\npolicy: bot.npz\n")
    assert ("caveat" in analysis.pacing(played(read_experiment(study)), jobs=1)) == is_weak
    finished = command("knobs", study, "--knob", "cards.Farm.cost", "--measure", "decided", "--jobs", 1)
    assert (finished.status, finished.err.count(UNDERTRAINED)) == (0, is_weak)
    with serving(study) as client:
        assert [says(words, "-40.0 points") for words in client.finished("figures")["weak_bots"]] == [True] * is_weak


def test_a_bot_is_found_again_wherever_the_cards_lie_in_memory(study):
    def cached_as():
        game = read_experiment(study).game
        game._layout.facts._by_content.clear()  # as in a new process
        return lessons._new_cache_path(game, game._course, "a lesson")

    assert cached_as() == cached_as() is not None


def test_worker_processes_get_the_weights(study):
    study.with_name("bot.py").write_text("def last(view, moves):\n    return moves[-1]\n")
    # A worker that had to train would get another bot, since its default training is not the tests' short one.
    one, two = (tembo_sim.simulate("fair.py:Fair", 30, policy=["learned", "bot.py:last"], jobs=jobs) for jobs in (1, 2))
    assert one.equals(two)


def test_a_worker_that_gets_one_cell_has_the_course_of_them_all(study):
    study.with_name("bot.py").write_text("def ask(view, moves):\n    return moves[0]\n")
    experiment = read_experiment(study, ["policy=bot.py:ask", "sweep.cards.Farm.cost=2..4"])
    _, sent = remote_tasks._opened(remote_tasks.Sender(experiment)._pack((1,)))
    assert sent.game._course.name == experiment.game._course.name


def test_the_workbench_suggests_settings_with_one_more_bot(study, trainings):
    with serving(study) as client:
        client.finished("figures")
        client.do("study/suggest", kind="settings", target="50%", moves={"cards.Farm.cost": "2..5"})
        assert client.finished("suggestion")["finding"]
    assert [farm_costs(course) for course, _ in trainings] == [{3}, {2, 3, 4, 5}]


@pytest.mark.filterwarnings("ignore:.*overrides cards.csv")
def test_the_workbench_lends_its_bot_until_the_next_is_trained(study, trainings, monkeypatch):
    def run_figure():
        rows = tembo_sim.run(study, "out", jobs=1, restart=True, report=False, progress=False).games
        return f"{rows.select(pl.mean('win_share_0')).collect().item():.1%}"

    def figures():
        return client.news()["figures"]["result"] or {}

    with serving(study) as client:
        first = client.finished("figures")["levels"][0]["now"]["value"]
        assert first == run_figure()
        client.do("study/pin")
        assert "against" not in client.finished("figures")["levels"][0]
        may_go_on, teach = [], lessons.teach

        def held(game, course, games, start, jobs, tell):
            return teach(game, course, games, start, jobs, lambda news: (tell(news), wait_until(lambda: may_go_on)))

        monkeypatch.setattr(lessons, "teach", held)
        client.set(**{"cards.Farm.cost": 6})
        wait_until(lambda: "still learning" in figures().get("note", "") and client.news()["training"])
        client.do("play/start", people={0: ""})
        client.do("play/hint")
        may_go_on.append(True)
        (row,) = client.finished("figures")["levels"]
        assert "still learning" not in json.dumps(client.news()) and client.news()["training"] is None
        client.do("study/save")
    assert (row["now"]["value"], row["against"]["value"]) == (run_figure(), first)
    assert [farm_costs(course) for course, _ in trainings] == [{3}, {6}]
