"""Line diagrams of concepts, with reduced labelling: each attribute and word stands at one."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace

import pydot

from typeind.errors import LimitError, UsageError, counted
from typeind.fca import (
    ConceptOrder,
    Context,
    JoinSide,
    lattice,
    mask_of,
    members,
    overview,
    subcontext,
)
from typeind.implications import Viewed, concepts
from typeind.views.cut import PART, WHOLE, Cut, Poset
from typeind.views.dot import (
    AMBER,
    BLUE,
    GREY,
    INK,
    PALE,
    RED,
    RULE,
    SMALL,
    Figure,
    arranged,
    caption,
    cell,
    finish,
    in_lines,
    stack,
    table,
    text,
)
from typeind.views.nested_diagram import MOST_NESTED, nested_diagram

MOST_CONCEPTS = 20_000
"""The largest lattice that is built to draw a part of it: a bound on time, by judgement."""


_MOST_ATTRIBUTES, _MOST_WORDS = 12, 16
_MOST_ABREAST = 12
_FEW = 2
_LONGEST_PATH = 32
_COLOURS = {"A": BLUE, "B": RED, None: INK}


def concept_figure(viewed: Viewed, method: str, cut: Cut, names: Sequence[str]) -> Figure:
    """`names` are those of the two lexicons of a joint lattice."""
    context, whole = viewed.context, cut.max_nodes or WHOLE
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
    elif method in ("lattice", "horn", "aoc") and not _fits(context, method, cut, whole):
        room = cut.max_nodes or PART
        context = overview(context, lambda part: _fits(part, method, cut, room))
    shown, total = len(context.attributes), len(viewed.context.attributes)
    note = f"By {shown:,} of {total:,} attributes" if shown < total else ""
    order = concepts(context, method=method)
    figure = line_diagram(order, cut, sides=viewed.sides, names=names, note=note)
    return replace(figure, shown=shown, total=total, unit="attributes") if note else figure


def line_diagram(
    order: ConceptOrder,
    cut: Cut,
    *,
    sides: Sequence[JoinSide | None] = (),
    names: Sequence[str] = ("A", "B"),
    note: str = "",
) -> Figure:
    """`sides` and `names` tell the two lexicons of a joint lattice apart."""
    links = Poset(dict(enumerate(order.parent_indices)))
    centre = _centre(order, cut)
    shown = dict.fromkeys(links.choose(cut, centre, lambda i: order.extent_masks[i].bit_count()))
    is_part = len(shown) < len(order) or bool(note)
    parents = {f"c{i}": [f"c{p}" for p in links.parents[i] if p in shown] for i in shown}
    graph = arranged(parents, _MOST_ABREAST, gap=0.45)
    for index in shown:
        intent, extent = order.intent_masks[index], order.extent_masks[index]
        for parent in links.parents[index]:
            if parent in shown:
                intent &= ~order.intent_masks[parent]
                graph.add_edge(pydot.Edge(f"c{parent}", f"c{index}"))
        attributes = order.context.attributes_in(intent)
        words = members(order.own_object_masks[index])
        above = _attribute_lines(attributes, _FEW if is_part else _MOST_ATTRIBUTES)
        below = _word_lines(order.context.objects, words, sides, _FEW if is_part else _MOST_WORDS)
        if is_part and extent:
            size = counted(extent.bit_count(), "words")
            more = " …" * any(links.hidden(index, shown))
            below.append(caption(size + more))
        is_gap = bool(sides) and {sides[word] for word in words} in ({"A"}, {"B"})
        graph.add_node(_node(f"c{index}", above, below, index in centre, is_gap))
    notes = [_legend(names) if sides else "", note and caption(note)]
    return finish(graph, len(shown), len(order), "concepts", *notes)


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


def _attribute_lines(attributes: Sequence[str], most: int) -> list[str]:
    """The shortest are kept: the longer paths of a grammar mostly repeat them."""
    if len(attributes) > most + 1:
        attributes = sorted(attributes, key=len)
    facts = in_lines(attributes, most if len(attributes) <= most + 1 else _FEW, width=0)
    return [text(line, size=SMALL) for fact in facts for line in _broken(fact.removesuffix(","))]


def _word_lines(
    objects: Sequence[str], words: Sequence[int], sides: Sequence[JoinSide | None], most: int
) -> list[str]:
    by_side: dict[JoinSide | None, list[str]] = {}
    for word in words:
        by_side.setdefault(sides[word] if sides else "A", []).append(objects[word])
    return [
        text(line, style="" if side == "B" else "I", colour=_COLOURS[side])
        for side, own in by_side.items()
        for line in in_lines(own, most if len(own) <= most + 1 else _FEW)
    ]


def _broken(fact: str) -> list[str]:
    """A long fact in lines that end between two features.

    >>> _broken("SYNSEM.LOCAL.CAT.VAL.SUBJ.FIRST.OPT=SYNSEM.OPT")
    ['SYNSEM.LOCAL.CAT.VAL.SUBJ.FIRST.', 'OPT=SYNSEM.OPT']
    """
    lines = [""]
    for step in re.split(r"(?<=[.=])", fact):
        if lines[-1] and len(lines[-1] + step.partition(":")[0]) > _LONGEST_PATH:
            lines.append("")
        lines[-1] += step
    return lines


def _centre(order: ConceptOrder, cut: Cut) -> list[int]:
    objects, attributes = order.context.objects, order.context.attributes
    found = mask_of(cut.centre(objects + attributes, "word and no attribute"))
    centre = [
        index
        for index in range(len(order) if found else 0)
        if order.own_object_masks[index] & found
        or order.own_attribute_masks[index] & found >> len(objects)
    ]
    if found and not centre:
        raise UsageError(f"`around`: '{cut.around}' has no concept under this method")
    return centre


def _node(
    id_: str, above: list[str], below: list[str], is_centre: bool, is_gap: bool
) -> pydot.Node:
    if not above and not below:
        return pydot.Node(id_, shape="circle", label="", width=0.11, color=INK)
    parts = ((above, PALE[GREY]), (below, "white"))
    cells = [
        cell(stack(map(cell, lines)), bgcolor=PALE[AMBER] if is_centre else colour)
        for lines, colour in parts
        if lines
    ]
    frame = {"style": "dashed", "color": INK} if is_gap else {"color": RULE}
    return pydot.Node(id_, label=f"<{stack(cells, border=1, cellpadding=3, **frame)}>")


def _legend(names: Sequence[str]) -> str:
    keys = [
        text(f"A: {names[0]}", style="I", size=SMALL, colour=BLUE),
        text(f"B: {names[1]}", size=SMALL, colour=RED),
        caption("dashed: a lexical gap"),
    ]
    return table([map(cell, keys)], cellpadding=4)
