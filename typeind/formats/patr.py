"""The words and rules of PATR-II (Shieber 1986)."""

from __future__ import annotations

from functools import partial

from typeind.core import Lexicon
from typeind.errors import InputError, LimitError, Place, Problem, Source
from typeind.formats.options import ReadOptions
from typeind.formats.parse_trees import branches, offset_of, tokens
from typeind.formats.patr_rules import CATEGORY, read_rules
from typeind.formats.patr_templates import Templates, names_in, parse_patr
from typeind.formats.productions import with_productions
from typeind.formats.records import RawEntry, RawValue, assemble


def read_patr(source: Source, options: ReadOptions) -> Lexicon:
    """An entry for each `Word`, or for each of its senses and alternatives.

    >>> text = "Let Noun be <cat> = n.  Word dog: Noun <agr num> = sg."
    >>> read_patr(Source("example", text), ReadOptions())
    <Lexicon of 1 entries>
    """
    tree = parse_patr(source)
    templates = Templates(source, tree)
    records = []
    for word in (node for node in branches(tree) if node.data == "word"):
        spelling, *senses = branches(word)
        words, offset = names_in(spelling), offset_of(spelling)
        try:
            alternatives = [own for sense in senses for own in templates.expand(sense)]
        except RecursionError:
            raise LimitError("templates or values nest too deeply", source.place(offset)) from None
        records += [RawEntry(" ".join(words), own, offset, words) for own in alternatives]
    if not records:
        raise InputError("there is no entry such as 'Word dog: <cat> = n.'", source.place(0))
    skipped = len(tokens(tree))
    note = f"rules, lexical rules and parameters are left out: {skipped:,}"
    notes = [Problem(note, Place(source.name), "note")] if skipped else []
    said = (statement for record in records for statement in record.statements)
    categories = {
        value.text
        for path, value in said
        if isinstance(value, RawValue) and path and path[-1].lower() == CATEGORY
    }
    rules = read_rules(source, tree, templates, categories)._replace(if_unused=notes)
    return with_productions(partial(assemble, records, source.place), rules, options)
