"""Vectorised: score every legal move of a whole batch of games with one matrix product.

Use it as `policy: policies/linear.py:Linear`. Sweep `policy_fear` to see what watching the lions is worth.
"""

import numpy as np

WEIGHTS = {
    "way_gained": 1.0,
    "detour": -0.5,
    "purple": 3.0,
    "visits": 4.0,
    "elephants_placed": -0.3,
    "elephants_gained": 0.3,
    "half_tree": 1.0,
    "next_way_gained": 0.5,
    "next_energy": 1.5,
    "calls": -2.0,
    "starves": -100.0,
    "spends_token": -2.0,
}


class Linear:
    def __init__(self, fear=1.0):
        self.fear = fear

    def choose_batch(self, moves):
        scores = moves.features @ np.array([WEIGHTS.get(name, 0.0) for name in moves.feature_names])
        energy = moves.position["energy"][moves.game]
        scores += moves["energy_gained"] * np.where(energy <= 5, 6.0, 3.0)
        scores -= self.fear * (moves["exposed"] + moves["peril"] ** 2)
        return moves.best(scores + 0.01 * moves.random)
