"""What came of a move, read from the positions before and after it."""

from collections.abc import Iterator

from tembo_sim.engine.contract.match import Position
from tembo_sim.engine.core.rules import Move
from tembo_sim.games.tembo.notation.effect_words import tile_words
from tembo_sim.games.tembo.notation.elephant_news import elephant_news, losses_by_seat
from tembo_sim.games.tembo.notation.rule_news import roll_news, rule_sentences, rules_fired
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.rules.grid import COLOURS, DESTINATION_AREA
from tembo_sim.games.tembo.rules.state import DOUBLING, LION_CARD, MATRIARCH_CARD, NEW_CARD, OVER
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.lexicon import LIONS, predator_names
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of
from tembo_sim.games.tembo.setup.language.sentences import listed
from tembo_sim.games.tembo.setup.move_parts import area_place

_ELEPHANT_VERBS = {codes.REST, codes.TIRE, codes.LOSE_ELEPHANT, codes.ADD_ELEPHANT}


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"


def area_words(place: tuple[int, int]) -> str:
    return f"area {place[0]},{place[1]}"


def _cards(count: int, kind: str) -> str:
    """A count of cards in letters. A digit that began a sentence would run on from the seat's number before it."""
    one = "an" if kind[0].lower() in "aeiou" else "a"
    number = {1: one, 2: "two", 3: "three", 4: "four"}.get(count, f"as many as {count}")
    return f"{number} {kind} card{'s' * (count > 1)}"


def _kinds_of_card(components: Components) -> dict[int, str]:
    return {LION_CARD: "Lion"} | dict(enumerate(components.special_cards, NEW_CARD))


class Consequences:
    def __init__(self, before: Position, move: Move, after: Position) -> None:
        self.positions, self.before, self.after = (before, after), before.state[0], after.state[0]
        self.match, self.components = before.match, before.match.setup.components
        revealed, names = self.after["events_revealed"], list(self.components.events)
        shown = self.after["event_stack"][revealed - 2 : revealed] if self._rise("events_revealed") else ()
        self.tiles = [names[tile] for tile in shown]  # V1: the two in force, the older first, if one is new
        fired = [*rules_fired(before, after), *(rulebook_of(self.components).tiles[tile] for tile in self.tiles)]
        self.effects = [effect for rule in fired for effect in rule.effects]
        verbs = {effect.code for effect in self.effects if not effect.changes_number}
        self.elephants = [*elephant_news(before, move, after, bool(verbs & _ELEPHANT_VERBS))]
        self.drawn = self.after["deck"][self.before["cards_drawn"] : self.after["cards_drawn"]].tolist()

    def sentences(self) -> list[str]:
        """Any rules come between the things that can fire them and the things that they can change."""
        yields, cards, energy = [*self._yields()], [*self._events(), *self._cards_drawn()], [*self._energy()]
        yields = self.elephants + yields
        rolls = [*roll_news(*self.positions)]
        results = [*self._predators(), *self._pieces(), *self._counters(), *self._peeks()]
        results += ["a second Matriarch card is drawn"] * bool(self.after["phase"] == DOUBLING)
        early, late = ([[each] for each in rule_sentences(*self.positions, of_the_move=own)] for own in (True, False))
        parts = [yields + energy + cards + rolls + results]
        if early or late:
            parts = [*([yields, *early, cards] if early else [yields + cards]), *late, rolls + energy + results]
        return ["; ".join(part) for part in parts if part]

    def _rise(self, field: str) -> int:
        return int(self.after[field].sum()) - int(self.before[field].sum())

    def _targets(self, *verbs: int) -> int:
        """A bit for each thing that a rule or tile did one of these to; all bits if that may have been any."""
        targets = 0
        for effect in self.effects:
            if effect.code in verbs:
                targets |= effect.target.code if effect.target and effect.target.code > 0 else -1
        return targets

    def _yields(self) -> Iterator[str]:
        before, after = self.before, self.after
        if eaten := self._rise("trees_eaten"):
            laid = [
                colour for bit, colour in enumerate(COLOURS) if (before["standees"] & ~after["standees"]) >> bit & 1
            ]
            named = len(laid) == eaten == 1 and not self._targets(codes.LAY)
            yield f"the herd eats {f'a {laid[0]} tree' if named else counted(eaten, 'tree')}"
        boards, visited = list(self.components.boards), after["visited"] & ~before["visited"]
        yield from (f"the {boards[b]} landmark is visited" for n, b in enumerate(after["board"]) if visited >> n & 1)
        is_early = int(after["visited"]).bit_count() < self.match.tables[0]["slots"]
        if is_early and after["face"][DESTINATION_AREA] != before["face"][DESTINATION_AREA]:
            yield "the Destination opens"

    def _energy(self) -> Iterator[str]:
        if rise := self._rise("energy"):
            yield f"energy {'rises' if rise > 0 else 'falls'} to {max(0, self.after['energy'])}"

    def _events(self) -> Iterator[str]:
        for tile, when in zip(self.tiles, ("by the older event", "by a new event"), strict=False):
            own = rulebook_of(self.components).tiles[tile]
            if tile is self.tiles[-1] or not (own.effects[0].changes_number or codes.NOTHING in own.verbs):
                yield f"{when}, {tile_words(self.components, tile)}"

    def _cards_drawn(self) -> Iterator[str]:
        how = "taken off the deck" if self._targets(codes.BURN) else "drawn"
        for card, kind in _kinds_of_card(self.components).items():
            if count := self.drawn.count(card):
                yield f"{_cards(count, kind)} {'is' if count == 1 else 'are'} {how}"

    def _was_activated(self, lion: int) -> bool:
        """Whether it is certain that this move activated the lion."""
        waited, waits = (int(state["unresolved"] == LION_CARD) for state in (self.before, self.after))
        is_resolved = self.drawn.count(LION_CARD) + waited > waits and not self._targets(codes.BURN, codes.CANCEL)
        woken = self._targets(codes.WAKE)
        return (is_resolved and self.match.tables[0]["predators"][lion]["lion_cards"]) or max(0, woken) >> lion & 1 > 0

    def _predator(self, lion: int, area: str) -> str | None:
        before, after = self.before, self.after
        was_there, is_there = (state["lions_in_play"] >> lion & 1 for state in (before, after))
        stands, stood = after["lion_stands"][lion], before["lion_stands"][lion]
        if not (was_there and is_there):
            return f"enters the map in {area}" if is_there else "leaves the map" if was_there else None
        if after["lion_area"][lion] != before["lion_area"][lion]:
            return f"moves to {area}{'' if stands else ' and lies down'}"
        if stands != stood:
            return f"{'stands up' if stands else 'lies down'} in {area}"
        if not self._was_activated(lion):
            return None
        # L3: only a chase or calming lays it down again. The lioness goes first, and may have ended the game.
        went_first = LION_CARD in self.drawn if lion == 0 else lion == 1 and after["lion_stands"][0]
        had_turn, calmed = after["phase"] != OVER or went_first, self._targets(codes.CALM, codes.RELEASE) >> lion & 1
        if not stands and self._rise("lost_to_lions") and had_turn and not calmed:
            return f"stands up in {area}, chases and lies down again"
        return f"{'stays' if stands else 'is left lying'} in {area}"

    def _predators(self) -> Iterator[str]:
        names, tables = predator_names(self.components), self.match.tables[0]
        for lion, name in enumerate(names[: tables["lions"]]):
            if deed := self._predator(lion, area_words(area_place(tables, self.after["lion_area"][lion]))):
                yield f"the {name} {deed}"
        if lost := self._rise("lost_to_lions"):
            whose = f" ({losses_by_seat(*self.positions)})" * (
                self.match.seats > 1 and not self._targets(*_ELEPHANT_VERBS)
            )
            yield f"{'predators' if len(names) > len(LIONS) else 'lions'} chase off {counted(lost, 'elephant')}{whose}"

    def _pieces(self) -> Iterator[str]:
        gone, removed = self.before["pieces_in_play"] & ~self.after["pieces_in_play"], self._targets(codes.REMOVE_PIECE)
        for piece, name in enumerate(self.components.pieces):
            if gone >> piece & 1:
                yield f"the {name} {'is out of the game' if removed >> piece & 1 else 'is taken by a predator'}"

    def _counters(self) -> Iterator[str]:
        for index, (name, counter) in enumerate(self.components.counters.items()):
            for seat in range(self.match.seats if counter.per_player else 1):
                then, now = (state["counters"][index, seat] for state in (self.before, self.after))
                whose = f"seat {seat}'s " * counter.per_player
                if now != then:
                    yield f"{whose}{name} {'rises' if now > then else 'falls'} to {now}"

    def _peeks(self) -> Iterator[str]:
        seen = self.after["deck"][self.after["cards_drawn"] : self.after["cards_seen"]].tolist()
        kinds = _kinds_of_card(self.components) | {MATRIARCH_CARD: "Matriarch"}
        if seen and self._rise("cards_seen"):
            cards = [_cards(1, kinds[c]) if c in kinds else f"card {self.components.cards[c].id}" for c in seen]
            yield f"next in the deck {'are' if seen[1:] else 'is'} {listed(cards)}"
