"""`induce` on a wordnet, whose classes are given: its hypernyms become a hierarchy of sorts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path

from immutabledict import immutabledict

from typeind.core import Progress, Reading
from typeind.errors import Problem, UnknownNameError
from typeind.fca import not_found
from typeind.formats import InputOptions, WordnetGrammar, open_wordnet
from typeind.induction.engines import SLOW_TO_LOAD
from typeind.induction.result import Appropriateness, Explanation, InducedType, Induction, Size
from typeind.tdl import ace_files, lkb_files, pet_files

WORDNET_METHOD = "hypernyms"
_EXAMPLES = 4
_TOO_LARGE = Problem(
    "these are more sorts than the LKB loads in reasonable time; cut them with `below` or `depth`",
    severity="warning",
)


def induce_sorts(
    paths: Sequence[Path],
    options: InputOptions,
    below: str | None,
    depth: int | None,
    progress: Progress,
) -> Induction:
    wordnet = open_wordnet(paths, options).subtree(below)
    progress("Writing and verifying the sorts")
    written = WordnetGrammar(wordnet, depth)
    grammar, entries = written.grammar, len(written.entries)
    settings, system = grammar.settings, grammar.system
    orth = settings.orth or ()
    types = {type_.name: type_ for type_ in _types(written)}

    def explain(name: str) -> Explanation:
        if (type_ := types.get(name.lower())) is None:
            raise UnknownNameError(not_found(name, "type", types))
        synset = wordnet.synsets.get(type_.name)
        reason = "it combines its parents" if type_.parents[1:] else "the signature needs it"
        if synset:
            reason = f"it is the synset {synset.id}: {synset.gloss or ', '.join(synset.words)}"
        below = tuple(grammar.hierarchy.children[type_.name])
        about = type_.name, type_.entries, type_.examples, type_.tdl
        return Explanation(*about, (reason,), below, None)

    files = written.files | lkb_files(settings, {})
    files |= pet_files(settings, "cons", orth, ()) | ace_files(settings, "cons", orth, [], (), orth)
    # Without sorts, a sense would have to state its word and each synset above it.
    ancestors = grammar.hierarchy.ancestors
    flat = sum(len(ancestors[sort]) + word.count(" ") for word, sort in written.entries)
    return Induction(
        WORDNET_METHOD,
        tuple(types.values()),
        tuple(Appropriateness(t, f, system.appropriate[f]) for f, t in system.introducers.items()),
        Size(entries, 0, 0, flat),
        Size(entries, len(grammar.hierarchy), grammar.glbs, grammar.count_statements()),
        immutabledict(files),
        (*wordnet.warnings, *[_TOO_LARGE] * (len(types) + grammar.glbs > SLOW_TO_LOAD)),
        Reading(),
        None,
        grammar,
        explain,
        None,
    )


def _types(written: WordnetGrammar) -> Iterator[InducedType]:
    grammar, hierarchy = written.grammar, written.grammar.hierarchy
    lexical = next(iter(grammar.written.entries.values())).parents[0]
    words: dict[str, list[str]] = {type_: [] for type_ in hierarchy}
    for word, sort in written.entries:
        for type_ in (lexical, *hierarchy.ancestors[sort]):
            words[type_].append(word)
    for type_, parents in list(hierarchy.parents.items())[1:]:
        definition, own = grammar.written.types[type_][0], words[type_]
        tdl = definition.text.partition("\n")[0]
        is_sort = type_ in written.sorts.parents
        yield InducedType(
            type_,
            "value" if is_sort else "lexical" if type_ == lexical else "signature",
            tuple(parents),
            len(own),
            tuple(own[:: len(own) // _EXAMPLES or 1][:_EXAMPLES]),
            tdl,
        )
