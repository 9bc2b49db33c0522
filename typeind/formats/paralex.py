"""Paralex: a table with a row for each form, and maybe one with a row for each lexeme.

The tables are found by their Frictionless descriptor, or else by their names.
"""

from __future__ import annotations

import gzip
import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from typeind.core import Lexicon, read_source
from typeind.errors import InputError, Place, Problem
from typeind.formats.descriptors import files_in, read_descriptor, table_file
from typeind.formats.grid import Column, Grid, Table, find_table, split_rows
from typeind.formats.options import ReadOptions
from typeind.formats.paths import made_distinct
from typeind.morphology import Lexeme, cell_name

_FORM_COLUMNS = ("orth_form", "phon_form")
_DEFECTIVE, _UNKNOWN = "#DEF#", ("", "#MISSING#")
_UNTELLING = re.compile(r"form_id|lexeme(_id)?|cell")
_BOOKKEEPING = re.compile(r"(.*_)?(frequency|source|comment|tag|form|id)|label")
_HEAD_BYTES = 4096

_FORMS, _LEXEMES = ("forms", "paradigms"), ("lexemes",)


class Resource(NamedTuple):
    path: Path
    encoding: str | None = None


class Package(NamedTuple):
    """Each table may come in several parts."""

    forms: list[Resource]
    lexemes: list[Resource]


def is_paralex(path: Path) -> bool:
    """Whether this is a descriptor, a table of forms, or a folder with one of these."""
    if path.is_dir():
        tables = (resource.path for resource in _tables_in(path).forms)
        return bool(_descriptors_in(path)) or any(map(_has_forms_header, tables))
    is_table = path.name.lower().removesuffix(".gz").endswith((".csv", ".tsv", ".tab", ".txt"))
    return _is_descriptor(path) or (is_table and _has_forms_header(path))


def paralex_files(path: Path) -> list[Path]:
    """The tables that `read_paralex` reads, which no output may replace."""
    return [resource.path for table in _open_package(path) for resource in table]


def read_paralex(path: Path, options: ReadOptions) -> Lexicon:
    """An entry for each lexeme, from its orthographic forms or else its phonological ones."""
    # Every input is tested for this format, and few need the analysis of paradigms.
    from typeind.formats.paradigms import note_repeats, tabulate

    package = _open_package(path)
    table = _read_table(package.forms, options)
    columns = _columns(table, ("lexeme",), ("cell",), _FORM_COLUMNS)
    lexemes, repeats = _collect(table, *columns)
    remarks = [*table.warnings, *note_repeats(table.grid, repeats)]
    remarks += _add_values(table, columns[0], lexemes, columns)
    if package.lexemes:
        about = _read_table(package.lexemes, options)
        [ids] = _columns(about, ("lexeme_id",))
        remarks += [*about.warnings, *_add_values(about, ids, lexemes, [ids])]
        if formless := [name for name in ids.distinct if name not in lexemes]:
            cause = f"lexemes with no forms are left out ({len(formless):,}): '{formless[0]}'"
            place = about.place(ids.cells.index(formless[0]), ids)
            remarks.append(Problem(cause, place, "warning"))
    cells = list(dict.fromkeys(cell for lexeme in lexemes.values() for cell in lexeme.cells))
    return tabulate(table.grid, list(lexemes.values()), cells, options, remarks)


def _has_forms_header(path: Path) -> bool:
    try:
        with gzip.open(path) if path.suffix.lower() == ".gz" else path.open("rb") as file:
            head = file.read(_HEAD_BYTES)
    except (OSError, EOFError, zlib.error):
        return False
    # The headers are ASCII, so without its zero bytes any Unicode encoding will do.
    lines = head.replace(b"\0", b"").decode("ascii", "ignore").splitlines()
    headers = (set(map(_standard, re.split(r"[,;\t|]", line))) for line in lines)
    return any({"lexeme", "cell"} <= names and names & {*_FORM_COLUMNS} for names in headers)


def _standard(header: str) -> str:
    """A header as the Paralex standard spells it.

    >>> _standard('"Orth Form"'), _standard("lexemeId")
    ('orth_form', 'lexeme_id')
    """
    return "_".join(re.findall(r"[A-Z]*[a-z]+|[A-Z]+", header)).lower()


def _read_table(parts: Sequence[Resource], options: ReadOptions) -> Table:
    grids = [split_rows(read_source(path, options.encoding or own)) for path, own in parts]
    if len(grids) == 1:
        return find_table(grids[0])
    origins = [
        (grid, row)
        for grid in grids
        for row in range(
            grid is not grids[0] and grid.rows[:1] == grids[0].rows[:1], len(grid.rows)
        )
    ]
    rows = [grid.rows[row] for grid, row in origins]
    return find_table(
        Grid(
            grids[0].name, rows, lambda row, column: origins[row][0].place(origins[row][1], column)
        )
    )


def _columns(table: Table, *wanted: Sequence[str]) -> list[Column]:
    """For each choice of headers, the first column that the table has and fills."""
    filled = {_standard(column.header): column for column in table.columns if column.distinct}
    for names in wanted:
        if filled.keys().isdisjoint(names):
            cause = f"this Paralex table needs a column {' or '.join(names)}, with values"
            raise InputError(cause, table.header_place(table.columns[0]))
    return [next(filled[name] for name in names if name in filled) for names in wanted]


def _collect(
    table: Table, ids: Column, cells: Column, forms: Column
) -> tuple[dict[str, Lexeme], list[int]]:
    """The lexemes by their ids, and the rows that say nothing new."""
    for column in (ids, cells):
        if "" in column.cells:
            place = table.place(column.cells.index(""), column)
            raise InputError(f"the row has no {column.header}", place)
    if _standard(forms.header) == "phon_form":
        forms = replace(forms, cells=["".join(form.split()) for form in forms.cells])
    hyphenated = made_distinct([cell_name([cell]) for cell in cells.distinct], "-")
    names = dict(zip(cells.distinct, hyphenated, strict=True))
    lexemes: dict[str, Lexeme] = {}
    repeats = []
    rows = zip(table.entry_rows, ids.cells, cells.cells, forms.cells, strict=True)
    for row, name, cell, form in rows:
        lexeme = lexemes.get(name) or lexemes.setdefault(name, Lexeme(name, row))
        if form == _DEFECTIVE:
            lexeme.cells.setdefault(names[cell], [])
        elif form not in _UNKNOWN and not lexeme.add(names[cell], form):
            repeats.append(row)
    return lexemes, repeats


def _add_values(
    table: Table, ids: Column, lexemes: dict[str, Lexeme], used: Sequence[Column]
) -> Iterator[Problem]:
    """A column with one value for each lexeme describes it. Yields a note on the others."""
    left_out = []
    for column in table.columns:
        name = _standard(column.header)
        if column in used or _UNTELLING.fullmatch(name):
            continue
        pairs = {pair for pair in zip(ids.cells, column.cells, strict=True) if pair[1]}
        values = dict(pairs)
        if len(values) < len(pairs) or _BOOKKEEPING.fullmatch(name):
            left_out.append(f"'{column.header}'")
            continue
        for lexeme in values.keys() & lexemes.keys():
            lexemes[lexeme].values[column.header] = values[lexeme]
    if left_out:
        note = f"columns that do not classify lexemes are left out: {', '.join(left_out)}"
        yield Problem(note, Place(table.grid.name), "note")


def _is_descriptor(path: Path) -> bool:
    return path.name.lower().endswith((".package.json", "datapackage.json"))


def _descriptors_in(folder: Path) -> list[Path]:
    return list(filter(_is_descriptor, files_in(folder)))


def _tables_in(folder: Path) -> Package:
    """The tables of a folder that has no descriptor."""

    def named(names: tuple[str, ...]) -> list[Resource]:
        endings = tuple(f"{name}.{kind}" for name in names for kind in ("csv", "tsv", "csv.gz"))
        return [Resource(p) for p in files_in(folder) if p.name.lower().endswith(endings)]

    return Package(named(_FORMS), named(_LEXEMES))


def _open_package(path: Path) -> Package:
    """The tables of a folder or a descriptor; any other file is itself the table of forms."""
    if path.is_dir():
        found = _descriptors_in(path)
        if len(found) > 1:
            names = ", ".join(file.name for file in found)
            raise InputError(f"there are several packages; name one of {names}", Place(str(path)))
        package = _described(found[0]) if found else _tables_in(path)
    else:
        package = _described(path) if _is_descriptor(path) else Package([Resource(path)], [])
    if not package.forms:
        raise InputError("there is no table called 'forms' in this package", Place(str(path)))
    return package


def _described(descriptor: Path) -> Package:
    resources = read_descriptor(descriptor, "resources")

    def named(names: tuple[str, ...]) -> list[Resource]:
        return [part for r in resources if r.get("name") in names for part in _parts(descriptor, r)]

    return Package(named(_FORMS), named(_LEXEMES))


def _parts(descriptor: Path, resource: dict[str, Any]) -> Iterator[Resource]:
    paths, encoding = resource.get("path"), resource.get("encoding")
    for path in paths if isinstance(paths, list) else [paths]:
        file = table_file(descriptor, resource["name"], path)
        yield Resource(file, encoding if isinstance(encoding, str) else None)
