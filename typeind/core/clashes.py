"""Why a unification failed: the path, the two values, and the types that they come from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from typeind.core.hints import path_between
from typeind.core.labels import Path, dotted, is_literal
from typeind.core.structure import cyclic
from typeind.core.unification import (
    ClashError,
    FeatureClashError,
    SelfEmbeddingError,
    Workspace,
    WorkspaceError,
)
from typeind.errors import UnificationError

_MOST_PATHS = 50
"""Sharing can give a node exponentially many paths. Chosen by judgement."""


def explain(error: WorkspaceError | SelfEmbeddingError, name: str = "") -> UnificationError:
    """The failure in a user's terms. `name` is that of the definition at fault, if there is one."""
    if isinstance(error, SelfEmbeddingError):
        chain = " > ".join(error.chain)
        return UnificationError(f"the type '{name}' occurs in its own constraint: {chain}")
    paths = [
        p for node in error.nodes for p in islice(paths_to(error.workspace, node), _MOST_PATHS)
    ]
    path, within = paths[0] if paths else (), [f"in '{name}'"] * bool(name)
    if not isinstance(error, ClashError):
        return UnificationError(": ".join([*within, str(cyclic(path))]), path)
    origins = [origin_of(error.workspace, paths, value) or name for value in error.types]
    first, second = (
        _quoted(value) + f" (from '{origin}')" * bool(origin)
        for value, origin in zip(error.types, origins, strict=True)
    )
    where, cause = [*within, f"at {dotted(path)}"], f"{first} and {second} do not unify"
    if isinstance(error, FeatureClashError):
        cause = (
            f"{first} cannot have the feature {error.feature}, which '{error.types[1]}' introduces"
        )
        system = error.workspace.system
        if way := path_between(*error.types, system.hierarchy, system.introducers, system.parts):
            cause += f"; did you mean {dotted((*path, *way, error.feature))}?"
    elif paths == [()]:
        where, cause = within or where, f"{' and '.join(map(_quoted, error.types))} do not unify"
    return UnificationError(f"{', '.join(where)}: {cause}", path, error.types)


def _quoted(type_: str) -> str:
    return type_ if is_literal(type_) else f"'{type_}'"


def paths_to(workspace: Workspace, node: int) -> Iterator[Path]:
    """Paths to a node, shortest first."""
    mothers: dict[int, list[tuple[int, str]]] = {}
    for mother, feature, value in workspace.open_arcs():
        mothers.setdefault(value, []).append((mother, feature))
    routes: list[tuple[int, Path]] = [(workspace.find(node), ())]
    for reached, path in routes:
        if reached == 0:
            yield path
        elif len(routes) < _MOST_PATHS * len(workspace.types):
            routes += [(mother, (f, *path)) for mother, f in mothers.get(reached, ())]


def origin_of(workspace: Workspace, paths: Sequence[Path], value: str) -> str | None:
    """The most general type, on the way to the clash, whose own constraint has the value there."""
    system, hierarchy = workspace.system, workspace.system.hierarchy
    suspects: list[tuple[int, int, str, Path]] = []
    for path in paths:
        node = 0
        for depth, feature in enumerate(path):
            above = hierarchy.ancestors[workspace.types[node]] & system.constraints.keys()
            suspects += [(-depth, hierarchy.rank[t], t, path[depth:]) for t in above]
            node = workspace.find((workspace.arcs[node] or {})[feature])
    for _, _, type_, rest in sorted(suspects):
        constraint = system.constraints[type_].copy()
        found = constraint.reach(rest)
        if found is not None and hierarchy.is_below(constraint.types[found], value):
            return type_
    return None
