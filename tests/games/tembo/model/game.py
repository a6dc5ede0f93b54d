"""The course of a game, as one generator: it yields the set of legal moves at each decision, and is sent the choice."""

from tests.games.tembo.model.savanna import plus, turned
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


def spell(*cells):
    return " ".join(sorted(f"{x},{y}" for x, y in cells))


def read_cell(text):
    x, y = text.split(",")
    return int(x), int(y)


def normal_text(move):
    """The spaces of a placement may come in any order."""
    words = move.split()
    return " ".join(words[:2] + sorted(words[2:]) if words[0] == "place" else words)


class ModelGame(Table):
    def __init__(self, setup, deal, prepare=None):
        """`prepare` changes the table before the first decision, as a campaign does."""
        super().__init__(setup, deal)
        if prepare:
            prepare(self)
        self.lifelines = self.numbers.lifelines if len(self.players) == 1 else 0
        self.rotation_bought = False
        self.outcome = None
        self._course = self._whole_game()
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
        """The position as a record gives it."""
        return {
            "energy": self.energy,
            "tokens": self.tokens,
            "deck": len(self.deck),
            "visited": len(self.visited),
            "rested": [player.rested for player in self.players],
            "tired": [player.tired for player in self.players],
            "lions": [[*lion.area, lion.standing] for lion in self.lions],
        }

    def pieces(self):
        """What a record leaves out."""
        return {
            "matriarch": self.matriarch,
            "elephants": self.elephants,
            "hands": [set(player.hand) for player in self.players],
            "standees": self.standing,
            "events": self.active_events,
            "turns": self.turns,
        }

    def result(self):
        return {"outcome": self.outcome, "turns": self.turns, "landmarks": len(self.visited)}

    def row(self):
        """The columns of a finished game that follow plainly from the rules."""
        return self.result() | {
            "won": self.outcome == "won",
            "energy_left": max(0, self.energy),
            "cards_left": len(self.deck),
            "elephants_left": sum(self.numbers.elephants - player.removed for player in self.players),
            "end_column": self.matriarch[0] // 3,
            "end_row": self.matriarch[1] // 3,
            **{f"landmark_turn_{visit}": turn for visit, turn in enumerate(self.visit_turns, 1)},
            **{column: self.seen[happening] for column, happening in TALLIES.items()},
        }

    def _whole_game(self):
        if self.numbers.reorient:
            yield from self._reorient()
        self.trigger("setup")
        self.turn_events()
        while True:  # T1
            yield from self._tokens_and_action()
            yield from self._draw()
            self.player.held_back, self.rotation_bought = 0, False
            self.seat = (self.seat + 1) % len(self.players)

    def _reorient(self):
        """S4"""
        slots = enumerate(self.layout, 1)
        move = yield {"keep"} | {f"orient {slot} {k}" for slot, (_, now) in slots for k in range(4) if k != now}
        if move != "keep":
            slot, quarter_turns = map(int, move.split()[1:])
            self.layout[slot - 1] = (self.layout[slot - 1][0], quarter_turns)
            self.lay_boards(self.layout)
            self.change_energy(-self.numbers.reorient_cost)

    def _tokens_and_action(self):
        while True:
            kind, *words = (yield self._token_moves() | self._actions()).split()
            if kind != "token":
                break
            self._spend_token(*words)
        self.turns += 1
        self.seen[kind] += 1
        self.player.hand.remove("M" if kind == "matriarch" else int(words[0]))
        if kind == "build":
            yield from self._build(*words)
        elif kind == "place":
            card = self.cards[int(words[0])]
            self._place({cell: self._price(card, cell) for cell in map(read_cell, words[1:])})
            self.trigger("card", card.id)
        elif kind == "matriarch":
            self._matriarch_action(read_cell(words[0]), "matriarch")

    # What is legal

    def _token_moves(self):
        """K1"""
        if not self.tokens:
            return set()
        moves = {"token energy", "token rest"} | {f"token place {cell}" for cell in self._free_placements()}
        return moves if self.rotation_bought else moves | {"token rotate"}

    def _actions(self):
        cards = [self.cards[card] for card in self.player.hand if card != "M"]
        moves = {move for card in cards for move in (*self._builds(card), *self._placements(card))}
        if "M" in self.player.hand:
            moves |= self._matriarch_moves()
        return moves or {f"discard {card.id}" for card in cards}  # T4

    def _facings(self, card):
        """T3"""
        has_symbol = card.symbol == "rotate" and self.in_force("no_rotate") is None
        return range(4) if has_symbol or self.rotation_bought else [self.player.facing]

    def _builds(self, card):
        """B1"""
        others = [f" {seat}" for seat in range(len(self.players)) if seat != self.seat]
        for area, bonus in self.savanna.bonuses.items():
            for facing in self._facings(card):
                for chosen in others if others and bonus in ("other", "take") else [""]:
                    yield f"build {card.id} {spell(area)} {'NESW'[facing]}{chosen}"

    def _placements(self, card):
        """P1, P2: lay each elephant of each shape on each space beside the herd, and see whether the rest fit."""
        footprint = self.components.footprints[card.footprint]
        empty = self.savanna.spaces.keys() - self.herd
        beside = self.spaces_beside_herd()
        for shape in [[(0, 0)], *(turned(footprint, facing) for facing in self._facings(card))]:
            for corner in {(x - dx, y - dy) for x, y in beside for dx, dy in shape}:
                cells = [plus(corner, offset) for offset in shape]
                if empty.issuperset(cells) and sum(self._price(card, cell) for cell in cells) <= self._placeable():
                    yield f"place {card.id} {spell(*cells)}"

    def _price(self, card, cell):
        """P3"""
        if self.savanna.spaces[cell] != "x":
            return 1
        if card.symbol == "paw" and self.in_force("no_paw") is None:
            return self.numbers.paw_cost
        return self.in_force("rough", self.numbers.rough_cost)

    def _placeable(self):
        return self.player.rested - self.player.held_back

    def _free_placements(self):
        return [spell(cell) for cell in self.spaces_beside_herd()] if self._placeable() else []

    def _matriarch_moves(self):
        return {f"matriarch {spell(cell)}" for cell in [self.matriarch, *self.spaces_beside_herd()]}

    # What a move does

    def _spend_token(self, use, cell=None):
        """K1"""
        self.tokens -= 1
        self.seen[f"token {use}"] += 1
        if use == "energy":
            self.change_energy(self.numbers.token_energy)
        elif use == "rest":
            self.gain(self.player, self.numbers.token_gain)
        elif use == "rotate":
            self.rotation_bought = True
        else:
            self._place({read_cell(cell): 1})

    def _build(self, card, area, facing, chosen=None):
        """B1"""
        bonus, numbers = self.savanna.bonuses.pop(read_cell(area)), self.numbers
        self.savanna.lay_face(read_cell(area), self.cards[int(card)].face, "NESW".index(facing))
        self.trigger("card", int(card))
        self.trigger("build")
        if len(self.players) == 1:
            self.gain(self.player, numbers.solo_gain)
        elif bonus == "all":
            for player in self.players:
                self.gain(player, numbers.all_gain)
        elif bonus == "other":
            self.gain(self.players[int(chosen)], numbers.other_gain)
        elif bonus == "take":
            self.gain(self.player, numbers.take_gain)
            self.lose(self.players[int(chosen)], numbers.take_loss)
        else:
            self.gain(self.player, numbers.step_gain)
            if steps := {f"step {cell}" for cell in self._free_placements()}:
                move = yield steps
                self._place({read_cell(move.split()[1]): 1})

    def _place(self, elephants_by_cell):
        for cell, count in elephants_by_cell.items():
            self.player.rested -= count
            self.elephants[cell] = (self.seat, count)
        self.reap(elephants_by_cell)

    def _matriarch_action(self, cell, kind):
        """A1. `kind` is "matriarch" or "double"."""
        if cell != self.matriarch:
            self.matriarch = cell
            self.reap([cell])
            if self.numbers.caught_on_entry:
                self.check_caught()
        for owner, count in self.elephants.values():
            self.players[owner].tired += count
        self.elephants.clear()
        cost = getattr(self.numbers, f"{kind}_cost")
        for rule in self.use_house_rules(kind, costs=True):
            cost = rule.amount
        self.change_energy(-cost)
        self.standing = set(self.standees)
        self.trigger(kind)
        self.turn_events()

    def _draw(self):
        """D1"""
        hand = self.player.hand
        while len(hand) < self.numbers.hand_size:
            if not self.deck:
                raise GameOver("out_of_cards")
            card = self.deck.pop(0)
            if card == "L":  # D2
                for lion in self.lions:
                    self.activate(lion)
            elif card == "M" and "M" in hand:
                yield from self._double()
            else:
                hand.append(card)

    def _double(self):
        """D3"""
        move = yield self._matriarch_moves() | ({"lifeline"} if self.lifelines else set())
        if move == "lifeline":
            self.lifelines -= 1
            self.seen["lifeline"] += 1
        else:
            self.player.hand.remove("M")
            self.seen["double"] += 1
            self._matriarch_action(read_cell(move.split()[1]), "double")
