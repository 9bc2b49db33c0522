"""Find the sets of endings that serve a whole lexicon best.

A word whose stem never changes shows its endings: they are what is left around the part that all
its forms share. Where every word of a class changes its stem, two such words still show the endings
between them, as what their forms have in common. Of all these candidates, sets are chosen one by
one for what they save: a set costs its endings, and a word costs its exceptions and a little for
each further shape of its stem. So *pienso* is *piens-o* beside *habl-o*, and not *p-ienso*.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import combinations, filterfalse
from math import log, sqrt
from typing import NamedTuple

from typeind.core import grouped, tracked
from typeind.morphology.letters import are_vowels, common_end, common_start
from typeind.morphology.stems import (
    Endings,
    Exponent,
    Fit,
    Forms,
    agreement,
    fit,
    has_only_prefixes,
)

# All costs are in exceptions. They were set by judgement, from reading the analyses of Spanish,
# Latin, Turkish, Faroese, French and Tagalog.
_SET_COST = 0.4
"""Times the root of the number of cells. A set also costs one for each ending that is new."""
_CHANGE_COST = 0.07
"""For each cell of the paradigm."""
_MISFIT = 0.4
"""A word with this share of exceptions has a set of its own, if its stem never changes."""
_LEAST_ALIKE = 3
"""So many stems do not begin with one vowel by chance."""
_SPARSE = 0.7
"""Data are sparse unless one word in ten has this share of the cells."""
_MOST_POOLED = 4
"""A bound on effort: the endings of citation forms that are tried, and the sets for each."""
_FEW_WORDS = 60
"""Among more words than this, a paradigm that no other word has is just irregular."""
# Bounds on effort: the kinds of word that have a say, whose own endings are tried, and that are
# compared in pairs.
_MOST_KINDS, _MOST_OWN, _MOST_PAIRED = 300, 80, 24


class Segmentation(NamedTuple):
    sets: list[Endings]
    set_of: list[int]
    """For each word; -1 if none fits."""
    fits: list[Fit]


class _Kind(NamedTuple):
    """Words whose forms are alike around the part that they all share."""

    endings: Endings
    model: Forms
    words: list[int]


def segment(words: Sequence[Forms], citation: str) -> Segmentation:
    """`citation` is the cell that dictionaries give."""
    kinds = _kinds(words)
    own_sets = [kind.endings for kind in kinds[:_MOST_OWN]]
    candidates = _candidates(own_sets, [kind.model for kind in kinds[:_MOST_PAIRED]])
    if is_sparse := _is_sparse(words):
        candidates += _pooled(kinds, citation)
    else:
        candidates = _nearly_whole(candidates, words)
    sets = _choose(candidates, kinds[:_MOST_KINDS], citation, is_sparse=is_sparse)
    members = _assign(kinds, sets, citation)
    sets = [own for own, its in zip(sets, members, strict=True) if len(its) > 1]
    prefixed = (k for k in kinds if has_only_prefixes(k.endings) and not _hides_umlaut(k.endings))
    is_prefixing = 2 * sum(len(kind.words) for kind in prefixed) > len(words)
    for own, model, having in kinds:
        may_be_alone = len(words) <= _FEW_WORDS and not _hides_umlaut(own)
        if (len(having) > 1 or may_be_alone) and _is_plain(model, own):
            fits = (fit(model, endings, citation) for endings in sets)
            # Where most words have prefixes, so have *u-baba* and *o-baba*: no stem changes there.
            is_prefixed = is_prefixing and has_only_prefixes(own)
            flaws = (found.exceptions + found.changes * is_prefixed for found in fits)
            tolerated = 0 if is_prefixed and len(having) > 1 else _MISFIT * len(model)
            if min(flaws, default=len(model)) > tolerated:
                sets.append(_completed(own, own_sets))
    members = _assign([own for kind in kinds for own in _by_theme(kind, words)], sets, citation)
    forms = [[words[position] for position in its] for its in members]
    for endings, its in zip(sets, forms, strict=True):
        _fill(endings, its, citation)
    for endings, its in zip(sets, forms, strict=True):
        _align(endings, its, sets, citation)
    homes = _merge(sets, members)
    set_of = [homes.get(position, -1) for position in range(len(words))]
    pairs = zip(tracked(words, "stems found"), set_of, strict=True)
    stems = [fit(own, sets[number] if number >= 0 else {}, citation) for own, number in pairs]
    return Segmentation(sets, set_of, stems)


def best_set(forms: Forms, sets: Sequence[Endings], citation: str) -> tuple[int, Fit]:
    """The number of the set that fits a word best, or the first of equals, and how it fits."""
    fits = (fit(forms, endings, citation) for endings in sets)
    return min(enumerate(fits), key=lambda pair: _cost(pair[1], 1))


def _kinds(words: Sequence[Forms]) -> list[_Kind]:
    """The largest first."""
    known = (position for position, forms in enumerate(words) if forms)
    alike = grouped(known, lambda n: tuple(sorted(_own_endings(words[n]).items())))
    ranked = sorted(alike, key=lambda own: (-len(alike[own]), -len(own), _letters(own), own))
    return [_kind(dict(own), alike[own], words) for own in ranked]


def _kind(endings: Endings, positions: list[int], words: Sequence[Forms]) -> _Kind:
    return _Kind(endings, min((words[n] for n in positions), key=_order), positions)


def _by_theme(kind: _Kind, words: Sequence[Forms]) -> list[_Kind]:
    """Where few forms are known, what they share may end in the vowel that tells the class."""
    cell = min(kind.endings)
    length = len(kind.endings[cell][0].suffix)

    def theme(position: int) -> str:
        last = min(words[position][cell])[-length - 1 :][:1]
        return last if are_vowels(last) else ""

    parts = grouped(kind.words, theme)
    return [_kind(kind.endings, parts[vowel], words) for vowel in sorted(parts)]


def _merge(sets: list[Endings], members: Sequence[list[int]]) -> dict[int, int]:
    """Words that lack some cells need no set of their own. Returns each word's set."""
    homes: dict[int, int] = {}
    largest_first = sorted(range(len(sets)), key=lambda number: -len(members[number]))
    for rank, number in enumerate(largest_first):
        own = sets[number]
        home = next((n for n in largest_first[:rank] if _agree(sets[n], own)), number)
        sets[number], sets[home] = {}, own | sets[home]
        homes |= dict.fromkeys(members[number], home)
    return homes


def _assign(kinds: Sequence[_Kind], sets: Sequence[Endings], citation: str) -> list[list[int]]:
    """The words of each set: the cheapest, or of equals the larger.

    A very irregular word goes by its citation form, or gets no set: *s-iamo* and *s-ono* do not
    put *essere* with the verbs in *-ire*.
    """
    members: list[list[int]] = [[] for _ in sets]
    for _, model, words in tracked(kinds, "kinds of word classed"):
        fits = [fit(model, endings, citation) for endings in sets]
        ranked = sorted(
            range(len(sets)), key=lambda n: (_cost(fits[n], len(words)), -len(members[n]))
        )
        if ranked and _is_contradicted(fits[ranked[0]], model, sets[ranked[0]], citation):
            cited = [n for n in ranked if citation in fits[n].shapes and any(sets[n][citation][0])]
            is_hopeless = 2 * fits[ranked[0]].exceptions > len(model)
            ranked = cited if cited or is_hopeless else ranked
        if ranked:
            members[ranked[0]] += words
    return members


def _is_contradicted(found: Fit, forms: Forms, endings: Endings, citation: str) -> bool:
    """Has the citation form another ending, and do most other forms lack the stem?"""
    is_cited_otherwise = citation in forms and citation in endings and citation not in found.shapes
    return is_cited_otherwise and 2 * [*found.shapes.values()].count(found.stem) < len(forms)


def _agree(one: Endings, other: Endings) -> bool:
    same, shared = agreement(one, other)
    return same == shared > 1


def _cost(found: Fit, words: int, sharing: float = 1) -> float:
    change = _CHANGE_COST * len(found.shapes) * (1 + log(words) / 2)
    return words * found.exceptions + found.changes * change / sharing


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


def _hides_umlaut(own: Endings) -> bool:
    """*Va-ter* and *Vä-ter* have no prefixes."""
    prefixes = {exponent.prefix for exponents in own.values() for exponent in exponents}
    consonants = {"".join(filterfalse(are_vowels, prefix)) for prefix in prefixes}
    return len(prefixes) > 1 == len(consonants) and "" not in consonants


def _candidates(own_sets: list[Endings], models: Sequence[Forms]) -> list[Endings]:
    found = [*own_sets, *(_shared_endings(*pair) for pair in combinations(models, 2))]
    completed = (_completed(endings, own_sets) for endings in found if endings)
    return list({tuple(sorted(own.items())): own for own in completed}.values())


def _is_sparse(words: Sequence[Forms]) -> bool:
    cells = {cell for forms in words for cell in forms}
    return 10 * sum(len(forms) >= _SPARSE * len(cells) for forms in words) < len(words)


def _nearly_whole(candidates: list[Endings], words: Sequence[Forms]) -> list[Endings]:
    """A set that says nothing of the usual cells would fit every word, and explain none.

    Among many words, those that lack a number may well have a set of their own.
    """
    counts = Counter(cell for forms in words for cell in forms)
    usual = {cell for cell, count in counts.items() if 2 * count > len(words)}
    least = _SPARSE * len(usual) if len(words) <= _FEW_WORDS else min(2, len(usual))
    return [own for own in candidates if len(usual & own.keys()) >= least]


def _pooled(kinds: Sequence[_Kind], citation: str) -> Iterator[Endings]:
    """If words have few of their forms each, only all that are cited alike show a whole set."""
    kinds = [kind for kind in kinds[:_MOST_KINDS] if citation in kind.endings]
    cited = Counter(kind.endings[citation][:1] for kind in kinds for _ in kind.words)
    for exponents, _ in cited.most_common(_MOST_POOLED):
        pool = [own for own in kinds if fit(own.model, {citation: exponents}, citation).shapes]
        for _ in range(_MOST_POOLED):
            endings = {citation: exponents}
            _fill(endings, [own.model for own in pool for _ in own.words[:_MOST_PAIRED]], citation)
            if endings:
                yield endings
            pool = [own for own in pool if fit(own.model, endings, citation).exceptions]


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
    candidates: list[Endings], kinds: Sequence[_Kind], citation: str, *, is_sparse: bool
) -> list[Endings]:
    """Greedily, as for the problem of facility location. A set that is like another costs less."""
    groups = [(kind.model, len(kind.words)) for kind in kinds]
    # In sparse data one change turns up in many kinds of word, which share its cost. The root
    # is by judgement.
    sharing = sqrt(len(kinds)) if is_sparse else 1
    costs = [
        [_cost(fit(model, own, citation), words, sharing) for model, words in groups]
        for own in tracked(candidates, "sets of endings tried")
    ]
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


def _align(endings: Endings, words: Sequence[Forms], sets: list[Endings], citation: str) -> None:
    """Move a letter that all stems have at one edge to the affixes, where it plainly belongs.

    *Reden* is *red-en* like *sag-en*, and *kitabu*, *kiti* and *kisu* have *ki-* and not *k-*.
    """

    def shared(edge: int) -> str:
        found = (fit(forms, endings, citation).shapes.values() for forms in words)
        letters = (shape[edge] if shape[1:] else "" for own in found for shape in own)
        first = next(letters, "")
        return first if all(letter == first for letter in letters) else ""

    def moved(before: str, after: str) -> Endings:
        return {
            cell: tuple(Exponent(prefix + before, after + suffix) for prefix, suffix in own)
            for cell, own in endings.items()
        }

    cited = {own.get(citation) for own in sets if own is not endings}
    is_unusual = citation in endings and endings[citation] not in cited
    if is_unusual and (longer := moved("", shared(-1)))[citation] in cited:
        endings.update(longer)
    prefixes = [e.prefix for own in endings.values() for e in own]
    if not any(prefixes) or len(words) < 2 or citation not in endings:
        return
    longer = moved(first := shared(0), "")
    is_vowel_shared = len(words) >= _LEAST_ALIKE and are_vowels(first)
    if all(prefix[-1:].isalpha() for prefix in prefixes):
        is_affixal = is_vowel_shared
    elif endings[citation][0].prefix:  # *Mw-alimu* and *w-alimu*: the plural loses no prefix.
        is_affixal = len(prefixes) == 2
    else:  # *I-nja* and *izi-nja*, beside *i-gama*.
        is_affixal = is_vowel_shared and longer[citation] in cited
    if is_affixal:
        endings.update(longer)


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
