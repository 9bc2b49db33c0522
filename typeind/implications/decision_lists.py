"""Learn an ordered list of rules, of which the first that fits an instance decides.

The most informative cue sets some instances apart, and is refined among them in the same way, so
each rule comes after its exceptions. Then the rules that change nothing go, and the rest are
ordered so that the first lines decide as many instances as they can.
"""

from __future__ import annotations

import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from heapq import heapify, heappop, heappush
from itertools import count, pairwise
from math import inf, log, sqrt
from typing import NamedTuple

from typeind.core import grouped
from typeind.fca import mask_of, members
from typeind.implications.instances import Cue, LabelledInstance, Sample
from typeind.morphology import entropy

# These were chosen by trial on the German nouns of docs/rules.md, and on no other words.
LONGEST_ENDING, _LONGEST_BEGINNING = 8, 3
_SHORT_ENDING = 5
"""A longer one must put two words right, since it is unlikely to be met again."""
_SHORTEST_SUFFIX, _SUFFIX_SHARE, _SUFFIX_WORDS = 3, 0.005, 50
"""A morpheme of so many letters and words keeps its rule, even if a later rule says the same."""
_AGAINST_SUFFIX = 5
"""An exception to such a suffix must put so many words right to get a rule."""
_FEWEST_FOR_BEGINNING, _BEGINNING_WEIGHT = 5, 0.25
"""Beginnings yield to endings: the end of a compound is its head, whatever it begins with."""
_LEAST_GAIN = 1.0
"""The information, in nats, that any cue must give."""
_FEW_LINES = 5
"""A rule and its exceptions in so many lines are as quickly read as one line."""
_LONGEST_PREMISE = 12
"""A bound on effort: so many times is a rule refined."""
_RHYMES_DISAGREE = 0.6
"""By judgement: if rhymes differ less than this share of chance, any ending may make a rule."""
_DOUBT_WEIGHT = 0.25
"""Chosen on samples of 25 to 300 German nouns, also shuffled, and on short lists made for it."""
_FEWEST_IN_DOUBT = 3
"""Of an affix in doubt. With 2, pure pairs like `-sa` eat up an `-a` that has exceptions."""
_PREFIXING = 0.2
"""Beginnings and endings change places if the first disagree so much less. On the same lists."""
_TEXTBOOK_LIST, _TEXTBOOK_WORDS, _TEXTBOOK_RIGHT = 150, 5, 0.75
"""A list so short names an affix that is right for so many, and this share. By judgement."""
_DIGIT = re.compile(r"\d")
_KINDS = ("fact", "<=", ">", "ending", "beginning")
"""Of two cues that are equally informative, the earlier kind is taken."""


class Decision(NamedTuple):
    premise: tuple[Cue, ...]
    value: str


def deciders(decisions: Sequence[Decision], sample: Sample) -> list[int]:
    """For each instance, the position of the first rule that fits it."""
    first = [len(decisions) - 1] * len(sample.values)
    for number in reversed(range(len(decisions))):
        for position in sample.extent(decisions[number].premise):
            first[position] = number
    return first


class ListLearner:
    def __init__(self, sample: Sample, min_entries: int) -> None:
        self._sample, self._least = sample, max(min_entries, 1)
        self._cues = [Cue("fact", fact) for fact in _distinct(sample.facts, len(sample.values))]
        self._fragments: set[Cue] = set()
        for affix in sample.affixes["ending"].affixes(LONGEST_ENDING, _SHORT_ENDING):
            self._cues.append(Cue("ending", affix.text))
            if not affix.is_morpheme:
                self._fragments.add(self._cues[-1])
        beginnings = sample.affixes["beginning"].affixes(_LONGEST_BEGINNING)
        self._cues += [Cue("beginning", affix.text) for affix in beginnings]
        # A number in a name is no affix.
        self._cues = [c for c in self._cues if c.kind == "fact" or not _DIGIT.search(c.text)]
        self._words = {f"-{instance.word.lower()}" for instance in sample.instances}
        at_end, at_start = (_disagreement(sample.instances, step) for step in (-1, 1))
        self._telling, self._yielding = "ending", "beginning"
        disagreement = at_end
        if at_start < min(at_end, 1) - _PREFIXING:
            self._telling, self._yielding, disagreement = "beginning", "ending", at_start
        # A short list cannot show clearly that its affixes tell nothing.
        excess = max(disagreement - _RHYMES_DISAGREE, 0)
        self._doubt = _DOUBT_WEIGHT * excess * sqrt(len(sample.values))
        self._fewest = {self._yielding: _FEWEST_FOR_BEGINNING}
        self._fewest[self._telling] = _FEWEST_IN_DOUBT if self._doubt else 1
        self._cues_of: list[list[int]] = [[] for _ in sample.values]
        for number, cue in enumerate(self._cues):
            for position in sample.holders(cue):
                self._cues_of[position].append(number)

    def learn(self) -> list[Decision]:
        everyone = set(range(len(self._sample.values)))
        decisions = self._widest_first(self._needed(list(self._grow((), everyone, ""))))
        return [*decisions[:-1], *self._typical_affixes(decisions), decisions[-1]]

    def _typical_affixes(self, decisions: list[Decision]) -> Iterator[Decision]:
        """Rules that the last one makes needless, but that a textbook has: `-o` beside `-a`."""
        is_by_affix = any(cue.kind == self._telling for premise, _ in decisions for cue in premise)
        if not is_by_affix or len(self._sample.values) > _TEXTBOOK_LIST:
            return
        first, value = deciders(decisions, self._sample), decisions[-1].value
        rest = {at for at, number in enumerate(first) if number == len(decisions) - 1}
        least = max(_TEXTBOOK_WORDS, len(first) / 10, self._least)
        for cue in (cue for cue in self._cues if cue.kind == self._telling):
            holders = self._sample.holders(cue)
            right = self._tally(own := holders & rest)[value]
            if right >= max(least, _TEXTBOOK_RIGHT * len(own), len(holders) / 2) and own < rest:
                rest -= own
                yield Decision((cue,), value)

    def _tally(self, positions: Iterable[int]) -> Counter[str]:
        return Counter(map(self._sample.values.__getitem__, positions))

    def _grow(self, premise: tuple[Cue, ...], rest: set[int], usual: str) -> Iterator[Decision]:
        """The rules for the instances that meet a premise. `usual` is the value that wins ties."""
        usual = _commonest(self._tally(rest), usual)
        for cue, own in self._exceptions(rest) if len(premise) < _LONGEST_PREMISE else ():
            yield from self._grow((*premise, cue), own, usual)
        # Of two affixes or thresholds of one kind, the later is the narrower.
        narrowest = {(c.kind, c.text * (c.kind in _KINDS[:3])): c for c in premise}
        cues = sorted(narrowest.values(), key=lambda cue: _KINDS.index(cue.kind))
        yield Decision(tuple(cues), _commonest(self._tally(rest), usual))

    def _exceptions(self, rest: set[int]) -> Iterator[tuple[Cue, set[int]]]:
        """Take one group after another out of `rest`: first by whole morphemes, then by any cue."""
        tally = self._tally(rest)
        if len(tally) < 2:
            return
        counts = Counter(number for position in rest for number in self._cues_of[position])
        cues = [self._cues[number] for number, n in counts.items() if self._least <= n < len(rest)]
        # Among many cues some fit by chance.
        rivals = Counter(cue.kind for cue in cues)
        rivals["<="] = rivals[">"] = len(rest)
        sizes = sorted(n for cue, n in counts.items() if self._cues[cue].kind == self._telling)

        def price(cue: Cue, size: int) -> float:
            full = log(rivals[cue.kind] or 1)
            if cue.kind != self._telling:
                return full
            # Few affixes are as common as a common one, so chance has few tries at it.
            as_common = max(len(sizes) - bisect_left(sizes, size), 1)
            return min(full, self._doubt * (1 + log(as_common)))

        def ranked(cue: Cue) -> tuple[float, int, bool, int, Cue]:
            own = self._sample.holders(cue) & rest
            part = self._tally(own)
            least = max(self._least, self._fewest.get(cue.kind, 1))
            gain = _gain(part, tally) if least <= len(own) < len(rest) else 0
            gain *= _BEGINNING_WEIGHT if cue.kind == self._yielding else 1
            gain -= max(price(cue, len(own)), _LEAST_GAIN)
            is_no_word = cue.text not in self._words
            return -round(gain, 6), _KINDS.index(cue.kind), is_no_word, len(cue.text), cue

        for round_ in count():
            size = len(rest)
            tried = [cue for cue in cues if round_ or cue not in self._fragments]
            queue = [rank for rank in map(ranked, [*tried, *self._cuts(rest)]) if rank[0] < 0]
            heapify(queue)
            while queue and len(tally) > 1:
                rank = ranked(heappop(queue)[-1])
                if rank[0] < 0 and queue and rank > queue[0]:
                    heappush(queue, rank)
                elif rank[0] < 0:
                    own = self._sample.holders(rank[-1]) & rest
                    rest -= own
                    tally -= self._tally(own)
                    yield rank[-1], own
                    for cut in self._cuts(rest) if rank[-1].kind in ("<=", ">") else ():
                        heappush(queue, ranked(cut))
            if len(tally) < 2 or (round_ and len(rest) == size):
                return

    def _cuts(self, rest: set[int]) -> Iterator[Cue]:
        """For each numeric path, the purer side of its most informative threshold."""
        for path, numbers in self._sample.numbers.items():
            ordered = sorted(rest & numbers.keys(), key=numbers.__getitem__)
            tally, below, cuts = self._tally(ordered), Counter[str](), []
            for at, following in pairwise(ordered):
                below[self._sample.values[at]] += 1
                if numbers[at] < numbers[following]:
                    cuts.append((_gain(below, tally), numbers[at], numbers[following]))
            if cuts:
                _, low, high = max(cuts)
                below = self._tally(at for at in ordered if numbers[at] <= low)
                is_purer = entropy(below.values()) <= entropy((tally - below).values())
                yield Cue("<=" if is_purer else ">", path, _round_between(low, high))

    def _is_suffix(self, decision: Decision) -> bool:
        """Is it the rule of a productive suffix, such as a grammar book would list?"""
        if len(decision.premise) != 1 or (cue := decision.premise[0]) in self._fragments:
            return False
        if cue.kind != "ending" or len(cue.text) <= _SHORTEST_SUFFIX:
            return False
        words = self._tally(self._sample.holders(cue))[decision.value]
        return words >= max(_SUFFIX_WORDS, _SUFFIX_SHARE * len(self._sample.values), self._least)

    def _needed(self, decisions: list[Decision]) -> list[Decision]:
        """Without the rules whose instances the later ones would decide about as well."""
        values, kept = self._sample.values, [decisions[-1]]
        first = deciders(decisions, self._sample)
        otherwise = [kept[0].value] * len(values)
        with_suffix: set[int] = set()
        for number in reversed(range(len(decisions) - 1)):
            premise, value = decision = decisions[number]
            extent = self._sample.extent(premise)
            own = [at for at in extent if first[at] == number]
            right = sum(values[at] == value for at in own)
            mended = right - sum(values[at] == otherwise[at] for at in own)
            is_long = any(c.kind == "ending" and len(c.text) > _SHORT_ENDING + 1 for c in premise)
            is_exception = extent <= with_suffix
            if self._is_suffix(decision) and not is_exception:
                with_suffix |= extent
            elif right < self._least or mended < (_AGAINST_SUFFIX if is_exception else 1 + is_long):
                continue
            for cue in premise:
                fewer = tuple(other for other in premise if other != cue)
                if fewer and len(self._sample.extent(fewer)) == len(extent):
                    premise = fewer
            kept.append(Decision(premise, value))
            for at in extent:
                otherwise[at] = value
        return kept[::-1]

    def _widest_first(self, decisions: list[Decision]) -> list[Decision]:
        """An order that decides as before: suffixes first, then the most instances to a line."""
        first = deciders(decisions, self._sample)
        sizes = Counter(first)
        with_exceptions: list[int] = []
        for number, decision in enumerate(decisions):
            mask = 1 << number
            for earlier in {first[at] for at in self._sample.extent(decision.premise)} - {number}:
                mask |= with_exceptions[earlier]
            with_exceptions.append(mask)
        order: list[int] = []
        waiting = mask_of(range(len(decisions) - 1))

        def rank(number: int) -> tuple[bool, float]:
            lines = with_exceptions[number].bit_count()
            is_later = lines > _FEW_LINES or not self._is_suffix(decisions[number])
            return is_later, -sizes[number] / max(lines, _FEW_LINES)

        for number in sorted(members(waiting), key=rank):
            order += members(with_exceptions[number] & waiting)
            waiting &= ~with_exceptions[number]
        return [*(decisions[number] for number in order), decisions[-1]]


def _distinct(holders: Mapping[str, list[int]], size: int) -> Iterable[str]:
    """Of the facts that hold of the same instances, the shortest; none that holds of all."""
    longest_first = sorted(holders, key=lambda fact: (len(fact), fact), reverse=True)
    return {tuple(holders[f]): f for f in longest_first if len(holders[f]) < size}.values()


def _disagreement(instances: Sequence[LabelledInstance], step: int) -> float:
    """How often neighbours in the alphabet that have the same facts differ, as a share of chance.

    With a `step` of -1, words are sorted from their ends, so that neighbours rhyme.
    """
    differing, by_chance = 0, 0.0
    for alike in grouped(instances, lambda instance: instance.facts).values():
        # Where words are equal, the id keeps the value from deciding their order.
        alike.sort(key=lambda instance: (instance.word.lower()[::step], instance.id))
        differing += sum(a.value != b.value for a, b in pairwise(alike))
        counts = Counter(instance.value for instance in alike).values()
        by_chance += len(alike) - sum(n * n for n in counts) / len(alike)
    return differing / by_chance if by_chance else inf


def _commonest(tally: Counter[str], usual: str) -> str:
    return max(tally, key=lambda value: (tally[value], value == usual, value))


def _gain(part: Counter[str], whole: Counter[str]) -> float:
    """The information, in nats, that setting a part aside gives about all the values."""

    def information(counts: Iterable[int]) -> float:
        return sum(n * log(n) for n in counts if n)

    inside, total = part.total(), whole.total()
    apart = information(n for value, own in part.items() for n in (own, whole[value] - own))
    together = information(whole[value] for value in part)
    return apart - together + information([total]) - information([inside, total - inside])


def _round_between(low: float, high: float) -> float:
    """A number of few digits near the middle, from `low` up to but not including `high`.

    >>> _round_between(412, 655), _round_between(1, 2)
    (500.0, 1.5)
    """
    rounded = (float(f"{(low + high) / 2:.{digits}g}") for digits in range(1, 16))
    return next((n for n in rounded if abs(2 * n - low - high) <= (high - low) / 2), low)
