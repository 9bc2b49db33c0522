"""Where an LKB script and an ACE configuration of one grammar load different things."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from functools import cache

from typeind.core import Definition, WrittenGrammar
from typeind.errors import Place, Problem, exemplified
from typeind.tdl import LEXICAL_RULES, RULES

_ENGINE_NAMES = {"lkb": "the LKB", "ace": "ACE"}
_RULES = {RULES: "rule", LEXICAL_RULES: "lexical rule"}
"""Labels, token mapping and the like are each engine's own business."""
_PARAMETERS = {
    "roots": "roots",
    "deleted-daughters": "deleted daughters",
    "spanning-only": "spanning-only rules",
}
_MOST_NAMES = 3
_BEGIN = re.compile(r"^[ \t]*:begin\b", re.M | re.I)


def divergences(lkb: WrittenGrammar, ace: WrittenGrammar) -> Iterator[Problem]:
    """A warning for each file and kind of definition, and for each parameter."""
    loaded = {"lkb": _loaded(lkb), "ace": _loaded(ace)}
    for engine, other in (("lkb", "ace"), ("ace", "lkb")):
        groups: dict[tuple[str, str], list[Definition]] = {}
        for key, definition in loaded[engine].items():
            if key not in loaded[other]:
                groups.setdefault(key[:2], []).append(definition)
        for (_, kind), own in groups.items():
            names = exemplified([f"'{one.name}'" for one in own[:_MOST_NAMES]], len(own))
            plural = f"{kind.replace('entry', 'entrie')}s"
            what = f"{len(own):,} {plural}" if len(own) > 1 else f"one {kind}"
            message = (
                f"{_ENGINE_NAMES[engine]} loads {what} from this file that {_ENGINE_NAMES[other]} "
                f"does not: {names}"
            )
            yield Problem(message, Place(own[0].source.name, own[0].place.line), "warning")
    yield from _parameters(lkb, ace)


def _loaded(written: WrittenGrammar) -> dict[tuple[str, str, str], Definition]:
    """By file, kind and name."""
    kinds = {
        "type": [part for parts in written.types.values() for part in parts],
        "entry": list(written.entries.values()),
        **{kind: list(written.instances.get(own, {}).values()) for own, kind in _RULES.items()},
    }
    file = cache(os.path.realpath)
    # What stands among a top file's environments is written for that engine alone.
    is_top_file = cache(lambda source: _BEGIN.search(source.text))
    return {
        (file(definition.source.name), kind, definition.name.lower()): definition
        for kind, definitions in kinds.items()
        for definition in definitions
        if not is_top_file(definition.source)
    }


def _parameters(lkb: WrittenGrammar, ace: WrittenGrammar) -> Iterator[Problem]:
    for key, name in _PARAMETERS.items():
        if key in lkb.parameters and key in ace.parameters:
            own, other = lkb.parameters[key], ace.parameters[key]
            only = {
                "the LKB": [word for word in own.words if word not in other.words],
                "ACE": [word for word in other.words if word not in own.words],
            }
            said = [f"only {who} has {', '.join(words)}" for who, words in only.items() if words]
            if said:
                message = f"the {name} differ from those at {own.place}: {'; '.join(said)}"
                yield Problem(message, other.place, "warning")
    tables = [written.parameters.get("irregular-forms") for written in (lkb, ace)]
    if tables[0] and tables[1]:
        files = [set(map(os.path.realpath, table.words)) for table in tables if table]
        if files[0] != files[1]:
            message = f"these are other files of irregular forms than those at {tables[0].place}"
            yield Problem(message, tables[1].place, "warning")
