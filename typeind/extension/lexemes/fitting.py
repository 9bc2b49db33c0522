"""Find the stem and the class under which the rules make a word's known forms."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import filterfalse
from typing import NamedTuple

from typeind.core import cased_like, folded
from typeind.extension.lexemes.classes import ClassInventory, Combination, Estimate
from typeind.extension.lexemes.known import CellForms, NewLexeme
from typeind.extension.results import SettlingForm
from typeind.induction import NEVER
from typeind.morphology import is_phrase
from typeind.parsing import Inflector

# Bounds on effort, chosen by judgement.
_MOST_UNDONE, _MOST_STEMS = 8, 3
"""So many known forms propose stems, and so many of those are tried with each class."""
_NEGLIGIBLE = 0.002
"""A class that is less likely than this share of the best one is no rival."""


class ClassFit(NamedTuple):
    estimate: Estimate
    """That of a combination which the grammar has."""
    combination: Combination
    stem: str
    made: CellForms
    """What the rules make of the stem, in lower case."""
    irregular: CellForms
    """The cells in which the word has other forms."""
    faults: tuple[int, int, int]
    """How many forms it misses, how many cells it cannot fill, and if it strays from the lemma."""


class ClassFitter:
    def __init__(self, inventory: ClassInventory, inflector: Inflector) -> None:
        self._inventory, self._inflector = inventory, inflector
        self._endings = cache(self._count_endings)

    def fits(self, lexeme: NewLexeme) -> list[ClassFit]:
        """Those that fit best and differ in some form, the likeliest first."""
        found: list[ClassFit] = []
        for estimate in self._inventory.estimates(lexeme.word, has_forms=bool(lexeme.forms)):
            is_solved = found and not any(found[0].faults)
            if is_solved and estimate.likelihood < _NEGLIGIBLE * found[0].estimate.likelihood:
                break
            for fit in self._fits_of(lexeme, estimate, estimate.combination):
                if not found or fit.faults < found[0].faults:
                    found = [fit]
                elif fit.faults == found[0].faults and all(fit.made != f.made for f in found):
                    found.append(fit)
        while found and found[0].irregular and (better := self._improved(lexeme, found[0])):
            found = [better]
        return [self._with_partners(lexeme, fit) for fit in found[:1]] + found[1:]

    def _with_partners(self, lexeme: NewLexeme, fit: ClassFit) -> ClassFit:
        """A rule serves all its cells or none, so cells with the same ending are listed too."""
        derivations = self._inflector.derivations(self._inventory.instance(fit.combination))
        irregular, waiting = dict(fit.irregular), list(fit.irregular)
        for cell in waiting:
            words = tuple(filterfalse(is_phrase, irregular[cell]))
            for other in (c for _, cells in derivations if cell in cells for c in cells):
                if other in fit.made and other not in irregular:
                    made = tuple(cased_like(lexeme.word.text, form) for form in fit.made[other])
                    is_syncretic = words and fit.made[other] == fit.made.get(cell)
                    irregular[other] = lexeme.forms.get(other, words if is_syncretic else made)
                    waiting.append(other)
        return fit._replace(irregular=irregular)

    def _improved(self, lexeme: NewLexeme, fit: ClassFit) -> ClassFit | None:
        """A word may be the first to have two changes together, or one in its class."""
        others = (
            other
            for combination in self._inventory.neighbours(fit.combination)
            if self._inventory.allows(lexeme.word, combination)
            for other in self._fits_of(lexeme, fit.estimate, combination)
            if other.faults < fit.faults
            # The endings of a class that never has a change take both the stems.
            if all(len(other.made.get(cell, ())) == len(own) for cell, own in fit.made.items())
        )
        return min(others, key=lambda other: other.faults, default=None)

    def _fits_of(
        self, lexeme: NewLexeme, estimate: Estimate, combination: Combination
    ) -> Iterator[ClassFit]:
        inventory, lemma, plain = self._inventory, lexeme.word.text, self._inventory.plain
        instance = inventory.instance(combination)
        cited = inventory.citation_cell(estimate.combination)
        analogous = inventory.stem_by_analogy(estimate.combination, lemma)
        words = [(c, f) for c, forms in lexeme.forms.items() for f in forms if not is_phrase(f)]
        words = words[:: len(words) // _MOST_UNDONE + 1]
        votes = Counter(s for c, f in words for s in self._inflector.stems(instance, c, folded(f)))
        stems = [stem for stem, _ in votes.most_common(_MOST_STEMS)] + [analogous or ""]
        if lemma_cell := cited not in lexeme.forms and cited:
            stems += self._inflector.stems(instance, lemma_cell, folded(lemma))
        stems = [own for own in stems if own and not is_phrase(own)]
        if lexeme.forms and not stems:  # Forms can be listed for any stem.
            stems = ["".join(filterfalse(is_phrase, folded(lemma))) or "-"]
        for stem in dict.fromkeys(stems):
            forms = self._inflector.forms(instance, stem, is_regular=True)
            made = {cell: tuple(sorted(set(map(folded, own)))) for cell, own in forms.items()}
            irregular = {
                cell: own
                for cell, own in lexeme.forms.items()
                if not own
                or not {*map(folded, own)} <= {*made.get(cell, ())}
                # A class may have variants, but a change that fits in two places is no variant.
                or len(made[cell]) > max(len(own), self._endings(combination)[cell])
            }
            misses = len(
                {f for c in irregular for f in irregular[c] if not _is_made(f, made.get(c, ()))}
            )
            if lemma_cell and plain(lemma) not in map(plain, made.get(lemma_cell, ())):
                irregular[lemma_cell] = (lemma,)
                misses += 1
            gaps = len(self._endings(combination).keys() - made.keys() - lexeme.forms.keys())
            strays = not cited and plain(stem) != plain(analogous or "")
            yield ClassFit(estimate, combination, stem, made, irregular, (misses, gaps, strays))

    def _count_endings(self, combination: Combination) -> Counter[str]:
        derivations = self._inflector.derivations(self._inventory.instance(combination))
        endings = {(cell, rules[-1].affix) for rules, cells in derivations for cell in cells}
        return Counter(cell for cell, affix in endings if affix != NEVER)


def best_question(
    lexeme: NewLexeme, fits: Sequence[ClassFit], cells: Iterable[str]
) -> SettlingForm | None:
    """The cell in which two of the rivals, drawn by their likelihood, agree least often."""

    def answers(cell: str) -> dict[tuple[str, ...], float]:
        weights: dict[tuple[str, ...], float] = {}
        for fit in fits:
            forms = fit.made.get(cell, ())
            weights[forms] = weights.get(forms, 0) + fit.estimate.likelihood
        return weights

    unknown = (
        c for c in cells if c in fits[0].made and c not in {*lexeme.forms, *fits[0].irregular}
    )
    telling = {cell: own for cell in unknown if len(own := answers(cell)) > 1}
    if not telling:
        return None
    cell = min(telling, key=lambda own: round(sum(w * w for w in telling[own].values()), 12))
    return SettlingForm(cell, tuple(shown(lexeme, forms) for forms in telling[cell]))


def shown(lexeme: NewLexeme, forms: Sequence[str]) -> str:
    return "/".join(cased_like(lexeme.word.text, form) for form in forms) or "no form"


def _is_made(form: str, made: Sequence[str]) -> bool:
    """No rule makes a phrase, but one of its words may show the class."""
    return not {*folded(form).split()}.isdisjoint(made) or (is_phrase(form) and not made)
