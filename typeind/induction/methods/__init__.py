"""Ways to choose which concepts become types."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial

from typeind.fca.aoc import aoc_poset
from typeind.fca.context import Context
from typeind.fca.lattice import lattice
from typeind.fca.order import ConceptOrder

TYPE_LIMIT = 50_000
"""The most concepts that `lattice` turns into types. The LKB needs minutes for that many."""

ORDERS: dict[str, Callable[[Context], ConceptOrder]] = {"lattice": lattice, "aoc": aoc_poset}
"""The methods that keep every concept of some order."""

TYPED_ORDERS = ORDERS | {"lattice": partial(lattice, limit=TYPE_LIMIT)}
