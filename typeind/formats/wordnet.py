"""Wordnets in WN-LMF, parsed by the `wn` library, whose database is never opened."""

from __future__ import annotations

import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from textwrap import shorten
from traceback import extract_tb
from typing import Any, NamedTuple

from typeind.core import Hierarchy, children_of, parents_first, reached, read_source, refuse
from typeind.errors import InputError, Place, Problem, Source, UnknownNameError, UsageError, counted
from typeind.fca import not_found
from typeind.tdl import BUILT_IN_TYPES, Namespace, legalise

TOP_SORT, WORD_TYPE = "semantic-sort", "lex-item"
_NOUN = "n"
_GLOSS_WIDTH = 50
_UPWARDS, _DOWNWARDS = ("hypernym", "instance_hypernym"), ("hyponym", "instance_hyponym")
# Comments and a document type without definitions of its own may stand before the root.
_PROLOG = re.compile(
    r"(?:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>\[]*>)*+(?=<LexicalResource\b)", re.DOTALL
)
_HEADER = (
    '<?xml version="1.0" encoding="UTF-8"?>\n<!DOCTYPE LexicalResource SYSTEM '
    '"https://globalwordnet.github.io/schemas/WN-LMF-{}.dtd">\n'
)


class Synset(NamedTuple):
    words: tuple[str, ...] = ()
    gloss: str = ""
    part_of_speech: str = ""
    id: str = ""


@dataclass(frozen=True)
class Wordnet:
    """Synsets go by the names of their sorts: `bank`, `bank_2` and, for a verb, `bank_v`."""

    synsets: Mapping[str, Synset]
    hypernyms: Mapping[str, Sequence[str]]
    """Parents first, from `TOP_SORT` down, and with no parent that is above another."""
    senses: Mapping[str, Sequence[str]]
    """The synsets of each word, in the file's order."""
    relations: Mapping[str, Mapping[str, Sequence[str]]]
    """For each other relation, the synsets that each synset points to."""
    warnings: tuple[Problem, ...] = ()

    @cached_property
    def hierarchy(self) -> Hierarchy:
        return Hierarchy(self.hypernyms)

    def named(self, name: str) -> str:
        """The synset with this name or id, or else the first sense of this word."""
        if name in self.synsets:
            return name
        by_id = (sort for sort, synset in self.synsets.items() if synset.id == name)
        found = [*self.senses.get(name, ()), *by_id, legalise(name, "_").lower()]
        if found[0] not in self.synsets:
            raise UnknownNameError(f"`below`: {not_found(name, 'synset', self.synsets)}")
        return found[0]

    def subtree(self, below: str | None) -> Wordnet:
        """A synset and all its hyponyms; by default the nouns, if there are any."""
        if below is None:
            kept = {sort for sort, own in self.synsets.items() if own.part_of_speech == _NOUN}
            kept = kept or set(self.synsets)
            others = len(self.synsets) - len(kept)
            note = f"left out, as no nouns: {counted(others, 'synsets')}; `below` can name a verb"
        else:
            kept = reached([top := self.named(below)], children_of(self.hypernyms))
            parts = {s: self.synsets[s].part_of_speech for s in (top, *self.senses.get(below, ()))}
            rivals = [sort for sort in parts if sort != top and parts[sort] == parts[top]]
            others = len(rivals)
            note = f"'{below}' is taken as {self.glossed([top])}, not {self.glossed(rivals)}"
        hypernyms: dict[str, list[str]] = {TOP_SORT: []}
        for sort in filter(kept.__contains__, self.hypernyms):
            hypernyms[sort] = [own for own in self.hypernyms[sort] if own in kept] or [TOP_SORT]
        notes = [Problem(note, severity="note")] if others else []
        return replace(self, hypernyms=hypernyms, warnings=(*self.warnings, *notes))

    def glossed(self, sorts: Iterable[str]) -> str:
        glosses = ((sort, shorten(self.synsets[sort].gloss, _GLOSS_WIDTH)) for sort in sorts)
        return ", ".join(f"{sort} ({gloss})" if gloss else sort for sort, gloss in glosses)

    def within(self, depth: int | None) -> Container[str]:
        """The sorts that are at most so many steps below a highest synset."""
        steps: dict[str, int] = {}
        for sort, above in self.hypernyms.items():
            steps[sort] = min((steps[parent] + 1 for parent in above), default=-1)
        return {sort for sort, own in steps.items() if depth is None or own <= depth}


def open_wordnet(files: Iterable[Path], options: Mapping[str, Any]) -> Wordnet:
    """`options` are those of `read_lexicon`, of which few apply."""
    usable = ("format", "encoding", "on_errors")
    refuse(
        {name: own for name, own in options.items() if name not in usable}, "is not for wordnets"
    )
    return read_wordnet(read_source(file, options.get("encoding")) for file in files)


def read_wordnet(sources: Iterable[Source]) -> Wordnet:
    """All lexicons of the files as one wordnet, so that an extension may follow its base."""
    lexicons, names = [], []
    for source in sources:
        lexicons += _load(source)
        names.append(source.name)
    file = Place(names[0])
    raw = [synset for lexicon in lexicons for synset in lexicon.get("synsets", ())]
    entries = [entry for lexicon in lexicons for entry in lexicon.get("entries", ())]
    defined = {synset["id"]: synset for synset in raw if not synset.get("external")}
    faults: dict[str, list[str]] = {}
    if len(defined) < sum(not synset.get("external") for synset in raw):
        twice = next(s["id"] for s in raw if not s.get("external") and defined[s["id"]] is not s)
        raise InputError(f"two synsets have the id '{twice}'", file)
    synsets, senses, owners = _synsets(defined, entries, faults)
    if not senses:
        raise InputError("the wordnet has no word with a synset", file)
    sorts = _names(synsets, senses)
    relations: dict[str, dict[str, list[str]]] = {}
    for item in (*raw, *(sense for entry in entries for sense in entry.get("senses", ()))):
        for link in item.get("relations", ()):
            ends = [sorts.get(owners.get(id_, id_), "") for id_ in (item["id"], link["target"])]
            if not all(ends):
                faults.setdefault("links to what the file lacks", []).append(link["target"])
                continue
            kind = link["relType"]
            one, other = ends[::-1] if kind in _DOWNWARDS else ends
            kind = _UPWARDS[0] if kind in _UPWARDS + _DOWNWARDS else kind
            relations.setdefault(kind, {}).setdefault(one, []).append(other)
    hypernyms = _hypernyms(sorted(sorts.values()), relations.pop(_UPWARDS[0], {}), faults)
    warnings = [
        Problem(f"left out: {what}, such as '{own[0]}' ({len(own):,} in all)", file, "warning")
        for what, own in faults.items()
    ]
    if all(above == [TOP_SORT] for above in hypernyms.values() if above):
        warnings.append(Problem("the wordnet has no hypernyms of its own", file, "warning"))
    return Wordnet(
        {sorts[id_]: synset for id_, synset in synsets.items()},
        hypernyms,
        {word: [sorts[id_] for id_ in own] for word, own in senses.items()},
        relations,
        tuple(warnings),
    )


def _load(source: Source) -> list[Any]:
    try:
        from wn import lmf
    except ImportError:
        raise UsageError("wordnets need the wn library: pip install 'typeind[wordnet]'") from None
    if not (prolog := _PROLOG.match(source.text)):
        cause = "expected a wordnet in WN-LMF, with the root <LexicalResource> and no entities"
        raise InputError(f"{cause}; name another format with `format`", Place(source.name, 1))
    versions = sorted(lmf.SUPPORTED_VERSIONS)
    version = next((own for own in versions if f"WN-LMF-{own}." in prolog[0]), versions[-1])
    # `wn` takes only a path, to unpacked UTF-8 that begins with exactly these two lines.
    with TemporaryDirectory() as folder:
        copy = Path(folder, "wordnet.xml")
        copy.write_text(_HEADER.format(version) + source.text[prolog.end() :], encoding="utf-8")
        try:
            return list(lmf.load(copy, progress_handler=None)["lexicons"])
        except lmf.LMFError as error:
            cause = str(error.__cause__ or error)
        except (AssertionError, KeyError, ValueError) as error:
            # Most of its checks are bare assertions, which only their own text explains.
            failed = str(error) or extract_tb(error.__traceback__)[-1].line
            cause = f"an element or an attribute is missing or wrong ({failed})"
    at = re.search(r"(?::| at) line (\d+)(, column \d+)?", cause)
    line = int(at[1]) - _HEADER.count("\n") + prolog[0].count("\n") if at else 0
    cause = cause.replace(at[0], "") if at else cause
    raise InputError(f"this is not valid WN-LMF: {cause}", Place(source.name, line))


def _synsets(
    defined: Mapping[str, Any], entries: Sequence[Any], faults: dict[str, list[str]]
) -> tuple[dict[str, Synset], dict[str, dict[str, None]], dict[str, str]]:
    """By id: the synsets, those of each word, and that of each sense."""
    lemmas = {entry["id"]: entry["lemma"] for entry in entries if not entry.get("external")}
    members: dict[str, list[tuple[int, str, str]]] = {id_: [] for id_ in defined}
    senses: dict[str, dict[str, None]] = {}
    owners = {}
    for entry in entries:
        lemma = lemmas.get(entry["id"], {})
        word = " ".join(lemma.get("writtenForm", "").split())
        for sense in (own for own in entry.get("senses", ()) if not own.get("external")):
            if (id_ := sense["synset"]) not in defined or not word:
                faults.setdefault("senses without a word or a synset", []).append(sense["id"])
                continue
            listed = defined[id_].get("members") or ()
            ranks = [listed.index(own) for own in (sense["id"], entry["id"]) if own in listed]
            members[id_].append((min(ranks, default=len(listed)), word, lemma["partOfSpeech"]))
            senses.setdefault(word, {})[id_] = None
            owners[sense["id"]] = id_
    synsets = {}
    for id_, synset in defined.items():
        own = sorted(members[id_], key=lambda member: member[0])
        gloss = next((text["text"] for text in synset.get("definitions", ())), "")
        part = synset.get("partOfSpeech") or (own[0][2] if own else _NOUN)
        synsets[id_] = Synset(tuple(dict.fromkeys(word for _, word, _ in own)), gloss, part, id_)
    return synsets, senses, owners


def _names(synsets: Mapping[str, Synset], senses: Mapping[str, Iterable[str]]) -> dict[str, str]:
    """A synset's first word and its sense's number. A common word goes before a proper name."""
    wanted = []
    for id_, (words, _, part, _) in synsets.items():
        word = words[0] if words else id_
        alike = [own for own in senses.get(word, ()) if synsets[own].part_of_speech == part]
        number = alike.index(id_) + 1 if words else 1
        ending = part * (part != _NOUN) + str(number) * (number > 1)
        name = legalise(f"{word} {ending}", "_").lower()
        wanted.append((word != word.lower(), name, id_))
    free = Namespace([*BUILT_IN_TYPES, TOP_SORT, WORD_TYPE])
    wanted.sort()
    names = free.spell_all([name for _, name, _ in wanted], "_")
    return {id_: name for (_, _, id_), name in zip(wanted, names, strict=True)}


def _hypernyms(
    sorts: Sequence[str], stated: Mapping[str, Sequence[str]], faults: dict[str, list[str]]
) -> dict[str, list[str]]:
    """Without the cycles and the redundant parents that real wordnets have and the LKB refuses."""
    parents: dict[str, list[str]] = {TOP_SORT: []}
    parents |= {s: sorted({*stated.get(s, ())}) or [TOP_SORT] for s in sorts}
    ordered = parents_first(parents)
    if len(ordered) < len(parents):
        for sort in (sort for sort in sorts if sort not in ordered):
            for parent in [own for own in parents[sort] if sort in reached([own], parents)]:
                parents[sort] = [own for own in parents[sort] if own != parent] or [TOP_SORT]
                faults.setdefault("hypernyms that close a cycle", []).append(f"{sort} < {parent}")
        ordered = parents_first(parents)
    for sort, above in ordered.items():
        if len(above) > 1:
            higher = reached([own for parent in above for own in parents[parent]], parents)
            ordered[sort] = [parent for parent in above if parent not in higher]
    return ordered
