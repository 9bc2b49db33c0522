"""Say why a word does not fit its nearest type, and propose a type that would take it."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import (
    Fact,
    Slot,
    Workspace,
    WorkspaceError,
    assume,
    dotted,
    explain,
    filler_of,
    is_literal,
    unified,
    without_implied,
)
from typeind.extension.entries import DefinitionText
from typeind.extension.target import Facts, TargetGrammar, WordFact, fitted, hard_facts
from typeind.tdl import Namespace, legalise


class TypeProposal:
    """A sibling of the `nearest` type: as much of that type as the word allows, and its own."""

    def __init__(self, target: TargetGrammar, nearest: str, stated: Facts, spelling: Facts) -> None:
        self._target, self._system = target, target.system
        self.nearest, self._spelling = nearest, spelling
        self._unknown = target.with_unknown_values(stated)
        self._known = tuple(f for f in stated if f not in self._unknown)
        self.clashes = tuple(self._clashes())

    def _clashes(self) -> Iterator[str]:
        for path, value in self._unknown:
            yield f"at {dotted(path)}: the grammar has no type '{value}'"
        work = self._system.constraints[self.nearest]
        for fact in (*self._known, *self._spelling):
            trial = work.copy()
            try:
                assume(trial, fact)
                if trial.types[0] == self.nearest:
                    work = trial
                else:
                    yield f"{fact} needs the type '{trial.types[0]}'"
            except WorkspaceError as error:
                yield _clash_with_word(error)

    def tdl(
        self, word: str, entry_id: str, strings: tuple[str, ...], free: Namespace
    ) -> str | None:
        """The new types, with names that are `free`, and the entry; None if no type would do."""
        target, writer = self._target, self._target.writer
        parents, work = self._parents()
        if not work or not all(fact.path for fact in self._unknown):
            return None
        lines = [
            f"{value} := {self._system.appropriate[path[-1]]}."
            for path, value in dict.fromkeys(self._unknown)
        ]
        stated = [*without_implied(work, [*self._known, *self._kept(work)]), *self._unknown]
        own = [fact for fact in stated if isinstance(fact.value, Slot)]
        if parents == [self.nearest]:
            home, own = self.nearest, stated
        else:
            # The nearest type's name may claim just what is false of the word.
            home = free.claim_like(legalise(f"{word.lower()}-{parents[0]}"), "-")
            shared = [fact for fact in stated if fact not in own]
            lines.append(DefinitionText.of(parents, shared, writer).definition(home))
        entry = DefinitionText.of([home], [*self._spelling, *target.in_order(own)], writer)
        return "\n".join([*lines, entry.definition(entry_id, strings)])

    def _parents(self) -> tuple[list[str], Workspace | None]:
        """The lowest supertypes of the nearest type that together still allow the word."""
        hierarchy, constraints = self._system.hierarchy, self._system.constraints
        parents: list[str] = []
        work = None
        for type_ in self._target.lowest_first(self.nearest):
            if not any(type_ in hierarchy.ancestors[parent] for parent in parents):
                trial = unified(work or constraints[type_], [Fact((), type_)])
                whole = trial and fitted(trial, (*self._known, *self._spelling))
                if whole and self._is_open(whole):
                    parents, work = [*parents, type_], trial
        return parents, work

    def _is_open(self, work: Workspace) -> bool:
        """Would a new value fit wherever the word has one?"""
        for path, _ in filter(lambda fact: fact.path, self._unknown):
            sort = self._system.appropriate[path[-1]]
            trial = unified(work, [Fact(path, sort)])
            node = trial.reach(path) if trial else None
            if not trial or node is None or trial.type_of(node) != sort:
                return False
        return True

    def _kept(self, work: Workspace) -> Iterator[WordFact]:
        """What the types that are passed over state, as far as the word allows it."""
        hierarchy = self._system.hierarchy
        passed = hierarchy.ancestors[self.nearest] - hierarchy.ancestors[work.types[0]]
        whole = unified(work, (*self._known, *self._spelling)) or work
        for type_ in sorted(passed, key=hierarchy.rank.__getitem__):
            for description, literals in self._system.parts[type_]:
                for path, value in hard_facts(description):
                    kept = Fact(path, literals[value.index] if isinstance(value, Slot) else value)
                    trial = fitted(whole, [kept])
                    if trial and self._is_open(trial):
                        whole = trial
                        yield kept


def _clash_with_word(error: WorkspaceError) -> str:
    clash = explain(error, "the word")
    message = str(clash).removeprefix("in 'the word'").lstrip(",: ")
    for value in clash.values:
        if is_literal(value) and isinstance(filler_of(value), int):
            message = message.replace(f"{value} (from", "a string (from")
    return message.replace("'the word'", "the word")
