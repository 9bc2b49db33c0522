"""One of the two grammars, laid out for comparison."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from functools import cache, cached_property

from typeind.comparison.alignment import Operand
from typeind.comparison.classes import classes
from typeind.comparison.statements import Statement, statements
from typeind.core import Definition, Entry, Part, Path, Structure, word_of
from typeind.fca import members

_EXAMPLES = 4


class Side:
    """Paths are spelled with A's features. Bit n of an extent is the n-th entry that both have."""

    def __init__(
        self, operand: Operand, entries: Sequence[Entry], features: Mapping[str, str]
    ) -> None:
        self.operand = operand
        self.grammar = operand.grammar
        self.hierarchy = self.grammar.hierarchy
        self.entries = entries
        self.features = {own: common for own, common in features.items() if own != common}
        positions = {entry.id.lower(): position for position, entry in enumerate(entries)}
        self.extents = self.grammar.extents_among(positions)
        self.classes = classes(self.grammar, positions)
        self.types_with: dict[int, list[str]] = {}
        """The types that have each extent, parents first."""
        for type_, extent in self.extents.items():
            self.types_with.setdefault(extent, []).append(type_)
        self.said_by = cache(self._said_by)

    def extent(self, type_: str) -> int:
        return self.extents.get(type_, 0)

    def name(self, type_: str) -> str:
        """The name before any respelling."""
        return self.operand.original("value", type_).lower()

    def own_type(self, position: int) -> str:
        return str(self.entries[position].shape.labels[0])

    def ids(self, extent: int) -> tuple[str, ...]:
        return tuple([self.entries[position].id for position in members(extent)])

    def examples(self, extent: int) -> tuple[str, ...]:
        """A few words, from all over the lexicon."""
        positions = members(extent)
        step = max(len(positions) // _EXAMPLES, 1)
        chosen = positions[step // 2 :: step][:_EXAMPLES]
        return tuple(dict.fromkeys(word_of(self.entries[n], self._orth) for n in chosen))

    @cached_property
    def _orth(self) -> Path | None:
        return self.grammar.lexicon.orthography

    @cached_property
    def rules(self) -> dict[str, Definition]:
        """All instances but the lexical entries."""
        by_status = self.grammar.written.instances.values()
        return {name: rule for rules in by_status for name, rule in rules.items()}

    @cached_property
    def bodies(self) -> list[tuple[list[int], list[Statement]]]:
        """The entries that are written alike but for their strings, and what the first one says."""
        definitions = [self.grammar.written.entries[entry.id.lower()] for entry in self.entries]
        alike: dict[int, list[int]] = {}
        for position, definition in enumerate(definitions):
            alike.setdefault(id(definition.description), []).append(position)
        return [(own, self.statements([definitions[own[0]].part])) for own in alike.values()]

    def statements(self, parts: Iterable[Part]) -> list[Statement]:
        return statements(parts, self.features, self.hierarchy.top)

    def _said_by(self, type_: str) -> list[Statement]:
        return self.statements(self.grammar.system.parts.get(type_, ()))

    def with_common_features(self, structure: Structure) -> Structure:
        """The nodes keep their numbers."""
        if not self.features:
            return structure
        arcs = (tuple([(self.features.get(f, f), v) for f, v in own]) for own in structure.arcs)
        return Structure(structure.labels, tuple(arcs))
