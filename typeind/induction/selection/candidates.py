"""The concepts that a pruning method chooses from. The whole lattice is far too large."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import reduce
from operator import and_, or_

from typeind.fca import members, neighbour_meets, upper_covers
from typeind.induction.selection.context import Population
from typeind.induction.selection.traits import Traits

ORIGINS = ("attribute", "object", "neighbours", "bound", "closed", "skeleton", "skeletons")


class Candidates:
    """Concepts with at least two entries, ordered. Number 0 is the top, which is no candidate."""

    def __init__(self, population: Population) -> None:
        self.population = population
        self.traits = Traits(population)
        self.origins: dict[int, set[str]] = {}
        """For each extent, the ways in which it was found."""
        for origin, extents in zip(ORIGINS, self._search(), strict=True):
            for extent in extents:
                self.origins.setdefault(extent, set()).add(origin)
        self.origins.pop(population.everyone, None)
        found = [e for e in self.origins if e & (e - 1) or population.weight(e) > 1]
        self.extents = [population.everyone, *sorted(found, key=lambda e: (-e.bit_count(), e))]
        self.rows = [members(extent) for extent in self.extents]
        self.weights = [sum(map(population.weights.__getitem__, rows)) for rows in self.rows]
        self.intents = [reduce(and_, map(population.rows.__getitem__, rows)) for rows in self.rows]
        self.parents = upper_covers(self.extents)
        self.children: list[list[int]] = [[] for _ in self.extents]
        for child, parents in enumerate(self.parents):
            for parent in parents:
                self.children[parent].append(child)

    def unions(self, masks: list[int]) -> list[int]:
        """For each candidate, the union of the masks of its rows."""
        return [reduce(or_, map(masks.__getitem__, rows)) for rows in self.rows]

    def _search(self) -> Iterator[Iterable[int]]:
        population, traits = self.population, self.traits
        rows = population.rows
        yield population.columns
        yield map(population.extent, rows)
        yield map(population.extent, {rows[one] & rows[other] for one, other in traits.pairs})
        # Entries of one class differ in their idiosyncrasies, so look at them without those.
        for ignored in (traits.free, traits.free | traits.open):
            kept = (traits.stated & ~ignored) | (traits.stated & traits.skeleton)
            yield map(population.extent, {row & kept for row in rows})
        skeletons = list(dict.fromkeys(row & traits.skeleton for row in rows))
        yield map(population.extent, skeletons)
        yield map(population.extent, set(neighbour_meets(skeletons, 2)))
