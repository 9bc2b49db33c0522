"""A grammar as it is written."""

from __future__ import annotations

import pathlib
import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, TypeAlias

from typeind.core.affixes import Spelling
from typeind.core.description import (
    Default,
    Description,
    ListNotation,
    Part,
    Slot,
    Tag,
    Term,
    rewrite,
)
from typeind.core.labels import FIRST, LAST, LIST, REST, Path, literal
from typeind.errors import Place, Problem, Source

Engine: TypeAlias = Literal["lkb", "ace"]


@dataclass(frozen=True)
class Settings:
    """The names that TDL leaves to each grammar. The defaults are the Grammar Matrix's."""

    top: str = "*top*"
    string: str = "string"
    list: str = "list"
    null: str = "null"
    diff_list: str = "diff-list"
    first: str = FIRST
    rest: str = REST
    items: str = LIST
    last: str = LAST
    orth: Path | None = None

    @property
    def lists(self) -> ListNotation:
        return ListNotation(self.first, self.rest, self.items, self.last, self.null, self.list)

    @property
    def list_features(self) -> dict[str, str]:
        """The grammar's own feature for each of FIRST, REST, LIST and LAST."""
        return {FIRST: self.first, REST: self.rest, LIST: self.items, LAST: self.last}


class Parameter(NamedTuple):
    """What a script or a configuration sets for parsing, such as the roots."""

    words: tuple[str, ...]
    """Symbols in lower case, strings as written, files as paths. Lisp's NIL is no words."""
    place: Place


class Definition(NamedTuple):
    """A type, an addendum, an entry or a rule. Equal bodies share one `description` object."""

    name: str
    description: Description
    strings: Sequence[str]
    source: Source
    start: int
    end: int
    """Where the next statement starts."""
    docstrings: tuple[str, ...] = ()
    is_malformed: bool = False
    """The body has a syntax error; the description holds what could be made out."""
    lacks_parents: bool = False
    """The syntax error may hide some of its parents."""
    addenda: tuple[Definition, ...] = ()
    """Those of an entry or a rule, which ACE allows. `description` and `strings` include theirs."""

    def with_addendum(self, addendum: Definition) -> Definition:
        def set_apart(term: Term) -> Description:
            if isinstance(term, Default):
                return [Default(rewrite(term.description, set_apart), term.persistence)]
            if isinstance(term, Slot):
                return [Slot(term.index + len(self.strings))]
            return [Tag(f"{term.name}+{len(self.addenda)}") if isinstance(term, Tag) else term]

        return self._replace(
            description=[*self.description, *rewrite(addendum.description, set_apart)],
            strings=[*self.strings, *addendum.strings],
            is_malformed=self.is_malformed or addendum.is_malformed,
            addenda=(*self.addenda, addendum),
        )

    @property
    def text(self) -> str:
        """As the file has it, with the comments that follow."""
        return self.source.text[self.start : self.end]

    @property
    def place(self) -> Place:
        return self.source.place(self.start)

    def place_of(self, name: str) -> Place:
        """Where the body first has a type or feature, or else the definition's own place."""
        skipped = r';[^\n]*|#\|.*?\|#|""".*?"""|"(?:[^"\\]|\\.)*"'
        word = rf"(?<=[\s\[<,&.=+!])({re.escape(name)})(?![^\s\[\]<>,&.!;])"
        found = re.compile(f"{skipped}|{word}", re.I | re.S).finditer(
            self.source.text, self.start + len(self.name), self.end
        )
        offset = next((use.start() for use in found if use[1]), None)
        if offset is None and self.addenda:
            return self.addenda[-1]._replace(addenda=self.addenda[:-1]).place_of(name)
        return self.source.place(self.start if offset is None else offset)

    @property
    def parents(self) -> list[str]:
        return [term for term in self.description if isinstance(term, str)]

    @property
    def part(self) -> Part:
        return Part(self.description, [literal(text) for text in self.strings])


@dataclass
class WrittenGrammar:
    """Everything that the files say, by lower-case name, before any of it is checked."""

    settings: Settings
    types: dict[str, list[Definition]] = field(default_factory=dict)
    """Each type's definition, then its addenda."""
    entries: dict[str, Definition] = field(default_factory=dict)
    instances: dict[str, dict[str, Definition]] = field(default_factory=dict)
    """Rules, roots, labels and so on, by status and name."""
    replaced: list[tuple[Definition, Definition]] = field(default_factory=list)
    """Each definition that a later one of its name has replaced, with that one."""
    problems: list[Problem] = field(default_factory=list)
    files: list[pathlib.Path] = field(default_factory=list)
    missing: list[tuple[pathlib.Path, Place | None]] = field(default_factory=list)
    """Files of rules that were allowed to be absent, and where they are named."""
    lacks_types: bool = False
    """A file of types could not be read, so undefined names are no news."""
    garbled: set[str] = field(default_factory=set)
    """The words, in lower case, of what could not be parsed. It may have defined any of them."""
    engine: Engine | None = None
    """The engine whose script or configuration was named."""
    parameters: dict[str, Parameter] = field(default_factory=dict)
    """Those that are set of: roots, daughters, deleted-daughters, irregular-forms,
    irregular-forms-only, rule-suffix, max-lexical-rules, spanning-only, edge-limit, trigger-rules
    and preprocessor."""
    affix_files: list[pathlib.Path] = field(default_factory=list)
    """The files from which the LKB reads lexical rules together with their affixes."""
    spelling: Spelling = field(default_factory=Spelling)

    @property
    def rules(self) -> list[Definition]:
        """All instances but the lexical entries."""
        return [rule for named in self.instances.values() for rule in named.values()]

    @property
    def definitions(self) -> list[Definition]:
        types = (part for parts in self.types.values() for part in parts)
        return [*types, *self.entries.values(), *self.rules]

    def instance_label(self, name: str, status: str) -> str:
        """The name, with the status where a rule and a root, say, have the same name."""
        is_shared = sum(name in named for named in self.instances.values()) > 1
        return f"{name} ({status})" if is_shared else name

    def has_constraints(self, type_: str) -> bool:
        """Does the type itself say more than what its parents are?"""
        parts = self.types.get(type_, ())
        return any(isinstance(t, tuple | Default) for part in parts for t in part.description)
