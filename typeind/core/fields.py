"""What each column or field of a file was taken for."""

from __future__ import annotations

from enum import StrEnum
from typing import NamedTuple

from typeind.errors import Problem


class FieldRole(StrEnum):
    WORD = "word"
    """The spelling. It also names the entries, unless another field is the id."""
    ID = "id"
    MEANING = "meaning"
    """A gloss or a definition, which is kept as text."""
    FORM = "form"
    """A cell of a paradigm, which becomes a pattern."""
    CLASS = "class"
    """Its values are atoms, and so make types."""
    SET = "set"
    """Each cell lists several such values, in any order."""
    TEXT = "text"
    """Kept on the entry, as it is written."""
    LEFT_OUT = "left out"


class FieldUse(NamedTuple):
    field: str
    """As the file spells it."""
    role: FieldRole
    example: str = ""
    """One of its values."""


class Reading(NamedTuple):
    """How a file was read, where its format leaves that open."""

    fields: tuple[FieldUse, ...] = ()
    writing_system: str | None = None
    """That of the words, if the file has several."""


class ReadingNote(Problem):
    """Tells of fields what their `Reading` tells too, so whoever shows that can leave it out."""
