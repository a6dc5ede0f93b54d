"""Facts that placements, builds and the Matriarch's moves all have."""

from tembo_sim.engine.bits import bit_count
from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.games.tembo.bots.facts import bounded
from tembo_sim.games.tembo.bots.prospects import best_way, cells_within, cover_in_scene, prospect
from tembo_sim.games.tembo.bots.terrain import STEP_COST
from tembo_sim.games.tembo.bots.threats import lion_nearness


@kernel
def note_card(survey: Record, card: int, facts: Record) -> None:
    held = survey.cards[card]
    facts.card_shape, facts.card_tree, facts.card_stride = held.shape, held.tree, held.stride
    facts.card_fit, facts.kept_fit = held.fit, held.kept_fit
    facts.kept_tree, facts.kept_stride = held.kept_tree, held.kept_stride


@kernel
def note_lions(tables: Record, view: Record, area: int, facts: Record) -> None:
    one, other = lion_nearness(tables, view, 0, area), lion_nearness(tables, view, 1, area)
    facts.lion_near, facts.other_lion_near = max(one, other), min(one, other)


@kernel
def note_rested(view: Record, survey: Record, rested: int, facts: Record) -> None:
    """For a move that leaves the player `rested` elephants and the others as they were."""
    following, second = survey.followers[0].seat, survey.followers[1].seat
    facts.rested_after = rested
    facts.next_rested = rested if following == view.seat else view.rested[following]
    facts.second_rested = rested if second == view.seat else view.rested[second]


@kernel
def note_steps(scene: Record, way: int, facts: Record) -> None:
    """Here and below, `scene` shows the map after the move, which leaves this much `way`."""
    steps = scene.empty & scene.near
    facts.step_gain = bounded(way - best_way(scene, steps))
    facts.step_prize = (steps & scene.water != 0) + 2 * (steps & scene.food != 0) + 4 * (steps & scene.purple != 0)
    facts.food_near = bit_count(scene.food)
    abreast, ahead = cells_within(scene, way + STEP_COST), cells_within(scene, way - 1)
    facts.food_ahead, facts.later_food = bit_count(scene.food & abreast), bit_count(scene.later_food & abreast)
    facts.water_ahead = bit_count(scene.water & scene.empty & abreast)
    facts.frontage = bit_count(scene.near & ~scene.empty & ahead)


@kernel
def note_next(survey: Record, elephants: int, played: int, way: int, facts: Record) -> int:
    """Returns the cells of the next player's best placement."""
    reached, energy, purple, merit, cells = prospect(survey.scene, survey.followers[0], elephants, played, way)
    facts.next_gain, facts.next_energy, facts.next_purple = bounded(way - reached), energy, purple
    facts.next_best = bounded(merit)
    return cells


@kernel
def note_second(survey: Record, elephants: int, played: int, way: int, chosen: int, facts: Record) -> None:
    """What the second player could do once the next has covered `chosen`."""
    scene = survey.scene
    way = cover_in_scene(scene, chosen, way)
    reached, energy, purple, merit, _ = prospect(scene, survey.followers[1], elephants, played, way)
    facts.second_gain, facts.second_energy, facts.second_purple = bounded(way - reached), energy, purple
    facts.second_best, facts.both_best = bounded(merit), bounded(facts.next_best + merit)
