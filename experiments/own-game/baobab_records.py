"""Baobab, written for the full contract of docs/reference/game-contract.md. baobab.py has it as a SimpleGame.

The deck holds fruit worth 1 to 5, and hornets. On your turn, pick the top card as often as you like, then go home
and score your basket. A hornet empties the basket and ends your turn. The last card ends the game: most points win.
"""

import numpy as np

from tembo_sim import gamekit as kit

HORNET, KINDS = 0, 6  # any other kind of card is a fruit worth that many points
PICK, GO_HOME = 0, 1
MOST_SEATS, MOST_CARDS = 4, 70


class BaobabSettings(kit.Settings):
    players: int = kit.setting(2, "players", ge=2, le=MOST_SEATS)
    copies: int = kit.setting(6, "cards of each fruit", ge=1, le=10)
    hornets: int = kit.setting(8, "hornet cards", ge=0, le=20)


TABLES = kit.record_dtype(("players", "i4"), ("copies", "i4"), ("hornets", "i4"))
STATE = kit.record_dtype(
    ("deck", "i1", (MOST_CARDS,)),  # the only secret; its top card is deck[cards - 1]
    ("left", "i4", (KINDS,)),  # how many of each kind the deck still holds
    ("cards", "i4"),
    ("basket", "i4"),
    ("turns", "i4"),
    ("points", "i4", (MOST_SEATS,)),
    ("stings", "i4", (MOST_SEATS,)),
)
STATE_SIZE = STATE.itemsize
COLUMNS = (
    kit.Column("outcome", "how the game ended", "text"),
    kit.Column("turns", "turns played"),
    *kit.standing_columns(MOST_SEATS),
    kit.Column("stings", "baskets that the seat lost to hornets", count=MOST_SEATS),
)


@kit.kernel
def shuffle(state, key):
    state.cards = 0
    for kind in range(KINDS):
        for _ in range(state.left[kind]):
            place = kit.below(kit.substream(key, state.cards), state.cards + 1)
            state.deck[state.cards] = state.deck[place]
            state.deck[place] = kind
            state.cards += 1


@kit.kernel
def deal(tables, state, key):
    for kind in range(KINDS):
        state.left[kind] = tables.hornets if kind == HORNET else tables.copies
    shuffle(state, key)


@kit.kernel
def seat(tables, state):
    return state.turns % tables.players if state.cards > 0 else kit.GAME_OVER


@kit.kernel
def legal(tables, state, moves):
    moves.code[0], moves.code[1] = PICK, GO_HOME
    moves.count = 2 if state.basket > 0 else 1


@kit.kernel
def apply(tables, state, move):
    player = seat(tables, state)
    if move == PICK:
        state.cards -= 1
        card = state.deck[state.cards]
        state.left[card] -= 1
        state.stings[player] += card == HORNET
        state.basket = 0 if card == HORNET else state.basket + card
    if move == GO_HOME or state.basket == 0 or state.cards == 0:
        state.points[player] += state.basket
        state.basket = 0
        state.turns += 1


@kit.kernel
def observe(tables, state, seat, view):
    kit.copy_bytes(view, state, STATE_SIZE)
    for place in range(MOST_CARDS):
        view.deck[place] = 0


@kit.kernel
def sample(tables, view, key, state):
    kit.copy_bytes(state, view, STATE_SIZE)
    shuffle(state, key)


@kit.kernel
def result(tables, state, seat):
    return kit.win_share(state.points, tables.players, seat)


@kit.kernel
def write_row(tables, state, row):
    row.outcome, row.turns = 0, state.turns
    kit.write_standings(row, state.points, tables.players, True)
    kit.write_by_seat(row.stings, state.stings, tables.players)


class BaobabNotation(kit.Notation):
    def move_text(self, position, move):
        return "pick" if move == PICK else "go home"

    def state_summary(self, position):
        state = position.state[0]
        points = state["points"][: position.match.seats].tolist()
        return {"cards": int(state["cards"]), "basket": int(state["basket"]), "points": points}


class Baobab(kit.Game):
    name = "baobab"
    title = "Baobab"
    settings_model = BaobabSettings
    outcomes = (kit.Outcome("finished", "the last card was picked"),)
    columns = COLUMNS
    rules = kit.Rules(
        tables=TABLES,
        state=STATE,
        moves=kit.moves_dtype(2),
        row=kit.row_dtype(COLUMNS),
        deal=deal,
        seat=seat,
        legal=legal,
        apply=apply,
        observe=observe,
        sample=sample,
        result=result,
        write_row=write_row,
    )
    running_score = True
    default_policy = "ismcts"
    ladder = ("random", "ismcts")
    notation = BaobabNotation()

    def tables(self, setup):
        settings = setup.settings
        return np.array([(settings.players, settings.copies, settings.hornets)], TABLES)


def cautious(view, moves, enough=8):
    """A policy: pick until the basket holds enough."""
    return moves[GO_HOME] if view.basket >= enough else moves[PICK]


if __name__ == "__main__":
    kit.check_game(Baobab)
    print("Baobab keeps the contract.")
