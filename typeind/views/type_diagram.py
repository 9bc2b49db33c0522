"""A type hierarchy, with what each type itself says as an AVM."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import networkx as nx
import pydot

from typeind.avm.description import Default
from typeind.tfs.grammar import Grammar
from typeind.views.avm_label import avm_label
from typeind.views.cut import WHOLE, Cut, Order
from typeind.views.dot import (
    AMBER,
    BLUE,
    GREY,
    PALE,
    SMALL,
    Figure,
    cell,
    counted,
    finish,
    listed,
    new_hierarchy,
    stack,
    text,
)
from typeind.views.matrix import matrix_of_definitions

_MOST_WORDS = 4
_MOST_ATOMS = 12
_ROOM_OF_CENTRE, _ROOM_IN_WHOLE, _ROOM_IN_PART = 24, 12, 3
_MOST_ABREAST, _SHELF = 6, 8


def type_diagram(grammar: Grammar, cut: Cut) -> Figure:
    return _TypeDiagram(grammar, cut).figure()


def centre_of(grammar: Grammar, cut: Cut) -> list[str]:
    """The type to draw around. An entry stands for its types."""
    types, entries = list(grammar.hierarchy.parents), list(grammar.written.entries.values())
    found = cut.centre([*types, *(entry.name for entry in entries)], "type and no entry")
    if not found or found[0] < len(types):
        return [types[position] for position in found[:1]]
    return entries[found[0] - len(types)].parents or [grammar.hierarchy.top]


class _TypeDiagram:
    def __init__(self, grammar: Grammar, cut: Cut) -> None:
        self._grammar = grammar
        self._order = Order(grammar.hierarchy.parents)
        self._words: dict[str, list[str]] = {}
        for entry in grammar.written.entries.values():
            for parent in entry.parents:
                self._words.setdefault(parent, []).append(entry.name)
        self._centre = centre_of(grammar, cut)
        self._chosen = dict.fromkeys(
            self._order.choose(cut, self._centre, self._weights().__getitem__)
        )

    def figure(self) -> Figure:
        top, total = self._grammar.hierarchy.top, len(self._order.parents)
        # Without the top, unrelated families need not stand in one long row.
        branches = sum(child in self._chosen for child in self._order.children[top])
        hides_top = branches > 1 and not self._centre and not self._has_body(top)
        hides_top = hides_top and top not in self._words
        groups = self._groups([name for name in self._chosen if name != top or not hides_top])
        ids = {group[0]: f"t{number}" for number, group in enumerate(groups)}
        drawn = Order(
            {ids[name]: [ids[p] for p in self._order.parents[name] if p in ids] for name in ids}
        )
        families = _families(drawn)
        is_sideways = max(map(_breadth, families)) > _MOST_ABREAST
        graph = new_hierarchy(is_sideways=is_sideways)
        for group in groups:
            graph.add_node(self._node(ids[group[0]], group))
        for id_, above in drawn.parents.items():
            for parent in above:
                graph.add_edge(pydot.Edge(parent, id_))
        if not is_sideways:
            _shelve(graph, families, drawn)
        note = text(f"Each family is below {top}", size=SMALL, colour=GREY) if hides_top else ""
        return finish(graph, len(self._chosen), total, "types", note)

    def _weights(self) -> Counter[str]:
        """The types and entries at or below each type."""
        weights: Counter[str] = Counter()
        for name in self._order.parents:
            own = 1 + len(self._words.get(name, ()))
            for ancestor in self._grammar.hierarchy.ancestors[name]:
                weights[ancestor] += own
        return weights

    def _has_body(self, name: str) -> bool:
        parts = self._grammar.written.types.get(name, ())
        return any(isinstance(t, tuple | Default) for part in parts for t in part.description)

    def _groups(self, names: Sequence[str]) -> list[list[str]]:
        """Sister atoms share a node; any other type has its own."""
        groups: dict[str | tuple[str, ...], list[str]] = {}
        for name in names:
            is_more = self._order.children[name] or name in self._words or name in self._centre
            key = name if is_more or self._has_body(name) else tuple(self._order.parents[name])
            groups.setdefault(key, []).append(name)
        return list(groups.values())

    def _node(self, id_: str, group: list[str]) -> pydot.Node:
        name = group[0]
        if len(group) > 1:
            lines = [text(line, style="I") for line in listed(group, _MOST_ATOMS, width=22)]
        elif self._has_body(name):
            written = self._grammar.written
            room = _ROOM_IN_WHOLE if len(self._order.parents) <= WHOLE else _ROOM_IN_PART
            room = _ROOM_OF_CENTRE if name in self._centre else room
            matrix = matrix_of_definitions(written.types[name], written.settings.lists, room, name)
            lines = [avm_label(matrix, centred=True)]
        else:
            lines = [text(name, style="I")]
        words = listed(self._words.get(name, ()), _MOST_WORDS)
        lines += [text(line, size=SMALL, colour=BLUE) for line in words]
        above, below = self._order.hidden(name, self._chosen)
        hidden = [counted(n, kind) for n, kind in ((above, "supertype"), (below, "subtype")) if n]
        if hidden:
            lines.append(text("+ " + ", ".join(hidden), size=SMALL, colour=GREY))
        colour = PALE[AMBER] if name in self._centre else "white"
        label = stack(map(cell, lines), cellspacing=2, bgcolor=colour)
        return pydot.Node(id_, label=f"<{label}>")


def _families(order: Order[str]) -> list[dict[str, int]]:
    """The connected parts, largest first, with the rank of each node. Parents come first."""
    graph = nx.Graph({node: list(above) for node, above in order.parents.items()})
    ranks: dict[str, int] = {}
    for node, above in order.parents.items():
        ranks[node] = max((ranks[parent] + 1 for parent in above), default=0)
    parts = sorted(nx.connected_components(graph), key=len, reverse=True)
    return [{node: rank for node, rank in ranks.items() if node in part} for part in parts]


def _breadth(family: dict[str, int]) -> int:
    return max(Counter(family.values()).values())


def _shelve(graph: pydot.Dot, families: list[dict[str, int]], order: Order[str]) -> None:
    """Set the largest family on top and the others in rows below it, by invisible edges."""
    shelves: list[list[dict[str, int]]] = []
    for family in families[1:]:
        if not shelves or sum(map(_breadth, [*shelves[-1], family])) > _SHELF:
            shelves.append([])
        shelves[-1].append(family)
    for number, (upper, lower) in enumerate(pairwise([families[:1], *shelves])):
        hub = f"shelf{number}"
        graph.add_node(pydot.Node(hub, shape="point", width=0, style="invis"))
        lowest = max(rank for family in upper for rank in family.values())
        for node, rank in (item for family in upper for item in family.items()):
            if not order.children[node]:
                graph.add_edge(pydot.Edge(node, hub, style="invis", minlen=lowest - rank + 1))
        for node in (node for family in lower for node in family if not order.parents[node]):
            graph.add_edge(pydot.Edge(hub, node, style="invis"))
