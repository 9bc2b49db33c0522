"""Compare two grammars, or a grammar with what its own lexicon induces."""

from __future__ import annotations

from collections.abc import Hashable, Iterable, Sequence
from dataclasses import replace
from typing import Unpack

from typeind.comparison.alignment import (
    CommonTerms,
    ComparedGrammar,
    DiffInput,
    align_entries,
    align_features,
)
from typeind.comparison.changes import (
    ComparedConstraint,
    are_plainly_equal,
    compare_structures,
    find_changes,
    find_moves,
)
from typeind.comparison.classes import Score, score
from typeind.comparison.findings import (
    Change,
    ClassCounts,
    Diff,
    EntryChange,
    Inventory,
    Match,
    PartialScore,
    Scope,
    Unmatched,
)
from typeind.comparison.matching import TypePairing, best_matching, jaccard, match_types
from typeind.comparison.rules import ComparedRules, compare_phrases, compare_rules
from typeind.comparison.suggestions import suggest
from typeind.core import (
    Progress,
    comparable_parts,
    grouped,
    ignore_progress,
    public,
    sound_part,
    tracked,
)
from typeind.errors import UsageError
from typeind.induction import induce
from typeind.parsing import Sentences, compare_parses, phrases_of, read_sentences
from typeind.tdl import (
    GrammarLike,
    GrammarOptions,
    is_loaded,
    open_whole,
    require_grammar,
    respellings_of,
    sharing_parses,
)

# Both were chosen by judgement, not fitted.
_LEAST_SHARE_OF_LEXICAL_TYPES = 0.5
"""With more of their lexical types' names in common, two grammars are versions of each other."""
_LEAST_SHARE_OF_VALUE_TYPES = 0.9
"""With this many value types in common, one grammar was induced from the other's typed lexicon."""


@public(GrammarOptions)
@sharing_parses()
def diff(
    a: GrammarLike,
    b: GrammarLike | None = None,
    *,
    method: str | None = None,
    sentences: Sentences | None = None,
    progress: Progress = ignore_progress,
    **options: Unpack[GrammarOptions],
) -> Diff:
    """Compare two grammars by meaning, or one with the types that its own lexicon induces.

    Args:
        a: The reference: its files, a `Grammar`, an `Induction`, or a grammar's whole lexicon.
        b: The grammar to compare with it, in any of these forms. By default it is induced.
        method: How it is induced, as for `induce`; only without `b`.
        sentences: A file or a list of test sentences, which both grammars parse; only with `b`.
        progress: Is called with the name of each step.
        **options: `encoding` and `settings`, as for `load_grammar`. They apply to each grammar
            that comes from files, and are refused if none does.

    Raises:
        InputError: If a grammar has errors, unless there is `on_errors`, as for `load_grammar`.
    """
    if b is not None and method is not None:
        raise UsageError("`method` is for one grammar; with two, nothing is induced")
    if b is None and sentences is not None:
        raise UsageError("`sentences` compares two grammars; 'typeind parse' tries one")
    progress("Reading")
    suite = None if sentences is None else read_sentences(sentences)
    if b is None:
        first = _operand(a, options, with_rules=False)
        second = DiffInput(induce(first.grammar, method=method, progress=progress).grammar, True)
    else:
        first, second = (
            _operand(own, {} if is_loaded(own) and not is_loaded(other) else options)
            for own, other in ((a, b), (b, a))
        )
        parts = comparable_parts(first.grammar, second.grammar, options.get("on_errors"))
        first, second = replace(first, grammar=parts[0]), replace(second, grammar=parts[1])
    progress("Comparing")
    found = compare(first, second, lexicon_only=b is None)
    if suite is not None:
        old, new = (
            sound_part(open_whole(own.grammar, {}), options.get("on_errors"))
            for own in (first, second)
        )
        found = replace(found, sentences=compare_parses(old, new, suite, progress))
    return replace(found, left_out=first.grammar.left_out | second.grammar.left_out)


def compare(first: DiffInput, second: DiffInput, *, lexicon_only: bool = False) -> Diff:
    """Compare with the reference, `first`. `lexicon_only` leaves out rules and unused types."""
    entries, features = align_entries(first, second), align_features(first, second)
    a = ComparedGrammar(first, [one for one, _ in entries], {})
    b = ComparedGrammar(second, [other for _, other in entries], features)
    scope: Scope = "lexicon" if lexicon_only else _scope(a, b)
    is_whole = scope == "grammar"
    pairing, regroupings = match_types(a, b, are_versions=is_whole)
    left, right = _common_terms(pairing, scope)
    regrouped = {
        a: {type_ for found in regroupings for type_ in found.a},
        b: {type_ for found in regroupings for type_ in found.b},
    }
    compared = {v: pairing.partners[v.side].keys() - regrouped[v.side] for v in (left, right)}

    def changes(one: str, other: str) -> tuple[Change, ...]:
        if not is_whole:
            pair = left, right, left.prototype(one), right.prototype(other)
            found = [] if are_plainly_equal(*pair) else compare_structures(*pair).changes
            return tuple(change for change, _ in found)
        old, new = (
            ComparedConstraint(
                v, v.side.stated_by(t), v.side.grammar.system.constraints[t], compared[v]
            )
            for v, t in ((left, one), (right, other))
        )
        return old.changes_to(new)

    same: list[Match] = []
    renamed: list[Match] = []
    nearly_same: list[Match] = []
    for one, other in tracked(pairing.partners[a].items(), "types compared"):
        if is_whole or a.extent(one) or b.extent(other):
            match = _match(pairing, one, other, changes(one, other))
            has_other_entries = match.only_in_a or match.only_in_b
            is_regrouped = one in regrouped[a] or other in regrouped[b]
            if match.changes or (has_other_entries and not is_regrouped):
                nearly_same.append(match)
            elif not has_other_entries:
                (same if a.name(one) == b.name(other) else renamed).append(match)
    moves = find_moves(pairing, left, right, regroupings) if is_whole else []
    causes = [match for match in nearly_same if match.changes and is_whole]
    moved = {id_ for move in moves for id_ in move.entries}
    regroupings.sort(key=lambda found: (-found.entries, found.a))
    changed_entries = find_changes(left, right, causes, moved, with_defaults=is_whole)
    exact, partial = score(b.classes, a.classes), _partial_score(left, right)
    if not entries and (a.grammar.instances or b.grammar.instances):
        exact = Score(0.0, 0.0, 0.0)
        partial = PartialScore(exact, exact)
    rules, parsing = Inventory(), tuple[Change, ...]()
    if is_whole:
        rules, parsing = compare_rules(*(ComparedRules(v, compared[v]) for v in (left, right)))
        if first.phrases is not None and second.phrases is not None:
            parsing += compare_phrases(first.phrases, second.phrases)
    of_entries = _entry_inventory(a, b)
    of_features = _feature_inventory(a, b, features) if is_whole else Inventory()
    inventories = (of_entries, rules, of_features)
    lone_in_a = {name for own in inventories for name in own.only_in_a}
    lone_in_b = {name for own in inventories for name in own.only_in_b}
    return Diff(
        exact.precision,
        exact.recall,
        exact.f,
        partial,
        ClassCounts(len(a.classes), len(b.classes), len(a.classes & b.classes)),
        scope,
        suggestions=tuple(suggest(a, b) if second.is_induced and not is_whole else ()),
        same=_ranked(same),
        renamed=_ranked(renamed),
        nearly_same=_ranked(nearly_same, changed_entries),
        split=tuple(found for found in regroupings if len(found.b) > 1),
        merged=tuple(found for found in regroupings if len(found.a) > 1),
        only_in_a=_unmatched(pairing, a, regrouped[a], lone_in_a, is_whole),
        only_in_b=_unmatched(pairing, b, regrouped[b], lone_in_b, is_whole),
        moved=tuple(moves),
        changed_entries=tuple(changed_entries),
        entries=of_entries,
        rules=rules,
        features=of_features,
        parsing=parsing,
    )


def _operand(source: GrammarLike, options: GrammarOptions, *, with_rules: bool = True) -> DiffInput:
    grammar = require_grammar(source, options, with_rules=with_rules)
    respelled = respellings_of(grammar, source)
    return (
        DiffInput(grammar)
        if respelled is None
        else DiffInput(grammar, True, respelled, phrases_of(grammar, source))
    )


def _scope(a: ComparedGrammar, b: ComparedGrammar) -> Scope:
    """Induction keeps no rules and, from a flat lexicon, no types; their absence is no finding."""
    if not (a.operand.is_induced or b.operand.is_induced):
        return "grammar"
    if _share(set(a.extents), set(b.extents)) > _LEAST_SHARE_OF_LEXICAL_TYPES:
        return "grammar"
    is_typed = _share(_inner_types(a), _inner_types(b)) >= _LEAST_SHARE_OF_VALUE_TYPES
    return "lexicon" if is_typed else "values"


def _share(one: set[str], other: set[str]) -> float:
    return len(one & other) / len(one | other) if one or other else 0


def _inner_types(side: ComparedGrammar) -> set[str]:
    shapes = {entry.shape for entry in side.entries}
    return {str(label) for shape in shapes for label in set(shape.labels[1:])}


def _common_terms(pairing: TypePairing, scope: Scope) -> tuple[CommonTerms, CommonTerms]:
    """An induced grammar keeps the names of values, whatever its lexical types are matched with."""
    a, b = pairing.a, pairing.b
    in_a = {a.name(type_): type_ for type_ in a.hierarchy.parents}
    names = {a: {type_: type_ for type_ in a.hierarchy.parents}, b: {}}
    for type_ in b.hierarchy.parents:
        partner, namesake = pairing.partners[b].get(type_), in_a.get(b.name(type_))
        if scope == "grammar":
            names[b][type_] = partner or f"{type_} (B)"
        else:
            known = (namesake or partner) if b.extent(type_) else (partner or namesake)
            names[b][type_] = known or type_
    atoms = None
    if scope == "values":
        atoms = set(names[a].values()) & set(names[b].values())
        for side in (a, b):
            atoms.update(name for t, name in names[side].items() if not side.hierarchy.children[t])
    return CommonTerms(a, names[a], atoms), CommonTerms(b, names[b], atoms)


def _match(pairing: TypePairing, one: str, other: str, changes: tuple[Change, ...]) -> Match:
    a, b = pairing.a, pairing.b
    ours, theirs = a.extent(one), b.extent(other)
    common = ours & theirs
    return Match(
        one, other, common.bit_count(), a.ids(ours ^ common), b.ids(theirs ^ common), changes
    )


def _ranked(matches: Iterable[Match], effects: Iterable[EntryChange] = ()) -> tuple[Match, ...]:
    """By the entries that a type changes, then by those below it."""
    reach: dict[str | None, int] = {}
    for group in effects:
        reach[group.cause] = max(reach.get(group.cause, 0), len(group.entries))
    return tuple(sorted(matches, key=lambda m: (-reach.get(m.a, 0), -m.entries, m.a)))


def _unmatched(
    pairing: TypePairing, side: ComparedGrammar, regrouped: set[str], lone: set[str], is_whole: bool
) -> tuple[Unmatched, ...]:
    """`lone` has the entries, rules and features that only this side has."""
    written, introducers = side.grammar.written, side.grammar.system.introducers
    instances = (*written.entries.values(), *written.rules) if lone and is_whole else ()
    by_type = grouped(
        (own for own in instances if own.name in lone),
        lambda own: own.parents[0] if own.parents else "",
    )
    features = grouped(filter(lone.__contains__, introducers), introducers.__getitem__)
    found = (
        Unmatched(
            type_,
            tuple(sorted(side.hierarchy.parents[type_])),
            side.extent(type_).bit_count(),
            side.examples(side.extent(type_)),
            pairing.other(side).types_with.get(side.extent(type_), [None])[-1],
            (*features.get(type_, ()), *(own.name for own in by_type.get(type_, ()))),
        )
        for type_ in pairing.free(side)
        if type_ not in regrouped and (is_whole or side.extent(type_))
    )
    return tuple(sorted(found, key=lambda one: (-one.entries, one.name)))


def _entry_inventory(a: ComparedGrammar, b: ComparedGrammar) -> Inventory:
    def spellings(side: ComparedGrammar, id_: str) -> set[str]:
        return {id_.lower(), side.operand.original("id", id_).lower()}

    ids = [(one.id, other.id) for one, other in zip(a.entries, b.entries, strict=True)]
    return _inventory(
        [entry.id for entry in a.grammar.lexicon.entries],
        [entry.id for entry in b.grammar.lexicon.entries],
        ids,
        [(x, y) for x, y in ids if x != y and spellings(a, x).isdisjoint(spellings(b, y))],
    )


def _feature_inventory(
    a: ComparedGrammar, b: ComparedGrammar, features: dict[str, str]
) -> Inventory:
    pairs = sorted((one, other) for other, one in features.items())
    ours, theirs = (sorted(side.grammar.system.introducers) for side in (a, b))
    return _inventory(ours, theirs, pairs, [(one, other) for one, other in pairs if one != other])


def _inventory(
    ours: Sequence[str],
    theirs: Sequence[str],
    pairs: Sequence[tuple[str, str]],
    renamed: Sequence[tuple[str, str]],
) -> Inventory:
    in_a, in_b = {one for one, _ in pairs}, {other for _, other in pairs}
    return Inventory(
        len(pairs),
        tuple(name for name in ours if name not in in_a),
        tuple(name for name in theirs if name not in in_b),
        tuple(Match(*pair) for pair in renamed),
    )


def _partial_score(a: CommonTerms, b: CommonTerms) -> PartialScore:
    """A score that gives credit for classes that are nearly right, after Sporleder (2002)."""
    wanted, found = a.side.classes, b.side.classes
    matched = {extent: extent for extent in sorted(wanted & found)}
    matched |= best_matching(wanted - found, found - wanted)
    nodes = sum(jaccard(one, other) for one, other in matched.items())
    left, right = _pairs_by_class(a), _pairs_by_class(b)
    pairs = sum(len(left[one] & right[other]) for one, other in matched.items())
    return PartialScore(
        Score.of(nodes, len(found), len(wanted)),
        Score.of(pairs, sum(map(len, right.values())), sum(map(len, left.values()))),
    )


def _pairs_by_class(terms: CommonTerms) -> dict[int, frozenset[Hashable]]:
    side = terms.side
    return {
        extent: frozenset().union(
            *map(terms.prototype_facts, side.hierarchy.most_specific(side.types_with[extent]))
        )
        for extent in tracked(side.classes, "classes scored")
    }
