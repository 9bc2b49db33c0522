"""A grammar's structures, in terms that mean the same in both grammars."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache

from typeind.comparison.side import Side
from typeind.comparison.statements import Statement
from typeind.core import Defaults, Forest, Label, Structure, flatten, is_glb, is_literal


class View:
    """`names` gives each written type a name that its counterpart has too.

    With `atoms`, the common names that may be values, only values and sharing are seen.
    """

    def __init__(self, side: Side, names: Mapping[str, str], atoms: set[str] | None) -> None:
        self.side = side
        self.is_untyped = atoms is not None
        self._names, self._atoms = names, atoms or set()
        self._system = system = side.grammar.system
        self._defaults = Defaults(system)
        self.appropriate = {side.features.get(f, f): t for f, t in system.appropriate.items()}
        self.common = cache(self._common)
        self.supertypes = cache(self._supertypes)
        self.seen = cache(self._seen)
        self.prototype = cache(self._prototype)
        self.facts = cache(self._facts)

    def _common(self, label: Label) -> Label:
        if not isinstance(label, str) or is_literal(label):
            return label
        return "&".join(sorted(self._names[part] for part in label.split("&")))

    def _supertypes(self, label: Label) -> frozenset[Label]:
        """The common names of all that a node with this label is."""
        if not isinstance(label, str):
            return frozenset([label])
        return frozenset(map(self.common, {label, *self.side.hierarchy.ancestors[label]}))

    def translate(self, said: Statement) -> Statement:
        is_type = isinstance(said.value, str)
        return said._replace(value=str(self.common(str(said.value)))) if is_type else said

    def _seen(self, structure: Structure) -> tuple[Structure, dict[int, int]]:
        """What is compared of a structure, and which of an entry's strings each node holds."""
        slots = {node: slot for slot, node in enumerate(structure.string_nodes)}
        structure = self.side.with_common_features(structure)
        if not self.is_untyped:
            return structure, slots
        told = self._told(structure)
        labels = [label if self._is_value(label) else None for label in told]
        pruned, old_nodes = structure.pruned(labels)
        return pruned, {node: slots[old_nodes[node]] for node in pruned.string_nodes}

    def _is_value(self, label: Label) -> bool:
        if not isinstance(label, str) or is_literal(label):
            return True
        is_known = is_glb(label) or self.common(label) in self._atoms
        return is_known and not self._system.features_of(label)

    def _told(self, structure: Structure) -> list[Label]:
        """The labels, without the root's and those that a feature implies."""
        labels = [None, *structure.labels[1:]]
        for _, feature, value in structure.all_arcs():
            if labels[value] == self.appropriate[feature]:
                labels[value] = None
        return labels

    def _prototype(self, type_: str) -> Structure:
        """What an entry of this type is if it says nothing itself."""
        return self.seen(self._defaults.resolve(self._system.constraints[type_], None))[0]

    def _facts(self, type_: str) -> frozenset[Statement]:
        """The attribute-value pairs and equations of a type's prototype."""
        structure = self.prototype(type_)
        labels = tuple(map(self.common, self._told(structure)))
        found = flatten(Forest([Structure(labels, structure.arcs)]), 0)
        return frozenset(
            Statement(path, value if isinstance(value, tuple) else str(value))
            for (path, value), _ in found
        )
