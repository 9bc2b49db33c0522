"""Read each field of new words as the input of an induced grammar was read.

A reader guesses from the cells, and a few rows may suggest another role than the whole table did.
"""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import FieldRole, FieldUse, Lexicon, Mark, Path, is_literal
from typeind.extension.described import TypeValues
from typeind.extension.target import TargetGrammar
from typeind.extension.words import Respellings, original_features
from typeind.formats import BLANKS, CROSSES, header_path
from typeind.morphology import read_cell

_FLAG = "+"
_TEXTS = (FieldRole.MEANING, FieldRole.TEXT)
_GUESSED = (*_TEXTS, FieldRole.CLASS, FieldRole.SET, FieldRole.FORM)


class FieldRoles:
    """What the entries of an induced grammar show of the fields that they came from."""

    def __init__(self, target: TargetGrammar, respellings: Respellings) -> None:
        self._target, self._values = target, TypeValues(target, is_induced=True)
        self._features = original_features(respellings)

    def corrections(self, words: Lexicon) -> Iterator[FieldUse]:
        """The fields that were taken for something else, each with the role that it had."""
        paths = {use: header_path(use.field) for use in words.reading.fields}
        mothers = {path[:depth] for path in paths.values() for depth in range(len(path))}
        guessed = {u: p for u, p in paths.items() if u.role in _GUESSED and p not in mothers}
        known = {use: self._said_at(path) for use, path in guessed.items()}
        cells = {use: _cells(words, path) for use, path in guessed.items()}
        # Crosses make up a whole table, and are never written as the flag itself.
        classes = [use for use, said in known.items() if said and not _are_texts(said)]
        are_crosses = all(_are_flags(known[use]) for use in classes) and all(
            _FLAG not in cells[use] for use in classes if use.role is not FieldRole.SET
        )
        for use, said in known.items():
            if not said or any(read_cell(value) for _, value in said if not is_literal(value)):
                continue
            if _are_texts(said):
                role = use.role if use.role in _TEXTS else FieldRole.TEXT
            elif _are_sets(said):
                role = FieldRole.SET if cells[use] else use.role
            elif are_crosses and cells[use] <= CROSSES | BLANKS:
                role = FieldRole.SET
            else:
                has_atoms = any(not path and not is_literal(value) for path, value in said)
                role = FieldRole.CLASS if has_atoms else use.role
            if role is not use.role:
                yield FieldUse(use.field, role)

    def has_sets(self, field: str) -> bool:
        return _are_sets(self._said_at(header_path(field)))

    def _said_at(self, given: Path) -> set[tuple[Path, str]]:
        """The values that entries have at a field's path, and one feature below it."""
        path = tuple(self._features.get(f, f) for f in given)
        found: set[tuple[Path, str]] = set()
        for shape in self._target.grammar.lexicon.shapes:
            if (node := shape.follow(path)) is not None:
                for below, own in (((), node), *(((f,), v) for f, v in shape.arcs[node])):
                    label = shape.labels[own]
                    found.add((below, '""' if label is Mark.STRING else str(label)))
        return {
            (below, value)
            for below, label in found
            for value in self._values.values_in(label, (*path, *below)[-1])
        }


def _are_texts(said: set[tuple[Path, str]]) -> bool:
    return all(not path and is_literal(value) for path, value in said)


def _are_flags(said: set[tuple[Path, str]]) -> bool:
    return all(value == _FLAG for _, value in said)


def _are_sets(said: set[tuple[Path, str]]) -> bool:
    return bool(said) and _are_flags(said) and all(path for path, _ in said)


def _cells(words: Lexicon, path: Path) -> set[str]:
    """The field's plain values, in lower case."""
    found = set()
    for entry in words:
        shape = entry.shape
        if (node := shape.follow(path)) is not None:
            if (label := shape.labels[node]) is Mark.STRING:
                found.add(entry.strings[shape.string_nodes.index(node)].lower())
            elif isinstance(label, str):
                found.add(label.lower())
    return found
