"""The cross-references of a dictionary, and the classes that its grammatical fields make."""

from __future__ import annotations

import re
from collections.abc import Sequence

from typeind.core import Fact, Hierarchy, Lexicon, grouped, parents_first
from typeind.errors import Problem, UsageError, keyword
from typeind.fca import Context, not_found, order_of
from typeind.formats import Input, InputOptions, header_path, read

_REFERRING = re.compile(r"cf|sy|an|mn|lv|relation-.*", re.IGNORECASE)
"""MDF's markers for a cross-reference, a synonym, an antonym, the main entry and the value of a
lexical function; and LIFT's relations."""
_ABOUT_A_RELATION = re.compile(r"-(order|is-primary|.*-type|hide-minor-entry|date.*|summary.*)$")
_KEYS = ("entry-id", "sense-id", "hm")
_EVERYTHING = "*all*"


class CrossReferences:
    """A reference gives an id, or a headword with or without its homonym's number."""

    def __init__(self, source: Input, names: Sequence[str], options: InputOptions) -> None:
        fields = [use.field for use in read(source, options).lexicon.reading.fields]
        spelled = {field.lower(): field for field in fields}
        for name in (name for name in names if name.lower() not in spelled):
            raise UsageError(f"{keyword('relation', name)}: {not_found(name, 'field', fields)}")
        usual = [f for f in fields if _REFERRING.fullmatch(f) and not _ABOUT_A_RELATION.search(f)]
        if not (referring := [spelled[name.lower()] for name in names] or usual):
            raise UsageError("no cross-references were found; name their field with `relation`")
        strings = [*options.get("strings", ()), *referring, *filter(fields.__contains__, _KEYS)]
        self._lexicon = lexicon = read(source, {**options, "strings": strings}).lexicon
        words = [lexicon.word(entry) for entry in lexicon]
        self._names = words.copy()
        self._meant: dict[str, set[int]] = {}
        for word, own in grouped(range(len(words)), words.__getitem__).items():
            for number, position in enumerate(own, 1):
                self._names[position] += f" ({number})" * (len(own) > 1)
                entry, sense, homonym = (self._text(position, key) for key in _KEYS)
                numbered = (f"{word}{between}{homonym}" for between in ("", " ", "_"))
                for key in (word, *numbered, entry, sense, lexicon[position].id):
                    self._meant.setdefault(key, set()).add(position)
        self.warnings = [own for own in lexicon.warnings if own.severity != "note"]
        self.links = {field: self._links(field) for field in referring}
        self.hierarchy = _classes(lexicon, self._names)

    def _text(self, position: int, field: str) -> str:
        structure, path = self._lexicon[position].structure, header_path(field)
        return str(structure[path]) if path in structure else ""

    def _links(self, field: str) -> dict[str, list[str]]:
        links, unknown = {}, set()
        for position, name in enumerate(self._names):
            parts = (own.strip() for own in self._text(position, field).split(";"))
            listed = (own for p in parts for own in ([p] if p in self._meant else p.split(",")))
            references = set(filter(None, map(str.strip, listed)))
            unknown |= references - self._meant.keys()
            found = {own for key in references for own in self._meant.get(key, ())}
            if others := [self._names[own] for own in found if own != position]:
                links[name] = others
        if unknown:
            cause = (
                f"{field} refers to '{min(unknown)}', which is no entry ({len(unknown):,} in all)"
            )
            self.warnings.append(Problem(cause, severity="warning"))
        return links


def _classes(lexicon: Lexicon, names: Sequence[str]) -> Hierarchy:
    """The AOC-poset of the entries' atoms, with each entry below its own concept."""
    shapes = list(lexicon.shapes)
    atoms = {
        str(number): [
            Fact(path, label).attribute
            for path, label in zip(shape.paths(), shape.labels, strict=True)
            if isinstance(label, str)
        ]
        for number, shape in enumerate(shapes)
    }
    order = order_of(Context.from_names(atoms), "aoc")
    labels = [
        _EVERYTHING if len(own.extent) == len(shapes) else f"[{', '.join(own.intent)}]"
        for own in order
    ]
    parents: dict[str, list[str]] = {_EVERYTHING: []}
    for concept, label in zip(order, labels, strict=True):
        if label != _EVERYTHING:
            parents[label] = [labels[own.index] for own in concept.parents] or [_EVERYTHING]
        for number in concept.own_objects:
            parents |= {names[own]: [label] for own in lexicon.shapes[shapes[int(number)]]}
    return Hierarchy(parents_first(parents))
