"""The lexicon of lexemes: each entry with its stem and what decides how it inflects."""

from __future__ import annotations

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from functools import cache
from typing import NamedTuple

from typeind.core import (
    ARGS,
    FIRST,
    LEMMA,
    PARADIGM,
    REST,
    Description,
    Entry,
    FieldRole,
    Lexicon,
    LexiconBuilder,
    Mark,
    PackedLexicon,
    Slot,
    Structure,
    describe,
    feature_name,
    folded,
    grouped,
    word_slots,
)
from typeind.formats import names_cell, pattern_forms
from typeind.induction.selection.context import GivenClass
from typeind.induction.terms.glossary import Glossary
from typeind.induction.terms.roles import Roles
from typeind.induction.terms.signs import POS
from typeind.morphology import (
    DEFECTIVE,
    EndingSet,
    Forms,
    InflectedWord,
    Inflection,
    InflectionClass,
    StemAlternation,
    bundle_order,
    bundles_of,
    kind_of_word,
    read_cell,
)
from typeind.tdl import BUILT_IN_TYPES, Namespace

STEM = "STEM"
CLASS_FEATURE, SUBCLASS_FEATURE, HARMONY_FEATURE = "CLASS", "SUBCLASS", "HARMONY"
SPELLING_FEATURE = "SPELLING-CHANGE"
CLASSES, HARMONY, ALTERNATIONS = "inflection classes", "vowel harmony", "stem alternations"
SPELLING = "spelling changes"
_MAIN = 0.6
"""A subclass with this share of its class's words is the regular one. By judgement."""


def has_paradigms(lexicon: Lexicon) -> bool:
    """Were its patterns made from word forms? Those that people write are values like others."""
    if not any(use.role is FieldRole.FORM for use in lexicon.reading.fields):
        return False
    labels = (label for shape in lexicon.shapes for label in shape.labels)
    return any(isinstance(label, str) and read_cell(label) for label in labels)


class EarlierAnalysis(NamedTuple):
    """What a grammar with inflection rules gives to be analysed anew."""

    words: list[tuple[str, Forms]]
    """Each entry's lemma and forms."""
    features: Collection[str]
    """Those that the analysis added."""
    citation_cell: str


class Lexemes:
    """The analysis of a lexicon's forms, the names of what it found, and the `lexicon` of stems."""

    def __init__(
        self, given: Lexicon, glossary: Glossary, earlier: EarlierAnalysis | None = None
    ) -> None:
        """The entries have patterns, or else what an `earlier` analysis gave them."""
        self._given, self._earlier = given, earlier
        self._rest = cache(self._without_forms)
        shapes = [self._rest(shape)[0] for shape in given.shapes]
        self._features = Namespace([STEM, LEMMA, PARADIGM, ARGS, FIRST, REST])
        self.respelled: list[tuple[str, str, str]] = []
        """Rows for the table of respelled names."""
        having = {feature for shape in shapes for feature in shape}
        self._renamed = {
            f: feature_name(self._features.claim_like(f, "-"))
            for f in given.feature_order
            if f in having
        }
        self.own_features = list(self._renamed.values())
        """Those that the input has beside its forms."""
        labels = {label for shape in shapes for label in shape.labels if isinstance(label, str)}
        self._atoms = Namespace([*labels, *BUILT_IN_TYPES])
        self.citation_cell = ""
        """The cell of the lemmas, if these stand in a column of their own that names one."""
        self.words = list(self._words(_parts_of_speech(shapes, glossary)))
        self.bundles = bundles_of(sorted({cell for word in self.words for cell in word.forms}))
        self._kind_of_word = kind_of_word(self.bundles.values()) or "class"
        cells = sorted(self.bundles, key=lambda cell: bundle_order(self.bundles[cell]))
        self.inflection = Inflection(self.words, cells)
        self._name_classes()
        self._name_alternations()
        self.lexicon = self._lexicon()

    def given_classes(self) -> Iterator[GivenClass]:
        """A class for each value of each dimension, and a leaf for each combination of them."""
        words, everyone = self.words, range(len(self.words))

        def given(
            positions: Sequence[int], dimension: str | None, name: str, *features: str
        ) -> GivenClass:
            term = f"{name}-{words[positions[0]].part_of_speech}".strip("-")
            return GivenClass(positions, dimension, term, features)

        for class_ in self.inflection.classes:
            if name := self._class_name(class_):
                yield given(class_.words, CLASSES, name, self.class_feature)
            for own in class_.sets:
                if not is_main(own, class_):
                    features = self.class_feature, self.subclass_feature
                    yield given(own.words, CLASSES, self._set_name(own, class_), *features)
        by_harmony = grouped(everyone, lambda n: (words[n].part_of_speech, words[n].harmony))
        for (_, harmony), positions in sorted(by_harmony.items()):
            if harmony:
                yield given(positions, HARMONY, self.values[harmony], self.harmony_feature)
        for alternation, slot in self.slots.items():
            dimension = SPELLING if self.is_spelling(alternation) else ALTERNATIONS
            yield given(alternation.words, dimension, self.values[alternation], slot)
        alike = grouped(
            everyone, lambda n: (words[n].ending_set, words[n].harmony, *words[n].alternations)
        )
        for positions in alike.values():
            word = words[positions[0]]
            if word.class_ and word.ending_set:
                changes = [self.values[own] for own in word.alternations]
                if not changes and self.slots:
                    changes = ["regular" if is_main(word.ending_set, word.class_) else "plain"]
                names = [*changes, word.harmony, self._set_name(word.ending_set, word.class_)]
                yield given(positions, None, "-".join(filter(None, names)), self.harmony_feature)

    def _class_name(self, class_: InflectionClass) -> str:
        """Empty if the class is all of a part of speech, and has no ending to go by."""
        part, is_by_model = class_.part_of_speech, class_.name.endswith("-like")
        if not part:
            return class_.name if is_by_model else f"{class_.name}-{self._kind_of_word}"
        is_alone = sum(own.part_of_speech == part for own in self.inflection.classes) == 1
        return "" if is_alone and is_by_model else class_.name

    def _set_name(self, own: EndingSet, class_: InflectionClass) -> str:
        if is_main(own, class_):
            return self._class_name(class_)
        if own.name.endswith("-like"):
            return f"basic-{own.name}" if own.name == self._class_name(class_) else own.name
        return f"{own.name}-{self._class_name(class_)}".strip("-")

    @staticmethod
    def is_spelling(alternation: StemAlternation) -> bool:
        """At the end of a word, a change that is automatic may yet be a case's only mark."""
        return alternation.is_automatic and "" not in alternation.environment.letters

    def _without_forms(self, shape: Structure) -> tuple[Structure, list[int]]:
        """What is left, and which of the entry's strings it has."""
        spelling = {shape.string_nodes[slot] for slot in word_slots(shape, self._given.orthography)}
        holder = (self._given.orthography or ("",))[0]
        labels = [
            None
            if node in spelling
            or path[:1] == (holder,)
            or (self._earlier and path and path[0] in self._earlier.features)
            or (isinstance(label, str) and (label == DEFECTIVE or read_cell(label)))
            else label
            for node, (path, label) in enumerate(zip(shape.paths(), shape.labels, strict=True))
        ]
        rest, old_nodes = shape.pruned(labels)
        return rest, [shape.string_nodes.index(old_nodes[node]) for node in rest.string_nodes]

    def _words(self, parts: dict[Structure, str]) -> Iterator[InflectedWord]:
        given = self._given
        if self._earlier:
            self.citation_cell = self._earlier.citation_cell
            for entry, (lemma, known) in zip(given, self._earlier.words, strict=True):
                yield InflectedWord(lemma, parts[self._rest(entry.shape)[0]], known)
            return
        fields = {use.role: use.field for use in given.reading.fields}
        has_keys = FieldRole.ID in fields and FieldRole.WORD in fields
        paradigms = pattern_forms(given)
        header = fields.get(FieldRole.WORD) or fields.get(FieldRole.ID, "")
        if names_cell(header) and all(feature_name(header) not in own.forms for own in paradigms):
            self.citation_cell = feature_name(header)
        for entry, paradigm in zip(given, paradigms, strict=True):
            lemma, forms = given.word(entry) if has_keys else entry.id, paradigm.forms
            if self.citation_cell:
                forms = {self.citation_cell: (given.word(entry),), **forms}
            yield InflectedWord(lemma, parts[self._rest(entry.shape)[0]], forms)

    def _feature(self, name: str) -> str:
        return self._features.claim_like(name, "-")

    def _atom(self, *proposals: str) -> str:
        free = next(filter(self._atoms.claim, proposals), None)
        return free or self._atoms.claim_like(proposals[0], "-")

    def _name_classes(self) -> None:
        inflection, feature, atom = self.inflection, self._feature, self._atom
        self.class_feature = feature(CLASS_FEATURE)
        self.subclass_feature = feature(SUBCLASS_FEATURE)
        self.harmony_feature = feature(HARMONY_FEATURE)
        self.values: dict[InflectionClass | EndingSet | StemAlternation | str | None, str] = {}
        """The atom for each class, subclass, alternation and harmony; under None, for no class."""
        for class_ in inflection.classes:
            of_part = f"{class_.name}-{class_.part_of_speech}-class"
            self.values[class_] = atom(f"{class_.name}-class", of_part)
            for own in class_.sets if len(class_.sets) > 1 else ():
                main = [f"regular-{class_.name}"] * is_main(own, class_)
                self.values[own] = atom(*main, own.name, f"{own.name}-{class_.name}")
        self.values[None] = atom("no-class")
        for harmony in sorted({word.harmony for word in self.words} - {""}):
            self.values[harmony] = atom(f"{harmony}-harmony")

    def _name_alternations(self) -> None:
        inflection, feature, atom = self.inflection, self._feature, self._atom
        self.unchanged = atom("none", "no-change")
        self.slots: dict[StemAlternation, str] = {}
        """The feature that holds each alternation. Two of one word are never in the same."""
        taken: dict[str, list[tuple[str, set[int]]]] = {}
        for alternation in inflection.alternations:
            kind = "INNER-CHANGE" if alternation.change.tail else "FINAL-CHANGE"
            kind = SPELLING_FEATURE if self.is_spelling(alternation) else kind
            slots = taken.setdefault(kind, [])
            # A later alternation of a word needs a later slot, since rules apply slot by slot.
            last = max(
                (n for n, (_, its) in enumerate(slots) if its & {*alternation.words}), default=-1
            )
            if last + 1 == len(slots):
                slots.append((feature(kind), set()))
            self.slots[alternation], having = slots[last + 1]
            having.update(alternation.words)
            model = inflection.model(alternation.words).lemma.lower()
            self.values[alternation] = atom(alternation.name, f"{alternation.name}-as-in-{model}")
        self.slot_features = [name for slots in taken.values() for name, _ in slots]

    def _lexicon(self) -> Lexicon:
        def description(form: tuple[Structure, tuple[tuple[str, str], ...]]) -> Description:
            rest, values = form
            strings = len(rest.string_nodes)
            own = ((self._renamed[t[0]], t[1]) for t in describe(rest) if isinstance(t, tuple))
            stem: Description = [(FIRST, [Slot(strings)]), (REST, [Mark.NULL])]
            atoms: Description = [(feature, [atom]) for feature, atom in values]
            return [(STEM, stem), (LEMMA, [Slot(strings + 1)]), *own, *atoms]

        builder = LexiconBuilder(description)
        for entry, word in zip(self._given, self.words, strict=True):
            values = {self.class_feature: self.values[word.class_]}
            if word.ending_set and word.ending_set in self.values:
                values[self.subclass_feature] = self.values[word.ending_set]
            if word.harmony:
                values[self.harmony_feature] = self.values[word.harmony]
            values |= dict.fromkeys(self.slot_features, self.unchanged)
            values |= {self.slots[own]: self.values[own] for own in word.alternations}
            rest, slots = self._rest(entry.shape)
            strings = [*(entry.strings[slot] for slot in slots), folded(word.stem), word.lemma]
            builder.add(entry.id, (rest, tuple(values.items())), strings)
        given = self._given
        spellings = {self._renamed.get(f, f): own for f, own in given.spellings.items()}
        self.respelled += [
            ("feature", new, given.spellings.get(f, f))
            for f, new in self._renamed.items()
            if new != f
        ]
        used = {f for shape in builder.shapes for _, f, _ in shape.all_arcs()}
        spellings = {f: own for f, own in spellings.items() if f in used}
        lexicon = builder.lexicon((STEM,), spellings, given.warnings)
        return replace(lexicon, reading=given.reading, lemma=LEMMA)


def is_main(own: EndingSet, class_: InflectionClass) -> bool:
    return len(own.words) >= _MAIN * len(class_.words)


def _parts_of_speech(shapes: Sequence[Structure], glossary: Glossary) -> dict[Structure, str]:
    entries = (Entry("", shape, ("",) * len(shape.string_nodes)) for shape in shapes)
    packed = PackedLexicon(Lexicon(tuple(entries)))
    properties = Roles(packed, glossary).properties
    return {s: own.get(POS, "") for s, own in zip(packed.shapes, properties, strict=True)}
