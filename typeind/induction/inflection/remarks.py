"""What the comments say of inflection classes and alternations."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from textwrap import wrap

from typeind.core import grouped
from typeind.induction.editing import COMMENT_WIDTH
from typeind.induction.inflection.lexemes import ALTERNATIONS, CLASSES, SPELLING, Lexemes
from typeind.induction.terms.roles import POS
from typeind.induction.types.draft import Draft, class_type
from typeind.morphology import Environment, InflectedWord, in_order, paradigm_table, rectangles


def environment_in_words(environment: Environment, lexemes: Lexemes) -> str:
    if environment.cells:
        return f"in {cells_in_words(environment.cells, lexemes)}"
    letters = sorted(environment.letters - {""})
    places = [f"before {' or '.join(letters)}"] * bool(letters)
    return " and ".join(places + ["at the end of the word"] * ("" in environment.letters))


def cells_in_words(cells: Collection[str], lexemes: Lexemes) -> str:
    bundles = {cell: lexemes.bundles[cell] for cell in lexemes.inflection.cells if cell in cells}
    groups = (
        " ".join("/".join(in_order(f, values)) for f, values in bundle.items()) or own[0]
        for own, bundle in rectangles(bundles)
    )
    return ", ".join(groups)


def add_remarks(draft: Draft, lexemes: Lexemes) -> None:
    """Above each class its model word's paradigm, and above each alternation what it does."""
    words, entries = lexemes.words, draft.packed.entries
    by_words = grouped(lexemes.slots, lambda own: frozenset(own.words))
    shown: set[int] = set()
    for number, basic in draft.classes.basic.items():
        type_ = class_type(number)
        positions = sorted(position for shape in draft.shapes[type_] for position in entries[shape])
        model = lexemes.inflection.model(positions)
        is_one_class = len({words[position].class_ for position in positions}) == 1
        if basic.dimension in (ALTERNATIONS, SPELLING):
            for own in by_words.get(frozenset(positions), ()):
                where = environment_in_words(own.environment, lexemes)
                cells = (c for c in lexemes.inflection.cells if model.has_changed_stem(own, c))
                example = ", ".join([model.lemma, *model.forms.get(next(cells, ""), ())[:1]])
                draft.remarks[type_] = wrap(f"{own.in_words} {where}: {example}", COMMENT_WIDTH)
        elif basic.dimension in (CLASSES, POS) and is_one_class and id(model) not in shown:
            shown.add(id(model))
            draft.remarks[type_] = _table(model, lexemes.inflection.cells)


def _table(word: InflectedWord, cells: Sequence[str]) -> list[str]:
    rows = paradigm_table({cell: word.forms[cell] for cell in cells if cell in word.forms})
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    lines = ("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
    return [f"Like {word.lemma}:", *(f"  {line}" for line in lines if line)]
