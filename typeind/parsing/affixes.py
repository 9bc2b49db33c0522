"""From a word form back to what it was made of, one affix at a time."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import Letters, Spelling, replace_ending


class Affixes:
    """As in the engines, every pattern that fits counts, and not just the longest.

    >>> from typeind.core import Affix
    >>> past = Affix(False, (((), ("e", "d")), (("!c",), ("!c", "!c", "e", "d"))))
    >>> Affixes(Spelling({"past": past}, {"!c": "gpt"})).undo("hopped")
    [('hopp', 'past'), ('hop', 'past')]
    """

    def __init__(self, spelling: Spelling, *, irregular_forms_only: bool = False) -> None:
        """With `irregular_forms_only`, an irregular form rules the regular one out."""
        self._letter_sets = spelling.letter_sets
        self._irregular: dict[str, list[tuple[str, str]]] = {}
        for form, rule, stem, _ in spelling.irregular_forms:
            self._irregular.setdefault(form, []).append((stem, rule))
        listed = (pair for pairs in self._irregular.values() for pair in pairs)
        self._blocked = set(listed if irregular_forms_only else ())
        # Prefixes are matched as the suffixes of the reversed word. Patterns are filed under the
        # plain letters at their outer end.
        self._patterns: dict[tuple[bool, str], list[tuple[Letters, Letters, str]]] = {}
        for rule, affix in spelling.affixes.items():
            step = -1 if affix.is_prefix else 1
            for old, new in affix.patterns:
                key = affix.is_prefix, _plain_ending(new[::step])
                self._patterns.setdefault(key, []).append((old[::step], new[::step], rule))

    def undo(self, form: str) -> list[tuple[str, str]]:
        """Each string from which a rule makes this form, with that rule's name."""
        regular = (pair for pair in self._regular(form) if pair not in self._blocked)
        return list(dict.fromkeys([*self._irregular.get(form, ()), *regular]))

    def _regular(self, form: str) -> Iterator[tuple[str, str]]:
        for is_prefix, step in ((False, 1), (True, -1)):
            word = form[::step]
            for start in range(len(word), -1, -1):
                for old, new, rule in self._patterns.get((is_prefix, word[start:]), ()):
                    for stem in replace_ending(word, new, old, self._letter_sets):
                        yield stem[::step], rule


def _plain_ending(letters: Letters) -> str:
    start = max((n + 1 for n, item in enumerate(letters) if len(item) > 1), default=0)
    return "".join(letters[start:])
