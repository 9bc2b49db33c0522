"""From stems and forms to patterns, such that like alternations get the same pattern.

Each form is first aligned with its stem, to see which letters they share.
"""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from typeind.morphology.letters import common_start
from typeind.morphology.pattern import Alternation, Pattern, occurrences

_UMLAUTING = frozenset("aeiouyæøœıəɛɔαεηιουωаеиоуыэюяі")
"""Fewer vowels than `letters` knows: a Georgian verb's first vowel, say, is a prefix."""
_STRAY_SHARE = 0.15
"""An ending that a smaller share of the forms show is a stray. Chosen by judgement, not fitted."""

# One more matching letter pays for a change of up to two letters (foot, feet), but not for an
# inserted syllable, which is more likely part of a suffix.
_LETTER_WORTH = 4
# These bound the effort of aligning, and were chosen by judgement: the most letters in one change,
# the common beginning that needs no search, and the most letters that are searched.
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


_ScoredRuns = tuple[int, tuple[Run, ...]]
"""An alignment, after its score."""


def find_patterns(paradigms: Iterable[tuple[str, Iterable[str]]]) -> Iterator[dict[str, Pattern]]:
    """For each stem with its forms, the pattern of each form.

    Alone, hestur and hestar would differ by a vowel; hesti shows that -ur is an ending.

    >>> [patterns] = find_patterns([("hestur", ["hesti", "hestar", "hestum"])])
    >>> [str(pattern) for pattern in patterns.values()]
    ['*-ur_i', '*-ur_ar', '*-ur_um']
    """
    aligned = [(stem, {form: _align(stem, form) for form in forms}) for stem, forms in paradigms]
    endings = [_ending(stem, runs.values()) for stem, runs in aligned]
    usage = Counter(endings)
    for (stem, runs), ending in zip(aligned, endings, strict=True):
        end = len(stem) - len(_usual_ending(stem, ending, usage))
        yield {form: _pattern(stem, form, _without_ending(stem, runs[form], end)) for form in runs}


def _ending(stem: str, alignments: Iterable[Sequence[Run]]) -> str:
    """The longest end of the stem that more than a stray form lacks."""
    last_runs = [runs[-1] for runs in alignments if runs]
    ends = Counter(run.stem_end for run in last_runs if run.stem_end < len(stem))
    for end, count in sorted(ends.items()):
        if stem[end - 1] == stem[end] and end + 1 in ends:
            continue  # Only a double letter is simplified: runnur, runni, runs.
        going_on = sum(run.in_stem >= end and run.stem_end == len(stem) for run in last_runs)
        if count >= _STRAY_SHARE * ends.total() and count * 2 >= going_on:
            return stem[end:]
    return ""


def _usual_ending(stem: str, ending: str, usage: Mapping[str, int]) -> str:
    """A word with few forms may show only a part of the ending that the others show."""
    longer = (stem[start:] for start in range(len(stem) - len(ending), 0, -1))
    return ending and max(longer, key=usage.__getitem__, default=ending)


def _without_ending(stem: str, runs: Sequence[Run], end: int) -> Sequence[Run]:
    """A form has all of the ending or none of it."""
    if not runs or (runs[-1].stem_end == len(stem) and runs[-1].in_stem < end):
        return runs
    return _cut(runs, end)


def _pattern(stem: str, form: str, runs: Sequence[Run]) -> Pattern:
    if not runs:
        return Pattern(ending=stem, suffix=form)
    first, last = runs[0], runs[-1]
    prefix, beginning = form[: first.in_form], stem[: first.in_stem]
    ending, suffix = stem[last.stem_end :], form[last.form_end :]
    if len(runs) == 1 and not beginning:
        return Pattern(prefix, "", (0, ""), ending, (), suffix)
    base = stem[first.in_stem : last.stem_end]
    gaps = [
        (a.stem_end - first.in_stem, stem[a.stem_end : b.in_stem], form[a.form_end : b.in_form])
        for a, b in pairwise(runs)
    ]
    infix = (0, "")
    if gaps and not gaps[0][1] and 2 * gaps[0][0] <= len(base):
        start, _, inserted = gaps.pop(0)
        infix = (start, inserted)
    plain = Pattern(prefix, beginning, infix, ending, _changes(base, gaps), suffix)
    candidates = [plain]
    if _may_umlaut(beginning) and _may_umlaut(prefix) and not infix[1]:
        moved = [(start + len(beginning), old, new) for start, old, new in gaps]
        changes = _changes(beginning + base, [(0, beginning.lower(), prefix.lower()), *moved])
        candidates.insert(0, Pattern(ending=ending, changes=changes, suffix=suffix))
    # Odd capitals can defeat a change, but never the replacement of the whole stem.
    fitting = (pattern for pattern in candidates if pattern.apply(stem) == form)
    return next(fitting, Pattern(ending=stem, suffix=form))


def _changes(base: str, gaps: Sequence[tuple[int, str, str]]) -> tuple[Alternation, ...]:
    """`gaps` has the place, the old letters and the new ones, from left to right."""
    changes = []
    for start, old, new in reversed(gaps):
        changes.append(
            Alternation(old, new, sum(other > start for other in occurrences(old, base)))
        )
        base = base[:start]
    return tuple(changes)


def _may_umlaut(text: str) -> bool:
    """Is it a vowel or a diphthong? Any other change at the start of a word is one of prefixes."""
    letters = (unicodedata.normalize("NFD", letter)[0] for letter in text.lower())
    return 0 < len(text) <= 2 and _UMLAUTING.issuperset(letters)


def _align(stem: str, form: str) -> list[Run]:
    """The shared runs from left to right; none if the form is suppletive.

    >>> _align("Mann", "Männer")
    [Run(in_stem=0, in_form=0, length=1), Run(in_stem=2, in_form=2, length=2)]
    """
    if (start := form.find(stem)) >= 0:
        return [Run(0, start, len(stem))]
    shared = len(common_start([stem, form]))
    if shared < _SURE_PREFIX or 2 * shared < len(stem):
        runs = list(_best_runs(stem[:_LONGEST_WORD], form[:_LONGEST_WORD], is_anchored=False))
        is_chance = len(runs) == 1 and runs[0].length == 1 and not shared
        return [] if is_chance else runs
    # What follows a long common beginning recurs from word to word, and is aligned only once.
    tails = (f" {word[shared : shared + _LONGEST_WORD]}" for word in (stem, form))
    _, *later = _best_runs(*tails, is_anchored=True)
    moved = (Run(i + shared - 1, j + shared - 1, length) for i, j, length in later)
    return [Run(0, 0, shared), *moved]


def _cut(runs: Iterable[Run], end: int) -> list[Run]:
    """The runs, as far as they lie before this place in the stem."""
    return [Run(i, j, min(length, end - i)) for i, j, length in runs if i < end]


@lru_cache(maxsize=2**14)
def _best_runs(stem: str, form: str, *, is_anchored: bool) -> tuple[Run, ...]:
    """A local alignment after Smith and Waterman: affixes are free, changes inside cost."""
    best: dict[tuple[int, int], _ScoredRuns] = {}
    for i, letter in enumerate(stem):
        for j in (j for j, other in enumerate(form) if other == letter):
            ways: list[_ScoredRuns] = [] if is_anchored and i + j else [(-(i > 0), (Run(i, j, 1),))]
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


def _merit(way: _ScoredRuns) -> tuple[int, int, int]:
    """In a tie, keep more of the stem: bitli is bitil less its vowel."""
    score, runs = way
    return score, -len(runs), runs[-1].stem_end


def _cost(old: int, new: int) -> int:
    return 1 + max(old, new) + (not old or not new) if old or new else 0


_LENGTHS = range(_LONGEST_CHANGE + 1)
_STEPS = [(old, new, _cost(old, new)) for old in _LENGTHS for new in _LENGTHS]
