"""The slips in a table that would otherwise pass unseen."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from itertools import islice

from typeind.core import FieldRole, Path, terms_of
from typeind.errors import InputError, Problem, listed
from typeind.formats.columns import CLOSING, OPENING, ColumnValues, doubt_about_atom, parse_cell
from typeind.formats.form_columns import find_named_cells
from typeind.formats.grid import Column, Table
from typeind.formats.roles import ColumnRoles

_MOST_OF_A_KIND = 20


def check_cells(table: Table, roles: ColumnRoles) -> None:
    """Raise `InputError` if an entry has no usable id, or a list has been cut into cells."""
    problems = [*_first_few(_bad_ids(table, roles.ids)), *_first_few(_cut_lists(table, roles))]
    if problems:
        raise InputError(problems)


def find_warnings(
    table: Table, roles: ColumnRoles, values: Mapping[Path, ColumnValues]
) -> list[Problem]:
    return [
        *_missing_header(table, roles),
        *_unread_forms(table, roles),
        *_totals(table, roles.ids),
        *_first_few(_swallowed_rows(table)),
        *_first_few(_bare_entries(table, roles)),
        *_first_few(_unparsed_cells(table, roles, values)),
        *_notations(table, roles, values),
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


def _unread_forms(table: Table, roles: ColumnRoles) -> Iterator[Problem]:
    """Only of text, since patterns and endings that recur are meant as classes."""
    free = (
        p for p, role in roles.roles.items() if role is FieldRole.TEXT and p not in roles.chosen
    )
    if cells := find_named_cells(roles.words or roles.ids, [roles.columns[p] for p in free]):
        names = listed([f"'{column.header}'" for column in cells])
        cause = f"if there are word forms in {names}, `format='forms'` finds how they inflect"
        yield Problem(cause, table.header_place(cells[0]), "note")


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


def _unparsed_cells(
    table: Table, roles: ColumnRoles, values: Mapping[Path, ColumnValues]
) -> Iterator[Problem]:
    """The first of each column, unless the user has said what the column holds."""
    for path, own in values.items():
        if roles.roles[path] is not FieldRole.CLASS or path in roles.chosen:
            continue
        column = roles.columns[path]
        atoms = filter(own.descriptions.__contains__, column.distinct)
        for cell, doubt in islice(((a, d) for a in atoms if (d := doubt_about_atom(a))), 1):
            cause = f"'{cell}' is read as one atom (if that is meant, use `atoms`): {doubt}"
            yield Problem(cause, table.place(column.cells.index(cell), column), "warning")


def _notations(
    table: Table, roles: ColumnRoles, values: Mapping[Path, ColumnValues]
) -> Iterable[Problem]:
    found: dict[str, Problem] = {}
    for path, own in values.items():
        for note, cell in own.notes.items():
            place = table.place(roles.columns[path].cells.index(cell), roles.columns[path])
            found.setdefault(note, Problem(note, place, "note"))
    return found.values()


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
