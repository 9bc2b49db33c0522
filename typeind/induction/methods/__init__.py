"""Ways to choose which concepts become types."""

from __future__ import annotations

from collections.abc import Callable

from typeind.induction.methods import compact, maxent
from typeind.induction.methods.tuning import Selector, Tuning
from typeind.induction.population import Population

SELECTORS: dict[str, Callable[[Population, Tuning], Selector]] = {
    "compact": compact.selector,
    "maxent": maxent.selector,
}
"""The methods that weigh each concept."""
