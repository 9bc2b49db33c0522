"""Take a set of endings off a word's forms, and judge how well the rest makes one stem."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple, TypeAlias

from typeind.morphology.changes import StemChange, change_between, could_be_ending
from typeind.morphology.letters import are_vowels

Forms: TypeAlias = Mapping[str, tuple[str, ...]]
"""A lexeme's forms by cell."""


class Exponent(NamedTuple):
    """What stands around the stem in one form."""

    prefix: str
    suffix: str


Endings: TypeAlias = dict[str, tuple[Exponent, ...]]

# Costs are in exceptions. All were set by judgement, as those of the segmentation were.
_VOWEL_AT_EDGE_COST, _CONSONANT_AT_EDGE_COST = 0.7, 0.33
"""For each form with a change that could as well begin its ending."""
_CITED_CHANGE_COST = 0.5
"""For a stem that has to change before the ending of the citation form."""
_UNKNOWN_CELL_COST = 0.3
_MOST_SHAPES = 6
_CITED_SHARE = 0.3
"""The citation form's stem is the basic one if about this share of the cells have it."""


class Fit(NamedTuple):
    """A word under a set of endings."""

    stem: str
    shapes: dict[str, str]
    """What is left of the form in each cell whose ending fits."""
    exceptions: float
    changes: int


def agreement(one: Endings, other: Endings) -> tuple[int, int]:
    """The number of cells with the same endings, and of those that both have."""
    shared = one.keys() & other.keys()
    return sum(one[cell] == other[cell] for cell in shared), len(shared)


def has_only_prefixes(endings: Endings) -> bool:
    exponents = [exponent for own in endings.values() for exponent in own]
    return any(own.prefix for own in exponents) and not any(own.suffix for own in exponents)


def fit(forms: Forms, endings: Endings, citation: str) -> Fit:
    """The stem that these endings leave, and what it costs to give the word these endings."""
    shapes, exceptions = _without_endings(forms, endings)
    # The form that dictionaries give counts twice.
    exceptions += citation in forms and citation in endings and citation not in shapes
    distinct = set(shapes.values())
    if len(distinct) < 2:
        return Fit(next(iter(distinct), ""), shapes, exceptions, 0)
    counts = Counter(shapes.values())
    ranked = sorted(counts, key=lambda shape: (-counts[shape], len(shape), shape))
    at_edge = {shape for cell, shape in shapes.items() if not endings[cell][0].suffix}
    stem = _basic_shape(ranked[0], shapes.get(citation, ranked[0]), counts, at_edge)
    is_cited = stem == shapes.get(citation)
    is_whole_word = is_cited and not endings[citation][0].suffix and not exceptions
    changes = changes_at_edge = 0
    for shape in ranked:
        if shape == stem:
            continue
        change = change_between(stem, shape)
        # What is added at the very end of a word is an ending, and so is a second change there.
        is_ending = bool(change and not change.tail and shape in at_edge)
        changes_at_edge += is_ending
        is_ending &= shape.startswith(stem) or changes_at_edge > 1 or stem in at_edge
        if not change or changes >= _MOST_SHAPES or is_ending:
            exceptions += counts[shape]
        else:
            changes += 1
            exceptions += _doubt(stem, change, is_whole_word=is_whole_word) * counts[shape]
    if not is_cited and citation in shapes and shapes[citation] not in at_edge:
        exceptions += _CITED_CHANGE_COST
    return Fit(stem, shapes, exceptions, changes)


def _without_endings(forms: Forms, endings: Endings) -> tuple[dict[str, str], float]:
    """What is left in each cell whose ending fits, and the cost of the others."""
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
    return shapes, exceptions


def _basic_shape(commonest: str, cited: str, counts: Counter[str], at_edge: set[str]) -> str:
    """The citation form's, unless that has lost something at its end, as *leō* has of *leōn-*."""
    is_common = counts[cited] >= _CITED_SHARE * (counts.total() - 1)
    if commonest == cited or commonest in at_edge or is_common:
        return cited
    if not (change := change_between(cited, commonest)):
        return commonest if cited in at_edge else cited
    old, new, tail = change
    is_cited = old and not tail and are_vowels(old + new) if cited in at_edge else tail
    return cited if is_cited else commonest


def _doubt(stem: str, change: StemChange, *, is_whole_word: bool) -> float:
    """The cost for each form of a change that could as well belong to an affix."""
    if not change.old and len(change.tail) == len(stem) - 1 > 0:
        return _VOWEL_AT_EDGE_COST
    if could_be_ending(change):
        # The last letter of a bare citation form is the stem's, as in try and love.
        return 0 if is_whole_word and len(change.old) == 1 else _VOWEL_AT_EDGE_COST
    return 0 if change.tail or change.old else _CONSONANT_AT_EDGE_COST


def _stem_of_several(forms: Sequence[str], exponents: Sequence[Exponent]) -> str:
    prefix, suffix = exponents[0]
    stems = (form.removeprefix(prefix).removesuffix(suffix) for form in forms)
    fitting = (s for s in stems if s and all(p + s + end in forms for p, end in exponents))
    return min(fitting, key=len, default="")
