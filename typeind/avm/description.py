"""Descriptions: what the notation says of a structure, before anything is unified.

A description is a conjunction of terms. Lists and dotted paths are spelled out as plain arcs, so
`[ A.B x, C < #1 > ]` is

    [("A", [("B", ["x"])]), ("C", [("FIRST", [Tag("1")]), ("REST", [Mark.NULL])])]
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TypeAlias

from typeind.avm.structure import FIRST, LAST, LIST, REST, Mark, Path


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


def count_statements(description: Description) -> int:
    """Parents named, plus values written, plus each use of a tag after its first."""
    terms = [term for term in terms_of(description) if not isinstance(term, tuple | Default)]
    tags = Counter(term for term in terms if isinstance(term, Tag))
    return len(terms) - len(tags)
