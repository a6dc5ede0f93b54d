"""Make the chance of a policy in plain Python follow from the run's seed, whichever generator it uses."""

import random
import threading
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np

from tembo_sim.engine.plugins.lasting import lasting_objects

_ONE_AT_A_TIME = threading.RLock()
_GLOBAL = (vars(random)["_inst"], vars(np.random.mtrand)["_rand"])  # those behind the two modules' functions


def generators_of(policy: Any) -> list[Any]:
    """Those that it has made for itself, and that outlast a game."""
    kinds = random.Random, np.random.RandomState, np.random.Generator
    found = (each for each in lasting_objects(policy) if isinstance(each, kinds))
    return [each for each in found if each not in _GLOBAL and not isinstance(each, random.SystemRandom)]


def seed_generators(key: int, own: Sequence[Any]) -> None:
    random.seed(key)
    np.random.seed(key & 0xFFFFFFFF)
    for place, generator in enumerate(own):
        seed = (key + 0x9E3779B9 * (1 + place)) & 0xFFFFFFFF
        if isinstance(generator, np.random.Generator):
            generator.bit_generator.state = type(generator.bit_generator)(seed).state
        else:
            generator.seed(seed)


def _state_of(generator: Any) -> Any:
    if isinstance(generator, np.random.Generator):
        return generator.bit_generator.state
    return generator.getstate() if isinstance(generator, random.Random) else generator.get_state(legacy=False)


def _set_state(generator: Any, state: Any) -> None:
    if isinstance(generator, np.random.Generator):
        generator.bit_generator.state = state
    else:
        (generator.setstate if isinstance(generator, random.Random) else generator.set_state)(state)


def generator_states(own: Sequence[Any]) -> list[Any]:
    return [_state_of(generator) for generator in (*_GLOBAL, *own)]


@contextmanager
def _without_entropy() -> Iterator[None]:
    """In this thread, a generator that is given no seed takes one from `random`, and not from the operating system."""
    thread, seed, randbits = threading.get_ident(), random.Random.seed, vars(np.random.bit_generator)["randbits"]

    def seed_here(self: random.Random, a: Any = None, version: int = 2) -> None:
        seed(self, random.getrandbits(64) if a is None and threading.get_ident() == thread else a, version)

    def randbits_here(bits: int) -> int:
        return (random.getrandbits if threading.get_ident() == thread else randbits)(bits)

    with ExitStack() as undo:
        for owner, name, stand_in in (
            (random.Random, "seed", seed_here),
            (random, "seed", seed_here.__get__(_GLOBAL[0])),
            (np.random.bit_generator, "randbits", randbits_here),
        ):
            undo.callback(setattr, owner, name, getattr(owner, name))
            setattr(owner, name, stand_in)
        yield


@contextmanager
def borrowed_generators(own: Sequence[Any] = ()) -> Iterator[None]:
    """Meanwhile `random`, `numpy.random` and these may be seeded anew. Afterwards they are as they were."""
    with _ONE_AT_A_TIME, _without_entropy():
        states = generator_states(own)
        try:
            yield
        finally:
            for generator, state in zip((*_GLOBAL, *own), states, strict=True):
                _set_state(generator, state)
