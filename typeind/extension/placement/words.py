"""New words, put into the grammar's own terms."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache, reduce
from itertools import takewhile
from typing import NamedTuple

from typeind.core import (
    FIRST,
    LAST,
    LIST,
    REST,
    Entry,
    Fact,
    Forest,
    Lexicon,
    Path,
    Slot,
    Structure,
    dotted,
    feature_name,
    flatten,
    holder_of,
    literal,
    word_slots,
)
from typeind.errors import InputError, Place
from typeind.extension.placement.paths import paths_ending_in
from typeind.extension.placement.precedents import Precedents, Tokens
from typeind.extension.placement.statements import Statement, Statements
from typeind.tdl import is_legal, legalise

LIKE, GLOSS, TYPE = ("LIKE",), ("GLOSS",), ("TYPE",)
_MOST_SHOWN = 4

Respellings = Mapping[tuple[str, str], str]
"""The original of each id, feature or value that `induce` respelled, by kind and name."""
Locate = Callable[[str], Place | None]
"""Where the input first has some text."""


class Word(NamedTuple):
    tokens: Tokens
    id: str | None
    """The id, if the input gives one apart from the spelling."""
    stated: Statements
    spelling: Statements
    strings: tuple[str, ...]
    like: str | None
    """The id of an entry to follow, in lower case."""
    gloss: str | None

    @property
    def text(self) -> str:
        return " ".join(self.tokens)


def statements_of_shape(shape: Structure) -> Iterator[Statement]:
    """What an untyped structure says, with its own names. The empty list is the empty name."""
    for (path, value), _ in flatten(Forest([shape]), 0):
        yield Fact(path, value if isinstance(value, str | tuple) else "")
    paths = shape.paths() if shape.string_nodes else []
    for slot, node in enumerate(shape.string_nodes):
        yield Fact(paths[node], Slot(slot))


class _Reading(NamedTuple):
    """What all words of one shape share. Slots past the entry's strings point into `texts`."""

    stated: Statements
    spelling: Statements
    texts: tuple[str, ...]
    token_slots: list[int]
    remarks: dict[Path, Slot]


def spelling_paths(lexicon: Lexicon, precedents: Precedents) -> tuple[Path | None, list[Path]]:
    """Where the input spells its words, and all the paths that only hold spellings."""
    holder = precedents.holder
    has_own = holder and any(shape.follow(holder) is not None for shape in lexicon.shapes)
    orth = precedents.orth if has_own else lexicon.orthography
    return orth, [holder_of(path) for path in (orth, lexicon.orth) if path]


class Translator:
    def __init__(
        self,
        lexicon: Lexicon,
        precedents: Precedents,
        respelled: Respellings,
        locate: Locate,
        statements_of: Callable[[Structure], Iterable[Statement]] = statements_of_shape,
    ) -> None:
        self._precedents, self._locate, self._statements_of = precedents, locate, statements_of
        self._is_table, self._spellings = lexicon.orth is not None, lexicon.spellings
        system, settings = precedents.system, precedents.settings
        self._orth, self._holders = spelling_paths(lexicon, precedents)
        self._names = {(kind, original): name for (kind, name), original in respelled.items()}
        lists = {FIRST: settings.first, REST: settings.rest, LIST: settings.items}
        self._features = {
            **lists,
            LAST: settings.last,
            **{feature: feature for feature in system.introducers},
            **{
                feature_name(o): feature_name(n)
                for (k, o), n in self._names.items()
                if k == "feature"
            },
        }
        self._root_features = {f for t in precedents.of_type for f in system.features_of(t)}
        self._reading = cache(self._read)
        self._full_path = cache(self._resolve)
        self._spelling = cache(precedents.spelling)

    def word(self, entry: Entry) -> Word:
        reading, precedents = self._reading(entry.shape), self._precedents
        strings, spelling = entry.strings + reading.texts, reading.spelling
        tokens = tuple([strings[slot] for slot in reading.token_slots])
        has_id = bool(tokens) and not (self._is_table and tokens == (entry.id,))
        if not (has_id and spelling):
            tokens = precedents.tokens_of(" ".join(tokens).strip() or entry.id)
            spelling = self._spelling(range(len(strings), len(strings) + len(tokens)))
            strings += tokens
        stated = reading.stated
        if fixed := precedents.fixed_strings.intersection(map(literal, strings)):
            stated = tuple(_with_text(statement, strings, fixed) for statement in stated)
            spelling = tuple(_with_text(statement, strings, fixed) for statement in spelling)
        remarks = {path: strings[slot.index] for path, slot in reading.remarks.items()}
        like = self._model(remarks[LIKE]) if LIKE in remarks else None
        own_id = entry.id if has_id else None
        return Word(tokens, own_id, stated, spelling, strings, like, remarks.get(GLOSS))

    def _read(self, shape: Structure) -> _Reading:
        precedents = self._precedents
        stated, spelling, texts, remarks = [], [], list[str](), dict[Path, Slot]()

        def as_slot(value: str | Slot) -> Slot:
            if isinstance(value, Slot):
                return value
            texts.append(value)
            return Slot(len(shape.string_nodes) + len(texts) - 1)

        for statement in self._statements_of(shape):
            path, value = statement
            is_own = not path or path[0] in self._features
            if any(map(statement.is_within, self._holders)):
                if statement.is_within(precedents.holder):
                    own = statement.with_paths(lambda p: tuple(self._features.get(f, f) for f in p))
                    spelling.append(self._typed(own))
            elif is_own or isinstance(value, tuple) or path not in (LIKE, GLOSS, TYPE):
                path, value = statement = statement.with_paths(self._full_path)
                if isinstance(value, str) and value and precedents.is_text(path, self._type(value)):
                    statement = Fact(path, as_slot(value))
                stated.append(self._typed(statement))
            elif path == TYPE and isinstance(value, str):
                stated.append(Fact((), self._type(value)))
            else:
                remarks[path] = as_slot(value)
        if all(s.path != precedents.first_token_path for s in spelling):
            spelling = []
        slots = word_slots(shape, self._orth)
        return _Reading(tuple(stated), tuple(spelling), tuple(texts), slots, remarks)

    def _typed(self, statement: Statement) -> Statement:
        path, value = statement
        return Fact(path, self._type(value)) if isinstance(value, str) else statement

    def _is_type(self, name: str) -> bool:
        return name in self._precedents.system.hierarchy.ancestors

    def _type(self, atom: str) -> str:
        """The type that an atom names. It may be one that the grammar lacks."""
        if not atom:
            return self._precedents.settings.null
        name = self._names.get(("value", atom), atom).lower()
        parts, meets = name.split("_and_"), self._precedents.system.hierarchy.meets
        if not self._is_type(name) and all(map(self._is_type, parts)):
            return reduce(lambda a, b: a and (meets[a, b] or ""), parts) or name
        return name if self._is_type(name) or is_legal(name) else legalise(name)

    def _renamed(self, path: Path) -> Path:
        for feature in path:
            if self._features.get(feature) not in self._precedents.system.introducers:
                written = self._spellings.get(feature, feature)
                close = get_close_matches(feature, self._precedents.system.introducers, 1)
                advice = f"did you mean {close[0]}? Otherwise" if close else "to go on,"
                raise InputError(
                    f"the grammar has no feature '{written}'; {advice} leave it out with "
                    "`ignore`, or declare it with `induce_onto()`",
                    self._locate(written),
                )
        return tuple(map(self._features.__getitem__, path))

    def _resolve(self, given: Path) -> Path:
        path, settings = self._renamed(given), self._precedents.settings
        if not path or path[0] in self._root_features:
            return path
        steps = (settings.first, settings.rest, settings.items, settings.last)
        ending = tuple(takewhile(lambda feature: feature not in steps, path)) or path
        found = paths_ending_in(ending, self._precedents)
        if len(found) == 1:
            return found[0] + path[len(ending) :]
        shown = " or ".join(map(dotted, found[:_MOST_SHOWN])) + " or others" * (
            len(found) > _MOST_SHOWN
        )
        cause = f"may be {shown}; give more of the path" if found else "ends no path of any entry"
        place = self._locate(self._spellings.get(given[0], given[0]))
        raise InputError(f"{dotted(ending)} {cause}", place)

    def _model(self, name: str) -> str:
        """The entry that has this id or, failing that, the one that is spelled so."""
        known = self._precedents.by_id
        key = self._names.get(("id", name), name).lower()
        for id_ in (name.lower(), key):
            if id_ in known:
                return id_
        spelled = [id_ for id_, (_, tokens) in known.items() if " ".join(tokens).lower() == key]
        if len({known[id_][0] for id_ in spelled}) == 1:
            return spelled[0]
        close = " or ".join(spelled[:_MOST_SHOWN] or get_close_matches(key, known))
        advice = f"; did you mean {close}?" if close else ""
        raise InputError(f"the grammar has no entry '{name}'{advice}", self._locate(name))


def _with_text(statement: Statement, strings: tuple[str, ...], fixed: set[str]) -> Statement:
    """A string that some type states can tell types apart, so it counts as a value."""
    path, value = statement
    if isinstance(value, Slot) and (text := literal(strings[value.index])) in fixed:
        return Fact(path, text)
    return statement
