"""Put what new words state into the terms of the grammar: its paths, types and orthography."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from difflib import get_close_matches
from functools import cache
from itertools import takewhile
from typing import NamedTuple

from typeind.core import (
    Entry,
    Fact,
    FieldRole,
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
from typeind.extension.categories import CATEGORY_COLUMN, read_category
from typeind.extension.target import Facts, TargetGrammar, Tokens, WordFact
from typeind.morphology import read_cell
from typeind.tdl import BUILT_IN_TYPES, Namespace, is_legal, legalise

LIKE, GLOSS, TYPE = ("LIKE",), ("GLOSS",), ("TYPE",)
_LABEL = ("POS",)
_GLOSS = re.compile(r"GLOSS|MEANING|ENGLISH|TRANSLATION|^GE$")
_MOST_SHOWN = 4
Respellings = Mapping[tuple[str, str], str]
"""The original of each id, feature or value that `induce` respelled, by kind and name."""
Locate = Callable[[str], Place | None]
"""Where the input first has some text."""


class NewWord(NamedTuple):
    """The slots of its facts point into `strings`."""

    tokens: Tokens
    id: str | None
    """The id, if the input gives one apart from the spelling."""
    stated: Facts
    """All that it says but its spelling."""
    spelling: Facts
    strings: tuple[str, ...]
    like: str | None
    """The id of an entry to follow, in lower case."""
    gloss: str | None
    label: str | None = None
    """Its part of speech as a dictionary gives it, such as `vt`."""

    @property
    def text(self) -> str:
        return " ".join(self.tokens)

    @property
    def facts(self) -> Facts:
        return (*self.spelling, *self.stated)


def facts_of_shape(shape: Structure) -> Iterator[WordFact]:
    """What an untyped structure says, with its own names. The empty list is the empty name."""
    for (path, value), _ in flatten(Forest([shape]), 0):
        yield Fact(path, value if isinstance(value, str | tuple) else "")
    paths = shape.paths() if shape.string_nodes else []
    for slot, node in enumerate(shape.string_nodes):
        yield Fact(paths[node], Slot(slot))


def spelling_paths(lexicon: Lexicon, target: TargetGrammar) -> tuple[Path | None, list[Path]]:
    """Where the input spells its words, and all the paths that only hold spellings."""
    orth_holder = target.orth_holder
    has_own = orth_holder and any(shape.follow(orth_holder) is not None for shape in lexicon.shapes)
    orth = target.orth if has_own else lexicon.orthography
    return orth, [holder_of(path) for path in (orth, lexicon.orth) if path]


def gloss_column(lexicon: Lexicon) -> Path | None:
    """The column that names the words' meanings; by preference, a gloss to a definition."""
    meanings = [use.field for use in lexicon.reading.fields if use.role is FieldRole.MEANING]
    named = [feature for feature in lexicon.feature_order if _GLOSS.search(feature)]
    found = [*named, *filter(lexicon.feature_order.__contains__, map(feature_name, meanings))]
    return (found[0],) if found else None


def original_features(respelled: Respellings) -> dict[str, str]:
    """The features that `induce` respelled, by their names in its input."""
    features = ((name, old) for (kind, name), old in respelled.items() if kind == "feature")
    return {feature_name(old): feature_name(name) for name, old in features}


def advice_to_ignore(column: str, known: Iterable[str]) -> str:
    """What to do about a column that the grammar has no place for."""
    close = get_close_matches(column, known, 1)
    opening = f"did you mean {close[0]}? Otherwise" if close else "to go on,"
    return f"{opening} leave it out with `ignore`"


class WordTranslator:
    """Turns each entry of a flat lexicon into a `NewWord`."""

    def __init__(
        self,
        lexicon: Lexicon,
        target: TargetGrammar,
        respelled: Respellings,
        locate: Locate,
        facts_of: Callable[[Structure], Iterable[WordFact]] = facts_of_shape,
        free: Namespace | None = None,
    ) -> None:
        """With `free`, the names that new types may take, features and atoms may be new."""
        self._free, self._respelled = free, respelled
        self.new_atoms: dict[str, str] = {}
        """How each atom that the grammar lacks is written, by the input's spelling."""
        self._target, self._locate, self._facts_of = target, locate, facts_of
        self._is_table, self._spellings = lexicon.orth is not None, lexicon.spellings
        self._gloss = None if free else gloss_column(lexicon)
        system = target.system
        self._orth, self._holders = spelling_paths(lexicon, target)
        self._names = {(kind, original): name for (kind, name), original in respelled.items()}
        self._features = {
            **target.settings.list_features,
            **{feature: feature for feature in system.introducers},
            **original_features(respelled),
        }
        headers = lexicon.spellings if self._is_table else ()
        self.columns = frozenset(self._features.get(header, header) for header in headers)
        """The features that a table has columns for, even empty ones."""
        self._free_features = Namespace(system.introducers)
        self._new_features: set[str] = set()
        self._reading = cache(self._read)
        self._full_path = cache(self._resolve)
        self._spelling = cache(target.spelling)

    def respellings(self) -> list[tuple[str, str, str]]:
        """The kind, name and original of each new feature or atom that had to be respelled."""
        features = ((name, f) for f, name in self._features.items() if name in self._new_features)
        return [
            *(("feature", name, self._spellings.get(f, f)) for name, f in features if name != f),
            *(("value", name, atom) for atom, name in self.new_atoms.items() if name != atom),
        ]

    def word(self, entry: Entry) -> NewWord:
        like, target = self._model_of(entry), self._target
        reading = self._reading(entry.shape, target.by_id[like][0].shape if like else None)
        strings, spelling = entry.strings + reading.texts, reading.spelling
        tokens = tuple([strings[slot] for slot in reading.token_slots])
        has_id = bool(tokens) and not (self._is_table and " ".join(tokens) == entry.id)
        if not (has_id and spelling):
            tokens = target.tokens_of(" ".join(tokens).strip() or entry.id)
            spelling = self._spelling(range(len(strings), len(strings) + len(tokens)))
            strings += tokens
        stated = reading.stated
        if reading.atom_slots:
            stated = tuple(
                Fact(f.path, (self._type if f.path else self._name)(strings[f.value.index]))
                if isinstance(f.value, Slot) and f.value in reading.atom_slots
                else f
                for f in stated
            )
        if fixed := target.fixed_strings.intersection(map(literal, strings)):
            stated = tuple(_with_text(fact, strings, fixed) for fact in stated)
            spelling = tuple(_with_text(fact, strings, fixed) for fact in spelling)
        remarks = {path: strings[slot.index] for path, slot in reading.remarks.items()}
        own_id = entry.id if has_id else None
        return NewWord(
            tokens, own_id, stated, spelling, strings, like, remarks.get(GLOSS), remarks.get(_LABEL)
        )

    def _model_of(self, entry: Entry) -> str | None:
        shape, is_feature = (
            entry.shape,
            self._features.get(*LIKE) in self._target.system.introducers,
        )
        if is_feature or (node := shape.follow(LIKE)) is None:
            return None
        if node in shape.string_nodes:
            return self._model(entry.strings[shape.string_nodes.index(node)])
        return self._model(name) if isinstance(name := shape.labels[node], str) else None

    def _read(self, shape: Structure, model: Structure | None) -> _ShapeReading:
        target = self._target
        stated, spelling, texts, remarks = [], [], list[str](), dict[Path, Slot]()

        def as_slot(value: str | Slot) -> Slot:
            if isinstance(value, Slot):
                return value
            texts.append(value)
            return Slot(len(shape.string_nodes) + len(texts) - 1)

        for fact in self._facts_of(shape):
            path, value = fact
            is_own = not path or self._features.get(path[0]) in target.system.introducers
            if any(map(fact.is_within, self._holders)):
                if fact.is_within(target.orth_holder):
                    own = fact.with_paths(lambda p: tuple(self._features.get(f, f) for f in p))
                    spelling.append(self._typed(own))
            elif not isinstance(value, tuple) and (remark := self._remark(path, value, is_own)):
                remarks[remark] = as_slot(value)
            elif is_own or isinstance(value, tuple) or path not in (LIKE, GLOSS, TYPE):
                path, value = fact = fact.with_paths(lambda own: self._full_path(own, model))
                if isinstance(value, str) and value and target.is_text(path, self._name(value)):
                    fact = Fact(path, as_slot(value))
                stated.append(self._typed(fact))
            elif path == TYPE:
                stated.append(Fact((), self._name(value) if isinstance(value, str) else value))
            else:
                remarks[path] = as_slot(value)
        if all(f.path != target.first_token_path for f in spelling):
            spelling = []
        slots = word_slots(shape, self._orth)
        atoms = {v for path, v in stated if isinstance(v, Slot) and self._wants_atom(path)}
        return _ShapeReading(tuple(stated), tuple(spelling), tuple(texts), slots, remarks, atoms)

    def _remark(self, path: Path, value: str | Slot, is_own: bool) -> Path | None:
        """Is the cell a dictionary's gloss or label? Where features may be new, it is neither."""
        if path == self._gloss and not is_own:
            return GLOSS
        if self._free or len(path) != 1 or not CATEGORY_COLUMN.fullmatch(path[0]):
            return None
        if is_own:  # A grammar may have a POS that is not its words' part of speech.
            is_used = path[0] in self._target.root_features or self._target.stated_paths(path)
            is_label = isinstance(value, str) and bool(read_category(value).part_of_speech)
            return _LABEL if is_label and not is_used else None
        if path != TYPE:
            return _LABEL
        is_label = isinstance(value, str) and not read_category(value).others
        return _LABEL if is_label and not self._is_type(self._name(str(value))) else None

    def _wants_atom(self, path: Path) -> bool:
        """A few rows may make a column look like free text, where the whole table did not."""
        if not path:
            return True
        system = self._target.system
        sort = system.appropriate.get(path[-1]) if self._is_table else None
        return sort is not None and system.hierarchy.meets[literal(""), sort] is None

    def _typed(self, fact: WordFact) -> WordFact:
        path, value = fact
        return Fact(path, self._type(value)) if isinstance(value, str) else fact

    def _is_type(self, name: str) -> bool:
        return name in self._target.system.hierarchy.ancestors

    def _type(self, atom: str) -> str:
        """The type that an atom names. It may be one that the grammar lacks."""
        name = self._name(atom)
        if not self._free or not atom:
            return name
        if atom not in self.new_atoms:
            # The name may be what some other atom was respelled as. In a pattern, case counts.
            written = self._target.writer.spell_type(name) if read_cell(atom) else atom
            original = self._respelled.get(("value", name), written)
            is_taken = original != atom or name in BUILT_IN_TYPES
            if self._is_type(name) and not is_taken:
                return name
            self.new_atoms[atom] = self._free.claim_like(atom if is_legal(atom) else legalise(atom))
        return self.new_atoms[atom].lower()

    def _name(self, atom: str) -> str:
        if not atom:
            return self._target.settings.null
        name = self._names.get(("value", atom), atom).lower()
        parts = name.split("_and_")  # as a flat lexicon spells a glb
        if not self._is_type(name) and all(map(self._is_type, parts)):
            return self._target.system.hierarchy.glb(*parts) or name
        return name if self._is_type(name) or is_legal(name) else legalise(name)

    def _renamed(self, path: Path) -> Path:
        for feature in path:
            if self._free and feature not in self._features:
                name = self._free_features.claim_like(legalise(feature), "-")
                self._features[feature] = feature_name(name)
                self._new_features.add(self._features[feature])
            name = self._features.get(feature, "")
            if name not in self._target.system.introducers and name not in self._new_features:
                written = self._spellings.get(feature, feature)
                advice = advice_to_ignore(feature, self._target.system.introducers)
                raise InputError(
                    f"the grammar has no feature '{written}'; {advice}, or declare it with "
                    "`induce_onto()`",
                    self._locate(written),
                )
        return tuple(map(self._features.__getitem__, path))

    def _resolve(self, given: Path, model: Structure | None) -> Path:
        path = self._renamed(given)
        if not path or path[0] in self._target.root_features or path[0] in self._new_features:
            return path
        steps = {*self._target.settings.list_features.values(), *self._new_features}
        ending = tuple(takewhile(lambda feature: feature not in steps, path)) or path
        found = self._target.full_paths(ending, model)
        if len(found) == 1:
            return found[0] + path[len(ending) :]
        shown = " or ".join(map(dotted, found[:_MOST_SHOWN]))
        shown += " or others" * (len(found) > _MOST_SHOWN)
        cause = f"may be {shown}; give more of the path" if found else "ends no path of any entry"
        place = self._locate(self._spellings.get(given[0], given[0]))
        raise InputError(f"{dotted(ending)} {cause}", place)

    def _model(self, name: str) -> str:
        """The entry that has this id or, failing that, the one that is spelled so."""
        known = self._target.by_id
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


class _ShapeReading(NamedTuple):
    """What all words of one shape share. Slots past the entry's strings point into `texts`."""

    stated: Facts
    spelling: Facts
    texts: tuple[str, ...]
    token_slots: list[int]
    remarks: dict[Path, Slot]
    """The columns `like`, `gloss` and `pos`, which are no part of the entry."""
    atom_slots: set[Slot]
    """The strings that stand where the grammar has atoms."""


def _with_text(fact: WordFact, strings: tuple[str, ...], fixed: set[str]) -> WordFact:
    """A string that some type states can tell types apart, so it counts as a value."""
    path, value = fact
    if isinstance(value, Slot) and (text := literal(strings[value.index])) in fixed:
        return Fact(path, text)
    return fact
