"""What Tembo tells the analysis: its stars, what its deal decides, what explains a loss, and its cards."""

from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from tembo_sim.engine.contract.insight import LONGER_DECK, CardContrast, Detail, Factor, Insight, Place, Repeatable
from tembo_sim.engine.contract.match import Match, Position, first_states
from tembo_sim.engine.core.columns import Column
from tembo_sim.engine.core.rules import Move
from tembo_sim.engine.core.settings import Setup
from tembo_sim.engine.jit.compiling import python_function
from tembo_sim.games.tembo.notation.narration import END_BOARDS
from tembo_sim.games.tembo.rules.conditions import ZERO
from tembo_sim.games.tembo.rules.language import AT_ROUND, AT_TURN, LANDMARKS_NEEDED, MULTIPLY, NO_TILE
from tembo_sim.games.tembo.rules.limits import MAX_NEW_CARD_KINDS, MAX_SAVANNA_CARDS
from tembo_sim.games.tembo.rules.state import BEFORE_ACTION, LION_CARD, MATRIARCH_CARD, NEW_CARD, TIERS
from tembo_sim.games.tembo.rules.terms import changed
from tembo_sim.games.tembo.setup.components import Card, Rule
from tembo_sim.games.tembo.setup.journey import geometry
from tembo_sim.games.tembo.setup.language.rulebook import rulebook_of, title
from tembo_sim.games.tembo.setup.move_parts import area_place, move_parts
from tembo_sim.games.tembo.setup.profits import repeatable

if TYPE_CHECKING:
    import polars as pl

_EARLY_DRAWS = 3
_EARLY_EVENTS = 2  # V1: those that are active from the start
_NEAR_AREAS, _LAST_ENERGY, _LAST_CARDS = 2, 1, 2


def _as_dealt(match: Match) -> Match:
    """A copy of the match whose deals stop at S4, before any rule can draw or discard a card."""
    stopping = Match(match.game, match.setup)
    stopping.tables["reorient"] = True
    return stopping


def _card_factors(match: Match, states: np.ndarray) -> Iterator[Factor]:
    """S5."""
    tables = match.tables[0]
    hands = np.hstack([states["hand"][:, seat, : tables["cards_dealt"][seat]] for seat in range(match.seats)])
    dealt = np.zeros((NEW_CARD + MAX_NEW_CARD_KINDS, len(states)), bool)
    dealt[np.hstack([hands, states["deck"][:, : tables["tier_end"][0]]]).T, np.arange(len(states))] = True
    for index, card in enumerate(match.setup.components.cards):
        if card.deck in ("starting", "support"):
            yield Factor(f"{card.deck} card", f"{card.deck} card {card.id} dealt", dealt[index])
    for seat in range(match.seats):
        yield Factor("first player", f"seat {seat} goes first", states["first_seat"] == seat)


def _board_factors(match: Match, states: np.ndarray) -> Iterator[Factor]:
    boards, turns = np.ascontiguousarray(states["board"].T), np.ascontiguousarray(states["dealt_turns"].T)
    for slot in range(match.tables[0]["slots"]):
        for index, name in enumerate(match.setup.components.boards):
            yield Factor("board", f"{name} in slot {slot + 1}", boards[slot] == index)
        for turn in range(4):
            yield Factor("board turn", f"slot {slot + 1} turned {90 * turn} degrees", turns[slot] == turn)


def _timing_factors(match: Match, states: np.ndarray) -> Iterator[Factor]:
    ends = match.tables[0]["tier_end"].tolist()
    added = list(enumerate(match.setup.components.special_cards, NEW_CARD))
    for tier, deck in zip(range(1, TIERS), ("I", "II", "III"), strict=True):
        cards = np.ascontiguousarray(states["deck"][:, ends[tier - 1] : ends[tier]])
        present = [(card, name) for card, name in added if match.tables[0]["new_cards"][tier, card - NEW_CARD]]
        for card, name in ((MATRIARCH_CARD, "Matriarch"), (LION_CARD, "Lion"), *present):
            found, kind, half = cards == card, f"{name} timing", cards.shape[1] // 2
            early = found[:, :_EARLY_DRAWS].any(axis=1)
            yield Factor(kind, f"a {name} card in the top {_EARLY_DRAWS} of deck {deck}", early)
            yield Factor(kind, f"two {name} cards in a row in deck {deck}", (found[:, 1:] & found[:, :-1]).any(axis=1))
            most = 2 * found[:, :half].sum(axis=1) > found.sum(axis=1)
            yield Factor(kind, f"most {name} cards in the top half of deck {deck}", most)


def _event_factors(match: Match, states: np.ndarray) -> Iterator[Factor]:
    stack = np.ascontiguousarray(states["event_stack"][:, : 2 * _EARLY_EVENTS + 2])
    for index, name in enumerate(match.setup.components.events if match.setup.settings.events else ()):
        found = stack == index
        yield Factor("event", f"{name} active at the start", found[:, :_EARLY_EVENTS].any(axis=1))
        yield Factor("event", f"{name} among the next four events", found[:, _EARLY_EVENTS:].any(axis=1))


@lru_cache(maxsize=256)
def _letters(picture: str) -> dict[tuple[int, int], str]:
    lines = picture.split()
    return {(x, y): letter for y, line in enumerate(lines) for x, letter in enumerate(line) if letter != "."}


def _changes_need(effect: Any) -> bool:
    return bool(effect["verb"] <= MULTIPLY and effect["terms"] >> LANDMARKS_NEEDED & 1)


def _is_always_in_force(rule: Any, seats: int) -> bool:
    is_for_all = all(rule["seats"] >> seat & 1 for seat in range(seats))
    is_limited = rule["is_about_cards"] or rule["tile"] != NO_TILE or rule["condition"]["count"]
    return bool(rule["is_modifier"] and is_for_all and not is_limited)


def _landmarks_needed(match: Match) -> int | None:
    """R4. None if the number can change during a game."""
    tables = match.tables[0]
    needed = slots = int(tables["slots"])
    if match.setup.settings.events and any(map(_changes_need, tables["event_tiles"]["effect"])):
        return None
    for rule in tables["rules"][: tables["rule_count"]]:
        for effect in filter(_changes_need, rule["effects"][: rule["effect_count"]]):
            if not _is_always_in_force(rule, match.seats) or effect["amount"]["counter"] != ZERO:
                return None
            needed = python_function(changed)(effect["verb"], needed, int(effect["amount"]["plus"]))
            needed = max(0, min(needed, int(tables["highest_terms"][LANDMARKS_NEEDED])))
    return min(needed, slots)


def _with_components(setup: Setup, **parts: object) -> Setup:
    return Setup(setup.settings, setup.components.model_copy(update=parts))


def _with_copy(setup: Setup, original: Card, card_id: int) -> Setup:
    """The set-up with a copy of a card under this id. The copy takes that id's place in every shuffle."""

    def copied(rules: Sequence[Rule], kind: str, **changes: object) -> list[Rule]:
        return [rule.model_copy(update={"name": f"copied {kind} {n}", **changes}) for n, rule in enumerate(rules)]

    components = setup.components
    copy = original.model_copy(update={"id": card_id, "rules": tuple(copied(original.rules, "card rule"))})
    cards = {card.id: card for card in components.cards} | {card_id: copy}
    # Named, so that they keep their columns when one before them goes.
    rules = [
        rule.model_copy(update={"name": rule.name or title("house_rules", place)})
        for place, rule in enumerate(components.house_rules)
        if rule.card != card_id
    ]
    rules += copied([rule for rule in components.house_rules if rule.card == original.id], "house rule", card=card_id)
    return _with_components(setup, cards=tuple(cards.values()), house_rules=tuple(rules))


def _with_copies(setup: Setup, originals: Sequence[Card], card_id: int) -> list[Setup]:
    """A set-up for each card's copy, leaving out those that would have too many rules."""
    ruled = {rule.card for rule in setup.components.house_rules} | {card.id for card in originals if card.rules}
    pairs = ((card, _with_copy(setup, card, card_id)) for card in originals)
    return [new for card, new in pairs if card.id not in ruled or not rulebook_of(new.components).mistakes]


def _special_card_contrasts(setup: Setup) -> Iterator[CardContrast]:
    kinds = setup.components.special_cards
    for name, kind in kinds.items():
        without = _with_components(setup, special_cards=kinds | {name: kind.model_copy(update={"decks": ()})})
        noun = "cards" if len(kind.decks) * kind.copies > 1 else "card"
        yield CardContrast(LONGER_DECK, f"the {name} {noun}", [setup], [without])


class TemboInsight(Insight):
    rated = "journey"
    level = "support"
    loss_place = ("end_column", "end_row")
    most_dealt = 1_000_000
    review_rollouts = 120

    def stars(self, setup: Setup) -> int | None:
        return setup.components.journeys[setup.settings.journey].stars

    def result_ranges(self, setup: Setup) -> Mapping[str, tuple[int, int]]:
        return {"landmarks": (0, geometry(setup.components.journeys[setup.settings.journey]).fields["slots"])}

    def knobs(self, setup: Setup) -> list[str]:
        """The numeric settings, without those that nothing in this set-up uses."""
        values = setup.settings.resolved()
        shared = ("all_gain", "other_gain", "take_gain", "take_loss", "step_gain")
        idle = [*shared] if values["players"] == 1 else ["solo_gain", "lifelines"]
        idle += [] if values["reorient"] else ["reorient_cost"]
        return [name for name in super().knobs(setup) if name not in idle]

    def loss_details(self) -> Mapping[str, Detail]:
        import polars as pl

        def starved_by(cause: str) -> pl.Expr:
            return pl.col("starved_by").eq_missing(cause)

        is_open = pl.col("landmarks_left") == 0
        return {
            "starved_by_double": Detail("starved by a double", starved_by("double")),
            "starved_by_choice": Detail("starved by a chosen Matriarch action", starved_by("matriarch")),
            "near_miss": Detail(
                f"ended in a near miss (no landmark needed, at most {_NEAR_AREAS} areas to go)",
                is_open & (pl.col("areas_to_go") <= _NEAR_AREAS),
            ),
            "early_loss": Detail("ended before the second landmark", ~is_open & (pl.col("landmarks") < 2)),
            "landmarks_missed": Detail("landmarks still needed", pl.col("landmarks_left"), share=False),
            "areas_short": Detail("areas short of the next goal", pl.col("areas_to_go"), share=False),
        }

    def narrow_ending(self, columns: Sequence[Column]) -> Detail:
        import polars as pl

        just_won = (pl.col("energy_left") <= _LAST_ENERGY) | (pl.col("cards_left") <= _LAST_CARDS)
        return Detail(
            f"a win with at most {_LAST_ENERGY} energy or {_LAST_CARDS} cards left, or a loss with no landmark needed "
            f"and at most {_NEAR_AREAS} areas to go",
            pl.when("won").then(just_won).otherwise(self.loss_details()["near_miss"].value),
        )

    def mended_columns(self, match: Match) -> Mapping[str, "pl.Expr"]:
        """Up to version 0.2.0, `landmarks_left` counted the landmarks that were not needed too."""
        import polars as pl

        needed, left = _landmarks_needed(match), pl.col("landmarks_left")
        if needed == match.tables[0]["slots"]:
            return {}
        return {"landmarks_left": left if needed is None else (needed - pl.col("landmarks")).clip(0)}

    def dealt(self, match: Match, seed: int, deals: np.ndarray) -> list[Factor]:
        if match.pin is not None and match.pin.moves:
            return list(_timing_factors(match, first_states(match, seed, deals)))
        states = first_states(match if match.pin else _as_dealt(match), seed, deals)
        kinds = _card_factors, _board_factors, _timing_factors, _event_factors
        return [factor for kind in kinds for factor in kind(match, states)]

    def layout(self, first: Position) -> tuple[str, dict[str, Any]]:
        boards = first.match.game.notation.deal_summary(first)["boards"]
        return f"[{', '.join(f'[{name}, {turns}]' for name, turns in boards)}]", {"layout": boards}

    def card_contrasts(self, setup: Setup) -> list[CardContrast]:
        """A card's rules come and go with it."""
        cards: Sequence[Card] = setup.components.cards
        contrasts = []
        for card in cards:
            if card.deck != "support" or setup.settings.resolved()["support_cards"]:
                others = [other for other in cards if other.deck == card.deck and other is not card]
                if swaps := _with_copies(setup, others, card.id):
                    contrasts.append(CardContrast(f"deck {card.deck}", f"card {card.id}", [setup], swaps))
        spare = max(card.id for card in cards) + 1
        if len(cards) < MAX_SAVANNA_CARDS:
            for deck in ("I", "II", "III"):
                if longer := _with_copies(setup, [card for card in cards if card.deck == deck], spare):
                    contrasts.append(CardContrast(LONGER_DECK, f"one more card in deck {deck}", longer, [setup]))
        return [*contrasts, *_special_card_contrasts(setup)]

    def repeatable(self, setup: Setup) -> Repeatable:
        return repeatable(setup)

    def firing_turns(self, first: Position, moves: Sequence[Move], rule: int) -> list[int]:
        states = np.concatenate([position.state for position in (first, *first.after_each(moves))])
        turns, record = states["turns"] + (states["stage"] <= BEFORE_ACTION), first.match.tables[0]["rules"][rule]
        # A move plays on into the next turn, and only a rule for the start of a turn belongs to that one.
        if not (record["is_modifier"] or record["when"] & (1 << AT_TURN | 1 << AT_ROUND)):
            turns = np.concatenate([turns[:1], turns[:-1]])
        return np.repeat(turns, np.diff(states["fired"][:, rule], prepend=0)).tolist()

    def turn(self, position: Position, decisions: int) -> int:
        return int(position.state[0]["turns"])

    def gauges(self, position: Position) -> Mapping[str, float]:
        state = position.state[0]
        return {
            "energy": max(0, int(state["energy"])),
            "rested elephants": int(state["rested"].sum()),
            "landmarks": int(state["visited"]).bit_count(),
        }

    def use(self, position: Position, move: Move) -> tuple[str, str] | None:
        parts = move_parts(position, move)
        return None if parts.card is None else (f"card {parts.card}", parts.kind)

    def ground(self, setup: Setup) -> tuple[str, Sequence[tuple[int, int]]]:
        journey = setup.settings.journey
        return f"journey {journey}", list(_letters(setup.components.journeys[journey].map))

    def area_names(self, setup: Setup) -> dict[tuple[int, int], str]:
        letters = _letters(setup.components.journeys[setup.settings.journey].map).items()
        return {place: name for marks, name in END_BOARDS.items() for place, letter in letters if letter in marks}

    def places(self, before: Position, after: Position) -> list[Place]:
        """L3: a lion that has just taken elephants lies down where it did so, unless it has been roused since."""
        earlier, state, tables = before.state[0], after.state[0], after.match.tables[0]
        if state["lost_to_lions"] == earlier["lost_to_lions"]:
            return []
        lions = [n for n in range(tables["lions"]) if (earlier["lions_in_play"] | state["lions_in_play"]) >> n & 1]
        lying = [lion for lion in lions if not state["lion_stands"][lion]]
        near_herd = int(earlier["herd_areas"]) | int(state["herd_areas"])
        struck = [n for n in lying if earlier["lion_stands"][n] or near_herd >> int(state["lion_area"][n]) & 1]
        return [Place("lion strikes", *area_place(tables, state["lion_area"][n])) for n in struck or lying or lions[:1]]
