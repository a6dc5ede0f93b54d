"""Pig. Roll as often as you dare, adding to the turn's total, or hold and bank it. A 1 loses the turn's total."""

import numpy as np

from tembo_sim import gamekit as kit
from tembo_sim.policykit import compiled_policy

GOAL = 100


class Pig(kit.SimpleGame):
    outcomes = {"reached": "a player reached the goal"}
    players = 2

    score = kit.Number("points banked", per_seat=True)
    at_stake = kit.Number("the turn's total")

    def moves(self):
        self.offer(self.throw)
        if self.at_stake:
            self.offer(self.hold)

    @kit.move
    def throw(self):
        die = self.roll()
        self.at_stake = 0 if die == 1 else self.at_stake + die
        if die == 1 or self.score[self.seat] + self.at_stake >= GOAL:
            self.hold()

    @kit.move
    def hold(self):
        self.score[self.seat] += self.at_stake
        self.at_stake = 0
        if self.score[self.seat] >= GOAL:
            self.end("reached")
        self.next_turn()


def _when_to_throw():
    """By value iteration, over the mover's score, the rival's, and the turn's total."""
    own, _, stake = np.ogrid[:GOAL, :GOAL, : GOAL + 6]
    has_won, wins = np.broadcast_to(own + stake >= GOAL, (GOAL, GOAL, GOAL + 6)), np.full((GOAL, GOAL, GOAL + 6), 0.5)
    wins[has_won], throws = 1, np.ones((GOAL, GOAL, GOAL), bool)
    for _ in range(60):
        passed = 1 - wins[:, :, 0].T
        for total in range(GOAL - 1, -1, -1):
            left = GOAL - total
            throw = (passed[:left] + wins[:left, :, total + 2 : total + 7].sum(axis=2)) / 6
            hold = passed[total:] if total else -1
            wins[:left, :, total], throws[:left, :, total] = np.maximum(throw, hold), throw >= hold
    return np.packbits(throws, axis=2, bitorder="little")


THROWS = _when_to_throw()


@compiled_policy
def optimal(view, moves, me):
    row = THROWS[view.score[view.seat], view.score[1 - view.seat]]
    return 0 if row[view.at_stake // 8] >> view.at_stake % 8 & 1 else 1
