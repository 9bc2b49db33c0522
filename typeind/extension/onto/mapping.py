"""The mapping file, which says what each column of a sheet means in a grammar."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any, NamedTuple

from typeind.core import Grammar, Path, feature_name, read_toml
from typeind.errors import InputError, Place, Problem, Source
from typeind.extension.onto.sheet import Cells, Sheet
from typeind.tdl import is_legal

VERSION = 1
ANY_ROW = "*"


class Rule(NamedTuple):
    cells: Cells
    type: str
    place: Place


@dataclass(frozen=True)
class ColumnMapping:
    rules: tuple[Rule, ...]
    paths: Mapping[Path, Path]
    """The path in the grammar that each column feeds."""
    values: Mapping[tuple[Path, str], str]
    gloss: Path | None
    source: Source
    warnings: tuple[Problem, ...]

    def place(self, text: str) -> Place:
        return _place(self.source, text)

    def type_for(self, cells: Cells, word: str) -> Rule:
        """The rule that names most of a row's cells."""
        matching = [rule for rule in self.rules if rule.cells.items() <= cells.items()]
        if not matching:
            raise InputError(f"no line of [types] fits '{word}'", self.place("[types]"))
        best = max(matching, key=lambda rule: len(rule.cells))
        for rule in matching:
            if len(rule.cells) == len(best.cells) and rule.type != best.type:
                cause = f"this and line {best.place.line} both fit '{word}'"
                raise InputError(f"{cause}; add a line with the cells of both", rule.place)
        return best


def read_mapping(source: Source, sheet: Sheet, grammar: Grammar) -> ColumnMapping:
    return _Reader(source, sheet, grammar).mapping()


def _place(source: Source, text: str) -> Place:
    """The first use of a text outside comments."""
    word = rf"(?<![\w-]){re.escape(text)}(?![\w-])"
    found = re.search(rf"^[^#\n]*?({word})", source.text, re.MULTILINE | re.IGNORECASE)
    return source.place(found.start(1) if found else 0)


def _path(text: str) -> Path:
    return tuple(feature_name(" ".join(step.split())) for step in re.split(r"[.|]", text))


class _Reader:
    def __init__(self, source: Source, sheet: Sheet, grammar: Grammar) -> None:
        self._source, self._sheet, self._grammar = source, sheet, grammar
        self._headers = {_path(column.header): key for key, column in sheet.columns.items()}
        self._warnings: dict[str, Problem] = {}
        self._data = read_toml(source, "the mapping")

    def mapping(self) -> ColumnMapping:
        data = self._data
        if data.get("version") != VERSION:
            raise self._error(f"a mapping must say 'version = {VERSION}'", "version")
        for key in sorted(data.keys() - {"version", "gloss", "types", "paths", "values"}):
            raise self._error(f"'{key}' is none of version, gloss, [types], [paths], [values]", key)
        rules = tuple(self._rule(key, type_) for key, type_ in self._lines("types"))
        paths = {self._column(key): self._target(text) for key, text in self._lines("paths")}
        values = {
            (self._column(".".join(header)), atom): self._name(name)
            for (*header, atom), name in self._flat(self._table("values"))
        }
        if not isinstance(gloss := data.get("gloss", ""), str):
            raise self._error("expected the name of a column, in quotes", "gloss")
        gloss_column = self._column(gloss) if gloss else None
        used = {gloss_column, *paths, *(column for rule in rules for column in rule.cells)}
        for path, column in self._sheet.columns.items():
            if path not in used:
                cause = f"nothing is said of the column '{column.header}'"
                raise self._error(f'{cause}; give it a path, or "" to leave it out', "[paths]")
        fed = {column: path for column, path in paths.items() if path}
        warnings = tuple(self._warnings.values())
        return ColumnMapping(rules, fed, values, gloss_column, self._source, warnings)

    def _error(self, cause: str, text: str) -> InputError:
        return InputError(cause, _place(self._source, text))

    def _table(self, name: str) -> dict[str, Any]:
        table = self._data.get(name, {})
        if not isinstance(table, dict):
            raise self._error(f"expected a table [{name}]", name)
        return table

    def _lines(self, name: str) -> Iterator[tuple[str, str]]:
        return ((".".join(keys), text) for keys, text in self._flat(self._table(name)))

    def _flat(self, table: dict[str, Any]) -> Iterator[tuple[Path, str]]:
        """TOML takes a dotted header without quotes for tables within tables."""
        for key, value in table.items():
            if isinstance(value, dict):
                yield from (((key, *keys), text) for keys, text in self._flat(value))
            elif isinstance(value, str):
                yield (key,), value.strip()
            else:
                raise self._error(f"the value of '{key}' must be in quotes", key)

    def _column(self, header: str) -> Path:
        """A mapping may serve several sheets, so a column that this one lacks is no error."""
        if _path(header) not in self._headers:
            close = _suggestion(header, (c.header for c in self._sheet.columns.values()))
            message = f"the sheet has no values in a column '{header}'{close}"
            self._warnings[header] = Problem(message, _place(self._source, header), "warning")
        return self._headers.get(_path(header), _path(header))

    def _rule(self, key: str, type_: str) -> Rule:
        types = self._grammar.written.types
        if not type_:
            raise self._error(f"name one of the grammar's lexical types for '{key}'", key)
        if type_.lower() not in types:
            close = _suggestion(type_.lower(), types)
            raise self._error(f"the grammar has no type '{type_}'{close}", type_)
        cells = {}
        for cell in re.split(r",(?=[^,=]+=)", key) if key.strip() != ANY_ROW else ():
            header, _, value = cell.partition("=")
            if not value.strip():
                raise self._error(f'expected "column=value, column=value" or "{ANY_ROW}"', key)
            cells[self._column(header.strip())] = value.strip()
        return Rule(cells, type_.lower(), _place(self._source, f'"{key}"'))

    def _target(self, text: str) -> Path:
        path = _path(text) if text else ()
        known = self._grammar.system.introducers
        for feature in path:
            if feature not in known and not is_legal(feature):
                raise self._error(f"'{feature}' is no legal name for a feature", text)
        return path

    def _name(self, name: str) -> str:
        if name.lower() not in self._grammar.written.types and not is_legal(name):
            raise self._error(f"'{name}' is no legal name for a type", name)
        return name.lower()


def _suggestion(name: str, known: Iterable[str]) -> str:
    close = get_close_matches(name, list(known), 1)
    return f"; did you mean '{close[0]}'?" if close else ""
