"""Bare play on one core, beside OpenSpiel's C++ random rollouts of hearts as a scale for the machine.

    pip install ".[benchmarks]" && python benchmarks/speed.py

Each measurement alternates with one of the scale, and the median ratio is reported, because shared machines drift.
"""

import random
import statistics
import time
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pyspiel

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.lineup import Lineup
from tembo_sim.games import builtin_game

REFERENCE_HEARTS = 117_000  # games a second on the machine that the scaled figures stand for
ROUNDS, SECONDS_A_ROUND, HEARTS_A_ROUND = 5, 0.6, 12_000
JOURNEYS = [{"journey": str(journey), "players": 3} for journey in range(1, 13)]


@dataclass(frozen=True)
class Case:
    game: str
    policy: str
    unit: str
    cells: list[dict[str, Any]] = field(default_factory=lambda: [{}])
    note: str = ""


CASES = [
    Case("tembo", "random", "decisions", JOURNEYS),
    Case("tembo", "novice", "games", JOURNEYS),
    Case("tembo", "skilled", "games", JOURNEYS),
    Case("tembo", "skilled", "games", [cell | {"support": 5} for cell in JOURNEYS], "support 5"),
    Case("bumuntu", "random", "decisions"),
    Case("tembisa-hunt", "random", "games"),
    Case("tembisa-farms", "random", "decisions"),
    Case("tembisa-memory", "random", "decisions"),
]


def hearts_rate() -> float:
    game = pyspiel.load_game("hearts")
    state, chance = game.new_initial_state(), random.Random(1)
    while state.is_chance_node():  # the bot cannot start from the deal
        state.apply_action(chance.choice(state.legal_actions()))
    evaluator = pyspiel.RandomRolloutEvaluator(HEARTS_A_ROUND, 1)
    bot = pyspiel.MCTSBot(game, evaluator, 2, 1, 1000, False, 1, False)
    started = time.thread_time()
    bot.mcts_search(state)
    return HEARTS_A_ROUND / (time.thread_time() - started)


def play_rate(lineups: list[Lineup], unit: str, first: int, games: int) -> tuple[float, float]:
    """Units a second, and the seconds taken."""
    deals, done, started = np.arange(first, first + games), 0, time.thread_time()
    for lineup in lineups:
        played = lineup.play(1, deals, np.zeros_like(deals))
        done += len(played.moves if unit == "decisions" else played.rows)
    seconds = time.thread_time() - started
    return done / seconds, seconds


def measure(case: Case) -> str:
    game = builtin_game(case.game)
    matches = [Match(game, game.setup(**settings)) for settings in case.cells]
    lineups = [Lineup(match, [PolicySpec(case.policy)] * match.seats) for match in matches]
    lineups[0].compile()
    games = 10
    while (seconds := play_rate(lineups, case.unit, 0, games)[1]) < SECONDS_A_ROUND / 6:
        games *= 4
    games = max(1, round(games * SECONDS_A_ROUND / seconds))
    pairs = [(play_rate(lineups, case.unit, turn * games, games)[0], hearts_rate()) for turn in range(ROUNDS)]
    rate, hearts = (statistics.median(column) for column in zip(*pairs, strict=True))
    scaled = REFERENCE_HEARTS * statistics.median(ours / theirs for ours, theirs in pairs)
    policy = f"`{case.policy}`{f', {case.note}' if case.note else ''}"
    return f"| `{case.game}` | {policy} | {rate:,.0f} {case.unit} | {hearts:,.0f} | {scaled:,.0f} {case.unit} |"


def main() -> None:
    print(f"| game | policy | a second | hearts a second | scaled to {REFERENCE_HEARTS:,} |\n|---|---|--:|--:|--:|")
    for case in CASES:
        print(measure(case), flush=True)


if __name__ == "__main__":
    main()
