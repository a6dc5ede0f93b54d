"""The quick way from chunks to files gives what Arrow's own conversions give."""

import subprocess
import sys

import numpy as np
import polars as pl
import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tembo_sim.experiment.plan.chunks import ChunkPlayer
from tembo_sim.experiment.plan.spans import Span
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.experiment.runner import run_experiment
from tembo_sim.experiment.storage.row_schema import RowMaker, arrow_schema, picked
from tests.experiment.toys import memory

EXPERIMENTS = {
    "tembo": lambda: build_experiment(
        {"game": "tembo", "policy": "random", "games": 300, "sweep": {"journey": [1, 9]}}
    ),
    "memory": lambda: memory(games=300, sweep={"players": [2, 3], "turn_cap": [2, 99]}),
}


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        ("string", ["é", None, "", "é"]),
        ("string", [None] * 4),
        ("int64", [2**62 + 1, None, 0, -1]),
        ("float64", [0.5, 1, None, 0.0]),
        ("bool", [True, None, False, True]),
    ],
)
def test_picked_values_are_those_at_their_places(kind, values):
    places = np.array([3, 0, 0, 1, 2, 2, 1, 0, 3])
    assert picked(values, kind, places).cast(kind) == pa.array([values[place] for place in places], kind)


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_a_games_columns_are_those_of_its_match(name):
    experiment = EXPERIMENTS[name]()
    players, rows = [ChunkPlayer(experiment, cell) for cell in experiment.cells], RowMaker(experiment)
    chunks = [player.play(Span(cell, 3, 300)) for cell, player in enumerate(players)]
    expected = pa.concat_tables(pa.table(players[chunk.span.cell].match.columns(chunk.rows)) for chunk in chunks)
    assert rows.table(chunks).cast(arrow_schema(rows.types)).select(expected.column_names) == expected


@pytest.mark.parametrize("name", EXPERIMENTS)
def test_files_have_the_runs_schema_with_plain_text(name, tmp_path):
    experiment = EXPERIMENTS[name]()
    run_experiment(experiment, tmp_path, jobs=1)
    assert pq.read_table(tmp_path / "games").schema == arrow_schema(RowMaker(experiment).types)
    assert pl.read_parquet(tmp_path / "moves").dtypes == [pl.Int32, pl.Int64, pl.Int32, pl.String, pl.List(pl.Int32)]


def test_a_run_does_not_import_pandas(tmp_path):
    script = """
import sys
from tembo_sim.experiment.reading import build_experiment
from tembo_sim.experiment.runner import run_experiment
results = run_experiment(build_experiment({"game": "tembisa-memory", "games": 5}), sys.argv[1], jobs=1)
print(results.games_stored, "pandas" in sys.modules)
"""
    assert subprocess.check_output([sys.executable, "-c", script, tmp_path], text=True) == "5 False\n"
