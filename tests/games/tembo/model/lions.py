"""L1 to L3, for the lions and for any other predator (R8)."""

from tests.games.tembo.model.numbers import ALL
from tests.games.tembo.model.savanna import area_of, plus
from tests.games.tembo.model.table import GameOver


class Lions:
    def activate(self, name):
        """L1"""
        if name not in self.lions:
            return
        lion = self.lions[name]
        was_standing, speed = lion.standing, lion.traits.speed
        if was_standing:
            for _ in range(self.numbers().lion_speed if speed is None else speed):
                lion.area = self._next_area(lion.area)
        lion.standing = True
        self.fire("wake", name)
        self.check_caught()
        if lion.standing and (was_standing or self.numbers().chase_on_standing):
            self._chase(name, lion)

    def _next_area(self, area):
        """L2"""
        distances = [self.savanna.steps_to(target) for target in self.herd_areas]
        nearest = min(steps[area] for steps in distances)
        for step in self.savanna.compass:
            beside = plus(area, step)
            if any(steps[area] == nearest and steps.get(beside) == nearest - 1 for steps in distances):
                return beside
        return area

    def _is_exposed(self, cell, lion):
        terrain = self.components.terrains.get(self.terrain_at(cell))
        return area_of(cell) == lion.area and not (terrain and terrain.shelters)

    def _take_elephants(self, lion, most):
        taken = 0
        for cell, (owner, count) in list(self.elephants.items()):
            if self._is_exposed(cell, lion):
                lost = count if most == ALL else min(count, most - taken)
                taken += lost
                self.players[owner].removed += lost
                self.elephants[cell] = owner, count - lost
                if lost == count:
                    del self.elephants[cell]
        return taken

    def _chase(self, name, lion):
        """L3"""
        numbers = self.numbers()
        removed = self._take_elephants(lion, numbers.lion_takes if lion.traits.takes is None else lion.traits.takes)
        if self._is_exposed(self.matriarch, lion):
            removed += sum(self.give_up(player, numbers.lion_toll) for player in self.players)
        pieces = [piece for piece, one in self.pieces.items() if one.cell and self._is_exposed(one.cell, lion)]
        for piece in pieces:
            del self.pieces[piece]
        if removed or pieces:
            lion.standing, self.latest.taken = False, removed
        if removed:
            self.seen["lost to lions"] += removed
            self.check_wiped_out()
            self.fire("chase", name)
        for piece in pieces:
            self.fire("taken", piece)

    def _would_be_caught(self):
        present = sum(lion.traits.catches and self._is_exposed(self.matriarch, lion) for lion in self.lions.values())
        return present >= self.numbers().lions_to_catch

    def check_caught(self):
        if self._would_be_caught():
            self.fire("caught")
            if self._would_be_caught():
                raise GameOver("caught")
