"""What `induce` prints of a wordnet."""

from __future__ import annotations

from typing import TYPE_CHECKING

import typeind
from typeind.cli import terminal

if TYPE_CHECKING:
    from rich.table import Table

_MOST_SORTS = 20


def outline(result: typeind.Induction) -> Table | None:
    """The largest sorts, if the input was a wordnet."""
    from typeind.induction import WORDNET_METHOD

    if result.method != WORDNET_METHOD:
        return None
    return sorts_table([type_ for type_ in result.types if type_.kind == "value"][1:])


def sorts_table(sorts: list[typeind.InducedType]) -> Table:
    return terminal.add_rows(
        terminal.table("Sort", "Below", ">Entries", "Such as"),
        sorted(sorts, key=lambda sort: -sort.entries),
        _MOST_SORTS,
        lambda s: (
            s.name,
            ", ".join(s.parents),
            f"{s.entries:,}",
            terminal.some(s.examples[:3], 3),
        ),
    )
