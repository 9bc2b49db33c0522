"""From an edited sheet of entries back to TDL that fits its grammar."""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import accumulate, islice
from typing import NamedTuple

from typeind.core import Grammar, Layout, Path, Writer, WrittenGrammar, is_name
from typeind.errors import InputError, Problem, Source
from typeind.formats.entry_sheet import STRING_MARK, TYPE, WORDS_MARK, as_tdl, is_tdl
from typeind.formats.grid import Column, Grid, find_table
from typeind.formats.headers import ID, header_path
from typeind.tdl import TDL_PIECES, BodyParser, read_texts, split

_MOST_ERRORS = 50
_MARKED = re.compile(rf"(.*?) ?(?:\(({STRING_MARK}|{WORDS_MARK})\))?", re.IGNORECASE)
_DRAFT = "<sheet>"


class CheckedLexicon(NamedTuple):
    tdl: str
    entries: int
    warnings: tuple[Problem, ...]


class _Conjunct(NamedTuple):
    column: Column
    tdl: str


def sheet_to_tdl(grid: Grid, grammar: WrittenGrammar) -> CheckedLexicon:
    """The sheet's rows as TDL entries. Raises `InputError` with the cells that do not fit."""
    sheet = _Sheet(grid, grammar)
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
    draft = read_texts(Source("", ""), Source(_DRAFT, "".join(texts)), grammar.settings)
    draft = replace(draft, types=grammar.types, problems=[*grammar.problems, *draft.problems])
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


class _Sheet:
    def __init__(self, grid: Grid, grammar: WrittenGrammar) -> None:
        self.table = find_table(grid)
        self.grammar = grammar
        self.parser = BodyParser(grammar.settings.lists)
        self.syntax_error = cache(self._syntax_error)
        self.paths: dict[int, tuple[Path, str]] = {}
        """The path and the mark of each column, by its position."""
        for column in self.table.columns:
            marked = _MARKED.fullmatch(column.header)
            name, mark = marked.groups("") if marked else (column.header, "")
            self.paths[column.position] = header_path(name), mark.lower()
        self.ids, self.types = self._column(ID), self._column(TYPE)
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
                if cell and is_tdl(cell, mark) and (cause := self.syntax_error(cell)):
                    yield self.problem(cause, row, column)

    def _syntax_error(self, cell: str) -> str:
        """Only a whole value may go into an entry: `a ], F [ b` would fit there too."""
        try:
            statement, *others = split(Source(_DRAFT, f"x := x & {cell} & x."), TDL_PIECES)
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
                conjuncts.append(_Conjunct(column, f"[ {'.'.join(path)} {as_tdl(value, mark)} ]"))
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
