"""Say why a word fits no type, and propose one that it would fit."""

from __future__ import annotations

import re
from collections.abc import Iterator

from typeind.core import (
    Fact,
    Slot,
    Workspace,
    WorkspaceError,
    assume,
    dotted,
    explain,
    is_literal,
    unified,
    without_implied,
)
from typeind.extension.placement.bodies import Text
from typeind.extension.placement.precedents import Precedents
from typeind.extension.placement.statements import Statement, Statements, fitted, stated_in
from typeind.tdl import Namespace, legalise

_STAND_IN = re.compile(r"""\"\d+(?= \(from)""")


class Proposal:
    """A sibling of the `nearest` type: as much of that type as the word allows, and its own."""

    def __init__(
        self, precedents: Precedents, nearest: str, stated: Statements, spelling: Statements
    ) -> None:
        self._precedents, self._system = precedents, precedents.system
        self.nearest, self._spelling = nearest, spelling
        self._unknown = undefined(stated, precedents)
        self._known = tuple(s for s in stated if s not in self._unknown)
        self.clashes = tuple(self._clashes())

    def _clashes(self) -> Iterator[str]:
        for path, value in self._unknown:
            yield f"at {dotted(path)}: the grammar has no type '{value}'"
        work = self._system.constraints[self.nearest]
        for statement in (*self._known, *self._spelling):
            trial = work.copy()
            try:
                assume(trial, statement)
                if trial.types[0] == self.nearest:
                    work = trial
                else:
                    yield f"{statement} needs the type '{trial.types[0]}'"
            except WorkspaceError as error:
                message = (
                    str(explain(error, "the word")).removeprefix("in 'the word'").lstrip(",: ")
                )
                yield _STAND_IN.sub("a string", message).replace("'the word'", "the word")

    def tdl(
        self, word: str, entry_id: str, strings: tuple[str, ...], free: Namespace
    ) -> str | None:
        precedents, writer = self._precedents, self._precedents.writer
        parents, work = self._parents()
        if not work or not all(statement.path for statement in self._unknown):
            return None
        lines = [
            f"{value} := {self._system.appropriate[path[-1]]}."
            for path, value in dict.fromkeys(self._unknown)
        ]
        stated = [*without_implied(work, [*self._known, *self._kept(work)]), *self._unknown]
        own = [statement for statement in stated if isinstance(statement.value, Slot)]
        if parents == [self.nearest]:
            home, own = self.nearest, stated
        else:
            home = free.claim_like(legalise(f"{word.lower()}-{self.nearest}"), "-")
            shared = [statement for statement in stated if statement not in own]
            lines.append(Text.of(parents, shared, writer).definition(home))
        entry = Text.of([home], [*self._spelling, *precedents.in_order(own)], writer)
        return "\n".join([*lines, entry.definition(entry_id, strings)])

    def _parents(self) -> tuple[list[str], Workspace | None]:
        """The lowest supertypes of the nearest type that together still allow the word."""
        hierarchy, constraints = self._system.hierarchy, self._system.constraints
        parents: list[str] = []
        work = None
        for type_ in sorted(hierarchy.ancestors[self.nearest], key=lambda t: -hierarchy.rank[t]):
            if not any(type_ in hierarchy.ancestors[parent] for parent in parents):
                trial = unified(work or constraints[type_], [Fact((), type_)])
                whole = trial and fitted(trial, (*self._known, *self._spelling))
                if whole and self._is_open(whole):
                    parents, work = [*parents, type_], trial
        return parents, work

    def _is_open(self, work: Workspace) -> bool:
        """Would a new value fit wherever the word has one?"""
        for path, _ in filter(lambda statement: statement.path, self._unknown):
            sort = self._system.appropriate[path[-1]]
            trial = unified(work, [Fact(path, sort)])
            node = trial.reach(path) if trial else None
            if not trial or node is None or trial.type_of(node) != sort:
                return False
        return True

    def _kept(self, work: Workspace) -> Iterator[Statement]:
        """What the types that are passed over state, as far as the word allows it."""
        hierarchy = self._system.hierarchy
        passed = hierarchy.ancestors[self.nearest] - hierarchy.ancestors[work.types[0]]
        whole = unified(work, (*self._known, *self._spelling)) or work
        for type_ in sorted(passed, key=hierarchy.rank.__getitem__):
            for description, literals in self._system.parts[type_]:
                for path, value in stated_in(description):
                    kept = Fact(path, literals[value.index] if isinstance(value, Slot) else value)
                    trial = fitted(whole, [kept])
                    if trial and self._is_open(trial):
                        whole = trial
                        yield kept


def undefined(stated: Statements, precedents: Precedents) -> Statements:
    """The statements whose value is no type of the grammar."""
    types = precedents.system.hierarchy.ancestors
    return tuple(
        s
        for s in stated
        if isinstance(s.value, str) and not is_literal(s.value) and s.value not in types
    )
