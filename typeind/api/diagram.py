"""From an input and a view to the figure of its concepts."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from typeind.api.concepts import concepts
from typeind.api.views import Viewed
from typeind.errors import LimitError, UsageError
from typeind.fca.context import Context
from typeind.fca.order import ConceptOrder
from typeind.fca.scales import subcontext
from typeind.views.cut import PART, Cut
from typeind.views.dot import Figure
from typeind.views.line_diagram import line_diagram
from typeind.views.nested_diagram import nested_diagram

MOST_CONCEPTS = 20_000
"""A larger lattice is not built, since only its top would be drawn."""


def concept_figure(viewed: Viewed, method: str, cut: Cut, names: Sequence[str]) -> Figure:
    """`names` are those of the two lexicons of a joint lattice."""
    context = viewed.context
    if viewed.inner:
        if method != "lattice" or cut != Cut():
            raise UsageError("--nest draws whole lattices: it takes no other method, and no cut")
        objects, attributes = range(len(context.objects)), range(len(context.attributes))
        parts = attributes[: -viewed.inner], attributes[-viewed.inner :]
        outer, inner = (
            _lattice(subcontext(context, objects, own), method, cut)[0] for own in parts
        )
        return nested_diagram(outer, inner)
    order, least = _lattice(context, method, cut)
    note = f"Only concepts of at least {least:,} words" if least else ""
    return line_diagram(order, cut, sides=viewed.sides, names=names, note=note)


def _lattice(context: Context, method: str, cut: Cut) -> tuple[ConceptOrder, int]:
    """The concepts, and the number of words that they needed to be kept (an iceberg lattice)."""
    if method not in ("lattice", "horn"):
        return concepts(context, method=method), 0
    sizes = sorted({column.bit_count() for column in context.columns}, reverse=True)
    room = cut.max_nodes or PART
    thresholds = sizes[:room][:: -max(room // 4, 1)] if cut.around is None else []
    for least in (0, *thresholds):
        with suppress(LimitError):
            return concepts(
                context, method=method, max_types=MOST_CONCEPTS, min_entries=least
            ), least
    raise LimitError(
        f"the lattice has more than {MOST_CONCEPTS:,} concepts; "
        "use --method aoc, or narrow it with --scale"
    )
