"""A SimpleGame's rules as plain Python: the twins of the compiled ones, and a check that the two agree."""

import ctypes
import random
from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from tembo_sim.engine.contract.match import Match, Position
from tembo_sim.engine.core.errors import InputError, RuleError
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.jit import cache
from tembo_sim.engine.kit.classes.checked_rules import as_rule_error, in_plain_python
from tembo_sim.engine.kit.classes.layout import COUNTERS, Layout
from tembo_sim.engine.kit.classes.simple_game import SimpleGame
from tembo_sim.engine.kit.parts.journal import JOURNAL, MOST_ENTRIES
from tembo_sim.engine.kit.parts.move_codes import argument_of, kind_of
from tembo_sim.engine.kit.parts.plain import PlainSupply
from tembo_sim.engine.kit.rules import chance
from tembo_sim.engine.kit.rules.game_tables import pools
from tembo_sim.engine.kit.rules.plain_states import lists_of, plain_game, store_game

MOST_DECISIONS = 100_000  # in one game

# Each set-up is compared over a whole game. Of a longer game, this many moves are picked from all along it.
_MOVES_COMPARED, _MOVES_IN_A_LARGE_SWEEP = 500, 10
_LARGE_SWEEP = 50  # set-ups
_GAMES_IN_THE_FIRST = 20  # at most
_WHY_THEY_DIFFER = "Does it read a NumPy array of small numbers, or something outside the class that the rules change?"


def read_move(layout: Layout, code: Move) -> tuple[str, dict[str, int]]:
    name = list(layout.moves)[kind_of(code)]
    names = layout.moves[name]
    return name, {argument: argument_of(code, place, len(names)) for place, argument in enumerate(names)}


def fault_in(layout: Layout, game: Any, givens: Any) -> str | None:
    """Why this position cannot be played on, if it cannot."""
    if not (0 <= game.seat < game.players or game._outcome):
        return f"seat is {game.seat}, but the seats are 0 to {game.players - 1}. Does it need % self.players?"
    if game._decisions >= MOST_DECISIONS:
        return f"the game has not ended in {MOST_DECISIONS:,} moves. It must, even under random play: limit its turns."
    for pool in pools(layout, game.players):
        held = Counter[int]()
        for name, row in pool:
            cards = lists_of(layout, game, name)[row]
            held.update(dict(enumerate(cards)) if isinstance(cards, PlainSupply) else cards)
        deck, dealt = pool[0][0], Counter(layout.cards(pool[0][0], givens))
        if extra := held - dealt:
            return f"card {min(extra)} is in play more often than '{deck}' has it. Remove a card from where it was."
        if lost := dealt - held:
            return (
                f"card {min(lost)} of '{deck}' is nowhere. Bots must know which cards were shown, so keep each in a "
                f'part: kit.Pile({deck}) if all saw it, or else kit.Pile({deck}, seen_by="nobody").'
            )
    return None


def _blame(method: Callable[..., Any], problem: str) -> RuleError:
    code = method.__code__
    return RuleError(f"after `{method.__name__}`, {problem}", code.co_filename, code.co_firstlineno)


class PlainRules:
    """Each rule takes the same NumPy records as the compiled one."""

    def __init__(self, layout: Layout) -> None:
        self._layout, self._compared = layout, set[bytes]()

    def _method(self, name: str) -> Callable[..., Any]:
        return self._layout.methods.get(name, SimpleGame.setup)

    def _run(self, state: np.void, name: str, arguments: dict[str, int]) -> np.void:
        """Return the journal."""
        game, journal = plain_game(self._layout, state), np.empty(1, JOURNAL)[0]
        journal["seat"], journal["has_arguments"] = game.seat, bool(arguments)
        getattr(game, name)(*arguments.values())
        if fault := fault_in(self._layout, game, self._layout.givens(state)):
            raise _blame(self._method(name), fault)
        store_game(self._layout, game, state)
        journal["count"], entries = len(game._entries), game._entries[:MOST_ENTRIES]
        journal["entries"][: len(entries)] = np.array(entries, journal["entries"].dtype)
        return journal

    def deal(self, tables: np.void, state: np.void, key: int) -> None:
        chance.SHUFFLE_AND_ROLL(tables, state, key)
        chance.BEGIN_GAME(tables, state, self._run(state, "setup", {}))

    def apply(self, tables: np.void, state: np.void, move: Move) -> None:
        state["_decisions"], state["_has_moved"] = state["_decisions"] + 1, 1
        chance.FOLLOW_MOVE(tables, state, self._run(state, *read_move(self._layout, move)))
        state["turns"] += state["_has_moved"] if state["_outcome"] else 0

    def _offers(self, tables: np.void, state: np.void) -> list[Move]:
        view, offers = np.zeros(1, self._layout.dtype)[0], list[Move]()
        chance.OBSERVE_PARTS(tables, state, int(state["seat"]), view)
        game = plain_game(self._layout, view)
        vars(game).update(_offers=offers, offered=0)
        game.moves()
        if not offers:
            problem = f"no move is on offer in {game}. End the game before it comes to this, or offer a move that does."
            raise _blame(self._method("moves"), problem)
        return offers

    def legal(self, tables: np.void, state: np.void, moves: np.void) -> None:
        offers = self._offers(tables, state)
        moves["count"], moves["code"][: len(offers)] = len(offers), offers

    def measure(self, tables: np.void, state: np.void, seat: int, row: int) -> None:
        view, out = np.zeros(1, self._layout.dtype)[0], (ctypes.c_float * len(self._layout.measures)).from_address(row)
        chance.OBSERVE_PARTS(tables, state, seat, view)
        view["seat"] = seat
        game = plain_game(self._layout, view)
        out[:] = [getattr(game, name)() for name in self._layout.measures]

    def _require_same(self, name: str, compiled: Position, plain: Position) -> None:
        one, other = (vars(plain_game(self._layout, each.state[0])) for each in (compiled, plain))
        for part in (each for each in (*self._layout.parts, *COUNTERS) if repr(one[each]) != repr(other[each])):
            problem = f"{part} is {one[part]} when compiled, but {other[part]} in plain Python. {_WHY_THEY_DIFFER}"
            raise _blame(self._method(name), problem)

    def _compare_move(self, before: Position, move: Move) -> None:
        tables, compiled, plain = before.match.tables[0], before.copy(), before.copy()
        if compiled.legal_moves() != in_plain_python(self._offers, tables, plain.state[0]):
            raise _blame(self._method("moves"), f"compiled and plain Python offer differently. {_WHY_THEY_DIFFER}")
        compiled.apply(move)
        in_plain_python(self.apply, tables, plain.state[0], move)
        self._require_same(read_move(self._layout, move)[0], compiled, plain)

    def _compare_game(self, match: Match, generator: random.Random, most_moves: int) -> int:
        """The number of moves that were compared. The last of the game is always among them."""
        tables, position, plain, key = match.tables[0], match.blank(), match.blank(), generator.randrange(1, 2**62)
        match.game.rules.deal(tables, position.state[0], key)
        in_plain_python(self.deal, tables, plain.state[0], key)
        self._require_same("setup", position, plain)
        moves = []
        while legal := position.legal_moves():
            moves.append(generator.choice(legal))
            match.game.rules.apply(tables, position.state[0], moves[-1])
        picked = set(range(len(moves))[:: -1 - len(moves) // most_moves])
        for number, move in enumerate(moves):
            if number in picked:
                self._compare_move(plain, move)
            match.game.rules.apply(tables, plain.state[0], move)
        return len(picked)

    def compare(self, match: Match) -> None:
        """Play each set-up both ways, once. This is a second line of defence, behind the checks in compiled code."""
        setup, rules = match.game._tables_content(match), match.game.rules
        if setup in self._compared or not self._layout.kind.compiled:
            return
        recipes = [entry.recipe for entry in (rules.deal, rules.legal, rules.apply)]
        verdict = cache.cache_path("agrees", cache.sources_digest(read_move), recipes, setup) if all(recipes) else None
        if not (verdict and cache.read_checked(verdict)):
            is_thorough = len(self._compared) < _LARGE_SWEEP
            self._compare_games(
                match, random.Random(setup), _MOVES_COMPARED if is_thorough else _MOVES_IN_A_LARGE_SWEEP
            )
            if verdict and is_thorough:
                cache.write_checked(verdict, b"yes")
        self._compared.add(setup)

    def _compare_games(self, match: Match, generator: random.Random, most_moves: int) -> None:
        left = most_moves
        try:
            for _ in range(1 if self._compared else _GAMES_IN_THE_FIRST):
                left -= self._compare_game(match, generator, most_moves)
                if left <= 0:
                    break
        except InputError:
            raise
        except Exception as error:
            raise as_rule_error(error) from None
