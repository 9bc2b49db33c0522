"""What the fields of a dictionary are for, decided once on all its senses.

A dictionary has many fields, of which few are grammar. The reader of each format cuts the file into
senses, and proposes a role for the fields that it knows. `read_senses` lets the user overrule that,
and makes the lexicon.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from typeind.core import FIRST, REST, FieldRole, FieldUse, Lexicon, Reading, feature_name, tracked
from typeind.errors import Place, Problem, UsageError
from typeind.formats.options import ReadOptions
from typeind.formats.paths import check_apart, header_path, made_distinct, split_header
from typeind.formats.records import PathValue, RawEntry, RawValue, assemble

OTHER_FIELDS = "*"
"""Among `strings`, this keeps the fields that would be left out only for want of a use."""

_CLASSIFYING = (FieldRole.CLASS, FieldRole.SET)
_NAMING = (FieldRole.WORD, FieldRole.ID)
_STRINGS = (FieldRole.MEANING, FieldRole.TEXT)
_LAYOUT = re.compile(r"[^\S\xa0\u202f]+")
_PRESENT = RawValue("+", False)
_REPEATED_PERCENT = 10
"""A field that is repeated in fewer senses has slips, not a list. Chosen by judgement."""


class Sense(NamedTuple):
    fields: Mapping[str, Sequence[str]]
    """The values of each field that has any. The headword is one of them."""
    position: int


class FeatureField(NamedTuple):
    """A field that holds a whole feature structure."""

    name: str
    alternatives: Callable[[Sense], Sequence[Sequence[PathValue]]]
    """Each alternative makes an entry."""


class Dictionary(NamedTuple):
    senses: Sequence[Sense]
    headword: str
    """The field that every sense has its word in."""
    proposed: Mapping[str, FieldRole]
    """The roles that the format suggests. Other fields are left out."""
    locate: Callable[[int], Place]
    warnings: Sequence[Problem]
    writing_system: str | None = None
    features: FeatureField | None = None


def one_line(text: str) -> str:
    """Wrapped text in one line. A no-break space stays, since it is a part of some spellings."""
    return _LAYOUT.sub(" ", text).strip()


def values_by_field(senses: Iterable[Sense]) -> dict[str, list[Sequence[str]]]:
    """For each field, its values in each sense that has it."""
    values: dict[str, list[Sequence[str]]] = {}
    for sense in senses:
        for name, own in sense.fields.items():
            values.setdefault(name, []).append(own)
    return values


def meaning_roles(
    senses: Sequence[Sense], meanings: Collection[str], substitutes: Collection[str]
) -> dict[str, FieldRole]:
    """A substitute, such as a reversal, counts as a meaning if it is all that some sense has."""
    bare = (sense for sense in senses if not any(name in meanings for name in sense.fields))
    needed = (name for sense in bare for name in sense.fields if name in substitutes)
    return dict.fromkeys((*meanings, *needed), FieldRole.MEANING)


def read_senses(dictionary: Dictionary, options: ReadOptions) -> Lexicon:
    """An entry for each sense, with its grammatical fields as atoms and its meanings as strings."""
    senses, features = dictionary.senses, dictionary.features
    file = Place(dictionary.locate(senses[0].position).file)
    values = values_by_field(senses)
    said, for_paths = _said_by_options(dictionary, values, options, file)
    roles = _decide(dictionary, values, said, options, file)
    paths = {name: split_header(name) for name in roles if roles[name] in _CLASSIFYING + _STRINGS}
    members = {name: _members(values[name]) for name in roles if roles[name] is FieldRole.SET}
    if features and roles.get(features.name, FieldRole.CLASS) is FieldRole.CLASS:
        paths.pop(features.name, None)
    else:
        features = None

    def statements(sense: Sense) -> Iterator[PathValue]:
        for name, own in sense.fields.items():
            if name in members:
                yield from (((*paths[name], members[name][v]), _PRESENT) for v in sorted({*own}))
            elif roles[name] in _STRINGS:
                yield paths[name], RawValue("; ".join(dict.fromkeys(own)), True)
            elif name in paths:
                yield paths[name], RawValue(" + ".join(sorted({*own})), False)

    word_field, id_field = (_field_with(role, roles, file) for role in _NAMING)
    records = []
    for sense in tracked(senses, "senses read"):
        word = sense.fields.get(word_field, sense.fields[dictionary.headword])[0]
        name = sense.fields.get(id_field, [word])[0]
        records += [
            RawEntry(name, [*statements(sense), *more], sense.position, [word])
            for more in (features.alternatives(sense) if features else [()])
        ]
    warnings = [*dictionary.warnings, Problem(_summary(roles, values, said), file, "note")]
    lexicon = assemble(
        records, dictionary.locate, for_paths, other_orth=("HEADWORD",), warnings=warnings
    )
    uses = tuple(FieldUse(name, role, values[name][0][0]) for name, role in roles.items())
    return replace(lexicon, reading=Reading(uses, dictionary.writing_system))


def _said_by_options(
    dictionary: Dictionary, fields: Collection[str], options: ReadOptions, file: Place
) -> tuple[dict[str, FieldRole], ReadOptions]:
    """The roles that the options give to fields, and the options that name paths of features."""
    paths = {field: header_path(field) for field in fields if field != dictionary.headword}
    named: dict[str, set[str]] = {"strings": set(), "atoms": set(), "ignore": set()}
    others: dict[str, tuple[str, ...]] = dict.fromkeys(named, ())
    for option, name in ((own, name) for own in named for name in getattr(options, own)):
        wanted = header_path(name.removeprefix("\\"))
        if (option, name) == ("strings", OTHER_FIELDS):
            continue
        if below := {field for field, path in paths.items() if path[: len(wanted)] == wanted}:
            named[option] |= below
        elif dictionary.features:
            others[option] += (name,)
        else:
            raise UsageError(f"`{option}`: {file} has no field '{name}'; it has {', '.join(paths)}")
    check_apart(map(split_header, named["strings"]), map(split_header, named["atoms"]))
    roles = zip(named.values(), (FieldRole.TEXT, FieldRole.CLASS, FieldRole.LEFT_OUT), strict=True)
    said = {field: role for own, role in roles for field in own}
    return said, ReadOptions(
        strings=others["strings"], atoms=others["atoms"], ignore=others["ignore"]
    )


def _decide(
    dictionary: Dictionary,
    values: Mapping[str, Sequence[Sequence[str]]],
    said: Mapping[str, FieldRole],
    options: ReadOptions,
    file: Place,
) -> dict[str, FieldRole]:
    """The options win over the user's reading, and that over what the format proposes."""
    other = FieldRole.TEXT if OTHER_FIELDS in options.strings else FieldRole.LEFT_OUT
    has_other_word = any(options.role_of(name) is FieldRole.WORD for name in values)
    proposed = {
        **dictionary.proposed,
        dictionary.headword: FieldRole.TEXT if has_other_word else FieldRole.WORD,
    }
    roles = {}
    for name, own in values.items():
        given = None if name in said else options.role_of(name)
        role = given or said.get(name) or proposed.get(name, other)
        if role is FieldRole.FORM:
            raise UsageError(f"'{name}' cannot be a form: {file} is not a table of paradigms")
        is_structure = dictionary.features and name == dictionary.features.name
        if role is FieldRole.CLASS and not given and not is_structure and _is_often_repeated(own):
            role = FieldRole.SET
        roles[name] = role
    if FieldRole.WORD not in roles.values():
        raise UsageError(f"no field of {file} is the word; '{dictionary.headword}' could be")
    return roles


def _field_with(role: FieldRole, roles: Mapping[str, FieldRole], file: Place) -> str:
    """The one field that has this role, or an empty name."""
    first, *others = [name for name in roles if roles[name] is role] or [""]
    if others:
        raise UsageError(f"'{first}' and '{others[0]}' of {file} cannot both be the {role}")
    return first


def _is_often_repeated(values: Sequence[Sequence[str]]) -> bool:
    repeated = sum(1 for own in values if len(set(own)) > 1)
    return 100 * repeated >= _REPEATED_PERCENT * len(values)


def _members(values: Sequence[Sequence[str]]) -> dict[str, str]:
    """The feature that stands for each value of a set."""
    distinct = sorted({value for own in values for value in own})
    features = made_distinct(list(map(feature_name, distinct)), "-", (FIRST, REST))
    return dict(zip(distinct, features, strict=True))


def _summary(
    roles: Mapping[str, FieldRole], values: Mapping[str, Sequence[object]], said: Collection[str]
) -> str:
    classified, kept = (
        ", ".join(name for name in roles if roles[name] in kind) or "no field"
        for kind in (_CLASSIFYING, _STRINGS)
    )
    summary = f"classified by {classified}; kept on the entries: {kept}"
    left_out = [name for name in roles if roles[name] is FieldRole.LEFT_OUT and name not in said]
    left_out.sort(key=lambda name: -len(values[name]))
    if left_out:
        summary += f"; left out: {', '.join(left_out)}"
    return f"{summary} (`atoms` FIELD classifies by one, `strings` FIELD keeps it on the entries)"
