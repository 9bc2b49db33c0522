"""The concepts that a model judges, and how each fact behaves. The lattice is far too large."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from functools import reduce
from math import log
from operator import and_, or_

from typeind.core import Path, children_of, tracked
from typeind.fca import mask_of, members, neighbour_meets, neighbours, transpose, upper_covers
from typeind.induction.selection.context import WeightedContext
from typeind.induction.terms.signs import POS

# Chosen while looking at the held-out scores of the six grammars in docs/figures.md.
_NEIGHBOURS = 3
_FREE = 0.4
"""A path is idiosyncratic if it is this much of what like entries differ in."""
_OPEN = 12
"""A path with this many values is an open class, as predicates are."""


class FactStatistics:
    """What kind of fact each fact is, judged by its behaviour and never by its name.

    Lists have an item for each fact; masks are sets of facts.
    """

    def __init__(self, context: WeightedContext) -> None:
        facts, columns = context.facts, context.columns
        self.pairs = list(tracked(neighbours(context.rows, _NEIGHBOURS), "neighbours found"))
        """Rows with their nearest neighbours."""
        self.stated = reduce(or_, context.stated)
        self.equations = mask_of(n for n, fact in enumerate(facts) if isinstance(fact.value, tuple))
        self.depths = [len(fact.path) for fact in facts]
        self.shallow = mask_of(n for n, d in enumerate(self.depths) if d <= 1) & ~self.equations
        self.skeleton = self.equations | self.shallow
        """Sharing, and the values of the entry's own features."""
        # The facts of a path stand together, so each path is a field of bits.
        paths = [fact.path for fact in facts]
        self._last_bits = mask_of(
            n for n, path in enumerate(paths) if paths[n + 1 : n + 2] != [path]
        )
        self._other_bits = ((1 << len(facts)) - 1) ^ self._last_bits
        self.stated_by = transpose(context.stated, len(facts))
        """The rows in which nothing else implies the fact."""
        self.stated_shares = [
            stating.bit_count() / column.bit_count()
            for stating, column in zip(self.stated_by, columns, strict=True)
        ]
        """Of the rows that have the fact, the share in which nothing else implies it."""

        # An equation is a matter of its own; the values of a path are alternatives.
        matters: list[object] = [f if isinstance(f.value, tuple) else f.path for f in facts]
        self.alternatives: dict[Path, list[int]] = {}
        for position in members(((1 << len(facts)) - 1) & ~self.equations):
            self.alternatives.setdefault(facts[position].path, []).append(position)
        choices = Counter(matters[position] for position in members(self.stated))
        self.openness = [log(1 + choices[matter]) for matter in matters]
        """How many values entries choose from at the fact's path."""
        self.open = mask_of(n for n, matter in enumerate(matters) if choices[matter] >= _OPEN)

        alone: dict[object, float] = {}
        involved: Counter[object] = Counter()
        for one, other in self.pairs:
            difference = context.rows[one] ^ context.rows[other]
            stated = difference & (context.stated[one] | context.stated[other])
            differing = {matters[position] for position in members(stated)}
            involved.update(differing)
            for matter in differing:
                alone[matter] = alone.get(matter, 0) + 1 / len(differing)
        self.freedom = [alone.get(matter, 0) / (involved[matter] + 1) for matter in matters]
        """How nearly the path varies on its own between like entries, as a word's onset does."""
        self.unrest = [alone.get(matter, 0) / max(len(self.pairs), 1) for matter in matters]
        """The path's share in all the differences between like entries."""
        self.free = mask_of(n for n, freedom in enumerate(self.freedom) if freedom >= _FREE)

    def paths_of(self, facts: int) -> int:
        """A bit for each path at which the facts give a value."""
        values = facts & ~self.equations
        # Adding ones to a field carries into its last bit just if any other bit was set.
        return (((values & self._other_bits) + self._other_bits) | values) & self._last_bits


ORIGINS = (
    *("attribute", "object", "neighbours", "bound", "closed", "skeleton", "skeletons"),
    *("term", "attribute_in_term"),
)
"""The ways of finding a candidate. Stored models know them by these names."""


class Candidates:
    """Concepts with at least two entries, ordered. Number 0 is the top, which is no candidate."""

    def __init__(self, context: WeightedContext) -> None:
        self.context = context
        self.statistics = FactStatistics(context)
        self.origins: dict[int, set[str]] = {}
        """For each extent, the ways in which it was found."""
        finds = ((origin, own) for origin, extents in self._search() for own in extents)
        for origin, extent in tracked(finds, "concepts found"):
            self.origins.setdefault(extent, set()).add(origin)
        self.origins.pop(context.everyone, None)
        found = [e for e in self.origins if e & (e - 1) or context.weight(e) > 1]
        self.extents = [context.everyone, *sorted(found, key=lambda e: (-e.bit_count(), e))]
        self.rows = [members(extent) for extent in tracked(self.extents, "concepts listed")]
        self.weights = [sum(map(context.weights.__getitem__, rows)) for rows in self.rows]
        self.parents = upper_covers(self.extents)
        self.children = children_of(dict(enumerate(self.parents)))
        self._own_rows = [
            members(reduce(and_, [~self.extents[child] for child in self.children[index]], extent))
            for index, extent in enumerate(self.extents)
        ]
        self.intents = self._combined(and_, context.rows)

    def unions(self, masks: list[int]) -> list[int]:
        """For each candidate, the union of the masks of its rows."""
        return self._combined(or_, masks)

    def _combined(self, combine: Callable[[int, int], int], masks: list[int]) -> list[int]:
        """Children come first, since they have most of a candidate's rows."""
        results = [0] * len(self.extents)
        for index in reversed(range(len(results))):
            below = map(results.__getitem__, self.children[index])
            results[index] = reduce(
                combine, [*below, *map(masks.__getitem__, self._own_rows[index])]
            )
        return results

    def _search(self) -> Iterator[tuple[str, Iterable[int]]]:
        """Each of the `ORIGINS`, with the extents that it leads to."""
        context, statistics = self.context, self.statistics
        rows = context.rows
        yield "attribute", context.columns
        yield "object", map(context.extent, rows)
        meets = {rows[one] & rows[other] for one, other in statistics.pairs}
        yield "neighbours", map(context.extent, meets)
        # Entries of one class differ in their idiosyncrasies, so look at them without those.
        for origin, ignored in (
            ("bound", statistics.free),
            ("closed", statistics.free | statistics.open),
        ):
            kept = (statistics.stated & ~ignored) | (statistics.stated & statistics.skeleton)
            yield origin, map(context.extent, {row & kept for row in rows})
        skeletons = list(dict.fromkeys(row & statistics.skeleton for row in rows))
        yield "skeleton", map(context.extent, skeletons)
        yield "skeletons", map(context.extent, set(neighbour_meets(skeletons, 2)))
        yield "term", (own.extent for own in context.basic)
        parts_of_speech = [own.extent for own in context.basic if own.dimension == POS]
        stated = {context.columns[fact] for fact in members(statistics.stated)}
        yield (
            "attribute_in_term",
            {column & own for own in parts_of_speech for column in stated} - {0},
        )
