"""Rules that say which tag a token cannot have in its context, after Lindberg and Eineborg.

A token's *candidates* are the tags that its word has anywhere in the corpus. For each tag, rules
are chosen one by one, each removing the most wrong candidates that are still left.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush
from itertools import combinations

from typeind.core import Lexicon, feature_name, tracked
from typeind.errors import Problem, UsageError
from typeind.formats import TAG
from typeind.implications.evidence import Rule, attested
from typeind.implications.instances import Cue, LabelledInstance, Sample, instances_of, splits

# Chosen on the development part of UD Swedish Talbanken, with its tenths held out in turn.
_CONFIDENCE = 0.99
_FEWEST_REMOVED = 5
_MOST_CUES = 2
_MOST_FACTS = 9
"""Those of a token's window, but for its own tag."""

_Candidates = Mapping[str, set[str]]


@dataclass(frozen=True)
class Elimination:
    """Rules that each remove a tag from the candidates of a token, though never the last one."""

    entries: int
    rules: tuple[Rule, ...]
    """Exclusions, whose last fact is the tag. Their support is the wrong candidates removed."""
    tested: int
    """How many tokens were held out, and met rules that were learned without them."""
    kept: float | None
    """The share of those that kept their right tag."""
    removed: float | None
    """The share of their wrong candidates that were removed; None if they had none."""
    warnings: tuple[Problem, ...] = ()

    def __repr__(self) -> str:
        return f"<{len(self.rules)} elimination rules of {self.entries} tokens>"

    def __str__(self) -> str:
        return "".join(f"{rule}\n" for rule in self.rules)


def eliminate(
    corpus: Lexicon, held_out: Lexicon | None, min_entries: int, warnings: Sequence[Problem]
) -> Elimination:
    tokens, others = _tokens(corpus), None if held_out is None else _tokens(held_out)
    least = min_entries or _FEWEST_REMOVED
    rules = _learn(tokens, least)
    # The whole corpus stands in for a dictionary that lists each word's tags.
    candidates = _candidates([*tokens, *(others or ())])
    tested = kept = wrong = removed = 0
    for known, unknown in tracked(splits(tokens, others), "parts tested"):
        left = _remaining(rules if others else _learn(known, least), unknown, candidates)
        for token, tags in zip(unknown, left, strict=True):
            before = candidates[token.word.lower()]
            kept += token.value in tags
            wrong += len(before) - 1
            removed += len(before - tags - {token.value})
        tested += len(unknown)
    shares = kept / tested if tested else None, removed / wrong if wrong else None
    return Elimination(len(tokens), tuple(rules), tested, *shares, tuple(warnings))


def _tokens(corpus: Lexicon) -> list[LabelledInstance]:
    tokens = instances_of(corpus, (feature_name(TAG),))
    if not tokens or any(len(token.facts) > _MOST_FACTS for token in tokens):
        raise UsageError(
            "elimination rules are for tokens with their tags: read a corpus with `format='tokens'`"
        )
    return tokens


def _candidates(tokens: Sequence[LabelledInstance]) -> _Candidates:
    candidates: dict[str, set[str]] = {}
    for token in tokens:
        candidates.setdefault(token.word.lower(), set()).add(token.value)
    return candidates


def _learn(tokens: Sequence[LabelledInstance], least: int) -> list[Rule]:
    sample, candidates = Sample(tokens), _candidates(tokens)
    tags = sorted(set(sample.values))
    rules = [rule for tag in tags for rule in _rules_against(tag, sample, candidates, least)]
    return sorted(rules, key=lambda rule: -rule.support)


def _rules_against(tag: str, sample: Sample, candidates: _Candidates, least: int) -> Iterator[Rule]:
    tokens = sample.instances
    right = {at for at, value in enumerate(sample.values) if value == tag}
    wrong = {at for at, token in enumerate(tokens) if tag in candidates[token.word.lower()]} - right

    def premises(positions: set[int]) -> Counter[tuple[str, ...]]:
        sizes = range(1, _MOST_CUES + 1)
        return Counter(
            p for at in positions for n in sizes for p in combinations(tokens[at].facts, n)
        )

    # Every token that has the tag speaks against a rule, also one that has no other candidate.
    harm, left = premises(right), set(wrong)

    def is_sure(premise: tuple[str, ...], removed: int) -> bool:
        return removed >= max(least, _CONFIDENCE * (removed + harm[premise]))

    queue = [(-n, len(p), p) for p, n in premises(wrong).items() if is_sure(p, n)]
    heapify(queue)
    while queue:
        claimed, size, premise = heappop(queue)
        extent = sample.extent([Cue("fact", fact) for fact in premise])
        if (removed := len(extent & left)) == -claimed:
            left -= extent
            met = [tokens[at] for at in sorted(extent) if at in wrong or at in right]
            yield attested([*premise, tag], (), met, tag.__ne__)
        elif is_sure(premise, removed):
            heappush(queue, (-removed, size, premise))


def _remaining(
    rules: Sequence[Rule], tokens: Sequence[LabelledInstance], candidates: _Candidates
) -> list[set[str]]:
    sample = Sample(tokens)
    left = [set(candidates[token.word.lower()]) for token in tokens]
    for rule in rules:
        *context, tag = rule.premise
        for at in sample.extent([Cue("fact", fact) for fact in context]):
            left[at] = left[at] - {tag} or left[at]
    return left
