"""Lint's check for difference lists that a rule leaves open.

An open list of relations makes a parse lose its meaning without a word, and an open list of gaps
lets any gap in. Which lists should be closed is learned from the grammar's other rules.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence

from typeind.core import Path, dotted, grouped, reached
from typeind.errors import listed
from typeind.maintenance.findings import Finding, GrammarIndex, finding, quoted
from typeind.parsing import GrammarRule, RuleSet

_USUAL = 3 / 4
"""The share of the rules that must close a list before the others stand out. By judgement."""


def open_lists(index: GrammarIndex) -> Iterator[Finding]:
    """Difference lists that nearly every rule closes, and that some rule leaves open."""
    rules = index.feeding.rules
    lists = {rule: _MothersLists(rule, rules) for rule in index.feeding.usable}
    closing = Counter(path for own in lists.values() for path in own.closed)
    having = closing + Counter(path for own in lists.values() for path in own.gaps)
    usual = {path for path, count in closing.items() if count >= max(2, _USUAL * having[path])}
    # Deeper down, a list of the same name belongs to another sign, which this rule only selects.
    shortest = {path[-2:]: path for path in sorted(usual, key=len, reverse=True)}
    usual = {path for path in usual if len(path) == len(shortest[path[-2:]])}
    by_path: dict[Path, list[GrammarRule]] = {}
    for rule in filter(lists.__contains__, rules.rules):
        for path in lists[rule].causes(usual):
            by_path.setdefault(path, []).append(rule)
    for faulty, paths in grouped(by_path, lambda path: tuple(by_path[path])).items():
        names, path = [rule.name for rule in faulty], paths[0]
        message = (
            f"{quoted(names)} leave{'s' * (len(names) == 1)} {listed(list(map(dotted, paths)))} "
            f"open, so items can get lost; {closing[path]:,} other rules close {dotted(path)}"
        )
        sound = [rule for rule, own in lists.items() if path in own.closed]
        types = quoted(_types_to_mend(index, faulty, sound))
        fix = f"in {types}, make {'it' if len(paths) == 1 else 'each'} empty, or a daughter's"
        yield finding("open-list", faulty[0].definition, message, fix, len(names), names[1:])


def _types_to_mend(
    index: GrammarIndex, faulty: Sequence[GrammarRule], sound: list[GrammarRule]
) -> list[str]:
    """For each faulty rule, the type above it that takes in most of them and no sound one."""
    ancestors, rank = index.hierarchy.ancestors, index.hierarchy.rank
    taken = {type_ for rule in sound for type_ in ancestors[rule.workspace.types[0]]}
    free = {t for t, parts in index.types.items() if parts[0].source.name not in index.library}
    free -= taken
    choices = [ancestors[rule.workspace.types[0]] & free for rule in faulty]
    covered = Counter(type_ for own in choices for type_ in own)
    best = (
        max(own, key=lambda type_: (covered[type_], rank[type_]), default=rule.name)
        for rule, own in zip(faulty, choices, strict=True)
    )
    return list(dict.fromkeys(best))


class _MothersLists:
    """The difference lists of a rule's mother, given that those of its daughters are closed."""

    def __init__(self, rule: GrammarRule, rules: RuleSet) -> None:
        self._grammar = rules.grammar
        self._settings = settings = rules.grammar.settings
        whole = rules.grammar.system.unfold(rule.workspace)
        self._labels, self._arcs = whole.labels, list(map(dict, whole.arcs))
        cells = self._cells(whole.follow(rules.daughters_path) or 0)
        daughters = {self._arcs[cell][settings.first] for cell in cells[:-1]}
        inside = reached(daughters, dict(enumerate(own.values() for own in self._arcs)))
        self._bridges = {
            self._cells(arcs[settings.items])[-1]: arcs.get(settings.last)
            for arcs in map(self._arcs.__getitem__, inside)
            if settings.items in arcs
            and arcs.get(settings.last) not in self._cells(arcs[settings.items])
        }
        """From where the known items of a daughter's list end, to where that list does."""
        self.closed: set[Path] = set()
        self.gaps: dict[Path, tuple[int, bool]] = {}
        """Where each open list breaks off, and whether anything comes before that."""
        waiting: list[tuple[Path, int]] = [((), 0)]
        for path, node in waiting:
            arcs = self._arcs[node]
            if settings.items in arcs:
                self._judge(path, arcs)
            elif settings.first not in arcs:
                waiting += [((*path, f), v) for f, v in arcs.items() if v not in daughters]

    def causes(self, usual: set[Path]) -> tuple[Path, ...]:
        """The usual lists that are open, less those that are so only through another."""
        by_gap: dict[int, list[tuple[bool, int, Path]]] = {}
        for path in self.gaps.keys() & usual:
            gap, is_later = self.gaps[path]
            by_gap.setdefault(gap, []).append((is_later, len(path), path))
        return tuple(sorted(min(own)[2] for own in by_gap.values()))

    def _judge(self, path: Path, arcs: dict[str, int]) -> None:
        settings = self._settings
        goal, others = arcs.get(settings.last), arcs.keys() - {settings.items, settings.last}
        if any(settings.first in self._arcs[arcs[feature]] for feature in others):
            return  # The type computes the list, as the Grammar Matrix's does from APPEND.
        start, crossed = arcs[settings.items], set[int]()
        while goal not in (cells := self._cells(start)) and cells[-1] not in crossed:
            if (end := cells[-1]) not in self._bridges:
                is_null = self._grammar.hierarchy.is_below(str(self._labels[end]), settings.null)
                if goal is None and is_null:
                    break
                self.gaps[path] = end, end != arcs[settings.items]
                return
            if (following := self._bridges[end]) is None:
                break
            start = following
            crossed.add(end)
        self.closed.add(path)

    def _cells(self, start: int) -> list[int]:
        cells = [start]
        while self._settings.rest in self._arcs[cells[-1]]:
            cells.append(self._arcs[cells[-1]][self._settings.rest])
        return cells
