"""Lists whose items are bare atoms, such as `< NP, PP >`, and the phrases that these stand for."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from typeind.core import dotted
from typeind.induction.syntax.geometry import ARGUMENTS, COMPLEMENTS, SignGeometry

_ADPOSITIONS = ("preposition", "postposition", "adposition")
_NOUNS = ("noun", "pronoun", "proper-noun", "propn", "pn", "name")
_SENTENCE, _PHRASE = "s", "p"


class Filler(NamedTuple):
    """What a daughter must be to count as an item."""

    head: str
    saturated: tuple[str, ...] = ()
    """Its lists that are empty."""
    lacks_subject: bool = False


def fillers_of(item: str, geometry: SignGeometry) -> Iterator[Filler]:
    """`noun` is any sign with that head; `NP` is one that lacks nothing."""
    name, heads = item.lower(), geometry.parts_of_speech
    part = geometry.part_of_speech_named(name)
    named = [head for head, own in heads.items() if name == head.lower() or part == own]
    yield from map(Filler, named)
    if name == _SENTENCE:
        part = "verb"
    elif name.endswith(_PHRASE) and part == name:
        part = geometry.part_of_speech_named(name.removesuffix(_PHRASE))
    else:
        return
    kin = _NOUNS if part == "noun" else _ADPOSITIONS if part in _ADPOSITIONS else (part,)
    for head in (head for head, own in heads.items() if own in kin and head not in named):
        if name == _SENTENCE or part in ("noun", "determiner"):
            yield Filler(head, tuple(geometry.valence))
        elif part == "verb":
            yield Filler(head, (COMPLEMENTS,), lacks_subject=True)
        else:
            # It may still lack a subject, as a predicate does.
            yield Filler(head, (COMPLEMENTS, ARGUMENTS))


def unfilled_items(geometry: SignGeometry) -> list[str]:
    """The atoms on lists for which there is no rule, though they seem to ask for one."""
    items = geometry.bare_items
    if geometry.selected is None:
        return [item for item in items if not any(fillers_of(item, geometry))]
    labels = geometry.atoms_at(geometry.selected)
    return [item for item in items if item not in labels and any(fillers_of(item, geometry))]


def how_to_write_items(geometry: SignGeometry) -> str:
    heads = geometry.parts_of_speech
    if not geometry.head_path:
        return "give each entry a HEAD, and write an item as in < [ HEAD noun ] >"
    head = min(heads, key=lambda own: (heads[own] != "noun", own))
    example = f"< [ {dotted(geometry.head_path)} {head} ] >"
    return f"write an item with the entries' features, as in {example}"
