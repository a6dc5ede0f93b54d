"""A request to stop is heard, even in a callback from LLVM, where Python drops exceptions."""

import signal
import threading

import llvmlite.binding as llvm
import pytest

from tembo_sim.cli.stopping import requests_to_stop_as_interrupt


def test_a_request_that_comes_while_code_is_compiled_is_not_lost():
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    machine = llvm.Target.from_default_triple().create_target_machine()
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly("define void @nothing() { ret void }"), machine)
    engine.set_object_cache(lambda *_: signal.raise_signal(signal.SIGTERM))

    def compile_and_wait():
        engine.finalize_object()
        for _ in range(3000):
            threading.Event().wait(0.01)

    with pytest.raises(KeyboardInterrupt), requests_to_stop_as_interrupt():
        compile_and_wait()
