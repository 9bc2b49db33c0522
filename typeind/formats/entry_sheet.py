"""A grammar's entries as a sheet to edit, and back to TDL.

Each row has an entry as it is written: its id, its type, and what it states itself.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, islice
from typing import NamedTuple

from typeind.core import (
    Description,
    Grammar,
    Layout,
    Lexicon,
    Path,
    Writer,
    WrittenGrammar,
    is_name,
    quote,
    trim,
)
from typeind.errors import InputError, Problem, Source
from typeind.formats.avm import AvmNotation
from typeind.formats.grid import Column, Grid, find_table
from typeind.formats.options import Written
from typeind.formats.paths import ID, header_path
from typeind.formats.table_writer import SEPARATORS, RowCutter, ShapeCell, inert, write_columns
from typeind.tdl import TDL_SCANNER, BodyParser, read_grammar_texts, scan

_TYPE = ("TYPE",)
_STRING_MARK, _WORDS_MARK = "string", "words"
"""In brackets after a header: the cells are one string, or a list of strings, without quotes."""

_ONLY_STRINGS = re.compile(r"< (?:\0, )*\0 >")

_Filled = tuple[ShapeCell, Sequence[str]]

_MOST_ERRORS = 50
_MARKED_HEADER = re.compile(rf"(.*?) ?(?:\(({_STRING_MARK}|{_WORDS_MARK})\))?", re.IGNORECASE)
_DRAFT = "<sheet>"


class CheckedLexicon(NamedTuple):
    tdl: str
    entries: int
    warnings: tuple[Problem, ...]


class _Conjunct(NamedTuple):
    column: Column
    tdl: str


def write_entry_sheet(grammar: Grammar, lexicon: Lexicon, format_: str) -> Written:
    """A row for each entry of `lexicon`, which has all or some of the grammar's entries."""
    entries = [grammar.written.entries[entry.id.lower()] for entry in lexicon]
    notation = AvmNotation(grammar.lexicon, Writer(grammar.settings.lists))
    cutter = RowCutter(notation, reserved=(*ID, *_TYPE), keeps_bare_paths=True)
    bodies: dict[int, Description] = {id(entry.description): entry.description for entry in entries}
    cut = {key: cutter.cut(body) for key, body in bodies.items()}
    filled: dict[Path, dict[int, _Filled]] = {(): {}}
    for row, entry in enumerate(entries):
        for path, cell in cut[id(entry.description)].items():
            filled.setdefault(path, {})[row] = cell, entry.strings
    columns = [Column(0, "id", [entry.name for entry in entries])]
    for path in sorted(filled, key=lambda path: (bool(path), -len(filled[path]))):
        mark = _mark(filled[path].values())
        header = (".".join(path) or "type") + (f" ({mark})" if mark else "")
        own = filled[path]
        cells = [_text(mark, *own[row]) if row in own else "" for row in range(len(entries))]
        columns.append(Column(0, header, cells))
    if format_ in SEPARATORS:
        columns = [Column(0, inert(c.header), list(map(inert, c.cells))) for c in columns]
    notes = (
        ["the comments and docstrings of the lexicon are left out"] if _has_remarks(grammar) else []
    )
    content = write_columns(columns, format_)
    if isinstance(content, str) and not content.isascii():
        # The mark tells spreadsheets the encoding, and overrules one given for the grammar.
        content = "\ufeff" + content
    return Written(content, tuple(notes))


def sheet_to_tdl(grid: Grid, grammar: WrittenGrammar) -> CheckedLexicon:
    """The sheet's rows as TDL entries. Raises `InputError` with the cells that do not fit."""
    sheet = _EntrySheet(grid, grammar)
    _raise_any(sheet.bad_headers())
    _raise_any(sheet.malformed_cells())
    names = sheet.ids.cells
    bodies = [sheet.conjuncts(row) for row in range(len(names))]
    checked, problems = _check(grammar, list(zip(names, bodies, strict=True)))
    failed = [row for row in sorted(problems) if _errors(problems[row])]
    _raise_any(sheet.blame(failed[: _MOST_ERRORS + 1], bodies))
    warnings = [
        sheet.problem(problem.message, row, sheet.ids, problem)
        for row in sorted(problems)
        for problem in problems[row]
    ]
    writer = Writer(grammar.settings.lists)
    layouts: dict[int, Layout] = {}
    definitions = []
    for entry in checked.entries.values():
        if (key := id(entry.description)) not in layouts:
            layouts[key] = writer.body(entry.description)
        definitions.append(f"{entry.name} :={layouts[key].fill(entry.strings)}\n")
    return CheckedLexicon("\n".join(definitions), len(names), (*sheet.table.warnings, *warnings))


def _has_remarks(grammar: Grammar) -> bool:
    entries = grammar.written.entries.values()
    texts = (source.text for source in {entry.source for entry in entries})
    return any(";" in text or "#|" in text or '"""' in text for text in texts)


def _mark(cells: Iterable[_Filled]) -> str:
    forms = {"\0".join(cell.layout.pieces) for cell, _ in cells}
    if forms == {"\0"}:
        return _STRING_MARK
    return _WORDS_MARK if forms and all(map(_ONLY_STRINGS.fullmatch, forms)) else ""


def _text(mark: str, cell: ShapeCell, strings: Sequence[str]) -> str:
    """Strings lose their quotes where the reader gives them back."""
    texts = [strings[slot] for slot in cell.layout.slots]
    plain, tdl = " ".join(texts), cell.layout.fill(strings)
    return plain if mark and plain and plain == trim(plain) and _as_tdl(plain, mark) == tdl else tdl


def _is_tdl(cell: str, mark: str) -> bool:
    """Under a mark, a cell is still TDL if it begins as such a value does in TDL."""
    return not mark or cell.startswith("<" if mark == _WORDS_MARK else ('"', "^"))


def _as_tdl(cell: str, mark: str) -> str:
    """The value that a cell stands for.

    >>> print(_as_tdl("ad hoc", _WORDS_MARK), _as_tdl("ad hoc", _STRING_MARK))
    < "ad", "hoc" > "ad hoc"
    """
    if _is_tdl(cell, mark):
        return cell
    return quote(cell) if mark == _STRING_MARK else f"< {', '.join(map(quote, cell.split()))} >"


def _raise_any(problems: Iterator[Problem]) -> None:
    if first := list(islice(problems, _MOST_ERRORS)):
        more = next(problems, None)
        raise InputError([*first, Problem("there are more errors", more.place)] if more else first)


def _errors(problems: Sequence[Problem]) -> list[Problem]:
    return [problem for problem in problems if problem.severity == "error"]


def _check(
    grammar: WrittenGrammar, entries: Sequence[tuple[str, Sequence[_Conjunct]]]
) -> tuple[WrittenGrammar, dict[int, list[Problem]]]:
    """The grammar with these entries in place of its own, and the problems of each."""
    texts = [f"{name} := {' & '.join(part.tdl for part in body)}.\n" for name, body in entries]
    first_lines = list(accumulate((text.count("\n") for text in texts), initial=1))
    draft = read_grammar_texts(Source("", ""), Source(_DRAFT, "".join(texts)), grammar.settings)
    problems = [*grammar.problems, *draft.problems]
    draft = replace(draft, types=grammar.types, problems=problems, engine=grammar.engine)
    by_entry: dict[int, list[Problem]] = {}
    elsewhere = []
    for problem in Grammar(draft).problems:
        if problem.place and problem.place.file == _DRAFT:
            entry = bisect_right(first_lines, problem.place.line) - 1
            by_entry.setdefault(entry, []).append(problem)
        else:
            elsewhere.append(problem)
    if errors := _errors(elsewhere):
        raise InputError(errors)
    return draft, by_entry


class _EntrySheet:
    def __init__(self, grid: Grid, grammar: WrittenGrammar) -> None:
        self.table = find_table(grid)
        self.grammar = grammar
        self.parser = BodyParser(grammar.settings.lists)
        self.syntax_error = cache(self._syntax_error)
        self.paths: dict[int, tuple[Path, str]] = {}
        """The path and the mark of each column, by its position."""
        for column in self.table.columns:
            marked = _MARKED_HEADER.fullmatch(column.header)
            name, mark = marked.groups("") if marked else (column.header, "")
            self.paths[column.position] = header_path(name), mark.lower()
        self.ids, self.types = self._column(ID), self._column(_TYPE)
        self.values = [c for c in self.table.columns if c is not self.ids and c is not self.types]

    def _column(self, path: Path) -> Column:
        for column in self.table.columns:
            if self.paths[column.position] == (path, ""):
                return column
        raise InputError(
            f"the sheet needs a column '{path[0].lower()}'; "
            "`convert(compact=True)` writes such sheets",
            self.table.header_place(self.table.columns[0]),
        )

    def problem(self, cause: str, row: int, column: Column, like: Problem | None = None) -> Problem:
        where = f"row {self.table.entry_rows[row] + 1}, column '{column.header}'"
        severity = like.severity if like else "error"
        return Problem(f"{where}: {cause}", self.table.place(row, column), severity)

    def bad_headers(self) -> Iterator[Problem]:
        for column in self.values:
            path, _ = self.paths[column.position]
            if not path or not all(map(is_name, path)):
                cause = f"'{column.header}' is no path of features, such as SYNSEM.LOCAL"
                yield Problem(cause, self.table.header_place(column))

    def malformed_cells(self) -> Iterator[Problem]:
        first_rows: dict[str, int] = {}
        for row, name in enumerate(self.ids.cells):
            if not is_name(name) or self.syntax_error(f"x & {name}"):
                cause = f"'{name}' cannot be an id in TDL" if name else "the id is missing"
                yield self.problem(cause, row, self.ids)
            elif (first := first_rows.setdefault(name.lower(), row)) != row:
                cause = f"row {self.table.entry_rows[first] + 1} has the id '{name}' too"
                yield self.problem(f"{cause}; case does not count", row, self.ids)
            if not self.types.cells[row]:
                yield self.problem("the type is missing", row, self.types)
            for column in (self.types, *self.values):
                cell, (_, mark) = column.cells[row], self.paths[column.position]
                if cell and _is_tdl(cell, mark) and (cause := self.syntax_error(cell)):
                    yield self.problem(cause, row, column)

    def _syntax_error(self, cell: str) -> str:
        """Only a whole value may go into an entry: `a ], F [ b` would fit there too."""
        try:
            statement, *others = scan(Source(_DRAFT, f"x := x & {cell} & x."), TDL_SCANNER)
            description = self.parser.parse(statement).description
        except InputError as error:
            return "this is not TDL: " + error.problems[0].message.removeprefix("in 'x': ")
        is_whole = not others and statement.body.endswith("& x.") and description[-1] == "x"
        return "" if is_whole else "this is not one TDL value"

    def conjuncts(self, row: int) -> list[_Conjunct]:
        conjuncts = [_Conjunct(self.types, self.types.cells[row])]
        for column in self.values:
            if value := column.cells[row]:
                path, mark = self.paths[column.position]
                conjuncts.append(_Conjunct(column, f"[ {'.'.join(path)} {_as_tdl(value, mark)} ]"))
        return conjuncts

    def blame(self, rows: list[int], bodies: list[list[_Conjunct]]) -> Iterator[Problem]:
        """The culprit is the first cell of a row that fails together with those before it."""
        if not rows:
            return
        trials = [(row, bodies[row][: n + 1]) for row in rows for n in range(len(bodies[row]))]
        named = [(f"trial-{number}-", body) for number, (_, body) in enumerate(trials)]
        _, problems = _check(self.grammar, named)
        blamed = set()
        for number, (row, body) in enumerate(trials):
            errors = _errors(problems.get(number, ()))
            if errors and row not in blamed:
                blamed.add(row)
                cause = errors[0].message.replace(named[number][0], self.ids.cells[row])
                yield self.problem(cause, row, body[-1].column)
        for row in (row for row in rows if row not in blamed):
            yield self.problem("the entry does not fit the grammar", row, self.ids)
