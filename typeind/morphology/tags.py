"""UniMorph's tags (Sylak-Glassman 2016), as far as they name and order the cells."""

from __future__ import annotations

import re
from collections.abc import Iterable


def _words(text: str) -> tuple[str, ...]:
    return tuple(text.split())


PARTS_OF_SPEECH = _words("N PROPN ADJ PRO CLF ART DET V ADV AUX ADP COMP CONJ NUM PART INTJ")
GENDERS = _words("MASC FEM NEUT MASC+FEM")
# Names of types abridge a cell to its last tag, so that should be the most telling one.
_LATE = _words(
    "INDF DEF SG DU PL 1 2 3 4 NOM ACC ERG ABS DAT GEN INS ABL VOC ESS ALL LOC COM PRT TRANS"
)
_RANKS = {tag: rank for rank, tag in enumerate(_LATE, 1)}
_TAG = re.compile(r"(?:[^;(]|\([^)]*\)?)+")


def split_tags(text: str) -> tuple[str, tuple[str, ...]]:
    """The part of speech, and the other tags. Participles and the like belong to their verb.

    >>> split_tags("N;DAT;PL;DEF"), split_tags("V.PTCP;PST")
    (('N', ('DEF', 'PL', 'DAT')), ('V', ('V.PTCP', 'PST')))
    """
    tags = list(dict.fromkeys(filter(None, map(str.strip, _TAG.findall(text.upper())))))
    heads = (tag.partition(".")[0] for tag in tags)
    part_of_speech = next((head for head in heads if head in PARTS_OF_SPEECH), "")
    others = (tag for tag in tags if tag != part_of_speech)
    return part_of_speech, tuple(sorted(others, key=lambda tag: _RANKS.get(tag, 0)))


def cell_name(tags: Iterable[str]) -> str:
    """
    >>> cell_name(["V.PTCP", "PST"]), cell_name(["NOM(3,SG)"]), cell_name([])
    ('PTCP-PST', 'NOM-3-SG', 'FORM')
    """
    parts = (part for tag in tags for part in re.findall(r"[^\s.|;,()<>]+", tag.removeprefix("V.")))
    return "-".join(parts) or "FORM"


def cell_order(name: str) -> list[tuple[int, str]]:
    """Singular before plural and nominative before dative, as grammars print them."""
    return [(_RANKS.get(tag, 0), tag) for tag in name.split("-")]
