"""What induction returns."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal

from typeind.core import (
    Grammar,
)
from typeind.errors import Problem

if TYPE_CHECKING:
    import networkx as nx

Kind = Literal["signature", "value", "lexical"]


@dataclass(frozen=True)
class InducedType:
    name: str
    kind: Kind
    parents: tuple[str, ...]
    entries: int
    """How many entries are of this type or, unless it is lexical, have a value of this type."""
    examples: tuple[str, ...]
    tdl: str


@dataclass(frozen=True)
class Appropriateness:
    """The type that introduces a feature, and the most general value that it allows."""

    type: str
    feature: str
    value: str


@dataclass(frozen=True)
class Size:
    entries: int
    types: int
    """With the top type, as the LKB counts them; a flat lexicon has none."""
    glbs: int
    statements: int


@dataclass(frozen=True)
class Induction:
    """An induced grammar that has been read back, expanded and found equal to its input."""

    method: str
    types: tuple[InducedType, ...] = field(repr=False)
    """Parents first, without the top type."""
    appropriateness: tuple[Appropriateness, ...] = field(repr=False)
    before: Size
    after: Size
    files: Mapping[str, str] = field(repr=False)
    """The text of each output file, by its name."""
    warnings: tuple[Problem, ...] = field(repr=False)
    grammar: Grammar = field(repr=False, compare=False)
    explain: Callable[[str], Explanation] = field(repr=False, compare=False)
    """Says why the type of that name exists."""
    to_datr: Callable[[], str] | None = field(repr=False, compare=False)
    """Gives the hierarchy as a DATR theory, if it was induced with defaults."""

    def to_networkx(self) -> nx.DiGraph[str]:
        """The hierarchy, with edges from parent to child and each `InducedType` as `type`."""
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        for type_ in self.types:
            graph.add_node(type_.name, type=type_)
            graph.add_edges_from((parent, type_.name) for parent in type_.parents)
        return graph


@dataclass(frozen=True)
class Explanation:
    name: str
    entries: int
    examples: tuple[str, ...]
    tdl: str
    reasons: tuple[str, ...]
    subtypes: tuple[str, ...]
    constraints: str | None
    """For a lexical type, the few constraints that pick out its entries, as a names file wants."""
