"""The methods that keep every element of a theory's universe (Osswald & Petersen 2002)."""

from __future__ import annotations

from functools import reduce
from itertools import chain
from operator import or_

from typeind.core import Path
from typeind.fca import TYPE_LIMIT, ConceptOrder, Context, members, order_of, transpose
from typeind.induction.selection.classes import ClassHierarchy, arrange, with_entries
from typeind.induction.selection.context import WeightedContext
from typeind.induction.selection.options import SelectionOptions

BY_INHERITANCE = ("inheritance", "inheritance-exclusion")


def order_for(context: WeightedContext, method: str, options: SelectionOptions) -> ConceptOrder:
    """The universe of the theory that the method names, over the rows and their facts."""
    by_path: dict[Path, list[int]] = {path: [] for path in options.order}
    for bit, fact in enumerate(context.facts):
        if fact.value is not None and not isinstance(fact.value, tuple):
            by_path.setdefault(fact.path, []).append(bit)
    # A class that must exist is an attribute too, so that the universe has it.
    columns = [*context.columns, *context.mandatory]
    unnamed = Context(
        ("",) * len(context.rows),
        ("",) * len(columns),
        tuple(transpose(columns, len(context.rows))),
    )
    return order_of(
        unnamed,
        method,
        limit=TYPE_LIMIT,
        weights=context.weights,
        min_weight=min(options.min_entries, sum(context.weights)),
        features=list(by_path.values()),
        fixed_order=len(options.order),
        max_concepts=options.max_types,
    )


def classes_of(
    context: WeightedContext, order: ConceptOrder, min_entries: int = 0
) -> ClassHierarchy:
    """A class for each element of the universe, but for those with too few entries."""
    reason = f"it is in the {order.method} hierarchy"
    extents = order.extent_masks
    needed = chain(context.mandatory, map(context.extent, context.rows))
    # Once a limit or a names file has taken elements out, the order's own edges no longer do.
    if (
        order.method not in BY_INHERITANCE
        or context.forbidden
        or not set(extents).issuperset(needed)
    ):
        return arrange(
            context, dict.fromkeys(extents, reason), max(min_entries, 1), not min_entries
        )

    # Several elements can have the same entries, or none. Those that are not an attribute's own
    # only combine their parents.
    parents, intents = order.parent_indices, order.intent_masks
    homes = [0] * len(context.rows)
    for index in sorted(range(len(order)), key=lambda index: intents[index].bit_count()):
        for row in members(extents[index]):
            homes[row] = index
    joins = frozenset(
        index
        for index, above in enumerate(parents)
        if above and intents[index] == reduce(or_, (intents[p] for p in above))
    )
    return with_entries(context, parents, homes, [reason] * len(parents), joins)
