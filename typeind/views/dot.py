"""What all figures share: one style, labels for Graphviz, and the arrangement."""

from __future__ import annotations

import textwrap
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from itertools import pairwise
from typing import Any

import pydot

from typeind.core import grouped, parents_first
from typeind.errors import printable
from typeind.fca import Gap, Partition

INK, GREY, RULE = "#1a1a1a", "#666666", "#8c8c8c"
# Okabe and Ito's hues, darkened for text. They stay apart for colour-blind readers.
BLUE, RED, AMBER, GREEN = "#00609c", "#b84a00", "#8a6400", "#007a59"
PALE = {BLUE: "#e3f0f9", RED: "#fce9dc", AMBER: "#fdf5d3", GREEN: "#e0f4ec", GREY: "#f2f2f2"}
SIZE, SMALL = 12, 10
LONGEST_TEXT = 60
# The first two have the same widths, so that an SVG fits its text wherever it is shown.
_FONT = "Times New Roman,Liberation Serif,serif"
_SHELF = 8
"""The nodes of small families that stand side by side. Chosen by judgement."""

Family = dict[str, int]
"""Connected nodes, each with its rank."""


@dataclass(frozen=True)
class Figure:
    """The source of a picture or a page, and how much of its subject it shows."""

    text: str
    """DOT, LaTeX or HTML."""
    shown: int
    total: int
    unit: str
    """What `shown` and `total` count, in the plural."""
    gaps: tuple[Gap, ...] = ()


def new_graph(**attributes: Any) -> pydot.Dot:
    style = {"fontname": _FONT, "fontsize": SIZE, "fontcolor": INK}
    spacing = {"nodesep": 0.2, "ranksep": 0.4, "pad": 0.1, "margin": 0}
    graph = pydot.Dot("hierarchy", graph_type="digraph", **(style | spacing | attributes))
    graph.set_node_defaults(shape="plain", color=RULE, penwidth=0.7, **style)
    graph.set_edge_defaults(dir="none", color=RULE, penwidth=0.7)
    return graph


def finish(graph: pydot.Dot, shown: int, total: int, unit: str, *notes: str) -> Figure:
    """The figure, with a caption that has the notes, and says so if it shows only a part."""
    lines = list(filter(None, notes))
    if shown < total:
        lines.append(caption(f"{shown:,} of {total:,} {unit}"))
    if lines:
        graph.set("label", f"<{stack([cell('', height=6), *map(cell, lines)])}>")
    return Figure(graph.to_string(), shown, total, unit)


def text(content: str, *, style: str = "", size: int = SIZE, colour: str = INK) -> str:
    """Markup that shows any text as it is. `style` has B for bold and I for italics."""
    if len(content) > 2 * LONGEST_TEXT:
        content = content[:LONGEST_TEXT] + "…"
    shown = printable(content, kept="\u200c\u200d")
    # Graphviz would replace \N by the node's name.
    markup = escape(shown).replace("\\", "\\\\").replace("]", "&#93;") or " "
    for tag in style:
        markup = f"<{tag}>{markup}</{tag}>"
    if (size, colour) == (SIZE, INK):
        return markup
    return f'<FONT POINT-SIZE="{size}" COLOR="{colour}">{markup}</FONT>'


def cell(markup: str, **attributes: object) -> str:
    return f"<TD{_attributes(attributes)}>{markup}</TD>"


def table(rows: Iterable[Iterable[str]], **attributes: object) -> str:
    """Rows of cells, by default without borders or spacing."""
    plain: dict[str, object] = {"border": 0, "cellborder": 0, "cellspacing": 0, "cellpadding": 0}
    body = "".join(f"<TR>{''.join(row)}</TR>" for row in rows)
    return f"<TABLE{_attributes(plain | attributes)}>{body}</TABLE>"


def caption(content: str) -> str:
    """Markup for a remark, in small grey letters."""
    return text(content, size=SMALL, colour=GREY)


def stack(cells: Iterable[str], **attributes: object) -> str:
    return table(([own] for own in cells), **attributes)


def in_lines(names: Sequence[str], most: int, width: int = 26) -> list[str]:
    """The first few names in lines of about `width` characters, and how many more there are.

    >>> in_lines(["Herr", "Name", "Staat", "Hemd", "Bett"], 3, width=12)
    ['Herr, Name,', 'Staat', '+ 2 more']
    """
    shown = names if len(names) <= most + 1 else names[:most]
    lines: list[str] = []
    for name in shown:
        if lines and len(lines[-1]) + len(name) + 2 <= width:
            lines[-1] += f", {name}"
        else:
            lines[-1:] = [f"{lines[-1]},", name] if lines else [name]
    return lines + [f"+ {len(names) - most:,} more"] * (len(shown) < len(names))


def wrapped(sentence: str, width: int = 44) -> list[str]:
    return textwrap.wrap(sentence, width, max_lines=3, placeholder="…", break_on_hyphens=False)


def arranged(
    parents: Mapping[str, Sequence[str]], most_abreast: int = 6, gap: float = 0.3
) -> pydot.Dot:
    """An empty graph for these nodes. It grows downwards or, if wide and shallow, to the right."""
    families = _families(parents)
    if any(_breadth(own) > max(most_abreast, 0.75 * max(own.values())) for own in families):
        graph = new_graph(rankdir="LR", ranksep=0.9, nodesep=0.1)
        graph.set_edge_defaults(tailport="e", headport="w")
    else:
        graph = new_graph(ranksep=gap)
        _shelve(graph, families, {parent for above in parents.values() for parent in above})
    return graph


def _attributes(attributes: dict[str, object]) -> str:
    return "".join(f' {name.upper()}="{value}"' for name, value in attributes.items())


def _families(parents: Mapping[str, Sequence[str]]) -> list[Family]:
    """Largest first. Two hierarchies laid over each other may have a cycle, which gets rank 0."""
    ranks = dict.fromkeys(parents, 0)
    for node, above in parents_first(parents).items():
        ranks[node] = max((ranks[parent] + 1 for parent in above), default=0)
    related: Partition[str] = Partition()
    for node, own in parents.items():
        related.unite([node, *own])
    parts = sorted(grouped(parents, related.find).values(), key=len, reverse=True)
    return [{node: ranks[node] for node in part} for part in parts]


def _breadth(family: Family) -> int:
    return max(Counter(family.values()).values())


def _shelve(graph: pydot.Dot, families: list[Family], mothers: set[str]) -> None:
    """Set the largest family on top and the others in rows below it, by invisible edges."""
    shelves: list[list[Family]] = []
    alone = [family for family in families[:1] if len(family) > 1]
    for family in families[len(alone) :]:
        if not shelves or sum(map(_breadth, [*shelves[-1], family])) > _SHELF:
            shelves.append([])
        shelves[-1].append(family)
    for number, (upper, lower) in enumerate(pairwise(filter(None, [alone, *shelves]))):
        hub = f"shelf{number}"
        graph.add_node(pydot.Node(hub, shape="point", width=0, style="invis"))
        ranks = {node: rank for family in upper for node, rank in family.items()}
        lowest = max(ranks.values())
        for node, rank in ranks.items():
            if node not in mothers:
                graph.add_edge(pydot.Edge(node, hub, style="invis", minlen=lowest - rank + 1))
        for root in (node for family in lower for node, rank in family.items() if not rank):
            graph.add_edge(pydot.Edge(hub, root, style="invis"))
