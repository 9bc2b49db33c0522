"""Test sentences: plain lines with `*` for the ungrammatical, or an item file of [incr tsdb()]."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple, TypeAlias

from typeind.core import as_path, read_unicode, trim
from typeind.errors import InputError, LimitError, Place, Source, UsageError

Sentences: TypeAlias = "str | os.PathLike[str] | Iterable[str]"
"""A file, or the sentences themselves in a list."""

LONGEST_SENTENCE = 100
"""In words. The LKB has the same limit."""
_ITEM = re.compile(r"\d+@(?:[^@]*@){10,}")
_ITEM_ESCAPES = {"s": "@", "n": " ", "\\": "\\"}
_USUAL_COLUMNS = 6, -5
"""Those of the sentence and of its judgement, with or without the later columns between."""
_ITEM_RELATION = re.compile(r"^item:.*\n((?:[ \t]+\S.*\n?)+)", re.MULTILINE)


class SuiteItem(NamedTuple):
    text: str
    is_starred: bool = False
    place: Place | None = None


def read_sentences(given: Sentences) -> list[SuiteItem]:
    """A folder stands for the profile's `item` file."""
    if not isinstance(given, str | os.PathLike):
        texts = list(given)
        if not all(isinstance(text, str) for text in texts):
            raise UsageError("sentences are a file, or a list of texts")
        return [_sentence(text, None) for text in texts]
    path = as_path(given)
    if path.is_dir():
        path = next(
            (own for own in (path / "item", path / "item.gz") if own.exists()), path / "item"
        )
    source = read_unicode(path)
    lines = [(trim(line), n) for n, line in enumerate(source.text.split("\n"))]
    lines = [(line, n) for line, n in lines if line and not line.startswith((";", "#"))]
    if not lines:
        raise InputError("there are no sentences", Place(source.name))
    columns = _columns(path)
    if not columns and not _ITEM.match(lines[0][0]):
        return [_sentence(line, _place(source, number)) for line, number in lines]
    return [_item(line, _place(source, number), columns) for line, number in lines]


def _columns(path: Path) -> list[str]:
    """Those of a profile's item file, if its `relations` file names them."""
    relations = path.with_name("relations")
    if path.name not in ("item", "item.gz") or not relations.is_file():
        return []
    found = _ITEM_RELATION.search(read_unicode(relations).text)
    columns = [line.split()[0] for line in found[1].splitlines()] if found else []
    return columns if "i-input" in columns else []


def _place(source: Source, line: int) -> Place:
    return source.place(source.line_starts[line])


def _sentence(line: str, place: Place | None) -> SuiteItem:
    if len(line.split()) > LONGEST_SENTENCE:
        raise LimitError(f"a sentence can have at most {LONGEST_SENTENCE} words", place)
    text = trim(line)
    return SuiteItem(trim(text.lstrip("*")), text.startswith("*"), place)


def _item(line: str, place: Place | None, columns: list[str]) -> SuiteItem:
    fields = line.split("@")
    if len(fields) == len(columns):
        named = dict(zip(columns, fields, strict=True))
        text, judgement = named["i-input"], named.get("i-wf")
    elif _ITEM.match(line):
        text, judgement = (fields[column] for column in _USUAL_COLUMNS)
    else:
        raise InputError("expected an item, with @ between its fields", place)
    text = re.sub(r"\\(.)", lambda found: _ITEM_ESCAPES.get(found[1], found[0]), text)
    sentence = _sentence(text, place)
    return sentence._replace(is_starred=sentence.is_starred or judgement == "0")
