r"""PC-PATR's lexicons, whose `\f` fields have equations and the templates of a grammar file."""

from __future__ import annotations

import pathlib
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, partial

from typeind.core import FIRST, STANDARD_STREAM, FieldRole, Lexicon, Path, holder_of, read_source
from typeind.errors import InputError, LimitError, Place, Problem, Source, UsageError
from typeind.formats.dictionaries import Dictionary, FeatureField, Sense, read_senses
from typeind.formats.options import ReadOptions
from typeind.formats.parse_trees import ParseTree
from typeind.formats.patr_rules import read_rules
from typeind.formats.patr_templates import Templates, parse_patr
from typeind.formats.productions import with_productions
from typeind.formats.records import PathValue, RawValue

_FEATURES, _CATEGORY = "f", "c"
_SUPPLIED = {"cat": _CATEGORY, "lex": "w", "gloss": "g", "rootgloss": "r"}
"""The features that PC-PATR fills from the other fields."""
# Grammars that are shared with AMPLE have its comment character.
_BAR_COMMENT = re.compile(r"(?<!\S)\|.*")


def read_pcpatr(dictionary: Dictionary, path: pathlib.Path | None, options: ReadOptions) -> Lexicon:
    """A word has the features of its field, and those of a template named like its category."""
    undefined: dict[str, None] = {}

    @cache
    def grammar() -> tuple[Source, ParseTree, Templates]:
        source = _grammar_beside(path, options.encoding)
        tree = parse_patr(source)
        return source, tree, Templates(source, tree)

    @cache
    def expand(category: str, text: str) -> list[list[PathValue]]:
        source = Source("", text.removesuffix("."))
        return grammar()[2].expand_field(source, category, _FEATURES, undefined)

    def alternatives(sense: Sense) -> Sequence[Sequence[PathValue]]:
        category, text = (" ".join(sense.fields.get(f, ())) for f in (_CATEGORY, _FEATURES))
        try:
            return [[*own, *_supplied(own, sense)] for own in expand(category, text)]
        except RecursionError:
            place = dictionary.locate(sense.position)
            raise LimitError("templates or values nest too deeply", place) from None
        except InputError as error:
            (problem, *_) = error.problems
            if problem.place and problem.place.file:  # It is in the grammar.
                raise
            cause = f"in the \\f of this word: {problem.message} (`strings` f keeps it as text)"
            raise InputError(cause, dictionary.locate(sense.position)) from None

    proposed = {**dictionary.proposed, _FEATURES: FieldRole.CLASS, "r": FieldRole.MEANING}
    features = FeatureField(_FEATURES, alternatives)
    read_words = cache(
        partial(read_senses, dictionary._replace(proposed=proposed, features=features))
    )
    lexicon = read_words(options)
    # Where the features are kept as text, the grammar is not read.
    if grammar.cache_info().currsize:
        categories = (shape.get(_CATEGORY) for shape in lexicon.shapes)
        fields: dict[str, Path] = {feature: (marker,) for feature, marker in _SUPPLIED.items()}
        fields["lex"] = (*holder_of(lexicon.orth), FIRST) if lexicon.orth else fields["lex"]
        rules = read_rules(*grammar(), {c for c in categories if isinstance(c, str)}, fields)
        lexicon = with_productions(read_words, rules, options)
    if not undefined:
        return lexicon
    cause = (
        "these names are kept as flags below F, since no .grm file beside the lexicon defines them "
        f"with 'Let': {', '.join(undefined)}"
    )
    warning = Problem(cause, Place(dictionary.locate(0).file), "warning")
    return replace(lexicon, warnings=(*lexicon.warnings, warning))


def _supplied(statements: Sequence[PathValue], sense: Sense) -> list[PathValue]:
    """The values that an equation such as `<head pred> = <lex>` refers to."""
    used = {path[0] for path, _ in statements if len(path) == 1}
    return [
        ((feature,), RawValue(sense.fields[marker][0], marker != _CATEGORY))
        for feature, marker in _SUPPLIED.items()
        if feature in used and marker in sense.fields
    ]


def _grammar_beside(path: pathlib.Path | None, encoding: str | None) -> Source:
    """The grammar of the lexicon's name, or the only one in its folder, or else an empty one."""
    if path is None or path == STANDARD_STREAM:
        return Source("", "")
    found = sorted(own for own in path.parent.glob("*.[gG][rR][mM]") if own.name[0] != ".")
    stem = pathlib.Path(path.name.lower().removesuffix(".gz")).stem
    found = [own for own in found if own.stem.lower() == stem] or found
    if len(found) > 1:
        raise UsageError(
            f"{path} may take its templates from {found[0].name} or {found[1].name}; "
            "give the lexicon the name of its grammar"
        )
    if not found:
        return Source("", "")
    source = read_source(found[0], encoding)
    return Source(str(found[0]), _BAR_COMMENT.sub(lambda text: " " * len(text[0]), source.text))
