"""What a structure already says, and whether two structures say the same."""

from __future__ import annotations

from typing import NamedTuple

from typeind.core.structure import Path
from typeind.core.workspace import Workspace


class Fact(NamedTuple):
    """The path has this type, or shares its node with that other path."""

    path: Path
    value: str | Path

    def __str__(self) -> str:
        value = self.value if isinstance(self.value, str) else f"= {'.'.join(self.value)}"
        return f"{'.'.join(self.path)} {value}"

    @property
    def paths(self) -> tuple[Path, ...]:
        return (self.path,) if isinstance(self.value, str) else (self.path, self.value)


def reach(workspace: Workspace, path: Path) -> int | None:
    """The node at a path that the structure has. Nodes are opened, but nothing new is said."""
    node = 0
    for feature in path:
        if feature not in workspace.system.features_of(workspace.type_of(node)):
            return None
        node = workspace.follow(node, feature)
    return workspace.find(node)


def holds(workspace: Workspace, fact: Fact) -> bool:
    node = reach(workspace, fact.path)
    if node is None:
        return False
    if isinstance(fact.value, str):
        return fact.value in workspace.system.hierarchy.ancestors[workspace.types[node]]
    return reach(workspace, fact.value) == workspace.find(node)


def assume(workspace: Workspace, fact: Fact) -> None:
    node = workspace.follow_path(fact.path)
    if isinstance(fact.value, str):
        workspace.constrain(node, fact.value)
    else:
        workspace.equate(node, workspace.follow_path(fact.value))


def are_alike(one: Workspace, other: Workspace) -> bool:
    """Do they have the same types and sharing below their roots?

    The roots must have the same features. Where neither structure says more than a node's type,
    the comparison stops, so across two grammars it proves something once every type has passed.
    """
    one, other = one.copy(), other.copy()
    images, taken = {0: 0}, {0}
    stack = [(0, 0)]
    while stack:
        node, image = stack.pop()
        for feature in (one.arcs[node] or {}) | (other.arcs[image] or {}):
            value = one.find(one.follow(node, feature))
            twin = other.find(other.follow(image, feature))
            if value in images:
                if images[value] != twin:
                    return False
            elif twin in taken or one.types[value] != other.types[twin]:
                return False
            else:
                images[value] = twin
                taken.add(twin)
                if one.arcs[value] or other.arcs[twin]:
                    stack.append((value, twin))
    return True
