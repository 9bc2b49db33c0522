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


def engine_files(
    draft: Draft, names: Mapping[str, str], rule_files: Collection[str]
) -> dict[str, str]:
    """`names` has the written form of each type."""
    settings, features = draft.signature.settings, draft.signature.spelling.features
    cons = draft.introducers.get(settings.first, "cons")
    cons = names.get(cons, cons)
    path = _spelling_path(draft)
    orth = tuple(features.get(feature, feature) for feature in path)
    spellings = _spellings(draft)
    if _has_other_uses(draft):
        settings = replace(settings, list=settings.top)
    files = pet_files(settings, cons, orth, rule_files)
    # ACE knows the top type by one name only.
    additions = [f"{settings.top} := {Settings.top}."] if settings.top != Settings.top else []
    shared = _of_phrases_too(draft) if RULES_FILE in rule_files else ()
    if set(spellings) == {"list"} or _has_other_uses(draft):
        return files | ace_files(settings, cons, orth, additions, rule_files, shared or orth)
    stem = Namespace(features.values()).claim_like("ACE-STEM", "-")
    common = draft.hierarchy.common_ancestors(set(draft.homes))
    root = draft.hierarchy.most_specific(draft.parents.keys() & common)[0]
    additions += [
        *_missing_list_types(draft, cons),
        f"{names[root]} :+ [ {stem} {cons} ].",
        *(
            f"{names[type_]} :+ [ {stem} {_LIST_FOR_ACE[kind]}, {'.'.join(orth)} #spelling ]."
            for type_, kind in _spelled_alike(draft, root, path, spellings)
        ),
    ]
    return files | ace_files(settings, cons, (stem,), additions, rule_files, shared or (stem,))


def _of_phrases_too(draft: Draft) -> Path:
    """A feature that words have from a type above the lexical ones."""
    above = draft.hierarchy.ancestors[LEXICAL_TOP] - {LEXICAL_TOP}
    features = draft.signature.spelling.features
    found = (features[f] for f in draft.packed.feature_order if draft.introducers.get(f) in above)
    return tuple(own for own in found if own not in DELETED_DAUGHTERS)[:1]


def engine_notes(draft: Draft, *, with_defaults: bool, with_docstrings: bool) -> Iterator[Problem]:
    signature, settings = draft.signature, draft.signature.settings
    if with_defaults:
        yield _note("ACE and PET do not read defaults; leave out `defaults` to use them")
    if with_docstrings:
        yield _note(
            "PET and the classic LKB do not read docstrings; leave out `docstrings` to use them"
        )
    lacks_lists = _has_other_uses(draft) and set(_spellings(draft)) != {"list"}
    if lacks_lists or (settings.first, settings.rest) != (FIRST, REST):
        yield _note(f"ACE needs {FIRST} and {REST} as the features of lists, and of nothing else")
    given = chain(signature.parts, signature.spelling.features.values())
    if signature.is_given and (name := next(filterfalse(is_legal_in_pet, given), None)):
        yield _note(f"PET does not read the name '{name}', which is the grammar's own")


def _has_other_uses(draft: Draft) -> bool:
    """Do the features of lists stand on something that is no list?"""
    settings = draft.signature.settings
    types = filter(None, map(draft.introducers.get, (settings.first, settings.rest)))
    return any(settings.list not in draft.hierarchy.ancestors[type_] for type_ in types)


def _note(message: str) -> Problem:
    return Problem(message, severity="note")


def _spelling_path(draft: Draft) -> Path:
    """The path of the list of strings, where the orthography is its item or a difference list."""
    settings = draft.signature.settings
    path = settings.orth or ()
    while path and path[-1] in (settings.first, settings.rest):
        path = path[:-1]
    inner = (*path, settings.items)
    return inner if path and any(inner in shape for shape in draft.packed.shapes) else path


def _spellings(draft: Draft) -> list[_Spelling]:
    path = _spelling_path(draft)
    return [_spelling(shape, path, draft.signature.settings) for shape in draft.packed.shapes]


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
