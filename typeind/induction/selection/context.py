"""What a selection method chooses from: the lexicon as weighted rows of facts."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from functools import reduce
from operator import and_

from typeind.core import Encoding
from typeind.fca import as_key, mask_of, members, transpose


class Population:
    """Shapes with equal facts and duties make one row. A class is a mask over the rows."""

    def __init__(
        self,
        encoding: Encoding,
        weights: Sequence[int],
        duties: Sequence[frozenset[str]],
        forbidden: Iterable[Container[int]] = (),
        with_feature: Iterable[Container[int]] = (),
    ) -> None:
        merged: dict[tuple[bytes, frozenset[str]], list[int]] = {}
        for shape, (row, duty) in enumerate(zip(encoding.rows, duties, strict=True)):
            merged.setdefault((as_key(row), duty), []).append(shape)
        self.facts = encoding.facts
        self.shapes = list(merged.values())
        self.rows = [encoding.rows[shapes[0]] for shapes in self.shapes]
        self.stated = [encoding.stated[shapes[0]] for shapes in self.shapes]
        self.weights = [sum(weights[shape] for shape in shapes) for shapes in self.shapes]
        self.columns = transpose(self.rows, len(self.facts))
        self.everyone = (1 << len(self.rows)) - 1
        self.forbidden = set(map(self.rows_of, forbidden))
        extents = dict.fromkeys(map(self.rows_of, with_feature))
        self.introducing = [e for e in extents if self.extent(self.intent(e)) == e]
        """The concepts whose entries, and no others, have some feature."""

        row_duties = [duty for _, duty in merged]
        needs = {*row_duties, *(frozenset([one]) for duty in row_duties for one in duty)}
        classes = {
            need: mask_of(r for r, d in enumerate(row_duties) if need <= d) for need in needs
        }
        self.homes = [classes[duty] for duty in row_duties]
        """For each row, the class that its type must be, or be below."""
        self.mandatory = sorted({self.everyone, *classes.values()}, reverse=True)

    def rows_of(self, shapes: Container[int]) -> int:
        """The rows that have any of the shapes."""
        return mask_of(r for r, own in enumerate(self.shapes) if any(s in shapes for s in own))

    def intent(self, extent: int) -> int:
        return reduce(and_, map(self.rows.__getitem__, members(extent)))

    def extent(self, facts: int) -> int:
        """The rows that have all the facts."""
        return reduce(and_, map(self.columns.__getitem__, members(facts)), self.everyone)

    def weight(self, extent: int) -> int:
        """The number of entries in a class."""
        return sum(map(self.weights.__getitem__, members(extent)))
