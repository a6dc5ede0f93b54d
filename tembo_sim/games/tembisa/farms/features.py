"""The African farms' moves and positions as named numbers, for users' policies."""

from tembo_sim.engine.core.features import Feature, MoveFeatures, PositionFeatures
from tembo_sim.engine.core.records import FeatureRow, Tables, View
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.engine.jit.memory import copy_bytes, local_record
from tembo_sim.games.tembisa.cards import CARD_COUNTS, KINDS, MAX_PLAYERS, MAX_VALUE, STOP, dice_on, is_number
from tembo_sim.games.tembisa.farms import codes
from tembo_sim.games.tembisa.farms.codes import move_parts
from tembo_sim.games.tembisa.farms.columns import score_of
from tembo_sim.games.tembisa.farms.knowledge import count_unseen
from tembo_sim.games.tembisa.farms.moves import can_build
from tembo_sim.games.tembisa.farms.rules import RULES, resize_farm
from tembo_sim.games.tembisa.farms.state import STATE, STATE_SIZE


@kernel
def _points_for_building(tables: Tables, view: View, card: int) -> int:
    after = local_record(STATE)
    copy_bytes(after, view, STATE_SIZE)
    resize_farm(after, view.mover, card - 1, card)
    return score_of(tables, after, view.mover) - score_of(tables, view, view.mover)


@kernel
def _describe_move(tables: Tables, view: View, move: Move, row: FeatureRow) -> None:
    kind, owner, height, card = move_parts(move)
    row.takes, row.stops, row.builds = kind == codes.TAKE, kind == codes.END_PLAY, kind == codes.BUILD
    row.locks, row.attacks = kind == codes.LOCK, kind == codes.ATTACK
    row.cancels = kind == codes.DEFEND and card == STOP
    if kind == codes.TAKE:
        card = view.discard_pile[view.discard_count - 1]
    row.value, row.dice = card if is_number(card) else 0, dice_on(card)
    row.height = move_parts(view.attack)[2] if kind == codes.DEFEND else height
    if kind in (codes.TAKE, codes.BUILD, codes.DISCARD) and can_build(view, view.mover, card):
        row.buildable = 1
        row.points = _points_for_building(tables, view, card)
    if kind == codes.ATTACK:
        row.owner_score = score_of(tables, view, owner)


@kernel
def _describe_position(tables: Tables, view: View, seat: int, row: FeatureRow) -> None:
    row.decision, row.turns, row.idle_turns = view.decision, view.turns, max(view.idle_turns, 0)
    row.draw_pile, row.discard_pile = view.draw_count, view.discard_count
    row.top_discard = view.discard_pile[max(view.discard_count - 1, 0)]
    unseen = local_record(CARD_COUNTS).copies
    count_unseen(tables, view, unseen)
    for card in range(KINDS):
        row.unseen[card] = unseen[card]
    for place in range(tables.players):
        other = (seat + place) % tables.players
        row.scores[place], row.hand_sizes[place] = score_of(tables, view, other), view.hand_count[other]
        for card in range(KINDS):
            row.hands[place, card] = view.hand[other, card]
        for height in range(MAX_VALUE + 1):
            row.open_farms[place, height] = view.open[other, height]
            row.locked_farms[place, height] = view.locked[other, height]


MOVE_FEATURES = MoveFeatures(
    RULES,
    [
        Feature("takes", "1 if it takes the top discard"),
        Feature("stops", "1 if it ends the seat's plays"),
        Feature("builds", "1 for a build"),
        Feature("locks", "1 for a lock"),
        Feature("attacks", "1 for an attack"),
        Feature("cancels", "1 for a defence with STOP"),
        Feature("value", "the value of the number card that is taken, built or discarded"),
        Feature("dice", "the dice on the card that is taken, added, defended with or discarded"),
        Feature("height", "the height of the farm that is locked, attacked or defended"),
        Feature("buildable", "1 if the card that is taken, built or discarded can be built now"),
        Feature("points", "the rise in the seat's score from building it"),
        Feature("owner_score", "the score of the seat that is attacked"),
    ],
    _describe_move,
)

_BY_HEIGHT = (MAX_PLAYERS, MAX_VALUE + 1)

POSITION_FEATURES = PositionFeatures(
    RULES,
    [
        Feature("decision", "0 to 3: draw, play, defend, discard"),
        Feature("turns", "turns played"),
        Feature("idle_turns", "turns since the last build, lock or attack"),
        Feature("draw_pile", "cards in the draw pile"),
        Feature("discard_pile", "cards in the discard pile"),
        Feature("top_discard", "that card: 1 to 12 for a number, 13 STOP, 14 D1, 15 D2; 0 for none"),
        Feature("unseen", "by card: copies in the draw pile, or in hands without the seat knowing", (KINDS,)),
        Feature("scores", "scores now, the seat's own first", (MAX_PLAYERS,)),
        Feature("hand_sizes", "cards in hand, the seat's own first", (MAX_PLAYERS,)),
        Feature("hands", "by seat, its own first, and by card: copies known to be in the hand", (MAX_PLAYERS, KINDS)),
        Feature("open_farms", "by seat, its own first, and by height", _BY_HEIGHT),
        Feature("locked_farms", "by seat, its own first, and by height", _BY_HEIGHT),
    ],
    _describe_position,
)
