"""Arrange entries as regularities, subregularities and exceptions.

Each type is a prototype, and inherits from the one that it differs from least. It may override an
atom but not cancel one, so a parent can have no path that its child lacks.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from typeind.core import Path
from typeind.fca import in_most, mask_of, members, transpose
from typeind.induction.selection.classes import ClassHierarchy, with_entries
from typeind.induction.selection.context import WeightedContext

_PASSES = 3
"""A bound on effort, set by judgement."""


@dataclass(eq=False)
class _Prototype:
    """A prototype, or the entries of a row."""

    facts: int
    stated: int
    weight: int = 1
    overridable: int = 0
    """The facts that a parent may have: its own, and the other values of its open paths."""
    parent: _Prototype | None = None
    children: dict[_Prototype, None] = field(default_factory=dict)

    def cost_under(self, parent: _Prototype) -> int:
        return (self.stated & ~parent.facts).bit_count() * self.weight

    def move(self, parent: _Prototype | None) -> None:
        if self.parent:
            del self.parent.children[self]
        self.parent = parent
        if parent:
            parent.children[self] = None

    def subtree(self) -> list[_Prototype]:
        nodes = [self]
        for node in nodes:
            nodes += node.children
        return nodes


class _Parents:
    """The prototypes in their order, indexed by their facts so that all are compared at once."""

    def __init__(self, prototypes: Sequence[_Prototype], width: int) -> None:
        self._prototypes = prototypes
        self._positions = {own: position for position, own in enumerate(prototypes)}
        self._having = transpose([own.facts for own in prototypes], width)
        self._facts = reduce(or_, (own.facts for own in prototypes))
        self._left = (1 << len(prototypes)) - 1
        self._barred: dict[int, int] = {}

    def best_for(self, node: _Prototype, excluded: _Prototype | None = None) -> _Prototype:
        """The first of those under which it costs least. A prototype takes an earlier one."""
        having = self._having.__getitem__
        if node.overridable not in self._barred:
            foreign = members(self._facts & ~node.overridable)
            self._barred[node.overridable] = reduce(or_, map(having, foreign), 0)
        possible = self._left & ~self._barred[node.overridable]
        if node in self._positions:
            possible &= (1 << self._positions[node]) - 1
        if excluded:
            possible &= ~(1 << self._positions[excluded])
        best = in_most(possible, map(having, members(node.stated)))
        return self._prototypes[(best & -best).bit_length() - 1]

    def remove(self, prototype: _Prototype) -> None:
        self._left ^= 1 << self._positions[prototype]


def grow_default_tree(
    context: WeightedContext,
    frame: ClassHierarchy,
    extents: Collection[int],
    open_paths: Collection[Path],
    price: float,
) -> ClassHierarchy:
    """Grow a tree below each class of the `frame`, from the rows and from the given concepts.

    At the `open_paths`, one atom may override another.
    """
    parents, reasons = [list(own) for own in frame.parents], list(frame.reasons)
    homes = [0] * len(context.rows)
    for home in range(len(frame.parents)):
        rows = [row for row, own in enumerate(context.shapes) if frame.homes[own[0]] == home]
        if not rows:
            continue
        tree = _PrototypeTree(context, rows, extents, open_paths)
        tree.improve(price)
        numbers = {tree.root: home}
        for node in tree.root.subtree()[1:]:
            if node.parent and len(node.parent.children) == 1:
                numbers[node] = numbers[node.parent]  # the same entries need no second type
            elif node in tree.types and node.parent:
                numbers[node] = len(parents)
                parents.append([numbers[node.parent]])
                reasons.append("enough entries differ from its parent in the same way")
        for row, node in tree.rows.items():
            homes[row] = numbers[node.parent or tree.root]
    return with_entries(context, parents, homes, reasons)


class _PrototypeTree:
    def __init__(
        self,
        context: WeightedContext,
        rows: list[int],
        extents: Collection[int],
        open_paths: Collection[Path],
    ) -> None:
        alternatives: dict[Path, int] = {}
        for bit, fact in enumerate(context.facts):
            if fact.path in open_paths and isinstance(fact.value, str):
                alternatives[fact.path] = alternatives.get(fact.path, 0) | 1 << bit
        open_facts = sum(alternatives.values())

        def node(facts: int, row: int, weight: int = 1) -> _Prototype:
            paths = {context.facts[bit].path for bit in members(facts & open_facts)}
            overridable = facts | sum(alternatives[path] for path in paths)
            return _Prototype(facts, facts & context.stated[row], weight, overridable)

        cell = mask_of(rows)
        self.root = node(context.intent(cell), rows[0])
        self.rows = {row: node(context.rows[row], row, context.weights[row]) for row in rows}
        weights = context.weights
        # The commoner come first, and a type inherits only from an earlier one: exceptions follow
        # the rule and not the reverse. A concept comes just before its commonest row.
        proposed = [(context.rows[row], row) for row in rows if weights[row] > 1]
        for extent in (extent & cell for extent in extents):
            if extent & (extent - 1):
                commonest = max(members(extent), key=weights.__getitem__)
                proposed.append((context.intent(extent), commonest))
        proposed.sort(key=lambda pair: (-weights[pair[1]], pair[1], pair[0].bit_count()))
        prototypes = dict([(self.root.facts, rows[0]), *proposed])
        others = [node(facts, row) for facts, row in list(prototypes.items())[1:]]
        self.types = dict.fromkeys([self.root, *others])
        self._parents = _Parents(list(self.types), len(context.facts))
        for new in (*others, *self.rows.values()):
            new.move(self._parents.best_for(new))

    def improve(self, price: float) -> None:
        for _ in range(_PASSES):
            for node in reversed(list(self.types)[1:]):
                self._drop_if_useless(node, price)
        for node in reversed(self.root.subtree()[1:]):
            if node in self.types and not node.children:
                node.move(None)
                del self.types[node]

    def _drop_if_useless(self, node: _Prototype, price: float) -> None:
        saving = 1 + price + node.cost_under(node.parent or self.root)
        moved = []
        for child in list(node.children):
            child.move(self._parents.best_for(child, node))
            moved.append(child)
            saving -= child.cost_under(child.parent or self.root) - child.cost_under(node)
            if saving < 0:
                break
        if saving < 0:
            for child in moved:
                child.move(node)
        else:
            node.move(None)
            self._parents.remove(node)
            del self.types[node]
