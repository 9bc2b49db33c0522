"""Ways to choose which concepts become types."""

from __future__ import annotations

from collections.abc import Callable

from typeind.induction.selection import compact, maxent
from typeind.induction.selection.context import Population
from typeind.induction.selection.tuning import Selector, Tuning

SELECTORS: dict[str, Callable[[Population, Tuning], Selector]] = {
    "compact": compact.selector,
    "maxent": maxent.selector,
}
"""The methods that weigh each concept."""
