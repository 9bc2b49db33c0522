"""Write Burmeister's format for formal contexts."""

from __future__ import annotations

from typeind.core import Hierarchy, Lexicon, context_of
from typeind.errors import OutputError
from typeind.fca import Context
from typeind.formats.written import Written

_AS_CELLS = str.maketrans("10", "X.")
_LOSS = (
    "a context only says which entry has which fact: strings are left out, "
    "and the structures cannot be read back from it"
)


def write_cxt(lexicon: Lexicon, hierarchy: Hierarchy | None) -> Written:
    """The context whose concepts `typeind concepts` finds for this lexicon."""
    context = context_of(lexicon, hierarchy)
    own_names = {f"{feature}:+": text for feature, text in lexicon.spellings.items()}
    # A lexicon that was a context gets its attributes back.
    if own_names.keys() >= set(context.attributes):
        attributes = tuple(map(own_names.__getitem__, context.attributes))
        context = Context(context.objects, attributes, context.rows)
    return Written(write_context(context), (_LOSS,))


def write_context(context: Context) -> str:
    """Raises `OutputError` for a name that is not one unpadded line.

    >>> write_context(Context(("wren", "emu"), ("flies",), (1, 0))).split()
    ['B', '2', '1', 'wren', 'emu', 'flies', 'X', '.']
    """
    names = (*context.objects, *context.attributes)
    for name in names:
        if not name or name != name.strip() or "\n" in name:
            raise OutputError(f"a .cxt file cannot hold the name {name!r}; write .avm or .jsonl")
    width = len(context.attributes)
    rows = {row: f"{row:0{width}b}"[::-1][:width].translate(_AS_CELLS) for row in set(context.rows)}
    head = ("B", "", str(len(context.objects)), str(width), "")
    return "\n".join([*head, *names, *map(rows.__getitem__, context.rows), ""])
