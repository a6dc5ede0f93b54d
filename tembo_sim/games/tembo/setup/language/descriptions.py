"""Each of an expansion's components (R8) in words, apart from its rules."""

from collections.abc import Callable
from typing import Any

from tembo_sim.games.tembo.rules.limits import MAX_COUNT
from tembo_sim.games.tembo.setup.components import Counter, Piece, Predator, Role, SpecialCard, Terrain
from tembo_sim.games.tembo.setup.language.lexicon import LIONS
from tembo_sim.games.tembo.setup.language.sentences import listed

_AREAS = {
    "middle": "in the middle of the map",
    "start": "in the area that the Start faces",
    "destination": "in the area that the Destination faces",
    "lioness": "where the lioness starts",
    "lion": "where the lion starts",
    "herd": "with the herd",
}


def _counted(count: int, noun: str) -> str:
    return f"{count} {noun}{'s' * (count != 1)}"


def _where(start: Any) -> str:
    return _AREAS[start] if isinstance(start, str) else f"in area {start[0]},{start[1]}"


def _role(name: str, role: Role) -> str:
    seats = listed([*map(str, role.seats)])
    return f"it is for seat{'s' * (len(role.seats) > 1)} {seats}" if seats else "no seat has it"


def _terrain(name: str, terrain: Terrain) -> str:
    cost = "is impassable" if terrain.cost == "impassable" else f"takes {_counted(terrain.cost, 'elephant')}"
    return "a space " + listed([f"is marked {terrain.mark}", cost, *["shelters from predators"] * terrain.shelters])


def _special_card(name: str, card: SpecialCard) -> str:
    decks = f"{'each of decks' if card.decks[1:] else 'deck'} {listed(card.decks)}"
    return f"there {'is' if card.copies == 1 else 'are'} {card.copies} in {decks}"


def _predator(name: str, predator: Predator) -> str:
    start, speed, takes = _where(predator.start or "middle"), predator.speed, predator.takes
    prey = "every elephant" if takes == MAX_COUNT else f"at most {_counted(takes or 0, 'elephant')}"
    traits = [
        "waits off the map for a rule to release it" * predator.waits,
        f"{'enters' if predator.waits else 'starts'} {start}" * (name not in LIONS),
        "" if speed is None else f"moves {_counted(speed, 'step')} at a time",
        "" if takes is None else f"takes {prey} in a chase",
        "does not count towards catching the Matriarch" * (not predator.catches),
        "ignores Lion cards" * (not predator.lion_cards),
    ]
    return f"it {listed([*filter(None, traits)]) or 'is as in the published game'}"


def _piece(name: str, piece: Piece) -> str:
    followed = "the Matriarch" + " and each placement" * (piece.follows == "placements")
    return f"it starts {_where(piece.start)}, and {'once it is led ' * (piece.start != 'herd')}follows {followed}"


def _counter(name: str, counter: Counter) -> str:
    owner = "each player has" if counter.per_player else "the team has"
    return f"{owner} one, which starts at {counter.start} and can reach {counter.most}"


DESCRIPTIONS: dict[str, Callable[[str, Any], str]] = {
    "roles": _role,
    "terrains": _terrain,
    "symbols": lambda *_: "",
    "bonuses": lambda *_: "",
    "special_cards": _special_card,
    "predators": _predator,
    "pieces": _piece,
    "counters": _counter,
}
