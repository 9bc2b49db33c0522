"""Pictures in Jupyter. The classes know no views, so IPython is told how to show them.

Nothing but this module is imported until an object is shown.
"""

from __future__ import annotations

import re
import sys
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

CLASSES = ("Structure", "Entry", "Lexicon", "Grammar", "Induction", "ConceptOrder", "Diff")
"""The public classes that have a picture. Their subclasses have it too."""


def register() -> None:
    """Have a running IPython show typeind's objects as SVG. Without one, do nothing."""
    get_shell: Callable[[], Any] = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)
    if shell := get_shell():
        formatter = shell.display_formatter.formatters["image/svg+xml"]
        for name in CLASSES:
            formatter.for_type_by_name(module_of(name), name, _svg)


def module_of(name: str) -> str:
    """Where a public name is defined, going by the stubs that the packages import it from."""
    root, parts = Path(__file__).parent.parent, list[str]()
    while (stub := root.joinpath(*parts, "__init__.pyi")).exists():
        (module,) = re.findall(rf"from \.(\S+) import {name} as", stub.read_text(encoding="utf-8"))
        parts += module.split(".")
    return ".".join(["typeind", *parts])


def _svg(shown: Any) -> str | None:
    """None leaves the display to the object's text."""
    from typeind.errors import TypeindError
    from typeind.views.drawing import figure_of
    from typeind.views.graphviz import render

    try:
        svg = render(figure_of(shown).text, "svg").decode()
    except TypeindError as error:
        warnings.warn(f"no picture: {error}", stacklevel=1)
        return None
    return svg[svg.index("<svg") :]
