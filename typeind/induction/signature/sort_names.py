"""Names for sorts and their subsorts, best first.

A sort is named after its feature, `num` for NUM, unless the field has a word of its own for it.
The tables follow the Grammar Matrix and Sag, Wasow & Bender (2003).
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Sequence

from typeind.core import PET_KEYWORDS
from typeind.induction.signature.sorts import ENTRY, Sort, feature_word
from typeind.induction.terms.signs import FALSE_ATOMS, TRUE_ATOMS

_STRUCTURES = {
    "synsem": "synsem",
    "index": "index",
    "tam": "tam",
    "hcons-item": "hcons",
    **dict.fromkeys(("icons-item", "icons-key"), "icons"),
    **dict.fromkeys(("rels-item", "restr-item", "liszt-item", "keyrel", "key"), "relation"),
}
"""By where they stand, the usual names of sorts that have features."""
_VARIABLES = {"index": "index", "lbl": "handle", "ltop": "handle"}
"""The same for sorts whose nodes are only ever shared."""
_ARGUMENTS = {"comps-item", "subcat-item", "arg-st-item"}

WITH_KINDS = ("head", "index", "relation")
"""The sorts whose features depend on the kind of word. Elsewhere, a missing one is just unsaid."""
KINDS = {
    "index": {"PNG": "ref-ind", "E": "event", "SF": "event", "INSTLOC": "handle"},
    "relation": {
        "CARG": "named-relation",
        "RSTR": "quant-relation",
        **dict.fromkeys(("C-ARG", "L-INDEX", "L-HNDL"), "coord-relation"),
    },
}
"""For a sort, the subsort that each feature is the mark of."""
_ABOVE_LABELS = {
    **dict.fromkeys(("noun", "noun-or-pron", "noun-or-pronoun"), "nominal"),
    **dict.fromkeys(("verb", "comp-or-verb", "aux-or-verb"), "verbal"),
    "adj": "adjectival",
    "prep": "prepositional",
}
_MOST_TRUTH_VALUES = 8
"""By judgement; the ERG has six."""


def sort_names(sort: Sort) -> list[str]:
    """The best first. The sort of TYPE is `type-value`, since `type` is a keyword."""
    return [name for name in _proposals(sort) if name not in PET_KEYWORDS]


def _proposals(sort: Sort) -> list[str]:
    positions = sorted(
        sort.positions, key=lambda p: (p.is_item, -sort.positions[p], len(p.feature), p.feature)
    )
    if ENTRY in positions:
        return ["sign", "entry"]
    words = list(dict.fromkeys(feature_word(s.feature) + "-item" * s.is_item for s in positions))
    names = [words[0], f"{words[0]}-value", f"{words[0]}-sort"]
    atoms = set(sort.leaves)
    usual = _STRUCTURES if sort.structures else {} if atoms else _VARIABLES
    names = [name for word, name in usual.items() if word in words][:1] + names
    if sort.structures:
        is_argument = positions[0].is_item and not _ARGUMENTS.isdisjoint(words)
        return ["argument"] * is_argument + names
    if sort.is_truth_value and any(atom.startswith("na") for atom in atoms) and len(words) > 1:
        return ["luk", *names]
    if atoms and (
        atoms <= TRUE_ATOMS | FALSE_ATOMS
        or (atoms & TRUE_ATOMS and atoms & FALSE_ATOMS and len(atoms) <= _MOST_TRUTH_VALUES)
    ):
        return ["bool", "boolean", *names]
    if len(words) == 1 or names[0] != words[0]:
        return names
    parts = Counter(part for word in words for part in dict.fromkeys(word.split("-")))
    common = [part for part, times in parts.items() if times == len(words) and part != "item"]
    if sort.is_pattern:
        return ["-".join([*common[:1], "pattern"]), *names]
    shortest = min(words, key=len)
    if all(word.endswith(shortest) for word in words):
        common.append(shortest)
    if common:
        return [common[0], f"{common[0]}-value", *names]
    return ["-or-".join(sorted(words))] * (len(words) == 2 and bool(atoms)) + names


def kind_of(sort: str, features: Iterable[str]) -> str | None:
    """The subsort that these features mark, if they mark just one."""
    marks = KINDS.get(sort, {})
    kinds = {marks[feature] for feature in features if feature in marks}
    return kinds.pop() if len(kinds) == 1 else None


def subsort_names(sort: str, labels: Sequence[str], features: Sequence[str]) -> list[str]:
    """For the type above some `labels`, or none, that has these features, the commonest first.

    >>> subsort_names("head", ["verb", "comp"], ["FORM"])
    ['verbal', 'comp-or-verb', 'head-with-form']
    """
    either = "-or-".join(sorted(labels))
    names = [_ABOVE_LABELS[either]] if either in _ABOVE_LABELS else []
    if len(labels) in (1, 2):
        names.append(either if len(labels) == 2 else f"{either}-like")
    words = [feature_word(feature) for feature in features[:3]]
    stems = ("-".join(words[:n]) for n in range(1, len(words) + 1))
    return names + [f"{s}-{sort}" if sort == "relation" else f"{sort}-with-{s}" for s in stems]
