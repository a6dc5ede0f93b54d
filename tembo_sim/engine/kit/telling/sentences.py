"""English for what happens in a SimpleGame, made from the names of its moves, arguments and parts."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.kit.classes.layout import Layout
from tembo_sim.engine.kit.parts.components import Board
from tembo_sim.engine.kit.parts.kinds import Cards, Deck, Dice, Names, Number, Roles, Supply
from tembo_sim.engine.kit.rules.plain_rules import read_move
from tembo_sim.engine.kit.telling.tabletop import Share, Tabletop, spoken

_PREPOSITIONS = ("to", "from", "on", "onto", "at", "in", "into", "with", "for", "by", "of", "against", "under")
_SEAT_NOUNS = ("seat", "player", "opponent", "rival", "partner")
_NOT_A_VERB = re.compile(r"left|right|up|down|north|south|east|west|high|low|no|rock|paper|.*([^su]s|\d)")
_IRREGULAR = {"have": "has", "be": "is"}
_IS, _BECOMES = ("is", "are"), ("becomes", "become")
_MOST_NAMED = 8  # kinds of card, or entries of a row, in one clause
_SEEN_BY = {"all": "every seat", "owner": "the owner alone", "others": "all but the owner", "nobody": "nobody"}


def _listed(words: Iterable[str], most: int = _MOST_NAMED) -> str:
    named = list(words)
    named[most:] = [f"{len(named) - most} more"] if named[most + 1 :] else named[most:]
    return " and ".join(filter(None, [", ".join(named[:-1]), *named[-1:]]))


def _verb(move: str) -> str:
    """`shores up` for `shore_up`."""
    verb, _, rest = spoken(move).partition(" ")
    if _NOT_A_VERB.fullmatch(verb):
        return f"chooses {spoken(move)}"
    stem = re.sub(r"(?<=[^aeiou])y$", "i", verb)
    ending = "es" if stem != verb or verb.endswith(("s", "x", "z", "ch", "sh", "o")) else "s"
    return f"{_IRREGULAR.get(verb, stem + ending)} {'the turn' if rest == 'turn' else rest}".strip()


class Argument(NamedTuple):
    name: str
    value: int
    of: Names | None
    preposition: str
    noun: str
    words: str


def arguments_of(table: Tabletop, move: Move) -> tuple[str, list[Argument]]:
    """The kind of move, and its arguments. One that is called `to_player` is told as `to seat 1`."""
    kind, values = read_move(table.layout, move)
    found = []
    for name, value in values.items():
        first, _, rest = spoken(name).partition(" ")
        preposition, noun = (first, rest) if first in _PREPOSITIONS else ("", spoken(name))
        of = table.layout.argument_names[kind].get(name)
        noun = "place" if isinstance(of, Board) else "seat" if noun in _SEAT_NOUNS else noun
        is_named = 0 <= value < len(table.names(of))
        words = table.full_name(of, value) if is_named else f"{noun} {value}".strip()
        found.append(Argument(name, value, of, preposition, noun or "number", words))
    return kind, found


def deed(table: Tabletop, move: Move) -> str:
    """`Seat 1 buys Smithy`. Later arguments that bring no preposition go in brackets, since any guess could mislead."""
    kind, arguments = arguments_of(table, move)
    said = [each for at, each in enumerate(arguments) if each.preposition or at == 0]
    words = [f"Seat {table.position.seat}", _verb(kind), *(f"{each.preposition} {each.words}".strip() for each in said)]
    others = ", ".join(each.words for each in arguments if each not in said)
    return " ".join(words) + f" ({others})" * bool(others)


def choice(table: Tabletop, move: Move) -> tuple[str, str]:
    """`buys` and `Smithy`. The object is the first argument that has a name, or else the first. A place is none."""
    kind, arguments = arguments_of(table, move)
    named = [each for each in arguments if each.of is not None and not isinstance(each.of, Board)]
    first = next(iter(named or [each for each in arguments[:1] if each.of is None]), None)
    return (_verb(kind), "") if first is None else (f"{_verb(kind)} {first.preposition}".strip(), first.words)


def _agreeing(subject: str, verbs: tuple[str, str]) -> str:
    return f"{subject} {verbs[bool(re.search('[^su]s$|dice$', subject))]}"


def _cards(table: Tabletop, share: Share, cards: Counter[int]) -> str:
    if share.part.of is None:
        return f"card{'s' * (cards.total() > 1)} {_listed(map(str, cards.elements()))}"
    return _listed(table.item_name(share, card) + f" x{copies}" * (copies > 1) for card, copies in cards.items())


def _card_changes(table: Tabletop, share: Share, old: Sequence[int | None]) -> Iterator[str]:
    had, has = (Counter(card for card in cards if card is not None) for cards in (old, share.items))
    gained, more = has - had, len(share.items) - len(old)
    if share.is_hidden:
        if more > 0 and not isinstance(share.part, Deck):
            count = len(share.items)
            yield f"{_agreeing(share.label, ('grows', 'grow'))} to {count} card{'s' * (count > 1)}"
        if gained:
            yield f"{_agreeing(share.label, _IS)} known to hold {_cards(table, share, gained)}"
    elif gained and isinstance(share.part, Roles):
        yield f"{share.label} is {_cards(table, share, gained)}"
    elif gained and had - has:  # cards that left and came back would be missed among the gains
        yield f"{_agreeing(share.label, _IS)} now {_cards(table, share, has)}"
    elif gained:
        yield f"{_cards(table, share, gained)} {'go' if gained.total() > 1 else 'goes'} to {share.label}"


def _number_changes(table: Tabletop, share: Share, old: Sequence[int], verbs: tuple[str, str]) -> Iterator[str]:
    changed = [at for at, value in enumerate(share.items) if value != old[at]]
    if not changed or share.is_hidden:
        return
    part, values = share.part, [table.full_name(share.part.of, value) for value in share.items]
    if isinstance(part, Number) and isinstance(part.of, Board):
        yield f"{share.label} is at {values[0]}"
    elif part.along is None and (isinstance(part, Dice) or len(values) <= _MOST_NAMED):
        yield f"{_agreeing(share.label, verbs)} {', '.join(values)}"
    else:
        for value in dict.fromkeys(values[at] for at in changed):
            places = [table.full_name(part.along, at) for at in changed if values[at] == value]
            if part.along is not None and isinstance(part.of, tuple | list) and share.seat is None:
                yield f"{_listed(places)} {_IS[len(places) > 1]} {value}"
            else:
                where = "at" if isinstance(part.along, Board) else "for" if part.along else "at place"
                yield f"{_agreeing(share.label, verbs)} {value} {where} {_listed(places)}"


def changes(before: Tabletop | None, after: Tabletop) -> str:
    """What differs, in clauses. With no `before`, what is laid out at the start."""
    clauses: list[str] = []
    for at, share in enumerate(after.shares):
        if isinstance(share.part, Cards):
            is_stock = isinstance(share.part, Supply) or (
                not before and (share.part.along or share.part.seen_by == "nobody")
            )
            clauses += [] if is_stock else _card_changes(after, share, before.shares[at].items if before else ())
        else:
            old, verbs = (before.shares[at].items, _BECOMES) if before else ([0] * len(share.items), _IS)
            clauses += _number_changes(after, share, old, verbs)
    return "; ".join(clauses)


def who_sees(layout: Layout) -> list[str]:
    groups: dict[str, list[str]] = {}
    for name, part in layout.parts.items():
        if name[0] != "_":
            groups.setdefault(part.seen_by, []).append(name)
    return [f"Seen by {words}: {', '.join(groups[who])}." for who, words in _SEEN_BY.items() if who in groups]
