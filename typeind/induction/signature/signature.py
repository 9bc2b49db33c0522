"""The types that lexical types are built on."""

from __future__ import annotations

from dataclasses import dataclass, field

from typeind.core import Part, Settings, is_unnamed
from typeind.tdl import Spelling


@dataclass
class Ontology:
    """A signature induced from untyped data, or the value types of a grammar."""

    settings: Settings
    spelling: Spelling
    parents: dict[str, list[str]]
    """Every type after its parents."""
    parts: dict[str, list[Part]] = field(default_factory=dict)
    introducers: dict[str, str] = field(default_factory=dict)
    node_types: list[str] = field(default_factory=list)
    """The most specific type of each node in the material's forest."""
    bases: list[frozenset[str]] = field(default_factory=list)
    """For each shape, the types here that its lexical type must be below."""
    duties: list[frozenset[str]] = field(default_factory=list)
    """For each shape, what it needs a class for, shared with just those that need it too."""
    lexical_features: dict[str, str] = field(default_factory=dict)
    """The features that only entries have, with their values; lexical types introduce them."""
    inferable: set[str] = field(default_factory=set)
    """Types that go unwritten where the written features imply them."""
    name_hints: dict[str, list[str]] = field(default_factory=dict)
    """Names for each generated type, best first."""
    is_given: bool = False
    """These are a grammar's own types, and no new value types join them."""

    def is_value(self, type_: str) -> bool:
        """Is this an atom or the empty list, and not just a sort?"""
        is_sort = is_unnamed(type_) or "&" in type_ or type_ in self.inferable
        return not is_sort and type_ not in (self.settings.top, self.settings.string)
