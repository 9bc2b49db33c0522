"""A type hierarchy, with what each type itself says as an AVM."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

import pydot

from typeind.core import Grammar, outline_of
from typeind.errors import counted
from typeind.induction import ModelWords
from typeind.views.cut import WHOLE, Cut, Poset
from typeind.views.dot import (
    AMBER,
    BLUE,
    GREY,
    PALE,
    SMALL,
    Figure,
    arranged,
    caption,
    cell,
    finish,
    in_lines,
    stack,
    text,
)
from typeind.views.entry_diagram import avm_label
from typeind.views.matrix import NamedMatrix, matrix_of_definitions
from typeind.views.outline_diagram import inflection_diagram, outline_diagram

_MOST_WORDS = 4
_MOST_ATOMS = 12
_FEW_TYPES = 8
_ROOM_OF_CENTRE, _ROOM_IN_WHOLE, _ROOM_IN_PART = 24, 12, 3


def type_diagram(grammar: Grammar, cut: Cut, source: object = None) -> Figure:
    """Unless a part is asked for, the outline stands for a hierarchy too large to draw whole.

    `source` is the `Induction` that the grammar comes from, if any.
    """
    if cut == Cut() and (models := ModelWords.of(grammar, source)) and models.dimensions:
        return inflection_diagram(grammar, models)
    if cut == Cut() and (outline := outline_of(grammar)).types:
        order = Poset(grammar.hierarchy.parents)
        if outline.omitted or not order.fits(cut, order.parents):
            return outline_diagram(grammar, outline)
    return _TypeDiagram(grammar, cut).figure()


def type_matrices(grammar: Grammar, cut: Cut) -> list[NamedMatrix]:
    """Each type in reach, with its parents as the type of its AVM. Text needs no default cut."""
    types, order = grammar.written.types, Poset(grammar.hierarchy.parents)
    steps = order.within(_centre_of(grammar, cut), cut.depth)
    kept = set(sorted(filter(types.__contains__, steps), key=steps.__getitem__)[: cut.max_nodes])
    return [
        (name, matrix_of_definitions(types[name], grammar.lists, None, " & ".join(above)))
        for name, above in order.parents.items()
        if name in kept
    ]


def _centre_of(grammar: Grammar, cut: Cut) -> list[str]:
    """The type to draw around. An entry stands for its types."""
    types, entries = list(grammar.hierarchy.parents), list(grammar.written.entries.values())
    found = cut.centre([*types, *(entry.name for entry in entries)], "type and no entry")
    if not found or found[0] < len(types):
        return [types[position] for position in found[:1]]
    return entries[found[0] - len(types)].parents or [grammar.hierarchy.top]


class _TypeDiagram:
    def __init__(self, grammar: Grammar, cut: Cut) -> None:
        self._grammar = grammar
        self._has_body = grammar.written.has_constraints
        self._order = Poset(grammar.hierarchy.parents)
        self._words: dict[str, list[str]] = {}
        for entry in grammar.written.entries.values():
            for parent in entry.parents:
                self._words.setdefault(parent, []).append(entry.name)
        self._centre = _centre_of(grammar, cut)
        self._chosen = dict.fromkeys(
            self._order.choose(cut, self._centre, self._weights().__getitem__)
        )
        self._has_room = (
            len(self._order.parents) <= (cut.max_nodes or WHOLE) or len(self._chosen) <= _FEW_TYPES
        )

    def figure(self) -> Figure:
        top, total = self._grammar.hierarchy.top, len(self._order.parents)
        # Without the top, unrelated families need not stand in one long row.
        branches = sum(child in self._chosen for child in self._order.children[top])
        hides_top = branches > 1 and not self._centre and not self._has_body(top)
        hides_top = hides_top and top not in self._words
        groups = self._groups([name for name in self._chosen if name != top or not hides_top])
        ids = {group[0]: f"t{number}" for number, group in enumerate(groups)}
        parents = {ids[n]: [ids[p] for p in self._order.parents[n] if p in ids] for n in ids}
        graph = arranged(parents)
        for group in groups:
            graph.add_node(self._node(ids[group[0]], group))
        for id_, above in parents.items():
            for parent in above:
                graph.add_edge(pydot.Edge(parent, id_))
        note = caption(f"Each family is below {top}") if hides_top else ""
        return finish(graph, len(self._chosen), total, "types", note)

    def _weights(self) -> Counter[str]:
        """The types and entries at or below each type."""
        weights: Counter[str] = Counter()
        for name in self._order.parents:
            own = 1 + len(self._words.get(name, ()))
            for ancestor in self._grammar.hierarchy.ancestors[name]:
                weights[ancestor] += own
        return weights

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
            lines = [text(line, style="I") for line in in_lines(group, _MOST_ATOMS, width=22)]
        elif self._has_body(name):
            written = self._grammar.written
            room = _ROOM_IN_WHOLE if self._has_room else _ROOM_IN_PART
            room = _ROOM_OF_CENTRE if name in self._centre else room
            matrix = matrix_of_definitions(written.types[name], written.settings.lists, room, name)
            lines = [avm_label(matrix, centred=True)]
        else:
            lines = [text(name, style="I")]
        words = in_lines(self._words.get(name, ()), _MOST_WORDS)
        lines += [text(line, size=SMALL, colour=BLUE) for line in words]
        above, below = self._order.hidden(name, self._chosen)
        hidden = [counted(n, kind) for n, kind in ((above, "supertypes"), (below, "subtypes")) if n]
        if hidden:
            lines.append(caption("+ " + ", ".join(hidden)))
        # In a part, a shade shows where the many edges end.
        colour = PALE[GREY] if len(self._chosen) < len(self._order.parents) else "white"
        colour = PALE[AMBER] if name in self._centre else colour
        label = stack(map(cell, lines), cellspacing=2, bgcolor=colour)
        return pydot.Node(id_, label=f"<{label}>")
