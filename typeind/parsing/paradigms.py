"""The word forms of a grammar that was induced from paradigms, made by its own rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from typing import NamedTuple, cast

from typeind.core import (
    PARADIGM,
    Definition,
    Grammar,
    Instance,
    Lexicon,
    Path,
    Workspace,
    cased_like,
    feature_name,
    folded,
    public,
    uncapitalised,
)
from typeind.errors import InputError, Place, UsageError
from typeind.formats import Paradigm, pattern_forms
from typeind.morphology import DEFECTIVE
from typeind.parsing.affixes import Affixes
from typeind.parsing.rules import GrammarRule, RuleSet
from typeind.parsing.signs import Sign
from typeind.tdl import (
    NAMES_FILE,
    GrammarLike,
    file_beside,
    open_grammar,
    open_whole,
    parse_affix,
    read_tab_separated,
    respellings_of,
)

PHRASES_FILE, PHRASES_HEADER = "phrases.tsv", ("entry", "cell", "form")
"""The forms that no engine takes for one word."""
LEMMA_CELL = "lemma"
"""In the table of names, marks the cell that the input had as its column of lemmas."""
EXACT_STEM, AFFIX, CAPITALS = "stem", "affix", "form"
"""ACE needs stems, affixes and irregular forms in lower case, so that table has their capitals."""


class Derivation(NamedTuple):
    rules: tuple[GrammarRule, ...]
    cells: list[str]


@public()
def word_forms(source: Lexicon | GrammarLike) -> list[Paradigm]:
    """The word forms of each entry.

    Args:
        source: A lexicon that was read from paradigms; or what `induce` made of one, as its result
            or as the folder that it wrote; or the grammar, or some of the entries, loaded from
            that folder.

    Raises:
        InputError: If the grammar has errors, or a pattern does not fit its entry's stem.
    """
    if isinstance(source, Lexicon) and not source.is_typed:
        return pattern_forms(source)
    grammar = open_grammar(cast(GrammarLike, source), {})
    grammar.raise_errors()
    names = respellings_of(grammar, source)
    if names is None and not grammar.written.files:
        raise UsageError(
            "this grammar has no files, so its names cannot be spelled as in the input; "
            "give the result of `induce`, or the folder that it wrote"
        )
    if names is None:
        place = Place(str(grammar.written.files[0].parent / NAMES_FILE))
        raise InputError("the table of names that 'typeind induce' wrote is not here", place)
    entries = source if isinstance(source, Lexicon) else None
    if not has_inflection(grammar):
        # Expansion folds the case of types, and in a pattern it counts.
        spelled = {("value", name): own[0].name for name, own in grammar.written.types.items()}
        return pattern_forms(grammar.lexicon if entries is None else entries, spelled | names)
    grammar = open_whole(grammar, {})
    ids = grammar.written.entries if entries is None else [entry.id.lower() for entry in entries]
    inflector = Inflector(grammar, names, phrases_of(grammar, source))
    paradigms = inflector.paradigms(ids)
    for _, forms in paradigms:
        for cell in inflector.lemma_cells:
            forms.pop(cell, None)
    return paradigms


def phrases_of(grammar: Grammar, source: object = None) -> Sequence[Sequence[str]]:
    """The entry, cell and form in each row of the table of phrases, if there is one."""
    table = file_beside(grammar, PHRASES_FILE, source)
    return (read_tab_separated(table, PHRASES_HEADER) if table else None) or ()


def has_inflection(grammar: Grammar) -> bool:
    """Was it induced from paradigms, with rules for them?"""
    return grammar.lemma is not None


class Inflector:
    """Applies every rule that fits, so it finds all words and not only those that were meant."""

    def __init__(
        self,
        grammar: Grammar,
        names: Mapping[tuple[str, str], str],
        phrases: Sequence[Sequence[str]] = (),
    ) -> None:
        """`names` has the input's spellings, and `phrases` the rows of their table."""
        self.grammar, self.rules, self._names = grammar, RuleSet(grammar), names
        self.lemma_cells = [cell for (kind, _), cell in names.items() if kind == LEMMA_CELL]
        self._spelling = grammar.written.spelling
        exact = {name: parse_affix(own) for (kind, name), own in names.items() if kind == AFFIX}
        self._affixes = self._spelling.affixes | {
            # If the rule has been edited since, it has the last word.
            name: own
            for name, own in exact.items()
            if own.in_lower_case() == self._spelling.affixes.get(name)
        }
        self._irregular: dict[tuple[str, str], list[str]] = {}
        for form, rule, stem, _ in self._spelling.irregular_forms:
            self._irregular.setdefault((rule, folded(stem)), []).append(form)
        self._listed_stems = {stem for _, stem in self._irregular}
        naming = {rule.name for rule in self.rules.rules if rule.definition.strings}
        self._shared_stems = {stem for rule, stem in self._irregular if rule in naming}
        """Those of homographs, which a rule tells apart by their lemmas."""
        self._phrases: dict[str, list[tuple[str, str]]] = {}
        for id_, cell, form in phrases:
            self._phrases.setdefault(id_.lower(), []).append((self.cell_name(cell), form))
        self._capitals: dict[str, list[tuple[str, str, str]]] = {}
        for (kind, name), form in names.items():
            if kind == CAPITALS and len(parts := name.split()) == 3:
                row = self.cell_name(parts[1]), folded(form), form
                self._capitals.setdefault(parts[0], []).append(row)
        self.derivations = cache(self._derivations)
        self.cells_of = cache(self._cells_of)
        self._defective = cache(self._defective_cells)

    def cell_name(self, feature: str) -> str:
        return feature_name(self._names.get(("feature", feature.lower()), feature))

    @cached_property
    def cell_paths(self) -> dict[str, Path]:
        """Where an entry says whether each cell is regular."""
        system = self.grammar.system
        paths: list[Path] = [(PARADIGM,)]
        cells = {}
        for path in paths:
            if features := system.features_of(system.appropriate[path[-1]]):
                paths += [(*path, feature) for feature in features]
            else:
                cells[self.cell_name(path[-1])] = path
        return cells

    def stems(self, instance: Instance, cell: str, form: str) -> list[str]:
        """Those of which the regular rules would make this form for such an entry."""
        found = []
        for rules, cells in self.derivations(instance):
            if cell in cells:
                strings = [form]
                for name in (rule.name for rule in reversed(rules) if rule.affix):
                    strings = [s for own in strings for s, by in self._undo(own) if by == name]
                found += strings
        return list(dict.fromkeys(found))

    @cached_property
    def _undo(self) -> Callable[[str], list[tuple[str, str]]]:
        return lru_cache(Affixes(replace(self._spelling, irregular_forms=[])).undo)

    def paradigms(self, ids: Iterable[str]) -> list[Paradigm]:
        """`ids` are in lower case."""
        return [self.paradigm(self.grammar.written.entries[id_]) for id_ in ids]

    def paradigm(self, entry: Definition) -> Paradigm:
        instance = self.grammar.instance_of(entry)
        assert instance
        stem = " ".join(self.rules.words_of(entry, instance))
        exact = self._names.get((EXACT_STEM, entry.name.lower()), "")
        if folded(exact) != stem:
            exact = cased_like(self.rules.lemma_of(entry, instance), stem)
        if stem in self._shared_stems:
            instance = self.grammar.instantiate(entry.part)
        forms = self.forms(instance, exact)
        for cell, plain, form in self._capitals.get(entry.name.lower(), ()):
            forms[cell] = [form if folded(own) == plain else own for own in forms.get(cell, ())]
        for cell, form in self._phrases.get(entry.name.lower(), ()):
            forms.setdefault(cell, []).append(form)
        lemma = self._names.get(("id", entry.name.lower()), entry.name)
        return Paradigm(lemma, {cell: tuple(sorted(set(own))) for cell, own in forms.items()})

    def forms(
        self, instance: Instance, stem: str, *, is_regular: bool = False
    ) -> dict[str, list[str]]:
        """The forms of one word that an entry has, or would have, with this stem."""
        forms: dict[str, list[str]] = {cell: [] for cell in self._defective(instance)}
        plain, sets = uncapitalised(stem), self._spelling.letter_sets
        made: dict[tuple[GrammarRule, ...], list[str]] = {(): [plain]}
        for rules, cells in self.derivations(instance):
            for length, rule in enumerate(rules, 1):
                if rules[:length] not in made:
                    strings = made[rules[: length - 1]]
                    if affix := self._affixes.get(rule.name):
                        strings = [form for own in strings for form in affix.apply(own, sets)]
                    made[rules[:length]] = strings
            found = made[rules]
            if not is_regular and len(rules) == 1 and folded(stem) in self._listed_stems:
                found = found + self._irregular.get((rules[0].name, folded(stem)), [])
            if plain != stem:
                found = [cased_like(stem, form) for form in found]
            for cell in cells if found else ():
                forms.setdefault(cell, []).extend(found)
        return forms

    def _derivations(self, instance: Instance) -> list[Derivation]:
        found = self.rules.derivations(Sign(self.grammar.with_defaults(instance)))
        return [
            Derivation(rules, [c for rule in rules for c in self.cells_of(rule)]) for rules in found
        ]

    def _cells_of(self, rule: GrammarRule) -> list[str]:
        return [cell for cell, _ in self.statuses_for(rule)]

    def statuses_for(self, rule: GrammarRule) -> list[tuple[str, str]]:
        """A rule names its cells in what it asks of its daughter's paradigm."""
        return list(self._statuses(rule.workspace, rule.daughters[0].node))

    def _defective_cells(self, instance: Instance) -> list[str]:
        statuses = self._statuses(instance.workspace, 0)
        return [cell for cell, status in statuses if status.startswith(DEFECTIVE)]

    def _statuses(self, sign: Workspace, node: int) -> Iterator[tuple[str, str]]:
        """The cells of which something is said, with what is said."""
        system = self.grammar.system
        waiting = [sign.peek(node, PARADIGM)]
        for workspace, own in waiting:
            for feature in system.features_of(workspace.types[own]):
                inner, value = workspace.peek(own, feature)
                if system.features_of(status := inner.types[value]):
                    waiting.append((inner, value))
                elif status != system.appropriate[feature]:
                    yield self.cell_name(feature), status
