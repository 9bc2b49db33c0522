"""The order of types, with greatest lower bounds made as they are needed."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping, Sequence
from functools import reduce

from typeind.core.description import Regex


def literal(text: str) -> str:
    """A string or a pattern as a type. No written type's name starts with `"` or `^`."""
    return text if isinstance(text, Regex) else f'"{text}"'


def text_of(type_: str) -> str:
    """The string or pattern that a literal stands for."""
    return type_ if type_[0] == "^" else type_[1:-1]


def is_literal(type_: str) -> bool:
    return type_[0] in '"^'


def is_glb(type_: str) -> bool:
    return "&" in type_ and not is_literal(type_)


def parents_first(parents: Mapping[str, Sequence[str]]) -> dict[str, list[str]]:
    """The types depth first, each after its last parent. Those in or below a cycle are left out."""
    children: dict[str, list[str]] = {type_: [] for type_ in parents}
    for type_, above in parents.items():
        for parent in above:
            children[parent].append(type_)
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


class _Ancestors(dict[str, frozenset[str]]):
    of_strings: frozenset[str]

    def __missing__(self, type_: str) -> frozenset[str]:
        if not is_literal(type_):
            raise KeyError(type_)
        return self.of_strings | {type_}


class _Meets(dict[tuple[str, str], str | None]):
    hierarchy: Hierarchy

    def __missing__(self, pair: tuple[str, str]) -> str | None:
        meet = self[pair] = self.hierarchy._meet(*pair)
        return meet


class Hierarchy:
    """Written types, and the glb types that a loader would add.

    A glb type is named by its most specific written supertypes, sorted and joined by `&`.

    >>> types = Hierarchy({"top": [], "a": ["top"], "b": ["top"], "c": ["a", "b"], "d": ["a", "b"]})
    >>> types.meets["a", "b"], types.meets["a", "c"], types.meets["c", "d"]
    ('a&b', 'c', None)
    """

    def __init__(self, parents: Mapping[str, Sequence[str]], string: str = "string") -> None:
        """`parents` lists every type after its parents, so the top type comes first."""
        self.parents = parents
        self.top = next(iter(parents))
        self.rank = {type_: rank for rank, type_ in enumerate(parents)}
        self.ancestors = _Ancestors()
        """The written types at or above each type."""
        for type_, above in parents.items():
            inherited = map(self.ancestors.__getitem__, above)
            self.ancestors[type_] = frozenset((type_,)).union(*inherited)
        self.ancestors.of_strings = self.ancestors[string if string in parents else self.top]
        self.meets = _Meets()
        """The greatest lower bound of each pair of types, or None if they do not unify."""
        self.meets.hierarchy = self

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

    def is_below(self, type_: str, other: str) -> bool:
        """Is the type `other` or one of its subtypes?"""
        return self.meets[type_, other] == type_

    def most_specific(self, types: Collection[str]) -> list[str]:
        """Those of the written types that have no subtype among them, in the hierarchy's order."""
        kept: list[str] = []
        covered: set[str] = set()
        for type_ in sorted(types, key=self.rank.__getitem__, reverse=True):
            if type_ not in covered:
                kept.append(type_)
                covered |= self.ancestors[type_]
        return kept[::-1]

    def meet_of(self, types: Iterable[str]) -> str | None:
        """The greatest type below all of the types, if they unify."""
        meet: str | None = self.top
        for type_ in types:
            meet = meet and self.meets[meet, type_]
        return meet

    def join(self, types: Iterable[str]) -> str:
        """The least type above all of the types."""
        distinct = set(types)
        if len(distinct) == 1:
            return distinct.pop()
        common = frozenset.intersection(*map(self.ancestors.__getitem__, distinct))
        return reduce(lambda a, b: self.meets[a, b] or a, self.most_specific(common))

    def _meet(self, a: str, b: str) -> str | None:
        if self.ancestors[a] >= self.ancestors[b]:
            return a
        if self.ancestors[b] >= self.ancestors[a]:
            return b
        if is_literal(a) and is_literal(b) and "^" in (a[0], b[0]):
            return b if a[0] == "^" else a  # a pattern is matched when the rule is applied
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
        above = frozenset.intersection(*map(self.ancestors.__getitem__, subtypes))
        name = self._by_junctions[junctions] = "&".join(sorted(self.most_specific(above)))
        self.ancestors[name] = above
        self.junctions_below[name] = junctions
        return name
