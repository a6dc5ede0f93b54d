"""Features that placements, builds and the Matriarch's moves all have."""

from tembo_sim.engine.core.records import View
from tembo_sim.engine.jit.bits import bit_count
from tembo_sim.engine.jit.compiling import kernel
from tembo_sim.games.tembo.bots.features.distances import STEP_COST
from tembo_sim.games.tembo.bots.features.move import bounded
from tembo_sim.games.tembo.bots.features.next_players import best_way, cells_within, cover_in_scene, prospect
from tembo_sim.games.tembo.bots.features.records import Features, Scene, Survey


@kernel
def note_card(survey: Survey, card: int, features: Features) -> None:
    held = survey.cards[card]
    features.card_shape, features.card_tree, features.card_stride = held.shape, held.tree, held.stride
    features.card_fit, features.kept_fit = held.fit, held.kept_fit
    features.kept_tree, features.kept_stride = held.kept_tree, held.kept_stride


@kernel
def note_lions(survey: Survey, area: int, features: Features) -> None:
    one, other = survey.nearness[0, area], survey.nearness[1, area]
    features.lion_near, features.other_lion_near = max(one, other), min(one, other)


@kernel
def note_rested(view: View, survey: Survey, rested: int, features: Features) -> None:
    """Write the features of a move that leaves the player `rested` elephants, and does not change the others'."""
    following, second = survey.followers[0].seat, survey.followers[1].seat
    features.rested_after = rested
    features.next_rested = rested if following == view.seat else view.rested[following]
    features.second_rested = rested if second == view.seat else view.rested[second]


@kernel
def note_steps(scene: Scene, way: int, features: Features) -> None:
    """What one more space could gain. Here and below, `scene` and `way` are as they will be after the move."""
    steps = scene.empty & scene.near
    features.step_gain = bounded(way - best_way(scene, steps))
    features.step_prize = (steps & scene.water != 0) + 2 * (steps & scene.food != 0) + 4 * (steps & scene.purple != 0)
    features.food_near = bit_count(scene.food)
    abreast, ahead = cells_within(scene, way + STEP_COST), cells_within(scene, way - 1)
    features.food_ahead, features.later_food = bit_count(scene.food & abreast), bit_count(scene.later_food & abreast)
    features.water_ahead = bit_count(scene.water & scene.empty & abreast)
    features.frontage = bit_count(scene.near & ~scene.empty & ahead)


@kernel
def note_next(survey: Survey, elephants: int, played: int, way: int, features: Features) -> int:
    """Note what the next player could do, and return the cells of that player's best placement."""
    reached, energy, purple, merit, cells = prospect(survey.scene, survey.followers[0], elephants, played, way)
    features.next_gain, features.next_energy, features.next_purple = bounded(way - reached), energy, purple
    features.next_best = bounded(merit)
    return cells


@kernel
def note_second(survey: Survey, elephants: int, played: int, way: int, chosen: int, features: Features) -> None:
    """What the second player could do once the next has covered `chosen`."""
    scene = survey.scene
    way = cover_in_scene(scene, chosen, way)
    reached, energy, purple, merit, _ = prospect(scene, survey.followers[1], elephants, played, way)
    features.second_gain, features.second_energy, features.second_purple = bounded(way - reached), energy, purple
    features.second_best, features.both_best = bounded(merit), bounded(features.next_best + merit)
