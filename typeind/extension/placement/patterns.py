"""How a grammar makes ids and predicate names of its words."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from typeind.extension.placement.affixes import Evidence
from typeind.extension.placement.precedents import Pool, Tokens
from typeind.tdl import Namespace, is_legal, legalise

_JOINERS = "+_- "
_PREDICATE = re.compile(r"(_?)[^_]+(_(?:.+_)?rel)")
_LAST_NUMBER = re.compile(r"(.*?)(\d+)")
_ID_ENDING = re.compile(r"[_-][^_-]+$")
_MOST_EXAMPLES = 500


class Pattern(NamedTuple):
    """A text with a hole for the word.

    >>> learn([(("ice", "cap"), "_ice+cap_n_rel"), (("Ada",), "_ada_n_rel")]).fill(("Sea", "gull"))
    '_sea+gull_n_rel'
    """

    before: str
    after: str
    joiner: str
    is_lower: bool
    takes_gloss: bool
    """The known texts have something other than the word in the hole."""
    evidence: Evidence

    def fill(self, tokens: Tokens, gloss: str | None = None) -> str:
        parts = gloss.split() if gloss and self.takes_gloss else tokens
        core = self.joiner.join(part for token in parts for part in token.split())
        return self.before + (core.lower() if self.is_lower else core) + self.after


def learn(examples: Sequence[tuple[Tokens, str]], joiner: str = "+") -> Pattern | None:
    """The commonest way in which the texts are made, if at least half of them follow any."""
    examples = examples[:: len(examples) // _MOST_EXAMPLES + 1]
    frames: Counter[tuple[str, str]] = Counter()
    joiners: Counter[str] = Counter()
    spelled = lowered = 0
    for tokens, text in examples:
        parts = " ".join(tokens).split()
        if found := _find(parts, text):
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
    return Pattern(before, after, joiner, is_lower, takes_gloss, Evidence(count, len(examples)))


def _find(parts: list[str], text: str) -> tuple[int, str] | None:
    """Where the text has the word, not as part of another, and what joins its tokens."""
    lower = text.lower()
    for joiner in _JOINERS if len(parts) > 1 else _JOINERS[0]:
        core = joiner.join(parts).lower()
        start = lower.find(core)
        around = lower[start - 1 : start] + lower[start + len(core) :][:1]
        if core and start >= 0 and not any(map(str.isalpha, around)):
            return start, joiner
    return None


def id_pattern(pool: Pool) -> Pattern | None:
    """Where ids differ, as `look_up_v1` and `give_in_v1` do, only their last part is a habit."""
    examples = [(tokens, entry.name) for p in pool for tokens, entry in p.entries]
    pattern = learn(examples, "_")
    if pattern and 2 * pattern.evidence.agreeing <= pattern.evidence.known:
        endings = Counter(found[0] for _, id_ in examples if (found := _ID_ENDING.search(id_)))
        ending = max(endings, key=endings.__getitem__, default="")
        return pattern._replace(before="", after=ending * (2 * endings[ending] > len(examples)))
    return pattern


class Ids:
    """Hands out ids that no entry has."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._free = Namespace(taken)

    def keep(self, name: str) -> bool:
        return is_legal(name) and self._free.claim(name)

    def make(self, name: str, word: str) -> str:
        """A homograph counts on from the number that the id adds to its word, if there is one.

        >>> ids = Ids(["bank_n1", "mp3"])
        >>> ids.make("bank_n1", "bank"), ids.make("mp3", "mp3")
        ('bank_n2', 'mp3_2')
        """
        name = name if is_legal(name) else legalise(name, "_")
        numbered = _LAST_NUMBER.fullmatch(name)
        if not numbered or word.endswith(numbered[2]):
            return self._free.claim_like(name)
        number = int(numbered[2])
        while not self.keep(name):
            number += 1
            name = f"{numbered[1]}{number}"
        return name
