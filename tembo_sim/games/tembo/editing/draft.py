"""Components while they are being edited, each remembering where in the edits it was written."""

from collections.abc import Iterable, Iterator
from typing import Any

from tembo_sim.engine.contract.editing import VERBS, Keys
from tembo_sim.engine.core import spelling
from tembo_sim.engine.core.errors import SetupError, raise_together, suggest
from tembo_sim.games.tembo.editing.entries import Entry, completed
from tembo_sim.games.tembo.editing.fields import Section
from tembo_sim.games.tembo.editing.listings import Listing, dropped_names, entries
from tembo_sim.games.tembo.editing.overrides import Overrides
from tembo_sim.games.tembo.editing.rule_fields import HOUSE_RULES
from tembo_sim.games.tembo.editing.sections import SECTIONS
from tembo_sim.games.tembo.rules.state import BONUS_NAMES
from tembo_sim.games.tembo.setup.component_checks import check_count, component_mistakes
from tembo_sim.games.tembo.setup.components import Components, Rule
from tembo_sim.games.tembo.setup.language.rule_checks import ContradictionError
from tembo_sim.games.tembo.setup.language.rulebook import title

Name = str | int

_REFERRED_TO = {"footprint": "footprints", "card": "cards", "symbol": "symbols", "bonuses": "bonuses"}


class Draft:
    def __init__(self, components: Components, overrides: Overrides) -> None:
        self._overrides = overrides
        data = components.model_dump(mode="json")
        self._held: dict[str, dict[Any, dict[str, Any]]] = data | {
            "cards": {card.pop("id"): card for card in data["cards"]},
            "footprints": {name: {"shape": shape} for name, shape in data["footprints"].items()},
            "house_rules": {rule.pop("name") or place: rule for place, rule in enumerate(data["house_rules"])},
        }
        self._origins: dict[Keys, Keys] = {}  # by (section, name, field), and by each shorter start of that
        self._unread: set[Keys] = set()
        self._mistakes: list[SetupError] = []
        self._last_drop: Keys = ()

    def origin(self, keys: Keys) -> Keys:
        """Where in the edits a component's field was written or, failing that, what comes nearest."""
        starts = (keys[:length] for length in range(len(keys), 0, -1))
        return next((self._origins[start] for start in starts if start in self._origins), self._last_drop)

    def written(self, section: str, name: Name) -> bool:
        return (section, name) in self._origins

    def carry_out(self, listings: Iterable[Listing]) -> None:
        """Apply one `components:` section. Mistakes are kept for `finished`, unless it is impossible to go on."""
        try:
            for listing in listings:
                self._origins[listing.section.name,] = listing.keys
                if listing.verb in ("drop", "replace"):
                    self._last_drop = listing.keys
                self._drop(listing) if listing.verb == "drop" else self._put_all(listing)
        except SetupError as error:
            raise_together([*self._mistakes, error])
        for number, card in self._held["cards"].items():
            card["footprint"] = self._footprint_of(number, card["footprint"])

    def _refuse(self, problem: str, keys: Keys) -> None:
        self._mistakes.append(SetupError(problem, keys))

    def _known(self, section: Section) -> list[str]:
        return [*section.built_in, *(name for name in self._held[section.name] if isinstance(name, str))]

    def _spelled(self, section: Section, name: Name) -> Name:
        return name if isinstance(name, int) else spelling.match(name, self._known(section)) or name

    def _unknown(self, section: Section, name: Name, purpose: str) -> str:
        hint = "" if isinstance(name, int) else f" {suggest(name, self._known(section))}"
        if section is HOUSE_RULES:
            return f"there is no house rule named '{name}' to {purpose}. Only one with a `name` can be.{hint}"
        return f"there is no {title(section.name, name)} to {purpose}.{hint}"

    def _drop(self, listing: Listing) -> None:
        section = listing.section
        doomed: dict[Name, Keys] = {}
        for name, keys in dropped_names(listing, self._mistakes):
            if isinstance(name, Entry):
                self._drop_unnamed_rule(name)
            else:
                doomed[self._spelled(section, name)] = keys
        for name, keys in doomed.items():
            if self._held[section.name].pop(name, None) is not None:
                self._overrides.drop(section, name, keys)
            else:
                is_built_in = name in section.built_in
                self._refuse(
                    f"the {name} cannot be dropped" if is_built_in else self._unknown(section, name, "drop"), keys
                )

    def _drop_unnamed_rule(self, entry: Entry) -> None:
        """The last one that says the same."""
        held, fields = self._held["house_rules"], completed(HOUSE_RULES, entry, {}, "house rule", self._mistakes)
        if entry.unread:
            return
        alike = [name for name, rule in held.items() if Rule.model_validate(rule) == Rule.model_validate(fields)]
        if alike:
            del held[alike[-1]]
            self._overrides.drop(HOUSE_RULES, alike[-1], entry.keys)
        else:
            advice = "If it has been changed or removed, do the same here."
            self._refuse(f"there is no house rule like this one to drop. {advice}", entry.keys)

    def _put_all(self, listing: Listing) -> None:
        section, held = listing.section, self._held[listing.section.name]
        if listing.verb == "replace":
            self._overrides.replace(section, held, listing.keys)
            held.clear()
        seen: set[Name] = set()
        for entry in entries(listing, self._mistakes):
            name = entry.fields.pop(section.key, None)
            is_unnamed = name is None  # as only a house rule can be
            name = 1 + max([len(held) - 1, *(n for n in held if isinstance(n, int))]) if is_unnamed else name
            name = self._spelled(section, name)
            twice = f"{title(section.name, name)}: two {section.name.replace('_', ' ')} have this {section.key}"
            if spelling.squash(name) in VERBS:
                self._refuse(f"a {section.noun} cannot be named '{name}', which is the word for an edit", entry.keys)
            elif name in seen or (name in held and listing.verb == "add"):
                self._refuse(twice if name in seen else f"{twice}. Choose another, or use `change`.", entry.keys)
            elif name not in (*held, *section.built_in) and listing.verb == "change":
                self._refuse(self._unknown(section, "" if is_unnamed else name, "change"), entry.keys)
            else:
                self._put(section, name, entry)
            seen.add(name)

    def _put(self, section: Section, name: Name, entry: Entry) -> None:
        held = self._held[section.name]
        before = held.get(name, {})
        held[name] = completed(section, entry, before, title(section.name, name), self._mistakes)
        self._overrides.put(section, name, entry, before)
        self._origins |= {
            (section.name, name, *path): keys for path, keys in ({(): entry.keys} | entry.origins).items()
        }
        self._unread |= {(section.name, name, *path) for path in entry.unread}
        try:
            check_count(section.name, len(held))
        except SetupError as error:
            raise SetupError(error.problem, entry.keys) from None

    def _footprint_of(self, card: int, typed: str) -> str:
        """The name of a card's footprint. A new one that is drawn on the card is named by its drawing."""
        footprints = self._held["footprints"]
        if typed in footprints or typed.strip("#./"):
            return typed if typed in footprints else str(self._spelled(SECTIONS["footprints"], typed))
        name = next((name for name, entry in footprints.items() if entry["shape"] == typed), typed)
        if name not in footprints:
            footprints[name] = {"shape": typed}
            self._origins["footprints", name] = self.origin(("cards", card, "footprint"))
        return name

    def _respell_references(self) -> None:
        """Give each reference the spelling of what it names. This comes last, since that may be defined later."""
        symbols, bonuses = self._known(SECTIONS["symbols"]), [*BONUS_NAMES, *self._held["bonuses"]]
        for card in self._held["cards"].values():
            if card.get("symbol", "none") != "none":
                named = [found for name in card["symbol"].split(", ") for found in _symbols_in(name, symbols)]
                card["symbol"] = ", ".join(named)
        for board in self._held["boards"].values():
            board["bonuses"] = [spelling.match(name, bonuses) or name for name in board["bonuses"]]
        movers = [*self._held["predators"], *self._held["pieces"]]
        for journey in self._held["journeys"].values():
            journey["starts"] = [(spelling.match(name, movers) or name, at) for name, at in journey.get("starts", ())]

    def finished(self) -> Components:
        """The checked components. Raises a SetupError that has every mistake."""
        self._respell_references()
        house_rules = self._held["house_rules"].items()
        components = Components.model_validate(
            self._held
            | {
                "cards": [{"id": number} | card for number, card in sorted(self._held["cards"].items())],
                "footprints": {name: entry["shape"] for name, entry in self._held["footprints"].items()},
                "house_rules": [rule | {"name": name if isinstance(name, str) else None} for name, rule in house_rules],
            }
        )
        raise_together([*self._mistakes, *self._placed(component_mistakes(components))])
        return components

    def _placed(self, mistakes: Iterable[SetupError]) -> Iterator[SetupError]:
        """Place each mistake in the edits, leaving out those that follow from a field that could not be read."""
        for mistake in mistakes:
            keys = mistake.keys
            if keys[:1] == ("house_rules",) and keys[1:]:
                keys = (keys[0], list(self._held["house_rules"])[int(keys[1])], *keys[2:])
            is_in_doubt = isinstance(mistake, ContradictionError) and any(one[:-1] == keys[:-1] for one in self._unread)
            if keys not in self._unread and not is_in_doubt:
                yield SetupError(mistake.problem, self._culprit(keys))

    def _culprit(self, keys: Keys) -> Keys:
        """A component that these edits did not touch is at fault only because what it refers to has gone."""
        referred_to = _REFERRED_TO.get(str(keys[-1])) if keys else None
        return self.origin((referred_to,) if referred_to and keys not in self._origins else keys)


def _symbols_in(typed: str, known: list[str]) -> list[str]:
    """One name, or several with only spaces between them."""
    each = [spelling.match(word, known) or "" for word in typed.split()]
    whole = spelling.match(typed, known)
    return each if whole is None and all(each) else [whole or typed]
