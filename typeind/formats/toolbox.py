"""Toolbox and Shoebox databases (Standard Format), with the conventions of MDF and AMPLE."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from typeind.core import Lexicon
from typeind.errors import InputError, Problem, Source, UsageError
from typeind.formats.fields import Sense, read_senses
from typeind.formats.options import ReadOptions
from typeind.formats.string_paths import is_named_as_string

_MARKER = re.compile(r"(?:\A\s*|^)\\(\S+)", re.MULTILINE)
_INDENTED = re.compile(r"\n[^\S\n]+\\(\S+)")
_DATE = re.compile(r"\d{1,4}([/.-])\w{1,9}\1\d{1,4}\b")
_GRAMMATICAL = re.compile(r"ps|pd|pos|c|cat|category|mp|fd|gender|class", re.IGNORECASE)
_GLOSS = re.compile(r"g[elnrv]|gloss.*", re.IGNORECASE)
_IN_PLACE_OF_A_GLOSS = ("g", "de", "d")
_MDF_RECORD, _MDF_SUBENTRY, _MDF_SENSE_STARTS = "lx", "se", ("ps", "sn")
# Sources, status, semantic domains and the like recur as grammar does, but are none.
_MDF_OTHERS = re.compile(r"hm|sn|pn|so|st|sd|is|th|bw|bb|rf|lf|pdl|u[envr]|n[adgpqst]")
_AMPLE_MARKERS, _AMPLE_PROPERTIES = {"a", "c"}, "mp"
_AMPLE_COMMENT = re.compile(r"(?:^| )\|")


class _Field(NamedTuple):
    marker: str
    value: str
    offset: int


def read_toolbox(source: Source, options: ReadOptions) -> Lexicon:
    r"""An entry for each record or, in MDF, for each subentry, part of speech and sense.

    >>> text = "\\lx run\n\\ps v\n\\ge go fast\n\\ps n\n\\ge a race"
    >>> read_toolbox(Source("example", text), ReadOptions())
    <Lexicon of 2 entries>
    """
    fields = list(_fields(source))
    record_marker = _record_marker(fields, source, options.id_column)
    if record_marker != _MDF_RECORD and {field.marker for field in fields} >= _AMPLE_MARKERS:
        fields = [part for field in fields for part in _ample_parts(field)]
    starts = [number for number, field in enumerate(fields) if field.marker == record_marker]
    warnings = list(_indented(source, {field.marker for field in fields}))
    if starts[0] or not _MARKER.match(source.text):
        cause = f"what stands before the first \\{record_marker} is left out"
        warnings.append(Problem(cause, source.place(0), "warning"))
    senses: list[Sense] = []
    for start, end in zip(starts, [*starts[1:], len(fields)], strict=True):
        record = fields[start:end]
        if record[0].value:
            senses += _senses(record, is_mdf=record_marker == _MDF_RECORD)
        else:
            cause = "this record has no headword and is left out"
            warnings.append(Problem(cause, source.place(record[0].offset), "warning"))
    if not senses:
        raise InputError("no record has a headword", source.place(fields[starts[0]].offset))
    markers = list(dict.fromkeys(marker for sense in senses for marker in sense.fields))
    glosses = list(filter(_GLOSS.fullmatch, markers))
    glosses = glosses or [marker for marker in _IN_PLACE_OF_A_GLOSS if marker in markers][:1]
    grammatical = [
        marker
        for marker in markers
        if marker not in glosses
        and not (record_marker == _MDF_RECORD and _MDF_OTHERS.fullmatch(marker))
        and (_GRAMMATICAL.fullmatch(marker) or _classifies(marker, senses))
    ]
    return read_senses(
        senses, source.place, options, grammatical=grammatical, glosses=glosses, warnings=warnings
    )


def _fields(source: Source) -> Iterator[_Field]:
    """A field goes on up to the next line that begins with a backslash."""
    found = list(_MARKER.finditer(source.text))
    ends = [*(marker.start() for marker in found[1:]), len(source.text)]
    for marker, end in zip(found, ends, strict=False):
        if not marker[1].startswith("_"):  # Toolbox's own header
            value = " ".join(source.text[marker.end() : end].split())
            yield _Field(marker[1].lower(), value, marker.start(1) - 1)


def _indented(source: Source, markers: set[str]) -> Iterator[Problem]:
    """Toolbox takes such a line for text too, but it is seldom meant so."""
    lines = _INDENTED.finditer(source.text, len(source.text) - len(source.text.lstrip()))
    found = (line for line in lines if line[1].lower() in markers)
    if first := next(found, None):
        cause = f"\\{first[1]} is indented, so it is read as more of the field above it"
        yield Problem(cause, source.place(first.start(1) - 1), "warning")


def _ample_parts(field: _Field) -> Iterator[_Field]:
    """In AMPLE's dictionaries, `|` begins a comment, and one field lists many properties."""
    value, *comment = _AMPLE_COMMENT.split(field.value, maxsplit=1)
    for part in value.split() if field.marker == _AMPLE_PROPERTIES else [value]:
        yield field._replace(value=part)
    for text in comment:
        yield _Field(f"{field.marker}-comment", text.strip(), field.offset)


def _record_marker(fields: Sequence[_Field], source: Source, chosen: str | None) -> str:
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


def _senses(record: Sequence[_Field], *, is_mdf: bool) -> Iterator[Sense]:
    subentries = [[record[0]]]
    for field in record[1:]:
        if is_mdf and field.marker == _MDF_SUBENTRY and field.value:
            subentries.append([field])
        else:
            subentries[-1].append(field)
    for head, *rest in subentries:
        for own in _branches(rest, _MDF_SENSE_STARTS if is_mdf else ()):
            values: dict[str, list[str]] = {}
            for marker, value, _ in own:
                if value:
                    values.setdefault(marker, []).append(value)
            yield Sense(head.value, values, head.offset)


def _branches(fields: list[_Field], dividers: Sequence[str]) -> Iterator[list[_Field]]:
    """Whichever divider comes first is the outer one; what stands before it holds for all."""
    outer = next((field.marker for field in fields if field.marker in dividers), None)
    if outer is None:
        yield fields
        return
    starts = [number for number, field in enumerate(fields) if field.marker == outer]
    inner = [marker for marker in dividers if marker != outer]
    for start, end in zip(starts, [*starts[1:], len(fields)], strict=True):
        # Toolbox fills a new record with the empty fields of its template.
        if len(starts) == 1 or start == starts[0] or any(f.value for f in fields[start:end]):
            yield from (fields[: starts[0]] + own for own in _branches(fields[start:end], inner))


def _classifies(marker: str, senses: Sequence[Sense]) -> bool:
    """Whether most entries have the field, and its values recur and are no dates."""
    filled = [sense.fields[marker] for sense in senses if marker in sense.fields]
    distinct = {value for values in filled for value in values}
    return (
        2 * len(filled) >= len(senses)
        and 2 * len(distinct) <= len(filled)
        and 2 * sum(1 for value in distinct if _DATE.match(value)) < len(distinct)
        and not is_named_as_string((marker.upper(),))
    )
