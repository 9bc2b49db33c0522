"""Name each generated type after what sets it apart.

A name is the few clearest words, from all that a type states or inherits, that together rule out
the other types. Where those do not suffice, one of its entries helps: `verb-like-give-lex`.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from math import log
from operator import and_, or_
from typing import NamedTuple

from typeind.core import is_unnamed, unnamed
from typeind.induction.naming.vocabulary import Statement, Vocabulary, Word
from typeind.induction.signature.sorts import plain
from typeind.induction.types.draft import LEXICAL_TOP, Draft, class_type
from typeind.tdl import BUILT_IN_TYPES, Namespace, is_legal, legalise

# Set by judgement, from reading the names for the samples and the corpus.
_MOST_WORDS = 3
_LONGEST_STEM = 25
_SHORT_STEM = 14
_CLEAR = 0.3
_DIM = 0.1
_COMMONEST_KIND = 0.75
_LEAST_GAIN = 0.1
_MOST_RIVAL_ENTRIES = 200
_WORDS_TO_TRY = 24


def name_types(draft: Draft, examples: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    """How each type of the draft is written. The input's names keep their spelling."""
    signature = draft.signature
    names = {type_: type_ for type_ in draft.parents if not is_unnamed(type_)}
    names |= {name.lower(): name for name in signature.spelling.atoms.values()}
    names |= {type_: request.name for type_, request in draft.requested.items() if request.name}
    free = Namespace([*names.values(), *BUILT_IN_TYPES])

    def take(type_: str, proposals: Iterable[str]) -> None:
        if type_ in names:
            return
        legal = (name if is_legal(name) else legalise(name) for name in proposals)
        first = next(legal)
        found = first if free.claim(first) else next(filter(free.claim, legal), None)
        names[type_] = found or free.claim_like(first, "-")

    for type_, hints in signature.name_hints.items():
        if type_ in draft.parents:
            take(type_, hints)
    tops = [type_ for type_ in (LEXICAL_TOP, class_type(0)) if type_ in draft.parents]
    for type_, hints in zip(tops, (["lex-item", "lexeme"], ["basic-lex", "any-lex"]), strict=False):
        take(type_, hints)

    vocabulary = Vocabulary(draft)
    for suffix, types in _families(draft).items():
        rivals = {type_: draft.parents[type_] for type_ in types if type_ not in tops}
        if suffix == "lex" and len(draft.entries) <= _MOST_RIVAL_ENTRIES:
            # With few types, a word may single one out and yet fit entries that are not of it.
            for shape, description in enumerate(draft.entries):
                rivals[unnamed("entry", shape)] = [draft.homes[shape]]
                vocabulary.collect(unnamed("entry", shape), [draft.homes[shape]], description)
        family = _Rivals(
            {type_: vocabulary.of(type_) for type_ in rivals}, rivals, draft.has_defaults
        )
        for type_ in types:
            stems = family.stems(type_, examples[type_], suffix == "lex")
            take(type_, (f"{stem}-{suffix}" for stem in stems))
    return names


def _families(draft: Draft) -> dict[str, list[str]]:
    """The types whose names end alike: the lexical ones, and the value types of each sort."""
    hints = draft.signature.name_hints
    families: dict[str, list[str]] = {"lex": []}
    for type_ in draft.parents:
        if type_ in draft.shapes:
            families["lex"].append(type_)
        elif type_ in draft.values.parents:
            sorts = (hints[sort][0] for sort in draft.hierarchy.ancestors[type_] & hints.keys())
            families.setdefault(min(sorts, key=lambda name: (len(name), name)), []).append(type_)
    return families


class _Phrase(NamedTuple):
    """A word, with the types of which all that it stands for is true."""

    word: Word
    holders: int


class _Rivals:
    """Types that must be told apart. A set of them is a mask."""

    def __init__(
        self,
        words: dict[str, dict[Statement, Word]],
        parents: Mapping[str, Sequence[str]],
        has_defaults: bool,
    ) -> None:
        self._words, self._parents = words, parents
        self._everyone = (1 << len(words)) - 1
        self._below = {type_: 1 << position for position, type_ in enumerate(words)}
        for type_ in reversed(words):
            for parent in filter(words.__contains__, parents[type_]):
                self._below[parent] |= self._below[type_]
        self._holders: dict[Statement, int] = {}
        for position, (type_, own) in enumerate(words.items()):
            holders = 1 << position if has_defaults else self._below[type_]
            for statement in own:
                self._holders[statement] = self._holders.get(statement, 0) | holders
        self._implications: dict[int, int] = {}

    def stems(self, type_: str, examples: tuple[str, ...], is_lexical: bool) -> Iterator[str]:
        """Ways to begin the type's name, best first."""
        phrases = self._phrases(type_)
        alike = reduce(and_, (phrase.holders for phrase in phrases), self._everyone)
        above = reduce(or_, (self._below.get(p, 0) for p in self._parents[type_]), 0)
        own = [p for p in phrases if (above or self._everyone) & ~p.holders]
        own.sort(key=lambda phrase: -phrase.word.clarity)
        chosen = _telling(phrases, self._everyone & ~alike) or (own or phrases)[:1]
        kind = self._kind(phrases, chosen, is_lexical)
        chosen = [*kind, *chosen] if _fits([*kind, *chosen]) else chosen

        def stem(some: list[_Phrase]) -> str:
            """Kinds first, and the general before the specific."""
            some = sorted(some, key=phrases.index)
            some.sort(key=lambda p: (not p.word.is_category, -p.holders.bit_count()))
            return "-".join(phrase.word.text for phrase in some)

        if chosen:
            yield stem(chosen)
        for phrase in own[:3]:
            for kept in (chosen, kind):
                if phrase not in kept and phrase.word.clarity > _DIM and _fits([*kept, phrase]):
                    yield stem([*kept, phrase])
        start = stem(kind or chosen[:1])
        for example in filter(None, map(plain, examples)):
            yield f"{start}-like-{example}" if 0 < len(start) <= _SHORT_STEM else f"like-{example}"
        yield stem(chosen) or "other"

    def _phrases(self, type_: str) -> list[_Phrase]:
        phrases: dict[str, _Phrase] = {}
        for statement, word in self._words[type_].items():
            known = phrases.get(word.text) or _Phrase(word, self._everyone)
            phrases[word.text] = _Phrase(known.word, known.holders & self._holders[statement])
        return [phrase for text, phrase in phrases.items() if text]

    def _kind(
        self, phrases: list[_Phrase], chosen: list[_Phrase], is_lexical: bool
    ) -> list[_Phrase]:
        """The kind of thing that it is, `verb` or `third`: a value that much else goes with."""
        kinds = [phrase for phrase in phrases if phrase.word.is_category]
        if not is_lexical:
            return [phrase for phrase in kinds if phrase not in chosen][:1]

        def weight(kind: _Phrase) -> tuple[bool, float]:
            if kind.holders not in self._implications:
                wider = [p.holders for p in phrases if p.holders != self._everyone]
                self._implications[kind.holders] = sum(h | kind.holders == h for h in wider)
            implied = self._implications[kind.holders]
            return kind.word.clarity == 1, kind.word.clarity * implied * kind.holders.bit_count()

        most = _COMMONEST_KIND * len(self._words)
        best = max((k for k in kinds if k.holders.bit_count() <= most), key=weight, default=None)
        return [best] if best and best not in chosen else []


def _telling(phrases: list[_Phrase], others: int) -> list[_Phrase]:
    """Greedily, the words that leave the fewest other types that they would also fit."""
    usable = [phrase for phrase in phrases if phrase.word.clarity >= _CLEAR]
    usable = sorted(usable, key=lambda phrase: phrase.holders.bit_count())[:_WORDS_TO_TRY]
    chosen: list[_Phrase] = []
    while others and (usable := [p for p in usable if _fits([*chosen, p]) or not chosen]):
        count = others.bit_count() + 1
        gains = [
            log(count / ((others & p.holders).bit_count() + 1)) * p.word.clarity for p in usable
        ]
        if max(gains) <= _LEAST_GAIN * bool(chosen):
            break
        chosen.append(usable.pop(gains.index(max(gains))))
        others &= chosen[-1].holders
    return chosen


def _fits(stem: list[_Phrase]) -> bool:
    return len(stem) <= _MOST_WORDS and sum(len(p.word.text) + 1 for p in stem) <= _LONGEST_STEM
