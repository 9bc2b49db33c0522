"""Cells that list several values, and tables of crosses. Each value or cross is a flag, `+`."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from typeind.core import FIRST, REST, Description, ReadingNote, feature_name
from typeind.errors import Place, Problem, abridged
from typeind.formats.columns import ColumnValues
from typeind.formats.grid import Column
from typeind.formats.paths import STEM, made_distinct

CROSSES = frozenset(["x", "×", "✓", "✔", "1", "+", "yes", "true"])
BLANKS = frozenset(["", ".", "0", "-", "no", "false"])
_BETWEEN_VALUES = re.compile(r"[,;\n]")
_NO_SET = re.compile(r'[<>\[\]⟨⟩():"*]|[0-9],[0-9]')
"""Notation, remarks, patterns and decimal commas."""
_MOST_NAMED = 6


def flag_features(names: Iterable[str]) -> list[str]:
    """A feature for each name; one that is taken gets a number.

    >>> flag_features(["a", "A", "a-2", "stem"])
    ['A', 'A-3', 'A-2', 'STEM-2']
    """
    return made_distinct(list(map(feature_name, names)), "-", (*STEM, FIRST, REST))


def holds_sets(column: Column) -> bool:
    """Whether the values in lists recur, and some stand alone or change their place.

    In `N;SG` and `N;PL` each place has values of its own, so these are no sets.
    """
    text = "\0".join(column.distinct)
    if not _BETWEEN_VALUES.search(text) or _NO_SET.search(text):
        return False
    cells = list(map(_members, column.distinct))
    uses = Counter(member for cell in cells for member in cell)
    listed = {member for cell in cells if len(cell) > 1 for member in cell}
    places = {
        (member, place if len(cell) > 1 else None)
        for cell in cells
        for place, member in enumerate(cell)
    }
    recurring = sum(uses[member] > 1 for member in listed)
    are_few = 2 * len(uses) <= len(column.filled) + 2
    return are_few and len(places) > len(uses) and 2 * recurring >= len(listed)


def are_crosses(columns: Sequence[Column]) -> bool:
    """Whether these columns are a formal context: crosses or 1 for yes, and one way to say no.

    `+` and `-`, or yes and no, are the two values of a feature.
    """
    if len(columns) < 2 or not all(map(_is_flag, columns)):
        return False
    cells = {cell.lower() for column in columns for cell in set(column.cells)}
    is_crossed = len(cells & BLANKS) == 1 and cells.isdisjoint(["1", "+", "yes", "true"])
    return cells == {"0", "1"} or (is_crossed and len(cells) > 1)


def read_sets(column: Column) -> tuple[ColumnValues, dict[str, str]]:
    """The values of a column of sets or crosses, and the spelling of each new feature."""
    descriptions: dict[str, Description] = {"": []}
    if _is_flag(column):
        descriptions |= {cell: ["+"] for cell in column.distinct if cell.lower() in CROSSES}
        forms = [cell if cell in descriptions else "" for cell in column.cells]
        return ColumnValues(forms, descriptions, None), {}
    cells = {cell: _members(cell) for cell in column.distinct}
    members = sorted({member for own in cells.values() for member in own})
    features = dict(zip(members, flag_features(members), strict=True))
    for cell, own in cells.items():
        descriptions[cell] = [(features[member], ["+"]) for member in own]
    return ColumnValues(column.cells, descriptions, None), {f: m for m, f in features.items()}


def note_sets(headers: Sequence[str], file: Place) -> list[Problem]:
    """Say which columns are taken as sets or crosses without the user's word."""
    names = abridged([f"'{header}'" for header in headers], _MOST_NAMED)
    note = f"taken as sets or crosses: {names} (`atoms` keeps a column's cells as they are)"
    return [ReadingNote(note, file, "note")] if headers else []


def _is_flag(column: Column) -> bool:
    return all(cell.lower() in CROSSES or cell.lower() in BLANKS for cell in column.distinct)


def _members(cell: str) -> list[str]:
    parts = (" ".join(part.split()) for part in _BETWEEN_VALUES.split(cell))
    return list(dict.fromkeys(filter(None, parts)))
