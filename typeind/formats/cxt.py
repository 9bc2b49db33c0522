"""Burmeister's format for formal contexts.

A file has the line `B`, a line for the context's name, the numbers of objects and of attributes,
their names, and a row of `X` and `.` for each object.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import NamedTuple

from typeind.core import (
    FIRST,
    REST,
    Description,
    Entry,
    Lexicon,
    ListNotation,
    Mark,
    Slot,
    Structure,
    build,
    feature_name,
)
from typeind.errors import InputError, Place, Source, UsageError
from typeind.fca import Context, members
from typeind.formats.numbering import made_distinct
from typeind.formats.options import ReadOptions

_STEM = "STEM"
_COUNT = re.compile(r"[0-9]{1,12}")
_NOT_A_CELL = re.compile(r"[^Xx.]")
_AS_BITS = str.maketrans("Xx.", "110")


class _Line(NamedTuple):
    number: int
    text: str


def read_context(source: Source) -> Context:
    """The context as the file has it.

    >>> read_context(Source("birds.cxt", "B\\n\\n2\\n1\\n\\nwren\\nemu\\nflies\\nX\\n.\\n")).rows
    (1, 0)
    """
    stripped = enumerate(map(str.strip, source.text.split("\n")))
    lines = [_Line(index, text) for index, text in stripped if text]
    if not lines:
        raise InputError("the file is empty", Place(source.name, 1))
    if lines[0].text.upper() != "B":
        raise InputError("a .cxt file begins with the line 'B'", _place(source, lines[0]))
    start = 2 if _has_name(lines) else 1
    height = _read_count(source, lines, start, "objects")
    width = _read_count(source, lines, start + 1, "attributes")
    body = lines[start + 2 :]
    expected = height + width + (height if width else 0)
    if len(body) != expected:
        raise InputError(
            f"{height} objects and {width} attributes need {expected} lines of names and rows, "
            f"but the file has {len(body)}",
            _place(source, lines[start]),
        )
    names = tuple(line.text for line in body[: height + width])
    rows = tuple(_read_row(source, line, width) for line in body[height + width :])
    return Context(names[:height], names[height:], rows or (0,) * height)


def read_cxt(source: Source, options: ReadOptions) -> Lexicon:
    """Each object as an entry, with the value `+` for each attribute that it has."""
    if options.id_column is not None or options.strings:
        raise UsageError(f"`id_column` and `strings` do not apply to the context {source.name}")
    context = read_context(source)
    if not context.objects:
        raise InputError("the context has no objects", Place(source.name, 1))
    _named(context, "`atoms`", options.atoms)
    kept = ~_named(context, "`ignore`", options.ignore)
    features = _distinct_features(context.attributes)
    shapes = {row: _shape(row & kept, features) for row in set(context.rows)}
    objects = zip(context.objects, context.rows, strict=True)
    spellings = zip(features, context.attributes, strict=True)
    return Lexicon(
        tuple(Entry(name, shapes[row], (name,)) for name, row in objects),
        orth=(_STEM,),
        spellings=dict(spellings),
    )


def _has_name(lines: list[_Line]) -> bool:
    """Whether the line after `B` is a name. Some files leave it out, and a name may be a number."""
    if len(lines) < 2 or lines[1].number != lines[0].number + 1:
        return False
    numbers = [line.number for line in lines[1:4] if _COUNT.fullmatch(line.text)]
    first = lines[1].number
    return first not in numbers or numbers == [first, first + 1, first + 2]


def _read_count(source: Source, lines: list[_Line], position: int, what: str) -> int:
    if position >= len(lines):
        raise InputError(f"the file ends before the number of {what}", _place(source, lines[-1]))
    if not _COUNT.fullmatch(lines[position].text):
        raise InputError(f"expected the number of {what}", _place(source, lines[position]))
    return int(lines[position].text)


def _read_row(source: Source, line: _Line, width: int) -> int:
    if stray := _NOT_A_CELL.search(line.text):
        cause = f"a row holds only 'X' and '.', not {stray[0]!r}"
        raise InputError(cause, _place(source, line, stray.start()))
    if len(line.text) != width:
        cause = f"the row has {len(line.text)} cells, but there are {width} attributes"
        raise InputError(cause, _place(source, line, min(width, len(line.text))))
    return int(line.text.translate(_AS_BITS)[::-1], 2)


def _place(source: Source, line: _Line, offset: int = 0) -> Place:
    return source.place(source.text.index(line.text, source.line_starts[line.number]) + offset)


def _named(context: Context, option: str, names: Sequence[str]) -> int:
    """The attributes that an option names, as a bit mask. Case counts only where it has to."""
    mask = 0
    for name in names:
        spell = str if name in context.attributes else feature_name
        found = [i for i, known in enumerate(context.attributes) if spell(known) == spell(name)]
        if not found:
            listed = ", ".join(context.attributes)
            raise UsageError(f"{option}: there is no attribute '{name}'; there are: {listed}")
        mask |= sum(1 << attribute for attribute in found)
    return mask


def _distinct_features(attributes: Sequence[str]) -> list[str]:
    """A feature for each attribute; one that is taken gets a number.

    >>> _distinct_features(["a", "A", "a-2", "stem"])
    ['A', 'A-3', 'A-2', 'STEM-2']
    """
    return made_distinct(list(map(feature_name, attributes)), "-", (_STEM, FIRST, REST))


def _shape(row: int, features: Sequence[str]) -> Structure:
    description: Description = [(features[attribute], ["+"]) for attribute in members(row)]
    description.append((_STEM, ListNotation().chain([[Slot(0)]], [Mark.NULL])))
    return build(description)[0]
