"""numba ignores an override of a method that it has renamed, so each of ours must be seen to run."""

import inspect
import os
import pickle
import subprocess
import sys

import numpy as np
import pytest

from tembo_sim.engine.jit import cache, extension, records, stock
from tembo_sim.engine.jit.compiling import Entry, kernel
from tembo_sim.engine.jit.memory import record_dtype

BYTES = record_dtype(("cells", "u1", (2,)))
OVERRIDES = [
    (kind, name)
    for _, kind in inspect.getmembers(extension, inspect.isclass)
    if kind.__module__ == extension.__name__
    for name, member in vars(kind).items()
    if inspect.isfunction(member)
]


@pytest.fixture(autouse=True)
def no_cache(monkeypatch):
    monkeypatch.setattr(cache, "cache_root", lambda: None)


def difference_of_bytes(make_kernel=kernel):
    """3 - 5, which wraps round unless the kernel's arguments are widened. Each call compiles afresh."""
    subtract = make_kernel(lambda left, right: left - right)

    def difference(record):
        record.cells[1] = 5
        return float(subtract(record.cells[0], record.cells[1]))

    return Entry(difference, float, BYTES)(np.array([([3, 0],)], BYTES)[0])


def spy_on(monkeypatch, owner, name, reached):
    real = getattr(owner, name)

    def spy(*arguments, **keywords):
        reached.add((owner, name))
        return real(*arguments, **keywords)

    monkeypatch.setattr(owner, name, spy)


def test_every_override_replaces_a_method_of_numba_s_and_is_reached(monkeypatch):
    reached = set()
    for kind, name in OVERRIDES:
        assert any(name in vars(base) for base in kind.__mro__[1:]), name
        spy_on(monkeypatch, kind, name, reached)
    assert difference_of_bytes() == -2
    assert pickle.loads(pickle.dumps(kernel(difference_of_bytes)))() == -2  # a user's runs as plain Python
    assert OVERRIDES and reached == set(OVERRIDES)


def test_a_kernel_stays_llvm_code_and_has_no_environment_set(monkeypatch):
    engine, told = type(cache.cpu_target.target_context.codegen()), []
    real = engine.set_env
    monkeypatch.setattr(engine, "set_env", lambda self, name, env: told.append(name) or real(self, name, env))
    difference_of_bytes()
    assert len(told) == 1 and "difference" in told[0] and "lambda" not in told[0]


def test_arrays_in_records_are_read_and_written_by_our_own_indexing(monkeypatch):
    indexed, real = [], records.element_pointer
    monkeypatch.setattr(records, "element_pointer", lambda *arguments: indexed.append(1) or real(*arguments))
    difference_of_bytes()
    assert len(indexed) == 3


def test_a_kernel_takes_wide_integers_on_stock_numba_too():
    assert difference_of_bytes(stock.make_kernel) == -2


def test_the_stock_mode_does_not_load_the_extension():
    script = (
        "import sys; from tembo_sim.engine.jit.compiling import Entry, kernel; twice = kernel(lambda x: 2 * x);"
        f"print(Entry(lambda x: twice(x), int, int)(4), {extension.__name__!r} in sys.modules)"
    )
    said = subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"TEMBO_SIM_JIT": "stock"})
    assert said.split() == [b"8", b"False"]
