"""Stop a loop of a user's that does not end, and say which it is.

One thread keeps a clock. Compiled loops read it and stop themselves, and the thread interrupts plain Python.
"""

import ast
import ctypes
import linecache
import sys
import threading
import time
import traceback
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from types import FrameType
from typing import Any

import numpy as np
from llvmlite import binding
from numba.core.compiler_lock import global_compiler_lock

from tembo_sim.engine.jit.advice import is_users_file

MOST_ROUNDS = 50_000_000  # of all the loops in one call of a compiled function
MOST_SECONDS = 10  # for one call of a rule or of a compiled function
MOST_BOT_SECONDS = 30  # for one call of a policy in Python
_TICK = 0.25

# Seconds of work. It stands still while the process compiles, sleeps or waits in a debugger.
clock = np.zeros(1)
CLOCK_SYMBOL = "tembo_sim.clock"  # by which compiled code reads it
binding.add_symbol(CLOCK_SYMBOL, clock.ctypes.data)


class EndlessLoopError(RuntimeError):
    """Its arguments are a file and a line inside the loop, and the limit that was passed."""

    def described(self) -> tuple[str, str, int]:
        """The problem, and the file and line of the loop."""
        file, line, limit = self.args
        first, *others = _loops_around(file, line) or [line]
        nested = "".join(f" (or the one on line {other})" for other in others)
        source = linecache.getline(file, first).strip()
        return f"this loop{nested} has not ended after {limit}. Give it a way out.\n    {source}".rstrip(), file, first

    def __str__(self) -> str:
        return "{1}, line {2}: {0}".format(*self.described())


@lru_cache(maxsize=4)
def _loops_in(source: str) -> list[ast.While | ast.For]:
    try:
        return [node for node in ast.walk(ast.parse(source)) if isinstance(node, ast.While | ast.For)]
    except SyntaxError:  # the file has been edited since it was run
        return []


def _loops_around(file: str, line: int) -> list[int]:
    """Their first lines, the likeliest to be endless first."""
    loops = _loops_in("".join(linecache.getlines(file)))
    around = [loop for loop in loops if loop.lineno <= line <= (loop.end_lineno or 0)]
    return [loop.lineno for loop in sorted(around, key=lambda loop: (isinstance(loop, ast.For), -loop.lineno))]


class _OutOfTime(BaseException):
    """It is no Exception, so that a user's `except Exception` lets it through."""


@dataclass
class _Call:
    deadline: float
    lasting: list[FrameType] | None = None  # the frames that have been running at every tick, outermost first


_calls: dict[int, _Call] = {}  # by thread
_interrupting = threading.Lock()
_keeper: threading.Thread | None = None


def _meet_any_interruption() -> None:
    """Python raises one that is waiting when it enters a function. Taking it back instead can hang Python 3.11."""


def _is_compiling() -> bool:
    if is_free := global_compiler_lock._lock.acquire(blocking=False):
        global_compiler_lock._lock.release()
    return not is_free


def _look_at_calls() -> None:
    with _interrupting:
        for thread, call in _calls.copy().items():
            stack = [frame for frame, _ in traceback.walk_stack(sys._current_frames().get(thread))][::-1]
            call.lasting = [frame for frame in call.lasting or stack if frame in stack]
            if clock[0] > call.deadline:
                ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_OutOfTime))


def _keep_time() -> None:
    while True:
        before = time.process_time()
        time.sleep(_TICK)
        if not _is_compiling():
            clock[0] += min(_TICK, time.process_time() - before)
            _look_at_calls()


def start_clock() -> None:
    global _keeper
    if _keeper is None or not _keeper.is_alive():  # a forked process has lost the thread
        with _interrupting:
            if _keeper is None or not _keeper.is_alive():
                _keeper = threading.Thread(target=_keep_time, name="loop clock", daemon=True)
                _keeper.start()


def call_within(seconds: float, function: Callable[..., Any], *arguments: Any) -> Any:
    """Call plain Python, and raise EndlessLoopError if it works for longer than this."""
    thread = threading.get_ident()
    if thread in _calls:
        return function(*arguments)
    start_clock()
    call = _Call(clock.item() + seconds)
    try:
        try:
            _calls[thread] = call
            return function(*arguments)
        finally:
            with _interrupting:
                del _calls[thread]
            _meet_any_interruption()
    except _OutOfTime as error:
        _calls.pop(thread, None)
        steps = [(frame.f_code.co_filename, line, frame) for frame, line in traceback.walk_tb(error.__traceback__)]
        steps = [step for step in steps if is_users_file(step[0])] or steps
        file, line, frame = ([step for step in steps if step[2] in (call.lasting or ())] or steps)[-1]
        raise EndlessLoopError(file, line or frame.f_code.co_firstlineno, f"{seconds:g} seconds") from None
