"""What is certainly wrong with a grammar whose types, entries and rules all expand."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from pathlib import Path

from typeind.core import Definition, Grammar, did_you_mean, grouped
from typeind.errors import Problem, abridged
from typeind.parsing.affixes import Affixes
from typeind.parsing.lookup import string_with_space, why_never_found
from typeind.parsing.rules import NEEDS_AFFIX, GrammarRule, RuleSet
from typeind.tdl import LEXICAL_RULES, RULES

_MOST_ALIKE = 5
"""So many faults of one kind are listed, and the rest counted. Chosen by judgement."""
_STOCK_LIST = 20
"""A table is a stock list if one form in so many has no entry. Chosen by judgement."""


def find_faults(grammar: Grammar) -> list[Problem]:
    """Errors are what an engine refuses or cannot parse with; warnings, what does not work."""
    rules = RuleSet(grammar)
    return [
        *grammar.written.spelling.faults,
        *_undefined_roots(rules),
        *_names_of_two_kinds(grammar),
        *_few(_without_daughters(rules), "rules have no daughters"),
        *_few(_without_spelling(rules), "entries have no spelling"),
        *_few(_with_spaces(rules), "entries have a space within a string"),
        *_few(_misplaced_affixes(rules), "rules lack an affix or cannot use theirs"),
        *_few(_unknown_rules(rules), "irregular forms name no rule"),
        *_unless_stock(list(_unknown_stems(rules)), grammar),
    ]


def _few(problems: Iterable[Problem], others: str) -> list[Problem]:
    found = list(problems)
    if len(found) <= _MOST_ALIKE + 1:
        return found
    following = found[_MOST_ALIKE]
    message = f"from here on, {len(found) - _MOST_ALIKE:,} more {others}"
    return [*found[:_MOST_ALIKE], Problem(message, following.place, following.severity)]


def _unless_stock(unknown_stems: list[Problem], grammar: Grammar) -> list[Problem]:
    """A table with many stems to spare is a stock list for the language, and no fault."""
    most = max(_MOST_ALIKE, len(grammar.written.spelling.irregular_forms) // _STOCK_LIST)
    is_stock = len(unknown_stems) > most
    return [] if is_stock else _few(unknown_stems, "irregular forms have a stem that is no word")


def _undefined_roots(rules: RuleSet) -> Iterator[Problem]:
    written = rules.grammar.written
    if written.lacks_types or written.missing or "roots" not in written.parameters:
        return
    roots = set(rules.possible_roots)
    # The LKB also takes a type for a root.
    known = roots.union(written.garbled, written.types if written.engine == "lkb" else ())
    for name in rules.parameter("roots"):
        if name.lower() not in known:
            message = f"the start symbol '{name}' is not defined{did_you_mean(name, roots)}"
            is_hopeless = written.engine == "ace" or known.isdisjoint(rules.parameter("roots"))
            place = written.parameters["roots"].place
            yield Problem(message, place, "error" if is_hopeless else "warning")


def _names_of_two_kinds(grammar: Grammar) -> Iterator[Problem]:
    kinds = {RULES: "a phrase rule", LEXICAL_RULES: "a lexical rule", "root": "a root"}
    kinds["instance"] = "a root or label"
    first: dict[str, tuple[str, Definition]] = {}
    for status, kind in kinds.items():
        for name, definition in grammar.written.instances.get(status, {}).items():
            earlier_kind, earlier = first.setdefault(name, (kind, definition))
            if earlier is not definition:
                message = f"'{name}' is {kind} here, and {earlier_kind} at {earlier.place}"
                yield Problem(f"{message}; rename or delete one", definition.place, "warning")


def _without_daughters(rules: RuleSet) -> Iterator[Problem]:
    # A grammar without this feature names the daughters in its Lisp code.
    if rules.daughters_path[0] in rules.grammar.system.introducers:
        path = ".".join(rules.daughters_path)
        for rule in rules.rules:
            if not rule.daughters:
                message = f"the rule '{rule.name}' has no daughters: nothing is on its {path} list"
                yield Problem(message, rule.definition.place)
            elif rule.is_lexical and len(rule.daughters) > 1:
                message = f"the lexical rule '{rule.name}' has {len(rule.daughters)} daughters"
                yield Problem(f"{message}; move it to the phrase rules", rule.definition.place)


def _spellings(rules: RuleSet) -> Iterator[tuple[Definition, list[str]]]:
    for definition, instance in rules.grammar.sound_entries():
        yield definition, rules.words_of(definition, instance)


def _without_spelling(rules: RuleSet) -> Iterator[Problem]:
    engine, path = rules.grammar.written.engine, ".".join(rules.orth)
    spellings = list(_spellings(rules)) if engine and path else []
    spelled = {definition.source for definition, words in spellings if words}
    # For the LKB, a file without any spelling holds generic entries for unknown words. For ACE, a
    # lexicon without any is one of structures that are no words.
    applies_to_all = bool(spelled) == (engine == "ace")
    for definition, words in spellings:
        if not words and (applies_to_all or definition.source in spelled):
            message = f"the entry '{definition.name}' has no spelling: no string at {path}"
            yield Problem(message, definition.place)


def _with_spaces(rules: RuleSet) -> Iterator[Problem]:
    for definition, words in _spellings(rules):
        if spaced := string_with_space(words):
            yield Problem(why_never_found(definition, spaced), definition.place, "warning")


def _misplaced_affixes(rules: RuleSet) -> Iterator[Problem]:
    written = rules.grammar.written
    affixed_types = {rule.workspace.types[0] for rule in rules.rules if rule.affix}
    for rule in rules.rules:
        if not rule.is_lexical and rule.name in written.spelling.affixes:
            complaint = "has an affix, but is loaded as a phrase rule"
        elif not rule.is_lexical or not rule.daughters:
            continue
        elif rule.affix and _keeps_spelling(rule, rules) and _always_changes(rule):
            complaint = "has an affix, but its type gives it its daughter's spelling"
        elif rule.changes_spelling:
            continue
        elif rule.needs_affix:
            complaint = f"has {NEEDS_AFFIX} + but no %suffix or %prefix, so the LKB never uses it"
        elif (
            rule.needs_affix is None
            and Path(rule.definition.source.name) in written.affix_files
            and rule.workspace.types[0] in affixed_types
            and not _keeps_spelling(rule, rules)
        ):
            complaint = "has no %suffix or %prefix, nor does it keep its daughter's spelling"
        else:
            continue
        yield Problem(f"the rule '{rule.name}' {complaint}", rule.definition.place, "warning")


def _keeps_spelling(rule: GrammarRule, rules: RuleSet) -> bool:
    workspace = rule.workspace.copy()
    if not rules.orth or (own := workspace.reach(rules.orth)) is None:
        return False
    first = rules.grammar.settings.first
    return own == workspace.reach((*rules.daughters_path, first, *rules.orth))


def _always_changes(rule: GrammarRule) -> bool:
    return rule.affix is not None and all(old != new for old, new in rule.affix.patterns)


def _unknown_rules(rules: RuleSet) -> Iterator[Problem]:
    written = rules.grammar.written
    known = written.instances.get(LEXICAL_RULES, {})
    for name, forms in grouped(written.spelling.irregular_forms, lambda form: form.rule).items():
        if name in known or name in written.garbled or written.missing:
            continue
        of_type = [own for own, rule in known.items() if name in rule.parents]
        hint = f"; it is the type of '{of_type[0]}'" if of_type else did_you_mean(name, known)
        made = abridged([f"'{own.form}'" for own in forms], 1)
        message = f"there is no lexical rule '{name}' to make {made}{hint}"
        yield Problem(message, forms[0].place, "warning")


def _unknown_stems(rules: RuleSet) -> Iterator[Problem]:
    grammar, spelling = rules.grammar, rules.grammar.written.spelling
    if not spelling.irregular_forms or not rules.orth or None in grammar.instances:
        return
    words = {word.lower() for _, own in _spellings(rules) for word in own}
    affixes, known = Affixes(spelling), grammar.written.instances.get(LEXICAL_RULES, {})
    for form, rule, stem, place in spelling.irregular_forms:
        if rule not in known or stem in words:
            continue
        # The stem may have an affix of its own.
        bases = [base for base, own in affixes.undo(stem) if base in words and own != rule]
        if not bases:
            message = f"the stem of the irregular form '{form}' is '{stem}', which no entry has"
            yield Problem(message, place, "warning")
