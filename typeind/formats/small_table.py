"""The cells of a small table that steers a view."""

from __future__ import annotations

from typing import NamedTuple

from typeind.formats.grid import Grid


class Row(NamedTuple):
    number: int
    cells: list[tuple[int, str]]
    """Each cell's column in the file, and its text."""


def filled_rows(grid: Grid) -> list[Row]:
    """The grid without padding, blank rows and blank columns."""
    rows = [[cell.strip() for cell in row] for row in grid.rows]
    columns = sorted({column for row in rows for column, text in enumerate(row) if text})
    return [
        Row(number, [(column, row[column] if column < len(row) else "") for column in columns])
        for number, row in enumerate(rows)
        if any(row)
    ]
