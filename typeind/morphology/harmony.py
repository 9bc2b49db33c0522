"""Vowel harmony: the vowels of the endings follow from the last vowel of the stem.

The evidence is gathered cell by cell from all words, whatever their class. So a short table shows
harmony too, though it has only a word or two for each set of endings.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from typing import NamedTuple

from typeind.core import grouped
from typeind.morphology.letters import may_be_neutral, vowel_positions
from typeind.morphology.stems import Endings, Exponent, Forms, agreement

# All by judgement. Two sets are one but for harmony if so many cells differ in no consonant, and
# so many in a vowel.
_SAME_CONSONANTS, _OTHER_VOWELS = 0.85, 0.3
_FORETOLD = 0.85
"""The share of the words in which the stem's vowel must tell that of the ending."""
_FEW, _SEVERAL, _MANY = 4, 8, 20
"""Numbers of words. The fewer there are, the more easily their stems agree by chance."""
_RARE = 0.1
"""A vowel with this share of the commonest one's words is left out of a harmony's name."""
_SAMPLE = 600
"""A bound on effort: the number of words that give evidence."""


class SegmentedWord(NamedTuple):
    part_of_speech: str
    stem: str
    forms: Forms
    endings: Endings


class _EndingVowel(NamedTuple):
    """A vowel of a cell's ending. The last has the number 0."""

    part_of_speech: str
    cell: str
    number: int


def without_vowels(endings: Endings) -> Endings:
    def masked(text: str) -> str:
        vowels = vowel_positions(text)
        return re.sub("V+", "V", "".join("V" if n in vowels else own for n, own in enumerate(text)))

    return {cell: tuple(Exponent(*map(masked, e)) for e in own) for cell, own in endings.items()}


def are_harmonic(one: Endings, other: Endings) -> bool:
    same, shared = agreement(one, other)
    alike, _ = agreement(without_vowels(one), without_vowels(other))
    return (
        shared > 0 and alike >= _SAME_CONSONANTS * shared and alike - same >= _OTHER_VOWELS * shared
    )


class Harmony:
    """Its values are named by the vowels of the stem that call for them, such as `aı` and `ou`."""

    def __init__(self, words: Sequence[SegmentedWord], citations: Mapping[str, str]) -> None:
        """`citations` has the cell that dictionaries give, for each part of speech."""
        words = words[:: len(words) // _SAMPLE + 1]
        shown = [_ending_vowels(word) for word in words]
        pairs: dict[_EndingVowel, list[tuple[str, str]]] = {}
        for word, vowels in zip(words, shown, strict=True):
            for place, vowel in vowels.items():
                if not place.number:
                    pairs.setdefault(place, []).append((word.stem, vowel))
        tables = {place: _VowelTable(pairs[place]) for place in sorted(pairs)}
        self._telling: set[_EndingVowel] = set()
        for part, places in grouped(tables, lambda place: place.part_of_speech).items():
            cited = _EndingVowel(part, citations[part], 0)
            self._telling.update(_telling_places({p: tables[p] for p in places}, cited))
        self.values: list[str] = []
        """Empty if there is no harmony."""
        if 2 * sum(not self._telling.isdisjoint(own) for own in shown) <= len(words):
            return
        self._finest = tables[max(sorted(self._telling), key=lambda own: tables[own].rank)]
        self.values = sorted(set(self._finest.values.values()))
        votes = Counter(
            (place, value, vowel)
            for word, vowels in zip(words, shown, strict=True)
            if (value := self._finest.value_of(word.stem))
            for place, vowel in vowels.items()
        )
        ranked = sorted(votes, key=lambda own: (votes[own], own))
        self._usual = {(place, value): vowel for place, value, vowel in ranked}

    def value_of(self, word: SegmentedWord) -> str:
        """That of its stem, unless its endings say otherwise, as those of a loan word may."""
        shown = [own for own in _ending_vowels(word).items() if own[0] in self._telling]
        expected = self._finest.value_of(word.stem)

        def rank(value: str) -> tuple[int, bool]:
            agreeing = sum(self._usual.get((place, value)) == vowel for place, vowel in shown)
            return agreeing, value == expected

        return max(self.values, key=rank)

    def variant(self, part_of_speech: str, endings: Endings, old: str, new: str) -> Endings:
        """The endings that stems of another harmony would have; none if the words do not tell."""

        def respelled(cell: str, exponent: Exponent) -> Iterator[Exponent]:
            letters = list(text := "".join(exponent))
            for number, position in enumerate(vowel_positions(text)):
                place = _EndingVowel(part_of_speech, cell, number)
                usual, other = (self._usual.get((place, value)) for value in (old, new))
                if not other or usual not in (other, letters[position]):
                    return
                if usual != other:
                    letters[position] = other
            text, cut = "".join(letters), len(exponent.prefix)
            yield Exponent(text[:cut], text[cut:])

        found = {c: tuple(v for e in own for v in respelled(c, e)) for c, own in endings.items()}
        return found if all(len(found[cell]) == len(endings[cell]) for cell in found) else {}


class _VowelTable:
    """Which vowel an ending has in one place, after each last vowel of a stem."""

    def __init__(self, pairs: Sequence[tuple[str, str]]) -> None:
        """Each word gives its stem and the vowel of its ending."""
        self.size, self._neutral = len(pairs), frozenset[str]()
        self.unusual = self.size - max(Counter(vowel for _, vowel in pairs).values())
        """How many words lack the commonest vowel."""
        told = _foretold(pairs, self._neutral)
        doubtful = (last for last, _ in told if may_be_neutral(last))
        for vowel in sorted(doubtful, reverse=True):  # The likelier i comes before e.
            if (better := _foretold(pairs, self._neutral | {vowel})).total() > told.total():
                self._neutral, told = self._neutral | {vowel}, better
        self._misses = self.size - told.total()
        groups = grouped(sorted(told), lambda pair: pair[1]).values()
        self._groups = [Counter({pair[0]: told[pair] for pair in own}) for own in groups]
        """For each vowel of the ending, those of the stems that call for it."""

    @property
    def rank(self) -> tuple[int, int]:
        """The table that draws most distinctions is the best, and then the best attested."""
        return sum(own.total() > 1 for own in self._groups), self.size - self._misses

    @cached_property
    def values(self) -> dict[str, str]:
        """The name of the harmony that each last vowel calls for."""

        def name(group: Counter[str]) -> str:
            usual = (v for v, count in group.items() if count > _RARE * max(group.values()))
            return "".join(usual) or "".join(sorted(self._neutral)) or "∅"

        return {vowel: name(group) for group in self._groups for vowel in group}

    def value_of(self, stem: str) -> str:
        return self.values.get(_last_vowel(stem, self._neutral), "")

    @property
    def shows_harmony(self) -> bool:
        is_exact = not self._misses and self.is_foretold(_FEW, varied=1)
        return is_exact or self.is_foretold(_SEVERAL) or self.is_beyond_doubt

    @property
    def is_beyond_doubt(self) -> bool:
        """Classes hardly sort the vowels of stems into three groups, as Turkish harmony does."""
        return self.is_foretold(_MANY) or self.is_foretold(2, varied=3)

    def is_foretold(self, words: int, varied: int = 0) -> bool:
        """Do two or more of the ending's vowels follow from the stem, each in so many `words`?

        `varied` is the number of these that must each follow more than one vowel.
        """
        large = [own for own in self._groups if own.total() >= words]
        is_told = self._misses <= min((1 - _FORETOLD) * self.size, self.unusual / 2)
        return is_told and len(large) > 1 and sum(len(own) > 1 for own in large) >= varied


def _telling_places(
    tables: Mapping[_EndingVowel, _VowelTable], cited: _EndingVowel
) -> list[_EndingVowel]:
    """Those that show harmony in a part of speech, if enough of them do.

    What the citation form itself shows is a class, as in *cant-are* and *vend-ere*, unless the
    evidence is strong.
    """
    telling = [place for place, table in tables.items() if table.shows_harmony]
    most = max(table.size for table in tables.values())
    if (table := tables.get(cited)) and table.unusual > 1 and 2 * table.size > most:
        is_strong = any(tables[place].is_beyond_doubt for place in telling)
        if not (is_strong or table.is_foretold(_SEVERAL, varied=2)):
            return []
    return telling if len(telling) >= _OTHER_VOWELS * len(tables) else []


def _foretold(pairs: Iterable[tuple[str, str]], neutral: Set[str]) -> Counter[tuple[str, str]]:
    """Each last vowel of a stem with the vowel that most often follows it, and how often."""
    counts = Counter((_last_vowel(stem, neutral), vowel) for stem, vowel in pairs)
    best = {pair[0]: pair for pair in sorted(counts, key=lambda pair: (counts[pair], pair))}
    return Counter({pair: counts[pair] for pair in best.values()})


def _ending_vowels(word: SegmentedWord) -> dict[_EndingVowel, str]:
    """They are read off the forms, since the word's set may have been chosen for its consonants."""
    found = {}
    for cell in word.forms.keys() & word.endings.keys():
        (prefix, suffix), form = word.endings[cell][0], word.forms[cell][0]
        affixes = form[: len(prefix)] + form[len(form) - len(suffix) :]
        for number, position in enumerate(vowel_positions(affixes)):
            found[_EndingVowel(word.part_of_speech, cell, number)] = affixes[position]
    return found


def _last_vowel(stem: str, neutral: Set[str]) -> str:
    return next((stem[n] for n in vowel_positions(stem) if stem[n] not in neutral), "")
