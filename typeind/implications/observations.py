"""Any input as objects and attributes, which is what concepts and rules are found in.

A context or a theory that stands alone is taken as it is, empty columns and all. Anything else is
read as a lexicon, whose attributes are its facts.
"""

from __future__ import annotations

import pathlib
from collections.abc import Iterable, Iterator, Sequence
from difflib import get_close_matches
from functools import cached_property
from heapq import merge, nsmallest
from itertools import chain, islice
from typing import TypeAlias, cast

from typeind.core import (
    Fact,
    Grammar,
    Hierarchy,
    Label,
    Lexicon,
    PackedLexicon,
    Path,
    Structure,
    TypedLexicon,
    Warn,
    as_paths,
    context_of,
    encode,
    read_source,
    refuse,
)
from typeind.errors import UsageError
from typeind.fca import Context, Weigher, as_key, mask_of, members, transpose
from typeind.formats import (
    Input,
    InputOptions,
    ReadOptions,
    canonical,
    fact_text,
    flat_lexemes,
    format_of,
    names_files,
    read,
    read_context,
    reading_options,
)

Observable: TypeAlias = Input | Context
"""Files, or anything that has entries or objects."""

CONTEXT_FORMATS = ("cxt", "theory")
_EXAMPLES = 3


class Observations:
    """A context of distinct rows, in the input's terms. An object stands for all its entries."""

    def __init__(
        self,
        facts: Sequence[Fact[Label]],
        ids: Sequence[str],
        rows: Iterable[tuple[int, Sequence[int]]],
        shapes: Sequence[Structure] = (),
        hierarchy: Hierarchy | None = None,
    ) -> None:
        """With each of `rows` come the positions of its entries. A lexicon has their `shapes`."""
        self.facts, self.ids = tuple(facts), ids
        self._shapes, self._hierarchy = shapes, hierarchy
        entries: dict[bytes, list[int]] = {}
        for row, positions in rows:
            entries.setdefault(as_key(row), []).extend(positions)
        self.entries = [sorted(positions) for positions in entries.values()]
        self.weights = [len(positions) for positions in self.entries]
        self.weigh = Weigher(self.weights)
        self.context = Context(
            tuple(ids[positions[0]] for positions in self.entries),
            tuple(map(fact_text, facts)),
            tuple(int.from_bytes(key, "little") for key in entries),
        )
        self.everyone = (1 << len(entries)) - 1

    def names(self, attributes: int) -> tuple[str, ...]:
        return tuple(self.context.attributes[m] for m in members(attributes))

    def entry_ids(self, extent: int) -> tuple[str, ...]:
        """In input order."""
        positions = merge(*(self.entries[g] for g in members(extent)))
        return tuple(self.ids[position] for position in positions)

    def examples(self, extent: int) -> tuple[str, ...]:
        """A few entries of the commonest kinds."""
        common = nsmallest(_EXAMPLES, members(extent), key=lambda g: -self.weights[g])
        kinds = [self.entries[g] for g in common]
        # A sorted lexicon starts with numbers and abbreviations.
        middles = [positions[len(positions) // 2] for positions in kinds]
        spare = [position for positions in kinds for position in positions[:_EXAMPLES]]
        chosen = islice(dict.fromkeys(chain(middles, spare)), _EXAMPLES)
        return tuple(self.ids[position] for position in sorted(chosen))

    @cached_property
    def same_path(self) -> list[int]:
        """For each attribute, the values that its path has; for other facts, nothing."""
        paths = [f.path if f.value and not f.is_equation else None for f in self.facts]
        masks: dict[Path | None, int] = {None: 0}
        for attribute, path in enumerate(paths):
            if path is not None:
                masks[path] = masks.get(path, 0) | 1 << attribute
        return [masks[path] for path in paths]

    @property
    def rivals(self) -> list[int]:
        """The sets of attributes of which no entry can have two: the atoms at one path."""
        if self._hierarchy or not self._shapes:
            return []
        return [mask for mask in dict.fromkeys(self.same_path) if mask.bit_count() > 1]

    def attribute(self, fact: Fact[Label], *, is_choice: bool = False) -> int | None:
        """The attribute that a fact names. A bare name is `NAME:+`, or a value of just one path."""
        spellings = [fact]
        if is_choice or fact.value is None:
            name = str(fact.value) if is_choice else fact.path[0]
            spellings += [Fact((name,), None), Fact((name,), "+")]
        for spelling in map(canonical, spellings):
            if spelling in self._numbers:
                return self._numbers[spelling]
        if fact.value is not None:
            return None
        owners = [m for m, known in enumerate(self.facts) if known.value == fact.path[0]]
        return owners[0] if len(owners) == 1 else None

    def column(self, fact: Fact[Label], *, is_choice: bool = False) -> int:
        """The objects of which a fact holds, be it an attribute or true by sharing or subtyping."""
        if (attribute := self.attribute(fact, is_choice=is_choice)) is not None:
            return self.context.columns[attribute]
        if fact.value is None or not self._shapes:
            return 0
        fact = canonical(fact)
        firsts = (self._shapes[positions[0]] for positions in self.entries)
        return mask_of(g for g, shape in enumerate(firsts) if self._holds(shape, fact))

    def unknown(self, fact: Fact[Label]) -> str:
        """Say that no entry has a fact, and what may have been meant."""
        text = fact_text(fact)
        alike = [self.context.attributes[m] for m, f in enumerate(self.facts) if f.value == text]
        close = alike[:3] or get_close_matches(text, self.context.attributes, 1)
        return f"no entry has {text}" + (f"; did you mean {' or '.join(close)}?" if close else "")

    @cached_property
    def _numbers(self) -> dict[Fact[Label], int]:
        return {canonical(fact): attribute for attribute, fact in enumerate(self.facts)}

    def _holds(self, shape: Structure, fact: Fact[Label]) -> bool:
        if (node := shape.follow(fact.path)) is None:
            return False
        if isinstance(fact.value, tuple):
            return node == shape.follow(fact.value)
        label = shape.labels[node]
        if self._hierarchy and isinstance(label, str):
            return label == fact.value or fact.value in self._hierarchy.ancestors[label]
        return label == fact.value


def as_context(source: Observable, options: InputOptions, warn: Warn) -> Context:
    """The input as a context with an object for each entry."""
    given = _read(source, options, warn)
    return given[0] if isinstance(given[0], Context) else context_of(*given)


def observe(source: Observable, options: InputOptions, warn: Warn) -> Observations:
    given = _read(source, options, warn)
    return _observe_context(*given) if isinstance(given[0], Context) else _observe_lexicon(*given)


def as_lexicon(source: Observable, options: InputOptions, warn: Warn) -> Lexicon:
    if isinstance(source, Context):
        raise UsageError("a Context has no paths and no spellings; give a file or a lexicon")
    return _read_lexicon(source, options, warn)[0]


def as_input(source: Observable) -> Observable:
    """The source in a form that can be looked at twice. An `Induction` gives its grammar."""
    grammar = getattr(source, "grammar", None)
    if isinstance(grammar, Grammar) and not isinstance(source, Lexicon | Structure):
        return grammar
    return cast(Observable, list(source) if isinstance(source, Iterator) else source)


def named_files(source: object) -> list[pathlib.Path]:
    """The paths of an input, unless it is in memory."""
    return as_paths(source) if names_files(source) else []


def plain_format(source: Observable, options: InputOptions) -> str | None:
    """The format of an input that is one file, read with no option but its encoding."""
    is_plain = reading_options(options) == ReadOptions(options.get("encoding"))
    paths = named_files(source)
    if not is_plain or len(paths) != 1 or paths[0].is_dir():
        return None
    return (options.get("format") or format_of(paths[0]) or "").lower()


def options_for(
    source: Observable, options: InputOptions, other: Observable | None
) -> InputOptions:
    """The options of a call with two inputs, less those that only the `other` input can obey."""
    if other is None:
        return options
    for_other = _obeyed(other, options) - _obeyed(source, options)
    return cast(InputOptions, {name: v for name, v in options.items() if name not in for_other})


def _obeyed(source: Observable, options: InputOptions) -> set[str]:
    """The options that mean something for this kind of input."""
    if plain_format(source, options) in CONTEXT_FORMATS:
        return {"encoding", "format"}
    if names_files(source):
        return set(options)
    if isinstance(source, Context):
        return set()
    if isinstance(source, Grammar | TypedLexicon):
        return {"orth"}
    about_values = {"orth", "strings", "atoms", "ignore"}
    return about_values if isinstance(source, Lexicon) else about_values | {"id_column"}


def _read(
    source: Observable, options: InputOptions, warn: Warn
) -> tuple[Context, tuple[Fact[Label], ...] | None] | tuple[Lexicon, Hierarchy | None]:
    if isinstance(source, Context):
        refuse(options, "is for reading files, but this context is loaded already")
        return source, None
    if (format_ := plain_format(source, options)) in CONTEXT_FORMATS:
        unused = {"orth": options.get("orth"), "settings": options.get("settings")}
        refuse(unused, "is not for a context or a theory")
        text = read_source(named_files(source)[0], options.get("encoding"))
        if format_ == "cxt":
            return read_context(text), None
        from typeind.formats import read_theory, universe_of

        theory = read_theory(text)
        return universe_of(theory), theory.facts
    return _read_lexicon(source, options, warn)


def _read_lexicon(
    source: Input, options: InputOptions, warn: Warn
) -> tuple[Lexicon, Hierarchy | None]:
    given = read(source, options)
    for warning in given.lexicon.warnings:
        warn(warning)
    if given.grammar and given.grammar.lemma:
        return flat_lexemes(given.lexicon, given.grammar), None
    return given.lexicon, given.grammar.hierarchy if given.grammar else None


def _observe_lexicon(lexicon: Lexicon, hierarchy: Hierarchy | None) -> Observations:
    packed = PackedLexicon(lexicon)
    forest = packed.forest
    encoding = encode(forest, forest.roots, opaque=packed.orth_nodes, hierarchy=hierarchy)
    facts = [fact.with_paths(lexicon.spelled) for fact in encoding.facts]
    ranks = packed.feature_order
    order = sorted(range(len(facts)), key=lambda m: [ranks[f] for f in encoding.facts[m].path])
    rows = transpose([encoding.columns[m] for m in order], len(packed.shapes))
    return Observations(
        [facts[m] for m in order],
        [entry.id for entry in lexicon.entries],
        zip(rows, packed.entries, strict=True),
        [entry.shape for entry in lexicon.entries],
        hierarchy,
    )


def _observe_context(context: Context, facts: Sequence[Fact[Label]] | None) -> Observations:
    rows = ((row, [position]) for position, row in enumerate(context.rows))
    return Observations(facts or list(map(_fact_of, context.attributes)), context.objects, rows)


def _fact_of(attribute: str) -> Fact[Label]:
    """An attribute's name as a fact: `PATH:value` if it looks like one, else a bare predicate."""
    path, _, value = attribute.partition(":")
    return Fact(tuple(path.split(".")), value) if path and value else Fact((attribute,), None)
