"""Two hierarchies laid over each other. Each kind of finding has a colour and a mark."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest

import pydot

from typeind.comparison import Diff, Match
from typeind.core import Grammar, grouped
from typeind.errors import counted
from typeind.views.cut import PART, Cut, Poset
from typeind.views.dot import (
    AMBER,
    BLUE,
    GREEN,
    GREY,
    INK,
    PALE,
    RED,
    RULE,
    SMALL,
    Figure,
    arranged,
    caption,
    cell,
    finish,
    in_lines,
    stack,
    table,
    text,
    wrapped,
)

_KINDS = {
    "same": ("=", GREY),
    "renamed": ("→", GREEN),
    "changed": ("≈", AMBER),
    "changed above": ("↑", GREY),
    "split or merged": ("÷", AMBER),
    "only in A": ("−", RED),
    "only in B": ("+", BLUE),
}
_LINES = {(0, 1): (RULE, "solid"), (0,): (RED, "dashed"), (1,): (BLUE, "dotted")}
_MOST_DETAILS = 3
_MOST_FINDINGS = 20

_Edges = dict[tuple[int, int], list[int]]
"""For each pair of an upper and a lower node, the sides that have it: 0 is A, and 1 is B."""


@dataclass(frozen=True)
class _DiffNode:
    """A type, or several that correspond, with its `names` in A and in B."""

    kind: str
    names: tuple[Sequence[str], Sequence[str]]
    entries: int
    details: Sequence[str] = ()
    parents: Sequence[str] = ()


def diff_diagram(
    diff: Diff, cut: Cut, grammars: Sequence[Grammar] = (), names: Sequence[str] = ("A", "B")
) -> Figure:
    """Without the grammars, the only edges are those that the findings name."""
    findings = list(_findings(diff))
    owners = [
        {name: n for n, f in reversed(list(enumerate(findings))) for name in f.names[side]}
        for side in (0, 1)
    ]
    everything = _edges(findings, owners, grammars, range(len(findings)))
    parents: dict[int, list[int]] = {node: [] for node in range(len(findings))}
    for upper, lower in everything:
        parents[lower].append(upper)
    findings = [
        _without_inherited(f, [findings[p] for p in parents[n]]) for n, f in enumerate(findings)
    ]
    shown, centre = _choose(findings, Poset(parents), cut, has_all_edges=bool(grammars))
    edges = _thinned(_edges(findings, owners, grammars, shown), everything, findings)
    graph = arranged(
        {f"d{n}": [f"d{upper}" for upper, lower in edges if lower == n] for n in shown}
    )
    for node in shown:
        label = _label(findings[node], is_centre=node in centre)
        graph.add_node(pydot.Node(f"d{node}", label=f"<{label}>"))
    for (upper, lower), sides in edges.items():
        colour, style = _LINES[tuple(sides)]
        width = 0.7 if style == "solid" else 1.2
        graph.add_edge(
            pydot.Edge(f"d{upper}", f"d{lower}", color=colour, style=style, penwidth=width)
        )
    return finish(graph, len(shown), len(findings), "types", *_legend(diff, findings, names))


def _findings(diff: Diff) -> Iterator[_DiffNode]:
    for kind, matches in (
        ("same", diff.same),
        ("renamed", diff.renamed),
        ("changed", diff.nearly_same),
    ):
        for match in matches:
            details = list(_details(match))
            yield _DiffNode(
                "changed" if details else kind, ([match.a], [match.b]), match.entries, details
            )
    pairs = (*diff.same, *diff.renamed, *diff.nearly_same)
    in_a, in_b = {match.a for match in pairs}, {match.b for match in pairs}
    for group in (*diff.split, *diff.merged):
        # A type that also has a counterpart is drawn with that.
        names = [a for a in group.a if a not in in_a], [b for b in group.b if b not in in_b]
        details = [f"{len(group.a)} in A, {len(group.b)} in B"]
        if any(names):
            yield _DiffNode("split or merged", names, group.entries, details)
    for lone in diff.only_in_a:
        yield _DiffNode("only in A", ([lone.name], []), lone.entries, parents=lone.parents)
    for lone in diff.only_in_b:
        yield _DiffNode("only in B", ([], [lone.name]), lone.entries, parents=lone.parents)


def _details(match: Match) -> Iterator[str]:
    yield from map(str, match.changes)
    for mark, entries in (("−", match.only_in_a), ("+", match.only_in_b)):
        if entries:
            yield f"{mark} {' '.join(in_lines(entries, 2))}"


def _without_inherited(finding: _DiffNode, parents: list[_DiffNode]) -> _DiffNode:
    """A change is told once, at the highest type that has it."""
    if finding.kind != "changed":
        return finding
    told = {detail for parent in parents for detail in parent.details}
    own = [detail for detail in finding.details if detail not in told]
    return replace(finding, kind="changed" if own else "changed above", details=own)


def _edges(
    findings: list[_DiffNode],
    owners: list[dict[str, int]],
    grammars: Sequence[Grammar],
    shown: Sequence[int],
) -> _Edges:
    """To each node from its nearest supertypes among those shown."""
    edges: _Edges = {}
    present = set(shown)
    for side in (0, 1):
        visible = {name for name, node in owners[side].items() if node in present}
        for node in shown:
            own = findings[node].names[side]
            if grammars:
                hierarchy = grammars[side].hierarchy
                known = [hierarchy.ancestors[name] for name in own if name in hierarchy.parents]
                above = hierarchy.most_specific(
                    (visible & frozenset().union(*known)).difference(own)
                )
            else:
                above = [name for name in findings[node].parents if own and name in visible]
            for upper in dict.fromkeys(owners[side][name] for name in above):
                edges.setdefault((upper, node), []).append(side)
    return edges


def _thinned(edges: _Edges, direct: _Edges, findings: list[_DiffNode]) -> _Edges:
    """Edges that pass over hidden types multiply; keep a node's narrowest on each side."""
    kept: _Edges = {}
    linked: set[tuple[int, int]] = set()
    for edge in sorted(edges, key=lambda edge: (edge not in direct, findings[edge[0]].entries)):
        if edge in direct or any((edge[1], side) not in linked for side in edges[edge]):
            kept[edge] = edges[edge]
            linked.update((edge[1], side) for side in edges[edge])
    return kept


def _choose(
    findings: list[_DiffNode], order: Poset[int], cut: Cut, *, has_all_edges: bool
) -> tuple[list[int], list[int]]:
    """What to show, and its centre. By default: the weightiest of each kind, then their parents."""
    named = [(name, node) for node, f in enumerate(findings) for own in f.names for name in own]
    centre = [
        named[i][1] for i in cut.centre([name for name, _ in named], "type that was compared")
    ]
    different = [node for node, finding in enumerate(findings) if _KINDS[finding.kind][1] != GREY]
    fits = len(findings) <= (cut.max_nodes or PART)
    if centre or cut.depth is not None or (has_all_edges and (fits or not different)):
        return order.choose(cut, centre, lambda node: findings[node].entries), centre
    different.sort(key=lambda node: -findings[node].entries)
    by_kind = grouped(different, lambda node: findings[node].kind)
    in_turn = [node for turn in zip_longest(*by_kind.values()) for node in turn if node is not None]
    above = (parent for node in in_turn for parent in order.parents[node])
    return sorted(list(dict.fromkeys([*in_turn, *above]))[: cut.max_nodes or _MOST_FINDINGS]), []


def _label(finding: _DiffNode, *, is_centre: bool) -> str:
    mark, colour = _KINDS[finding.kind]
    a, b = (in_lines(own, 2) for own in finding.names)
    titles = [*a, f"→ {b[0]}", *b[1:]] if a and b and a != b else a or b
    if finding.kind != "renamed":
        titles[0] = f"{mark} {titles[0]}"
    ink = INK if colour == GREY else colour
    lines = [text(title, style="BI" if is_centre else "I", colour=ink) for title in titles]
    for detail in finding.details[:_MOST_DETAILS]:
        lines += [text(line, size=SMALL) for line in wrapped(detail)]
    more = len(finding.details) - _MOST_DETAILS
    notes = [counted(more, "more changes")] * (more > 0)
    notes += [counted(finding.entries)] * bool(finding.entries)
    if notes:
        lines.append(caption(", ".join(notes)))
    inner = cell(stack(map(cell, lines)))
    return stack([inner], border=1 + is_centre, cellpadding=3, color=colour, bgcolor=PALE[colour])


def _legend(diff: Diff, findings: list[_DiffNode], names: Sequence[str]) -> list[str]:
    counts = Counter(finding.kind for finding in findings)
    keys = [
        cell(
            text(f"{mark} {kind} ({counts[kind]:,})", size=SMALL, colour=colour),
            bgcolor=PALE[colour],
        )
        for kind, (mark, colour) in _KINDS.items()
        if counts[kind]
    ]
    sides = [
        text(f"A: {names[0]} (dashed links)", size=SMALL, colour=RED),
        text(f"B: {names[1]} (dotted links)", size=SMALL, colour=BLUE),
        text(f"F = {diff.f:.2f}", size=SMALL),
    ]
    rows = filter(None, (keys, list(map(cell, sides))))
    return [table([row], cellpadding=2, cellspacing=3, fixedsize="true") for row in rows]
