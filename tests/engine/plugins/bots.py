"""The toy game's `careful` written in each of the three ways, and three policies that use their own chance."""

import random

import numpy as np

from tembo_sim.policykit import compiled_policy, next_below

ROUNDS = 8


def plain(view, moves, goal=20):
    return moves[view.points + ROUNDS - view.turns < goal]


class Vectorised:
    def __init__(self, goal=20):
        self.goal = goal

    def choose_batch(self, moves):
        behind = moves.position["points"] + ROUNDS - moves.position["turns"] < self.goal
        return moves.best(moves["gamble"] == behind[moves.game])


@compiled_policy(goal=20, coin=False, gambles_left=ROUNDS)
def compiled(position, moves, me):
    if me.coin:
        return next_below(me, len(moves))
    behind = position.points + ROUNDS - position.turns < me.goal and me.gambles_left > 0
    me.gambles_left -= behind
    for index in range(len(moves)):
        if moves[index].gamble == behind:
            return index
    return -1


class Moody:
    """It uses both global generators, and remembers."""

    def __init__(self):
        self.mood = random.random()

    def choose(self, view, moves):
        self.mood = (self.mood + np.random.random()) % 1
        return moves[0] if self.mood < 0.5 else random.choice(moves)


class VectorisedCoin:
    def choose_batch(self, moves):
        return moves.best(moves.random)
