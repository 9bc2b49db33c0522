"""Nested line diagrams (Wille 1984): a copy of the inner lattice in each concept of the outer."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import pydot

from typeind.fca import ConceptOrder
from typeind.views.dot import (
    BLUE,
    INK,
    RULE,
    SMALL,
    Figure,
    caption,
    cell,
    finish,
    in_lines,
    new_graph,
    stack,
    text,
)

MOST_NESTED = 20
"""The most concepts in each of the two lattices."""
_MOST_NAMES = 2
# Lengths are in points.
_LINE, _LETTER, _MARGIN, _GAP, _DOT = 12, 5.8, 10, 18, 7

Point = tuple[float, float]


_SWEEPS = 4
"""Passes to undo crossings. Chosen by judgement: the lattices are small."""


def nested_diagram(outer: ConceptOrder, inner: ConceptOrder) -> Figure:
    """The lattices have the same objects. A filled dot is a concept of both scales together."""
    return _Nesting(outer, inner).figure()


@dataclass(frozen=True)
class _Positions:
    """Where the nodes of a layout lie, from the middle of its upper edge."""

    points: dict[int, Point]
    width: float
    height: float


class _Nesting:
    def __init__(self, outer: ConceptOrder, inner: ConceptOrder) -> None:
        self._outer, self._inner = outer, inner
        self._inner_layers = _layers(len(inner), inner.edges)
        self._graph = new_graph(
            layout="neato", outputorder="edgesfirst", inputscale=72, splines="line"
        )
        self._real = 0

    def figure(self) -> Figure:
        outer = self._outer
        filled = [
            box
            for box in range(len(outer))
            if outer.extent_masks[box] or outer.own_attribute_masks[box] or not box
        ]
        # All copies but the first, which names the attributes, have one shape.
        plain = self._inner_grid([lines for box in filled[1:] for lines in self._labels(box)])
        grids = dict.fromkeys(filled, plain) | {0: self._inner_grid(self._labels(0))}
        sizes = {}
        for box, grid in grids.items():
            title = _attributes(outer, box)
            sizes[box] = (
                max(grid.width, _width(title)) + _MARGIN,
                grid.height + _LINE * len(title) + _MARGIN,
            )
        layout = _layers(len(outer), outer.edges)
        for node, (x, y) in _spread(layout, sizes, (_GAP, 2 * _GAP)).points.items():
            if node in grids:
                self._box(node, (x, y), sizes[node], grids[node])
            elif node < len(outer):
                self._dot(f"o{node}", (x, y), is_bend=False, is_real=True)
            else:
                # A long edge runs straight down beside the boxes that it passes.
                row = next(row for row in layout.rows if node in row)
                height = max(sizes[other][1] if other in sizes else _DOT for other in row)
                self._frame(node, (x, y), (0, height))
        for upper, lower in layout.edges:
            self._graph.add_edge(
                pydot.Edge(
                    f"o{upper}", f"o{lower}", color=INK, penwidth=1.1, tailport="s", headport="n"
                )
            )
        note = caption("A hollow dot is no concept of these words")
        count = self._real + len(outer) - len(filled)
        return finish(self._graph, count, count, "concepts", note)

    def _labels(self, box: int) -> list[tuple[list[str], list[str]]]:
        """The attributes above and the words below each dot of one copy."""
        own, inner = self._outer.own_object_masks[box], self._inner
        return [
            (
                [] if box else _attributes(inner, dot),
                in_lines(
                    inner.context.objects_in(own & inner.own_object_masks[dot]),
                    _MOST_NAMES,
                    width=0,
                ),
            )
            for dot in range(len(inner))
        ]

    def _inner_grid(self, labels: Sequence[tuple[list[str], list[str]]]) -> _Positions:
        """A layout with room at each dot for its labels in every one of these copies."""
        count = len(self._inner)
        sizes = {}
        for dot in range(count):
            own = labels[dot::count]
            width = _width(line for above, below in own for line in above + below)
            lines = max((len(part) for parts in own for part in parts), default=0)
            sizes[dot] = (max(width, _GAP), _DOT + 2 * _LINE * lines)
        return _spread(self._inner_layers, sizes, (_MARGIN, 1.5 * _MARGIN))

    def _frame(self, node: int, centre: Point, size: Point) -> None:
        width, height = (round(length / 72, 3) for length in size)
        shape = {"shape": "box", "style": "rounded" if width else "solid", "fixedsize": "true"}
        self._add(f"o{node}", centre, label="", color=INK, width=width, height=height, **shape)

    def _box(self, box: int, centre: Point, size: Point, grid: _Positions) -> None:
        title = _attributes(self._outer, box)
        self._frame(box, centre, size)
        top = centre[1] - size[1] / 2 + _MARGIN / 2
        self._text(f"o{box}t", (centre[0], top), title, 1, "B", INK)
        top += _LINE * len(title)
        labels = self._labels(box)
        for dot, (x, y) in grid.points.items():
            name, at = f"o{box}i{dot}", (centre[0] + x, top + y)
            is_bend = dot >= len(labels)
            is_real = not is_bend and self._is_concept(box, dot)
            self._real += is_real
            self._dot(name, at, is_bend=is_bend, is_real=is_real)
            if not is_bend:
                self._text(f"{name}a", (at[0], at[1] - _DOT), labels[dot][0], -1, "", INK)
                self._text(f"{name}w", (at[0], at[1] + _DOT), labels[dot][1], 1, "I", BLUE)
        for upper, lower in self._inner_layers.edges:
            self._graph.add_edge(pydot.Edge(f"o{box}i{upper}", f"o{box}i{lower}"))

    def _is_concept(self, box: int, dot: int) -> bool:
        extent = self._outer.extent_masks[box] & self._inner.extent_masks[dot]
        return all(
            order.context.intent_mask(extent) == order.intent_masks[index]
            for order, index in ((self._outer, box), (self._inner, dot))
        )

    def _dot(self, name: str, at: Point, *, is_bend: bool, is_real: bool) -> None:
        colours = (
            {"color": INK, "fillcolor": INK} if is_real else {"color": RULE, "fillcolor": "white"}
        )
        self._add(name, at, shape="point", width=0 if is_bend else round(_DOT / 72, 3), **colours)

    def _text(
        self, name: str, at: Point, lines: list[str], way: int, style: str, colour: str
    ) -> None:
        """Lines that go down from a point, or with `way` -1 up."""
        if lines:
            cells = (cell(text(line, style=style, size=SMALL, colour=colour)) for line in lines)
            centre = (at[0], at[1] + way * _LINE * len(lines) / 2)
            self._add(name, centre, label=f"<{stack(cells, bgcolor='white')}>")

    def _add(self, name: str, at: Point, **attributes: Any) -> None:
        self._graph.add_node(pydot.Node(name, pos=f"{at[0]:.1f},{-at[1]:.1f}!", **attributes))


def _attributes(order: ConceptOrder, index: int) -> list[str]:
    return in_lines(order[index].own_attributes, _MOST_NAMES, width=0)


def _width(lines: Iterable[str]) -> float:
    """Roughly: capitals are wider than other letters."""
    return _LETTER * max((len(s) * 0.85 + sum(map(str.isupper, s)) * 0.4 for s in lines), default=0)


def _spread(layout: _Layers, sizes: Mapping[int, Point], gaps: Point) -> _Positions:
    """Set each row's nodes side by side around the middle. A node without a size is a point."""
    points: dict[int, Point] = {}
    widest = y = 0.0
    for row in layout.rows:
        widths, heights = zip(*(sizes.get(node, (_DOT, _DOT)) for node in row), strict=True)
        width = sum(widths) + gaps[0] * (len(row) - 1)
        x = -width / 2
        for node, own in zip(row, widths, strict=True):
            points[node] = (x + own / 2, y + max(heights) / 2)
            x += own + gaps[0]
        widest, y = max(widest, width), y + max(heights) + gaps[1]
    return _Positions(points, widest, y - gaps[1])


@dataclass(frozen=True)
class _Layers:
    """Numbers past the order's own are bends, where a long edge passes through a layer."""

    rows: list[list[int]]
    edges: list[tuple[int, int]]


def _layers(size: int, edges: Sequence[tuple[int, int]]) -> _Layers:
    """A layered layout of the nodes below `size` (after Sugiyama), whose positions we can know.

    The edges are sorted, and lead to higher numbers.

    >>> _layers(3, [(0, 1), (0, 2)]).rows
    [[0], [1, 2]]
    """
    ranks = [0] * size
    for upper, lower in edges:
        ranks[lower] = max(ranks[lower], ranks[upper] + 1)
    short: list[tuple[int, int]] = []
    for upper, lower in edges:
        passed = range(ranks[upper] + 1, ranks[lower])
        short += pairwise([upper, *range(len(ranks), len(ranks) + len(passed)), lower])
        ranks += passed
    rows = [[n for n, own in enumerate(ranks) if own == rank] for rank in range(max(ranks) + 1)]
    for _ in range(_SWEEPS):
        _sweep(rows[::-1], [(lower, upper) for upper, lower in short])
        _sweep(rows, short)
    return _Layers(rows, short)


def _sweep(rows: list[list[int]], arrows: list[tuple[int, int]]) -> None:
    """Sort each row by the mean place of its neighbours in the row before."""
    for fixed, row in pairwise(rows):
        means = {}
        for node in row:
            places = [fixed.index(source) for source, target in arrows if target == node]
            means[node] = sum(places) / max(len(places), 1)
        row.sort(key=means.__getitem__)
