"""Read the fields that say when a rule applies: `when`, `if`, `per` and `until`."""

from collections.abc import Mapping

from tembo_sim.engine.core.errors import SetupError
from tembo_sim.games.tembo.rules import conditions as counters
from tembo_sim.games.tembo.rules.state import DECK_NAMES, TIERS
from tembo_sim.games.tembo.setup.language.lexicon import Lexicon, Thing, Words
from tembo_sim.games.tembo.setup.language.phrases import Amount, Comparison, Condition
from tembo_sim.games.tembo.setup.language.reader import SWITCH_WORDS, Reader, check_count
from tembo_sim.games.tembo.setup.language.vocabulary import COMPARISON_WORDS, COUNTERS, TRIGGERS, Counter, Trigger

_TRIGGERS = Words("trigger", TRIGGERS, aliases={"game": "setup", "start of turn": "turn", "end of turn": "turn_end"})
_SIGNS = Words(
    "comparison",
    {sign: sign for sign in COMPARISON_WORDS},
    aliases={"==": "=", "=<": "<=", "=>": ">=", "is": "="}
    | {f"{verb}{words}": sign for sign, words in COMPARISON_WORDS.items() if words for verb in ("", "is ")},
)
_WHOLE_COMPARISONS = "each comparison needs its own counter, as in `energy <= 3` or `deck = II or deck = III`"
_DECKS = {name.casefold(): tier for tier, name in enumerate(DECK_NAMES[:TIERS])}


def read_when(text: str, lexicon: Lexicon) -> tuple[tuple[Trigger, ...], tuple[Thing, ...]]:
    """R1: some triggers, or one trigger and its subjects."""
    reader = Reader(text, lexicon)
    first = reader.take(_TRIGGERS)
    if first.subjects and reader.left and reader.left[0] not in ("or", ",", ";"):
        if ";" in reader.left:
            raise SetupError("a trigger with subjects cannot be joined to another. Write a rule for each.")
        return (first,), tuple(reader.parts(lambda: reader.take(lexicon.things[first.subjects]), "or", ","))
    reader = Reader(text, lexicon)
    hint = "Join triggers that have no subjects with `or`. A condition goes under `if`, and a card's id under `card`."
    return tuple(reader.parts(lambda: reader.take(_TRIGGERS), "or", ",", ";", hint=hint)), ()


def read_periods(text: str, lexicon: Lexicon) -> tuple[bool, tuple[Trigger, ...]]:
    """`per` or `until`: whether it names the player, and its triggers."""
    reader = Reader(text, lexicon)
    hint = "It takes triggers with no subjects."
    found = reader.parts(lambda: reader.skip("player") or reader.take(_TRIGGERS), "or", "and", ",", "per", hint=hint)
    return "player" in found, tuple(trigger for trigger in found if isinstance(trigger, Trigger))


def _words_for(counter: Counter | None) -> Mapping[str, int]:
    """The words that stand for numbers when this counter is compared with them."""
    if counter is None:
        return {}
    is_switch = counter.says_if_zero or counter.code == counters.OWN_COUNTER
    return _DECKS if counter.code == counters.DECK else SWITCH_WORDS if is_switch else {}


def _comparison(reader: Reader) -> Comparison:
    if reader.skip("not", "no"):
        return Comparison(Amount(0, reader.take(reader.lexicon.counters)), "=", Amount())
    if reader.left[:1] and reader.left[0] in (*_DECKS, "less", "more", "fewer") and not reader.is_at_amount():
        raise SetupError(_WHOLE_COMPARISONS)
    left, sign = reader.amount(), reader.find(_SIGNS)
    if sign is None and not (reader.at_end_of_part() or reader.left[0] in ("or", ")")):
        raise reader.unknown("comparison", _SIGNS.names)
    right = Amount() if sign is None else reader.amount(_words_for(left.counter))
    if left.counter is None and right.counter is None:
        raise SetupError(_WHOLE_COMPARISONS)
    if left == Amount(0, COUNTERS["deck"]) and (sign is None or right.plus >= TIERS):
        raise SetupError(f"compare `deck` with one of: {', '.join(DECK_NAMES[:TIERS])}")
    return Comparison(left, sign or ">", right)


def read_condition(text: str, lexicon: Lexicon) -> Condition:
    """R2."""
    reader, has_bare_or = Reader(text, lexicon), False
    mixed = "to mix `and` with `or`, put each `or` in brackets, as in `(energy < 3 or tokens = 0) and deck = III`"

    def group() -> tuple[Comparison, ...]:
        nonlocal has_bare_or
        is_bracketed, found = reader.skip("("), [_comparison(reader)]
        while reader.skip("or"):
            found.append(_comparison(reader))
        if is_bracketed and (not reader.skip(")") or reader.skip("or")):
            raise SetupError(mixed)
        has_bare_or |= len(found) > 1 and not is_bracketed
        return tuple(found)

    groups = reader.parts(
        group, "and", ",", hint="Join comparisons with `and` or `or`. `not` goes only with a lone counter."
    )
    if has_bare_or and len(groups) > 1:
        raise SetupError(mixed)
    check_count(sum(map(len, groups)), "comparisons")
    return tuple(groups)
