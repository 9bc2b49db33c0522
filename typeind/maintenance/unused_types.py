"""The check for types that nothing needs."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import astuple

from typeind.core import NAME, is_glb, reached, terms_of, types_left_in_doubt
from typeind.maintenance.findings import Finding, GrammarIndex, advice_if, finding, quoted

_COMMENTS = re.compile(r"(?:;[^\n]*\s*)+|#\|.*?\|#", re.DOTALL)
_PARENT = re.compile(rf"(?::[=<]|&|\))[\s;]*({NAME.pattern})\s*[&.]")
_SCAFFOLDING = re.compile(r"transitive-verb-lex\Z|\Ano-spr-|-only-adj-")
"""The customization system writes these types whether or not a word has them."""
_LEAST_CLASS, _LEAST_DEAD_CODE = 3, 8
"""The statements that make a finding advice, in a generated file and in one written by hand. Chosen
by reading the findings on a dozen grammars."""


def unused_types(index: GrammarIndex) -> Iterator[Finding]:
    """Types that could be deleted, all together, without any effect on the others."""
    hierarchy, needed = index.hierarchy, _needed(index)
    position = {name: number for number, name in enumerate(index.types)}
    in_library = {
        name for name, parts in index.types.items() if parts[0].source.name in index.library
    }
    parked = _parents_in_comments(index)
    of_entries, of_rules = (
        {parent for own in instances for parent in own.parents}
        for instances in (index.grammar.written.entries.values(), index.rules)
    )
    entries, rules = (reached(types, hierarchy.parents) for types in (of_entries, of_rules))
    with_instances = {"entry": entries - rules, "rule": rules - entries}
    classes = {
        parent for own in of_entries | of_rules for parent in hierarchy.parents[own]
    } - in_library
    for name, (definition, *_) in index.types.items():
        parents = {*hierarchy.parents[name]} - (set() if name in in_library else in_library)
        if name in needed or not needed.issuperset(parents):
            continue
        below = sorted(hierarchy.descendants[name], key=position.__getitem__)
        others = [index.spelled(other) for other in below if other != name]
        lacks = [
            kind for kind, above in with_instances.items() if hierarchy.ancestors[name] & above
        ]
        lack = lacks[0] if len(lacks) == 1 else ""
        message = f"no {lack or 'definition'} uses '{definition.name}'"
        if others:
            message += f" or its subtype{'s' * (len(others) > 1)} {quoted(others)}"
        fix = f"delete {'them' if others else 'it'}"
        fix = f"add the {lack} that is missing, or {fix}" if lack else fix
        weight = sum(map(index.size, below))
        is_generated = index.is_generated(definition)
        is_left_empty = bool(parents & classes) and not _SCAFFOLDING.search(name)
        is_telling = (
            is_left_empty and weight >= _LEAST_CLASS if is_generated else weight >= _LEAST_DEAD_CODE
        )
        # Atoms complete a paradigm, and a type that a comment names is kept on purpose.
        level = advice_if(
            bool(lack)
            and is_telling
            and in_library.isdisjoint(below)
            and parked.isdisjoint(below)
            and not index.grammar.written.missing
        )
        cause = f"{definition.source.name} {lack}" * is_generated
        yield finding(
            "unused-type", definition, message, fix, weight, others, level=level, cause=cause
        )


def _parents_in_comments(index: GrammarIndex) -> set[str]:
    """The parents of the definitions that are commented out."""
    texts = {own.source.name: own.source.text for own in index.grammar.written.definitions}
    pieces = (piece for text in texts.values() for piece in _COMMENTS.findall(text))
    return {name.lower() for piece in pieces for name in _PARENT.findall(piece)}


def _needed(index: GrammarIndex) -> set[str]:
    """The types that a node can have, those that decide how they unify, and all above them."""
    hierarchy, system = index.hierarchy, index.grammar.system
    # Only these and their meets can be the type of a node.
    labels = {*astuple(index.grammar.settings), *index.words_elsewhere()} & {*hierarchy.parents}
    labels |= {*index.values, *index.inflection.types, *types_left_in_doubt(index.grammar)}
    own = {id(part) for parts in index.types.values() for part in parts}
    bodies = {id(d.description): d for d in index.grammar.written.definitions if id(d) not in own}
    labels.update(parent for instance in bodies.values() for parent in instance.parents)
    for definition in (*bodies.values(), *(p for parts in index.types.values() for p in parts)):
        features = (term[0] for term in terms_of(definition.description) if isinstance(term, tuple))
        itself = definition.name.lower() if id(definition) in own else None
        labels.update({system.introducers[feature] for feature in features} - {itself})
    needed = {above for name in labels for above in hierarchy.ancestors[name]}
    for name in hierarchy.junctions:
        if name not in needed and _decides_a_glb(index, name, labels, needed):
            needed |= hierarchy.ancestors[name]
    return needed


def _decides_a_glb(index: GrammarIndex, name: str, labels: set[str], needed: set[str]) -> bool:
    """Would its supertypes no longer unify without it, or to something else?"""
    hierarchy = index.hierarchy
    meet = hierarchy.glb(*hierarchy.most_specific(hierarchy.ancestors[name] & labels)) or name
    if not is_glb(meet):
        return meet == name
    others = [
        hierarchy.ancestors[other]
        for other in hierarchy.greatest_junctions(hierarchy.junctions_below[meet])
        if other in needed
    ]
    return not others or frozenset.intersection(*others) != hierarchy.ancestors[meet]
