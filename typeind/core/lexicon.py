"""Entries and lexicons, and where they keep their spellings.

Lexicons repeat themselves: many entries have the same structure, once their strings are set aside.
Such a structure is a *shape*, and work is done once for each.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from operator import index
from typing import Generic, NamedTuple, Self, SupportsIndex, TypeVar, overload

from typeind.core.description import Description
from typeind.core.fields import Reading
from typeind.core.labels import FIRST, LIST, REST, Mark, Path, is_quoted
from typeind.core.productions import PhraseStructure
from typeind.core.structure import Arcs, Structure, build, shortest_paths
from typeind.errors import LimitError, Problem, UnknownNameError, UsageError
from typeind.fca import not_found


class Entry(NamedTuple):
    """One word. Entries that differ only in id and strings have the same `shape`."""

    id: str
    shape: Structure
    strings: tuple[str, ...] = ()
    """The text of each of the shape's `string_nodes`."""

    @property
    def structure(self) -> Structure:
        """The shape with its strings in it."""
        return self.shape.with_strings(self.strings)

    def __str__(self) -> str:
        return self.structure.definition(self.id)

    def __repr__(self) -> str:
        return f"<Entry {self.id}>"


@dataclass(frozen=True)
class Lexicon:
    """Entries in input order. Get one from `read_lexicon`, or as a grammar's `lexicon`.

    It has a length, iterates, and takes a position, a slice or an id. Homographs from a table have
    equal ids, and the id gives the first of them.
    """

    entries: tuple[Entry, ...]
    orth: Path | None = None
    """The path of the orthography, if the format says where it is."""
    spellings: Mapping[str, str] = field(default_factory=dict)
    """Features are kept in upper case; this gives the input's own spelling, in its own order."""
    warnings: tuple[Problem, ...] = ()
    reading: Reading = field(default=Reading(), compare=False, kw_only=True)
    """What each column or field of the input was taken for."""
    lemma: str | None = field(default=None, kw_only=True)
    """Where entries are spelled by their stems, the feature that has their lemmas."""
    phrase_structure: PhraseStructure | None = field(default=None, compare=False, kw_only=True)
    """The productions of an NLTK or PATR-II grammar."""

    def __repr__(self) -> str:
        return f"<Lexicon of {len(self)} {'typed ' * self.is_typed}entries>"

    def __len__(self) -> int:
        return len(self.entries)

    def __iter__(self) -> Iterator[Entry]:
        return iter(self.entries)

    def __contains__(self, entry: Entry | str) -> bool:
        return entry.lower() in self._by_id if isinstance(entry, str) else entry in self.entries

    @overload
    def __getitem__(self, key: int | str) -> Entry: ...
    @overload
    def __getitem__(self, key: slice) -> Self: ...
    def __getitem__(self, key: int | str | slice) -> Entry | Self:
        if isinstance(key, slice):
            return replace(self, entries=self.entries[key])
        if isinstance(key, str) and key in self:
            alike = self._by_id[key.lower()]
            return next((entry for entry in alike if entry.id == key), alike[0])
        if isinstance(key, SupportsIndex) and -len(self) <= index(key) < len(self):
            return self.entries[key]
        raise UnknownNameError(not_found(str(key), "entry", (entry.id for entry in self)))

    @cached_property
    def _by_id(self) -> dict[str, list[Entry]]:
        by_id: dict[str, list[Entry]] = {}
        for entry in self.entries:
            by_id.setdefault(entry.id.lower(), []).append(entry)
        return by_id

    def filter(self, test: Structure | Callable[[Entry], object]) -> Self:
        """The lexicon of some of the entries.

        Args:
            test: A structure that must subsume the entry, or a function that is true of it.
        """
        if isinstance(test, Structure):
            fits, has_strings = cache(test.subsumes), any(map(is_quoted, test.labels))
            kept = (e for e in self if fits(e.structure if has_strings else e.shape))
            return replace(self, entries=tuple(kept))
        if not callable(test):
            raise UsageError("a filter is a function of an entry, or a structure from parse_avm")
        return replace(self, entries=tuple(filter(test, self.entries)))

    @property
    def is_typed(self) -> bool:
        """Are its labels the types of a grammar?"""
        return False

    @cached_property
    def orthography(self) -> Path | None:
        """`orth`, or else the path of the strings that have a usual name or spell the ids."""
        return self.orth or _find_orthography(self)

    def word(self, entry: Entry) -> str:
        """The entry's lemma or spelling, or its id if it has none."""
        slots = word_slots(entry.shape, (self.lemma,) if self.lemma else self.orthography)
        return " ".join(entry.strings[slot] for slot in slots) or entry.id

    def spelled(self, path: Path) -> Path:
        """A path as the input spells it."""
        return tuple(self.spellings.get(feature, feature) for feature in path)

    def examples(self, entries: Sequence[Entry] | None = None, count: int = 4) -> tuple[str, ...]:
        """Up to `count` words, from all over the lexicon or these of its `entries`."""
        entries = self.entries if entries is None else entries
        step = max(len(entries) // max(count, 1), 1)
        return tuple(dict.fromkeys(map(self.word, entries[step // 2 :: step][:count])))

    @cached_property
    def shapes(self) -> dict[Structure, list[int]]:
        """Each distinct shape, with the positions of the entries that have it."""
        shapes: dict[Structure, list[int]] = {}
        for position, entry in enumerate(self.entries):
            shapes.setdefault(entry.shape, []).append(position)
        return shapes

    @cached_property
    def feature_order(self) -> dict[str, int]:
        """The rank of each feature that occurs: as the input has them, as far as that is known."""
        distinct = set().union(*[shape.arcs for shape in self.shapes])
        used = {feature for arcs in distinct for feature, _ in arcs}
        ordered = [feature for feature in self.spellings if feature in used]
        return {f: rank for rank, f in enumerate(ordered + sorted(used.difference(ordered)))}

    def count_statements(self) -> int:
        """What it takes to say all this without types."""
        return sum(shape.count_statements() * len(own) for shape, own in self.shapes.items())


SPELLING_NAMES = ("STEM", "ORTH", "ORTHOGRAPHY", "PHON", "PHONOLOGY", "LEMMA", "WORD", "SPELLING")
_CELL_FEATURES = (FIRST, REST, "HD", "TL")
_WRAPPERS = (LIST, "LST", *_CELL_FEATURES)
_ENTRIES_TO_COMPARE = 20
"""A bound on effort: this many ids of each shape are compared with its strings."""


def _find_orthography(lexicon: Lexicon) -> Path | None:
    named: Counter[Path] = Counter()
    like_ids: Counter[Path] = Counter()
    paths_of = cache(shortest_paths)
    for shape, positions in lexicon.shapes.items():
        paths = paths_of(shape.arcs) if shape.string_nodes else []
        for slot, node in enumerate(shape.string_nodes):
            path = _without(paths[node], _CELL_FEATURES)
            if set(_without(path, _WRAPPERS)[-1:]) & set(SPELLING_NAMES):
                named[path] += len(positions)
            for entry in (lexicon.entries[p] for p in positions[:_ENTRIES_TO_COMPARE]):
                text = entry.strings[slot].lower()
                like_ids[path] += bool(text) and entry.id.lower().startswith(text)
    votes = named or +like_ids
    return min(votes, key=lambda path: (-votes[path], len(path), path), default=None)


def holder_of(orth: Path) -> Path:
    """The path of the whole value, where `orth` leads into a list or a difference list."""
    return _without(orth, _WRAPPERS) or orth


def _without(path: Path, endings: tuple[str, ...]) -> Path:
    while len(path) > 1 and path[-1] in endings:
        path = path[:-1]
    return path


def word_slots(shape: Structure, orth: Path | None) -> list[int]:
    """The positions, among an entry's strings, of those that spell it."""
    start = shape.follow(holder_of(orth)) if orth else None
    nodes = [] if start is None else [start]
    for node in nodes:
        nodes += [value for feature, value in shape.arcs[node] if feature in _WRAPPERS]
    return [shape.string_nodes.index(node) for node in nodes if shape.labels[node] is Mark.STRING]


PATH_LIMIT = 2_000
"""The longest path, list items included. Facts name their whole path, so cost is quadratic."""
NESTING_LIMIT = 100
"""The most steps in a path that do not just go along a list."""

_ALONG_A_LIST = (REST, "TL")


def check_depth(lexicon: Lexicon) -> None:
    """Raises `LimitError` if an entry has too long a path."""
    depth = cache(_depth)
    for shape, positions in lexicon.shapes.items():
        size, name = len(shape.arcs), lexicon.entries[positions[0]].id
        if size > PATH_LIMIT and depth(shape.arcs, ()) > PATH_LIMIT:
            raise LimitError(f"'{name}' has a list or a path of more than {PATH_LIMIT:,} steps")
        if size > NESTING_LIMIT and depth(shape.arcs, _ALONG_A_LIST) > NESTING_LIMIT:
            raise LimitError(f"the values of '{name}' nest more than {NESTING_LIMIT} deep")


def _depth(arcs: tuple[Arcs, ...], free: tuple[str, ...]) -> int:
    depths = [0] * len(arcs)
    for mother, own in enumerate(arcs):
        for feature, daughter in own:
            depth = depths[mother] + (feature not in free)
            if depth > depths[daughter]:
                depths[daughter] = depth
    return max(depths)


_Form = TypeVar("_Form")


class LexiconBuilder(Generic[_Form]):
    """Collects the entries that a reader finds, and builds each distinct shape once.

    A *form* is what a file says of an entry apart from its strings, such as the atoms in a row of a
    table. `describe` turns it into a description whose slots point into the entry's strings.

    >>> from typeind.core.description import Slot
    >>> builder = LexiconBuilder(lambda cat: [("CAT", [cat]), ("ORTH", [Slot(0)])])
    >>> for word, cat in [("dog", "n"), ("run", "v"), ("cat", "n")]:
    ...     builder.add(word, cat, [word])
    >>> len(builder.lexicon()), len(builder.shapes)
    (3, 2)
    """

    def __init__(self, describe: Callable[[_Form], Description]) -> None:
        self.entries: list[Entry] = []
        self.shapes: dict[Structure, Structure] = {}
        self._describe = describe
        self._built: dict[object, tuple[Structure, tuple[int, ...] | None]] = {}
        """For each form, its shape and the order of its strings; None if they are in order."""

    def add(self, id_: str, form: _Form, strings: Sequence[str], key: Hashable = None) -> None:
        """Add an entry. `key` stands in for a form that cannot be compared with others.

        Raises `UnificationError` if the description contradicts itself.
        """
        key = form if key is None else key
        if (known := self._built.get(key)) is None:
            shape, slots = build(self._describe(form), strings)
            in_order = slots == tuple(range(len(strings)))
            known = self.shapes.setdefault(shape, shape), None if in_order else slots
            # Where two strings met in one node, the next entry's strings must be compared again.
            if len(slots) == len(strings):
                self._built[key] = known
        shape, order = known
        own = tuple(strings if order is None else [strings[slot] for slot in order])
        self.entries.append(Entry(id_, shape, own))

    def lexicon(
        self,
        orth: Path | None = None,
        spellings: Mapping[str, str] | None = None,
        warnings: Iterable[Problem] = (),
    ) -> Lexicon:
        return Lexicon(tuple(self.entries), orth, spellings or {}, tuple(warnings))


def with_shared_shapes(entries: Iterable[Entry]) -> tuple[Entry, ...]:
    """Entries that were built elsewhere, with one object for equal shapes."""
    shapes: dict[Structure, Structure] = {}
    return tuple(Entry(id_, shapes.setdefault(shape, shape), own) for id_, shape, own in entries)
