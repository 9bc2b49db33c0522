"""Pictures in Jupyter. The classes know no views, so IPython is told how to show them."""

from __future__ import annotations

import sys
import warnings
from collections.abc import Callable
from typing import Any

_CLASSES = {
    "Structure": "typeind.core.structure",
    "Entry": "typeind.core.lexicon",
    "Lexicon": "typeind.core.lexicon",
    "Grammar": "typeind.core.grammar",
    "Induction": "typeind.induction.result",
    "ConceptOrder": "typeind.fca.order",
    "Diff": "typeind.comparison.findings",
}


def register() -> None:
    """Have a running IPython show typeind's objects as SVG. Without one, do nothing."""
    get_shell: Callable[[], Any] = getattr(sys.modules.get("IPython"), "get_ipython", lambda: None)
    if shell := get_shell():
        formatter = shell.display_formatter.formatters["image/svg+xml"]
        for name, module in _CLASSES.items():
            formatter.for_type_by_name(module, name, _svg)


def _svg(shown: Any) -> str | None:
    """None leaves the display to the object's text."""
    from typeind.errors import TypeindError
    from typeind.views.pictures import figure_of
    from typeind.views.rendering import render

    try:
        svg = render(figure_of(shown).text, "svg").decode()
    except TypeindError as error:
        warnings.warn(f"no picture: {error}", stacklevel=1)
        return None
    return svg[svg.index("<svg") :]
