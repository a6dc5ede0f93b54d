"""Every notebook, run on few games. They share one kernel, so that the package is loaded once."""

import re
import shutil

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_core.utils import run_sync

from notebooks.execute import NOTEBOOKS, executed
from tests.processes import PATIENCE_SECONDS, kernel_sockets

STORED = sorted(NOTEBOOKS.glob("*.ipynb"))
MOST_BYTES = 600_000

# By default nbclient drops a cell's output if that comes four seconds late.
PATIENT = {"timeout": 900, "startup_timeout": PATIENCE_SECONDS, "iopub_timeout": PATIENCE_SECONDS}


@pytest.fixture(scope="module")
def kernel():
    with kernel_sockets() as sockets:
        manager = AsyncKernelManager(kernel_name="python3", **sockets)
        yield manager
        if manager.has_kernel:
            run_sync(manager.shutdown_kernel)(now=True)


def readable_outputs(notebook):
    """Checks that they hold no error, path, address in memory or timing, and that each comes in one form."""
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not any(cell.metadata.get("execution") for cell in notebook.cells)
    for output in outputs:
        assert output.output_type != "error"
        (text,) = output.get("data", {"text": output.get("text")}).values()
        if "image/png" not in output.get("data", ()):
            assert not re.search(r"(^|[\s'\"])(/\w[\w.-]*/|[A-Z]:\\)| at 0x|games/s|Compiling", text)
    return outputs


def count_pictures(outputs):
    return sum(form.startswith("image/") for output in outputs for form in output.get("data", ()))


@pytest.fixture
def execute(kernel, tmp_path):
    def run(name, **parameters):
        """What its cells printed, and how many pictures they drew."""
        outputs = readable_outputs(executed(NOTEBOOKS / f"{name}.ipynb", tmp_path, parameters, km=kernel, **PATIENT))
        printed = "".join(output.text for output in outputs if output.get("name") == "stdout")
        return printed.replace("\n", " "), count_pictures(outputs)

    return run


@pytest.mark.parametrize("path", STORED, ids=lambda path: path.stem)
def test_each_notebook_is_stored_with_its_output_and_has_a_test(path):
    assert f"test_{path.stem.replace('-', '_')}" in globals()
    notebook = nbformat.read(path, as_version=4)
    counts = [cell.execution_count for cell in notebook.cells if cell.cell_type == "code"]
    assert counts == list(range(1, len(counts) + 1)), "run `make notebooks`"
    assert count_pictures(readable_outputs(notebook)) >= 3
    assert path.stat().st_size < MOST_BYTES


@pytest.mark.parametrize(("run", "pictures"), [("savanna", 6), ("rivals", 6)])
def test_loss_causes(execute, request, tmp_path, run, pictures):
    folder = shutil.copytree(request.getfixturevalue(run).folder, tmp_path / "stored")
    printed, drawn = execute("loss-causes", RESULTS=str(folder))
    assert "ending" in printed
    assert drawn == pictures


def test_tuning_a_journey(execute):
    printed, drawn = execute("tuning-a-journey", GAMES=60)
    assert "on fresh deals" in printed
    assert drawn >= 3


def test_writing_a_policy(execute):
    printed, drawn = execute("writing-a-policy", GAMES=4)
    assert "hoarder" in printed
    assert drawn == 3


def test_other_games(execute):
    printed, drawn = execute("other-games", GAMES=30)
    assert "seats" in printed
    assert drawn == 6
