"""Edits come in layers: shared files under `use`, then the experiment's own, then a variant's."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tembo_sim.engine.contract.game import Game
from tembo_sim.engine.core.errors import InputError, raise_together
from tembo_sim.engine.core.spelling import fold, match
from tembo_sim.experiment.reading.components import edited_components, read_section
from tembo_sim.experiment.reading.files import named_file
from tembo_sim.experiment.reading.limits import MAX_FILE_CHAIN, MAX_USED_FILES
from tembo_sim.experiment.reading.nodes import Node, Source
from tembo_sim.experiment.reading.policies import Policies, read_lineup
from tembo_sim.experiment.reading.settings import setting_nodes
from tembo_sim.experiment.reading.typed import text_of
from tembo_sim.experiment.reading.yaml_files import read_yaml

SHARED_FILE_KEYS = ("description", "game", "use", "components", "settings")
VARIANT_KEYS = ("description", "use", "components", "settings", "policy", "pin")


@dataclass(frozen=True)
class Edits:
    """Some layers' sections of components and their settings, in order. `with_components` carries the sections out."""

    components: Any = None
    sections: tuple[Node, ...] = ()
    settings: tuple[tuple[str, Node], ...] = ()
    used: frozenset[Path] = frozenset()
    last_section: Node | None = None  # of components: where to point when they cannot be played
    descriptions: tuple[str, ...] = ()  # of the files that the last layer uses


@dataclass(frozen=True)
class Variant:
    """`edits` has the experiment's components as the variant leaves them, but only the variant's own settings."""

    name: str
    node: Node
    edits: Edits
    policies: Policies | None = None
    policy_node: Node | None = None
    pin: Node | None = None


def with_layer(game: Game, edits: Edits, fields: Mapping[str, Node], chain: tuple[Path, ...] = ()) -> Edits:
    """Add the `use`, `components` and `settings` of one file or variant."""
    if "use" in fields:
        for name in fields["use"].as_list():
            edits = _with_shared_file(game, edits, name, chain)
    if "components" in fields:
        sections = (read_section(game, section) for section in fields["components"].as_list())
        edits = replace(edits, sections=(*edits.sections, *sections), last_section=fields["components"])
    if "settings" in fields:
        settings = setting_nodes(game, fields["settings"])
        if not chain:
            _tell_overrides(dict(edits.settings), settings)
        edits = replace(edits, settings=(*edits.settings, *settings.items()))
    return edits


def _tell_overrides(used: Mapping[str, Node], own: Mapping[str, Node]) -> None:
    """A mapping is a relative change, which builds on the earlier value."""
    for name, node in own.items():
        if name in used and not node.is_mapping and node.plain() != used[name].plain():
            node.overrides(used[name], f"{name} is {node.plain()} here, not {used[name].plain()}")


def _with_shared_file(game: Game, edits: Edits, name: Node, chain: tuple[Path, ...]) -> Edits:
    path = named_file(name)
    identity = path.resolve()
    if identity in chain:
        raise name.error(f"{name.shown} uses itself, through this line.")
    if identity in edits.used:  # two expansions may build on a third, whose house rules must not count twice
        return edits
    if len(chain) >= MAX_FILE_CHAIN or len(edits.used) >= MAX_USED_FILES:
        raise name.error(f"`use` passes the limit of {MAX_USED_FILES} files, at most {MAX_FILE_CHAIN} deep.")
    fields = read_yaml(path, name.source.notices).fields("a file under `use`", SHARED_FILE_KEYS)
    if not chain and "description" in fields and fields["description"].is_scalar:
        edits = replace(edits, descriptions=(*edits.descriptions, fields["description"].text))
    return with_layer(game, replace(edits, used=edits.used | {identity}), fields, (*chain, identity))


def _named_bodies(section: Node) -> list[tuple[str, Node]]:
    """Variants are a mapping by name, or a list in which each has a `name`."""
    if not section.is_list:
        return list(section.entries("variants").items())
    bodies = []
    for item in section.value:
        entries = dict(item.entries("a variant"))
        key = match("name", entries)
        if key is None:
            raise item.error("this variant needs a `name`.")
        bodies.append((text_of(entries.pop(key), "a variant's name"), item.holding(entries)))
    return bodies


def _variant(game: Game, base: Edits, name: str, body: Node) -> Variant:
    """A variant may give settings directly, as well as under `settings`."""
    settings = game.settings_model.model_fields
    given = body.fields(f"variant '{name}'", dict.fromkeys([*VARIANT_KEYS, *settings]))
    fields = {key: node for key, node in given.items() if key in VARIANT_KEYS}
    direct = {key: node for key, node in given.items() if key not in VARIANT_KEYS}
    if direct:
        nested = setting_nodes(game, fields["settings"]) if "settings" in fields else {}
        for key in direct.keys() & nested.keys():
            raise direct[key].error(f"'{key}' is given twice in variant '{name}'. Keep one.")
        body.value = fields = fields | {"settings": body.holding(nested | direct)}
    edits = with_layer(game, replace(base, settings=(), descriptions=()), fields)
    if edits.descriptions and "description" not in fields:  # a run stores the document, but not the files that it uses
        body.value = fields | {"description": body.holding(" ".join(edits.descriptions))}
    policy = fields.get("policy")
    return Variant(name, body, edits, None if policy is None else read_lineup(game, policy), policy, fields.get("pin"))


def read_variants(game: Game, base: Edits, section: Node) -> list[Variant]:
    variants: dict[str, Variant] = {}
    for name, body in _named_bodies(section):
        if not name or fold(name) in variants:
            raise body.error(f"each variant needs a name of its own, and '{name}' is not.")
        variants[fold(name)] = _variant(game, base, name, body)
    if not variants:
        raise section.error("`variants` is empty. List at least one, or remove it.")
    section.value = {variant.name: variant.node for variant in variants.values()}
    return list(variants.values())


def with_components(game: Game, base: Edits, variants: Sequence[Variant], own: Source) -> tuple[Edits, list[Variant]]:
    """Refuses the mistakes of all at once. Variants that edit no components share the experiment's."""
    made, mistakes = {}, []
    for sections in dict.fromkeys([base.sections, *(variant.edits.sections for variant in variants)]):
        try:
            made[sections] = edited_components(game, sections, own)
        except InputError as error:
            mistakes.append(error)
    raise_together(mistakes)
    return replace(base, components=made[base.sections]), [
        replace(variant, edits=replace(variant.edits, components=made[variant.edits.sections])) for variant in variants
    ]
