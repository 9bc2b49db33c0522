"""Parsing a file by one of the `.lark` grammars here, and walking the tree."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from importlib.resources import files

from lark import Lark, Token, Tree
from lark.exceptions import UnexpectedCharacters, UnexpectedToken

from typeind.errors import InputError, Source

ParseTree = Tree[Token]


@cache
def _parser(name: str, start: str) -> Lark:
    grammar = files("typeind.formats").joinpath(f"{name}.lark").read_text(encoding="utf-8")
    return Lark(grammar, parser="lalr", start=start, maybe_placeholders=False)


def parse(
    name: str, source: Source, described: Mapping[str, str], start: str = "start"
) -> ParseTree:
    """Parse a file by the `.lark` grammar of this name.

    `described` has a user's words for the terminals that are patterns.
    """
    parser = _parser(name, start)
    try:
        return parser.parse(source.text + "\n")
    except UnexpectedCharacters as error:
        offset, expected = error.pos_in_stream, error.allowed
    except UnexpectedToken as error:
        is_end = error.token.type == "$END"
        offset = error.token.end_pos if is_end else error.token.start_pos
        expected = error.accepts or error.expected
    words = {t.name: f"'{t.pattern.value}'" for t in parser.terminals if t.pattern.type == "str"}
    words |= described
    listed = " or ".join(sorted({words[name] for name in expected if name in words}))
    raise InputError(f"expected {listed}", source.place(min(offset or 0, len(source.text))))


def tokens(node: ParseTree) -> list[Token]:
    return [child for child in node.children if isinstance(child, Token)]


def branches(node: ParseTree) -> list[ParseTree]:
    return [child for child in node.children if isinstance(child, Tree)]


def offset_of(node: ParseTree) -> int:
    """Where the first token is that the tree has kept."""
    starts = (token.start_pos or 0 for tree in node.iter_subtrees() for token in tokens(tree))
    return min(starts, default=0)
