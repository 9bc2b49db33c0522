"""A sheet of results, which people read and no reader of typeind does."""

from __future__ import annotations

import csv
import io
from collections.abc import Mapping, Sequence

from typeind.formats.table_writer import inert


def plain_sheet(rows: Sequence[Mapping[str, str]]) -> str:
    """CSV in which no cell computes. The byte-order mark tells Excel that it is UTF-8.

    >>> plain_sheet([{"word": "-ed"}, {"word": "a, b", "note": "c"}])[1:]
    'word,note\\n -ed,\\n"a, b",c\\n'
    """
    headers = list(dict.fromkeys(header for row in rows for header in row))
    text = io.StringIO()
    table = [headers, *([row.get(header, "") for header in headers] for row in rows)]
    writer = csv.writer(text, lineterminator="\n")
    writer.writerows(map(inert, row) for row in table)
    return "\ufeff" + text.getvalue()
