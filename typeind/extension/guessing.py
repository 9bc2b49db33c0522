"""Guess what a word leaves out, from comparable entries and their spellings.

A type or a value is guessed from the known words that end as the new one does (`AffixRules`). A
string, such as a predicate name, is made as theirs are (`StringPattern`). `GapFiller` uses both.
"""

from __future__ import annotations

from collections import Counter
from functools import cache, cached_property
from typing import NamedTuple

from typeind.core import Fact, Path, Slot, dotted, holds, is_literal, literal, quote
from typeind.extension.meanings import Meanings
from typeind.extension.patterns import StringPattern, find_word, learn_pattern
from typeind.extension.results import Guess
from typeind.extension.target import (
    EntryGroup,
    Facts,
    Pool,
    TargetGrammar,
    Tokens,
    WordFact,
    count_entries,
)
from typeind.extension.words import NewWord
from typeind.induction import shipped_glossary
from typeind.morphology import AffixRules, Support

# The thresholds were chosen by judgement, not fitted. docs/figures.md has the accuracy with them.
_MAJORITY = 0.5
"""A path is filled in if a greater share of the comparable entries state it."""
_NEARLY_ALL, _FEWEST_FOR_NEARLY_ALL = 0.9, 5
"""For a word that seems to be described in full it takes this share, of at least so many."""
_RARE = 3
"""A value that no more entries have is rare."""
_FEWEST_OWN_VALUES, _SHARE_OF_OWN_VALUES = 8, 0.2
"""With so many rare values, in all and for each entry, a path has a value for each word."""

_ANY_STRING = Slot(-1)
_Key = tuple[Path, Path | None]
"""A path that has a value, or two paths that share one."""
_Value = str | Slot | Path


class FilledWord(NamedTuple):
    """A word's facts and strings, with those that were guessed."""

    stated: Facts
    strings: tuple[str, ...]
    guesses: tuple[Guess, ...] = ()
    gaps: tuple[str, ...] = ()
    """The paths at which each word needs a type of its own."""


class GapFiller:
    """Fills in what a word leaves out, from what comparable entries state."""

    def __init__(self, target: TargetGrammar) -> None:
        self._target = target
        self.meanings = Meanings(target)
        self._values = cache(_values)
        self._keys = cache(self._usual_keys)
        self._rules = cache(self._learn_rules)
        self._pattern = cache(self._learn_pattern)
        self._constant = cache(_constant)
        self._with_value = cache(self._narrowed)
        self._work = cache(target.fit)
        self._is_open = cache(self._leaves_open)

    def fill(self, word: NewWord, type_: str, pool: Pool, is_complete: bool = False) -> FilledWord:
        """`pool` has the comparable entries of the type, which must fit the word."""
        filled = FilledWord(word.stated, word.strings)
        for key in self._keys(pool, is_complete):
            if not self._is_open(type_, filled.stated, key, pool):
                continue
            path, rules = key[0], self._by_beginning(key) or self._rules(pool, key, False)
            for value, evidence in rules.rank(word.text):
                if value == _ANY_STRING and (constant := self._constant(pool, path)):
                    value, evidence = constant
                if value == _ANY_STRING or self.is_one_words_own(path, value):
                    filled = self._with_own_value(
                        filled, word, type_, path, self._pattern(pool, path)
                    )
                    break
                if more := self._with(filled, type_, Fact(path, value), evidence):
                    filled, pool = more, self._with_value(pool, key, value) or pool
                    break
        return filled if pool or is_complete else self._with_open_predicate(filled, type_)

    def _with_open_predicate(self, filled: FilledWord, type_: str) -> FilledWord:
        """With no entry to follow, the predicate is left for the user to name."""
        work = self._work(type_, filled.stated)
        for path in self._target.predicate_paths[:1]:
            node = work.reach(path) if work and all(f.path != path for f in filled.stated) else None
            if work and node is not None and not is_literal(work.type_of(node)):
                return filled._replace(gaps=(*filled.gaps, dotted(path)))
        return filled

    def follow(self, word: NewWord, model_id: str) -> FilledWord:
        """Take over what one entry states, but for what comes from its spelling."""
        model, tokens = self._target.by_id[model_id]
        strings = self._target.grammar.written.entries[model_id].strings
        filled, type_ = FilledWord(word.stated, word.strings), model.type
        pool = self._target.of_type[type_]
        for fact in model.stated:
            (path, value), key, evidence = fact, _key(fact), None
            if not self._is_open(type_, filled.stated, key, (model,)):
                continue
            if isinstance(value, Slot) and (constant := self._constant(pool, path)):
                value = constant[0] if constant[0] == literal(strings[value.index]) else value
            is_meaning = self.meanings.is_meaning(path, value) and not is_literal(str(value))
            if isinstance(value, Slot) or is_meaning or self.is_one_words_own(path, value):
                text = strings[value.index] if isinstance(value, Slot) else str(value)
                pattern, usual = learn_pattern([(tokens, text)]), self._pattern(pool, path)
                is_name = not pattern and path in self._target.name_paths and text[:1].isalpha()
                # The model may have a particle or a sense of its own, which its type's words lack.
                is_usual = usual[:2] == pattern[:2] if pattern and usual else is_name
                pattern = usual if is_usual else pattern
                filled = self._with_own_value(
                    filled, word, type_, path, pattern, f"as in {model_id}"
                )
                continue
            if rules := self._by_beginning(key):
                value, evidence = rules.rank(word.text)[0]
            filled = self._with(filled, type_, Fact(path, value), evidence) or filled
        return filled

    def _by_beginning(self, key: _Key) -> AffixRules[_Value] | None:
        if key[0] in self._target.predicate_paths:
            return None  # In a small lexicon, a first letter may go with a meaning by chance.
        rules = self._rules(self._target.written, key, True)
        return rules if rules.is_decided_by_one_letter else None

    def is_one_words_own(self, path: Path, value: _Value) -> bool:
        """A predicate such as `_in_p_rel` is so however many entries have it."""
        if not isinstance(value, str) or is_literal(value):
            return False
        is_lexical = path in self._target.predicate_paths and value.startswith("_")
        return is_lexical or value in self._own_values.get(path, ())

    @cached_property
    def _own_values(self) -> dict[Path, set[str]]:
        """Types named after their words, and all rare ones where most are a word's or two's."""
        counts: dict[Path, Counter[str]] = {}
        is_named: dict[tuple[Path, str], bool] = {}
        for group in self._target.written:
            for path, value in group.stated:
                if isinstance(value, str):
                    counts.setdefault(path, Counter())[value] += len(group.entries)
                    is_named[path, value] = is_named.get((path, value), True) and all(
                        find_word(list(tokens), value) for tokens, _ in group.entries
                    )
        found, general = {}, shipped_glossary().values["predicate"]
        for path, own in counts.items():
            rare = {v for v, count in own.items() if count <= _RARE and v not in general}
            is_usual = len(rare) >= max(_FEWEST_OWN_VALUES, _SHARE_OF_OWN_VALUES * own.total())
            found[path] = {v for v in own if is_named[path, v] or (is_usual and v in rare)}
        return found

    def _with(
        self, filled: FilledWord, type_: str, fact: WordFact, evidence: Support | None
    ) -> FilledWord | None:
        stated = (*filled.stated, fact)
        guess = (_guess(fact, evidence),) if evidence else ()
        more = filled._replace(stated=stated, guesses=filled.guesses + guess)
        return more if self._work(type_, stated) else None

    def _with_own_value(
        self,
        filled: FilledWord,
        word: NewWord,
        type_: str,
        path: Path,
        pattern: StringPattern | None,
        evidence: str | None = None,
    ) -> FilledWord:
        """A string made of the word or, where none can be made or none fits, a gap."""
        stated = (*filled.stated, Fact(path, Slot(len(filled.strings))))
        if not (pattern and path in self._target.string_paths and self._work(type_, stated)):
            return filled._replace(gaps=(*filled.gaps, dotted(path)))
        text = pattern.fill(word.tokens, word.gloss)
        guess = Guess(dotted(path), quote(text), evidence or str(pattern.evidence))
        return FilledWord(stated, (*filled.strings, text), (*filled.guesses, guess), filled.gaps)

    def _usual_keys(self, pool: Pool, is_complete: bool) -> list[_Key]:
        counts: Counter[_Key] = Counter()
        for group in pool:
            counts.update(dict.fromkeys(self._values(group), len(group.entries)))
        total = count_entries(pool)
        if is_complete and total < _FEWEST_FOR_NEARLY_ALL:
            return []
        share = _NEARLY_ALL if is_complete else _MAJORITY
        keys = [key for key, count in counts.most_common() if count > share * total]
        # Strings come last: `_look_v_up_rel` depends on the particle.
        return sorted(keys, key=lambda key: key[0] in self._target.string_paths)

    def _leaves_open(self, type_: str, stated: Facts, key: _Key, pool: Pool) -> bool:
        """Does the word say nothing here, and would the pool's values add something?"""
        work, (path, other) = self._work(type_, stated), key
        if work is None or any(_key(fact) == key for fact in stated):
            return False
        if other:
            return not holds(work, Fact(path, other))
        node = work.reach(path)
        if node is None:
            return True
        given = (work.reach(f.path) for f in stated if not isinstance(f.value, tuple))
        if is_literal(work.type_of(node)) or node in given:
            return False
        values = (self._values(g).get(key) for g in pool)
        return not all(holds(work, Fact(path, value)) for value in values if value)

    def _narrowed(self, pool: Pool, key: _Key, value: _Value) -> Pool:
        return tuple(g for g in pool if self._values(g).get(key) == value)

    def _learn_rules(self, pool: Pool, key: _Key, beginnings: bool) -> AffixRules[_Value]:
        having = ((g, value) for g in pool if (value := self._values(g).get(key)))
        words = ((" ".join(tokens), value) for g, value in having for tokens, _ in g.entries)
        return AffixRules(words, beginnings=beginnings)

    def _learn_pattern(self, pool: Pool, path: Path) -> StringPattern | None:
        examples = _strings(pool, path) + [
            (tokens, value)
            for group in pool
            if isinstance(value := self._values(group).get((path, None)), str)
            and self.is_one_words_own(path, value)
            for tokens, _ in group.entries
        ]
        written, are_names = self._target.written, path in self._target.name_paths
        usual = self._pattern(written, path) if pool != written else None
        joiner = usual.joiner if usual and usual.takes_gloss else "+"
        pattern = learn_pattern(examples, joiner, are_names=are_names)
        # Whether predicates are glosses is the grammar's habit: `_quick_a_rel` is no gloss.
        return pattern._replace(takes_gloss=usual.takes_gloss) if pattern and usual else pattern


def _constant(pool: Pool, path: Path) -> tuple[str, Support] | None:
    """The string that most entries have, if they are several words or it is that of pronouns."""
    examples = _strings(pool, path)
    for text, count in Counter(text for _, text in examples).most_common(1):
        words = {tokens for tokens, own in examples if own == text}
        is_shared = len(words) > _RARE or text.lower() in shipped_glossary().values["predicate"]
        if count > _MAJORITY * len(examples) and is_shared:
            return literal(text), Support(count, len(examples))
    return None


def _strings(pool: Pool, path: Path) -> list[tuple[Tokens, str]]:
    return [
        (tokens, definition.strings[value.index])
        for group in pool
        for own, value in group.stated
        if own == path and isinstance(value, Slot)
        for tokens, definition in group.entries
    ]


def _key(fact: WordFact) -> _Key:
    return fact.path, fact.value if isinstance(fact.value, tuple) else None


def _values(group: EntryGroup) -> dict[_Key, _Value]:
    stated = reversed(group.stated)
    values = {_key(f): _ANY_STRING if isinstance(f.value, Slot) else f.value for f in stated}
    return dict(reversed(values.items()))


def _guess(fact: WordFact, evidence: Support) -> Guess:
    value = fact.value
    shown = f"= {dotted(value)}" if isinstance(value, tuple) else str(value)
    return Guess(dotted(fact.path), shown, str(evidence))
