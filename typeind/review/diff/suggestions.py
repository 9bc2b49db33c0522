"""Generalisations that the induced types state once, and the grammar in several places."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache, reduce
from operator import or_

from typeind.avm.facts import PathIndex
from typeind.avm.forest import Forest
from typeind.avm.structure import Structure
from typeind.fca.bits import mask_of, members
from typeind.review.diff.findings import Suggestion
from typeind.review.diff.statements import Statement
from typeind.review.diff.view import View


def suggest(written: View, induced: View) -> list[Suggestion]:
    """The most repeated first."""
    sources = _Sources(written)
    found = (_suggestion(sources, induced, extent) for extent in induced.side.types_with)
    return sorted(filter(None, found), key=lambda one: (-one.repeats, one.induced_type))


class _Sources:
    """Which of a grammar's lexical types and entries bring a statement in."""

    def __init__(self, view: View) -> None:
        self.view, side = view, view.side
        self._types = list(side.extents)
        by_shape: dict[Structure, list[int]] = {}
        for position, entry in enumerate(side.entries):
            by_shape.setdefault(entry.shape, []).append(position)
        self._entries = list(map(mask_of, by_shape.values()))
        shapes = (view.seen(shape)[0] for shape in by_shape)
        forest = Forest([*map(view.prototype, self._types), *shapes])
        self._index = PathIndex(forest, forest.roots)
        self._by_label = cache(self._index.by_label)
        self._named = {(s.path[-1:], s.value) for t in self._types for s in side.said_by(t)}
        self._introducers = set(side.grammar.system.introducers.values())
        self.of = cache(self._of)

    def is_telling(self, said: Statement) -> bool:
        """Not so a type that follows from the feature above it, or from those below it."""
        path, value, _ = said
        if isinstance(value, tuple):
            return True
        if value in self.view.supertypes(self.view.appropriate.get(path[-1])):
            return False
        return value not in self._introducers or (path[-1:], value) in self._named

    def _of(self, said: Statement) -> tuple[list[str], int]:
        """The types and the entries that have just this value, and do not inherit it."""
        view, side, count = self.view, self.view.side, len(self._types)
        if isinstance(said.value, tuple):
            exact = owners = self._index.sharing(said.path, said.value)
        else:
            labels = self._by_label(said.path).items()
            owners = [n for t, own in labels if said.value in view.supertypes(t) for n in own]
            exact = [n for t, own in labels if said.value == view.common(t) for n in own]
        holders = {self._types[n] for n in owners if n < count}
        highest = {type_ for type_ in holders if holders.isdisjoint(side.hierarchy.parents[type_])}
        inheriting = reduce(or_, map(side.extent, highest), 0)
        having = reduce(or_, (self._entries[n - count] for n in exact if n >= count), 0)
        types = [self._types[n] for n in exact if n < count and self._types[n] in highest]
        return types, having & ~inheriting


def _suggestion(sources: _Sources, induced: View, extent: int) -> Suggestion | None:
    side = sources.view.side
    repeats: dict[Statement, int] = {}
    stating_types: set[str] = set()
    stating_entries = 0
    for said in filter(sources.is_telling, _stated(induced, extent)):
        types, entries = sources.of(said)
        # A type that reaches beyond the class would have to go on saying it.
        inside = [type_ for type_ in types if side.extent(type_) | extent == extent]
        if (places := len(inside) + (entries & extent).bit_count()) > 1:
            repeats[said] = places - 1
            stating_types.update(inside)
            stating_entries |= entries & extent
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
    )


def _stated(view: View, extent: int) -> Iterator[Statement]:
    """What the types of an extent add to their parents."""
    side = view.side
    for type_ in side.types_with[extent]:
        if view.is_untyped:
            yield from view.facts(type_).difference(*map(view.facts, side.hierarchy.parents[type_]))
        else:
            yield from (view.translate(said) for said in side.said_by(type_) if said.path)
