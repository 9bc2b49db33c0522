"""Rewrite productions as the engines need them, with the same number of parses.

A terminal becomes a word with a category of its own, and a missing slash is said to be none. No
engine has empty constituents, so a production gets a variant without each daughter that can be
empty: with `NP/NP ->`, the production `VP/?x -> V NP/?x` also gives `VP/NP -> V`.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain

from typeind.core import (
    MOTHER,
    Entry,
    Lexicon,
    LexiconBuilder,
    ListNotation,
    Mark,
    PhraseStructure,
    Production,
    Slot,
    Structure,
    freeze,
    grouped,
    nest,
    structure_of,
    unnamed,
)
from typeind.errors import Problem, UnificationError
from typeind.tdl import Namespace

NO_SLASH = unnamed("no-slash")
_DEEPEST = 8
"""A rule that feeds itself so often is taken to do so for ever. By judgement."""
_MOST_VARIANTS = 256
"""Of one production, and of empty constituents: enough for eight daughters that may be empty."""


class CompiledProductions:
    def __init__(self, lexicon: Lexicon, given: PhraseStructure) -> None:
        self.given = given
        self._notes = list(given.notes)
        self._terminals: dict[str, str] = {}
        structures = [*lexicon.shapes, *(own.structure for own in given.productions)]
        self._atoms = Namespace(a for s in structures for a in s.labels if isinstance(a, str))
        has_slash = any(f == given.slash for own in structures for _, f, _ in own.all_arcs())
        self.slash = given.slash if has_slash else None
        self.start = self._explicit(given.start)
        explicit = {own.structure: own for own in map(self._explicit, given.productions)}
        words = replace(lexicon, entries=(*lexicon.entries, *self._terminal_entries(lexicon)))
        distinct = list(self._without_instances(list(explicit.values()), words))
        empty = self._empty_constituents(distinct)
        variants = (own for production in distinct for own in self._variants(production, empty))
        self.productions = [own for own in variants if own.symbols[1:] and self._ends(own)]
        self._check_categories(words, distinct)
        warnings = (own for own in lexicon.warnings if own not in given.if_unused)
        self.lexicon = replace(words, warnings=(*warnings, *self._notes))
        """With an entry for each terminal, and with what there is to say of the productions."""

    def lacking_slash(self, structure: Structure) -> list[int]:
        """The categories that have no slash, where the grammar has slashes."""
        features = map(dict, structure.arcs if self.slash else ())
        category = self.given.category
        return [n for n, own in enumerate(features) if category in own and self.slash not in own]

    def _closed(self, structure: Structure) -> Structure:
        labels, arcs = list(structure.labels), list(map(dict, structure.arcs))
        for node in self.lacking_slash(structure):
            arcs[node][str(self.slash)] = len(arcs)
            labels.append(NO_SLASH)
            arcs.append({})
        return freeze(labels, arcs)[0]

    def _explicit(self, production: Production) -> Production:
        structure = production.structure
        for position in sorted(production.terminals):
            if (word := production.symbols[position]) not in self._terminals:
                self._terminals[word] = self._atoms.claim_like(f"{word}-word", "-")
            said = nest((str(position), self.given.category), [self._terminals[word]])
            structure = structure.unify(structure_of(said, ()))
        return production._replace(structure=self._closed(structure))

    def _terminal_entries(self, lexicon: Lexicon) -> list[Entry]:
        spelling = nest(lexicon.orth or (), ListNotation().chain([[Slot(0)]], [Mark.NULL]))
        builder = LexiconBuilder[str](lambda atom: [*spelling, (self.given.category, [atom])])
        for word, atom in self._terminals.items():
            builder.add(word, atom, [word])
        return builder.entries

    def _without_instances(
        self, productions: list[Production], words: Lexicon
    ) -> Iterator[Production]:
        """NLTK counts a tree once if two productions become the same as their variables are bound.

        So `NP[NUM=pl] -> N[NUM=pl]` adds nothing to `NP[NUM=?n] -> N[NUM=?n]`, if each N has a NUM.
        """
        signs = [*map(self._closed, words.shapes), *map(_mother, productions)]
        alike = grouped(productions, lambda own: own.symbols)

        def is_covered(own: Structure, general: Structure, position: int) -> bool:
            results = ((sign, _with_daughter(own, position, sign)) for sign in signs)
            return all(not r or r == _with_daughter(general, position, s) for s, r in results)

        for production in productions:
            own = production.structure
            if not any(
                is_covered(own, other.structure, position)
                for other in alike[production.symbols]
                if other is not production and _is_instance(own, other.structure)
                for position in range(1, len(production.symbols))
            ):
                yield production

    def _empty_constituents(self, productions: Sequence[Production]) -> list[Production]:
        """One for each way to derive nothing, as an empty production."""
        empty: list[Production] = []
        for _ in range(_DEEPEST):
            variants = chain.from_iterable(self._variants(own, empty) for own in productions)
            found = [own for own in variants if not own.symbols[1:]]
            if len(found) == len(empty):
                return empty
            if len(found) > _MOST_VARIANTS:
                break
            empty = found
        self._warn("phrases of empty daughters alone are left out: there are too many", found[0])
        return [own for own in productions if not own.symbols[1:]]

    def _variants(self, production: Production, empty: Sequence[Production]) -> list[Production]:
        variants = [production]
        for position in reversed(range(1, len(production.symbols))):
            more = [v for own in variants for e in empty if (v := _emptied(own, position, e))]
            if len(variants) + len(more) > _MOST_VARIANTS:
                self._warn("some variants with empty daughters are left out: too many", production)
                break
            variants += more
        return variants

    def _ends(self, production: Production) -> bool:
        """Does the rule stop applying to its own result?"""
        applied = production.structure if len(production.symbols) == 2 else None
        for _ in range(_DEEPEST):
            applied = applied and _with_daughter(production.structure, 1, _symbol(applied, MOTHER))
        if applied:
            self._warn(f"'{production.text}' is left out: it would apply without end", production)
        return not applied

    def _check_categories(self, words: Lexicon, productions: Sequence[Production]) -> None:
        """A category that is needed and never made is most often a slip of the pen."""
        category = self.given.category
        made = {shape.get(category) for shape in words.shapes}
        made |= {own.structure.get((MOTHER, category)) for own in productions}
        if not all(isinstance(own, str) for own in made):
            return
        needed = [(self.start, 0), *((p, n) for p in productions for n in range(1, len(p.symbols)))]
        for production, position in needed:
            name = production.structure.get((str(position), category))
            if isinstance(name, str) and name not in made:
                made.add(name)
                self._warn(f"no word or rule has the category {name}", production)

    def _warn(self, cause: str, production: Production) -> None:
        if (warning := Problem(cause, production.place, "warning")) not in self._notes:
            self._notes.append(warning)


def _symbol(structure: Structure, position: str) -> Structure:
    arcs = list(map(dict, structure.arcs))
    return freeze(structure.labels, arcs, arcs[0][position])[0]


def _mother(production: Production) -> Structure:
    return _symbol(production.structure, MOTHER)


def _with_root(structure: Structure, arcs: Mapping[str, int]) -> Structure:
    """The part that these arcs lead to, below a new root."""
    every = [*map(dict, structure.arcs), arcs]
    return freeze([*structure.labels, None], every, len(every) - 1)[0]


def _with_daughter(rule: Structure, position: int, sign: Structure) -> Structure | None:
    try:
        result = rule.unify(_with_root(sign, {str(position): 0}))
    except UnificationError:
        return None
    is_mixed = any(label and arcs for label, arcs in zip(result.labels, result.arcs, strict=True))
    return None if is_mixed else _with_own_atoms(result)


def _with_own_atoms(structure: Structure) -> Structure:
    """To share an atom says no more than to have it twice."""
    labels, arcs = list(structure.labels), list(map(dict, structure.arcs))
    for mother, feature, node in structure.all_arcs():
        if labels[node] is not None and not arcs[node]:
            arcs[mother][feature] = len(arcs)
            labels.append(labels[node])
            arcs.append({})
    return freeze(labels, arcs)[0]


def _emptied(production: Production, position: int, empty: Production) -> Production | None:
    if not (unified := _with_daughter(production.structure, position, _mother(empty))):
        return None
    nodes = dict(unified.arcs[0])
    kept = [n for n in range(len(production.symbols)) if n != position]
    return production._replace(
        symbols=tuple(production.symbols[n] for n in kept),
        structure=_with_root(unified, {str(new): nodes[str(old)] for new, old in enumerate(kept)}),
        text=f"{production.text}, with an empty {production.symbols[position]}",
    )


def _is_instance(own: Structure, general: Structure) -> bool:
    """Do they differ only in that variables are bound?"""
    try:
        subsumes = _with_own_atoms(general.unify(own)) == _with_own_atoms(own)
    except UnificationError:
        return False
    bound = (own.follow(path) for path in general.paths())
    return subsumes and all(
        not arcs or len(arcs) == len(own.arcs[node or 0])
        for arcs, node in zip(general.arcs, bound, strict=True)
    )
