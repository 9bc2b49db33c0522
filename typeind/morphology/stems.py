"""The stem of each lexeme: what `*` stands for in its patterns."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from typeind.core import trim
from typeind.morphology.lexeme import Lexeme

# How much more it counts that all forms have a stem than that it is long.
_COVERAGE_POWER = 4
_LONGEST_STEM = 60


def find_stems(lexemes: Sequence[Lexeme], *, ids_are_forms: bool) -> list[str]:
    """The lemma if it is a form; else the form in the lemmas' usual cell; else what forms share."""
    cited = [
        [cell for cell, forms in lexeme.cells.items() if lexeme.lemma in forms]
        for lexeme in lexemes
    ]
    votes = Counter(cell for cells in cited for cell in cells)
    usual = [cell for cell, count in votes.most_common() if 2 * count >= len(lexemes)]

    def stem(lexeme: Lexeme, is_cited: bool) -> str:
        forms = lexeme.forms
        if is_cited or not forms or (ids_are_forms and _is_word(lexeme.lemma, forms)):
            return lexeme.lemma
        citations = (form for cell in usual for form in lexeme.cells.get(cell, ()))
        return next(citations, None) or shared_part(forms)

    return [stem(lexeme, bool(cells)) for lexeme, cells in zip(lexemes, cited, strict=True)]


def resembles(word: str, other: str) -> bool:
    """Whether half of the shorter word's pairs of letters, edges included, are in the other.

    >>> resembles("man", "men"), resembles("Mann", "masc")
    (True, False)
    """
    pairs, others = (set(pairwise(f" {text.lower()} ")) for text in (word, other))
    return len(pairs & others) >= max(2, min(len(pairs), len(others)) / 2)


def shared_part(forms: Sequence[str]) -> str:
    """The part of the first form that most others have too, or have with one letter changed.

    >>> shared_part(["ninasoma", "alisoma", "someni"]), shared_part(["sing", "sang", "sung"])
    ('som', 'sing')
    """
    first = forms[0]
    best, merit = first, 0
    for start in range(min(len(first), _LONGEST_STEM)):
        having = forms
        for end in range(start + 1, min(len(first), start + _LONGEST_STEM) + 1):
            part = first[start:end]
            having = [form for form in having if part in form]
            if (own := len(part) * len(having) ** _COVERAGE_POWER) > merit:
                best, merit = part, own
    sides = [form.partition(best) for form in forms if best in form]
    before = _agreeing([left[::-1] for left, _, _ in sides])[::-1]
    return trim(before + best + _agreeing([right for _, _, right in sides])) or first


def _agreeing(texts: Sequence[str]) -> str:
    """The first text, as far as the others agree with it but for single letters."""
    length = 0
    for position, letters in enumerate(zip(*texts, strict=False)):
        if len(set(letters)) == 1:
            length = position + 1
        elif position > length:
            break
    return texts[0][:length]


def _is_word(lemma: str, forms: Sequence[str]) -> bool:
    """Not so `bank_2`, nor a number, nor a gloss."""
    signs = {sign for sign in lemma if sign.isascii() and not sign.isalpha()}
    return signs.issubset("".join(forms)) and any(resembles(lemma, form) for form in forms)
