"""Unify signs, after a quick check (Kiefer, Krieger, Carroll & Malouf 1999).

Most unifications fail, and nearly always at one of a few paths. The quick check compares the types
at those paths first. It needs no training: each failure that it lets through teaches it a path.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from itertools import islice

from typeind.core import BrokenError, Path, TypeSystem, Workspace, WorkspaceError, explain
from typeind.errors import UnificationError

_MOST_PATHS = 60
"""Each path costs time for every sign, and later ones catch few failures. Chosen by judgement."""
_MOST_COMPARED = 30
"""A bound on effort: so many signs are compared in full, to find the nearest."""


class Sign:
    """A word or a phrase; or, at another node than the root, what a rule asks of a daughter."""

    __slots__ = ("node", "types", "workspace")

    def __init__(self, workspace: Workspace, node: int = 0) -> None:
        self.workspace = workspace
        self.node = workspace.find(node)
        self.types = [workspace.types[self.node]]
        """Those at the paths of the quick check, as far as they have been looked up."""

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
        self._paths: list[Path] = [()]

    def may_unify(self, one: Sign, other: Sign) -> bool:
        paths = self._paths
        if len(one.types) < len(paths):
            one.types += map(one.type_at, paths[len(one.types) :])
        if len(other.types) < len(paths):
            other.types += map(other.type_at, paths[len(other.types) :])
        return all(map(self._meets.__getitem__, zip(one.types, other.types, strict=False)))

    def unified(self, daughter: Sign, sign: Sign) -> Workspace | None:
        """A copy of the daughter's rule with the sign in its place, or None if it does not fit."""
        if not self.may_unify(daughter, sign):
            return None
        result = daughter.workspace.copy()
        try:
            result.unify(daughter.node, sign.workspace)
        except (WorkspaceError, BrokenError):
            if len(self._paths) < _MOST_PATHS:
                self._paths += islice(self._clashes(daughter, sign), 1)
            return None
        return result

    def nearest(self, daughter: Sign, signs: Sequence[Sign]) -> Sign:
        """The sign that clashes with the daughter at the fewest paths."""

        def roughly(sign: Sign) -> int:
            self.may_unify(daughter, sign)
            return sum(not self._meets[p] for p in zip(daughter.types, sign.types, strict=False))

        likeliest = nsmallest(_MOST_COMPARED, signs, key=roughly)
        return min(likeliest, key=lambda sign: len(list(self._clashes(daughter, sign))))

    def _clashes(self, one: Sign, other: Sign) -> Iterator[Path]:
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
