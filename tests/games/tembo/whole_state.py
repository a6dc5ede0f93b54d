"""All that a record's summary leaves out, read from the kernels' state and from the model in one form."""

from itertools import count

from tembo_sim.games.tembo.rules.grid import COLOURS, DESTINATION_AREA, coordinates
from tembo_sim.games.tembo.rules.state import MATRIARCH_CARD, NO_CARD, REORIENTING
from tembo_sim.games.tembo.setup.language.lexicon import lexicon_of
from tembo_sim.games.tembo.setup.move_parts import rules_in_play


def _roll(key, number):
    """`below(substream(key, number), 6) + 1`, which as a kernel would have to be compiled in every run."""
    value = mixed = (key + (number + 1) * 0x9E3779B97F4A7C15) % 2**64
    for shift, factor in ((30, 0xBF58476D1CE4E5B9), (27, 0x94D049BB133111EB), (31, 1)):
        value = (value ^ value >> shift) * factor % 2**64
    return 1 + (((value ^ mixed) >> 24) * 6 >> 40)


def rolls_of(first):
    key = int(first.state[0]["dice"])
    return (_roll(key, number) for number in count())


def _members(bits, names):
    return {name for place, name in enumerate(names) if bits >> place & 1}


def _on_the_table(state, components, seats):
    ids = dict(enumerate(card.id for card in components.cards)) | {MATRIARCH_CARD: "M"}
    tiles, revealed = list(components.events), state["events_revealed"]
    herd = state["herd"][: state["herd_count"]].tolist()
    return {
        "matriarch": coordinates(state["matriarch"]),
        "elephants": [(coordinates(cell), (seat, number)) for cell, seat, number in herd],
        "hands": [set(map(ids.get, state["hand"][seat, : state["hand_count"][seat]].tolist())) for seat in seats],
        "standees": _members(state["standees"], COLOURS),
        "events": [tiles[tile] for tile in state["event_stack"][max(0, revealed - 2) : revealed]],
        "is_open": bool(state["face"][DESTINATION_AREA]),
        "shown": max(0, state["cards_seen"] - state["cards_drawn"]),
        **{name: state[name] for name in ("turns", "round", "held_back", "may_rotate", "die")},
    }


def _of_rules(state, tables, components, seats, rules):
    numbers, led = lexicon_of(components).numbers, _members(state["pieces_led"], components.pieces)

    def named(terms):
        return {name: terms[number.terms[0]] for name, number in numbers.items()}

    cells = dict(zip(components.pieces, map(coordinates, state["piece_cell"]), strict=False))
    return {
        "numbers": None if state["phase"] == REORIENTING else named(state["terms"].tolist()),
        "lasting": [named(state["lasting_terms"][seat].tolist()) for seat in seats],
        "pieces": {name: name in led and cells[name] for name in _members(state["pieces_in_play"], components.pieces)},
        "waiting": {
            name: (x // 3, y // 3)
            for name in _members(state["pieces_in_play"], components.pieces) - led
            for x, y in [cells[name]]
        },
        "counters": state["counters"][: len(components.counters), : len(seats)].tolist(),
        "used": state["used"][: len(rules), : len(seats)].tolist(),
        "occasions": state["occasions"][: len(rules)].tolist(),
        "in_force_for": [_members(bits, seats) for bits in state["in_force_for"][: len(rules)].tolist()],
        "offers": state["offers"][: tables["ability_count"]].tolist(),
        "pending": [state[name] for name in ("steps", "extra_cards", "extra_turns", "skipped_turns")],
        "has_drawn": state["unresolved"] != NO_CARD,
    }


def kernel_state(position):
    match, state = position.match, position.state[0]
    components, seats = match.setup.components, range(match.seats)
    rules = _of_rules(state, match.tables[0], components, seats, rules_in_play(match))
    return _on_the_table(state, components, seats) | rules | ({} if rules_in_play(match) else {"round": None})


def model_state(model):
    pending, seats = model.pending, range(len(model.players))
    return {
        "matriarch": model.matriarch,
        "elephants": list(model.elephants.items()),
        "hands": [set(player.hand) for player in model.players],
        "standees": model.standing,
        "events": model.active_events,
        "is_open": model.savanna.destination[0] in model.savanna.spaces,
        "shown": model.shown,
        "turns": model.turns,
        "round": model.round if model.rules else None,  # only rules read it
        "held_back": model.player.held_back,
        "may_rotate": model.may_rotate,
        "die": model.die,
        "numbers": None if "keep" in model.legal else vars(model.numbers()),
        "lasting": [player.lasting for player in model.players],
        "pieces": {name: piece.cell or False for name, piece in model.pieces.items()},
        "waiting": {name: piece.waits_in for name, piece in model.pieces.items() if piece.waits_in},
        "counters": [[player.counters[name] for player in model.players] for name in model.components.counters],
        "used": [[model.used[rule, seat] for seat in seats] for rule in model.rules],
        "occasions": [model.occasions[rule] % rule.every for rule in model.rules],
        "in_force_for": [model.in_force_for[rule] for rule in model.rules],
        "offers": [pending.offers[rule] for rule in model.rules if rule.needs_decision],
        "pending": [pending.steps, pending.cards, pending.extra_turns, pending.skipped_turns],
        "has_drawn": pending.drawn is not None,
    }
