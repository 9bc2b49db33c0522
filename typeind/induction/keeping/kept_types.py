"""Which types of a grammar must stay for its rules to apply as they did."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Set
from dataclasses import astuple

from typeind.core import (
    Definition,
    Description,
    Grammar,
    Hierarchy,
    WrittenGrammar,
    feature_name,
    reached,
    terms_of,
)
from typeind.induction.signature.signature import needs_of, written_types
from typeind.tdl import LEXICAL_RULES, RULES

_OF_EDGES = (RULES, LEXICAL_RULES, "generic-lex-entry")
"""The statuses of the instances that, like entries, become daughters."""


def kept_types(grammar: Grammar, named: Set[str], variants: Iterable[Grammar]) -> set[str]:
    """All but the lexical types that only entries need.

    `named` are the words of other files, and `variants` the grammar as other loaders have it.
    """
    hierarchy = grammar.hierarchy
    needs = {type_: set(needs_of(grammar, type_)) for type_ in hierarchy}
    for type_ in grammar.system.with_defaults:
        for part in grammar.written.types[type_]:
            needs[type_].update(_named_in(grammar, part.description))
    used = {type_ for own in (grammar, *variants) for type_ in _used(own, named)}
    kept = reached(used & needs.keys(), needs)
    of_entries = {instance.workspace.types[0] for _, instance in grammar.sound_entries()}
    above_entries = {above for type_ in of_entries for above in hierarchy.ancestors[type_]}
    lexical = reached(above_entries - kept, hierarchy.children)
    kept = reached(kept | (needs.keys() - lexical), needs)
    of_edges = of_entries | types_of_rules(grammar)
    while more := _narrowed_to(grammar, of_edges, kept) or _sole_joins(grammar, of_entries, kept):
        kept = reached(kept | more, needs)
    return kept


def replaced_types(written: WrittenGrammar) -> list[Definition]:
    """Of the definitions that later ones have replaced, those that are not of instances."""
    later = {id(old): new for old, new in written.replaced}
    types = []
    for old, last in written.replaced:
        while id(last) in later:
            last = later[id(last)]
        if any(part is last for part in written.types.get(last.name.lower(), ())):
            types.append(old)
    return types


def types_of_rules(grammar: Grammar) -> set[str]:
    instances = grammar.written.instances
    rules = (rule for status in _OF_EDGES for rule in instances.get(status, {}).values())
    return {own.workspace.types[0] for own in map(grammar.instance_of, rules) if own}


def narrowing_types(grammar: Grammar, type_: str, kept: Set[str]) -> frozenset[str]:
    """The kept types that unify with this one, though they are not above it."""
    hierarchy = grammar.hierarchy
    below = (t for own in written_types(grammar, [type_]) for t in hierarchy.descendants[own])
    compatible = frozenset().union(*map(hierarchy.ancestors.__getitem__, below))
    return frozenset(t for t in compatible - hierarchy.ancestors[type_] if t in kept)


def _used(grammar: Grammar, named: Set[str]) -> Iterator[str]:
    """The types in entries' values, in all other instances, and in other files."""
    introducers = grammar.system.introducers
    yield from {*named, *astuple(grammar.settings)} & grammar.hierarchy.parents.keys()
    yield from (introducers[f] for f in map(feature_name, named) if f in introducers)
    values = {label for shape in grammar.lexicon.shapes for label in shape.labels[1:]}
    yield from written_types(grammar, (label for label in values if isinstance(label, str)))
    for rule in grammar.written.rules:
        yield from _named_in(grammar, rule.description)
        if instance := grammar.instance_of(rule):
            yield from written_types(grammar, set(instance.workspace.types))
    # These are not rewritten: entries with addenda, and the first of two entries with one id.
    written = grammar.written
    unchanged = [entry for entry in written.entries.values() if entry.addenda]
    of_types = set(map(id, replaced_types(written)))
    unchanged += [old for old, _ in written.replaced if id(old) not in of_types]
    for definition in unchanged:
        yield from _named_in(grammar, definition.description)


def _named_in(grammar: Grammar, description: Description) -> Iterator[str]:
    for term in terms_of(description):
        name = grammar.system.introducers.get(term[0]) if isinstance(term, tuple) else term
        if isinstance(name, str) and name in grammar.hierarchy:
            yield name


def _narrowed_to(grammar: Grammar, of_edges: Set[str], kept: Set[str]) -> set[str]:
    """An edge may pass for a kept type by way of a subtype, whose constraint then counts."""
    meets = {
        grammar.hierarchy.meets[type_, other] or type_
        for type_ in of_edges
        for other in narrowing_types(grammar, type_, kept)
    }
    return set(written_types(grammar, meets)) - kept


def _sole_joins(grammar: Grammar, of_entries: Set[str], kept: Set[str]) -> set[str]:
    """The types without entries that alone let some kept types unify."""
    hierarchy = grammar.hierarchy
    lasting = _lasting_below(hierarchy, [*of_entries, *kept])
    joins: set[str] = set()
    for type_ in (
        t for t in hierarchy if t not in kept and joins.isdisjoint(hierarchy.ancestors[t])
    ):
        common = -1
        for above in hierarchy.ancestors[type_] & kept:
            common &= lasting[above]
        if not common:
            joins.add(type_)
    return joins


def _lasting_below(hierarchy: Hierarchy, lasting: list[str]) -> dict[str, int]:
    below = dict.fromkeys(hierarchy, 0)
    for bit, type_ in enumerate(lasting):
        for above in hierarchy.ancestors[type_]:
            below[above] |= 1 << bit
    return below
