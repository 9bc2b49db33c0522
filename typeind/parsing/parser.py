"""`parse`: try a grammar on sentences."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Unpack

from typeind.core import (
    NOTHING_LEFT_OUT,
    FileName,
    LeftOut,
    Progress,
    did_you_mean,
    ignore_progress,
    public,
    sound_part,
    tracked,
)
from typeind.errors import InputError, Problem, UsageError
from typeind.parsing.chart import EDGE_LIMIT, EdgeLimitError, Parser
from typeind.parsing.lookup import WordLookup
from typeind.parsing.misses import NearMiss, nearest_miss, stray_word
from typeind.parsing.sentences import SuiteItem, read_sentences
from typeind.parsing.trees import NodeLabels, ParseTree, trees_of
from typeind.tdl import GrammarLike, GrammarOptions, open_whole

_BEYOND = {
    "token-mapping-rule": "token mapping",
    "generic-lex-entry": "generic entries for unknown words",
    "lexical-filtering-rule": "lexical filtering",
}


@dataclass(frozen=True)
class ParsedSentence:
    sentence: str
    """Without its star."""
    is_starred: bool
    trees: tuple[ParseTree, ...] = field(repr=False)
    failure: str = ""
    """Why there is no parse."""
    unknown_words: tuple[str, ...] = ()
    miss: NearMiss | None = field(default=None, repr=False)
    is_given_up: bool = False
    """It reached the limit on edges, so it may have parses."""

    @property
    def parses(self) -> int:
        return len(self.trees)

    @property
    def is_as_expected(self) -> bool:
        """Does it parse just if it has no star?"""
        return bool(self.trees) != self.is_starred and not self.is_given_up


@dataclass(frozen=True)
class Parsing:
    """It iterates over its sentences, and takes their positions."""

    sentences: tuple[ParsedSentence, ...]
    warnings: tuple[Problem, ...]
    left_out: LeftOut = field(default=NOTHING_LEFT_OUT, repr=False, kw_only=True)
    """What a faulty grammar lost under `on_errors`."""

    def __iter__(self) -> Iterator[ParsedSentence]:
        return iter(self.sentences)

    def __len__(self) -> int:
        return len(self.sentences)

    def __getitem__(self, position: int) -> ParsedSentence:
        return self.sentences[position]


@public(GrammarOptions)
def parse(
    grammar: GrammarLike,
    sentences: Sequence[str] = (),
    *,
    file: FileName | None = None,
    max_edges: int = EDGE_LIMIT,
    explain: bool = True,
    explain_starred: bool = True,
    labels: bool = True,
    progress: Progress = ignore_progress,
    **options: Unpack[GrammarOptions],
) -> Parsing:
    """Find every parse of each sentence, or say why it has none.

    Args:
        grammar: Files or a loaded grammar, as for `load_grammar`.
        sentences: One sentence, or several. A `*` marks one as ungrammatical.
        file: Further sentences: one on each line, or an item file or profile of [incr tsdb()].
        max_edges: A sentence is given up when it has so many words and phrases.
        explain: If false, no nearest miss is looked for, which saves time.
        explain_starred: The same, for starred sentences alone.
        labels: If false, the nodes of trees get no `label`, which saves time.
        progress: Is called with the name of each step as it begins.
        **options: `encoding`, `settings` and `on_errors`, as for `load_grammar`.
    """
    given = read_sentences([sentences] if isinstance(sentences, str) else sentences)
    given += read_sentences(file) if file is not None else ()
    if not given:
        raise UsageError("there is nothing to parse; give sentences, or a `file` of them")
    progress("Loading the grammar")
    loaded = sound_part(open_whole(grammar, options), options.get("on_errors"))
    parser = Parser(loaded, max_edges)
    if not parser.rules.roots:
        raise InputError(
            "the grammar has no root, so nothing can parse; it may have no rules either"
        )
    results, node_labels = [], NodeLabels(parser.rules, grammar) if labels else None
    progress("Parsing")
    for sentence in tracked(given, "sentences"):
        is_explained = explain and (explain_starred or not sentence.is_starred)
        results.append(parse_sentence(parser, sentence, explain=is_explained, labels=node_labels))
    return Parsing(tuple(results), tuple(parser_warnings(parser)), left_out=loaded.left_out)


def parse_sentence(
    parser: Parser, sentence: SuiteItem, *, explain: bool = False, labels: NodeLabels | None = None
) -> ParsedSentence:
    text, is_starred, _ = sentence
    lookup = parser.lookup
    words = lookup.words(text)
    if unknown := tuple(dict.fromkeys(word for word in words if not lookup.is_known(word))):
        failure = f"no entry makes {', '.join(map(repr, unknown))}"
        hint = _hint(lookup, unknown[0]) if explain and not unknown[1:] else ""
        if explain and (cause := lookup.why_unknown(words)):
            hint = f"; {cause}"
        return ParsedSentence(text, is_starred, (), failure + hint, unknown)
    try:
        trees = trees_of(parser.parses(words), labels)
    except EdgeLimitError as error:
        return ParsedSentence(text, is_starred, (), f"given up: {error}", is_given_up=True)
    if trees:
        return ParsedSentence(text, is_starred, trees)
    if explain and (stray := stray_word(parser, words)):
        return ParsedSentence(text, is_starred, (), stray)
    miss = nearest_miss(parser, words) if explain and words else None
    failure = miss.message if miss else "no rule joins its words" if words else "it has no words"
    return ParsedSentence(text, is_starred, (), failure if explain else "", miss=miss)


def _hint(lookup: WordLookup, word: str) -> str:
    alike = did_you_mean(word, lookup.entries, 0.8)
    if not (parts := lookup.known_part(word)) or (word.isalpha() and alike):
        return alike
    before, known, after = parts
    added = " and ".join(f"'{own}'" for own in (before, after) if own)
    return f"; '{known}' is known, but no rule adds {added}"


def parser_warnings(parser: Parser) -> Iterator[Problem]:
    written = parser.rules.grammar.written
    yield from (fault for fault in written.spelling.faults if fault.severity == "error")
    needs = [need for status, need in _BEYOND.items() if written.instances.get(status)]
    needs += ["rewriting by its preprocessor"] * parser.lookup.has_rewrite_rules
    if needs:
        message = f"this grammar uses {' and '.join(needs)}, which typeind does not do"
        yield Problem(f"{message}; ACE may find other parses", severity="warning")
    if not parser.rules.rules:
        yield Problem(
            "this grammar has no rules, so only single words can parse", severity="warning"
        )
