"""Paralex: a table with a row for each form, and maybe one with a row for each lexeme.

The tables are found by their Frictionless descriptor, or else by their names.
"""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from typeind.core import Lexicon, grouped, read_source
from typeind.errors import InputError, Place, Problem
from typeind.formats.delimited import split_rows
from typeind.formats.descriptors import files_in, read_descriptor, table_file
from typeind.formats.form_cells import UNKNOWN_FORM
from typeind.formats.grid import Column, Table, find_table
from typeind.formats.lexeme_tables import (
    LexemeTable,
    merged,
    note_left_out,
    note_repeats,
    note_rows,
    stacked,
)
from typeind.formats.long_tables import check_filled
from typeind.formats.options import ReadOptions
from typeind.formats.paths import made_distinct
from typeind.morphology import Lexeme, cell_name

_FORM_COLUMNS = ("orth_form", "phon_form")
_DEFECTIVE = "#DEF#"
_UNTELLING = re.compile(r"form_id|lexeme(_id)?|cell|defectiveness_tag")
_BOOKKEEPING = re.compile(r"(.*_)?(frequency|source|comment|tag|form|id)|label")
_FORMS, _LEXEMES = ("forms", "paradigms"), ("lexemes",)


class Resource(NamedTuple):
    path: Path
    encoding: str | None = None


class Package(NamedTuple):
    """Each table may come in several parts."""

    forms: list[Resource]
    lexemes: list[Resource]


def is_paralex(path: Path) -> bool:
    """Whether this is a descriptor, or a folder with one. A lone table is read as `forms`."""
    return bool(_descriptors_in(path)) or _is_descriptor(path)


def has_forms_table(folder: Path) -> bool:
    """Whether a file in the folder is named as Paralex names its table of forms."""
    return bool(_tables_in(folder).forms)


def paralex_files(path: Path) -> list[Path]:
    """The tables that `read_paralex` reads, which no output may replace."""
    return [resource.path for table in _open_package(path) for resource in table]


def read_paralex(paths: Sequence[Path], options: ReadOptions) -> Lexicon:
    """An entry for each lexeme, from its orthographic forms or else its phonological ones."""
    # Every input is tested for this format, and few need the analysis of paradigms.
    from typeind.formats.paradigms import tabulate

    parts = [
        paralex_lexemes(_read_table(package.forms, options), options, package.lexemes)
        for package in map(_open_package, paths)
    ]
    return tabulate(merged(parts))


def has_paralex_headers(headers: Iterable[str]) -> bool:
    names = set(map(_standard, headers))
    return {"lexeme", "cell"} <= names and not names.isdisjoint(_FORM_COLUMNS)


def paralex_lexemes(
    table: Table, options: ReadOptions, about_lexemes: Sequence[Resource] = ()
) -> LexemeTable:
    columns = _columns(table, ("lexeme",), ("cell",), _FORM_COLUMNS)
    forms, notes = _chosen_forms(table, columns[0])
    lexemes, repeats = _collect(table, columns[0], columns[1], forms)
    remarks = [*table.warnings, *notes, *note_repeats(table.grid, repeats)]
    remarks += _add_values(table, columns[0], lexemes, columns)
    if about_lexemes:
        about = _read_table(about_lexemes, options)
        [ids] = _columns(about, ("lexeme_id",))
        remarks += [*about.warnings, *_add_values(about, ids, lexemes, [ids])]
        if formless := [name for name in ids.distinct if name not in lexemes]:
            cause = f"lexemes with no forms are left out ({len(formless):,}): '{formless[0]}'"
            place = about.place(ids.cells.index(formless[0]), ids)
            remarks.append(Problem(cause, place, "warning"))
    cells = list(dict.fromkeys(cell for lexeme in lexemes.values() for cell in lexeme.cells))
    return LexemeTable(table.grid, list(lexemes.values()), cells, options, remarks)


def _standard(header: str) -> str:
    """A header as the Paralex standard spells it.

    >>> _standard('"Orth Form"'), _standard("lexemeId")
    ('orth_form', 'lexeme_id')
    """
    return "_".join(re.findall(r"[A-Z]*[a-z]+|[A-Z]+", header)).lower()


def _read_table(parts: Sequence[Resource], options: ReadOptions) -> Table:
    grids = [split_rows(read_source(path, options.encoding or own)) for path, own in parts]
    return find_table(stacked(grids, has_header=True))


def _columns(table: Table, *wanted: Sequence[str]) -> list[Column]:
    """For each choice of headers, the first column that the table has and fills."""
    filled = {_standard(column.header): column for column in table.columns if column.distinct}
    for names in wanted:
        if filled.keys().isdisjoint(names):
            cause = f"this Paralex table needs a column {' or '.join(names)}, with values"
            raise InputError(cause, table.header_place(table.columns[0]))
    return [next(filled[name] for name in names if name in filled) for names in wanted]


def _chosen_forms(table: Table, ids: Column) -> tuple[list[str], list[Problem]]:
    """The form of each row, and notes. One paradigm never mixes letters and sounds."""
    given = {_standard(column.header): column.cells for column in table.columns}
    blank = [""] * len(ids.cells)
    spelled, sounds, tags = (given.get(n, blank) for n in (*_FORM_COLUMNS, "defectiveness_tag"))
    forms, transcribed, tagged = list(spelled), [], []
    for rows in grouped(range(len(forms)), ids.cells.__getitem__).values():
        letters, phones = (
            sum(own[row] not in UNKNOWN_FORM and own[row] != _DEFECTIVE for row in rows)
            for own in (spelled, sounds)
        )
        if 2 * letters < phones:
            transcribed += rows[: any(spelled[row] for row in rows)]
            for row in rows:
                forms[row] = "".join(sounds[row].split())
        # A tag on all of a lexeme's rows does not say which of them are lacking.
        marked = [row for row in rows if tags[row] not in UNKNOWN_FORM]
        tagged += marked if len(marked) < len(rows) else []
    unused = [row for row in sorted(tagged) if forms[row] not in (*UNKNOWN_FORM, _DEFECTIVE)]
    for row in (*tagged, *(row for row, own in enumerate(sounds) if own == _DEFECTIVE)):
        if tags[row] or forms[row] in UNKNOWN_FORM:
            forms[row] = _DEFECTIVE
    unspelled = [
        row
        for row, own in enumerate(forms)
        if own in UNKNOWN_FORM and sounds[row] not in UNKNOWN_FORM
    ]
    notes = {
        "begins a lexeme that lacks most of orth_form, and is read from phon_form": transcribed,
        "has a defectiveness_tag, so its form does not count as a word": unused,
        "has only a phon_form in a spelled paradigm, so its cell is unspecified": unspelled,
    }
    return forms, [
        note
        for what, rows in notes.items()
        for note in note_rows(table.grid, [table.entry_rows[row] for row in rows], what)
    ]


def _collect(
    table: Table, ids: Column, cells: Column, forms: Sequence[str]
) -> tuple[dict[str, Lexeme], list[int]]:
    """The lexemes by their ids, and the rows that say nothing new."""
    for column in (ids, cells):
        check_filled(table, column)
    hyphenated = made_distinct([cell_name([cell]) for cell in cells.distinct], "-")
    names = dict(zip(cells.distinct, hyphenated, strict=True))
    lexemes: dict[str, Lexeme] = {}
    repeats = []
    rows = zip(table.entry_rows, ids.cells, cells.cells, forms, strict=True)
    for row, name, cell, form in rows:
        lexeme = lexemes.get(name) or lexemes.setdefault(name, Lexeme(name, row))
        if form == _DEFECTIVE:
            lexeme.cells.setdefault(names[cell], [])
        elif form not in UNKNOWN_FORM and not lexeme.add(names[cell], form):
            repeats.append(row)
    return lexemes, repeats


def _add_values(
    table: Table, ids: Column, lexemes: dict[str, Lexeme], used: Sequence[Column]
) -> list[Problem]:
    """A column with one value for each lexeme describes it. Returns a note on the others."""
    left_out = []
    for column in table.columns:
        name = _standard(column.header)
        if column in used or _UNTELLING.fullmatch(name):
            continue
        pairs = {pair for pair in zip(ids.cells, column.cells, strict=True) if pair[1]}
        values = dict(pairs)
        if len(values) < len(pairs) or _BOOKKEEPING.fullmatch(name):
            left_out.append(column.header)
            continue
        for lexeme in values.keys() & lexemes.keys():
            lexemes[lexeme].values[column.header] = values[lexeme]
    return note_left_out(table.grid, left_out)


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
