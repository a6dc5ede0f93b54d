"""Facts that placements, builds and the Matriarch's moves all have."""

from tembo_sim.engine.bits import bit_count
from tembo_sim.engine.compiling import Record, kernel
from tembo_sim.games.tembo.bots.facts import bounded
from tembo_sim.games.tembo.bots.prospects import best_way, prospect
from tembo_sim.games.tembo.bots.threats import lion_nearness
from tembo_sim.games.tembo.grid import COLOUR_COUNT, card_face
from tembo_sim.games.tembo.state import RICH


@kernel
def note_card(tables: Record, view: Record, card: int, facts: Record) -> None:
    facts.card_shape = 3 * (tables.cards[card].shape[0].size - 1) + tables.cards[card].symbol
    best = 0
    for colour in range(COLOUR_COUNT):
        has_tree = (tables.faces[card_face(card, 0)].trees[colour] != 0) & view.standees_in_play >> colour
        best = max(best, has_tree * (2 * view.terms[RICH + colour] + (view.standees >> colour & 1)))
    facts.card_tree = best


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
def note_prospects(view: Record, survey: Record, way: int, played: int, followers: int, facts: Record) -> None:
    """From the survey's scene, which shows the map after the move, and the rested elephants in `facts`."""
    scene = survey.scene
    steps = scene.empty & scene.near
    facts.step_gain = bounded(way - best_way(scene, steps))
    facts.step_prize = (steps & scene.water != 0) + 2 * (steps & scene.food != 0) + 4 * (steps & scene.purple != 0)
    facts.food_near = bit_count(scene.food)
    for follower in range(followers):
        elephants = facts.second_rested if follower else facts.next_rested
        reached, energy, purple = prospect(view, scene, survey.followers[follower], elephants, played)
        if follower:
            facts.second_gain, facts.second_energy, facts.second_purple = bounded(way - reached), energy, purple
        else:
            facts.next_gain, facts.next_energy, facts.next_purple = bounded(way - reached), energy, purple
