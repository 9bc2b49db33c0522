"""Name new types after what their subtypes' names share, or else after what they say."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

from typeind.core import Fact, Grammar, is_literal
from typeind.induction import Wording, plain
from typeind.tdl import Namespace, is_legal

_BASIC = "basic"
_LEXICAL_ENDING = "le"
"""Treebanks and lexical databases know the types of entries by it."""
_UNTELLING = (_BASIC, _LEXICAL_ENDING)
_MOST_FACTS = 2
_MOST_ALTERNATIVE_WORDS = 3

Words = list[str]


class NewTypeNamer:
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
        words.sort(key=lambda word: (-word.clarity / (1 + len(word.text) / 20), word.text))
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
