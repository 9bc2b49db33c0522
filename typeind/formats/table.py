"""Tables: a row for each entry, a column for each path.

New words may also come without a header, as rows such as `glorp, like: sleep`. Tables are
checked for the slips that would otherwise pass unseen.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from typeind.core import Description, Lexicon, LexiconBuilder, Path, Slot, nest, terms_of
from typeind.errors import InputError, Place, Problem, Source, UnificationError
from typeind.formats.columns import (
    CLOSING,
    OPENING,
    CellError,
    ColumnRoles,
    ColumnValues,
    assign_roles,
    expects_strings,
    in_row,
    mothers_among,
    parse_cell,
    parse_column,
    parse_ids,
    read_values,
)
from typeind.formats.grid import Column, Grid, Table, find_table
from typeind.formats.options import ReadOptions
from typeind.formats.paths import ONE_WORD, STEM, note_strings, without_list_steps

# Only a separator before `name:` starts a pair, so that a value may be a list with commas.
_PAIR = re.compile(r"[,;\t]\s*([^\W\d][\w .|-]*?|--[\w-]+)\s*:")
_LIKE = re.compile(r"[,;\t]\s*like\s*:", re.IGNORECASE)
_QUOTED = re.compile(r'\A"([^"]*)"\Z')
_SEPARATORS = ",;\t "

_MOST_OF_A_KIND = 20
_FEWEST_IDS = 4
"""In a shorter table, a column without repeats is chance. Chosen by judgement, not fitted."""


def read_grid(grid: Grid, options: ReadOptions) -> Lexicon:
    """The entries in rows of cells, whatever kind of file these come from.

    >>> from typeind.formats.grid import split_rows
    >>> read_grid(split_rows(Source("example", "word,AGR.NUM\\ndog,sg\\ncats,pl")), ReadOptions())
    <Lexicon of 2 entries>
    """
    table = find_table(grid)
    roles = assign_roles(table, options)
    check_cells(table, roles)
    values: dict[Path, ColumnValues] = {}
    guessed: list[str] = []
    mothers = mothers_among(roles.columns)
    for path, column in roles.columns.items():
        values[path], is_guess = _read_column(table, roles, path, mothers)
        if is_guess:
            guessed.append(column.header)
    warnings = [*table.warnings, *_find_warnings(table, roles, values)]
    if options.id_column is None:
        warnings += _doubt_ids(table, roles)
    warnings += note_strings(guessed, Place(grid.name))
    return _build(table, roles, values).lexicon(_orth(roles, values), roles.spellings, warnings)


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
    # What is doubtful in a table, such as a row without values, is usual here.
    return replace(read_grid(grid, options), warnings=())


def check_cells(table: Table, roles: ColumnRoles) -> None:
    """Raise `InputError` if an entry has no usable id, or a list has been cut into cells."""
    problems = [*_first_few(_bad_ids(table, roles.ids)), *_first_few(_cut_lists(table, roles))]
    if problems:
        raise InputError(problems)


def _read_column(
    table: Table, roles: ColumnRoles, path: Path, mothers: frozenset[Path]
) -> tuple[ColumnValues, bool]:
    """The values of a column, and whether they are taken as strings without the user's word."""
    column = roles.columns[path]
    chosen = path in roles.strings if path in roles.strings | roles.atoms else None
    is_named = expects_strings(path, mothers, has_own_stem=roles.id_path is None)
    with _placing(table, column):
        parsed, strings = parse_column(column, is_named if chosen is None else chosen)
    is_guess = chosen is None and strings and len(parsed) < len(column.distinct)
    return read_values(column, parsed, strings=strings), is_guess


@contextmanager
def _placing(table: Table, column: Column) -> Iterator[None]:
    try:
        yield
    except CellError as error:
        place = table.place(column.cells.index(error.cell), column)
        raise type(error.cause)(error.cause.problems[0].message, place) from None


def _orth(roles: ColumnRoles, values: Mapping[Path, ColumnValues]) -> Path | None:
    if roles.id_path is not None:
        return roles.id_path
    spelled = (without_list_steps(path) for path, column in values.items() if column.strings)
    return STEM if STEM in spelled else None


def _build(
    table: Table, roles: ColumnRoles, values: Mapping[Path, ColumnValues]
) -> LexiconBuilder[Sequence[str]]:
    with _placing(table, roles.ids):
        ids = parse_ids(roles.ids)
    columns = dict(values)
    if roles.id_path is not None:
        columns[roles.id_path] = ColumnValues([""] * len(ids), {"": ONE_WORD}, list(zip(ids)))
    all_forms = zip(*(column.forms for column in columns.values()), strict=True)
    all_strings = _join([c.strings for c in columns.values() if c.strings], len(ids))
    builder = LexiconBuilder(partial(_describe, columns))
    try:
        for name, forms, strings in zip(ids, all_forms, all_strings, strict=True):
            builder.add(name, forms, strings)
    except UnificationError as conflict:
        place = table.place(len(builder.entries), roles.ids)
        raise InputError(f"in '{name}': {conflict}", place) from None
    return builder


def _join(columns: list[Sequence[tuple[str, ...]]], height: int) -> Sequence[tuple[str, ...]]:
    """All the strings of each row, from left to right."""
    if len(columns) < 2:
        return columns[0] if columns else [()] * height
    return list(map(tuple, map(chain.from_iterable, zip(*columns, strict=True))))


def _describe(columns: Mapping[Path, ColumnValues], forms: Sequence[str]) -> Description:
    description: Description = []
    slots = 0
    for position, ((path, column), form) in enumerate(zip(columns.items(), forms, strict=True)):
        if value := column.descriptions[form]:
            description += nest(path, in_row(value, position, slots))
            if column.strings:
                slots += sum(isinstance(term, Slot) for term in terms_of(value))
    return description


def _find_warnings(
    table: Table, roles: ColumnRoles, values: Mapping[Path, ColumnValues]
) -> list[Problem]:
    return [
        *_missing_header(table, roles),
        *_totals(table, roles.ids),
        *_first_few(_swallowed_rows(table)),
        *_first_few(_bare_entries(table, roles)),
        *_first_few(_near_twins(table, roles, values)),
    ]


def _doubt_ids(table: Table, roles: ColumnRoles) -> Iterator[Problem]:
    """Warn if the first column looks like a feature and another looks like the words."""
    ids = roles.ids
    words = [c for c in roles.columns.values() if len(c.distinct) == len(c.cells) >= _FEWEST_IDS]
    if words and 2 * len(ids.distinct) <= len(ids.cells):
        yield Problem(
            f"the ids come from the first column, '{ids.header}', where most are repeats; "
            f"`id_column` chooses another, such as '{words[0].header}'",
            table.header_place(ids),
            "warning",
        )


def _first_few(problems: Iterator[Problem]) -> Iterable[Problem]:
    yield from islice(problems, _MOST_OF_A_KIND)
    if following := next(problems, None):
        yield Problem("there are more like this from here on", following.place, following.severity)


def _bad_ids(table: Table, ids: Column) -> Iterator[Problem]:
    if all(ids.cells) and "\n" not in "".join(ids.cells):
        return
    for entry, name in enumerate(ids.cells):
        if not name:
            cause = f"the row has values but no id in the column '{ids.header}'"
            yield Problem(cause, table.place(entry, ids))
        elif "\n" in name:
            cause = "the id has a line break in it; is a quote out of place?"
            yield Problem(cause, table.place(entry, ids))


def _cut_lists(table: Table, roles: ColumnRoles) -> Iterator[Problem]:
    """`<a, b>` without quotes is two cells, and fits the header if the row ends in empty ones."""
    columns = list(roles.columns.values())
    for number, column in enumerate(columns):
        opened = {cell for cell in column.distinct if cell.startswith(OPENING) and _depth(cell)}
        for entry, cell in enumerate(column.cells if opened else ()):
            if cell not in opened:
                continue
            whole = cell
            for following in columns[number + 1 :]:
                whole += f", {following.cells[entry]}"
                if not _depth(whole) and parse_cell(whole):
                    cause = f"{whole} is cut into several cells; put double quotes around it"
                    yield Problem(cause, table.place(entry, column))
                    break


def _depth(text: str) -> int:
    return sum(map(text.count, OPENING)) - sum(map(text.count, CLOSING))


def _missing_header(table: Table, roles: ColumnRoles) -> Iterator[Problem]:
    columns = roles.columns.values()
    if columns and all(column.header in column.distinct for column in columns):
        cause = "this row is taken as the header, but it looks like an entry"
        yield Problem(cause, table.header_place(roles.ids), "warning")


def _totals(table: Table, ids: Column) -> Iterator[Problem]:
    if ids.cells[-1].rstrip(":") in ("Total", "TOTAL", "Totals", "Grand Total", "Sum", "SUM"):
        cause = "the last row looks like a row of totals; it is read as an entry even so"
        yield Problem(cause, table.place(len(ids.cells) - 1, ids), "warning")


def _swallowed_rows(table: Table) -> Iterator[Problem]:
    """Two lone quotes, such as ditto marks, make one cell of all that is between them."""
    for column in table.columns:
        for entry, cell in enumerate(column.cells if "\n" in "".join(column.distinct) else ()):
            if "\n" in cell and max(map(cell.count, ",;\t")) >= len(table.columns) - 1:
                cause = "this cell spans lines and may hold whole rows; is a quote out of place?"
                yield Problem(cause, table.place(entry, column), "warning")


def _bare_entries(table: Table, roles: ColumnRoles) -> Iterator[Problem]:
    """A subheading or a footer looks like a word of which nothing is known."""
    others = [column.cells for column in table.columns if column is not roles.ids]
    if any(map(all, others)):
        return
    for entry, cells in enumerate(zip(*others, strict=True)):
        if not any(cells):
            cause = f"'{roles.ids.cells[entry]}' has no values; it is read as an entry even so"
            yield Problem(cause, table.place(entry, roles.ids), "warning")


def _near_twins(
    table: Table, roles: ColumnRoles, values: Mapping[Path, ColumnValues]
) -> Iterator[Problem]:
    first_use: dict[str, tuple[str, Path, str]] = {}
    seen: set[str] = set()
    for path, column in values.items():
        for form, description in column.descriptions.items():
            for atom in terms_of(description):
                if not isinstance(atom, str) or atom in seen:
                    continue
                seen.add(atom)
                key = atom.lower().removesuffix(".") or atom
                other, its_path, its_form = first_use.setdefault(key, (atom, path, form))
                if other != atom:
                    its_column = roles.columns[its_path]
                    there = table.place(values[its_path].forms.index(its_form), its_column)
                    slip = "letter case" if atom.lower() == other.lower() else "a final period"
                    yield Problem(
                        f"'{atom}' (column '{roles.columns[path].header}') and '{other}' "
                        f"(line {there.line}, column '{its_column.header}') differ only in "
                        f"{slip}; they stay two values",
                        table.place(column.forms.index(form), roles.columns[path]),
                        "warning",
                    )
