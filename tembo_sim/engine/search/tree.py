"""The tree of a search, as a hash table. A node's key is a hash of the seats and moves that lead to it."""

import math

from tembo_sim.engine.bits import highest_bit
from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.engine.pointers import record_at, record_dtype
from tembo_sim.engine.rules import MAX_SEATS, Move
from tembo_sim.engine.streams import substream

# `total` sums the results of the seat that made the move; `offered` counts the visits to its parent at which the
# move was legal. A node with no visits is a free place.
NODE = record_dtype(("key", "i8"), ("total", "f8"), ("visits", "i4"), ("offered", "i4"))
_NODE_SIZE = NODE.itemsize

# A node that has had n visits tries at most 4 * sqrt(n) moves, or a decision with 1,000 moves would get no further.
_WIDENING_SQUARED = 16


@kernel
def child_key(parent: int, seat: int, move: Move) -> int:
    return substream(parent, move * MAX_SEATS + seat)


@kernel
def find_node(nodes: int, capacity: int, key: int) -> Record:
    """The node with this key, or the free place for it. The capacity is a power of two, and is never reached."""
    place = key & (capacity - 1)
    while True:
        node = record_at(NODE, nodes + place * _NODE_SIZE)
        if node.visits == 0 or node.key == key:
            return node
        place = (place + 1) & (capacity - 1)


@kernel
def select_move(
    nodes: int, capacity: int, parent: int, parent_visits: int, seat: int, moves: Record, exploration: float
) -> Move:
    """A move not tried yet or else the best by UCB, over the moves that are legal in this deal of the hidden part."""
    best, best_bound, untried, untried_key, tried = -1, -1.0, -1, 0, 0
    for index in range(moves.count):
        move = moves.code[index]
        key = child_key(parent, seat, move)
        node = find_node(nodes, capacity, key)
        if node.visits == 0:
            if untried < 0 or key < untried_key:  # keys are random, so the least is a uniform pick
                untried, untried_key = move, key
            continue
        tried += 1
        node.offered += 1
        # The whole-number logarithm and the square root are exact on every CPU; libm's `log` is not.
        bound = node.total / node.visits + exploration * math.sqrt((highest_bit(node.offered) + 1) / node.visits)
        if bound > best_bound:
            best, best_bound = move, bound
    return untried if untried >= 0 and tried * tried <= _WIDENING_SQUARED * parent_visits else best
