"""AVMs as Graphviz labels, and a figure of entries in rows."""

from __future__ import annotations

from collections.abc import Sequence

import pydot

from typeind.views.dot import INK, SMALL, Figure, cell, finish, new_graph, stack, table, text
from typeind.views.matrix import COMMA, ELLIPSIS, AngledList, Bracket, NamedMatrix, Token, Value

MOST_ENTRIES = 12
ROOM = 60
"""The most values drawn of one entry."""
_COLUMNS = 3


_SPACE = cell("", width=2)


def entry_diagram(entries: Sequence[NamedMatrix], total: int) -> Figure:
    tiles = [
        stack(
            [cell(text(name, style="B"), align="left")] * bool(name) + [cell(avm_label(matrix))],
            fixedsize="true",
            align="left",
            valign="top",
        )
        for name, matrix in entries
    ]
    columns = 2 if len(tiles) == 4 else _COLUMNS
    rows = [tiles[start : start + columns] for start in range(0, len(tiles), columns)]
    grid = table((map(cell, row) for row in rows or [[""]]), cellpadding=6 * (len(tiles) > 1))
    graph = new_graph()
    graph.add_node(pydot.Node("entries", label=f"<{grid}>"))
    return finish(graph, len(entries), total, "entries")


def avm_label(value: Value, *, centred: bool = False) -> str:
    return _unstretched(table([_cells(value)], align="center" if centred else "left"))


def _cells(value: Value) -> list[str]:
    cells: list[str] = []
    for piece in value:
        if cells and piece != COMMA:
            cells.append(_SPACE)
        if isinstance(piece, AngledList):
            opening, closing = ("⟨!", "!⟩") if piece.is_difference else ("⟨", "⟩")
            inner = [_SPACE, *_cells(piece.pieces), _SPACE]
            cells += [cell(text(opening)), *inner, cell(text(closing))]
        elif isinstance(piece, Bracket):
            cells.append(cell(_bracket(piece), cellpadding=1))
        else:
            cells.append(cell(_word(piece)))
    return cells


def _word(word: Token) -> str:
    if word.kind == "tag":
        return _unstretched(table([[cell(text(word.text, size=8), width=10)]], border=1, color=INK))
    if word.kind == "string":
        return text(f"“{word.text}”")
    if word.text == "-":
        return text("−")
    return text(word.text, style="I" if word.kind == "type" else "")


def _bracket(bracket: Bracket) -> str:
    rows = [[cell(text(bracket.type, style="I"), colspan=3, align="left")]] if bracket.type else []
    for path, value in bracket.rows:
        feature = cell(text("|".join(path), size=SMALL), align="left")
        rows.append([feature, cell("", width=5), cell(avm_label(value), align="left")])
    if bracket.is_cut:
        rows.append([cell(_word(ELLIPSIS), colspan=3, align="left")])
    if not rows:
        return text("[ ]")
    left, right = (cell("", border=1, sides=sides, width=3, color=INK) for sides in ("LTB", "RTB"))
    return _unstretched(table([[left, cell(table(rows, cellspacing=1)), right]]))


def _unstretched(markup: str) -> str:
    """Graphviz stretches a table to fill its cell, unless the table says that its size is fixed."""
    return markup.replace("<TABLE", '<TABLE FIXEDSIZE="TRUE"', 1)
