"""The small tables that scale a context, or say what corresponds in two."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import permutations, product
from typing import NamedTuple

from typeind.errors import InputError, Place
from typeind.fca import Context, Names, Pair, mask_of, not_found
from typeind.formats.grid import FilledRow, Grid, filled_rows
from typeind.formats.sets import BLANKS, CROSSES


class Correspondences(NamedTuple):
    pairs: list[Pair]
    are_words: bool


def read_scale(grid: Grid) -> Context:
    """The scale, with the values as its objects. Rows of one cell at the top are a title."""
    rows = filled_rows(grid)
    while rows and not any(text for _, text in rows[0].cells[1:]):
        del rows[0]
    if len(rows) < 2:
        cause = "a scale has a header that names its attributes, and then a row for each value"
        raise InputError(cause, Place(grid.name, 1))
    header, *body = rows
    for column, text in header.cells[1:]:
        if not text:
            raise InputError("this column has no attribute", grid.place(header.number, column))
    seen = set()
    for number, ((first, value), *cells) in body:
        if not value or value in seen:
            cause = f"'{value}' has a row already" if value else "this row has no value"
            raise InputError(cause, grid.place(number, first))
        seen.add(value)
        for column, text in cells:
            if text.lower() not in CROSSES | BLANKS:
                cause = f"a cell of a scale holds 'x' or nothing, not '{text}'"
                raise InputError(cause, grid.place(number, column))
    return Context(
        tuple(cells[0][1] for _, cells in body),
        tuple(text for _, text in header.cells[1:]),
        tuple(
            mask_of(bit for bit, (_, text) in enumerate(cells[1:]) if text.lower() in CROSSES)
            for _, cells in body
        ),
    )


def read_correspondences(grid: Grid, a: Context, b: Context) -> Correspondences:
    """The two columns that name the most of each lexicon are read; any others are notes.

    Rows at the top that name nothing there are a title or a header.
    """
    rows = filled_rows(grid)
    if not rows or len(rows[0].cells) < 2:
        cause = "a table of correspondences has two columns, one for each lexicon"
        raise InputError(cause, Place(grid.name, 1))
    kinds = {
        "attribute": (Names(a.attributes), Names(b.attributes)),
        "word": (Names(a.objects), Names(b.objects)),
    }
    columns = range(len(rows[0].cells))
    known = {
        (names, column): [bool(names.find(row.cells[column][1])) for row in rows]
        for sides in kinds.values()
        for names in sides
        for column in columns
    }
    readings = {
        (kind, chosen): list(zip(kinds[kind], chosen, strict=True))
        for kind in kinds
        for chosen in permutations(columns, 2)
    }
    best = max(readings, key=lambda key: sum(sum(known[side]) for side in readings[key]))
    kind, (left, right) = best[0], readings[best]
    is_known = list(map(max, known[left], known[right]))
    if not any(is_known):
        cause = "the table names no attribute and no word of the two lexicons"
        raise InputError(cause, Place(grid.name, 1))
    pairs: list[Pair] = []
    for row in rows[is_known.index(True) :]:
        pairs += product(
            _positions(grid, row, *left, f"{kind} of the first lexicon"),
            _positions(grid, row, *right, f"{kind} of the second lexicon"),
        )
    return Correspondences([pair for pair in pairs if pair != (None, None)], kind == "word")


def _positions(
    grid: Grid, row: FilledRow, names: Names, column: int, what: str
) -> Sequence[int | None]:
    in_file, text = row.cells[column]
    if not text:
        return [None]
    if not (found := names.find(text)):
        raise InputError(not_found(text, what, names.names), grid.place(row.number, in_file))
    return found
