"""Sort the statements of a grammar's files into types, entries and rules.

A script or `:begin` says what a file holds. Where nothing does, `conventions.py` decides.
"""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Literal, NamedTuple

from typeind.core import BYTE_ORDER_MARKS, UNDECODED, Regex
from typeind.errors import InputError, Problem, Source
from typeind.tdl.plan import (
    CONFIG,
    INCLUDE_LIMIT,
    INSTANCES,
    TRIGGERS,
    TYPES,
    UNKNOWN,
    LoadPlan,
    PlannedFile,
    declared_encoding,
    included_file,
    is_rule,
    read_grammar_file,
)
from typeind.tdl.scanner import (
    DEFINING,
    LKB_SCANNER,
    TDL_SCANNER,
    TdlStatement,
    nested_comments,
    scan,
)

_ENVIRONMENT = re.compile(r":\s*(type|instance|config)(?:\s*:status\s+([\w-]+))?\s*\.", re.I)


class TdlSection(NamedTuple):
    """Definitions of one status that follow each other in a file."""

    status: str
    statements: list[TdlStatement]


class SectionReader:
    """Reads the files of a plan, following `:include`, `:begin` and `:end`."""

    def __init__(self, plan: LoadPlan, with_rules: bool, may_lack_rules: bool) -> None:
        self.missing: list[PlannedFile] = []
        self._may_lack_rules = may_lack_rules
        self.sections: list[TdlSection] = []
        self.problems = list(plan.problems)
        self.files: list[Path] = []
        self.sources: list[Source] = []
        self.lacks_types = False
        self.garbled: set[str] = set()
        self._plan = plan
        self._pieces = LKB_SCANNER if plan.is_for_lkb else TDL_SCANNER
        self._with_rules = with_rules
        self._open: list[Path] = []
        self._read: set[tuple[Path, str]] = set()
        self._warned: set[tuple[str, str]] = set()
        for file in plan.files:
            if self._is_wanted(file.status):
                self.read(file)
        # Only a generator needs trigger rules, and the engines go on without their file.
        if with_rules and (triggers := plan.parameters.get("trigger-rules")):
            for name in filter(os.path.lexists, triggers.words):
                self.read(PlannedFile(Path(name), TRIGGERS, triggers.place))

    def _is_wanted(self, status: str) -> bool:
        return self._with_rules or not is_rule(status)

    def read(self, file: PlannedFile) -> None:
        if self._may_lack_rules and is_rule(file.status) and not os.path.lexists(file.path):
            self.missing.append(file)
            return
        try:
            self._read_file(file)
        except InputError as error:
            self.problems += error.problems
            self.lacks_types |= file.status in (TYPES, UNKNOWN)

    def _read_file(self, file: PlannedFile) -> None:
        if "\0" in str(file.path):
            raise InputError("the name of a file cannot have a zero byte", file.named_at)
        identity = Path(os.path.realpath(file.path))  # `resolve` raises at a loop of links.
        if identity in self._open:
            raise InputError(f"{file.path} includes itself", file.named_at)
        if len(self._open) >= INCLUDE_LIMIT:
            raise InputError(f"includes nest more than {INCLUDE_LIMIT} deep", file.named_at)
        if (identity, file.status) in self._read:
            self.problems.append(Problem(f"{file.path} is loaded twice", file.named_at, "warning"))
            return
        source = read_grammar_file(file.path, self._plan.encoding, file.named_at)
        self._read.add((identity, file.status))
        self.files.append(file.path)
        if self._plan.is_for_lkb and _has_byte_order_mark(file.path):
            self._warn_for_lkb("a byte-order mark", source, 0)
        self.sources.append(source)
        self._open.append(identity)
        try:
            self._judge_comments(source)
            self._sort(self._decoded(source), file)
        finally:
            self._open.pop()

    def _judge_comments(self, source: Source) -> None:
        for offset, is_balanced in nested_comments(source.text, self._pieces):
            if is_balanced:
                message = "the LKB ends this comment at the first '|#'; only ACE nests them"
            else:
                message = "this comment has a '#|' in it, so for ACE it does not end at its '|#'"
            is_fault = self._plan.engine == "ace" and not is_balanced
            severity: Literal["error", "warning"] = "error" if is_fault else "warning"
            self.problems.append(Problem(message, source.place(offset), severity))

    def _decoded(self, source: Source) -> Iterable[TdlStatement]:
        if "\0" in source.text:
            raise InputError([self._undecoded(source, source.text.index("\0"))])
        statements = scan(source, self._pieces)
        if not UNDECODED.search(source.text):
            return statements
        kept = list(statements)
        for statement in kept:
            if UNDECODED.search("".join([statement.name, statement.body, *statement.strings])):
                byte = UNDECODED.search(source.text, statement.start)
                offset = byte.start() if byte else statement.start
                self.problems.append(self._undecoded(source, offset))
                break
        return kept

    def _undecoded(self, source: Source, offset: int) -> Problem:
        encoding = declared_encoding(
            source.text[:200].encode(errors="replace"), self._plan.encoding
        )
        sign = ", since it has a zero byte" if source.text[offset] == "\0" else ""
        return Problem(
            f"the file is not in {encoding}{sign}: name its encoding with `encoding` (such as "
            "latin-1), or in a '; coding:' first line",
            source.place(offset),
        )

    def _sort(self, statements: Iterable[TdlStatement], file: PlannedFile) -> None:
        environments: list[tuple[str, TdlStatement]] = []
        run: list[TdlStatement] | None = None
        for statement in statements:
            if run is not None and statement.operator in DEFINING:
                run.append(statement)
                continue
            status = environments[-1][0] if environments else file.status
            run = None
            if status == CONFIG and statement.operator not in (":begin", ":end"):
                continue  # the plan has the settings already
            if statement.operator in DEFINING:
                run = [statement]
                if self._is_wanted(status):
                    self.sections.append(TdlSection(status, run))
            elif not statement.operator:
                statement.start = statement.first_word(self._pieces)
                self._error("expected a definition such as 'name := parent.'", statement)
            else:
                self._warn_for_lkb(f"'{statement.operator}'", statement.source, statement.start)
                if statement.operator == ":include":
                    self._include(statement, status)
                elif not self._plan.is_for_lkb:  # a script has already said what each file holds
                    self._switch(statement, status, environments)
        for _, statement in environments:
            self._error("this ':begin' has no ':end'", statement)

    def _include(self, statement: TdlStatement, status: str) -> None:
        try:
            path = included_file(statement)
        except InputError as error:
            self._error(error.problems[0].message, statement)
            self.lacks_types = True
        else:
            if self._is_wanted(status):
                self.read(PlannedFile(path, status, statement.place))

    def _switch(
        self, statement: TdlStatement, outer: str, environments: list[tuple[str, TdlStatement]]
    ) -> None:
        named = _ENVIRONMENT.fullmatch(statement.body)
        is_type = "type" in (named[1] if named else statement.body).lower()
        if not named:
            self._error(f"expected '{statement.operator} :type.' or ':instance.'", statement)
        if statement.operator == ":begin":
            status = INSTANCES if outer in (TYPES, UNKNOWN, CONFIG) else outer
            status = CONFIG if named and named[1].lower() == CONFIG else status
            status = (named[2] or status).lower() if named else status
            environments.append((TYPES if is_type else status, statement))
        elif not environments:
            self._error("this ':end' has no ':begin'", statement)
        elif (environments.pop()[0] == TYPES) != is_type and named:
            self._error("this ':end' does not match its ':begin'", statement)

    def warn_of_patterns(self, section: TdlSection) -> None:
        if self._plan.is_for_lkb and "^" in section.statements[0].source.text:
            for statement in section.statements:
                if any(isinstance(text, Regex) for text in statement.strings):
                    self._warn_for_lkb("a ^pattern$", statement.source, statement.start)

    def _warn_for_lkb(self, what: str, source: Source, offset: int) -> None:
        if self._plan.is_for_lkb and (what, source.name) not in self._warned:
            self._warned.add((what, source.name))
            message = f"the LKB cannot read {what}"
            self.problems.append(Problem(message, source.place(offset), "warning"))

    def _error(self, message: str, statement: TdlStatement) -> None:
        self.problems.append(Problem(message, statement.place))
        self.garbled |= statement.words()


def _has_byte_order_mark(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4).startswith(tuple(BYTE_ORDER_MARKS))
