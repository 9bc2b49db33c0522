"""Lay out types.tdl so that it reads from the top, as a book would.

First comes the geometry, then each sort with its atoms, the value types and the lexical types.
Long lists of atoms stand last, since TDL lets a type be used before it is defined.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby

from typeind.core import children_of, comment, grouped, is_unnamed, quote, reached
from typeind.errors import exemplified, listed
from typeind.induction.result import InducedType
from typeind.induction.types.draft import Draft
from typeind.tdl import BUILT_IN_TYPES

_LONG_LIST = 20
"""More atoms than this, about half a screen, would interrupt the reader."""
_FEATURES_TO_NAME = 5
"""What usually fits a line of comment."""

GEOMETRY = "Feature geometry"
_ATOMS = "Sorts and their atoms"
BUILT_IN = "Strings and lists"
_GIVEN = "The grammar's own types"
_VALUES = "Value types"
_LEXICAL = "Lexical types"
_LONG_LISTS = "Long lists of atoms"


class TypesFile:
    def __init__(
        self, draft: Draft, types: Mapping[str, InducedType], with_docstrings: bool
    ) -> None:
        """`types` has the draft's types as they are written, parents first."""
        self._draft, self._types, self._with_docstrings = draft, types, with_docstrings
        self._sections: dict[str, list[str]] = {
            heading: []
            for heading in (
                _GIVEN,
                GEOMETRY,
                _ATOMS,
                BUILT_IN,
                _VALUES,
                _LEXICAL,
                *draft.for_rules.values(),
                _LONG_LISTS,
            )
        }
        """The paragraphs under each heading."""
        signature = [type_ for type_, written in types.items() if written.kind == "signature"]
        if draft.signature.is_given:
            self._add_given(signature)
        else:
            self._add_signature(signature)
        self._sections[_VALUES] += (self._class(t) for t in types if types[t].kind == "value")
        self._sections[_LEXICAL] += self._lexical()
        for heading, own in grouped(draft.for_rules, draft.for_rules.__getitem__).items():
            self._sections[heading] += self._for_rules(own)

    def text(self) -> str:
        sections = ([_heading(title), *own] for title, own in self._sections.items() if own)
        return "".join(f"\n{paragraph}\n" for section in sections for paragraph in section)

    def lexical_text(self) -> str:
        """Just the lexical types, to follow a grammar's own."""
        return "\n\n".join([_heading("Induced lexical types"), *self._sections[_LEXICAL]])

    def _add_given(self, types: list[str]) -> None:
        """In the grammar's own order, with definitions of one line close together."""
        rank = {type_: rank for rank, type_ in enumerate(self._draft.signature.parts)}
        texts = (self._types[t].tdl for t in sorted(types, key=lambda t: rank.get(t, -1)))
        for is_long, run in groupby(texts, key=lambda text: "\n" in text):
            self._sections[_GIVEN].append(("\n\n" if is_long else "\n").join(run))

    def _add_signature(self, types: list[str]) -> None:
        parents = self._draft.parents
        children = children_of(parents)
        built_in = reached(parents.keys() & BUILT_IN_TYPES[1:], children)
        with_features = [t for t in types if t not in built_in and self._draft.description(t)]
        geometry = reached(with_features, parents) | reached(with_features, children)
        blocks: dict[str, list[str]] = {}
        for type_ in types:
            is_atom = not (is_unnamed(type_) or type_ in built_in or type_ in self._draft.parts)
            if is_atom and parents[type_][0] in blocks:
                blocks[parents[type_][0]].append(type_)
            else:
                blocks[type_] = []
        uses = self._uses()
        for sort, atoms in blocks.items():
            heading = GEOMETRY if sort in geometry or not children[sort] else _ATOMS
            lines = [self._types[sort].tdl]
            if sort in built_in:
                heading = BUILT_IN
            elif sort in uses:
                lines.insert(0, comment(uses[sort]))
            members = [self._types[atom].tdl for atom in sorted(atoms)]
            if len(atoms) <= _LONG_LIST:
                lines += members
            elif heading == _ATOMS:
                heading, lines = _LONG_LISTS, lines + members
            else:
                self._sections[_LONG_LISTS].append("\n".join(members))
            self._sections[heading].append("\n".join(lines))

    def _uses(self) -> dict[str, str]:
        """For each sort, a sentence that says where it stands."""
        signature, order = self._draft.signature, self._draft.packed.feature_order
        values = dict(signature.lexical_features)
        for part in (part for parts in signature.parts.values() for part in parts):
            values |= {t[0]: str(t[1][0]) for t in part.description if isinstance(t, tuple)}
        features: dict[str, list[str]] = {}
        for feature in filter(values.__contains__, order):
            features.setdefault(values[feature], []).append(feature)
        uses = {}
        for sort in features.keys() | signature.holders.keys():
            places = {"value": features.get(sort), "items": signature.holders.get(sort)}
            said = [f"{role} of {self._listed(own)}" for role, own in places.items() if own]
            if said:
                uses[sort] = f"The {'; the '.join(said)}."
        return uses

    def _listed(self, features: Sequence[str]) -> str:
        names = [self._draft.signature.spelling.features[feature] for feature in features]
        # One more name is as short as "1 more".
        return listed(names, _FEATURES_TO_NAME + (len(names) == _FEATURES_TO_NAME + 1))

    def _for_rules(self, types: list[str]) -> Iterator[str]:
        """A definition of one line stands right below the one before, unless it starts a sort."""
        lines: list[str] = []
        for type_ in types:
            text = "\n".join([*self._remarks(type_), self._types[type_].tdl])
            is_sort = self._draft.parents[type_] == [self._draft.hierarchy.top]
            is_long = "\n" in self._types[type_].tdl
            if lines and (is_sort or is_long or not lines[-1].split("\n")[-1][0].strip()):
                yield "\n".join(lines)
                lines = []
            lines.append(text)
        yield "\n".join(lines)

    def _remarks(self, type_: str) -> list[str]:
        return list(map(comment, self._draft.remarks.get(type_, ())))

    def _lexical(self) -> Iterator[str]:
        for title, run in groupby(self._draft.headings, key=self._draft.headings.get):
            if title:
                yield _heading(title)
            yield from map(self._class, run)

    def _class(self, type_: str) -> str:
        """A lexical type or a value type, with the words that it is for."""
        written = self._types[type_]
        count = "1 entry" if written.entries == 1 else f"{written.entries:,} entries"
        words = exemplified(written.examples, written.entries)
        if written.kind == "value":
            remark = f"Used by {words}"
        else:
            remark = f"{count}: {words}" if written.examples else count
        tdl = written.tdl
        if self._with_docstrings:
            tdl = f"{tdl.removesuffix('.')}\n{_docstring(count, written.examples)}."
        return "\n".join([comment(remark), *self._remarks(type_), tdl])


def _heading(title: str) -> str:
    return f";;{comment(title)}"


def _docstring(count: str, examples: tuple[str, ...]) -> str:
    lines = (f"<ex>{quote(comment(word)[2:])[1:-1]}" for word in examples)
    return "\n".join(['"""', f"<description>A class of {count}.", *lines, '"""'])
