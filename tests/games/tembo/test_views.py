"""Tembo's view against the example records, and its features against the view and what the moves then do."""

import numpy as np
import pytest

from tembo_sim import Batch
from tembo_sim.engine.contract.match import Match
from tembo_sim.games import builtin_game
from tests.games.tembo.examples import EXAMPLES

TEMBO = builtin_game("tembo")


def steps_of(record):
    """For each move of a record: its entry, its details, and the views before and after."""
    position = TEMBO.notation.first_position(Match(TEMBO, TEMBO.setup(**record["settings"])), record["deal"])
    for entry in record["moves"]:
        move, seen = TEMBO.notation.find_move(position, entry["move"]), position.observe(position.seat)
        position.apply(move)
        after = TEMBO.views.view(position.observe(entry["seat"]), entry["seat"])
        yield entry, TEMBO.views.move_details(seen, move), TEMBO.views.view(seen, entry["seat"]), after


@pytest.mark.parametrize("record", EXAMPLES[::3], ids=lambda record: record["settings"]["journey"])
def test_the_view_tells_the_story_of_a_record(record):
    for entry, move, view, after in steps_of(record):
        landmarks = [area.visited for area in view.areas.values() if area.kind == "landmark"]
        assert entry["state"] == {
            "energy": view.energy,
            "tokens": view.tokens,
            "deck": view.cards_left,
            "visited": sum(landmarks),
            "rested": list(view.rested),
            "tired": list(view.tired),
            "lions": [[*lion.area, lion.standing] for lion in view.lions],
        }
        assert view.landmarks_left == landmarks.count(False)
        assert set(move["cells"]) <= (set(view.map) - view.herd) | {view.matriarch}
        if move["kind"] == "build":
            (card,) = (card for card in view.hand if card.id == move["card"])
            turned = np.rot90([list(row) for row in card.face], -"NESW".index(move["facing"]))
            assert view.areas[move["area"]].face is None
            assert after.areas[move["area"]].face == tuple(map("".join, turned))
            assert after.areas[move["area"]].card == card.id
    assert after.phase == "over"


def test_the_view_shows_the_deal_s_boards_hands_and_events():
    record = next(r for r in EXAMPLES if r["settings"]["events"] and not r["settings"].get("reorient"))
    _, _, view, _ = next(steps_of(record))
    boards = {area.slot: area.board for area in view.areas.values() if area.slot}
    assert [boards[slot] for slot in sorted(boards)] == [name for name, _ in record["deal"]["boards"]]
    assert sorted(card.id for card in view.hand) == sorted(record["deal"]["hands"][view.seat])
    assert list(view.events) == record["deal"]["events"][:2]
    assert view.matriarch_cards_left == record["deal"]["deck"].count("M")
    assert view.lion_cards_left == record["deal"]["deck"].count("L")


@pytest.fixture(scope="module")
def decisions():
    """Of a few lively games without lions in the deck: the view and position features, a move, and the next view."""
    calm = {f"lion_cards_{deck}": 0 for deck in (1, 2, 3)}
    batch, found = Batch("tembo", 8, support=4, reorient=True, start_energy=12, **calm), []
    while not batch.over.all():
        moves, playing = batch.legal_moves(), np.flatnonzero(~batch.over)
        codes = moves.best(moves["way_gained"] - moves["detour"] + 3 * moves["purple"] + 6 * moves.random)
        chosen = [next(move for move in batch.moves(game) if move.code == codes[game]) for game in playing]
        before = [batch.view(game) for game in playing]
        batch.step(codes)
        found += zip(before, moves.position[playing], chosen, map(batch.view, playing), strict=True)
    return found


def test_position_features_agree_with_the_view(decisions):
    for view, position, _, _ in decisions:
        for name in ("energy", "tokens", "turns", "cards_left", "landmarks_left"):
            assert position[name] == getattr(view, name)
        assert position["rested"].tolist() == [*view.rested[view.seat :], *view.rested[: view.seat], 0]
        assert position["holds_matriarch"][0] == any(card.kind == "matriarch" for card in view.hand)
        assert position["doubling"] == (view.phase == "double")
        assert position["standees"].sum() == len(view.standees)


def test_move_features_say_what_the_move_does(decisions):
    assert {"build", "place", "matriarch", "step", "token place"} <= {move.kind for _, _, move, _ in decisions}
    for name in ("visits", "energy_gained", "elephants_gained", "half_tree"):
        assert any(getattr(move, name) for _, _, move, _ in decisions), name
    for view, _, move, after in (decision for decision in decisions if decision[3].phase != "over"):
        paid = {"matriarch": 5 if view.phase == "double" else 2, "orient": 2}.get(move.kind, 0)
        assert after.energy - view.energy == move.energy_gained - paid, move
        assert not move.starves, move
        assert view.landmarks_left - after.landmarks_left == move.visits, move
        assert sum(after.rested) - sum(view.rested) == move.elephants_gained - move.elephants_placed, move
        assert view.tokens - after.tokens == move.spends_token, move
        assert (move.builds, move.calls) == (move.kind == "build", move.kind == "matriarch")


def test_a_campaign_shows_its_scenarios_and_then_its_game():
    batch, scenarios = Batch("tembo-campaign"), TEMBO.default_components().scenarios
    before, offered = batch.view(0), batch.moves(0)
    assert (before.game, before.energy_carried, before.removed) == (None, 4, (3, 3, 3))
    assert [(move.kind, move.scenario_energy) for move in offered] == [
        ("scenario", scenarios[move.scenario].energy) for move in offered
    ]
    batch.step([offered[0].code])
    assert batch.view(0).game.energy == batch.legal_moves().position["energy"][0] == 4 + offered[0].scenario_energy
    assert all(move.builds == (move.kind == "build") and move.scenario is None for move in batch.moves(0))
