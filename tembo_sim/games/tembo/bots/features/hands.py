"""What each card in sight is worth keeping for: the route ahead, the next landmark, and its tree."""

from tembo_sim.engine.core.records import Tables, View
from tembo_sim.engine.jit.bits import bit_count, lowest_bit
from tembo_sim.engine.jit.compiling import Record, kernel
from tembo_sim.engine.jit.memory import address_of, record_dtype
from tembo_sim.engine.jit.simd import load, nonzero_lanes
from tembo_sim.games.tembo.bots.features.distances import DESTINATION_GOAL, STEP_COST, landmark_area
from tembo_sim.games.tembo.bots.features.next_players import in_scene, scene_shift
from tembo_sim.games.tembo.bots.features.records import Survey
from tembo_sim.games.tembo.rules.grid import BLANK_FACE, COLOUR_COUNT, card_face
from tembo_sim.games.tembo.rules.language import FREE_ROTATION, NO_ROTATE, RICH
from tembo_sim.games.tembo.rules.legal import turns_freely
from tembo_sim.games.tembo.rules.limits import MAX_SAVANNA_CARDS
from tembo_sim.games.tembo.rules.state import MATRIARCH_CARD, PAW, ROTATE

NO_HELD_CARD = MAX_SAVANNA_CARDS  # an index whose ratings stay 0

HELD_CARD = record_dtype(
    *((name, "i2") for name in ("tree", "stride", "shape", "fit")),  # a sketch copies these as they lie
    *((name, "i2") for name in ("kept_tree", "kept_stride", "kept_fit")),  # the best of the mover's other cards
    ("colours", "i2"),  # of its trees that are in play
    *((name, "i2") for name in ("all_colours", "height", "width", "turns_freely")),
    ("case", "i8"),  # all that `_study_card` read, to tell when its results are out of date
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
def _study_card(tables: Tables, view: View, card: int, facing: int, landmark: int, held: Record) -> None:
    """Note what lasts while the landmark ahead, the holder's facing and the rules of rotation stay the same."""
    shapes, most = tables.cards[card].shape, 1
    held.shape = 3 * (shapes[0].size - 1) + min(tables.cards[card].symbols & (PAW | ROTATE), ROTATE)
    held.all_colours = nonzero_lanes(load(tables.faces[card_face(card, 0)].trees, ()))
    held.height, held.width = shapes[facing].height, shapes[facing + 1 & 3].height
    held.turns_freely = turns_freely(tables, view, card)
    for turns in range(4 if held.turns_freely else 1):
        most = max(most, _purple_under(shapes[facing + turns & 3], tables.faces[landmark]))
    held.fit = most - 1


@kernel
def _stride(route: Record, held: Record) -> int:
    """How far a card's footprint would carry the herd from `soon` towards `later`, in quarters of a step."""
    along = 4 * (held.width * route.across + held.height * route.down) // max(1, route.across + route.down)
    return 4 * max(held.height, held.width) if held.turns_freely else along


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
    landmark = BLANK_FACE if goal == DESTINATION_GOAL else view.face[landmark_area(view, goal)]
    rotation = 2 * (view.terms[NO_ROTATE] != 0) + (view.terms[FREE_ROTATION] != 0)
    for seat in range(tables.players):
        case = address_of(tables) << 16 | landmark << 4 | rotation << 2 | tables.facing[seat]
        for index in range(view.hand_count[seat]):
            card = view.hand[seat, index]
            if card >= MATRIARCH_CARD:  # or hidden
                continue
            held, tree = survey.cards[card], 0
            if held.case != case:
                held.case = case
                _study_card(tables, view, card, tables.facing[seat], landmark, held)
            colours = held.all_colours & view.standees_in_play
            for colour in range(COLOUR_COUNT):
                worth = 2 * view.terms[RICH + colour] + (view.standees >> colour & 1)
                tree = max(tree, worth * (colours >> colour & 1))
            held.tree, held.colours, held.stride = tree, colours, _stride(survey.route, held)
    _note_kept(view, survey)
