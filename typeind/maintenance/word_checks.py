"""Spellings and predicates that depart from the pattern of the grammar's own entries."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import NamedTuple

from typeind.core import Definition, Regex, Slot, holder_of, leaves
from typeind.maintenance.findings import (
    Finding,
    GrammarIndex,
    Level,
    difference,
    finding,
    grouped,
    is_slip,
    where,
)

_PREDICATE_FEATURES = {("PRED",), ("RELN",)}
_PARTS_OF_SPEECH = frozenset("nvajrscpqxud")
"""The letters that MRS has for the second field of a word's predicate."""
_MINOR_CLASSES = frozenset("cpx")
"""Conjunctions, adpositions and the rest, whose words often have the syntax of another class."""
_SUFFIX = "_rel"
_USUAL, _FEWEST_SIBLINGS, _SHORTEST_MISSPELLED = 0.9, 4, 4
"""What makes a pattern, and a word long enough that a similar one is no accident. Chosen by reading
the findings on a dozen grammars."""
_NAME_PARTS = re.compile(r"[^\W\d_]+|\d")
_ESCAPE = re.compile(r"_[2-7][0-9A-F]")
"""How the Grammar Matrix writes a space or a punctuation mark in a name."""
_NO_LETTERS = re.compile(r"[\W_]+")
_NAME_ENDING = re.compile(r"(?:[-_]?(?:[a-z]{1,3}\d+|[a-z]|\d+))?(?:_\d+)?")
"""What tells homonyms apart, such as `_n1`. A longer ending, such as `_n1_br`, marks a variant."""
_FEWEST_VARIANTS = 3
"""So many alike departures are a convention, such as -ise for -ize. Chosen by judgement."""


@dataclass
class _Word:
    """An entry with the strings that it states itself."""

    definition: Definition
    tokens: list[str]
    predicate: str
    has_predicate: bool
    """It may have one that is a type, not a string."""

    @cached_property
    def spelling(self) -> str:
        return _letters("".join(self.tokens))

    @cached_property
    def fields(self) -> list[str]:
        return self.predicate.removeprefix("_").removesuffix(_SUFFIX).split("_")

    @cached_property
    def lemma(self) -> str:
        return _letters(self.fields[0])

    @property
    def part_of_speech(self) -> str:
        return self.fields[1] if len(self.fields) > 1 else ""

    @property
    def name_stems(self) -> list[str]:
        """What the name may spell: `look`, `lookup`, `lookupv` or `lookupv1` for `look_up_v1`."""
        name = self.definition.name
        parts = (_NAME_PARTS.findall(_plain(own)) for own in {name, _ESCAPE.sub("_", name)})
        return sorted({stem for own in parts for stem in accumulate(own)})

    @cached_property
    def is_named_as_spelled(self) -> bool:
        start = self.definition.name.partition("_")[0]
        return self.tokens == [start] or self.spelling in self.name_stems

    @property
    def is_named_for_lemma(self) -> bool:
        name, lemma = self.definition.name.lower(), self.fields[0].lower().replace("+", "_")
        return (
            bool(lemma)
            and name.startswith(lemma)
            and bool(_NAME_ENDING.fullmatch(name, len(lemma)))
        )

    @cached_property
    def type_(self) -> tuple[str, ...]:
        return tuple(self.definition.parents)

    @property
    def written(self) -> str:
        return " ".join(self.tokens)


class _Oddity(NamedTuple):
    message: str
    fix: str
    weight: int
    related: tuple[str, ...] = ()
    cause: str = ""
    level: Level = "bug"

    def at(self, word: _Word, code: str) -> Finding:
        message = f"'{word.definition.name}' {self.message}"
        return finding(
            code,
            word.definition,
            message,
            self.fix,
            self.weight,
            self.related,
            level=self.level,
            cause=self.cause,
        )


def odd_spellings(index: GrammarIndex) -> Iterator[Finding]:
    """Entries that the word they are meant for would not find."""
    words = _Words(index)
    for word in words.all:
        if oddity := words.stray_space(word) or words.misspelling(word):
            yield oddity.at(word, "odd-spelling")


def odd_predicates(index: GrammarIndex) -> Iterator[Finding]:
    """Predicates that are not formed like those of the other entries."""
    words = _Words(index)
    tests = (words.wrong_form, words.wrong_field, words.wrong_lemma)
    for word in words.all:
        oddities = (test(word) for test in (tests if word.predicate else [words.no_predicate]))
        if oddity := next(filter(None, oddities), None):
            yield oddity.at(word, "odd-predicate")


class _Words:
    """A grammar's entries, and what is usual among them."""

    def __init__(self, index: GrammarIndex) -> None:
        self._index = index
        self.all = list(_read(index))
        self.with_predicates = [word for word in self.all if word.predicate]

    def stray_space(self, word: _Word) -> _Oddity | None:
        if any(token != token.strip() and token.strip() for token in word.tokens):
            mended = ", ".join(f'"{token.strip()}"' for token in word.tokens)
            message = (
                f'has a space at the edge of its spelling "{word.written}", so no word finds it'
            )
            return _Oddity(message, f"write {mended}", 9, cause="edge")
        if " " in "".join(word.tokens).strip() and self._splits_words:
            mended = ", ".join(f'"{token}"' for token in word.written.split())
            message = f'has a space within the string "{word.written}", so no word finds it'
            return _Oddity(message, f"write {mended}, as other entries do", 8, cause="space")
        return None

    def misspelling(self, word: _Word) -> _Oddity | None:
        if word.is_named_as_spelled or not word.spelling or not self._names_follow_spelling:
            return None
        spelled, wrong = f'is spelled "{word.written}"', "the spelling is probably wrong"
        owners = self._named_as_spelled.get(word.written, ())
        for other in owners:
            one, two = word.definition, other.definition
            is_copy = one.description is two.description and one.strings == two.strings
            is_half_edited = word.is_named_for_lemma and other is self._previous[id(word)]
            if (is_copy and not _is_variant_name(one.name)) or (
                is_half_edited and not _are_related(word.spelling, word.lemma)
            ):
                message = f"{spelled}, like '{two.name}' ({where(two, one)})"
                return _Oddity(
                    message, f"{wrong}: write the word that it is named for", 7, (two.name,)
                )
        if (
            not owners
            and _is_misspelled(word.spelling, word.lemma)
            and word.is_named_for_lemma
            and self._changes[difference(word.spelling, word.lemma)] < _FEWEST_VARIANTS
            and (word.lemma, word.predicate) not in self._senses
        ):
            meant = word.fields[0].replace("+", " ")
            message = f'{spelled}, but its name and predicate say "{meant}"'
            return _Oddity(message, f'{wrong}: write "{meant}"', 6)
        return None

    def no_predicate(self, word: _Word) -> _Oddity | None:
        count, total = self._stating_predicates[word.type_], self._sizes[word.type_]
        if word.has_predicate or count < total - 1 or not _is_usual(count, total):
            return None
        type_ = self._index.spelled(word.type_[0])
        message = f"has no predicate, but the other {count:,} entries of '{type_}' have one"
        return _Oddity(message, "give it one, or a type for words without meaning", 6)

    def wrong_form(self, word: _Word) -> _Oddity | None:
        predicate = word.predicate
        has = f'has the predicate "{predicate}"'
        if predicate.split() != [predicate]:
            lemma = "+".join(re.findall(r"[^\s,;()]+", word.fields[0]))
            mended = "".join(predicate.replace(word.fields[0], lemma, 1).split())
            message = f"{has}, but a predicate of MRS cannot have a space"
            return _Oddity(message, f'write it without, such as "{mended}"', 5, cause="space")
        if self._predicates_have_suffix and not predicate.lower().endswith(_SUFFIX):
            start, _, last = predicate.rpartition("_")
            mended = (start if is_slip(last, "rel") or not last else predicate) + _SUFFIX
            message = f"{has}, but the others end in {_SUFFIX}"
            return _Oddity(message, f'write "{mended}"', 6, cause="suffix")
        is_surface = word.lemma == word.spelling and word.part_of_speech in _PARTS_OF_SPEECH
        if is_surface and predicate[0] != "_" and self._starts_with_underscore[word.type_]:
            message = f"{has}, but those of its type start with an underscore"
            return _Oddity(message, f'write "_{predicate}"', 6, cause="underscore")
        twin = predicate[1:] if predicate[0] == "_" else f"_{predicate}"
        if word.lemma != word.spelling and (user := self._types_by_string.get(twin)):
            message = f"{has}, but '{user}' has \"{twin}\", which is another predicate"
            return _Oddity(message, f'write "{twin}" if they mean the same', 5, (user,), twin)
        return None

    def wrong_field(self, word: _Word) -> _Oddity | None:
        """The lemma runs into the field for the part of speech, or that field is not its type's."""
        own, has = word.part_of_speech, f'has the predicate "{word.predicate}"'
        lemma, *fields = word.fields
        if (word.predicate[0] == "_") != self._surface_has_underscore:
            return None
        later = [n for n, field in enumerate(fields) if field in _PARTS_OF_SPEECH]
        if later and later[0] > 0 and self._states_part_of_speech:
            words = [lemma, *fields[: later[0]]]
            mended = word.predicate.replace("_".join(words), "+".join(words), 1)
            message = f"{has}, in which '{own}' is read as the part of speech"
            return _Oddity(message, f'join the words with +: "{mended}"', 6, cause="joiner")
        counts = self._parts_of_speech[word.type_]
        usual, count = counts.most_common(1)[0]
        if own == usual or usual not in _PARTS_OF_SPEECH or not _is_usual(count, counts.total()):
            return None
        if own in _MINOR_CLASSES or self._types_by_predicate[word.predicate] > 1:
            return None  # Words of two classes share a meaning on purpose.
        if word.lemma != word.spelling and self._lemma_is_spelling[word.type_]:
            return None
        is_missing = not own or own.isdigit()
        mended = word.predicate.replace(
            lemma if is_missing else f"{lemma}_{own}", f"{lemma}_{usual}", 1
        )
        message = f"{has}, but {count:,} of the {counts.total():,} entries of "
        message += f"'{self._index.spelled(word.type_[0])}' have the part of speech '{usual}'"
        fix = f'write "{mended}"' + ("" if is_missing else ", or give the entry another type")
        return _Oddity(message, fix, 4, cause=f"{word.type_[0]} {own}")

    def wrong_lemma(self, word: _Word) -> _Oddity | None:
        if word.lemma == word.spelling or not self._lemma_is_spelling[word.type_]:
            return None
        if len(word.tokens) != 1 or not word.is_named_as_spelled:
            return None
        has = f'has the predicate "{word.predicate}"'
        fix = f'write "{word.predicate.replace(word.fields[0], word.written, 1)}"'
        previous = self._previous[id(word)]
        if (
            previous
            and previous.predicate == word.predicate
            and previous.lemma == previous.spelling
        ):
            is_transcribed = word.spelling.isascii() != word.lemma.isascii()
            if not (is_transcribed or _are_related(word.spelling, word.lemma)):
                name = previous.definition.name
                message = f"{has}, which seems to be copied from '{name}' above it"
                return _Oddity(message, f"unless they are synonyms, {fix}", 5, (name,))
        if word.lemma not in self._spellings and _is_misspelled(word.lemma, word.spelling):
            level: Level = "minor" if self._changes.total() >= _FEWEST_VARIANTS else "bug"
            return _Oddity(f'{has}, but is spelled "{word.written}"', fix, 5, level=level)
        return None

    @cached_property
    def _lemma_is_spelling(self) -> dict[tuple[str, ...], bool]:
        return _usual_by_type((w, w.lemma == w.spelling) for w in self.with_predicates)

    @cached_property
    def _starts_with_underscore(self) -> dict[tuple[str, ...], bool]:
        return _usual_by_type((w, w.predicate[0] == "_") for w in self.with_predicates)

    @cached_property
    def _names_follow_spelling(self) -> bool:
        named = sum(word.is_named_as_spelled for word in self.all)
        return 3 * named >= 2 * (len(self.all) - 1)

    @cached_property
    def _splits_words(self) -> bool:
        spaced = sum(" " in "".join(word.tokens).strip() for word in self.all)
        return sum(len(word.tokens) > 1 for word in self.all) > spaced

    @cached_property
    def _predicates_have_suffix(self) -> bool:
        return _mostly(word.predicate.endswith(_SUFFIX) for word in self.with_predicates)

    @cached_property
    def _surface_has_underscore(self) -> bool:
        """The predicates of words mostly start with one, and those of the grammar do not."""
        return 2 * sum(w.predicate[0] == "_" for w in self.with_predicates) > len(
            self.with_predicates
        )

    @cached_property
    def _states_part_of_speech(self) -> bool:
        stating = sum(word.part_of_speech in _PARTS_OF_SPEECH for word in self.with_predicates)
        return 2 * stating > len(self.with_predicates)

    @cached_property
    def _parts_of_speech(self) -> dict[tuple[str, ...], Counter[str]]:
        counts: dict[tuple[str, ...], Counter[str]] = {}
        for word in self.with_predicates:
            counts.setdefault(word.type_, Counter())[word.part_of_speech] += 1
        return counts

    @cached_property
    def _spellings(self) -> set[str]:
        return {word.spelling for word in self.all}

    @cached_property
    def _senses(self) -> set[tuple[str, str]]:
        return {(word.spelling, word.predicate) for word in self.with_predicates}

    @cached_property
    def _named_as_spelled(self) -> dict[str, list[_Word]]:
        return grouped((w for w in self.all if w.is_named_as_spelled), lambda word: word.written)

    @cached_property
    def _changes(self) -> Counter[tuple[str, str]]:
        """How spellings differ slightly from their lemmas."""
        pairs = ((word.spelling, word.lemma) for word in self.with_predicates)
        return Counter(difference(*pair) for pair in pairs if _is_misspelled(*pair))

    @cached_property
    def _sizes(self) -> Counter[tuple[str, ...]]:
        return Counter(word.type_ for word in self.all)

    @cached_property
    def _stating_predicates(self) -> Counter[tuple[str, ...]]:
        return Counter(word.type_ for word in self.all if word.has_predicate)

    @cached_property
    def _types_by_predicate(self) -> Counter[str]:
        return Counter(own for own, _ in {(w.predicate, w.type_) for w in self.with_predicates})

    @cached_property
    def _types_by_string(self) -> dict[str, str]:
        parts = (part for parts in self._index.types.values() for part in parts)
        return {text: part.name for part in parts for text in part.strings}

    @cached_property
    def _previous(self) -> dict[int, _Word | None]:
        return dict(zip(map(id, self.all), [None, *self.all], strict=False))


def _read(index: GrammarIndex) -> Iterator[_Word]:
    orth = index.grammar.lexicon.orthography
    holder = holder_of(orth) if orth else (None,)
    entries = index.grammar.written.entries.values()
    slots: dict[int, tuple[list[int], list[int], bool]] = {}
    for body in {id(entry.description): entry.description for entry in entries}.values():
        values = list(leaves(body))
        strings = [(path, term.index) for path, term in values if isinstance(term, Slot)]
        slots[id(body)] = (
            sorted(slot for path, slot in strings if path[: len(holder)] == holder),
            [slot for path, slot in strings if path[-1:] in _PREDICATE_FEATURES],
            any(path[-1:] in _PREDICATE_FEATURES for path, _ in values),
        )
    for entry in entries:
        spelling, predicates, has_predicate = slots[id(entry.description)]
        if entry.parents and not any(isinstance(text, Regex) for text in entry.strings):
            predicate = entry.strings[predicates[0]] if predicates else ""
            yield _Word(entry, [entry.strings[slot] for slot in spelling], predicate, has_predicate)


def _is_variant_name(name: str) -> bool:
    return not _NAME_ENDING.fullmatch("".join(name.lower().partition("_")[1:]))


def _usual_by_type(tests: Iterable[tuple[_Word, bool]]) -> dict[tuple[str, ...], bool]:
    """Whether the test is usual for each type. One with few entries goes by all entries."""
    by_type: dict[tuple[str, ...], list[bool]] = {}
    for word, passes in tests:
        by_type.setdefault(word.type_, []).append(passes)
    overall = _mostly(passes for own in by_type.values() for passes in own)
    return {
        type_: _mostly(own) if len(own) > _FEWEST_SIBLINGS else overall and own.count(False) < 2
        for type_, own in by_type.items()
    }


def _is_usual(count: int, total: int) -> bool:
    """Do enough do it, and nearly all but the one that is being judged?"""
    return count >= _FEWEST_SIBLINGS and count >= _USUAL * (total - 1)


def _mostly(tests: Iterable[bool]) -> bool:
    results = list(tests)
    return _is_usual(sum(results), len(results))


def _plain(text: str) -> str:
    """Without case and accents, which names and predicates often leave out."""
    if text.isascii():
        return text.lower()
    parts = unicodedata.normalize("NFKD", text.casefold())
    return "".join(part for part in parts if not unicodedata.combining(part))


def _letters(text: str) -> str:
    return _NO_LETTERS.sub("", _plain(text))


def _is_misspelled(text: str, meant: str) -> bool:
    return len(meant) >= _SHORTEST_MISSPELLED and is_slip(text, meant)


def _are_related(one: str, other: str) -> bool:
    """Variants, abbreviations and inflected forms, which share a predicate, share letters too."""
    return one[:1] == other[:1] or 2 * len({*one} & {*other}) > len({*one} | {*other})
