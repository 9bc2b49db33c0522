"""Guess a word's class from the known words that end, or begin, as it does.

The estimate for an affix is smoothed with that of the next shorter one (successive abstraction,
as in Brants 2000), so that a long match counts for much only if several words support it.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable
from functools import cache, cached_property
from typing import Generic, NamedTuple, TypeVar

_Class = TypeVar("_Class", bound=Hashable)
_PRIOR_WEIGHT = 3
_EDGE, _AFTER_ALL = "\n", "\U0010ffff"
_FEWEST_FOR_BEGINNINGS = 20
_ERRORS_LEFT_BY_BEGINNINGS = 0.25


class Evidence(NamedTuple):
    agreeing: int
    known: int
    affix: str = ""
    """Such as `-ung` or `a-`; empty if no affix says more than all the words do."""

    def __str__(self) -> str:
        entries = "entry" if self.known == 1 else "entries"
        where = f" in {self.affix}" if self.affix else ""
        return f"{self.agreeing:,} of {self.known:,} comparable {entries}{where}"


class AffixRules(Generic[_Class]):
    """
    >>> rules = AffixRules([("cat", "n"), ("dog", "n"), ("bee", "n"), ("hen", "n"),
    ...                     ("realise", "v"), ("advise", "v"), ("revise", "v")])
    >>> rules.rank("glorpise")[0]
    ('v', Evidence(agreeing=3, known=3, affix='-se'))
    """

    def __init__(self, words: Iterable[tuple[str, _Class]], *, beginnings: bool = False) -> None:
        self._step = 1 if beginnings else -1
        pairs = [(self._key(word), class_) for word, class_ in words]
        self._totals = Counter(class_ for _, class_ in pairs)
        pairs.sort(key=lambda pair: pair[0])
        self._keys = [key for key, _ in pairs]
        self._classes = [class_ for _, class_ in pairs]
        self._counts = cache(self._count)

    def _key(self, word: str) -> str:
        return word.lower()[:: self._step] + _EDGE

    def _count(self, start: int, end: int) -> Counter[_Class]:
        return Counter(self._classes[start:end])

    def rank(self, word: str) -> list[tuple[_Class, Evidence]]:
        """Every known class, the likeliest first."""
        key, size = self._key(word), len(self._keys)
        if not size:
            return []
        scores = {class_: count / size for class_, count in self._totals.items()}
        levels = [("", self._totals, size)]
        scale = 1.0  # Raising the newer counts saves lowering every older score.
        for length in range(1, len(key) + 1) if len(scores) > 1 else ():
            start = bisect_left(self._keys, key[:length])
            known = bisect_left(self._keys, key[:length] + _AFTER_ALL, start) - start
            if not known:
                break
            if known < levels[-1][2]:
                counts = self._counts(start, start + known)
                levels.append((key[:length], counts, known))
                for class_, count in counts.items():
                    scores[class_] += count * scale / _PRIOR_WEIGHT
                scale *= (known + _PRIOR_WEIGHT) / _PRIOR_WEIGHT
        ranked = sorted(scores, key=lambda class_: -scores[class_])

        def support(level: tuple[str, Counter[_Class], int]) -> tuple[bool, float]:
            count = level[1][ranked[0]]
            return count == max(level[1].values()), count / (level[2] + _PRIOR_WEIGHT)

        affix, counts, known = max(levels, key=support)
        shown = affix and (affix.rstrip(_EDGE) + "-")[:: self._step]
        return [
            (c, Evidence(counts[c], known, shown) if counts[c] else Evidence(self._totals[c], size))
            for c in ranked
        ]

    @cached_property
    def is_decided_by_one_letter(self) -> bool:
        """Does the outermost letter all but settle the class, as it does for `a` and `an`?"""
        size = len(self._keys)
        pairs = Counter(zip((key[0] for key in self._keys), self._classes, strict=True))
        best = {letter: count for (letter, _), count in reversed(pairs.most_common())}
        errors = size - max(self._totals.values(), default=0)
        errors_left = size - sum(best.values())
        return (
            errors >= _FEWEST_FOR_BEGINNINGS and errors_left < _ERRORS_LEFT_BY_BEGINNINGS * errors
        )
