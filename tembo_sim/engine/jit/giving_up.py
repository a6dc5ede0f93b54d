"""How users' compiled code gives up, and how Python learns where and why.

A rule's exception is caught in compiled code, which cannot read it. So the reason is also noted for the thread.
"""

import ctypes
from typing import Any

from llvmlite import ir

from tembo_sim.engine.jit.endless import EndlessLoopError

_WORD = ir.IntType(64)


class NotAsPythonError(ArithmeticError):
    """Compiled code cannot give the result that Python would. Its arguments are a file, a line and the problem."""

    def __str__(self) -> str:
        return "{}, line {}: {}".format(*self.args)


Reason = NotAsPythonError | EndlessLoopError

# Python's storage for each thread, which can be written without the GIL.
_key = ctypes.PYFUNCTYPE(ctypes.c_void_p)(("PyThread_tss_alloc", ctypes.pythonapi))()
ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p)(("PyThread_tss_create", ctypes.pythonapi))(_key)
_read = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_void_p)(("PyThread_tss_get", ctypes.pythonapi))
_write = ctypes.PYFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p)(("PyThread_tss_set", ctypes.pythonapi))
_reasons: list[Reason] = []  # a note is a place in this list, counted from 1


def take_reason() -> Reason | None:
    """Why compiled code in this thread has just given up, if it has. The note is then gone."""
    number = _read(_key)
    _write(_key, None)
    return _reasons[number - 1] if number else None


class CompiledCodeError(RuntimeError):
    """A reason that has reached Python, as a bot's does. It leaves no note for the next failure of a rule to find."""

    def __init__(self, text: str) -> None:
        take_reason()
        super().__init__(text)


def give_up(context: Any, builder: Any, reason: Reason) -> None:
    """Generate the code that notes the reason and raises it."""
    _reasons.append(reason)
    write = _WORD(ctypes.cast(_write, ctypes.c_void_p).value)
    note = builder.inttoptr(write, ir.FunctionType(ir.IntType(32), [_WORD, _WORD]).as_pointer())
    builder.call(note, [_WORD(_key), _WORD(len(_reasons))])
    context.call_conv.return_user_exc(builder, CompiledCodeError, (str(reason),))
