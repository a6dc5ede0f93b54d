"""How users' compiled code gives up, and how Python learns where and why.

A rule's exception is caught in compiled code, which cannot read it. So the reason is also noted for the thread.
"""

import ctypes
import json
from typing import Any

from llvmlite import binding, ir

from tembo_sim.engine.jit.endless import EndlessLoopError
from tembo_sim.engine.jit.links import symbol_address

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
_KEY_SYMBOL, _WRITE_SYMBOL = "tembo_sim.note_key", "tembo_sim.write_note"
binding.add_symbol(_KEY_SYMBOL, _key)
binding.add_symbol(_WRITE_SYMBOL, ctypes.cast(_write, ctypes.c_void_p).value)


def take_reason() -> Reason | None:
    """Why compiled code in this thread has just given up, if it has. The note is then gone."""
    note = _read(_key)
    if not note:
        return None
    _write(_key, None)
    is_endless, *arguments = json.loads(ctypes.string_at(note))
    return (EndlessLoopError if is_endless else NotAsPythonError)(*arguments)


class CompiledCodeError(RuntimeError):
    """A reason that has reached Python, as a bot's does. It leaves no note for the next failure of a rule to find."""

    def __init__(self, text: str) -> None:
        take_reason()
        super().__init__(text)


def give_up(context: Any, builder: Any, reason: Reason) -> None:
    """Generate the code that notes the reason and raises it."""
    note = context.insert_const_string(builder.module, json.dumps([isinstance(reason, EndlessLoopError), *reason.args]))
    write_type = ir.FunctionType(ir.IntType(32), [_WORD, note.type]).as_pointer()
    write = builder.inttoptr(symbol_address(builder, _WRITE_SYMBOL), write_type)
    builder.call(write, [symbol_address(builder, _KEY_SYMBOL), note])
    context.call_conv.return_user_exc(builder, CompiledCodeError, (str(reason),))
