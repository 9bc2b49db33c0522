"""Suggestions in words: why each is made, and the steps that carry it out."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Iterator, Sequence

from typeind.comparison.findings import Detail, DiffFinding, Involved, Suggestion
from typeind.core import grouped
from typeind.errors import counted, listed

_WRITERS = "Where it is written now"
_PLACES = {
    "lift": "The type to add it to",
    "inherit": "The type that says it already",
    "new type": "The type to define it beside",
}


def advice(suggestions: Iterable[Suggestion]) -> Iterator[DiffFinding]:
    """One finding for those that have one cause, the weightiest first."""
    groups = grouped(suggestions, _cause).values()
    for group in sorted(groups, key=lambda group: -sum(own.weight for own in group)):
        yield DiffFinding(
            _headline(group),
            _reason(group),
            tuple(step for own in group for step in _steps(own)),
            _involved(group),
            entries=tuple(dict.fromkeys(id_ for own in group for id_ in own.entries)),
            paths=tuple(dict.fromkeys(path for own in group for path in _paths(own))),
        )


def _involved(group: Sequence[Suggestion]) -> tuple[Involved, ...]:
    """All of it is in A, since that is the grammar to edit."""
    places = tuple(dict.fromkeys(own.place.name for own in group))
    types = dict.fromkeys(name for own in group for name in own.stated_by_types)
    entries = (m.name for own in group for m in own.writers if m.name.lower() not in types)
    return (
        Involved("a", "type", tuple(types), _WRITERS),
        Involved("a", "entry", tuple(dict.fromkeys(entries)), _WRITERS),
        Involved("a", "type", places, _PLACES[group[0].action]),
    )


def _paths(found: Suggestion) -> Iterator[str]:
    for statement in found.shared:
        path, _, value = statement.partition(" ")
        yield from (path, value[2:]) if value.startswith("= ") else (path,)


def _cause(found: Suggestion) -> Hashable:
    """New types for the values of one feature make one dimension."""
    paths = tuple(statement.split()[0] for statement in found.shared)
    return found.action, paths if found.action == "new type" else found.shared


def _headline(group: Sequence[Suggestion]) -> str:
    first, names = group[0], [own.existing_type or own.induced_type for own in group]
    targets = listed(names, 2 if len(names) == 2 else 1)
    if first.action == "new type":
        return f"Add the type{'s' * (len(names) > 1)} {targets}"
    if first.action == "inherit":
        return f"Let {_writers(group)} inherit from {targets}"
    return f"Move {_what(first)} up to {targets}"


def _reason(group: Sequence[Suggestion]) -> str:
    first, writers = group[0], _writers(group)
    words = f" (as in {', '.join(first.examples)})" * bool(first.examples)
    if first.action == "lift":
        return f"It holds of all that is below{words}, and is written in {writers}."
    if first.action == "inherit":
        return f"All that {first.existing_type} says{words} is written again there."
    what = _what(first) if len({own.shared for own in group}) == 1 else "the same features"
    return f"{writers}{words} each write {what}."


def _what(found: Suggestion) -> str:
    """A single value by the end of its path; the steps have it in full."""
    path, _, value = found.shared[0].partition(" ")
    if len(found.shared) > 1 or value.startswith("="):
        return counted(len(found.shared), "shared constraints")
    return f"{path.rpartition('.')[2]} {value}"


def _writers(group: Sequence[Suggestion]) -> str:
    counts = {
        "types": sum(len(own.stated_by_types) for own in group),
        "entries": sum(own.stated_by_entries for own in group),
    }
    return " and ".join(counted(number, noun) for noun, number in counts.items() if number)


def _steps(found: Suggestion) -> Iterator[Detail]:
    writers, tdl = tuple(map(str, found.writers)), Detail(found.tdl, is_tdl=True)
    parents = " & ".join(found.parents)
    if found.action == "lift":
        yield from (Detail(f"Add to {found.place}:"), tdl)
        yield Detail("Delete what they write of it from:", writers)
    elif found.action == "inherit":
        yield Detail(f"Put {found.place} in place of {parents} in:", writers)
        yield from (Detail("Delete from them:"), tdl)
    else:
        yield from (Detail(f"Define beside {found.place}:"), tdl)
        yield Detail(f"Put it in place of {parents}, and delete what it says, in:", writers)
    if found.exceptions:
        yield Detail(f"Or say it on {found.parents[0]}, if it is true of", found.exceptions)
