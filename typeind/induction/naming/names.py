"""Give every new type of a draft a name of its own."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping

from typeind.core import Path, facts_of, is_unnamed, tracked
from typeind.induction.naming.lexical import LexicalStems
from typeind.induction.naming.vocabulary import Wording
from typeind.induction.signature.sorts import plain
from typeind.induction.types.draft import LEXICAL_TOP, Draft
from typeind.tdl import BUILT_IN_TYPES, Namespace, is_legal, legalise

LEXICAL_ENDING = "-lex"
_TOP_NAMES = ("lex-item", "lexeme")
_INDUCED = "induced-"
_MOST_WORDS = 3
"""In the name of a value type; by judgement."""


def name_types(draft: Draft, examples: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    """How each type of the draft is written. The input's names keep their spelling."""
    signature = draft.signature
    names = {type_: type_ for type_ in draft.parents if not is_unnamed(type_)}
    names |= {name.lower(): name for name in signature.spelling.atoms.values()}
    names |= draft.kept_names | draft.given_names
    free = Namespace([*names.values(), *BUILT_IN_TYPES])

    def take(type_: str, proposals: Iterable[str]) -> str:
        if type_ not in names:
            legal = (name if is_legal(name) else legalise(name) for name in proposals)
            allowed = (n for n in legal if not draft.may_take or draft.may_take(type_, n))
            first = next(allowed, "other" + LEXICAL_ENDING)
            found = first if free.claim(first) else next(filter(free.claim, allowed), None)
            names[type_] = found or free.claim_like(first, "-")
        return names[type_]

    for type_, phrase in draft.values.phrases.items():
        if type_ in draft.parents:
            take(type_, [plain(phrase), f"{plain(phrase)}-sign"])
    for type_, hints in signature.name_hints.items():
        if type_ in draft.parents:
            take(type_, hints)
    wording = _wording(draft)
    # The draft has described each value type after those that it is built from.
    for type_ in (t for t in draft.parts if t in draft.values.parents and t in draft.parents):
        take(type_, _value_names(type_, draft, wording, names, examples[type_]))
    stems = LexicalStems(draft, wording)
    for type_ in filter(draft.parents.__contains__, tracked(draft.shapes, "types named")):
        proposals: Iterator[str] = (stem + LEXICAL_ENDING for stem in stems.proposals(type_))
        if signature.is_for_rules:
            proposals = _beside_kept_types(type_, draft, proposals)
        name = take(type_, [*proposals, *_TOP_NAMES] if type_ == LEXICAL_TOP else proposals)
        is_users = type_ in draft.given_names
        if type_ != LEXICAL_TOP or (name.endswith(LEXICAL_ENDING) and not is_users):
            stem = name.removesuffix(LEXICAL_ENDING)
            stem = stem.removeprefix(_INDUCED) if signature.is_for_rules else stem
            stems.take(type_, stem, is_users=is_users)
    return names


def _beside_kept_types(type_: str, draft: Draft, proposals: Iterator[str]) -> Iterator[str]:
    """Where the grammar's own `verb-lex` stays, the new class of verbs is `induced-verb-lex`."""
    kept, ancestors = draft.signature.parents, draft.hierarchy.ancestors
    best = next(proposals, _TOP_NAMES[0])
    if best in kept:
        yield _INDUCED + best
    elif "-like-" in best:
        for parent in (p for p in draft.parents[type_] if p in kept and p.endswith(LEXICAL_ENDING)):
            below = sum(parent in ancestors[home] for home in draft.homes)
            if below == len(draft.shapes[type_]):
                yield _INDUCED + parent
    yield best
    yield from proposals


def _wording(draft: Draft) -> Wording:
    signature = draft.signature
    features_of_atoms: dict[str, set[str]] = {}
    for path, value in draft.classes.context.facts:
        if path and isinstance(value, str) and path[-1] != signature.settings.first:
            atom = signature.spelling.atoms.get(value, value).lower()
            features_of_atoms.setdefault(atom, set()).add(path[-1])
    abstract = {parent for above in signature.parents.values() for parent in above}
    abstract.discard(signature.settings.null)
    spellings = signature.spelling.atoms.items()
    return Wording(signature.settings.lists, features_of_atoms, abstract.__contains__, spellings)


def _value_names(
    type_: str, draft: Draft, wording: Wording, names: Mapping[str, str], examples: Iterable[str]
) -> Iterator[str]:
    """The clearest of its own values, before its parents' names: `third-sg-agr`."""
    signature = draft.signature

    def stem(value_type: str) -> list[str]:
        """The words of its name, without those of its sort."""
        above = draft.hierarchy.ancestors[value_type] - draft.values.parents.keys()
        sort = names.get(draft.hierarchy.most_specific(above)[0], "")
        return names[value_type].removesuffix(f"-{sort}").split("-")

    first, *others = draft.parents[type_]
    joined = [word for other in others if other in draft.values.parents for word in stem(other)]
    parent = names[first]
    if new := [word for word in dict.fromkeys(joined) if word not in parent.split("-")]:
        parent = "-".join([*new, parent])
        yield parent
    values: dict[Path, str] = {}
    for path, value in facts_of(draft.description(type_)):
        if isinstance(value, str) and value in draft.values.parents:
            values[path] = "-".join(word for word in stem(value) if word not in parent.split("-"))
        elif isinstance(value, str) and signature.is_value(value):
            values[path] = value
    if len(values) > 1 and set(values.values()) == {signature.settings.null}:
        yield f"saturated-{parent}"
    words = [
        w for w in wording.of_values({p: v for p, v in values.items() if v}).values() if w.text
    ]
    clearest = sorted(words, key=lambda word: -word.clarity)[:_MOST_WORDS]
    for count in range(min(2, len(clearest)) or 1, len(clearest) + 1):
        yield "-".join([*dict.fromkeys(w.text for w in words if w in clearest[:count]), parent])
    for example in filter(None, map(plain, examples)):
        yield f"{example}-like-{parent}"
    yield f"other-{parent}"
