"""Components while they are being edited, each remembering where in the edits it was written."""

from typing import Any

from tembo_sim.engine.contract.editing import Keys
from tembo_sim.engine.core.errors import SetupError, suggest
from tembo_sim.games.tembo.editing import values
from tembo_sim.games.tembo.editing.listings import VERBS, Entry, Listing, dropped_names, entries
from tembo_sim.games.tembo.editing.sections import SECTIONS, TILE_WITH_AMOUNT, Section
from tembo_sim.games.tembo.setup.component_checks import check_components, check_count
from tembo_sim.games.tembo.setup.components import Components
from tembo_sim.games.tembo.setup.language.rulebook import title

Name = str | int

_AMOUNT_NEEDED = ("water", "rough", "cost")
_TWO_BY_DEFAULT = ("tire", "rest", "rich_")  # as on the published tiles and tokens


class Draft:
    def __init__(self, components: Components) -> None:
        data = components.model_dump(mode="json")
        self._held: dict[str, dict[Any, dict[str, Any]]] = data | {
            "cards": {card.pop("id"): card for card in data["cards"]},
            "footprints": {name: {"shape": shape} for name, shape in data["footprints"].items()},
            "house_rules": dict(enumerate(data["house_rules"])),
        }
        self._origins: dict[Keys, Keys] = {}  # by (section, name, field), and by each shorter start of that

    def origin(self, keys: Keys) -> Keys:
        """Where in the edits a component's field was written or, failing that, what comes nearest."""
        starts = (keys[:length] for length in range(len(keys), 0, -1))
        return next((self._origins[start] for start in starts if start in self._origins), ())

    def written(self, section: str, name: Name) -> bool:
        return (section, name) in self._origins

    def carry_out(self, listing: Listing) -> None:
        section = listing.section
        self._origins[section.name,] = listing.keys
        if section.key is None and listing.verb in ("drop", "change"):
            raise SetupError("house rules have no names, so they can only be added or all replaced", listing.keys)
        if listing.verb == "drop":
            self._drop(listing)
            return
        if listing.verb == "replace":
            self._held[section.name].clear()
        seen: set[Name] = set()
        for entry in entries(listing):
            name = self._name_of(section, entry)
            if name in seen:
                problem = f"{title(section.name, name)}: two {section.name} have this {section.key}"
                raise SetupError(problem, entry.keys)
            seen.add(name)
            self._put(listing, name, entry)
            try:
                check_count(section.name, len(self._held[section.name]))
            except SetupError as error:
                raise SetupError(error.problem, entry.keys) from None

    def _spelled(self, section: Section, name: Name) -> Name:
        return name if isinstance(name, int) else values.spelled(name, self._held[section.name]) or name

    def _name_of(self, section: Section, entry: Entry) -> Name:
        if section.key is None:
            return len(self._held[section.name])
        if values.folded(name := entry.fields[section.key]) in VERBS:
            raise SetupError(f"a {section.noun} cannot be named '{name}', which is the word for an edit", entry.keys)
        return self._spelled(section, name)

    def _unknown(self, section: Section, name: Name, purpose: str) -> str:
        hint = "" if isinstance(name, int) else f" {suggest(name, self._held[section.name])}"
        return f"there is no {title(section.name, name)} to {purpose}.{hint}"

    def _drop(self, listing: Listing) -> None:
        section = listing.section
        doomed = {self._spelled(section, name): keys for name, keys in dropped_names(listing)}
        for name, keys in doomed.items():
            if self._held[section.name].pop(name, None) is None:
                raise SetupError(self._unknown(section, name, "drop"), keys)

    def _put(self, listing: Listing, name: Name, entry: Entry) -> None:
        section, held = listing.section, self._held[listing.section.name]
        subject = title(section.name, name)
        if name in held and listing.verb == "add":
            problem = f"{subject}: two {section.name} have this {section.key}. Choose another, or use `change`."
            raise SetupError(problem, entry.keys)
        if name not in held and listing.verb == "change":
            raise SetupError(self._unknown(section, name, "change"), entry.keys)
        given = {field: value for field, value in entry.fields.items() if field != section.key}
        before = held.get(name, {})
        if missing := [key for key, field in section.fields.items() if field.required and key not in before | given]:
            raise SetupError(f"{subject} is new, and so needs: {', '.join(missing)}", entry.keys)
        held[name] = _with_amount(before, given, subject, entry.keys) if "effect" in section.fields else before | given
        self._origins[section.name, name] = entry.keys
        self._origins |= {(section.name, name, field): keys for field, keys in entry.field_keys.items()}

    def finished(self) -> Components:
        """The checked components."""
        cards = [{"id": number} | card for number, card in sorted(self._held["cards"].items())]
        for card in cards:
            card["footprint"] = self._footprint_of(card)
        components = Components.model_validate(
            self._held
            | {
                "cards": cards,
                "footprints": {name: entry["shape"] for name, entry in self._held["footprints"].items()},
                "house_rules": list(self._held["house_rules"].values()),
            }
        )
        try:
            check_components(components)
        except SetupError as error:
            raise SetupError(error.problem, self._culprit(error.keys)) from None
        return components

    def _footprint_of(self, card: dict[str, Any]) -> str:
        """Its name. One that is drawn on the card, and is like no other, is named by its drawing."""
        footprints, typed = self._held["footprints"], card["footprint"]
        if typed.strip("#./"):
            return str(self._spelled(SECTIONS["footprints"], typed))
        name = next((name for name, entry in footprints.items() if entry["shape"] == typed), typed)
        if name not in footprints:
            footprints[name] = {"shape": typed}
            self._origins["footprints", name] = self.origin(("cards", card["id"], "footprint"))
        return name

    def _culprit(self, keys: Keys) -> Keys:
        """A component that these edits did not touch is at fault only because what it refers to has gone."""
        referred_to = {"footprint": "footprints", "card": "cards"}.get(str(keys[-1]))
        return self.origin((referred_to,) if referred_to and keys not in self._origins else keys)


def _with_amount(before: dict[str, Any], given: dict[str, Any], subject: str, keys: Keys) -> dict[str, Any]:
    """An event or house rule after an edit. An amount belongs to its effect, so a new effect gets its own default."""
    fields = before | given
    if tile := TILE_WITH_AMOUNT.fullmatch(fields["effect"]):
        if given.get("amount") not in (None, int(tile[2])):
            raise SetupError(f"{subject}: the effect's name and `amount` give different numbers", keys)
        return fields | {"effect": tile[1], "amount": int(tile[2])}
    if fields["effect"] != before.get("effect"):
        fields["amount"] = given.get("amount")
    if fields["amount"] is not None:
        return fields
    if fields["effect"] in _AMOUNT_NEEDED:
        raise SetupError(f"{subject}: the effect `{fields['effect']}` needs an amount", keys)
    return fields | {"amount": 2 if fields["effect"].startswith(_TWO_BY_DEFAULT) else 1}
