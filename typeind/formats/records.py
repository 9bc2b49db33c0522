"""From what a file says of each entry to a lexicon, for formats whose quotes make no strings."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple, TypeAlias

from typeind.core import (
    FIRST,
    PATH_LIMIT,
    REST,
    Description,
    FieldRole,
    FieldUse,
    Lexicon,
    LexiconBuilder,
    Mark,
    Path,
    Reading,
    Slot,
    Tag,
    dotted,
    feature_name,
    nest,
    structure_of,
    tracked,
)
from typeind.errors import InputError, LimitError, Place, Problem, UnificationError, UsageError
from typeind.formats.headers import names_meaning
from typeind.formats.options import ReadOptions
from typeind.formats.paths import (
    STEM,
    check_apart,
    header_path,
    note_strings,
    split_words,
    without_list_steps,
)
from typeind.formats.text_values import holds_strings

_IS_TEXT: dict[FieldRole | None, bool] = {
    FieldRole.TEXT: True,
    FieldRole.MEANING: True,
    FieldRole.CLASS: False,
}


class RawValue(NamedTuple):
    """A value that is a string or an atom; with `None`, its path decides which."""

    text: str
    is_string: bool | None = None


PathValue: TypeAlias = tuple[Path, RawValue | Tag | Mark | None]
"""A path as it is spelled, and what is there. With `None`, the path only exists."""
_PathTerm: TypeAlias = tuple[Path, str | Slot | Tag | Mark | None]


class RawEntry(NamedTuple):
    id: str
    statements: Sequence[PathValue]
    position: int
    """What the reader needs to find the record's place."""
    words: Sequence[str] = ()
    """The spelling, if that is not the id."""


def list_paths(path: Path, length: int, place: Callable[[], Place]) -> tuple[list[Path], Path]:
    """The paths of a list's items, and that of its end."""
    if length + len(path) > PATH_LIMIT:
        raise LimitError(f"a list has over {PATH_LIMIT:,} items", place())
    return [path + (REST,) * n + (FIRST,) for n in range(length)], path + (REST,) * length


def assemble(
    records: Sequence[RawEntry],
    locate: Callable[[int], Place],
    options: ReadOptions,
    *,
    other_orth: Path | None = ("WORD",),
    has_own_stem: bool = False,
    warnings: Sequence[Problem] = (),
    naming: Sequence[FieldUse] = (),
) -> Lexicon:
    """The lexicon of the records, with each value decided to be a string or an atom.

    Spellings go to `STEM`, or to `other_orth` if the records say something of `STEM`. `naming` has
    the fields that gave the ids and the words.
    """
    file = Place(locate(records[0].position).file)
    paths = _Paths(records, options, file)
    has_own_stem |= any(path[:1] == STEM for path in paths.values)
    orth = other_orth if has_own_stem else STEM
    guessed = {
        path: None
        for path, texts in paths.values.items()
        if texts and paths.chosen(path) is None and holds_strings(path, texts, orth is None)
    }
    builder = LexiconBuilder(_describe)
    for record in tracked(records, "entries built"):
        strings: list[str] = []
        terms: list[_PathTerm] = []
        spelling = _spelling(record, orth, locate) if orth else ()
        for spelled, value in (*spelling, *record.statements):
            path, owner, is_ignored = paths.resolve(spelled)
            if is_ignored:
                continue
            if not isinstance(value, RawValue):
                terms.append((path, value))
            elif _is_string(value, paths.chosen(owner), owner in guessed):
                terms.append((path, Slot(len(strings))))
                strings.append(value.text)
            else:
                terms.append((path, value.text or None))
        try:
            builder.add(record.id, tuple(terms), strings)
        except UnificationError as conflict:
            raise InputError(f"in '{record.id}': {conflict}", locate(record.position)) from None
    notes = note_strings([dotted(path) for path in guessed if path != STEM], file)
    lexicon = builder.lexicon(orth, paths.spellings, (*warnings, *notes))
    return replace(lexicon, reading=Reading((*naming, *paths.uses(guessed))))


def are_consistent(statements: Sequence[PathValue]) -> bool:
    """Whether one structure can have all these values."""
    terms = [
        (tuple(map(feature_name, path)), value.text if isinstance(value, RawValue) else value)
        for path, value in statements
    ]
    try:
        structure_of(_describe(terms), ())
    except UnificationError:
        return False
    return True


def _describe(terms: Sequence[_PathTerm]) -> Description:
    return [own for path, term in terms for own in nest(path, [] if term is None else [term])]


def _is_string(value: RawValue, chosen: bool | None, guessed: bool) -> bool:
    return next(said for said in (chosen, value.is_string, guessed) if said is not None)


def _spelling(record: RawEntry, orth: Path, locate: Callable[[int], Place]) -> Iterator[PathValue]:
    words = [word for text in record.words or (record.id,) for word in split_words(text)]
    items, end = list_paths(orth, len(words), lambda: locate(record.position))
    yield from ((path, RawValue(word, True)) for path, word in zip(items, words, strict=True))
    yield end, Mark.NULL


class _Paths:
    """The paths of all records, and what the options say of them."""

    def __init__(self, records: Sequence[RawEntry], options: ReadOptions, file: Place) -> None:
        self.spellings: dict[str, str] = {}
        self.values: dict[Path, list[str]] = {}
        """The undecided texts at each path, those in its lists too."""
        self._ignored, self._strings, self._atoms = (
            list(map(header_path, names))
            for names in (options.ignore, options.strings, options.atoms)
        )
        self._said = {header_path(use.field): use.role for use in options.reading.fields}
        self.resolve = cache(self._resolve)
        self.chosen = cache(self._chosen)
        for record in records:
            for spelled, value in record.statements:
                _, owner, is_ignored = self.resolve(spelled)
                texts = self.values.setdefault(owner, [])
                if isinstance(value, RawValue) and value.is_string is None and not is_ignored:
                    texts.append(value.text)
        named = {"`ignore`": self._ignored, "`strings`": self._strings, "`atoms`": self._atoms}
        for option, wanted in ((name, path) for name in named for path in named[name]):
            if not any(_is_below(path, [wanted]) for path in self.values):
                raise UsageError(f"{option}: no entry of {file} has the path {dotted(wanted)}")
        for path, role in self._said.items():
            if role in (FieldRole.FORM, FieldRole.SET) and self.values.get(path):
                raise UsageError(f"`reading`: only a column can be a {role}, not {dotted(path)}")
        check_apart(self._strings, self._atoms)

    def _resolve(self, spelled: Path) -> tuple[Path, Path, bool]:
        """The path, that of the list which it leads into, and whether it is left out."""
        path = tuple(map(feature_name, spelled))
        for feature, spelling in zip(path, spelled, strict=True):
            self.spellings.setdefault(feature, spelling)
        owner = without_list_steps(path)
        is_said = self._said.get(owner) is FieldRole.LEFT_OUT and self._by_options(owner) is None
        return path, owner, is_said or _is_below(path, self._ignored)

    def uses(self, guessed: Container[Path]) -> Iterator[FieldUse]:
        """The role of each path whose values the format leaves open."""
        for path, texts in self.values.items():
            name, chosen = ".".join(self.spellings[feature] for feature in path), self.chosen(path)
            if path and self.resolve(path)[2]:
                yield FieldUse(name, FieldRole.LEFT_OUT)
            elif path and texts:
                text = FieldRole.MEANING if names_meaning(name) else FieldRole.TEXT
                is_text = path in guessed if chosen is None else chosen
                yield FieldUse(name, text if is_text else FieldRole.CLASS, texts[0])

    def _chosen(self, path: Path) -> bool | None:
        """Whether the user asks for strings here."""
        by_options = self._by_options(path)
        return _IS_TEXT.get(self._said.get(path)) if by_options is None else by_options

    def _by_options(self, path: Path) -> bool | None:
        """The longest path that is named decides."""
        for length in range(len(path), 0, -1):
            if path[:length] in self._strings or path[:length] in self._atoms:
                return path[:length] in self._strings
        return None


def _is_below(path: Path, others: Sequence[Path]) -> bool:
    return any(path[: len(other)] == other for other in others)
