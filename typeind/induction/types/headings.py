"""The sections in which lexical types are written: by part of speech, then by dimension."""

from __future__ import annotations

from typeind.induction.terms.signs import POS
from typeind.induction.types.draft import LEXICAL_TOP, Draft

_MOST_PATHS = 3
_ACROSS, _FURTHER, _LEAVES = "Across parts of speech", "further classes", "combinations"


def headings(draft: Draft) -> dict[str, str]:
    """The heading of each lexical type, in the order of the file."""
    classes = draft.classes
    parts = {b.extent: b.term for b in classes.basic.values() if b.dimension == POS}
    order = sorted(parts, key=lambda extent: (-classes.context.weight(extent), parts[extent]))
    found = [own.dimension or "" for own in classes.context.basic if own.dimension != POS]
    sections = ["", *dict.fromkeys(filter(None, found)), _FURTHER, _LEAVES]
    ranks = {type_: rank for rank, type_ in enumerate(draft.parents)}
    placed = []
    for own, (type_, extent) in enumerate(draft.extents.items()):
        if type_ not in ranks:
            continue
        part = next((part for part in order if part | extent == part), None)
        if type_ == LEXICAL_TOP or not classes.basic or extent in parts:
            section = ""
        elif own in classes.basic:
            section = classes.basic[own].dimension or ""
        else:
            section = _LEAVES if len(draft.parents[type_]) > 1 else _FURTHER
        if type_ == LEXICAL_TOP:
            part, title = None, ""
        elif part is None:
            title = (
                _ACROSS
                if parts and section in (_FURTHER, _LEAVES)
                else _title(section).capitalize()
            )
        else:
            title = f"{parts[part].capitalize()}s" + f": {_title(section)}" * bool(section)
        key = (
            order.index(part) if part else -1,
            sections.index(section) * (title != _ACROSS) or (title == _ACROSS),
        )
        placed.append((key, ranks[type_], type_, title))
    return {type_: title for _, _, type_, title in sorted(placed)}


def _title(section: str) -> str:
    """A dimension that was found goes by its paths."""
    if section == section.lower():
        return section
    paths = section.split(", ")
    return "by " + ", ".join(paths[:_MOST_PATHS]) + ", ..." * (len(paths) > _MOST_PATHS)
