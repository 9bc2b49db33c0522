"""Fill in what a word leaves out, from what comparable entries state."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from typeind.avm.description import Slot
from typeind.avm.structure import Path, dotted
from typeind.review.placement.affixes import AffixRules, Evidence
from typeind.review.placement.patterns import Pattern, learn
from typeind.review.placement.precedents import Pool, Precedent, Precedents, Tokens, weight
from typeind.review.placement.results import Guess
from typeind.review.placement.statements import Statement, Statements, holds, node_at, unified
from typeind.review.placement.words import Word
from typeind.tdl.writer import quote
from typeind.tfs.hierarchy import is_literal, literal
from typeind.tfs.workspace import Workspace

_MOST, _NEARLY_ALL, _FEWEST_FOR_NEARLY_ALL = 0.5, 0.9, 5
_ANY_STRING = Slot(-1)

_Key = tuple[Path, Path | None]
"""A path that has a value, or two paths that share one."""
_Value = str | Slot | Path


class Filled(NamedTuple):
    stated: Statements
    strings: tuple[str, ...]
    guesses: tuple[Guess, ...]


class Filler:
    def __init__(self, precedents: Precedents) -> None:
        self._precedents = precedents
        self._values = cache(_values)
        self._keys = cache(self._usual_keys)
        self._rules = cache(self._learn_rules)
        self._pattern = cache(self._learn_pattern)
        self._with_value = cache(self._narrowed)
        self._work = cache(self._unified)
        self._is_open = cache(self._leaves_open)

    def fill(self, word: Word, type_: str, pool: Pool, is_complete: bool = False) -> Filled:
        """`pool` has the comparable entries of the type, which must fit the word."""
        filled = Filled(word.stated, word.strings, ())
        for key in self._keys(pool, is_complete):
            if not self._is_open(type_, filled.stated, key, pool):
                continue
            for value, evidence in self._ranked(word, key, pool):
                if more := self._adding(filled, word, type_, key, value, evidence, pool):
                    filled, pool = more, self._with_value(pool, key, value) or pool
                    break
        return filled

    def follow(self, word: Word, model_id: str) -> Filled:
        """Take over what one entry states, but for what comes from its spelling."""
        model, tokens = self._precedents.by_id[model_id]
        definition = self._precedents.grammar.written.entries[model_id]
        filled = Filled(word.stated, word.strings, ())
        for key, value in self._values(model).items():
            path, evidence = key[0], None
            if not self._is_open(model.type, filled.stated, key, (model,)):
                continue
            own = next(s.value for s in model.stated if _key(s) == key)
            text = definition.strings[own.index] if isinstance(own, Slot) else own
            pattern = learn([(tokens, text)]) if isinstance(text, str) else None
            if pattern and (isinstance(own, Slot) or (pattern.before and not pattern.takes_gloss)):
                usual = self._pattern(self._precedents.of_type[model.type], path)
                if usual and usual[:2] == pattern[:2]:
                    pattern = usual
                more = self._with_string(
                    filled, word, model.type, path, pattern, f"as in {model_id}"
                )
                if more:
                    filled = more
                    continue
            if isinstance(own, Slot):
                continue  # Another word's gloss or the like.
            if rules := self._by_beginning(key):
                value, evidence = rules.rank(word.text)[0]
            stated = (*filled.stated, Statement(path, value))
            if self._work(model.type, stated):
                guess = (_guess(stated[-1], evidence),) if evidence else ()
                filled = Filled(stated, filled.strings, filled.guesses + guess)
        return filled

    def _ranked(self, word: Word, key: _Key, pool: Pool) -> Iterator[tuple[_Value, Evidence]]:
        rules = self._by_beginning(key) or self._rules(pool, key, False)
        return iter(rules.rank(word.text))

    def _by_beginning(self, key: _Key) -> AffixRules[_Value] | None:
        rules = self._rules(self._precedents.written, key, True)
        return rules if rules.is_decided_by_one_letter else None

    def _adding(
        self,
        filled: Filled,
        word: Word,
        type_: str,
        key: _Key,
        value: _Value,
        evidence: Evidence,
        pool: Pool,
    ) -> Filled | None:
        if value == _ANY_STRING:
            pattern = self._pattern(pool, key[0])
            if isinstance(pattern, Pattern):
                return self._with_string(filled, word, type_, key[0], pattern, pattern.evidence)
            constant = self._constant(pool, key[0])
            if constant is None:
                return None
            value = literal(constant)
        stated = (*filled.stated, Statement(key[0], value))
        if not self._work(type_, stated):
            return None
        return Filled(stated, filled.strings, (*filled.guesses, _guess(stated[-1], evidence)))

    def _with_string(
        self, filled: Filled, word: Word, type_: str, path: Path, pattern: Pattern, evidence: object
    ) -> Filled | None:
        stated = (*filled.stated, Statement(path, Slot(len(filled.strings))))
        if not self._work(type_, stated):
            return None
        text = pattern.fill(word.tokens, word.gloss)
        guess = Guess(dotted(path), quote(text), str(evidence))
        return Filled(stated, (*filled.strings, text), (*filled.guesses, guess))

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
            return not holds(work, Statement(path, other))
        node = node_at(work, path)
        if node is None:
            return True
        given = (node_at(work, s.path) for s in stated if not isinstance(s.value, tuple))
        if is_literal(work.type_of(node)) or node in given:
            return False
        values = (self._values(p).get(key) for p in pool)
        return not all(holds(work, Statement(path, value)) for value in values if value)

    def _unified(self, type_: str, stated: Statements) -> Workspace | None:
        return unified(self._precedents.system.constraints[type_], stated)

    def _narrowed(self, pool: Pool, key: _Key, value: _Value) -> Pool:
        return tuple(p for p in pool if self._values(p).get(key) == value)

    def _learn_rules(self, pool: Pool, key: _Key, beginnings: bool) -> AffixRules[_Value]:
        having = ((p, value) for p in pool if (value := self._values(p).get(key)))
        words = ((" ".join(tokens), value) for p, value in having for tokens, _ in p.entries)
        return AffixRules(words, beginnings=beginnings)

    def _learn_pattern(self, pool: Pool, path: Path) -> Pattern | None:
        examples = _strings(pool, path)
        return None if self._constant(pool, path) else learn(examples)

    @staticmethod
    def _constant(pool: Pool, path: Path) -> str | None:
        """The string that most of the entries have, if they are several different words."""
        examples = _strings(pool, path)
        for text, count in Counter(text for _, text in examples).most_common(1):
            if count > _MOST * len(examples) and len({t for t, own in examples if own == text}) > 2:
                return text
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
