"""Parse statements into definitions, and enter them in a grammar: redefinitions and addenda too."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import replace

from typeind.core import NAME, Definition, Description, Regex, WrittenGrammar, is_name, tracked
from typeind.errors import InputError, Problem
from typeind.tdl.parser import BodyParser
from typeind.tdl.plan import ENTRIES, INSTANCES, TYPES
from typeind.tdl.scanner import TdlStatement
from typeind.tdl.sections import TdlSection

_EMPTY_CONJUNCT = re.compile(r"&\s*\[\s*\]\s*\.\Z")
_QUICK_CHECK = re.compile(r"qc_(?:unif|subs|paths)", re.I)
"""Instances in which PET and ACE keep a list of paths. They are not meant to be well-typed."""
_PARENTS = re.compile(rf"(?:{NAME.pattern}\s*&\s*)*{NAME.pattern}")
_ALL_PARENTS = re.compile(rf"{_PARENTS.pattern}\s*+(?:&?\s*\[|\.|\Z)")
_OLD_DOCSTRING = re.compile(
    rf'(?P<parents>{_PARENTS.pattern})\s*+&?\s*""\s*+&?\s*(?=[\[.])|""\s*+&?\s*(?=[\[.])'
)


def define(written: WrittenGrammar, sections: Iterable[TdlSection]) -> WrittenGrammar:
    """Adds the definitions of the sections, and their problems, to the grammar."""
    reader = _DefinitionReader(written)
    for status, statements in sections:
        for statement in tracked(statements, "definitions read"):
            if not statement.name or not is_name(statement.name):
                found = f", not '{statement.name}'" if statement.name else ""
                reader.error(f"a name must stand before '{statement.operator}'{found}", statement)
                written.garbled |= statement.words()
            elif status == TYPES:
                reader.add_type(statement)
            elif status != INSTANCES or not _QUICK_CHECK.match(statement.name):
                reader.add_instance(statement, status)
    return written


class _DefinitionReader:
    """Parses statements, and enters them in a grammar with whatever is wrong with them."""

    def __init__(self, written: WrittenGrammar) -> None:
        self.written = written
        self.parser = BodyParser(written.settings.lists)
        self.stray_addenda: dict[str, list[Definition]] = {}

    def add_type(self, statement: TdlStatement) -> None:
        if statement.strings:
            statement = self.without_old_docstring(statement)
        definition, name = self.definition(statement), statement.name.lower()
        parts = self.written.types.get(name)
        if statement.operator == ":+":
            if name == self.written.settings.top:
                if definition.description:
                    self.error(f"'{name}' is the top type and can take only a docstring", statement)
                return
            if parts:
                parts.append(definition)
                return
            if not self.written.lacks_types and name not in self.written.garbled:
                self.error(f"the addendum to '{name}' comes before any definition of it", statement)
            self.stray_addenda.setdefault(name, []).append(definition)
            return
        if parts:
            self.warn_of_redefinition(parts[0], statement)
            self.written.replaced.append((parts[0], definition))
        if (
            _EMPTY_CONJUNCT.search(statement.body)
            and self.written.settings.top not in statement.body
        ):
            self.warn(f"'{name}' ends in '& [ ]', which the LKB takes for a redundancy", statement)
        self.written.types[name] = [definition, *self.stray_addenda.pop(name, ())]

    def without_old_docstring(self, statement: TdlStatement) -> TdlStatement:
        """The classic LKB takes a plain string after a type's parents for its documentation."""
        found = _OLD_DOCSTRING.match(statement.body)
        text, *strings = statement.strings
        if (
            not found
            or isinstance(text, Regex)
            or not (found["parents"] or statement.operator == ":+")
        ):
            return statement
        self.warn(
            f"'{statement.name}' has a docstring in plain quotes, which LKB-FOS refuses", statement
        )
        parents, rest = found["parents"] or "", statement.body[found.end() :]
        body = f"{parents} & {rest}" if parents and rest[0] == "[" else parents + rest
        docstrings = (*statement.docstrings, text)
        return replace(statement, body=body, strings=strings, docstrings=docstrings)

    def add_instance(self, statement: TdlStatement, status: str) -> None:
        name = statement.name.lower()
        definitions = self.written.entries
        if status != ENTRIES:
            definitions = self.written.instances.setdefault(status, {})
        if statement.operator != ":+":
            definition = self.definition(statement)
            if name in definitions:
                self.warn_of_redefinition(definitions[name], statement)
                self.written.replaced.append((definitions[name], definition))
            definitions[name] = definition
        elif self.written.engine != "ace":
            self.error(f"'{statement.name}' is no type, so it cannot take an addendum", statement)
        elif name in definitions:
            self.warn(f"'{statement.name}' is no type, so the LKB refuses its addendum", statement)
            definitions[name] = definitions[name].with_addendum(self.definition(statement))
        elif name not in self.written.garbled:
            self.error(f"the addendum to '{name}' comes before any definition of it", statement)

    def definition(self, statement: TdlStatement) -> Definition:
        is_malformed = False
        try:
            description, quirks, _ = self.parser.parse(statement)
        except InputError as error:
            self.written.problems += error.problems
            self.written.garbled |= statement.words()
            description, quirks, is_malformed = _salvage(statement.body), (), True
        for quirk in quirks:
            self.warn(f"'{statement.name}' has {quirk}, which the LKB refuses", statement)
        return Definition(
            statement.name,
            description,
            statement.strings,
            statement.source,
            statement.start,
            statement.end,
            statement.docstrings,
            is_malformed,
            lacks_parents=is_malformed and not _ALL_PARENTS.match(statement.body),
        )

    def warn_of_redefinition(self, first: Definition, statement: TdlStatement) -> None:
        message = f"'{statement.name}' is defined again; this replaces the one at {first.place}"
        self.warn(message, statement)

    def warn(self, message: str, statement: TdlStatement) -> None:
        self.written.problems.append(Problem(message, statement.place, "warning"))

    def error(self, message: str, statement: TdlStatement) -> None:
        self.written.problems.append(Problem(message, statement.place))


def _salvage(body: str) -> Description:
    """The parents that a malformed type starts with."""
    parents = _PARENTS.match(body.lower())
    return [*NAME.findall(parents[0])] if parents else []
