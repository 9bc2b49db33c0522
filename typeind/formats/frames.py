"""The frame of a verb in a dependency tree: its arguments' relations, markers and cases."""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from typeind.formats.treebank import Word

PASSIVE = "pass"
RELATIONS = (
    *(PASSIVE, "nsubj", "csubj", "expl", "obj", "iobj"),
    *("ccomp", "xcomp", "obl", "agent", "prt"),
)
"""In the order in which a frame lists them."""

# Other subtypes count as their relation. The empty ones are adjuncts, or belong to a copula.
_SUBTYPES = {
    "obl:agent": "agent",
    "compound:prt": "prt",
    "dobj": "obj",
    "nsubjpass": "nsubj",
    "csubjpass": "csubj",
    **dict.fromkeys(["obl:tmod", "obl:npmod", "obl:unmarked", "nsubj:outer", "csubj:outer"], ""),
}
_CLAUSAL = ("csubj", "ccomp", "xcomp")


class Argument(NamedTuple):
    relation: str
    marker: str = ""
    """An adposition, a complementiser or a particle."""
    case: str = ""

    def __str__(self) -> str:
        return "-".join(filter(None, self))


Frame = tuple[Argument, ...]


def frame_of(verb: Word) -> Frame:
    """The arguments as they stand: nothing is supplied, and a passive is a frame of its own."""
    arguments = [Argument(PASSIVE)] if _is_passive(verb) else []
    for word in verb.dependents:
        relation = _SUBTYPES.get(word.relation, word.relation.partition(":")[0])
        if relation == "prt":
            arguments.append(Argument(relation, _name(word)))
        elif relation in RELATIONS:
            is_clause = relation in _CLAUSAL
            marker = "_".join(_markers(word, "mark" if is_clause else "case"))
            case = "" if is_clause else word.features.get("Case") or ""
            arguments.append(Argument(relation, marker, case.lower().replace(",", "_")))
    return _ordered(arguments)


def without(frame: Frame, unwanted: Container[str]) -> Frame:
    """`unwanted` holds relations, and maybe `case` and `marker`."""
    return _ordered(
        Argument(relation, marker * ("marker" not in unwanted), case * ("case" not in unwanted))
        for relation, marker, case in frame
        if relation not in unwanted
    )


def frame_name(frame: Frame) -> str:
    """
    >>> frame_name((Argument("nsubj", "", "nom"), Argument("obl", "mit", "dat")))
    'nsubj-nom+obl-mit-dat'
    """
    return "+".join(map(str, frame)) or "bare"


def argument_order(argument: Argument) -> tuple[int, Argument]:
    return RELATIONS.index(argument.relation), argument


def _ordered(arguments: Iterable[Argument]) -> Frame:
    return tuple(sorted(arguments, key=argument_order))


def _is_passive(verb: Word) -> bool:
    marked = (word.relation.endswith(PASSIVE) for word in verb.dependents)
    return verb.features.get("Voice") == "Pass" or any(marked)


def _markers(word: Word, relation: str) -> Iterator[str]:
    for marker in word.dependents:
        if marker.relation.partition(":")[0] == relation:
            yield _name(marker)
            yield from (_name(part) for part in marker.dependents if part.relation == "fixed")


def _name(word: Word) -> str:
    return "_".join((word.lemma or word.form).lower().split())
