"""Unify signs, after a quick check (Kiefer, Krieger, Carroll & Malouf 1999).

Most unifications fail, and nearly always at one of a few paths. The quick check compares the types
at those paths first. It needs no training: each failure that it lets through teaches it a path.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import nsmallest

from typeind.core import BrokenError, Path, TypeSystem, Workspace, WorkspaceError, explain
from typeind.errors import UnificationError

_MOST_STEPS = 120
"""Each path costs time for every sign, and later ones catch few failures. Chosen by judgement."""
_MOST_COMPARED = 30
"""A bound on effort: so many signs are compared in full, to find the nearest."""


class Sign:
    """A word or a phrase; or, at another node than the root, what a rule asks of a daughter."""

    __slots__ = ("node", "places", "types", "workspace")

    def __init__(self, workspace: Workspace, node: int = 0) -> None:
        self.workspace = workspace
        self.node = workspace.find(node)
        self.types = [workspace.types[self.node]]
        """Those at the paths of the quick check, as far as they have been looked up."""
        self.places = [(workspace, self.node)]
        """Where each of them is said."""

    def type_at(self, path: Path) -> str:
        workspace, node = self.workspace, self.node
        for feature in path:
            workspace, node = workspace.peek(node, feature)
        return workspace.types[node]


def mismatch(daughter: Sign, sign: Sign) -> UnificationError | None:
    """Why the sign cannot be this daughter: the path, the two values and their sources."""
    try:
        daughter.workspace.copy().unify(daughter.node, sign.workspace)
    except WorkspaceError as error:
        return explain(error)
    except BrokenError:
        return UnificationError("they need a type whose constraint is inconsistent")
    return None


class QuickCheck:
    def __init__(self, system: TypeSystem) -> None:
        self._meets = system.hierarchy.meets
        self._numbers: dict[Path, int] = {(): 0}
        self._steps = [(0, "")]
        """Each path as an earlier one's number and a further feature."""

    def types_of(self, sign: Sign) -> list[str]:
        types, places = sign.types, sign.places
        for before, feature in self._steps[len(types) :]:
            workspace, node = places[before]
            arcs = workspace.arcs[node]
            if arcs and feature in arcs and not workspace.merged_into:
                node = arcs[feature]
            else:
                workspace, node = workspace.peek(node, feature)
            places.append((workspace, node))
            types.append(workspace.types[node])
        return types

    def may_unify(self, one: Sign, other: Sign) -> bool:
        pairs = zip(self.types_of(one), self.types_of(other), strict=True)
        return all(map(self._meets.__getitem__, pairs))

    def _learn(self, path: Path) -> int:
        if path not in self._numbers:
            before = self._learn(path[:-1])
            self._numbers[path] = len(self._steps)
            self._steps.append((before, path[-1]))
        return self._numbers[path]

    def unified(self, daughter: Sign, sign: Sign) -> Workspace | None:
        """A copy of the daughter's rule with the sign in its place, or None if it does not fit."""
        if not self.may_unify(daughter, sign):
            return None
        result = daughter.workspace.copy()
        try:
            result.unify(daughter.node, sign.workspace)
        except (WorkspaceError, BrokenError):
            if len(self._steps) < _MOST_STEPS:
                self._learn(next(self.clashes(daughter, sign), ()))
            return None
        return result

    def distance(self, one: Sign, other: Sign) -> int:
        """At how many of the paths the types clash."""
        pairs = zip(self.types_of(one), self.types_of(other), strict=True)
        return list(map(self._meets.__getitem__, pairs)).count(None)

    def nearest(self, daughter: Sign, signs: Sequence[Sign]) -> Sign:
        """The sign that clashes with the daughter at the fewest paths."""
        likeliest = nsmallest(_MOST_COMPARED, signs, key=lambda own: self.distance(daughter, own))
        return min(likeliest, key=lambda sign: len(list(self.clashes(daughter, sign))))

    def clashes(self, one: Sign, other: Sign) -> Iterator[Path]:
        """The paths at which the types clash even before anything is shared, shortest first."""
        waiting: list[tuple[Path, Workspace, int, Workspace, int]]
        waiting = [((), one.workspace, one.node, other.workspace, other.node)]
        seen = set()
        for path, left, node, right, twin in waiting:
            if (pair := (id(left), node, id(right), twin)) not in seen:
                seen.add(pair)
                if not self._meets[left.types[node], right.types[twin]]:
                    yield path
                for feature in (left.arcs[node] or {}) | (right.arcs[twin] or {}):
                    values = *left.peek(node, feature), *right.peek(twin, feature)
                    waiting.append(((*path, feature), *values))


class DaughterIndex:
    """Checks a sign against many daughters at once: bit n of a mask stands for the n-th."""

    def __init__(self, daughters: Sequence[Sign], quick_check: QuickCheck) -> None:
        self._daughters, self._check = daughters, quick_check
        self._masks: list[dict[str, int]] = []
        self._wanting: list[dict[str, int]] = []
        """For each path, the daughters that have each type there."""

    def fitting(self, sign: Sign) -> int:
        """The daughters that the sign may be."""
        types = self._check.types_of(sign)
        while len(self._masks) < len(types):
            wanting: dict[str, int] = {}
            for bit, daughter in enumerate(self._daughters):
                type_ = self._check.types_of(daughter)[len(self._masks)]
                wanting[type_] = wanting.get(type_, 0) | 1 << bit
            self._wanting.append(wanting)
            self._masks.append({})
        meets, found = sign.workspace.system.hierarchy.meets, -1
        for type_, masks, wanting in zip(types, self._masks, self._wanting, strict=True):
            if (mask := masks.get(type_)) is None:
                mask = masks[type_] = sum(own for t, own in wanting.items() if meets[t, type_])
            found &= mask
        return found
