"""A quick bot for four_piles.py."""

from tembo_sim.policykit import compiled_policy


@compiled_policy(patience=3.5)
def greedy(view, moves, me):
    """Play the card that moves its pile least. End the turn rather than move one further than `patience`."""
    best, least = 0, 1000.0
    for index, move in enumerate(moves):
        cost = view.jump(move.card, move.pile) if move.play else me.patience
        if cost < least:
            best, least = index, cost
    return best
