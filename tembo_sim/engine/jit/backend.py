"""Turn LLVM code into machine code, here or in helper processes. That is about half of the time of compiling.

A helper runs this file as a script. It imports only llvmlite, so it starts at once, and it runs none of the user's
code: a script needs no main guard. It never touches the cache, and it ends as soon as its parent's pipe closes.
"""

import os
import pickle
import subprocess
import sys
from collections.abc import Generator, Iterable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from queue import SimpleQueue
from typing import Any, TypeVar

from llvmlite import binding

Key = TypeVar("Key")
Source = tuple[list[bytes], tuple[str, ...], dict[str, Any]]  # the arguments of `emit`
Emitted = tuple[bytes, list[str], list[str]]  # machine code, the variables that it defines, the symbols that it needs


def _optimise(module: Any, machine: Any, level: int) -> None:
    """Loops in game code run a handful of times, and LLVM's vectoriser makes those slower. `simd.py` has vectors."""
    binding.set_option("", "-unroll-runtime=false")  # so does unrolling them, unless their length is a constant
    tuning = binding.create_pipeline_tuning_options(level)
    tuning.loop_vectorization = tuning.slp_vectorization = False
    # These quick passes halve numba's code, after which one round of the usual ones does as well as two.
    with binding.create_pass_builder(machine, tuning) as builder, binding.create_new_module_pass_manager() as passes:
        passes.add_sroa_pass()
        passes.add_simplify_cfg_pass()
        passes.add_ipsccp_pass()
        passes.add_dead_arg_elimination_pass()
        passes.run(module, builder)
    with binding.create_pass_builder(machine, tuning) as builder, builder.getModulePassManager() as passes:
        passes.add_refprune_pass()
        passes.run(module, builder)


def emit(bitcodes: list[bytes], exported: tuple[str, ...], machine_options: dict[str, Any]) -> Emitted:
    """Link the modules, each of which comes before those that it calls, and compile them as one."""
    machine = binding.Target.from_triple(binding.get_process_triple()).create_target_machine(**machine_options)
    with binding.create_context() as context, binding.parse_bitcode(bitcodes[0], context) as module:
        for bitcode in bitcodes[1:]:
            module.link_in(binding.parse_bitcode(bitcode, context))
        for function in module.functions:  # only this module calls the others, so each may be fitted to its calls
            if not function.is_declaration:
                function.linkage = "external" if function.name in exported else "internal"
        _optimise(module, machine, machine_options["opt"])
        symbols = [*module.functions, *module.global_variables]
        needs = [each.name for each in symbols if each.is_declaration and not each.name.startswith("llvm.")]
        variables = [each.name for each in module.global_variables if not each.is_declaration]
        return machine.emit_object(module), variables, needs


def _send(pipe: Any, message: object) -> None:
    pickle.dump(message, pipe)
    pipe.flush()


def _stop(helper: subprocess.Popen[bytes]) -> None:
    helper.kill()
    with suppress(OSError), helper:  # this closes the pipes, one of which may have been broken in mid-message
        pass


class _Helpers(ExitStack):
    """Processes that are started as they are needed, and are gone when the block ends."""

    def __init__(self, most: int) -> None:
        super().__init__()
        self._most, self._started, self._idle = most, 0, SimpleQueue[Any]()
        self._threads = ThreadPoolExecutor(max(1, most))
        self.callback(self._threads.shutdown, cancel_futures=True)

    def submit(self, source: Source) -> Future[Emitted]:
        """Without any helper, the future stays pending."""
        if self._started < self._most and self._idle.empty():
            with suppress(OSError):
                command, pipe = [sys.executable, "-P", __file__], subprocess.PIPE
                helper = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
                self.callback(_stop, helper)
                self._idle.put(helper)
                self._started += 1
        return self._threads.submit(self._ask, source) if self._started else Future()

    def _ask(self, source: Source) -> Emitted:
        helper = self._idle.get()
        try:
            _send(helper.stdin, source)
            return pickle.load(helper.stdout)
        finally:
            self._idle.put(helper)


def emit_all(sources: Iterable[tuple[Key, Source]], helper_count: int) -> Generator[tuple[Key, Emitted], None, None]:
    """Helpers work on each source while this process makes the next. It then does what they have not begun."""
    waiting: dict[Future[Emitted], tuple[Key, Source]] = {}

    def finish(future: Future[Emitted]) -> tuple[Key, Emitted]:
        key, source = waiting.pop(future)
        if future.cancel() or future.exception():  # a helper that has failed costs only time
            return key, emit(*source)
        return key, future.result()

    with _Helpers(helper_count) as helpers:
        for key, source in sources:
            waiting[helpers.submit(source)] = key, source
            yield from [finish(future) for future in list(waiting) if future.done() or not helper_count]
        while waiting:
            yield finish(min(waiting, key=Future.running))


def _serve() -> None:
    """The work is done in a second thread, so that the first sees the pipe close even in the middle of it."""

    def answer(source: Source) -> None:
        try:
            _send(sys.stdout.buffer, emit(*source))
        except Exception:
            os._exit(1)

    binding.initialize_native_target()
    binding.initialize_native_asmprinter()
    thread = ThreadPoolExecutor(1)
    try:
        while True:
            thread.submit(answer, pickle.load(sys.stdin.buffer))
    finally:
        os._exit(0)


if __name__ == "__main__":
    _serve()
