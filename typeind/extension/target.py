"""The grammar that words are added to, and the habits that its own entries show.

New entries should look as if the grammar's author had written them. So this module finds out which
types words have, at which paths entries state their values, and how they are spelled.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

from typeind.core import (
    Defaults,
    Definition,
    Description,
    Entry,
    Fact,
    Grammar,
    Mark,
    PackedLexicon,
    Path,
    Slot,
    Structure,
    Workspace,
    Writer,
    facts_of,
    grouped,
    holder_of,
    is_literal,
    literal,
    unified,
    word_slots,
)
from typeind.errors import InputError
from typeind.induction import POS, Roles, shipped_glossary
from typeind.tdl import BUILT_IN_TYPES, Namespace

WordFact = Fact[str | Slot]
"""Its value is a type, another path, or one of the word's own strings."""
Facts = tuple[WordFact, ...]
Tokens = tuple[str, ...]
"""The strings that spell a word."""

_SHARE_OF_A_HABIT = 0.8
"""If more of the lexical types' names end alike, an unused type's must too. Chosen by judgement."""


@dataclass(eq=False)
class EntryGroup:
    """The entries that are written alike but for their strings, or a bare lexical type."""

    type: str
    stated: Facts
    """Without the orthography."""
    shape: Structure
    spelling: Facts = ()
    entries: list[tuple[Tokens, Definition]] = field(default_factory=list)


Pool = tuple[EntryGroup, ...]
"""The known entries that a new word is compared with."""


class TargetGrammar:
    """A grammar, with its entries in groups that are written alike."""

    def __init__(self, grammar: Grammar) -> None:
        self.grammar, self.system, self.settings = grammar, grammar.system, grammar.settings
        lexicon = grammar.lexicon
        if not lexicon.entries:
            raise InputError("the grammar has no lexical entries, so its habits are unknown")
        self.orth = lexicon.orthography
        self.orth_holder = holder_of(self.orth) if self.orth else ()
        """The path of the whole orthography, which may be a list."""
        self._defaults = Defaults(grammar.system)
        self.by_id: dict[str, tuple[EntryGroup, Tokens]] = {}
        """The group and the spelling of each entry, by lower-case id."""
        by_body: dict[int, tuple[EntryGroup, list[int]]] = {}
        for (definition, _), entry in zip(grammar.sound_entries(), lexicon.entries, strict=True):
            body = id(definition.description)
            if body not in by_body:
                slots = word_slots(entry.shape, self.orth)
                by_body[body] = self._group(definition, entry.shape), slots
            group, slots = by_body[body]
            tokens = tuple([entry.strings[slot] for slot in slots]) or (entry.id,)
            group.entries.append((tokens, definition))
            self.by_id[entry.id.lower()] = group, tokens
        groups = (group for group, _ in by_body.values())
        self.written = tuple(sorted(groups, key=lambda group: -len(group.entries)))
        """All the groups, the largest first."""
        by_type = grouped(self.written, lambda group: group.type)
        self.of_type = {type_: tuple(groups) for type_, groups in by_type.items()}
        """The groups of each type that has entries."""

    def _group(self, definition: Definition, shape: Structure) -> EntryGroup:
        stated = list(hard_facts(definition.description))
        spelling = tuple(f for f in stated if f.is_within(self.orth_holder))
        others = tuple(f for f in stated if f not in spelling)
        return EntryGroup(str(shape.labels[0]), others, shape, spelling)

    def fit(self, type_: str, stated: Iterable[WordFact]) -> Workspace | None:
        """The type's constraint with these facts; None if they clash with it or need a subtype."""
        return fitted(self.system.constraints[type_], stated)

    def with_unknown_values(self, stated: Facts) -> Facts:
        """The facts whose value is no type of the grammar."""
        types = self.system.hierarchy.ancestors
        return tuple(
            Fact(path, value)
            for path, value in stated
            if isinstance(value, str) and not is_literal(value) and value not in types
        )

    def free_type_names(self) -> Namespace:
        return Namespace([*self.system.hierarchy, *self.grammar.whole.types, *BUILT_IN_TYPES])

    @cached_property
    def root_features(self) -> set[str]:
        """Those that the paths of entries begin with."""
        return {feature for type_ in self.of_type for feature in self.system.features_of(type_)}

    def has_defaults(self, type_: str) -> bool:
        return not self.system.with_defaults.isdisjoint(self.system.hierarchy.ancestors[type_])

    def expand(self, work: Workspace) -> Structure:
        return self._defaults.resolve(work, None)

    @cached_property
    def bare(self) -> dict[str, EntryGroup]:
        """Each type that a word may get: those that have entries, and unused ones like them."""
        types = [*self.of_type, *self._unused_types()]
        return {t: EntryGroup(t, (), self.expand(self.system.constraints[t])) for t in types}

    def _unused_types(self) -> Iterator[str]:
        """Leaves that have the features of lexical types and are named like them."""
        hierarchy, features_of = self.grammar.hierarchy, self.system.features_of
        top = hierarchy.join(self.of_type)
        feature_sets = set(map(features_of, self.of_type))
        ((ending, count),) = Counter(map(_last_word, self.of_type)).most_common(1)
        is_habit = count > max(1, _SHARE_OF_A_HABIT * len(self.of_type))
        for type_ in self.grammar.written.types:
            if (
                not hierarchy.children[type_]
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
        for group in self.written:
            for path, value in group.stated:
                if not isinstance(value, tuple):
                    counts[path] += len(group.entries)
        return dict(counts.most_common())

    @cached_property
    def string_paths(self) -> set[Path]:
        return {f.path for g in self.written for f in g.stated if isinstance(f.value, Slot)}

    def is_text(self, path: Path, type_: str) -> bool:
        """Does the grammar want a string at this path, where the input has a plain atom?"""
        hierarchy = self.system.hierarchy
        sort = self.system.appropriate.get(path[-1], hierarchy.top) if path else hierarchy.top
        is_value = type_ in hierarchy.parents and hierarchy.meets[type_, sort] is not None
        return sort == self.settings.string or (path in self.string_paths and not is_value)

    def comparable(self, type_: str) -> Pool:
        """The entries of a type or, if it has none, the nearest of its part of speech."""
        if type_ in self.of_type:
            return self.of_type[type_]
        ancestors, own = self.system.hierarchy.ancestors, self.properties_of(type_).get(POS)
        alike = [
            group
            for group in self.written
            if type_ in ancestors[group.type] or self.properties_of(group.type).get(POS) == own
        ]
        pools = (
            tuple(g for g in alike if t in ancestors[g.type]) for t in self.lowest_first(type_)
        )
        return next(filter(None, pools), ())

    def properties_of(self, type_: str) -> Mapping[str, str]:
        """The part of speech, valence and so on of its usual entry, as `induce` sees them."""
        if type_ not in self._properties:
            self._properties.update(self._find_properties([type_]))
        return self._properties[type_]

    @cached_property
    def _properties(self) -> dict[str, Mapping[str, str]]:
        return self._find_properties(self.bare)

    def _find_properties(self, types: Iterable[str]) -> dict[str, Mapping[str, str]]:
        lexicon = self.grammar.lexicon

        def example(type_: str) -> Entry:
            if pool := self.of_type.get(type_):
                return lexicon.entries[lexicon.shapes[pool[0].shape][0]]
            shape = self.expand(self.system.constraints[type_])
            return Entry(type_, shape, ("",) * len(shape.string_nodes))

        examples = {type_: example(type_) for type_ in types}
        packed = PackedLexicon(replace(lexicon, entries=tuple(examples.values())))
        roles, found = Roles(packed, shipped_glossary()), {}
        for shape, root, own in zip(
            packed.shapes, packed.forest.roots, roles.properties, strict=True
        ):
            # What `induce` infers by comparing the entries does not hold for one of each type.
            found[shape] = {
                key: value for key, value in own.items() if key != "name" or value == "yes"
            }
            if objects := own.get("complements", "").split():
                phrases = map(roles.phrase, roles.arguments(root)[-len(objects) :])
                found[shape]["complements"] = " ".join(phrases)
        return {type_: found[entry.shape] for type_, entry in examples.items()}

    @cached_property
    def predicate_paths(self) -> list[Path]:
        """Where entries state their predicates, the commonest path first."""
        features = shipped_glossary().features["predicate"]
        return [path for path in self.paths if path[-1] in features]

    @cached_property
    def name_paths(self) -> list[Path]:
        """Where entries state the name that they refer by, such as CARG."""
        return [path for path in self.paths if path[-1] in shipped_glossary().features["name"]]

    @cached_property
    def meaning_paths(self) -> set[Path]:
        return {*self.predicate_paths, *self.name_paths}

    def lowest_first(self, type_: str) -> list[str]:
        """A type and its supertypes, each before its parents."""
        hierarchy = self.system.hierarchy
        return sorted(hierarchy.ancestors[type_], key=lambda t: -hierarchy.rank[t])

    def stated_paths(self, ending: Path) -> list[Path]:
        return [path for path in self.paths if path[-len(ending) :] == ending]

    def full_paths(self, ending: Path, model: Structure | None = None) -> list[Path]:
        """What an ending such as `HEAD.CASE` may stand for, in the `model` if that has it.

        Paths that entries state go first, and among them those outside all lists.
        """
        shapes = [model] if model else [pool[0].shape for pool in self.of_type.values()]
        stated = [path for path in self.stated_paths(ending) if not model or path in model]
        outside = [path for path in stated if self.settings.first not in path]
        found = _distinct(outside or stated, shapes) or self.paths_in(shapes, ending)
        return found if found or not model else self.full_paths(ending)

    def paths_in(self, shapes: Sequence[Structure], ending: Path) -> list[Path]:
        """The paths of the shapes that end so: those outside all lists, if there are any."""
        for barred in (self.settings.first, ""):
            found = {path for shape in shapes for path in _occurrences(shape, ending, barred)}
            if found:
                return _distinct(sorted(found, key=lambda path: (len(path), path)), shapes)
        return []

    @cached_property
    def fixed_strings(self) -> set[str]:
        """The strings that types state, as types."""
        parts = (part for parts in self.system.parts.values() for part in parts)
        return {text for part in parts for text in part.literals}

    @cached_property
    def writer(self) -> Writer:
        types, settings = self.grammar.written.types, self.settings
        return Writer(
            settings.lists,
            lambda type_: types[type_][0].name if type_ in types else type_,
            may_open_lists=self.grammar.may_open_lists,
            may_use_diff_lists=settings.diff_list in types,
        )

    def in_order(self, stated: Iterable[WordFact]) -> list[WordFact]:
        """As the grammar's entries have them; paths that these never state come last."""
        ranks = self._ranks
        return sorted(stated, key=lambda fact: ranks.get(fact.path, len(ranks)))

    @cached_property
    def _ranks(self) -> dict[Path, int]:
        fullest = sorted(self.written, key=lambda g: -len(g.stated) * len(g.entries))
        paths = dict.fromkeys(f.path for group in fullest for f in group.stated)
        return {path: rank for rank, path in enumerate(paths)}

    def tokens_of(self, word: str) -> Tokens:
        """A word with spaces is a list of several strings, if the spelling is a list."""
        return tuple(word.split()) if self._splits_words else (word,)

    @cached_property
    def _splits_words(self) -> bool:
        return any(self.settings.rest in fact.path for fact in self._one_token)

    @cached_property
    def _one_token(self) -> Facts:
        for group in self.written:
            if sum(isinstance(f.value, Slot) for f in group.spelling) == 1:
                return group.spelling
        holder, settings = self.orth_holder, self.settings
        first = Fact((*holder, settings.first), Slot(0))
        return (first, Fact((*holder, settings.rest), settings.null)) if self.orth else ()

    @cached_property
    def first_token_path(self) -> Path:
        return next((f.path for f in self._one_token if isinstance(f.value, Slot)), ())

    def spelling(self, slots: Sequence[int]) -> Facts:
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
        others = [f.with_paths(moved) for f in self._one_token if not isinstance(f.value, Slot)]
        return (*items, *others)


def count_entries(pool: Iterable[EntryGroup]) -> int:
    return sum(len(group.entries) for group in pool)


def hard_facts(description: Description) -> Iterator[WordFact]:
    """What a definition says, but for its parents and defaults, in the order of writing."""
    for path, value in facts_of(description, as_written=True):
        if not isinstance(value, Mark) and (path or isinstance(value, tuple)):
            yield Fact(path, value)


def fitted(work: Workspace, stated: Iterable[WordFact]) -> Workspace | None:
    """As `unified`, but the root must keep its type."""
    result = unified(work, stated)
    return result if result and result.types[0] == work.types[0] else None


def _last_word(name: str) -> str:
    return re.split("[-_]", name)[-1]


def _occurrences(shape: Structure, ending: Path, barred: str) -> Iterator[Path]:
    paths: dict[int, Path] = {0: ()}
    reached = [0]
    for node in reached:
        for feature, value in shape.arcs[node]:
            if feature == ending[0] and shape.follow(ending, node) is not None:
                yield paths[node] + ending
            # A feature that comes again leads into another sign.
            is_barred = barred and (feature == barred or feature in paths[node])
            if not is_barred and value not in paths:
                paths[value] = (*paths[node], feature)
                reached.append(value)


def _distinct(paths: Sequence[Path], shapes: Sequence[Structure]) -> list[Path]:
    """Leave out each path that always leads where one other does."""
    targets = {
        path: {(n, node) for n, s in enumerate(shapes) if (node := s.follow(path)) is not None}
        for path in paths
    }
    kept: list[Path] = []
    for path in sorted(paths, key=lambda path: -len(targets[path])):
        if not targets[path] or not any(targets[path] <= targets[other] for other in kept):
            kept.append(path)
    return kept


def with_texts(stated: Facts, strings: Sequence[str]) -> list[Fact[str]]:
    """With each slot filled by its string."""
    return [Fact(p, literal(strings[v.index]) if isinstance(v, Slot) else v) for p, v in stated]
