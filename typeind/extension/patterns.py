"""How the strings of entries, such as predicates and ids, are made from their words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from typeind.extension.target import Tokens
from typeind.morphology import Support

_MOST_EXAMPLES = 500
"""A pattern is learned from an even sample of this size, to bound the effort. By judgement."""
_JOINERS = "+_- "
_PREDICATE = re.compile(r"(_?)[^_]+(_(?:.+_)?rel)")
_FIRST_SENSE = re.compile(r"\w[^|,;/()?!]*")


class StringPattern(NamedTuple):
    """A text with a hole for the word.

    >>> known = [(("ice", "cap"), "_ice+cap_n_rel"), (("Ada",), "_ada_n_rel")]
    >>> learn_pattern(known).fill(("Sea", "gull"))
    '_sea+gull_n_rel'
    """

    before: str
    after: str
    joiner: str
    is_lower: bool
    takes_gloss: bool
    """The known texts have something other than the word in the hole."""
    evidence: Support

    def fill(self, tokens: Tokens, gloss: str | None = None) -> str:
        sense = _FIRST_SENSE.search(gloss) if gloss and self.takes_gloss else None
        parts = sense[0].split() if sense else tokens
        core = self.joiner.join(part for token in parts for part in token.split())
        return self.before + (core.lower() if self.is_lower else core) + self.after


def learn_pattern(
    examples: Sequence[tuple[Tokens, str]], joiner: str = "+"
) -> StringPattern | None:
    """The commonest way in which the texts are made, if at least half of them follow any."""
    examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
    frames: Counter[tuple[str, str]] = Counter()
    joiners: Counter[str] = Counter()
    spelled = lowered = 0
    for tokens, text in examples:
        parts = " ".join(tokens).split()
        if found := find_word(parts, text):
            start, used = found
            core = used.join(parts)
            frames[text[:start], text[start + len(core) :]] += 1
            joiners[used] += len(parts) > 1
            spelled += 1
            if core != core.lower():
                lowered += 1 if core.lower() in text else -1
        elif predicate := _PREDICATE.fullmatch(text):
            frames[predicate[1], predicate[2]] += 1
            joiners.update(c for c in text[predicate.end(1) : predicate.start(2)] if c in _JOINERS)
    if not frames or 2 * frames.total() < len(examples):
        return None
    (before, after), count = frames.most_common(1)[0]
    if not before + after and joiner == "+":
        joiner = " "
    joiner = max(+joiners, key=joiners.__getitem__, default=joiner)
    is_lower = lowered > 0 if lowered else bool(before + after)
    takes_gloss = 2 * spelled < len(examples)
    return StringPattern(
        before, after, joiner, is_lower, takes_gloss, Support(count, len(examples))
    )


def find_word(parts: list[str], text: str) -> tuple[int, str] | None:
    """Where the text has the word, not as part of another, and what joins its tokens."""
    lower = text.lower()
    for joiner in _JOINERS if len(parts) > 1 else _JOINERS[0]:
        core = joiner.join(parts).lower()
        start = lower.find(core)
        around = lower[start - 1 : start] + lower[start + len(core) :][:1]
        if core and start >= 0 and not any(map(str.isalpha, around)):
            return start, joiner
    return None
