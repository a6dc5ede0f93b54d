"""What the policies believe about a move is what playing it does."""

import heapq
import random
import zlib
from functools import cache
from itertools import pairwise, permutations, product

import numpy as np
import pytest

from tembo_sim.engine.contract.match import Match
from tembo_sim.engine.contract.policy import PolicySpec
from tembo_sim.engine.jit.memory import aligned_zeros
from tembo_sim.engine.lineup import Lineup
from tembo_sim.games.tembo.bots.features.distances import FAR, NO_WALK
from tembo_sim.games.tembo.bots.skilled import WORKSPACE
from tembo_sim.games.tembo.rules.grid import (
    DESTINATION_AREA,
    DESTINATION_FACE,
    ROW_STEP,
    START_AREA,
    TERRAIN_LETTERS,
    coordinates,
)
from tembo_sim.games.tembo.rules.language import ROUGH_COST
from tembo_sim.games.tembo.rules.state import ACTING, LION_CARD
from tembo_sim.games.tembo.setup.move_parts import move_parts
from tests.games.tembo.bots.positions import TEMBO, judged, positions
from tests.games.tembo.random_expansions import random_expanded_setup

pytestmark = pytest.mark.bounds


@cache
def some_positions():
    return list(positions())


def after(position, move, next_card):
    """With only this card, and then Savanna cards, to draw."""
    twin = position.copy()
    state = twin.state[0]
    state["deck"][state["cards_drawn"] :] = 0
    state["deck"][state["cards_drawn"]] = next_card
    state["uses_events"] = False
    twin.apply(move)
    return twin


def described(kinds):
    for position in some_positions():
        workspace, moves = judged(position)
        for move, features in list(zip(moves, workspace["shortlist"]["features"], strict=False))[::2]:
            if move_parts(position, move).kind in kinds:
                yield position, move, features, workspace["survey"]


def test_a_placement_yields_what_its_features_say():
    seen = set()
    for position, move, features, _ in described({"place", "step", "token place"}):
        before, state = position.state[0], after(position, move, 0).state[0]
        assert features["energy"] == state["energy"] - before["energy"]
        assert features["rested_after"] == state["rested"][position.seat]
        assert features["elephants"] == state["on_map"].sum() - before["on_map"].sum()
        assert (features["purple_left"] == 1) >= (state["visited"] != before["visited"])
        seen |= {name for name in ("energy", "water", "half_tree", "purple", "rough") if features[name]}
    assert len(seen) == 5


def test_a_build_rests_whom_its_features_say():
    for position, move, features, _ in described({"build"}):
        rested, seats = after(position, move, 0).state[0]["rested"], position.match.seats
        expected = [rested[(position.seat + later) % seats] for later in range(3)]
        assert [features[name] for name in ("rested_after", "next_rested", "second_rested")] == expected
        assert features["team_gain"] == rested.sum() - position.state[0]["rested"].sum()


def test_the_matriarch_pays_and_is_caught_as_her_features_say():
    outcomes = set()
    for position, move, features, _ in described({"matriarch"}):
        later = after(position, move, 0)
        outcome = later.row()["outcome"] if later.over else None
        outcomes.add(outcome)
        assert (features["peril"] == 4) == (outcome == "caught")
        if outcome in (None, "starved"):
            assert features["energy_after"] == (1 if outcome else 2 + later.state[0]["energy"])
    assert None in outcomes


def test_a_lion_card_takes_the_elephants_that_a_placement_exposes():
    losses = set()
    for position, move, features, survey in described({"place"}):
        later = after(position, move, LION_CARD)
        if later.over:
            assert later.row()["outcome"] != "caught" or features["peril"] == 3
            continue
        state = later.state[0]
        lost = state["lost_to_lions"] - position.state[0]["lost_to_lions"]
        if (position.state[0]["rested"] + position.state[0]["tired"])[: position.match.seats].min() > features[
            "elephants"
        ]:
            assert lost == survey["exposed"] + features["exposed"]
            losses.add(int(lost))
    assert len(losses) > 3


def costs_and_goals(position):
    tables, state = position.match.tables[0], position.state[0]
    price = {"w": 3, "x": 3 + int(state["terms"][ROUGH_COST])}
    costs, goals = {coordinates(tables["start_cell"]): 4}, {}
    for area in [*range(4 * tables["slots"]), *range(DESTINATION_AREA, START_AREA)]:
        face = state["face"][area] if area < DESTINATION_AREA else DESTINATION_FACE + area - DESTINATION_AREA
        left, top = coordinates(tables["area_cell"][area])
        for spot, terrain in enumerate(tables["faces"][face]["terrain"][:9]):
            cell, letter = (left + spot % 3, top + spot // 3), TERRAIN_LETTERS[terrain]
            if state["unbuilt"] >> area & 1:
                costs[cell] = 8
            elif letter != ".":
                costs[cell] = price.get(letter, 4)
            if letter == "L" and not state["visited"] >> area // 4 & 1:
                goals.setdefault(area // 4, []).append(cell)
    return costs, goals


def herd_cells(position):
    state = position.state[0]
    return [coordinates(cell) for cell in [state["matriarch"], *state["herd"]["cell"][: state["herd_count"]]]]


def slow_way(position):
    """Dijkstra's search from each goal, and then every order of the landmarks."""
    costs, goals = costs_and_goals(position)

    def walks_to(cells):
        found, waiting = {}, [(0, cell) for cell in cells]
        while waiting:
            walk, (x, y) = heapq.heappop(waiting)
            if (x, y) not in found:
                found[x, y] = walk
                for beside in product(range(x - 1, x + 2), range(y - 1, y + 2)):
                    if beside in costs and beside not in found:
                        heapq.heappush(waiting, (walk + costs[x, y], beside))
        return found

    walks = {goal: walks_to(cells) for goal, cells in goals.items()}
    goals["herd"] = herd_cells(position)
    legs = {(a, b): min(walks[b].get(cell, FAR) for cell in goals[a]) for a in goals for b in walks}
    end = DESTINATION_AREA // 4
    tours = (["herd", *order, end] for order in permutations(walks.keys() - {end}))
    return min(FAR, *(sum(legs[leg] for leg in pairwise(tour)) for tour in tours))


def test_the_way_left_is_the_cheapest_tour():
    for position in some_positions()[::5]:
        assert judged(position)[0]["survey"]["way"] == slow_way(position)


def test_walks_from_the_herd_are_the_cheapest_of_eleven_steps_in_their_square():
    for position in [each for each in some_positions() if each.state[0]["phase"] == ACTING][::9]:
        walks = judged(position)[0]["survey"]["walks"]
        left, top = coordinates(walks["top"] * ROW_STEP + walks["left"])
        square = list(product(range(top, top + 16), range(left, left + 15)))
        costs = {(x, y): cost for (x, y), cost in costs_and_goals(position)[0].items() if (y, x) in square}
        best = {cell: 0 for cell in herd_cells(position) if cell in costs}
        for _ in range(11):
            for (x, y), walk in list(best.items()):
                for beside in costs.keys() & set(product(range(x - 1, x + 2), range(y - 1, y + 2))):
                    best[beside] = min(best.get(beside, FAR), walk + costs[beside])
        assert walks["walk"].reshape(16, 16)[:, :15].ravel().tolist() == [best.get((x, y), NO_WALK) for y, x in square]


@pytest.mark.parametrize(
    ("landmark", "fits"),
    [
        (".L./.L./.L.", {"three_up": 2, "pair_up": 1, "corner": 0, "three_across": 0, "slash": 0}),
        ("LLo/Lxo/..o", {"three_up": 0, "pair_up": 1, "corner": 2, "three_across": 1, "slash": 1}),
    ],
)
def test_a_card_fits_the_landmark_ahead_by_the_purple_that_it_could_cover(landmark, fits):
    published = TEMBO.default_components()
    boards = {name: board.model_copy(update={"landmark": landmark}) for name, board in published.boards.items()}
    settings = {"layout": [[name, 0] for name in boards], "players": 4, "facing": list("NNNN")}
    position = Match(TEMBO, TEMBO.setup(published.model_copy(update={"boards": boards}), **settings)).deal(1, 0)
    rated = judged(position)[0]["survey"]["cards"]["fit"]
    found = {published.cards[card].footprint: rated[card] for card in position.state[0]["hand"][:, :3].flat}
    assert {name: found[name] for name in found.keys() & fits} == {name: fits[name] for name in found.keys() & fits}
    assert len(found.keys() & fits) >= 4


def back_and_forth(count):
    """As a search goes: two moves on, and one back."""
    return [index + step for index in range(count - 2) for step in (0, 2, 1)]


@cache
def fresh_workspaces():
    return [lasting_parts(*judged(position)) for position in some_positions()]


def lasting_parts(workspace, moves):
    """What is kept between decisions, and all that is made from it."""
    terrain, shortlist = workspace["survey"]["terrain"], workspace["shortlist"]
    by_move = (workspace["scores"], shortlist["features"])
    parts = (terrain["to_goal"], terrain["way"], workspace["inputs"], *(each[: len(moves)] for each in by_move))
    return moves, [zlib.crc32(part.tobytes()) for part in parts]


@pytest.mark.parametrize(
    "order",
    [np.arange, back_and_forth, np.random.default_rng(1).permutation],
    ids=["as played", "back and forth", "shuffled"],
)
def test_a_used_workspace_gives_the_same_as_a_new_one(order):
    used = aligned_zeros(1, WORKSPACE)[0]
    for index in order(len(some_positions())):
        assert lasting_parts(*judged(some_positions()[index], used)) == fresh_workspaces()[index]


def test_a_used_workspace_gives_the_same_as_a_new_one_in_random_expansions():
    used, setups = aligned_zeros(1, WORKSPACE)[0], (random_expanded_setup(random.Random(seed), 6) for seed in range(8))
    for match in [Match(TEMBO, setup) for setup in setups]:
        played, first = (
            Lineup(match, [PolicySpec("random")] * match.seats).play(1, *np.zeros((2, 1), int)),
            match.deal(1, 0),
        )
        for position in [first, *first.after_each(played.moves.tolist())][:-1][:40]:
            assert lasting_parts(*judged(position, used)) == lasting_parts(*judged(position))


def test_some_builds_make_a_walk_longer():
    """So the tests above reach the costs that cannot be mended."""
    used, longer = aligned_zeros(1, WORKSPACE)[0], 0
    for position in some_positions():
        before = used["survey"]["terrain"].copy()
        now = judged(position, used)[0]["survey"]["terrain"]
        if (before["face"] != now["face"]).sum() == 1 and before["landmarks_left"] == now["landmarks_left"]:
            longer += (now["to_goal"] > before["to_goal"])[now["cost"] == before["cost"]].any()
    assert longer > 0
