"""What lint reports, and what its checks share."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath
from typing import Literal, TypeAlias

from typeind.core import Definition, Fact, Grammar, children_of, count_statements, terms_of
from typeind.errors import listed
from typeind.maintenance.inflection import InflectionFrame, inflection_frame
from typeind.maintenance.revisions import DefinitionKind, Revision, revisions_of, value_types
from typeind.maintenance.words import Words
from typeind.parsing import Feeding
from typeind.tdl import LEXICAL_RULES, RULES, library_files

Level: TypeAlias = Literal["bug", "advice", "minor"]

_HEADER_LENGTH = 1000


@dataclass(frozen=True)
class Finding:
    """Something wrong or needless in a definition, and how to mend it."""

    code: str
    file: str
    line: int
    name: str
    """The type, entry or rule that is defined there."""
    message: str
    fix: str
    weight: int
    """The statements that the fix saves; for `costly-parent` the glbs; for a bug, its evidence."""
    related: tuple[str, ...] = ()
    """The other types or entries that it is about."""
    level: Level = "bug"
    """A likely bug, advice on tidying, or something true that is seldom worth a change."""
    cause: str = ""
    """Findings of one code and level that name the same cause are shown as one."""


def finding(
    code: str,
    definition: Definition,
    message: str,
    fix: str,
    weight: int,
    related: Sequence[str] = (),
    *,
    level: Level = "bug",
    cause: str = "",
) -> Finding:
    file, line = definition.source.name, definition.place.line
    return Finding(
        code, file, line, definition.name, message, fix, weight, (*related,), level, cause
    )


def advice_if(is_worth_taking: bool) -> Level:
    return "advice" if is_worth_taking else "minor"


def where(other: Definition, seen_from: Definition) -> str:
    """The place of a second definition, for a message about the first."""
    if other.source.name == seen_from.source.name:
        return f"line {other.place.line}"
    return f"{PurePath(other.source.name).name}:{other.place.line}"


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
    def library(self) -> frozenset[str]:
        return library_files(self.grammar.written)

    @cached_property
    def inflection(self) -> InflectionFrame:
        return inflection_frame(self.grammar)

    @cached_property
    def words(self) -> Words:
        return Words(self.grammar)

    def is_generated(self, definition: Definition) -> bool:
        """Did the Grammar Matrix's customization system write this file? It repeats itself by
        design, and would undo any tidying."""
        return "customization system" in definition.source.text[:_HEADER_LENGTH]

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

    @cached_property
    def rules(self) -> list[Definition]:
        """Without the other instances, such as roots, labels and trigger rules."""
        instances = self.grammar.written.instances
        statuses = (instances.get(status, {}) for status in (RULES, LEXICAL_RULES))
        return [rule for named in statuses for rule in named.values()]

    @cached_property
    def feature_uses(self) -> Counter[str]:
        """How often each feature is written. Equal bodies count once."""
        bodies = {id(own.description): own.description for own in self.grammar.written.definitions}
        terms = (term for body in bodies.values() for term in terms_of(body))
        return Counter(term[0] for term in terms if isinstance(term, tuple))

    def size(self, name: str) -> int:
        return sum(count_statements(part.description) for part in self.types[name])

    def spelled(self, name: str) -> str:
        return self.types[name][0].name if name in self.types else name
