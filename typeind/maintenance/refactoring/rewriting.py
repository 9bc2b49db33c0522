"""From a grammar to the edits that shorten it."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Set
from dataclasses import dataclass

from typeind.core import Definition, Grammar
from typeind.maintenance.refactoring.drafts import Draft, Role, drafts_of
from typeind.maintenance.refactoring.factoring import EntryFactoring, Step, TypeFactoring
from typeind.maintenance.refactoring.naming import Namer
from typeind.maintenance.refactoring.stating import define
from typeind.maintenance.refactoring.usage import definitions_of, narrowable_types
from typeind.tdl import Edit, Surgery, tokens_of

_GLB_SHARE = 4
"""The glbs grow by at most one in so many."""
_ENTRY_SHARE = 200
_ENTRY_ALLOWANCE = 30
"""New lexical types get one statement for every `_ENTRY_SHARE` of the types, or this many."""


@dataclass(frozen=True)
class NewType:
    name: str
    parents: tuple[str, ...]
    members: tuple[str, ...]
    """The types or entries that name it as a parent."""
    statements: tuple[str, ...]
    saving: int
    file: str


@dataclass(frozen=True)
class Rewriting:
    edits: Mapping[str, list[Edit]]
    """By the name of their source, in order."""
    new_types: tuple[NewType, ...]
    implied: int


def rewrite(
    grammar: Grammar,
    editable: Set[str],
    leaf_files: Set[str],
    taken: Iterable[str],
    least_saving: int,
) -> Rewriting:
    """Change only the `editable` files, add no type to `leaf_files`, and use no `taken` name."""
    every = drafts_of(grammar)
    type_statements = sum(d.size for d in every if d.role in (Role.TYPE, Role.ADDENDUM))
    # A file that is loaded in two roles would be edited twice.
    readings = Counter(source.name for source in {d.source for d in definitions_of(grammar)})
    editable = {file for file in editable if readings[file] == 1}
    drafts = [draft for draft in every if draft.file in editable and not draft.outline.is_fixed]
    implied = sum(map(_drop_implied, drafts))
    homes = editable - leaf_files
    types = TypeFactoring(grammar, least_saving, grammar.glbs // _GLB_SHARE)
    types.run(_type_groups(grammar, drafts, homes))
    budget = max(type_statements // _ENTRY_SHARE, _ENTRY_ALLOWANCE)
    entries = EntryFactoring(grammar, least_saving, budget, types.steps)
    entries.run(_entry_groups(grammar, drafts, homes))
    author = _Author(grammar, drafts, entries.steps, taken)
    edits: dict[str, list[Edit]] = {}
    for file, edit in (*author.insertions(), *author.changes()):
        edits.setdefault(file, []).append(edit)
    for own in edits.values():
        own.sort(key=lambda edit: edit[:2])
    return Rewriting(edits, tuple(map(author.report, entries.steps)), implied)


def _drop_implied(draft: Draft) -> int:
    size, dropped = draft.size, draft.implied()
    if draft.parents or not draft.outline.root.is_gone(dropped):  # a body cannot be empty
        draft.dropped = dropped
    return (size - draft.size) * len(draft.definitions)


def _type_groups(grammar: Grammar, drafts: list[Draft], homes: Set[str]) -> list[list[Draft]]:
    """Types share a new supertype within a file, so whoever loads them also loads it."""
    groups: dict[str, list[Draft]] = {}
    for draft in drafts:
        is_whole = (
            draft.role is Role.TYPE and draft.parents == grammar.hierarchy.parents[draft.name]
        )
        if is_whole and draft.file in homes:
            groups.setdefault(draft.file, []).append(draft)
    return list(groups.values())


def _entry_groups(grammar: Grammar, drafts: list[Draft], homes: Set[str]) -> list[list[Draft]]:
    """Below a new type an entry cannot take on any other subtype, so none may be in demand."""
    types, narrowable = grammar.written.types, narrowable_types(grammar)
    groups: dict[str, list[Draft]] = {}
    for draft in drafts:
        if draft.role is Role.ENTRY and len(draft.parents) == 1:
            (parent,) = draft.parents
            is_free = parent in types and parent not in narrowable
            if is_free and types[parent][0].source.name in homes:
                groups.setdefault(parent, []).append(draft)
    return list(groups.values())


class _Author:
    """Names and writes the new types."""

    def __init__(
        self, grammar: Grammar, drafts: list[Draft], steps: list[Step], taken: Iterable[str]
    ) -> None:
        self._grammar = grammar
        self._drafts = drafts
        self._new = {step.new.name: step.new for step in steps}
        self._members: dict[str, list[Draft]] = {name: [] for name in self._new}
        for draft in (*drafts, *self._new.values()):
            for parent in self._members.keys() & draft.parents:
                self._members[parent].append(draft)
        self._names = {name: parts[0].name for name, parts in grammar.written.types.items()}
        self._namer = Namer(grammar, [*taken, *(d.name for d in definitions_of(grammar))])
        self._in_order: list[Draft] = []
        for draft in self._new.values():
            self._name(draft)

    def _name(self, draft: Draft) -> None:
        if draft.name in self._names:
            return
        for parent in draft.parents:
            if parent in self._new:
                self._name(self._new[parent])
        if draft.role is Role.ENTRY:
            name = self._namer.for_entries(self._spell(draft.parents[0]), draft.facts)
        else:
            children = [definition.name for definition in self._old_members(draft)]
            name = self._namer.for_types(children, self._old_parents(draft), draft.facts)
        self._names[draft.name] = name
        self._in_order.append(draft)

    def _spell(self, name: str) -> str:
        return self._names.get(name, name)

    def _old_members(self, draft: Draft) -> list[Definition]:
        if draft.name not in self._new:
            return draft.definitions
        return [old for member in self._members[draft.name] for old in self._old_members(member)]

    def _old_parents(self, draft: Draft) -> list[str]:
        above = (self._old_parents(self._new[p]) if p in self._new else [p] for p in draft.parents)
        return list(dict.fromkeys(name for names in above for name in names))

    def _member_names(self, draft: Draft) -> tuple[str, ...]:
        return tuple(
            self._spell(member.name) if member.name in self._new else definition.name
            for member in self._members[draft.name]
            for definition in member.definitions
        )

    def report(self, step: Step) -> NewType:
        new = step.new
        return NewType(
            self._spell(new.name),
            tuple(map(self._spell, new.parents)),
            self._member_names(new),
            tuple(map(str, new.facts)),
            step.saving,
            new.file,
        )

    def insertions(self) -> Iterator[tuple[str, Edit]]:
        settings = self._grammar.settings
        for draft in self._in_order:
            name = self._spell(draft.name)
            text = define(name, draft.parents, draft.facts, settings, "", self._spell).source.text
            if draft.role is Role.ENTRY:
                parent = self._grammar.written.types[self._old_parents(draft)[0]][0]
                offset = _after(parent)
                yield draft.file, Edit(offset, offset, f"\n\n{text}")
            else:
                offset = _before(min(self._old_members(draft), key=lambda old: old.start))
                yield draft.file, Edit(offset, offset, f"{text}\n\n")

    def changes(self) -> Iterator[tuple[str, Edit]]:
        for draft in self._drafts:
            if draft.dropped or draft.parents != draft.definitions[0].parents:
                parents = [self._spell(p) if p in self._new else p for p in draft.parents]
                surgery = Surgery(draft.outline, draft.dropped, parents)
                for definition in draft.definitions:
                    yield draft.file, surgery.edit(definition)


def _before(definition: Definition) -> int:
    """Above the lines of comment that lead up to a definition, since they are about it."""
    text, offset = definition.source.text, definition.start
    line = text.rfind("\n", 0, offset) + 1
    if text[line:offset].strip():
        return offset
    offset = line
    # The first line stays first, for it may declare the encoding.
    while offset and (line := text.rfind("\n", 0, offset - 1) + 1):
        if not text[line:offset].lstrip().startswith(";") or "|#" in text[line:offset]:
            break
        offset = line
    return offset


def _after(definition: Definition) -> int:
    """Past a definition and any comment on its last line."""
    text = definition.source.text
    end = definition.start + tokens_of(definition)[-1].end()
    rest = text[end:].partition("\n")[0]
    return end + len(rest) if rest.lstrip()[:1] in ("", ";") else end
