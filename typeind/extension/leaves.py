"""Put a word below all the types that are true of it, with a new leaf if these are several."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import takewhile

from typeind.core import BrokenError, Fact, Slot, Workspace, WorkspaceError
from typeind.extension.described import TypeValues, WordGraph
from typeind.extension.target import Facts, TargetGrammar, WordFact
from typeind.tdl import Namespace

Parents = tuple[str, ...]


def lowest_true_types(stated: Facts, target: TargetGrammar, values: TypeValues) -> Parents:
    """The most specific types that add no value to a word, as far as they go together."""
    system, hierarchy, word = target.system, target.system.hierarchy, WordGraph(stated)
    # An entry needs its label, and the types that have its features, whatever these add.
    needed = {word.labels.get(0), *map(system.introducers.get, word.arcs[0])}
    needed &= hierarchy.parents.keys()
    true = {*values.true_types(word), *filter(None, needed)}
    if type_ := _type_of_equal_entries(stated, word, true, target, values):
        return (type_,)
    chosen: list[str] = []
    covered: set[str] = set()
    work: Workspace | None = None
    for type_ in sorted(true, key=lambda t: (-len(values.of_type(t)), -hierarchy.rank[t])):
        if type_ in covered:
            continue
        # Nothing in the word speaks for a type that only its name sets apart.
        is_idle = any(values.of_type(p) == values.of_type(type_) for p in hierarchy.parents[type_])
        if is_idle and type_ not in needed:
            continue
        features = system.features_of(type_)
        own = [f for f in stated if all(path and path[0] in features for path in f.paths)]
        if trial := target.fit(type_, own):
            with suppress(WorkspaceError, BrokenError):
                if work:
                    trial.inherit(0, work)
                work = trial
                chosen.append(type_)
                covered |= hierarchy.ancestors[type_]
    lowest = list(hierarchy.most_specific(chosen))

    def said(types: Iterable[str]) -> set[object]:
        """Their values and their features, and which of the needed types they are."""
        own = ((values.of_type(t), system.features_of(t), hierarchy.ancestors[t]) for t in types)
        return {x for facts, features, above in own for x in (*facts, *features, *needed & above)}

    if len(lowest) < 2:
        return tuple(lowest)
    # A hierarchy may restate a value, or have a type for this combination under another name.
    whole = said(lowest)
    for type_ in target.of_type:
        if type_ in true and said([type_]) == whole and target.fit(type_, stated):
            return (type_,)
    for type_ in sorted(lowest, key=lambda t: (len(values.of_type(t)), t)):
        if said(other for other in lowest if other != type_) == whole:
            lowest.remove(type_)
    return tuple(lowest)


def _type_of_equal_entries(
    stated: Facts, word: WordGraph, true: set[str], target: TargetGrammar, values: TypeValues
) -> str | None:
    """The type of the entries that say just what the word does, but for their strings."""
    atoms = tuple(fact for fact in stated if not isinstance(fact.value, Slot))
    types = {
        group.type
        for type_ in true
        for group in target.of_type.get(type_, ())
        if all(_has(word, fact, values) for fact in group.stated)
        and values.says(group.shape.with_strings([""] * len(group.shape.string_nodes)), atoms, ())
    }
    # Where they have several, only the names set these apart.
    return types.pop() if len(types) == 1 and target.fit(min(types), stated) else None


def _has(word: WordGraph, fact: WordFact, values: TypeValues) -> bool:
    path, value = fact
    if isinstance(value, Slot):
        return word.follow(path) is not None
    return values.holds(word, Fact(path, value))


class NewLeaves:
    """A type for each combination of parents. One that combines more is below one that has less."""

    def __init__(
        self, combinations: Iterable[Parents], target: TargetGrammar, free: Namespace
    ) -> None:
        ancestors = target.system.hierarchy.ancestors
        above = {own: frozenset().union(*map(ancestors.__getitem__, own)) for own in combinations}
        self.names: dict[Parents, str] = {}
        self.parents: dict[str, Parents] = {}
        for own in sorted(above, key=lambda own: (len(above[own]), own)):
            lower: list[Parents] = []
            for other in reversed(self.names):
                if above[other] < above[own] and not any(above[other] < above[o] for o in lower):
                    lower.append(other)
            rest = [type_ for type_ in own if not any(type_ in above[other] for other in lower)]
            name = free.claim_like(leaf_name(own), "-")
            self.parents[name] = (*map(self.names.__getitem__, lower), *rest)
            self.names[own] = name


def leaf_name(parents: Sequence[str]) -> str:
    """What is special to each parent, and then the ending that they share.

    >>> leaf_name(["past-verb-lex", "transitive-verb-lex"])
    'past-transitive-verb-lex'
    >>> leaf_name(["sg-lex", "count-noun-lex", "fem-noun-lex"])
    'sg-count-fem-noun-lex'
    """
    names = [parent.split("-") for parent in parents]
    from_end = zip(*map(reversed, names), strict=False)
    shared = len(list(takewhile(lambda words: len(set(words)) == 1, from_end)))
    words = [word for name in names for word in name[: len(name) - shared]]
    ending = names[0][len(names[0]) - shared :]
    # A word that several parents have stands last, as the head of a compound does.
    return "-".join(reversed(dict.fromkeys(reversed([*words, *ending]))))
