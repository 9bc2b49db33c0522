"""The types with which rules make words of stems.

A stem that is to change says where it cannot be used as it is: `e-to-ie` has `STEM-2 -`. Its rule
makes the changed stem, with `STEM-2 +`, and each ending says which of the two it takes. So an
alternation is stated once, however many classes have it.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence

from typeind.core import ARGS, FIRST, LEMMA, PARADIGM, REST, Description, Tag, nest
from typeind.induction.editing import OF_VALUE, DraftEditor
from typeind.induction.inflection.lexemes import STEM, Lexemes
from typeind.induction.inflection.remarks import environment_in_words
from typeind.induction.inflection.vocabulary import (
    CELL,
    DAUGHTER,
    IRREGULAR,
    IRREGULAR_RULE,
    MISSING,
    OF_STATUS,
    REGULAR,
    value_name,
)
from typeind.induction.types_file import GEOMETRY
from typeind.morphology import (
    DEFECTIVE,
    VOWEL,
    Bundle,
    Ending,
    Environment,
    InflectionClass,
    in_order,
)

_STATUSES = {
    REGULAR: "The rules make its forms.",
    IRREGULAR: "Its forms are in irregs.tab.",
    DEFECTIVE: "It has no form.",
    MISSING: "No form of one word is known.",
}
_MOST_FEATURES = 200
"""ACE crashes on a type with some 250 features, so a larger paradigm is cut into parts."""


class RuleTypes:
    def __init__(
        self,
        editor: DraftEditor,
        lexemes: Lexemes,
        endings: Mapping[InflectionClass, Sequence[Ending]],
    ) -> None:
        self._editor, self._lexemes = editor, lexemes
        every = [ending for own in endings.values() for ending in own]
        self._sorts: dict[str, str] = {}
        self._disjunctions: dict[frozenset[str], str] = {}
        for fixed in (PARADIGM, ARGS):  # Before a cell can take these names.
            editor.new_feature(fixed)
        editor.heading = "Inflection classes"
        self._add_classes(every)
        editor.heading = "Changes of the stem"
        self._add_changes()
        editor.heading = "Cells"
        self._add_cells([*lexemes.bundles.values(), *(ending.bundle for ending in every)])
        self._add_paradigm()
        editor.heading = GEOMETRY
        self._add_signs()
        editor.heading = "Words and rules"
        self._add_rules(has_circumfixes=any(all(ending.exponent) for ending in every))

    def one_of(self, atoms: Iterable[str]) -> str:
        """The type above just these atoms of the lexicon."""
        return self._disjunctions[frozenset(map(self._editor.atom, atoms))]

    def cell(self, bundle: Bundle) -> Description:
        """A feature that may have any value goes unsaid."""
        values = ((f, self._cell_values[f][own]) for f, own in bundle.items())
        said: Description = [
            (self._cell_features[f], [value]) for f, value in values if value != self._cell_sorts[f]
        ]
        return [(self.cell_feature, said)] if said else []

    def _sort_of(self, feature: str, name: str, atoms: Sequence[str]) -> None:
        if feature in self._editor.draft.signature.lexical_features:
            sort = self._sorts[feature] = self._editor.new_type(name)
            for atom in atoms:
                self._editor.define(self._editor.atom(atom), [sort])

    def _add_classes(self, endings: Sequence[Ending]) -> None:
        lexemes, editor = self._lexemes, self._editor
        values, classes = lexemes.values, lexemes.inflection.classes
        sets = [own for class_ in classes for own in class_.sets if own in values]
        harmonies = sorted({word.harmony for word in lexemes.words} - {""})
        classless = [None] * any(not word.class_ for word in lexemes.words)
        self._sort_of(
            lexemes.class_feature, "inflection-class", [values[c] for c in (*classes, *classless)]
        )
        for feature, name, atoms, used in (
            (lexemes.subclass_feature, "subclass", sets, [e.sets for e in endings]),
            (lexemes.harmony_feature, "harmony", harmonies, [sorted(e.harmonies) for e in endings]),
        ):
            if atoms:
                self._sort_of(feature, name, [values[own] for own in atoms])
                whole = [tuple(class_.sets) for class_ in classes]
                named = (
                    [editor.atom(values[v]) for v in own]
                    for own in used
                    if own[1:] and own not in whole
                )
                wanted = {frozenset(own): _either(own) for own in named}
                self._disjunctions |= editor.disjunctions(self._sorts[feature], wanted)

    def _add_changes(self) -> None:
        lexemes, editor = self._lexemes, self._editor
        self.zones: dict[Environment, str] = {}
        """For each place where some alternation holds, the feature that is true there."""
        if not lexemes.slots:
            return
        truth = editor.new_type("bool", or_else="ean")
        self.yes, self.no = (editor.new_type(sign, [truth], or_else="stem") for sign in "+-")
        for alternation in lexemes.slots:
            if (own := alternation.environment) not in self.zones:
                self.zones[own] = editor.new_feature(self._zone_name(own))
        remark = "Each feature tells whether a stem is for some cells, or for some endings."
        zones: Description = [(feature, [truth]) for feature in self.zones.values()]
        sort = editor.new_type("stem-change", (), zones, remark)
        editor.draft.remarks[sort] += [
            f"{feature}: {environment_in_words(own, lexemes)}"
            for own, feature in self.zones.items()
        ]
        self._sorts |= dict.fromkeys(lexemes.slot_features, sort)
        self.changed = editor.new_type("changed", [sort], remark="A rule has made the change.")
        self.pending = editor.new_type("not-yet-changed", [sort])
        if lexemes.unchanged in editor.draft.signature.spelling.atoms:
            editor.define(editor.atom(lexemes.unchanged), [self.pending])
        for alternation in lexemes.slots:
            barred: Description = [(self.zones[alternation.environment], [self.no])]
            editor.define(editor.atom(lexemes.values[alternation]), [self.pending], barred)

    def _zone_name(self, environment: Environment) -> str:
        if environment.cells:
            return f"STEM-{2 + sum(bool(own.cells) for own in self.zones)}"
        letters = ("VOWEL" if own == VOWEL else own or "END" for own in sorted(environment.letters))
        return "BEFORE-" + "-".join(letters)

    def _add_cells(self, bundles: Sequence[Bundle]) -> None:
        editor = self._editor
        self._cell_features: dict[str, str] = {}
        self._cell_sorts: dict[str, str] = {}
        self._cell_values: dict[str, dict[frozenset[str], str]] = {}
        for name in dict.fromkeys(f for bundle in sorted(bundles, key=len)[::-1] for f in bundle):
            self._cell_features[name] = editor.new_feature(name)
            sort = self._cell_sorts[name] = editor.new_type(name, or_else="-value")
            sets = list(dict.fromkeys(bundle[name] for bundle in bundles if name in bundle))
            values = in_order(name, frozenset().union(*sets))
            atoms = {value: editor.new_type(value, [sort], or_else=OF_VALUE) for value in values}
            named = {frozenset(map(atoms.__getitem__, s)): value_name(name, s) for s in sets}
            types = editor.disjunctions(sort, named)
            self._cell_values[name] = {s: types[frozenset(map(atoms.__getitem__, s))] for s in sets}
        features: Description = [(self._cell_features[f], [s]) for f, s in self._cell_sorts.items()]
        self._cell = editor.new_type("cell", (), features)
        self.cell_feature = editor.new_feature(CELL)

    def _add_paradigm(self) -> None:
        editor, cells = self._editor, self._lexemes.inflection.cells
        self._status = editor.new_type("cell-status", remark="What an entry can say of a cell.")
        self.statuses = {
            name: editor.new_type(name, [self._status], None, remark, OF_STATUS)
            for name, remark in _STATUSES.items()
        }
        self.cells = {cell: editor.new_feature(cell) for cell in cells}
        statuses: Description = [(feature, [self._status]) for feature in self.cells.values()]
        self._parts: dict[str, tuple[str, ...]] = dict.fromkeys(cells, ())
        if len(cells) > _MOST_FEATURES:
            parts: Description = []
            for start in range(0, len(cells), _MOST_FEATURES):
                own = slice(start, start + _MOST_FEATURES)
                feature = editor.new_feature(f"PART-{len(parts) + 1}")
                parts.append((feature, [editor.new_type(f"paradigm-{feature}", (), statuses[own])]))
                self._parts |= dict.fromkeys(cells[own], (feature,))
            statuses = parts
        remark = "An entry mentions only the cells that are not regular."
        self.paradigm = editor.new_type("paradigm", (), statuses, remark)

    def with_statuses(self, statuses: Iterable[tuple[str, str]]) -> Description:
        """A paradigm with these cells and their statuses."""
        paths = (((*self._parts[cell], self.cells[cell]), status) for cell, status in statuses)
        return [term for path, status in paths for term in nest(path, [self._status_type(status)])]

    def _status_type(self, name: str) -> str:
        """The numbered ones are made when they are needed."""
        if name not in self.statuses:
            self._editor.heading = "Cells"
            self.statuses[name] = self._editor.new_type(name, [self._status])
        return self.statuses[name]

    def _add_signs(self) -> None:
        editor, lexemes = self._editor, self._lexemes
        known = editor.draft.signature.lexical_features
        self._passed_up = [f for f in (LEMMA, *lexemes.own_features) if f in known]
        self._of_stems = [f for f in known if f in self._sorts]
        sign = editor.new_type("sign", (), editor.raised([STEM, *self._passed_up], {}))
        of_stems: Description = [
            *editor.raised(self._of_stems, self._sorts),
            (PARADIGM, [self.paradigm]),
        ]
        self.sign, self.stem = sign, editor.new_type("stem", [sign], of_stems)

    def _add_rules(self, *, has_circumfixes: bool) -> None:
        editor, sign, stem = self._editor, self.sign, self.stem
        slots = self._lexemes.slot_features
        cell: Description = [(self.cell_feature, [self._cell])]
        if has_circumfixes:
            inflected = editor.new_type("inflected", [sign], cell)
            self.word = editor.new_type("word", [inflected])
        else:
            self.word = editor.new_type("word", [sign], cell)
        self.daughter = editor.new_feature(DAUGHTER)
        tag = Tag("dtr")
        arguments: Description = [(FIRST, [tag]), (REST, [editor.settings.null])]
        structure: Description = [(self.daughter, [tag, sign]), (ARGS, arguments)]
        rule = editor.new_type("lexical-rule", [sign], [*structure, *self.shared(self._passed_up)])
        of_stem: Description = [(self.daughter, [stem])]
        self.ending_rule = editor.new_type("ending-rule", [rule, self.word], of_stem)
        unchanged: Description = [(self.daughter, [(slot, [self.pending]) for slot in slots])]
        self.irregular_rule = editor.new_type(
            IRREGULAR_RULE, [self.ending_rule], unchanged if slots else None
        )
        self._add_stem_rules(rule, of_stem)
        if has_circumfixes:
            self._add_circumfix_rules(rule, of_stem, inflected)

    def _add_stem_rules(self, rule: str, of_stem: Description) -> None:
        editor, stem, slots = self._editor, self.stem, self._lexemes.slot_features
        self.slot_rules: dict[str, str] = {}
        if slots:
            kept = [f for f in (*self._of_stems, PARADIGM) if f not in slots]
            stem_rule = editor.new_type("stem-rule", [rule, stem], [*of_stem, *self.shared(kept)])
        for position, slot in enumerate(slots):
            others = self.shared([own for own in slots if own != slot])
            later: Description = [(own, [self.pending]) for own in slots[position + 1 :]]
            description: Description = [(slot, [self.changed]), *others, *later]
            self.slot_rules[slot] = editor.new_type(f"{slot}-rule", [stem_rule], description)

    def _add_circumfix_rules(self, rule: str, of_stem: Description, inflected: str) -> None:
        editor = self._editor
        self.prefix = editor.new_feature("PREFIX")
        remark = "A form that has its suffix, and still lacks its prefix."
        lacking: Description = [(self.prefix, [editor.settings.string])]
        half = editor.new_type("half-word", [inflected], lacking, remark)
        self.suffix_rule = editor.new_type("first-half-rule", [rule, half], of_stem)
        description: Description = [(self.daughter, [half]), *self.shared([self.cell_feature])]
        self.prefix_rule = editor.new_type("prefix-rule", [rule, self.word], description)

    def shared(self, features: Sequence[str]) -> Description:
        """Mother and daughter have the same values."""
        tags: Description = [(feature, [Tag.numbered(feature)]) for feature in features]
        return [*tags, (self.daughter, [*tags])] if tags else []


def _either(atoms: Sequence[str]) -> str:
    """The name of the type above these atoms.

    >>> _either(["aı-harmony", "ou-harmony"]), _either(["regular-ir", "salir-like"])
    ('aı+ou-harmony', 'regular-ir+salir-like')
    """
    ending = "-" + atoms[-1].rpartition("-")[2]
    return "+".join([*(atom.removesuffix(ending) for atom in atoms[:-1]), atoms[-1]])
