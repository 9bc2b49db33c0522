"""Fill in what a word leaves out, from what comparable entries state."""

from __future__ import annotations

from collections import Counter
from functools import cache, cached_property
from typing import NamedTuple

from typeind.core import Fact, Path, Slot, Workspace, dotted, holds, is_literal, literal, quote
from typeind.extension.placement.affixes import AffixRules, Evidence
from typeind.extension.placement.patterns import Pattern, learn
from typeind.extension.placement.precedents import Pool, Precedent, Precedents, Tokens, weight
from typeind.extension.placement.results import Guess
from typeind.extension.placement.statements import Statement, Statements, fitted
from typeind.extension.placement.words import Word

_MOST, _NEARLY_ALL, _FEWEST_FOR_NEARLY_ALL = 0.5, 0.9, 5
_RARE, _FEWEST_OWN_VALUES, _SHARE_OF_OWN_VALUES = 3, 8, 0.2
_ANY_STRING = Slot(-1)

_Key = tuple[Path, Path | None]
"""A path that has a value, or two paths that share one."""
_Value = str | Slot | Path


class Filled(NamedTuple):
    stated: Statements
    strings: tuple[str, ...]
    guesses: tuple[Guess, ...] = ()
    gaps: tuple[str, ...] = ()
    """The paths at which each word needs a type of its own."""


class Filler:
    def __init__(self, precedents: Precedents) -> None:
        self._precedents = precedents
        self._values = cache(_values)
        self._keys = cache(self._usual_keys)
        self._rules = cache(self._learn_rules)
        self._pattern = cache(self._learn_pattern)
        self._constant = cache(_constant)
        self._with_value = cache(self._narrowed)
        self._work = cache(self._unified)
        self._is_open = cache(self._leaves_open)

    def fill(self, word: Word, type_: str, pool: Pool, is_complete: bool = False) -> Filled:
        """`pool` has the comparable entries of the type, which must fit the word."""
        filled = Filled(word.stated, word.strings)
        for key in self._keys(pool, is_complete):
            if not self._is_open(type_, filled.stated, key, pool):
                continue
            path, rules = key[0], self._by_beginning(key) or self._rules(pool, key, False)
            for value, evidence in rules.rank(word.text):
                if value == _ANY_STRING and (constant := self._constant(pool, path)):
                    value, evidence = constant
                if value == _ANY_STRING or self._is_one_words_own(path, value):
                    filled = self._with_own_value(
                        filled, word, type_, path, self._pattern(pool, path)
                    )
                    break
                if more := self._with(filled, type_, Fact(path, value), evidence):
                    filled, pool = more, self._with_value(pool, key, value) or pool
                    break
        return filled

    def follow(self, word: Word, model_id: str) -> Filled:
        """Take over what one entry states, but for what comes from its spelling."""
        model, tokens = self._precedents.by_id[model_id]
        strings = self._precedents.grammar.written.entries[model_id].strings
        filled, type_ = Filled(word.stated, word.strings), model.type
        pool = self._precedents.of_type[type_]
        for statement in model.stated:
            (path, value), key, evidence = statement, _key(statement), None
            if not self._is_open(type_, filled.stated, key, (model,)):
                continue
            if isinstance(value, Slot) and (constant := self._constant(pool, path)):
                value = constant[0] if constant[0] == literal(strings[value.index]) else value
            if isinstance(value, Slot) or self._is_one_words_own(path, value):
                text = strings[value.index] if isinstance(value, Slot) else str(value)
                pattern, usual = learn([(tokens, text)]), self._pattern(pool, path)
                # The model may have a particle or a sense of its own, which its type's words lack.
                pattern = usual if pattern and usual and usual[:2] == pattern[:2] else pattern
                filled = self._with_own_value(
                    filled, word, type_, path, pattern, f"as in {model_id}"
                )
                continue
            if rules := self._by_beginning(key):
                value, evidence = rules.rank(word.text)[0]
            filled = self._with(filled, type_, Fact(path, value), evidence) or filled
        return filled

    def _by_beginning(self, key: _Key) -> AffixRules[_Value] | None:
        rules = self._rules(self._precedents.written, key, True)
        return rules if rules.is_decided_by_one_letter else None

    def _is_one_words_own(self, path: Path, value: _Value) -> bool:
        return isinstance(value, str) and value in self._own_values.get(path, ())

    @cached_property
    def _own_values(self) -> dict[Path, set[str]]:
        """Types such as `r_sleep`, where most values are those of a word or two."""
        counts: dict[Path, Counter[str]] = {}
        for precedent in self._precedents.written:
            for path, value in precedent.stated:
                if isinstance(value, str):
                    counts.setdefault(path, Counter())[value] += len(precedent.entries)
        rare = {path: {v for v, n in own.items() if n <= _RARE} for path, own in counts.items()}
        return {
            path: values
            for path, values in rare.items()
            if len(values) >= max(_FEWEST_OWN_VALUES, _SHARE_OF_OWN_VALUES * counts[path].total())
        }

    def _with(
        self, filled: Filled, type_: str, statement: Statement, evidence: Evidence | None
    ) -> Filled | None:
        stated = (*filled.stated, statement)
        guess = (_guess(statement, evidence),) if evidence else ()
        more = filled._replace(stated=stated, guesses=filled.guesses + guess)
        return more if self._work(type_, stated) else None

    def _with_own_value(
        self,
        filled: Filled,
        word: Word,
        type_: str,
        path: Path,
        pattern: Pattern | None,
        evidence: str | None = None,
    ) -> Filled:
        """A string made of the word or, where none can be made or none fits, a gap."""
        stated = (*filled.stated, Fact(path, Slot(len(filled.strings))))
        if not (pattern and path in self._precedents.string_paths and self._work(type_, stated)):
            return filled._replace(gaps=(*filled.gaps, dotted(path)))
        text = pattern.fill(word.tokens, word.gloss)
        guess = Guess(dotted(path), quote(text), evidence or str(pattern.evidence))
        return Filled(stated, (*filled.strings, text), (*filled.guesses, guess), filled.gaps)

    def _usual_keys(self, pool: Pool, is_complete: bool) -> list[_Key]:
        counts: Counter[_Key] = Counter()
        for precedent in pool:
            counts.update(dict.fromkeys(self._values(precedent), len(precedent.entries)))
        total = weight(pool)
        if is_complete and total < _FEWEST_FOR_NEARLY_ALL:
            return []
        share = _NEARLY_ALL if is_complete else _MOST
        keys = [key for key, count in counts.most_common() if count > share * total]
        # Strings come last: `_look_v_up_rel` depends on the particle.
        return sorted(keys, key=lambda key: key[0] in self._precedents.string_paths)

    def _leaves_open(self, type_: str, stated: Statements, key: _Key, pool: Pool) -> bool:
        """Is the word silent here, and would the pool's values be news?"""
        work, (path, other) = self._work(type_, stated), key
        if work is None or any(_key(statement) == key for statement in stated):
            return False
        if other:
            return not holds(work, Fact(path, other))
        node = work.reach(path)
        if node is None:
            return True
        given = (work.reach(s.path) for s in stated if not isinstance(s.value, tuple))
        if is_literal(work.type_of(node)) or node in given:
            return False
        values = (self._values(p).get(key) for p in pool)
        return not all(holds(work, Fact(path, value)) for value in values if value)

    def _unified(self, type_: str, stated: Statements) -> Workspace | None:
        return fitted(self._precedents.system.constraints[type_], stated)

    def _narrowed(self, pool: Pool, key: _Key, value: _Value) -> Pool:
        return tuple(p for p in pool if self._values(p).get(key) == value)

    def _learn_rules(self, pool: Pool, key: _Key, beginnings: bool) -> AffixRules[_Value]:
        having = ((p, value) for p in pool if (value := self._values(p).get(key)))
        words = ((" ".join(tokens), value) for p, value in having for tokens, _ in p.entries)
        return AffixRules(words, beginnings=beginnings)

    def _learn_pattern(self, pool: Pool, path: Path) -> Pattern | None:
        examples = _strings(pool, path) + [
            (tokens, value)
            for precedent in pool
            if isinstance(value := self._values(precedent).get((path, None)), str)
            and self._is_one_words_own(path, value)
            for tokens, _ in precedent.entries
        ]
        return learn(examples)


def _constant(pool: Pool, path: Path) -> tuple[str, Evidence] | None:
    """The string that most of the entries have, if they are several different words."""
    examples = _strings(pool, path)
    for text, count in Counter(text for _, text in examples).most_common(1):
        words = {tokens for tokens, own in examples if own == text}
        if count > _MOST * len(examples) and len(words) > _RARE:
            return literal(text), Evidence(count, len(examples))
    return None


def _strings(pool: Pool, path: Path) -> list[tuple[Tokens, str]]:
    return [
        (tokens, definition.strings[value.index])
        for precedent in pool
        for own, value in precedent.stated
        if own == path and isinstance(value, Slot)
        for tokens, definition in precedent.entries
    ]


def _key(statement: Statement) -> _Key:
    return statement.path, statement.value if isinstance(statement.value, tuple) else None


def _values(precedent: Precedent) -> dict[_Key, _Value]:
    stated = reversed(precedent.stated)
    values = {_key(s): _ANY_STRING if isinstance(s.value, Slot) else s.value for s in stated}
    return dict(reversed(values.items()))


def _guess(statement: Statement, evidence: Evidence) -> Guess:
    value = statement.value
    shown = f"= {dotted(value)}" if isinstance(value, tuple) else str(value)
    return Guess(dotted(statement.path), shown, str(evidence))
