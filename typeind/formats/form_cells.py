"""The word forms in one cell of a table, as people type them.

The lists were written from the habits of grammars and dictionaries, not fitted.
"""

from __future__ import annotations

import re
from difflib import SequenceMatcher

from typeind.core import folded, trim

NO_FORM = frozenset(["-", "--", "---", "–", "—", "#DEF#", "n/a", "N/A", "N/a", "n.a.", "N.A."])
UNKNOWN_FORM = frozenset(["", "#MISSING#", "#N/A", *(m * n for m in "?？" for n in range(1, 6))])
NOT_FORMS = NO_FORM | UNKNOWN_FORM

_BETWEEN_FORMS = ",;/~|\n"
_OR = "or|oder|eller|lub|nebo|veya|или"
_MAYBE_OR = ("o", "ou", "of", "tai")
"""These are pronouns or particles too, so they separate only forms that are alike."""
_ALTERNATIVES = re.compile(rf"(\S+) ({'|'.join([_OR, *_MAYBE_OR])}) (\S+)")
_LEADING_OR = re.compile(rf"\A(?:{_OR}|ou|also|auch):? ")
_IN_BRACKETS = re.compile(r"([^()]+?) ?\(([^()]+)\)")
_OPTIONAL_LETTERS = re.compile(r"(\w*)\(([^\W\d_]{1,3})\)(\w*)")
_USAGE_LABEL = re.compile(r"rare|archaic|obsolete|dated|old|formal|informal|poetic|slang|dialect")
_LEAST_LIKENESS = 0.6
"""By judgement: lit and lighted have this much, and sente and its pronoun se have less."""


def forms_in(cell: str, word: str = "") -> list[str] | None:
    """The forms in a cell: none if it is defective, and `None` if they are not known.

    What is part of the word separates no forms.

    >>> forms_in("Tages/Tags", "Tag"), forms_in("km/hs", "km/h"), forms_in("n/a"), forms_in("?")
    (['Tages', 'Tags'], ['km/hs'], [], None)
    """
    if cell.isalpha():
        return [cell]
    if cell in NOT_FORMS:
        return [] if cell in NO_FORM else None
    forms = (form for part in _parts(cell, word) for form in _variants(part, word))
    return [form for form in dict.fromkeys(forms) if form not in NOT_FORMS]


def _parts(text: str, word: str) -> list[str]:
    marks = "".join(mark for mark in _BETWEEN_FORMS if mark in text and mark not in word)
    # A mark separates nothing inside brackets, or in n/a.
    outside = rf"(?:\([^()]*\)|\b[nN]/[aA]\b|[^{marks}])+"
    return list(map(trim, re.findall(outside, text) if marks else [text]))


def _variants(text: str, word: str) -> list[str]:
    """Both forms of `a or b`, `a (b)` and `Tag(e)s`. Anything else stays as it is written."""
    if " " not in word and (found := _ALTERNATIVES.fullmatch(text)):
        one, conjunction, other = found.groups()
        if one != other and (conjunction not in _MAYBE_OR or _are_alike(one, other)):
            return [one, other]
    if "(" in word:
        return [text]
    if found := _IN_BRACKETS.fullmatch(text):
        first, inner = found[1], _LEADING_OR.sub("", found[2])
        others = _parts(inner, word)
        if inner != found[2] or (others and all(_is_variant(own, first, word) for own in others)):
            return [first, *others]
    if found := _OPTIONAL_LETTERS.fullmatch(text):
        before, letters, after = found.groups()
        if letters.islower() and (before or after):
            return [before + letters + after, before + after]
    return [text]


def _is_variant(text: str, form: str, word: str) -> bool:
    """In brackets there may as well be a remark, an auxiliary or a pronoun."""
    if text.endswith(".") or _USAGE_LABEL.fullmatch(text) or text.count(" ") != form.count(" "):
        return False
    return _are_alike(text, form) or _are_alike(text, word)


def _are_alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, folded(one), folded(other)).ratio() >= _LEAST_LIKENESS
