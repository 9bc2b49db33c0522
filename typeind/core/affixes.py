"""What a grammar says of spelling: the affixes of its rules, letter sets and irregular forms."""

from __future__ import annotations

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from typeind.errors import Place, Problem

Letters = tuple[str, ...]
"""One side of a pattern. Each item is a letter, or the name of a letter set, such as `!c`."""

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


def _written(letters: Letters) -> str:
    items = (item if len(item) > 1 else _SPECIAL.sub(r"\\\g<0>", item) for item in letters)
    return "".join(items) or "*"
