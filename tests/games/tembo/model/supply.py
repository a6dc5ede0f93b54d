"""Energy and elephants."""

from tests.games.tembo.model.table import GameOver


class Supply:
    @property
    def placeable(self):
        return self.player.rested - self.player.held_back

    def gain(self, player, wanted):
        """T2"""
        gained = min(wanted, player.tired)
        player.tired -= gained
        player.rested += gained
        return gained

    def lose(self, player, wanted):
        lost = min(wanted, player.rested)
        player.rested -= lost
        player.tired += lost
        player.held_back = min(player.held_back, player.rested)

    def give_up(self, player, wanted):
        """L3. Returns how many left the game."""
        self.lose(player, wanted)
        taken = min(wanted, player.tired)
        player.tired -= taken
        player.removed += taken
        return taken

    def elephants_of(self, player):
        return self.settings.elephants - player.removed

    def check_wiped_out(self):
        if any(self.elephants_of(player) == 0 for player in self.players):
            raise GameOver("wiped_out")

    def recall(self, rested):
        """A1.2"""
        for owner, count in self.elephants.values():
            self.players[owner].rested += count if rested else 0
            self.players[owner].tired += 0 if rested else count
        self.elephants.clear()
        for piece in self.pieces.values():
            piece.cell = piece.cell and self.matriarch

    def gain_energy(self, amount, numbers):
        """S3"""
        self.energy += min(amount, max(0, numbers.max_energy - self.energy))

    def lose_energy(self, amount):
        self.energy = max(0, self.energy - amount)
        if self.energy == 0 and "starving" not in self.firing:  # R6
            self.fire("starving")
            if self.energy == 0:
                raise GameOver("starved")
