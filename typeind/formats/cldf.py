"""CLDF dictionaries: a table of entries and one of senses, joined into a row for each sense.

The metadata says which tables and columns these are. Without it, they have their standard names.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from typeind.core import FieldRole, FieldUse, Lexicon, Reading, feature_name, read_source
from typeind.errors import InputError, Place
from typeind.formats.delimited import split_rows
from typeind.formats.descriptors import files_in, read_descriptor, table_file
from typeind.formats.grid import Column, Grid, Table
from typeind.formats.headers import words_of
from typeind.formats.options import ReadOptions
from typeind.formats.table import read_grid

_FILES = {"EntryTable": "entries.csv", "SenseTable": "senses.csv"}
_HEADERS = {
    "id": "ID",
    "headword": "Headword",
    "description": "Description",
    "entryReference": "Entry_ID",
}


class _Component(NamedTuple):
    path: Path
    headers: Mapping[str, str]
    """The header for each term of the CLDF ontology."""
    references: frozenset[str] = frozenset()
    """The headers of the columns that point to rows."""

    def column(self, table: Table, term: str) -> Column:
        header = self.headers.get(term, _HEADERS[term])
        for column in table.columns:
            if column.header.lower() == header.lower():
                return column
        cause = f"this table of a CLDF dictionary needs a column '{header}'"
        raise InputError(cause, table.header_place(table.columns[0]))


def is_cldf(path: Path) -> bool:
    """Whether this is a data set's metadata, its folder, or the repository that has the folder."""
    if not path.is_dir():
        return _is_metadata(path)
    files = files_in(_folder(path))
    return any(map(_is_metadata, files)) or {*_FILES.values()} <= {file.name for file in files}


def cldf_files(path: Path) -> list[Path]:
    """The tables that `read_cldf` reads, which no output may replace."""
    return [component.path for component in _components(path)]


def read_cldf(path: Path, options: ReadOptions) -> Lexicon:
    """An entry for each sense, and one for each headword that has none."""
    of_entries, of_senses = components = _components(path)
    entries, senses = (split_rows(read_source(c.path, options.encoding)).table for c in components)
    ids, owners = of_entries.column(entries, "id"), of_senses.column(senses, "entryReference")
    taken = {feature_name(column.header) for column in entries.columns}
    kept = [column for column in senses.columns if column is not owners]
    headers = {
        c.header: f"Sense_{c.header}" if feature_name(c.header) in taken else c.header for c in kept
    }
    roles = {
        ids.header: FieldRole.ID,
        of_entries.column(entries, "headword").header: FieldRole.WORD,
        headers[of_senses.column(senses, "description").header]: FieldRole.MEANING,
    }
    references = of_entries.references | {headers.get(own) for own in of_senses.references}
    for header in (*(column.header for column in entries.columns), *headers.values()):
        if header in references or words_of(header).endswith((" ids", "sense id")):
            roles.setdefault(header, FieldRole.TEXT)
    said = {use.role for use in options.reading.fields} & {FieldRole.ID, FieldRole.WORD}
    uses = (FieldUse(header, role) for header, role in roles.items() if role not in said)
    pairs = _pairs(ids, senses, owners)
    rows = [[*(column.header for column in entries.columns), *headers.values()]]
    rows += (
        [
            *(column.cells[entry] for column in entries.columns),
            *("" if sense is None else column.cells[sense] for column in kept),
        ]
        for entry, sense in pairs
    )

    def place(row: int, column: int) -> Place:
        is_sense = column >= len(entries.columns)
        table, own = (senses if is_sense else entries), [*entries.columns, *kept][column]
        return table.place(pairs[row - 1][is_sense] or 0, own) if row else table.header_place(own)

    grid = Grid(entries.grid.name, rows, place, (*entries.warnings, *senses.warnings))
    return read_grid(grid, replace(options, reading=Reading((*options.reading.fields, *uses))))


def _pairs(ids: Column, senses: Table, owners: Column) -> Sequence[tuple[int, int | None]]:
    """Each entry with each of its senses, by their positions."""
    owned: dict[str, list[int | None]] = {name: [] for name in ids.cells}
    for sense, name in enumerate(owners.cells):
        if name not in owned:
            cause = f"this sense belongs to '{name}', but no entry has that id"
            raise InputError(cause, senses.place(sense, owners))
        owned[name].append(sense)
    return [(n, sense) for n, name in enumerate(ids.cells) for sense in owned[name] or [None]]


def _is_metadata(path: Path) -> bool:
    return path.name.lower().endswith("-metadata.json")


def _folder(path: Path) -> Path:
    return path / "cldf" if (path / "cldf").is_dir() else path


def _components(path: Path) -> list[_Component]:
    """The entries and the senses."""
    found = list(filter(_is_metadata, files_in(_folder(path)))) if path.is_dir() else [path]
    if not found:
        return [_Component(_folder(path) / name, {}) for name in _FILES.values()]
    for metadata in found:
        tables = {_term(t, "dc:conformsTo"): t for t in read_descriptor(metadata, "tables")}
        if tables.keys() >= _FILES.keys():
            return [_component(metadata, name, tables[name]) for name in _FILES]
    cause = "this CLDF data set is no dictionary, which has an EntryTable and a SenseTable"
    raise InputError(f"{cause}; name one of its tables instead", Place(str(found[0])))


def _component(metadata: Path, name: str, table: dict[str, Any]) -> _Component:
    schema = table.get("tableSchema")
    columns, keys = (_objects(schema, key) for key in ("columns", "foreignKeys"))
    headers = {_term(column, "propertyUrl"): str(column.get("name")) for column in columns}
    pointing = (key.get("columnReference") for key in keys)
    references = {str(c) for own in pointing for c in (own if isinstance(own, list) else [own])}
    # The language is the same for all entries, so a type can say it once.
    references.discard(headers.get("languageReference", ""))
    return _Component(table_file(metadata, name, table.get("url")), headers, frozenset(references))


def _objects(owner: object, key: str) -> list[dict[str, Any]]:
    found = owner.get(key) if isinstance(owner, dict) else None
    return [own for own in found if isinstance(own, dict)] if isinstance(found, list) else []


def _term(description: dict[str, Any], key: str) -> str:
    return str(description.get(key, "")).rpartition("#")[2]
