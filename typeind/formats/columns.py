"""What the columns of a table mean.

The headers and the options give each column its role. Its cells are then read together, as atoms,
strings, lists or AVMs. The table writer asks too, to know what it may leave plain.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

from typeind.core import Description, Path, Slot, Tag, Term, dotted, feature_name, rewrite
from typeind.errors import InputError, LimitError, UsageError
from typeind.formats.grid import Column, Table
from typeind.formats.options import ReadOptions
from typeind.formats.paths import (
    ID,
    STEM,
    are_mostly_distinct,
    header_path,
    is_marked,
    is_named_as_string,
    split_header,
    without_list_steps,
)

OPENING, CLOSING = ("<", "[", "⟨"), (">", "]", "⟩")

_STRING = re.compile(r'"(?:[^"\\]|\\.)*"', re.DOTALL)
_BACKSLASHED_OR_STRING = re.compile(rf"\\.|{_STRING.pattern}", re.DOTALL)
_BRACKETED = re.compile(r"(?:[^\s&]+\s*&\s*)*[<\[⟨].*[>\]⟩]", re.DOTALL)
_FOOTNOTE = re.compile(r"\[[0-9]+\]")
_EMPTY = re.compile(r"[<⟨]\s*[>⟩]|\[\s*\]")
_HEADERS_OF_WORDS = ("id", "word", "lemma", "lexeme", "headword", "stem")
_ONE_STRING: Description = [Slot(0)]


@dataclass(frozen=True)
class ColumnRoles:
    """Which column names the entries, which give values, and what the options say of these."""

    ids: Column
    id_path: Path | None
    """Where an entry keeps the spelling of its id, as a list of one string."""
    columns: Mapping[Path, Column]
    """The columns that give values."""
    strings: frozenset[Path]
    atoms: frozenset[Path]
    spellings: Mapping[str, str]


class ParsedCell(NamedTuple):
    """A list or an AVM. Cells that differ only in their strings have the same `form`."""

    form: str
    description: Description
    strings: tuple[str, ...]


@dataclass(frozen=True)
class ColumnValues:
    """A column, split into what decides the shape of each entry and what stays on the entry."""

    forms: Sequence[str]
    """For each entry, a key to `descriptions`."""
    descriptions: Mapping[str, Description]
    strings: Sequence[tuple[str, ...]] | None
    """For each entry, what fills the slots of its description; `None` if no entry has any."""


class CellError(Exception):
    """A cell cannot be read. The table knows where it is."""

    def __init__(self, cell: str, cause: InputError) -> None:
        self.cell, self.cause = cell, cause


def assign_roles(table: Table, options: ReadOptions) -> ColumnRoles:
    """The role of each column.

    Raises `InputError` for a duplicate header, `UsageError` for an option that does not fit.
    """
    ignored = _named(table, "`ignore`", options.ignore, with_daughters=True)
    id_header = _id_header(table, options)
    strings = _named(table, "`strings`", options.strings)
    atoms = _named(table, "`atoms`", options.atoms)
    if id_header in ignored | atoms:
        raise UsageError(
            f"{dotted(id_header)} names the entries, so `ignore` and `atoms` do not apply to it; "
            "choose another column with `id_column`"
        )
    if both := strings & atoms:
        raise UsageError(f"{dotted(min(both))} is named by both `strings` and `atoms`")
    columns = _by_path(table, ignored)
    ids = columns.pop(id_header)
    id_path: Path | None = STEM
    if any(path[:1] == STEM for path in columns):
        id_path = None if id_header in (ID, ()) else id_header
    spelled = [ids] if id_path == id_header else []
    spellings = _spellings([*spelled, *columns.values()])
    return ColumnRoles(ids, id_path, columns, strings, atoms, spellings)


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


def read_values(column: Column, parsed: Mapping[str, ParsedCell], *, strings: bool) -> ColumnValues:
    """The values of a column whose lists and AVMs are `parsed`."""
    descriptions: dict[str, Description] = {"": []}
    forms = {"": ""}
    texts: dict[str, tuple[str, ...]] = {"": ()}
    for cell in column.distinct:
        # No cell begins with a space, so these forms cannot be taken for atoms.
        if value := parsed.get(cell):
            form, description, texts[cell] = f" {value.form}", value.description, value.strings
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
    return is_orth or is_named_as_string(path) or None


def parse_column(column: Column, strings: bool | None) -> tuple[dict[str, ParsedCell], bool]:
    """The cells that are in AVM notation, and whether the others are strings."""
    if is_marked(column.header):
        return _parse_each(column.distinct, _parse_notation), False
    candidates = (c for c in column.distinct if _may_be_structure(c, among_strings=bool(strings)))
    parsed = _parse_each(candidates, parse_cell)
    if strings is None and are_mostly_distinct(*_count_plain(column, parsed)):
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


def _id_header(table: Table, options: ReadOptions) -> Path:
    if options.id_column is None:
        return header_path(_id_column(table).header)
    path = header_path(options.id_column)
    if all(header_path(column.header) != path for column in table.columns):
        raise _no_column(table, "`id_column`", options.id_column)
    return path


def _id_column(table: Table) -> Column:
    """The first, unless that is mostly repeats and another is headed like the words."""
    first = table.columns[0]
    named = (c for c in table.columns if c.header.lower() in _HEADERS_OF_WORDS)
    words = next(named, first)
    is_feature = 2 * len(first.distinct) <= len(first.cells) < 2 * len(words.distinct)
    return words if is_feature else first


def _named(
    table: Table, option: str, names: Iterable[str], *, with_daughters: bool = False
) -> frozenset[Path]:
    """The paths of the named columns. A path that heads no column stands for those below it."""
    paths = [header_path(column.header) for column in table.columns]
    named: set[Path] = set()
    for name in names:
        wanted = header_path(name)
        below = [path for path in paths if path[: len(wanted)] == wanted]
        if not below:
            raise _no_column(table, option, name)
        named.update(below if with_daughters or wanted not in below else [wanted])
    return frozenset(named)


def _no_column(table: Table, option: str, name: str) -> UsageError:
    listed = ", ".join(f"'{column.header}'" for column in table.columns)
    return UsageError(f"{option}: {table.grid.name} has no column '{name}'; it has {listed}")


def _by_path(table: Table, ignored: frozenset[Path]) -> dict[Path, Column]:
    columns: dict[Path, Column] = {}
    for column in table.columns:
        path = header_path(column.header)
        if path not in ignored and (first := columns.setdefault(path, column)) is not column:
            raise InputError(
                f"duplicate header: '{column.header}' names the same path as '{first.header}' in "
                f"column {first.position + 1}; rename one, or add a header row if this is an entry",
                table.header_place(column),
            )
    return columns


def _spellings(columns: Iterable[Column]) -> dict[str, str]:
    first: dict[str, str] = {}
    for column in columns:
        for spelling in split_header(column.header):
            first.setdefault(feature_name(spelling), spelling)
    return first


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


def _count_plain(column: Column, parsed: dict[str, ParsedCell]) -> tuple[int, int]:
    """How many cells are neither empty nor parsed, and how many of these differ."""
    cells = len(column.cells) - column.cells.count("")
    cells -= sum(map(parsed.__contains__, column.cells)) if parsed else 0
    return cells, len(column.distinct) - len(parsed)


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
