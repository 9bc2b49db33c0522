"""What a method chooses from: the lexicon as weighted rows of facts."""

from __future__ import annotations

from collections.abc import Container, Iterable, Sequence
from functools import cached_property, reduce
from operator import and_
from typing import NamedTuple

from typeind.core import LIST, MOST_DETAIL, Encoding, Fact, Label, Path
from typeind.fca import as_key, mask_of, members, transpose
from typeind.induction.terms.signs import POS

_FACTS_FOR_A_TRY = 8
"""Trying a row costs about as much as intersecting this many columns. It changes no result."""


class BasicClass(NamedTuple):
    """A part of speech, a term, or a value of a dimension that was found."""

    extent: int
    dimension: str | None
    """None for a term that only names a class which is chosen on other grounds."""
    term: str = ""
    kind_of: frozenset[str] = frozenset()
    """The terms that it is below by definition, in whatever dimension."""
    facts: int = -1
    """The facts that belong to its dimension, if that is known."""
    paths: tuple[Path, ...] = ()
    """Those of a dimension that was found."""
    detail: int = -MOST_DETAIL
    """The least detail at which it makes a class."""
    can_end_name: bool = False
    """The term can end a name, as `pronoun` can and `saturated` cannot."""
    is_leaf: bool = False
    """It combines a value of each dimension, and its entries need to say no more."""

    def is_above(self, other: BasicClass) -> bool:
        """Given that it has all the other's entries, is that more than chance?"""
        return self.dimension in (POS, other.dimension) or self.term in other.kind_of


class GivenClass(NamedTuple):
    """A value of a dimension that is known beforehand, as an inflection class is."""

    entries: Sequence[int]
    dimension: str | None
    """None for a leaf."""
    term: str
    features: tuple[str, ...] = ()
    """Those by which its entries say so."""


class WeightedContext:
    """Shapes with equal facts and required classes make a row. A class is a mask of rows."""

    def __init__(
        self,
        encoding: Encoding,
        weights: Sequence[int],
        required: Sequence[frozenset[str]],
        forbidden: Iterable[Iterable[int]] = (),
        with_feature: Iterable[Iterable[int]] = (),
        *,
        is_typed: bool = False,
        string_facts: Container[Fact[Label]] = (),
    ) -> None:
        merged: dict[tuple[bytes, frozenset[str]], list[int]] = {}
        for shape, (row, requirement) in enumerate(zip(encoding.rows, required, strict=True)):
            merged.setdefault((as_key(row), requirement), []).append(shape)
        self.facts = encoding.facts
        self.shapes = list(merged.values())
        self._row_of = {shape: row for row, own in enumerate(self.shapes) for shape in own}
        self.rows = [encoding.rows[shapes[0]] for shapes in self.shapes]
        self.stated = [encoding.stated[shapes[0]] for shapes in self.shapes]
        self.weights = [sum(weights[shape] for shape in shapes) for shapes in self.shapes]
        self.columns = transpose(self.rows, len(self.facts))
        self.everyone = (1 << len(self.rows)) - 1
        self.is_typed = is_typed
        self.is_table = not is_typed and not any(fact.is_equation for fact in self.facts)
        """Nothing is shared, so it is unlike the feature structures that a model learns from."""
        self.string_facts = mask_of(
            bit for bit, fact in enumerate(self.facts) if fact in string_facts
        )
        self.basic: list[BasicClass] = []
        """The parts of speech, then the terms, then the values of the found dimensions."""
        self.forbidden = set(map(self.rows_of, forbidden))
        extents = dict.fromkeys(map(self.rows_of, with_feature))
        self.introducing = [e for e in extents if self.extent(self.intent(e)) == e]
        """The concepts whose entries, and no others, have some feature."""

        row_requirements = [requirement for _, requirement in merged]
        needs = {
            *row_requirements,
            *(frozenset([one]) for requirement in row_requirements for one in requirement),
        }
        classes = {
            need: mask_of(r for r, d in enumerate(row_requirements) if need <= d) for need in needs
        }
        self.homes = [classes[requirement] for requirement in row_requirements]
        """For each row, the class that its type must be, or be below."""
        self.mandatory = sorted({self.everyone, *classes.values()}, reverse=True)

    @cached_property
    def is_of_full_grammar(self) -> bool:
        """Has it types, or lists that can be appended, as a classroom's lexicon has not?"""
        return self.is_typed or any(LIST in path for fact in self.facts for path in fact.paths)

    @cached_property
    def columns_by_name(self) -> dict[str, int]:
        return {fact.attribute: own for fact, own in zip(self.facts, self.columns, strict=True)}

    @cached_property
    def columns_by_atom(self) -> dict[str, list[int]]:
        """For each atom, in lower case, its rows at each of its paths."""
        columns: dict[str, list[int]] = {}
        for (_, value), own in zip(self.facts, self.columns, strict=True):
            if isinstance(value, str):
                columns.setdefault(value.lower(), []).append(own)
        return columns

    def rows_of(self, shapes: Iterable[int]) -> int:
        """The rows that have any of the shapes."""
        return mask_of(map(self._row_of.__getitem__, shapes))

    def intent(self, extent: int) -> int:
        return reduce(and_, map(self.rows.__getitem__, members(extent)))

    def extent(self, facts: int) -> int:
        """The rows that have all the facts."""
        # Many facts have few rows, which are soon found: one that fails rules out all like it.
        found, untried = 0, self.everyone
        for _ in range(facts.bit_count() // _FACTS_FOR_A_TRY):
            row = untried.bit_length() - 1
            if lacking := facts ^ (facts & self.rows[row]):
                untried &= self.columns[lacking.bit_length() - 1]
            else:
                found, untried = found | 1 << row, untried ^ 1 << row
            if not untried:
                return found
        return reduce(and_, map(self.columns.__getitem__, members(facts)), self.everyone)

    def weight(self, extent: int) -> int:
        """The number of entries in a class."""
        return sum(map(self.weights.__getitem__, members(extent)))
