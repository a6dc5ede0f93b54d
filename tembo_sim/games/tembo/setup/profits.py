"""The moves that cost no card, and so can be repeated; and the cycles of them that make a profit."""

from collections import Counter as Tally
from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from math import lcm
from typing import NamedTuple

import numpy as np

from tembo_sim.engine.contract.insight import Repeatable
from tembo_sim.engine.core.settings import Setup
from tembo_sim.games.tembo.rules import language as codes
from tembo_sim.games.tembo.setup.language.meaning import Meaning
from tembo_sim.games.tembo.setup.language.phrases import Amount, Effect
from tembo_sim.games.tembo.setup.language.rulebook import column_name, rulebook_of
from tembo_sim.games.tembo.setup.language.vocabulary import COUNTERS

_FEW_USES = 7  # in a game. A designer who allows no more has already put a stop to repeating it
_FACES = range(1, 7)
_USES_CARDS = {codes.DISCARD, codes.REDRAW, codes.REDRAW_SAVANNA, codes.BURN}
_TOKEN_COLUMNS = ("tokens_on_energy", "tokens_on_rest", "tokens_on_rotation", "tokens_on_placing")
_ENERGY, _TOKENS, _RESTED, _ELEPHANTS = _GOODS = ("energy", "tokens", "rested elephants", "elephants")
_STOCKS = {
    **{codes.GAIN_ENERGY: (_ENERGY, 1), codes.LOSE_ENERGY: (_ENERGY, -1)},
    **{codes.GAIN_TOKEN: (_TOKENS, 1), codes.LOSE_TOKEN: (_TOKENS, -1)},
    **{codes.REST: (_RESTED, 1), codes.TIRE: (_RESTED, -1)},
    **{codes.ADD_ELEPHANT: (_ELEPHANTS, 1), codes.LOSE_ELEPHANT: (_ELEPHANTS, -1)},
}


class _Trade(NamedTuple):
    words: str
    gains: tuple[tuple[str, Fraction], ...]  # by stock; a price is negative
    columns: tuple[str, ...]  # of the rules that it fires
    is_action: bool = False
    is_limited: bool = False  # by a condition or by its uses


class _Cycle(NamedTuple):
    times: Mapping[_Trade, int]
    profit: Mapping[str, int]


def _can_be_repeated(rule: Meaning) -> bool:
    """Whether a player may choose it at will, many times over, without using up the deck."""
    uses, is_renewed = rule.written.uses, bool(rule.per)
    if rule.written.ability is None or rule.triggers or rule.verbs & (_USES_CARDS | {codes.LOSE_GAME, codes.WIN}):
        return False
    return uses is None or uses > _FEW_USES or (is_renewed and (rule.written.ability == "action" or bool(rule.prices)))


def _trades_at(rule: Meaning) -> set[int]:
    """The triggers at which it always changes some stock: by itself, or as a gift whose uses they renew."""
    if not rule.verbs & {*_STOCKS, codes.ADD_COUNTER}:
        return set()
    if rule.written.ability == "free" and not (rule.triggers or _can_be_repeated(rule)):
        return {trigger.code for trigger in rule.per}
    is_regular = not rule.written.every and (rule.written.uses is None or rule.written.uses > _FEW_USES)
    return rule.trigger_codes if is_regular and rule.written.ability is None else set()


def _size(amount: Amount) -> Fraction:
    """Its mean if it reads the die, and its fixed part if it reads another counter."""
    rolled = sum(int(face * amount.times / amount.divisor) for face in _FACES) * (amount.counter == COUNTERS["die"])
    return amount.plus + Fraction(rolled, len(_FACES))


def _gain(effect: Effect, players: int) -> dict[str, Fraction]:
    stock, sign = (effect.word.says, 1) if effect.code == codes.ADD_COUNTER else _STOCKS.get(effect.code, ("", 0))
    target = codes.ACTIVE if effect.target is None else effect.target.code
    seats = players - 1 if target == codes.OTHERS else 1 if target < 0 else (target % (1 << players)).bit_count()
    return {stock.removeprefix("the player's "): sign * seats * _size(effect.amount)}


def _trades(setup: Setup) -> Iterator[_Trade]:
    settings, book = setup.settings, rulebook_of(setup.components)
    rules = book.in_play(settings.journey) if hasattr(settings, "journey") else book.rules  # a campaign has any
    currencies = {*_GOODS, *(stock for rule in rules for price in rule.prices for stock in _gain(price.paying, 1))}

    def trade(words: str, own: Sequence[Meaning], gains: Mapping[str, int], triggers: Sequence[int]) -> _Trade:
        others = [rule for code in triggers for rule in rules if code in _trades_at(rule)]
        words += "".join(dict.fromkeys(f' with "{rule.name}"' for rule in others))
        fired, total = [*own, *others], Tally(gains)
        for effect in (effect for rule in fired for effect in rule.all_effects):
            total.update(_gain(effect, settings.players))
        kept = tuple((stock, Fraction(gain)) for stock, gain in total.items() if gain and stock in currencies)
        is_limited = any(rule.condition or rule.written.uses or rule.cards or rule.seats for rule in fired)
        return _Trade(words, kept, tuple(map(column_name, fired)), codes.AT_TURN in triggers, is_limited)

    for rule in filter(_can_be_repeated, rules):
        tokens = sum(price.paying.amount.plus for price in rule.prices if price.paying.code == codes.LOSE_TOKEN)
        triggers = [codes.AT_TOKEN] * tokens + [codes.AT_TURN, codes.AT_TURN_END] * (rule.written.ability == "action")
        yield trade(f'"{rule.name}"', [rule], {}, triggers)
    yield trade("a token for energy", [], {_TOKENS: -1, _ENERGY: settings.token_energy}, [codes.AT_TOKEN])  # K1
    yield trade("a token for rest", [], {_TOKENS: -1, _RESTED: settings.token_gain}, [codes.AT_TOKEN])


def _shortest_cycle(trades: Sequence[_Trade]) -> _Cycle | None:
    """A linear programme: the fewest trades that lose nothing and gain something. Goods come before counters."""
    from scipy.optimize import linprog

    stocks = list(dict.fromkeys(stock for trade in trades for stock, _ in trade.gains))
    gains = np.array([[dict(trade.gains).get(stock, 0) for trade in trades] for stock in stocks])
    lengths = [1 if trade.columns else 1000 for trade in trades]  # the published moves are a last resort
    for wanted in ([stock in _GOODS for stock in stocks], [True] * len(stocks)):
        bounds = np.vstack([gains, gains[wanted].sum(axis=0)]).astype(float)
        found = linprog(lengths, A_ub=-bounds, b_ub=[0] * len(stocks) + [-1])
        if found.success:
            shares = [Fraction(share / found.x.max()).limit_denominator(10_000) for share in found.x]
            times = [int(share * lcm(*(each.denominator for each in shares))) for share in shares]
            whole = lcm(*(Fraction(gain).denominator for gain in gains @ times))  # a mean roll need not be whole
            times = [count * whole for count in times]
            profit = {stock: int(gain) for stock, gain in zip(stocks, gains @ times, strict=True) if gain > 0}
            return _Cycle({trade: count for trade, count in zip(trades, times, strict=True) if count}, profit)
    return None


@lru_cache(maxsize=256)
def _cycles(trades: tuple[_Trade, ...]) -> list[_Cycle]:
    """No two share a rule."""
    if not any(gain > 0 for trade in trades if trade.columns for _, gain in trade.gains):
        return []
    if (cycle := _shortest_cycle(trades)) is None:
        return []
    named = {column for trade in cycle.times for column in trade.columns}
    return [cycle, *_cycles(tuple(trade for trade in trades if named.isdisjoint(trade.columns)))]


def profit_cautions(setup: Setup) -> Iterator[str]:
    for times, profit in _cycles(tuple(_trades(setup))):
        steps = ", ".join(f"{t.words} {'once' if count == 1 else f'{count} times'}" for t, count in times.items())
        gained = " and ".join(f"{n} {s.removesuffix('s') if n == 1 and s in _GOODS else s}" for s, n in profit.items())
        stalls = " An action that uses no card draws none, so the deck waits." * any(t.is_action for t in times)
        limits = ", as far as the rules' conditions and uses allow" * any(trade.is_limited for trade in times)
        yield f"A cycle makes a profit of {gained}: {steps}. Players can repeat it{limits}.{stalls}"


def repeatable(setup: Setup) -> Repeatable:
    rules = rulebook_of(setup.components).rules
    chosen = {column_name(rule): rule.written.ability for rule in rules if _can_be_repeated(rule)}
    return Repeatable(
        stalls=tuple(column for column, ability in chosen.items() if ability == "action"),
        free=(*(column for column, ability in chosen.items() if ability == "free"), *_TOKEN_COLUMNS),
        feeds=tuple(column_name(rule) for rule in rules if codes.GAIN_TOKEN in rule.verbs),
        cycles=tuple(
            tuple(dict.fromkeys(column for trade in cycle.times for column in trade.columns))
            for cycle in _cycles(tuple(_trades(setup)))
        ),
    )
