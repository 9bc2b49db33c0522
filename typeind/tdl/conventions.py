"""What no script or configuration says is told from the usual names of files and types."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import fields
from pathlib import Path

from typeind.core import NAME, Settings, feature_name
from typeind.errors import UsageError
from typeind.tdl.plan import ENTRIES, INSTANCES, TYPES, UNKNOWN
from typeind.tdl.sections import TdlSection

_USUAL_TYPES = {
    "list": ("*list*", "list"),
    "null": ("*null*", "null", "e-list", "elist", "e_list"),
    "diff_list": ("*diff-list*", "diff-list", "*dlist*", "dlist"),
    "string": ("string", "*string*"),
}
_LEXICON_FILE = re.compile(r"^(?!.*(?:type|rule|inst)).*(?:lexicon|entries|words|\blex\b)")
_INSTANCE_FILE = re.compile(r"^(?!.*type).*(?:rules|inst|inflr|roots|start|labels|nodes|constr)")


def settle_statuses(sections: list[TdlSection]) -> list[TdlSection]:
    """Tell types, entries and rules apart where no script or environment does."""
    sections = [
        TdlSection(ENTRIES, section.statements)
        if section.status == INSTANCES and _LEXICON_FILE.match(_stem(section))
        else section
        for section in sections
    ]
    if all(section.status != UNKNOWN for section in sections):
        return sections
    used = _words({s.body for section in sections for s in section.statements})
    return [
        TdlSection(section.status or _status(section, used), section.statements)
        for section in sections
    ]


def settle_settings(given: Mapping[str, str], sections: list[TdlSection]) -> Settings:
    """The given settings; for the others, whichever of the usual names the grammar has."""
    known = [field.name for field in fields(Settings)]
    for name in given.keys() - known:
        raise UsageError(f"there is no setting '{name}'; choose from {', '.join(known)}")
    types = [s for section in sections if section.status == TYPES for s in section.statements]
    defined = {statement.name.lower() for statement in types}
    names = {
        setting: next((name for name in usual if name in defined), usual[0])
        for setting, usual in _USUAL_TYPES.items()
    }
    if not {"top", "first"} <= given.keys():
        used = _words({statement.body for statement in types})
        if "*top*" not in used and "top" in used and "top" not in defined:
            names["top"] = "top"
        if {"hd", "tl"} <= used and not {"first", "rest"} <= used:
            names |= {"first": "HD", "rest": "TL"}
    for name, value in given.items():
        is_feature = name in ("first", "rest", "items", "last", "orth")
        names[name] = feature_name(value) if is_feature else value.lower()
    orth = tuple(names.pop("orth", "").replace(".", " ").split())
    return Settings(**names, orth=orth or None)


def _stem(section: TdlSection) -> str:
    return Path(section.statements[0].source.name).stem.lower()


def _status(section: TdlSection, used: set[str]) -> str:
    statements, stem = section.statements, _stem(section)
    if any("*top*" in s.body.partition("[")[0] for s in statements):
        return TYPES
    if _LEXICON_FILE.match(stem):
        return ENTRIES
    # A word may well be named like a type, so one name in use proves nothing.
    in_use = sum(s.name.lower() in used or s.operator != ":=" for s in statements)
    if _INSTANCE_FILE.match(stem) and not in_use:
        return INSTANCES
    with_strings = sum(bool(statement.strings) for statement in statements)
    return ENTRIES if with_strings > len(statements) / 2 > in_use else TYPES


def _words(bodies: set[str]) -> set[str]:
    return set(NAME.findall(" ".join(bodies).lower()))
