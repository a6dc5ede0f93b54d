import pytest

from tembo_sim.games.bumuntu.state import NKISI, YOWA
from tests.facts import says
from tests.games.bumuntu.positions import board
from tests.games.table import after, match_of, options, view, words

pytestmark = pytest.mark.bounds


def pawns(position):
    return [player.pawn for player in view(position).players]


def scores(position):
    return [player.score for player in view(position).players]


def animal_moves(position):
    return [option.split(" ", 1)[1] for option in options(position) if not option.startswith(("step", "pass"))]


def test_b1_b2_the_deal_lays_out_the_box():
    first = view(match_of("bumuntu", start_food=2).deal(1, 0))
    assert len(first.tiles) == 64
    lions = sorted(tile.symbol for tile in first.tiles.values() if tile.animal == "lion")
    assert lions == ["advancement"] * 2 + ["food"] * 4 + ["nkisi", "yowa"]
    assert sorted(first.favor) == sorted({tile.animal for tile in first.tiles.values()})
    assert [(player.food, player.score, player.pawn) for player in first.players] == [(2, 0, None)] * 4


def test_b3_placing_is_on_the_free_ring_and_is_no_turn():
    first = match_of("bumuntu", players=2).deal(1, 0)
    assert len(options(first)) == 28
    second = after(first, "place 0,0")
    assert (second.seat, options(second)[0], len(options(second))) == (1, "place 0,1", 27)
    started = after(second, "place 7,7")
    assert (started.seat, view(started).decision, view(started).turns, len(view(started).tiles)) == (0, "food", 0, 64)


def test_b4_food_pays_for_the_shortest_walk_round_pawns():
    position = board([(0, 0), (1, 1)], {(0, 0): "zebra"}, "food", start_food=2)
    assert options(position) == ["stay", "walk 0,1", "walk 0,2", "walk 1,0", "walk 1,2", "walk 2,0", "walk 2,1"]
    assert [view(after(position, move)).players[0].food for move in options(position)] == [2, 1, 0, 1, 0, 0, 0]
    walked = after(board([(0, 0), (1, 1)], {(0, 0): "zebra"}, "food", start_food=3), "walk 2,2")
    assert (view(walked).players[0].food, walked.seat, view(walked).decision) == (0, 0, "move")
    assert (0, 0) in view(walked).tiles


def test_b5_a_plain_step_collects_nothing_and_ends_the_turn():
    position = board([(3, 3), (7, 0)], {(3, 3): "zebra"})
    assert {"step 3,4", "zebra 3,4"} <= set(options(position))
    stepped = after(position, "step 3,4")
    assert (stepped.seat, len(view(stepped).tiles), view(stepped).turns) == (1, 1, 1)


def test_b6_boxed_in():
    boxed = [(0, 0), (0, 1), (1, 0), (1, 1)]
    position = board(boxed, {(0, 0): "giraffe"}, "food", start_food=9, turn_cap=1)
    assert options(position) == ["stay"]
    assert options(after(position, "stay")) == ["pass"]
    row = after(position, "stay", "pass").row()
    assert (row["turns"], row["passes"]) == (1, 1)
    assert options(board(boxed, {(0, 0): "rhinoceros"})) == ["rhinoceros 0,6", "rhinoceros 6,0", "rhinoceros 6,6"]


@pytest.mark.parametrize(
    ("animal", "count"),
    {
        **{"giraffe": 48, "zebra": 14, "chimpanzee": 13, "tarantula": 24, "lion": 3},
        **{"crocodile": 24, "black_mamba": 24, "elephant": 8, "flamingo": 8, "rhinoceros": 8},
    }.items(),
)
def test_option_counts_in_the_open(animal, count):
    position = board([(3, 3), (7, 0)], {(3, 3): animal})
    assert (len(options(position)), len(animal_moves(position))) == (8 + count, count)


def test_b7_a_giraffe_walks_round_pawns():
    position = board([(0, 0), (0, 1), (1, 1)], {(0, 0): "giraffe"}, giraffe_walk=2)
    assert animal_moves(position) == ["1,0", "2,0", "2,1"]


def test_b8_b9_lines_stop_at_a_pawn():
    assert animal_moves(board([(0, 0), (0, 3), (2, 0)], {(0, 0): "zebra"})) == ["0,1", "0,2", "1,0"]
    assert animal_moves(board([(0, 0), (3, 3)], {(0, 0): "chimpanzee"})) == ["1,1", "2,2"]


def test_b10_b15_flamingo_and_tarantula():
    flamingos = dict.fromkeys([(0, 0), (4, 4), (7, 7)], "flamingo")
    assert animal_moves(board([(0, 0), (4, 4)], flamingos)) == ["0,1", "1,0", "1,1", "6,6", "6,7", "7,6"]
    walked = after(board([(0, 0), (4, 4)], flamingos | {(0, 0): "tarantula"}), "tarantula 0,1")
    assert len(options(walked)) == 61
    assert {option[:9] for option in options(walked)} == {"decline", "shift 7,7"}
    assert set(view(after(walked, "shift 7,7 3,3")).tiles) == {(3, 3), (4, 4)}


def test_b10_a_shifted_elephant_anchors_in_its_new_cell():
    tiles = {(0, 0): "tarantula", (7, 7): "elephant", (5, 5): "crocodile"}
    walked = after(board([(0, 0), (5, 4)], tiles), "tarantula 2,2")
    meeting = "stay", "step 5,5", "stay", "step 3,3", "stay"
    assert "crocodile 3,3 send 2,2" in options(after(walked, "decline", *meeting))
    assert "crocodile 3,3 send 2,2" not in options(after(walked, "shift 7,7 3,3", *meeting))


def test_b11_lion():
    lion = {(4, 2): "lion"}
    assert pawns(after(board([(4, 2), (4, 1)], lion), "lion 4,5 pull P1")) == [(4, 5), (4, 4)]
    assert "4,5 pull P1" not in animal_moves(board([(4, 2), (4, 3)], lion))
    assert animal_moves(board([(4, 2), (4, 1)], lion | {(4, 1): "elephant"})) == []


def test_b11_the_pull_crosses_elephants_and_is_blocked_by_the_lion():
    tiles = {(4, 2): "lion", (4, 3): "elephant"}
    assert pawns(after(board([(4, 2), (4, 1)], tiles), "lion 4,5 pull P1")) == [(4, 5), (4, 4)]
    assert pawns(after(board([(4, 2), (4, 1)], tiles, lion_pull=1), "lion 4,5 pull P1")) == [(4, 5), (4, 2)]
    assert "4,5 pull P1" not in animal_moves(board([(4, 2), (4, 1)], tiles, lion_pull=4))


def test_b12_crocodile():
    position = board([(0, 0), (0, 1)], {(0, 0): "crocodile"})
    assert (len(animal_moves(position)), sum("send" in move for move in animal_moves(position))) == (12, 5)
    assert len(animal_moves(board([(0, 0), (0, 1)], {(0, 0): "crocodile", (0, 1): "elephant"}))) == 7


def test_b13_black_mamba():
    position = board([(3, 3), (0, 3), (1, 4), (2, 2), (3, 1)], {(3, 3): "black_mamba"})
    assert pawns(after(position, "black_mamba 1,3")) == [(1, 3), (0, 3), (1, 5), (2, 2), (3, 1)]
    anchored = board([(3, 3), (1, 4)], {(3, 3): "black_mamba", (1, 4): "elephant"})
    assert pawns(after(anchored, "black_mamba 1,3")) == [(1, 3), (1, 4)]


def test_b14_an_elephant_neither_turns_nor_jumps():
    assert animal_moves(board([(0, 0), (0, 1)], {(0, 0): "elephant"})) == ["2,0", "2,2"]


def test_b16_rhinoceros():
    line, rhino = [(2, 0), (2, 2), (2, 5)], {(2, 0): "rhinoceros"}
    charged = after(board(line, rhino, turn_cap=1), "rhinoceros 2,5")
    assert pawns(charged) == [(2, 5), (2, 6), (2, 7)]
    assert [charged.row()[f"times_moved_{seat}"] for seat in range(4)] == [0, 1, 1, None]
    assert pawns(after(board(line, rhino | {(2, 4): "elephant"}), "rhinoceros 2,3")) == [(2, 3), (2, 4), (2, 5)]
    assert animal_moves(board(line, rhino, rhino_diagonal=False)) == ["0,0", "2,5", "7,0"]


def test_b17_b18_the_origin_is_collected_from_under_an_opponent():
    position = board([(0, 0), (0, 1)], {(0, 0): "crocodile"}, food_per_tile=3)
    swapped = view(after(position, "crocodile 0,1 send 0,0"))
    mover = swapped.players[0]
    assert (swapped.tiles, mover.tiles["crocodile"], mover.food, swapped.players[1].pawn) == ({}, 1, 3, (0, 0))
    assert says(
        words(position, "Crocodile (0, 1) send (0, 0)"), "Seat 0 ... (0,1) ... seat 1 to (0,0) ... Crocodile (Food)"
    )


def test_b18_b19_b22_the_last_advancement_tile_ends_the_game_after_its_swap():
    taken = after(board([(0, 0), (7, 7)], {(0, 0): "zebra advancement", (5, 5): "lion"}), "zebra 0,1")
    assert options(taken) == ["decline", *(f"swap {slot}" for slot in range(1, 8))]
    row = after(taken, "swap 1").row()
    assert (row["outcome"], row["score_0"], row["win_share_0"], row["win_share_1"]) == ("finished", 9, 1, 0)
    assert (row["zebra_first_slot"], row["zebra_final_slot"], row["zebra_tiles_0"], row["swaps_0"]) == (2, 1, 1, 1)
    assert (row["last_mover"], row["tiles_left"], row["margin"], row["flamingo_tiles_0"]) == (0, 1, 9, None)
    assert after(taken, "decline").row()["swaps_0"] == 0


@pytest.mark.parametrize(
    ("counts", "points"),
    [
        ((4, 2, 1), [7, 3, 0]),
        ((3, 3, 2), [3, 3, 0]),
        ((4, 2, 2), [7, 1, 1]),
        ((1, 0, 0), [7, 0, 0]),
        ((0,) * 3, [0] * 3),
    ],
)
def test_b20_majority(counts, points):
    position = board([(0, 0), (0, 1), (0, 2)])
    position.state["held_animals"][0, 2, :3] = counts
    assert scores(position) == points


def test_b21_final_score():
    position = board([(0, 0), (0, 1)], decision="swap")
    state = position.state[0]
    state["held_animals"][:8, 0], state["held_animals"][:8, 1] = (5, 2, 3, 0, 4, 2, 3, 2), (2, 4, 3, 2, 1, 3, 1, 5)
    state["held_symbols"][NKISI, :2], state["held_symbols"][YOWA, :2] = (3, 4), (2, 1)
    state["advancement_left"] = 0
    row = after(position, "decline").row()
    assert (row["score_0"], row["favor_points_0"], row["yowa_points_0"], row["nkisi_points_0"]) == (43, 31, 6, 6)
    assert (row["score_1"], row["win_share_1"]) == (47, 1)
    assert scores(after(position, "swap 7")) == [42, 51]


def test_b21_the_last_nkisi_entry_serves_for_more():
    position = board([(0, 0), (0, 1)], nkisi=[0, 2, 5])
    position.state["held_symbols"][0, NKISI, :2] = 7, 1
    assert scores(position) == [5, 2]


def test_b22_a_tie_is_shared():
    position = board([(0, 0), (0, 1), (0, 2)], decision="swap")
    position.state["held_animals"][0, 0, :3], position.state["advancement_left"] = (2, 0, 2), 0
    assert [after(position, "decline").result(seat) for seat in range(3)] == [0.5, 0, 0.5]


def test_b23_the_cap_has_no_winner_but_does_not_overrule_the_end():
    capped = after(board([(0, 0), (7, 7)], {(0, 0): "zebra"}, turn_cap=1), "zebra 0,1")
    assert (capped.row()["outcome"], capped.row()["win_share_0"], capped.result(0)) == ("turn_cap", None, 0)
    ended = after(board([(0, 0), (7, 7)], {(0, 0): "zebra advancement"}, turn_cap=1), "zebra 0,1", "decline")
    assert ended.row()["outcome"] == "finished"


def test_the_longest_list_of_moves_fits():
    tiles = {divmod(cell, 8): "zebra" for cell in range(2, 33)} | {(0, 0): "tarantula"}
    assert len(options(after(board([(0, 0), (7, 7)], tiles), "tarantula 0,1"))) == 1 + 31 * 30
