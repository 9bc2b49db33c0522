"""Lay a paradigm out as a school grammar would."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeVar

from typeind.morphology.features import Bundle, bundle_order, bundles_of, in_order
from typeind.morphology.stems import Forms

_ACROSS = (("PER", "NUM"), ("AGR",), ("NUM", "GEND"), ("DEF", "NUM"), ("NUM",), ("VOICE",))
"""The features that make the columns: the first of these that most cells have."""
_VERBAL = {"TENSE", "MOOD", "VFORM", "VOICE"}
_MOST_COLUMNS = 6
_FEW_ROWS, _ABRIDGED_ROWS = 8, 6
"""By judgement: a declension is shown whole, and of a conjugation the simple tenses."""
_MOST_TABLES, _LEAST_SHARE = 6, 0.04
"""By judgement, so that an overview fills a screen or two, or a page."""
_Class = TypeVar("_Class")
_GAP = "  "
_NO_FORM = "-"


@dataclass(frozen=True)
class ParadigmTable:
    """The forms of a word. Variants are joined by `/`, and a defective cell has `-`."""

    lemma: str
    rows: tuple[tuple[str, ...], ...]
    """Each with its heading first."""
    columns: tuple[str, ...] = ()
    """Their headings; none if the forms stand in one column."""
    omitted: int = 0
    """How many forms an abridged table lacks."""

    def lines(self) -> list[str]:
        rows = [("", *self.columns)] * bool(self.columns) + list(self.rows)
        widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
        return [_GAP.join(map(str.ljust, row, widths)).rstrip() for row in rows]

    def abridged(self, width: int) -> ParadigmTable:
        """The first full rows of single words, and as many columns as fit into `width`."""
        rows = list(self.rows)
        if len(rows) > _FEW_ROWS:
            fullest = sorted(rows, key=lambda row: (row[1:].count(""), " " in "".join(row[1:])))
            rows = [row for row in rows if row in fullest[:_ABRIDGED_ROWS]]
        table = ParadigmTable(self.lemma, tuple(rows), self.columns)
        while len(table.columns) > 1 and max(map(len, table.lines())) > width:
            table = ParadigmTable(self.lemma, tuple(r[:-1] for r in table.rows), table.columns[:-1])
        return ParadigmTable(self.lemma, table.rows, table.columns, self._size() - table._size())

    def _size(self) -> int:
        cells = (cell for row in self.rows for cell in row[1:] if cell not in ("", _NO_FORM))
        return sum(cell.count("/") + 1 for cell in cells)


def worth_a_table(sizes: Mapping[_Class, int], entries: int) -> list[_Class]:
    """Of classes with these numbers of entries, the few whose tables an overview has."""
    largest = sorted(sizes, key=lambda own: -sizes[own])[:_MOST_TABLES]
    return [own for own in largest if sizes[own] >= _LEAST_SHARE * entries] or largest[:1]


def paradigm_table(lemma: str, forms: Forms) -> ParadigmTable:
    """
    >>> table = paradigm_table("rosa", {"nom.sg": ("rosa",), "nom.pl": (), "gen.sg": ("rosae",)})
    >>> table.lines()
    ['     sg     pl', 'nom  rosa   -', 'gen  rosae']
    """
    headings, places = _layout(tuple(sorted(forms)))
    rows: dict[str, list[str]] = {}
    for cell, name, column in places:
        row = rows.setdefault(name, [""] * max(len(headings), 1))
        row[column] = "/".join(filter(None, [row[column], *sorted(set(forms[cell]))])) or _NO_FORM
    return ParadigmTable(lemma, tuple((name, *row) for name, row in rows.items()), headings)


@lru_cache(maxsize=256)
def _layout(cells: tuple[str, ...]) -> tuple[tuple[str, ...], list[tuple[str, str, int]]]:
    """The headings of the columns, and each cell with its row and column."""
    bundles = bundles_of(cells)

    def label(bundle: Bundle, features: list[str]) -> str:
        values = ("/".join(in_order(feature, bundle[feature])) for feature in features)
        return " ".join(value for value in values if not value.startswith("no-"))

    def columns(across: tuple[str, ...]) -> dict[str, Bundle]:
        own = ({f: b[f] for f in across} for b in bundles.values() if b.keys() >= set(across))
        return {label(bundle, list(bundle)): bundle for bundle in sorted(own, key=bundle_order)}

    def fits(across: tuple[str, ...]) -> bool:
        having = sum(bundle.keys() >= set(across) for bundle in bundles.values())
        return 2 * having > len(bundles) and 1 < len(columns(across)) <= _MOST_COLUMNS

    def order(bundle: Bundle) -> tuple[bool, list[tuple[int, str]]]:
        """A noun's cases come before its predicative forms, but a verb's participles need not."""
        said = {f: own for f, own in bundle.items() if own != {"no-vform"}}
        return is_declined and "CASE" not in bundle, bundle_order(said)

    is_declined = any("CASE" in own and not own.keys() & _VERBAL for own in bundles.values())
    across = next(filter(fits, _ACROSS), ())
    headings = columns(across)

    def row_of(bundle: Bundle) -> str:
        return label(bundle, [f for f in bundle if f not in across])

    rows = {row_of(own) for own in bundles.values() if own.keys() >= set(across)}
    places = []
    for cell, bundle in sorted(bundles.items(), key=lambda pair: order(pair[1])):
        # An ablative plural for all genders stands in the column of each.
        fitting = [
            number
            for number, column in enumerate(headings.values())
            if all(bundle.get(f, own) == own for f, own in column.items())
        ]
        if fitting and row_of(bundle) in rows:
            places += [(cell, row_of(bundle), number) for number in fitting]
        else:
            places.append((cell, label(bundle, list(bundle)), 0))
    return tuple(headings) if across else (), places
