from contextlib import ExitStack

import pytest

from tests.workbench.client import SMALL, serving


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
