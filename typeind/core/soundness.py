"""The sound part of a faulty grammar: all that still means what its files say.

A definition is left out if it has an error or needs one that is left out. What remains is an
ordinary `Grammar`, so no job has to know about errors.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import PurePath

from typeind.core.definitions import Definition, WrittenGrammar
from typeind.core.grammar import Grammar
from typeind.core.labels import conjuncts, is_glb
from typeind.core.left_out import LeftOut, OnErrors
from typeind.core.notation import NAME
from typeind.core.text import UNDECODED
from typeind.core.unification import Workspace
from typeind.errors import Problem

_TYPE, _ENTRY, _RULE = "type", "entry", "rule"
_Key = tuple[str, str]
"""The kind of a definition, and its name in lower case."""


def sound_part(grammar: Grammar, on_errors: OnErrors | None) -> Grammar:
    """The grammar, if it has no error. If it has, they are raised, or given to `on_errors`."""
    if on_errors is None or not grammar.errors:
        grammar.raise_errors()
        return grammar
    part = _without(grammar, set())
    on_errors(part.left_out)
    return part


def comparable_parts(a: Grammar, b: Grammar, on_errors: OnErrors | None) -> tuple[Grammar, Grammar]:
    """Two sound parts, each without what the other has lost, which is no difference of theirs."""
    while a.left_out or b.left_out:
        in_a, in_b = _lost_in(b, a), _lost_in(a, b)
        if not (in_a or in_b):
            if on_errors:
                on_errors(a.left_out | b.left_out)
            break
        a, b = _without(a, in_a) if in_a else a, _without(b, in_b) if in_b else b
    return a, b


def types_left_in_doubt(grammar: Grammar) -> set[str]:
    """The types that what was left out may use. If part of a file is unread, that may be any."""
    if not grammar.left_out:
        return set()
    if _unplaced_errors(grammar):
        return set(grammar.hierarchy.parents)
    kept, words = dict(_definitions(grammar.written)), set(grammar.whole.garbled)
    for key, own in _definitions(grammar.whole):
        if key not in kept:
            words.update(NAME.findall(own.text.lower()))
    words.update(type_ for f, type_ in grammar.system.introducers.items() if f.lower() in words)
    return words & grammar.hierarchy.parents.keys()


def _without(grammar: Grammar, unwanted: set[_Key]) -> Grammar:
    """Leaves out the `unwanted`, the faulty, and then whatever that makes faulty."""
    part, whole = grammar, grammar.whole
    unwanted = unwanted | _faulty(grammar, grammar.errors)
    while True:
        before, part = part, Grammar(_pruned(part, unwanted))
        unwanted = _faulty(part, ()) | set(_with_other_glbs(before, part))
        if unwanted.isdisjoint(dict(_definitions(part.written))):
            break
    kept = dict(_definitions(part.written))
    gone = {key: own.name for key, own in _definitions(whole) if key not in kept}
    names = (tuple(n for k, n in gone.items() if k[0] == kind) for kind in (_TYPE, _ENTRY, _RULE))
    part.whole, part.left_out = whole, LeftOut(grammar.left_out.errors or grammar.errors, *names)
    return part


def _definitions(written: WrittenGrammar) -> Iterator[tuple[_Key, Definition]]:
    yield from (((_TYPE, name), own) for name, parts in written.types.items() for own in parts)
    yield from (((_ENTRY, name), own) for name, own in written.entries.items())
    yield from (((_RULE, own.name.lower()), own) for own in written.rules)


def _faulty(grammar: Grammar, errors: Iterable[Problem]) -> set[_Key]:
    """What cannot be expanded, has bytes that are no text, or is the place of one of `errors`."""
    written = grammar.written
    faulty = {key for _, key in _placed(written, errors) if key}
    # A redundant parent is an error, but the type means the same without it.
    faulty -= {(_TYPE, name) for name in written.types if _redundant_parents(grammar, name)}
    faulty |= {(_TYPE, name) for name in (*grammar.system.broken, written.settings.top)}
    for key, own in _definitions(written):
        is_broken = key[0] != _TYPE and not grammar.instance_of(own)
        if is_broken or UNDECODED.search("".join([own.name, *own.strings])):
            faulty.add(key)
    return faulty


def _redundant_parents(grammar: Grammar, name: str) -> set[str]:
    parents = grammar.hierarchy.parents[name]
    return set(parents).difference(grammar.hierarchy.most_specific(parents))


def _pruned(grammar: Grammar, unwanted: set[_Key]) -> WrittenGrammar:
    written = grammar.written

    def kept(kind: str, named: dict[str, Definition]) -> dict[str, Definition]:
        return {name: own for name, own in named.items() if (kind, name) not in unwanted}

    def mended(name: str, parts: list[Definition]) -> list[Definition]:
        if not (redundant := list(_redundant_parents(grammar, name))):
            return parts
        # The definition must keep a parent, even if only an addendum has the nearer one.
        bodies = [[term for term in own.description if term not in redundant] for own in parts]
        if not any(isinstance(term, str) for term in bodies[0]):
            bodies[0][:0] = [p for p in grammar.hierarchy.parents[name] if p not in redundant]
        return [own._replace(description=body) for own, body in zip(parts, bodies, strict=True)]

    return replace(
        written,
        types={n: mended(n, own) for n, own in written.types.items() if (_TYPE, n) not in unwanted},
        entries=kept(_ENTRY, written.entries),
        instances={status: kept(_RULE, named) for status, named in written.instances.items()},
        problems=[problem for problem in written.problems if problem.severity != "error"],
    )


def _with_other_glbs(before: Grammar, after: Grammar) -> Iterator[_Key]:
    """What has a glb type that changed: with one of two subtypes gone, it becomes the other."""
    workspaces: dict[_Key, Workspace] = {}
    for key, own in _definitions(after.written):
        if key[0] == _TYPE:
            workspaces[key] = before.system.constraints[key[1]]
        elif instance := before.instance_of(own):
            workspaces[key] = instance.workspace
    labels = {
        workspace: {t for n, t in enumerate(workspace.types) if n not in workspace.merged_into}
        for workspace in set(workspaces.values())
    }
    hierarchy = after.hierarchy
    changed = {
        glb
        for glb in filter(is_glb, set().union(*labels.values()))
        if not hierarchy.parents.keys() >= {*conjuncts(glb)}
        or hierarchy.glb(*conjuncts(glb)) != glb
    }
    return (key for key, workspace in workspaces.items() if changed & labels[workspace])


def _placed(
    written: WrittenGrammar, errors: Iterable[Problem]
) -> Iterator[tuple[Problem, _Key | None]]:
    """Each error with the definition that it stands in, if any."""
    by_file: dict[str, list[tuple[_Key, Definition]]] = {}
    for key, own in sorted(_definitions(written), key=lambda pair: pair[1].start):
        by_file.setdefault(own.source.name, []).append((key, own))
    for error in errors:
        place, found = error.place, None
        if place and place.line and (in_file := by_file.get(place.file)):
            offset = in_file[0][1].source.line_starts[place.line - 1] + max(place.column - 1, 0)
            key, own = in_file[bisect_right(in_file, offset, key=lambda pair: pair[1].start) - 1]
            found = key if own.start <= offset < own.end else None
        yield error, found


def _unplaced_errors(grammar: Grammar) -> list[Problem]:
    """Those of reading that are about a whole file, or about text that is no definition."""
    errors = (problem for problem in grammar.whole.problems if problem.severity == "error")
    return [error for error, key in _placed(grammar.whole, errors) if not key]


def _lost_in(faulty: Grammar, other: Grammar) -> set[_Key]:
    """The definitions of `other` that `faulty` has left out, or may have in what it cannot read."""
    if not faulty.left_out:
        return set()
    kept, whole = dict(_definitions(faulty.written)), faulty.whole
    read = dict(_definitions(whole))
    undecoded = {own.source.name for own in read.values() if UNDECODED.search(own.name)}
    complaints = " ".join([*map(str, _unplaced_errors(faulty)), *undecoded])
    sources = {own.source for own in other.written.definitions}
    unread = {source for source in sources if _names_file(complaints, source.name)}

    def is_lost(key: _Key, own: Definition) -> bool:
        if key not in read:
            return own.source in unread or key[1] in whole.garbled
        if key in kept and key[0] == _TYPE and own.source in unread:
            return len(whole.types[key[1]]) < len(other.written.types[key[1]])
        return key not in kept

    return {key for key, own in _definitions(other.written) if is_lost(key, own)}


def _names_file(text: str, file: str) -> bool:
    """In whatever folder, since two versions of a grammar lie in different ones."""
    return bool(re.search(rf"(?<![\w.-]){re.escape(PurePath(file).name)}", text))
