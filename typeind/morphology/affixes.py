"""What the beginnings and endings of known words say of their classes.

`add` asks about one new word at a time; `rules` takes the same affixes as the premises of its list.
"""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Hashable, Iterable, Iterator
from functools import cache, cached_property
from math import log
from typing import Generic, NamedTuple, TypeVar

# The thresholds were chosen by judgement, not fitted. docs/figures.md has the accuracy with them.
_PRIOR_WEIGHT = 3
"""The estimate for the next shorter affix counts as this many words."""
_FEWEST_FOR_BEGINNINGS, _ERRORS_LEFT_BY_BEGINNINGS = 20, 0.25
"""A letter decides if the commonest class makes so many errors, and it leaves this share."""
_VARIETY_AT_A_BOUNDARY = log(5)
"""As if five letters were equally likely. Chosen so that German -heit is a morpheme, not -eit."""

_EDGE, _AFTER_ALL = "\n", "\U0010ffff"
_Class = TypeVar("_Class", bound=Hashable)


class Support(NamedTuple):
    """How many of the known entries agree with a guess."""

    agreeing: int
    known: int
    affix: str = ""
    """Such as `-ung` or `a-`; empty if no affix says more than all the words do."""

    def __str__(self) -> str:
        entries = "entry" if self.known == 1 else "entries"
        where = f" in {self.affix}" if self.affix else ""
        return f"{self.agreeing:,} of {self.known:,} comparable {entries}{where}"


class SharedAffix(NamedTuple):
    text: str
    is_morpheme: bool
    """More varied letters stand next to it than to the next shorter one (after Harris 1955)."""


def entropy(counts: Iterable[int]) -> float:
    """How hard it is to guess among outcomes that were seen so often, in nats."""
    seen = sorted(filter(None, counts))
    total = sum(seen)
    return sum(count * log(total / count) for count in seen) / (total or 1)


class AffixRules(Generic[_Class]):
    """Guesses a word's class from the known words that end, or begin, as it does.

    The estimate for an affix is smoothed with that of the next shorter one (successive abstraction,
    as in Brants 2000), so that a long match counts for much only if several words support it.

    >>> rules = AffixRules([("cat", "n"), ("dog", "n"), ("bee", "n"), ("hen", "n"),
    ...                     ("realise", "v"), ("advise", "v"), ("revise", "v")])
    >>> rules.rank("glorpise")[0]
    ('v', Support(agreeing=3, known=3, affix='-se'))
    """

    def __init__(self, words: Iterable[tuple[str, _Class]], *, beginnings: bool = False) -> None:
        self._step = 1 if beginnings else -1
        pairs = [(self._key(word), class_) for word, class_ in words]
        self._totals = Counter(class_ for _, class_ in pairs)
        self._positions = sorted(range(len(pairs)), key=lambda position: pairs[position][0])
        self._keys = [pairs[position][0] for position in self._positions]
        self._classes = [pairs[position][1] for position in self._positions]
        self._counts = cache(self._count)

    def _key(self, word: str) -> str:
        return word.lower()[:: self._step] + _EDGE

    def _count(self, start: int, end: int) -> Counter[_Class]:
        return Counter(self._classes[start:end])

    def _words_with(self, letters: str) -> range:
        start = bisect_left(self._keys, letters)
        return range(start, bisect_left(self._keys, letters + _AFTER_ALL, start))

    def _shown(self, letters: str) -> str:
        return letters and (letters.rstrip(_EDGE) + "-")[:: self._step]

    def holders(self, affix: str) -> list[int]:
        """The positions of the words that have an affix, such as `-ung`."""
        span = self._words_with(affix[:: self._step][:-1])
        return self._positions[span.start : span.stop]

    def affixes(self, longest: int, longest_of_one: int = 0) -> Iterator[SharedAffix]:
        """Each affix of up to so many letters that several words have, or that is a word itself.

        With them comes the shortest that sets one word apart, if it is within `longest_of_one`.

        >>> words = AffixRules((f"{a}ly", "adv") for a in "sad low dim thin apt dear".split())
        >>> [(affix.text, affix.is_morpheme) for affix in words.affixes(4)]
        [('-y', False), ('-ly', True)]
        """
        waiting = [("", range(len(self._keys)), 0.0)]
        for letters, span, variety_of_shorter in waiting:
            branches, start = {}, span.start
            while start < span.stop:
                longer = self._keys[start][: len(letters) + 1]
                branches[longer] = self._words_with(longer)
                start = branches[longer].stop
            variety = entropy(map(len, branches.values()))
            is_short = len(letters) <= longest_of_one
            if letters and (len(span) > 1 or letters + _EDGE in branches or is_short):
                is_morpheme = variety > max(variety_of_shorter, _VARIETY_AT_A_BOUNDARY)
                yield SharedAffix(self._shown(letters), is_morpheme)
            for longer, own in branches.items() if len(letters) < longest else ():
                is_short_word = len(self._keys[own.start]) <= longest + 1
                sets_apart = len(span) > 1 and len(longer) <= longest_of_one
                if (len(own) > 1 or is_short_word or sets_apart) and not longer.endswith(_EDGE):
                    waiting.append((longer, own, variety))

    def rank(self, word: str) -> list[tuple[_Class, Support]]:
        """Every known class, the likeliest first."""
        return [(class_, support) for class_, _, support in self.weigh(word)]

    def weigh(self, word: str) -> list[tuple[_Class, float, Support]]:
        """As `rank`, with the probability of each."""
        key, size = self._key(word), len(self._keys)
        if not size:
            return []
        scores = {class_: count / size for class_, count in self._totals.items()}
        levels = [("", self._totals, size)]
        scale = 1.0  # Raising the newer counts saves lowering every older score.
        for length in range(1, len(key) + 1) if len(scores) > 1 else ():
            span = self._words_with(key[:length])
            if not (known := len(span)):
                break
            if known < levels[-1][2]:
                counts = self._counts(span.start, span.stop)
                levels.append((key[:length], counts, known))
                for class_, count in counts.items():
                    scores[class_] += count * scale / _PRIOR_WEIGHT
                scale *= (known + _PRIOR_WEIGHT) / _PRIOR_WEIGHT
        ranked = sorted(scores, key=lambda class_: -scores[class_])

        def support(level: tuple[str, Counter[_Class], int]) -> tuple[bool, float]:
            count = level[1][ranked[0]]
            return count == max(level[1].values()), count / (level[2] + _PRIOR_WEIGHT)

        affix, counts, known = max(levels, key=support)
        shown = self._shown(affix)

        def evidence(c: _Class) -> Support:
            return Support(counts[c], known, shown) if counts[c] else Support(self._totals[c], size)

        return [(class_, scores[class_] / scale, evidence(class_)) for class_ in ranked]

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
