"""Reduplication and infixes at the start of a stem, as in Tagalog *s-um-u-sulat*.

Such a form is respelled as the whole stem after a sign for its template. From then on the sign is
a prefix like any other, until a rule is written for it.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from typeind.core import Letters
from typeind.morphology.letters import CONSONANT_SETS, VOWEL_SETS, bare, skeleton
from typeind.morphology.stems import Forms

_USUAL = 0.2
"""The share of the words that must show a template in some cell. By judgement."""
_FIRST_SIGN = 0xF0000
"""A private plane of Unicode, which no spelling uses."""


class StemTemplate(NamedTuple):
    """The infix stands before the first vowel, once the first syllable has been doubled."""

    infix: str
    doubles: bool


class StemTemplates:
    def __init__(self) -> None:
        self._by_sign: dict[str, StemTemplate] = {}

    def respell(self, words: Sequence[Forms], lemmas: Sequence[str]) -> Sequence[Forms]:
        pairs = list(zip(words, map(_head, lemmas), strict=True))
        shown = Counter(
            (cell, found[1].infix)
            for forms, head in pairs
            if skeleton(head).startswith("CV")
            for cell, own in forms.items()
            if not own[0].startswith(head) or own[0].startswith(head[:2] * 2)
            if (found := _parse(own[0], head, ()))
        )
        by_cell = Counter(cell for cell, _ in shown.elements())
        cells = {cell for cell, count in by_cell.items() if count >= max(2, _USUAL * len(words))}
        infixes = sorted({infix for (cell, infix), n in shown.items() if infix and n > 1})

        def respelled(form: str, head: str) -> str:
            found = _parse(form, head, infixes)
            return found[0] + self._sign(found[1]) + found[2] if found else form

        if not cells:
            return words
        return [
            {
                c: tuple(respelled(f, head) for f in own) if c in cells else own
                for c, own in w.items()
            }
            for w, head in pairs
        ]

    def patterns(self, prefix: str) -> tuple[tuple[Letters, Letters], ...]:
        """The patterns of a `%prefix` that adds this."""
        if not (template := self._by_sign.get(prefix[-1])):
            return (((), tuple(prefix)),)
        starts: list[Letters] = [(CONSONANT_SETS[0], VOWEL_SETS[0]), (VOWEL_SETS[0],)]
        return tuple(
            (old, (*prefix[:-1], *old[:-1], *template.infix, old[-1], *old * template.doubles))
            for old in starts
        )

    def shown(self, prefix: str) -> str:
        """As glossing has it: `mag-CV~` or `<um>`."""
        if not (template := self._by_sign.get(prefix[-1:])):
            return prefix
        return prefix[:-1] + f"<{template.infix}>" * bool(template.infix) + "CV~" * template.doubles

    def _sign(self, template: StemTemplate) -> str:
        for sign, known in self._by_sign.items():
            if known == template:
                return sign
        self._by_sign[sign := chr(_FIRST_SIGN + len(self._by_sign))] = template
        return sign


def _head(lemma: str) -> str:
    """The first syllable and one more letter. Dictionaries may add accents that forms lack."""
    letters = "".join(map(bare, lemma))
    return letters[: 2 if skeleton(letters[:1]) == "V" else 3]


def _parse(form: str, head: str, infixes: Sequence[str]) -> tuple[str, StemTemplate, str] | None:
    """What stands before the template, the template, and the form from its stem on."""
    if skeleton(head[:-1]) not in ("V", "CV"):
        return None
    onset, vowel, last = map(re.escape, (head[:-2], head[-2], head[-1]))
    # Before a vowel, an infix looks like a prefix, so only those that other words show count.
    infix = r"\w\w" if onset else "|".join(map(re.escape, infixes)) or "(?!)"
    found = re.match(f"(.*?){onset}({infix})??{vowel}({onset}{vowel})?{last}", form)
    if not found or not (found[2] or found[3]) or (found[2] and skeleton(found[2]) != "VC"):
        return None
    return found[1], StemTemplate(found[2] or "", bool(found[3])), head + form[found.end() :]
