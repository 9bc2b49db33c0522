"""How a word's lemma relates to its forms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from typeind.core import uncapitalised
from typeind.morphology.letters import bare, common_start
from typeind.morphology.stems import Forms

LEMMA_ONLY = " lemma"
"""A lemma that is none of the forms still shows where the stem ends, so it counts as a cell."""
_LONGEST_CITED_ENDING, _NEARLY_ALL = 3, 0.9  # Both by judgement.
_SAMPLE = 500
"""A bound on effort: the number of words in which the lemma's cell is looked for."""


def single_words(forms: Forms, lemma: str) -> dict[str, tuple[str, ...]]:
    """Of a phrase such as *me refiero*, the word that is most like the lemma shows the ending.

    Cells and variants are sorted, so that their order in the input decides no tie later on.
    """

    def inflected(form: str) -> str:
        if " " not in form:
            return uncapitalised(form)
        words = map(uncapitalised, form.split())
        return max(words, key=lambda own: (len(common_start([own, lemma])), len(own)))

    return {c: tuple(sorted(set(map(inflected, own)))) for c, own in sorted(forms.items()) if own}


def lemma_as_form(lemma: str, forms: Forms) -> str:
    """With the accents that the forms have; empty if it is not spelled like them."""
    plain = "".join(map(bare, lemma))
    every = sorted(form for own in forms.values() for form in own)
    if " " in lemma or not every:
        return ""
    if plain != lemma or any(lemma[:-1] in form for form in every):
        return lemma
    starts = (form[: len(common_start([plain, "".join(map(bare, form))]))] for form in every)
    start = max(starts, key=len)
    is_alike = start or any(lemma[1:3] in form for form in every)
    return start + lemma[len(start) :] if is_alike else ""


def citation_cell(words: Sequence[Forms], lemmas: Sequence[str], cells: Sequence[str]) -> str:
    """The cell whose forms are the lemmas; else `LEMMA_ONLY`, if these look like forms."""
    votes: Counter[str] = Counter()
    sample = list(zip(words, lemmas, strict=True))[:: len(words) // _SAMPLE + 1]
    alike = within = 0
    for forms, lemma in sample:
        plain = "".join(map(bare, lemma))
        firsts = {cell: uncapitalised(min(own)) for cell, own in forms.items() if own}
        for cell, form in firsts.items():
            votes[cell] += (form == lemma) + ("".join(map(bare, form)) == plain)
        within += any(lemma in form for form in firsts.values())
        shared = (len(common_start([form, lemma])) for form in firsts.values())
        alike += max(shared, default=0) >= max(2, len(lemma) - _LONGEST_CITED_ENDING)
    most = max(votes.values(), default=0)
    if most > len(sample) / 2:
        return next(cell for cell in cells if votes[cell] >= _NEARLY_ALL * most)
    # Rounded down, since even the shortest table has its verb "to be".
    if alike >= max(1, int(_NEARLY_ALL * len(sample))) or 2 * within >= len(sample):
        return LEMMA_ONLY
    return next((cell for cell in cells if cell.lower() in ("inf", "nfin")), "")
