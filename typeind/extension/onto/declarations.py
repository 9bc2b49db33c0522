"""Apply a mapping to a table of words, and declare the features and values that are new."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import (
    LAST,
    LIST,
    Fact,
    Path,
    Slot,
    Structure,
    conjuncts,
    dotted,
    is_literal,
    unified,
)
from typeind.errors import InputError
from typeind.extension.onto.mapping import ColumnMapping, WordTable, column_of
from typeind.extension.results import NewFeature, NewValue
from typeind.extension.signature import claim_type_name, homeless_feature, signature_definitions
from typeind.extension.target import TargetGrammar, WordFact, fitted
from typeind.extension.words import GLOSS
from typeind.tdl import legalise


class Declarations:
    """A new feature is introduced by the least type above all the nodes where it is used."""

    def __init__(self, table: WordTable, mapping: ColumnMapping, target: TargetGrammar) -> None:
        self._table, self._mapping, self._target = table, mapping, target
        self._system, self._hierarchy = target.system, target.system.hierarchy
        self.rules = {
            shape: mapping.type_for(cells, table.word_with(shape))
            for shape, cells in table.cells.items()
        }
        self.free = target.free_type_names()
        """The names that new types may take."""
        self.values: list[NewValue] = []
        self._hosts: dict[str, list[str]] = {}
        self._sorts: dict[str, str] = {}
        self._values_of_sorts: dict[str, set[str]] = {}
        self._names: dict[tuple[str, str], str] = {}
        typed = [shape for shape, rule in self.rules.items() if rule.type]
        self._stated = {shape: list(self._mapped(shape)) for shape in typed}
        for shape, stated in self._stated.items():
            for column, fact in stated:
                for used in fact.paths:
                    self._find_hosts(self.rules[shape].type, used, column)
        self.features = [
            NewFeature(feature, self._host(feature), self._sorts[feature])
            for feature in self._hosts
        ]
        self._stated_in_types = {
            shape: [self._typed(column, fact) for column, fact in stated]
            for shape, stated in self._stated.items()
        }

    def facts_of(self, shape: Structure) -> list[WordFact]:
        """What a row says, at the grammar's paths and with its types."""
        table, gloss = self._table, self._mapping.gloss
        glosses = [Fact(GLOSS, f.value) for f in table.stated[shape] if f.path == gloss]
        return [*table.spelling[shape], *glosses, *self._stated_in_types[shape]]

    @property
    def addenda(self) -> list[str]:
        """The grammar's own types that get new features."""
        hosts = dict.fromkeys(feature.type for feature in self.features)
        return [type_ for type_ in hosts if type_ in self._hierarchy.parents]

    def definitions(self) -> Iterator[str]:
        return signature_definitions(
            self.values, self.features, self._hierarchy, self._target.writer
        )

    def _mapped(self, shape: Structure) -> Iterator[tuple[Path, WordFact]]:
        paths, lists = self._mapping.paths, self._target.settings.list_features

        def full(path: Path) -> Path:
            column = column_of(path)
            return (*paths[column], *(lists.get(f, f) for f in path[len(column) :]))

        for fact in self._table.stated[shape]:
            if all(column_of(path) in paths for path in fact.paths):
                yield column_of(fact.path), fact.with_paths(full)

    def _find_hosts(self, base: str, path: Path, column: Path) -> None:
        """Note the type of each node at which a new feature is used."""
        known = self._system.introducers
        start = next((n for n, feature in enumerate(path) if feature not in known), len(path))
        place = self._mapping.place(dotted(self._mapping.paths[column]))
        # A list may turn out to be non-empty, but a word must keep its type.
        unify = unified if base in self._sorts.values() else fitted
        work = unify(self._system.constraints[base], [Fact(path[:start], self._hierarchy.top)])
        node = work.reach(path[:start]) if work else None
        if not work or node is None:
            raise InputError(f"'{base}' cannot have the path {dotted(path[:start])}", place)
        host = work.type_of(node)
        for position, feature in enumerate(path[start:], start):
            if feature in known and position == len(self._mapping.paths[column]):
                self._find_hosts(host, path[position:], column)
                return
            if feature in known:
                cause = f"{feature} belongs to '{known[feature]}', so it cannot follow the new"
                raise InputError(f"{cause} feature {path[start]}; is that misspelled?", place)
            if base in self._sorts.values() or position >= len(self._mapping.paths[column]):
                raise InputError(f"the grammar has no feature {feature}, which a list has", place)
            if feature not in self._sorts:
                is_last = position == len(self._mapping.paths[column]) - 1
                self._sorts[feature] = self._sort(feature, column, is_last)
            self._hosts.setdefault(feature, []).append(host)
            host = self._sorts[feature]

    def _sort(self, feature: str, column: Path, is_last: bool) -> str:
        """The type of a new feature's values: one of the grammar's, if all are its daughters."""
        top, own = self._hierarchy.top, self._table.columns[column]
        settings = self._target.settings
        if not is_last:
            return self._declare(feature.lower(), top)
        if own.list_step:
            return settings.diff_list if own.list_step in (LIST, LAST) else settings.list
        if own.has_strings or not own.atoms:
            return settings.string if own.has_strings else top
        names = {self._wanted_name(column, atom) for atom in own.atoms}
        parents = {tuple(self._hierarchy.parents.get(name, ())) for name in names}
        if len(names) > 1 and len(parents) == 1:
            for sort in parents.pop():
                if sort != top and not self._system.features_of(sort):
                    return sort
        # The cells of a paradigm, for one, draw on the same values.
        for sort, known in self._values_of_sorts.items():
            if 2 * len(names & known) >= max(len(names), 2):
                return sort
        sort = self._declare(legalise(own.header.rpartition(".")[2]).lower(), top)
        self._values_of_sorts[sort] = names
        return sort

    def _host(self, feature: str) -> str:
        hosts, hierarchy = set(self._hosts[feature]), self._hierarchy
        if len(hosts) > 1 and not all(host in hierarchy.ancestors for host in hosts):
            hosts = {hierarchy.top}
        host = conjuncts(hierarchy.join(hosts))[0]
        if host == hierarchy.top or is_literal(host):
            raise homeless_feature(feature, self._mapping.place(feature))
        return host

    def _wanted_name(self, column: Path, atom: str) -> str:
        is_type = atom.lower() in self._hierarchy.parents
        return self._mapping.values.get(
            (column, atom), (atom if is_type else legalise(atom)).lower()
        )

    def _typed(self, column: Path, fact: WordFact) -> WordFact:
        path, atom = fact
        if isinstance(atom, Slot | tuple) or not atom:
            return fact
        hierarchy, name = self._hierarchy, self._wanted_name(column, atom)
        sort = self._sorts.get(path[-1]) or self._system.appropriate[path[-1]]
        if sort == self._target.settings.string or self._target.is_text(path, name):
            return fact
        if (
            name in hierarchy.parents
            and sort in hierarchy.ancestors
            and hierarchy.meets[name, sort]
        ):
            return Fact(path, name)
        # Atoms that differ only in letter case stay apart, unless the mapping joins them.
        key = sort, self._mapping.values.get((column, atom), atom)
        if key not in self._names:
            self._names[key] = self._declare(name, sort, path[-1].lower())
        return Fact(path, self._names[key])

    def _declare(self, name: str, parent: str, kind: str = "value") -> str:
        name = claim_type_name(self.free, name, kind)
        self.values.append(NewValue(name, parent))
        return name
