"""What a method chooses from, weighted rows of facts, and the hierarchy that its choice makes."""

from __future__ import annotations

from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from operator import and_

from typeind.core import Encoding, Hierarchy, count_glbs
from typeind.fca import as_key, mask_of, members, transpose, upper_covers


class WeightedContext:
    """Shapes with equal facts and required classes make a row. A class is a mask of rows."""

    def __init__(
        self,
        encoding: Encoding,
        weights: Sequence[int],
        required: Sequence[frozenset[str]],
        forbidden: Iterable[Container[int]] = (),
        with_feature: Iterable[Container[int]] = (),
    ) -> None:
        merged: dict[tuple[bytes, frozenset[str]], list[int]] = {}
        for shape, (row, requirement) in enumerate(zip(encoding.rows, required, strict=True)):
            merged.setdefault((as_key(row), requirement), []).append(shape)
        self.facts = encoding.facts
        self.shapes = list(merged.values())
        self.rows = [encoding.rows[shapes[0]] for shapes in self.shapes]
        self.stated = [encoding.stated[shapes[0]] for shapes in self.shapes]
        self.weights = [sum(weights[shape] for shape in shapes) for shapes in self.shapes]
        self.columns = transpose(self.rows, len(self.facts))
        self.everyone = (1 << len(self.rows)) - 1
        self.forbidden = set(map(self.rows_of, forbidden))
        extents = dict.fromkeys(map(self.rows_of, with_feature))
        self.introducing = [e for e in extents if self.extent(self.intent(e)) == e]
        """The concepts whose entries, and no others, have some feature."""

        row_requirements = [requirement for _, requirement in merged]
        needs = {
            *row_requirements,
            *(frozenset([one]) for requirement in row_requirements for one in requirement),
        }
        classes = {
            need: mask_of(r for r, d in enumerate(row_requirements) if need <= d) for need in needs
        }
        self.homes = [classes[requirement] for requirement in row_requirements]
        """For each row, the class that its type must be, or be below."""
        self.mandatory = sorted({self.everyone, *classes.values()}, reverse=True)

    def rows_of(self, shapes: Container[int]) -> int:
        """The rows that have any of the shapes."""
        return mask_of(r for r, own in enumerate(self.shapes) if any(s in shapes for s in own))

    def intent(self, extent: int) -> int:
        return reduce(and_, map(self.rows.__getitem__, members(extent)))

    def extent(self, facts: int) -> int:
        """The rows that have all the facts."""
        return reduce(and_, map(self.columns.__getitem__, members(facts)), self.everyone)

    def weight(self, extent: int) -> int:
        """The number of entries in a class."""
        return sum(map(self.weights.__getitem__, members(extent)))


@dataclass(frozen=True)
class ClassHierarchy:
    """Classes go by their position: parents come first, and 0 has every entry."""

    parents: list[list[int]]
    shapes: list[list[int]]
    """The shapes at or below each class."""
    homes: dict[int, int]
    """The class of each shape."""
    reasons: list[str]
    joins: frozenset[int] = frozenset()
    """The classes that say nothing beyond their parents, whatever their entries share."""

    def has_more_glbs_than_types(self) -> bool:
        named = {str(own): list(map(str, above)) for own, above in enumerate(self.parents)}
        return count_glbs(Hierarchy(named), len(named) + 1) > len(named)


def arrange(
    context: WeightedContext, chosen: Mapping[int, str], min_entries: int, keep_joins: bool = True
) -> ClassHierarchy:
    """An entry takes the class that says most about it.

    A class that is left too small is dropped, unless it joins others and joins are kept.
    """
    reasons = {e: reason for e, reason in chosen.items() if e and e not in context.forbidden}
    reasons |= dict.fromkeys(
        context.mandatory, "these entries have a label or features of their own"
    )
    reasons[context.everyone] = "it has what all entries share"
    extents = sorted(reasons, key=lambda e: (-e.bit_count(), (e & -e).bit_length(), e))
    while True:
        parents = upper_covers(extents)
        homes = _homes(context, extents)
        placed = _placed(parents, homes)
        kept = [
            extent
            for extent, rows, above in zip(extents, placed, parents, strict=True)
            if rows.bit_count() >= min_entries
            or context.weight(rows) >= min_entries
            or extent in context.mandatory
            or (keep_joins and rows == extent and len(above) > 1)
        ]
        if len(kept) == len(extents):
            break
        extents = kept
    return with_entries(context, parents, homes, [reasons[extent] for extent in extents])


def with_entries(
    context: WeightedContext,
    parents: list[list[int]],
    homes: list[int],
    reasons: list[str],
    joins: frozenset[int] = frozenset(),
) -> ClassHierarchy:
    """`homes` has the class of each row."""
    shapes = context.shapes
    return ClassHierarchy(
        parents,
        [
            sorted(s for row in members(rows) for s in shapes[row])
            for rows in _placed(parents, homes)
        ],
        {shape: home for own, home in zip(shapes, homes, strict=True) for shape in own},
        reasons,
        joins,
    )


def _placed(parents: list[list[int]], homes: list[int]) -> list[int]:
    """The rows at or below each class."""
    placed = [0] * len(parents)
    for row, home in enumerate(homes):
        placed[home] |= 1 << row
    for position in reversed(range(len(parents))):
        for parent in parents[position]:
            placed[parent] |= placed[position]
    return placed


def _homes(context: WeightedContext, extents: list[int]) -> list[int]:
    homes = [0] * len(context.rows)
    best = [-1] * len(context.rows)
    # Smaller classes come later and win ties.
    for position, extent in enumerate(extents):
        intent = context.intent(extent)
        for row in members(extent):
            covered = (intent & context.stated[row]).bit_count()
            if covered >= best[row] and extent & context.homes[row] == extent:
                best[row], homes[row] = covered, position
    return homes
