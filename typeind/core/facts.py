"""Facts: the smallest things that can be said of a structure.

`[ AGR #1 & [ NUM sg ], SUBJ.AGR #1 ]` comes to two facts, `AGR.NUM sg` and `AGR = SUBJ.AGR`. This
module takes structures and descriptions apart into facts, puts facts together as a description,
and tests facts against a typed structure.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Iterator, Mapping, Sequence
from typing import Generic, NamedTuple, TypeVar

from typeind.core.description import Default, Description, Part, Slot, Tag, leaves, nest
from typeind.core.forest import Forest
from typeind.core.labels import Label, Mark, Path, conjuncts, is_glb, stand_in
from typeind.core.unification import BrokenError, Workspace, WorkspaceError
from typeind.fca import Partition

_Value = TypeVar("_Value", bound=Label | Slot, covariant=True)
_Type = TypeVar("_Type", bound=str | Slot)

_NO_VALUES = frozenset([None, Mark.STRING, Mark.OPEN_LIST])
_MOST_TO_PRUNE = 12
"""A bound on effort, not fitted to data: testing each fact against the others is quadratic."""


class Fact(NamedTuple, Generic[_Value]):
    """The path has this value, or shares its node with that other path; with None, it exists.

    In a `Fact[str]` the value is a type, in a `Fact[Label]` any label, and in a
    `Fact[str | Slot]` it may also be one of an entry's own strings.
    """

    path: Path
    value: _Value | Path

    def __str__(self) -> str:
        value = self.value
        if isinstance(value, tuple):
            return f"{'.'.join(self.path)} = {'.'.join(value)}"
        return f"{'.'.join(self.path)} {'a string' if isinstance(value, Slot) else value}"

    @property
    def attribute(self) -> str:
        """Its name in a formal context: `AGR.NUM:sg` or `AGR=SUBJ.AGR`."""
        path, value = ".".join(self.path), self.value
        if isinstance(value, tuple):
            return f"{path}={'.'.join(value)}"
        if value is None:
            return path
        return f"{path}:{'< >' if value is Mark.NULL else value}" if path else str(value)

    @property
    def is_equation(self) -> bool:
        return isinstance(self.value, tuple)

    @property
    def paths(self) -> tuple[Path, ...]:
        return (self.path, self.value) if isinstance(self.value, tuple) else (self.path,)

    def is_within(self, path: Path) -> bool:
        """Is it all about the value of a path, which is not the root?"""
        return bool(path) and all(own[: len(path)] == path for own in self.paths)

    def with_paths(self, change: Callable[[Path], Path]) -> Fact[_Value]:
        value = self.value
        return Fact(change(self.path), change(value) if isinstance(value, tuple) else value)


def flatten(
    forest: Forest, root: int, opaque: Container[int] = ()
) -> Iterator[tuple[Fact[Label], int | tuple[int, str]]]:
    """Each value at its shortest path, and an equation for each further arc into a node.

    With each fact comes its node, or its arc as (mother, feature). Strings are no facts, and nor
    is anything in an `opaque` node.
    """
    paths: dict[int, Path] = {root: ()}
    reached, labels, arcs = [root], forest.labels, forest.arcs
    for node in reached:
        if node in opaque:
            continue
        path, label = paths[node], labels[node]
        if label not in _NO_VALUES:
            yield Fact(path, label), node
        for feature, value in arcs[node].items():
            if value in paths:
                yield Fact(paths[value], (*path, feature)), (node, feature)
            else:
                paths[value] = (*path, feature)
                reached.append(value)


def facts_of(
    description: Description, *, as_written: bool = False
) -> Iterator[Fact[str | Mark | Slot]]:
    """The hard facts, shortest path first or `as_written`. A parent is a fact about the root."""
    tagged: dict[Tag, Path] = {}
    for path, term in leaves(description, as_written=as_written):
        if isinstance(term, Tag):
            if tagged.setdefault(term, path) != path:
                yield Fact(tagged[term], path)
        elif isinstance(term, str | Mark | Slot):
            yield Fact(path, term)


def canonical_facts(part: Part, top: str, renamed: Mapping[str, str]) -> set[tuple[Fact[str], str]]:
    """All that a definition says, with features `renamed`, in a form that layout has no effect on.

    With each fact comes its persistence if it is a default, and otherwise the empty string.
    """
    found: set[tuple[Fact[str], str]] = set()
    tagged: dict[tuple[Tag, str], set[Path]] = {}
    waiting: list[tuple[Path, Description, str]] = [((), part.description, "")]
    for start, description, persistence in waiting:
        for own, term in leaves(description, start):
            path = tuple(renamed.get(f, f) for f in own) if renamed else own
            if isinstance(term, Default):
                waiting.append((own, term.description, term.persistence))
            elif isinstance(term, Tag):
                tagged.setdefault((term, persistence), set()).add(path)
            else:
                type_ = part.literals[term.index] if isinstance(term, Slot) else str(term or top)
                found.add((Fact(path, type_), persistence))
    for (_, persistence), paths in tagged.items():
        first, *others = sorted(paths, key=lambda path: (len(path), path))
        values: Sequence[str | Path] = others or [top]
        found.update((Fact(first, value), persistence) for value in values)
    return found


def describe_facts(facts: Iterable[Fact[Label | Slot]]) -> Description:
    """A description that says these facts, in their order. Paths that are equated get one tag.

    >>> from typeind.core.notation import Writer
    >>> pairs = [Fact((a,), (b,)) for a, b in ("AB", "CD", "BC")]
    >>> " ".join(Writer().value(describe_facts(pairs)).fill(()).split())
    '[ A #a, B #a, C #a, D #a ]'
    """
    facts = list(facts)
    shared: Partition[Path] = Partition()
    for fact in facts:
        shared.unite(fact.paths)
    untagged = {path for fact in facts if fact.is_equation for path in fact.paths}
    tags: dict[Path, Tag] = {}
    description: Description = []
    for path, value in facts:
        if isinstance(value, tuple):
            tag = tags.setdefault(shared.find(path), Tag.numbered(len(tags)))
            description += [t for end in (path, value) if end in untagged for t in nest(end, [tag])]
            untagged -= {path, value}
        elif isinstance(value, str):
            description += nest(path, [*conjuncts(value)])
        else:
            description += nest(path, [] if value is None else [value])
    return description


def type_of(value: str | Slot) -> str:
    return stand_in(value.index) if isinstance(value, Slot) else value


def holds(workspace: Workspace, fact: Fact[str | Slot]) -> bool:
    node, value = workspace.reach(fact.path), fact.value
    if node is None:
        return False
    if isinstance(value, tuple):
        return workspace.reach(value) == workspace.find(node)
    hierarchy, found, wanted = workspace.system.hierarchy, workspace.types[node], type_of(value)
    if is_glb(wanted):
        return hierarchy.is_below(found, wanted)
    return wanted in hierarchy.ancestors[found]


def assume(workspace: Workspace, fact: Fact[str | Slot]) -> None:
    """Add a fact. Raises `WorkspaceError`, which spoils the workspace."""
    node = workspace.follow_path(fact.path)
    if isinstance(fact.value, tuple):
        workspace.equate(node, workspace.follow_path(fact.value))
    else:
        workspace.constrain(node, type_of(fact.value))


def unified(workspace: Workspace, facts: Iterable[Fact[str | Slot]]) -> Workspace | None:
    """A copy that has the facts, if they are consistent with it."""
    result = workspace.copy()
    try:
        for fact in facts:
            assume(result, fact)
        result.check_acyclic()
    except (WorkspaceError, BrokenError):
        return None
    return result


def without_implied(workspace: Workspace, facts: Sequence[Fact[_Type]]) -> list[Fact[_Type]]:
    """Those of some consistent facts that follow neither from the workspace nor from the others."""
    growing, needed = workspace.copy(), []
    for fact in sorted(facts, key=lambda fact: not fact.is_equation):
        if not holds(growing, fact):
            assume(growing, fact)
            needed.append(fact)
    for fact in needed[:-1] if len(needed) <= _MOST_TO_PRUNE else ():
        others = [other for other in needed if other != fact]
        if (without := unified(workspace, others)) and holds(without, fact):
            needed = others
    return needed
