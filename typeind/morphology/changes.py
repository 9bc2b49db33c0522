"""How one shape of a stem differs from another."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from typeind.morphology.letters import (
    VOWEL_SETS,
    are_vowels,
    common_end,
    common_start,
    is_vowel,
    skeleton,
)

# By judgement: the most letters that a change takes or gives, and the most that follow it.
_LONGEST_CHANGE = 3
_LONGEST_TAIL = len(VOWEL_SETS)
_SPELLED_BY_CONTEXT = "cgq"
"""The letter after these often only tells how they sound, as in gu, ch and ge."""


class StemChange(NamedTuple):
    """`old` becomes `new`. `tail` has a C or V for each letter of the stem that follows."""

    old: str
    new: str
    tail: str = ""

    @property
    def process(self) -> str:
        """The name of what happens, if that is the same whichever letter it happens to."""
        old, new, tail = self
        if tail:
            return "vowel-dropping" * (not new and are_vowels(old))
        return "doubling" if old * 2 == new else "undoubling" if new * 2 == old else ""

    @property
    def kind(self) -> tuple[str, str, bool]:
        """Changes of one kind can be one alternation."""
        old, new = (self.process, "") if self.process else self[:2]
        return old, new, bool(self.tail)


@lru_cache(maxsize=2**16)
def change_between(stem: str, variant: str) -> StemChange | None:
    """None if they differ too much to be one stem.

    >>> change_between("pens", "piens"), change_between("toc", "toqu")
    (StemChange(old='e', new='ie', tail='CC'), StemChange(old='c', new='qu', tail=''))
    """
    start = len(common_start([stem, variant]))
    after = len(common_end([stem[start:], variant[start:]]))
    if not start and not after:
        return None
    old, new = stem[start : len(stem) - after], variant[start : len(variant) - after]
    if after and len(kinds := set(skeleton(old + new))) == 1:
        # One speaks of e and ie, or of tt and t, and not of a letter that comes or goes.
        is_whole = kinds == {"C"} and bool(old and new)
        while not is_whole and start and {skeleton(stem[start - 1])} == kinds:
            start, is_whole = start - 1, kinds == {"C"}
        while not is_whole and after and {skeleton(stem[-after])} == kinds:
            after, is_whole = after - 1, kinds == {"C"}
    elif not after and not (old and new):
        # The e of dance drops like that of love.
        is_digraph = stem[start - 1] in _SPELLED_BY_CONTEXT and len(old + new) == 1
        is_digraph &= old not in ("e", "i")
        start -= is_digraph or stem[start - 1] == old + new
    old, new = stem[start : len(stem) - after], variant[start : len(variant) - after]
    is_prefix = after and not start and not (old and new and are_vowels(old + new))
    if max(len(old), len(new)) > _LONGEST_CHANGE or after > _LONGEST_TAIL or is_prefix:
        return None
    return StemChange(old, new, skeleton(stem[len(stem) - after :]))


def could_be_ending(change: StemChange) -> bool:
    """A vowel or a syllable that changes at the end of a stem may as well begin the ending."""
    old, new, tail = change
    if tail:
        return False
    if old and new:
        is_syllable = all("CV" in skeleton(own) for own in (old, new))
        return is_syllable or are_vowels(old[0] + new[0] + min(old, new, key=len))
    return any(map(is_vowel, old + new))


def changes_between(
    stem: str, variant: str, vowel_changes: Iterable[tuple[str, str]]
) -> list[StemChange]:
    """One change, or first one of the known changes of a vowel and then another.

    >>> [change[:2] for change in changes_between("empez", "empiec", [("e", "ie")])]
    [('e', 'ie'), ('z', 'c')]
    """
    whole = change_between(stem, variant)
    if whole and (are_vowels(whole.old + whole.new) or not any(map(is_vowel, whole.old))):
        return [whole]
    shared = len(common_start([stem, variant]))
    for old, new in vowel_changes:
        start = stem.rfind(old, 0, shared + len(old))
        if start < 0 or start + len(old) < shared or not variant.startswith(new, start):
            continue
        between = stem[:start] + new + stem[start + len(old) :]
        first, second = change_between(stem, between), change_between(between, variant)
        if first and second and first.tail and first[:2] == (old, new):
            return [first, second]
    return [whole] if whole else []
