"""Put template, style, script and data together. A diff's data is read by `script/diff.js`."""

from __future__ import annotations

import hashlib
import html
import json
import zlib
from base64 import b64encode
from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.resources import files
from string import Template
from typing import Literal, NamedTuple

from typeind.comparison import Change, Diff, Inventory, Match, Suggestion, Unmatched
from typeind.core import Grammar
from typeind.errors import UsageError
from typeind.induction import Induction
from typeind.views.browser.grammar_data import grammar_data

_STYLES = ("theme", "frame", "content", "avm", "graph")
# The scripts share one scope. A file may use what a later one defines, but not while it loads.
_SCRIPTS = (
    "dom",
    "route",
    "grammar",
    "structures",
    "avm",
    "layout",
    "graph",
    "definitions",
    "facets",
    "words",
    "overview",
    "diff",
    "search",
    "sidebar",
    "main",
)


_Kind = Literal["type", "entry", "feature", "rule"]
_Tone = Literal["same", "changed", "a", "b"]


def hierarchy_page(hierarchies: Mapping[str, Grammar | Induction], title: str) -> str:
    """A page that browses each of the grammars, with a switch that shows their names."""
    if not hierarchies:
        raise UsageError("a page needs at least one hierarchy")
    return _page(title, {"names": list(hierarchies)}, hierarchies.values())


def diff_page(a: Grammar, b: Grammar, diff: Diff, names: tuple[str, str]) -> str:
    """A page that shows the findings of `diff` side by side, and browses both grammars."""
    labels = [f"A: {names[0]}", f"B: {names[1]}"]
    return _page(" vs ".join(names), {"names": labels, "diff": _diff_data(diff)}, (a, b))


def _page(
    title: str, contents: Mapping[str, object], grammars: Iterable[Grammar | Induction]
) -> str:
    style = "\n".join(_asset(f"style/{name}.css") for name in _STYLES)
    script = "\n".join(_asset(f"script/{name}.js") for name in _SCRIPTS)
    blocks = [_block("contents", contents)]
    blocks += [_block(f"grammar-{n}", grammar_data(grammar)) for n, grammar in enumerate(grammars)]
    return Template(_asset("template.html")).substitute(
        title=html.escape(title),
        style=style,
        style_hash=_digest(style),
        script=script,
        script_hash=_digest(script),
        data="\n".join(blocks),
    )


def _asset(name: str) -> str:
    return files("typeind.views.browser").joinpath(name).read_text(encoding="utf-8")


def _digest(text: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(text.encode()).digest()).decode()


def _block(name: str, data: object) -> str:
    """Base 64 has no character that HTML could take for markup."""
    packed = b64encode(zlib.compress(json.dumps(data, separators=(",", ":")).encode())).decode()
    return f'<script type="application/octet-stream" id="{name}">{packed}</script>'


class _FindingRow(NamedTuple):
    a: Sequence[str] = ()
    b: Sequence[str] = ()
    size: int | None = None
    """The number of entries."""
    notes: Sequence[str] = ()
    paths: Sequence[str] = ()
    """Where to mark the structures."""
    entries: Sequence[tuple[str, Sequence[str]]] = ()
    """Lists of entries, each with a heading."""


def _diff_data(diff: Diff) -> dict[str, object]:
    return {
        "scores": {"precision": diff.precision, "recall": diff.recall, "F": diff.f},
        "classes": vars(diff.classes),
        "scopeNote": diff.scope_note,
        "differs": diff.differs,
        "groups": [
            {"title": title, "tone": tone, "kind": kind, "rows": [_as_data(row) for row in rows]}
            for title, tone, kind, rows in _groups(diff)
            if rows
        ],
    }


def _as_data(row: _FindingRow) -> dict[str, object]:
    return {**row._asdict(), "entries": [listed for listed in row.entries if listed[1]]}


def _groups(diff: Diff) -> Iterator[tuple[str, _Tone, _Kind, list[_FindingRow]]]:
    yield "Suggestions", "b", "type", list(map(_suggestion, diff.suggestions))
    yield "Nearly the same", "changed", "type", list(map(_match, diff.nearly_same))
    for title, regroupings in ("Split", diff.split), ("Merged", diff.merged):
        yield (
            title,
            "changed",
            "type",
            [_FindingRow(own.a, own.b, own.entries) for own in regroupings],
        )
    yield "Only in A", "a", "type", [_unmatched(own, "a") for own in diff.only_in_a]
    yield "Only in B", "b", "type", [_unmatched(own, "b") for own in diff.only_in_b]
    moves = [
        _FindingRow([move.a], [move.b], len(move.entries), entries=[("Moved", move.entries)])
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
    yield (
        "Spelling and parameters",
        "changed",
        "rule",
        [_FindingRow(notes=[str(change)]) for change in diff.parsing],
    )
    yield "Same but for the name", "same", "type", list(map(_match, diff.renamed))
    yield "Same", "same", "type", list(map(_match, diff.same))


def _inventory(
    title: str, kind: _Kind, found: Inventory
) -> Iterator[tuple[str, _Tone, _Kind, list[_FindingRow]]]:
    yield f"{title} only in A", "a", kind, [_FindingRow(a=[name]) for name in found.only_in_a]
    yield f"{title} only in B", "b", kind, [_FindingRow(b=[name]) for name in found.only_in_b]
    for what, matches in ("renamed", found.renamed), ("changed", found.changed):
        yield f"{title} {what}", "changed", kind, [_changed(m.a, m.b, m.changes) for m in matches]


def _changed(a: str, b: str, changes: Sequence[Change], cause: str | None = None) -> _FindingRow:
    notes = [*map(str, changes), *([f"because {cause} changed"] if cause else [])]
    return _FindingRow([a], [b], notes=notes, paths=[change.path for change in changes])


def _match(match: Match) -> _FindingRow:
    entries = [("Only below A's type", match.only_in_a), ("Only below B's type", match.only_in_b)]
    return _changed(match.a, match.b, match.changes)._replace(size=match.entries, entries=entries)


def _unmatched(type_: Unmatched, side: Literal["a", "b"]) -> _FindingRow:
    notes = [f"has the entries of {type_.same_entries_as}"] if type_.same_entries_as else []
    a, b = ([type_.name], []) if side == "a" else ([], [type_.name])
    return _FindingRow(a, b, type_.entries, notes)


def _suggestion(found: Suggestion) -> _FindingRow:
    return _FindingRow(
        [found.existing_type] if found.existing_type else found.types,
        [],
        len(found.entries),
        [f"could be a type, {found.induced_type}"] * (not found.existing_type) + [*found.shared],
        [statement.split()[0] for statement in found.shared],
        [("Sharing this", found.entries)],
    )
