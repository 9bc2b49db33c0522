"""What kind of fact each fact is, judged by its behaviour alone and never by its name."""

from __future__ import annotations

from collections import Counter
from functools import reduce
from math import log
from operator import or_

from typeind.core import Path
from typeind.fca import mask_of, members, neighbours, transpose
from typeind.induction.selection.context import Population

_NEIGHBOURS = 3
_FREE = 0.4
_OPEN = 12


class Traits:
    """Lists have an item for each fact; masks are sets of facts."""

    def __init__(self, population: Population) -> None:
        facts, columns = population.facts, population.columns
        self.pairs = list(neighbours(population.rows, _NEIGHBOURS))
        """Rows with their nearest neighbours."""
        self.stated = reduce(or_, population.stated)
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
        stated_by = transpose(population.stated, len(facts))
        self.stated_shares = [
            stating.bit_count() / column.bit_count()
            for stating, column in zip(stated_by, columns, strict=True)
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
            difference = population.rows[one] ^ population.rows[other]
            stated = difference & (population.stated[one] | population.stated[other])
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
