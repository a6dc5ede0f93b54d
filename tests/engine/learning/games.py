"""Small games whose best play is known."""

from tembo_sim import gamekit as kit


class Doors(kit.SimpleGame):
    """One door of four hides the prize. A hint in the open names it, `shift` doors along."""

    cooperative = True
    outcomes = {"found": "the prize was found", "missed": "it was not"}  # noqa: RUF012
    players = 1
    shift = kit.setting(0, "doors between the hint and the prize", ge=0, le=3)
    has_hint = kit.setting(1, "whether there is a hint", ge=0, le=1)

    prize = kit.Dice(1, sides=4, seen_by="nobody")
    hint = kit.Number()

    def setup(self):
        self.hint = (self.prize[0] - self.shift) % 4 * self.has_hint

    def moves(self):
        for door in range(4):
            self.offer(self.open, door)

    @kit.move
    def open(self, door):
        self.end("found" if door == self.prize[0] % 4 else "missed")


class Corridor(kit.SimpleGame):
    """Thirty steps to the end, in forty turns. A player who moves at random never gets there."""

    cooperative = True
    outcomes = {"arrived": "the end was reached", "late": "time ran out"}  # noqa: RUF012
    players = 1

    place = kit.Number()

    def moves(self):
        for step in (-2, -1, 0, 1):
            self.offer(self.walk, step)

    @kit.move
    def walk(self, step):
        self.place += step
        self.next_turn()
        if self.place == 30:
            self.end("arrived")
        elif self.turns == 40:
            self.end("late")

    @kit.measure
    def progress(self):
        return self.place
