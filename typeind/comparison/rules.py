"""What has changed in rules, roots and labels, and in what else a parser reads."""

from __future__ import annotations

from collections.abc import Container, Hashable, Iterator, Mapping, Sequence

from typeind.comparison.alignment import CommonTerms, pair_by_key
from typeind.comparison.changes import ComparedConstraint
from typeind.comparison.findings import Change, Inventory, Kind, Match
from typeind.core import WrittenGrammar, grouped, tracked
from typeind.tdl import LEXICAL_RULES, RULES, absolute

_Key = tuple[str, str]
"""A name and a status, since a rule and a root may have one name."""

_RULES = (RULES, LEXICAL_RULES)
"""The statuses that both engines have. Roots and labels are plain instances to ACE."""
_FILES = ("irregular-forms", "trigger-rules", "preprocessor")
_UNORDERED = ("roots", "deleted-daughters", "spanning-only")


class ComparedRules:
    """One grammar's instances, but for its lexical entries."""

    def __init__(self, terms: CommonTerms, compared: Container[str]) -> None:
        side = terms.side
        self.written, self.features = side.grammar.written, side.features
        self.definitions = side.rules
        self.constraints = {
            key: ComparedConstraint(
                terms,
                side.facts_in([rule.part]),
                side.grammar.system.instantiate(rule.part)[0],
                compared,
            )
            for key, rule in side.rules.items()
        }
        self._affix_files = set(map(absolute, self.written.affix_files))

    def affix(self, key: _Key) -> str | None:
        affix = self.written.spelling.affixes.get(key[0])
        return str(affix) if affix and key[1] not in ("root", "label") else None

    def letter_sets(self, key: _Key) -> list[str]:
        return self.written.spelling.affixes[key[0]].letter_sets if self.affix(key) else []

    def kind(self, key: _Key) -> str:
        """The LKB applies a rule as the kind of file says that it stands in."""
        is_inflecting = absolute(self.definitions[key].source.name) in self._affix_files
        return "inflecting rule" if is_inflecting else key[1] or "instance"

    def label(self, key: _Key) -> str:
        return self.written.instance_label(*key)


def compare_rules(a: ComparedRules, b: ComparedRules) -> tuple[Inventory, tuple[Change, ...]]:
    """How the rules correspond, and the changes to letter sets, irregular forms and parameters."""
    pairs = _pairs(a, b)
    letter_sets = list(_changes("letter set", _letter_sets(a.written), _letter_sets(b.written)))
    changed = []
    for one, other in tracked(pairs.items(), "rules compared"):
        changes = list(a.constraints[one].changes_to(b.constraints[other]))
        if a.written.engine == b.written.engine:
            kinds = a.kind(one), b.kind(other)
        else:
            kinds = (one[1], other[1]) if one[1] in _RULES or other[1] in _RULES else ("", "")
        both = Change("kind", "", *kinds), Change("affix", "", a.affix(one), b.affix(other))
        changes += [change for change in both if change.a != change.b]
        changes += [own for own in letter_sets if own.path in a.letter_sets(one)]
        if changes:
            changed.append(Match(a.label(one), b.label(other), changes=tuple(changes)))
    renamed = {one: other for one, other in pairs.items() if one[0] != other[0]}
    inventory = Inventory(
        len(pairs),
        tuple(map(a.label, sorted(a.constraints.keys() - pairs.keys()))),
        tuple(map(b.label, sorted(b.constraints.keys() - set(pairs.values())))),
        tuple(Match(a.label(one), b.label(other)) for one, other in renamed.items()),
        tuple(changed),
    )
    old_names = {other[0]: one[0] for one, other in renamed.items()}
    old_names |= {new.lower(): old.lower() for new, old in b.features.items()}
    forms = _irregular_forms(a.written, {}), _irregular_forms(b.written, old_names)
    ours, theirs = _parameters(a.written, {}), _parameters(b.written, old_names)
    if a.written.engine != b.written.engine:  # each has parameters that the other lacks
        ours, theirs = ({n: own[n] for n in ours.keys() & theirs.keys()} for own in (ours, theirs))
    others = (*_changes("irregular form", *forms), *_changes("parameter", ours, theirs))
    return inventory, (*letter_sets, *others)


def compare_phrases(a: Sequence[Sequence[str]], b: Sequence[Sequence[str]]) -> tuple[Change, ...]:
    """Forms of several words are listed by entry and cell, and count as irregular forms."""

    def forms(rows: Sequence[Sequence[str]]) -> dict[str, str]:
        cells = grouped(rows, lambda row: f"{row[0].lower()} {row[1].upper()}")
        return {cell: ", ".join(sorted(row[2] for row in own)) for cell, own in cells.items()}

    return tuple(_changes("irregular form", forms(a), forms(b)))


def _pairs(a: ComparedRules, b: ComparedRules) -> dict[_Key, _Key]:
    """By name and status, then by name, then by saying the same."""

    def keys(rules: ComparedRules, key: _Key) -> tuple[Hashable, ...]:
        return key, key[0], (frozenset(rules.constraints[key].stated), rules.affix(key))

    pairs: dict[_Key, _Key] = {}
    for step in range(3):
        left, right = (
            [(key, keys(rules, key)[step]) for key in sorted(rules.constraints.keys() - taken)]
            for rules, taken in ((a, set(pairs)), (b, set(pairs.values())))
        )
        pairs |= pair_by_key(left, right, unique=False)
    return dict(sorted(pairs.items()))


def _changes(kind: Kind, a: Mapping[str, str], b: Mapping[str, str]) -> Iterator[Change]:
    for name in sorted(a.keys() | b.keys()):
        if a.get(name) != b.get(name):
            yield Change(kind, name, a.get(name), b.get(name))


def _letter_sets(written: WrittenGrammar) -> dict[str, str]:
    return {name: "".join(sorted(set(own))) for name, own in written.spelling.letter_sets.items()}


def _irregular_forms(written: WrittenGrammar, old_names: Mapping[str, str]) -> dict[str, str]:
    forms: dict[str, set[str]] = {}
    for form, rule, stem, _ in written.spelling.irregular_forms:
        forms.setdefault(f"{stem} + {old_names.get(rule, rule)}", set()).add(form)
    return {cell: ", ".join(sorted(own)) for cell, own in forms.items()}


def _parameters(written: WrittenGrammar, old_names: Mapping[str, str]) -> dict[str, str]:
    """Of a file, only that there is one: its path differs from copy to copy."""
    orth = [feature.lower() for feature in written.settings.orth or ()]
    given = {"orth": orth} | {name: list(own.words) for name, own in written.parameters.items()}
    found = {}
    for name, words in given.items():
        words = [word.lower() for word in words] if name == "deleted-daughters" else words
        words = ["a file"] if name in _FILES and words else [old_names.get(w, w) for w in words]
        if words:
            found[name] = " ".join(sorted(set(words)) if name in _UNORDERED else words)
    return found
