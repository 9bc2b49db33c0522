"""Dictionaries from the field: Toolbox and Shoebox databases, and LIFT from FLEx and WeSay.

They have many fields, of which few are grammar. Both readers cut their entries into senses, and
`_read_senses` makes a lexicon of these. Toolbox is read with the conventions of MDF and AMPLE.
"""

from __future__ import annotations

import pathlib
import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from typeind.core import (
    FIRST,
    REST,
    Lexicon,
    Path,
    decode,
    feature_name,
    name_of,
    normalise,
    read_bytes,
)
from typeind.errors import InputError, LimitError, Place, Problem, Source, UsageError
from typeind.formats.options import ReadOptions
from typeind.formats.paths import header_path, is_named_as_string, made_distinct, split_header
from typeind.formats.records import PathValue, RawEntry, RawValue, assemble

if TYPE_CHECKING:
    from xml.etree.ElementTree import Element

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

_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*encoding\s*=\s*[\"']([\w.-]+)")
_ENTRY_TAG = re.compile(r"<!--.*?-->|<!\[CDATA\[.*?]]>|(<entry\b)", re.DOTALL)
_POS = "pos"
_EDITORIAL_TRAITS = re.compile(
    r"semantic[-_]domain.*|anthro-code|domain-type|usage-type|sense-type|status|dialect-labels"
    r"|do-?not-?publish-?in|do-not-show-main-entry-in|exclude-as-headword|do-not-use-for-parsing",
    re.IGNORECASE,
)
_FEATURE_TOKEN = re.compile(r"\{[^}]*\}|([^\s:\[\]{}]+):\s*(?:\{[^}]*\})?(\[|[^\s:\[\]]+)|(\])|\[")

_FieldValues = dict[str, list[str]]

_PRESENT = RawValue("+", False)
_REPEATED_PERCENT = 10
"""A field that is repeated in fewer senses has slips, not a list. Chosen by judgement."""


class _Field(NamedTuple):
    marker: str
    value: str
    offset: int


class Sense(NamedTuple):
    headword: str
    fields: Mapping[str, Sequence[str]]
    """The values of each field that has any."""
    position: int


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
    return _read_senses(
        senses, source.place, options, grammatical=grammatical, glosses=glosses, warnings=warnings
    )


def read_lift(path: pathlib.Path, options: ReadOptions) -> Lexicon:
    """An entry for each sense and subsense."""
    source = _read_text(path, options.encoding)
    entries = _parse(source).findall("entry")
    offsets = [tag.start() for tag in _ENTRY_TAG.finditer(source.text) if tag[1]]
    reader = _SenseReader()
    senses: list[Sense] = []
    warnings = []
    for entry, offset in zip(entries, offsets, strict=False):
        forms = [*entry.findall("lexical-unit/form"), *entry.findall("citation/form")]
        headword = next(filter(None, map(_form_text, forms)), "")
        if entry.get("dateDeleted"):
            continue
        if not headword:
            cause = "this entry has no lexical unit and is left out"
            warnings.append(Problem(cause, source.place(offset), "warning"))
            continue
        try:
            senses += [Sense(headword, fields, offset) for fields in reader.entry(entry, headword)]
        except RecursionError:
            raise LimitError("subsenses nest too deeply", source.place(offset)) from None
    if not senses:
        raise InputError("the file has no entries", source.place(0))
    if deleted := sum(1 for entry in entries if entry.get("dateDeleted")):
        cause = f"entries that are marked as deleted are left out: {deleted:,}"
        warnings.append(Problem(cause, Place(source.name), "note"))
    names = dict.fromkeys(name for sense in senses for name in sense.fields)
    glosses = [name for name in names if name.partition("_")[0] == "gloss"]
    glosses = glosses or [name for name in names if name.partition("_")[0] == "definition"]
    return _read_senses(
        senses,
        source.place,
        options,
        grammatical=reader.grammatical,
        glosses=glosses,
        warnings=warnings,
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


def _read_text(path: pathlib.Path, encoding: str | None) -> Source:
    data = read_bytes(path)
    if encoding is not None or not (declared := _DECLARED_ENCODING.match(data)):
        return decode(name_of(path), data, encoding)
    try:
        return decode(name_of(path), data, declared[1].decode())
    except UsageError:
        cause = f"the encoding '{declared[1].decode()}' is not known; name another with `encoding`"
        raise InputError(cause, Place(name_of(path), 1)) from None


def _parse(source: Source) -> Element:
    # Toolbox files need not wait for the XML parser to load.
    from xml.parsers.expat import ErrorString

    from defusedxml import DefusedXmlException
    from defusedxml.ElementTree import ParseError, fromstring

    try:
        # Composition makes one character of '>' and a combining solidus.
        root = fromstring(source.text.replace("\u226f", ">\u0338"))
    except ParseError as error:
        line, column = error.position
        offset = source.line_starts[min(line, len(source.line_starts)) - 1] + column
        cause = f"this is not well-formed XML: {ErrorString(error.code)}"
        raise InputError(cause, source.place(offset)) from None
    except DefusedXmlException:
        raise InputError("LIFT does not define entities", source.place(0)) from None
    if root.tag != "lift":
        raise InputError(f"expected <lift>, not <{root.tag}>", source.place(0))
    return root


class _SenseReader:
    def __init__(self) -> None:
        self.grammatical = {_POS}

    def entry(self, entry: Element, headword: str) -> list[_FieldValues]:
        shared = self._own_fields(entry)
        for name in [n for n in shared if n.startswith("lexical-unit") and shared[n] == [headword]]:
            del shared[name]
        senses = [own for sense in entry.findall("sense") for own in self._sense(sense, {})]
        return [
            {name: shared.get(name, []) + own.get(name, []) for name in shared | own}
            for own in senses or [{}]
        ]

    def _sense(self, sense: Element, inherited: _FieldValues) -> Iterator[_FieldValues]:
        info = sense.find("grammatical-info")
        grammar = inherited if info is None else _collect(self._grammar(info))
        yield grammar | self._own_fields(sense)
        for subsense in sense.findall("subsense"):
            yield from self._sense(subsense, grammar)

    def _grammar(self, info: Element) -> Iterator[tuple[str, str]]:
        yield _POS, info.get("value", "")
        for trait in info.findall("trait"):
            yield from self._trait(trait)

    def _trait(self, trait: Element) -> list[tuple[str, str]]:
        name, value = _clean(trait.get("name", "")) or "trait", trait.get("value", "")
        pairs = _features(name, value) or [(name, value)]
        if not _EDITORIAL_TRAITS.fullmatch(name):
            self.grammatical.update(field for field, _ in pairs)
        return pairs

    def _own_fields(self, owner: Element) -> _FieldValues:
        pairs: list[tuple[str, str]] = []
        for child in owner:
            if child.tag == "trait":
                pairs += self._trait(child)
            elif child.tag not in ("sense", "subsense", "grammatical-info"):
                pairs += _named_texts(child)
        return _collect(pairs)


def _named_texts(element: Element) -> Iterator[tuple[str, str]]:
    """A field is named by its element, its type and its language: `note-grammar_en`."""
    kind = (element.get("type") or element.get("name") or "").strip("_")
    name = kind if element.tag == "field" and kind else "-".join(filter(None, (element.tag, kind)))
    forms = [element] if element.tag == "gloss" else element.findall("form")
    for form in forms:
        yield "_".join(filter(None, (name, form.get("lang")))), _form_text(form)
    for form in element.findall("translation/form"):
        yield f"translation_{form.get('lang', '')}", _form_text(form)
    if not forms:
        yield name, element.get("ref") or element.get("href") or element.get("value") or ""


def _features(name: str, value: str) -> list[tuple[str, str]]:
    """FLEx writes a whole feature structure into one trait.

    >>> _features("infl", "{Agr}[gen:m agr:[num:sg]]")
    [('infl.gen', 'm'), ('infl.agr.num', 'sg')]
    """
    if not value.endswith("]") or _FEATURE_TOKEN.sub("", value).strip():
        return []
    path, pairs = [name], []
    for feature, own, closing in _FEATURE_TOKEN.findall(value):
        if own == "[":
            path.append(feature)
        elif own:
            pairs.append((".".join([*path, feature]), own))
        elif closing and len(path) > 1:
            path.pop()
    return pairs


def _collect(pairs: Iterable[tuple[str, str]]) -> _FieldValues:
    fields: _FieldValues = {}
    for name, value in pairs:
        if value := _clean(value):
            fields.setdefault(name, []).append(value)
    return fields


def _form_text(form: Element) -> str:
    text = form.find("text")
    return "" if text is None else _clean("".join(text.itertext()))


def _clean(text: str) -> str:
    return normalise(" ".join(text.split()))


def _read_senses(
    senses: Sequence[Sense],
    locate: Callable[[int], Place],
    options: ReadOptions,
    *,
    grammatical: Collection[str],
    glosses: Collection[str],
    warnings: Sequence[Problem],
) -> Lexicon:
    """An entry for each sense, with its grammatical fields as atoms and its glosses as strings."""
    file = Place(locate(senses[0].position).file)
    uses = Counter(name for sense in senses for name in sense.fields)
    ignored = _named_fields("`ignore`", options.ignore, uses, file)
    strings = _named_fields("`strings`", options.strings, uses, file)
    atoms = _named_fields("`atoms`", options.atoms, uses, file)
    if both := strings & atoms:
        raise UsageError(f"{min(both)} is named by both `strings` and `atoms`")
    atoms = (atoms | {*grammatical} - strings) - ignored
    strings = (strings | {*glosses}) - atoms - ignored
    paths = {name: split_header(name) for name in uses if name in atoms | strings}
    members = {name: _listed_properties(name, senses) for name in atoms}

    def statements(sense: Sense) -> Iterator[PathValue]:
        for name, path in paths.items():
            values = list(dict.fromkeys(sense.fields.get(name, ())))
            if name in atoms and members[name]:
                yield from (((*path, *members[name][value]), _PRESENT) for value in sorted(values))
            elif values:
                text = "; ".join(values) if name in strings else " + ".join(sorted(values))
                yield path, RawValue(text, name in strings)

    remarks = list(warnings)
    classified = ", ".join(name for name in uses if name in atoms) or "no field"
    kept = ", ".join(name for name in uses if name in strings) or "no field"
    summary = f"classified by {classified}; kept on the entries: {kept}"
    if left_out := [name for name, _ in uses.most_common() if name not in {*paths, *ignored}]:
        summary += (
            f"; left out: {', '.join(left_out)} "
            "(`atoms` FIELD classifies by one, `strings` FIELD keeps it on the entries)"
        )
    remarks.append(Problem(summary, file, "note"))
    records = [
        RawEntry(sense.headword, list(statements(sense)), sense.position) for sense in senses
    ]
    return assemble(records, locate, ReadOptions(), other_orth=("HEADWORD",), warnings=remarks)


def _listed_properties(name: str, senses: Sequence[Sense]) -> dict[str, Path]:
    """A field that is often repeated lists properties, and each becomes a feature."""
    all_values = [sense.fields[name] for sense in senses if name in sense.fields]
    repeated = sum(1 for values in all_values if len(set(values)) > 1)
    if not repeated or 100 * repeated < _REPEATED_PERCENT * len(all_values):
        return {}
    distinct = list(dict.fromkeys(value for values in all_values for value in values))
    features = made_distinct(list(map(feature_name, distinct)), "-", (FIRST, REST))
    return {value: (feature,) for value, feature in zip(distinct, features, strict=True)}


def _named_fields(
    option: str, names: Sequence[str], fields: Collection[str], file: Place
) -> set[str]:
    named = set()
    for name in names:
        wanted = header_path(name.removeprefix("\\"))
        below = {field for field in fields if header_path(field)[: len(wanted)] == wanted}
        if not below:
            raise UsageError(f"{option}: {file} has no field '{name}'; it has {', '.join(fields)}")
        named |= below
    return named
