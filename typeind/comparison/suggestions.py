"""Generalisations that the induced types state once, and the grammar in several places."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache, reduce
from math import log2
from operator import or_
from typing import NamedTuple

from typeind.comparison.alignment import CommonTerms, StatedFact
from typeind.comparison.findings import Suggestion
from typeind.core import Fact, Forest, PathIndex, Structure
from typeind.fca import mask_of, members


def suggest(written: CommonTerms, induced: CommonTerms) -> list[Suggestion]:
    """A suggestion for each induced class whose facts the written grammar repeats, by weight."""
    index = _FactOrigins(written)
    found = (_suggestion(index, induced, extent) for extent in induced.side.types_with)
    return sorted(filter(None, found), key=lambda one: (-one.weight, one.induced_type))


class _Origin(NamedTuple):
    """A lexical type, or the entries that have one body and so one expansion."""

    type_: str | None
    extent: int
    structure: Structure
    stated: list[StatedFact]


class _FactOrigins:
    """Which of a grammar's lexical types and entries state a fact."""

    def __init__(self, terms: CommonTerms) -> None:
        self.terms = terms
        self._origins = list(_origins(terms))
        forest = Forest(origin.structure for origin in self._origins)
        self._index = PathIndex(forest, forest.roots)
        # Sharing gives a node many paths, so facts are known by their nodes.
        self._written: dict[str | None, set[int]] = {}
        for origin, root in zip(self._origins, forest.roots, strict=True):
            for (path, value), _ in origin.stated:
                nodes = self._written.setdefault(value if isinstance(value, str) else None, set())
                nodes.update(forest.follow([root], path))
        self.of = cache(self._of)

    def _of(self, fact: Fact[str]) -> list[_Origin]:
        path, value = fact
        nodes = self._index.nodes_at(path)
        if isinstance(value, tuple):
            written = self._written.get(None, set())
            owners = [n for n in self._index.sharing(path, value) if nodes[n] in written]
        elif value in self.terms.supertypes(self.terms.appropriate.get(path[-1])):
            return []
        else:
            written = self._written.get(value, set())
            owners = [owner for owner, node in nodes.items() if node in written]
        return [self._origins[owner] for owner in owners]


def _origins(terms: CommonTerms) -> Iterator[_Origin]:
    side = terms.side
    for type_, extent in side.extents.items():
        if stated := [own for own in side.stated_by(type_) if own[0].path]:
            yield _Origin(type_, extent, terms.prototype(type_), stated)
    for positions, stated in side.bodies:
        structure = terms.comparable(side.entries[positions[0]].shape)[0]
        yield _Origin(None, mask_of(positions), structure, stated)


def _suggestion(index: _FactOrigins, induced: CommonTerms, extent: int) -> Suggestion | None:
    side = index.terms.side
    repeats: dict[StatedFact, int] = {}
    stating_types: set[str] = set()
    stating_entries, weight = 0, 0.0
    for stated in dict.fromkeys(_stated(induced, extent)):
        origins = index.of(stated[0])
        # A type that reaches beyond the class would have to go on saying it.
        types = [p.type_ for p in origins if p.type_ and p.extent & extent == p.extent]
        entries = extent & reduce(or_, (p.extent for p in origins if not p.type_), 0)
        if len(types) + entries.bit_count() > 1:
            repeats[stated] = len(types) + entries.bit_count() - 1
            # Thousands of nouns that each give their gender are one finding, not thousands.
            weight += len(types) + log2(1 + entries.bit_count()) - 1
            stating_types.update(types)
            stating_entries |= entries
    if not repeats:
        return None
    own_types = Counter(map(side.own_type, members(extent)))
    return Suggestion(
        induced.side.types_with[extent][-1],
        side.types_with[extent][-1] if extent in side.types_with else None,
        side.ids(extent),
        side.examples(extent),
        tuple(type_ for type_, _ in own_types.most_common()),
        tuple(text for _, text in sorted((-n, str(fact)) for (fact, _), n in repeats.items())),
        tuple(sorted(stating_types)),
        stating_entries.bit_count(),
        sum(repeats.values()),
        round(weight, 3),
    )


def _stated(terms: CommonTerms, extent: int) -> Iterator[StatedFact]:
    """What the types of an extent add to their parents."""
    side = terms.side
    for type_ in side.types_with[extent]:
        if terms.is_untyped:
            inherited = map(terms.prototype_facts, side.hierarchy.parents[type_])
            yield from ((fact, "") for fact in terms.prototype_facts(type_).difference(*inherited))
        else:
            yield from (terms.translate(own) for own in side.stated_by(type_) if own[0].path)
