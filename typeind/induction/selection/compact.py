"""Choose classes greedily by the statements that they save, less a price for types and glbs.

It starts from a class for each set of like entries, then in turn adds the shared parts that pay
and drops the classes that no longer do.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import partial
from heapq import heapify, heappop, heappush
from math import log10

from typeind.fca import as_key, neighbour_meets
from typeind.induction.selection.context import Population
from typeind.induction.selection.ledger import Candidate, GlbAccount, Ledger
from typeind.induction.selection.tuning import Selection, Selector, Tuning

_ROUNDS = 3
_NEIGHBOURS = 3


def selector(population: Population, tuning: Tuning) -> Selector:
    return partial(select, population, type_price(population, tuning.detail))


def type_price(population: Population, detail: int) -> float:
    """The larger the lexicon, the likelier it is that a small saving is a coincidence."""
    price = log10(sum(population.weights)) / 2
    return price - detail if detail > 0 else price * 3.0**-detail


def select(population: Population, type_price: float, glb_price: float) -> Selection:
    ledger = Ledger(population)
    for row, weight in zip(population.rows, population.weights, strict=True):
        if weight > 1 and ledger.is_open(leaf := ledger.candidate(population.extent(row), row)):
            ledger.add(leaf)
    pool = dict.fromkeys(map(ledger.candidate, filter(None, population.columns)))
    pool |= ledger.introducing
    intents = population.rows
    for _ in range(_ROUNDS):
        meets = {as_key(meet): meet for meet in [*intents, *neighbour_meets(intents, _NEIGHBOURS)]}
        pool |= dict.fromkeys(ledger.candidate(population.extent(m), m) for m in meets.values())
        grow(ledger, pool, type_price, glb_price)
        prune(ledger, type_price)
        intents = [candidate.intent for candidate in ledger.chosen]
    reason = "it saves more statements than a type and its glbs cost"
    return {candidate.extent: reason for candidate in ledger.chosen}


def grow(ledger: Ledger, pool: Iterable[Candidate], type_price: float, glb_price: float) -> None:
    """Add candidates, best first. A saving is worked out again only when it reaches the top."""
    weights, glbs = ledger.population.weights, GlbAccount(ledger, glb_price)
    queue = [
        (-saving, number, candidate)
        for number, candidate in enumerate(pool)
        if ledger.is_open(candidate) and (len(candidate.rows) > 1 or weights[candidate.rows[0]] > 1)
        if (saving := ledger.saving(candidate)) > type_price
    ]
    heapify(queue)
    while queue:
        _, number, candidate = heappop(queue)
        saving = ledger.saving(candidate)
        if saving <= type_price:
            continue
        if queue and saving < -queue[0][0]:
            heappush(queue, (-saving, number, candidate))
        elif glbs.admit(candidate, saving - type_price):
            ledger.add(candidate)


def prune(ledger: Ledger, type_price: float) -> None:
    for candidate in sorted(ledger.chosen, key=lambda chosen: len(chosen.rows)):
        if candidate not in ledger.mandatory:
            ledger.remove(candidate)
            if ledger.saving(candidate) > type_price:
                ledger.add(candidate)
