"""Tables: a row for each entry, a column for each path.

New words may also come without a header, as rows such as `glorp, like: sleep`. Tables are
checked for the slips that would otherwise pass unseen.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain, islice

from typeind.core import (
    Description,
    FieldRole,
    FieldUse,
    Lexicon,
    LexiconBuilder,
    Path,
    Reading,
    Slot,
    nest,
    terms_of,
)
from typeind.errors import InputError, Place, Problem, Source, UnificationError
from typeind.formats.columns import (
    CLOSING,
    OPENING,
    ColumnValues,
    in_row,
    parse_cell,
    parse_ids,
    placing,
    read_values,
)
from typeind.formats.grid import Column, Grid, Table
from typeind.formats.options import ReadOptions
from typeind.formats.paths import ONE_WORD, STEM, header_path, note_strings, without_list_steps
from typeind.formats.roles import STRING_ROLES, ColumnRoles, assign_roles
from typeind.formats.sets import read_sets

# Only a separator before `name:` starts a pair, so that a value may be a list with commas.
_PAIR = re.compile(r"[,;\t]\s*([^\W\d][\w .|-]*?|--[\w-]+)\s*:")
_LIKE = re.compile(r"[,;\t]\s*like\s*:", re.IGNORECASE)
_QUOTED = re.compile(r'\A"([^"]*)"\Z')
_SEPARATORS = ",;\t "

_MOST_OF_A_KIND = 20


def read_grid(grid: Grid, options: ReadOptions) -> Lexicon:
    """The entries in rows of cells, whatever kind of file these come from.

    >>> from typeind.formats.grid import split_rows
    >>> read_grid(split_rows(Source("example", "word,AGR.NUM\\ndog,sg\\ncats,pl")), ReadOptions())
    <Lexicon of 2 entries>
    """
    table = grid.table
    roles = assign_roles(table, options, has_forms=False)
    check_cells(table, roles)
    values: dict[Path, ColumnValues] = {}
    texts: list[str] = []
    spellings = roles.spellings
    asked = set(map(header_path, options.strings))
    for path, role in roles.roles.items():
        column = roles.columns[path]
        if role is FieldRole.SET:
            values[path], members = read_sets(column)
            spellings |= {name: text for name, text in members.items() if name not in spellings}
            continue
        parsed, strings = roles.parse(path, role in STRING_ROLES)
        values[path] = read_values(column, parsed, strings=strings, are_words=column is roles.words)
        is_asked = role is FieldRole.WORD or any(path[: len(own)] == own for own in asked)
        if strings and not is_asked and len(parsed) < len(column.distinct):
            texts.append(column.header)
    warnings = [*table.warnings, *_find_warnings(table, roles, values)]
    warnings += note_strings(texts, Place(grid.name))
    lexicon = _build(table, roles, values).lexicon(_orth(roles, values), spellings, warnings)
    return replace(lexicon, reading=roles.reading)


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


def check_cells(table: Table, roles: ColumnRoles) -> None:
    """Raise `InputError` if an entry has no usable id, or a list has been cut into cells."""
    problems = [*_first_few(_bad_ids(table, roles.ids)), *_first_few(_cut_lists(table, roles))]
    if problems:
        raise InputError(problems)


def _orth(roles: ColumnRoles, values: Mapping[Path, ColumnValues]) -> Path | None:
    if roles.id_path is not None:
        return roles.id_path
    if own := [path for path, column in roles.columns.items() if column is roles.words]:
        return without_list_steps(own[0])
    spelled = (without_list_steps(path) for path, column in values.items() if column.strings)
    return STEM if STEM in spelled else None


def _build(
    table: Table, roles: ColumnRoles, values: Mapping[Path, ColumnValues]
) -> LexiconBuilder[Sequence[str]]:
    with placing(table, roles.ids):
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
