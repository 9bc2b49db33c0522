"""Write the rules, the irregular forms and the root, and say in each entry what is not regular."""

from __future__ import annotations

from collections.abc import Sequence

from typeind.core import (
    PARADIGM,
    Affix,
    Description,
    Writer,
    cased_like,
    comment,
    folded,
    grouped,
    letter_set_line,
    literal,
)
from typeind.induction.editing import DraftEditor, RuleFile
from typeind.induction.inflection.lexemes import STEM, Lexemes
from typeind.induction.inflection.remarks import add_remarks, cells_in_words, environment_in_words
from typeind.induction.inflection.rule_types import RuleTypes
from typeind.induction.inflection.vocabulary import (
    IRREGULAR,
    MISSING,
    REGULAR,
    irregular_rule_name,
    irregular_status,
    value_name,
)
from typeind.induction.types.draft import Draft
from typeind.morphology import (
    DEFECTIVE,
    Ending,
    InflectedWord,
    InflectionClass,
    bundle_order,
    endings_of,
)
from typeind.parsing import AFFIX, CAPITALS, EXACT_STEM, LEMMA_CELL, PHRASES_FILE, PHRASES_HEADER
from typeind.tdl import AFFIX_RULES_FILE, IRREGULAR_FILE, ROOT, ROOTS_FILE, tab_separated

NEVER = Affix(False, ((("#",), ("#",)),))
"""The engines give irregular forms only to rules that have an affix, so these get a useless one."""
_LEAST_GAP = 3
"""Words that lack the same few cells just say so; for more, they share a type. By judgement."""


class InflectionRules:
    def __init__(self, draft: Draft, lexemes: Lexemes) -> None:
        """Adds to the draft what the rules need."""
        self._lexemes, self._editor = lexemes, DraftEditor(draft)
        self._ids = draft.signature.spelling.ids
        self._cell_ranks = {cell: rank for rank, cell in enumerate(lexemes.inflection.cells)}
        words = lexemes.words
        self._endings = {
            class_: endings_of(class_, [words[n] for n in class_.words], lexemes.bundles)
            for class_ in lexemes.inflection.classes
        }
        self._types = RuleTypes(self._editor, lexemes, self._endings)
        self._rules, self._roots = RuleFile(), RuleFile()
        self._roots.add(ROOT, [self._types.word])
        self._add_letter_sets()
        self._add_stem_rules()
        self._prefixes: dict[str, None] = {}
        for class_, endings in self._endings.items():
            self._add_endings(class_, endings)
        self._add_prefix_rules()
        self._statuses: list[dict[str, str]] = [{} for _ in words]
        self._settle_homographs()
        self._irregular = self._add_irregular_rules()
        self._reachable: dict[object, set[str]] = {}
        self._state_cells()
        add_remarks(draft, lexemes)
        self._editor.finish(self._types.stem)

    @property
    def respelled(self) -> list[tuple[str, str, str]]:
        """Rows for the table of respelled names."""
        cells, citation = self._types.cells, self._lexemes.citation_cell
        rows = [("feature", name, cell) for cell, name in cells.items() if name != cell]
        rows += [(LEMMA_CELL, cells[citation], citation)] if citation else []
        rows += [(AFFIX, rule, str(own)) for rule, own in self._rules.with_capitals.items()]
        for id_, word in zip(self._ids, self._lexemes.words, strict=True):
            if word.stem != cased_like(word.lemma, folded(word.stem)):
                rows.append((EXACT_STEM, id_, word.stem))
            for cell, forms in word.listed.items():
                rows += [
                    (CAPITALS, f"{id_} {cells[cell]} {folded(form)}", form)
                    for form in forms
                    if form != cased_like(word.stem, folded(form))
                ]
        return [*self._lexemes.respelled, *rows]

    def files(self, writer: Writer) -> dict[str, str]:
        files = {AFFIX_RULES_FILE: self._rules.text(writer), ROOTS_FILE: self._roots.text(writer)}
        if self._irregular:
            files[IRREGULAR_FILE] = "\n".join(['"', *self._irregular, '"', ""])
        phrases = [
            (id_, self._types.cells[cell], form)
            for id_, word in zip(self._ids, self._lexemes.words, strict=True)
            for cell, forms in word.phrases.items()
            for form in forms
        ]
        if phrases:
            files[PHRASES_FILE] = tab_separated([PHRASES_HEADER, *phrases])
        return files

    def _heading(self, title: str) -> None:
        self._rules.add_text(f";;{comment(title)}")

    def _add_letter_sets(self) -> None:
        inflection = self._lexemes.inflection
        exponents = {ending.exponent for own in self._endings.values() for ending in own}
        affixes = [affix for exponent in exponents for affix in inflection.affixes(exponent)]
        affixes += [alternation.affix for alternation in inflection.alternations]
        if names := sorted({name for affix in affixes for name in affix.letter_sets}):
            remark = "Consonants and vowels. A name stands for one letter throughout a pattern."
            lines = (letter_set_line(name, inflection.letter_sets[name]) for name in names)
            self._rules.add_text("\n".join([comment(remark), *lines]))

    def _add_stem_rules(self) -> None:
        lexemes, types = self._lexemes, self._types
        if lexemes.slots:
            self._heading("Changes of the stem, which come before the endings")
        for alternation, slot in lexemes.slots.items():
            value = self._editor.atom(lexemes.values[alternation])
            where = environment_in_words(alternation.environment, lexemes)
            description: Description = [
                types.slot_rules[slot],
                (slot, [(types.zones[alternation.environment], [types.yes])]),
                (types.daughter, [(slot, [value])]),
            ]
            remark = f"{alternation.in_words} {where}"
            self._rules.add(f"{value}_irule", description, alternation.affix, remark)

    def _add_endings(self, class_: InflectionClass, endings: Sequence[Ending]) -> None:
        lexemes, types, values = self._lexemes, self._types, self._lexemes.values
        model = lexemes.inflection.model(class_.sets[0].words)
        name = self._editor.atom(values[class_]).removesuffix("-class")
        self._heading(f"Endings of the class {name}, as in {model.lemma}")
        alternations = (own for n in class_.words for own in lexemes.words[n].alternations)
        places = dict.fromkeys((lexemes.slots[own], own.environment) for own in alternations)
        places = dict.fromkeys(sorted(places, key=lambda p: (p[0], types.zones[p[1]])))
        for ending in sorted(endings, key=lambda own: bundle_order(own.bundle)):
            daughter: Description = [(lexemes.class_feature, [self._editor.atom(values[class_])])]
            tags = [value_name(f, own) for f, own in ending.bundle.items()]
            tags = [name, *(tag for tag in tags if not tag.startswith("no-"))]
            if len(ending.sets) < len(class_.sets):
                subclass = types.one_of(values[own] for own in ending.sets)
                daughter.append((lexemes.subclass_feature, [subclass]))
            if ending.harmonies:
                harmony = types.one_of(values[own] for own in ending.harmonies)
                daughter.append((lexemes.harmony_feature, [harmony]))
            if len(daughter) > 1 or len(model.endings.get(ending.cells[0], ())) > 1:
                tags.append(ending.exponent.suffix or "zero")
            for slot, environment in places:
                holds = types.yes if environment in ending.environments else types.no
                daughter.append((slot, [(types.zones[environment], [holds])]))
            daughter.append((PARADIGM, types.with_statuses((c, REGULAR) for c in ending.cells)))
            self._add_ending("-".join(tags), ending, daughter)

    def _add_ending(self, name: str, ending: Ending, daughter: Description) -> None:
        types, inflection = self._types, self._lexemes.inflection
        affix = next(inflection.affixes(ending.exponent), None)
        description = [types.ending_rule, *types.cell(ending.bundle), (types.daughter, daughter)]
        if all(ending.exponent):
            self._prefixes[ending.exponent.prefix] = None
            shown = literal(inflection.templates.shown(ending.exponent.prefix))
            description[:1] = [types.suffix_rule, (types.prefix, [shown])]
        elif not affix:
            description += types.shared([STEM])
        self._rules.add(f"{name}_irule", description, affix)

    def _add_prefix_rules(self) -> None:
        types, templates = self._types, self._lexemes.inflection.templates
        if self._prefixes:
            self._heading("Prefixes that go with a suffix")
        for prefix in self._prefixes:
            shown = templates.shown(prefix)
            awaited: Description = [(types.prefix, [literal(shown)])]
            description: Description = [types.prefix_rule, (types.daughter, awaited)]
            self._rules.add(
                f"{shown}-prefix_irule", description, Affix(True, templates.patterns(prefix))
            )

    def _settle_homographs(self) -> None:
        """A form is listed for a stem, so each word with that stem must say if it has it."""
        words = self._lexemes.words
        for positions in grouped(range(len(words)), lambda n: folded(words[n].stem)).values():
            for cell in {cell for position in positions for cell in words[position].listed}:
                kinds = {tuple(words[position].listed.get(cell, ())) for position in positions}
                if len(kinds - {()}) > 1:
                    for position in positions:
                        if cell in words[position].listed:
                            words[position].list_all(cell)
                numbers: dict[tuple[str, ...], int] = {}
                for position in positions:
                    word, statuses = words[position], self._statuses[position]
                    if cell not in word.listed:
                        statuses[cell] = REGULAR if cell in word.regular else MISSING
                    elif cell not in word.regular:
                        number = numbers.setdefault(tuple(word.listed[cell]), len(numbers) + 1)
                        statuses[cell] = irregular_status(number)

    def _add_irregular_rules(self) -> list[str]:
        """Returns the lines of the table of irregular forms."""
        lexemes, types = self._lexemes, self._types
        rules: dict[tuple[str, str], str] = {}
        lines: dict[str, None] = {}
        for word, statuses in zip(lexemes.words, self._statuses, strict=True):
            for cell in sorted(word.listed, key=self._cell_ranks.__getitem__):
                status = statuses.get(cell, IRREGULAR)
                if not rules:
                    self._heading("Rules for the forms in irregs.tab; their own affix fits no stem")
                if (status, cell) not in rules:
                    listed: Description = [(PARADIGM, types.with_statuses([(cell, status)]))]
                    bundle = types.cell(lexemes.bundles[cell])
                    description = [types.irregular_rule, *bundle, (types.daughter, listed)]
                    name = irregular_rule_name(status, types.cells[cell])
                    rules[status, cell] = self._rules.add(name, description, NEVER)
                rule = rules[status, cell]
                lines |= dict.fromkeys(
                    f"{folded(form)} {rule} {folded(word.stem)}" for form in word.listed[cell]
                )
        return list(lines)

    def _state_cells(self) -> None:
        lexemes, editor = self._lexemes, self._editor
        gaps = [self._gaps(word) for word in lexemes.words]
        having = grouped(range(len(gaps)), gaps.__getitem__)
        editor.heading = "Incomplete paradigms"
        gap_types = {
            own: self._gap_type(own, having[own])
            for own in sorted(having, key=lambda own: (-len(having[own]), own))
            if len(having[own]) > 1 and len(own) >= _LEAST_GAP
        }
        for position, (own, statuses) in enumerate(zip(gaps, self._statuses, strict=True)):
            lacking = dict(own)
            said = [(cell, status) for cell, status in statuses.items() if cell not in lacking]
            typed: Description = [gap_types[own]] if own in gap_types else self._said(own)
            if paradigm := typed + self._said(said):
                editor.draft.further[position] = [(PARADIGM, paradigm)]

    def _gaps(self, word: InflectedWord) -> tuple[tuple[str, str], ...]:
        """The cells without a form of one word, as far as that does not go without saying."""
        reachable = self._cells_with_rules(word) if word.class_ else set()
        return tuple(
            (cell, MISSING if word.forms.get(cell, True) else DEFECTIVE)
            for cell in self._lexemes.inflection.cells
            if cell not in word.regular and cell not in word.listed
            if cell in reachable or not word.forms.get(cell, True)
        )

    def _cells_with_rules(self, word: InflectedWord) -> set[str]:
        key = word.ending_set, word.harmony
        if key not in self._reachable:
            endings = self._endings[word.class_] if word.class_ else []
            self._reachable[key] = {c for own in endings if own.is_for(word) for c in own.cells}
        return self._reachable[key]

    def _gap_type(self, gaps: Sequence[tuple[str, str]], positions: Sequence[int]) -> str:
        model = self._lexemes.inflection.model(positions).lemma
        remark = f"As {model}, which has no word in {cells_in_words(dict(gaps), self._lexemes)}"
        parents = [self._types.paradigm]
        return self._editor.new_type(f"{model}-like-paradigm", parents, self._said(gaps), remark)

    def _said(self, statuses: Sequence[tuple[str, str]]) -> Description:
        return self._types.with_statuses(sorted(statuses, key=lambda own: self._cell_ranks[own[0]]))
