"""Unify signs, after a quick check (Kiefer, Krieger, Carroll & Malouf 1999).

Most unifications fail, and nearly always at one of a few paths. The quick check compares the types
at those paths first. It needs no training: each failure that it lets through teaches it a path.
"""

from __future__ import annotations

from typeind.core import BrokenError, Path, TypeSystem, Workspace, WorkspaceError, explain
from typeind.errors import UnificationError

_MOST_PATHS = 60
"""Each path costs time for every sign, and later ones catch few failures. Chosen by judgement."""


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
            if len(self._paths) < _MOST_PATHS and (path := self._clash(daughter, sign)):
                self._paths.append(path)
            return None
        return result

    def distance(self, one: Sign, other: Sign) -> int:
        """At how many of the paths the types clash."""
        self.may_unify(one, other)
        return sum(not self._meets[pair] for pair in zip(one.types, other.types, strict=False))

    def _clash(self, one: Sign, other: Sign) -> Path:
        """The shortest path at which the types clash even before anything is shared, if any."""
        waiting: list[tuple[Path, Workspace, int, Workspace, int]]
        waiting = [((), one.workspace, one.node, other.workspace, other.node)]
        seen = set()
        for path, left, node, right, twin in waiting:
            if not self._meets[left.types[node], right.types[twin]]:
                return path
            if (pair := (id(left), node, id(right), twin)) not in seen:
                seen.add(pair)
                for feature in (left.arcs[node] or {}) | (right.arcs[twin] or {}):
                    values = *left.peek(node, feature), *right.peek(twin, feature)
                    waiting.append(((*path, feature), *values))
        return ()
