"""The canonical basis of implications (Guigues & Duquenne 1986)."""

from __future__ import annotations

from collections.abc import Sequence

from typeind.errors import LimitError
from typeind.fca.bits import transpose
from typeind.fca.context import Context
from typeind.fca.merged import weighted_rows
from typeind.fca.pseudo_intents import Row, Rule, search

# A step is one test of a row or a rule. The first budget takes about as long as loading Numba.
_SMALL_STEPS = 5_000_000
_SMALL_ROWS = 2_000
_MAX_INTERPRETED_STEPS = 100_000_000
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
    width = len(context.attributes)
    columns = transpose([row for row, _ in distinct], width)
    # With rare attributes first, the nodes that have many candidates have few rows.
    rare_first = sorted(range(width), key=lambda attribute: columns[attribute].bit_count())
    attributes = [1 << attribute for attribute in rare_first]
    return sorted(_search(distinct, attributes, (1 << width) - 1, max(min_weight, 0)))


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
            "ask for well supported ones with --min-entries, or use --method inheritance"
        )
    return found
