"""AVMs for the LaTeX package langsci-avm."""

from __future__ import annotations

from collections.abc import Iterable

from typeind.core import Grammar
from typeind.views.cut import Cut, Order
from typeind.views.entry_diagram import Named
from typeind.views.matrix import Angled, Bracket, Value, Word, matrix_of_definitions
from typeind.views.type_diagram import centre_of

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


def latex(entries: Iterable[Named]) -> str:
    """A paragraph for each name and its AVM, to be `\\input` or copied from."""
    paragraphs = (
        f"\\noindent\\textbf{{{_escape(name)}}} $:=$\n\\avm{{{_value(matrix, 0)}}}\\par\\medskip\n"
        for name, matrix in entries
    )
    return "\n".join([_PREAMBLE, *paragraphs])


def type_matrices(grammar: Grammar, cut: Cut) -> list[Named]:
    """Each type in reach, with its parents as the type of its AVM. Text needs no default cut."""
    written, order = grammar.written, Order(grammar.hierarchy.parents)
    steps = order.within(centre_of(grammar, cut), cut.depth)
    kept = set(
        sorted(filter(written.types.__contains__, steps), key=steps.__getitem__)[: cut.max_nodes]
    )
    return [
        (
            name,
            matrix_of_definitions(
                written.types[name], written.settings.lists, None, " & ".join(above)
            ),
        )
        for name, above in order.parents.items()
        if name in kept
    ]


def _escape(content: str) -> str:
    shown = "".join(c if c.isprintable() else " " for c in content)
    return shown.translate(_ESCAPES).replace("--", "-{}-")


def _value(value: Value, depth: int) -> str:
    pieces = (_piece(piece, depth) for piece in value)
    return " ".join(pieces).replace(" {,}", ",")


def _piece(piece: Word | Bracket | Angled, depth: int) -> str:
    if isinstance(piece, Angled):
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
