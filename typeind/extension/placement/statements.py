"""What a word or an entry says, one path at a time, and how that meets a type's constraint."""

from __future__ import annotations

from collections.abc import Iterable, Iterator

from typeind.core import (
    Description,
    Fact,
    Mark,
    Slot,
    Workspace,
    describe_facts,
    facts_of,
    unified,
    with_slots,
)

Statement = Fact[str | Slot]
Statements = tuple[Statement, ...]


def stated_in(description: Description) -> Iterator[Statement]:
    """The hard statements below the root, in the order in which they are written."""
    for path, value in facts_of(description, as_written=True):
        if not isinstance(value, Mark) and (path or isinstance(value, tuple)):
            yield Fact(path, value)


def describe(
    parents: Iterable[str], stated: Iterable[Statement]
) -> tuple[Description, list[Slot | str]]:
    """A description for the writer, and for each of its slots the word's slot or a fixed text."""
    return with_slots(describe_facts([*(Fact((), parent) for parent in parents), *stated]))


def fitted(work: Workspace, stated: Iterable[Statement]) -> Workspace | None:
    """As `unified`, but the root must keep its type."""
    result = unified(work, stated)
    return result if result and result.types[0] == work.types[0] else None
