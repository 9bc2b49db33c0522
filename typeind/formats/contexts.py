"""Formal contexts in Burmeister's format (.cxt).

Such a file has the line `B`, a line for the context's name, the numbers of objects and of
attributes, their names, and a row of `X` and `.` for each object.
"""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from typeind.core import (
    Description,
    Lexicon,
    LexiconBuilder,
    context_of,
    feature_name,
    grammar_of,
    nest,
)
from typeind.errors import InputError, OutputError, Place, Source, UsageError
from typeind.fca import Context, members
from typeind.formats.options import ReadOptions, Written
from typeind.formats.paths import STEM, split_words, word_list
from typeind.formats.sets import flag_features

_COUNT = re.compile(r"[0-9]{1,12}")
_NOT_A_CELL = re.compile(r"[^Xx.]")
_AS_BITS = str.maketrans("Xx.", "110")
_AS_CELLS = str.maketrans("10", "X.")
_LOSS = (
    "a context only says which entry has which fact: strings are left out, "
    "and the structures cannot be read back from it"
)


class _ContextLine(NamedTuple):
    number: int
    text: str


def read_context(source: Source) -> Context:
    """The context as the file has it.

    >>> read_context(Source("birds.cxt", "B\\n\\n2\\n1\\n\\nwren\\nemu\\nflies\\nX\\n.\\n")).rows
    (1, 0)
    """
    stripped = enumerate(map(str.strip, source.text.split("\n")))
    lines = [_ContextLine(index, text) for index, text in stripped if text]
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
    context = read_context(source)
    if not context.objects:
        raise InputError("the context has no objects", Place(source.name, 1))
    _named(context, "`atoms`", options.atoms)
    kept = ~_named(context, "`ignore`", options.ignore)
    features = flag_features(context.attributes)
    builder = LexiconBuilder(partial(_describe, features))
    for name, row in zip(context.objects, context.rows, strict=True):
        words = split_words(name)
        builder.add(name, (row & kept, len(words)), words)
    return builder.lexicon(STEM, dict(zip(features, context.attributes, strict=True)))


def write_cxt(lexicon: Lexicon) -> Written:
    """The context whose concepts `typeind concepts` finds for this lexicon."""
    grammar = grammar_of(lexicon)
    context = context_of(lexicon, grammar.hierarchy if grammar else None)
    own_names = {f"{feature}:+": text for feature, text in lexicon.spellings.items()}
    # A lexicon that was a context gets its attributes back.
    if own_names.keys() >= set(context.attributes):
        attributes = tuple(map(own_names.__getitem__, context.attributes))
        context = Context(context.objects, attributes, context.rows)
    return Written(write_context(context), (_LOSS,))


def write_context(context: Context) -> str:
    """Raises `OutputError` for a name that is not one unpadded line.

    >>> write_context(Context(("wren", "emu"), ("flies",), (1, 0))).split()
    ['B', '2', '1', 'wren', 'emu', 'flies', 'X', '.']
    """
    names = (*context.objects, *context.attributes)
    for name in names:
        if not name or name != name.strip() or "\n" in name:
            raise OutputError(f"a .cxt file cannot hold the name {name!r}; write .avm or .jsonl")
    width = len(context.attributes)
    rows = {row: f"{row:0{width}b}"[::-1][:width].translate(_AS_CELLS) for row in set(context.rows)}
    head = ("B", "", str(len(context.objects)), str(width), "")
    return "\n".join([*head, *names, *map(rows.__getitem__, context.rows), ""])


def _has_name(lines: list[_ContextLine]) -> bool:
    """Whether the line after `B` is a name. Some files leave it out, and a name may be a number."""
    if len(lines) < 2 or lines[1].number != lines[0].number + 1:
        return False
    numbers = [line.number for line in lines[1:4] if _COUNT.fullmatch(line.text)]
    first = lines[1].number
    return first not in numbers or numbers == [first, first + 1, first + 2]


def _read_count(source: Source, lines: list[_ContextLine], position: int, what: str) -> int:
    if position >= len(lines):
        raise InputError(f"the file ends before the number of {what}", _place(source, lines[-1]))
    if not _COUNT.fullmatch(lines[position].text):
        raise InputError(f"expected the number of {what}", _place(source, lines[position]))
    return int(lines[position].text)


def _read_row(source: Source, line: _ContextLine, width: int) -> int:
    if stray := _NOT_A_CELL.search(line.text):
        cause = f"a row holds only 'X' and '.', not {stray[0]!r}"
        raise InputError(cause, _place(source, line, stray.start()))
    if len(line.text) != width:
        cause = f"the row has {len(line.text)} cells, but there are {width} attributes"
        raise InputError(cause, _place(source, line, min(width, len(line.text))))
    return int(line.text.translate(_AS_BITS)[::-1], 2)


def _place(source: Source, line: _ContextLine, offset: int = 0) -> Place:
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


def _describe(features: Sequence[str], form: tuple[int, int]) -> Description:
    row, words = form
    present: Description = [(features[attribute], ["+"]) for attribute in members(row)]
    return present + nest(STEM, word_list(words))
