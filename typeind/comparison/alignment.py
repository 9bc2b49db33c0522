"""Put two grammars into terms that mean the same in both.

Entries and features are aligned first, since they need no knowledge of the types. Once the types
have been matched too, `CommonTerms` gives each one a name that its counterpart shares.
"""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import chain
from typing import TypeVar

from typeind.comparison.classes import classes
from typeind.core import (
    Arcs,
    Defaults,
    Definition,
    Entry,
    Fact,
    Forest,
    Grammar,
    Label,
    Part,
    Path,
    Structure,
    canonical_facts,
    conjuncts,
    feature_name,
    flatten,
    glb_name,
    is_glb,
    is_literal,
)
from typeind.fca import members

StatedFact = tuple[Fact[str], str]
"""A fact of a definition, with its persistence if it is a default and else the empty string."""
_Item = TypeVar("_Item", bound=Hashable)


@dataclass(frozen=True)
class DiffInput:
    """A grammar to compare, with what is known of where it comes from."""

    grammar: Grammar
    is_induced: bool = False
    respelled: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """The original of each respelled name, by its kind and the name in lower case."""
    phrases: Sequence[Sequence[str]] | None = None
    """The rows of an induced grammar's table of phrases; None if its files are not at hand."""

    def original(self, kind: str, name: str) -> str:
        return self.respelled.get((kind, name.lower()), name)


class ComparedGrammar:
    """One side of a comparison, once its entries and features are aligned with the other's.

    Paths are spelled with A's features. Bit n of an extent is the n-th entry that both have.
    """

    def __init__(
        self, operand: DiffInput, entries: Sequence[Entry], features: Mapping[str, str]
    ) -> None:
        self.operand = operand
        self.grammar = operand.grammar
        self.hierarchy = self.grammar.hierarchy
        self.entries = entries
        self.features = {own: common for own, common in features.items() if own != common}
        positions = {entry.id.lower(): position for position, entry in enumerate(entries)}
        self.extents = self.grammar.extents_among(positions)
        self.classes = classes(self.grammar, positions)
        self.types_with: dict[int, list[str]] = {}
        """The types that have each extent, parents first."""
        for type_, extent in self.extents.items():
            self.types_with.setdefault(extent, []).append(type_)
        self.stated_by = cache(self._stated_by)

    def extent(self, type_: str) -> int:
        return self.extents.get(type_, 0)

    def name(self, type_: str) -> str:
        """The name before any respelling."""
        return self.operand.original("value", type_).lower()

    def own_type(self, position: int) -> str:
        return str(self.entries[position].shape.labels[0])

    def ids(self, extent: int) -> tuple[str, ...]:
        return tuple([self.entries[position].id for position in members(extent)])

    def examples(self, extent: int) -> tuple[str, ...]:
        return self.grammar.lexicon.examples([self.entries[n] for n in members(extent)])

    @cached_property
    def rules(self) -> dict[tuple[str, str], Definition]:
        """All instances but the lexical entries, by name and status."""
        by_status = self.grammar.written.instances.items()
        return {(name, status): rule for status, own in by_status for name, rule in own.items()}

    @cached_property
    def bodies(self) -> list[tuple[list[int], list[StatedFact]]]:
        """The entries that are written alike but for their strings, and what the first one says."""
        definitions = [self.grammar.written.entries[entry.id.lower()] for entry in self.entries]
        alike: dict[int, list[int]] = {}
        for position, definition in enumerate(definitions):
            alike.setdefault(id(definition.description), []).append(position)
        return [(own, self.facts_in([definitions[own[0]].part])) for own in alike.values()]

    def facts_in(self, parts: Iterable[Part]) -> list[StatedFact]:
        """What a definition and its addenda say, sorted."""
        top = self.hierarchy.top
        found = {stated for part in parts for stated in canonical_facts(part, top, self.features)}
        return sorted(found, key=lambda stated: (stated[0].path, str(stated[0].value), stated[1]))

    def paths_stated_by(self, type_: str) -> set[Path]:
        return {fact.path for fact, _ in self.stated_by(type_)}

    def _stated_by(self, type_: str) -> list[StatedFact]:
        return self.facts_in(self.grammar.system.parts.get(type_, ()))


class CommonTerms:
    """A grammar's structures, in terms that mean the same in both grammars.

    `names` gives each written type a name that its counterpart has too. With `atoms`, the common
    names that may be values, only values and sharing are compared.
    """

    def __init__(
        self, side: ComparedGrammar, names: Mapping[str, str], atoms: set[str] | None
    ) -> None:
        self.side = side
        self.is_untyped = atoms is not None
        self._names, self._atoms = names, atoms or set()
        self._system = system = side.grammar.system
        self._defaults = Defaults(system)
        self.appropriate = {side.features.get(f, f): t for f, t in system.appropriate.items()}
        self.common = cache(self._common)
        self.supertypes = cache(self._supertypes)
        self.comparable = cache(self._comparable)
        self._implied = cache(self._appropriate_values)
        self._routes = cache(_paths_and_equations)
        self.prototype = cache(self._prototype)
        self.prototype_facts = cache(self._prototype_facts)

    def _common(self, label: Label) -> Label:
        if not isinstance(label, str) or is_literal(label):
            return label
        return glb_name(self._names[part] for part in conjuncts(label))

    def _supertypes(self, label: Label) -> frozenset[Label]:
        """The common names of all that a node with this label is."""
        if not isinstance(label, str):
            return frozenset([label])
        return frozenset(map(self.common, {label, *self.side.hierarchy.ancestors[label]}))

    def translate(self, stated: StatedFact) -> StatedFact:
        (path, value), persistence = stated
        if isinstance(value, tuple):
            return stated
        return Fact(path, str(self.common(value))), persistence

    def _comparable(self, structure: Structure) -> tuple[Structure, dict[int, int]]:
        """What is compared of a structure, and which of an entry's strings each node holds."""
        slots = {node: slot for slot, node in enumerate(structure.string_nodes)}
        structure = structure.with_features(self.side.features)
        if not self.is_untyped:
            return structure, slots
        labels = [
            own if self._is_value(own) else None for own in self._informative_labels(structure)
        ]
        pruned, old_nodes = structure.pruned(labels)
        return pruned, {node: slots[old_nodes[node]] for node in pruned.string_nodes}

    def _is_value(self, label: Label) -> bool:
        if not isinstance(label, str) or is_literal(label):
            return True
        is_known = is_glb(label) or self.common(label) in self._atoms
        return is_known and not self._system.features_of(label)

    def _informative_labels(self, structure: Structure) -> list[Label]:
        """The labels, without the root's and those that a feature implies."""
        implied = self._implied(structure.arcs)
        pairs = zip(structure.labels[1:], implied[1:], strict=True)
        return [None, *[None if label in own else label for label, own in pairs]]

    def _appropriate_values(self, arcs: tuple[Arcs, ...]) -> list[tuple[str, ...]]:
        values: list[tuple[str, ...]] = [()] * len(arcs)
        for feature, node in chain.from_iterable(arcs):
            values[node] += (self.appropriate[feature],)
        return values

    def _prototype(self, type_: str) -> Structure:
        """What an entry of this type is if it says nothing itself."""
        return self.comparable(self._defaults.resolve(self._system.constraints[type_], None))[0]

    def _prototype_facts(self, type_: str) -> frozenset[Hashable]:
        """The attribute-value pairs and equations of a type's prototype."""
        structure = self.prototype(type_)
        paths, equations = self._routes(structure.arcs)
        pairs = zip(paths, self._informative_labels(structure), strict=True)
        return equations.union([(path, self.common(label)) for path, label in pairs if label])


def _paths_and_equations(arcs: tuple[Arcs, ...]) -> tuple[list[Path], frozenset[Hashable]]:
    bare = Structure((None,) * len(arcs), arcs)
    return bare.paths(), frozenset([fact for fact, _ in flatten(Forest([bare]), 0)])


def align_entries(a: DiffInput, b: DiffInput) -> list[tuple[Entry, Entry]]:
    """By the id before any respelling, then by the id, then by an expansion unlike any other."""
    keys: tuple[tuple[Callable[[DiffInput, Entry], Hashable], bool], ...] = (
        (lambda side, entry: side.original("id", entry.id), False),
        (lambda side, entry: side.original("id", entry.id).lower(), False),
        (lambda side, entry: entry.id.lower(), False),
        (lambda side, entry: (entry.strings or side is a, entry.shape), True),
    )
    left, right = a.grammar.lexicon.entries, b.grammar.lexicon.entries
    pairs: dict[int, int] = {}
    for key, unique in keys:
        taken = set(pairs.values())
        pairs |= pair_by_key(
            [(n, key(a, entry)) for n, entry in enumerate(left) if n not in pairs],
            [(n, key(b, entry)) for n, entry in enumerate(right) if n not in taken],
            unique=unique,
        )
    return [(left[one], right[other]) for one, other in sorted(pairs.items())]


def align_features(a: DiffInput, b: DiffInput) -> dict[str, str]:
    """The name in A of each feature of B: by name, by its role in lists, or by its declaration."""

    def role(side: DiffInput, feature: str) -> Hashable:
        own = side.grammar.settings
        roles = (own.first, own.rest, own.items, own.last)
        return roles.index(feature) if feature in roles else feature

    def declaration(side: DiffInput, feature: str) -> Hashable:
        system = side.grammar.system
        introducer = system.introducers[feature]
        return introducer, len(system.features_of(introducer)), system.appropriate[feature]

    keys: tuple[Callable[[DiffInput, str], Hashable], ...] = (
        lambda side, feature: feature_name(side.original("feature", feature)),
        role,
        declaration,
    )
    pairs: dict[str, str] = {}
    for key in keys:
        taken = set(pairs.values())
        pairs |= pair_by_key(
            [(f, key(b, f)) for f in b.grammar.system.introducers if f not in pairs],
            [(f, key(a, f)) for f in a.grammar.system.introducers if f not in taken],
            unique=True,
        )
    return pairs


def pair_by_key(
    a: Iterable[tuple[_Item, Hashable]], b: Iterable[tuple[_Item, Hashable]], *, unique: bool
) -> dict[_Item, _Item]:
    """Pair items that have equal keys. Several pair up in order, unless they must be `unique`.

    >>> pair_by_key([("a", 1), ("b", 2), ("c", 2)], [("x", 2), ("y", 1)], unique=True)
    {'a': 'y'}
    """
    groups: dict[Hashable, tuple[list[_Item], list[_Item]]] = {}
    for side, items in enumerate((a, b)):
        for item, key in items:
            groups.setdefault(key, ([], []))[side].append(item)
    return {
        one: other
        for left, right in groups.values()
        if len(left) == len(right) and (len(left) == 1 or not unique)
        for one, other in zip(left, right, strict=True)
    }
