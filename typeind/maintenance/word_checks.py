"""Spellings and predicates that depart from the pattern of the grammar's own entries."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import NamedTuple

from typeind.maintenance.findings import Finding, GrammarIndex, Level, finding, where
from typeind.maintenance.words import (
    NAME_ENDING,
    PARTS_OF_SPEECH,
    SUFFIX,
    EntryStrings,
    Words,
    difference,
    is_misspelled,
    is_slip,
    is_usual,
)

_MINOR_CLASSES = frozenset("cpx")
"""Conjunctions, adpositions and the rest, whose words often have the syntax of another class."""
_FEWEST_VARIANTS = 3
"""So many alike departures are a convention, such as -ise for -ize. Chosen by judgement."""


class _Oddity(NamedTuple):
    message: str
    fix: str
    weight: int
    related: tuple[str, ...] = ()
    cause: str = ""
    level: Level = "bug"

    def at(self, word: EntryStrings, code: str) -> Finding:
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
    words = index.words
    for word in words.all:
        if oddity := _stray_space(words, word) or _misspelling(words, word):
            yield oddity.at(word, "odd-spelling")


def odd_predicates(index: GrammarIndex) -> Iterator[Finding]:
    """Predicates that are not formed like those of the other entries."""
    words = index.words
    tests = (_wrong_form, _wrong_field, _wrong_lemma)
    for word in words.all:
        oddities = (test(words, word) for test in (tests if word.predicate else [_no_predicate]))
        if oddity := next(filter(None, oddities), None):
            yield oddity.at(word, "odd-predicate")


def _stray_space(words: Words, word: EntryStrings) -> _Oddity | None:
    if any(token != token.strip() and token.strip() for token in word.tokens):
        mended = ", ".join(f'"{token.strip()}"' for token in word.tokens)
        message = f'has a space at the edge of its spelling "{word.written}", so no word finds it'
        return _Oddity(message, f"write {mended}", 9, cause="edge")
    if " " in "".join(word.tokens).strip() and words.splits_words:
        mended = ", ".join(f'"{token}"' for token in word.written.split())
        message = f'has a space within the string "{word.written}", so no word finds it'
        return _Oddity(message, f"write {mended}, as other entries do", 8, cause="space")
    return None


def _misspelling(words: Words, word: EntryStrings) -> _Oddity | None:
    if word.is_named_as_spelled or not word.spelling or not words.names_follow_spelling:
        return None
    spelled, wrong = f'is spelled "{word.written}"', "the spelling is probably wrong"
    owners = words.named_as_spelled.get(word.written, ())
    for other in owners:
        one, two = word.definition, other.definition
        is_copy = one.description is two.description and one.strings == two.strings
        is_half_edited = word.is_named_for_lemma and other is words.previous[id(word)]
        if (is_copy and not _is_variant_name(one.name)) or (
            is_half_edited and not _are_related(word.spelling, word.lemma)
        ):
            message = f"{spelled}, like '{two.name}' ({where(two, one)})"
            return _Oddity(message, f"{wrong}: write the word that it is named for", 7, (two.name,))
    if (
        not owners
        and is_misspelled(word.spelling, word.lemma)
        and word.is_named_for_lemma
        and words.changes[difference(word.spelling, word.lemma)] < _FEWEST_VARIANTS
        and (word.lemma, word.predicate) not in words.senses
    ):
        meant = word.fields[0].replace("+", " ")
        message = f'{spelled}, but its name and predicate say "{meant}"'
        return _Oddity(message, f'{wrong}: write "{meant}"', 6)
    return None


def _no_predicate(words: Words, word: EntryStrings) -> _Oddity | None:
    count, total = words.stating_predicates[word.type_], words.sizes[word.type_]
    if word.has_predicate or count < total - 1 or not is_usual(count, total):
        return None
    message = f"has no predicate, but the other {count:,} entries of '{word.type_[0]}' have one"
    return _Oddity(message, "give it one, or a type for words without meaning", 6)


def _wrong_form(words: Words, word: EntryStrings) -> _Oddity | None:
    predicate = word.predicate
    has = f'has the predicate "{predicate}"'
    if predicate.split() != [predicate]:
        lemma = "+".join(re.findall(r"[^\s,;()]+", word.fields[0]))
        mended = "".join(predicate.replace(word.fields[0], lemma, 1).split())
        message = f"{has}, with a space that does not belong in MRS"
        return _Oddity(message, f'write it without, such as "{mended}"', 5, cause="space")
    if words.predicates_have_suffix and not predicate.lower().endswith(SUFFIX):
        start, _, last = predicate.rpartition("_")
        mended = (start if is_slip(last, "rel") or not last else predicate) + SUFFIX
        message = f"{has}, but the others end in {SUFFIX}"
        return _Oddity(message, f'write "{mended}"', 6, cause="suffix")
    is_surface = word.lemma == word.spelling and word.part_of_speech in PARTS_OF_SPEECH
    if is_surface and predicate[0] != "_" and words.starts_with_underscore[word.type_]:
        message = f"{has}, but those of its type start with an underscore"
        return _Oddity(message, f'write "_{predicate}"', 6, cause="underscore")
    twin = predicate[1:] if predicate[0] == "_" else f"_{predicate}"
    if word.lemma != word.spelling and (user := words.types_by_string.get(twin)):
        message = f"{has}, but '{user}' has \"{twin}\", which is another predicate"
        return _Oddity(message, f'write "{twin}" if they mean the same', 5, (user,), twin)
    return None


def _wrong_field(words: Words, word: EntryStrings) -> _Oddity | None:
    """The lemma runs into the field for the part of speech, or that field is not its type's."""
    own, has = word.part_of_speech, f'has the predicate "{word.predicate}"'
    lemma, *fields = word.fields
    if (word.predicate[0] == "_") != words.surface_has_underscore:
        return None
    later = [n for n, field in enumerate(fields) if field in PARTS_OF_SPEECH]
    if later and later[0] > 0 and words.states_part_of_speech:
        parts = [lemma, *fields[: later[0]]]
        mended = word.predicate.replace("_".join(parts), "+".join(parts), 1)
        message = f"{has}, in which '{own}' is read as the part of speech"
        return _Oddity(message, f'join the words with +: "{mended}"', 6, cause="joiner")
    counts = words.parts_of_speech[word.type_]
    usual, count = counts.most_common(1)[0]
    if own == usual or usual not in PARTS_OF_SPEECH or not is_usual(count, counts.total()):
        return None
    if own in _MINOR_CLASSES or words.types_by_predicate[word.predicate] > 1:
        return None  # Words of two classes share a meaning on purpose.
    if word.lemma != word.spelling and words.lemma_is_spelling[word.type_]:
        return None
    is_missing = not own or own.isdigit()
    mended = word.predicate.replace(
        lemma if is_missing else f"{lemma}_{own}", f"{lemma}_{usual}", 1
    )
    message = f"{has}, but {count:,} of the {counts.total():,} entries of "
    message += f"'{word.type_[0]}' have the part of speech '{usual}'"
    fix = f'write "{mended}"' + ("" if is_missing else ", or give the entry another type")
    return _Oddity(message, fix, 4, cause=f"{word.type_[0]} {own}")


def _wrong_lemma(words: Words, word: EntryStrings) -> _Oddity | None:
    if word.lemma == word.spelling or not words.lemma_is_spelling[word.type_]:
        return None
    if len(word.tokens) != 1 or not word.is_named_as_spelled:
        return None
    has = f'has the predicate "{word.predicate}"'
    fix = f'write "{word.predicate.replace(word.fields[0], word.written, 1)}"'
    previous = words.previous[id(word)]
    if previous and previous.predicate == word.predicate and previous.lemma == previous.spelling:
        is_transcribed = word.spelling.isascii() != word.lemma.isascii()
        if not (is_transcribed or _are_related(word.spelling, word.lemma)):
            name = previous.definition.name
            message = f"{has}, which seems to be copied from '{name}' above it"
            return _Oddity(message, f"unless they are synonyms, {fix}", 5, (name,))
    if word.lemma not in words.spellings and is_misspelled(word.lemma, word.spelling):
        level: Level = "minor" if words.changes.total() >= _FEWEST_VARIANTS else "bug"
        return _Oddity(f'{has}, but is spelled "{word.written}"', fix, 5, level=level)
    return None


def _is_variant_name(name: str) -> bool:
    return not NAME_ENDING.fullmatch("".join(name.lower().partition("_")[1:]))


def _are_related(one: str, other: str) -> bool:
    """Variants, abbreviations and inflected forms, which share a predicate, share letters too."""
    return one[:1] == other[:1] or 2 * len({*one} & {*other}) > len({*one} | {*other})
