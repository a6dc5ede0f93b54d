"""The tree of a search, as a hash table. A node's key is a hash of the seats and moves that lead to it."""

import math

from tembo_sim.engine.core.records import Moves
from tembo_sim.engine.core.rng import substream
from tembo_sim.engine.core.rules import MAX_SEATS, Move
from tembo_sim.engine.jit.bits import highest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import record_at, record_dtype

# `total` sums the results of the seat that made the move; `offered` counts the visits to its parent at which the
# move was legal. A node with no visits is a free place.
NODE = record_dtype(("key", "i8"), ("total", "f8"), ("visits", "i4"), ("offered", "i4"))
_NODE_SIZE = NODE.itemsize

# The capacity is a power of two, and is never reached.
TREE = record_dtype(("nodes", "i8"), ("capacity", "i8"), ("exploration", "f8"))

_FAVOUR = 1.5


@kernel
def child_key(parent: int, seat: int, move: Move) -> int:
    return substream(parent, move * MAX_SEATS + seat)


@kernel
def find_node(tree: Record, key: int) -> Record:
    """The node with this key, or the free place for it."""
    place = key & (tree.capacity - 1)
    while True:
        node = record_at(NODE, tree.nodes + place * _NODE_SIZE)
        if node.visits == 0 or node.key == key:
            return node
        place = (place + 1) & (tree.capacity - 1)


@kernel
def select_move(tree: Record, parent: int, width_squared: int, seat: int, moves: Moves, favourite: Move) -> Move:
    """A move not tried yet, while few enough have been, or else the best by UCB of those that are legal this time.

    The favourite, if there is one, is tried first and is given more benefit of the doubt.
    """
    best, best_bound, untried, untried_key, tried = -1, -math.inf, -1, 0, 0
    for index in range(moves.count):
        move = moves.code[index]
        key = child_key(parent, seat, move)
        node = find_node(tree, key)
        if node.visits == 0:
            if move == favourite:
                return move
            if untried < 0 or key < untried_key:  # keys are random, so the least is a uniform pick
                untried, untried_key = move, key
            continue
        tried += 1
        node.offered += 1
        # The whole-number logarithm and the square root are exact on every CPU; libm's `log` is not.
        doubt = tree.exploration * math.sqrt((highest_bit(node.offered) + 1) / node.visits)
        bound = node.total / node.visits + (_FAVOUR * doubt if move == favourite else doubt)
        if bound > best_bound:
            best, best_bound = move, bound
    return untried if untried >= 0 and tried * tried <= width_squared else best
