"""From a sheet and a mapping to two verified files."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from immutabledict import immutabledict

from typeind.core import comment
from typeind.errors import InputError, Problem, Source
from typeind.extension.onto.classes import Subtypes
from typeind.extension.onto.declarations import Declarations
from typeind.extension.onto.mapping import ColumnMapping
from typeind.extension.onto.results import Extension
from typeind.extension.onto.sheet import Sheet
from typeind.extension.placement.bodies import make_body
from typeind.extension.placement.entries import NewEntries, Placed
from typeind.extension.placement.filling import Filler
from typeind.extension.placement.misfits import Proposal
from typeind.extension.placement.precedents import Precedents
from typeind.extension.placement.rendering import coding_line, render
from typeind.extension.placement.statements import fitted
from typeind.extension.placement.verification import extended, verify
from typeind.extension.placement.words import Locate, Translator, Word
from typeind.induction import InducedType

TYPES_FILE, LEXICON_FILE = "new-types.tdl", "new-lexicon.tdl"
_MOST_ERRORS = 20


def extend(
    sheet: Sheet,
    mapping: ColumnMapping,
    given: Precedents,
    locate: Locate,
    encoding: str,
    progress: Callable[[str], None],
) -> Extension:
    progress("Declaring features and values")
    declared = Declarations(sheet, mapping, given)
    signature = _section("Features and values", list(declared.definitions()))
    with_types = partial(extended, given.grammar, addenda=declared.addenda, is_whole=True)
    precedents = Precedents(with_types(Source(TYPES_FILE, signature), Source(LEXICON_FILE, "")))
    translator = Translator(sheet.lexicon, precedents, {}, locate, declared.statements_of)
    words = list(map(translator.word, sheet.lexicon.entries))
    bases = [declared.rules[entry.shape].type for entry in sheet.lexicon.entries]
    if clashes := list(_clashes(words, bases, precedents, locate)):
        raise InputError(clashes[:_MOST_ERRORS])

    progress("Choosing classes")
    of_base: dict[str, list[Word]] = {}
    for word, base in zip(words, bases, strict=True):
        of_base.setdefault(base, []).append(word)
    subtypes = {b: Subtypes(b, own, precedents, declared.free) for b, own in of_base.items()}
    types = tuple(type_ for own in subtypes.values() for type_ in own.types)
    new, filler = NewEntries(precedents, words), Filler(precedents)
    body_of, comparable = cache(partial(make_body, precedents)), cache(precedents.comparable)
    for word, base in zip(words, bases, strict=True):
        home = subtypes[base].home_of(word)
        filled = filler.fill(word, base, comparable(base))
        if not (body := body_of(base, word.spelling, filled.stated, home)):
            raise InputError(f"'{word.text}' cannot be spelled in '{base}'", locate(word.text))
        new.add(word, Placed(base, "the mapping says so", (), filled, body, home and home[0]))

    progress("Verifying")
    classes = _section("Lexical types", list(map(_with_examples, types)))
    files = {
        TYPES_FILE: coding_line(encoding) + signature + classes,
        LEXICON_FILE: render(new.entries, (), encoding),
    }
    verify(with_types(*(Source(name, text) for name, text in files.items())), new.expansions)
    return Extension(
        tuple(declared.features),
        tuple(declared.values),
        types,
        tuple(new.entries),
        tuple(new.duplicates),
        immutabledict(files),
        (*sheet.lexicon.warnings, *mapping.warnings, *new.warnings),
    )


def _clashes(
    words: Sequence[Word], bases: Sequence[str], precedents: Precedents, locate: Locate
) -> Iterator[Problem]:
    """One error for each kind of row that does not fit its type."""
    kinds = {(base, word.stated): word for word, base in zip(words, bases, strict=True)}
    for (base, stated), word in kinds.items():
        if not fitted(precedents.system.constraints[base], (*word.spelling, *stated)):
            causes = "; ".join(Proposal(precedents, base, stated, word.spelling).clashes)
            yield Problem(f"'{word.text}' does not fit '{base}': {causes}", locate(word.text))


def _section(heading: str, definitions: Sequence[str]) -> str:
    return "".join(f"\n{text}\n" for text in (f";;; {heading}", *definitions)) * bool(definitions)


def _with_examples(type_: InducedType) -> str:
    words = f"{type_.entries:,} of the new words, such as {', '.join(type_.examples)}"
    return f"{comment(words)}\n{type_.tdl}"
