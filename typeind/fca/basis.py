"""The canonical basis of implications (Guigues & Duquenne 1986)."""

from __future__ import annotations

from collections.abc import Sequence

from typeind.errors import LimitError
from typeind.fca.bits import mask_of, members, transpose
from typeind.fca.context import Context
from typeind.fca.merged import Weigher, weighted_rows
from typeind.fca.pseudo_intents import Row, Rule, search

# A step is one test of a row or a rule. The first budget takes about as long as loading Numba.
_SMALL_STEPS = 5_000_000
_SMALL_ROWS = 2_000
_MAX_INTERPRETED_STEPS = 30_000_000
_MAX_COMPILED_WORD_STEPS = 40_000_000_000
_MAX_COMPILED_ATTRIBUTES = 2_048


def canonical_basis(
    context: Context, weights: Sequence[int] | None = None, min_weight: int = 0
) -> list[Rule]:
    """Each pseudo-intent whose objects weigh at least `min_weight`, with its closure.

    Raises `LimitError` if the search is too long.

    >>> context = Context(("he", "they"), ("third", "sing", "plur"), (0b011, 0b101))
    >>> canonical_basis(context)
    [(0, 1)]
    """
    distinct = weighted_rows(context, weights)
    if sum(weight for _, weight in distinct) < min_weight:
        return []
    row_weights = [weight for _, weight in distinct]
    columns = transpose([row for row, _ in distinct], len(context.attributes))
    # No rule with enough support names an attribute that has too little.
    weigh = Weigher(row_weights)
    kept = [m for m, column in enumerate(columns) if weigh(column) >= min_weight]
    rows = transpose([columns[m] for m in kept], len(distinct))
    # With rare attributes first, the nodes that have many candidates have few rows.
    rare_first = sorted(range(len(kept)), key=lambda bit: columns[kept[bit]].bit_count())
    found = _search(
        list(zip(rows, row_weights, strict=True)),
        [1 << bit for bit in rare_first],
        (1 << len(kept)) - 1,
        max(min_weight, 0),
    )
    if len(kept) == len(columns):
        return sorted(found)

    def widened(mask: int) -> int:
        return mask_of(kept[bit] for bit in members(mask))

    return sorted((widened(premise), widened(closure)) for premise, closure in found)


def _search(rows: list[Row], attributes: list[int], everything: int, least: int) -> list[Rule]:
    can_compile = bool(rows) and 0 < len(attributes) <= _MAX_COMPILED_ATTRIBUTES
    is_complete = False
    if len(rows) <= _SMALL_ROWS or not can_compile:
        steps = _SMALL_STEPS if can_compile else _MAX_INTERPRETED_STEPS
        found, is_complete = search(rows, attributes, everything, least, steps)
    if can_compile and not is_complete:
        from typeind.fca.compiled_search import search_compiled

        steps = _MAX_COMPILED_WORD_STEPS // max(len(attributes) // 64, 4)
        found, is_complete = search_compiled(rows, attributes, everything, least, steps)
    if not is_complete:
        raise LimitError(
            f"the search for Horn rules was given up after {len(found):,} rules; "
            "ask for well supported ones with `min_entries`, or use `method='inheritance'`"
        )
    return found
