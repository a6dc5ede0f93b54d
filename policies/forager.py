"""Compiled: walk towards the goal, and turn aside for trees more readily as energy runs low.

Use it as `policy: policies/forager.py:forager`. Sweep `policy_appetite` to see how much eating pays.
"""

from tembo_sim.policykit import compiled_policy, next_fraction


@compiled_policy(appetite=3.0)
def forager(position, moves, me):
    hunger = me.appetite * (2 if position.energy <= 5 else 1)
    best, best_score = 0, -1e9
    for index in range(len(moves)):
        move = moves[index]
        score = move.way_gained + (move.next_way_gained - move.detour) / 2 + 3 * move.purple + 4 * move.visits
        score += hunger * (move.energy_gained + move.next_energy / 2 + move.half_tree / 3)
        score += 0.3 * (move.elephants_gained - move.elephants_placed) - 2 * (move.calls + move.spends_token)
        score -= move.exposed + move.peril**2 + 100 * move.starves
        score += next_fraction(me) / 100  # settles ties
        if score > best_score:
            best, best_score = index, score
    return best
