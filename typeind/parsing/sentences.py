"""Test sentences: plain lines with `*` for the ungrammatical, or an item file of [incr tsdb()]."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from typing import NamedTuple, TypeAlias

from typeind.core import as_path, read_source, trim
from typeind.errors import InputError, LimitError, Place, Source, UsageError

Sentences: TypeAlias = "str | os.PathLike[str] | Iterable[str]"
"""A file, or the sentences themselves in a list."""

LONGEST_SENTENCE = 100
"""In words. The LKB has the same limit."""
_ITEM = re.compile(r"\d+@(?:[^@]*@){10,}")
_ITEM_ESCAPES = {"s": "@", "n": " ", "\\": "\\"}
_INPUT, _WELL_FORMED = 6, -5
"""The columns of the sentence and of its judgement, with or without the later columns between."""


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
    source = read_source(path)
    lines = [(trim(line), n) for n, line in enumerate(source.text.split("\n"))]
    lines = [(line, n) for line, n in lines if line and not line.startswith((";", "#"))]
    if not lines:
        raise InputError("there are no sentences", Place(source.name))
    read = _item if _ITEM.match(lines[0][0]) else _sentence
    return [read(line, _place(source, number)) for line, number in lines]


def _place(source: Source, line: int) -> Place:
    return source.place(source.line_starts[line])


def _sentence(line: str, place: Place | None) -> SuiteItem:
    if len(line.split()) > LONGEST_SENTENCE:
        raise LimitError(f"a sentence can have at most {LONGEST_SENTENCE} words", place)
    text = trim(line)
    return SuiteItem(trim(text.lstrip("*")), text.startswith("*"), place)


def _item(line: str, place: Place | None) -> SuiteItem:
    if not _ITEM.match(line):
        raise InputError("expected an item, with @ between its fields", place)
    fields = line.split("@")
    text = re.sub(r"\\(.)", lambda found: _ITEM_ESCAPES.get(found[1], found[0]), fields[_INPUT])
    sentence = _sentence(text, place)
    return sentence._replace(is_starred=sentence.is_starred or fields[_WELL_FORMED] == "0")
