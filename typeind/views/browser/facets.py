"""The paths by which words can be narrowed down, the most telling first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from math import sqrt

from typeind.avm.lexicon import Lexicon
from typeind.avm.structure import Path

_LONGEST_PATH = 14
_VALUES_AT_A_GLANCE = 8


def facets(lexicon: Lexicon, appropriate: Mapping[str, str]) -> dict[Path, list[str]]:
    """Each path at which an entry has a type that the feature does not imply, with those types."""
    counts: dict[Path, Counter[str]] = {}
    for shape, positions in lexicon.shapes.items():
        for path, label in zip(shape.paths(), shape.labels, strict=True):
            is_candidate = isinstance(label, str) and 0 < len(path) <= _LONGEST_PATH
            if is_candidate and label != appropriate[path[-1]]:
                if path not in counts:
                    counts[path] = Counter()
                counts[path][str(label)] += len(positions)
    total = len(lexicon.entries)
    ranked = sorted(counts, key=lambda path: (-_merit(path, counts[path], total), path))
    return {path: list(counts[path]) for path in ranked}


def _merit(path: Path, counts: Counter[str], total: int) -> float:
    """How often two entries differ here (Gini), discounted for long paths and many values."""
    groups = [*counts.values(), total - counts.total()]
    impurity = 1 - sum(size * size for size in groups) / total**2
    return impurity / sqrt(len(path) * max(1, len(counts) / _VALUES_AT_A_GLANCE))
