"""What lint reports, and what its checks share."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from typeind.core import Definition, Fact, Grammar, children_of, count_statements
from typeind.maintenance.revisions import DefinitionKind, Revision, revisions_of, value_types
from typeind.parsing import Feeding


@dataclass(frozen=True)
class Finding:
    """Something needless in a definition, and how to mend it."""

    code: str
    file: str
    line: int
    name: str
    """The type, entry or rule that is defined there."""
    message: str
    fix: str
    weight: int
    """The statements that the fix saves, or for `costly-parent` the glbs."""
    related: tuple[str, ...] = ()
    """The other types or entries that it is about."""


def finding(
    code: str,
    definition: Definition,
    message: str,
    fix: str,
    weight: int,
    related: Sequence[str] = (),
) -> Finding:
    place = definition.place
    return Finding(code, place.file, place.line, definition.name, message, fix, weight, (*related,))


def listed(items: Sequence[object], most: int = 3) -> str:
    """The first few items, in words.

    >>> listed("ab"), listed("abcde")
    ('a and b', 'a, b, c and 2 more')
    """
    words = list(map(str, items[:most]))
    *others, last = [*words, f"{len(items) - most:,} more"] if len(items) > most else words
    return f"{', '.join(others)} and {last}" if others else last


def quoted(names: Sequence[str]) -> str:
    return listed([f"'{name}'" for name in names])


class GrammarIndex:
    """What several checks need to know of a grammar. Each part is worked out when first needed."""

    def __init__(self, grammar: Grammar, words_elsewhere: Callable[[], set[str]]) -> None:
        self.grammar = grammar
        self.hierarchy = grammar.hierarchy
        self.types = grammar.written.types
        self.words_elsewhere = words_elsewhere
        """The names in those files of the grammar's folder that were not read as TDL."""

    @cached_property
    def revisions(self) -> list[Revision]:
        return revisions_of(self.grammar)

    @cached_property
    def feeding(self) -> Feeding:
        return Feeding(self.grammar)

    @cached_property
    def values(self) -> set[str]:
        return value_types(self.grammar)

    @cached_property
    def children(self) -> dict[str, list[str]]:
        """In the order of the files, which decides between equally good subtypes."""
        parents = self.hierarchy.parents
        return children_of({name: parents[name] for name in (self.hierarchy.top, *self.types)})

    @cached_property
    def own_facts(self) -> dict[str, list[Fact[str]]]:
        """What each type says in its definition and addenda, as far as it could be moved."""
        facts: dict[str, list[Fact[str]]] = {name: [] for name in self.hierarchy.parents}
        for revision in self.revisions:
            if revision.kind in (DefinitionKind.TYPE, DefinitionKind.ADDENDUM):
                facts[revision.name] += revision.facts
        return facts

    def size(self, name: str) -> int:
        return sum(count_statements(part.description) for part in self.types[name])

    def spelled(self, name: str) -> str:
        return self.types[name][0].name if name in self.types else name
