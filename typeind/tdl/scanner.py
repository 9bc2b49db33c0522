"""Cut a file into statements, with comments gone and strings set aside.

Lexicons repeat themselves: without ids and strings, most bodies are equal to an earlier one and
need not be parsed again. Cutting first also confines a syntax error to its own definition.
"""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import takewhile

from typeind.core import NAME, Regex
from typeind.errors import InputError, Place, Source

_COMMENT = r";[^\n]*|#\|.*?\|#"
_COMMENT_DEPTH = 8
"""How deep block comments may nest. Chosen by judgement."""
_BALANCED_COMMENT = (
    r"#\|(?:[^#|]++|#(?!\|)|\|(?!#)|" * _COMMENT_DEPTH + "(?!)" + r")*+\|#" * _COMMENT_DEPTH
)
# A string stops short of a line that starts a definition, so a lost quote spoils only its own.
_LINE_BREAK = rf"\n(?![ \t]*+{NAME.pattern}+\s*+(?::[=<+]|->|→|=\s*\[))"
_STRING = rf'"(?<!\\")(?!"")[^"\\\n]*+(?:(?:\\.|{_LINE_BREAK})[^"\\\n]*+)*+"'
# A docstring may quote a definition, but then its own must visibly go on after it.
_DOCSTRING = (
    rf'"""(?:[^"\\\n]++|\\.|{_LINE_BREAK}|"(?!""))*+"""'
    rf'|"""(?:[^"\\]++|\\.|"(?!""))*+"""(?=\s*(?:[.&\[;#]|"""|{NAME.pattern}\s*(?:&|"""|\.(?!\S))))'
)
_UNCLOSED = r'"""|"|#\|'
_QUOTED_SYMBOL = r"""'(?<![^\s\[<,&!]')[^\s"&,.;<>\[\]!]++(?<!')"""
# The bound, chosen by judgement, keeps the search linear where a parenthesis is never closed.
_PARENTHESES = r"\((?:[^)\\]|\\.){0,2000}+\)"
# An unclosed pattern is a piece too, or each of its carets would begin the search again.
_PATTERN = re.compile(r"\^(?:[^$\\\n]++|\\.)*+\$", re.DOTALL)

_TDL_PIECES = (
    rf"{_COMMENT}|{_DOCSTRING}|{_STRING}|{_UNCLOSED}|{_QUOTED_SYMBOL}"
    rf"|:[=<+]|:(?i:begin|end|include)\b|{_PATTERN.pattern}?"
    rf"|%(?i:prefix|suffix)(?:\s*{_PARENTHESES})+"
    rf"|%\s*\(\s*(?i:letter-set|wild-card)\s*{_PARENTHESES}\s*\)"
)
TDL_SCANNER = re.compile(f"({_BALANCED_COMMENT}|{_TDL_PIECES})", re.DOTALL)
"""Block comments nest, as in ACE, wherever they balance."""
LKB_SCANNER = re.compile(f"({_TDL_PIECES})", re.DOTALL)
"""The first `|#` ends a block comment."""
AVM_SCANNER = re.compile(
    rf"({_COMMENT}|{_DOCSTRING}|{_STRING}|{_UNCLOSED}|{_QUOTED_SYMBOL}|:=|->|→|=|\\.)", re.DOTALL
)
DEFINING = frozenset((":=", ":<", ":+", "->", "→", "="))

_BACKSLASHED = re.compile(r"\\(.)", re.DOTALL)
_ENCODED = re.compile(r"\\([0-9]+)\\")


@dataclass(slots=True)
class TdlStatement:
    """A definition, a directive such as `:include`, or (with no operator) what stands between."""

    source: Source
    operator: str
    name: str
    start: int
    body_start: int
    end: int = 0
    """Where the next statement starts."""
    body: str = ""
    """The text after the operator, with `""` for each string."""
    strings: list[str] = field(default_factory=list)
    docstrings: tuple[str, ...] = ()
    lost_quote: int | None = None
    """Where a string opens that is never closed."""

    @property
    def place(self) -> Place:
        return self.source.place(self.start)

    def words(self) -> set[str]:
        """The names in it, in lower case."""
        return set(NAME.findall(f"{self.name} {self.body}".lower()))

    def first_word(self, pieces: re.Pattern[str]) -> int:
        """Where the body starts, after any comments."""
        return self.end - len(aligned(self.text, pieces).lstrip())

    @property
    def text(self) -> str:
        """The body as the file has it."""
        return self.source.text[self.body_start : self.end]


def aligned(text: str, pieces: re.Pattern[str], string_filler: str = " ") -> str:
    """The text as the parser sees it, but with everything at its offset in the file.

    >>> aligned('a & [ B "text" ]. ; remark', TDL_SCANNER)
    'a & [ B ""     ].         '
    """

    def masked(match: re.Match[str]) -> str:
        piece = match[0]
        if piece[0] in ";#%" or piece.startswith('"""'):
            return " " * len(piece)
        if piece[0] in "\"'" or _PATTERN.fullmatch(piece):
            return '""'.ljust(len(piece), string_filler)
        return "xx" if piece[0] == "\\" else piece

    return pieces.sub(masked, text)


def scan(source: Source, pieces: re.Pattern[str]) -> Iterator[TdlStatement]:
    """The statements of a file. Raises `InputError` for a comment that never ends."""
    current = TdlStatement(source, "", "", 0, 0)
    body: list[str] = []
    end = counted = depth = 0
    for match in pieces.finditer(source.text):
        piece, offset = match[0], match.start()
        body.append(source.text[end:offset])
        first, end = piece[0], match.end()
        if piece == "#|":
            raise InputError("this comment is never closed", source.place(offset))
        if first == '"':
            if piece == '"' or piece == '"""':
                if current.lost_quote is None:
                    current.lost_quote = _lost_quote(current, offset, pieces)
                body.append(' " ')
            elif piece.startswith('"""'):
                current.docstrings += (_unquote(piece[3:-3]),)
                body.append(" ")
            else:
                current.strings.append(_unquote(piece[1:-1]))
                body.append('""')
        elif first in ";#":
            body.append(" ")
        elif first == "^" and not _PATTERN.fullmatch(piece):
            body.append(piece)
        elif first in "'^":
            current.strings.append(piece[1:] if first == "'" else Regex(piece))
            body.append('""')
        elif first == "\\":
            body.append(f"\\{ord(piece[1])}\\")
        elif first == "%" and piece[1].isalpha():
            pass  # an affix is no part of the body
        else:
            if first in "-→=":
                depth, counted = depth + _opened("".join(body[counted:])), len(body)
            if first in "-→=" and depth > 0:
                body.append(piece)
            else:
                text, name, start = "".join(body), "", offset
                if piece in DEFINING:
                    text, name = _take_name(text)
                    written = _ENCODED.sub(_backslashed, name) if "\\" in name else name
                    start = max(source.text.rfind(written, 0, offset), current.body_start)
                current.body, current.end = text.strip(), start
                if current.operator or current.body:
                    yield current
                operator = "" if first == "%" else piece.lower()
                current = TdlStatement(source, operator, name, start, end)
                body, counted, depth = [], 0, 0
    current.body, current.end = "".join([*body, source.text[end:]]).strip(), len(source.text)
    if current.operator or current.body:
        yield current


def comments(text: str, pieces: re.Pattern[str]) -> Iterator[re.Match[str]]:
    """Line and block comments, up to the first that is never closed."""
    closed = takewhile(lambda piece: piece[0] != "#|", pieces.finditer(text))
    return (piece for piece in closed if piece[0][0] in ";#")


def nested_comments(text: str, pieces: re.Pattern[str]) -> Iterator[tuple[int, bool]]:
    """Where each block comment with a `#|` in it starts, and whether it has a `|#` for each."""
    if re.search(r"#\|(?:[^#|]++|#(?!\|)|\|(?!#))*+#\|", text):
        for piece in comments(text, pieces):
            if piece[0].startswith("#|") and "#|" in piece[0][2:-2]:
                yield piece.start(), bool(re.compile(_BALANCED_COMMENT).match(text, piece.start()))


def _opened(text: str) -> int:
    return text.count("[") + text.count("<") - text.count("]") - text.count(">")


def _lost_quote(statement: TdlStatement, offset: int, pieces: re.Pattern[str]) -> int:
    """A lost quote shifts all later strings; the first one that spans lines is the likely cause."""
    for piece in pieces.finditer(statement.source.text, statement.body_start, offset):
        if piece[0][0] == '"' and "\n" in piece[0] and not piece[0].startswith('"""'):
            return piece.start()
    return offset


def _unquote(text: str) -> str:
    return _BACKSLASHED.sub(r"\1", text) if "\\" in text else text


def _take_name(text: str) -> tuple[str, str]:
    """Split off the last word, which names the next definition."""
    words = text.rsplit(None, 1)
    name = words[-1] if words else ""
    if not NAME.fullmatch(name):
        name = name[max(name.rfind("."), name.rfind("]")) + 1 :]
    return text[: text.rfind(name)], name


def _backslashed(code: re.Match[str]) -> str:
    return "\\" + chr(int(code[1]))


def decode_name(name: str) -> str:
    """Put back the characters that a backslash quoted in an AVM file."""
    return _ENCODED.sub(lambda code: chr(int(code[1])), name) if "\\" in name else name
