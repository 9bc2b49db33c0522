"""Parse the body of a definition, with Lark.

There is one grammar, in the `.lark` files, and a builder has a method for each of its rules. The
builder here makes descriptions; that of `spans.py` keeps the place of each statement in the text.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from typing import Any, NamedTuple

from lark.exceptions import UnexpectedCharacters, UnexpectedInput, UnexpectedToken

from typeind.core import (
    NAME,
    QUALIFIER,
    Default,
    Description,
    ListNotation,
    Slot,
    Tag,
    feature_name,
    nest,
    terms_of,
)
from typeind.errors import InputError, Problem
from typeind.tdl.driver import BodyBuilder, Children, LarkDriver
from typeind.tdl.printed import advice_at, find_ambiguity
from typeind.tdl.scanner import AVM_SCANNER, TDL_SCANNER, TdlStatement, aligned, decode_name

_FAULTY_START = re.compile(rf"\.[^\S\n]*+\n\s*+({NAME.pattern}+)\s*+([:=](?:[ \t]*+[:=<+])?)")
_DESCRIBED = {
    "NAME": "a name",
    "TAG": "a tag",
    "STRING": "a string",
    "OPEN": "'<'",
    "CLOSE": "'>'",
    "IS": "':'",
    "$END": "the end of the definition",
}


class ParsedBody(NamedTuple):
    description: Description
    quirks: tuple[str, ...]
    """What has one clear meaning, though the LKB would refuse it."""
    notes: tuple[str, ...] = ()
    """How notations were read that TDL does not have."""


class _DescriptionBuilder(BodyBuilder):
    """Makes a description, and notes what the LKB would refuse."""

    def __init__(self, lists: ListNotation, spell: Callable[[str], str]) -> None:
        self.lists = lists
        self.spell = cache(spell)
        self.spellings: dict[str, str] = {}
        self.feature = cache(self._feature)
        self.tag_of = cache(lambda word: Tag(word.strip("#[]").lower()))
        self.begin()

    def _feature(self, word: str) -> str:
        feature = feature_name(decode_name(word))
        self.spellings.setdefault(feature, decode_name(word))
        return feature

    def begin(self) -> None:
        self.strings = self.diff_lists = 0
        self.tag_uses: dict[str, int] = {}
        self.quirks: list[str] = []
        self.notes: dict[str, None] = {}
        self.has_printed_label = False

    first_term = BodyBuilder.same

    def inside(self, children: Children) -> Any:
        return children[1]

    def nothing(self, _: Children) -> Description:
        return []

    empty_avm = nothing

    def conjoin(self, children: Children) -> Any:
        children[0] += children[-1]
        return children[0]

    def name(self, children: Children) -> Description:
        return [self.spell(children[0].value)]

    def tag(self, children: Children) -> Description:
        tag = self.tag_of(children[0].value)
        self.tag_uses[tag.name] = self.tag_uses.get(tag.name, 0) + 1
        return [tag]

    def tagged(self, children: Children) -> Description:
        return [*self.tag(children), *children[1]]

    def label_before(self, children: Children) -> Description:
        self.has_printed_label = True
        return [*self.name(children), *children[-2]]

    def label_inside(self, children: Children) -> Description:
        return self.label_before(children[1:])

    def qualified(self, children: Children) -> Description:
        """`NP[nom]` does not say which feature has the value."""
        self.has_printed_label = True
        self.notes[f"a value without a feature, as in NP[nom], is put under {QUALIFIER}"] = None
        return [*self.name(children), (self.feature(QUALIFIER), self.name(children[2:]))]

    def set(self, children: Children) -> Description:
        self.notes["TDL has no sets, so { a, b } is read as the list < a, b >, in its order"] = None
        return self.lists.chain(children[1] if len(children) > 2 else [], [self.lists.null])

    def string(self, _: Children) -> Description:
        self.strings += 1
        return [Slot(self.strings - 1)]

    def default(self, children: Children) -> Description:
        # A tag does not tie a default to the hard part, so its uses in defaults count apart.
        for term in terms_of(children[-1]):
            if isinstance(term, Tag) and self.tag_uses.get(term.name):
                self.tag_uses[term.name] -= 1
                apart = f"{term.name} in a default"
                self.tag_uses[apart] = self.tag_uses.get(apart, 0) + 1
        return [Default(children[-1], children[-2].value[1:].strip().lower())]

    def conjoin_default(self, children: Children) -> Any:
        return children[0] + self.default(children)

    def path(self, children: Children) -> tuple[str, ...]:
        head = children[0]
        start = head if isinstance(head, tuple) else (self.feature(head.value),)
        return (*start, self.feature(children[2].value))

    def first_pair(self, children: Children) -> Description:
        head = children[0]
        if isinstance(head, tuple):
            return nest(head, children[-1])
        return [(self.feature(head.value), children[-1])]

    def empty_list(self, _: Children) -> Description:
        return [self.lists.null]

    def any_list(self, _: Children) -> Description:
        return [self.lists.open_list]

    def closed_list(self, children: Children) -> Description:
        if len(children) == 4:
            self.trailing_comma(children)
        return self.lists.chain(children[1], [self.lists.null])

    def open_list(self, children: Children) -> Description:
        return self.lists.chain(children[1], [self.lists.open_list])

    def dotted_list(self, children: Children) -> Description:
        return self.lists.chain(children[1], children[3])

    def diff_list(self, children: Children) -> Description:
        if len(children) == 4:
            self.trailing_comma(children)
        self.diff_lists += 1
        end = Tag.numbered(self.diff_lists)
        items = self.lists.chain(children[1] if len(children) > 2 else [], [end])
        return [(self.lists.items, items), (self.lists.last, [end])]

    def trailing_comma(self, children: Children) -> Any:
        self.quirks.append("a trailing comma")
        return children[1]

    def with_comma(self, children: Children) -> Any:
        self.trailing_comma(children)
        return children[0]

    def with_status(self, children: Children) -> Any:
        self.quirks.append("an obsolete 'status:' clause")
        return children[0]


_shared_bodies: ContextVar[dict[ListNotation, dict[str, ParsedBody]] | None] = ContextVar(
    "shared_bodies", default=None
)


@contextmanager
def sharing_parses() -> Iterator[None]:
    """Versions of a grammar that are loaded in here parse a body only once between them."""
    token = _shared_bodies.set({})
    try:
        yield
    finally:
        _shared_bodies.reset(token)


class BodyParser:
    """Parses each distinct body once. With `lists` it reads TDL, and without, untyped AVMs."""

    def __init__(self, lists: ListNotation | None = None) -> None:
        self._pieces = TDL_SCANNER if lists else AVM_SCANNER
        self._builder = _DescriptionBuilder(
            lists or ListNotation(), str.lower if lists else decode_name
        )
        self._driver = LarkDriver("tdl.lark" if lists else "avm.lark", self._builder)
        shared = _shared_bodies.get()
        self._parsed = shared.setdefault(lists, {}) if lists and shared is not None else {}
        self.spellings = self._builder.spellings
        """The features met so far, each as it was first written."""

    def parse(self, statement: TdlStatement) -> ParsedBody:
        """Raises `InputError`, with the place, if the body is malformed."""
        body = self._parsed.get(statement.body)
        if body is None:
            try:
                body = self._parsed[statement.body] = self._parse(statement.body)
            except UnexpectedInput:
                raise InputError(self._syntax_errors(statement)) from None
        return body

    def _parse(self, text: str) -> ParsedBody:
        builder = self._builder
        builder.begin()
        lexer = self._driver.lexer
        description = self._driver.parse(map(lexer.__getitem__, lexer.words.findall(text)))
        if builder.has_printed_label and find_ambiguity(text):
            raise UnexpectedInput
        lone = (
            f"a tag that is used only once (#{tag})"
            for tag, uses in builder.tag_uses.items()
            if uses == 1
        )
        return ParsedBody(description, (*dict.fromkeys(builder.quirks), *lone), (*builder.notes,))

    def _syntax_errors(self, statement: TdlStatement) -> list[Problem]:
        """The first one, and one for each later definition that lacks a proper operator."""
        problems = {problem.place: problem for problem in self._syntax_error(statement).problems}
        if self._pieces is TDL_SCANNER and statement.lost_quote is None:
            for found in _FAULTY_START.finditer(aligned(statement.text, self._pieces)):
                place = statement.source.place(statement.body_start + found.start(1))
                message = f"expected ':=' after '{found[1]}', but found '{found[2]}'"
                problems[place] = Problem(message, place)
        return list(problems.values())

    def _syntax_error(self, statement: TdlStatement) -> InputError:
        """Parse again with Lark's own lexer, which knows positions."""
        subject = f"in '{statement.name}': " if statement.name else ""
        if statement.lost_quote is not None:
            place = statement.source.place(statement.lost_quote)
            return InputError(f"{subject}this string is never closed", place)
        text = aligned(statement.text, self._pieces).rstrip()
        offset, cause = find_ambiguity(text) or (0, "this is malformed")
        parser = self._driver.lark.parse_interactive(text)
        try:
            parser.exhaust_lexer()
            parser.feed_eof()
        except UnexpectedCharacters as error:
            offset = error.pos_in_stream or 0
            cause = f"{error.char!r} cannot stand here or in a name{self._advice(text, offset)}"
        except UnexpectedToken as error:
            ended = error.token.type == "$END"
            offset = len(text) if ended else error.token.start_pos or 0
            found = (
                _DESCRIBED["$END"]
                if ended
                else repr(error.token.value).replace("'\"\"'", "a string")
            )
            expected = self._expected(text[:offset])
            if expected == _DESCRIBED["$END"]:
                subject, expected = "", f"a new definition ('name := ...') after '{statement.name}'"
            cause = f"expected {expected}, but found {found}{self._advice(text, offset)}"
        return InputError(subject + cause, statement.source.place(statement.body_start + offset))

    def _advice(self, text: str, offset: int) -> str:
        advice = advice_at(text, offset) if self._pieces is AVM_SCANNER else None
        return f"; {advice}" if advice else ""

    def _expected(self, text_so_far: str) -> str:
        parser = self._driver.lark.parse_interactive(text_so_far)
        parser.exhaust_lexer()
        accepted = parser.accepts() - {"DEFAULT", "STATUS", "BOXED_TAG"}
        if "AMPERSAND" in accepted and "NAME" not in accepted:
            accepted.discard("LSQB")  # `noun[...]` is seldom what is missing.
        literals = {
            terminal.name: f"'{terminal.pattern.value}'" for terminal in self._driver.lark.terminals
        }
        if {"NAME", "TAG"} <= accepted:
            return "a value"
        *others, last = sorted(_DESCRIBED.get(name) or literals[name] for name in accepted)
        return f"{', '.join(others)} or {last}" if others else last
