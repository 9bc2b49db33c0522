r"""Which word and part of speech each sense of an MDF record belongs to.

MDF's standard order is headword (`\lx`), subentry (`\se`), part of speech (`\ps`), sense (`\sn`).
People also put subentries inside senses, the sense number before the part of speech, and the gloss
before both. A record is first brought into the standard order, and then cut.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

HEADWORD = "lx"
_SUBENTRY, _PART_OF_SPEECH, _SENSE = "se", "ps", "sn"
_MAIN_ENTRY = "main-entry"
_FIRST_SENSE = re.compile(r"\W*(0*1|a|i)(?![^\W_])|1\D", re.IGNORECASE)
_NUMBER = re.compile(r"\W*(\d{1,4})\W*")
# A language may follow, as in the exports of FLEx: `g_Eng`.
_MEANING = re.compile(r"(g[elnrv]?|d[enrv]?|def|eng|english)(_.+)?|(gloss|definition|meaning).*")


class MarkedField(NamedTuple):
    marker: str
    value: str
    offset: int


Fields = Sequence[MarkedField]


def is_meaning(marker: str) -> bool:
    return _MEANING.fullmatch(marker) is not None


def senses_of(records: Sequence[Fields]) -> Iterator[Fields]:
    """The fields of each sense, beginning with its word."""
    words = [word for record in records for word in _words(record)]
    openings = [order[0] for order in map(_order, words) if len(set(order)) == 2]
    usually_after = 2 * openings.count(_PART_OF_SPEECH) < len(openings)
    for word in words:
        # A word that opens with one and closes with the other shows its own order.
        order = _order(word)
        is_clear = order and order[0] != order[-1]
        is_after = order[-1] == _PART_OF_SPEECH if is_clear else usually_after
        for part in _cut(_part_of_speech_first(word, is_after=is_after), _PART_OF_SPEECH):
            for sense in _cut(part, _SENSE):
                # Parts of speech that are listed together share what is said of them.
                listed = [f for f in sense if f.marker == _PART_OF_SPEECH and f.value]
                rest = [f for f in sense if f.marker != _PART_OF_SPEECH]
                if len(listed) < 2:
                    yield sense
                else:
                    yield from ([rest[0], own, *rest[1:]] for own in listed)


def _order(word: Fields) -> list[str]:
    """The parts of speech by their marker, and the meanings as empty texts."""
    return [
        field.marker if field.marker == _PART_OF_SPEECH else ""
        for field in word
        if field.marker == _PART_OF_SPEECH or is_meaning(field.marker)
    ]


def _words(record: Fields) -> list[list[MarkedField]]:
    """The fields of the headword, and those of each subentry."""
    head = current = [record[0]]
    words = [head]
    last_of_head: str | None = None
    for field in record[1:]:
        if field.marker == _SUBENTRY and field.value:
            current = [field._replace(marker=HEADWORD), record[0]._replace(marker=_MAIN_ENTRY)]
            words.append(current)
            continue
        if field.marker == _SENSE:
            if current is not head and _resumes_head(field.value, last_of_head, current):
                # A second part of speech just before the number goes with the number.
                before = [f.marker for f in current[:-1]]
                if current[-1].marker == _PART_OF_SPEECH and _PART_OF_SPEECH in before:
                    head.append(current.pop())
                current = head
            if current is head:
                last_of_head = field.value
        current.append(field)
    return words


def _resumes_head(number: str, last_of_head: str | None, subentry: Fields) -> bool:
    """Whether a sense after a subentry goes on with the headword's count and not with its own."""
    if last_of_head is None:
        return False
    last_own = next((f.value for f in reversed(subentry) if f.marker == _SENSE), None)
    if _NUMBER.fullmatch(number):
        return _follows(number, last_of_head) and not _follows(number, last_own or "0")
    is_further = last_own is None and not _FIRST_SENSE.match(number)
    return is_further and any(is_meaning(field.marker) for field in subentry)


def _follows(number: str, last: str) -> bool:
    new, old = _NUMBER.fullmatch(number), _NUMBER.fullmatch(last)
    return bool(new and old and int(new[1]) == int(old[1]) + 1)


def _part_of_speech_first(word: Fields, *, is_after: bool) -> Fields:
    """Move each part of speech before its sense number, and the meanings that it `is_after`."""
    opener = next((field.marker for field in word if is_meaning(field.marker)), None)
    places: list[int] = []
    start: int | None = None
    for number, field in enumerate(word):
        place = number
        if field.marker == _PART_OF_SPEECH:
            if word[number - 1].marker == _PART_OF_SPEECH:
                place = places[-1]
            elif start is not None:
                place, start = start, None
        elif field.marker == _SENSE:
            start = number
        elif is_meaning(field.marker):
            if not is_after:
                start = None
            elif start is None or (
                field.marker == opener and word[start].marker not in (opener, _SENSE)
            ):
                start = number
        places.append(place)
    order = sorted(range(len(word)), key=lambda n: (places[n], word[n].marker != _PART_OF_SPEECH))
    return [word[number] for number in order]


def _cut(fields: Fields, divider: str) -> list[Fields]:
    """The sections that a marker begins, each with the fields that stand before them all."""
    starts = [
        number
        for number, field in enumerate(fields)
        if field.marker == divider and (divider == _SENSE or fields[number - 1].marker != divider)
    ]
    if not starts:
        return [fields]
    # What stands before the divider is a sense of its own if the count of senses says so.
    opening = next((n for n, f in enumerate(fields[: starts[0]]) if _opens_sense(f)), None)
    first = next((n for n, field in enumerate(fields) if field.marker == _SENSE), None)
    is_counted = first is not None and (
        first < starts[0] or not _FIRST_SENSE.match(fields[first].value)
    )
    if opening is not None and is_counted:
        starts.insert(0, opening)
    sections: list[list[MarkedField]] = []
    for start, end in zip(starts, [*starts[1:], len(fields)], strict=True):
        own = fields[start:end]
        if not sections or any(_opens_sense(f) or (f.marker == divider and f.value) for f in own):
            sections.append([*fields[: starts[0]], *own])
        else:  # Toolbox fills a record with the empty fields of its template.
            sections[-1] += [field for field in own if field.value]
    return list(sections)


def _opens_sense(field: MarkedField) -> bool:
    return bool(field.value) and (field.marker == _SENSE or is_meaning(field.marker))
