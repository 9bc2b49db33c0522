"""From the text of a theory to its parse tree."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from importlib.resources import files

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedCharacters, UnexpectedToken

from typeind.errors import InputError, Source
from typeind.formats.theory.notation import KEYWORDS, WORD

_MAX_DEPTH = 50
_OPERATORS = ("_AND", "_OR", "_IMPLIES", "_IFF", "_WHEN", "LBRACE", "COMMA")
_EXPECTED = {
    "WORD": "a name",
    "_AND": "'and'",
    "_OR": "'or'",
    "_IMPLIES": "'->'",
    "_WHEN": "'when'",
    "LBRACE": "'{'",
    "COMMA": "','",
    "RBRACE": "'}'",
    "RPAR": "')'",
    "_END": "the end of the line",
}


def parse(source: Source, start: str) -> Tree[Token]:
    """Raises `InputError` with the place of the first fault."""
    parser = _lark().parse_interactive(start=start)
    try:
        for token in _tokens(source):
            before = parser.parser_state.state_stack[:]
            parser.feed_token(token)
        tree: Tree[Token] = parser.feed_eof()
    except UnexpectedCharacters as error:
        cause = f"{error.char!r} has no meaning here; a name that has it needs straight quotes"
        if error.char == '"':
            cause = "these quotes are never closed"
        raise InputError(cause, source.place(error.pos_in_stream or 0)) from None
    except UnexpectedToken:
        parser.parser_state.state_stack[:] = before
        parser.parser_state.value_stack[:] = [token] * len(before)
        cause = _complaint(token, set(parser.accepts()))
        raise InputError(cause, source.place(token.start_pos or 0)) from None
    return tree


@cache
def _lark() -> Lark:
    grammar = files(__package__).joinpath("theory.lark").read_text("utf-8")
    return Lark(
        f"{grammar}\nWORD: /{WORD}/\n",
        parser="lalr",
        lexer="basic",
        start=["theory", "facts"],
        propagate_positions=True,
    )


def _tokens(source: Source) -> Iterator[Token]:
    """A line break ends a statement, unless it is within brackets or beside an operator."""
    opened: list[Token] = []
    previous = line_break = None
    for token in _lark().lex(source.text + "\n"):
        if token.type == "_END":
            line_break = line_break or token
            continue
        if token.type == "WORD" and token in KEYWORDS:
            token = token.update(f"_{token.upper()}")
        if (
            line_break
            and previous
            and not opened
            and {previous.type, token.type}.isdisjoint(_OPERATORS)
        ):
            yield line_break
        if token.type in ("LPAR", "LBRACE"):
            opened.append(token)
            if len(opened) > _MAX_DEPTH:
                cause = f"brackets are nested more than {_MAX_DEPTH} deep"
                raise InputError(cause, source.place(token.start_pos or 0))
        elif token.type in ("RPAR", "RBRACE"):
            del opened[-1:]
        yield token
        previous, line_break = token, None
    if opened:
        raise InputError(
            f"this '{opened[-1]}' is never closed", source.place(opened[-1].start_pos or 0)
        )
    if previous and line_break:
        yield line_break


def _complaint(found: Token, accepted: set[str]) -> str:
    if found.type == "_NOT":
        return "there is no 'not': write 'a -> not b' as 'a and b -> false'"
    *others, last = [words for name, words in _EXPECTED.items() if name in accepted] or ["':'"]
    expected = f"{', '.join(others)} or {last}" if others else last
    shown = _EXPECTED["_END"] if found.type == "_END" else f"'{found}'"
    complaint = f"expected {expected}, but found {shown}"
    if found.type == "WORD":
        return f"{complaint}; a name with a space needs quotes"
    return (
        f"{complaint}; as a name it needs quotes"
        if found in KEYWORDS and "WORD" in accepted
        else complaint
    )
