"""Each word with its classes, for those who work in a spreadsheet."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cache

from typeind.core import Grammar, Structure, dotted, word_slots
from typeind.formats import Paradigm, plain_sheet, without_list_steps
from typeind.morphology import bundle_order, bundles_of

_SEPARATOR = "; "


def word_sheet(
    grammar: Grammar, lexical_types: Sequence[str], paradigms: Sequence[Paradigm] = ()
) -> str:
    """CSV with the word, its id, its type, that type's classes and the entry's other strings.

    With `paradigms`, it has a column for each cell.

    The classes leave out the top type and those that only combine others.
    """
    lexicon, hierarchy = grammar.lexicon, grammar.hierarchy
    spelling = (lexicon.lemma,) if lexicon.lemma else lexicon.orthography
    names = {name.lower(): name for name in lexical_types}

    @cache
    def classes(type_: str) -> str:
        above = [own for own in list(names)[1:] if own in hierarchy.ancestors[type_]]
        return _SEPARATOR.join(names[own] for own in above if grammar.written.has_constraints(own))

    @cache
    def texts(shape: Structure) -> list[tuple[int, str]]:
        paths, word = shape.paths(), word_slots(shape, spelling)
        slots = (pair for pair in enumerate(shape.string_nodes) if pair[0] not in word)
        return [(slot, dotted(without_list_steps(paths[node]))) for slot, node in slots]

    rows = []
    for entry in lexicon:
        type_ = grammar.written.entries[entry.id.lower()].parents[0]
        row = {"word": lexicon.word(entry), "id": entry.id}
        row |= {"type": names.get(type_, type_), "classes": classes(type_)}
        for slot, header in texts(entry.shape):
            row[header] = _SEPARATOR.join(filter(None, [row.get(header), entry.strings[slot]]))
        rows.append(row)
    bundles = bundles_of(sorted({cell for own in paradigms for cell in own.forms}))
    for cell in sorted(bundles, key=lambda cell: bundle_order(bundles[cell])):
        for row, (_, forms) in zip(rows, paradigms, strict=True):
            row[cell] = ("/".join(forms[cell]) or "-") if cell in forms else ""
    return plain_sheet(rows)
