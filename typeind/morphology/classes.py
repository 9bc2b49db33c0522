"""From sets of endings to the classes and subclasses of a school grammar, and their names."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from statistics import fmean
from typing import TypeVar

from typeind.core import grouped
from typeind.morphology.harmony import are_harmonic, without_vowels
from typeind.morphology.letters import (
    are_vowels,
    ends_in_voiced_consonant,
    ends_in_vowel,
    ends_voiceless,
)
from typeind.morphology.stems import Endings, agreement, has_only_prefixes

_Subclass = TypeVar("_Subclass")

# A set joins a class if they share the citation form's ending and a third of the others (half, if
# that form has none), or if they share most and it is much smaller. By judgement: Latin's i-stems
# belong to the third declension, but Spanish -er and -ir are two conjugations.
_THIRD, _HALF, _MOST, _MUCH_SMALLER = 0.33, 0.5, 0.7, 1 / 3
_SHORTEST_MODEL, _NEARLY_ALL = 3, 0.9  # By judgement too.
_SEVERAL_LETTERS = 3
"""Stems must end in so many different ones to be called voiced or voiceless. By judgement."""


@dataclass(eq=False)
class EndingSet:
    """A subclass, with its endings under each value of harmony, or under "" without harmony."""

    by_harmony: dict[str, Endings]
    words: list[int]
    name: str = ""
    """Empty if it is its class's only set."""

    @property
    def endings(self) -> Endings:
        return next(iter(self.by_harmony.values()))


@dataclass(eq=False)
class InflectionClass:
    part_of_speech: str
    sets: list[EndingSet] = field(default_factory=list)
    """The largest first."""
    name: str = ""

    @property
    def words(self) -> list[int]:
        return [word for own in self.sets for word in own.words]


def harmonic_sets(
    sets: Sequence[tuple[Endings, str, list[int]]],
    variant: Callable[[Endings, str, str], Endings],
    harmonies: Sequence[str],
) -> list[EndingSet]:
    """Join the sets that differ by harmony, and add the variants that no word happens to show.

    Each set comes with its harmony and its words, the largest first. `variant` turns endings from
    one harmony into another, or gives none.
    """

    def expected(own: EndingSet, harmony: str) -> Endings:
        variants = (variant(endings, old, harmony) for old, endings in own.by_harmony.items())
        return max(variants, key=len)

    found: list[EndingSet] = []
    for endings, harmony, words in sets:
        masked = without_vowels(endings)
        likeness = {
            own: (_share(without_vowels(own.endings), masked), share)
            for own in found
            if harmony not in own.by_harmony
            if (share := _share(expected(own, harmony), endings)) == 1
            or are_harmonic(own.endings, endings)
        }
        if own := max(likeness, key=likeness.__getitem__, default=None):
            own.by_harmony[harmony] = endings
            own.words += words
        else:
            found.append(EndingSet({harmony: endings}, list(words)))
    for own in found:
        whole = {value: expected(own, value) | own.by_harmony.get(value, {}) for value in harmonies}
        own.by_harmony |= {value: endings for value, endings in whole.items() if endings}
    return found


def group_sets(
    sets: Sequence[EndingSet], part_of_speech: str, citation: str
) -> list[InflectionClass]:
    classes: list[InflectionClass] = []
    for own in sorted(sets, key=lambda own: -len(own.words)):
        kinship = {c: _kinship(own, c, citation) for c in classes}
        if not any(kinship.values()):
            classes.append(InflectionClass(part_of_speech, [own]))
        else:
            max(classes, key=kinship.__getitem__).sets.append(own)
    return classes


def _share(one: Endings, other: Endings) -> float:
    same, shared = agreement(one, other)
    return same / max(shared, 1)


def _share_but_for_links(one: Endings, other: Endings) -> float:
    """A linking vowel makes no other ending: *red-est* is like *sag-st*."""

    def are_alike(cell: str) -> bool:
        short, long = sorted((one[cell][0].suffix, other[cell][0].suffix), key=len)
        return one[cell] == other[cell] or (long[1:] == short != "" and are_vowels(long[0]))

    shared = one.keys() & other.keys()
    return sum(map(are_alike, shared)) / len(shared)


def _is_pair_of_prefixes(endings: Endings) -> bool:
    """Such a pair is a class of its own, as *m-/wa-* is beside *m-/mi-* in Swahili."""
    return len(endings) == 2 and has_only_prefixes(endings)


def _kinship(new: EndingSet, class_: InflectionClass, citation: str) -> float:
    """How much the set shares with the class, if that is enough to join it; else 0."""
    own, *others = (
        its.endings if "" in new.by_harmony else without_vowels(its.endings)
        for its in (new, *class_.sets)
    )
    share, most = _share(own, others[0]), max(_share(own, other) for other in others)
    if _is_pair_of_prefixes(own) or _is_pair_of_prefixes(others[0]):
        return 0
    if citation in own and own[citation] == others[0].get(citation):
        is_telling = any(map(any, own[citation]))
        share = share if "" in new.by_harmony else most
        if (_share_but_for_links(own, others[0]) >= _THIRD) if is_telling else share >= _HALF:
            return most
    if citation in own and citation in others[0]:
        # As -ere and -ire, which dictionaries keep apart however much they share.
        one, other = ("".join(endings[citation][0]) for endings in (own, others[0]))
        if one != other and len(one) == len(other) > 1:
            return 0
    return most * (most >= _MOST and len(new.words) <= _MUCH_SMALLER * len(class_.words))


def model_word(words: Sequence[int], lemmas: Sequence[str], flaws: Sequence[int]) -> int:
    """A short, ordinary word with few gaps, changes and exceptions."""

    def rank(word: int) -> tuple[int, bool, int, str]:
        lemma = lemmas[word]
        return flaws[word], not lemma.isalpha() or len(lemma) < _SHORTEST_MODEL, len(lemma), lemma

    return min(words, key=rank)


def main_subclass(
    words: Sequence[int],
    subclass_of: Callable[[int], _Subclass],
    names_class: Callable[[_Subclass], bool],
) -> list[int]:
    """The words of the largest subclass; of equals, that which names the class, or else all."""
    subclasses = grouped(words, subclass_of)
    ranks = {own: (len(its), names_class(own)) for own, its in subclasses.items()}
    best = max(ranks.values())
    return [word for own, its in subclasses.items() if ranks[own] == best for word in its]


def name_classes(
    classes: Sequence[InflectionClass],
    citation: str,
    lemmas: Sequence[str],
    stems: Sequence[str],
    flaws: Sequence[int],
) -> None:
    """Name each by the ending of its citation form, or by a model word if that is not its own."""

    def like(words: Sequence[int]) -> str:
        return f"{lemmas[model_word(words, lemmas, flaws)].lower()}-like"

    def ending(class_: InflectionClass) -> str:
        if _is_pair_of_prefixes(first := class_.sets[0].endings):
            cells = sorted(first, key=lambda cell: (cell != citation, cell))
            if (name := "-".join(first[c][0].prefix or "zero" for c in cells)).isprintable():
                return name
        variants = class_.sets[0].by_harmony.values()
        exponents = {exponent for own in variants for exponent in own.get(citation, ())}
        text = "".join(exponents.pop()) if len(exponents) == 1 else ""
        return text if text.isalpha() else ""

    def kind_of_stem(own: EndingSet, class_: InflectionClass) -> str:
        """Empty unless the last letter of its stems sets it apart from the other subclasses."""
        members = {its: [stems[word] for word in its.words] for its in class_.sets}

        def is_apart(test: Callable[[str], bool], elsewhere: float) -> bool:
            shares = {its: fmean(map(test, members[its])) for its in members}
            return shares.pop(own) >= _NEARLY_ALL and max(shares.values()) <= elsewhere

        if is_apart(ends_in_vowel, _HALF):
            return "vowel-stem"
        voicings = {"voiceless-stem": ends_voiceless, "voiced-stem": ends_in_voiced_consonant}
        names = (name for name, test in voicings.items() if is_apart(test, 1 - _NEARLY_ALL))
        return next(names, "") if len({s[-1:] for s in members[own]}) >= _SEVERAL_LETTERS else ""

    for class_ in classes:
        cited = ending(class_)
        rivals = (c for c in classes if c is not class_ and ending(c) == cited)
        is_telling = all(len(c.words) <= _MUCH_SMALLER * len(class_.words) for c in rivals)
        class_.name = cited if cited and is_telling else like(class_.sets[0].words)
        for own in class_.sets if len(class_.sets) > 1 else ():
            own.name = kind_of_stem(own, class_) or like(own.words)
