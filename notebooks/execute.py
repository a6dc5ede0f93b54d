"""Run every notebook and store it with its output, so that it can be read unrun. `make notebooks` calls this."""

import base64
import io
import re
import shutil
import tempfile
import textwrap
from pathlib import Path
from typing import Any

import nbformat
from nbclient import NotebookClient
from nbformat import NotebookNode
from PIL import Image

NOTEBOOKS = Path(__file__).resolve().parent

_FORMS = ("image/png", "image/svg+xml", "text/html", "text/plain")  # GitHub shows all of these; the first is best
_CHART_WIDTH = 640
_LINE_LENGTH = 120  # GitHub does not wrap what a cell prints


def _shrink_chart(output: NotebookNode) -> None:
    """A chart has few colours, so a palette loses nothing that shows."""
    image, smaller = Image.open(io.BytesIO(base64.b64decode(output.data["image/png"]))), io.BytesIO()
    image.convert("RGB").quantize().save(smaller, "png", optimize=True)
    output.data["image/png"] = base64.b64encode(smaller.getvalue()).decode()
    output.metadata = {"image/png": {"width": _CHART_WIDTH}}


def _tidied(output: NotebookNode, scratch: Path) -> NotebookNode:
    """In one form only, and without progress, timings or this computer's paths."""
    if output.output_type != "stream":
        form = next(form for form in _FORMS if form in output.data)
        output.data = {form: output.data[form]}
        if form == "image/png":
            _shrink_chart(output)
    elif output.name == "stderr":
        output.text = "".join(line for line in output.text.splitlines(keepends=True) if line.startswith("Note: "))
    texts = output.get("data", output)
    for name in {"text", "text/plain"} & set(texts):
        texts[name] = re.sub(re.escape(str(scratch)) + r"([/\\]tmp\w+)?", "..", texts[name])
    if "text" in output:
        output.text = "\n".join(textwrap.fill(line, _LINE_LENGTH) for line in output.text.split("\n"))
    return output


def executed(path: Path, scratch: Path, parameters: dict[str, Any], **client_options: Any) -> NotebookNode:
    """The notebook with its output. It runs in `scratch`, so it never picks up the results of an earlier run."""
    scratch = scratch.resolve()
    shutil.copytree(NOTEBOOKS.parent / "experiments", scratch / "experiments")
    (folder := scratch / "notebooks").mkdir()
    notebook = nbformat.read(path, as_version=4)
    (parameter_cell,) = (cell for cell in notebook.cells if "parameters" in cell.metadata.get("tags", ()))
    source, metadata = parameter_cell.source, dict(notebook.metadata)
    preamble = f"%reset -f\nimport os, tempfile\nos.chdir({str(folder)!r})\ntempfile.tempdir = {str(scratch)!r}"
    parameter_cell.source = "\n".join([preamble, source, *(f"{key} = {value!r}" for key, value in parameters.items())])
    client = NotebookClient(notebook, record_timing=False, coalesce_streams=True, **client_options)
    try:
        client.execute()
    finally:
        if client.kc:
            client.kc.stop_channels()
    parameter_cell.source, notebook.metadata = source, metadata
    for cell in notebook.cells:
        if cell.cell_type == "code":
            outputs = (_tidied(output, scratch) for output in cell.outputs)
            cell.outputs = [output for output in outputs if output.get("text") != ""]
    return notebook


def main() -> None:
    for path in sorted(NOTEBOOKS.glob("*.ipynb")):
        print(path.name, flush=True)
        with tempfile.TemporaryDirectory() as scratch:
            nbformat.write(executed(path, Path(scratch), {}), path)


if __name__ == "__main__":
    main()
