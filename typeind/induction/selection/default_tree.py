"""Arrange entries as regularities, subregularities and exceptions.

Each type is a prototype, and inherits from the one that it differs from least. It may override an
atom but not cancel one, so a parent can have no path that its child lacks. The tree starts with
far too many prototypes, and drops those whose children are nearly as well off under another.
"""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_

from typeind.core import Path, grouped, tracked
from typeind.fca import in_most, mask_of, members, transpose
from typeind.induction.selection import compact
from typeind.induction.selection.classes import ClassHierarchy, arrange, with_entries
from typeind.induction.selection.context import WeightedContext

_PASSES = 3
"""A bound on effort, set by judgement."""
_BLOCK = 64
"""How many facts are looked up together; a guess, which changes no result."""


def grow_default_tree(
    context: WeightedContext, open_paths: Collection[Path], detail: int, glb_price: float
) -> ClassHierarchy:
    """Grow a tree below each mandatory class, from recurring rows and the classes of `compact`.

    At the `open_paths`, one atom may override another.
    """
    frame, price = arrange(context, {}, 1), compact.type_price(context, detail)
    # In a table where most entries recur, those are the prototypes. What classes share, which the
    # later rounds look for, then changed the statements by under 0.1% on the tables tried.
    has_prototypes = context.is_table and context.weights.count(1) < sum(context.weights) / 2
    extents = compact.select(context, price, glb_price, 1 if has_prototypes else compact.ROUNDS)
    parents, reasons = [list(own) for own in frame.parents], list(frame.reasons)
    homes = [frame.homes[shapes[0]] for shapes in context.shapes]
    rivals = _rivals(context, open_paths)
    for home, rows in sorted(grouped(range(len(homes)), homes.__getitem__).items()):
        tree = _PrototypeTree(context, rows, extents, rivals)
        tree.drop_useless(price)
        numbers = {tree.root: home}
        for node in list(tree.types)[1:]:
            parent = node.parent or tree.root
            if len(parent.children) == 1:
                numbers[node] = numbers[parent]  # the same entries need no second type
            else:
                numbers[node] = len(parents)
                parents.append([numbers[parent]])
                reasons.append("enough entries differ from its parent in the same way")
        for row, node in tree.rows.items():
            homes[row] = numbers[node.parent or tree.root]
    return with_entries(context, parents, homes, reasons)


def _rivals(context: WeightedContext, open_paths: Collection[Path]) -> list[int]:
    """For each fact, itself and the facts that it may override."""
    facts = context.facts
    rivals = [1 << bit for bit in range(len(facts))]
    atoms = (n for n, f in enumerate(facts) if f.path in open_paths and isinstance(f.value, str))
    for bits in grouped(atoms, lambda bit: facts[bit].path).values():
        alternatives = mask_of(bits)
        for bit in bits:
            rivals[bit] = alternatives
    return rivals


@dataclass(eq=False, slots=True)
class _Prototype:
    """A prototype, or the entries of a row."""

    facts: int
    stated: int
    weight: int
    overridable: int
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


class _ParentIndex:
    """The prototypes in their order, indexed by their facts so that all are compared at once."""

    def __init__(self, prototypes: Sequence[_Prototype], width: int) -> None:
        self._prototypes = prototypes
        self._positions = {own: position for position, own in enumerate(prototypes)}
        self._having = transpose([own.facts for own in prototypes], width)
        used = members(reduce(or_, (own.facts for own in prototypes)))
        self._blocks = [mask_of(used[n : n + _BLOCK]) for n in range(0, len(used), _BLOCK)]
        self._left = (1 << len(prototypes)) - 1
        self._lacking: dict[int, int] = {}
        self._best: dict[_Prototype, int] = {}

    def next_parent(self, node: _Prototype) -> _Prototype:
        """The first of those under which it costs least, but for the parent that it has.

        A prototype takes an earlier one.
        """
        possible = self._left
        if node.parent:
            possible ^= 1 << self._positions[node.parent]
        # No prototype is ever added, so those that were best still are, as long as any is left.
        if not (best := possible & self._best.get(node, 0)):
            if node in self._positions:
                possible &= (1 << self._positions[node]) - 1
            for block in self._blocks:
                if foreign := block & ~node.overridable:
                    possible &= self._lacking_all(foreign)
            best = in_most(possible, map(self._having.__getitem__, members(node.stated)))
        self._best[node] = best
        return self._prototypes[(best & -best).bit_length() - 1]

    def remove(self, prototype: _Prototype) -> None:
        self._left ^= 1 << self._positions[prototype]

    def _lacking_all(self, facts: int) -> int:
        if facts not in self._lacking:
            having = reduce(or_, map(self._having.__getitem__, members(facts)))
            self._lacking[facts] = self._left & ~having
        return self._lacking[facts]


class _PrototypeTree:
    def __init__(
        self, context: WeightedContext, rows: list[int], extents: Collection[int], rivals: list[int]
    ) -> None:
        def node(facts: int, row: int, weight: int = 1) -> _Prototype:
            overridable = reduce(or_, map(rivals.__getitem__, members(facts)), 0)
            return _Prototype(facts, facts & context.stated[row], weight, overridable)

        cell, weights = mask_of(rows), context.weights
        self.root = node(context.intent(cell), rows[0])
        self.rows = {row: node(context.rows[row], row, weights[row]) for row in rows}
        # The commoner come first, and a type inherits only from an earlier one: exceptions follow
        # the rule and not the reverse. A concept comes just before its commonest row.
        proposed = [(context.rows[row], row) for row in rows if weights[row] > 1]
        for extent in (extent & cell for extent in extents):
            if extent & (extent - 1):
                commonest = max(members(extent), key=weights.__getitem__)
                proposed.append((context.intent(extent), commonest))
        proposed.sort(key=lambda pair: (-weights[pair[1]], pair[1], pair[0].bit_count()))
        others = [node(*pair) for pair in dict(proposed).items() if pair[0] != self.root.facts]
        self.types = dict.fromkeys([self.root, *others])
        """The prototypes that are left, each after its parent."""
        self._index = _ParentIndex(list(self.types), len(context.facts))
        for new in tracked([*others, *self.rows.values()], "classes and shapes placed"):
            new.move(self._index.next_parent(new))

    def drop_useless(self, price: float) -> None:
        for _ in range(_PASSES):
            for node in tracked(list(self.types)[:0:-1], "prototypes reconsidered"):
                self._drop_if_useless(node, price)
        for node in list(self.types)[:0:-1]:
            if not node.children:
                node.move(None)
                del self.types[node]

    def _drop_if_useless(self, node: _Prototype, price: float) -> None:
        saving = 1 + price + node.cost_under(node.parent or self.root)
        moves = {}
        for child in node.children:
            moves[child] = parent = self._index.next_parent(child)
            saving -= child.cost_under(parent) - child.cost_under(node)
            if saving < 0:
                return
        for child, parent in moves.items():
            child.move(parent)
        node.move(None)
        self._index.remove(node)
        del self.types[node]
