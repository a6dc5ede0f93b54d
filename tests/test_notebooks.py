"""Every notebook, run on few games. They share one kernel, so that the package is loaded once."""

from pathlib import Path

import nbformat
import pytest
from jupyter_client import AsyncKernelManager
from jupyter_core.utils import run_sync
from nbclient import NotebookClient

from tests.processes import PATIENCE_SECONDS, kernel_sockets

NOTEBOOKS = Path(__file__).parents[1] / "notebooks"

# By default nbclient drops a cell's output if that comes four seconds late.
PATIENT = {"timeout": 900, "startup_timeout": PATIENCE_SECONDS, "iopub_timeout": PATIENCE_SECONDS}


@pytest.fixture(scope="module")
def kernel():
    with kernel_sockets() as sockets:
        manager = AsyncKernelManager(kernel_name="python3", **sockets)
        yield manager
        if manager.has_kernel:
            run_sync(manager.shutdown_kernel)(now=True)


@pytest.fixture(scope="module")
def execute(kernel, tmp_path_factory):
    scratch = tmp_path_factory.mktemp("notebooks")

    def run(name, **parameters):
        """What its cells printed, and how many pictures they drew."""
        notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", as_version=4)
        (cell,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ()))
        cell.source += "".join(f"\n{key} = {value!r}" for key, value in parameters.items())
        notebook.cells.insert(
            0, nbformat.v4.new_code_cell(f"%reset -f\nimport tempfile\ntempfile.tempdir = {str(scratch)!r}")
        )
        client = NotebookClient(notebook, km=kernel, resources={"metadata": {"path": scratch}}, **PATIENT)
        try:
            client.execute()
        finally:
            if client.kc:
                client.kc.stop_channels()
        outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
        printed = "".join(output.text for output in outputs if output.get("name") == "stdout")
        return printed, sum("image/svg+xml" in output.get("data", ()) for output in outputs)

    return run


def test_each_notebook_is_stored_without_outputs_and_has_a_test():
    paths = sorted(NOTEBOOKS.glob("*.ipynb"))
    assert all(f"test_{path.stem.replace('-', '_')}" in globals() for path in paths)
    cells = [cell for path in paths for cell in nbformat.read(path, as_version=4).cells]
    assert cells
    assert not any(cell.get("outputs") or cell.get("execution_count") for cell in cells)


@pytest.mark.parametrize(("run", "pictures"), [("savanna", 5), ("rivals", 5)])
def test_loss_causes(execute, request, run, pictures):
    printed, drawn = execute("loss-causes", RESULTS=str(request.getfixturevalue(run).folder))
    assert "the endings were" in printed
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
