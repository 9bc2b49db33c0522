"""What a grammar says of spelling: the affixes of its rules, letter sets and irregular forms."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import product
from typing import NamedTuple

from typeind.errors import Place, Problem

Letters = tuple[str, ...]
"""One side of a pattern. Each item is a letter, or the name of a letter set, such as `!c`."""

MOST_AFFIXES = 4
"""An induced form has at most two changes of its stem, a suffix and a prefix. ACE tries every chain
of affixes up to the length that it is told, so that must be short."""

_SPECIAL = re.compile(r"[\\()*!?]")


class Affix(NamedTuple):
    """A rule's `%suffix` or `%prefix`.

    >>> print(Affix(False, (((), ("s",)), (("!t", "y"), ("!t", "i", "e", "s")))))
    %suffix (* s) (!ty !ties)
    """

    is_prefix: bool
    patterns: tuple[tuple[Letters, Letters], ...]
    """What the stem has, and what the form has instead."""

    def __str__(self) -> str:
        pairs = (f"({_written(stem)} {_written(form)})" for stem, form in self.patterns)
        return " ".join(["%prefix" if self.is_prefix else "%suffix", *pairs])

    def apply(self, stem: str, sets: Mapping[str, str]) -> list[str]:
        """Every string that the engines analyse as this stem with this affix."""
        step = -1 if self.is_prefix else 1
        forms = (
            form[::step]
            for old, new in self.patterns
            for form in replace_ending(stem[::step], old[::step], new[::step], sets)
        )
        return list(dict.fromkeys(forms))

    def in_lower_case(self) -> Affix:
        pairs = ((tuple(map(folded, old)), tuple(map(folded, new))) for old, new in self.patterns)
        return Affix(self.is_prefix, tuple(pairs))

    @property
    def letter_sets(self) -> list[str]:
        """The names of those that it uses."""
        items = (item for pattern in self.patterns for side in pattern for item in side)
        return sorted({item for item in items if len(item) > 1})


class IrregularForm(NamedTuple):
    """A line of `irregs.tab`: the rule makes this form of this stem."""

    form: str
    rule: str
    stem: str
    place: Place | None = None


@dataclass
class Spelling:
    """All in lower case, since the engines ignore the case of words."""

    affixes: dict[str, Affix] = field(default_factory=dict)
    """By the name of the rule."""
    letter_sets: dict[str, str] = field(default_factory=dict)
    """The letters of each letter set (`!c`) and wild card (`?c`)."""
    irregular_forms: list[IrregularForm] = field(default_factory=list)
    faults: list[Problem] = field(default_factory=list)
    """What could not be read. It concerns parsing alone, so the grammar loads nevertheless."""


def letter_set_line(name: str, letters: str) -> str:
    return f"%(letter-set ({name} {_written(tuple(letters))}))"


def folded(word: str) -> str:
    """In lower case, letter by letter, as the engines compare words.

    >>> folded("İzmir")
    'izmir'
    """
    return word.lower() if word.isascii() else "".join([letter.lower()[0] for letter in word])


def uncapitalised(word: str) -> str:
    """Rules apply to a word without its initial capital, so that Apfel can inflect like Vater.

    A capital stays if `capitalised` would not bring it back.

    >>> uncapitalised("Irak"), uncapitalised("İzmir")
    ('irak', 'İzmir')
    """
    first = folded(word[:1])
    return first + word[1:] if first.upper() == word[:1] else word


def capitalised(word: str) -> str:
    first = word[:1].upper()
    return first + word[1:] if folded(first) == folded(word[:1]) else word


def cased_like(stem: str, form: str) -> str:
    """With an initial capital if the stem has one: the stem's own, before the same letter."""
    if (first := folded(stem[:1])) == stem[:1]:
        return form
    return stem[0] + form[1:] if form.startswith(first) else capitalised(form)


def replace_ending(
    word: str, ending: Letters, by: Letters, sets: Mapping[str, str]
) -> Iterator[str]:
    """A letter set stands for the same letter throughout a pattern; a wild card for any."""
    start = len(word) - len(ending)
    if start < 0:
        return
    bound: dict[str, str] = {}
    for item, letter in zip(ending, word[start:], strict=True):
        if letter != item and (len(item) == 1 or folded(letter) not in sets[item]):
            return
        if len(item) > 1 and item[0] == "!" and bound.setdefault(item, letter) != letter:
            return
    choices = (bound.get(item, sets[item]) if len(item) > 1 else item for item in by)
    for letters in product(*choices):
        chosen = {pair for pair in zip(by, letters, strict=True) if pair[0][0] == "!"}
        if len(chosen) == len(dict(chosen)):
            yield word[:start] + "".join(letters)


def _written(letters: Letters) -> str:
    items = (item if len(item) > 1 else _SPECIAL.sub(r"\\\g<0>", item) for item in letters)
    return "".join(items) or "*"
