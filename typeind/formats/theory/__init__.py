"""Theories as input: each combination of facts that a theory allows is an entry."""

from __future__ import annotations

from typeind.core import (
    FIRST,
    REST,
    Description,
    Entry,
    Fact,
    Label,
    Lexicon,
    ListNotation,
    Mark,
    Slot,
    Tag,
    build,
    feature_name,
    nest,
)
from typeind.errors import InputError, Place, Problem, Source, UnificationError, UsageError
from typeind.fca import members
from typeind.formats.numbering import made_distinct
from typeind.formats.options import ReadOptions
from typeind.formats.theory.elements import universe_of
from typeind.formats.theory.reader import read_theory


def read_theory_lexicon(source: Source, options: ReadOptions) -> Lexicon:
    """A system is a feature with its choices as values; a bare predicate has the value `+`."""
    if options.id_column is not None or options.strings or options.atoms or options.ignore:
        raise UsageError(
            f"`id_column`, `strings`, `atoms` and `ignore` do not apply to {source.name}"
        )
    theory = read_theory(source)
    universe = universe_of(theory)
    stem, descriptions, spellings = _descriptions(theory.facts)
    spelling = [(stem, ListNotation().chain([[Slot(0)]], [Mark.NULL]))]
    entries, conflicts = [], []
    for name, row in zip(universe.objects, universe.rows, strict=True):
        terms = [term for fact in members(row) for term in descriptions[fact]]
        try:
            entries.append(Entry(name, build([*terms, *spelling])[0], (name,)))
        except UnificationError as conflict:
            conflicts.append(str(conflict))
    warnings = []
    if conflicts:
        cause = (
            f"{len(conflicts):,} of the {len(universe.rows):,} combinations that the theory allows "
            f"cannot be entries; in the first, {conflicts[0]}"
        )
        if not entries:
            raise InputError(cause, Place(source.name))
        warnings.append(Problem(cause, Place(source.name), "warning"))
    return Lexicon(tuple(entries), (stem,), spellings, tuple(warnings))


def _descriptions(facts: tuple[Fact[Label], ...]) -> tuple[str, list[Description], dict[str, str]]:
    """The feature for an entry's name, what each fact says, and how features are spelled."""
    spellings: dict[str, str] = {}
    for path, value in facts:
        for feature in (
            () if value is None else (*path, *(value if isinstance(value, tuple) else ()))
        ):
            spellings.setdefault(feature_name(feature), feature)
    bare = [path[0] for path, value in facts if value is None]
    taken = (FIRST, REST, *spellings)
    stem, *features = made_distinct(["STEM", *map(feature_name, bare)], "-", taken)
    feature_of = dict(zip(bare, features, strict=True))
    descriptions: list[Description] = []
    for number, (path, value) in enumerate(facts):
        if value is None:
            descriptions.append([(feature_of[path[0]], ["+"])])
            continue
        paths = (path, value) if isinstance(value, tuple) else (path,)
        term = Tag(str(number)) if isinstance(value, tuple) else value
        descriptions.append(
            [t for own in paths for t in nest(tuple(map(feature_name, own)), [term])]
        )
    return stem, descriptions, spellings | dict(zip(features, bare, strict=True))
