"""Have Graphviz turn DOT into a picture."""

from __future__ import annotations

import re
import subprocess
import sys
from importlib.util import find_spec

from typeind.errors import LimitError, OutputError

PICTURES = ("svg", "png", "pdf")
MOST_SECONDS = 60
"""How long to wait for Graphviz, chosen by judgement."""

# In a process of its own, Graphviz can be stopped, and its libraries' chatter stays off stderr.
_PROGRAM = """
import sys, pygraphviz
graph = pygraphviz.AGraph(string=sys.stdin.buffer.read().decode())
if sys.argv[1] == "png":
    graph.graph_attr.update(dpi="200", size="40,40")
picture = graph.draw(format=sys.argv[1], prog=graph.graph_attr.get("layout") or "dot")
sys.stdout.buffer.write(picture)
"""
_PDF_DATE = re.compile(rb"/CreationDate \(D:[^)]*\)")
_SVG_COMMENT = re.compile(rb"<!--.*?-->\s*", re.DOTALL)


def require_renderer() -> None:
    if find_spec("pygraphviz") is None:
        raise OutputError(
            "SVG, PNG and PDF need the extra 'draw': pip install 'typeind[draw]'; "
            ".dot, .tex and .html work without it"
        )


def render(dot: str, format_: str) -> bytes:
    """The picture in one of the `PICTURES` formats, the same on every run."""
    require_renderer()
    command = [sys.executable, "-P", "-c", _PROGRAM, format_]
    try:
        done = subprocess.run(
            command, input=dot.encode(), capture_output=True, timeout=MOST_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise LimitError(
            f"Graphviz found no layout in {MOST_SECONDS} s; "
            "draw less with `around`, `depth` or `max_nodes`, or write .html"
        ) from None
    if done.returncode or not done.stdout:
        cause = done.stderr.decode(errors="replace").strip().rpartition("\n")[2]
        raise OutputError(f"Graphviz could not draw the figure: {cause or 'it crashed'}")
    if format_ == "pdf":
        # Blanks of the same length keep the file's table of offsets right.
        return _PDF_DATE.sub(lambda date: b" " * len(date[0]), done.stdout)
    return _SVG_COMMENT.sub(b"", done.stdout) if format_ == "svg" else done.stdout
