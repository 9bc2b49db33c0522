"""From a grammar to the edits that shorten it: run the search, and name and write the new types."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from dataclasses import dataclass
from itertools import takewhile

from typeind.core import Definition, Fact, Grammar, is_literal
from typeind.induction import Wording, plain
from typeind.maintenance.factoring import EntryFactoring, FactoringStep, TypeFactoring
from typeind.maintenance.revisions import (
    DefinitionKind,
    Revision,
    define,
    narrowable_types,
    revisions_of,
)
from typeind.tdl import BodyEditor, Edit, Namespace, is_legal, tokens_of

# These budgets keep a refactored grammar recognisable. They were chosen by judgement, not fitted.
_GLB_SHARE = 4
"""The glbs grow by at most one in so many."""
_ENTRY_SHARE = 200
_ENTRY_ALLOWANCE = 30
"""New lexical types get one statement for every `_ENTRY_SHARE` of the types, or this many."""
_BASIC = "basic"
_LEXICAL_ENDING = "le"
"""Treebanks and lexical databases know the types of entries by it."""
_UNTELLING = (_BASIC, _LEXICAL_ENDING)
# These keep names short, and were chosen by judgement.
_MOST_FACTS = 2
_MOST_ALTERNATIVE_WORDS = 3
_LETTERS_TO_HALVE_CLARITY = 20
Words = list[str]


@dataclass(frozen=True)
class NewType:
    """A type that `refactor` has added."""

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


def shorten(
    grammar: Grammar,
    editable: Set[str],
    leaf_files: Set[str],
    taken: Iterable[str],
    least_saving: int,
) -> Rewriting:
    """Change only the `editable` files, add no type to `leaf_files`, and use no `taken` name."""
    every = revisions_of(grammar)
    type_statements = sum(
        d.size for d in every if d.kind in (DefinitionKind.TYPE, DefinitionKind.ADDENDUM)
    )
    # A file that is loaded in two roles would be edited twice.
    readings = Counter(source.name for source in {d.source for d in grammar.written.definitions})
    editable = {file for file in editable if readings[file] == 1}
    revisions = [
        revision for revision in every if revision.file in editable and not revision.body.is_fixed
    ]
    implied = sum(map(_drop_implied, revisions))
    homes = editable - leaf_files
    types = TypeFactoring(grammar, least_saving, grammar.glbs // _GLB_SHARE)
    types.run(_type_groups(grammar, revisions, homes))
    budget = max(type_statements // _ENTRY_SHARE, _ENTRY_ALLOWANCE)
    entries = EntryFactoring(grammar, least_saving, budget, types.steps)
    entries.run(_entry_groups(grammar, revisions, homes))
    writer = _NewTypeWriter(grammar, revisions, entries.steps, taken)
    edits: dict[str, list[Edit]] = {}
    for file, edit in (*writer.insertions(), *writer.changes()):
        edits.setdefault(file, []).append(edit)
    for own in edits.values():
        own.sort(key=lambda edit: edit[:2])
    return Rewriting(edits, tuple(map(writer.report, entries.steps)), implied)


def _drop_implied(revision: Revision) -> int:
    size, dropped = revision.size, revision.implied()
    if revision.parents or not revision.body.root.is_gone(dropped):  # a body cannot be empty
        revision.dropped = dropped
    return (size - revision.size) * len(revision.definitions)


def _type_groups(
    grammar: Grammar, revisions: list[Revision], homes: Set[str]
) -> list[list[Revision]]:
    """Types share a new supertype within a file, so whoever loads them also loads it."""
    groups: dict[str, list[Revision]] = {}
    for revision in revisions:
        is_whole = (
            revision.kind is DefinitionKind.TYPE
            and revision.parents == grammar.hierarchy.parents[revision.name]
        )
        if is_whole and revision.file in homes:
            groups.setdefault(revision.file, []).append(revision)
    return list(groups.values())


def _entry_groups(
    grammar: Grammar, revisions: list[Revision], homes: Set[str]
) -> list[list[Revision]]:
    """Below a new type an entry cannot take on any other subtype, so none may be in demand."""
    types, narrowable = grammar.written.types, narrowable_types(grammar)
    groups: dict[str, list[Revision]] = {}
    for revision in revisions:
        if revision.kind is DefinitionKind.ENTRY and len(revision.parents) == 1:
            (parent,) = revision.parents
            is_free = parent in types and parent not in narrowable
            if is_free and types[parent][0].source.name in homes:
                groups.setdefault(parent, []).append(revision)
    return list(groups.values())


class _NewTypeWriter:
    """Names and writes the new types."""

    def __init__(
        self,
        grammar: Grammar,
        revisions: list[Revision],
        steps: list[FactoringStep],
        taken: Iterable[str],
    ) -> None:
        self._grammar = grammar
        self._revisions = revisions
        self._new = {step.new.name: step.new for step in steps}
        self._members: dict[str, list[Revision]] = {name: [] for name in self._new}
        for revision in (*revisions, *self._new.values()):
            for parent in self._members.keys() & revision.parents:
                self._members[parent].append(revision)
        self._names = {name: parts[0].name for name, parts in grammar.written.types.items()}
        self._namer = _NewTypeNamer(
            grammar, [*taken, *(d.name for d in grammar.written.definitions)]
        )
        self._in_order: list[Revision] = []
        for revision in self._new.values():
            self._name(revision)

    def _name(self, revision: Revision) -> None:
        if revision.name in self._names:
            return
        for parent in revision.parents:
            if parent in self._new:
                self._name(self._new[parent])
        if revision.kind is DefinitionKind.ENTRY:
            name = self._namer.for_entries(self._spell(revision.parents[0]), revision.facts)
        else:
            children = [definition.name for definition in self._old_members(revision)]
            name = self._namer.for_types(children, self._old_parents(revision), revision.facts)
        self._names[revision.name] = name
        self._in_order.append(revision)

    def _spell(self, name: str) -> str:
        return self._names.get(name, name)

    def _old_members(self, revision: Revision) -> list[Definition]:
        if revision.name not in self._new:
            return revision.definitions
        return [old for member in self._members[revision.name] for old in self._old_members(member)]

    def _old_parents(self, revision: Revision) -> list[str]:
        above = (
            self._old_parents(self._new[p]) if p in self._new else [p] for p in revision.parents
        )
        return list(dict.fromkeys(name for names in above for name in names))

    def _member_names(self, revision: Revision) -> tuple[str, ...]:
        return tuple(
            self._spell(member.name) if member.name in self._new else definition.name
            for member in self._members[revision.name]
            for definition in member.definitions
        )

    def report(self, step: FactoringStep) -> NewType:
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
        for revision in self._in_order:
            name = self._spell(revision.name)
            text = define(
                name, revision.parents, revision.facts, settings, "", self._spell
            ).source.text
            if revision.kind is DefinitionKind.ENTRY:
                parent = self._grammar.written.types[self._old_parents(revision)[0]][0]
                offset = _after(parent)
                yield revision.file, Edit(offset, offset, f"\n\n{text}")
            else:
                offset = _before(min(self._old_members(revision), key=lambda old: old.start))
                yield revision.file, Edit(offset, offset, f"{text}\n\n")

    def changes(self) -> Iterator[tuple[str, Edit]]:
        for revision in self._revisions:
            if revision.dropped or revision.parents != revision.definitions[0].parents:
                parents = [self._spell(p) if p in self._new else p for p in revision.parents]
                surgery = BodyEditor(revision.body, revision.dropped, parents)
                for definition in revision.definitions:
                    yield revision.file, surgery.edit(definition)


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


class _NewTypeNamer:
    """Names new types after what their subtypes' names share, or else after what they say."""

    def __init__(self, grammar: Grammar, taken: Iterable[str]) -> None:
        self._names = Namespace(taken)
        self._top = grammar.settings.top
        self._old_names = {name: set(_words(name)) for name in grammar.written.types}
        self._ancestors = grammar.hierarchy.ancestors
        general = {name for parents in grammar.hierarchy.parents.values() for name in parents}
        self._wording = Wording(grammar.settings.lists, {}, general.__contains__)

    def for_types(
        self, children: Sequence[str], parents: Sequence[str], facts: Sequence[Fact[str]]
    ) -> str:
        """Such as `basic-trans-verb`, `binary-or-ternary-phrase` or `no-spr-lex-item`."""
        separator = _separator(children)
        choices = self._choices([child.lower() for child in children], parents, facts)
        return self._claim([separator.join(words) for words in choices], separator)

    def _choices(
        self, children: list[str], parents: Sequence[str], facts: Sequence[Fact[str]]
    ) -> Iterator[Words]:
        split = [
            _words(name) + ["word"] * name.endswith(f"_{_LEXICAL_ENDING}") for name in children
        ]
        common = [word for word in min(split, key=len) if all(word in words for words in split)]
        is_family = len(common) > 1 and self._is_family(common, children)
        if is_family and common not in map(_words, parents):
            yield from (common, [_BASIC, *common])
        ending = _shared_start([words[::-1] for words in split])[::-1]
        if len(split) == 2 and ending:
            start = _shared_start([words[: -len(ending)] for words in split])
            one, other = (words[len(start) : -len(ending)] for words in split)
            if one and other and len(one + other) <= _MOST_ALTERNATIVE_WORDS:
                yield [*start, *one, "or", *other, *ending]
        # A parent's name says more than the shared ending, if it has that ending too.
        alike = [own for own in map(_words, parents) if own[len(own) - len(ending) :] == ending]
        nearest = max(alike, key=lambda own: (len({*own} & {*common}), -len(own)), default=ending)
        stem = common if is_family else nearest
        yield from ([*said, *stem] for said in self._descriptions(facts, stem))
        if len(parents) > 1:
            mixed = [word for parent in parents[:2] for word in _words(parent) if word not in stem]
            yield [*dict.fromkeys(mixed), *stem]
        yield ["common", *stem]

    def _is_family(self, stem: Words, children: list[str]) -> bool:
        """Are most of the types that are called so among the children or below them?"""
        called = [name for name, words in self._old_names.items() if words.issuperset(stem)]
        inside = sum(not self._ancestors[name].isdisjoint(children) for name in called)
        return inside * 2 > len(called)

    def for_entries(self, parent: str, facts: Sequence[Fact[str]]) -> str:
        """`acc-pronoun-lex` below `pronoun-lex`, but `n_-_c-con_le` below `n_-_c_le`."""
        separator = _separator([parent])
        described = list(self._descriptions(facts, _words(parent))) or [["special"]]
        stem = parent.removesuffix(f"_{_LEXICAL_ENDING}")
        if stem != parent:
            names = [f"{stem}-{'-'.join(said)}_{_LEXICAL_ENDING}" for said in described]
        else:
            names = [separator.join([*said, parent]) for said in described]
        return self._claim(names, separator)

    def _descriptions(self, facts: Sequence[Fact[str]], known: Words) -> Iterator[Words]:
        """Ever more words for the facts, the clearest first."""
        values = {
            path: plain(value) if is_literal(value) else value
            for path, value in facts
            if isinstance(value, str) and value != self._top
        }
        words = list(self._wording.of_values(values).values())
        words += [
            self._wording.of_equation(path, other, len)
            for path, other in facts
            if not isinstance(other, str)
        ]
        words.sort(
            key=lambda word: (
                -word.clarity / (1 + len(word.text) / _LETTERS_TO_HALVE_CLARITY),
                word.text,
            )
        )
        telling = (word.text for word in words if not set(_words(word.text)) <= set(known))
        said: Words = []
        for text in list(dict.fromkeys(telling))[:_MOST_FACTS]:
            said = said + _words(text)
            yield said

    def _claim(self, choices: Sequence[str], separator: str) -> str:
        names = [name for name in choices if is_legal(name)] or ["shared"]
        free = next((name for name in names if self._names.claim(name)), None)
        return free or self._names.claim_like(names[0], separator)


def _words(name: str) -> Words:
    words = re.split("[-_]", name.lower().replace("*", ""))
    return [word for word in words if word and word not in _UNTELLING]


def _shared_start(names: Sequence[Words]) -> Words:
    columns = zip(*names, strict=False)
    return [column[0] for column in takewhile(lambda column: len(set(column)) == 1, columns)]


def _separator(names: Sequence[str]) -> str:
    text = "".join(names)
    return "_" if text.count("_") > text.count("-") else "-"
