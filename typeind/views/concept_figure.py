"""From a viewed context to the figure of its concepts."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from typeind.errors import LimitError, UsageError
from typeind.fca import ConceptOrder, Context, lattice, overview, subcontext
from typeind.implications import Viewed, concepts
from typeind.views.cut import PART, WHOLE, Cut
from typeind.views.dot import Figure
from typeind.views.line_diagram import line_diagram
from typeind.views.nested_diagram import MOST_NESTED, nested_diagram

MOST_CONCEPTS = 20_000
"""The largest lattice that is built to draw a part of it."""


def concept_figure(viewed: Viewed, method: str, cut: Cut, names: Sequence[str]) -> Figure:
    """`names` are those of the two lexicons of a joint lattice."""
    context = viewed.context
    if viewed.inner:
        if method != "lattice" or cut != Cut():
            raise UsageError("`nest` draws whole lattices: it takes no other method, and no cut")
        return _nested(context, viewed.inner)
    if cut.around is not None or cut.depth is not None:
        is_bounded = method in ("lattice", "horn")
        if is_bounded and _lattice(context, MOST_CONCEPTS) is None:
            raise LimitError(
                f"the lattice has more than {MOST_CONCEPTS:,} concepts; "
                "use `method='aoc'`, or narrow it with `scale` or `near`"
            )
    elif method in ("lattice", "horn", "aoc") and not _is_small(context, method, cut):
        room = cut.max_nodes or PART
        context = overview(context, lambda part: _fits(part, method, cut, room))
    shown, total = len(context.attributes), len(viewed.context.attributes)
    note = f"By {shown:,} of {total:,} attributes" if shown < total else ""
    order = concepts(context, method=method)
    figure = line_diagram(order, cut, sides=viewed.sides, names=names, note=note)
    return replace(figure, shown=shown, total=total, unit="attributes") if note else figure


def _is_small(context: Context, method: str, cut: Cut) -> bool:
    return _fits(context, method, cut, cut.max_nodes or WHOLE)


def _fits(context: Context, method: str, cut: Cut, room: int) -> bool:
    try:
        order = concepts(context, method=method, max_types=room)
    except LimitError:
        return False
    return cut.is_clear(order.edge_count, room)


def _nested(context: Context, inner_width: int) -> Figure:
    objects, attributes = range(len(context.objects)), range(len(context.attributes))
    outer, inner = (
        _lattice(subcontext(context, objects, own), MOST_NESTED)
        for own in (attributes[:-inner_width], attributes[-inner_width:])
    )
    if outer is None or inner is None:
        raise LimitError(
            f"the lattice of {'`scale`' if outer is None else '`nest`'} has more than the "
            f"{MOST_NESTED} concepts that a nested diagram has room for; choose fewer features"
        )
    return nested_diagram(outer, inner)


def _lattice(context: Context, limit: int) -> ConceptOrder | None:
    try:
        return lattice(context, limit)
    except LimitError:
        return None
