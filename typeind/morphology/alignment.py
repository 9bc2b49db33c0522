"""Which letters of a form are those of its stem."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from itertools import takewhile
from operator import eq
from typing import NamedTuple

# One more matching letter pays for a change of up to two letters (foot, feet), but not for an
# inserted syllable, which is more likely part of a suffix.
_LETTER_WORTH = 4
_LONGEST_CHANGE = 4
_SURE_PREFIX = 3
_LONGEST_WORD = 100


class Run(NamedTuple):
    """Letters that stem and form share, by where they start in each."""

    in_stem: int
    in_form: int
    length: int

    @property
    def stem_end(self) -> int:
        return self.in_stem + self.length

    @property
    def form_end(self) -> int:
        return self.in_form + self.length


_Way = tuple[int, tuple[Run, ...]]
"""An alignment, after its score."""


def align(stem: str, form: str) -> list[Run]:
    """The shared runs from left to right; none if the form is suppletive.

    >>> align("Mann", "Männer")
    [Run(in_stem=0, in_form=0, length=1), Run(in_stem=2, in_form=2, length=2)]
    """
    if (start := form.find(stem)) >= 0:
        return [Run(0, start, len(stem))]
    shared = sum(takewhile(bool, map(eq, stem, form)))
    if shared < _SURE_PREFIX or 2 * shared < len(stem):
        runs = list(_best_runs(stem[:_LONGEST_WORD], form[:_LONGEST_WORD], is_anchored=False))
        is_chance = len(runs) == 1 and runs[0].length == 1 and not shared
        return [] if is_chance else runs
    # What follows a long common beginning recurs from word to word, and is aligned only once.
    tails = (f" {word[shared : shared + _LONGEST_WORD]}" for word in (stem, form))
    _, *later = _best_runs(*tails, is_anchored=True)
    moved = (Run(i + shared - 1, j + shared - 1, length) for i, j, length in later)
    return [Run(0, 0, shared), *moved]


def cut(runs: Iterable[Run], end: int) -> list[Run]:
    """The runs, as far as they lie before this place in the stem."""
    return [Run(i, j, min(length, end - i)) for i, j, length in runs if i < end]


@lru_cache(maxsize=2**14)
def _best_runs(stem: str, form: str, *, is_anchored: bool) -> tuple[Run, ...]:
    """A local alignment after Smith and Waterman: affixes are free, changes inside cost."""
    best: dict[tuple[int, int], _Way] = {}
    for i, letter in enumerate(stem):
        for j in (j for j, other in enumerate(form) if other == letter):
            ways: list[_Way] = [] if is_anchored and i + j else [(-(i > 0), (Run(i, j, 1),))]
            for old, new, cost in _STEPS:
                if earlier := best.get((i - old - 1, j - new - 1)):
                    score, runs = earlier
                    if cost:
                        ways.append((score - cost, (*runs, Run(i, j, 1))))
                    else:
                        last = runs[-1]
                        ways.append((score, (*runs[:-1], Run(*last[:2], last.length + 1))))
            if ways:
                score, runs = max(ways, key=_merit)
                best[i, j] = score + _LETTER_WORTH, runs
    return max(best.values(), key=_merit, default=(0, ()))[1]


def _merit(way: _Way) -> tuple[int, int, int]:
    """In a tie, keep more of the stem: bitli is bitil less its vowel."""
    score, runs = way
    return score, -len(runs), runs[-1].stem_end


def _cost(old: int, new: int) -> int:
    return 1 + max(old, new) + (not old or not new) if old or new else 0


_LENGTHS = range(_LONGEST_CHANGE + 1)
_STEPS = [(old, new, _cost(old, new)) for old in _LENGTHS for new in _LENGTHS]
