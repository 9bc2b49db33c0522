"""The sentences of a CoNLL-U file, with their words and basic dependency trees."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from conllu.exceptions import ParseException
from conllu.parser import parse_dict_value, parse_id_value, parse_int_value

from typeind.core import tracked
from typeind.errors import InputError, Source

_SENTENCE = re.compile(r"(?:^.*\S.*\n?)+", re.MULTILINE)
_TEXT = re.compile(r"#\s*text\s*=(.*)")
_COLUMNS = ("ID", "FORM", "LEMMA", "UPOS", "XPOS", "FEATS", "HEAD", "DEPREL", "DEPS", "MISC")
_USED = ("ID", "FORM", "LEMMA", "UPOS", "FEATS", "HEAD", "DEPREL")
_OPTIONAL = ("LEMMA", "FEATS")
_OWN_COLUMNS = re.compile(r"^#\s*global\.columns\s*=(.*)", re.MULTILINE)
_NOTHING = "_"


@dataclass(slots=True)
class TreebankWord:
    form: str
    lemma: str
    """Empty if the corpus has none."""
    category: str
    features: dict[str, str | None]
    relation: str
    """With its subtype: `nsubj:pass`."""
    dependents: list[TreebankWord] = field(default_factory=list)


class Sentence(NamedTuple):
    text: str
    words: Sequence[TreebankWord]


def _columns(source: Source, needs_trees: bool) -> Sequence[str]:
    """CoNLL-U Plus names its own."""
    if not (found := _OWN_COLUMNS.search(source.text)):
        return _COLUMNS
    columns = found[1].upper().split()
    optional = _OPTIONAL if needs_trees else (*_OPTIONAL, "HEAD", "DEPREL")
    if missing := [name for name in _USED if name not in (*columns, *optional)]:
        what = "frames" if needs_trees else "tokens"
        raise InputError(f"{what} need the column {missing[0]}", source.place(found.start()))
    return columns


def read_sentences(source: Source, *, needs_trees: bool = True) -> Iterator[Sentence]:
    """Multiword tokens count as their words; empty nodes are no part of the basic tree."""
    # The library's parsers for single fields: its reader accepts short lines and knows no places.
    parse_id, parse_head = cache(parse_id_value), cache(parse_int_value)
    parse_features = cache(parse_dict_value)
    columns = _columns(source, needs_trees)
    pick = itemgetter(*(columns.index(name) if name in columns else -1 for name in _USED))
    width = len(columns)
    for block in tracked(_SENTENCE.finditer(source.text), "sentences read"):
        text = ""
        words: list[TreebankWord] = []
        heads: list[tuple[int | None, int]] = []
        end = block.start()
        for line in block[0].split("\n"):
            start, end = end, end + len(line) + 1
            if not line or line.lstrip().startswith("#"):
                text = found[1].strip() if (found := _TEXT.match(line)) else text
                continue
            fields = [part.strip() for part in line.strip().split("\t")]
            if len(fields) != width:
                cause = f"expected {width} fields with tabs between them, but found {len(fields)}"
                raise InputError(cause, source.place(start))
            number, form, lemma, category, features, head, relation = pick([*fields, _NOTHING])
            try:
                position = parse_id(number)
                if isinstance(position, tuple):
                    continue
                heads.append((parse_head(head), start))
            except (ParseException, ValueError):
                cause = f"the ID and the HEAD must be numbers, but are '{number}' and '{head}'"
                raise InputError(cause, source.place(start)) from None
            if position != len(words) + 1:
                cause = f"expected word {len(words) + 1}, or a blank line before a new sentence"
                raise InputError(cause, source.place(start))
            lemma = "" if lemma == _NOTHING else lemma
            words.append(
                TreebankWord(form, lemma, category, parse_features(features) or {}, relation)
            )
        if needs_trees:
            _attach(source, words, heads)
        yield Sentence(text or " ".join(word.form for word in words), words)


def _attach(
    source: Source, words: Sequence[TreebankWord], heads: Sequence[tuple[int | None, int]]
) -> None:
    """`heads` has each word's head, and the offset of its line."""
    for word, (head, offset) in zip(words, heads, strict=True):
        if head is None:
            cause = "the word has no HEAD; frames need a parsed corpus"
            raise InputError(cause, source.place(offset))
        if not 0 <= head <= len(words) or (head and words[head - 1] is word):
            cause = f"the HEAD, {head}, is no other word of this sentence"
            raise InputError(cause, source.place(offset))
        if head:
            words[head - 1].dependents.append(word)
