"""Find where a lexicon keeps its spellings."""

from __future__ import annotations

from collections import Counter

from typeind.core.lexicon import Entry, Lexicon
from typeind.core.structure import FIRST, LIST, REST, Mark, Path, Structure

_USUAL_NAMES = ("STEM", "ORTH", "ORTHOGRAPHY", "PHON", "PHONOLOGY", "LEMMA", "WORD", "SPELLING")
_CELL_FEATURES = (FIRST, REST, "HD", "TL")
_WRAPPERS = (LIST, "LST", *_CELL_FEATURES)
_ENTRIES_TO_COMPARE = 20


def find_orthography(lexicon: Lexicon) -> Path | None:
    """The path of a string or list of strings that has a usual name, or else spells the ids."""
    if lexicon.orth:
        return lexicon.orth
    named: Counter[Path] = Counter()
    like_ids: Counter[Path] = Counter()
    for shape, positions in lexicon.shapes.items():
        paths = shape.paths() if shape.string_nodes else []
        for slot, node in enumerate(shape.string_nodes):
            path = _without(paths[node], _CELL_FEATURES)
            if set(_without(path, _WRAPPERS)[-1:]) & set(_USUAL_NAMES):
                named[path] += len(positions)
            for entry in (lexicon.entries[p] for p in positions[:_ENTRIES_TO_COMPARE]):
                text = entry.strings[slot].lower()
                like_ids[path] += bool(text) and entry.id.lower().startswith(text)
    votes = named or +like_ids
    return min(votes, key=lambda path: (-votes[path], len(path), path), default=None)


def holder_of(orth: Path) -> Path:
    """The path of the whole value, where `orth` leads into a list or a difference list."""
    return _without(orth, _WRAPPERS) or orth


def _without(path: Path, endings: tuple[str, ...]) -> Path:
    while len(path) > 1 and path[-1] in endings:
        path = path[:-1]
    return path


def word_slots(shape: Structure, orth: Path | None) -> list[int]:
    """The positions, among an entry's strings, of those that spell it."""
    start = shape.follow(holder_of(orth)) if orth else None
    nodes = [] if start is None else [start]
    for node in nodes:
        nodes += [value for feature, value in shape.arcs[node] if feature in _WRAPPERS]
    return [shape.string_nodes.index(node) for node in nodes if shape.labels[node] is Mark.STRING]


def word_of(entry: Entry, orth: Path | None) -> str:
    """The entry's spelling, or its id if it has none."""
    return " ".join(entry.strings[slot] for slot in word_slots(entry.shape, orth)) or entry.id
