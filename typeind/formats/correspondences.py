"""A table of two columns that pairs the attributes, or else the words, of two lexicons."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from itertools import product
from typing import NamedTuple

from typeind.errors import InputError, Place
from typeind.fca.context import Context
from typeind.fca.joint import Pair
from typeind.fca.lookup import Names, not_found
from typeind.formats.grid import Grid
from typeind.formats.small_table import filled_rows


class Correspondences(NamedTuple):
    pairs: list[Pair]
    are_words: bool


def read_correspondences(grid: Grid, a: Context, b: Context) -> Correspondences:
    """Rows at the top that name nothing in either lexicon are a title or a header."""
    attributes = Names(a.attributes), Names(b.attributes)
    words = Names(a.objects), Names(b.objects)
    rows = filled_rows(grid)

    def known(names: Sequence[Names], cells: Sequence[tuple[int, str]]) -> int:
        return sum(any(own.find(text) for own in names) for _, text in cells)

    while rows and not known((*attributes, *words), rows[0].cells):
        del rows[0]
    if not rows:
        raise InputError(
            "the table names no attribute and no word of the two lexicons", Place(grid.name, 1)
        )
    cells = [cell for row in rows for cell in row.cells]
    are_words = known(words, cells) > known(attributes, cells)
    kind, sides = ("word", words) if are_words else ("attribute", attributes)
    pairs: list[Pair] = []
    for number, row in rows:
        for column, text in row[2:]:
            if text:
                cause = "a table of correspondences has two columns, one for each lexicon"
                raise InputError(cause, grid.place(number, column))
        found = [
            _positions(text, names, f"{kind} of the {which} lexicon", grid.place, (number, column))
            for (column, text), names, which in zip(
                [*row, (0, "")], sides, ("first", "second"), strict=False
            )
        ]
        pairs += product(found[0], found[1])
    return Correspondences(pairs, are_words)


def _positions(
    text: str, names: Names, what: str, place: Callable[[int, int], Place], cell: tuple[int, int]
) -> Sequence[int | None]:
    if not text:
        return [None]
    if not (found := names.find(text)):
        raise InputError(not_found(text, what, names.names), place(*cell))
    return found
