"""A SimpleGame's methods as the rules of the Game contract: compiled, and with a twin of each in Python."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numba import TypingError, types

from tembo_sim.engine.core.columns import NULL, Column, row_dtype
from tembo_sim.engine.core.errors import RuleError
from tembo_sim.engine.core.rules import GAME_OVER, Move, moves_dtype
from tembo_sim.engine.core.scoring import win_share, write_standings
from tembo_sim.engine.jit.advice import advice
from tembo_sim.engine.jit.compiling import Entry, Record, kernel, strict_kernel
from tembo_sim.engine.jit.memory import address_of, copy_bytes, intrinsic, local_record, record_at, record_dtype
from tembo_sim.engine.jit.objects import ListField, ObjectType, cast_to, method_name
from tembo_sim.engine.kit import chance, lists
from tembo_sim.engine.kit.checked_rules import CheckedRules
from tembo_sim.engine.kit.layout import COUNTERS, Layout, count_field, hidden_field
from tembo_sim.engine.kit.lists import INT32
from tembo_sim.engine.kit.move_codes import argument_of, kind_of, with_argument
from tembo_sim.engine.kit.parts import Cards, Number
from tembo_sim.engine.kit.simple_game import OFFER_A_MOVE, ONLY_IN_MOVES, SimpleGame

MOST_DECISIONS = 100_000  # in one game
_MARKS = 61


def _list_field(layout: Layout, name: str) -> ListField:
    part, shape = layout.parts[name], layout.shapes[name]
    grows, is_nested = isinstance(part, Cards), len(shape) == 2
    kind = ((lists.ROW, lists.ROWS), (lists.PILE, lists.PILES))[grows][is_nested]
    room = "players" if isinstance(part, Number) else shape[-1]
    rows = "players" if part.per_seat else shape[0]
    return ListField(kind, (name, count_field(name) if grows else 0, hidden_field(name), room, rows))


def _compiled_end(outcomes: tuple[str, ...]) -> Callable[..., None]:
    def end(game: Any, outcome: str) -> None:
        for number, name in enumerate(outcomes):
            if name == outcome:
                game._outcome = game._outcome or number + 1
                return
        raise ValueError("the game has no such outcome")

    return end


def _offers_dtype(layout: Layout) -> np.dtype:
    """Each code sets one of the `marks`, so that most are known to be new without a search."""
    return record_dtype(("marks", "i8"), ("code", "i4", (layout.kind.most_moves,)))


def _compiled_offer(layout: Layout) -> Callable[..., None]:
    offers_dtype = _offers_dtype(layout)

    @intrinsic
    def kind_and_values(typing_context: Any, move: Any, arguments: Any) -> Any:
        """The move's number, and then its arguments."""
        name = method_name(move)
        if name not in layout.moves:
            raise TypingError(advice(OFFER_A_MOVE))
        if len(arguments) != len(layout.moves[name]):
            raise TypingError(advice(f"write self.offer({', '.join([f'self.{name}', *layout.moves[name]])})."))
        if not all(isinstance(each, types.Integer | types.Boolean) for each in arguments):
            raise TypingError(advice("a move's arguments are whole numbers. Give each word a number."))
        result = types.UniTuple(types.int64, len(arguments) + 1)

        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            values = [builder.extract_value(given[1], place) for place in range(len(arguments))]
            number = context.get_constant(types.int64, list(layout.moves).index(name))
            return context.make_tuple(builder, result, [number, *values])

        return result(move, types.Tuple([types.int64] * len(arguments))), generate

    def offer(game: Any, move: Any, *arguments: int) -> None:
        values = kind_and_values(move, arguments)
        code = values[0]
        for place in range(len(values) - 1):
            code = with_argument(code, place, len(values) - 1, values[place + 1])
        if game._offers == 0:
            raise ValueError(ONLY_IN_MOVES)
        offers, mark = record_at(offers_dtype, game._offers), 1 << code % _MARKS
        for index in range(game.offered if offers.marks & mark else 0):
            if offers.code[index] == code:
                return
        offers.code[game.offered], offers.marks = code, offers.marks | mark
        game.offered += 1

    return offer


def _object_type(layout: Layout) -> ObjectType:
    inherited = {name: vars(SimpleGame)[name] for name in ("setup", "next_turn", "roll", "shuffle")}
    twins = {"end": _compiled_end(tuple(layout.kind.outcomes)), "offer": _compiled_offer(layout)}
    methods = {name: strict_kernel(method) for name, method in (inherited | twins | layout.methods).items()}
    fields = {name: _list_field(layout, name) for name, shape in layout.shapes.items() if shape}
    counters = (*COUNTERS, *(name for name in layout.parts if name not in fields))
    setters = dict.fromkeys(counters, lists.whole) | dict.fromkeys(fields, lists.assign)
    numbers = (*counters, *layout.settings, "_key", "_offers")
    return ObjectType(layout.kind.__name__, layout.dtype, numbers, fields, setters, methods)


def _player_of(moves: Sequence[tuple[Any, int]], number: int = 0) -> Callable[[Any, Move], None]:
    """A kernel that plays the move with a code, if it is of this kind or a later one."""
    if number == len(moves):
        return strict_kernel(lambda game, code: None)
    (method, count), later = moves[number], _player_of(moves, number + 1)
    read = argument_of
    arguments = strict_kernel(
        (
            lambda code: (),
            lambda code: (read(code, 0, 1),),
            lambda code: (read(code, 0, 2), read(code, 1, 2)),
            lambda code: (read(code, 0, 3), read(code, 1, 3), read(code, 2, 3)),
            lambda code: (read(code, 0, 4), read(code, 1, 4), read(code, 2, 4), read(code, 3, 4)),
        )[count]
    )

    def play(game: Any, code: Move) -> None:
        if kind_of(code) == number:
            method(game, *arguments(code))
        else:
            later(game, code)

    return strict_kernel(play)


def read_move(layout: Layout, code: Move) -> tuple[str, dict[str, int]]:
    name = list(layout.moves)[kind_of(code)]
    names = layout.moves[name]
    return name, {argument: argument_of(code, place, len(names)) for place, argument in enumerate(names)}


@kernel
def _require_sound(tables: Record, state: Record) -> None:
    has_a_seat = 0 <= state.seat < state.players or state._outcome > 0
    if not (has_a_seat and state._decisions < MOST_DECISIONS and chance.holds_every_card(tables, state)):
        raise ValueError("the position cannot be played on")


def fault_in(layout: Layout, game: Any) -> str | None:
    """Why `_require_sound` would refuse this position, or its cards are not those of its decks."""
    if not (0 <= game.seat < game.players or game._outcome):
        return f"seat is {game.seat}, but the seats are 0 to {game.players - 1}. Does it need % self.players?"
    if game._decisions >= MOST_DECISIONS:
        return f"the game has not ended in {MOST_DECISIONS:,} moves. It must, even under random play: limit its turns."
    for pool in chance.pools(layout, game.players):
        held = Counter[int]()
        for name, row in pool:
            held.update(vars(game)[name][row] if layout.parts[name].per_seat else vars(game)[name])
        deck, dealt = pool[0][0], Counter(layout.cards(pool[0][0], game))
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


@kernel
def _seat(tables: Record, state: Record) -> int:
    return GAME_OVER if state._outcome else state.seat


@kernel
def _tags(tables: Record, state: Record, move: Move) -> int:
    return 1 << kind_of(move)


@kernel
def _team_result(tables: Record, state: Record, seat: int) -> float:
    return 1.0 if state._outcome == 1 else 0.0


@kernel
def _seat_result(tables: Record, state: Record, seat: int) -> float:
    return win_share(state.score, state.players, seat)


@kernel
def _write_team_row(state: Record, row: Record) -> None:
    row.won = state._outcome == 1


@kernel
def _write_rivals_row(state: Record, row: Record) -> None:
    write_standings(row, state.score, state.players, True)


def _row_writer(layout: Layout, columns: Sequence[Column]) -> Callable[..., None]:
    fields: Any = row_dtype(columns).fields
    own = [column for column in columns if column.name in ("turns", *layout.parts)]
    copies = tuple(
        (layout.offset(column.name) + 4 * seat, fields[column.name][1] + 4 * seat, seat)
        for column in own
        for seat in range(column.count or 1)
    )
    write_winners = _write_team_row if layout.kind.cooperative else _write_rivals_row

    def write_row(tables: Record, state: Record, row: Record) -> None:
        row.outcome = max(0, state._outcome - 1)
        write_winners(state, row)
        for source, target, seat in copies:
            value = record_at(INT32, address_of(state) + source).value
            record_at(INT32, address_of(row) + target).value = value if seat < state.players else NULL

    return write_row


class SimpleRules(CheckedRules):
    def __init__(self, layout: Layout, columns: Sequence[Column]) -> None:
        self._layout, kind, state_dtype = layout, _object_type(layout), layout.dtype
        self.as_object = as_object = cast_to(kind)
        offers_dtype = _offers_dtype(layout)
        play = _player_of([(kind.methods[name], len(arguments)) for name, arguments in layout.moves.items()])

        def deal(tables: Record, state: Record, key: int) -> None:
            chance.shuffle_and_roll(tables, state, key)
            as_object(state).setup()
            _require_sound(tables, state)

        def legal(tables: Record, state: Record, moves: Record) -> None:
            view, offers = local_record(state_dtype), local_record(offers_dtype)
            chance.observe(tables, state, state.seat, view)
            view._offers, view.offered, offers.marks = address_of(offers), 0, 0
            as_object(view).moves()
            if not 0 < view.offered <= len(offers.code):
                raise ValueError("no move is offered")
            moves.count = view.offered
            copy_bytes(moves.code, offers.code, 4 * moves.count)

        def apply(tables: Record, state: Record, move: Move) -> None:
            state._decisions += 1
            play(as_object(state), move)
            _require_sound(tables, state)

        tables = chance.tables_dtype(layout)
        self._shuffle_and_roll = Entry(chance.shuffle_and_roll, None, tables, state_dtype, int)
        super().__init__(
            dict.fromkeys(("deal", "legal", "apply"), layout.methods["moves"]),
            {"deal": self._deal, "legal": self._legal, "apply": self._apply},
            layout.kind.compiled,
            tables=tables,
            state=state_dtype,
            moves=moves_dtype(layout.kind.most_moves),
            row=row_dtype(columns),
            deal=deal,
            seat=_seat,
            legal=legal,
            apply=apply,
            observe=chance.observe,
            sample=chance.sample,
            result=_team_result if layout.kind.cooperative else _seat_result,
            write_row=_row_writer(layout, columns),
            tags=_tags,
        )

    def _run(self, state: np.void, name: str, arguments: dict[str, int]) -> None:
        game = self._layout.plain(state)
        getattr(game, name)(*arguments.values())
        if fault := fault_in(self._layout, game):
            raise _blame(self._layout.methods.get(name, SimpleGame.setup), fault)
        self._layout.store(game, state)

    def _deal(self, tables: np.void, state: np.void, key: int) -> None:
        self._shuffle_and_roll(tables, state, key)
        self._run(state, "setup", {})

    def _apply(self, tables: np.void, state: np.void, move: Move) -> None:
        state["_decisions"] += 1
        self._run(state, *read_move(self._layout, move))

    def _legal(self, tables: np.void, state: np.void, moves: np.void) -> None:
        view, offers = np.zeros(1, self.state_dtype)[0], list[int]()
        self.observe(tables, state, int(state["seat"]), view)
        game = self._layout.plain(view)
        vars(game).update(_offers=offers, offered=0)
        game.moves()
        if not offers:
            problem = f"no move is on offer in {game}. End the game before it comes to this, or offer a move that does."
            raise _blame(self._layout.methods["moves"], problem)
        moves["count"], moves["code"][: len(offers)] = len(offers), offers
