"""Compare rules, roots, labels and other instances, with their affixes."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping

from typeind.comparison.alignment import pair_by_key
from typeind.comparison.constraints import Constraint, changes_between
from typeind.comparison.findings import Change, Inventory, Match
from typeind.comparison.view import View
from typeind.tdl import TDL_PIECES

_LETTER_SET = re.compile(r"%\s*\(\s*[\w-]+\s*\(\s*(\S+)\s+(.*?)\s*\)\s*\)", re.DOTALL)
_PATTERN = re.compile(r"\(((?:[^)\\]|\\.)*)\)")


class _Rules:
    def __init__(self, view: View, compared: Container[str]) -> None:
        side = view.side
        sources = dict.fromkeys(rule.source for rule in side.rules.values())
        pieces = (piece for source in sources for piece in TDL_PIECES.findall(source.text))
        letter_sets = {m[1]: m[2] for m in map(_LETTER_SET.fullmatch, pieces) if m}
        self.constraints = {
            name: Constraint(
                view,
                side.statements([rule.part]),
                side.grammar.system.instantiate(rule.part)[0],
                compared,
            )
            for name, rule in side.rules.items()
        }
        self.affixes = {
            name: _affix(rule.source.text[rule.start : rule.end], letter_sets)
            for name, rule in side.rules.items()
        }

    def keyed(self, without: Container[str]) -> list[tuple[str, object]]:
        return [
            (name, (frozenset(constraint.said), self.affixes[name]))
            for name, constraint in sorted(self.constraints.items())
            if name not in without
        ]


def compare_rules(a: View, b: View, compared: Mapping[View, Container[str]]) -> Inventory:
    """Rules correspond by name or, failing that, if they say the same."""
    left, right = _Rules(a, compared[a]), _Rules(b, compared[b])
    common = left.constraints.keys() & right.constraints.keys()
    renamed = pair_by_key(left.keyed(common), right.keyed(common), unique=False)
    changed = []
    for name in sorted(common):
        changes = changes_between(left.constraints[name], right.constraints[name])
        if left.affixes[name] != right.affixes[name]:
            changes += (Change("affix", "", left.affixes[name], right.affixes[name]),)
        if changes:
            changed.append(Match(name, name, changes=changes))
    return Inventory(
        len(common) + len(renamed),
        tuple(sorted(left.constraints.keys() - common - renamed.keys())),
        tuple(sorted(right.constraints.keys() - common - set(renamed.values()))),
        tuple(Match(*pair) for pair in sorted(renamed.items())),
        tuple(changed),
    )


def _affix(definition: str, letter_sets: Mapping[str, str]) -> str | None:
    r"""A rule's spelling change in one layout, with the letter sets that it uses.

    >>> _affix("plural := %SUFFIX (* s)\n( !s  !ses ) rule.", {"!s": "xs", "!v": "aeiou"})
    '%suffix (* s) (!s !ses) with !s sx'
    """
    for piece in TDL_PIECES.findall(definition):
        if (kind := piece[:7].lower()) in ("%prefix", "%suffix"):
            patterns = " ".join(f"({' '.join(p.split())})" for p in _PATTERN.findall(piece))
            used = sorted(name for name in letter_sets if name in patterns)
            letters = ", ".join(f"{n} {''.join(sorted(set(letter_sets[n])))}" for n in used)
            return f"{kind} {patterns}" + f" with {letters}" * bool(used)
    return None
