"""Analyse paradigms into stems, classes of endings, alternations and exceptions.

The steps before only propose. Here each form is made again from its parts, and whatever comes out
otherwise is listed on its word, so that nothing is lost and nothing is added.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import filterfalse
from statistics import mode

from typeind.core import MOST_AFFIXES, Affix, cased_like, folded, grouped, tracked, uncapitalised
from typeind.morphology.alternations import StemAlternation, find_alternations
from typeind.morphology.citation import citation_cell, lemma_as_form, single_words
from typeind.morphology.classes import (
    EndingSet,
    InflectionClass,
    group_sets,
    harmonic_sets,
    model_word,
    name_classes,
)
from typeind.morphology.harmony import Harmony, SegmentedWord
from typeind.morphology.letters import letter_sets
from typeind.morphology.segmentation import best_set, segment
from typeind.morphology.stems import Endings, Exponent, Fit, Forms
from typeind.morphology.templates import StemTemplates

_NO_LETTER = re.compile(r'[\s"\\;()*!?#|%\x00-\x1f\U00010000-\U0010ffff]')


@dataclass(eq=False)
class InflectedWord:
    lemma: str
    part_of_speech: str
    forms: Forms
    """As given. A defective cell has none, and one of which nothing is known is absent."""
    stem: str = ""
    class_: InflectionClass | None = None
    ending_set: EndingSet | None = None
    harmony: str = ""
    alternations: list[StemAlternation] = field(default_factory=list)
    """In the order in which they apply."""
    regular: set[str] = field(default_factory=set)
    """The cells in which every form that the rules make is right."""
    listed: dict[str, list[str]] = field(default_factory=dict)
    """The forms of one word that the rules do not make."""

    @property
    def endings(self) -> Endings:
        return self.ending_set.by_harmony[self.harmony] if self.ending_set else {}

    @property
    def phrases(self) -> dict[str, list[str]]:
        """The forms of several words."""
        found = ((cell, list(filter(is_phrase, own))) for cell, own in self.forms.items())
        return {cell: own for cell, own in found if own}

    def list_all(self, cell: str) -> None:
        """Take a cell out of the hands of the rules."""
        self.regular.discard(cell)
        self.listed[cell] = [form for form in self.forms[cell] if not is_phrase(form)]

    def has_changed_stem(self, alternation: StemAlternation, cell: str) -> bool:
        holds = alternation.environment.holds
        return cell in self.regular and holds(cell, self.endings[cell][0].suffix)


def is_phrase(form: str) -> bool:
    """Has it several words, or a sign that the engines' notations for affixes cannot hold?"""
    return _NO_LETTER.search(form) is not None


class Inflection:
    """The classes and alternations of a lexicon, for each part of speech.

    >>> verbs = {"amar": "amo amas", "cantar": "canto cantas", "tocar": "toco tocas"}
    >>> words = [
    ...     InflectedWord(inf, "v", {c: (f,) for c, f in zip("I12", [inf, *forms.split()])})
    ...     for inf, forms in verbs.items()
    ... ]
    >>> [class_.name for class_ in Inflection(words, "I12").classes], words[2].stem
    (['ar'], 'toc')
    """

    def __init__(self, words: Sequence[InflectedWord], cells: Sequence[str]) -> None:
        """Fills in the analysis of each word. `cells` has their order."""
        self.words, self.cells = words, cells
        self.templates = StemTemplates()
        self.classes: list[InflectionClass] = []
        self.alternations: list[StemAlternation] = []
        """In the order in which they apply: those inside the stem first."""
        self.citations: dict[str, str] = {}
        """For each part of speech, the cell that dictionaries give."""
        self._fits: dict[int, Fit] = {}
        self._forms: dict[int, Forms] = {}
        """As they were segmented."""
        # The order of the input must decide no tie and no sample.
        by_lemma = sorted(range(len(words)), key=lambda position: words[position].lemma)
        parts = grouped(by_lemma, lambda position: words[position].part_of_speech)
        sets = {part: self._segment(part, parts[part]) for part in sorted(parts)}
        self._classify(sets)
        forms = (form for word in words for own in word.forms.values() for form in own)
        self.letter_sets = letter_sets(map(folded, set("".join(filterfalse(is_phrase, forms)))))
        for part in sets:
            self._find_alternations([n for n in parts[part] if words[n].ending_set])
        self.alternations.sort(key=lambda own: (not own.change.tail, own.is_automatic))
        for alternation in self.alternations:
            for position in alternation.words:
                words[position].alternations.append(alternation)
        for word in tracked(words, "paradigms made again"):
            self._list_exceptions(word)
        self._name()

    def model(self, positions: Sequence[int]) -> InflectedWord:
        """The word that shows best how these inflect."""
        return self.words[model_word(positions, self._lemmas, self._flaws)]

    def affixes(self, exponent: Exponent) -> Iterator[Affix]:
        """The suffix and then the prefix, as far as there are any."""
        if exponent.suffix:
            yield Affix(False, (((), tuple(exponent.suffix)),))
        if exponent.prefix:
            yield Affix(True, self.templates.patterns(exponent.prefix))

    def _segment(self, part: str, positions: list[int]) -> list[tuple[Endings, list[int]]]:
        """The sets of endings with their words, the largest first."""
        words = [self.words[n] for n in positions]
        lemmas = [uncapitalised(word.lemma) for word in words]
        forms = [single_words(word.forms, lemma) for word, lemma in zip(words, lemmas, strict=True)]
        citation = citation_cell([word.forms for word in words], lemmas, self.cells)
        self.citations[part] = citation
        for word, own, lemma in zip(words, forms, lemmas, strict=True):
            if citation and citation not in word.forms and (cited := lemma_as_form(lemma, own)):
                own[citation] = (cited,)
        respelled = self.templates.respell(forms, lemmas)
        self._forms.update(zip(positions, respelled, strict=True))
        found = segment(respelled, citation)
        members: dict[int, list[int]] = {}
        for position, number, fit in zip(positions, found.set_of, found.fits, strict=True):
            word = self.words[position]
            if fit.stem and not is_phrase(fit.stem):
                self._set_stem(position, fit)
                members.setdefault(number, []).append(position)
            else:
                word.stem = _NO_LETTER.sub("-", word.lemma) or "-"
        largest_first = sorted(members, key=lambda n: (-len(members[n]), n))
        return [(found.sets[n], members[n]) for n in largest_first]

    def _set_stem(self, position: int, fit: Fit) -> None:
        word, self._fits[position] = self.words[position], fit
        initials = [f[:1] for own in word.forms.values() for f in own if not is_phrase(f)]
        capitals = sorted(filter(str.isupper, initials))
        is_capitalised = 2 * len(capitals) > len(initials)
        word.stem = cased_like(mode(capitals), fit.stem) if is_capitalised else fit.stem

    def _classify(self, sets: Mapping[str, list[tuple[Endings, list[int]]]]) -> None:
        segmented = {
            n: SegmentedWord(part, self._fits[n].stem, self._forms[n], endings)
            for part in sets
            for endings, positions in sets[part]
            for n in positions
        }
        harmony = Harmony(list(segmented.values()), self.citations)
        for position in segmented if harmony.values else ():
            self.words[position].harmony = harmony.value_of(segmented[position])
        for part in sets:
            if harmony.values:
                own = self._under_harmony(sets[part], harmony, part)
            else:
                own = [EndingSet({"": endings}, words) for endings, words in sets[part]]
            self.classes += group_sets(own, part, self.citations[part])
        for class_ in self.classes:
            for ending_set in class_.sets:
                for word in map(self.words.__getitem__, ending_set.words):
                    word.class_, word.ending_set = class_, ending_set

    def _under_harmony(
        self, sets: list[tuple[Endings, list[int]]], harmony: Harmony, part: str
    ) -> list[EndingSet]:
        """Each word takes the set that fits it best under its own harmony.

        So *kutu-yu* is regular beside *oda-yı* and *okul-u*, though no other word has *-yu*.
        """
        valued = [(e, mode(sorted(self.words[n].harmony for n in own)), own) for e, own in sets]
        found = harmonic_sets(valued, partial(harmony.variant, part), harmony.values)
        homes = {position: own for own in found for position in own.words}
        for own in found:
            own.words = []
        for _, usual, positions in valued:
            for position in positions:
                word, home = self.words[position], homes[position]
                rivals = sorted(found, key=lambda own: own is not home)
                options = [(own, word.harmony) for own in rivals if word.harmony in own.by_harmony]
                options.append((home, usual))
                endings = [own.by_harmony[value] for own, value in options]
                number, fit = best_set(self._forms[position], endings, self.citations[part])
                home, word.harmony = options[number]
                home.words.append(position)
                if fit.stem and not is_phrase(fit.stem):
                    self._set_stem(position, fit)
        return [own for own in found if own.words]

    def _find_alternations(self, positions: list[int]) -> None:
        fits, words = [self._fits[n] for n in positions], [self.words[n] for n in positions]
        endings, classes = [word.endings for word in words], [word.class_ for word in words]
        for alternation in find_alternations(fits, endings, classes):
            alternation.words = sorted(positions[n] for n in alternation.words)
            self.alternations.append(alternation)

    def _list_exceptions(self, word: InflectedWord) -> None:
        endings, stem = word.endings, uncapitalised(word.stem)
        shapes: dict[tuple[StemAlternation, ...], list[str]] = {(): [stem]}
        for cell, given in word.forms.items():
            made: set[str] = set()
            exponents = endings.get(cell, ())
            following = exponents[0].suffix if exponents else ""
            active = tuple(a for a in word.alternations if a.environment.holds(cell, following))
            if active not in shapes:
                # The rules for a prefix and a suffix may follow, and a word has only so many.
                is_short = len(active) + len(Exponent._fields) <= MOST_AFFIXES
                shapes[active] = self._applied([a.affix for a in active], stem) if is_short else []
            for exponent in exponents:
                for shape in shapes[active]:
                    if exponent.prefix:
                        made.update(self._applied(list(self.affixes(exponent)), shape))
                    else:
                        made.add(shape + exponent.suffix)
            if stem != word.stem:
                made = {cased_like(word.stem, form) for form in made}
            if is_regular := bool(made) and made.issubset(given) and not any(map(is_phrase, made)):
                word.regular.add(cell)
            if rest := [f for f in given if not (is_regular and f in made) and not is_phrase(f)]:
                word.listed[cell] = rest

    def _applied(self, affixes: Sequence[Affix], stem: str) -> list[str]:
        forms = [stem]
        for affix in affixes:
            forms = [new for form in forms for new in affix.apply(form, self.letter_sets)]
        return forms

    def _name(self) -> None:
        self._lemmas = [word.lemma for word in self.words]
        self._flaws = [len(word.alternations) - len(word.regular) for word in self.words]
        stems = [word.stem for word in self.words]
        for part, citation in self.citations.items():
            classes = [own for own in self.classes if own.part_of_speech == part]
            name_classes(classes, citation, self._lemmas, stems, self._flaws)
