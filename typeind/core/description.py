"""Descriptions: what the notation says of a structure, before anything is unified.

A description is a conjunction of terms. Lists and dotted paths are spelled out as plain arcs, so
`[ A.B x, C < #1 > ]` is

    [("A", [("B", ["x"])]), ("C", [("FIRST", [Tag("1")]), ("REST", [Mark.NULL])])]
"""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

from typeind.core.labels import FIRST, LAST, LIST, REST, Mark, Path, is_literal, text_of


@dataclass(frozen=True, slots=True)
class Tag:
    """Nodes with the same tag are one node."""

    name: str

    @classmethod
    def numbered(cls, number: int | str) -> Tag:
        """A tag that differs from all written ones. The writer names it after its feature."""
        return cls(f"!{number}")

    @property
    def is_written(self) -> bool:
        return self.name[0] != "!"


@dataclass(frozen=True, slots=True)
class Slot:
    """The place of a string; `index` points into the strings that go with the description."""

    index: int


@dataclass(frozen=True, slots=True)
class Default:
    """What holds unless something more specific says otherwise."""

    description: Description
    persistence: str = "l"


Term: TypeAlias = "str | Mark | Tag | Slot | Default | tuple[str, Description]"
Description: TypeAlias = "list[Term]"

_NOTHING: Sequence[Term | None] = (None,)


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


def leaves(
    description: Description, start: Path = (), *, as_written: bool = False
) -> Iterator[tuple[Path, Term | None]]:
    """Each term but the arcs, with its path: the shortest first, or `as_written`.

    None stands for an empty description, `[ ]`.
    """
    waiting = deque([(start, term) for term in description or _NOTHING])
    while waiting:
        path, term = waiting.popleft()
        if not isinstance(term, tuple):
            yield path, term
            continue
        path = (*path, term[0])
        inner = [(path, own) for own in term[1] or _NOTHING]
        waiting.extendleft(reversed(inner)) if as_written else waiting.extend(inner)


def with_slots(description: Description) -> tuple[Description, list[Slot | str]]:
    """A copy for the writer, with a new slot for each literal or slot; and what fills each."""
    fillers: list[Slot | str] = []

    def set_aside(term: Term) -> Description:
        if isinstance(term, Slot) or (isinstance(term, str) and is_literal(term)):
            fillers.append(term if isinstance(term, Slot) else text_of(term))
            return [Slot(len(fillers) - 1)]
        return [term]

    return rewrite(description, set_aside), fillers


def count_statements(description: Description) -> int:
    """Parents named, plus values written, plus each use of a tag after its first."""
    terms = [term for term in terms_of(description) if not isinstance(term, tuple | Default)]
    tags = Counter(term for term in terms if isinstance(term, Tag))
    return len(terms) - len(tags)


class Part(NamedTuple):
    """A definition's or an addendum's description, with the types that fill its slots."""

    description: Description
    literals: Sequence[str] = ()
