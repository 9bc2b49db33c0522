"""The methods that keep every element of a theory's universe (Osswald & Petersen 2002)."""

from __future__ import annotations

from functools import reduce
from operator import or_

from typeind.core import Path
from typeind.fca import TYPE_LIMIT, ConceptOrder, Context, members, order_of, transpose
from typeind.induction.selection.classes import Classes, arrange, populated
from typeind.induction.selection.context import Population
from typeind.induction.selection.tuning import Tuning

BY_INHERITANCE = ("inheritance", "inheritance-exclusion")


def order_for(population: Population, method: str, tuning: Tuning) -> ConceptOrder:
    by_path: dict[Path, list[int]] = {path: [] for path in tuning.order}
    for bit, fact in enumerate(population.facts):
        if fact.value is not None and not isinstance(fact.value, tuple):
            by_path.setdefault(fact.path, []).append(bit)
    # A class that must exist is an attribute too, so that the universe has it.
    columns = [*population.columns, *population.mandatory]
    context = Context(
        ("",) * len(population.rows),
        ("",) * len(columns),
        tuple(transpose(columns, len(population.rows))),
    )
    return order_of(
        context,
        method,
        limit=TYPE_LIMIT,
        weights=population.weights,
        min_weight=min(tuning.min_entries, sum(population.weights)),
        features=list(by_path.values()),
        fixed_order=len(tuning.order),
        max_concepts=tuning.max_types,
    )


def classes_of(population: Population, order: ConceptOrder, min_entries: int = 0) -> Classes:
    reason = f"it is in the {order.method} hierarchy"
    extents = order.extent_masks
    is_cut = not set(extents).issuperset(
        [*population.mandatory, *map(population.extent, population.rows)]
    )
    if order.method not in BY_INHERITANCE or is_cut or population.forbidden:
        return arrange(
            population,
            dict.fromkeys(extents, reason),
            max(min_entries, 1),
            not min_entries,
        )

    # Several elements can have the same entries, or none. Those that are not an attribute's own
    # only combine their parents.
    parents, intents = order.parent_indices, order.intent_masks
    homes = [0] * len(population.rows)
    for index in sorted(range(len(order)), key=lambda index: intents[index].bit_count()):
        for row in members(extents[index]):
            homes[row] = index
    joins = frozenset(
        index
        for index, above in enumerate(parents)
        if above and intents[index] == reduce(or_, (intents[p] for p in above))
    )
    return populated(population, parents, homes, [reason] * len(parents), joins)
