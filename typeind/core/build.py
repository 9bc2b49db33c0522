"""From a description to the untyped structure that it describes."""

from __future__ import annotations

from collections.abc import Sequence

from typeind.core.description import Default, Description, Slot, Tag
from typeind.core.structure import CycleError, Label, Mark, Structure, dotted, freeze


class ConflictError(Exception):
    """The description is inconsistent or cyclic."""


def build(
    description: Description, strings: Sequence[str] | None = None
) -> tuple[Structure, tuple[int, ...]]:
    """The structure, and for each of its string nodes the slot that fills it.

    Without `strings` the result serves every entry with this description, so two slots in one
    node count as a conflict.

    >>> structure, _ = build([("A", [Tag("1"), "x"]), ("B", [Tag("1")])])
    >>> structure.follow(("A",)) == structure.follow(("B",))
    True
    """
    graph = _Graph(strings)
    tagged: dict[str, int] = {}
    equations: list[tuple[int, int]] = []
    stack = [(0, description)]
    while stack:
        node, terms = stack.pop()
        arcs = graph.arcs[node]
        for term in terms:
            if isinstance(term, tuple):
                if term[0] not in arcs:
                    arcs[term[0]] = graph.add_node(node, term[0])
                stack.append((arcs[term[0]], term[1]))
            elif isinstance(term, Tag):
                equations.append((tagged.setdefault(term.name, node), node))
            elif isinstance(term, Default):
                raise ConflictError("a default needs a type to stand on; an AVM cannot have one")
            else:
                graph.label(node, term)
    graph.equate(equations)
    return graph.finish()


class _Graph:
    def __init__(self, strings: Sequence[str] | None) -> None:
        self.strings = strings
        self.values: list[Label | Slot] = [None]
        self.arcs: list[dict[str, int]] = [{}]
        self.reached_by = [(0, "")]

    def add_node(self, mother: int, feature: str) -> int:
        self.values.append(None)
        self.arcs.append({})
        self.reached_by.append((mother, feature))
        return len(self.arcs) - 1

    def label(self, node: int, new: Label | Slot) -> None:
        old = self.values[node]
        if old is None or (old is Mark.OPEN_LIST and new is Mark.NULL):
            self.values[node] = new
        elif new is None or (old is Mark.NULL and new is Mark.OPEN_LIST):
            return
        elif old != new and self.show(old) != self.show(new):
            raise self.conflict(node, f"is both {self.show(old)} and {self.show(new)}")

    def equate(self, pairs: list[tuple[int, int]]) -> None:
        merged_into: dict[int, int] = {}

        def find(node: int) -> int:
            while node in merged_into:
                node = merged_into[node]
            return node

        while pairs:
            kept, gone = sorted(map(find, pairs.pop()))
            if kept != gone:
                merged_into[gone] = kept
                self.label(kept, self.values[gone])
                arcs = self.arcs[kept]
                pairs.extend((arcs.setdefault(f, v), v) for f, v in self.arcs[gone].items())
        for arcs in self.arcs if merged_into else ():
            for feature, value in arcs.items():
                if value in merged_into:
                    arcs[feature] = find(value)

    def finish(self) -> tuple[Structure, tuple[int, ...]]:
        labels = [Mark.STRING if isinstance(value, Slot) else value for value in self.values]
        for node, label in enumerate(labels):
            if label is Mark.OPEN_LIST and self.arcs[node]:
                labels[node] = None
            elif isinstance(label, Mark) and self.arcs[node]:
                raise self.conflict(node, f"is {self.show(self.values[node])} but has features")
        if isinstance(labels[0], Mark):
            raise ConflictError("an entry must be a feature structure, not a string or a list")
        try:
            structure, order = freeze(labels, self.arcs)
        except CycleError as cycle:
            raise ConflictError(str(cycle)) from None
        values = map(self.values.__getitem__, order)
        return structure, tuple(value.index for value in values if isinstance(value, Slot))

    def show(self, value: Label | Slot) -> str:
        if isinstance(value, Slot):
            return f'"{self.strings[value.index]}"' if self.strings else f"string {value.index}"
        if isinstance(value, Mark):
            return "< >" if value is Mark.NULL else "< ... >"
        return f"'{value}'"

    def conflict(self, node: int, complaint: str) -> ConflictError:
        path: list[str] = []
        while node:
            node, feature = self.reached_by[node]
            path.insert(0, feature)
        return ConflictError(f"{dotted(tuple(path))} {complaint}")
