"""Generalisations that the induced types state once, and the grammar in several places."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache, reduce
from math import log2
from operator import or_
from typing import NamedTuple

from typeind.comparison.findings import Suggestion
from typeind.comparison.statements import Statement
from typeind.comparison.view import View
from typeind.core import Forest, PathIndex, Structure
from typeind.fca import mask_of, members


def suggest(written: View, induced: View) -> list[Suggestion]:
    """The weightiest first."""
    sources = _Sources(written)
    found = (_suggestion(sources, induced, extent) for extent in induced.side.types_with)
    return sorted(filter(None, found), key=lambda one: (-one.weight, one.induced_type))


class _Place(NamedTuple):
    """A lexical type, or the entries that have one body and so one expansion."""

    type_: str | None
    extent: int
    structure: Structure
    said: list[Statement]


class _Sources:
    """Which of a grammar's lexical types and entries write a statement."""

    def __init__(self, view: View) -> None:
        self.view = view
        self._places = list(_places(view))
        forest = Forest(place.structure for place in self._places)
        self._index = PathIndex(forest, forest.roots)
        # Sharing gives a node many paths, so statements are known by their nodes.
        self._written: dict[str | None, set[int]] = {}
        for place, root in zip(self._places, forest.roots, strict=True):
            for path, value, _ in place.said:
                nodes = self._written.setdefault(value if isinstance(value, str) else None, set())
                nodes.update(forest.follow([root], path))
        self.of = cache(self._of)

    def _of(self, said: Statement) -> list[_Place]:
        path, value, _ = said
        nodes = self._index.nodes_at(path)
        if isinstance(value, tuple):
            written = self._written.get(None, set())
            owners = [n for n in self._index.sharing(path, value) if nodes[n] in written]
        elif value in self.view.supertypes(self.view.appropriate.get(path[-1])):
            return []
        else:
            written = self._written.get(value, set())
            owners = [owner for owner, node in nodes.items() if node in written]
        return [self._places[owner] for owner in owners]


def _places(view: View) -> Iterator[_Place]:
    side = view.side
    for type_, extent in side.extents.items():
        if said := [said for said in side.said_by(type_) if said.path]:
            yield _Place(type_, extent, view.prototype(type_), said)
    for positions, said in side.bodies:
        structure = view.seen(side.entries[positions[0]].shape)[0]
        yield _Place(None, mask_of(positions), structure, said)


def _suggestion(sources: _Sources, induced: View, extent: int) -> Suggestion | None:
    side = sources.view.side
    repeats: dict[Statement, int] = {}
    stating_types: set[str] = set()
    stating_entries, weight = 0, 0.0
    for said in dict.fromkeys(_stated(induced, extent)):
        places = sources.of(said)
        # A type that reaches beyond the class would have to go on saying it.
        types = [p.type_ for p in places if p.type_ and p.extent & extent == p.extent]
        entries = extent & reduce(or_, (p.extent for p in places if not p.type_), 0)
        if len(types) + entries.bit_count() > 1:
            repeats[said] = len(types) + entries.bit_count() - 1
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
        tuple(map(str, sorted(repeats, key=lambda said: (-repeats[said], str(said))))),
        tuple(sorted(stating_types)),
        stating_entries.bit_count(),
        sum(repeats.values()),
        round(weight, 3),
    )


def _stated(view: View, extent: int) -> Iterator[Statement]:
    """What the types of an extent add to their parents."""
    side = view.side
    for type_ in side.types_with[extent]:
        if view.is_untyped:
            yield from view.facts(type_).difference(*map(view.facts, side.hierarchy.parents[type_]))
        else:
            yield from (view.translate(said) for said in side.said_by(type_) if said.path)
