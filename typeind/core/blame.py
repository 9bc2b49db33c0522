"""Say why a unification failed, and where the clashing values came from."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from typeind.core.entailment import reach
from typeind.core.hierarchy import is_literal
from typeind.core.structure import Path, dotted
from typeind.core.system import SelfEmbeddingError
from typeind.core.workspace import ClashError, FeatureClashError, UnificationError, Workspace

_MOST_PATHS = 50


def explain(error: UnificationError | SelfEmbeddingError, name: str) -> str:
    """A message about the definition of `name`."""
    if isinstance(error, SelfEmbeddingError):
        chain = " > ".join(error.chain)
        return f"the type '{name}' occurs in its own constraint: {chain}"
    paths = [p for node in error.nodes for p in islice(_paths(error.workspace, node), _MOST_PATHS)]
    where = dotted(paths[0] if paths else ())
    if not isinstance(error, ClashError):
        return f"in '{name}': the structure is cyclic: the value of {where} contains itself"
    first, second = (
        f"{_quoted(value)} (from '{_origin(error.workspace, paths, value) or name}')"
        for value in error.types
    )
    if isinstance(error, FeatureClashError):
        return (
            f"in '{name}', at {where}: {first} cannot have the feature {error.feature}, "
            f"which '{error.types[1]}' introduces"
        )
    if paths == [()]:
        return f"in '{name}': {' and '.join(map(_quoted, error.types))} do not unify"
    return f"in '{name}', at {where}: {first} and {second} do not unify"


def _quoted(type_: str) -> str:
    return type_ if is_literal(type_) else f"'{type_}'"


def _paths(workspace: Workspace, node: int) -> Iterator[Path]:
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


def _origin(workspace: Workspace, paths: Sequence[Path], value: str) -> str | None:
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
        found = reach(constraint, rest)
        if found is not None and hierarchy.is_below(constraint.types[found], value):
            return type_
    return None
