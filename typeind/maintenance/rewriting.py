"""The steps that tidy a grammar, and the edits that take any choice of them."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Set
from dataclasses import dataclass, replace

from typeind.core import Definition, Grammar, tracked
from typeind.errors import listed
from typeind.induction import linguistic_units
from typeind.maintenance.factoring import Factorer, Factoring, parents_below
from typeind.maintenance.revisions import Revision, define, revisions_of
from typeind.maintenance.steps import IMPLIED, NEW, RefactoringStep
from typeind.tdl import BodyEditor, Edit, Namespace, dismissed, end_of


@dataclass(frozen=True)
class NewType:
    """A type that `refactor` has added."""

    name: str
    parents: tuple[str, ...]
    members: tuple[str, ...]
    """The types or entries that name it as a parent."""
    statements: tuple[str, ...]
    saving: int
    file: str


class Rewriter:
    """Finds the steps for the `editable` files. `name_of` gives a file its name in reports."""

    def __init__(self, grammar: Grammar, editable: Set[str], name_of: Callable[[str], str]) -> None:
        self._grammar, self._name_of = grammar, name_of
        # A file that is loaded in two roles would be edited twice.
        sources = {definition.source for definition in grammar.written.definitions}
        readings = Counter(source.name for source in sources)
        self._editable = {file for file in editable if readings[file] == 1}
        self._revisions = list(self._open_revisions())
        self._ids = Namespace()
        self._implied: dict[Revision, RefactoringStep] = {}
        self._new: dict[RefactoringStep, Factoring] = {}
        for revision in tracked(self._revisions, "definitions checked"):
            self._drop_implied(revision)

    @property
    def steps(self) -> list[RefactoringStep]:
        """New types first, and the rest by file and line."""
        return [*self._new, *sorted(self._implied.values(), key=lambda own: (own.file, own.line))]

    def _open_revisions(self) -> Iterator[Revision]:
        for revision in revisions_of(self._grammar):
            free = [own for own in revision.definitions if not dismissed(own, IMPLIED)]
            if free and revision.file in self._editable and not revision.body.is_fixed:
                yield replace(revision, definitions=free)

    def _drop_implied(self, revision: Revision) -> None:
        size, dropped, body = revision.size, revision.implied(), revision.body
        # A body cannot be empty.
        if dropped and (revision.parents or not body.root.is_gone(dropped)):
            revision.dropped = dropped
            left = set(revision.facts)
            gone = [str(fact) for fact in body.facts() if fact not in left] or ["a repetition"]
            names = listed([own.name for own in revision.definitions])
            self._implied[revision] = self._step(
                f"{IMPLIED}:{revision.name}",
                revision.definitions[0],
                f"remove from {names}: {', '.join(gone)}",
                (size - revision.size) * len(revision.definitions),
            )

    def find_new_types(self, leaf_files: Set[str], taken: Iterable[str], least_saving: int) -> None:
        """None goes into one of the `leaf_files`, or has a name that is `taken`."""
        grammar, homes = self._grammar, self._editable - leaf_files
        if not homes or not grammar.written.entries:
            return
        factorer = Factorer(grammar, self._revisions, homes, taken)
        for factoring in factorer.factorings(linguistic_units(grammar.lexicon), least_saving):
            new = self._report(factoring)
            text = (
                f"add {new.name} below {' & '.join(new.parents)}, "
                f"for {listed(new.members)}: {', '.join(new.statements)}"
            )
            step = self._step(f"{NEW}:{new.name}", self._neighbour(factoring), text, new.saving)
            self._new[step] = factoring

    def _step(self, id_: str, at: Definition, text: str, saving: int) -> RefactoringStep:
        file = self._name_of(at.source.name)
        return RefactoringStep(self._ids.claim_like(id_, ":"), file, at.place.line, text, saving)

    def completed(self, chosen: Set[RefactoringStep]) -> list[RefactoringStep]:
        """A definition that moves below a new type also loses what is implied."""
        moved = (own for step in self._new.keys() & chosen for own in self._new[step].moved)
        needed = {*chosen, *map(self._implied.get, moved)}
        return [step for step in self.steps if step in needed]

    def new_types(self, steps: Iterable[RefactoringStep]) -> list[NewType]:
        return [self._report(self._new[step]) for step in steps if step in self._new]

    def edits(self, steps: Iterable[RefactoringStep]) -> dict[str, list[Edit]]:
        """By the name of their file, in order."""
        taken = dict.fromkeys(steps)
        editors = {
            own: BodyEditor(own.body, own.dropped, own.parents)
            for own, step in self._implied.items()
            if step in taken
        }
        edits: list[tuple[str, Edit]] = []
        for factoring in (self._new[step] for step in taken if step in self._new):
            edits.append(self._insertion(factoring))
            for own, gone in factoring.moved.items():
                editors[own] = BodyEditor(own.body, gone, parents_below(factoring.new, own))
        for revision, editor in editors.items():
            edits += [(revision.file, editor.edit(own)) for own in revision.definitions]
        by_file: dict[str, list[Edit]] = {}
        for file, edit in sorted(edits):
            by_file.setdefault(self._name_of(file), []).append(edit)
        return by_file

    def _spell(self, type_: str) -> str:
        parts = self._grammar.written.types.get(type_)
        return parts[0].name if parts else type_

    def _report(self, factoring: Factoring) -> NewType:
        new = factoring.new
        return NewType(
            new.definitions[0].name,
            tuple(map(self._spell, new.parents)),
            tuple(own.name for revision in factoring.moved for own in revision.definitions),
            tuple(map(str, new.facts)),
            factoring.saving,
            self._name_of(new.file),
        )

    def _neighbour(self, factoring: Factoring) -> Definition:
        """A type for entries stands after its parent, and any other before its first subtype."""
        if factoring.is_for_entries:
            return self._grammar.written.types[factoring.new.parents[0]][0]
        return next(iter(factoring.moved)).definitions[0]

    def _insertion(self, factoring: Factoring) -> tuple[str, Edit]:
        new, neighbour = factoring.new, self._neighbour(factoring)
        name, settings = new.definitions[0].name, self._grammar.settings
        text = define(name, new.parents, new.facts, settings, "", self._spell).source.text
        if factoring.is_for_entries:
            offset, text = _after(neighbour), f"\n\n{text}"
        else:
            offset, text = _before(neighbour), f"{text}\n\n"
        return neighbour.source.name, Edit(offset, offset, text)


def _before(definition: Definition) -> int:
    """Above the lines of comment that lead up to a definition, since they are about it."""
    text, offset = definition.source.text, definition.start
    line = text.rfind("\n", 0, offset) + 1
    if text[line:offset].strip():
        return offset
    offset = line
    # The first line stays first, for it may declare the encoding.
    while offset and (line := text.rfind("\n", 0, offset - 1) + 1):
        if not text[line:offset].lstrip().startswith(";") or "|#" in text[line:offset]:
            break
        offset = line
    return offset


def _after(definition: Definition) -> int:
    """Past a definition and any comment on its last line."""
    end = end_of(definition)
    rest = definition.source.text[end:].partition("\n")[0]
    return end + len(rest) if rest.lstrip()[:1] in ("", ";") else end
