"""One game: play a move, and read the legal moves, the position and the result."""

from tests.games.tembo.model.actions import Actions
from tests.games.tembo.model.counters import Counters
from tests.games.tembo.model.course import Course
from tests.games.tembo.model.effects import Effects
from tests.games.tembo.model.firing import Firing
from tests.games.tembo.model.lions import Lions
from tests.games.tembo.model.moves import Moves, normal_text
from tests.games.tembo.model.numbers import Numbers
from tests.games.tembo.model.placing import Placing
from tests.games.tembo.model.supply import Supply
from tests.games.tembo.model.table import GameOver, Table

TALLIES = {
    "decisions": "decision",
    "builds": "build",
    "placements": "place",
    "discards": "discard",
    "matriarch_actions": "matriarch",
    "doubles": "double",
    "trees_eaten": "tree eaten",
    "lost_to_lions": "lost to lions",
    "tokens_on_energy": "token energy",
    "tokens_on_rest": "token rest",
    "tokens_on_rotation": "token rotate",
    "tokens_on_placing": "token place",
}


class ModelGame(Course, Moves, Actions, Placing, Lions, Firing, Effects, Numbers, Counters, Supply, Table):
    def __init__(self, setup, deal, rolls=(), prepare=None):
        """`rolls` are the die's. `prepare` changes the table before the first decision, as a campaign does."""
        super().__init__(setup, deal, rolls)
        if prepare:
            prepare(self)
        self.outcome = None
        self._course = self.whole_game()
        self._resume(None)

    def play(self, move):
        move = normal_text(move)
        assert move in self.legal, f"the model does not allow '{move}'"
        self.seen["decision"] += 1
        self._resume(move)

    def _resume(self, move):
        try:
            self.legal = self._course.send(move)
        except GameOver as end:
            self.legal, self.outcome = set(), end.args[0]

    def summary(self):
        """The position as a record of the published game gives it."""
        names = list(dict.fromkeys(["lioness", "lion", *self.components.predators]))
        while names[-1] not in self.predators:
            names.pop()
        return {
            "energy": self.energy,
            "tokens": self.tokens,
            "deck": len(self.deck),
            "visited": len(self.visited),
            "rested": [player.rested for player in self.players],
            "tired": [player.tired for player in self.players],
            "lions": [lion and lion.area and [*lion.area, lion.standing] for lion in map(self.predators.get, names)],
        }

    def result(self):
        return {"outcome": self.outcome, "turns": self.turns, "landmarks": len(self.visited)}

    def row(self):
        """The columns of a finished game that follow plainly from the rules."""
        return self.result() | {
            "won": self.outcome == "won",
            "energy_left": self.energy,
            "cards_left": len(self.deck),
            "elephants_left": sum(map(self.elephants_of, self.players)),
            "end_column": self.matriarch[0] // 3,
            "end_row": self.matriarch[1] // 3,
            **{f"landmark_turn_{visit}": turn for visit, turn in enumerate(self.visit_turns, 1)},
            **{column: self.seen[happening] for column, happening in TALLIES.items()},
        }
