"""Where the files of a grammar name a type or a feature, and which of the two they mean.

A type, a feature, an entry and a Lisp function may all be called `case`, so each kind of file is
read just far enough to tell them apart.
"""

from __future__ import annotations

import re
from bisect import bisect_right
from collections.abc import Iterator
from enum import Enum, auto
from pathlib import PurePath
from typing import NamedTuple

from typeind.core import NAME, Grammar, feature_name
from typeind.errors import Source
from typeind.tdl import TDL_SCANNER, aligned, scan


class Meaning(Enum):
    TYPE = auto()
    FEATURE = auto()
    UNCLEAR = auto()


class NameUse(NamedTuple):
    start: int
    text: str
    meaning: Meaning


_TDL_TOKEN = re.compile(rf"(?:#|/l(?=\s)|status\s*:\s*)(?:{NAME.pattern})?|{NAME.pattern}|\S", re.I)
_ACE_CONFIGURATION = re.compile(r"^\s*(?:grammar-top|[\w-]+-path|deleted-daughters)\s*:=", re.M)
_QUICK_CHECK_PUSH = re.compile(rf"\bPUSH\(\s*({NAME.pattern})")
_CODE_PIECE = re.compile(
    rf'(?P<remark>;[^\n]*|#\|.*?\|#|#\\.|\$[^\s.]+)|"(?P<string>(?:[^"\\]|\\.)*+)"'
    rf"|(?!`){NAME.pattern}",
    re.DOTALL,
)
_LISP_FORM = re.compile(r"\(\s*(?:def(?:parameter|var|constant)|set[fq])\s+(\S+)|^\(", re.M | re.I)
_ASSIGNMENT = re.compile(r"^[ \t]*([\w-]+)\s*:=", re.M)
_QUOTED_LIST = re.compile(r"['`]\(([^()]*)\)")
_TYPE_SETTING = re.compile(r"types?\*?$|^special-name-(?!attr)")
_FEATURE_SETTING = re.compile(
    r"path|feat|-attr-|restrictor|deleted-|priority-list|icons-(?:list|left|right)"
    r"|\*list-(?:head|tail)|diff-list-l[ia]st"
)
_VPM_LEFT_SIDE = re.compile(r"^([^;\n]*?)(:|<>|>>|<<|==|=>|<=)([^;\n]*)", re.M)


class MentionFinder:
    def __init__(self, grammar: Grammar) -> None:
        self._types = grammar.hierarchy.parents
        self._features = grammar.system.introducers
        written = grammar.written
        self._defines_type = {(own.source, own.start): False for own in written.definitions}
        self._loaded = {own.source for own in written.definitions}
        for parts in written.types.values():
            self._defines_type.update({(own.source, own.start): True for own in parts})

    def in_source(self, source: Source) -> Iterator[NameUse]:
        suffix = PurePath(source.name).suffix.lower()
        if "QC_SIZE" in source.text:
            pushes = _QUICK_CHECK_PUSH.finditer(source.text)
            return (NameUse(own.start(1), own[1], Meaning.FEATURE) for own in pushes)
        if suffix == ".vpm":
            return self._in_vpm(source.text)
        if suffix == ".smi":
            return _in_semi(source.text)
        if suffix == ".set" or (suffix == ".tdl" and _ACE_CONFIGURATION.search(source.text)):
            return self._in_settings(source.text, _ASSIGNMENT)
        if suffix in (".tdl", ".mtr") or source in self._loaded:
            return self._in_tdl(source)
        is_lisp = suffix in (".lsp", ".lisp") or "script" in PurePath(source.name).name.lower()
        return self._in_settings(source.text, _LISP_FORM) if is_lisp else iter(())

    def _in_tdl(self, source: Source) -> Iterator[NameUse]:
        statements = [own for own in scan(source, TDL_SCANNER) if own.name]
        # A definition that was not loaded, or was replaced, is of the kind of most in its file.
        types = sum(own.name.lower() in self._types for own in statements)
        is_of_types = 2 * types > len(statements) and not source.name.endswith(".mtr")
        for own in statements:
            if self._defines_type.get((source, own.start), is_of_types or own.operator == ":+"):
                yield NameUse(own.start, own.name, Meaning.TYPE)
            brackets: list[str] = []
            before = ""
            for token in _TDL_TOKEN.finditer(aligned(own.text, TDL_SCANNER)):
                word = token[0]
                if word in "[<":
                    brackets.append(word)
                elif word in "]>":
                    del brackets[-1:]
                elif NAME.fullmatch(word):
                    is_feature = brackets[-1:] == ["["] and before in "[,."
                    meaning = Meaning.FEATURE if is_feature else Meaning.TYPE
                    yield NameUse(own.body_start + token.start(), word, meaning)
                before = word

    def _in_settings(self, text: str, setting: re.Pattern[str]) -> Iterator[NameUse]:
        """A setting's name says what its values are. Elsewhere only a quoted path is clear."""
        keys = list(setting.finditer(text))
        starts = [key.start() for key in keys]
        paths = {
            word.start()
            for quoted in _QUOTED_LIST.finditer(text)
            if len(words := list(NAME.finditer(text, *quoted.span(1)))) > 1
            and all(feature_name(word[0]) in self._features for word in words)
            for word in words
        }
        for piece in _CODE_PIECE.finditer(text):
            start, end = piece.span()
            is_call = text[start - 1 : start] == "(" and text[start - 2 : start - 1] not in "'`("
            is_prose = piece["remark"] or re.search(r"[\s/]", piece["string"] or "")
            if is_prose or is_call or text[start - 1 : start] == ":":
                continue
            position = bisect_right(starts, start)
            key = (keys[position - 1][1] or "").lower() if position else ""
            meaning = Meaning.UNCLEAR
            if _TYPE_SETTING.search(key):
                meaning = Meaning.TYPE
            elif _FEATURE_SETTING.search(key) or start in paths:
                meaning = Meaning.FEATURE
            if not position or start >= keys[position - 1].end():
                yield from (
                    NameUse(w.start(), w[0], meaning) for w in NAME.finditer(text, start, end)
                )

    def _in_vpm(self, text: str) -> Iterator[NameUse]:
        """The left side has the grammar's names, unless this maps between other interfaces."""
        is_own = True
        for line in _VPM_LEFT_SIDE.finditer(text):
            words = list(NAME.finditer(text, *line.span(1)))
            if is_header := line[2] == ":":
                is_own = all(feature_name(word[0]) in self._features for word in words)
            meaning = Meaning.FEATURE if is_header else Meaning.TYPE
            yield from (NameUse(word.start(), word[0], meaning) for word in words if is_own)


def _in_semi(text: str) -> Iterator[NameUse]:
    """Roles and predicates are the grammar's. The other names come from the VPM's right side."""
    section, start = "", 0
    for line in text.split("\n"):
        code = line.partition(";")[0]
        if heading := re.match(r"(\w+):", code):
            section = heading[1]
        elif section in ("roles", "predicates"):
            names, _, synopsis = re.sub(r"\{[^}]*\}", lambda m: " " * len(m[0]), code).partition(
                ":"
            )
            meaning = Meaning.FEATURE if section == "roles" else Meaning.TYPE
            yield from (NameUse(start + w.start(), w[0], meaning) for w in NAME.finditer(names))
            after = start + len(names) + 1
            roles = (word for word in NAME.finditer(synopsis) if word[0].isupper())
            yield from (NameUse(after + w.start(), w[0], Meaning.FEATURE) for w in roles)
        start += len(line) + 1
