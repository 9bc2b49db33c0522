"""The paths by which words can be narrowed down, the most telling first."""

from __future__ import annotations

from collections import Counter
from collections.abc import Mapping
from math import log2, sqrt

from typeind.core import Lexicon, Path

_LONGEST_PATH = 14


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
    """The entropy of the values, discounted for a long path."""
    shares = [size / total for size in (*counts.values(), total - counts.total()) if size]
    # Rounded, so that ties do not hang on the order of the sum.
    return round(-sum(share * log2(share) for share in shares) / sqrt(len(path)), 9)
