"""What papers print and AVM files do not have, with how to write it instead.

The patterns see a body as the parser does: without comments, and with `""` for each string.
"""

from __future__ import annotations

import re

from typeind.core import NAME

_WORD = rf"(?<!{NAME.pattern[:-1]}){NAME.pattern}+"
_DISJUNCTION = (
    "a disjunction is not supported; write an entry for each value, or one atom such as nom-or-acc"
)
_SIGNS = {
    "∨": _DISJUNCTION,
    "¬": "negation is not supported; write one atom such as non-3sg",
    "⊕": "appending is not supported; write out the items, or a list with a tail: < #a . #rest >",
    "∪": "a union is not supported; write out the members, as in { #a, #b }",
}
_SIGN = re.compile(f"[{''.join(_SIGNS)}]")
_ADVICE = (
    (rf"\(\s*{_WORD}[^()]*\)(?=\s*[,>⟩])", "an optional item is not supported; "
     "write an entry with it and one without, or mark it, as in PP[OPT +]"),
    (rf"(?<=\s){_WORD}\s*[/|]\s*{_WORD}\s*[],>⟩]", _DISJUNCTION),
    (rf"{_WORD}\[\s*{_WORD}\s*,\s*{_WORD}\s*[],]",
     "give each value its feature, as in NP[CASE nom, NUM sg]"),
    (rf"\[\s*(?![A-Z])({_WORD})\s+(?=[A-Z])({_WORD})\s+[^],&\s]",
     "for a type with features, write {0}[{1} ...] or [{0}, {1} ...]"),
    (rf"({_WORD})\s*(\[[0-9]+\])", "a tag stands before its value, as in {1}{0}"),
    (rf"\[\s*({_WORD})\s*\]", "give the feature a value, or write the type {0} without brackets"),
)  # fmt: skip
_TWO_NAMES = re.compile(rf"\[\s*({_WORD})\s+({_WORD})(\s*)\[(?![0-9]+\])")
_NAME_ALONE = re.compile(rf"\[\s*({_WORD})\s*,")


def unsupported_sign(text: str) -> str | None:
    """What to write instead, if there is a logical sign in the text.

    >>> unsupported_sign("¬3sg")
    'negation is not supported; write one atom such as non-3sg'
    """
    return _SIGNS[sign[0]] if (sign := _SIGN.search(text)) else None


def advice_at(text: str, offset: int) -> str | None:
    """How to write what is probably meant, where the parser has stopped."""
    near = text[:offset].split()[-1:] + text[offset:].split()[:1]
    if advice := unsupported_sign("".join(near)):
        return advice
    for pattern, advice in _ADVICE:
        for found in re.finditer(pattern, text):
            if found.start() <= offset < found.end():
                return advice.format(*found.groups())
    return None


def find_ambiguity(text: str) -> tuple[int, str] | None:
    """Where a name after `[` may be a type or a feature, and how to say which."""
    for found in _TWO_NAMES.finditer(text):
        first, second, gap = found.groups()
        if not first.isupper() and (gap or second.isupper()):
            as_type, as_feature = f"[{first}, {second} [...]]", f"[{first}: {second}[...]]"
            cause = f"'{first}' may be a type or a feature; write {as_type} or {as_feature}"
            return found.start(1), cause
    for found in _NAME_ALONE.finditer(text):
        if found[1].isupper():
            return found.start(1), f"'{found[1]}' has no value; for a type, write {found[1]}[...]"
    return None
