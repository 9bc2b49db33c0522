"""The phrase-structure rules that come with the words of an NLTK or PATR-II grammar."""

from __future__ import annotations

from typing import NamedTuple

from typeind.core.structure import Structure
from typeind.errors import Place, Problem

MOTHER = "0"


class Production(NamedTuple):
    symbols: tuple[str, ...]
    """The name of the mother's category, and then each daughter's."""
    structure: Structure
    """Has each symbol under its position, so the mother under `MOTHER`. Strings are in quotes."""
    terminals: frozenset[int]
    """The positions of the symbols that are words."""
    text: str
    place: Place


class PhraseStructure(NamedTuple):
    productions: tuple[Production, ...]
    start: Production
    """Its mother is what a sentence must be."""
    category: str
    """The feature that has the name of a category."""
    slash: str | None
    """The feature whose absence means that there is no gap."""
    notes: tuple[Problem, ...]
    """What these productions lack of those in the file."""
    if_unused: tuple[Problem, ...]
    """Those of the lexicon's warnings that hold only where the productions go unused."""
