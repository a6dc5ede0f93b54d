"""What each card in sight is worth keeping for: the route ahead, the next landmark, and its tree."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import address_of, record_dtype
from tembo_sim.games.tembo.bots.features.distances import DESTINATION_GOAL, STEP_COST, landmark_area
from tembo_sim.games.tembo.bots.features.next_players import in_scene, scene_shift
from tembo_sim.games.tembo.bots.features.records import Survey
from tembo_sim.games.tembo.bots.features.route import stride
from tembo_sim.games.tembo.rules.grid import COLOUR_COUNT, card_face
from tembo_sim.games.tembo.rules.language import RICH
from tembo_sim.games.tembo.rules.legal import turns_freely
from tembo_sim.games.tembo.rules.limits import MAX_SAVANNA_CARDS
from tembo_sim.games.tembo.rules.state import MATRIARCH_CARD, PAW, ROTATE

NO_HELD_CARD = MAX_SAVANNA_CARDS  # an index whose ratings stay 0

# The last three are the best among the other cards of the hand, and only for the seat to move.
HELD_CARD = record_dtype(
    *((name, "i2") for name in ("shape", "colours", "tree", "stride", "fit", "kept_tree", "kept_stride", "kept_fit"))
)


@kernel
def _purple_under(shape: Record, face: Record) -> int:
    """The most purple spaces that a footprint covers while it lies wholly on this face."""
    spaces, purple = in_scene(face.spaces), in_scene(face.purple)
    cells, places, most = 0, -1, 1
    for index in range(shape.size):
        shift = scene_shift(shape.offset[index])
        cells, places = cells | 1 << shift, places & spaces >> shift
    while places:
        most = max(most, bit_count(cells << lowest_bit(places) & purple))
        places &= places - 1
    return most


@kernel
def _fit(tables: Tables, view: View, survey: Survey, seat: int, card: int, goal: int) -> int:
    if goal == DESTINATION_GOAL:
        return 0
    face, facing, is_free = view.face[landmark_area(view, goal)], tables.facing[seat], turns_freely(tables, view, card)
    case = address_of(tables) << 16 | face << 3 | facing << 1 | is_free
    if survey.fit_case[card] != case:
        most, shapes = 1, tables.cards[card].shape
        for turns in range(4 if is_free else 1):
            most = max(most, _purple_under(shapes[facing + turns & 3], tables.faces[face]))
        survey.fit_case[card], survey.fit[card] = case, most - 1
    return survey.fit[card]


@kernel
def _note_kept(view: View, survey: Survey) -> None:
    for index in range(view.hand_count[view.seat]):
        card = view.hand[view.seat, index]
        if card >= MATRIARCH_CARD:
            continue
        tree = longest = fit = 0
        for other_index in range(view.hand_count[view.seat]):
            other = view.hand[view.seat, other_index]
            if other != card and other < MATRIARCH_CARD:
                kept = survey.cards[other]
                tree, longest, fit = max(tree, kept.tree), max(longest, kept.stride), max(fit, kept.fit)
        held = survey.cards[card]
        held.kept_tree, held.kept_stride, held.kept_fit = tree, longest, fit


@kernel
def rate_cards(tables: Tables, view: View, survey: Survey) -> None:
    # At a landmark, the moves' own features say what fits it.
    goal = survey.tour[int(survey.herd_costs[survey.tour[0]] <= STEP_COST)]
    for seat in range(tables.players):
        for index in range(view.hand_count[seat]):
            card = view.hand[seat, index]
            if card >= MATRIARCH_CARD:  # or hidden
                continue
            held, face = survey.cards[card], tables.faces[card_face(card, 0)]
            held.shape = 3 * (tables.cards[card].shape[0].size - 1) + min(
                tables.cards[card].symbols & (PAW | ROTATE), ROTATE
            )
            held.stride = stride(tables, view, survey.route, seat, card)
            held.fit = _fit(tables, view, survey, seat, card, goal)
            tree = colours = 0
            for colour in range(COLOUR_COUNT):
                has_tree = (face.trees[colour] != 0) & view.standees_in_play >> colour
                colours |= has_tree << colour
                tree = max(tree, has_tree * (2 * view.terms[RICH + colour] + (view.standees >> colour & 1)))
            held.tree, held.colours = tree, colours
    _note_kept(view, survey)
