"""Tell a word that the grammar has already from a homonym of one of its entries."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from functools import cached_property

from typeind.core import Entry, Fact, Path, Workspace, grouped, holds, is_literal, unified
from typeind.extension.guessing import FilledWord
from typeind.extension.patterns import find_word, is_sense_of
from typeind.extension.results import Duplicate, Rival
from typeind.extension.target import TargetGrammar, Tokens, with_texts
from typeind.extension.words import NewWord


class KnownWords:
    """An entry is a word's twin if it has its spelling, type and meaning, and allows its values.

    What was only guessed about the word does not set the two apart.
    """

    def __init__(self, target: TargetGrammar) -> None:
        self._target, self._system = target, target.system

    @cached_property
    def _by_spelling(self) -> dict[Tokens, list[Entry]]:
        by_id = self._target.by_id
        return grouped(self._target.grammar.entries, lambda entry: by_id[entry.id.lower()][1])

    def homographs(self, word: NewWord) -> Sequence[Entry]:
        return self._by_spelling.get(word.tokens, ())

    def twin(
        self, word: NewWord, types: Sequence[str], filled: FilledWord, rivals: Iterable[Rival] = ()
    ) -> Duplicate | None:
        """Of several, the one that lacks least. The word would be below all the `types`."""
        if not self.homographs(word):
            return None
        others = {rival.type.lower() for rival in rivals}
        found = (
            self._compare(word, types, filled, others, old)
            for old in self.homographs(word)
            # An id of its own asks for an entry of its own, but a dictionary's says nothing.
            if word.id in (None, old.id) or word.label or word.gloss
        )
        return min(filter(None, found), key=lambda twin: len(twin.beyond), default=None)

    def _compare(
        self, word: NewWord, types: Sequence[str], filled: FilledWord, rivals: set[str], old: Entry
    ) -> Duplicate | None:
        target, ancestors = self._target, self._system.hierarchy.ancestors
        group = target.by_id[old.id.lower()][0]
        narrower = [type_ for type_ in types if type_ not in ancestors[group.type]]
        is_above = any(group.type in ancestors[type_] for type_ in types)
        is_rival = not rivals.isdisjoint(ancestors[group.type])
        if not (is_above or is_rival) and (narrower or word.like):
            return None
        said, known = with_texts(word.stated, word.strings), self._system.fold(old.structure)
        made = with_texts(filled.stated, filled.strings)
        new = unified(self._system.constraints[types[0]], [*(Fact((), t) for t in types), *made])
        if not new or not unified(known, said):
            return None
        strings = target.grammar.written.entries[old.id.lower()].strings
        unmet = (fact for fact in with_texts(group.stated, strings) if not holds(new, fact))
        if not all(self._may_have(word, fact, dict(made).get(fact.path)) for fact in unmet):
            return None
        beyond = [str(fact) for fact in said if fact.path and not holds(known, fact)]
        if not (beyond or rivals):
            beyond = [f"the type {target.writer.spell_type(type_)}" for type_ in narrower]
        return Duplicate(word.text, old.id, (*beyond, *_new_gloss(word, known)))

    def _may_have(self, word: NewWord, fact: Fact[str], instead: str | Path | None) -> bool:
        """Could it be true of the word, which would get another value there, or none?"""
        path, value = fact
        if isinstance(value, tuple) or path not in self._target.meaning_paths:
            return not word.like
        are_spellings = all(find_word(word.text.split(), str(own)) for own in (value, instead))
        return are_spellings or not word.gloss or is_sense_of(value, word.gloss)


def _new_gloss(word: NewWord, known: Workspace) -> list[str]:
    senses = filter(is_literal, known.types)
    is_known = not word.gloss or any(is_sense_of(s, word.gloss, is_whole=True) for s in senses)
    return [] if is_known else [f"the gloss '{word.gloss}'"]
