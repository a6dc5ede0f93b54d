from pathlib import Path

import pytest

from tembo_sim.engine.core.errors import InputError
from tembo_sim.experiment.reading import read_experiment


@pytest.fixture(autouse=True)
def write(tmp_path, monkeypatch):
    """Write a file into a fresh working folder."""
    monkeypatch.chdir(tmp_path)

    def write(name, content):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return write


@pytest.fixture
def read(write):
    """Read these lines as an experiment on Tembo. They start at line 2."""
    return lambda text, *overrides: read_experiment(write("e.yaml", f"game: tembo\n{text}\n"), overrides)


@pytest.fixture
def refusal(read):
    def refusal(text, *overrides):
        with pytest.raises(InputError) as caught:
            read(text, *overrides)
        return str(caught.value)

    return refusal
