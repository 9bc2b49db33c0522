"""Choose classes greedily by the statements that they save, less a price for types and glbs.

It starts from a class for each set of like entries, then in turn adds the shared parts that pay
and drops the classes that no longer do.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from heapq import heapify, heappop, heappush
from math import log10

from typeind.core import tracked
from typeind.fca import as_key, neighbour_meets
from typeind.induction.selection.context import WeightedContext
from typeind.induction.selection.costs import Candidate, ChosenClasses, GlbEstimate
from typeind.induction.selection.options import Selection, SelectionOptions, Selector

# Bounds on effort, set by judgement.
ROUNDS = 3
_NEIGHBOURS = 3


def selector(context: WeightedContext, options: SelectionOptions) -> Selector:
    return partial(select, context, type_price(context, options.detail))


def type_price(context: WeightedContext, detail: int) -> float:
    """The larger the lexicon, the likelier it is that a small saving is a coincidence."""
    price = log10(sum(context.weights)) / 2
    return price - detail if detail > 0 else price * 3.0**-detail


def select(
    context: WeightedContext, type_price: float, glb_price: float, rounds: int = ROUNDS
) -> Selection:
    """The first round looks at what like rows share, and the others at what like classes share."""
    chosen_classes = ChosenClasses(context)
    concept = partial(chosen_classes.candidate, is_concept=True)
    for row, weight in zip(context.rows, context.weights, strict=True):
        if weight > 1 and chosen_classes.is_open(leaf := concept(context.extent(row))):
            chosen_classes.add(leaf)
    pool = dict.fromkeys(map(concept, filter(None, context.columns)))
    pool |= chosen_classes.introducing
    intents, tried = context.rows, set[bytes]()
    for _ in range(rounds):
        for meet in tracked([*intents, *neighbour_meets(intents, _NEIGHBOURS)], "concepts found"):
            if (key := as_key(meet)) not in tried:
                tried.add(key)
                pool[concept(context.extent(meet))] = None
        _grow(chosen_classes, pool, type_price, glb_price)
        _prune(chosen_classes, type_price)
        intents = [candidate.intent for candidate in _smallest_first(chosen_classes)]
    reason = "it saves more statements than a type and its glbs cost"
    return {candidate.extent: reason for candidate in _smallest_first(chosen_classes)}


def _grow(
    chosen_classes: ChosenClasses, pool: Iterable[Candidate], type_price: float, glb_price: float
) -> None:
    """Add candidates, best first. A saving is worked out again only when it reaches the top."""
    weights, glbs = chosen_classes.context.weights, GlbEstimate(chosen_classes, glb_price)
    queue = [
        (-saving, number, candidate)
        for number, candidate in enumerate(tracked(pool, "concepts weighed"))
        if chosen_classes.is_open(candidate)
        and (len(candidate.rows) > 1 or weights[candidate.rows[0]] > 1)
        if (saving := chosen_classes.saving(candidate)) > type_price
    ]
    heapify(queue)
    current: set[Candidate] = set()  # weighed since a class was last added
    for loss, number, candidate in tracked(_drained(queue), "concepts tried"):
        saving = -loss if candidate in current else chosen_classes.saving(candidate)
        current.add(candidate)
        if saving <= type_price:
            continue
        if queue and saving < -queue[0][0]:
            heappush(queue, (-saving, number, candidate))
        elif glbs.admit(candidate, saving - type_price):
            chosen_classes.add(candidate)
            current.clear()


def _drained(heap: list[tuple[int, int, Candidate]]) -> Iterator[tuple[int, int, Candidate]]:
    while heap:
        yield heappop(heap)


def _prune(chosen_classes: ChosenClasses, type_price: float) -> None:
    for candidate in tracked(_smallest_first(chosen_classes), "classes reconsidered"):
        if (
            candidate not in chosen_classes.mandatory
            and chosen_classes.worth(candidate) <= type_price
        ):
            chosen_classes.remove(candidate)


def _smallest_first(chosen_classes: ChosenClasses) -> list[Candidate]:
    """The mandatory classes lead."""
    mandatory = chosen_classes.mandatory
    return sorted(chosen_classes.chosen, key=lambda own: 0 if own in mandatory else len(own.rows))
