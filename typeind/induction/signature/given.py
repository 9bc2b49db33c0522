"""The ontology of a hand-written grammar: its value types stay, its lexical types are forgotten."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import reduce

from typeind.core import (
    Default,
    Description,
    Grammar,
    Mark,
    PackedLexicon,
    Part,
    Slot,
    Tag,
    Term,
    is_glb,
    is_literal,
    parents_first,
    rewrite,
    terms_of,
)
from typeind.induction.signature.signature import Ontology
from typeind.tdl import Spelling


def given_ontology(grammar: Grammar, packed: PackedLexicon) -> Ontology:
    hierarchy, system, forest = grammar.hierarchy, grammar.system, packed.forest
    settings, top = grammar.settings, grammar.hierarchy.top
    node_types = [
        settings.string if label is Mark.STRING else str(label) for label in forest.labels
    ]
    for root in forest.roots:
        node_types[root] = top
    duties = [frozenset(forest.arcs[root]) for root in forest.roots]
    features = frozenset().union(*duties)
    kept = _kept_types(grammar, set(node_types), {system.introducers[f] for f in features})
    introducers = {f: type_ for f, type_ in system.introducers.items() if type_ in kept}

    def bases(duty: frozenset[str]) -> frozenset[str]:
        needed = {top, *(introducers[feature] for feature in duty if feature in introducers)}
        meet = reduce(lambda a, b: hierarchy.meets[a, b] or a, needed)
        return frozenset(hierarchy.ancestors[meet] & kept)

    bases_by_duty = {duty: bases(duty) for duty in set(duties)}
    list_features = (settings.first, settings.items, settings.last)
    return Ontology(
        replace(settings, orth=packed.orth),
        Spelling.unchanged(packed.lexicon),
        parents_first(
            {t: hierarchy.parents[t] for t in (top, *grammar.written.types) if t in kept}
        ),
        {t: [_one_part(grammar, t)] for t in grammar.written.types if t in kept},
        introducers,
        node_types,
        bases=[bases_by_duty[duty] for duty in duties],
        duties=duties,
        lexical_features={
            feature: hierarchy.join(node_types[n] for n in forest.follow(forest.roots, [feature]))
            for feature in system.introducers
            if feature in features and feature not in introducers
        },
        inferable={introducers[feature] for feature in list_features if feature in introducers},
        is_given=True,
    )


def _kept_types(grammar: Grammar, values: set[str], of_signs: set[str]) -> set[str]:
    """The types that values need, and the others that are no signs and have no signs in them."""
    hierarchy = grammar.hierarchy
    needs = {type_: set(_needs(grammar, type_)) for type_ in hierarchy.parents}
    users: dict[str, list[str]] = {}
    for type_, needed in needs.items():
        for other in needed:
            users.setdefault(other, []).append(type_)
    kept = _reached(_written(grammar, values), needs)
    lost = _reached(of_signs, users) - kept
    return kept | (needs.keys() - _reached(lost, users))


def _reached(start: Iterable[str], further: Mapping[str, Iterable[str]]) -> set[str]:
    reached = set(start)
    waiting = list(reached)
    for type_ in waiting:
        new = set(further.get(type_, ())) - reached
        reached |= new
        waiting += new
    return reached


def _needs(grammar: Grammar, type_: str) -> Iterator[str]:
    """The types without which this one would not expand as it does."""
    yield from _written(grammar, set(grammar.system.constraints[type_].types[1:]))
    for part in grammar.system.parts.get(type_, ()):
        for term in terms_of(rewrite(part.description, _hard)):
            if isinstance(term, tuple):
                yield grammar.system.introducers[term[0]]
            elif isinstance(term, str):
                yield term


def _written(grammar: Grammar, types: Iterable[str]) -> Iterator[str]:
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
                return [Tag(f"!{number}{term.name}")]
            if not isinstance(term, Slot):
                return _hard(term)
            if part.literals[term.index][0] == "^":
                return [grammar.settings.string]
            literals.append(part.literals[term.index])
            return [Slot(len(literals) - 1)]

        description += [
            term for term in rewrite(part.description, adapt) if not isinstance(term, str)
        ]
    return Part(description, literals)
