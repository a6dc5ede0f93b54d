"""Fixtures: small stored runs, each played once, for the tests of reports, drawings and notebooks."""

import pytest

import tembo_sim
from tests.experiment.toys import TINY_DECK, TOY
from tests.report.hostile import HOSTILE


@pytest.fixture(scope="session")
def play(tmp_path_factory):
    def run(**keys):
        experiment = {"game": TOY, "games": 200} | keys
        return tembo_sim.run(experiment, tmp_path_factory.mktemp("run"), jobs=1, report=False, progress=False)

    return run


@pytest.fixture(scope="session")
def grid(play):
    return play(sweep={"head_start": [0, 3], "goal": [16, 20, 24]})


@pytest.fixture(scope="session")
def hostile(play):
    variants = {name: {"goal": 16 + 2 * index} for index, name in enumerate(HOSTILE)}
    return play(variants=variants, description=HOSTILE[0])


@pytest.fixture(scope="session")
def rivals(play):
    settings = {"players": 2, "deck": TINY_DECK}
    return play(game="tembisa-memory", games=400, settings=settings, policy=[{"name": "recall", "p": 1}, "random"])


@pytest.fixture(scope="session")
def savanna(play):
    settings = {"events": True, "players": 4}
    return play(game="tembo", games=6, policy="random", settings=settings, sweep={"journey": [1, 8]})
