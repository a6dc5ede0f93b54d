from contextlib import ExitStack

import pytest

import tembo_sim
from tembo_sim.engine.jit.compiling import on_compile
from tests.workbench.client import SMALL, serving


@pytest.fixture(scope="session", autouse=True)
def compiled():
    """Before any wait with a limit begins, since on a busy machine a first compile can outlast the limit."""
    with on_compile(spares=True):
        for policy in ("random", "novice", "skilled"):
            tembo_sim.simulate("tembo", 1, policy=policy, jobs=1, progress=False)


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return tmp_path / "study.yaml"


@pytest.fixture
def opened(file):
    """Write the experiment, if a text is given, and serve it. An earlier server is stopped, as at a restart."""
    with ExitStack() as stack:

        def serve(text=SMALL, stored=()):
            stack.close()
            if text is not None:
                file.write_text(text, encoding="utf-8")
            return stack.enter_context(serving(file, stored))

        yield serve
