"""The classes of a lexicon that a linguist would have a name for."""

from __future__ import annotations

import re
from typing import NamedTuple

from typeind.core import Lexicon
from typeind.fca import mask_of
from typeind.induction.inducer import Inducer
from typeind.induction.naming.names import LEXICAL_ENDING, name_types
from typeind.induction.selection.options import SelectionOptions
from typeind.induction.types.draft import LEXICAL_TOP

_MAKESHIFTS = {"like", "other", "ordinary", "or"}
"""Naming falls back on these words where it cannot say what a class is."""
_MOST_WORDS = 3
"""A longer name lists what the entries happen to share; judged from the names for the corpus."""


class LinguisticUnit(NamedTuple):
    stem: str
    """The name without its ending, such as `mass-noun`."""
    entries: int
    """A mask over their positions in the lexicon."""


def linguistic_units(lexicon: Lexicon) -> list[LinguisticUnit]:
    """The classes of several entries that `induce` selects and can name, parents first."""
    inducer = Inducer(lexicon)
    _, draft = inducer.draft_by("maxent", SelectionOptions())
    names = name_types(draft, dict.fromkeys(draft.parents, ()))
    units = []
    for type_, shapes in draft.shapes.items():
        if type_ != LEXICAL_TOP and names.get(type_, "").endswith(LEXICAL_ENDING):
            stem = names[type_].removesuffix(LEXICAL_ENDING)
            entries = mask_of(entry for shape in shapes for entry in inducer.packed.entries[shape])
            words = re.split("[-_]", stem)
            if (
                entries.bit_count() > 1
                and len(words) <= _MOST_WORDS
                and _MAKESHIFTS.isdisjoint(words)
            ):
                units.append(LinguisticUnit(stem, entries))
    return units
