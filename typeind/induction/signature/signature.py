"""The types that lexical types are built on, and those that a hand-written grammar brings.

Of such a grammar the value types stay, and the lexical types are forgotten.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from dataclasses import dataclass, field, replace
from functools import reduce

from typeind.core import (
    Default,
    Description,
    Grammar,
    PackedLexicon,
    Part,
    Settings,
    Slot,
    Tag,
    Term,
    children_of,
    is_glb,
    is_literal,
    is_pattern,
    is_unnamed,
    parents_first,
    reached,
    rewrite,
    terms_of,
    unnamed,
)
from typeind.tdl import TdlNames


@dataclass
class Signature:
    """A signature induced from untyped data, or the value types of a grammar."""

    settings: Settings
    spelling: TdlNames
    parents: dict[str, list[str]]
    """Every type after its parents."""
    parts: dict[str, list[Part]] = field(default_factory=dict)
    introducers: dict[str, str] = field(default_factory=dict)
    node_types: list[str] = field(default_factory=list)
    """The most specific type of each node in the packed lexicon's forest."""
    telling_arcs: list[dict[str, int]] | None = None
    """The arcs of that forest, if some are left out since they only repeat what is appropriate."""
    bases: list[frozenset[str]] = field(default_factory=list)
    """For each shape, the types here that its lexical type must be below."""
    required: list[frozenset[str]] = field(default_factory=list)
    """For each shape, its label or top features: the shapes that have one must be a class."""
    lexical_features: dict[str, str] = field(default_factory=dict)
    """The features that only entries have, with their values; lexical types introduce them."""
    inferable: set[str] = field(default_factory=set)
    """Types that go unwritten where the written features imply them."""
    name_hints: dict[str, list[str]] = field(default_factory=dict)
    """Names for each generated type, best first."""
    is_given: bool = False
    """These are a grammar's own types, and no new value types join them."""
    is_for_rules: bool = False
    """Rules test for these types, so no entry may come to unify with another of them."""
    may_open_lists: bool = True
    """As for a `Grammar`."""
    holders: dict[str, list[str]] = field(default_factory=dict)
    """For a sort, the features whose lists have it as their items."""

    def is_value(self, type_: str) -> bool:
        """Is this an atom or the empty list, and not just a sort?"""
        is_sort = is_unnamed(type_) or is_glb(type_) or type_ in self.inferable
        return not is_sort and type_ not in (self.settings.top, self.settings.string)


def given_signature(
    grammar: Grammar, packed: PackedLexicon, for_rules: Set[str] | None = None
) -> Signature:
    """With `for_rules`, those types stay, and each entry stays below those that it is below."""
    hierarchy, system, forest = grammar.hierarchy, grammar.system, packed.forest
    settings, top = grammar.settings, grammar.hierarchy.top
    node_types = [label if isinstance(label, str) else settings.string for label in forest.labels]
    for root in forest.roots:
        node_types[root] = top
    required = [frozenset(forest.arcs[root]) for root in forest.roots]
    features = frozenset().union(*required)
    of_signs = {system.introducers[f] for f in features}
    kept = for_rules or _kept_types(grammar, set(node_types), of_signs)
    introducers = {f: type_ for f, type_ in system.introducers.items() if type_ in kept}

    def bases(requirement: frozenset[str]) -> frozenset[str]:
        needed = {top, *(introducers[feature] for feature in requirement if feature in introducers)}
        meet = reduce(lambda a, b: hierarchy.meets[a, b] or a, needed)
        return frozenset(hierarchy.ancestors[meet] & kept)

    bases_by_requirement = {requirement: bases(requirement) for requirement in set(required)}
    of_shapes = [bases_by_requirement[requirement] for requirement in required]
    if for_rules:
        of_shapes = [hierarchy.ancestors[str(forest.labels[root])] & kept for root in forest.roots]
        # Entries below other kept types are never in one class that is an entry's own type.
        groups = {own: unnamed("bases", n) for n, own in enumerate(dict.fromkeys(of_shapes))}
        required = [own | {groups[above]} for own, above in zip(required, of_shapes, strict=True)]
    list_features = (settings.first, settings.items, settings.last)
    return Signature(
        replace(settings, orth=packed.orth),
        TdlNames.of_typed(packed.lexicon),
        parents_first(
            {t: hierarchy.parents[t] for t in (top, *grammar.written.types) if t in kept}
        ),
        {t: [_one_part(grammar, t)] for t in grammar.written.types if t in kept},
        introducers,
        node_types,
        _telling_arcs(packed, {feature: system.appropriate[feature] for feature in introducers}),
        bases=of_shapes,
        required=required,
        lexical_features={
            feature: hierarchy.join(node_types[n] for n in forest.follow(forest.roots, [feature]))
            for feature in system.introducers
            if feature in features and feature not in introducers
        },
        inferable={introducers[feature] for feature in list_features if feature in introducers},
        is_given=True,
        is_for_rules=bool(for_rules),
        may_open_lists=grammar.may_open_lists,
    )


def _telling_arcs(packed: PackedLexicon, appropriate: dict[str, str]) -> list[dict[str, int]]:
    """These lead to less than half of a typed entry's nodes."""
    labels, arcs = packed.forest.labels, packed.forest.arcs.copy()
    for root, shape in zip(packed.forest.roots, packed.shapes, strict=True):
        shared = shape.shared_nodes()
        for node in reversed(range(root + 1, root + len(shape.arcs))):
            if arcs[node]:
                arcs[node] = {
                    feature: value
                    for feature, value in arcs[node].items()
                    if labels[value] != appropriate.get(feature)
                    or arcs[value]
                    or value - root in shared
                }
    return arcs


def _kept_types(grammar: Grammar, values: set[str], of_signs: set[str]) -> set[str]:
    """The types that values need, and the others that are no signs and have no signs in them."""
    hierarchy = grammar.hierarchy
    needs = {type_: set(needs_of(grammar, type_)) for type_ in hierarchy.parents}
    users = children_of(needs)
    kept = reached(written_types(grammar, values), needs)
    lost = reached(of_signs, users) - kept
    return kept | (needs.keys() - reached(lost, users))


def needs_of(grammar: Grammar, type_: str) -> Iterator[str]:
    """The types without which this one would not expand as it does."""
    yield from written_types(grammar, set(grammar.system.constraints[type_].types[1:]))
    for part in grammar.system.parts.get(type_, ()):
        for term in terms_of(rewrite(part.description, _hard)):
            if isinstance(term, tuple):
                yield grammar.system.introducers[term[0]]
            elif isinstance(term, str):
                yield term


def written_types(grammar: Grammar, types: Iterable[str]) -> Iterator[str]:
    """A glb type is there only as long as its greatest subtypes are."""
    hierarchy = grammar.hierarchy
    for type_ in types:
        if is_glb(type_):
            yield from hierarchy.greatest_junctions(hierarchy.junctions_below[type_])
        else:
            yield grammar.settings.string if is_literal(type_) else type_


def _hard(term: Term) -> Description:
    return [] if isinstance(term, Default) else [term]


def _one_part(grammar: Grammar, type_: str) -> Part:
    """A type and its addenda as one constraint, less what the LKB does not use or cannot read."""
    description: Description = []
    literals: list[str] = []
    for number, part in enumerate(grammar.system.parts[type_]):

        def adapt(term: Term, number: int = number, part: Part = part) -> Description:
            if isinstance(term, Tag) and number:
                return [Tag.numbered(f"{number}{term.name}")]
            if not isinstance(term, Slot):
                return _hard(term)
            if is_pattern(part.literals[term.index]):
                return [grammar.settings.string]
            literals.append(part.literals[term.index])
            return [Slot(len(literals) - 1)]

        description += [
            term for term in rewrite(part.description, adapt) if not isinstance(term, str)
        ]
    return Part(description, literals)
