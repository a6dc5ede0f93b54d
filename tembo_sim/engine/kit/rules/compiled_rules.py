"""A SimpleGame's methods as the compiled rules of the Game contract."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from numba import TypingError, types

from tembo_sim.engine.core.columns import Column, row_dtype
from tembo_sim.engine.core.errors import CompileError
from tembo_sim.engine.core.records import Moves, State, Tables
from tembo_sim.engine.core.rules import GAME_OVER, Move, moves_dtype
from tembo_sim.engine.jit.advice import advice, explain
from tembo_sim.engine.jit.compiling import Entry, Record, kernel, strict_kernel
from tembo_sim.engine.jit.links import late_address
from tembo_sim.engine.jit.memory import (
    address_of,
    call_int,
    call_void,
    clear_bytes,
    copy_bytes,
    intrinsic,
    local_record,
    record_at,
    record_dtype,
)
from tembo_sim.engine.jit.objects import ObjectType, cast_to, check_method, method_name
from tembo_sim.engine.kit.classes.checked_rules import CheckedRules
from tembo_sim.engine.kit.classes.layout import Layout
from tembo_sim.engine.kit.classes.simple_game import OFFER_A_MOVE, ONLY_IN_MOVES, SimpleGame
from tembo_sim.engine.kit.parts.journal import JOURNAL
from tembo_sim.engine.kit.parts.kinds import Cards, Dice
from tembo_sim.engine.kit.parts.lists import LARGEST
from tembo_sim.engine.kit.parts.move_codes import argument_of, argument_range, kind_of, with_argument
from tembo_sim.engine.kit.rules import chance
from tembo_sim.engine.kit.rules.chance import flag_hidden
from tembo_sim.engine.kit.rules.game_tables import tables_dtype
from tembo_sim.engine.kit.rules.game_types import game_type
from tembo_sim.engine.kit.rules.named_cards import tags_rule
from tembo_sim.engine.kit.rules.plain_rules import MOST_DECISIONS, PlainRules
from tembo_sim.engine.kit.rules.results import row_writer, winning

_FLOAT32 = record_dtype(("value", "f4"))
# Each code that is offered sets one of 1,024 bits, so that most are known to be new without a search.
_MARKS = record_dtype(("words", "i8", (16,)))
_MARKS_SIZE, _SPREAD = _MARKS.itemsize, 0x9E3779B1  # 2**32 over the golden ratio, which sends near codes far apart


@kernel
def _is_offered(offers: Moves, count: int, code: Move) -> bool:
    found = False
    for index in range(min(count, len(offers.code))):
        found |= offers.code[index] == code
    return found


def _end_as(game: Any, number: int) -> None:
    game._outcome = game._outcome or number + 1


def _compiled_end(outcomes: tuple[str, ...]) -> Callable[..., None]:
    def end(game: Any, outcome: str) -> None:
        for number, name in enumerate(outcomes):
            if name == outcome:
                game._end_as(number)
                return
        raise ValueError("the game has no such outcome")

    return end


def _compiled_offer_if(layout: Layout) -> Callable[..., None]:
    offers_dtype, moves = moves_dtype(layout.kind.most_moves), layout.moves

    @intrinsic
    def kind_and_values(typing_context: Any, move: Any, arguments: Any) -> Any:
        """The move's number, and then its arguments."""
        name = method_name(move)
        if name not in moves:
            raise TypingError(advice(OFFER_A_MOVE))
        if len(arguments) != len(moves[name]):
            raise TypingError(advice(f"write self.offer({', '.join([f'self.{name}', *moves[name]])})."))
        if not all(isinstance(each, types.Integer | types.Boolean) for each in arguments):
            raise TypingError(advice("a move's arguments are whole numbers. Give each word a number."))
        result = types.UniTuple(types.int64, len(arguments) + 1)

        def generate(context: Any, builder: Any, signature: Any, given: Any) -> Any:
            values = [builder.extract_value(given[1], place) for place in range(len(arguments))]
            number = context.get_constant(types.int64, list(moves).index(name))
            return context.make_tuple(builder, result, [number, *values])

        return result(move, types.Tuple([types.int64] * len(arguments))), generate

    def offer_if(game: Any, is_legal: bool, move: Any, arguments: Any) -> None:
        """It takes no branch on whether the move is legal, which a CPU would often guess wrongly."""
        values = kind_and_values(move, arguments)
        code = values[0]
        for place in range(len(values) - 1):
            least, most = argument_range(len(values) - 1)
            if not least <= values[place + 1] <= most and not is_legal:
                return
            code = with_argument(code, place, len(values) - 1, values[place + 1])
        if game._offers == 0:
            if is_legal:
                raise ValueError(ONLY_IN_MOVES)
            return
        offers, count, marks = record_at(offers_dtype, game._offers), game.offered, record_at(_MARKS, game._marks).words
        spread = (code >> 5) * _SPREAD + (code << 27)
        word, mark = spread >> 28 & 15, is_legal << (spread >> 22 & 63)
        if marks[word] & mark and _is_offered(offers, count, code):
            return
        if 0 <= count < len(offers.code) or is_legal:
            offers.code[count] = code
        marks[word], game.offered = marks[word] | mark, count + is_legal & LARGEST  # the mask spares a check

    return offer_if


def _offer(game: Any, move: Any, *arguments: int) -> None:
    game._offer_if(True, move, arguments)


def _object_type(layout: Layout) -> ObjectType:
    inherited = {name: vars(SimpleGame)[name] for name in ("setup", "next_turn", "roll", "shuffle")}
    twins: dict[str, Any] = {"_end_as": _end_as, "end": _compiled_end(tuple(layout.kind.outcomes)), "offer": _offer}
    twins["_offer_if"] = _compiled_offer_if(layout)
    return game_type(layout, {name: strict_kernel(each) for name, each in (inherited | twins).items()} | layout.kernels)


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


def _measurer(methods: Sequence[Any]) -> Callable[[Any, int], None]:
    """A kernel that writes each method's number, as a float32, from an address on."""
    if not methods:
        return strict_kernel(lambda game, where: None)
    method, later = methods[0], _measurer(methods[1:])

    def measure(game: Any, where: int) -> None:
        record_at(_FLOAT32, where).value = method(game)
        later(game, where + 4)

    return strict_kernel(measure)


@kernel
def _open_journal(state: State, journal: Record, has_arguments: bool) -> None:
    journal.count, journal.seat, journal.has_arguments = 0, state.seat, has_arguments
    state._journal = address_of(journal)


@kernel
def _require_sound(state: State, holds_every_card: int) -> None:
    has_a_seat = 0 <= state.seat < state.players or state._outcome > 0
    if not (has_a_seat and state._decisions < MOST_DECISIONS and holds_every_card):
        raise ValueError("the position cannot be played on")
    state._journal = state._rolls = 0


@kernel
def _seat(tables: Tables, state: State) -> int:
    return GAME_OVER if state._outcome else state.seat


def _compile_errors(layout: Layout, kind: ObjectType) -> Iterator[CompileError]:
    """The first in each method that the engine calls, or in what that calls."""
    for name in (name for name in layout.methods if name in ("setup", "moves", *layout.moves, *layout.measures)):
        try:
            check_method(kind, name, len(layout.moves.get(name, ())))
        except Exception as error:
            yield explain(error, layout.methods[name])


class SimpleRules(CheckedRules):
    def __init__(self, layout: Layout, columns: Sequence[Column]) -> None:
        kind, front_dtype = _object_type(layout), layout.front_dtype
        self.as_object = as_object = cast_to(kind)
        has_cards, has_chance = bool(layout.names_of(Cards)), bool(layout.names_of(Cards | Dice))
        front_size, asks_known = front_dtype.itemsize, "known" in layout.mentions
        play = _player_of([(kind.methods[name], len(arguments)) for name, arguments in layout.moves.items()])

        argument_counts = tuple(map(len, layout.moves.values()))
        shuffle_and_roll, begin_game, observe_parts, follow_move = (
            late_address(partial(getattr, entry, "address"))
            for entry in (chance.SHUFFLE_AND_ROLL, chance.BEGIN_GAME, chance.OBSERVE_PARTS, chance.FOLLOW_MOVE)
        )

        def deal(tables: Tables, state: State, key: int) -> None:
            if has_chance:
                call_void(shuffle_and_roll(), (tables, state, key))
            else:
                copy_bytes(state, tables.first_state, front_size)
                state._key = key
            if has_cards:
                journal = local_record(JOURNAL)
                _open_journal(state, journal, False)
                as_object(state).setup()
                _require_sound(state, call_int(begin_game(), (tables, state, journal)))
            else:
                as_object(state).setup()
                _require_sound(state, 1)

        @kernel
        def look(tables: Tables, state: State, seat: int, view: Record) -> None:
            if asks_known:
                call_void(observe_parts(), (tables, state, seat, view))
            else:
                copy_bytes(view, state, front_size)
            if has_chance:
                flag_hidden(tables, seat, view)
            view._key = 0

        def legal(tables: Tables, state: State, moves: Moves) -> None:
            view, marks = local_record(front_dtype), local_record(_MARKS)
            clear_bytes(marks, _MARKS_SIZE)
            look(tables, state, state.seat, view)
            view._offers, view._marks, view.offered = address_of(moves), address_of(marks), 0
            as_object(view).moves()
            if not 0 < view.offered <= len(moves.code):
                raise ValueError("no move is offered")
            moves.count = view.offered

        def apply(tables: Tables, state: State, move: Move) -> None:
            journal, holds_every_card = local_record(JOURNAL), 1
            if has_cards:
                _open_journal(state, journal, argument_counts[kind_of(move)] > 0)
            state._decisions, state._has_moved = state._decisions + 1, 1
            play(as_object(state), move)
            state.turns += state._has_moved if state._outcome else 0
            if has_cards:
                holds_every_card = call_int(follow_move(), (tables, state, journal)) if journal.count else 1
            _require_sound(state, holds_every_card)

        measure_all = _measurer([kind.methods[name] for name in layout.measures])

        def measure(tables: Tables, state: State, seat: int, row: int) -> None:
            view = local_record(front_dtype)
            look(tables, state, seat, view)
            view.seat = seat
            measure_all(as_object(view), row)

        self.measure = Entry(measure, None, tables_dtype(layout), layout.dtype, int, int)
        self.in_python = plain = PlainRules(layout)
        super().__init__(
            dict.fromkeys(("deal", "legal", "apply", "measure"), layout.methods["moves"]),
            {"deal": plain.deal, "legal": plain.legal, "apply": plain.apply, "measure": plain.measure},
            layout.kind.compiled,
            kept=front_dtype,
            tables=tables_dtype(layout),
            state=layout.dtype,
            moves=moves_dtype(layout.kind.most_moves),
            row=row_dtype(columns),
            deal=deal,
            seat=_seat,
            legal=legal,
            apply=apply,
            observe=chance.OBSERVE.function,
            sample=chance.SAMPLE.function,
            result=winning(layout)[0],
            write_row=row_writer(layout, columns),
            tags=tags_rule(layout),
        )
        self.observe, self.sample = chance.OBSERVE, chance.SAMPLE  # one compiled form serves every game
        self.watch_offset = layout.offset("_remembers") if has_cards and not asks_known else 0
        for entry in (self.deal, self.legal, self.apply, self.measure):
            entry.other_errors = partial(_compile_errors, layout, kind)
