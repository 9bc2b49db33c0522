"""The kinds of entry that a grammar has, and a parser that tries them out for a word."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from typeind.core import Definition, Fact, Grammar, Slot, describe_facts, grouped
from typeind.errors import Source
from typeind.extension.guessing import FilledWord, GapFiller
from typeind.extension.target import EntryGroup, Facts, Pool, TargetGrammar, count_entries
from typeind.extension.words import NewWord
from typeind.parsing import ChartEdge, EdgeLimitError, Parser, Sign, Words
from typeind.tdl import library_files

_EDGE_LIMIT = 4_000
"""What the Grammar Matrix allows the LKB. Mostly it is wrong entries that reach it."""
_NOWHERE = Source("a trial entry", "")


class EntryKind(NamedTuple):
    """A type with what some of its entries state, but for strings and each word's own values."""

    type: str
    stated: Facts
    pool: Pool
    """The entries to follow. For a type that has none, they are the nearest."""
    entries: int


def entry_kinds(target: TargetGrammar, filler: GapFiller) -> list[EntryKind]:
    """The commonest first."""

    def shared(group: EntryGroup) -> Facts:
        facts = (fact for fact in group.stated if not isinstance(fact.value, Slot))
        return tuple(fact for fact in facts if not filler.is_one_words_own(*fact))

    alike = grouped(target.written, lambda group: (group.type, frozenset(shared(group))))
    kinds = [
        EntryKind(type_, shared(groups[0]), tuple(groups), count_entries(groups))
        for (type_, _), groups in alike.items()
    ]
    # The Grammar Matrix's unused types say too little: a word of one may fit almost anywhere.
    written = target.grammar.written
    library = set(library_files(written))
    own = [type_ for type_, parts in written.types.items() if parts[0].source.name not in library]
    leaves = set(own).intersection(target.bare)
    children, used = target.grammar.hierarchy.children, target.grammar.extents
    unused = (
        type_
        for type_ in own
        if type_ not in target.of_type
        and (type_ in leaves or (type_ not in used and not leaves.isdisjoint(children[type_])))
    )
    kinds += [EntryKind(type_, (), target.comparable(type_), 0) for type_ in unused]
    return sorted(kinds, key=lambda kind: -kind.entries)


class TrialEntry(NamedTuple):
    tokens: Words
    definition: Definition


class TrialParser(Parser):
    """Entries come and go, while the chart keeps all that was found for the other words."""

    def __init__(self, grammar: Grammar) -> None:
        super().__init__(grammar, _EDGE_LIMIT)
        self.forms: dict[str, list[str]] = {}
        """For each possible stem, the words of the sentences that it may make."""
        self._trial_signs: dict[int, Sign] = {}

    def expect(self, forms: Sequence[str]) -> None:
        for form in forms:
            for stem in self.lookup.analyses(form):
                self.forms.setdefault(stem, []).append(form)

    def tokens(self, word: NewWord) -> Words:
        return tuple(self.lookup.plain(word.text).split())

    def entry(self, word: NewWord, type_: str, filled: FilledWord) -> TrialEntry:
        body = describe_facts([Fact((), type_), *word.spelling, *filled.stated])
        definition = Definition(word.text, body, filled.strings, _NOWHERE, 0, 0)
        return TrialEntry(self.tokens(word), definition)

    def tree_sizes(self, words: Words) -> list[int] | None:
        """The number of nodes in each parse; None if the sentence is given up."""
        try:
            return [_size(edge) for edge in self.parses(words)]
        except EdgeLimitError:
            return None

    def sign_of(self, entry: Definition) -> Sign | None:
        if entry.source is not _NOWHERE:
            return super().sign_of(entry)
        return self._trial_signs[id(entry)]

    def add(self, entries: Sequence[TrialEntry]) -> None:
        grammar = self.rules.grammar
        for tokens, definition in entries:
            whole = grammar.with_defaults(grammar.instantiate(definition.part))
            self._trial_signs[id(definition)] = Sign(whole.part())
            self.lookup.add(definition, list(tokens))
        self._forget(entries)

    def remove(self, entries: Sequence[TrialEntry]) -> None:
        for (*before, last), definition in entries:
            homographs = self.lookup.entries[last][tuple(before)]
            homographs[:] = [own for own in homographs if own is not definition]
            del self._trial_signs[id(definition)]
        self._forget(entries)

    @contextmanager
    def having(self, entries: Sequence[TrialEntry]) -> Iterator[None]:
        self.add(entries)
        yield
        self.remove(entries)

    def _forget(self, entries: Sequence[TrialEntry]) -> None:
        for form in {form for own in entries for form in self.forms.get(own.tokens[-1], ())}:
            self.forget(form)


def _size(edge: ChartEdge) -> int:
    return 1 + sum(map(_size, edge.daughters))
