"""What a grammar's own entries show: their types, what they state, and how they are spelled."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from typeind.core import (
    Defaults,
    Definition,
    Fact,
    Grammar,
    Path,
    Slot,
    Structure,
    Workspace,
    Writer,
    holder_of,
    is_literal,
    word_slots,
)
from typeind.errors import InputError
from typeind.extension.placement.statements import Statement, Statements, stated_in

_USUAL = 0.8


@dataclass(eq=False)
class Precedent:
    """The entries that are written alike but for their strings, or a bare lexical type."""

    type: str
    stated: Statements
    """Without the orthography."""
    shape: Structure
    spelling: Statements = ()
    entries: list[tuple[Tokens, Definition]] = field(default_factory=list)


Tokens = tuple[str, ...]
Pool = tuple[Precedent, ...]


def weight(pool: Iterable[Precedent]) -> int:
    return sum(len(precedent.entries) for precedent in pool)


class Precedents:
    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.system, self.settings = grammar, grammar.system, grammar.settings
        lexicon = grammar.lexicon
        if not lexicon.entries:
            raise InputError("the grammar has no lexical entries, so its habits are unknown")
        self.orth = lexicon.orthography
        self.holder = holder_of(self.orth) if self.orth else ()
        self._defaults = Defaults(grammar.system)
        self.by_id: dict[str, tuple[Precedent, Tokens]] = {}
        by_body: dict[int, tuple[Precedent, list[int]]] = {}
        for (definition, _), entry in zip(grammar.sound_entries(), lexicon.entries, strict=True):
            body = id(definition.description)
            if body not in by_body:
                slots = word_slots(entry.shape, self.orth)
                by_body[body] = self._precedent(definition, entry.shape), slots
            precedent, slots = by_body[body]
            tokens = tuple([entry.strings[slot] for slot in slots]) or (entry.id,)
            precedent.entries.append((tokens, definition))
            self.by_id[entry.id.lower()] = precedent, tokens
        self.written = tuple(sorted((p for p, _ in by_body.values()), key=lambda p: -weight([p])))
        """The commonest first."""
        self.of_type: dict[str, Pool] = {}
        for precedent in self.written:
            self.of_type[precedent.type] = (*self.of_type.get(precedent.type, ()), precedent)

    def _precedent(self, definition: Definition, shape: Structure) -> Precedent:
        stated = list(stated_in(definition.description))
        spelling = tuple(s for s in stated if s.is_within(self.holder))
        others = tuple(s for s in stated if s not in spelling)
        return Precedent(str(shape.labels[0]), others, shape, spelling)

    def has_defaults(self, type_: str) -> bool:
        return not self.system.with_defaults.isdisjoint(self.system.hierarchy.ancestors[type_])

    def expand(self, work: Workspace) -> Structure:
        return self._defaults.resolve(work, None)

    @cached_property
    def bare(self) -> dict[str, Precedent]:
        """Each type that a word may get: those that have entries, and unused ones like them."""
        types = [*self.of_type, *self._unused_types()]
        return {t: Precedent(t, (), self.expand(self.system.constraints[t])) for t in types}

    def _unused_types(self) -> Iterator[str]:
        """Leaves that have the features of lexical types and are named like them."""
        hierarchy, features_of = self.grammar.hierarchy, self.system.features_of
        inner = {parent for parents in hierarchy.parents.values() for parent in parents}
        top = hierarchy.join(self.of_type)
        feature_sets = set(map(features_of, self.of_type))
        ((ending, count),) = Counter(map(_last_word, self.of_type)).most_common(1)
        is_habit = count > max(1, _USUAL * len(self.of_type))
        for type_ in self.grammar.written.types:
            if (
                type_ not in inner
                and type_ not in self.of_type
                and (not is_habit or _last_word(type_) == ending)
                and features_of(type_) in feature_sets
                and hierarchy.is_below(type_, top)
            ):
                yield type_

    @cached_property
    def paths(self) -> dict[Path, int]:
        """The paths at which entries state values, each with how many do, the commonest first."""
        counts: Counter[Path] = Counter()
        for precedent in self.written:
            for path, value in precedent.stated:
                if not isinstance(value, tuple):
                    counts[path] += len(precedent.entries)
        return dict(counts.most_common())

    @cached_property
    def string_paths(self) -> set[Path]:
        return {s.path for p in self.written for s in p.stated if isinstance(s.value, Slot)}

    def is_text(self, path: Path, type_: str) -> bool:
        """Is a plain cell here a string? A few rows cannot show that; the grammar can."""
        hierarchy = self.system.hierarchy
        sort = self.system.appropriate.get(path[-1], hierarchy.top) if path else hierarchy.top
        is_value = type_ in hierarchy.parents and hierarchy.meets[type_, sort] is not None
        return sort == self.settings.string or (path in self.string_paths and not is_value)

    def comparable(self, type_: str) -> Pool:
        """The entries of a type or, if it has none, those below its lowest supertype with any."""
        hierarchy = self.system.hierarchy
        above = sorted(hierarchy.ancestors[type_], key=lambda t: -hierarchy.rank[t])
        pools = (tuple(p for p in self.written if t in hierarchy.ancestors[p.type]) for t in above)
        return self.of_type.get(type_) or next(filter(None, pools))

    @cached_property
    def fixed_strings(self) -> set[str]:
        """The strings that types state, as types."""
        parts = (part for parts in self.system.parts.values() for part in parts)
        return {text for part in parts for text in part.literals if is_literal(text)}

    @cached_property
    def writer(self) -> Writer:
        types, settings = self.grammar.written.types, self.settings
        return Writer(
            settings.lists,
            lambda type_: types[type_][0].name if type_ in types else type_,
            may_open_lists=settings.list in types,
            may_use_diff_lists=settings.diff_list in types,
        )

    def in_order(self, stated: Iterable[Statement]) -> list[Statement]:
        """As the grammar's entries have them; paths that these never state come last."""
        ranks = self._ranks
        return sorted(stated, key=lambda statement: ranks.get(statement.path, len(ranks)))

    @cached_property
    def _ranks(self) -> dict[Path, int]:
        fullest = sorted(self.written, key=lambda p: -len(p.stated) * len(p.entries))
        paths = dict.fromkeys(s.path for precedent in fullest for s in precedent.stated)
        return {path: rank for rank, path in enumerate(paths)}

    def tokens_of(self, word: str) -> Tokens:
        """A word with spaces is a list of several strings, unless entries have it as one."""
        return tuple(word.split()) if self._splits_words else (word,)

    @cached_property
    def _splits_words(self) -> bool:
        spellings = [tokens for _, tokens in self.by_id.values()]
        joined = sum(" " in tokens[0] for tokens in spellings)
        is_list = any(self.settings.rest in statement.path for statement in self._one_token)
        return is_list and joined <= sum(len(tokens) > 1 for tokens in spellings)

    @cached_property
    def _one_token(self) -> Statements:
        for precedent in self.written:
            if sum(isinstance(s.value, Slot) for s in precedent.spelling) == 1:
                return precedent.spelling
        first, rest = (*self.holder, self.settings.first), (*self.holder, self.settings.rest)
        return (Fact(first, Slot(0)), Fact(rest, self.settings.null)) if self.orth else ()

    @cached_property
    def first_token_path(self) -> Path:
        return next((s.path for s in self._one_token if isinstance(s.value, Slot)), ())

    def spelling(self, slots: Sequence[int]) -> Statements:
        """The orthography as the entries write it, with the tokens in these slots."""
        if not self.orth:
            return ()
        *cell, first = self.first_token_path
        rest = self.settings.rest
        tail = (*cell, rest)

        def moved(path: Path) -> Path:
            if path[: len(tail)] != tail:
                return path
            return (*cell, *[rest] * len(slots), *path[len(tail) :])

        items = [Fact((*cell, *[rest] * n, first), Slot(i)) for n, i in enumerate(slots)]
        others = [s.with_paths(moved) for s in self._one_token if not isinstance(s.value, Slot)]
        return (*items, *others)


def _last_word(name: str) -> str:
    return re.split("[-_]", name)[-1]
