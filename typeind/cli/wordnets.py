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
    sorts = [type_ for type_ in result.types if type_.kind == "value"][1:]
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


def show_sorted_nouns(result: typeind.Extension, output: str) -> None:
    from typeind.core import grouped

    nouns = grouped(result.guesses, lambda guess: guess.value)
    table = terminal.add_rows(
        terminal.table("Sort", "Nouns"),
        sorted(nouns, key=lambda sort: -len(nouns[sort])),
        _MOST_SORTS,
        lambda sort: (sort, terminal.some([guess.path for guess in nouns[sort]], 6)),
    )
    (new,) = result.features
    summary = (
        f"Verified: a sort for {terminal.counted(len(result.guesses), 'nouns')}, at {new.feature} "
        f"on {new.type}. The copy in {output} differs in {', '.join(result.files)}"
    )
    terminal.console().print(table, "")
    terminal.console().print(terminal.printable(summary), soft_wrap=True)
