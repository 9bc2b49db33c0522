"""Say why a sentence does not parse, in terms of types."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import nsmallest
from itertools import combinations, islice
from typing import NamedTuple

from typeind.core import Path, Workspace, dotted, is_literal, origin_of, paths_to
from typeind.parsing.chart import Alike, Parser, Words
from typeind.parsing.edges import ChartEdge
from typeind.parsing.restriction import Wanted
from typeind.parsing.rules import GrammarRule
from typeind.parsing.signs import Sign, mismatch

# How far a miss is from a parse. By judgement, from reading misses in garden, Abui and Sinhalese:
# a clash of two atoms counts one, and these count for more or are added.
_KIND_OF_THING, _PART_OF_SPEECH, _FURTHER_PIECE, _LAST_RESORT = 1.6, 4, 0.7, 0.3
_CATEGORIES = ("HEAD", "CAT", "POS")
_SELECTORS = ("MOD", "SPEC", "SPR")
"""To have nothing on one of these is as good as another part of speech."""
_VALENCE = {"COMPS": "complement", "SUBJ": "subject", "SPR": "specifier", "SUBCAT": "argument"}
_MOST_WEIGHED, _MOST_EDGES, _MOST_PATHS = 60, 40, 200
"""Bounds on effort: misses that are weighed in full, edges of a cell, and paths to a value."""
_MOST_SPANS, _MOST_SPLITS, _MOST_ATTEMPTS = 60, 60, 3_000
"""And: runs of words that a rule might join, ways to divide each, and misses in all."""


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
    sign: Sign
    handicap: float


def stray_word(parser: Parser, words: Words) -> str:
    """Says so if a word is known only from an entry of several words, whose others are missing."""
    covered = {
        position
        for start, end in combinations(range(len(words) + 1), 2)
        if (cell := parser.cells[words[start:end]]).edges or cell.unfinished
        for position in range(start, end)
    }
    for word in (word for position, word in enumerate(words) if position not in covered):
        stems = parser.lookup.analyses(word)
        for last, entries in parser.lookup.entries.items():
            for before in entries:
                if before and (last in stems or word in before):
                    return f"'{word}' is only part of '{' '.join(before)} {last}'"
    return ""


def nearest_miss(parser: Parser, words: Words) -> NearMiss | None:
    """The chart must be that of these words."""
    check = parser.rules.quick_check
    for attempt in _false_parses(parser, words):
        return _described(parser, attempt)

    def roughly(attempt: _Shortfall) -> float:
        return attempt.handicap + check.distance(attempt.wanted, attempt.sign)

    def exactly(attempt: _Shortfall) -> tuple[float, int]:
        paths = list(check.clashes(attempt.wanted, attempt.sign))
        outer = (path for path in paths if not any(path[:n] in paths for n in range(len(path))))
        weight = sum(_weight(path, attempt.wanted, attempt.sign) for path in outer) or 1
        return attempt.handicap + weight, -sum(len(edge.words) for edge in attempt.edges)

    attempts = list(_affix_attempts(parser, words)) or _phrase_attempts(parser, words)
    likeliest = nsmallest(_MOST_WEIGHED, islice(attempts, _MOST_ATTEMPTS), key=roughly)
    for attempt in sorted(likeliest, key=exactly):
        if not check.unified(attempt.wanted, attempt.sign) and (whole := _whole(parser, attempt)):
            return _described(parser, whole)
    return None


def _whole(parser: Parser, attempt: _Shortfall) -> _Shortfall | None:
    """The same with signs that are not restricted; None if an edge is false."""
    rule, position, wanted = attempt.rule, attempt.position, attempt.wanted
    if rule:
        others = (pair for pair in enumerate(attempt.edges) if pair[0] != position)
        if not (applied := parser.whole.applied(rule, others)):
            return None
        wanted = Sign(applied, rule.daughters[position].node)
    sign = parser.whole.of(attempt.edges[position])
    return attempt._replace(wanted=wanted, sign=sign) if sign else None


def _false_parses(parser: Parser, words: Words) -> Iterator[_Shortfall]:
    """Those that fail only for their meaning or their spelling: no miss is nearer."""
    for edge in parser.cells[words].edges:
        if not parser.may_be_root(edge.sign):
            continue
        if sign := parser.whole.of(edge):
            for name, root in parser.rules.roots.items():
                if parser.rules.quick_check.unified(root, edge.sign):
                    yield _Shortfall(name, None, (edge,), 0, root, sign, 0)
            continue
        while below := next((own for own in edge.daughters if not parser.whole.of(own)), None):
            edge = below
        rule, edges = edge.made_by, edge.daughters
        assert isinstance(rule, GrammarRule)
        for n, own in enumerate(edges):
            whole = _whole(parser, _Shortfall(rule.name, rule, edges, n, own.sign, own.sign, 0))
            if whole and mismatch(whole.wanted, whole.sign):
                yield whole


def _weight(path: Path, wanted: Sign, sign: Sign) -> float:
    features_of = sign.workspace.system.features_of
    if not path or path[-1] in _CATEGORIES:
        return _PART_OF_SPEECH
    if path[-1] in _SELECTORS and not features_of(sign.type_at(path)):
        return _PART_OF_SPEECH
    return _KIND_OF_THING if any(features_of(own.type_at(path)) for own in (wanted, sign)) else 1


def _affix_attempts(parser: Parser, words: Words) -> Iterator[_Shortfall]:
    """For the first word that has a stem, and no edge."""
    for word in words:
        if not (cell := parser.cells[word,]).edges and word not in parser.lookup.first_words:
            for edge in cell.unfinished:
                lacking = len(word) - len(edge.words[0])
                for rule in parser.lookup.analyses(word)[edge.words[0]]:
                    (wanted,) = parser.restricted.wanted(rule)
                    yield _Shortfall(
                        rule.name, rule, (edge,), 0, wanted, edge.sign, abs(lacking) / 4
                    )
            return


def _phrase_attempts(parser: Parser, words: Words) -> Iterator[_Shortfall]:
    size = len(words)
    for name, root in parser.rules.roots.items():
        for edge in parser.cells[words].edges[-_MOST_EDGES:]:
            yield _Shortfall(name, None, (edge,), 0, root, edge.sign, _LAST_RESORT)
    before, after = _pieces(parser, words), _pieces(parser, words, is_backwards=True)
    spans = (
        (before[start] + after[size - end], words[start:end])
        for start in range(size)
        for end in range(start + 2, size + 1)
        if end - start == size or not parser.cells[words[start:end]].edges
    )
    joinable = (
        span for span in spans if any(any(parser.splits(span[1], n)) for n in parser.arities)
    )
    for pieces, span in nsmallest(_MOST_SPANS, joinable):
        yield from _rule_attempts(parser, span, _FURTHER_PIECE * pieces)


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
    distance = parser.rules.quick_check.distance
    for rule in parser.rules.rules:
        arity = len(rule.daughters)
        for cells in islice(parser.splits(words, arity), _MOST_SPLITS) if arity > 1 else ():
            fitting = [cell.as_daughter.get((rule, n), {}) for n, cell in enumerate(cells)]
            for position, cell in enumerate(cells):
                if position == rule.key and fitting[position] and arity == 2:
                    continue  # The other order tells more.
                own_handicap = handicap + _LAST_RESORT * (position == rule.key)
                for asked, chosen in _partly_filled(parser, rule, position, fitting):
                    wanted = asked[position]
                    edge = min(cell.edges[-_MOST_EDGES:], key=lambda e: distance(wanted, e.sign))
                    edges = tuple((chosen | {position: edge})[n] for n in range(arity))
                    yield _Shortfall(
                        rule.name, rule, edges, position, wanted, edge.sign, own_handicap
                    )


def _partly_filled(
    parser: Parser, rule: GrammarRule, left_open: int, fitting: Sequence[Alike]
) -> list[tuple[Wanted, dict[int, ChartEdge]]]:
    filled: list[tuple[Wanted, dict[int, ChartEdge]]] = [(parser.restricted.wanted(rule), {})]
    for position in (n for n in range(len(fitting)) if n != left_open):
        more = (
            (wanted_now, chosen | {position: edges[0]})
            for wanted, chosen in filled
            for sign, edges in fitting[position].items()
            if (wanted_now := parser.restricted.with_daughter(wanted, position, sign))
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
    name, rule, edges, position, wanted, sign, _ = attempt
    parts = tuple(" ".join(edge.words) for edge in edges)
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
    message += _in_plain_words(parser, path, values, quoted[position])
    return NearMiss(name, parts, dotted(path), values, origins, message)


def _in_plain_words(parser: Parser, path: Path, values: tuple[str, str], words: str) -> str:
    """What it means that one of the sign's own lists is too long or too short."""
    settings, system = parser.rules.grammar.settings, parser.rules.grammar.system
    is_wanted, is_there = (settings.first in system.features_of(value) for value in values)
    owner = [feature for feature in path if feature != settings.rest]
    if is_wanted == is_there or not owner or settings.first in owner:
        return ""
    if path[-1] == "MOD":
        return f"; {words} " + ("is a modifier" if is_there else "modifies nothing")
    if path[-1] == "SPEC" and not is_there:
        return f"; {words} is no specifier"
    if not (role := _VALENCE.get(owner[-1])):
        return ""
    if is_there:
        return f"; {words} still needs {'another' if path[-1] == settings.rest else 'its'} {role}"
    return f"; {words} takes no further {role}"
