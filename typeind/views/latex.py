"""AVMs for the LaTeX package langsci-avm."""

from __future__ import annotations

from collections.abc import Iterable

from typeind.errors import printable
from typeind.views.matrix import AngledList, Bracket, NamedMatrix, Token, Value

_PREAMBLE = "% Needs \\usepackage{langsci-avm} and, with pdfLaTeX, \\usepackage[T1]{fontenc}.\n"
# Inside \avm, brackets of every kind and ! are commands too.
_ESCAPES = str.maketrans(
    {special: f"\\{special}" for special in "#$%&_"}
    | {special: f"\\symbol{{{ord(special)}}}" for special in '[]()!"'}
    | {
        "\\": r"\textbackslash{}",
        "{": r"\textbraceleft{}",
        "}": r"\textbraceright{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "^": r"\textasciicircum{}",
        "~": r"\textasciitilde{}",
        "`": r"\textasciigrave{}",
        "…": r"\ldots{}",
        "*": "{*}",
    }
)


def latex(entries: Iterable[NamedMatrix]) -> str:
    """A paragraph for each name and its AVM, to be `\\input` or copied from."""
    paragraphs = (
        f"\\noindent\\textbf{{{_escape(name)}}} $:=$\n\\avm{{{_value(matrix, 0)}}}\\par\\medskip\n"
        for name, matrix in entries
    )
    return "\n".join([_PREAMBLE, *paragraphs])


def _escape(content: str) -> str:
    return printable(content).translate(_ESCAPES).replace("--", "-{}-")


def _value(value: Value, depth: int) -> str:
    pieces = (_piece(piece, depth) for piece in value)
    return " ".join(pieces).replace(" {,}", ",")


def _piece(piece: Token | Bracket | AngledList, depth: int) -> str:
    if isinstance(piece, AngledList):
        inner, mark = _value(piece.pieces, depth), _escape("!") * piece.is_difference
        return f"< {' '.join(filter(None, (mark, inner, mark)))} >"
    if isinstance(piece, Bracket):
        rows = [
            f"{_escape('|'.join(path).lower())} & {_value(value, depth + 1)}"
            for path, value in piece.rows
        ]
        indent = "\n" + "  " * (depth + 1)
        heading = f"\\type*{{{_escape(piece.type)}}}{indent}" if piece.type else ""
        return "[ " + heading + f" \\\\{indent}".join(rows) + " ]"
    shown = _escape(piece.text)
    forms = {
        "tag": "\\tag{%s}",
        "type": "\\type{%s}",
        "string": "\\textnormal{``%s''}",
        "sign": "{%s}",
    }
    return forms[piece.kind] % shown
