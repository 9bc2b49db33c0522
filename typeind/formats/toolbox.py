"""Toolbox and Shoebox databases, with the conventions of MDF, AMPLE and PC-PATR."""

from __future__ import annotations

import pathlib
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence

from typeind.core import FieldRole, Lexicon
from typeind.errors import InputError, Problem, Source, UsageError
from typeind.formats import mdf
from typeind.formats.dictionaries import (
    Dictionary,
    Sense,
    meaning_roles,
    one_line,
    read_senses,
    values_by_field,
)
from typeind.formats.mdf import Fields, MarkedField
from typeind.formats.options import ReadOptions
from typeind.formats.paths import is_named_as_string

_MARKER = re.compile(r"(?:\A\s*|^)\\(\S+)", re.MULTILINE)
_INDENTED = re.compile(r"\n[^\S\n]+\\(\S+)")
_DATE = re.compile(r"\d{1,4}([/.-])\w{1,9}\1\d{1,4}\b")
_GRAMMATICAL = re.compile(r"ps|pd|pos|c|cat|category|mp|fd|gender|class", re.IGNORECASE)
_IN_PLACE_OF_A_MEANING = ("re", "rn", "rr", "lt", "we", "wn", "wr")
# Sources, status, semantic domains and the like recur as grammar does, but are none.
_MDF_OTHERS = re.compile(r"hm|sn|pn|so|st|sd|is|th|bw|bb|rf|lf|pdl|u[envr]|n[adgpqst]|main-entry")
_AMPLE_MARKERS, _AMPLE_PROPERTIES = {"a", "c"}, "mp"
_AMPLE_COMMENT = re.compile(r"(?:^| )\|")
_PCPATR_NEEDED, _PCPATR_MARKERS = {"w", "c"}, {"w", "c", "g", "f", "r"}
_PCPATR_COMMENT_LINE = re.compile(r"^[^\S\n]*;.*", re.MULTILINE)
_PCPATR_COMMENT = re.compile(r"(?<=\S)[^\S\n]*;.*")
_PCPATR_STRUCTURE = re.compile(r"<[^<>]+> ?=|\[ ?[^\s\[\]]+ ?:")


def read_toolbox(source: Source, options: ReadOptions, path: pathlib.Path | None = None) -> Lexicon:
    r"""An entry for each record or, in MDF, for each subentry, part of speech and sense.

    The grammar that defines the templates of a PC-PATR lexicon is looked for beside `path`.

    >>> text = "\\lx run\n\\ps v\n\\ge go fast\n\\ps n\n\\ge a race"
    >>> read_toolbox(Source("example", text), ReadOptions())
    <Lexicon of 2 entries>
    """
    fields = list(_fields(source.text))
    headword = _record_marker(fields, source, options.id_column)
    markers = {field.marker for field in fields}
    is_mdf, is_pcpatr = headword == mdf.HEADWORD, _is_pcpatr(fields, markers, headword)
    text = source.text
    if is_pcpatr:
        text = _PCPATR_COMMENT_LINE.sub(lambda comment: " " * len(comment[0]), text)
        fields = list(_fields(text, commented=("w", "c", "f")))
    elif not is_mdf and markers >= _AMPLE_MARKERS:
        fields = [part for field in fields for part in _ample_parts(field)]
    starts = [number for number, field in enumerate(fields) if field.marker == headword]
    warnings = list(_indented(source, markers))
    if starts[0] or not _MARKER.match(text):
        cause = f"what stands before the first \\{headword} is left out"
        warnings.append(Problem(cause, source.place(0), "warning"))
    records = []
    for start, end in zip(starts, [*starts[1:], len(fields)], strict=True):
        if fields[start].value:
            records.append(fields[start:end])
        else:
            cause = "this record has no headword and is left out"
            warnings.append(Problem(cause, source.place(fields[start].offset), "warning"))
    if not records:
        raise InputError("no record has a headword", source.place(fields[starts[0]].offset))
    senses = list(map(_sense, mdf.senses_of(records) if is_mdf else records))
    proposed = _proposed_roles(senses, is_mdf=is_mdf)
    dictionary = Dictionary(senses, headword, proposed, source.place, warnings)
    if is_pcpatr:
        # Other databases need not wait for the parser to load.
        from typeind.formats.pcpatr import read_pcpatr

        return read_pcpatr(dictionary, path, options)
    return read_senses(dictionary, options)


def _fields(text: str, commented: Collection[str] = ()) -> Iterator[MarkedField]:
    """A field goes on up to the next line that begins with a backslash.

    In those that are `commented`, a semicolon ends a line.
    """
    found = list(_MARKER.finditer(text))
    ends = [*(marker.start() for marker in found[1:]), len(text)]
    for match, end in zip(found, ends, strict=False):
        marker, value = match[1].lower(), text[match.end() : end]
        if marker in commented:
            value = _PCPATR_COMMENT.sub("", value)
        if not marker.startswith("_"):  # Toolbox's own header
            yield MarkedField(marker, one_line(value), match.start(1) - 1)


def _indented(source: Source, markers: set[str]) -> Iterator[Problem]:
    """Toolbox takes such a line for text too, but it is seldom meant so."""
    lines = _INDENTED.finditer(source.text, len(source.text) - len(source.text.lstrip()))
    found = (line for line in lines if line[1].lower() in markers)
    if first := next(found, None):
        cause = f"\\{first[1]} is indented, so it is read as more of the field above it"
        yield Problem(cause, source.place(first.start(1) - 1), "warning")


def _ample_parts(field: MarkedField) -> Iterator[MarkedField]:
    """In AMPLE's dictionaries, `|` begins a comment, and one field lists many properties."""
    value, *comment = _AMPLE_COMMENT.split(field.value, maxsplit=1)
    for part in value.split() if field.marker == _AMPLE_PROPERTIES else [value]:
        yield field._replace(value=part)
    for text in comment:
        yield MarkedField(f"{field.marker}-comment", text.strip(), field.offset)


def _is_pcpatr(fields: Fields, markers: set[str], headword: str) -> bool:
    """It has no markers but PC-PATR's own, or else feature structures."""
    if headword != "w" or not markers >= _PCPATR_NEEDED:
        return False
    features = (field.value for field in fields if field.marker == "f")
    return markers <= _PCPATR_MARKERS or any(map(_PCPATR_STRUCTURE.search, features))


def _record_marker(fields: Sequence[MarkedField], source: Source, chosen: str | None) -> str:
    uses = Counter(field.marker for field in fields)
    if not uses:
        raise InputError("expected fields such as '\\lx word', each in a line", source.place(0))
    if chosen is None:
        first, *others = uses
        return others[0] if first == "id" and uses[first] == 1 and others else first
    if (marker := chosen.removeprefix("\\").lower()) not in uses:
        raise UsageError(
            f"`id_column`: {source.name} has no marker '{chosen}'; it has {', '.join(uses)}"
        )
    return marker


def _sense(fields: Fields) -> Sense:
    values: dict[str, list[str]] = {}
    for marker, value, _ in fields:
        if value:
            values.setdefault(marker, []).append(value)
    return Sense(values, fields[0].offset)


def _proposed_roles(senses: Sequence[Sense], *, is_mdf: bool) -> dict[str, FieldRole]:
    values = values_by_field(senses)
    meanings = set(filter(mdf.is_meaning, values))
    roles = meaning_roles(senses, meanings, _IN_PLACE_OF_A_MEANING if is_mdf else ())
    has_meanings = bool(roles)
    for marker, own in values.items():
        distinct = {value for group in own for value in group}
        are_dates = 2 * sum(1 for value in distinct if _DATE.match(value)) >= len(distinct)
        if marker in roles or are_dates or (is_mdf and _MDF_OTHERS.fullmatch(marker)):
            continue
        is_usual = 2 * len(own) >= len(senses)
        recurs = 2 * len(distinct) <= len(own) and not is_named_as_string((marker.upper(),))
        if _GRAMMATICAL.fullmatch(marker) or (is_usual and recurs):
            roles[marker] = FieldRole.CLASS
        elif not has_meanings:  # They may then be under any marker.
            roles[marker] = FieldRole.TEXT
    return roles
