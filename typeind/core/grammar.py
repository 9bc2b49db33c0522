"""A grammar that has been checked and can be expanded."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

from typeind.core.blame import explain
from typeind.core.closure import count_glbs
from typeind.core.conditions import Conditions
from typeind.core.defaults import Defaults
from typeind.core.definitions import Definition, WrittenGrammar
from typeind.core.description import count_statements
from typeind.core.hierarchy import is_glb, is_literal, text_of
from typeind.core.lexicon import Entry, Lexicon
from typeind.core.structure import Mark, Structure
from typeind.core.system import BrokenError, Part, SelfEmbeddingError
from typeind.core.workspace import ClashError, UnificationError, Workspace
from typeind.errors import InputError, Problem, nesting_limit


@dataclass(frozen=True, eq=False)
class Instance:
    """The structure of all definitions that have one body, whatever their strings."""

    workspace: Workspace
    own_defaults: Part | None


class Grammar:
    """Types, lexical entries and rules. Making one expands them all and collects `problems`."""

    def __init__(self, written: WrittenGrammar) -> None:
        self.written = written
        self.settings = written.settings
        self._problems = list(written.problems)
        self._conditions = Conditions(written, self._problems)
        self.system = self._conditions.system
        self.hierarchy = self.system.hierarchy
        self._defaults = Defaults(self.system)
        self._by_body: dict[int, Instance | bool] = {}
        with nesting_limit():
            self._expand_types()
            self.instances = [self._instantiate(entry) for entry in written.entries.values()]
            """The structure of each lexical entry, or None where it has an error."""
            for of_one_status in written.instances.values():
                for definition in of_one_status.values():
                    self._instantiate(definition)

    def __repr__(self) -> str:
        return f"<Grammar of {len(self.hierarchy.parents)} types and {len(self.instances)} entries>"

    @property
    def problems(self) -> tuple[Problem, ...]:
        """Errors and warnings, by file and line."""
        return tuple(sorted(self._problems, key=_position))

    @cached_property
    def glbs(self) -> int:
        """The number of types that a loader must add."""
        return count_glbs(self.hierarchy)

    def count_statements(self) -> int:
        """The statements of all types and lexical entries."""
        types = (part for parts in self.written.types.values() for part in parts)
        bodies = [definition.description for definition in (*types, *self.written.entries.values())]
        by_id = {id(body): body for body in bodies}
        return sum(count_statements(by_id[key]) * n for key, n in Counter(map(id, bodies)).items())

    def raise_errors(self) -> None:
        if errors := [problem for problem in self.problems if problem.severity == "error"]:
            raise InputError(errors)

    def expand_type(self, name: str) -> Structure:
        """A type's hard constraint in full, with types as labels and strings in quotes."""
        return self.system.unfold(self.system.constraints[name.lower()])

    @cached_property
    def lexicon(self) -> Lexicon:
        """The expanded entries, defaults made hard. Every label is a type or marks a string."""
        self.raise_errors()
        templates: dict[Instance, Template] = {}
        shapes: dict[Structure, Structure] = {}
        entries = []
        for definition, instance in self.sound_entries():
            if instance not in templates:
                resolved = self._defaults.resolve(instance.workspace, instance.own_defaults)
                template = templates[instance] = Template(resolved)
                template.shape = shapes.setdefault(template.shape, template.shape)
            entries.append(templates[instance].fill(definition))
        features = {feature: feature for feature in self.system.introducers}
        return Lexicon(tuple(entries), self.settings.orth, features)

    def sound_entries(self) -> Iterator[tuple[Definition, Instance]]:
        for definition, instance in zip(self.written.entries.values(), self.instances, strict=True):
            if instance:
                yield definition, instance

    def _expand_types(self) -> None:
        system, types = self.system, self.written.types
        for name in self.hierarchy.parents:
            with suppress(BrokenError):
                system.constraints[name]
        for name, failure in system.failures.items():
            # What is wrong with a glb type is wrong with its subtypes, and is reported there.
            if not is_glb(name):
                self._report(failure, name, types[name][0])
        for name in system.with_defaults - system.broken:
            with suppress(BrokenError):
                if not self._defaults.are_consistent(name):
                    message = f"the defaults of '{name}' are inconsistent, so they are ignored"
                    self._problems.append(Problem(message, types[name][0].place, "warning"))

    def _report(
        self, error: UnificationError | SelfEmbeddingError, name: str, definition: Definition
    ) -> None:
        if not (isinstance(error, ClashError) and self._conditions.may_unify(error.types)):
            self._problems.append(Problem(explain(error, name), definition.place))

    def _instantiate(self, definition: Definition) -> Instance | None:
        """Expand each body once, with stand-ins for strings; if that fails, with the real ones."""
        key = id(definition.description)
        if key not in self._by_body:
            self._by_body[key] = self._instantiate_body(definition)
        shared = self._by_body[key]
        if isinstance(shared, Instance):
            return shared
        if shared:
            try:
                return self._instance(definition.part)
            except UnificationError as error:
                self._report(error, definition.name, definition)
            except BrokenError:
                pass
        return None

    def _instantiate_body(self, definition: Definition) -> Instance | bool:
        """The instance or, failing that, whether the real strings are worth a try."""
        if definition.is_malformed or not self._conditions.has_known_names(definition):
            return False
        stand_ins = [f'"{index}' for index in range(len(definition.strings))]
        try:
            return self._instance(Part(definition.description, stand_ins))
        except UnificationError:
            return True
        except BrokenError:
            return False

    def _instance(self, part: Part) -> Instance:
        workspace, has_defaults = self.system.instantiate(part)
        return Instance(workspace, part if has_defaults else None)


class Template:
    """An unfolded instance with its strings set aside, ready to take each entry's own."""

    def __init__(self, unfolded: Structure) -> None:
        texts = [label for label in unfolded.labels if isinstance(label, str) and is_literal(label)]
        self.fillers = [_filler(text) for text in texts]
        """For each string node, its fixed text or the slot of the definition that fills it."""
        strings = set(texts)
        labels = tuple([Mark.STRING if label in strings else label for label in unfolded.labels])
        self.shape = Structure(labels, unfolded.arcs)

    def fill(self, definition: Definition) -> Entry:
        own = definition.strings
        strings = [own[filler] if isinstance(filler, int) else filler for filler in self.fillers]
        return Entry(definition.name, self.shape, tuple(strings))


def _filler(text: str) -> str | int:
    """The string of a literal, or the slot of a stand-in, which has no closing quote."""
    return text_of(text) if text[-1] in '"$' else int(text[1:])


def _position(problem: Problem) -> tuple[str, int, int, str]:
    place = problem.place
    return (place.file, place.line, place.column, problem.message) if place else ("", 0, 0, "")
