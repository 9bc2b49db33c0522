"""The canonical universe of simple inheritance, `p -> q` (Osswald & Petersen 2002, Table 1).

Its elements are the unions of attribute intents. As in the paper's figures, each element has the
attributes that all objects have. Exclusions remove the elements that no object has.
"""

from __future__ import annotations

from array import array
from collections.abc import Iterator

from typeind.errors import LimitError
from typeind.fca.bits import as_key, members
from typeind.fca.merged import Merged
from typeind.fca.order import ConceptOrder, upper_covers


def inheritance_universe(merged: Merged, method: str, limit: int, min_weight: int) -> ConceptOrder:
    """The elements whose objects weigh at least `min_weight`; 1 amounts to the exclusions."""
    table = merged.context
    implied = [table.intent(column) ^ 1 << m for m, column in enumerate(table.columns)]
    elements: list[tuple[int, int]] = []
    is_within = 1 << _independent(merged, implied, min_weight) <= limit
    for element in _elements(merged, implied, min_weight) if is_within else ():
        elements.append(element)
        if not (is_within := len(elements) <= limit):
            break
    if not is_within:
        raise LimitError(f"the {method} hierarchy has more than {limit:,} concepts")
    number = {as_key(intent): index for index, (intent, _) in enumerate(elements)}
    uppers, lowers = array("I"), array("I")
    for lower, (intent, removable) in enumerate(elements):
        for attribute in members(removable):
            uppers.append(number[as_key(intent ^ 1 << attribute)])
            lowers.append(lower)
    return merged.order_with_edges([intent for intent, _ in elements], uppers, lowers, method)


def _independent(merged: Merged, implied: list[int], min_weight: int) -> int:
    """A number of attributes of which every subset gives another element."""
    table = merged.context
    top = table.intent(merged.all_objects)
    bounds = [(1 << len(implied)) - 1]
    if min_weight > 0:
        rows = enumerate(table.rows)
        bounds = [row for g, row in rows if merged.is_frequent(1 << g, min_weight)]
    # Attributes that imply equally many others cannot imply each other.
    levels: dict[int, int] = {}
    for attribute, others in enumerate(implied):
        levels[others.bit_count()] = levels.get(others.bit_count(), 0) | 1 << attribute
    sizes = ((bound & level & ~top).bit_count() for bound in bounds for level in levels.values())
    return max(sizes, default=0)


def _elements(merged: Merged, implied: list[int], min_weight: int) -> Iterator[tuple[int, int]]:
    """Each element once, with those of its attributes that no other of them implies."""
    table = merged.context
    if not merged.is_frequent(merged.all_objects, min_weight):
        return
    top = table.intent(merged.all_objects)
    directly_below = upper_covers([others | 1 << m for m, others in enumerate(implied)])
    first = [m for m, others in enumerate(implied) if not top >> m & 1 and not others & ~top]
    pending = [(top, 0, merged.all_objects, first)]
    while pending:
        intent, removable, extent, addable = pending.pop()
        yield intent, removable
        if min_weight > 0:
            addable = [
                m
                for m in addable
                if (common := extent & table.columns[m]) and merged.is_frequent(common, min_weight)
            ]
        for position, added in enumerate(addable):
            grown = intent | 1 << added
            opened = [m for m in directly_below[added] if not implied[m] & ~grown]
            pending.append(
                (
                    grown,
                    removable & ~implied[added] | 1 << added,
                    extent & table.columns[added],
                    addable[:position] + opened,
                )
            )
