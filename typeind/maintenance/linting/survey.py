"""What several checks need to know of a grammar."""

from __future__ import annotations

from collections.abc import Callable
from functools import cached_property

from typeind.core import Fact, Grammar, count_statements
from typeind.maintenance.refactoring.drafts import Draft, Role, drafts_of
from typeind.maintenance.refactoring.usage import value_types


class Survey:
    def __init__(self, grammar: Grammar, words_elsewhere: Callable[[], set[str]]) -> None:
        self.grammar = grammar
        self.hierarchy = grammar.hierarchy
        self.types = grammar.written.types
        self.words_elsewhere = words_elsewhere
        """The names in those files of the grammar's folder that were not read as TDL."""

    @cached_property
    def drafts(self) -> list[Draft]:
        return drafts_of(self.grammar)

    @cached_property
    def values(self) -> set[str]:
        return value_types(self.grammar)

    @cached_property
    def children(self) -> dict[str, list[str]]:
        children: dict[str, list[str]] = {name: [] for name in self.hierarchy.parents}
        for name in self.types:
            for parent in self.hierarchy.parents[name]:
                children[parent].append(name)
        return children

    @cached_property
    def own_facts(self) -> dict[str, list[Fact[str]]]:
        """What each type says in its definition and addenda, as far as it could be moved."""
        facts: dict[str, list[Fact[str]]] = {name: [] for name in self.hierarchy.parents}
        for draft in self.drafts:
            if draft.role in (Role.TYPE, Role.ADDENDUM):
                facts[draft.name] += draft.facts
        return facts

    def size(self, name: str) -> int:
        return sum(count_statements(part.description) for part in self.types[name])

    def spelled(self, name: str) -> str:
        return self.types[name][0].name if name in self.types else name
