"""Descriptions: what the notation says of a structure, before anything is unified.

A description is a conjunction of terms. Lists and dotted paths are spelled out as plain arcs, so
`[ A.B x, C < #1 > ]` is

    [("A", [("B", ["x"])]), ("C", [("FIRST", [Tag("1")]), ("REST", [Mark.NULL])])]
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import TypeAlias

from typeind.core.structure import FIRST, LAST, LIST, REST, Mark, Path, Structure


@dataclass(frozen=True, slots=True)
class Tag:
    """Nodes with the same tag are one node."""

    name: str


@dataclass(frozen=True, slots=True)
class Slot:
    """The place of a string; `index` points into the strings that go with the description."""

    index: int


class Regex(str):
    """A `^pattern$` in the place of a string."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class Default:
    """What holds unless something more specific says otherwise."""

    description: Description
    persistence: str = "l"


Term: TypeAlias = "str | Mark | Tag | Slot | Default | tuple[str, Description]"
Description: TypeAlias = "list[Term]"


@dataclass(frozen=True)
class ListNotation:
    """What `< >` and `<! !>` stand for. The defaults are those of untyped structures."""

    first: str = FIRST
    rest: str = REST
    items: str = LIST
    last: str = LAST
    null: str | Mark = Mark.NULL
    open_list: str | Mark = Mark.OPEN_LIST

    def chain(self, items: list[Description], tail: Description) -> Description:
        """The list of `items` that goes on as `tail`."""
        for item in reversed(items):
            tail = [(self.first, item), (self.rest, tail)]
        return tail


def nest(path: Path, value: Description) -> Description:
    """A description that has `value` at `path`."""
    for feature in reversed(path):
        value = [(feature, value)]
    return value


def terms_of(description: Description) -> Iterator[Term]:
    """Every term, at any depth."""
    stack = [description]
    while stack:
        for term in stack.pop():
            yield term
            if isinstance(term, tuple):
                stack.append(term[1])
            elif isinstance(term, Default):
                stack.append(term.description)


def rewrite(description: Description, replace: Callable[[Term], Description]) -> Description:
    """A copy in which each term but the arcs has given way to what `replace` makes of it."""
    result: Description = []
    stack = [(result, description)]
    while stack:
        copy, terms = stack.pop()
        for term in terms:
            if isinstance(term, tuple):
                inner: Description = []
                copy.append((term[0], inner))
                stack.append((inner, term[1]))
            else:
                copy += replace(term)
    return result


def describe(structure: Structure, order: Callable[[str], int] | None = None) -> Description:
    """A description of the structure. A shared node is spelled out at its shortest path."""
    shared = structure.shared_nodes()
    slots = {node: Slot(index) for index, node in enumerate(structure.string_nodes)}
    descriptions: dict[int, Description] = {0: []}
    reached = [0]
    for node in reached:
        terms, label = descriptions[node], structure.labels[node]
        if label is not None:
            terms.append(slots.get(node, label))
        arcs = structure.arcs[node]
        for feature, value in sorted(arcs, key=lambda arc: order(arc[0])) if order else arcs:
            inner: Description = [Tag(f"!{value}")] if value in shared else []
            terms.append((feature, inner))
            if descriptions.setdefault(value, inner) is inner:
                reached.append(value)
    return descriptions[0]


def statements_of(description: Description) -> Iterator[tuple[Path, str | Mark | Path]]:
    """Each type with its path, and each later use of a tag as a pair of paths."""
    tagged: dict[Tag, Path] = {}
    waiting: list[tuple[Path, Description]] = [((), description)]
    for path, terms in waiting:
        for term in terms:
            if isinstance(term, tuple):
                waiting.append(((*path, term[0]), term[1]))
            elif isinstance(term, str | Mark):
                yield path, term
            elif isinstance(term, Tag) and tagged.setdefault(term, path) != path:
                yield tagged[term], path


def count_statements(description: Description) -> int:
    """Parents named, plus values written, plus each use of a tag after its first."""
    terms = [term for term in terms_of(description) if not isinstance(term, tuple | Default)]
    tags = Counter(term for term in terms if isinstance(term, Tag))
    return len(terms) - len(tags)
