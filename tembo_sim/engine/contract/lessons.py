"""Find the weights for a lesson: with the course, in memory or in the cache, or else by training."""

import threading
from contextlib import nullcontext
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from weakref import WeakKeyDictionary

from tembo_sim.engine.contract import teaching
from tembo_sim.engine.contract.base_game import AnyGame
from tembo_sim.engine.contract.course import Course
from tembo_sim.engine.contract.goal import goal_of
from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.seated_brain import arena_of
from tembo_sim.engine.contract.teaching import teach
from tembo_sim.engine.core.errors import InputError
from tembo_sim.engine.core.rules import Rules
from tembo_sim.engine.core.training_news import watcher
from tembo_sim.engine.jit import cache
from tembo_sim.engine.learning.arena import Readers
from tembo_sim.engine.learning.brain import Brain
from tembo_sim.engine.learning.records import NONE

_MOST_REMEMBERED = 8  # for each game
_remembered = WeakKeyDictionary[Rules, dict[tuple[type, str], bytes]]()
_paths = WeakKeyDictionary[Rules, dict[tuple[type, str], Path | None]]()
_one_at_a_time = threading.Lock()

read_brain = lru_cache(maxsize=8)(Brain.from_bytes)


def brain_for(game: AnyGame, weights: bytes) -> Brain:
    brain = read_brain(weights)
    if (made_for := brain.about.get("game")) != game.name:
        raise InputError(f"the weights were trained on the game {made_for}, and this is {game.name}. Train it again.")
    return brain


def _cache_path(game: AnyGame, course: Course, lesson: str) -> Path | None:
    """It is worked out once, since that builds the tables of every set-up."""
    known, key = _paths.setdefault(game.rules, {}), (type(game), lesson)
    if key not in known:
        known[key] = _new_cache_path(game, course, lesson)
    return known[key]


def _new_cache_path(game: AnyGame, course: Course, lesson: str) -> Path | None:
    """Named after the compiled code and the tables that training plays with, and all that the bot reads of them."""
    matches = [Match(game, setup) for setup in course.setups]
    inputs = Readers(arena_of(matches[0]), lambda name, style: NONE).inputs[0]
    recipes = [entry.recipe for entry in (*game.rules.entries, *inputs.entries)]
    if None in recipes:
        return None
    key = lesson, recipes, goal_of(game), game.name, inputs.names, list(map(game._tables_content, matches))
    return cache.cache_path("learned", cache.sources_digest(learned_weights), teaching.DEFAULT_BUDGET, *key)


def weights_at_hand(game: AnyGame, course: Course, games: int | None, start: bytes) -> bytes | None:
    """None if the lesson has yet to be taught."""
    lesson = course.lesson(games, start)
    found = course.bots.get(lesson) or _remembered.get(game.rules, {}).get((type(game), lesson))
    if found is None and (path := _cache_path(game, course, lesson)) and (found := cache.read_checked(path)):
        _remember(game, lesson, found)
    return found


def _remember(game: AnyGame, lesson: str, weights: bytes) -> None:
    latest = list(_remembered.get(game.rules, {}).items())[1 - _MOST_REMEMBERED :]
    _remembered[game.rules] = dict([*latest, ((type(game), lesson), weights)])


def learned_weights(game: AnyGame, course: Course, games: int | None, start: bytes) -> bytes:
    if found := weights_at_hand(game, course, games, start):
        return found
    if start:
        brain_for(game, start)
    if games is None and not game.rules.compiled:
        raise InputError("with compiled = False, `learned` would train for days. Name a policy such as `random`.")
    lesson, (listener, jobs) = course.lesson(games, start), watcher()
    path = _cache_path(game, course, lesson)
    with _one_at_a_time, cache.compiling_alone(path) if path else nullcontext():
        if found := weights_at_hand(game, course, games, start):
            return found
        weights = teach(game, course, games, start, jobs, lambda news: listener(replace(news, is_kept=bool(path))))
        _remember(game, lesson, weights)
        if path:
            cache.write_checked(path, weights)
    return weights
