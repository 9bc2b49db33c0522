"""A wordnet as a grammar: a sort for each synset, and an entry for each sense.

dog := canine & domestic_animal.
hound := lex-item & [ STEM < "hound" >, SORT dog ].
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator

from typeind.core import Grammar, Settings, coding_line, comment, quote
from typeind.errors import InputError, Problem, Source, VerificationError
from typeind.formats.wordnet import TOP_SORT, WORD_TYPE, Wordnet
from typeind.tdl import Namespace, legalise, read_grammar_texts

SORT = "SORT"
_SETTINGS = Settings(orth=("STEM",))
_SIGNATURE = f"""
string := *top*.
list := *top*.
null := list.
cons := list & [ FIRST *top*, REST list ].

{WORD_TYPE} := *top* & [ STEM list, {SORT} {TOP_SORT} ].
"""


class SemanticSorts:
    """Some synsets of a wordnet as types. Each other synset falls to the lowest of them above it.

    Where there are several, a type such as `animal+food` combines them.
    """

    def __init__(self, wordnet: Wordnet, kept: Container[str]) -> None:
        self.wordnet = wordnet
        self.parents: dict[str, list[str]] = {TOP_SORT: []}
        self.sort_of = {TOP_SORT: TOP_SORT}
        """The type for the words of each synset."""
        lowest = {TOP_SORT: [TOP_SORT]}
        combined: dict[tuple[str, ...], str] = {}
        free = Namespace(wordnet.hypernyms)
        for synset, hypernyms in list(wordnet.hypernyms.items())[1:]:
            above = sorted({sort for own in hypernyms for sort in lowest[own]})
            if len(above) > 1:
                above = sorted(wordnet.hierarchy.most_specific(above))
            lowest[synset] = [synset] if synset in kept else above
            if synset in kept:
                self.parents[synset] = above
            elif len(above) > 1 and tuple(above) not in combined:
                name = combined[tuple(above)] = free.claim_like("+".join(above))
                self.parents[name] = above
            self.sort_of[synset] = combined.get(tuple(lowest[synset]), lowest[synset][0])

    def definitions(self, top: str, name: Callable[[str], str] = str) -> Iterator[str]:
        """Each with its synset's gloss as a comment."""
        for sort, above in self.parents.items():
            synset = self.wordnet.synsets.get(sort)
            gloss = comment(synset.gloss) + "\n" if synset and synset.gloss else ""
            yield f"\n{gloss}{name(sort)} := {' & '.join(map(name, above)) or top}.\n"


class WordnetGrammar:
    """The files of the sorts and the words, and the grammar that has been read back from them."""

    def __init__(self, wordnet: Wordnet, depth: int | None = None) -> None:
        self.sorts = sorts = SemanticSorts(wordnet, wordnet.within(depth))
        self.entries = list(
            dict.fromkeys(
                (word, sort)
                for synset, sort in list(sorts.sort_of.items())[1:]
                for word in wordnet.synsets[synset].words
            )
        )
        """Each word with its sort. Senses that `depth` does not tell apart are one entry."""
        if not self.entries:
            raise InputError("this part of the wordnet has no words")
        ids = Namespace().spell_all([legalise(word, "_") for word, _ in self.entries], "_")
        types = sorts.definitions(_SETTINGS.top)
        entries = (
            f"\n{id_} := {WORD_TYPE} &\n"
            f"  [ STEM < {', '.join(map(quote, word.split()))} >,\n    {SORT} {sort} ].\n"
            for id_, (word, sort) in zip(ids, self.entries, strict=True)
        )
        self.files = {
            "types.tdl": coding_line("utf-8") + _SIGNATURE + "".join(types),
            "lexicon.tdl": coding_line("utf-8") + "".join(entries),
        }
        types_file, lexicon_file = (Source(*file) for file in self.files.items())
        self.grammar = Grammar(read_grammar_texts(types_file, lexicon_file, _SETTINGS))
        self._verify()

    def _verify(self) -> None:
        grammar, found = self.grammar, []
        for definition, instance in grammar.sound_entries():
            work = instance.workspace
            found.append((" ".join(definition.strings), work.type_of(work.reach((SORT,)) or 0)))
        parents = grammar.hierarchy.parents
        differs = any(
            above and list(parents.get(sort, ())) != above
            for sort, above in self.sorts.parents.items()
        )
        if grammar.problems or differs or found != self.entries:
            raise VerificationError([Problem(VerificationError.PREFACE), *grammar.problems])
