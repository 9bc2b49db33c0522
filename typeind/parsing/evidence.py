"""What a change to a grammar does to some test sentences."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from typeind.core import Grammar, Progress, ignore_progress, tracked
from typeind.errors import InputError, Problem, captioned, counted
from typeind.parsing.chart import Parser
from typeind.parsing.misses import NearMiss
from typeind.parsing.parser import ParsedSentence, parse_sentence, parser_warnings
from typeind.parsing.sentences import SuiteItem

Verdict = Literal["loss", "unknown", "ambiguity", "gain"]
_GRAVEST_FIRST: tuple[Verdict, ...] = ("loss", "unknown", "ambiguity", "gain")


@dataclass(frozen=True)
class ParseChange:
    """A sentence whose number of parses has changed, or may have."""

    sentence: str
    """Without its star."""
    is_starred: bool
    before: int | None
    """The number of parses; None if the sentence was given up."""
    after: int | None
    verdict: Verdict
    """It is a gain if it now parses just if it has no star, and `ambiguity` if it still parses."""
    reason: str = ""
    """Why it no longer parses, or was given up."""
    miss: NearMiss | None = field(default=None, repr=False)

    def __str__(self) -> str:
        before = "?" if self.before is None else f"{self.before:,}"
        after = "? parses" if self.after is None else counted(self.after, "parses")
        verdict: str = self.verdict
        if self.before and self.after:
            verdict = "more ambiguous" if self.after > self.before else "less ambiguous"
        return captioned("*" * self.is_starred + self.sentence, f"{before} → {after} ({verdict})")


@dataclass(frozen=True)
class SentenceEvidence:
    tried: int
    parsed_before: int
    """The sentences that had a parse, with or without a star."""
    parsed_after: int
    changes: tuple[ParseChange, ...] = field(repr=False)
    """The losses first, and the gains last."""
    caveats: tuple[str, ...] = field(default=(), repr=False)
    """Why an engine may count otherwise."""

    def __str__(self) -> str:
        unknown = sum(change.verdict == "unknown" for change in self.changes)
        parsed = f"{self.parsed_before:,} parsed before and {self.parsed_after:,} after"
        changed = f"{len(self.changes) - unknown:,} changed"
        changed += f", {unknown:,} unknown" * bool(unknown)
        return f"{self.tried:,} tried, {parsed}, {changed}"


def compare_parses(
    before: Grammar,
    after: Grammar,
    sentences: Sequence[SuiteItem],
    progress: Progress = ignore_progress,
) -> SentenceEvidence:
    """Both grammars must have been loaded with their rules."""
    old, new = Parser(before), Parser(after)
    require_root(old, new)
    changes, parsed_before, parsed_after = [], 0, 0
    progress("Parsing")
    for sentence in tracked(sentences, "sentences"):
        first = parse_sentence(old, sentence)
        second = parse_sentence(new, sentence, explain=bool(first.parses))
        parsed_before += bool(first.parses)
        parsed_after += bool(second.parses)
        if first.parses != second.parses or first.is_given_up or second.is_given_up:
            changes.append(_change(first, second))
    changes.sort(key=lambda change: _GRAVEST_FIRST.index(change.verdict))
    warnings: list[Problem] = [*parser_warnings(old), *parser_warnings(new)]
    caveats = tuple(dict.fromkeys(warning.message for warning in warnings))
    return SentenceEvidence(len(sentences), parsed_before, parsed_after, tuple(changes), caveats)


def require_root(*parsers: Parser) -> None:
    """Where nothing can parse, equal counts would be no evidence."""
    if not any(parser.rules.roots for parser in parsers):
        raise InputError("`sentences` needs a grammar with rules and a root, or nothing can parse")


def _change(old: ParsedSentence, new: ParsedSentence) -> ParseChange:
    before, after = (None if own.is_given_up else own.parses for own in (old, new))
    verdict: Verdict = "ambiguity" if before and after else "gain" if new.is_as_expected else "loss"
    reason = new.failure
    if before is None or after is None:
        # What follows the semicolon is advice on an option of `parse`.
        verdict, reason = "unknown", (new if after is None else old).failure.partition("; `")[0]
    return ParseChange(new.sentence, new.is_starred, before, after, verdict, reason, new.miss)
