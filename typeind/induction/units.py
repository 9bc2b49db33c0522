"""The classes of a lexicon that a linguist would have a name for."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from typeind.core import Lexicon
from typeind.fca import mask_of
from typeind.induction.inducer import Inducer
from typeind.induction.naming.lexical import plain_term
from typeind.induction.naming.names import LEXICAL_ENDING, name_types
from typeind.induction.selection.context import BasicClass
from typeind.induction.selection.options import SelectionOptions
from typeind.induction.terms.signs import POS
from typeind.induction.types.draft import LEXICAL_TOP

_MOST_OWN_WORDS = 1
"""A name with more words that are no terms lists what its entries happen to share. Judged from the
names for the corpus."""
_MAKESHIFTS = {"like", "other", "ordinary", "or"}
"""Naming falls back on these words where it cannot say what a class is."""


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
            rows = draft.extents[type_]
            terms = [own for own in inducer.context.basic if own.term and own.extent & rows == rows]
            if entries.bit_count() > 1 and _is_telling(stem, terms):
                units.append(LinguisticUnit(stem, entries))
    return units


def _is_telling(stem: str, terms: Sequence[BasicClass]) -> bool:
    """Is it made of terms that are true of the class, as `mass-noun` and `nom-pronoun` are?"""
    words = re.split("[-_]", stem)
    known = {word for own in terms for word in plain_term(own.term).split("-")}
    heads = {plain_term(own.term).rpartition("-")[2] for own in terms if own.can_end_name}
    # Pronouns are nouns too, but a name that calls them so misleads.
    heads = heads - {plain_term(own.term) for own in terms if own.dimension == POS} or heads
    is_short = sum(word not in known for word in words) <= _MOST_OWN_WORDS
    return words[-1] in heads and is_short and _MAKESHIFTS.isdisjoint(words)
