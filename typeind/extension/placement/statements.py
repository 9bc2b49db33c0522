"""What a word or an entry says, one path at a time, and how that meets a type's constraint."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import NamedTuple

from typeind.core.description import Description, Slot, Tag, Term, nest
from typeind.core.entailment import reach
from typeind.core.hierarchy import is_literal, text_of
from typeind.core.structure import Path, dotted
from typeind.core.system import BrokenError
from typeind.core.workspace import UnificationError, Workspace

_MOST_TO_PRUNE = 12


class Statement(NamedTuple):
    """The path has a type, or one of the word's strings, or the same node as another path."""

    path: Path
    value: str | Slot | Path

    def is_within(self, holder: Path) -> bool:
        paths = [self.path, self.value] if isinstance(self.value, tuple) else [self.path]
        return bool(holder) and all(path[: len(holder)] == holder for path in paths)

    def with_paths(self, change: Callable[[Path], Path]) -> Statement:
        value = self.value
        return Statement(change(self.path), change(value) if isinstance(value, tuple) else value)

    def __str__(self) -> str:
        value = self.value
        if isinstance(value, tuple):
            return f"{dotted(self.path)} = {dotted(value)}"
        return f"{dotted(self.path)} {'a string' if isinstance(value, Slot) else value}"


Statements = tuple[Statement, ...]


def type_of(value: str | Slot) -> str:
    """A slot's type is a stand-in that unifies with no other string, as `Template` expects."""
    return f'"{value.index}' if isinstance(value, Slot) else value


def stated_in(description: Description) -> Iterator[Statement]:
    """The hard statements below the root, in the order in which they are written."""
    tagged: dict[Tag, Path] = {}
    stack: list[tuple[Path, Term]] = [((), term) for term in reversed(description)]
    while stack:
        path, term = stack.pop()
        if isinstance(term, tuple):
            stack += [((*path, term[0]), inner) for inner in reversed(term[1])]
        elif isinstance(term, Tag) and tagged.setdefault(term, path) != path:
            yield Statement(tagged[term], path)
        elif isinstance(term, str | Slot) and path:
            yield Statement(path, term)


def describe(
    parents: Iterable[str], stated: Iterable[Statement]
) -> tuple[Description, list[Slot | str]]:
    """A description for the writer, and for each of its slots the word's slot or a fixed text."""
    description: Description = [part for parent in parents for part in parent.split("&")]
    fillers: list[Slot | str] = []
    tags: dict[Path, Tag] = {}
    for path, value in stated:
        if isinstance(value, tuple):
            tag = tags.get(path) or tags.get(value) or Tag(f"!{len(description)}")
            tags[path] = tags[value] = tag
            description += [*nest(path, [tag]), *nest(value, [tag])]
        elif isinstance(value, Slot) or is_literal(value):
            description += nest(path, [Slot(len(fillers))])
            fillers.append(value if isinstance(value, Slot) else text_of(value))
        else:
            description += nest(path, [*value.split("&")])
    return description, fillers


def add_to(work: Workspace, statement: Statement) -> None:
    """Raises `UnificationError`, which spoils the workspace."""
    node = work.follow_path(statement.path)
    if isinstance(statement.value, tuple):
        work.equate(node, work.follow_path(statement.value))
        work.check_acyclic()
    else:
        work.constrain(node, type_of(statement.value))


def unified(work: Workspace, stated: Iterable[Statement]) -> Workspace | None:
    """A copy that has the statements, if they are consistent with it."""
    result = work.copy()
    try:
        for statement in stated:
            add_to(result, statement)
    except (UnificationError, BrokenError):
        return None
    return result


def fitted(work: Workspace, stated: Iterable[Statement]) -> Workspace | None:
    """As `unified`, but the root must keep its type."""
    result = unified(work, stated)
    return result if result and result.types[0] == work.types[0] else None


def holds(work: Workspace, statement: Statement) -> bool:
    node, value = reach(work, statement.path), statement.value
    if node is None:
        return False
    if isinstance(value, tuple):
        return reach(work, value) == work.find(node)
    return work.system.hierarchy.is_below(work.type_of(node), type_of(value))


def beyond(work: Workspace, stated: Sequence[Statement]) -> list[Statement]:
    """Those of some consistent statements that follow neither from `work` nor from the others."""
    growing, needed = work.copy(), []
    for statement in sorted(stated, key=lambda s: not isinstance(s.value, tuple)):
        if not holds(growing, statement):
            add_to(growing, statement)
            needed.append(statement)
    for statement in needed[:-1] if len(needed) <= _MOST_TO_PRUNE else ():
        others = [other for other in needed if other != statement]
        if (without := unified(work, others)) and holds(without, statement):
            needed = others
    return needed
