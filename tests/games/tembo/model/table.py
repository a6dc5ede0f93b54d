"""All that lies on the table, and the rules that need no decision: yields, lions, events and house rules."""

from collections import Counter
from dataclasses import dataclass
from types import SimpleNamespace

from tests.games.tembo.model.savanna import Savanna, area_of, around, plus

COLOURS = {"G": "green", "R": "red", "N": "brown", "B": "blue"}
PERSISTENT = {"rich_green", "rich_red", "rich_brown", "rich_blue", "water", "rough", "no_paw", "no_rotate"}


class GameOver(Exception):
    """E1: raised with the outcome, since a game may end in the middle of any rule."""


@dataclass
class Player:
    facing: int  # quarter turns from N
    hand: list
    rested: int
    tired: int
    held_back: int = 0  # P4.1
    removed: int = 0


@dataclass
class Lion:
    area: tuple
    standing: bool = False


class Table:
    def __init__(self, setup, deal):
        self.components = setup.components
        self.numbers = numbers = SimpleNamespace(**setup.settings.resolved())
        self.cards = {card.id: card for card in self.components.cards}
        self.journey = self.components.journeys[numbers.journey]
        self.lay_boards([tuple(entry) for entry in deal["boards"]])
        self.players = [
            Player("NESW".index(facing), list(hand), numbers.rested, numbers.elephants - numbers.rested)
            for facing, hand in zip(deal["facing"], deal["hands"], strict=True)
        ]
        self.seat = deal["first"]
        self.deck = list(deal["deck"])
        self.energy = numbers.start_energy
        self.tokens = numbers.support_tokens
        self.matriarch = self.savanna.spot
        self.elephants = {}  # cell -> (owner's seat, how many)
        self.lions = [Lion(area) for area in (self.journey.lioness, self.journey.lion) if area]
        self.standees = set(COLOURS.values())  # those in the game
        self.standing = set(self.standees)
        self.turns = 0
        self.visited, self.visit_turns = [], []
        self.event_stack = list(deal["events"])
        self.active_events = []  # the older first
        self.house_uses = Counter()
        self.house_changes = []  # the persistent house rules, in the order in which they fired
        self.seen = Counter()  # what happened, for tests that compare columns or want a rule to have come up

    def lay_boards(self, layout):
        self.layout = layout
        self.savanna = Savanna(self.journey, self.components.boards, layout)

    @property
    def player(self):
        return self.players[self.seat]

    @property
    def active_tiles(self):
        return [self.components.events[name] for name in self.active_events]

    @property
    def herd(self):
        """P1"""
        return {self.matriarch, *self.elephants}

    def spaces_beside_herd(self):
        herd = self.herd
        return {cell for piece in herd for cell in around(piece) if cell in self.savanna.spaces} - herd

    def in_force(self, effect, otherwise=None):
        """V1: the newer tile beats the older, a tile beats a house rule, and a house rule beats the setting."""
        amounts = [source.amount for source in self.house_changes + self.active_tiles if source.effect == effect]
        return amounts[-1] if amounts else otherwise

    # Elephants and energy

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

    def remove_from_each(self, wanted):
        """L3. Returns how many left the game."""
        removed = 0
        for player in self.players:
            self.lose(player, wanted)
            taken = min(wanted, player.tired)
            player.tired -= taken
            player.removed += taken
            removed += taken
        return removed

    def on_map(self, seat):
        return sum(count for owner, count in self.elephants.values() if owner == seat)

    def check_wiped_out(self):
        if any(player.rested + player.tired + self.on_map(seat) == 0 for seat, player in enumerate(self.players)):
            raise GameOver("wiped_out")

    def change_energy(self, change):
        self.energy = min(self.energy + change, self.numbers.max_energy)  # S3
        if self.energy <= 0:
            raise GameOver("starved")

    def reap(self, newly_covered):
        """P4"""
        spaces, herd = self.savanna.spaces, self.herd
        for cell in newly_covered:
            if spaces[cell] == "w":
                self.player.held_back += self.gain(self.player, self.in_force("water", self.numbers.water_gain))
        for cell in newly_covered:
            colour = COLOURS.get(spaces[cell])
            if colour in self.standing and herd.issuperset(self.savanna.tree_at(cell)):
                self.standing.remove(colour)
                self.seen["tree eaten"] += 1
                self.change_energy(self.in_force(f"rich_{colour}", getattr(self.numbers, f"{colour}_energy")))
        visits = [purple for purple in self.savanna.landmarks if purple <= herd and purple not in self.visited]
        self.visited += visits
        self.visit_turns += [self.turns] * len(visits)
        if len(self.visited) == len(self.savanna.landmarks):
            self.savanna.open_destination()  # M4
        if herd.issuperset(self.savanna.destination[1:3]):
            raise GameOver("won")
        for _ in visits:
            self.trigger("landmark")

    # Lions

    def activate(self, lion):
        """L1"""
        was_standing, lion.standing = lion.standing, True
        if was_standing:
            lion.area = self.next_area(lion.area)
        self.check_caught()
        if was_standing or self.numbers.chase_on_standing:
            self.chase(lion)

    def next_area(self, area):
        """L2"""
        distances = [self.savanna.steps_to(target) for target in {area_of(piece) for piece in self.herd}]
        nearest = min(steps[area] for steps in distances)
        for step in self.savanna.compass:
            beside = plus(area, step)
            if any(steps[area] == nearest and steps.get(beside) == nearest - 1 for steps in distances):
                return beside
        return area

    def chase(self, lion):
        """L3"""
        removed = 0
        for cell in [cell for cell in self.elephants if area_of(cell) == lion.area]:
            owner, count = self.elephants.pop(cell)
            self.players[owner].removed += count
            removed += count
        if area_of(self.matriarch) == lion.area:
            removed += self.remove_from_each(self.numbers.lion_toll)
        self.seen["lost to lions"] += removed
        if removed:
            lion.standing = False
        self.check_wiped_out()
        if removed:
            self.trigger("chase")

    def check_caught(self):
        if [lion.area for lion in self.lions] == [area_of(self.matriarch)] * 2:
            raise GameOver("caught")

    # Events and house rules

    def turn_events(self):
        """V1"""
        if not self.numbers.events:
            return
        del self.active_events[:1]
        while len(self.active_events) < 2:
            self.active_events.append(self.event_stack.pop(0))
        for tile in self.active_tiles:
            if tile.effect not in PERSISTENT:
                self.happen(tile.effect, tile.amount)

    def use_house_rules(self, when, card=None, *, costs=False):
        """Each rule with this trigger and a use left, which it spends."""
        for index, rule in enumerate(self.components.house_rules):
            applies = (rule.when, rule.card, rule.effect == "cost") == (when, card, costs)
            if applies and self.house_uses[index] != rule.uses:
                self.house_uses[index] += 1
                self.seen[f"house rule at {when}"] += 1
                yield rule

    def trigger(self, when, card=None):
        for rule in self.use_house_rules(when, card):
            if rule.effect in PERSISTENT:
                self.house_changes.append(rule)
            else:
                self.happen(rule.effect, rule.amount)

    def happen(self, effect, amount):
        self.seen[effect] += 1
        match effect:
            case "lay_green" | "lay_red" | "lay_brown" | "lay_blue":
                self.standing.discard(effect.removeprefix("lay_"))
            case "raise_trees":
                self.standing = set(self.standees)
            case "tire" | "rest":
                for player in self.players:
                    (self.lose if effect == "tire" else self.gain)(player, amount)
            case "lose_token":
                self.tokens = max(0, self.tokens - amount)
            case "gain_token":
                self.tokens += amount
            case "lose_elephant":
                self.remove_from_each(amount)
                self.check_wiped_out()
            case "wake_lioness":
                self.activate(self.lions[0])
            case "wake_lion":
                for lion in self.lions[1:]:
                    self.activate(lion)
            case "calm_lions":
                for lion in self.lions:
                    lion.standing = False
            case "gain_energy" | "lose_energy":
                self.change_energy(amount if effect == "gain_energy" else -amount)
            case _:
                raise NotImplementedError(effect)
