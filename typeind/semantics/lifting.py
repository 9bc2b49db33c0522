"""Relational concept analysis (Priss 1998, 1999): from links between entries to their classes.

"All birds have some wing" holds of each class below *bird*, and for each class above *wing*. So the
basis needs only the highest class on the left, with the lowest on the right.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Set
from dataclasses import dataclass
from itertools import product
from typing import Literal

from typeind.core import Hierarchy, children_of, grouped, reached

Quantifiers = Literal["all-some", "some-all", "all-all"]

_USUAL = 0.75
"""Where this share of a class's subclasses have a link, the others are gaps. By judgement."""


@dataclass(frozen=True)
class ClassLink:
    """All of `source` are linked to some of `target`; or some to all; or all to all."""

    source: str
    target: str
    quantifiers: Quantifiers
    support: int
    """How many entries that are below the side with "all" state such a link."""
    is_stated: bool
    """The data have this very link. Otherwise it is lifted from the subclasses."""


@dataclass(frozen=True)
class InheritanceBreak:
    kind: Literal["gap", "wider"]
    """Most subclasses of `source` have the link, but not these; or these have a wider target."""
    source: str
    target: str
    exceptions: tuple[str, ...]
    instead: str | None = None
    """The wider target."""


@dataclass(frozen=True)
class Relation:
    name: str
    links: int
    basis: tuple[ClassLink, ...]
    """The best supported first."""
    implied: tuple[tuple[str, str], ...]
    """The stated links that are inherited from the basis."""
    breaks: tuple[InheritanceBreak, ...]


def lifted(
    name: str,
    hierarchy: Hierarchy,
    links: Mapping[str, Collection[str]],
    vague: Set[str] = frozenset(),
) -> Relation:
    """Entries are nodes of the hierarchy. What an inner node states, its subclasses inherit.

    No link is lifted to a target that is `vague`.
    """
    pairs = sorted({(source, target) for source, own in links.items() for target in own})
    forwards = _Lift(hierarchy, pairs, vague)
    backwards = _Lift(hierarchy, [(target, source) for source, target in pairs], vague)

    ancestors, basis = hierarchy.ancestors, []
    complete: set[tuple[str, str]] = set()
    for source, own in grouped(forwards.basis, lambda pair: pair[0]).items():
        support = {target: forwards.basis[source, target] for _, target in own}
        # Of a single entry, "all" would say nothing.
        for whole in _whole_classes(hierarchy, support) if hierarchy.children[source] else ():
            least = min(n for target, n in support.items() if whole in ancestors[target])
            basis.append(ClassLink(source, whole, "all-all", least, False))
            complete.add((source, whole))
        basis += [
            ClassLink(source, target, "all-some", n, target in links.get(source, ()))
            for target, n in support.items()
            if complete.isdisjoint(product([source], ancestors[target]))
        ]
    # That a car has a wheel does not put each wheel on a car, so only lifted links count here.
    basis += [
        ClassLink(source, target, "some-all", n, False)
        for (target, source), n in backwards.basis.items()
        if source not in backwards.stated.get(target, ())
        and complete.isdisjoint(product(ancestors[source], ancestors[target]))
    ]
    basis.sort(key=lambda link: (-link.support, link.source, link.target))
    implied = tuple(pair for pair in pairs if pair not in forwards.basis)
    return Relation(name, len(pairs), tuple(basis), implied, tuple(forwards.breaks()))


def _whole_classes(hierarchy: Hierarchy, targets: Collection[str]) -> list[str]:
    """The highest classes that consist of these entries."""
    whole = {target for target in targets if not hierarchy.children[target]}
    for class_ in sorted(reached(whole, hierarchy.parents), key=hierarchy.rank.__getitem__)[::-1]:
        if len(below := hierarchy.children[class_]) > 1 and whole.issuperset(below):
            whole.add(class_)
    return [own for own in whole.difference(targets) if whole.isdisjoint(hierarchy.parents[own])]


class _Lift:
    """For each class, the classes in which all its members have some target."""

    def __init__(
        self, hierarchy: Hierarchy, pairs: Collection[tuple[str, str]], vague: Set[str]
    ) -> None:
        self._hierarchy, self._vague, ancestors = hierarchy, vague, hierarchy.ancestors
        self.stated: dict[str, set[str]] = {}
        for source, target in pairs:
            self.stated.setdefault(source, set()).add(target)
        involved = reached(self.stated, hierarchy.parents)
        classes = sorted(involved, key=hierarchy.rank.__getitem__)
        self._children = children_of({own: hierarchy.parents[own] for own in classes})
        self._holds: dict[str, set[str]] = {}
        for class_ in reversed(classes):
            own = {*self.stated.get(class_, ())}
            below = hierarchy.children[class_]
            # One hyponym alone says nothing of its hypernym.
            if len(below) == len(self._children[class_]) > 1:
                own |= set.intersection(*(self._holds[child] for child in below)) - vague
            self._holds[class_] = reached(own, hierarchy.parents) - {hierarchy.top}
        self._inherited: dict[str, Set[str]] = {}
        self.basis: dict[tuple[str, str], int] = {}
        for class_ in classes:
            above = (self._holds[p] | self._inherited[p] for p in hierarchy.parents[class_])
            self._inherited[class_] = set().union(*above)
            for target in hierarchy.most_specific(self._holds[class_] - self._inherited[class_]):
                self.basis[class_, target] = sum(
                    any(target in ancestors[own] for own in self.stated.get(member, ()))
                    for member in reached([class_], self._children)
                )

    def breaks(self) -> Iterator[InheritanceBreak]:
        hierarchy, holds = self._hierarchy, self._holds
        for class_, children in self._children.items():
            below = hierarchy.children[class_]
            counts = Counter(target for child in children for target in holds[child])
            usual = {target for target, count in counts.items() if count >= _USUAL * len(below)}
            open_ = usual - holds[class_] - self._inherited[class_] - self._vague
            for target in hierarchy.most_specific(open_):
                if lacking := [own for own in below if not self._has(own, target)]:
                    yield InheritanceBreak("gap", class_, target, tuple(sorted(lacking)))
        for source, targets in self.stated.items():
            for above in sorted(self.stated.keys() & hierarchy.ancestors[source] - {source}):
                for narrow in sorted(self.stated[above] - targets):
                    for wide in sorted(targets & hierarchy.ancestors[narrow]):
                        yield InheritanceBreak("wider", above, narrow, (source,), wide)

    def _has(self, class_: str, target: str) -> bool:
        return any(target in self._holds.get(own, ()) for own in self._hierarchy.ancestors[class_])
