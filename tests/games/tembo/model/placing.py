"""P3, P4: what a space costs and yields."""

from tests.games.tembo.model.counters import kinds_of
from tests.games.tembo.model.savanna import area_of, cells_apart
from tests.games.tembo.model.table import COLOURS, GameOver


class Placing:
    def price(self, cell, card, numbers):
        """P3, R8. With no card, rough terrain is ignored."""
        terrain = self.terrain_at(cell)
        if terrain in self.components.terrains:
            return getattr(numbers, f"{terrain}_cost")
        if terrain != "rough" or card is None or numbers.ignore_rough:
            return 1
        return numbers.paw_cost if "paw" in card.symbols and not numbers.no_paw else numbers.rough_cost

    def place(self, cells, card, numbers):
        """`numbers` are those of the position in which the move was chosen."""
        cells = sorted(cells, key=lambda cell: cell[::-1])  # in reading order
        for cell in cells:
            count = self.price(cell, card, numbers)
            self.player.rested -= count
            self.elephants[cell] = (self.seat, count)
        self.reap(cells)

    def open_destination_if_due(self, numbers):
        """M4"""
        if len(self.visited) >= min(numbers.landmarks_needed, len(self.layout)):
            self.savanna.open_destination()

    def _move_front(self, cells):
        """R8"""
        front = max(cells, key=lambda cell: cells_apart(cell, self.matriarch))
        self.latest.spaces, self.latest.area = len(cells), area_of(front)
        for name, piece in self.pieces.items():
            if piece.cell and (self.components.pieces[name].follows == "placements" or cells == [self.matriarch]):
                piece.cell = front

    def _eat_trees(self, cells, numbers):
        eaten = []
        for cell in cells:
            colour = self.terrain_at(cell)
            if colour in self.standing and self.herd.issuperset(self.savanna.tree_at(cell)):
                self.standing.remove(colour)
                self.seen["tree eaten"] += 1
                self.gain_energy(getattr(numbers, f"{colour}_energy"), numbers)
                eaten.append(colour)
        return sorted(eaten, key=COLOURS.index)

    def _visit_landmarks(self, numbers):
        """Returns their boards."""
        boards = []
        for (board, _), purple in zip(self.layout, self.savanna.landmarks, strict=True):
            if purple <= self.herd and purple not in self.visited:
                self.visited.append(purple)
                self.visit_turns.append(self.turns)
                self.open_destination_if_due(numbers)
                boards.append(board)
        return boards

    def reap(self, cells):
        """P4, and then its rules (R1)."""
        self._move_front(cells)
        numbers = self.numbers()
        for cell in cells:
            if self.terrain_at(cell) == "water":
                self.player.held_back += self.gain(self.player, numbers.water_gain)
        eaten, boards = self._eat_trees(cells, numbers), self._visit_landmarks(numbers)
        if self.herd.issuperset(self.savanna.destination[1:3]):
            self.fire("arrive")
            raise GameOver("won")
        for cell in cells:
            self.fire("cover", *kinds_of(self.terrain_at(cell)))
        for colour in eaten:
            self.fire("tree", colour)
        for board in boards:
            self.fire("landmark", board)
        for name in list(self.pieces):
            if name in self.pieces and self.pieces[name].waits_in in map(area_of, cells):
                self.fire("reach", name)
