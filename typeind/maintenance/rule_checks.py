"""The checks of lint that try the rules: on the words, on each other, and on themselves."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.maintenance.findings import Finding, GrammarIndex, finding, quoted
from typeind.parsing import GrammarRule

_ORDINALS = ("first", "second", "third")


def dead_rules(index: GrammarIndex) -> Iterator[Finding]:
    """Rules with a daughter that no word fits, and nothing that a usable rule makes."""
    feeding = index.feeding
    by_cause: dict[tuple[str, ...], list[tuple[GrammarRule, str]]] = {}
    for rule, daughter in feeding.starved.items():
        others = (feeding.mothers[own] for own in feeding.starved if own is not rule)
        if not any(feeding.unified(daughter, mother) for mother in others):
            cause, reason = feeding.nearest_miss(daughter)
            by_cause.setdefault(cause, []).append((rule, reason))
    for (rule, reason), *alike in by_cause.values():
        position = rule.daughters.index(feeding.starved[rule])
        which = "daughter"
        if len(rule.daughters) > 1:
            which = f"{_ORDINALS[position]} daughter" if position < 3 else "last daughters"
        related = [own.name for own, _ in alike]
        message = f"nothing fits the {which} of '{rule.name}', so it never applies{reason}"
        message += f"; the same holds of {quoted(related)}" if related else ""
        fix = "loosen that daughter, add a word that it is meant for, or delete the rule"
        yield finding("dead-rule", rule.definition, message, fix, 1 + len(related), related)


def self_feeding_rules(index: GrammarIndex) -> Iterator[Finding]:
    """Rules of one daughter and no affix that apply to their own result, or to each other's."""
    feeding = index.feeding
    rest = index.grammar.settings.rest
    unary = [r for r in feeding.usable if len(r.daughters) == 1 and not r.changes_spelling]
    unary = [
        rule for rule in unary if not _shortens_a_list(rule, rest, index.grammar.settings.last)
    ]
    alone = [rule for rule in unary if feeding.never_stops([rule])]
    others = [rule for rule in unary if rule not in alone]
    pairs = ([a, b] for n, a in enumerate(others) for b in others[n + 1 :])
    for rule, *partners in [*([own] for own in alone), *filter(feeding.never_stops, pairs)]:
        if start := feeding.start_of([rule, *partners]):
            related = [own.name for own in partners]
            message = f"'{rule.name}' can apply to its own result"
            if partners:
                message = f"'{rule.name}' and {quoted(related)} can apply to each other's results"
            message += f" without end, starting from '{start}'"
            fix = "give the mother a value that the daughter cannot have"
            yield finding("self-feeding", rule.definition, message, fix, 1, related)


def _shortens_a_list(rule: GrammarRule, rest: str, last: str) -> bool:
    """Has the mother just the end of one of the daughter's lists? Then the list will run out."""
    workspace = rule.workspace
    pairs = [(0, rule.daughters[0].node)]
    for mother, daughter in pairs:
        own, given = workspace.arcs[mother] or {}, workspace.arcs[daughter] or {}
        tail = given.get(rest)
        while tail is not None and tail != mother:
            tail = (workspace.arcs[tail] or {}).get(rest)
        if tail is not None:
            return True
        shared = (f for f in own if f in given and own[f] != given[f] and f != last)
        pairs += [(own[feature], given[feature]) for feature in shared]
    return False
