"""Read a file of untyped feature structures."""

from __future__ import annotations

from functools import cache

from typeind.core import (
    Description,
    Lexicon,
    LexiconBuilder,
    Mark,
    Structure,
    is_name,
    normalise,
    structure_of,
    tracked,
)
from typeind.errors import InputError, Problem, Source, UnificationError, UsageError
from typeind.tdl.parser import BodyParser
from typeind.tdl.printed import unsupported_sign
from typeind.tdl.scanner import AVM_SCANNER, TdlStatement, decode_name, scan

_MOST_ERRORS = 100
_CURLY_QUOTES = "“„"


def read_avms(*sources: Source) -> Lexicon:
    """The entries of AVM files, in TDL's style or the papers'. Raises `InputError`.

    >>> read_avms(Source("example", "Uther -> [CAT: np]  sleeps := [ CAT vp ]."))
    <Lexicon of 2 entries>
    """
    reader = _EntryReader()
    entries = reader.builder.entries
    problems: list[Problem] = []
    for source in sources:
        before = len(entries) + len(problems)
        try:
            for statement in tracked(scan(source, AVM_SCANNER), "entries read"):
                if len(problems) >= _MOST_ERRORS:
                    break
                try:
                    reader.add(statement)
                except InputError as error:
                    problems += error.problems
        except InputError as error:
            problems += error.problems
        if len(entries) + len(problems) == before and len(problems) < _MOST_ERRORS:
            problems.append(Problem("the file has no entries", source.place(0)))
    if problems:
        raise InputError(problems)
    return reader.builder.lexicon(None, reader.parser.spellings, reader.warnings)


def parse_avm(text: str) -> Structure:
    """The structure that some AVM text describes.

    Args:
        text: One value, in TDL's style or the papers', without a name before it.

    Raises:
        InputError: If the text is malformed or contradicts itself.

    >>> parse_avm('[ STEM < "dog" >, HEAD noun & [ AGR.NUM sg ] ]')["HEAD.AGR.NUM"]
    'sg'
    """
    if not isinstance(text, str):
        raise UsageError(f"expected the text of an AVM, but got {type(text).__name__}")
    try:
        description, strings, _ = parse_value(normalise(text))
        return structure_of(description, strings)
    except UnificationError as conflict:
        raise InputError(conflict.problems) from None


def parse_value(text: str) -> tuple[Description, tuple[str, ...], tuple[str, ...]]:
    """One value, such as `< det >`: its description, strings and notes. Raises `InputError`."""
    statement, *others = scan(Source("value", f"value := {text}"), AVM_SCANNER)
    if others:
        raise InputError("a value cannot hold a definition", others[0].place)
    body = _value_parser().parse(statement)
    return body.description, tuple(statement.strings), body.notes


@cache
def _value_parser() -> BodyParser:
    return BodyParser()


class _EntryReader:
    def __init__(self) -> None:
        self.parser = BodyParser()
        self.builder: LexiconBuilder[TdlStatement] = LexiconBuilder(
            lambda statement: self.parser.parse(statement).description
        )
        self.defined: dict[str, tuple[Source, int]] = {}
        self.atoms: set[str] = set()
        self.noted: set[str] = set()
        self.first_spelling: dict[str, tuple[str, TdlStatement]] = {}
        self.warnings: list[Problem] = []

    def add(self, statement: TdlStatement) -> None:
        name, builder = self._name(statement), self.builder
        known_shapes = len(builder.shapes)
        try:
            builder.add(name, statement, statement.strings, key=statement.body)
        except UnificationError as conflict:
            raise InputError(f"in '{statement.name}': {conflict}", statement.place) from None
        if len(builder.shapes) > known_shapes:
            self._warn_of_atoms(builder.entries[-1].shape, statement)
        for note in self.parser.parse(statement).notes:
            if note not in self.noted:
                self.noted.add(note)
                self.warnings.append(Problem(note, statement.place, "note"))

    def _name(self, statement: TdlStatement) -> str:
        if not statement.operator:
            raise InputError(
                "expected an entry such as 'name := [ ... ].' or 'name -> [ ... ]'; "
                "a comment starts with ';'",
                statement.source.place(statement.first_word(AVM_SCANNER)),
            )
        if not statement.name:
            raise InputError(f"an id must stand before '{statement.operator}'", statement.place)
        if not is_name(statement.name):
            raise InputError(
                f"'{statement.name}' is no id: put a backslash before punctuation", statement.place
            )
        name = decode_name(statement.name)
        if name in self.defined:
            source, start = self.defined[name]
            cause = f"duplicate id '{name}': it is first used at {source.place(start)}"
            raise InputError(cause, statement.place)
        self.defined[name] = statement.source, statement.start
        return name

    def _warn_of_atoms(self, shape: Structure, statement: TdlStatement) -> None:
        for atom in dict.fromkeys(shape.labels):
            if atom is None or isinstance(atom, Mark) or atom in self.atoms:
                continue
            other, there = self.first_spelling.setdefault(atom.lower(), (atom, statement))
            self.atoms.add(atom)
            if atom[0] in _CURLY_QUOTES:
                message = f"{atom} is read as an atom; a string needs straight quotes"
                self.warnings.append(Problem(message, statement.place, "warning"))
            if advice := unsupported_sign(atom):
                message = f"{atom} is read as one atom: {advice}"
                self.warnings.append(Problem(message, statement.place, "warning"))
            if other != atom:
                message = (
                    f"'{atom}' and '{other}' (line {there.place.line}) differ only in letter "
                    "case; they stay two values"
                )
                self.warnings.append(Problem(message, statement.place, "warning"))
