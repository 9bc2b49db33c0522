"""From chosen concepts to a hierarchy of classes, with each entry in exactly one."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass

from typeind.core import Hierarchy, count_glbs
from typeind.fca import members, upper_covers
from typeind.induction.selection.context import Population


@dataclass(frozen=True)
class Classes:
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
    population: Population, chosen: Mapping[int, str], min_entries: int, keep_joins: bool = True
) -> Classes:
    """An entry takes the class that says most about it.

    A class that is left too small is dropped, unless it joins others and joins are kept.
    """
    reasons = {e: reason for e, reason in chosen.items() if e and e not in population.forbidden}
    reasons |= dict.fromkeys(
        population.mandatory, "these entries have a label or features of their own"
    )
    reasons[population.everyone] = "it has what all entries share"
    extents = sorted(reasons, key=lambda e: (-e.bit_count(), (e & -e).bit_length(), e))
    while True:
        parents = upper_covers(extents)
        homes = _homes(population, extents)
        placed = _placed(parents, homes)
        kept = [
            extent
            for extent, rows, above in zip(extents, placed, parents, strict=True)
            if rows.bit_count() >= min_entries
            or population.weight(rows) >= min_entries
            or extent in population.mandatory
            or (keep_joins and rows == extent and len(above) > 1)
        ]
        if len(kept) == len(extents):
            break
        extents = kept
    return populated(population, parents, homes, [reasons[extent] for extent in extents])


def populated(
    population: Population,
    parents: list[list[int]],
    homes: list[int],
    reasons: list[str],
    joins: frozenset[int] = frozenset(),
) -> Classes:
    """`homes` has the class of each row."""
    shapes = population.shapes
    return Classes(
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


def _homes(population: Population, extents: list[int]) -> list[int]:
    homes = [0] * len(population.rows)
    best = [-1] * len(population.rows)
    # Smaller classes come later and win ties.
    for position, extent in enumerate(extents):
        intent = population.intent(extent)
        for row in members(extent):
            covered = (intent & population.stated[row]).bit_count()
            if covered >= best[row] and extent & population.homes[row] == extent:
                best[row], homes[row] = covered, position
    return homes
