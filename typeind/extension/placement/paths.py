"""Find the full path that an ending such as `HEAD.CASE` stands for."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from typeind.core import Path, Structure
from typeind.extension.placement.precedents import Precedents


def paths_ending_in(ending: Path, precedents: Precedents) -> list[Path]:
    """Where entries state such a path, that is meant; else one outside all lists; else any."""
    shapes = [pool[0].shape for pool in precedents.of_type.values()]
    stated = [path for path in precedents.paths if path[-len(ending) :] == ending]
    return _distinct(stated, shapes) or paths_in(shapes, ending, precedents.settings.first)


def paths_in(shapes: Sequence[Structure], ending: Path, first: str) -> list[Path]:
    for barred in (first, ""):
        found = {path for shape in shapes for path in _occurrences(shape, ending, barred)}
        if found:
            return _distinct(sorted(found, key=lambda path: (len(path), path)), shapes)
    return []


def _occurrences(shape: Structure, ending: Path, barred: str) -> Iterator[Path]:
    paths: dict[int, Path] = {0: ()}
    reached = [0]
    for node in reached:
        for feature, value in shape.arcs[node]:
            if feature == ending[0] and shape.follow(ending, node) is not None:
                yield paths[node] + ending
            # A feature that comes again leads into another sign.
            is_barred = barred and (feature == barred or feature in paths[node])
            if not is_barred and value not in paths:
                paths[value] = (*paths[node], feature)
                reached.append(value)


def _distinct(paths: Sequence[Path], shapes: Sequence[Structure]) -> list[Path]:
    """Leave out each path that always leads where one other does."""
    targets = {
        path: {(n, node) for n, s in enumerate(shapes) if (node := s.follow(path)) is not None}
        for path in paths
    }
    kept: list[Path] = []
    for path in sorted(paths, key=lambda path: -len(targets[path])):
        if not targets[path] or not any(targets[path] <= targets[other] for other in kept):
            kept.append(path)
    return kept
