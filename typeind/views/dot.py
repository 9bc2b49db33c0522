"""What all figures share: one style, and text that stays text in Graphviz's labels."""

from __future__ import annotations

import textwrap
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import pydot

from typeind.fca import Gap

INK, GREY, RULE = "#1a1a1a", "#666666", "#8c8c8c"
# Okabe and Ito's hues, darkened for text. They stay apart for colour-blind readers.
BLUE, RED, AMBER, GREEN = "#00609c", "#b84a00", "#8a6400", "#007a59"
PALE = {BLUE: "#e3f0f9", RED: "#fce9dc", AMBER: "#fdf5d3", GREEN: "#e0f4ec", GREY: "#f2f2f2"}
SIZE, SMALL = 12, 10
LONGEST_TEXT = 60
# The first two have the same widths, so that an SVG fits its text wherever it is shown.
_FONT = "Times New Roman,Liberation Serif,serif"


@dataclass(frozen=True)
class Figure:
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
        lines.append(text(f"{shown:,} of {total:,} {unit}", size=SMALL, colour=GREY))
    if lines:
        graph.set("label", f"<{stack([cell('', height=6), *map(cell, lines)])}>")
    return Figure(graph.to_string(), shown, total, unit)


def text(content: str, *, style: str = "", size: int = SIZE, colour: str = INK) -> str:
    """Markup that shows any text as it is. `style` has B for bold and I for italics."""
    if len(content) > 2 * LONGEST_TEXT:
        content = content[:LONGEST_TEXT] + "…"
    shown = "".join(c if c.isprintable() or c in "\u200c\u200d" else " " for c in content)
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


def stack(cells: Iterable[str], **attributes: object) -> str:
    return table(([own] for own in cells), **attributes)


def listed(names: Sequence[str], most: int, width: int = 26) -> list[str]:
    """The first few names in lines of about `width` characters, and how many more there are.

    >>> listed(["Herr", "Name", "Staat", "Hemd", "Bett"], 3, width=12)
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


def counted(number: int, singular: str, plural: str = "") -> str:
    return f"{number:,} {singular if number == 1 else plural or singular + 's'}"


def _attributes(attributes: dict[str, object]) -> str:
    return "".join(f' {name.upper()}="{value}"' for name, value in attributes.items())
