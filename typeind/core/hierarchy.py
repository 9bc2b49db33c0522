"""The order of types, with greatest lower bounds made as they are needed, and counted."""

from __future__ import annotations

from collections.abc import Collection, Hashable, Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property, reduce
from typing import TypeVar

from typeind.core.labels import conjuncts, glb_name, is_glb, is_literal, is_pattern
from typeind.core.on_demand import OnDemand
from typeind.errors import UnknownNameError
from typeind.fca import members, not_found

_Value = TypeVar("_Value")
_Node = TypeVar("_Node", bound=Hashable)


def children_of(parents: Mapping[_Node, Iterable[_Node]]) -> dict[_Node, list[_Node]]:
    """Any order, turned upside down."""
    children: dict[_Node, list[_Node]] = {node: [] for node in parents}
    for node, above in parents.items():
        for parent in above:
            children[parent].append(node)
    return children


def reached(start: Iterable[_Node], further: Mapping[_Node, Iterable[_Node]]) -> set[_Node]:
    """These nodes, and all that one gets to from them."""
    found = set(start)
    waiting = list(found)
    for node in waiting:
        new = set(further.get(node, ())) - found
        found |= new
        waiting += new
    return found


def parents_first(parents: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """The types depth first, each after its last parent. Those in or below a cycle are left out."""
    children = children_of(parents)
    unseen = {type_: len(above) for type_, above in parents.items()}
    stack = [type_ for type_, count in unseen.items() if not count]
    ordered = {}
    while stack:
        type_ = stack.pop()
        ordered[type_] = list(parents[type_])
        for child in reversed(children[type_]):
            unseen[child] -= 1
            if not unseen[child]:
                stack.append(child)
    return ordered


class _ByType(dict[str, _Value]):
    """A table that also takes a name in another letter case, and says so if there is none."""

    def __missing__(self, type_: str) -> _Value:
        if str(type_).lower() not in self:
            raise UnknownNameError(not_found(str(type_), "type", self))
        return self[type_.lower()]


class _Ancestors(_ByType[frozenset[str]]):
    of_strings: frozenset[str]

    def __missing__(self, type_: str) -> frozenset[str]:
        if type_ and is_literal(type_):
            return self.of_strings | {type_}
        return super().__missing__(type_)


class Hierarchy:
    """Written types, and the glb types that a loader would add.

    A glb type is named by its most specific written supertypes, sorted and joined by `&`.

    >>> types = Hierarchy({"top": [], "a": ["top"], "b": ["top"], "c": ["a", "b"], "d": ["a", "b"]})
    >>> types.glb("a", "b"), types.glb("a", "c"), types.glb("c", "d")
    ('a&b', 'c', None)
    >>> types.children["a"], types.subsumes("top", "d")
    (['c', 'd'], True)
    """

    def __init__(self, parents: Mapping[str, Sequence[str]], string: str = "string") -> None:
        """`parents` lists every type after its parents, so the top type comes first."""
        self.parents: Mapping[str, Sequence[str]] = _ByType(parents)
        """The parents of each written type."""
        self.top = next(iter(parents))
        self.rank = {type_: rank for rank, type_ in enumerate(parents)}
        self.ancestors = _Ancestors()
        """The written types at or above each type."""
        for type_, above in parents.items():
            inherited = map(self.ancestors.__getitem__, above)
            self.ancestors[type_] = frozenset((type_,)).union(*inherited)
        self.ancestors.of_strings = self.ancestors[string if string in parents else self.top]
        self.meets = OnDemand(self._meet)
        """The greatest lower bound of each pair of types, or None if they do not unify."""

        # The greatest common subtypes of two unordered types all have several parents, so only
        # such types need a bit.
        self.junctions = [type_ for type_, above in parents.items() if len(above) > 1]
        self.junctions_below = dict.fromkeys(parents, 0)
        for bit, type_ in enumerate(self.junctions):
            self.junctions_below[type_] = 1 << bit
        for type_ in reversed(list(parents)):
            if below := self.junctions_below[type_]:
                for parent in parents[type_]:
                    self.junctions_below[parent] |= below
        self._by_junctions = {self.junctions_below[type_]: type_ for type_ in self.junctions}

    def __repr__(self) -> str:
        return f"<Hierarchy of {len(self)} types>"

    def __len__(self) -> int:
        return len(self.parents)

    def __iter__(self) -> Iterator[str]:
        """The written types, parents first."""
        return iter(self.parents)

    def __contains__(self, type_: str) -> bool:
        return type_.lower() in self.parents

    @cached_property
    def children(self) -> Mapping[str, Sequence[str]]:
        """The children of each written type."""
        return _ByType(children_of(self.parents))

    @cached_property
    def descendants(self) -> Mapping[str, Set[str]]:
        """The written types at or below each written type."""
        below = children_of({type_: self.ancestors[type_] for type_ in self.parents})
        return _ByType({type_: frozenset(own) for type_, own in below.items()})

    def parents_of(self, type_: str) -> Sequence[str]:
        """As `parents`, but for glb types too."""
        return conjuncts(type_) if is_glb(type_) else self.parents[type_]

    def subsumes(self, general: str, specific: str) -> bool:
        """Is `specific` the type `general`, or one of its subtypes?"""
        return self.glb(general, specific) == self.glb(specific)

    def glb(self, *types: str) -> str | None:
        """The greatest type below all of the types, or None if they do not unify."""
        meet: str | None = self.top
        for type_ in (part for name in types for part in conjuncts(name)):
            if type_ not in self.ancestors and not (type_ and is_literal(type_)):
                type_ = self.named(type_)
            meet = meet and self.meets[meet, type_]
        return meet

    def named(self, name: str) -> str:
        """The written type of this name, in any letter case. Raises `UnknownNameError`."""
        self.parents[name]
        return name if name in self.parents else name.lower()

    def is_below(self, type_: str, other: str) -> bool:
        """Is the type `other` or one of its subtypes?"""
        return self.meets[type_, other] == type_

    def common_ancestors(self, types: Iterable[str]) -> frozenset[str]:
        """The written types at or above all of these."""
        return frozenset.intersection(*map(self.ancestors.__getitem__, types))

    def most_specific(self, types: Collection[str]) -> list[str]:
        """Those of the written types that have no subtype among them, in the hierarchy's order."""
        kept: list[str] = []
        covered: set[str] = set()
        for type_ in sorted(types, key=self.rank.__getitem__, reverse=True):
            if type_ not in covered:
                kept.append(type_)
                covered |= self.ancestors[type_]
        return kept[::-1]

    def join(self, types: Iterable[str]) -> str:
        """The least type above all of the types."""
        distinct = set(types)
        if len(distinct) == 1:
            return distinct.pop()
        common = self.common_ancestors(distinct)
        return reduce(lambda a, b: self.meets[a, b] or a, self.most_specific(common))

    def _meet(self, pair: tuple[str, str]) -> str | None:
        a, b = pair
        if self.ancestors[a] >= self.ancestors[b]:
            return a
        if self.ancestors[b] >= self.ancestors[a]:
            return b
        if is_literal(a) and is_literal(b) and (is_pattern(a) or is_pattern(b)):
            return b if is_pattern(a) else a  # a pattern is matched when the rule is applied
        common = self.junctions_below.get(a, 0) & self.junctions_below.get(b, 0)
        if not common:
            return None
        return self._by_junctions.get(common) or self._add_glb(common)

    def greatest_junctions(self, junctions: int) -> list[str]:
        """The most general of a set of junctions that holds everything below its members."""
        greatest = []
        while junctions:
            greatest.append(self.junctions[(junctions & -junctions).bit_length() - 1])
            junctions &= ~self.junctions_below[greatest[-1]]
        return greatest

    def _add_glb(self, junctions: int) -> str:
        subtypes = self.greatest_junctions(junctions)
        above = self.common_ancestors(subtypes)
        name = self._by_junctions[junctions] = glb_name(self.most_specific(above))
        self.ancestors[name] = above
        self.junctions_below[name] = junctions
        return name


GLB_LIMIT = 100_000
"""Counting stops here; the LKB gives up far sooner."""
_MANY_OVERLAPS = 300
"""From here on, an index pays. Timed on a grammar of 33,000 types."""


def count_glbs(hierarchy: Hierarchy, limit: int = GLB_LIMIT) -> int:
    """The number of glb types, or `limit` if there are at least that many."""
    found = find_glbs(hierarchy, limit)
    return limit if found is None else len(found)


def shown_glbs(count: int) -> str:
    """A count of glbs for people to read. Counting stops at the limit.

    >>> shown_glbs(2037), shown_glbs(GLB_LIMIT)
    ('2,037', 'at least 100,000')
    """
    return f"{'at least ' * (count >= GLB_LIMIT)}{count:,}"


def find_glbs(hierarchy: Hierarchy, limit: int = GLB_LIMIT) -> set[int] | None:
    """Each glb type as the junctions below it, or None if there are `limit` or more.

    A glb is what lies below each of several unordered types. It is found under the last of them,
    by intersecting what that type shares with each earlier one.
    """
    below = hierarchy.junctions_below
    types = [type_ for type_ in hierarchy.parents if below[type_]]
    above: dict[str, int] = {}
    for bit, type_ in enumerate(types):
        above[type_] = 1 << bit
        for parent in hierarchy.parents[type_]:
            above[type_] |= above[parent]
    overlapping = above.copy()
    for type_ in reversed(types):
        for parent in hierarchy.parents[type_]:
            overlapping[parent] |= overlapping[type_]

    masks = [below[type_] for type_ in types]
    junctions = {below[type_] for type_ in hierarchy.junctions}
    found = junctions.copy()
    written = len(found)
    for bit, type_ in enumerate(types):
        earlier = f"{overlapping[type_] & ~above[type_] & ((1 << bit) - 1):b}"[::-1]
        shared = set()
        other = -1
        while (other := earlier.find("1", other + 1)) >= 0:
            shared.add(masks[bit] & masks[other])
        close = _intersections if len(shared) < _MANY_OVERLAPS else _sparse_intersections
        found |= close(shared, limit + written)
        found.discard(0)
        if len(found) - written >= limit:
            return None
    return found - junctions


def _intersections(masks: Iterable[int], most: int) -> set[int]:
    """The masks and all their intersections or, if these are too many, more than `most` of them."""
    closed: set[int] = set()
    for mask in sorted(masks, key=int.bit_count, reverse=True):
        if mask not in closed:
            closed |= {mask, *[mask & known for known in closed]}
            if len(closed) > most:
                break
    return closed


def _sparse_intersections(masks: Iterable[int], most: int) -> set[int]:
    """The same where few masks overlap, as with a type for each predicate: only those meet."""
    closed: set[int] = set()
    earlier: list[int] = []
    holders: dict[int, list[int]] = {}
    for mask in sorted(masks, key=int.bit_count, reverse=True):
        if mask not in closed:
            lists = [holders.setdefault(bit, []) for bit in members(mask)]
            overlaps = {mask & earlier[n] for n in set().union(*lists)}
            closed |= {mask, *_intersections(overlaps, most)}
            if len(closed) > most:
                break
            for own in lists:
                own.append(len(earlier))
            earlier.append(mask)
    return closed
