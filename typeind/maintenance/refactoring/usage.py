"""Where a grammar's types can come to stand."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import Default, Definition, Description, Grammar, terms_of


def definitions_of(grammar: Grammar) -> Iterator[Definition]:
    written = grammar.written
    for parts in written.types.values():
        yield from parts
    for named in (written.entries, *written.instances.values()):
        yield from named.values()


def values_in(description: Description) -> Iterator[str]:
    """The types that it names other than as parents."""
    inner = [term for term in description if isinstance(term, tuple | Default)]
    return (term for term in terms_of([*inner]) if isinstance(term, str))


def value_types(grammar: Grammar) -> set[str]:
    """The types that some definition gives a path, and so can be unified with other types."""
    bodies = {id(d.description): d.description for d in definitions_of(grammar)}
    return {name for description in bodies.values() for name in values_in(description)}


def instance_types(grammar: Grammar) -> set[str]:
    """The parents of rules, roots and labels."""
    groups = grammar.written.instances.values()
    return {name for named in groups for instance in named.values() for name in instance.parents}


def narrowable_types(grammar: Grammar) -> set[str]:
    """The types that unification can turn into one of their subtypes."""
    hierarchy = grammar.hierarchy
    reachable = value_types(grammar) | instance_types(grammar)
    reachable |= {*hierarchy.junctions, *grammar.system.introducers.values()}
    return {above for name in reachable for above in hierarchy.ancestors[name] - {name}}
