"""`diff`, with its report in words: what can be acted on first, and the scores last."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any, TypeVar

import click

import typeind
from typeind.cli import options, terminal
from typeind.cli.terminal import counted

if TYPE_CHECKING:
    from rich.text import Text

    from typeind.comparison import (
        Diff,
        EntryChange,
        Inventory,
        Match,
        Move,
        Regrouping,
        Score,
        Suggestion,
        Unmatched,
    )

_Item = TypeVar("_Item")

_MOST_FINDINGS = 5
_MOST_BESIDE_SUGGESTIONS = 2
_MOST_DETAILS = 3


@click.command()
@click.argument("a", type=click.Path())
@click.argument("b", type=click.Path(), required=False)
@click.option("--method", help="How to induce B, if it is not given.")
@options.in_full
@click.option("--exit-code", is_flag=True, help="Exit with 1 if there is any difference.")
@options.as_json
@options.grammar_options
def diff(
    a: str, b: str | None, in_full: bool, exit_code: bool, as_json: bool, **choices: Any
) -> None:
    """Compare two grammars by meaning.

    A is the reference. B is another grammar or a folder that induce wrote. Without B, A is compared
    with what its own lexicon induces.
    """
    with terminal.progress() as step:
        result = typeind.diff(a, b, progress=step, on_errors=terminal.keep_going, **choices)
    if as_json:
        terminal.show_json({"differs": result.differs, **asdict(result)})
    else:
        terminal.console().print(_report(result, in_full=in_full), soft_wrap=True)
    if exit_code and result.differs:
        raise click.exceptions.Exit(1)


def _report(result: Diff, *, in_full: bool) -> Text:
    page = _DiffReport(result, in_full)
    if not result.differs:
        page.line("No differences.\n", "bold")
    page.sections()
    page.summary()
    page.text.rstrip()
    return page.text


def _names(match: Match) -> str:
    return match.a if match.a == match.b else f"{match.a} → {match.b}"


def _scores(score: Score | Diff) -> str:
    return f"precision {score.precision:.2f}, recall {score.recall:.2f}, F {score.f:.2f}"


class _DiffReport:
    def __init__(self, result: Diff, in_full: bool) -> None:
        from rich.text import Text

        self.result, self.text = result, Text()
        self.most = sys.maxsize if in_full else _MOST_FINDINGS
        self.details = sys.maxsize if in_full else _MOST_DETAILS
        self.in_full, self.is_cut = in_full, False

    def line(self, text: str, style: str = "") -> None:
        self.text.append("\n".join(map(terminal.printable, text.split("\n"))) + "\n", style)

    def some(self, items: Sequence[object]) -> str:
        self.is_cut |= len(items) > self.details
        return terminal.some(items, self.details)

    def few(self, lines: Sequence[object]) -> Iterator[str]:
        yield from map(str, lines[: self.details])
        if len(lines) > self.details:
            self.is_cut = True
            yield terminal.and_more(len(lines) - self.details)

    def section(
        self, title: str, items: Sequence[_Item], describe: Callable[[_Item], Iterable[str]]
    ) -> None:
        if not items:
            return
        self.line(f"{title} ({len(items):,})", "bold")
        for item in items[: self.most]:
            head, *details = describe(item)
            self.line(f"  {head}")
            for detail in details:
                self.line(f"      {detail}", "cyan")
        self.is_cut |= len(items) > self.most
        self.line("")

    def sections(self) -> None:
        result = self.result
        new = [found for found in result.suggestions if not found.existing_type]
        self.section("Shared by entries, and no type says so", new, self.suggestion)
        if new and not self.in_full:
            self.most = _MOST_BESIDE_SUGGESTIONS
        liftable = [found for found in result.suggestions if found.existing_type]
        self.section(
            "Shared by all entries of a type, which could say so", liftable, self.suggestion
        )
        if result.scope == "grammar":
            self.edits()
        else:
            self.section("Entries whose expansion changed", result.changed_entries, self.effect)
            self.inventory("Entries", result.entries)
            self.classes()

    def edits(self) -> None:
        result = self.result
        changed = [match for match in result.nearly_same if match.changes]
        self.section("Changed types", changed, self.changed_type)
        self.section("Changed rules", result.rules.changed, self.changed_rule)
        self.section("Moved entries", result.moved, self.move)
        own = [group for group in result.changed_entries if not (group.cause or group.moved)]
        self.section("Entries whose expansion changed", own, self.effect)
        self.section("Split", result.split, self.regrouping)
        self.section("Merged", result.merged, self.regrouping)
        self.section("Renamed types", result.renamed, lambda match: [_names(match)])
        # Other entries under an unchanged type only follow from what is shown above.
        near = [m for m in result.nearly_same if not m.changes and (self.in_full or m.a != m.b)]
        self.section("Nearly the same", near, self.near_match)
        self.section("Types only in A", result.only_in_a, self.unmatched)
        self.section("Types only in B", result.only_in_b, self.unmatched)
        self.inventory("Entries", result.entries)
        self.inventory("Rules", result.rules)
        self.inventory("Features", result.features)

    def classes(self) -> None:
        result = self.result
        near = [m for m in result.nearly_same if self.in_full or m.only_in_a or m.only_in_b]
        if not self.in_full:
            near.sort(key=lambda m: (len(m.only_in_a) + len(m.only_in_b)) / (m.entries or 1))
        self.section("Types with nearly the same entries", near, self.near_match)
        self.section("Split", result.split, self.regrouping)
        self.section("Merged", result.merged, self.regrouping)
        for side, types in (("A", result.only_in_a), ("B", result.only_in_b)):
            shown = [t for t in types if self.in_full or (t.entries > 1 and not t.same_entries_as)]
            self.section(f"Types that group entries as only {side} does", shown, self.unmatched)
        if self.in_full:
            self.section("Renamed types", result.renamed, lambda match: [_names(match)])

    def inventory(self, title: str, inventory: Inventory) -> None:
        renamed = list(map(_names, inventory.renamed))
        for what, names in (
            ("only in A", inventory.only_in_a),
            ("only in B", inventory.only_in_b),
            ("renamed", renamed),
        ):
            if names:
                self.line(f"{title} {what} ({len(names):,})", "bold")
                self.line(f"  {self.some(names)}\n")

    def suggestion(self, found: Suggestion) -> Iterator[str]:
        types = counted(len(found.types), "types")
        under = found.existing_type or (found.types[0] if len(found.types) == 1 else types)
        yield f"{counted(len(found.entries))} under {under} ({', '.join(found.examples)}) share"
        yield from self.few(found.shared)
        places = [self.some(found.stated_by_types)] if found.stated_by_types else []
        places += [counted(found.stated_by_entries)] if found.stated_by_entries else []
        repeats = counted(found.repeats, "repeats")
        yield f"{repeats}; now said by {', and by '.join(places)}"

    def changed_rule(self, match: Match) -> Iterator[str]:
        yield _names(match)
        yield from self.few(match.changes)

    def changed_type(self, match: Match) -> Iterator[str]:
        yield from self.changed_rule(match)
        effects = [group for group in self.result.changed_entries if group.cause == match.a]
        yield from self.few([f"in {self.entries(g.entries)}: {g.change}" for g in effects])

    def move(self, move: Move) -> Iterator[str]:
        yield f"{self.some(move.entries)}: {move.a} → {move.b}"
        ids, groups = set(move.entries), self.result.changed_entries
        effects = (g for g in groups if g.moved and not g.cause and not ids.isdisjoint(g.entries))
        yield from self.few([group.change for group in effects])

    def effect(self, group: EntryChange) -> Iterator[str]:
        yield str(group.change)
        yield f"in {self.entries(group.entries)}"

    def entries(self, ids: Sequence[str]) -> str:
        return ids[0] if len(ids) == 1 else f"{counted(len(ids))} ({self.some(ids)})"

    def regrouping(self, found: Regrouping) -> Iterator[str]:
        yield f"{self.some(found.a)} → {self.some(found.b)} ({counted(found.entries)})"

    def near_match(self, match: Match) -> Iterator[str]:
        yield f"{_names(match)} ({counted(match.entries)} in both)"
        for side, ids in (("A", match.only_in_a), ("B", match.only_in_b)):
            if ids:
                yield f"only in {side}: {self.some(ids)}"
        if self.in_full:
            yield from map(str, match.changes)

    def unmatched(self, type_: Unmatched) -> Iterator[str]:
        words = f": {counted(type_.entries)} ({', '.join(type_.examples)})" * bool(type_.entries)
        yield f"{type_.name}, below {self.some(type_.parents)}{words}"

    def summary(self) -> None:
        result = self.result
        kinds = {
            "same": result.same,
            "renamed": result.renamed,
            "nearly the same": result.nearly_same,
            "split": result.split,
            "merged": result.merged,
            "only in A": result.only_in_a,
            "only in B": result.only_in_b,
        }
        changed = len({id_ for group in result.changed_entries for id_ in group.entries})
        classes = result.classes
        rows = {
            "Types": ", ".join(f"{len(own):,} {kind}" for kind, own in kinds.items() if own),
            "Entries": f"{result.entries.common:,} in both, {changed:,} with a changed expansion",
            "Classes": f"{classes.a:,} in A, {classes.b:,} in B, {classes.common:,} in both",
            "Exact match": _scores(result),
            "Partial, nodes": _scores(result.partial.nodes),
            "Partial, pairs": _scores(result.partial.pairs),
        }
        # Without classes, a score would mislead.
        for name, text in list(rows.items())[: None if classes.a or classes.b else 2]:
            self.line(f"{name:<16}{text}")
        notes = [result.scope_note, "--all shows every finding." * self.is_cut]
        self.line(" ".join(filter(None, notes)), "dim")
