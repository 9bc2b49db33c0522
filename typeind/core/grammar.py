"""A grammar that has been checked and can be expanded."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from typeind.core.clashes import explain
from typeind.core.conditions import Conditions
from typeind.core.defaults import Defaults
from typeind.core.definitions import Definition, WrittenGrammar
from typeind.core.description import ListNotation, Part, count_statements
from typeind.core.hierarchy import count_glbs
from typeind.core.labels import (
    LEMMA,
    PARADIGM,
    Label,
    Mark,
    filler_of,
    is_glb,
    is_literal,
    stand_in,
)
from typeind.core.left_out import NOTHING_LEFT_OUT
from typeind.core.lexicon import Entry, Lexicon
from typeind.core.progress import tracked
from typeind.core.structure import Structure, describe
from typeind.core.unification import (
    BrokenError,
    ClashError,
    SelfEmbeddingError,
    Workspace,
    WorkspaceError,
)
from typeind.errors import InputError, Problem, UnificationError, UnknownNameError, nesting_limit
from typeind.fca import mask_of, members, not_found

if TYPE_CHECKING:
    import networkx as nx


@dataclass(frozen=True, eq=False)
class Instance:
    """The structure of all definitions that have one body, whatever their strings."""

    workspace: Workspace
    own_defaults: Part | None


@dataclass(frozen=True, repr=False)
class TypedLexicon(Lexicon):
    """Expanded entries of a grammar. Every label is one of its types, or marks a string."""

    grammar: Grammar = field(kw_only=True, compare=False)

    @property
    def is_typed(self) -> bool:
        return True


def grammar_of(lexicon: Lexicon) -> Grammar | None:
    return lexicon.grammar if isinstance(lexicon, TypedLexicon) else None


class Grammar:
    """Types, lexical entries and rules. Get one from `load_grammar`.

    Making one expands them all, and collects what is wrong with them in `problems`.
    """

    def __init__(self, written: WrittenGrammar) -> None:
        self.written = written
        self.whole = written
        """What the files say. For a faulty grammar's sound part, that is more than `written`."""
        self.left_out = NOTHING_LEFT_OUT
        self.settings = written.settings
        self._problems = list(written.problems)
        self._conditions = Conditions(written, self._problems)
        self.system = self._conditions.system
        self.hierarchy = self.system.hierarchy
        self._defaults = Defaults(self.system)
        self._by_body: dict[int, Instance | bool] = {}
        self._by_definition: dict[int, Instance] = {}
        with nesting_limit():
            self._expand_types()
            entries = tracked(written.entries.values(), "entries expanded")
            self.instances = [self._instantiate(entry) for entry in entries]
            """The structure of each lexical entry, or None where it has an error."""
            for rule in written.rules:
                self._instantiate(rule)

    def __repr__(self) -> str:
        return f"<Grammar of {len(self.hierarchy.parents)} types and {len(self.instances)} entries>"

    def __reduce__(self) -> tuple[object, ...]:
        return Grammar, (self.written,), {"whole": self.whole, "left_out": self.left_out}

    @property
    def types(self) -> tuple[str, ...]:
        """The names of the written types and the top type, parents first."""
        return tuple(self.hierarchy)

    @property
    def entries(self) -> tuple[Entry, ...]:
        """The entries of `lexicon`."""
        return self.lexicon.entries

    @property
    def lemma(self) -> str | None:
        """As for a `Lexicon`."""
        return LEMMA if {LEMMA, PARADIGM} <= self.system.introducers.keys() else None

    @property
    def lists(self) -> ListNotation:
        return self.settings.lists

    @property
    def may_open_lists(self) -> bool:
        """Is `...` harmless? It says that the rest is a list, which `REST *top*` leaves open."""
        rest = self.system.appropriate.get(self.settings.rest)
        return rest is not None and self.settings.list in self.hierarchy.ancestors[rest]

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Errors and warnings, by file and line."""
        return tuple(sorted(self._problems, key=_position))

    @cached_property
    def glbs(self) -> int:
        """The number of types that a loader must add."""
        return count_glbs(self.hierarchy)

    def count_statements(self, entries: Iterable[Entry] | None = None) -> int:
        """The statements of all types, and of all lexical entries or just these."""
        written = self.written.entries
        chosen = written.values() if entries is None else [written[e.id.lower()] for e in entries]
        types = (part for parts in self.written.types.values() for part in parts)
        bodies = [definition.description for definition in (*types, *chosen)]
        by_id = {id(body): body for body in bodies}
        return sum(count_statements(by_id[key]) * n for key, n in Counter(map(id, bodies)).items())

    @property
    def errors(self) -> tuple[Problem, ...]:
        """A sound part has none: they are in `left_out`, and any others follow from those."""
        return () if self.left_out else tuple(p for p in self.problems if p.severity == "error")

    def raise_errors(self) -> None:
        if errors := self.errors:
            raise InputError(errors)

    def expand_type(self, name: str) -> Structure:
        """A type's hard constraint in full, with types as labels and strings in quotes."""
        return self.unify(Structure((str(name),), ((),)))

    def unify(self, *structures: Structure) -> Structure:
        """The well-typed structure that says all that these say, expanded in full.

        Raises:
            UnificationError: With the path, the types that clash and where they come from.
            UnknownNameError: If a type or a feature is not the grammar's.
        """
        try:
            workspace = self.system.constraints[self.settings.top].copy()
            for structure in structures:
                workspace.describe(describe(self._in_own_terms(structure)), ())
            return replace(self.system.unfold(workspace), grammar=self)
        except WorkspaceError as error:
            raise explain(error) from None
        except BrokenError:
            raise UnificationError("this needs a type whose constraint is inconsistent") from None

    def with_defaults(self, instance: Instance) -> Workspace:
        """The structure of an entry or a rule, with its defaults made hard."""
        workspace, system = instance.workspace, self.system
        above = self.hierarchy.ancestors[workspace.types[0]]
        if not instance.own_defaults and above.isdisjoint(system.with_defaults):
            return workspace
        return system.fold(self._defaults.resolve(workspace, instance.own_defaults))

    def _in_own_terms(self, structure: Structure) -> Structure:
        """With the grammar's types for the marks, and its features for those of lists."""
        settings, known = self.settings, self.system.introducers
        marks = {Mark.STRING: settings.string, Mark.NULL: settings.null}

        def type_of(label: Label) -> Label:
            name = marks.get(label, settings.list) if isinstance(label, Mark) else label
            return name if name is None else self.hierarchy.glb(name) or self.hierarchy.named(name)

        def feature_of(name: str) -> str:
            if (feature := name if name in known else settings.list_features.get(name)) in known:
                return str(feature)
            raise UnknownNameError(not_found(name, "feature", known))

        arcs = (tuple((feature_of(f), value) for f, value in own) for own in structure.arcs)
        return Structure(tuple(map(type_of, structure.labels)), tuple(arcs))

    @cached_property
    def lexicon(self) -> TypedLexicon:
        """The expanded entries, with their defaults made hard."""
        self.raise_errors()
        templates: dict[Instance, Template] = {}
        shapes: dict[Structure, Structure] = {}
        entries = []
        for definition, instance in tracked(self.sound_entries(), "entries unfolded"):
            if instance not in templates:
                resolved = self._defaults.resolve(instance.workspace, instance.own_defaults)
                template = templates[instance] = Template(resolved, self)
                template.shape = shapes.setdefault(template.shape, template.shape)
            entries.append(templates[instance].fill(definition))
        features = {feature: feature for feature in self.system.introducers}
        return TypedLexicon(
            tuple(entries), self.settings.orth, features, grammar=self, lemma=self.lemma
        )

    @cached_property
    def extents(self) -> Mapping[str, int]:
        """The entries below each written type, as a mask over their positions."""
        return self.extents_among({id_: n for n, id_ in enumerate(self.written.entries)})

    def extents_among(self, positions: Mapping[str, int]) -> dict[str, int]:
        """As `extents`, for the entries that have a position, by lower-case id.

        Types without any of them are left out.
        """
        by_type: dict[str, list[int]] = {}
        for definition, instance in self.sound_entries():
            if (position := positions.get(definition.name.lower())) is not None:
                by_type.setdefault(instance.workspace.types[0], []).append(position)
        below: dict[str, int] = {}
        for type_, own in by_type.items():
            mask = mask_of(own)
            for ancestor in self.hierarchy.ancestors[type_]:
                below[ancestor] = below.get(ancestor, 0) | mask
        return {type_: below[type_] for type_ in self.hierarchy if type_ in below}

    def entries_below(self, type_: str) -> TypedLexicon:
        """The entries of a type and its subtypes. Their `examples()` are a few of its words."""
        positions = members(self.extents.get(self.hierarchy.named(type_), 0))
        return replace(self.lexicon, entries=tuple(self.entries[n] for n in positions))

    def to_networkx(self) -> nx.DiGraph[str]:
        """The written types, with edges from parent to child and their number of `entries`."""
        import networkx as nx

        graph: nx.DiGraph[str] = nx.DiGraph()
        for type_, parents in self.hierarchy.parents.items():
            graph.add_node(type_, entries=self.extents.get(type_, 0).bit_count())
            graph.add_edges_from((parent, type_) for parent in parents)
        return graph

    def sound_entries(self) -> Iterator[tuple[Definition, Instance]]:
        for definition, instance in zip(self.written.entries.values(), self.instances, strict=True):
            if instance:
                yield definition, instance

    def instance_of(self, definition: Definition) -> Instance | None:
        """The structure of one of the entries or rules, or None if it has an error."""
        shared = self._by_body[id(definition.description)]
        return shared if isinstance(shared, Instance) else self._by_definition.get(id(definition))

    def _expand_types(self) -> None:
        system, types = self.system, self.written.types
        for name in tracked(self.hierarchy.parents, "types expanded"):
            with suppress(BrokenError):
                system.constraints[name]
        for name, failure in system.failures.items():
            # What is wrong with a glb type is wrong with its subtypes, and is reported there.
            if not is_glb(name):
                self._report(failure, name, types[name][0])
        for name in system.with_defaults - system.broken:
            try:
                if not self._defaults.are_consistent(name):
                    message = f"the defaults of '{name}' are inconsistent, so they are ignored"
                    self._problems.append(Problem(message, types[name][0].place, "warning"))
            except BrokenError:
                system.broken.add(name)

    def _report(
        self, error: WorkspaceError | SelfEmbeddingError, name: str, definition: Definition
    ) -> None:
        if not (isinstance(error, ClashError) and self._conditions.may_unify(error.types)):
            self._problems.append(Problem(str(explain(error, name)), definition.place))

    def _instantiate(self, definition: Definition) -> Instance | None:
        """Expand each body once, with stand-ins for strings; if that fails, with the real ones."""
        key = id(definition.description)
        if key not in self._by_body:
            self._by_body[key] = self._instantiate_body(definition)
        shared = self._by_body[key]
        if isinstance(shared, Instance):
            try:
                self._check_defaults(shared, definition)
            except BrokenError:
                self._by_body[key] = False
                return None
            return shared
        if shared:
            try:
                own = self._by_definition[id(definition)] = self.instantiate(definition.part)
                return own
            except WorkspaceError as error:
                self._report(error, definition.name, definition)
            except BrokenError:
                pass
        return None

    def _check_defaults(self, instance: Instance, definition: Definition) -> None:
        if instance.own_defaults and self._defaults.conflict(
            instance.workspace, instance.own_defaults
        ):
            workspace, _ = self.system.instantiate(definition.part)
            if error := self._defaults.conflict(workspace, definition.part):
                message = f"{explain(error, definition.name)}, so its defaults are ignored"
                self._problems.append(Problem(message, definition.place, "warning"))

    def _instantiate_body(self, definition: Definition) -> Instance | bool:
        """The instance or, failing that, whether the real strings are worth a try."""
        if definition.is_malformed or not self._conditions.has_known_names(definition):
            return False
        stand_ins = list(map(stand_in, range(len(definition.strings))))
        try:
            return self.instantiate(Part(definition.description, stand_ins))
        except WorkspaceError:
            return True
        except BrokenError:
            return False

    def instantiate(self, part: Part) -> Instance:
        """The structure of an entry or a rule with these very strings."""
        workspace, has_defaults = self.system.instantiate(part)
        return Instance(workspace, part if has_defaults else None)


class Template:
    """An unfolded instance with its strings set aside, ready to take each entry's own."""

    def __init__(self, unfolded: Structure, grammar: Grammar | None = None) -> None:
        labels = unfolded.labels
        marks: dict[Label, Label] = {
            own: Mark.STRING for own in set(labels) if isinstance(own, str) and is_literal(own)
        }
        self.fillers = [filler_of(str(text)) for text in filter(marks.__contains__, labels)]
        """For each string node, its fixed text or the slot of the definition that fills it."""
        self.shape = Structure(tuple(map(marks.get, labels, labels)), unfolded.arcs, grammar)

    def fill(self, definition: Definition) -> Entry:
        own = definition.strings
        strings = [own[filler] if isinstance(filler, int) else filler for filler in self.fillers]
        return Entry(definition.name, self.shape, tuple(strings))


def _position(problem: Problem) -> tuple[str, int, int, str]:
    place = problem.place
    return (place.file, place.line, place.column, problem.message) if place else ("", 0, 0, "")
