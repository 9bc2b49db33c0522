"""Simple inheritance, `p -> q`, and exclusion (Osswald & Petersen 2002, Table 1).

The universe of simple inheritance is the unions of attribute intents. As in the paper's figures,
each element has the attributes that all objects have. Exclusions remove what no object has.
"""

from __future__ import annotations

from array import array
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

from typeind.errors import LimitError
from typeind.fca.clarified import Clarified
from typeind.fca.context import Context
from typeind.fca.order import ConceptOrder
from typeind.fca.sets import as_key, members, upper_covers


class _Union(NamedTuple):
    intent: int
    removable: int
    """The attributes that no other of the intent implies."""


class _UnionWalk:
    """The sets of attributes that include `top`, and with each attribute what it implies."""

    def __init__(self, table: Context, *, inherits: bool) -> None:
        self._table = table
        self._objects = (1 << len(table.objects)) - 1
        self.top = table.intent_mask(self._objects) if inherits else 0
        self.implied = [
            table.intent_mask(column) ^ 1 << m if inherits else 0
            for m, column in enumerate(table.columns)
        ]

    def elements(
        self, is_kept: Callable[[int], bool] | None, bounds: Sequence[int], limit: int, what: str
    ) -> list[_Union]:
        """Those whose extents are kept, as are all within one of `bounds`. Raises `LimitError`."""
        if 1 << self._independent(bounds) <= limit:
            found = list(islice((element for element, _ in self.walk(is_kept)), limit + 1))
            if len(found) <= limit:
                return found
        raise LimitError(f"the {what} hierarchy has more than {limit:,} concepts")

    def walk(self, is_kept: Callable[[int], bool] | None) -> Iterator[tuple[_Union, list[int]]]:
        """Each element once, with attributes that were found not to go with it."""
        implied, columns = self.implied, self._table.columns
        if is_kept and not is_kept(self._objects):
            return
        directly_below = upper_covers([others | 1 << m for m, others in enumerate(implied)])
        first = [m for m, others in enumerate(implied) if (others | 1 << m) & ~self.top == 1 << m]
        pending = [(_Union(self.top, 0), self._objects, first)]
        while pending:
            element, extent, candidates = pending.pop()
            addable: list[int] = []
            refused: list[int] = []
            for m in candidates:
                (refused if is_kept and not is_kept(extent & columns[m]) else addable).append(m)
            yield element, refused
            for position, added in enumerate(addable):
                grown = self.grown(element, added)
                opened = [m for m in directly_below[added] if not implied[m] & ~grown.intent]
                pending.append((grown, extent & columns[added], addable[:position] + opened))

    def grown(self, element: _Union, added: int) -> _Union:
        bit = 1 << added
        return _Union(element.intent | bit, element.removable & ~self.implied[added] | bit)

    def _independent(self, bounds: Sequence[int]) -> int:
        """A number of attributes within one bound of which every subset gives another element."""
        # Attributes that imply equally many others cannot imply each other.
        levels: dict[int, int] = {}
        for attribute, others in enumerate(self.implied):
            levels[others.bit_count()] = levels.get(others.bit_count(), 0) | 1 << attribute
        free = [level & ~self.top for level in levels.values()]
        return max(((bound & level).bit_count() for bound in bounds for level in free), default=0)


def inheritance_universe(
    clarified: Clarified, method: str, limit: int, min_weight: int
) -> ConceptOrder:
    """The elements whose objects weigh at least `min_weight`; 1 amounts to the exclusions."""
    table = clarified.context
    is_kept, bounds = None, [(1 << len(table.attributes)) - 1]
    if min_weight > 0:
        is_kept = partial(clarified.is_frequent, min_weight=min_weight)
        bounds = [row for g, row in enumerate(table.rows) if is_kept(1 << g)]
    elements = _UnionWalk(table, inherits=True).elements(is_kept, bounds, limit, method)
    number = {as_key(intent): index for index, (intent, _) in enumerate(elements)}
    uppers, lowers = array("I"), array("I")
    for lower, (intent, removable) in enumerate(elements):
        for attribute in members(removable):
            uppers.append(number[as_key(intent ^ 1 << attribute)])
            lowers.append(lower)
    return clarified.order_with_edges([intent for intent, _ in elements], uppers, lowers, method)


def exclusions(table: Context, limit: int, *, inherits: bool) -> list[int]:
    """The least sets of attributes that no object has.

    With `inherits`, which needs distinct columns, only those that do not follow from another by
    simple inheritance. Raises `LimitError` if more than `limit` sets are not excluded.
    """
    if not table.rows:
        return [0]
    unions = _UnionWalk(table, inherits=inherits)
    what = "inheritance-exclusion" if inherits else "exclusion"
    allowed = {as_key(intent) for intent, _ in unions.elements(bool, table.rows, limit, what)}
    border = (unions.grown(element, m) for element, refused in unions.walk(bool) for m in refused)
    return [
        removable
        for intent, removable in border
        if all(as_key(intent ^ 1 << m) in allowed for m in members(removable))
    ]
