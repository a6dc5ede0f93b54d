"""Treat every request to stop as Ctrl-C, so that a run saves the games in hand, and never leave one unanswered."""

import _thread
import os
import signal
import socket
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from types import FrameType

# A shutdown or a job queue's time limit; a closed terminal; Ctrl-Break.
_REQUESTS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)]
_CTRL_CLOSE_EVENT = 2
_PATIENCE = 3.0  # seconds
_heard = threading.Event()


def _put_off(number: int, frame: FrameType | None) -> bool:
    """An exception is lost in a callback from the compiler, which then fails. So hear the signal again in a moment."""
    in_callback = any(each.f_code.co_name.startswith("_raw_object_cache") for each, _ in traceback.walk_stack(frame))
    if in_callback:
        threading.Timer(0.02, _thread.interrupt_main, [number]).start()
    return in_callback


@contextmanager
def ending_even_if_stuck() -> Iterator[None]:
    """Python hears a signal only between its own steps. If compiled code keeps it from that, end the process."""

    def interrupt(number: int, frame: FrameType | None) -> None:
        if not _put_off(number, frame):
            _heard.set()
            raise KeyboardInterrupt

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            _heard.clear()
            signals, sender = socket.socketpair()
            stack.enter_context(sender).setblocking(False)
            stack.callback(signal.set_wakeup_fd, signal.set_wakeup_fd(sender.fileno()))
            watched = set(_REQUESTS)
            if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
                stack.callback(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, interrupt))
                watched.add(signal.SIGINT)
            threading.Thread(target=_end_if_unheard, args=(signals, watched), daemon=True).start()
        yield


def _end_if_unheard(signals: socket.socket, watched: set[int]) -> None:
    with signals:
        while number := signals.recv(1):
            if number[0] in watched and not _heard.wait(_PATIENCE):
                os._exit(128 + signal.SIGINT)


@contextmanager
def requests_to_stop_as_interrupt() -> Iterator[None]:
    """One that is being ignored, as under `nohup`, stays so."""
    interrupted = False

    def interrupt(number: int, frame: FrameType | None) -> None:
        nonlocal interrupted
        if _put_off(number, frame):
            return
        _heard.set()
        if not interrupted:  # a closing terminal signals more than once, and the second must not cut the saving short
            interrupted = True
            raise KeyboardInterrupt

    with ExitStack() as stack:
        if threading.current_thread() is threading.main_thread():
            for request in _REQUESTS:
                if signal.getsignal(request) is not signal.SIG_IGN:
                    stack.callback(signal.signal, request, signal.signal(request, interrupt))
            stack.enter_context(_console_held_open())
        yield


@contextmanager
def _console_held_open() -> Iterator[None]:
    """Windows ends a process as soon as its handler of a closing console returns, so this one waits."""
    if sys.platform != "win32":
        yield
        return
    import ctypes

    saved = threading.Event()

    @ctypes.WINFUNCTYPE(ctypes.c_int, ctypes.c_uint)
    def on_event(event: int) -> bool:
        if event == _CTRL_CLOSE_EVENT:
            signal.raise_signal(signal.SIGBREAK)
            saved.wait()
        return event == _CTRL_CLOSE_EVENT

    ctypes.windll.kernel32.SetConsoleCtrlHandler(on_event, True)
    try:
        yield
    finally:
        saved.set()
        ctypes.windll.kernel32.SetConsoleCtrlHandler(on_event, False)
