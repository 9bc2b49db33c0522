"""A comparison in words: one finding for each edit, with its effects beneath it.

The terminal and the browser both show this, and only decide how much of it there is room for.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from typeind.comparison.advice import advice
from typeind.comparison.classes import Score
from typeind.comparison.findings import (
    Change,
    Detail,
    Diff,
    DiffFinding,
    EntryChange,
    Inventory,
    Involved,
    Match,
    Move,
    NameKind,
    Names,
    Regrouping,
    Side,
    Unmatched,
)
from typeind.core import grouped
from typeind.errors import counted

Role = Literal["advice", "difference", "background"]
_PLURALS: dict[NameKind, str] = {
    "type": "types",
    "entry": "entries",
    "rule": "rules",
    "feature": "features",
}


@dataclass(frozen=True)
class DiffSection:
    title: str
    findings: tuple[DiffFinding, ...]
    role: Role = "difference"
    """The background is how induced types group the entries, which calls for no action."""
    is_list: bool = False
    """The findings are bare names, of which several fit on a line."""


@dataclass(frozen=True)
class DiffReport:
    sections: tuple[DiffSection, ...]
    summary: tuple[tuple[str, str], ...]
    """Counts and, unless two revisions are compared, scores; each with its heading."""


def report_of(diff: Diff) -> DiffReport:
    """The findings in sections, what can be acted on first. No section is empty."""
    sections = [DiffSection("Suggestions", tuple(advice(diff.suggestions)), "advice")]
    changes = diff.sentences.changes if diff.sentences else ()
    sentences = tuple(DiffFinding(str(change), change.reason) for change in changes)
    sections.append(DiffSection("Sentences", sentences))
    edits = _Edits(diff)
    sections += edits.of_revisions() if diff.scope == "grammar" else edits.of_induction()
    return DiffReport(tuple(own for own in sections if own.findings), tuple(_summary(diff)))


class _Edits:
    def __init__(self, diff: Diff) -> None:
        self._diff = diff
        self._new_ids = {match.a: match.b for match in diff.entries.renamed}
        self._effects = grouped(diff.changed_entries, lambda group: group.cause)
        self._effects_of_moves: dict[str, list[Change]] = {}
        for group in self._effects.get(None, ()):
            for id_ in group.entries if group.moved else ():
                self._effects_of_moves.setdefault(id_, []).append(group.change)
        lone_in_a, lone_in_b = ({t.name for t in own} for own in (diff.only_in_a, diff.only_in_b))
        # A move into a new type, or out of one that is gone, belongs with that type.
        self._moves = grouped(
            diff.moved,
            lambda m: ("b", m.b) if m.b in lone_in_b else ("a", m.a) if m.a in lone_in_a else None,
        )

    def of_revisions(self) -> Iterator[DiffSection]:
        diff = self._diff
        changed = [match for match in diff.nearly_same if match.changes]
        alike = grouped(changed, lambda match: match.changes).values()
        yield DiffSection("Changed types", tuple(map(self._changed_types, alike)))
        yield DiffSection("Changed rules", tuple(self._changed_rules()))
        yield DiffSection("Spelling and parameters", tuple(self._parsing()))
        yield DiffSection("Moved entries", tuple(map(self._move, self._moves.get(None, ()))))
        yield self._changed_entries(g for g in self._effects.get(None, ()) if not g.moved)
        yield from self._regroupings("difference")
        # Other entries under an unchanged type only follow from what is shown above.
        renamed = [*diff.renamed, *(m for m in diff.nearly_same if not m.changes and m.a != m.b)]
        yield DiffSection(
            "Renamed types", tuple(_renamed("type", m) for m in renamed), is_list=True
        )
        yield DiffSection("Types only in A", tuple(self._lone(t, "a") for t in diff.only_in_a))
        yield DiffSection("Types only in B", tuple(self._lone(t, "b") for t in diff.only_in_b))
        told = {name for type_ in (*diff.only_in_a, *diff.only_in_b) for name in type_.brings}
        told |= {c.path for match in changed for c in match.changes if None in (c.a, c.b)}
        yield from _inventory("entry", diff.entries, told)
        yield from _inventory("rule", diff.rules, told)
        yield from _inventory("feature", diff.features, told)

    def of_induction(self) -> Iterator[DiffSection]:
        diff = self._diff
        yield self._changed_entries(diff.changed_entries)
        yield from _inventory("entry", diff.entries, set())
        near = [match for match in diff.nearly_same if match.only_in_a or match.only_in_b]
        near.sort(key=lambda m: (len(m.only_in_a) + len(m.only_in_b)) / (m.entries or 1))
        title = "Types with nearly the same entries"
        yield DiffSection(title, tuple(map(_near_match, near)), "background")
        yield from self._regroupings("background")
        sides: dict[Side, Sequence[Unmatched]] = {"a": diff.only_in_a, "b": diff.only_in_b}
        for side, types in sides.items():
            shown = (self._lone(t, side) for t in types if t.entries > 1 and not t.same_entries_as)
            title = f"Types that group entries as only {side.upper()} does"
            yield DiffSection(title, tuple(shown), "background")

    def _changed_types(self, matches: Sequence[Match]) -> DiffFinding:
        groups = [group for match in matches for group in self._effects.get(match.a, ())]
        effects = []
        for change, own in grouped(groups, lambda group: group.change).items():
            ids, what = _entries_of(own), "" if change in matches[0].changes else f"{change}, "
            effects.append(Detail(f"{what}in {counted(len(ids))}:", ids))
        found = _changed(matches, "type", matches[0].changes, effects)
        return replace(found, entries=_entries_of(groups))

    def _changed_rules(self) -> Iterator[DiffFinding]:
        def own_changes(match: Match) -> tuple[Change, ...]:
            return tuple(change for change in match.changes if change.kind != "letter set")

        for changes, matches in grouped(self._diff.rules.changed, own_changes).items():
            if changes:
                yield _changed(matches, "rule", changes, [])

    def _parsing(self) -> Iterator[DiffFinding]:
        for change in self._diff.parsing:
            users = [match for match in self._diff.rules.changed if change in match.changes]
            effects = (Detail("used by", tuple(match.a for match in users)),) * bool(users)
            yield DiffFinding(str(change), "", effects, _matched("rule", users))

    def _on_both_sides(self, ids: Names) -> tuple[Involved, ...]:
        return _sides("entry", ids, tuple(self._new_ids.get(id_, id_) for id_ in ids))

    def _move(self, move: Move) -> DiffFinding:
        changes = _outermost(c for e in move.entries for c in self._effects_of_moves.get(e, ()))
        return DiffFinding(
            f"{_subject(move.entries, 'entries')}: {move.a} → {move.b}",
            effects=(*_listed(move.entries), *(Detail(str(c)) for c in changes)),
            involved=self._on_both_sides(move.entries) + _sides("type", (move.a,), (move.b,)),
            entries=move.entries,
            paths=_paths(changes),
        )

    def _changed_entries(self, groups: Iterable[EntryChange]) -> DiffSection:
        findings = (
            DiffFinding(
                _subject(ids, "entries"),
                effects=(*_listed(ids), *(Detail(str(group.change)) for group in own)),
                involved=self._on_both_sides(ids),
                entries=ids,
                paths=_paths(group.change for group in own),
            )
            for ids, own in grouped(groups, lambda group: group.entries).items()
        )
        return DiffSection("Changed entries", tuple(findings))

    def _regroupings(self, role: Role) -> Iterator[DiffSection]:
        yield DiffSection("Split", tuple(map(_regrouping, self._diff.split)), role)
        yield DiffSection("Merged", tuple(map(_regrouping, self._diff.merged)), role)

    def _lone(self, type_: Unmatched, side: Side) -> DiffFinding:
        moves = [self._move(move) for move in self._moves.get((side, type_.name), ())]
        effects = [Detail("together with", type_.brings)] * bool(type_.brings)
        effects += [own for move in moves for own in (Detail(move.headline), *move.effects)]
        words = f"{counted(type_.entries)} ({', '.join(type_.examples)})"
        return DiffFinding(
            f"{type_.name}, below {' & '.join(type_.parents)}",
            words if type_.entries and not moves else "",
            tuple(effects),
            (Involved(side, "type", (type_.name,)),),
            tuple(id_ for move in moves for id_ in move.entries),
        )


def _outermost(changes: Iterable[Change]) -> list[Change]:
    """Without the features that come or go because the type of their node changes."""
    distinct = dict.fromkeys(changes)
    retyped = {change.path for change in distinct if change.kind == "value"}
    return [c for c in distinct if (c.a and c.b) or c.path.rpartition(".")[0] not in retyped]


def _entries_of(groups: Iterable[EntryChange]) -> Names:
    return tuple(dict.fromkeys(id_ for group in groups for id_ in group.entries))


def _paths(changes: Iterable[Change]) -> Names:
    return tuple(dict.fromkeys(path for change in changes for path in change.paths))


def _sides(kind: NameKind, a: Names, b: Names) -> tuple[Involved, ...]:
    return Involved("a", kind, a), Involved("b", kind, b)


def _matched(kind: NameKind, matches: Sequence[Match]) -> tuple[Involved, ...]:
    return _sides(kind, tuple(m.a for m in matches), tuple(m.b for m in matches))


def _names(match: Match) -> str:
    return match.a if match.a == match.b else f"{match.a} → {match.b}"


def _subject(names: Names, plural: str) -> str:
    return names[0] if len(names) == 1 else counted(len(names), plural)


def _listed(names: Names) -> tuple[Detail, ...]:
    """The names that `_subject` only counts."""
    return (Detail("", names),) * (len(names) > 1)


def _changed(
    matches: Sequence[Match], kind: NameKind, changes: Sequence[Change], effects: Iterable[Detail]
) -> DiffFinding:
    names = tuple(map(_names, matches))
    details = (*_listed(names), *(Detail(str(change)) for change in changes), *effects)
    headline = _subject(names, _PLURALS[kind])
    return DiffFinding(headline, "", details, _matched(kind, matches), paths=_paths(changes))


def _renamed(kind: NameKind, match: Match) -> DiffFinding:
    entries = (match.a,) * (kind == "entry")
    return DiffFinding(_names(match), involved=_matched(kind, [match]), entries=entries)


def _near_match(match: Match) -> DiffFinding:
    sides = (("A", match.only_in_a), ("B", match.only_in_b))
    return DiffFinding(
        f"{_names(match)} ({counted(match.entries)} in both)",
        effects=tuple(Detail(f"only in {side}:", ids) for side, ids in sides if ids),
        involved=_matched("type", [match]),
        entries=match.only_in_a + match.only_in_b,
    )


def _regrouping(found: Regrouping) -> DiffFinding:
    size = counted(found.entries)
    headline = f"{_subject(found.a, 'types')} → {_subject(found.b, 'types')} ({size})"
    return DiffFinding(
        headline, "", _listed(found.a) + _listed(found.b), _sides("type", found.a, found.b)
    )


def _inventory(kind: NameKind, inventory: Inventory, told: set[str]) -> Iterator[DiffSection]:
    title = _PLURALS[kind].capitalize()
    sides: dict[Side, Names] = {"a": inventory.only_in_a, "b": inventory.only_in_b}
    for side, names in sides.items():
        findings = (
            DiffFinding(name, "", (), (Involved(side, kind, (name,)),), (name,) * (kind == "entry"))
            for name in names
            if name not in told
        )
        yield DiffSection(f"{title} only in {side.upper()}", tuple(findings), is_list=True)
    renamed = tuple(_renamed(kind, match) for match in inventory.renamed)
    yield DiffSection(f"{title} renamed", renamed, is_list=True)


def _summary(diff: Diff) -> Iterator[tuple[str, str]]:
    kinds = {
        "same": diff.same,
        "renamed": diff.renamed,
        "nearly the same": diff.nearly_same,
        "split": diff.split,
        "merged": diff.merged,
        "only in A": diff.only_in_a,
        "only in B": diff.only_in_b,
    }
    yield "Types", ", ".join(f"{len(own):,} {kind}" for kind, own in kinds.items() if own)
    changed = len(_entries_of(g for g in diff.changed_entries if g.change.kind != "default"))
    yield "Entries", f"{diff.entries.common:,} in both, {changed:,} with a changed expansion"
    if diff.sentences:
        yield "Sentences", str(diff.sentences)
        yield from (("Note", caveat) for caveat in diff.sentences.caveats)
    classes = diff.classes
    # Without classes, a score would mislead.
    if diff.scope != "grammar" and (classes.a or classes.b):
        yield "Classes", f"{classes.a:,} in A, {classes.b:,} in B, {classes.common:,} in both"
        yield "Exact match", _scores(diff)
        yield "Partial, nodes", _scores(diff.partial.nodes)
        yield "Partial, pairs", _scores(diff.partial.pairs)


def _scores(score: Score | Diff) -> str:
    return f"precision {score.precision:.2f}, recall {score.recall:.2f}, F {score.f:.2f}"
