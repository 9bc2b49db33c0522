"""Lexemes with their forms, the stem of each, and the names of their cells.

The stem is what `*` stands for in patterns. Cells are named and ordered by UniMorph's tags
(Sylak-Glassman 2016).
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from itertools import filterfalse, pairwise
from unicodedata import combining, normalize

from typeind.core import folded, trim
from typeind.morphology.letters import are_vowels

# How much more it counts that all forms have a stem than that it is long. Chosen by judgement.
_COVERAGE_POWER = 4
# Bounds on effort: every part of so many forms is tried as the stem.
_LONGEST_STEM, _MOST_MODELS = 60, 4


def _tags(text: str) -> tuple[str, ...]:
    return tuple(text.split())


_PARTS_OF_SPEECH = _tags("N PROPN ADJ PRO CLF ART DET V ADV AUX ADP COMP CONJ NUM PART INTJ")
GENDERS = _tags("MASC FEM NEUT MASC+FEM")
# Names of types abridge a cell to its last tag, so that should be the most telling one.
_LATE = _tags(
    "INDF DEF SG DU PL 1 2 3 4 NOM ACC ERG ABS DAT GEN INS ABL VOC ESS ALL LOC COM PRT TRANS"
)
_RANKS = {tag: rank for rank, tag in enumerate(_LATE, 1)}
_VERBAL = "IND|SBJV|IMP|COND|ACT|PASS|PRS|PST|FUT|PFV|IPFV|PRF"
_COLON_FOR_SEMICOLON = re.compile(rf"(?<=[A-Z]):(?=(?:{_VERBAL})\b)")
"""Elsewhere, as in `SUBJ:1`, a colon binds a value to its feature."""
_HANGUL, _HAN = re.compile("[\uac00-\ud7a3]+"), re.compile("[\u4e00-\u9fff]")
_TAG = re.compile(r"(?:[^;|(]|\([^)]*\)?)+")


@dataclass
class Lexeme:
    """A lemma with its forms, before any analysis."""

    lemma: str
    row: int
    """Where it first occurs in its source, for messages."""
    cells: dict[str, list[str]] = field(default_factory=dict)
    """A cell with no forms is defective; one of which nothing is known is absent."""
    values: dict[str, str] = field(default_factory=dict)
    """What is no form, such as gender, by its header."""
    word: str = ""
    """The stem, if the source settles it."""

    @property
    def forms(self) -> list[str]:
        return list(dict.fromkeys(form for forms in self.cells.values() for form in forms))

    def add(self, cell: str, form: str) -> bool:
        """Returns whether the form is new in that cell."""
        forms = self.cells.setdefault(cell, [])
        if is_new := form not in forms:
            forms.append(form)
        return is_new


def find_stems(lexemes: Sequence[Lexeme]) -> list[str]:
    """The lemma if it is a form; else the form in the lemmas' usual cell; else what forms share.

    Ties go by the order of a school grammar and then of the alphabet, never by that of the input.
    """
    cited = [
        [cell for cell, forms in lexeme.cells.items() if lexeme.lemma in forms]
        for lexeme in lexemes
    ]
    votes = Counter(cell for cells in cited for cell in cells)
    usual = [cell for cell, count in votes.items() if 2 * count >= len(lexemes)]
    usual.sort(key=lambda cell: (-votes[cell], cell_order(cell)))
    order = cache(cell_order)

    def forms_in(lexeme: Lexeme, cells: Iterable[str]) -> list[str]:
        forms = (form for cell in cells for form in sorted(lexeme.cells.get(cell, ())))
        return list(dict.fromkeys(forms))

    def stem(lexeme: Lexeme, is_cited: bool) -> str:
        if is_cited or not lexeme.forms:
            return lexeme.lemma
        if citations := forms_in(lexeme, usual):
            return citations[0]
        return shared_part(forms_in(lexeme, sorted(lexeme.cells, key=order)))

    return [stem(lexeme, bool(cells)) for lexeme, cells in zip(lexemes, cited, strict=True)]


def headword(lexeme: Lexeme) -> str:
    """The lemma if a form holds it; or else the plainest form that only adds accents to it."""
    forms = lexeme.forms
    if any(lexeme.lemma in form for form in forms):
        return lexeme.lemma
    decomposed = sorted((len(own := normalize("NFD", form)), own, form) for form in forms)
    bare = (("".join(filterfalse(combining, own)), form) for _, own, form in decomposed)
    return next((form for letters, form in bare if letters == lexeme.lemma), "")


def resembles(word: str, other: str) -> bool:
    """Whether half of the shorter word's pairs of letters, edges included, are in the other.

    >>> resembles("man", "men"), resembles("Mann", "masc")
    (True, False)
    """
    pairs, others = _letter_pairs(word), _letter_pairs(other)
    return len(pairs & others) >= max(2, min(len(pairs), len(others)) / 2)


@lru_cache(maxsize=2**14)
def _letter_pairs(word: str) -> frozenset[tuple[str, str]]:
    """A Hangul block counts as its letters, and a Chinese character as two."""
    spelled = _HANGUL.sub(lambda block: normalize("NFD", block[0]), _HAN.sub(r"\g<0>\g<0>", word))
    return frozenset(pairwise(f" {folded(spelled)} "))


def shared_part(forms: Sequence[str]) -> str:
    """The part of a form that most others have too, or have with one letter changed.

    >>> shared_part(["ninasoma", "alisoma", "someni"]), shared_part(["sing", "sang", "sung"])
    ('som', 'sing')
    """
    models = forms[:: len(forms) // _MOST_MODELS + 1]
    _, _, best = max((_best_part(model, forms) for model in models), key=lambda own: own[:2])
    sides = [form.partition(best) for form in forms if best in form]
    before = _agreeing([left[::-1] for left, _, _ in sides])[::-1]
    return trim(before + best + _agreeing([right for _, _, right in sides])) or forms[0]


def _best_part(model: str, forms: Sequence[str]) -> tuple[int, bool, str]:
    """With its merit, and whether it has a consonant, as a root has."""
    best = 0, False, model
    for start in range(min(len(model), _LONGEST_STEM)):
        having = forms
        for end in range(start + 1, min(len(model), start + _LONGEST_STEM) + 1):
            part = model[start:end]
            having = [form for form in having if part in form]
            weight = len(having) ** _COVERAGE_POWER
            if (len(model) - start) * weight < best[0]:
                break
            if len(part) * weight >= best[0]:
                own = len(part) * weight, not are_vowels(part), part
                best = max(best, own, key=lambda found: found[:2])
    return best


def split_tags(text: str) -> tuple[str, tuple[str, ...]]:
    """The part of speech, and the other tags. Participles and the like belong to their verb.

    >>> split_tags("N;DAT;PL;DEF"), split_tags("V.PTCP;PST")
    (('N', ('DEF', 'PL', 'DAT')), ('V', ('V.PTCP', 'PST')))

    Files of segmentations have a bar between the tags of two morphemes.

    >>> split_tags("V|IND:PASS"), split_tags("ADJ; MASC/FEM;")
    (('V', ('IND', 'PASS')), ('ADJ', ('MASC+FEM',)))
    """
    text = _COLON_FOR_SEMICOLON.sub(";", text.upper().replace("MASC/FEM", "MASC+FEM"))
    tags = list(dict.fromkeys(filter(None, map(str.strip, _TAG.findall(text)))))
    heads = (tag.partition(".")[0] for tag in tags)
    part_of_speech = next((head for head in heads if head in _PARTS_OF_SPEECH), "")
    others = (tag for tag in tags if tag != part_of_speech)
    return part_of_speech, tuple(sorted(others, key=lambda tag: _RANKS.get(tag, 0)))


def cell_name(tags: Iterable[str]) -> str:
    """The tags as one feature.

    >>> cell_name(["V.PTCP", "PST"]), cell_name(["NOM(3,SG)"]), cell_name([])
    ('PTCP-PST', 'NOM-3-SG', 'FORM')
    """
    parts = (part for tag in tags for part in re.findall(r"[^\s.|;,()<>]+", tag.removeprefix("V.")))
    return "-".join(parts) or "FORM"


def cell_order(name: str) -> list[tuple[int, str]]:
    """Singular before plural and nominative before dative, as grammars print them."""
    return [(_RANKS.get(tag, 0), tag) for tag in name.split("-")]


def _agreeing(texts: Sequence[str]) -> str:
    """The first text, as far as the others agree with it but for single letters."""
    length = 0
    for position, letters in enumerate(zip(*texts, strict=False)):
        if len(set(letters)) == 1:
            length = position + 1
        elif position > length:
            break
    return texts[0][:length]
