"""Dicts of constants and `key=`, in rules and in a compiled bot that imports its game's constants."""

import pytest

import tembo_sim
from tembo_sim import gamekit as kit
from tests.engine.kit.games import match_of, plain

WORTH = {"Ace": 11, "King": 4, "Two": 0}
ROADS = {0: (1, 2), 1: [0], 2: ()}
KINDS = {"Ace": {"cost": 3, "gives": (1, 2)}, "King": {"cost": 5, "gives": (3, 4)}}
TOLLS = {(0, 1): 7, (1, 0): 9}


class Sums(kit.SimpleGame):
    cooperative = True
    outcomes = {"won": "it was won"}  # noqa: RUF012
    players = 1
    cards = kit.Components(list(WORTH))
    results = kit.Numbers(12)
    order = kit.Numbers(5)

    def worth(self, card):
        return WORTH[self.cards.name[card]]

    def setup(self):
        one, name, numbers = self.players, self.cards.name[self.players], [5, 2, 7, 4, 1]
        self.results = [
            WORTH[name] + WORTH["Ace"],
            sum(ROADS[one - 1]) + len(ROADS[one]) + len(ROADS[one + 1]),
            KINDS[name]["cost"] + KINDS[name]["gives"][one],
            TOLLS[one, 0] + TOLLS.get((one, one), 100),
            (name in KINDS) + 2 * (self.cards.name[2] in KINDS) + 4 * (one not in ROADS),
            sum(WORTH.values()) + len(WORTH),
            sum(start * toll for (start, _), toll in TOLLS.items()) + sum(place for place in ROADS),
            max(range(3), key=self.worth),
            min(range(3), key=lambda card: (self.worth(card) == 0, self.worth(card))),
            max(numbers, key=lambda number: number % 2),
            min(-3, 2, key=abs),
            sorted(numbers, key=lambda number: number % 2)[1],
        ]
        self.order = sorted((number for number in numbers), key=lambda number: number % 2, reverse=True)

    def moves(self):
        self.offer(self.win)

    @kit.move
    def win(self):
        self.end("won")


def test_they_give_what_python_does():
    game = plain(match_of(Sums).deal(1, 0))
    assert list(game.results) == [15, 4, 9, 109, 1, 18, 12, 0, 1, 5, 2, 4]
    assert list(game.order) == [5, 7, 1, 2, 4]


GAME = """
from tembo_sim import gamekit as kit
PRIZES = {door: int(prize) for door, prize in enumerate(open("prizes.txt"))}
class Doors(kit.SimpleGame):
    cooperative = True
    outcomes = {"won": "it was won"}
    players = 1
    prize = kit.Number("the prize")
    def moves(self):
        for door in PRIZES:
            self.offer(self.choose, door)
    @kit.move
    def choose(self, door):
        self.prize = PRIZES[door]
        self.end("won")
"""
BOT = """
from doors import PRIZES
from tembo_sim.policykit import compiled_policy
@compiled_policy
def best(view, moves, me):
    return max(range(len(moves)), key=lambda index: PRIZES[moves[index].door])
"""


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "doors.py").write_text(GAME)
    (tmp_path / "bot.py").write_text(BOT)
    return tmp_path


def test_a_bot_imports_its_game_s_constants_and_follows_an_edit_to_their_data(folder):
    for prizes, best in (("3\n8\n5", 8), ("3\n4\n9", 9)):
        (folder / "prizes.txt").write_text(prizes)
        rows = tembo_sim.simulate(f"{folder}/doors.py:Doors", 3, policy=f"{folder}/bot.py:best", jobs=1)
        assert set(rows["prize"]) == {best}
