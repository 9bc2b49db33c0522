"""The cells of a column, which are read together: as atoms, strings, lists or AVMs.

The table writer asks too, to know what it may leave plain.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from typeind.core import Description, Path, Slot, Tag, Term, dotted, rewrite
from typeind.errors import InputError, LimitError
from typeind.formats.grid import Column, Table
from typeind.formats.headers import names_text
from typeind.formats.paths import (
    ID,
    STEM,
    is_marked,
    is_named_as_string,
    split_words,
    without_list_steps,
    word_list,
)
from typeind.formats.text_values import are_mostly_distinct

OPENING, CLOSING = ("<", "[", "⟨"), (">", "]", "⟩")

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"', re.DOTALL)
_BACKSLASHED_OR_STRING = re.compile(rf"\\.|{_STRING.pattern}", re.DOTALL)
_BRACKETED = re.compile(r"(?:[^\s&]+\s*&\s*)*[<\[⟨].*[>\]⟩]", re.DOTALL)
_FOOTNOTE = re.compile(r"\[[0-9]+\]")
_EMPTY = re.compile(r"[<⟨]\s*[>⟩]|\[\s*\]")
# So many different values are text if they are phrases that seldom recur, or if most belong to one
# word each. Chosen by judgement, with an eye on the Palula and Teop dictionaries.
_MANY_PHRASES, _WORDS_IN_A_PHRASE, _MANY_VALUES = 20, 4, 100
_ONE_STRING: Description = [Slot(0)]


class ParsedCell(NamedTuple):
    """A list or an AVM. Cells that differ only in their strings have the same `form`."""

    form: str
    description: Description
    strings: tuple[str, ...]
    notes: tuple[str, ...]


@dataclass(frozen=True)
class ColumnValues:
    """A column, split into what decides the shape of each entry and what stays on the entry."""

    forms: Sequence[str]
    """For each entry, a key to `descriptions`."""
    descriptions: Mapping[str, Description]
    strings: Sequence[tuple[str, ...]] | None
    """For each entry, what fills the slots of its description; `None` if no entry has any."""
    notes: Mapping[str, str] = field(default_factory=dict)
    """How unusual notations were read, each with the first cell that has it."""


class CellError(Exception):
    """A cell cannot be read. The table knows where it is."""

    def __init__(self, cell: str, cause: InputError) -> None:
        self.cell, self.cause = cell, cause


@contextmanager
def placing(table: Table, column: Column) -> Iterator[None]:
    """Give the error of a cell its place."""
    try:
        yield
    except CellError as error:
        place = table.place(column.cells.index(error.cell), column)
        raise type(error.cause)(error.cause.problems[0].message, place) from None


def parse_cell(cell: str) -> ParsedCell | None:
    """The list or AVM that makes up the whole cell, if there is one.

    >>> parse_cell("<det>").description
    [('FIRST', ['det']), ('REST', [<Mark.NULL: 2>])]
    >>> parse_cell("[+hum]") is None
    True
    """
    if not _BRACKETED.fullmatch(cell) or _FOOTNOTE.fullmatch(cell):
        return None
    form = _BACKSLASHED_OR_STRING.sub("", cell)
    # The parser would drop all that follows as a comment.
    if ";" in form or "#|" in form:
        return None
    try:
        return _parse_notation(cell)
    except LimitError:
        raise
    except InputError:
        return None


def doubt_about_atom(cell: str) -> str | None:
    """Why a cell that looks like more than an atom is none of the things that it resembles."""
    from typeind.tdl import unsupported_sign

    if cell[0] == "{" and cell[-1] == "}":
        return "write a set as a list, as in < > or < a, b >"
    if not cell.startswith(OPENING):
        return unsupported_sign(cell)
    try:
        _parse_notation(cell)
    except InputError as error:
        return error.problems[0].message.removeprefix("in 'value': ")
    return "it is not all one list or AVM"


def read_values(
    column: Column, parsed: Mapping[str, ParsedCell], *, strings: bool, are_words: bool = False
) -> ColumnValues:
    """The values of a column whose lists and AVMs are `parsed`. A spelling is a list of words."""
    descriptions: dict[str, Description] = {"": []}
    forms = {"": ""}
    texts: dict[str, tuple[str, ...]] = {"": ()}
    for cell in column.distinct:
        # No cell begins with a space, so these forms cannot be taken for atoms.
        if value := parsed.get(cell):
            form, description, texts[cell] = f" {value.form}", value.description, value.strings
        elif strings and are_words:
            texts[cell] = words = split_words(cell)
            form = f" {len(words)} words"
            description = descriptions.get(form) or word_list(len(words))
        elif strings:
            form, description, texts[cell] = " string", _ONE_STRING, (cell,)
        else:
            form, description, texts[cell] = cell, [" ".join(cell.split())], ()
        forms[cell] = form
        descriptions.setdefault(form, description)
    return ColumnValues(
        list(map(forms.__getitem__, column.cells)) if strings or parsed else column.cells,
        descriptions,
        list(map(texts.__getitem__, column.cells)) if any(texts.values()) else None,
        {note: cell for cell, value in reversed([*parsed.items()]) for note in value.notes},
    )


def in_row(description: Description, column: int, first_slot: int) -> Description:
    """A copy that can join other cells in one entry: slots and unwritten tags are its own."""

    def moved(term: Term) -> Description:
        if isinstance(term, Tag) and not term.is_written:
            return [Tag.numbered(f"{column}:{term.name}")]
        return [Slot(term.index + first_slot) if isinstance(term, Slot) else term]

    return rewrite(description, moved)


def mothers_among(paths: Iterable[Path]) -> frozenset[Path]:
    """The paths that begin another.

    >>> mothers_among([("HEAD", "AGR"), ("STEM",), ("HEAD",)])
    frozenset({('HEAD',)})
    """
    return frozenset(a for a, b in pairwise(sorted(paths)) if b[: len(a)] == a)


def expects_strings(path: Path, mothers: frozenset[Path], *, has_own_stem: bool) -> bool | None:
    """Whether the headers say that plain cells are strings; `None` if the values must decide."""
    if not path or path in mothers:
        return False
    is_orth = has_own_stem and without_list_steps(path) == STEM
    return is_orth or path == ID or is_named_as_string(path) or names_text(dotted(path)) or None


def parse_column(column: Column, strings: bool | None) -> tuple[dict[str, ParsedCell], bool]:
    """The cells that are in AVM notation, and whether the others are strings."""
    if is_marked(column.header):
        return _parse_each(column.distinct, _parse_notation), False
    candidates = (c for c in column.distinct if _may_be_structure(c, among_strings=bool(strings)))
    parsed = _parse_each(candidates, parse_cell)
    if strings is None and _is_text(column, parsed):
        return parse_column(column, True)
    return parsed, bool(strings)


def parse_ids(column: Column) -> Sequence[str]:
    """Under a marked header, an id in quotes is read as a string."""
    if not is_marked(column.header):
        return column.cells
    parsed = _parse_each((cell for cell in column.distinct if cell[0] == '"'), _parse_notation)
    for cell, value in parsed.items():
        if value.description != [Slot(0)] or not value.strings[0]:
            raise CellError(cell, InputError("an id in quotes must be one string, and not empty"))
    return [parsed[cell].strings[0] if cell in parsed else cell for cell in column.cells]


def _parse_notation(cell: str) -> ParsedCell:
    """Any value that an AVM file can have. Raises `InputError`."""
    # Most tables have no such cell, and need not wait for the parser to load.
    from typeind.tdl import parse_value

    # Behind a backslash, a quote need not be that of a string.
    return ParsedCell(cell if "\\" in cell else _STRING.sub('""', cell), *parse_value(cell))


def _may_be_structure(cell: str, *, among_strings: bool) -> bool:
    """Among strings, brackets alone are text: `[to run]` is a gloss, not a feature TO."""
    if not cell.endswith(CLOSING):
        return False
    return not among_strings or '"' in cell or bool(_EMPTY.fullmatch(cell))


def _is_text(column: Column, parsed: dict[str, ParsedCell]) -> bool:
    """Whether the cells that are neither empty nor parsed are too varied to classify anything."""
    cells = len(column.cells) - column.cells.count("")
    cells -= sum(map(parsed.__contains__, column.cells)) if parsed else 0
    plain = [cell for cell in column.distinct if cell not in parsed]
    is_varied = are_mostly_distinct(column.header, cells, len(plain))
    if is_varied or len(plain) >= max(_MANY_VALUES, cells / 2):
        return True
    phrases = sum(len(cell.split()) >= _WORDS_IN_A_PHRASE for cell in plain)
    return phrases >= max(_MANY_PHRASES, len(plain) / 2, cells / 4)


def _parse_each(
    cells: Iterable[str], parse: Callable[[str], ParsedCell | None]
) -> dict[str, ParsedCell]:
    parsed = {}
    for cell in cells:
        try:
            if value := parse(cell):
                parsed[cell] = value
        except InputError as error:
            raise CellError(cell, error) from None
    return parsed
