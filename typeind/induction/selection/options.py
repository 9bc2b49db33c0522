"""What the selection methods take and give."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from typeind.core import Path
from typeind.induction.selection.model import Model

Selection = dict[int, str]
"""The extent of each chosen class, with the reason for it."""
Selector = Callable[[float], Selection]
"""Selects at a given price, in statements, for each glb."""


@dataclass(frozen=True)
class SelectionOptions:
    detail: int = 0
    """From -5, a few large classes, to 5, many small ones."""
    model: Model | None = None
    defaults: bool = False
    """Let subtypes and entries override atoms."""
    min_entries: int = 0
    max_types: int | None = None
    order: tuple[Path, ...] = ()
    """The features that a tree splits on first."""
