"""The file in which a user keeps and corrects the decision on how to read an input."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import FieldRole, FieldUse, Lexicon, Reading, read_toml, toml_string
from typeind.errors import InputError, Problem, Source, UsageError, printable
from typeind.fca import not_found
from typeind.formats.options import Written

VERSION = 1
_SYSTEM = "writing-system"
_LONGEST_EXAMPLE = 40
_NOTHING_TO_DECIDE = "the format of this input says what each of its parts is"


def read_reading(source: Source) -> Reading:
    data = read_toml(source, "the reading file")

    def error(cause: str, key: str) -> InputError:
        return InputError(cause, source.place_of(key))

    for key in sorted(data.keys() - {"version", _SYSTEM, "fields"}):
        raise error(f"'{key}' is none of version, {_SYSTEM} and [fields]", key)
    if data.get("version", VERSION) != VERSION:
        raise error(f"this typeind reads reading files of version {VERSION}", "version")
    fields, system = data.get("fields", {}), data.get(_SYSTEM)
    if not isinstance(system, str | None):
        raise error('expected a writing system in quotes, such as "sw"', _SYSTEM)
    if not isinstance(fields, dict):
        raise error('expected a table [fields] of lines such as gloss = "meaning"', "fields")
    roles = {role.value: role for role in FieldRole}
    for field, role in fields.items():
        if isinstance(role, dict):
            raise error("a name with a dot in it stands in quotes", field)
        if str(role).lower() not in roles:
            raise error(not_found(str(role), "role", roles), field)
    return Reading(tuple(FieldUse(f, roles[role.lower()]) for f, role in fields.items()), system)


def write_reading(lexicon: Lexicon) -> Written:
    fields, system = lexicon.reading
    if not fields:
        raise UsageError(f"there is no reading to write: {_NOTHING_TO_DECIDE}")
    lines = [f"# Roles: {', '.join(FieldRole)}.", f"version = {VERSION}"]
    lines += [f"{_SYSTEM} = {toml_string(system)}"] if system else []
    lines += ["", "[fields]"]
    for field, role, example in {use.field: use for use in fields}.values():
        comment = f"  # {printable(example[:_LONGEST_EXAMPLE])}" * bool(example)
        lines.append(f"{toml_string(field)} = {toml_string(role)}{comment}".rstrip())
    return Written("\n".join([*lines, ""]))


def unused_lines(given: Reading, found: Reading, source: Source | None) -> Iterator[Problem]:
    """A field that the input lacks is only a warning, since one file may serve several inputs."""
    if not found.fields:
        raise UsageError(f"`reading` does not apply: {_NOTHING_TO_DECIDE}")
    known = {use.field.lower(): use.field for use in found.fields}
    for field in (use.field for use in given.fields if use.field.lower() not in known):
        place = source.place_of(field) if source else None
        yield Problem(not_found(field, "field of the input", known.values()), place, "warning")
