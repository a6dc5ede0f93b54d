"""Rearrange what the seat to move cannot know, from each game's rules and without its own `observe` or `sample`."""

import numpy as np

from tembo_sim.games.tembo.rules.state import DECK_NAMES, MATRIARCH_CARD, REORIENTING

QUICK = {"rollout": {"n": 1}}  # the one search whose budget is not called `simulations`


def _is_drawn(state, card):
    return int(state["drawn"][card // 64]) >> card % 64 & 1


def _swap_for_unseen(position, cards, place, chance):
    """Exchange a Savanna card in a hand or in the deck with one of its own deck that nobody has drawn."""
    state, box = position.state[0], position.match.setup.components.cards
    old = int(cards[place])
    unseen = [new for new, card in enumerate(box) if card.deck == box[old].deck and not _is_drawn(state, new)]
    if not unseen:
        return
    new, rest = int(chance.choice(unseen)), state["deck"][state["cards_drawn"] :]
    if _is_drawn(state, old):
        for card in (old, new):
            state["drawn"].view(np.uint64)[card // 64] ^= np.uint64(1 << card % 64)
    rest[np.flatnonzero(rest == new)[:1]] = old
    cards[place] = new


def tier_places(position):
    """For each of the deck's tiers by name, the places that are still to be drawn."""
    ends, drawn = position.match.tables[0]["tier_end"].tolist(), int(position.state[0]["cards_drawn"])
    return {name: slice(max(start, drawn), end) for name, start, end in zip(DECK_NAMES, [0, *ends], ends, strict=False)}


def _tembo(position, chance):
    state, setup = position.state[0], position.match.setup
    tiers = tier_places(position)
    for place in range(tiers["support"].start, tiers["support"].stop):
        _swap_for_unseen(position, state["deck"], place, chance)
    for places in tiers.values():
        chance.shuffle(state["deck"][places])
    if setup.settings.events:
        chance.shuffle(state["event_stack"][state["events_revealed"] : len(setup.components.events)])
    for seat in range(position.match.seats):
        if state["phase"] == REORIENTING or (seat != position.seat and not setup.settings.table_talk):
            for place in np.flatnonzero(state["hand"][seat, : state["hand_count"][seat]] != MATRIARCH_CARD):
                _swap_for_unseen(position, state["hand"][seat], place, chance)


def _farms(position, chance):
    state, viewer = position.state[0], position.seat
    state["dice"], state["shuffles"] = chance.integers(2**62, size=2)
    pile = state["draw_pile"][: state["draw_count"]]
    chance.shuffle(pile)
    other = (viewer + 1) % position.match.seats
    unknown = np.flatnonzero(state["hand"][other] > state["surely_held"][viewer, other])
    if len(unknown) and len(pile) and state["reshuffles"] == 0:  # a reshuffled pile is made of cards that all have seen
        state["hand"][other, unknown[0]] -= 1
        state["hand"][other, pile[0]] += 1
        pile[0] = unknown[0]


def _memory(position, chance):
    state = position.state[0]
    state["dice"] = chance.integers(2**62)
    places = state["remaining"][: state["cards_left"]]
    never_turned = places[(state["misses"][places] == 0) & (places != state["turned"])]
    state["card"][never_turned] = chance.permutation(state["card"][never_turned])


def _nothing(position, chance):
    """Bumuntu has no secrets."""


_BY_GAME = {"tembo": _tembo, "tembisa-farms": _farms, "tembisa-memory": _memory, "bumuntu": _nothing}


def rearranged(position, key):
    twin = position.copy()
    _BY_GAME[position.match.game.name](twin, np.random.default_rng(key))
    return twin
