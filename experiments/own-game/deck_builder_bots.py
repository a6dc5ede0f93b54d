"""A rule of thumb for deck_builder.py."""

from tembo_sim.policykit import compiled_policy


@compiled_policy(smithies=0)
def money(view, moves, me):
    """Buy the dearest of Province, Gold and Silver. Before Silver buy up to `smithies` Smithies, and play them."""
    best, most = len(moves) - 1, 0
    for index, move in enumerate(moves):
        name = view.cards.name[move.card]
        is_wanted = name in ("Province", "Gold", "Silver") or (name == "Smithy" and me.smithies > 0)
        worth = 100 if move.play else view.cards.cost[move.card] * move.buy * is_wanted
        if worth > most:
            best, most = index, worth
    if moves[best].buy and view.cards.name[moves[best].card] == "Smithy":
        me.smithies -= 1
    return best
