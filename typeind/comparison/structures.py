"""Where two expanded structures differ."""

from __future__ import annotations

from typing import NamedTuple

from typeind.comparison.findings import Change
from typeind.comparison.view import View
from typeind.core import Label, Mark, Path, Structure


class Spot(NamedTuple):
    """A path, and the node that each structure has there."""

    path: Path
    a: int | None
    b: int | None


class Contrast(NamedTuple):
    changes: list[tuple[Change, Spot]]
    strings: list[Spot]
    """Where an entry's string stands on either side; only the entries know its text."""


def contrast(a: View, b: View, left: Structure, right: Structure) -> Contrast:
    """Walk both structures at once, shortest paths first. The roots' own types do not count."""
    found = Contrast([], [])
    first_in_a: dict[int, Path] = {}
    first_in_b: dict[int, Path] = {}
    visited = set()
    waiting = [Spot((), 0, 0)]
    for spot in waiting:
        path, one, other = spot
        if (one, other) in visited:
            continue
        visited.add((one, other))
        in_a = path if one is None else first_in_a.setdefault(one, path)
        in_b = path if other is None else first_in_b.setdefault(other, path)
        if in_a != path:
            found.changes.append((Change("sharing", ".".join(in_a), ".".join(path), None), spot))
        if in_b != path:
            found.changes.append((Change("sharing", ".".join(in_b), None, ".".join(path)), spot))
        old = None if one is None else left.labels[one]
        new = None if other is None else right.labels[other]
        if Mark.STRING in (old, new):
            found.strings.append(spot)
        elif path and a.common(old) != b.common(new):
            found.changes.append((Change("value", ".".join(path), _text(old), _text(new)), spot))
        if None in (one, other) and (not a.is_untyped or path != in_a or path != in_b):
            continue
        ours = {} if one is None else dict(left.arcs[one])
        theirs = {} if other is None else dict(right.arcs[other])
        if ours or theirs:
            waiting += [Spot((*path, f), ours.get(f), theirs.get(f)) for f in sorted(ours | theirs)]
    return found


def _text(label: Label) -> str | None:
    return None if label is None else str(label)
