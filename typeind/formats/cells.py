"""What the cells of a column say: atoms, strings, lists and AVMs."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from typeind.core import Description, Slot, Tag, Term, rewrite
from typeind.errors import InputError, LimitError
from typeind.formats.grid import Column

OPENING, CLOSING = ("<", "[", "⟨"), (">", "]", "⟩")

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"', re.DOTALL)
_BACKSLASHED_OR_STRING = re.compile(rf"\\.|{_STRING.pattern}", re.DOTALL)
_BRACKETED = re.compile(r"(?:[^\s&]+\s*&\s*)*[<\[⟨].*[>\]⟩]", re.DOTALL)
_FOOTNOTE = re.compile(r"\[[0-9]+\]")
_EMPTY = re.compile(r"[<⟨]\s*[>⟩]|\[\s*\]")
_ONE_STRING: Description = [Slot(0)]


class Value(NamedTuple):
    """A list or an AVM. Cells that differ only in their strings have the same `form`."""

    form: str
    description: Description
    strings: tuple[str, ...]


@dataclass(frozen=True)
class Values:
    """A column, split into what decides the shape of each entry and what stays on the entry."""

    forms: Sequence[str]
    """For each entry, a key to `descriptions`."""
    descriptions: Mapping[str, Description]
    strings: Sequence[tuple[str, ...]] | None
    """For each entry, what fills the slots of its description; `None` if no entry has any."""


def parse_cell(cell: str) -> Value | None:
    """The list or AVM that makes up the whole cell, if there is one.

    >>> parse_cell("<det>").description
    [('FIRST', ['det']), ('REST', [<Mark.NULL: 2>])]
    >>> parse_cell("[+hum]") is None
    True
    """
    if not _BRACKETED.fullmatch(cell) or _FOOTNOTE.fullmatch(cell):
        return None
    form = _BACKSLASHED_OR_STRING.sub("", cell)
    # The parser would drop all that follows as a comment.
    if ";" in form or "#|" in form:
        return None
    try:
        return parse_notation(cell)
    except LimitError:
        raise
    except InputError:
        return None


def parse_notation(cell: str) -> Value:
    """Any value that an AVM file can have. Raises `InputError`."""
    # Most tables have no such cell, and need not wait for the parser to load.
    from typeind.tdl import parse_value

    # Behind a backslash, a quote need not be that of a string.
    return Value(cell if "\\" in cell else _STRING.sub('""', cell), *parse_value(cell))


def may_be_structure(cell: str, *, among_strings: bool) -> bool:
    """Among strings, brackets alone are text: `[to run]` is a gloss, not a feature TO."""
    if not cell.endswith(CLOSING):
        return False
    return not among_strings or '"' in cell or bool(_EMPTY.fullmatch(cell))


def read_values(column: Column, parsed: Mapping[str, Value], *, strings: bool) -> Values:
    """The values of a column whose lists and AVMs are `parsed`."""
    descriptions: dict[str, Description] = {"": []}
    forms = {"": ""}
    texts: dict[str, tuple[str, ...]] = {"": ()}
    for cell in column.distinct:
        # No cell begins with a space, so these forms cannot be taken for atoms.
        if value := parsed.get(cell):
            form, description, texts[cell] = f" {value.form}", value.description, value.strings
        elif strings:
            form, description, texts[cell] = " string", _ONE_STRING, (cell,)
        else:
            form, description, texts[cell] = cell, [" ".join(cell.split())], ()
        forms[cell] = form
        descriptions.setdefault(form, description)
    return Values(
        list(map(forms.__getitem__, column.cells)) if strings or parsed else column.cells,
        descriptions,
        list(map(texts.__getitem__, column.cells)) if any(texts.values()) else None,
    )


def in_row(description: Description, column: int, first_slot: int) -> Description:
    """A copy that can join other cells in one entry: slots and unwritten tags are its own."""

    def moved(term: Term) -> Description:
        if isinstance(term, Tag) and term.name.startswith("!"):
            return [Tag(f"{term.name}!{column}")]
        return [Slot(term.index + first_slot) if isinstance(term, Slot) else term]

    return rewrite(description, moved)
