"""From a sentence to its words, and from a word to the entries and affixes that may make it."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from itertools import combinations
from pathlib import Path

from typeind.core import Definition, Letters, Spelling, folded, normalise, quote
from typeind.errors import InputError, Source
from typeind.parsing.affixes import Affixes
from typeind.parsing.rules import GrammarRule, RuleSet
from typeind.tdl import read_grammar_file

_SEPARATORS = re.compile(r"^:(\[(?:[^\]\\]|\\.)+\])\+?\s*$", re.MULTILINE)
"""The line of a REPP file that says what stands between words, if it is a plain set of signs."""
_REWRITE = re.compile(r"^[!>](?!\^\(\.\+\)\$|\\t|  \+)", re.MULTILINE)
"""Any rule of such a file but those that only tidy spaces."""
_PUNCTUATION = re.compile(r"[^\w'’\u0300-\u036f-]+")
_FEW_STEMS, _MOST_STEMS = 50, 5_000
"""Beyond the first, only rules that can feed each other are undone; the second ends it."""
_MOST_WORDS = 10_000
"""So many keep their analyses, which bounds the memory."""
_LONGEST_WORD = 40
"""No stem is looked for within a longer unknown one."""

Analyses = dict[str, dict[GrammarRule, list[str]]]
"""For each string that a word may come from, the rules that bring it nearer, and their results."""


class WordLookup:
    def __init__(self, rules: RuleSet) -> None:
        self._rules, written = rules, rules.grammar.written
        blocks = written.engine == "ace" or bool(rules.parameter("irregular-forms-only"))
        self._is_decomposed = _is_decomposed(written.spelling)
        spelling = _decomposed(written.spelling) if self._is_decomposed else written.spelling
        self._affixes = Affixes(spelling, irregular_forms_only=blocks)
        self._by_name = {rule.name: rule for rule in rules.rules if rule.changes_spelling}
        self.entries: dict[str, dict[tuple[str, ...], list[Definition]]] = {}
        """By their last word, and then by the words before it."""
        self.spaced: list[tuple[Definition, str]] = []
        """The entries that no engine finds, each with its string that has a space."""
        for entry, instance in rules.grammar.sound_entries():
            self.add(entry, rules.words_of(entry, instance))
        self.analyses = lru_cache(_MOST_WORDS)(self._analyses)
        self._feeds = cache(self._can_feed)

    def add(self, entry: Definition, words: list[str]) -> None:
        if spaced := string_with_space(words):
            self.spaced.append((entry, spaced))
        elif words := self.plain(" ".join(words)).split():
            self.entries.setdefault(words[-1], {}).setdefault(tuple(words[:-1]), []).append(entry)

    @cached_property
    def first_words(self) -> set[str]:
        """Those of entries of several words that are not the last."""
        return {word for own in self.entries.values() for before in own for word in before}

    @property
    def has_rewrite_rules(self) -> bool:
        return any(_REWRITE.search(source.text) for source in self._preprocessors)

    def words(self, sentence: str) -> tuple[str, ...]:
        """Unless the grammar says what ends a word, any punctuation does that no entry has."""
        sentence = self.plain(sentence)
        if self._separators:
            return tuple(self._separators.sub(" ", sentence).split())
        pieces = (
            [own] if self.is_known(own) else _PUNCTUATION.split(own) for own in sentence.split()
        )
        return tuple(word for own in pieces for word in own if word)

    def is_known(self, word: str) -> bool:
        return not self.entries.keys().isdisjoint(self.analyses(word)) or word in self.first_words

    def why_unknown(self, words: tuple[str, ...]) -> str:
        """Says so if an entry has some of these words as one string."""
        sentence = f" {' '.join(words)} "
        meant = (own for own in self.spaced if f" {self.plain(own[1]).strip()} " in sentence)
        return next((why_never_found(*own) for own in meant), "")

    def known_part(self, word: str) -> tuple[str, str, str] | None:
        """The longest known part of a word, between what is before and after it."""
        if len(word) > _LONGEST_WORD or (word.isalpha() and not self._by_name):
            return None
        found = (
            (word[:start], word[start:end], word[end:])
            for start, end in combinations(range(len(word) + 1), 2)
            if _may_be_stem(word, start, end) and self.is_known(word[start:end])
        )
        return max(found, key=lambda parts: len(parts[1]), default=None)

    def stems(self, words: tuple[str, ...]) -> Iterator[tuple[str, Definition]]:
        """The entries for these words, each with its last word. Only that one takes affixes."""
        for stem in self.analyses(words[-1]):
            for entry in self.entries.get(stem, {}).get(words[:-1], ()):
                yield stem, entry

    def plain(self, text: str) -> str:
        """As words are compared."""
        plain = folded(normalise(text))
        return _nfd(plain) if self._is_decomposed else plain

    @cached_property
    def _preprocessors(self) -> list[Source]:
        try:
            return [read_grammar_file(Path(n), None) for n in self._rules.parameter("preprocessor")]
        except InputError:
            return []

    @cached_property
    def _separators(self) -> re.Pattern[str] | None:
        found = (_SEPARATORS.search(source.text) for source in self._preprocessors)
        try:
            return next((re.compile(line[1]) for line in found if line), None)
        except re.error:
            return None

    def _analyses(self, word: str) -> Analyses:
        found: Analyses = {word: {}}
        waiting: list[tuple[str, GrammarRule | None]] = [(word, None)]
        seen = set(waiting)
        for form, later in waiting:
            for stem, name in self._affixes.undo(form) if len(found) < _MOST_STEMS else ():
                rule = self._by_name.get(name)
                if not rule or (later and len(found) > _FEW_STEMS and not self._feeds(rule, later)):
                    continue
                if form not in (forms := found.setdefault(stem, {}).setdefault(rule, [])):
                    forms.append(form)
                if (stem, rule) not in seen:
                    seen.add((stem, rule))
                    waiting.append((stem, rule))
        return found

    def _can_feed(self, rule: GrammarRule, later: GrammarRule) -> bool:
        """Directly, or through rules that leave the spelling alone."""
        rules, reached = self._rules, [rule]
        for own in reached:
            mother = rules.most_general_mother(own)
            for other, _ in rules.places_for(mother):
                is_wanted = other is later or not (other.changes_spelling or other in reached)
                if (
                    other.is_lexical
                    and is_wanted
                    and rules.quick_check.unified(other.daughters[0], mother)
                ):
                    if other is later:
                        return True
                    reached.append(other)
        return False


def string_with_space(words: list[str]) -> str | None:
    """The LKB and ACE compare each string of a spelling with one word of the sentence."""
    return next((word for word in words if " " in word), None)


def why_never_found(entry: Definition, spaced: str) -> str:
    mended = ", ".join(map(quote, spaced.split()))
    remedy = f"; in a list, write {mended}" if mended else ""
    return f"no word finds '{entry.name}', since its string {quote(spaced)} has a space{remedy}"


def _may_be_stem(form: str, start: int, end: int) -> bool:
    """Where the word is divided into morphemes, it is some of them; else it is most of the word."""
    if form.isalpha():
        return 2 * (end - start) > len(form) > 3
    return not form[:start][-1:].isalnum() and not form[end:][:1].isalnum()


def _is_decomposed(spelling: Spelling) -> bool:
    """Are its accents characters of their own? An affix may be no more than an accent."""
    sides = (side for affix in spelling.affixes.values() for own in affix.patterns for side in own)
    texts = [*map("".join, sides), *(own.form for own in spelling.irregular_forms)]
    return any(normalise(text) != text or unicodedata.combining(text[0]) for text in texts if text)


def _decomposed(spelling: Spelling) -> Spelling:
    def letters(side: Letters) -> Letters:
        return tuple(own for item in side for own in ([item] if len(item) > 1 else _nfd(item)))

    affixes = {
        name: affix._replace(patterns=tuple((letters(a), letters(b)) for a, b in affix.patterns))
        for name, affix in spelling.affixes.items()
    }
    forms = [f._replace(form=_nfd(f.form), stem=_nfd(f.stem)) for f in spelling.irregular_forms]
    return replace(spelling, affixes=affixes, irregular_forms=forms)


def _nfd(text: str) -> str:
    return unicodedata.normalize("NFD", text)
