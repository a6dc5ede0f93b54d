"""numba ignores an override of a method that it has renamed, so each of ours must be seen to run."""

import gc
import inspect
import operator
import os
import pickle
import subprocess
import sys
from contextlib import suppress
from itertools import product

import numba
import numpy as np
import pytest
from numba.core.compiler_lock import global_compiler_lock

from tembo_sim.engine.jit import cache, extension, records, shortcuts, stock
from tembo_sim.engine.jit.compiling import Entry, disjoint_kernel, kernel
from tembo_sim.engine.jit.memory import record_dtype

BYTES = record_dtype(("cells", "u1", (2,)))
OVERRIDES = [
    (kind, name)
    for _, kind in inspect.getmembers(extension, inspect.isclass)
    if kind.__module__ == extension.__name__ and kind.__bases__ != (object,)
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
    halve = disjoint_kernel(lambda x: x // 2)
    assert numba.njit(lambda x: halve(x))(6) == 3
    assert pickle.loads(pickle.dumps(kernel(difference_of_bytes)))() == -2  # a user's runs as plain Python
    assert OVERRIDES and reached == set(OVERRIDES)


def test_a_kernel_stays_llvm_code_and_has_no_environment_set(monkeypatch):
    engine, told = type(cache.cpu_target.target_context.codegen()), []
    real = engine.set_env
    monkeypatch.setattr(engine, "set_env", lambda self, name, env: told.append(name) or real(self, name, env))
    difference_of_bytes()
    assert not told
    assert numba.njit(lambda: 1)() == len(told) == 1


def test_each_shortcut_is_reached_and_numba_is_left_as_it_was(monkeypatch):
    def settings():
        return [getattr(owner, name) for owner, name, _ in replacements], gc.get_threshold()

    reached, replacements = set(), shortcuts.REPLACEMENTS
    before, ours = settings(), type("Ours", (), {name: function for _, name, function in replacements})
    for _, name, _ in replacements:
        spy_on(monkeypatch, ours, name, reached)
    monkeypatch.setattr(shortcuts, "REPLACEMENTS", [(owner, name, vars(ours)[name]) for owner, name, _ in replacements])
    assert difference_of_bytes() == -2
    assert len(reached) == len(replacements) and settings() == before


@pytest.mark.parametrize(
    "operation", [operator.add, operator.floordiv, operator.rshift, operator.pow, operator.eq, min]
)
def test_a_remembered_operation_has_the_type_that_numba_would_give(operation):
    context = cache.cpu_target.typing_context
    cache.cpu_target.target_context.refresh()
    kinds = [numba.uint8, numba.int64, numba.uint64, numba.boolean, *map(numba.types.literal, (0, 3, -1, 2**63))]

    def signatures():
        found = []
        for pair in product(kinds, repeat=2):
            with suppress(numba.TypingError):
                signature = context.resolve_function_type(context.resolve_value_type(operation), pair, {})
                found.append((pair, signature.return_type if operation is min else signature))
        return found

    with global_compiler_lock:
        numbas = signatures()
        with shortcuts.taking_shortcuts():
            assert signatures() == signatures() == numbas != []


def test_helpers_that_call_each_other_raise_so_that_python_can_take_over():
    @kernel
    def is_even(n):
        return 1 if n == 0 else is_odd(n - 1)

    @kernel
    def is_odd(n):
        return 0 if n == 0 else is_even(n - 1)

    entry = Entry(lambda n: is_even(n), int, int)
    assert entry(1) == 0
    with pytest.raises(RuntimeError):
        entry(2)


def test_an_array_in_a_record_has_its_shape_and_can_be_sliced():
    def describe(record):
        return record.grid.shape[0] + 10 * len(record.grid[1]) + 100 * record.grid.size + 1000 * record.grid[1, 1:][1]

    record = np.array([(0, [[1, 2, 3], [4, 5, 6]])], record_dtype(("first", "i8"), ("grid", "i2", (2, 3))))
    assert Entry(describe, int, record.dtype)(record[0]) == 6632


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
