"""From what a file says of each production to the phrase structure of a lexicon."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from typeind.core import (
    Description,
    FieldRole,
    Lexicon,
    Mark,
    Path,
    PhraseStructure,
    Production,
    Slot,
    Structure,
    Tag,
    dotted,
    feature_name,
    nest,
    structure_of,
)
from typeind.errors import Place, Problem, UnificationError
from typeind.fca import Partition
from typeind.formats.options import ReadOptions
from typeind.formats.paths import header_path, without_list_steps
from typeind.formats.records import PathValue, RawValue


class RawProduction(NamedTuple):
    symbols: Sequence[str]
    statements: Sequence[PathValue]
    """Each path begins with the position of a symbol."""
    text: str
    place: Place
    terminals: frozenset[int] = frozenset()


class RawProductions(NamedTuple):
    """See `PhraseStructure`."""

    productions: Sequence[RawProduction]
    start: RawProduction | None
    category: str
    slash: str | None
    notes: Sequence[Problem]
    if_unused: Sequence[Problem] = ()


def unusable_rule(cause: str, place: Place) -> Problem:
    return Problem(f"this rule is left out: {cause}", place, "warning")


def with_productions(
    read_words: Callable[[ReadOptions], Lexicon], raw: RawProductions, options: ReadOptions
) -> Lexicon:
    """The words with their productions.

    A string never equals an atom, so values that a production compares must be of one kind.
    """
    lexicon = read_words(options)
    if not raw.productions or not raw.start:
        return replace(lexicon, warnings=(*lexicon.warnings, *raw.notes, *raw.if_unused))
    kinds = _ValueKinds(lexicon, raw.productions)
    guessed = {
        header_path(u.field) for u in lexicon.reading.fields if u.role is not FieldRole.CLASS
    }
    guessed -= {*map(header_path, [*options.strings, *(u.field for u in options.reading.fields)])}
    if mixed := sorted(map(dotted, guessed & kinds.strings_among_atoms())):
        lexicon = read_words(replace(options, atoms=(*options.atoms, *mixed)))
        kinds = _ValueKinds(lexicon, raw.productions)
    ignored = [*map(header_path, options.ignore)]
    ignored += (
        header_path(u.field) for u in options.reading.fields if u.role is FieldRole.LEFT_OUT
    )
    notes = list(raw.notes)

    def built(productions: Sequence[RawProduction]) -> Iterator[Production]:
        for own in productions:
            try:
                structure = _structure(own, kinds, ignored)
            except UnificationError:
                notes.append(unusable_rule("it contradicts itself", own.place))
            else:
                yield Production(tuple(own.symbols), structure, own.terminals, own.text, own.place)

    productions, starts = tuple(built(raw.productions)), tuple(built([raw.start]))
    if not productions or not starts:
        return replace(lexicon, warnings=(*lexicon.warnings, *notes, *raw.if_unused))
    category = feature_name(raw.category)
    return replace(
        lexicon,
        warnings=(*lexicon.warnings, *raw.if_unused),
        phrase_structure=PhraseStructure(
            productions, starts[0], category, raw.slash, tuple(notes), tuple(raw.if_unused)
        ),
    )


def joined_productions(parts: Sequence[PhraseStructure | None]) -> PhraseStructure | None:
    """Those of several files, with the first one's start symbol."""
    given = list(filter(None, parts))
    if not given:
        return None
    return given[0]._replace(
        productions=tuple(own for part in given for own in part.productions),
        notes=tuple(own for part in given for own in part.notes),
        if_unused=tuple(own for part in given for own in part.if_unused),
    )


class _ValueKinds:
    """Where the words have strings and where atoms, and which features can share a value."""

    def __init__(self, lexicon: Lexicon, productions: Sequence[RawProduction]) -> None:
        self._linked: Partition[str | tuple[int, Tag]] = Partition()
        for number, production in enumerate(productions):
            for path, value in production.statements:
                if isinstance(value, Tag) and path[1:]:
                    self._linked.unite([_holder(path), (number, value)])
        self._strings: set[Path] = set()
        self._atoms: set[Path] = set()
        for shape in lexicon.shapes:
            paths = shape.paths()
            for mother, feature, node in shape.all_arcs():
                path, label = without_list_steps((*paths[mother], feature)), shape.labels[node]
                self._linked.unite([_holder(path), _holder(paths[node])])
                if label is Mark.STRING or isinstance(label, str):
                    (self._strings if label is Mark.STRING else self._atoms).add(path)
        self._with_atoms = set(map(self._group, self._atoms))
        self._only_strings = set(map(self._group, self._strings)) - self._with_atoms

    def _group(self, path: Path) -> object:
        return self._linked.find(_holder(path))

    def strings_among_atoms(self) -> set[Path]:
        return {p for p in self._strings - self._atoms if self._group(p) in self._with_atoms}

    def has_strings(self, path: Path) -> bool:
        return self._group(path) in self._only_strings


def _holder(path: Path) -> str:
    """The feature that has the value, or the list in which it is."""
    return "".join(without_list_steps(tuple(map(feature_name, path)))[-1:])


def _structure(production: RawProduction, kinds: _ValueKinds, ignored: Sequence[Path]) -> Structure:
    description: Description = [(str(n), []) for n in range(len(production.symbols))]
    strings: list[str] = []
    for spelled, value in production.statements:
        path = tuple(map(feature_name, spelled))
        if any(path[1 : len(own) + 1] == own for own in ignored):
            continue
        if not isinstance(value, RawValue):
            description += nest(path, [] if value is None else [value])
        elif value.is_string or kinds.has_strings(path):
            description += nest(path, [Slot(len(strings))])
            strings.append(value.text)
        else:
            description += nest(path, [value.text] if value.text else [])
    return structure_of(description, strings)
