"""Entries that have moved, and entries whose expansion has changed."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cache

from typeind.comparison.findings import Change, EntryChange, Match, Move, Regrouping
from typeind.comparison.pairing import Pairing
from typeind.comparison.structures import Spot, contrast
from typeind.comparison.view import View
from typeind.core import Entry, Label, Mark, Path, Structure, literal


def find_moves(pairing: Pairing, a: View, b: View, regroupings: Sequence[Regrouping]) -> list[Move]:
    """A split or a merge moves no entry."""
    explained = {(one, other) for found in regroupings for one in found.a for other in found.b}
    moved: dict[tuple[str, str], list[str]] = {}
    for position, entry in enumerate(pairing.a.entries):
        types = pairing.a.own_type(position), pairing.b.own_type(position)
        if a.common(types[0]) != b.common(types[1]) and types not in explained:
            moved.setdefault(types, []).append(entry.id)
    moves = [Move(*types, tuple(ids)) for types, ids in moved.items()]
    return sorted(moves, key=lambda move: (-len(move.entries), move.a, move.b))


def find_changes(
    a: View, b: View, changed_types: Sequence[Match], moved: Container[str]
) -> list[EntryChange]:
    """The entries that have each change, for each of its causes."""
    in_a = _Causes(a, {match.a: match for match in changed_types})
    in_b = _Causes(b, {match.b: match for match in changed_types})

    @cache
    def of_shapes(
        one: Structure, other: Structure
    ) -> tuple[list[tuple[Change, str | None]], list[tuple[Spot, str | None]]]:
        left, right = a.seen(one)[0], b.seen(other)[0]
        changes, strings = contrast(a, b, left, right)
        causes = in_a.by_node(left), in_b.by_node(right)

        def cause(spot: Spot) -> str | None:
            return causes[0].get(spot.a) or causes[1].get(spot.b)

        return [(c, cause(spot)) for c, spot in changes], [(spot, cause(spot)) for spot in strings]

    @cache
    def are_equal(one: Structure, other: Structure) -> bool:
        """Most shapes are, which is quicker to see than where they differ."""
        left, right = a.side.with_common_features(one), b.side.with_common_features(other)
        ours, theirs = map(a.common, left.labels[1:]), map(b.common, right.labels[1:])
        return left.arcs == right.arcs and list(ours) == list(theirs)

    def of_entries(one: Entry, other: Entry) -> Iterator[tuple[Change, str | None]]:
        if one.strings == other.strings and are_equal(one.shape, other.shape):
            return
        changes, strings = of_shapes(one.shape, other.shape)
        yield from changes
        for spot, cause in strings:
            old, new = _value(a, one, spot.a), _value(b, other, spot.b)
            if old != new:
                yield Change("value", ".".join(spot.path), old, new), cause

    groups: dict[tuple[Change, str | None, bool], dict[str, None]] = {}
    for one, other in zip(a.side.entries, b.side.entries, strict=True):
        for change, cause in of_entries(one, other):
            groups.setdefault((change, cause, one.id in moved), {})[one.id] = None
    found = [
        EntryChange(change, tuple(ids), cause, is_moved)
        for (change, cause, is_moved), ids in groups.items()
    ]
    return sorted(found, key=lambda group: (-len(group.entries), group.change.path.count(".")))


def _value(view: View, entry: Entry, node: int | None) -> str | None:
    if node is None:
        return None
    structure, slots = view.seen(entry.shape)
    label = structure.labels[node]
    return literal(entry.strings[slots[node]]) if isinstance(label, Mark) else label


class _Causes:
    """The nodes of a structure that a changed type has a say in."""

    def __init__(self, view: View, changed: Mapping[str, Match]) -> None:
        self._hierarchy, self._changed = view.side.hierarchy, changed
        self._paths_of = cache(self._changed_paths)

    def _changed_paths(self, label: Label) -> list[tuple[Path, str]]:
        above = self._hierarchy.ancestors[label] if isinstance(label, str) else frozenset()
        matches = [self._changed[type_] for type_ in sorted(above & self._changed.keys())]
        return [(path, match.a) for match in matches for path in _paths(match.changes)]

    def by_node(self, structure: Structure) -> dict[int | None, str]:
        causes: dict[int | None, str] = {}
        for node, label in enumerate(structure.labels if self._changed else ()):
            for path, type_ in self._paths_of(label):
                if (target := structure.follow(path, node)) is not None:
                    causes.setdefault(target, type_)
            if node in causes:
                for _, value in structure.arcs[node]:
                    causes.setdefault(value, causes[node])
        return causes


def _paths(changes: Iterable[Change]) -> Iterator[Path]:
    for change in changes:
        others = [change.a or change.b] if change.kind == "sharing" else []
        for path in (change.path, *others):
            yield tuple(path.split(".")) if path else ()
