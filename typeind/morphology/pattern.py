"""Patterns: how a form is made from a stem, in a notation that is a legal TDL name."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple
from urllib.parse import unquote

from typeind.core import capitalised

DEFECTIVE = "defective"
"""The value of a cell that has no form."""

_OR = "++"
# Besides the notation's own signs: what a table's reader would trim, merge or take for an AVM.
_RESERVED = re.compile(r"[-*_@+?%<>\[\]⟨⟩\u200b\ufeff]|[^\S ]|(?<= ) ")
_TEXT = r"[^-*_@+?]"
_CHANGE = re.compile(rf"@({_TEXT}*)(\?*)(?:\+({_TEXT}+))?")
_PATTERN = re.compile(
    rf"(?:(?P<prefix>{_TEXT}+)_)?(?:(?P<beginning>{_TEXT}+)-)?"
    rf"(?:(?P<before>\?+)(?P<infix>{_TEXT}+)\+)?"
    rf"\*(?:-(?P<ending>{_TEXT}+))?(?P<changes>(?:{_CHANGE.pattern})*)(?:_(?P<suffix>{_TEXT}+))?"
)


class Alternation(NamedTuple):
    """`old` becomes `new`. It is looked for from the right, passing over `skip` occurrences."""

    old: str
    new: str
    skip: int = 0


class Pattern(NamedTuple):
    """The stem loses its `beginning` and `ending`, is changed inside, and gets affixes.

    >>> pattern = Pattern(ending="ur", changes=(Alternation("a", "ø"),), suffix="um")
    >>> str(pattern), pattern.apply("armur")
    ('*-ur@a+ø_um', 'ørmum')
    """

    prefix: str = ""
    beginning: str = ""
    infix: tuple[int, str] = (0, "")
    """After how many letters, and what."""
    ending: str = ""
    changes: tuple[Alternation, ...] = ()
    """From right to left, each in what lies before the last."""
    suffix: str = ""

    def __str__(self) -> str:
        return _written(self)

    def apply(self, stem: str) -> str | None:
        """The form, or `None` if the stem lacks what the pattern removes or changes."""
        prefix, beginning, (before, infix), ending, changes, done = self
        if not (stem.startswith(beginning) and stem.endswith(ending)):
            return None
        rest = stem.removeprefix(beginning).removesuffix(ending)
        for old, new, skip in changes:
            found = occurrences(old, rest)
            if skip >= len(found):
                return None
            start = found[skip]
            cased = new if rest.startswith(old, start) else capitalised(new)
            rest, done = rest[:start], cased + rest[start + len(old) :] + done
        return prefix + (rest[:before] + infix + rest[before:] if infix else rest) + done


def occurrences(part: str, text: str) -> list[int]:
    """From right to left. An initial capital counts, so that Apfel can inflect like Vater."""
    starts = [start for start in range(len(text), -1, -1) if text.startswith(part, start)]
    is_capital = text.startswith(capitalised(part)) and not text.startswith(part)
    return [*starts, 0] if is_capital else starts


def write_cell(patterns: Iterable[Pattern]) -> str:
    """One atom for all the forms of a cell, whatever their order."""
    return _OR.join(sorted(map(_written, patterns))) or DEFECTIVE


@lru_cache(maxsize=4096)
def read_cell(atom: str) -> tuple[Pattern, ...]:
    """The patterns in an atom; none if it is some other value.

    >>> [pattern.apply("Tag") for pattern in read_cell("*_es++*_s")], read_cell("masc")
    (['Tages', 'Tags'], ())
    """
    patterns = []
    for text in atom.split(_OR):
        if not (match := _PATTERN.fullmatch(text)):
            return ()
        part = {name: unquote(value) for name, value in match.groupdict("").items()}
        changes = tuple(
            Alternation(unquote(old), unquote(new), len(skipped))
            for old, skipped, new in _CHANGE.findall(match["changes"])
        )
        infix = (len(part["before"]), part["infix"])
        patterns.append(
            Pattern(
                part["prefix"], part["beginning"], infix, part["ending"], changes, part["suffix"]
            )
        )
    return tuple(patterns)


@lru_cache(maxsize=4096)
def _written(pattern: Pattern) -> str:
    before, infix = pattern.infix
    parts = [
        _marked("{}_", pattern.prefix),
        _marked("{}-", pattern.beginning),
        "?" * before + _marked("{}+", infix),
        "*",
        _marked("-{}", pattern.ending),
        *(f"@{_marked('{}', c.old)}{'?' * c.skip}{_marked('+{}', c.new)}" for c in pattern.changes),
        _marked("_{}", pattern.suffix),
    ]
    return re.sub(r"\A | \Z", _escaped, "".join(parts))


def _marked(template: str, text: str) -> str:
    return text and template.format(_RESERVED.sub(_escaped, text))


def _escaped(match: re.Match[str]) -> str:
    return "".join(f"%{byte:02X}" for byte in match[0].encode())
