"""Lay a paradigm out as a school grammar would."""

from __future__ import annotations

from typeind.morphology.features import Bundle, bundle_order, bundles_of, in_order
from typeind.morphology.segmentation import Forms

_ACROSS = (("PER", "NUM"), ("AGR",), ("NUM", "GEND"), ("DEF", "NUM"), ("NUM",), ("VOICE",))
"""The features that make the columns: the first of these that most cells have."""
_MOST_COLUMNS = 6


def paradigm_table(forms: Forms) -> list[list[str]]:
    """The rows, with the headings first in each and in all.

    >>> paradigm_table({"nom.sg": ("rosa",), "nom.pl": ("rosae",), "gen.sg": ("rosae",)})
    [['', 'sg', 'pl'], ['nom', 'rosa', 'rosae'], ['gen', 'rosae', '']]
    """
    bundles = bundles_of(list(forms))

    def label(bundle: Bundle, features: list[str]) -> str:
        values = (value for f in features for value in ["/".join(in_order(f, bundle[f]))])
        return " ".join(value for value in values if not value.startswith("no-"))

    def columns(across: tuple[str, ...]) -> dict[str, Bundle]:
        own = ({f: b[f] for f in across} for b in bundles.values() if b.keys() >= set(across))
        return {label(bundle, list(bundle)): bundle for bundle in sorted(own, key=bundle_order)}

    def fits(across: tuple[str, ...]) -> bool:
        having = sum(bundle.keys() >= set(across) for bundle in bundles.values())
        return 2 * having > len(bundles) and 1 < len(columns(across)) <= _MOST_COLUMNS

    across = next(filter(fits, _ACROSS), ())
    headings = list(columns(across))
    rows: dict[str, list[str]] = {}
    for cell, bundle in sorted(bundles.items(), key=lambda pair: bundle_order(pair[1])):
        is_placed = bundle.keys() >= set(across)
        name = label(bundle, [f for f in bundle if not (is_placed and f in across)])
        column = headings.index(label(bundle, list(across))) if is_placed else 0
        row = rows.setdefault(name, [""] * len(headings))
        row[column] = "/".join(filter(None, [row[column], *forms[cell]])) or "-"
    return [["", *headings]] * bool(across) + [[name, *row] for name, row in rows.items()]
