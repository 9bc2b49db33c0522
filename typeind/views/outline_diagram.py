"""The outline of a grammar, laid out as the summary of `induce` lists it."""

from __future__ import annotations

from dataclasses import replace

import pydot

from typeind.core import Grammar, Outline
from typeind.fca import members
from typeind.views.dot import BLUE, SMALL, Figure, caption, cell, finish, new_graph, table, text

_MOST_WORDS = 3


def outline_diagram(grammar: Grammar, outline: Outline) -> Figure:
    graph = new_graph(rankdir="LR", ranksep=0.4, nodesep=0.08, ordering="out")
    graph.set_edge_defaults(tailport="e", headport="w")
    ids = {type_.name: f"t{number}" for number, type_ in enumerate(outline.types)}
    entries = [entry.name for entry in grammar.written.entries.values()]
    for type_ in outline.types:
        positions = list(members(grammar.extents[type_.name]))
        some = positions[:: max(len(positions) // _MOST_WORDS, 1)][:_MOST_WORDS]
        words = ", ".join(entries[n] for n in some) + ", …" * (len(some) < type_.entries)
        name = text(type_.name, style="BI" if type_.depth < 2 else "I")
        lines = (f"{name} {caption(f'{type_.entries:,}')}", text(words, size=SMALL, colour=BLUE))
        label = table(([cell(line)] for line in lines), cellpadding=1)
        graph.add_node(pydot.Node(ids[type_.name], label=f"<{label}>"))
        for parent in type_.parents:
            graph.add_edge(pydot.Edge(ids[parent], ids[type_.name]))
    note = caption(outline.remark) if outline.omitted else ""
    # The remark stands for the usual caption, which would count the signature too.
    return replace(finish(graph, len(ids), len(ids), "types", note), total=len(grammar.hierarchy))
