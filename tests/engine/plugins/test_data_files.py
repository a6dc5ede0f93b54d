"""A user's game or policy is known by the data that it reads, and that data goes wherever it goes."""

import shutil
import subprocess
import sys

import numpy as np
import openpyxl
import pytest

import tembo_sim
from tembo_sim import InputError
from tembo_sim.engine.core.errors import PolicyError
from tembo_sim.engine.plugins import loader
from tembo_sim.experiment.execution.executor import play_experiment
from tembo_sim.experiment.plan.fingerprints import rules_fingerprint
from tembo_sim.experiment.plan.serialisation import Encoder, decode_experiment
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.experiment.reading.files import stamping
from tembo_sim.experiment.results.stored_game import playable
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.workbench.editing.files import Files
from tests.experiment.toys import TOY, snapshot

GAME = """
from pathlib import Path
from tembo_sim import gamekit as kit

HERE = Path(__file__).parent
{top}

class Race(kit.SimpleGame):
    compiled = False
    cooperative = True
    outcomes = {{"won": "rolled high", "lost": "did not"}}
    players = 1
    total = kit.Number("the roll and the bonus")

    def bonus(self):
        return BONUS

    def moves(self):
        self.offer(self.go)

    @kit.move
    def go(self):
        self.total = self.roll(6) + self.bonus()
        self.end("won" if self.total > 6 else "lost")
"""
READERS = {
    "open": "int(open(FILE('bonus.csv')).read())",
    "pathlib": "int(Path(FILE('bonus.csv')).read_text())",
    "json": "__import__('json').load(open(FILE('bonus.csv')))",
    "loadtxt": "int(__import__('numpy').loadtxt(FILE('bonus.csv')))",
    "npy": "int(__import__('numpy').load(FILE('bonus.npy')))",
    "pandas": "int(__import__('pandas').read_csv(FILE('bonus.csv'), header=None).iloc[0, 0])",
    "polars": "__import__('polars').read_csv(FILE('bonus.csv'), has_header=False).item()",
    "scan": "__import__('polars').scan_csv(FILE('bonus.csv'), has_header=False).collect().item()",
    "openpyxl": "__import__('openpyxl').load_workbook(FILE('bonus.xlsx')).active['A1'].value",
    "above": "int(open(FILE('../bonus.csv')).read())",
    "glob": "sum(int(path.read_text()) for path in Path(FILE('.')).glob('*.csv'))",
    "declared": "int(__import__('tembo_sim.engine.core.data_files', fromlist=['']).file_beside('bonus.csv'))",
    "import": "__import__('sys').path.insert(0, str(HERE)) or __import__('race_bonus').BONUS",
}
BOT = """
from pathlib import Path

class Bot:
    def __init__(self, file="pick.txt"):
        self.pick = int({read})

    def choose(self, view, moves):
        return moves[self.pick]

def late(view, moves):
    return moves[int(open("pick.txt").read())]
"""


@pytest.fixture
def study(tmp_path, monkeypatch):
    """The working folder is another one, with data of the same names."""
    for folder in ("study/rules", "elsewhere/below"):
        (tmp_path / folder).mkdir(parents=True)
    save_bonus(tmp_path / "elsewhere/below", 99)
    monkeypatch.chdir(tmp_path / "elsewhere/below")
    return tmp_path / "study/rules"


def save_bonus(folder, bonus):
    for each in (folder, folder.parent):
        (each / "bonus.csv").write_text(f"{bonus}\n")
    (folder / "race_bonus.py").write_text(f"BONUS = {bonus}\n")
    np.save(folder / "bonus.npy", bonus)
    workbook = openpyxl.Workbook()
    workbook.active["A1"] = bonus
    workbook.save(folder / "bonus.xlsx")


def race(folder, top=None, **keys):
    if top is not None:
        (folder / "game.py").write_text(GAME.format(top=top))
    return build_experiment({"game": "game.py:Race", "games": 20, "policy": "random"} | keys, folder)


def bonus_of(experiment):
    return experiment.game._written_as.bonus(None)


@pytest.mark.parametrize("file", ["lambda name: name", "lambda name: HERE / name"], ids=["bare", "beside"])
@pytest.mark.parametrize("reader", READERS)
def test_data_is_noticed_stamped_and_sent_however_it_is_read(study, reader, file):
    save_bonus(study, 1)
    with stamping(stamps := {}):
        first = race(study, f"FILE = {file}\nBONUS = {READERS[reader]}")
    assert bonus_of(first) == 1
    assert any("bonus" in path.name for path in stamps)
    save_bonus(study, 2)
    second, fingerprint, sent = race(study), rules_fingerprint(first), Encoder(first).encode()
    assert (bonus_of(second), rules_fingerprint(second) == fingerprint) == (2, False)
    for change in (lambda: None, lambda: shutil.rmtree(study.parent)):
        change()
        loader._loaded.clear()  # as in another process
        received = decode_experiment(sent)
        assert (bonus_of(received), rules_fingerprint(received)) == (1, fingerprint)


def test_changed_data_cannot_join_a_run_which_keeps_its_own(study, tmp_path):
    save_bonus(study, 0)
    folder = run_experiment(race(study, "BONUS = int((HERE / 'bonus.csv').read_text())"), tmp_path / "run").folder
    save_bonus(study, 6)
    before = snapshot(folder)
    for games in (20, 40):
        with pytest.raises(InputError, match="data"):
            run_experiment(race(study, games=games), folder)
    assert snapshot(folder) == before
    loader._loaded.clear()
    stored = tembo_sim.load(folder)
    assert stored.replay(0, 0).row["outcome"] == "lost"
    assert not play_experiment(playable(stored.experiment))["won"].any()
    assert run_experiment(race(study), folder, restart=True).summary()["win_rate"].item() == 1


def test_file_is_the_real_path_and_a_moved_study_is_the_same_game(study, tmp_path):
    save_bonus(study, 1)
    here = race(study, "open('bonus.csv').close()\nBONUS = __file__")
    assert bonus_of(here) == str((study / "game.py").resolve())
    assert rules_fingerprint(race(shutil.copytree(study, tmp_path / "moved"))) == rules_fingerprint(here)


def test_the_workbench_notices_an_edit_of_the_data(study):
    save_bonus(study, 1)
    race(study, "BONUS = int(open('bonus.csv').read())")
    (study / "e.yaml").write_text("game: game.py:Race\n")
    files = Files(study / "e.yaml", None)
    assert (bonus_of(files.saved.experiment), files.have_changed) == (1, False)
    save_bonus(study, 10)
    assert (bonus_of(Files(study / "e.yaml", None).saved.experiment), files.have_changed) == (10, True)


def test_a_file_that_it_writes_is_not_its_data(study):
    top = "open('loads.log', 'a').write('once more')\nBONUS = len(open('loads.log').read()) * 0"
    assert race(study, top).game_spec.source.data == {}


def test_an_optional_file_counts_once_it_is_there(study):
    assert bonus_of(race(study, "BONUS = int(open('bonus.csv').read()) if Path('bonus.csv').exists() else 0")) == 0
    save_bonus(study, 3)
    assert bonus_of(race(study)) == 3


def test_data_at_a_fixed_path_that_has_changed_is_not_passed_off_as_the_run_s(study):
    save_bonus(study, 1)
    sent = Encoder(race(study, f"BONUS = int(open({str(study / 'bonus.csv')!r}).read())")).encode()
    save_bonus(study, 2)
    loader._loaded.clear()
    with pytest.raises(InputError, match=r"bonus\.csv"):
        decode_experiment(sent)


def with_bot(study, policy):
    return build_experiment({"game": TOY, "games": 30, "keep_moves": 0, "policy": policy}, study)


@pytest.mark.parametrize("read", ["open(file).read()", "Path(__file__).with_name(file).read_text()"])
def test_what_a_policy_s_constructor_reads_is_its_data(study, tmp_path, read):
    (study / "bot.py").write_text(BOT.format(read=read))
    (study / "mine.txt").write_text("0")
    policy = {"name": "bot.py:Bot", "file": "mine.txt"}
    folder = run_experiment(with_bot(study, policy), tmp_path / "run", jobs=1).folder
    (study / "mine.txt").write_text("1")
    with pytest.raises(InputError, match="data"):
        run_experiment(with_bot(study, policy), folder, jobs=1)
    stored = tembo_sim.load(folder)
    assert {game.notices for game in stored.replays(stored.games.collect())} == {()}


def test_worker_processes_play_with_the_data_that_was_read(study):
    (study / "bot.py").write_text(BOT.format(read="open(file).read()"))
    (study / "pick.txt").write_text("0")
    experiment = with_bot(study, "bot.py:Bot")
    expected = play_experiment(experiment, jobs=1)
    (study / "pick.txt").write_text("1")
    assert play_experiment(experiment, jobs=2).equals(expected)
    assert not play_experiment(with_bot(study, "bot.py:Bot"), jobs=1).equals(expected)


def test_a_file_that_is_first_read_during_play_is_refused_with_its_line(study):
    (study / "bot.py").write_text(BOT.format(read=0))
    (study / "pick.txt").write_text("0")
    with pytest.raises(PolicyError, match=r"bot.py, line 12: .*pick.txt"):
        play_experiment(with_bot(study, "bot.py:late"), jobs=1)


@pytest.mark.parametrize(
    "top",
    [
        "import random\nBONUS = list(range(12))\nrandom.shuffle(BONUS)",
        "from random import choice\nBONUS = choice([0, 1])",
        "import random\nBONUS = random.Random().randrange(2)",
        "import numpy as np\nBONUS = np.random.permutation(4)",
        "import numpy as np\nBONUS = np.random.default_rng().integers(2)",
        "import time\nBONUS = int(time.time()) % 2",
        "import random, time\nrandom.seed(int(time.time()))\nBONUS = random.random()",
        "from datetime import date\nBONUS = date.today().weekday()",
        "import os\nBONUS = os.getpid() % 2",
        "BONUS = hash('lion') % 2",
        "BONUS = list({'lion', 'zebra'})",
        "BONUS = {name: at for at, name in enumerate(set('lion zebra'.split()))}",
        "BONUS = [*({'lion': 1, 'zebra': 2, 'gnu': 3}.keys() - ['gnu'])]",
        "import random\nclass BONUS:\n    deck = kit.Deck(random.sample(range(9), 3))",
    ],
)
def test_a_constant_that_differs_between_processes_is_refused(study, top):
    with pytest.raises(InputError, match=r"game.py, line \d+: BONUS .*`setup`"):
        race(study, top)


STEADY = """
import random, time
import numpy as np
from collections import Counter, deque
STARTED = time.time()
random.seed(1)
ANIMALS = {"lion", "zebra", "gnu"}
BONUS = [random.random(), np.random.default_rng(2).random(3), sorted(ANIMALS), list({3, 1, 2}), ANIMALS, HERE]
"""


def test_steady_constants_pass_and_another_process_agrees(study):
    experiment = race(study, STEADY)
    script = (
        "from tembo_sim.experiment.plan.fingerprints import rules_fingerprint\n"
        "from tembo_sim.experiment.reading import build_experiment\n"
        "print(rules_fingerprint(build_experiment({'game': 'game.py:Race'})))"
    )
    there = subprocess.run([sys.executable, "-c", script], cwd=study, capture_output=True, text=True, check=True)
    assert there.stdout.strip() == rules_fingerprint(experiment)


def test_a_constant_from_the_environment_is_part_of_the_game(study, monkeypatch):
    monkeypatch.setenv("RACE_BONUS", "1")
    first = race(study, "import os\nBONUS = int(os.environ['RACE_BONUS'])")
    fingerprint, sent = rules_fingerprint(first), Encoder(first).encode()
    monkeypatch.setenv("RACE_BONUS", "2")
    loader._loaded.clear()
    assert rules_fingerprint(decode_experiment(sent)) != fingerprint


def test_a_module_that_a_notebook_has_imported_is_read_afresh(study, monkeypatch):
    monkeypatch.syspath_prepend(study)
    save_bonus(study, 1)
    notebooks = __import__("race_bonus")
    try:
        first = race(study, "from race_bonus import BONUS")
        save_bonus(study, 20)
        assert rules_fingerprint(race(study, "from race_bonus import BONUS")) != rules_fingerprint(first)
        assert sys.modules["race_bonus"] is notebooks
    finally:
        del sys.modules["race_bonus"]
