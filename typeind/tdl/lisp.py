"""Read Lisp as data."""

from __future__ import annotations

import re
from typing import TypeAlias

from typeind.errors import InputError, Source

LISP_FEATURES = frozenset({"lkb", "mrs", "mt", "common-lisp"})
"""What `#+feature` finds true: those of a plain LKB."""
_TOKEN = re.compile(
    r"""(?P<skip>\s+|;[^\n]*|\#\|.*?\|\#|\#?['`]|,@?|\#[pP](?="))
      | (?P<string>"(?:[^"\\]|\\.)*")
      | (?P<open>\#?\() | (?P<close>\)) | (?P<condition>\#[+-])
      | (?P<symbol>\#\\.\w*|(?:\|[^|]*\||\\.|[^\s()";'`,|\\])+)""",
    re.VERBOSE | re.DOTALL,
)
Expression: TypeAlias = "str | LispForm"


class LispString(str):
    """A Lisp string, as opposed to a symbol."""

    __slots__ = ()


class LispForm(list["Expression"]):
    """A list, which knows where it starts."""

    offset = 0

    @property
    def head(self) -> str:
        return self[0] if self and isinstance(self[0], str) else ""


def read_lisp(source: Source) -> LispForm:
    """The file's forms. Symbols are in lower case and without their package; quotes are dropped."""
    forms = [LispForm()]
    # For each open form, its waiting `#+` and `#-`: a sign, or a verdict once the test is read.
    conditions: list[list[str | bool]] = [[]]
    position = 0
    while position < len(source.text):
        token = _TOKEN.match(source.text, position)
        if token is None or (token.lastgroup == "close" and len(forms) == 1):
            raise InputError(f"unbalanced {source.text[position]!r}", source.place(position))
        position = token.end()
        if token.lastgroup == "open":
            forms.append(LispForm())
            forms[-1].offset = token.start()
            conditions.append([])
        elif token.lastgroup == "condition":
            conditions[-1].append(token[0])
        elif token.lastgroup == "close":
            conditions.pop()
            finished = forms.pop()
            _add(finished, forms[-1], conditions[-1])
        elif token.lastgroup == "string":
            _add(LispString(re.sub(r"\\(.)", r"\1", token[0][1:-1])), forms[-1], conditions[-1])
        elif token.lastgroup == "symbol":
            _add(token[0].rpartition(":")[2].strip("|").lower(), forms[-1], conditions[-1])
    if len(forms) > 1:
        raise InputError("this parenthesis is never closed", source.place(forms[1].offset))
    return forms[0]


def _add(expression: Expression, form: LispForm, conditions: list[str | bool]) -> None:
    while conditions:
        condition = conditions.pop()
        if isinstance(condition, str):
            conditions.append(_has_features(expression) == (condition == "#+"))
        if condition is not True:
            return
    form.append(expression)


def _has_features(test: Expression) -> bool:
    if isinstance(test, str):
        return test in LISP_FEATURES
    results = [_has_features(operand) for operand in test[1:]]
    return {"and": all(results), "not": not any(results)}.get(test.head, any(results))
