"""What the analysis knows of sounds: which letters are vowels, in spelling and in IPA."""

from __future__ import annotations

import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from itertools import filterfalse
from os.path import commonprefix

from typeind.core import Letters

CONSONANT_SETS = ("!c", "!d", "!f", "!g", "!h")
VOWEL_SETS = ("!v", "!w", "!x", "!y", "!z")
"""A name stands for one letter throughout a pattern, so each place needs a name of its own."""
_VOWELS = frozenset(
    "aeiouyæøœıəɛɔɑɐɒɜɘɞɤɨɪɯɵɶʉʊʌʏːˑ"  # Latin and IPA
    "αεηιουω"  # Greek
    "аеиоуыэюяієәөұү"  # Cyrillic
    "աեէըիոօ"  # Armenian
    "აეიოუ"  # Georgian
)
_OFTEN_NEUTRAL = frozenset("ieyиеі")
_VOICELESS = frozenset("ptkqfshçşšśćčʃθχπτκφσξψпткқфсшщчцх")


@cache
def bare(letter: str) -> str:
    """Without accents, unless they make another sound of it, as in й."""
    return letter if letter == "й" else unicodedata.normalize("NFD", letter)[:1]


@cache
def is_vowel(letter: str) -> bool:
    """A mark counts as one: it is an accent, or the vowel sign of an Indic script."""
    return bare(letter).lower() in _VOWELS or unicodedata.category(letter)[0] == "M"


def are_vowels(text: str) -> bool:
    return all(map(is_vowel, text))


def may_be_neutral(vowel: str) -> bool:
    """Harmony may pass over it, as it does over i and e in Finnish."""
    return bare(vowel) in _OFTEN_NEUTRAL


@lru_cache(maxsize=2**12)
def vowel_positions(text: str) -> tuple[int, ...]:
    """The last comes first. Beside another vowel, y is a glide."""

    def is_glide(position: int) -> bool:
        around = text[max(position - 1, 0) : position + 2].replace("y", "")
        return text[position] == "y" and any(map(is_vowel, around))

    return tuple(n for n in reversed(range(len(text))) if is_vowel(text[n]) and not is_glide(n))


def ends_in_vowel(word: str) -> bool:
    return len(word) - 1 in vowel_positions(word)


def ends_voiceless(word: str) -> bool:
    return word[-1:] in _VOICELESS


def ends_in_voiced_consonant(word: str) -> bool:
    return not (ends_in_vowel(word) or ends_voiceless(word))


def skeleton(text: str) -> str:
    """A C for each consonant and a V for each vowel.

    >>> skeleton("piens")
    'CVVCC'
    """
    return "".join(["V" if is_vowel(letter) else "C" for letter in text])


def letter_sets(words: Iterable[str]) -> dict[str, str]:
    """The vowels and the consonants of these words, under each of their names."""
    letters = sorted(set("".join(words)))
    vowels = "".join(filter(is_vowel, letters))
    consonants = "".join(filterfalse(is_vowel, letters))
    return dict.fromkeys(CONSONANT_SETS, consonants) | dict.fromkeys(VOWEL_SETS, vowels)


def as_letter_sets(skeleton_: str) -> Letters:
    """A skeleton as the letter sets of an affix's pattern.

    >>> as_letter_sets("CVC")
    ('!c', '!v', '!d')
    """
    names = {"C": iter(CONSONANT_SETS), "V": iter(VOWEL_SETS)}
    return tuple(next(names[kind]) for kind in skeleton_)


def common_start(texts: Sequence[str]) -> str:
    return commonprefix(texts)  # noqa: RUF071  Letter by letter is just what is wanted.


def common_end(texts: Sequence[str]) -> str:
    return common_start([text[::-1] for text in texts])[::-1]
