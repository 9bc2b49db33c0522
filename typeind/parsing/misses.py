"""Say why a sentence does not parse, in terms of types."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from itertools import islice
from typing import NamedTuple

from typeind.core import Path, Workspace, dotted, is_literal, origin_of, paths_to
from typeind.parsing.chart import Parser, Words
from typeind.parsing.edges import ChartEdge
from typeind.parsing.rules import GrammarRule
from typeind.parsing.signs import Sign, mismatch

# How far a miss is from a parse. By judgement, from reading misses in garden, Abui and Sinhalese:
# a clash of two atoms counts one, and these count for more or are added.
_KIND_OF_THING, _PART_OF_SPEECH, _FURTHER_PIECE, _LAST_RESORT = 1.6, 4, 0.7, 0.3
_CATEGORIES = ("HEAD", "CAT", "POS")
_MOST_WEIGHED, _MOST_EDGES, _MOST_PATHS = 60, 40, 200
"""Bounds on effort: misses that are weighed in full, edges of a cell, and paths to a value."""


@dataclass(frozen=True)
class NearMiss:
    """A rule or a root that almost fits some words."""

    rule: str
    parts: tuple[str, ...]
    """The words of each daughter."""
    path: str
    """Within the last daughter that was tried."""
    values: tuple[str, ...]
    """The one that is asked for, and the one that the daughter has."""
    origins: tuple[str, ...]
    """For each value, the most general type that states it, or else the entry or rule."""
    message: str


class _Shortfall(NamedTuple):
    name: str
    rule: GrammarRule | None
    edges: tuple[ChartEdge, ...]
    position: int
    """The edge that does not fit."""
    wanted: Sign
    handicap: float


def nearest_miss(parser: Parser, words: Words) -> NearMiss | None:
    """The chart must be that of these words."""
    check = parser.rules.quick_check

    def roughly(attempt: _Shortfall) -> float:
        return attempt.handicap + check.distance(
            attempt.wanted, attempt.edges[attempt.position].sign
        )

    def exactly(attempt: _Shortfall) -> tuple[float, int]:
        sign = attempt.edges[attempt.position].sign
        paths = list(check.clashes(attempt.wanted, sign))
        outer = (path for path in paths if not any(path[:n] in paths for n in range(len(path))))
        weight = sum(_weight(path, attempt.wanted, sign) for path in outer) or 1
        return attempt.handicap + weight, -sum(len(edge.words) for edge in attempt.edges)

    attempts = list(_affix_attempts(parser, words)) or _phrase_attempts(parser, words)
    for attempt in sorted(nsmallest(_MOST_WEIGHED, attempts, key=roughly), key=exactly):
        if not check.unified(attempt.wanted, attempt.edges[attempt.position].sign):
            return _described(parser, attempt)
    return None


def _weight(path: Path, wanted: Sign, sign: Sign) -> float:
    features_of = sign.workspace.system.features_of
    if not path or path[-1] in _CATEGORIES:
        return _PART_OF_SPEECH
    return _KIND_OF_THING if any(features_of(own.type_at(path)) for own in (wanted, sign)) else 1


def _affix_attempts(parser: Parser, words: Words) -> Iterator[_Shortfall]:
    """For the first word that has a stem, and no edge."""
    for word in words:
        if not (cell := parser.cells[word,]).edges and word not in parser.lookup.first_words:
            for edge in cell.unfinished:
                lacking = len(word) - len(edge.words[0])
                for rule in parser.lookup.respellings(word)[edge.words[0]]:
                    yield _Shortfall(
                        rule.name, rule, (edge,), 0, rule.daughters[0], abs(lacking) / 4
                    )
            return


def _phrase_attempts(parser: Parser, words: Words) -> Iterator[_Shortfall]:
    size = len(words)
    for name, root in parser.rules.roots.items():
        for edge in parser.cells[words].edges[-_MOST_EDGES:]:
            yield _Shortfall(name, None, (edge,), 0, root, _LAST_RESORT)
    before, after = _pieces(parser, words), _pieces(parser, words, is_backwards=True)
    for start in range(size):
        for end in range(start + 2, size + 1):
            if end - start == size or not parser.cells[words[start:end]].edges:
                handicap = _FURTHER_PIECE * (before[start] + after[size - end])
                yield from _rule_attempts(parser, words[start:end], handicap)


def _pieces(parser: Parser, words: Words, *, is_backwards: bool = False) -> list[int]:
    """The fewest edges that cover the first words, or the last, for each number of them."""
    fewest = [0]
    for count in range(1, len(words) + 1):
        start = len(words) - count
        parts = (
            words[start : len(words) - done] if is_backwards else words[done:count]
            for done in range(count)
        )
        ways = (own for own, part in zip(fewest, parts, strict=True) if parser.cells[part].edges)
        fewest.append(1 + min(ways, default=fewest[-1]))
    return fewest


def _rule_attempts(parser: Parser, words: Words, handicap: float) -> Iterator[_Shortfall]:
    """All daughters but one fit."""
    check = parser.rules.quick_check
    for rule in parser.rules.rules:
        arity = len(rule.daughters)
        for cells in parser.splits(words, arity) if arity > 1 else ():
            fitting = [cell.as_daughter.get((rule, n), ()) for n, cell in enumerate(cells)]
            for position, cell in enumerate(cells):
                others = [n for n in range(arity) if n != position]
                if position == rule.key and fitting[position] and arity == 2:
                    continue  # The other order tells more.
                for wanted, chosen in _partly_filled(parser, rule, others, fitting):
                    extra = _LAST_RESORT * (position == rule.key)
                    edges = cell.edges[-_MOST_EDGES:]
                    edge = min(edges, key=lambda own: check.distance(wanted[position], own.sign))
                    daughters = tuple((chosen | {position: edge})[n] for n in range(arity))
                    yield _Shortfall(
                        rule.name, rule, daughters, position, wanted[position], handicap + extra
                    )


def _partly_filled(
    parser: Parser,
    rule: GrammarRule,
    positions: Sequence[int],
    edges: Sequence[Sequence[ChartEdge]],
) -> list[tuple[Sequence[Sign], dict[int, ChartEdge]]]:
    filled: list[tuple[Sequence[Sign], dict[int, ChartEdge]]] = [(rule.daughters, {})]
    for position in positions:
        more = (
            (wanted_now, chosen | {position: edge})
            for wanted, chosen in filled
            for edge in edges[position]
            if (wanted_now := parser.with_daughter(rule, wanted, position, edge))
        )
        filled = list(islice(more, _MOST_EDGES))
    return filled


class _TracedTree:
    """A rule or an entry with all that is below it, so that each value can be traced."""

    def __init__(self, parser: Parser, name: str, own: Workspace) -> None:
        self._parser = parser
        self.whole = own.copy()
        self._sources: list[tuple[Path, str, Workspace]] = [((), name, own)]

    @classmethod
    def of(cls, parser: Parser, edge: ChartEdge) -> _TracedTree:
        made_by = edge.made_by
        own = made_by if isinstance(made_by, GrammarRule) else parser.sign_of(made_by)
        assert own
        derivation = cls(parser, made_by.name, own.workspace)
        for position, daughter in enumerate(edge.daughters):
            derivation.add(position, daughter)
        return derivation

    def path_of(self, position: int) -> Path:
        rules = self._parser.rules
        settings = rules.grammar.settings
        return (*rules.daughters_path, *[settings.rest] * position, settings.first)

    def add(self, position: int, edge: ChartEdge) -> None:
        below, path = self.of(self._parser, edge), self.path_of(position)
        self.whole.unify(self.whole.follow_path(path), below.whole.part())
        self._sources += [((*path, *at), name, own) for at, name, own in below._sources]

    def origin(self, path: Path, value: str) -> str:
        """The deepest entry or rule that has this value there by itself, or a type of that."""
        node = self.whole.reach(path)
        paths = [] if node is None else list(islice(paths_to(self.whole, node), _MOST_PATHS))
        for at, name, own in sorted(self._sources, key=lambda source: -len(source[0])):
            for inner in (found[len(at) :] for found in paths if found[: len(at)] == at):
                opened = own.copy()
                reached = opened.reach(inner)
                if reached is not None and opened.types[reached] == value:
                    return origin_of(opened, [inner], value) or name
        return ""


def _described(parser: Parser, attempt: _Shortfall) -> NearMiss:
    name, rule, edges, position, wanted, _ = attempt
    parts, sign = tuple(" ".join(edge.words) for edge in edges), edges[position].sign
    quoted = [f"'{part}'" for part in parts]
    what = f"join {' and '.join(quoted)}" if quoted[1:] else f"take {quoted[0]}"
    opening = f"'{name}' does not {what}" if rule else f"{quoted[0]} is no '{name}'"
    path = min(
        parser.rules.quick_check.clashes(wanted, sign),
        key=lambda own: -_weight(own, wanted, sign),
        default=None,
    )
    if path is None:
        error = mismatch(wanted, sign)
        assert error
        return NearMiss(name, parts, dotted(error.path), error.values, (), f"{opening}: {error}")
    asking = _TracedTree(parser, name, (rule or wanted).workspace)
    for other, edge in enumerate(edges):
        if other != position:
            asking.add(other, edge)
    values = wanted.type_at(path), sign.type_at(path)
    origins = (
        asking.origin((*asking.path_of(position), *path) if rule else path, values[0]),
        _TracedTree.of(parser, edges[position]).origin(path, values[1]),
    )
    needed, had = (
        (value if is_literal(value) else f"'{value}'") + f" (from '{origin}')" * bool(origin)
        for value, origin in zip(values, origins, strict=True)
    )
    where = f"{dotted(path)} of {quoted[position]}" if path else f"the type of {quoted[position]}"
    message = f"{opening}: {where} is {had}, but must be {needed}"
    return NearMiss(name, parts, dotted(path), values, origins, message)
