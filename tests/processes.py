"""Real `tembo-sim` processes, each in a process group of its own as a terminal would start it."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import tempfile
import time

import psutil

PATIENCE_SECONDS = 180  # against a hang; a first compile on a busy machine must fit in it


def wait_until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not condition():
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)


def parts_in(folder):
    return len(list(folder.glob("games/*.parquet")))


def has_ended(process):
    try:
        return not process.is_running() or process.status() == psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return True


@contextlib.contextmanager
def started(*arguments, **options):
    """Python with these arguments. Nothing of it outlives the block."""
    options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "start_new_session": True} | options
    with subprocess.Popen([sys.executable, *map(str, arguments)], **options) as process:
        try:
            yield process
        finally:
            with contextlib.suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)


@contextlib.contextmanager
def kernel_sockets():
    """Options for a Jupyter kernel. Over TCP, another process could take a port between its choice and its use."""
    with tempfile.TemporaryDirectory() as folder:  # pytest's own folders are too long for a socket's name
        yield {"transport": "ipc", "ip": f"{folder}/kernel"}


def run_arguments(experiment, folder):
    """Save the experiment beside the folder, and give the arguments that run it."""
    file = folder.with_suffix(".yaml")
    file.write_text(json.dumps(experiment.document))
    return "run", file, "--out", folder, "--no-report"


def running(experiment, folder, *more, **options):
    return started("-m", "tembo_sim", *run_arguments(experiment, folder), *more, **options)
