"""New words without a header, in rows such as `glorp, like: sleep`."""

from __future__ import annotations

import re
from dataclasses import replace

from typeind.core import FieldRole, FieldUse, Lexicon, Reading
from typeind.errors import InputError, Place, Source
from typeind.formats.grid import Grid
from typeind.formats.options import ReadOptions
from typeind.formats.paths import STEM, header_path
from typeind.formats.table import read_grid

# Only a separator before `name:` starts a pair, so that a value may be a list with commas.
_PAIR = re.compile(r"[,;\t]\s*([^\W\d][\w .|-]*?|--[\w-]+)\s*:")
_LIKE = re.compile(r"[,;\t]\s*like\s*:", re.IGNORECASE)
_QUOTED = re.compile(r'\A"([^"]*)"\Z')
_SEPARATORS = ",;\t "


def has_word_rows(text: str) -> bool:
    """Is the first row one such as `glorp, like: sleep`, whatever the file is called?"""
    return _LIKE.search(text.lstrip().partition("\n")[0]) is not None


def is_word_list(ending: str, text: str) -> bool:
    """A text file is one too, unless it has Toolbox's markers or UniMorph's tabs."""
    is_plain = not text.lstrip().startswith("\\") and "\t" not in text
    return has_word_rows(text) or (ending.lower() == ".txt" and is_plain)


def read_word_rows(source: Source, options: ReadOptions) -> Lexicon:
    """Each row is a word and, after commas, any `column: value` pairs.

    >>> read_word_rows(Source("rows", "glorp, like: sleep\\nwug"), ReadOptions())
    <Lexicon of 2 entries>
    """
    rows: list[dict[str, str]] = []
    starts: list[int] = []
    for start, line in zip(source.line_starts, source.text.split("\n"), strict=True):
        if not line.strip(_SEPARATORS).strip() or line.lstrip().startswith((";", "#")):
            continue
        word, *rest = (part.strip().strip(_SEPARATORS) for part in _PAIR.split(line))
        names = [name.lower() for name in rest[::2]]
        if re.search(r"[,;]\s|\t", word) or not word or len(set(names)) < len(names):
            cause = "expected a word and then each column once, as in 'glorp, like: sleep'"
            raise InputError(cause, source.place(start))
        values = (_QUOTED.sub(r"\1", value) for value in rest[1::2])
        rows.append({"": word, **dict(zip(names, values, strict=True))})
        starts.append(start)
    if not rows:
        raise InputError("there are no words", Place(source.name, 1))
    columns = list(dict.fromkeys(["", "like", *(name for row in rows for name in row)]))
    cells = [["id", *columns[1:]], *([row.get(name, "") for name in columns] for row in rows)]
    grid = Grid(source.name, cells, lambda row, _: source.place(starts[max(row - 1, 0)]))
    role = (
        FieldRole.ID if any(header_path(name)[:1] == STEM for name in columns) else FieldRole.WORD
    )
    options = replace(options, reading=Reading((*options.reading.fields, FieldUse("id", role))))
    # What is doubtful in a table, such as a row without values, is usual here.
    return replace(read_grid(grid, options), warnings=())
