"""A loop that never ends is stopped, with its line."""

import signal
import subprocess
import sys

import numba
import pytest

import tembo_sim
from tembo_sim.engine.jit import endless
from tembo_sim.engine.plugins.loader import load_user_game
from tembo_sim.policykit import compiled_policy
from tests.engine.toy_play import play

SOURCE = """\
from tembo_sim import gamekit as kit
def helper(n):
    while n: n = 3 - n
class Mine(kit.SimpleGame):
    cooperative = True
    outcomes = {"won": "it was won"}
    players = 2
    out = kit.Number(per_seat=True)
    def setup(self):
        pass  # setup
    def moves(self):
        self.offer(self.go)  # moves
    @kit.move
    def go(self):
        self.end("won")  # go
class Plain(Mine):
    compiled = False
"""
GOES_ROUND = "while not self.out[self.seat]:\n            self.next_turn()"


@pytest.fixture(autouse=True)
def short_limits(monkeypatch):
    monkeypatch.setattr(endless, "MOST_SECONDS", 1)
    monkeypatch.setattr(endless, "MOST_BOT_SECONDS", 0.3)


@pytest.mark.parametrize(
    ("name", "method", "added", "line"),
    [
        ("Mine", "setup", "while True: pass", 11),
        ("Mine", "moves", "for n in range(10**15):\n            self.out[0] = n % 7", 13),
        ("Mine", "go", GOES_ROUND, 16),
        ("Mine", "go", "helper(self.roll(2000) // 2000)", 3),
        ("Plain", "go", GOES_ROUND, 16),
        ("Plain", "moves", "for _ in range(3): helper(1)", 3),
    ],
)
def test_in_the_rules(name, method, added, line):
    source = SOURCE.replace(f"# {method}", f"\n        {added}  # {name}")
    game = load_user_game(f"mine.py:{name}", source.encode())
    with pytest.raises(tembo_sim.InputError, match=f"mine.py, line {line}: this loop has not ended"):
        tembo_sim.simulate(game, 20_000, policy="random", jobs=1)


def test_a_compiled_loop_of_slow_rounds_runs_out_of_time(monkeypatch):
    monkeypatch.setattr(endless, "MOST_ROUNDS", 2**62)
    game = load_user_game("mine.py:Mine", SOURCE.replace("# go", "\n        helper(2)").encode())
    with pytest.raises(tembo_sim.InputError, match=r"line 3: .* seconds"):
        tembo_sim.simulate(game, 1, policy="random")


def spin(n):
    while n:
        n = 3 - n
    return n


jitted_spin = numba.njit(spin)


class Vectorised:
    def choose_batch(self, moves):
        return spin(1)


@pytest.mark.parametrize(
    "bot", [lambda view, moves: spin(1), Vectorised, compiled_policy(lambda position, moves, me: jitted_spin(1))]
)
def test_in_a_bot(bot):
    line = spin.__code__.co_firstlineno + 1
    with pytest.raises(tembo_sim.PolicyError, match=f"test_endless_loops.py, line {line}: this loop has not ended"):
        play(bot, goal=0)


STUCK = """
import ctypes, threading, signal, os
from tembo_sim.cli import stopping
stopping._PATIENCE = 0.1
libc, lock = ctypes.CDLL(None), ctypes.create_string_buffer(256)
libc.pthread_mutex_init(lock, None)
libc.pthread_mutex_lock(lock)
with stopping.ending_even_if_stuck(), stopping.requests_to_stop_as_interrupt():
    threading.Timer(0.2, os.kill, (os.getpid(), {request})).start()
    libc.pthread_mutex_lock(lock)  # never returns to Python, as compiled code may not
"""


@pytest.mark.skipif(sys.platform == "win32", reason="it uses POSIX signals and threads")
@pytest.mark.parametrize("asked", [signal.SIGINT, signal.SIGTERM])
def test_a_request_to_stop_ends_a_process_that_cannot_hear_it(asked):
    script = "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)" + STUCK.format(
        request=int(asked)
    )
    assert subprocess.run([sys.executable, "-c", script], timeout=60, check=False).returncode == 130
