"""What merged cells of a workbook mean in a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from typeind.core import trim
from typeind.errors import InputError, Place
from typeind.formats.grid import Grid, find_header


class MergedBlock(NamedTuple):
    rows: range
    columns: range


def unmerged(grid: Grid, blocks: Sequence[MergedBlock]) -> Grid:
    """A header over several headers begins their paths, and a value holds for all its cells."""
    header, _ = find_header(grid)
    height, width = len(grid.rows), max(map(len, grid.rows))
    rows = [[*map(trim, row), *[""] * (width - len(row))] for row in grid.rows]
    clipped = (
        MergedBlock(range(height)[own.start : own.stop], range(width)[columns.start : columns.stop])
        for own, columns in blocks
    )
    filled = [b for b in clipped if b.rows and b.columns and rows[b.rows[0]][b.columns[0]]]
    if sum(len(block.rows) * len(block.columns) for block in filled) > height * width:
        raise InputError("merged cells overlap", Place(grid.name))
    while groups := [block for block in filled if _heads_group(block, header, rows)]:
        for block in groups:
            _fill(rows[header], block.columns, rows[header][block.columns[0]])
        levels = zip(rows[header], rows[header + 1], strict=True)
        rows[header : header + 2] = [[""] * width, [".".join(filter(None, own)) for own in levels]]
        header += 1
    for block in (block for block in filled if block.rows[0] > header):
        first = rows[block.rows[0]]
        is_subheading = sum(map(bool, first)) == 1 and len(block.columns) > 1
        named = [column for column in block.columns if rows[header][column]]
        for row in () if is_subheading else block.rows:
            _fill(rows[row], named, first[block.columns[0]])
    return replace(grid, rows=rows)


def _heads_group(block: MergedBlock, header: int, rows: list[list[str]]) -> bool:
    if block.rows != range(header, header + 1) or header + 1 == len(rows):
        return False
    return sum(1 for column in block.columns if rows[header + 1][column]) > 1


def _fill(row: list[str], columns: Sequence[int], value: str) -> None:
    for column in columns:
        row[column] = value
