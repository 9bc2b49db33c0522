"""How headers and options name paths, and which paths hold strings where no quotes say so."""

from __future__ import annotations

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence

from typeind.core import (
    FIRST,
    REST,
    Description,
    Lexicon,
    ListNotation,
    Mark,
    Path,
    ReadingNote,
    Slot,
    dotted,
    feature_name,
)
from typeind.errors import Place, Problem, UsageError, keyword

STEM = ("STEM",)
ID = ("ID",)
ROOT_HEADER = "< >"
AVM_MARK = " (avm)"
"""Ends the header of a column whose cells are all in AVM notation, so that nothing is guessed."""
_MARKED = re.compile(r"(?<=\S) ?[(（]avm[)）]$", re.IGNORECASE)

# These mark prose wherever they open or close a name: `gloss_en`, `English gloss`.
_PROSE = re.compile(r"GLOSS(ES)?|(DEFINITION|TRANSLATION|EXAMPLE|COMMENT|NOTE|REMARK)S?")
# These only count at the end: `phon class` is no string.
TRANSCRIPTION = re.compile(
    r"PHON|IPA|PHONETIC|PHONEMIC|PRONUNCIATION|TRANSCRIPTION|TRANSLIT(ERATION)?"
    r"|ROMANI[SZ](ATION|ED)|PINYIN|JYUTPING|R[OŌ]MAJI|FURIGANA"
)
_LAST_WORD = re.compile(
    rf"PRED|CARG|MEANING|LEMMA|ORTH|ORTHOGRAPHY|SPELLING|ETYMOLOGY|{TRANSCRIPTION.pattern}"
)
# These only count as the whole path: `SEM.SOURCE` is a role, and `source language` a class.
_BOOKKEEPING = re.compile(
    r"(DATA )?SOURCES?|SPEAKERS?|CONSULTANTS?|INFORMANTS?|(ENTERED|ADDED|CHECKED|RECORDED) BY"
    r"|DATE( \w+)?|(\w+ )?DATE|TIMESTAMP|PAGES?( NO| NUMBER)?|BIBLIOGRAPHY|RECORDING|AUDIO|URL"
)


def split_words(spelling: str) -> tuple[str, ...]:
    """The strings of a spelling, since an engine looks up one word at a time.

    It stays whole if single spaces between them would not give it back.

    >>> split_words("New York"), split_words("New  York")
    (('New', 'York'), ('New  York',))
    """
    words = spelling.split(" ")
    return tuple(words) if all(words) else (spelling,)


def word_list(count: int, first_slot: int = 0) -> Description:
    """The spelling of an entry of so many words."""
    return ListNotation().chain([[Slot(first_slot + n)] for n in range(count)], [Mark.NULL])


def is_marked(header: str) -> bool:
    """Whether the header ends in `AVM_MARK`, however that is typed.

    >>> is_marked("PRED (avm)"), is_marked("pred(AVM)"), is_marked("avm")
    (True, True, False)
    """
    return _MARKED.search(header) is not None


def split_header(header: str) -> Path:
    """The features of a header, as they are spelled.

    >>> [split_header(h) for h in ("SYN.HEAD", "SYN | HEAD", "<sing nom>")]
    [('SYN', 'HEAD'), ('SYN', 'HEAD'), ('sing', 'nom')]
    >>> split_header("noun class"), split_header("gen. sg.")
    (('noun class',), ('gen. sg.',))
    >>> split_header("SEM.PRED (avm)"), split_header("< >")
    (('SEM', 'PRED'), ())
    """
    header = _MARKED.sub("", " ".join(header.split()))
    if header == ROOT_HEADER:
        return ()
    if bracketed := re.fullmatch(r"[<⟨](.*)[>⟩]", header):
        steps = re.findall(r"[^ .|]+", bracketed[1])
    else:
        steps = re.split(r" ?[.|] ?", header)
    return tuple(steps) if steps and all(steps) else (header,)


def header_path(header: str) -> Path:
    """The path that a header or an option names."""
    return tuple(map(feature_name, split_header(unicodedata.normalize("NFC", header))))


def paths_named(texts: Iterable[str], is_known: Callable[[Path], bool]) -> list[tuple[str, Path]]:
    """Each name in the texts of an option, with its path, which may be unknown.

    Commas separate names, unless the whole text is a known path.

    >>> paths_named(["agr.num, case", "a,b"], lambda path: path == ("A,B",))
    [('agr.num', ('AGR', 'NUM')), ('case', ('CASE',)), ('a,b', ('A,B',))]
    """

    def path_of(name: str) -> Path:
        whole = (feature_name(name.strip()),)
        return whole if is_known(whole) else header_path(name)

    parts = (p for text in texts for p in ([text] if is_known(path_of(text)) else text.split(",")))
    return [(part.strip(), path_of(part)) for part in parts if part]


def existing_path(lexicon: Lexicon, text: str, option: str) -> Path:
    """The path that an option names. Raises `UsageError` if no entry has it."""
    path = header_path(text)
    if not path or all(shape.follow(path) is None for shape in lexicon.shapes):
        raise UsageError(f"{keyword(option, text)}: no entry has this path")
    return path


def check_apart(strings: Iterable[Path], atoms: Iterable[Path]) -> None:
    """Raises `UsageError` if these two options name the same path."""
    if both := set(strings) & set(atoms):
        raise UsageError(f"{dotted(min(both))} is named by both `strings` and `atoms`")


def without_list_steps(path: Path) -> Path:
    """The path of the list that `path` leads into, or else `path`."""
    while len(path) > 1 and path[-1] in (FIRST, REST):
        path = path[:-1]
    return path


def is_named_as_string(path: Path) -> bool:
    """Whether the name of a path says that it holds strings.

    >>> is_named_as_string(("SEM", "PRED")), is_named_as_string(("PRED TYPE",))
    (True, False)
    """
    words = re.findall(r"[^\W\d_]+", without_list_steps(path)[-1]) or [""]
    if len(path) == 1 and _BOOKKEEPING.fullmatch(" ".join(words)):
        return True
    return bool(
        _PROSE.fullmatch(words[0]) or _PROSE.fullmatch(words[-1]) or _LAST_WORD.fullmatch(words[-1])
    )


def note_strings(names: Sequence[str], file: Place) -> list[Problem]:
    """Say which paths are taken as strings without the user's word."""
    listed = ", ".join(f"'{name}'" for name in names)
    note = f"taken as strings, which stay on their entries: {listed} (`atoms` overrides this)"
    return [ReadingNote(note, file, "note")] if names else []


def made_distinct(names: Sequence[str], separator: str, taken: Iterable[str] = ()) -> list[str]:
    """The first use of a name keeps it; later ones get a number that no other name has.

    >>> made_distinct(["bank", "bank", "bank_2"], "_")
    ['bank', 'bank_3', 'bank_2']
    """
    reserved = set(names)
    last_number = dict.fromkeys(taken, 1)
    distinct = []
    for name in names:
        number = last_number.get(name, 0) + 1
        while number > 1 and f"{name}{separator}{number}" in reserved:
            number += 1
        last_number[name] = number
        distinct.append(f"{name}{separator}{number}" if number > 1 else name)
    return distinct
