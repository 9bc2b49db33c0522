"""What the columns of a table of words mean in a grammar.

A mapping file says which type each kind of row has, and which path each column feeds.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile
from typing import Any, NamedTuple

from typeind.core import (
    FIRST,
    LAST,
    LIST,
    REST,
    Fact,
    Grammar,
    Lexicon,
    Path,
    Slot,
    Structure,
    did_you_mean,
    feature_name,
    read_toml,
)
from typeind.errors import InputError, Place, Problem, Source
from typeind.extension.target import TargetGrammar, WordFact
from typeind.extension.words import TYPE, facts_of_shape, spelling_paths
from typeind.tdl import is_legal

VERSION = 1
ANY_ROW = "*"
RowAtoms = dict[Path, str]


@dataclass
class InputColumn:
    """What the rows have in one column. Dicts serve as sets that keep their order."""

    header: str
    atoms: dict[str, None] = field(default_factory=dict)
    has_strings: bool = False
    list_step: str | None = None
    """The first feature inside its lists, if it has any."""
    shapes: dict[Structure, None] = field(default_factory=dict)


def column_of(path: Path) -> Path:
    """A list is one cell, whatever is said inside it."""
    return tuple(takewhile(lambda feature: feature not in (FIRST, REST, LIST, LAST), path)) or path


class WordTable:
    """A flat lexicon seen as columns, with a row for each shape."""

    def __init__(self, lexicon: Lexicon, target: TargetGrammar) -> None:
        self.lexicon = lexicon
        self.spelling: dict[Structure, list[WordFact]] = {}
        self.stated: dict[Structure, list[WordFact]] = {}
        """All but the spelling. A label on the root counts as the column `type`."""
        self.cells: dict[Structure, RowAtoms] = {}
        """The cells that hold one atom."""
        columns: dict[Path, InputColumn] = {}
        _, holders = spelling_paths(lexicon, target)
        ranks = lexicon.feature_order

        def rank(path: Path) -> list[int]:
            return [ranks.get(feature, -1) for feature in path]

        for shape in lexicon.shapes:
            self.spelling[shape], self.stated[shape], self.cells[shape] = [], [], {}
            for path, value in sorted(facts_of_shape(shape), key=lambda f: rank(f.path)):
                fact = Fact(path or TYPE, value)
                if any(map(fact.is_within, holders)):
                    self.spelling[shape].append(fact)
                    continue
                self.stated[shape].append(fact)
                for used in fact.paths:
                    key = column_of(used)
                    header = ".".join(lexicon.spellings.get(f, f.lower()) for f in key)
                    column = columns.setdefault(key, InputColumn(header))
                    column.shapes[shape] = None
                    if key != used or value == "":
                        column.list_step = column.list_step or (*used, FIRST)[len(key)]
                    column.has_strings |= isinstance(value, Slot)
                    if isinstance(value, str) and value and key == used:
                        column.atoms[value] = None
                        self.cells[shape][key] = value
        self.columns = {key: columns[key] for key in sorted(columns, key=rank)}

    def word_with(self, shape: Structure) -> str:
        return self.lexicon.entries[self.lexicon.shapes[shape][0]].id


class TypeRule(NamedTuple):
    """A line of [types]: the rows with these cells have this type, or none if it is empty."""

    cells: RowAtoms
    type: str
    place: Place


class ColumnMapping:
    """A mapping file, read and checked against a table and a grammar."""

    def __init__(self, source: Source, table: WordTable, grammar: Grammar) -> None:
        self._source, self._table, self._grammar = source, table, grammar
        self._headers = {_path(column.header): key for key, column in table.columns.items()}
        self.warnings: dict[str, Problem] = {}
        """One for each header that the table lacks."""
        self._data = data = read_toml(source, "the mapping")
        if data.get("version") != VERSION:
            raise self._error(f"a mapping must say 'version = {VERSION}'", "version")
        for key in sorted(data.keys() - {"version", "gloss", "types", "paths", "values"}):
            raise self._error(f"'{key}' is none of version, gloss, [types], [paths], [values]", key)
        self.rules = [self._rule(key, type_) for key, type_ in self._lines("types")]
        paths = {self._column(key): self._grammar_path(text) for key, text in self._lines("paths")}
        self.paths = {column: path for column, path in paths.items() if path}
        """The path in the grammar that each column feeds."""
        self.values = {
            (self._column(".".join(header)), atom): self._name(name)
            for (*header, atom), name in self._flat(self._section("values"))
        }
        if not isinstance(gloss := data.get("gloss", ""), str):
            raise self._error("expected the name of a column, in quotes", "gloss")
        self.gloss = self._column(gloss) if gloss else None
        used = {self.gloss, *paths, *(column for rule in self.rules for column in rule.cells)}
        for path, column in table.columns.items():
            if path not in used:
                cause = f"nothing is said of the column '{column.header}'"
                raise self._error(f'{cause}; give it a path, or "" to leave it out', "[paths]")

    def place(self, text: str) -> Place:
        """The first use of a text outside comments."""
        word = rf"(?<![\w-]){re.escape(text)}(?![\w-])"
        found = re.search(rf"^[^#\n]*?({word})", self._source.text, re.MULTILINE | re.IGNORECASE)
        return self._source.place(found.start(1) if found else 0)

    def type_for(self, cells: RowAtoms, word: str) -> TypeRule:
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

    def _error(self, cause: str, text: str) -> InputError:
        return InputError(cause, self.place(text))

    def _section(self, name: str) -> dict[str, Any]:
        table = self._data.get(name, {})
        if not isinstance(table, dict):
            raise self._error(f"expected a table [{name}]", name)
        return table

    def _lines(self, name: str) -> Iterator[tuple[str, str]]:
        return ((".".join(keys), text) for keys, text in self._flat(self._section(name)))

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
            close = did_you_mean(header, (c.header for c in self._table.columns.values()))
            message = f"the sheet has no values in a column '{header}'{close}"
            self.warnings[header] = Problem(message, self.place(header), "warning")
        return self._headers.get(_path(header), _path(header))

    def _rule(self, key: str, type_: str) -> TypeRule:
        types = self._grammar.written.types
        if type_ and type_.lower() not in types:
            close = did_you_mean(type_.lower(), types)
            raise self._error(f"the grammar has no type '{type_}'{close}", type_)
        cells = {}
        for cell in re.split(r",(?=[^,=]+=)", key) if key.strip() != ANY_ROW else ():
            header, _, value = cell.partition("=")
            if not value.strip():
                raise self._error(f'expected "column=value, column=value" or "{ANY_ROW}"', key)
            cells[self._column(header.strip())] = value.strip()
        return TypeRule(cells, type_.lower(), self.place(f'"{key}"'))

    def _grammar_path(self, text: str) -> Path:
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


def _path(text: str) -> Path:
    return tuple(feature_name(" ".join(step.split())) for step in re.split(r"[.|]", text))
