"""The sentences of a CoNLL-U file, as basic dependency trees."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from typeind.errors import InputError, Source

_SENTENCE = re.compile(r"(?:^.*\S.*\n?)+", re.MULTILINE)
_TEXT = re.compile(r"#\s*text\s*=(.*)")
_FIELDS = 10
_NOTHING = "_"


@dataclass(slots=True)
class Word:
    form: str
    lemma: str
    """Empty if the corpus has none."""
    category: str
    features: dict[str, str | None]
    relation: str
    """With its subtype: `nsubj:pass`."""
    dependents: list[Word] = field(default_factory=list)


class Sentence(NamedTuple):
    text: str
    words: Sequence[Word]


def read_sentences(source: Source) -> Iterator[Sentence]:
    """Multiword tokens count as their words; empty nodes are no part of the basic tree."""
    from conllu.exceptions import ParseException
    from conllu.parser import parse_dict_value, parse_id_value, parse_int_value

    # The library's parsers for single fields: its reader accepts short lines and knows no places.
    parse_id, parse_head = cache(parse_id_value), cache(parse_int_value)
    parse_features = cache(parse_dict_value)
    for block in _SENTENCE.finditer(source.text):
        text = ""
        words: list[Word] = []
        heads: list[tuple[int | None, int]] = []
        end = block.start()
        for line in block[0].split("\n"):
            start, end = end, end + len(line) + 1
            if not line or line.lstrip().startswith("#"):
                text = found[1].strip() if (found := _TEXT.match(line)) else text
                continue
            fields = [part.strip() for part in line.strip().split("\t")]
            if len(fields) != _FIELDS:
                cause = f"expected {_FIELDS} fields with tabs between them, but found {len(fields)}"
                raise InputError(cause, source.place(start))
            number, form, lemma, category, _, features, head, relation, _, _ = fields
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
            words.append(Word(form, lemma, category, parse_features(features) or {}, relation))
        _attach(source, words, heads)
        yield Sentence(text or " ".join(word.form for word in words), words)


def _attach(source: Source, words: Sequence[Word], heads: Sequence[tuple[int | None, int]]) -> None:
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
