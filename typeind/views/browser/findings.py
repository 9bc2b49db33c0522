"""A `Diff` as the groups of rows that `script/diff.js` shows."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from typeind.comparison import Change, Diff, Inventory, Match, Suggestion, Unmatched

_Kind = Literal["type", "entry", "feature", "rule"]
_Tone = Literal["same", "changed", "a", "b"]


class _Row(NamedTuple):
    a: Sequence[str] = ()
    b: Sequence[str] = ()
    size: int | None = None
    """The number of entries."""
    notes: Sequence[str] = ()
    paths: Sequence[str] = ()
    """Where to mark the structures."""
    entries: Sequence[tuple[str, Sequence[str]]] = ()
    """Lists of entries, each with a heading."""


def diff_data(diff: Diff) -> dict[str, object]:
    return {
        "scores": {"precision": diff.precision, "recall": diff.recall, "F": diff.f},
        "classes": vars(diff.classes),
        "scope": diff.scope,
        "differs": diff.differs,
        "groups": [
            {"title": title, "tone": tone, "kind": kind, "rows": [_as_data(row) for row in rows]}
            for title, tone, kind, rows in _groups(diff)
            if rows
        ],
    }


def _as_data(row: _Row) -> dict[str, object]:
    return {**row._asdict(), "entries": [listed for listed in row.entries if listed[1]]}


def _groups(diff: Diff) -> Iterator[tuple[str, _Tone, _Kind, list[_Row]]]:
    yield "Suggestions", "b", "type", list(map(_suggestion, diff.suggestions))
    yield "Nearly the same", "changed", "type", list(map(_match, diff.nearly_same))
    for title, regroupings in ("Split", diff.split), ("Merged", diff.merged):
        yield title, "changed", "type", [_Row(own.a, own.b, own.entries) for own in regroupings]
    yield "Only in A", "a", "type", [_unmatched(own, "a") for own in diff.only_in_a]
    yield "Only in B", "b", "type", [_unmatched(own, "b") for own in diff.only_in_b]
    moves = [
        _Row([move.a], [move.b], len(move.entries), entries=[("Moved", move.entries)])
        for move in diff.moved
    ]
    yield "Moved entries", "changed", "type", moves
    effects = [
        _changed(own.entries[0], own.entries[0], [own.change], own.cause)._replace(
            size=len(own.entries), entries=[("Changed", own.entries)]
        )
        for own in diff.changed_entries
    ]
    yield "Changed entries", "changed", "entry", effects
    yield from _inventory("Entries", "entry", diff.entries)
    yield from _inventory("Features", "feature", diff.features)
    yield from _inventory("Rules", "rule", diff.rules)
    yield "Same but for the name", "same", "type", list(map(_match, diff.renamed))
    yield "Same", "same", "type", list(map(_match, diff.same))


def _inventory(
    title: str, kind: _Kind, found: Inventory
) -> Iterator[tuple[str, _Tone, _Kind, list[_Row]]]:
    yield f"{title} only in A", "a", kind, [_Row(a=[name]) for name in found.only_in_a]
    yield f"{title} only in B", "b", kind, [_Row(b=[name]) for name in found.only_in_b]
    for what, matches in ("renamed", found.renamed), ("changed", found.changed):
        yield f"{title} {what}", "changed", kind, [_changed(m.a, m.b, m.changes) for m in matches]


def _changed(a: str, b: str, changes: Sequence[Change], cause: str | None = None) -> _Row:
    notes = [*map(str, changes), *([f"because {cause} changed"] if cause else [])]
    return _Row([a], [b], notes=notes, paths=[change.path for change in changes])


def _match(match: Match) -> _Row:
    entries = [("Only below A's type", match.only_in_a), ("Only below B's type", match.only_in_b)]
    return _changed(match.a, match.b, match.changes)._replace(size=match.entries, entries=entries)


def _unmatched(type_: Unmatched, side: Literal["a", "b"]) -> _Row:
    notes = [f"has the entries of {type_.same_entries_as}"] if type_.same_entries_as else []
    a, b = ([type_.name], []) if side == "a" else ([], [type_.name])
    return _Row(a, b, type_.entries, notes)


def _suggestion(found: Suggestion) -> _Row:
    return _Row(
        [found.existing_type] if found.existing_type else found.types,
        [found.induced_type],
        len(found.entries),
        found.shared,
        [statement.split()[0] for statement in found.shared],
        [("Sharing this", found.entries)],
    )
