"""Write a file of untyped feature structures."""

from __future__ import annotations

from typeind.core import Lexicon, escape
from typeind.formats.notation import Notation
from typeind.formats.numbering import made_distinct
from typeind.formats.written import Written


def write_avm(lexicon: Lexicon) -> Written:
    """An AVM file has each id once, so later homographs get a number."""
    notation = Notation(lexicon)
    layouts = {shape: notation.body(shape) for shape in lexicon.shapes}
    ids = made_distinct([entry.id for entry in lexicon.entries], "_")
    named = list(zip(ids, lexicon.entries, strict=True))
    text = "\n".join(
        [f"{escape(name)} :={layouts[e.shape].fill(e.strings)}\n" for name, e in named]
    )
    if numbered := [name for name, entry in named if name != entry.id]:
        note = f"homographs get numbered ids, such as '{numbered[0]}' ({len(numbered):,} in all)"
        return Written(text, (note,))
    return Written(text)
