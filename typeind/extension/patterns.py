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
_GLOSS_JOINERS = "+- ."
_ASIDE = re.compile(r"\([^()]*\)|\[[^][]*\]")
_SENSE = re.compile(r"""(?:\d[.)]\s+)?(\w(?:(?!\s\d[.)]\s)[^|,;/()?!"“”])*)""")
_PART_OF_SPEECH = re.compile(r"_([a-z])_")
_CITATION_WORDS = {"to": "v", "a": "n", "an": "n", "the": "n"}
"""What an English gloss puts before a verb or a noun."""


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
    keeps_citation_word: bool = False
    """Most of the known texts begin as `_to+dry_v_rel` does."""

    def fill(self, tokens: Tokens, gloss: str | None = None) -> str:
        senses = _senses(gloss) if gloss and self.takes_gloss else None
        parts = self._without_citation_word(senses[0]) if senses else tokens
        core = self.joiner.join(part for token in parts for part in token.split())
        return self.before + (core.lower() if self.is_lower else core) + self.after

    def _without_citation_word(self, words: list[str]) -> list[str]:
        """The adverbs `to the left` and `a bit` keep theirs, as does the name `The Hague`."""
        marked, own = _PART_OF_SPEECH.match(self.after), _CITATION_WORDS.get(words[0].lower())
        is_cited = own and words[1:] and self.after and (not marked or marked[1] == own)
        return words[1:] if is_cited and not self.keeps_citation_word else words


def _senses(gloss: str) -> list[list[str]]:
    """The words of each sense, without what is in brackets.

    >>> _senses("1. (to) sit down 2. stay; 'live'")
    [['sit', 'down'], ['stay'], ['live']]
    """
    found = _SENSE.findall(_ASIDE.sub(" ", gloss)) or _SENSE.findall(gloss)
    senses = (sense.rstrip(" .'\u2019").replace("_", " ").split() for sense in found)
    return list(filter(None, senses))


def is_sense_of(text: str, gloss: str, *, is_whole: bool = False) -> bool:
    """Has a predicate or name all the words of one of the gloss's senses, or the sense all its?

    With `is_whole`, it must have all the words of the gloss.

    >>> [is_sense_of('"_sit_v_rel"', gloss) for gloss in ("to sit down", "stay; sit", "to site")]
    [True, True, False]
    """

    def words(phrase: str) -> set[str]:
        found = set(re.findall(r"[^\W_]+", phrase.lower()))
        return found.difference(_CITATION_WORDS) or found

    predicate = _PREDICATE.fullmatch(text := text.strip('"'))
    own = words(text[: predicate.start(2)] if predicate else text)
    if is_whole:
        return words(gloss) <= own
    senses = (words(" ".join(sense)) for sense in _senses(gloss))
    return bool(own) and any(own <= sense or sense <= own for sense in senses)


def learn_pattern(
    examples: Sequence[tuple[Tokens, str]], joiner: str = "+", *, are_names: bool = False
) -> StringPattern | None:
    """The commonest way in which the texts are made, if at least half of them follow any.

    A name that is not its word's spelling, as `Hodja` for `Hoca`, is taken for its gloss.
    """
    examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
    frames: Counter[tuple[str, str]] = Counter()
    joiners: Counter[str] = Counter()
    spelled = lowered = cited = 0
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
            core = text[predicate.end(1) : predicate.start(2)]
            joiners.update(c for c in _GLOSS_JOINERS if c in core.strip("."))
            first, *others = re.split(f"[{re.escape(_GLOSS_JOINERS)}]", core.lower())
            cited += bool(others) and first in _CITATION_WORDS
        elif are_names and text[:1].isalpha():
            frames["", ""] += 1
            joiners.update(c for c in " +_" if c in text)
            lowered += 1 if text.islower() else -1
    if not frames or 2 * frames.total() < len(examples):
        return None
    (before, after), count = frames.most_common(1)[0]
    if not before + after and joiner == "+":
        joiner = " "
    joiner = max(+joiners, key=joiners.__getitem__, default=joiner)
    is_lower = lowered > 0 if lowered else bool(before + after)
    takes_gloss = 2 * spelled < len(examples)
    support, keeps = Support(count, len(examples)), 2 * cited > len(examples)
    return StringPattern(before, after, joiner, is_lower, takes_gloss, support, keeps)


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
