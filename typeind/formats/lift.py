"""LIFT, the XML that FLEx and WeSay export."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from xml.etree.ElementTree import Element, ParseError
from xml.parsers.expat import ErrorString

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import fromstring

from typeind.core import Lexicon, decode, name_of, normalise, read_bytes
from typeind.errors import InputError, LimitError, Place, Problem, Source, UsageError
from typeind.formats.fields import Sense, read_senses
from typeind.formats.options import ReadOptions

_DECLARED_ENCODING = re.compile(rb"<\?xml[^>]*encoding\s*=\s*[\"']([\w.-]+)")
_ENTRY_TAG = re.compile(r"<!--.*?-->|<!\[CDATA\[.*?]]>|(<entry\b)", re.DOTALL)
_POS = "pos"
_EDITORIAL_TRAITS = re.compile(
    r"semantic[-_]domain.*|anthro-code|domain-type|usage-type|sense-type|status|dialect-labels"
    r"|do-?not-?publish-?in|do-not-show-main-entry-in|exclude-as-headword|do-not-use-for-parsing",
    re.IGNORECASE,
)
_FEATURE_TOKEN = re.compile(r"\{[^}]*\}|([^\s:\[\]{}]+):\s*(?:\{[^}]*\})?(\[|[^\s:\[\]]+)|(\])|\[")

_Fields = dict[str, list[str]]


def read_lift(path: Path, options: ReadOptions) -> Lexicon:
    """An entry for each sense and subsense."""
    if options.id_column is not None:
        raise UsageError(
            "`id_column` is not for LIFT, whose entries are named by their lexical unit"
        )
    source = _read_text(path, options.encoding)
    entries = _parse(source).findall("entry")
    offsets = [tag.start() for tag in _ENTRY_TAG.finditer(source.text) if tag[1]]
    reader = _Reader()
    senses: list[Sense] = []
    warnings = []
    for entry, offset in zip(entries, offsets, strict=False):
        forms = [*entry.findall("lexical-unit/form"), *entry.findall("citation/form")]
        headword = next(filter(None, map(_text, forms)), "")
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
    return read_senses(
        senses,
        source.place,
        options,
        grammatical=reader.grammatical,
        glosses=glosses,
        warnings=warnings,
    )


def _read_text(path: Path, encoding: str | None) -> Source:
    data = read_bytes(path)
    if encoding is not None or not (declared := _DECLARED_ENCODING.match(data)):
        return decode(name_of(path), data, encoding)
    try:
        return decode(name_of(path), data, declared[1].decode())
    except UsageError:
        cause = f"the encoding '{declared[1].decode()}' is not known; name another with `encoding`"
        raise InputError(cause, Place(name_of(path), 1)) from None


def _parse(source: Source) -> Element:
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


class _Reader:
    def __init__(self) -> None:
        self.grammatical = {_POS}

    def entry(self, entry: Element, headword: str) -> list[_Fields]:
        shared = self._own_fields(entry)
        for name in [n for n in shared if n.startswith("lexical-unit") and shared[n] == [headword]]:
            del shared[name]
        senses = [own for sense in entry.findall("sense") for own in self._sense(sense, {})]
        return [
            {name: shared.get(name, []) + own.get(name, []) for name in shared | own}
            for own in senses or [{}]
        ]

    def _sense(self, sense: Element, inherited: _Fields) -> Iterator[_Fields]:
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

    def _own_fields(self, owner: Element) -> _Fields:
        pairs: list[tuple[str, str]] = []
        for child in owner:
            if child.tag == "trait":
                pairs += self._trait(child)
            elif child.tag not in ("sense", "subsense", "grammatical-info"):
                pairs += _texts(child)
        return _collect(iter(pairs))


def _texts(element: Element) -> Iterator[tuple[str, str]]:
    """A field is named by its element, its type and its language: `note-grammar_en`."""
    kind = (element.get("type") or element.get("name") or "").strip("_")
    name = kind if element.tag == "field" and kind else "-".join(filter(None, (element.tag, kind)))
    forms = [element] if element.tag == "gloss" else element.findall("form")
    for form in forms:
        yield "_".join(filter(None, (name, form.get("lang")))), _text(form)
    for form in element.findall("translation/form"):
        yield f"translation_{form.get('lang', '')}", _text(form)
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


def _collect(pairs: Iterator[tuple[str, str]]) -> _Fields:
    fields: _Fields = {}
    for name, value in pairs:
        if value := _clean(value):
            fields.setdefault(name, []).append(value)
    return fields


def _text(form: Element) -> str:
    text = form.find("text")
    return "" if text is None else _clean("".join(text.itertext()))


def _clean(text: str) -> str:
    return normalise(" ".join(text.split()))
