"""LIFT, which FLEx, WeSay and The Combine export."""

from __future__ import annotations

import pathlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from xml.etree.ElementTree import Element

from typeind.core import FieldRole, Lexicon, feature_name, normalise, tracked
from typeind.errors import InputError, LimitError, Place, Problem, Source, UsageError
from typeind.formats.dictionaries import Dictionary, Sense, meaning_roles, one_line, read_senses
from typeind.formats.lift_files import LiftExport, open_export
from typeind.formats.options import ReadOptions

_ENTRY_TAG = re.compile(r"<!--.*?-->|<!\[CDATA\[.*?]]>|(<entry\b)", re.DOTALL)
_HEADWORD_TAGS = ("lexical-unit", "citation")
_POS, _SUBPOS, _WRITING_SYSTEM = "pos", "subpos", "writing-system"
_MEANINGS, _IN_PLACE_OF_A_MEANING = ("gloss", "definition"), ("reversal", "literal", "summary")
_PHONETIC = re.compile(r"-(fon(ipa|upa|napa|xsamp)|ipa|e[mt]ic|phon[a-z]+)\b", re.IGNORECASE)
_AUDIO = re.compile(r"-audio\b", re.IGNORECASE)
_NAMING_ATTRIBUTES, _VALUE_ATTRIBUTES = ("type", "name", "lang"), ("ref", "href", "value")
_EDITORIAL_TRAITS = re.compile(
    r"semantic[-_]domain.*|anthro-code|domain-type|usage-type|sense-type|status|dialect-labels"
    r"|do-?not-?publish-?in|do-not-show-main-entry-in|exclude-as-headword|do-not-use-for-parsing",
    re.IGNORECASE,
)
_FEATURE_TOKEN = re.compile(r"\{[^}]*\}|([^\s:\[\]{}]+):\s*(?:\{[^}]*\})?(\[|[^\s:\[\]]+)|(\])|\[")
_STRAY_PERCENT = 10
"""If more words lack the commonest writing system, the user must choose. Chosen by judgement."""

_FieldValues = dict[str, list[str]]
_Headwords = dict[tuple[str, str], str]
"""The text of each tag and writing system that an entry is headed by."""


def read_lift(path: pathlib.Path, options: ReadOptions) -> Lexicon:
    """An entry for each sense and subsense, with all words in one writing system."""
    export = open_export(path)
    source, root = export.entries.parse("lift", options.encoding)
    file = Place(source.name)
    warnings: list[Problem] = []
    entries = list(_live_entries(root, source, warnings))
    if not entries:
        raise InputError("the file has no entries", source.place(0))
    headwords = [own for _, own, _ in entries]
    coverage = Counter(system for own in headwords for system in {key[1]: None for key in own})
    system = _writing_system(coverage, len(entries), options.reading.writing_system, file)
    chosen = [next((key for key in own if key[1] == system), next(iter(own))) for own in headwords]
    word_field = Counter(tag for tag, _ in chosen).most_common(1)[0][0]
    reader = _SenseReader(_parts_of_speech(root, export, options.encoding, warnings))
    senses: list[Sense] = []
    for (entry, own, offset), key in zip(tracked(entries, "entries read"), chosen, strict=True):
        head = [(word_field, own[key])] + [(_WRITING_SYSTEM, key[1])] * (key[1] != system)
        try:
            senses += [Sense(fields, offset) for fields in reader.entry(entry, head, key)]
        except RecursionError:
            raise LimitError("elements nest too deeply", source.place(offset)) from None
    if strays := [sense for sense in senses if _WRITING_SYSTEM in sense.fields]:
        cause = (
            f"this word is not written in '{system}', so it keeps its own spelling and the field "
            f"{_WRITING_SYSTEM} says which ({len(entries) - coverage[system]:,} in all)"
        )
        warnings.append(Problem(cause, source.place(strays[0].position), "warning"))
    kinds = {name: re.split("[-_]", name)[0] for sense in senses for name in sense.fields}
    proposed = meaning_roles(
        senses,
        {name for name in kinds if name.partition("_")[0].lower() in _MEANINGS},
        {name for name in kinds if kinds[name] in _IN_PLACE_OF_A_MEANING},
    )
    proposed |= dict.fromkeys(reader.grammatical, FieldRole.CLASS)
    proposed[_WRITING_SYSTEM] = FieldRole.TEXT
    several = system if len(coverage) > 1 else None
    dictionary = Dictionary(senses, word_field, proposed, source.place, warnings, several)
    return read_senses(dictionary, options)


def _live_entries(
    root: Element, source: Source, warnings: list[Problem]
) -> Iterator[tuple[Element, _Headwords, int]]:
    """The entries that have a word and are not deleted, each with its offset."""
    offsets = (tag.start() for tag in _ENTRY_TAG.finditer(source.text) if tag[1])
    first_offsets: dict[str, int] = {}
    deleted = 0
    for entry, offset in zip(root.findall("entry"), offsets, strict=False):
        if entry.get("dateDeleted"):
            deleted += 1
            continue
        headwords = {
            (tag, form.get("lang", "")): text
            for tag in _HEADWORD_TAGS
            for form in entry.findall(f"{tag}/form")
            if (text := _form_text(form)) and not _AUDIO.search(form.get("lang", ""))
        }
        if not headwords:
            cause = "this entry has no lexical unit and is left out"
            warnings.append(Problem(cause, source.place(offset), "warning"))
            continue
        identity = entry.get("guid") or entry.get("id")
        if identity and (first := first_offsets.setdefault(identity, offset)) != offset:
            cause = (
                f"the entry '{next(iter(headwords.values()))}' stands twice, here and in line "
                f"{source.place(first).line}, with one {'guid' if entry.get('guid') else 'id'}; "
                "both are read"
            )
            warnings.append(Problem(cause, source.place(offset), "warning"))
        yield entry, headwords, offset
    if deleted:
        cause = f"entries that are marked as deleted are left out: {deleted:,}"
        warnings.append(Problem(cause, Place(source.name), "note"))


def _writing_system(coverage: Counter[str], words: int, chosen: str | None, file: Place) -> str:
    """The one that most words have; of equals, a spelling before a transcription."""
    ranked = sorted(coverage, key=lambda name: (-coverage[name], bool(_PHONETIC.search(name))))
    listed = ", ".join(f"'{name}' ({coverage[name]:,})" for name in ranked)
    if chosen is not None:
        if named := [name for name in ranked if name.lower() == chosen.lower()]:
            return named[0]
        raise UsageError(f"{file} has no word in the writing system '{chosen}'; it has {listed}")
    lacking = words - coverage[ranked[0]]
    if lacking > 1 and 100 * lacking > _STRAY_PERCENT * words:
        cause = f"no writing system has all {words:,} words: {listed}; name one in `reading`"
        raise InputError(cause, file)
    return ranked[0]


def _parts_of_speech(
    root: Element, export: LiftExport, encoding: str | None, warnings: list[Problem]
) -> dict[str, list[str]]:
    """For each part of speech in use, the way down to it in the tree that the ranges give.

    A node that is not in use, and leads to only one branch that is, tells nothing apart.
    """
    in_ranges = "range[@id='grammatical-info']"
    ranges = root.findall(f"header/ranges/{in_ranges}")
    if file := export.ranges_at(ranges[0].get("href", "") if ranges else ""):
        try:
            ranges += file.parse("lift-ranges", encoding)[1].findall(in_ranges)
        except InputError as error:
            cause = f"the tree of parts of speech is not read: {error.problems[0].message}"
            warnings.append(Problem(cause, error.problems[0].place, "warning"))
    elements = [element for own in ranges for element in own.findall("range-element")]
    parents = {_clean(own.get("id", "")): _clean(own.get("parent", "")) for own in elements}
    used = {_clean(info.get("value", "")) for info in root.iter("grammatical-info")}
    upwards = {}
    children: dict[str, set[str]] = {}
    for name in used:
        way, lowest = {name: None}, name
        while (parent := parents.get(lowest)) and parent not in way:
            children.setdefault(parent, set()).add(lowest)
            way[parent], lowest = None, parent
        upwards[name] = list(way)
    return {
        name: [step for step in reversed(way) if step in used or len(children[step]) > 1]
        for name, way in upwards.items()
    }


class _SenseReader:
    def __init__(self, parts_of_speech: Mapping[str, Sequence[str]]) -> None:
        self.grammatical: set[str] = set()
        self._parts_of_speech = parts_of_speech
        self._spellings: dict[str, str] = {}

    def entry(
        self, entry: Element, head: Iterable[tuple[str, str]], source_of_word: tuple[str, str]
    ) -> list[_FieldValues]:
        """The fields of each sense. They begin with `head`, in place of the word's own form."""
        taken = "_".join(filter(None, source_of_word))
        shared = [*head, *(pair for pair in self._own_fields(entry) if pair[0] != taken)]
        senses = [own for sense in entry.findall("sense") for own in self._sense(sense, [])]
        return [self._collect([*shared, *own]) for own in senses or [[]]]

    def _sense(
        self, sense: Element, inherited: list[tuple[str, str]]
    ) -> Iterator[list[tuple[str, str]]]:
        info = sense.find("grammatical-info")
        grammar = inherited if info is None else list(self._grammar(info))
        yield [*grammar, *self._own_fields(sense)]
        for subsense in sense.findall("subsense"):
            yield from self._sense(subsense, grammar)

    def _grammar(self, info: Element) -> Iterator[tuple[str, str]]:
        for depth, step in enumerate(self._parts_of_speech[_clean(info.get("value", ""))]):
            name = (_POS, _SUBPOS)[depth] if depth < 2 else f"{_SUBPOS}-{depth}"
            self.grammatical.add(self._spelled(name))
            yield name, step
        for trait in info.findall("trait"):
            yield from self._trait(trait)

    def _trait(self, trait: Element) -> list[tuple[str, str]]:
        name, value = _clean(trait.get("name", "")) or "trait", trait.get("value", "")
        pairs = _features(name, value) or [(name, value)]
        if not _EDITORIAL_TRAITS.fullmatch(name):
            self.grammatical.update(self._spelled(field) for field, _ in pairs)
        return pairs

    def _own_fields(self, owner: Element) -> Iterator[tuple[str, str]]:
        for child in owner:
            if child.tag == "trait":
                yield from self._trait(child)
            elif child.tag not in ("sense", "subsense", "grammatical-info"):
                yield from _named_texts(child)
        kind = owner.tag.removeprefix("sub")
        yield from ((f"{kind}-{name}", value) for name, value in owner.items())

    def _collect(self, pairs: Iterable[tuple[str, str]]) -> _FieldValues:
        fields: _FieldValues = {}
        for name, value in pairs:
            if value := _clean(value):
                fields.setdefault(self._spelled(name), []).append(value)
        return fields

    def _spelled(self, name: str) -> str:
        """Names that differ only in case are one feature, and so one field."""
        return self._spellings.setdefault(feature_name(name), name)


def _named_texts(element: Element, owner: str = "") -> Iterator[tuple[str, str]]:
    """A field is named by what it is in, its element, its type and its language.

    So there are `note-grammar_en`, `example-note_fr` and `variant-morph-type`.
    """
    kind = _clean(element.get("type") or element.get("name") or "").strip("_")
    tag = "" if kind and element.tag in ("field", "trait") else element.tag
    name = "-".join(filter(None, (owner, tag, kind)))
    if element.tag == "translation":
        name = element.tag
    for form in (element, *element.findall("form")):
        yield "_".join(filter(None, (name, form.get("lang")))), _form_text(form)
    for attribute, value in element.items():
        if attribute not in _NAMING_ATTRIBUTES:
            yield name if attribute in _VALUE_ATTRIBUTES else f"{name}-{attribute}", value
    for child in element:
        if child.tag not in ("form", "text"):
            yield from _named_texts(child, owner if element.tag == "translation" else name)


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


def _form_text(form: Element) -> str:
    text = form.find("text")
    return "" if text is None else _clean("".join(text.itertext()))


def _clean(text: str) -> str:
    return normalise(one_line(text))
