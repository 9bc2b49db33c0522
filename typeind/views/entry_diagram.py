"""Entries as AVMs, in rows."""

from __future__ import annotations

from collections.abc import Sequence

import pydot

from typeind.core import Grammar, Lexicon
from typeind.views.avm_label import avm_label
from typeind.views.cut import Cut
from typeind.views.dot import Figure, cell, finish, new_graph, stack, table, text
from typeind.views.matrix import Value, matrix_of_definitions, matrix_of_entry

Named = tuple[str, Value]

MOST_ENTRIES = 12
ROOM = 60
"""The most values drawn of one entry."""
_COLUMNS = 3


def entry_matrices(
    source: Lexicon | Grammar, cut: Cut, most: int | None, room: int | None
) -> tuple[list[Named], int]:
    """The first entries or those of one name, and how many there are. Types stay unexpanded."""
    written = list(source.written.entries.values()) if isinstance(source, Grammar) else []
    names = (
        [e.id for e in source.entries] if isinstance(source, Lexicon) else [e.name for e in written]
    )

    def matrix(position: int) -> Value:
        if isinstance(source, Lexicon):
            return matrix_of_entry(source.entries[position], source, room)
        entry = written[position]
        return matrix_of_definitions(
            [entry], source.settings.lists, room, " & ".join(entry.parents)
        )

    chosen = (cut.centre(names, "entry") or range(len(names)))[: cut.max_nodes or most]
    return [(names[position], matrix(position)) for position in chosen], len(names)


def entry_diagram(entries: Sequence[Named], total: int) -> Figure:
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
