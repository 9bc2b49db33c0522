"""What the comments say of inflection classes and alternations."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from textwrap import wrap

from typeind.core import grouped
from typeind.induction.editing import COMMENT_WIDTH
from typeind.induction.inflection.lexemes import ALTERNATIONS, CLASSES, SPELLING, Lexemes
from typeind.induction.terms.signs import POS
from typeind.induction.types.draft import Draft, class_type
from typeind.morphology import (
    Bundle,
    Environment,
    InflectedWord,
    StemAlternation,
    in_order,
    main_subclass,
    other_stem,
    paradigm_table,
    rectangles,
)


def environment_in_words(environment: Environment, lexemes: Lexemes) -> str:
    if environment.cells:
        return f"in {cells_in_words(environment.cells, lexemes)}"
    letters = sorted(environment.letters - {""})
    places = [f"before {' or '.join(letters)}"] * bool(letters)
    return " and ".join(places + ["at the end of the word"] * ("" in environment.letters))


def cells_in_words(cells: Collection[str], lexemes: Lexemes) -> str:
    bundles = {cell: lexemes.bundles[cell] for cell in lexemes.inflection.cells if cell in cells}
    every: dict[str, set[str]] = {}
    for bundle in lexemes.bundles.values():
        for feature, values in bundle.items():
            every.setdefault(feature, set()).update(values)

    def in_words(bundle: Bundle) -> str:
        """What holds for all persons, say, does not list them."""
        telling = {f: own for f, own in bundle.items() if len(own) == 1 or own != every[f]}
        tags = ("/".join(in_order(f, own)) for f, own in (telling or bundle).items())
        return " ".join(tag for tag in tags if "/" in tag or not tag.startswith("no-"))

    return ", ".join(in_words(bundle) or own[0] for own, bundle in rectangles(bundles))


def model_of_class(positions: Sequence[int], lexemes: Lexemes) -> InflectedWord:
    """It has the endings that most of these words have, or else those that name the class."""
    class_ = lexemes.words[positions[0]].class_
    main = main_subclass(
        positions,
        lambda n: lexemes.words[n].ending_set,
        lambda own: bool(class_ and own is class_.sets[0]),
    )
    return lexemes.inflection.model(main)


def example_of(alternation: StemAlternation, lexemes: Lexemes) -> tuple[str, str]:
    """A lemma, and a form that shows the other shape of its stem."""
    model = lexemes.inflection.model(alternation.words)
    cells = [cell for cell in lexemes.inflection.cells if cell in model.regular]
    changed = [model.forms[c][0] for c in cells if model.has_changed_stem(alternation, c)]
    unchanged = [model.forms[c][0] for c in cells if model.forms[c][0] not in changed]
    return model.lemma, other_stem(model.lemma, changed, unchanged)


def add_remarks(draft: Draft, lexemes: Lexemes) -> None:
    """Above each class its model word's paradigm, and above each alternation what it does."""
    words, entries = lexemes.words, draft.packed.entries
    by_words = grouped(lexemes.slots, lambda own: frozenset(own.words))
    shown: set[int] = set()
    for number, basic in draft.classes.basic.items():
        type_ = class_type(number)
        positions = sorted(position for shape in draft.shapes[type_] for position in entries[shape])
        model = model_of_class(positions, lexemes)
        is_one_class = len({words[position].class_ for position in positions}) == 1
        if basic.dimension in (ALTERNATIONS, SPELLING):
            for own in by_words.get(frozenset(positions), ()):
                where = environment_in_words(own.environment, lexemes)
                example = ", ".join(filter(None, example_of(own, lexemes)))
                draft.remarks[type_] = wrap(f"{own.in_words} {where}: {example}", COMMENT_WIDTH)
        elif basic.dimension in (CLASSES, POS) and is_one_class and id(model) not in shown:
            shown.add(id(model))
            lines = filter(None, paradigm_table(model.lemma, model.forms).lines())
            draft.remarks[type_] = [f"Like {model.lemma}:", *(f"  {line}" for line in lines)]
