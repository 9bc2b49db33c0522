"""Which types fit what a word states, and which known entries are comparable to it."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache
from itertools import groupby
from typing import NamedTuple

import numpy as np

from typeind.core import Structure, unified
from typeind.extension.placement.agreement import Agreement, Counts
from typeind.extension.placement.precedents import Pool, Precedent, Precedents, weight
from typeind.extension.placement.statements import Statements, fitted
from typeind.extension.placement.words import statements_of_shape

Untype = Callable[[Structure], Structure]
"""An expanded structure as a flat lexicon would have it."""

_MOST_EXACT_TRIALS = 6


class Choice(NamedTuple):
    pool: Pool
    """The precedents that are most like the word. Their types all fit it."""
    is_complete: bool = False
    """The word says all that these types say, so its gaps are likely to be meant."""


class Chooser:
    def __init__(self, precedents: Precedents, untype: Untype) -> None:
        self._precedents, self._untype = precedents, untype
        self._bare = list(precedents.bare.values())
        self._all = [*self._bare, *precedents.written]
        self._agreement = Agreement(self._all, precedents.system.hierarchy)
        self._type_row = {p.type: row for row, p in enumerate(self._bare)}
        self._type_rows = np.array([self._type_row[p.type] for p in self._all])
        self._has_defaults = np.array([precedents.has_defaults(p.type) for p in self._all])
        self._size = cache(self._count_statements)

    def choose(self, stated: Statements) -> Choice:
        """The pool is empty if no type fits."""
        holding, clashing = self._agreement.count(stated)
        constraints = self._precedents.system.constraints
        fits = cache(lambda type_: fitted(constraints[type_], stated) is not None)
        # A default gives way, so only unification shows whether such a type really clashes.
        is_barred = (clashing[self._type_rows] > 0) & ~self._has_defaults
        order = [row for row in np.lexsort((clashing, -holding)).tolist() if not is_barred[row]]
        pool: Pool = ()
        for _, rows in groupby(order, lambda row: (holding[row], clashing[row])):
            if pool := tuple(self._all[row] for row in rows if fits(self._all[row].type)):
                break
        if not pool or 2 * len(stated) < self._size(max(pool, key=_weight).shape):
            return Choice(pool)
        size = self._flat_size(stated)
        agrees = holding[self._all.index(pool[0])] == len(stated)
        if agrees and (twins := tuple(p for p in pool if self._size(p.shape) == size)):
            # What else such entries state is what a flat lexicon cannot show: inner types.
            return Choice(twins, not weight(twins))
        least = max(holding[self._type_row[p.type]] for p in pool) if agrees else 0
        allowed = [row for row in order if row < len(self._bare)]
        exact = self._exact_types(stated, size, holding, allowed, int(least))
        return Choice(exact, True) if exact else Choice(pool)

    def _exact_types(
        self, stated: Statements, size: int, holding: Counts, rows: list[int], least: int
    ) -> Pool:
        """The types that add nothing to the word and say most of it, at `least` so much."""
        precedents, found = self._precedents, list[Precedent]()
        rows = [row for row in rows if holding[row] >= max(least, len(stated) // 2)]
        rows.sort(key=lambda row: self._size(self._bare[row].shape) - 2 * holding[row])
        for row in rows[:_MOST_EXACT_TRIALS]:
            bare = self._bare[row]
            if holding[row] < least:
                continue
            work = fitted(precedents.system.constraints[bare.type], stated)
            if work and self._count_statements(precedents.expand(work)) <= size:
                found = found if holding[row] == least else []
                found += [bare, *precedents.of_type.get(bare.type, ())]
                least = int(holding[row])
        return tuple(found)

    def nearest(self, stated: Statements) -> str:
        """The type that comes closest to a word that none fits."""
        holding, clashing = self._agreement.count(stated)
        row = min(
            range(len(self._all)),
            key=lambda row: (clashing[row] - holding[row], -_weight(self._all[row])),
        )
        return self._all[row].type

    def _flat_size(self, stated: Statements) -> int:
        """With what its values imply, and without the labels that a flat lexicon would drop."""
        system = self._precedents.system
        work = unified(system.constraints[system.hierarchy.top], stated)
        return self._count_statements(system.unfold(work)) if work else len(stated)

    def _count_statements(self, shape: Structure) -> int:
        stated = statements_of_shape(self._untype(shape))
        return sum(not statement.is_within(self._precedents.holder) for statement in stated)


def _weight(precedent: Precedent) -> int:
    return weight([precedent])
