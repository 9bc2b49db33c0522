"""A scale as a cross table: a row for each value, a column for each attribute."""

from __future__ import annotations

from typeind.errors import InputError, Place
from typeind.fca import Context, mask_of
from typeind.formats.grid import Grid
from typeind.formats.small_table import filled_rows

_CROSSES = {"x", "×", "1", "+", "yes", "true"}
_BLANKS = {"", ".", "0", "-", "no", "false"}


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
            if text.lower() not in _CROSSES | _BLANKS:
                cause = f"a cell of a scale holds 'x' or nothing, not '{text}'"
                raise InputError(cause, grid.place(number, column))
    return Context(
        tuple(cells[0][1] for _, cells in body),
        tuple(text for _, text in header.cells[1:]),
        tuple(
            mask_of(bit for bit, (_, text) in enumerate(cells[1:]) if text.lower() in _CROSSES)
            for _, cells in body
        ),
    )
