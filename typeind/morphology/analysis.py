"""From stems and forms to patterns, such that like alternations get the same pattern."""

from __future__ import annotations

import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import pairwise

from typeind.morphology.alignment import Run, align, cut
from typeind.morphology.pattern import Change, Pattern, occurrences

_VOWELS = frozenset("aeiouyæøœıəɛɔαεηιουωаеиоуыэюяі")
_STRAY_SHARE = 0.15


def find_patterns(paradigms: Iterable[tuple[str, Iterable[str]]]) -> Iterator[dict[str, Pattern]]:
    """For each stem with its forms, the pattern of each form.

    Alone, hestur and hestar would differ by a vowel; hesti shows that -ur is an ending.

    >>> [patterns] = find_patterns([("hestur", ["hesti", "hestar", "hestum"])])
    >>> [str(pattern) for pattern in patterns.values()]
    ['*-ur_i', '*-ur_ar', '*-ur_um']
    """
    aligned = [(stem, {form: align(stem, form) for form in forms}) for stem, forms in paradigms]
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
    return cut(runs, end)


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
    if _is_vowel(beginning) and _is_vowel(prefix) and not infix[1]:
        moved = [(start + len(beginning), old, new) for start, old, new in gaps]
        changes = _changes(beginning + base, [(0, beginning.lower(), prefix.lower()), *moved])
        candidates.insert(0, Pattern(ending=ending, changes=changes, suffix=suffix))
    # Odd capitals can defeat a change, but never the replacement of the whole stem.
    fitting = (pattern for pattern in candidates if pattern.apply(stem) == form)
    return next(fitting, Pattern(ending=stem, suffix=form))


def _changes(base: str, gaps: Sequence[tuple[int, str, str]]) -> tuple[Change, ...]:
    """`gaps` has the place, the old letters and the new ones, from left to right."""
    changes = []
    for start, old, new in reversed(gaps):
        changes.append(Change(old, new, sum(other > start for other in occurrences(old, base))))
        base = base[:start]
    return tuple(changes)


def _is_vowel(text: str) -> bool:
    """Or a diphthong. At the start of a word its change is umlaut; any other is of the prefix."""
    letters = (unicodedata.normalize("NFD", letter)[0] for letter in text.lower())
    return 0 < len(text) <= 2 and _VOWELS.issuperset(letters)
