"""Set a grammar up for ACE and PET, and say what keeps an engine from loading it.

ACE refuses an entry whose spelling is not a list. Where some entry has a plain string or no
spelling, a top file for ACE alone adds such a list by addenda, so the grammar itself stays as the
input has it:

    lex-item :+ [ ACE-STEM < #spelling >, ORTH #spelling ].
"""

from __future__ import annotations

from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from itertools import chain, filterfalse
from typing import Literal

from typeind.core import FIRST, REST, Mark, Path, Settings, Structure
from typeind.errors import Problem
from typeind.induction.types.draft import LEXICAL_TOP, Draft
from typeind.tdl import (
    DELETED_DAUGHTERS,
    RULES_FILE,
    Namespace,
    ace_files,
    is_legal_in_pet,
    pet_files,
)

SLOW_TO_LOAD = 20_000
"""With more types and glbs than this, the classic LKB needs over 19 s, and soon minutes."""
_Spelling = Literal["list", "string", "unspecified", "other"]
_LIST_FOR_ACE = {"list": "#spelling", "string": "< #spelling >"}


class EngineSetup:
    def __init__(self, draft: Draft) -> None:
        self._draft, self._settings = draft, draft.signature.settings
        self._path = _spelling_path(draft)
        self._spellings = [_spelling(s, self._path, self._settings) for s in draft.packed.shapes]
        self._are_lists = set(self._spellings) == {"list"}
        self._misuses_lists = _misuses_lists(draft)

    def files(self, names: Mapping[str, str], rule_files: Collection[str]) -> dict[str, str]:
        """`names` has the written form of each type."""
        draft, settings = self._draft, self._settings
        features = draft.signature.spelling.features
        cons = draft.introducers.get(settings.first, "cons")
        cons = names.get(cons, cons)
        orth = tuple(features.get(feature, feature) for feature in self._path)
        if self._misuses_lists:
            settings = replace(settings, list=settings.top)
        files = pet_files(settings, cons, orth, rule_files)
        # ACE knows the top type by one name only.
        additions = [f"{settings.top} := {Settings.top}."] if settings.top != Settings.top else []
        if not (self._are_lists or self._misuses_lists):
            stem = Namespace(features.values()).claim_like("ACE-STEM", "-")
            additions += _missing_list_types(draft, cons)
            additions += self._addenda(names, cons, stem, orth)
            orth = (stem,)
        shared = _of_phrases_too(draft) if RULES_FILE in rule_files else ()
        return files | ace_files(settings, cons, orth, additions, rule_files, shared or orth)

    def _addenda(self, names: Mapping[str, str], cons: str, stem: str, orth: Path) -> Iterator[str]:
        """Give every entry its spelling as a list, at the new feature `stem`."""
        draft = self._draft
        common = draft.hierarchy.common_ancestors(set(draft.homes))
        root = draft.hierarchy.most_specific(draft.parents.keys() & common)[0]
        yield f"{names[root]} :+ [ {stem} {cons} ]."
        for type_, kind in _spelled_alike(draft, root, self._path, self._spellings):
            yield f"{names[type_]} :+ [ {stem} {_LIST_FOR_ACE[kind]}, {'.'.join(orth)} #spelling ]."

    def notes(self, *, with_defaults: bool, with_docstrings: bool) -> list[Problem]:
        obstacles = self._obstacles(with_defaults, with_docstrings)
        return [Problem(message, severity="note") for message in obstacles]

    def _obstacles(self, with_defaults: bool, with_docstrings: bool) -> Iterator[str]:
        signature, settings = self._draft.signature, self._settings
        if with_defaults:
            yield "ACE and PET do not read defaults; leave out `defaults` to use them"
        if with_docstrings:
            yield (
                "PET and the classic LKB do not read docstrings; leave out `docstrings` to use them"
            )
        lacks_lists = self._misuses_lists and not self._are_lists
        if lacks_lists or (settings.first, settings.rest) != (FIRST, REST):
            yield f"ACE needs {FIRST} and {REST} as the features of lists, and of nothing else"
        given = chain(signature.parts, signature.spelling.features.values())
        if signature.is_given and (name := next(filterfalse(is_legal_in_pet, given), None)):
            yield f"PET does not read the name '{name}', which is the grammar's own"


def _of_phrases_too(draft: Draft) -> Path:
    """A feature that words have from a type above the lexical ones."""
    above = draft.hierarchy.ancestors[LEXICAL_TOP] - {LEXICAL_TOP}
    features = draft.signature.spelling.features
    found = (features[f] for f in draft.packed.feature_order if draft.introducers.get(f) in above)
    return tuple(own for own in found if own not in DELETED_DAUGHTERS)[:1]


def _misuses_lists(draft: Draft) -> bool:
    """Do the features of lists stand on something that is no list?"""
    settings = draft.signature.settings
    types = filter(None, map(draft.introducers.get, (settings.first, settings.rest)))
    return any(settings.list not in draft.hierarchy.ancestors[type_] for type_ in types)


def _spelling_path(draft: Draft) -> Path:
    """The path of the list of strings, where the orthography is its item or a difference list."""
    settings = draft.signature.settings
    path = settings.orth or ()
    while path and path[-1] in (settings.first, settings.rest):
        path = path[:-1]
    inner = (*path, settings.items)
    return inner if path and any(inner in shape for shape in draft.packed.shapes) else path


def _spelling(shape: Structure, path: Path, settings: Settings) -> _Spelling:
    if not path:
        return "other"
    if (*path, settings.first) in shape:
        return "list"
    if (node := shape.follow(path)) is None:
        # A longer path would imply types for the nodes along it.
        return "unspecified" if len(path) == 1 else "other"
    label = shape.labels[node]
    if label is Mark.STRING:
        return "string"
    is_blank = label in (None, Mark.OPEN_LIST, settings.list) and not shape.arcs[node]
    return "unspecified" if is_blank else "other"


def _spelled_alike(
    draft: Draft, root: str, path: Path, spellings: list[_Spelling]
) -> Iterator[tuple[str, _Spelling]]:
    """The highest types from `root` down whose entries all have a list, or all have a string."""
    ancestors = draft.hierarchy.ancestors
    below: dict[str, set[_Spelling]] = {type_: set() for type_ in draft.parents}
    for home, spelling in set(zip(draft.homes, spellings, strict=True)):
        for type_ in below.keys() & ancestors[home] if spelling != "unspecified" else ():
            below[type_].add(spelling)
    found: set[str] = set()
    for type_, kinds in below.items():
        is_highest = kinds in ({"list"}, {"string"}) and found.isdisjoint(ancestors[type_])
        if is_highest and {root, draft.introducers[path[0]]} <= ancestors[type_]:
            found.add(type_)
            yield type_, kinds.pop()


def _missing_list_types(draft: Draft, cons: str) -> Iterator[str]:
    settings = draft.signature.settings
    definitions = {
        settings.string: settings.top,
        settings.list: settings.top,
        settings.null: settings.list,
    }
    if settings.first not in draft.introducers:
        definitions[cons] = f"{settings.list} & [ {FIRST} {settings.top}, {REST} {settings.list} ]"
    return (f"{name} := {body}." for name, body in definitions.items() if name not in draft.parents)
