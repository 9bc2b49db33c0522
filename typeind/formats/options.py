"""What a reader is told, and what a writer returns."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import NamedTuple

from typeind.core import FieldRole, Reading


@dataclass(frozen=True)
class ReadOptions:
    """Columns and paths are spelled as in a header: `SYN.HEAD`, `syn|head` or `<syn head>`."""

    encoding: str | None = None
    id_column: str | None = None
    """The column that names the entries; by default the first."""
    strings: tuple[str, ...] = ()
    """Paths whose values stay on their entries."""
    atoms: tuple[str, ...] = ()
    """Paths whose values become types, even if they look like strings."""
    ignore: tuple[str, ...] = ()
    """Paths to leave out, with all that is below them."""
    min_count: int | None = None
    """How often a verb must have a frame in a corpus."""
    verb: str | None = None
    """Read the frames of this one verb from a corpus, instead of all verbs."""
    sheet: str | None = None
    """The name or number of a workbook's sheet."""
    reading: Reading = field(default_factory=Reading)
    """What the user says that fields are. The reader decides on the others, and the options above
    win over both."""

    def role_of(self, name: str) -> FieldRole | None:
        said = (use.role for use in self.reading.fields if use.field.lower() == name.lower())
        return next(said, None)


class Written(NamedTuple):
    text: str | bytes
    notes: tuple[str, ...] = ()
    """What had to be changed or left out."""
