"""Vowel harmony: sets of endings that differ only in vowels, which the stem's vowels foretell."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from typeind.morphology.letters import is_vowel
from typeind.morphology.stems import Endings, Exponent, agreement

# All by judgement. Two sets are one but for harmony if so many cells differ in no consonant, and
# so many in a vowel.
_SAME_CONSONANTS, _OTHER_VOWELS = 0.85, 0.3
_FORETOLD = 0.85
"""The share of the words whose set a vowel of their stem must tell."""
_LEAST_EVIDENCE = 4
"""Each of two sets needs so many words, or a vowel might foretell them by chance. It needs twice
as many if just one vowel calls for each, as in *cant-are* and *vend-ere*."""


class UsedSet(NamedTuple):
    endings: Endings
    stems: list[str]


def without_vowels(endings: Endings) -> Endings:
    def masked(text: str) -> str:
        return "".join("V" if own else "".join(run) for own, run in groupby(text, is_vowel))

    return {cell: tuple(Exponent(*map(masked, e)) for e in own) for cell, own in endings.items()}


def are_harmonic(one: Endings, other: Endings) -> bool:
    same, shared = agreement(one, other)
    alike, _ = agreement(without_vowels(one), without_vowels(other))
    return (
        shared > 0 and alike >= _SAME_CONSONANTS * shared and alike - same >= _OTHER_VOWELS * shared
    )


def find_harmony(sets: Sequence[UsedSet]) -> list[str]:
    """For each set, the vowels that call for it; or "" throughout, if there is no harmony.

    The sets come largest first.
    """
    large = [own for own in sets if len(own.stems) >= _LEAST_EVIDENCE]
    groups = [_variants_of(own, large) for own in large]
    harmonic = [group for group in groups if len(group) > 1]
    if 2 * sum(len(group[0].stems) for group in harmonic) <= sum(len(own.stems) for own in sets):
        return [""] * len(sets)
    finest = max(harmonic, key=len)
    neutral = _neutral_vowels(finest)
    counts = [Counter(_last_vowel(stem, neutral) for stem in own.stems) for own in finest]
    choice = {v: max(range(len(finest)), key=lambda n: counts[n][v]) for c in counts for v in c}
    value_of = {v: "".join(sorted(w for w in choice if choice[w] == choice[v])) for v in choice}

    def value(stems: list[str]) -> str:
        vowels = (_last_vowel(stem, neutral) for stem in stems)
        votes = Counter(value_of.get(vowel, vowel) or "".join(sorted(neutral)) for vowel in vowels)
        return min(votes, key=lambda own: (-votes[own], own))

    return [value(own.stems) for own in sets]


def _variants_of(first: UsedSet, sets: Sequence[UsedSet]) -> list[UsedSet]:
    group = [first]
    for other in sets:
        are_foretold = (own is not other and _is_foretold([own, other]) for own in group)
        if are_harmonic(first.endings, other.endings) and all(are_foretold):
            group.append(other)
    return group


def _is_foretold(sets: Sequence[UsedSet]) -> bool:
    """Does a stem's last vowel tell its set? It must do so in each, not only in the largest."""
    neutral = _neutral_vowels(sets)
    counts = [Counter(_last_vowel(stem, neutral) for stem in own.stems) for own in sets]

    def telling(own: Counter[str]) -> Counter[str]:
        others = [other for other in counts if other is not own]
        return Counter({v: n for v, n in own.items() if all(n > other[v] for other in others)})

    told = list(map(telling, counts))
    if max(map(len, told)) < 2 and min(own.total() for own in counts) < 2 * _LEAST_EVIDENCE:
        return False
    in_all = sum(own.total() for own in told) >= _FORETOLD * sum(own.total() for own in counts)
    return in_all and all(2 * t.total() > own.total() for t, own in zip(told, counts, strict=True))


def _neutral_vowels(sets: Sequence[UsedSet]) -> set[str]:
    """Those that are often last in the stems of several sets, as i and e are in Finnish."""
    counts = [Counter(_last_vowel(stem, ()) for stem in own.stems) for own in sets]
    totals = sum(counts, Counter[str]())
    seconds = {vowel: sorted(own[vowel] for own in counts)[-2] for vowel in totals}
    return {v for v, n in seconds.items() if n > max(2, (1 - _FORETOLD) * totals[v])}


def _last_vowel(stem: str, neutral: Collection[str]) -> str:
    """After a vowel, y is a glide."""
    pairs = reversed(list(pairwise(f" {stem}")))
    vowels = (
        own for before, own in pairs if is_vowel(own) and not (own == "y" and is_vowel(before))
    )
    return next((vowel for vowel in vowels if vowel not in neutral), "")
