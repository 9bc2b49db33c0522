"""Find the sets of endings that serve a whole lexicon best.

A word whose stem never changes shows its endings: they are what is left around the part that all
its forms share. Where every word of a class changes its stem, two such words still show the endings
between them, as what their forms have in common. Of all these candidates, sets are chosen one by
one for what they save: a set costs its endings, and a word costs its exceptions and a little for
each further shape of its stem. So *pienso* is *piens-o* beside *habl-o*, and not *p-ienso*.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from itertools import combinations
from math import log, sqrt
from typing import NamedTuple, TypeAlias

from typeind.morphology.changes import change_between, could_be_ending
from typeind.morphology.letters import common_end, common_start

Forms: TypeAlias = Mapping[str, tuple[str, ...]]
"""A lexeme's forms by cell."""


class Exponent(NamedTuple):
    """What stands around the stem in one form."""

    prefix: str
    suffix: str


Endings: TypeAlias = dict[str, tuple[Exponent, ...]]

# All costs are in exceptions. They were set by judgement, from reading the analyses of Spanish,
# Latin, Turkish, Faroese, French and Tagalog.
_SET_COST = 0.4
"""Times the root of the number of cells. A set also costs one for each ending that is new."""
_CHANGE_COST = 0.07
"""For each cell of the paradigm."""
_VOWEL_AT_EDGE_COST, _CONSONANT_AT_EDGE_COST = 0.7, 0.1
"""For each form with a change that could as well begin its ending."""
_UNKNOWN_CELL_COST = 0.3
_MOST_SHAPES = 6
_CITED_SHARE = 0.3
"""The citation form's stem is the basic one if this share of the cells have it."""
_MISFIT = 0.4
"""A word with this share of exceptions has a set of its own, if its stem never changes."""
_FEW_WORDS = 60
"""Among more words than this, a paradigm that no other word has is just irregular."""
# Bounds on effort: the kinds of word that have a say, whose own endings are tried, and that are
# compared in pairs.
_MOST_KINDS, _MOST_OWN, _MOST_PAIRED = 300, 80, 24


class Fit(NamedTuple):
    """A word under a set of endings."""

    stem: str
    shapes: dict[str, str]
    """What is left of the form in each cell whose ending fits."""
    exceptions: float
    changes: int


class Segmentation(NamedTuple):
    sets: list[Endings]
    set_of: list[int]
    """For each word; -1 if none fits."""
    fits: list[Fit]


def segment(words: Sequence[Forms], citation: str) -> Segmentation:
    """`citation` is the cell that dictionaries give."""
    kinds: dict[tuple[tuple[str, tuple[Exponent, ...]], ...], list[int]] = {}
    for position, forms in enumerate(words):
        if forms:
            kinds.setdefault(tuple(sorted(_own_endings(forms).items())), []).append(position)
    ranked = sorted(kinds, key=lambda own: (-len(kinds[own]), -len(own), _letters(own), own))
    models = [min((words[n] for n in kinds[own]), key=_order) for own in ranked]
    weights = [len(kinds[own]) for own in ranked]
    own_sets = [dict(own) for own in ranked]
    candidates = _candidates(own_sets[:_MOST_OWN], models[:_MOST_PAIRED])
    sets = _choose(candidates, models[:_MOST_KINDS], weights, citation)
    groups = [(model, kinds[own]) for own, model in zip(ranked, models, strict=True)]
    members = _assign(groups, sets, citation)
    sets = [own for own, its in zip(sets, members, strict=True) if len(its) > 1]
    for own, model, weight in zip(own_sets, models, weights, strict=True):
        if (weight > 1 or len(words) <= _FEW_WORDS) and _is_plain(model, own):
            fits = (fit(model, endings, citation).exceptions for endings in sets)
            if min(fits, default=len(model)) > _MISFIT * len(model):
                sets.append(_completed(own, own_sets[:_MOST_OWN]))
    members = _assign(groups, sets, citation)
    for endings, its in zip(sets, members, strict=True):
        _fill(endings, [words[position] for position in its], citation)
    set_of = [-1] * len(words)
    largest_first = sorted(range(len(sets)), key=lambda number: -len(members[number]))
    for rank, number in enumerate(largest_first):
        # Words that lack some cells need no set of their own.
        own = sets[number]
        home = next((n for n in largest_first[:rank] if _agree(sets[n], own)), number)
        sets[number], sets[home] = {}, own | sets[home]
        for position in members[number]:
            set_of[position] = home
    pairs = zip(words, set_of, strict=True)
    return Segmentation(
        sets, set_of, [fit(w, sets[n] if n >= 0 else {}, citation) for w, n in pairs]
    )


def _assign(
    groups: Sequence[tuple[Forms, list[int]]], sets: Sequence[Endings], citation: str
) -> list[list[int]]:
    """The words of each set. A group has a model and its words; a tie goes to the larger set."""
    members: list[list[int]] = [[] for _ in sets]
    for model, words in groups if sets else ():
        costs = [_cost(fit(model, endings, citation), len(words)) for endings in sets]
        members[min(range(len(sets)), key=lambda n: (costs[n], -len(members[n])))] += words
    return members


def fit(forms: Forms, endings: Endings, citation: str) -> Fit:
    shapes = {}
    exceptions = 0.0
    for cell, own in forms.items():
        exponents = endings.get(cell)
        if exponents is None:
            exceptions += _UNKNOWN_CELL_COST
        elif len(own) == 1 == len(exponents):
            form, ((prefix, suffix),) = own[0], exponents
            end = len(form) - len(suffix)
            if form.endswith(suffix) and end > len(prefix) and form.startswith(prefix):
                shapes[cell] = form[len(prefix) : end]
            else:
                exceptions += 1
        elif shape := _stem_of_several(own, exponents):
            shapes[cell] = shape
            exceptions += len(own) - len(exponents)
        else:
            exceptions += len(own)
    # The form that dictionaries give counts twice.
    exceptions += citation in forms and citation in endings and citation not in shapes
    distinct = set(shapes.values())
    if len(distinct) < 2:
        return Fit(next(iter(distinct), ""), shapes, exceptions, 0)
    counts = Counter(shapes.values())
    stem, *others = sorted(counts, key=lambda shape: (-counts[shape], len(shape), shape))
    at_edge = {shape for cell, shape in shapes.items() if not endings[cell][0].suffix}
    cited = shapes.get(citation, stem)
    if stem in at_edge or counts[cited] >= _CITED_SHARE * len(shapes):
        stem, others = cited, [shape for shape in (stem, *others) if shape != cited]
    changes = changes_at_edge = 0
    for shape in others:
        change = change_between(stem, shape)
        # What is added at the very end of a word is an ending, and so is a second change there.
        is_ending = bool(change and not change.tail and shape in at_edge)
        changes_at_edge += is_ending
        is_ending &= shape.startswith(stem) or changes_at_edge > 1 or stem in at_edge
        if not change or changes >= _MOST_SHAPES or is_ending:
            exceptions += counts[shape]
        else:
            changes += 1
            if could_be_ending(change):
                exceptions += _VOWEL_AT_EDGE_COST * counts[shape]
            elif not change.tail and not change.old:
                exceptions += _CONSONANT_AT_EDGE_COST * counts[shape]
    return Fit(stem, shapes, exceptions, changes)


def agreement(one: Endings, other: Endings) -> tuple[int, int]:
    """The number of cells with the same endings, and of those that both have."""
    shared = one.keys() & other.keys()
    return sum(one[cell] == other[cell] for cell in shared), len(shared)


def _agree(one: Endings, other: Endings) -> bool:
    same, shared = agreement(one, other)
    return same == shared > 1


def _stem_of_several(forms: Sequence[str], exponents: Sequence[Exponent]) -> str:
    prefix, suffix = exponents[0]
    stems = (form.removeprefix(prefix).removesuffix(suffix) for form in forms)
    fitting = (s for s in stems if s and all(p + s + end in forms for p, end in exponents))
    return min(fitting, key=len, default="")


def _cost(found: Fit, words: int) -> float:
    change = _CHANGE_COST * len(found.shapes) * (1 + log(words) / 2)
    return words * found.exceptions + found.changes * change


def _order(forms: Forms) -> tuple[int, list[tuple[str, tuple[str, ...]]]]:
    """A long stem tells most, and the order of the input must not matter."""
    return -len(forms[min(forms)][0]), sorted(forms.items())


def _letters(endings: Iterable[tuple[str, tuple[Exponent, ...]]]) -> int:
    return sum(len(prefix) + len(suffix) for _, own in endings for prefix, suffix in own)


def _own_endings(forms: Forms) -> Endings:
    every = [form for own in forms.values() for form in own]
    stem, shortest = common_start(every), min(every, key=len)
    if 2 * len(stem) < len(shortest):
        for start in range(len(shortest)):
            while start + len(stem) < len(shortest):
                longer = shortest[start : start + len(stem) + 1]
                if not all(longer in form for form in every):
                    break
                stem = longer

    def around(form: str) -> Exponent:
        start = form.find(stem)
        return Exponent(form[:start], form[start + len(stem) :])

    return {cell: tuple(sorted(map(around, own))) for cell, own in forms.items()}


def _is_plain(forms: Forms, own: Endings) -> bool:
    """Is the part that all forms share enough for a stem?"""
    cell = min(forms, key=lambda cell: len(forms[cell][0]))
    length = len(forms[cell][0])
    stem = length - len("".join(own[cell][0]))
    return 2 * stem > length or stem > 2


def _candidates(own_sets: list[Endings], models: Sequence[Forms]) -> list[Endings]:
    found = [*own_sets, *(_shared_endings(*pair) for pair in combinations(models, 2))]
    completed = (_completed(endings, own_sets) for endings in found if endings)
    return list({tuple(sorted(own.items())): own for own in completed}.values())


def _shared_endings(one: Forms, other: Forms) -> Endings:
    """What two words' forms have in common, if that leaves each with few shapes of its stem."""
    cells = [cell for cell in one if len(one[cell]) == 1 == len(other.get(cell, ()))]
    prefixes = [common_start([one[cell][0], other[cell][0]]) for cell in cells]
    suffixes = [common_end([one[c][0], other[c][0]]) for c in cells]
    # Letters that are there in every cell belong to two stems that happen to be alike.
    before = len(common_end(prefixes))
    after = len(common_start(suffixes))
    endings: Endings = {
        cell: (Exponent(prefix[: len(prefix) - before], suffix[after:]),)
        for cell, prefix, suffix in zip(cells, prefixes, suffixes, strict=True)
        if one[cell] != other[cell]
    }
    fits = (fit(forms, endings, "") for forms in (one, other))
    return endings if all(own.exceptions <= _MISFIT * len(endings) for own in fits) else {}


def _completed(endings: Endings, others: Iterable[Endings]) -> Endings:
    """With the cells that it lacks, from sets that agree with it."""
    for other in others:
        if not other.keys() <= endings.keys() and _agree(endings, other):
            endings = other | endings
    return endings


def _choose(
    candidates: list[Endings], models: Sequence[Forms], weights: Sequence[int], citation: str
) -> list[Endings]:
    """Greedily, as for the problem of facility location. A set that is like another costs less."""
    groups = list(zip(models, weights, strict=False))
    costs = [[_cost(fit(m, own, citation), w) for m, w in groups] for own in candidates]
    unserved = [float(len(model) * weight) for model, weight in groups]

    def best_costs(chosen: Iterable[int]) -> list[float]:
        return list(map(min, zip(unserved, *(costs[n] for n in chosen), strict=True)))

    @cache
    def same(number: int, other: int) -> int:
        return agreement(candidates[number], candidates[other])[0]

    def price(number: int, beside: Sequence[int]) -> float:
        cells = len(candidates[number])
        return _SET_COST * sqrt(cells) + cells - max((same(number, n) for n in beside), default=0)

    def total(chosen: list[int]) -> float:
        return sum(best_costs(chosen)) + sum(price(n, chosen[:k]) for k, n in enumerate(chosen))

    def extended(chosen: list[int], others: Iterable[int]) -> list[int]:
        """A set saves ever less as more are chosen, so one that saves little is dropped."""
        while True:
            best = best_costs(chosen)
            savings = {n: sum(best) - sum(map(min, best, costs[n])) for n in others}
            gains = {n: own - price(n, chosen) for n, own in savings.items() if own > 1}
            if max(gains.values(), default=0) <= 0:
                return chosen
            chosen, others = [*chosen, max(gains, key=gains.__getitem__)], gains

    everything = range(len(candidates))
    chosen = extended([], everything)
    # An early choice may be a compromise between two sets that are better apart.
    for number in list(chosen):
        rest = [n for n in chosen if n != number]
        chosen = min(chosen, extended(rest, (n for n in everything if n != number)), key=total)
    return [dict(candidates[number]) for number in chosen]


def _fill(endings: Endings, words: Sequence[Forms], citation: str) -> None:
    """Give each cell the endings that most of the set's words have there."""

    def around(forms: Sequence[str], stems: Sequence[str]) -> Iterator[Exponent]:
        for form in forms:
            if stem := next((stem for stem in stems if stem in form), ""):
                yield Exponent(*form.split(stem, 1))

    votes: dict[str, Counter[tuple[Exponent, ...]]] = {}
    for forms in words:
        found = fit(forms, endings, citation)
        stems = [found.stem, *sorted(set(found.shapes.values()) - {found.stem})]
        for cell, own in forms.items():
            is_regular = cell in found.shapes and len(own) == len(endings[cell])
            exponents = endings[cell] if is_regular else tuple(sorted(around(own, stems)))
            if len(exponents) == len(own):
                votes.setdefault(cell, Counter())[exponents] += 1
    earlier = endings.copy()
    endings.clear()
    for cell, counts in votes.items():
        best = min(counts, key=lambda e: (-counts[e], e != earlier.get(cell), e))
        if counts[best] > 1 or len(counts) == 1:
            endings[cell] = best
