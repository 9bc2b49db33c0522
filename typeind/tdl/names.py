"""Make the input's names legal in TDL, changing as few as possible.

The table of those that changed lies beside an induced grammar.
"""

from __future__ import annotations

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from typeind.core import FIRST, LAST, LIST, REST, Grammar, Lexicon, PackedLexicon, feature_name
from typeind.errors import InputError, Place, Source
from typeind.tdl.plan import read_grammar_file

BUILT_IN_TYPES = ("*top*", "string", "list", "null", "cons", "diff-list")
_SAFE_PUNCTUATION = "+-*_?@"
_PLAIN = re.compile(r"[A-Za-z0-9À-ÖØ-öø-ÿ+*_?@-]+")
# Lisp reads these as numbers or as nothing, and the LKB keeps glbtype1, ... for itself.
_MISREAD = re.compile(r"(?!(?:0|-?[1-9][0-9]*)\Z)[+-]?\d+(?:[edfsl][+-]?\d+)?|nil|glbtype\d+", re.I)
NAMES_FILE = "names.tsv"
NAMES_HEADER = ("kind", "name", "original")


@dataclass(frozen=True)
class TdlNames:
    """How the output writes the input's names."""

    ids: Sequence[str]
    features: dict[str, str]
    atoms: dict[str, str]

    @classmethod
    def of(cls, packed: PackedLexicon) -> TdlNames:
        # Of `noun` and `Noun` only one can keep its spelling, and the rarer is the likelier slip.
        uses: Counter[str] = Counter()
        for shape, weight in zip(packed.shapes, packed.weights, strict=True):
            uses.update({label: weight for label in shape.labels if isinstance(label, str)})
        atoms = sorted(uses, key=lambda atom: (-uses[atom], atom.swapcase(), atom))
        features = list(dict.fromkeys([*packed.feature_order, FIRST, REST, LIST, LAST]))
        positions = [position for own in packed.entries for position in own]
        ids = Namespace().spell_all([packed.lexicon.entries[p].id for p in positions], "_")
        return cls(
            [name for _, name in sorted(zip(positions, ids, strict=True))],
            dict(
                zip(features, map(feature_name, Namespace().spell_all(features, "-")), strict=True)
            ),
            dict(zip(atoms, Namespace(BUILT_IN_TYPES).spell_all(atoms, "-"), strict=True)),
        )

    @classmethod
    def unchanged(cls, lexicon: Lexicon) -> TdlNames:
        """For the lexicon of a grammar, whose names are TDL already."""
        return cls([e.id for e in lexicon.entries], {f: f for f in lexicon.spellings}, {})

    def changes(self, lexicon: Lexicon) -> list[tuple[str, str, str]]:
        """Each respelling as (kind, name, original)."""
        ids = zip(self.ids, lexicon.entries, strict=True)
        features = ((name, f) for f, name in self.features.items() if name != f)
        return [
            *(("id", name, entry.id) for name, entry in ids if name != entry.id),
            *(("feature", name, lexicon.spellings.get(f, f)) for name, f in features),
            *(("value", name, atom) for atom, name in self.atoms.items() if name != atom),
        ]


class Namespace:
    """Hands out names that differ in more than letter case."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = {_folded(name) for name in taken}
        self._last_number: dict[str, int] = {}

    def claim(self, name: str) -> bool:
        """Take the name if it is free."""
        size = len(self._taken)
        self._taken.add(_folded(name))
        return len(self._taken) > size

    def claim_like(self, name: str, separator: str = "_") -> str:
        """Take the name, or else the first free one that adds a number to it."""
        candidate = name
        while not self.claim(candidate):
            number = self._last_number[name] = self._last_number.get(name, 1) + 1
            candidate = f"{name}{separator}{number}"
        return candidate

    def spell_all(self, names: Sequence[str], space: str) -> list[str]:
        """Legal names go first, so that no respelled one takes their place."""
        kept = [is_legal(name) and self.claim(name) for name in names]
        return [
            name if is_kept else self.claim_like(legalise(name, space))
            for name, is_kept in zip(names, kept, strict=True)
        ]


def is_legal(name: str) -> bool:
    """Do both LKBs, PET and ACE read this name as it stands?

    >>> [is_legal(name) for name in ("3sg", "größe", "01", "sea gull", "nil")]
    [True, True, False, False, False]
    """
    is_safe = _PLAIN.fullmatch(name) or (
        name and all(map(_is_safe, name)) and unicodedata.is_normalized("NFKC", name)
    )
    return bool(is_safe) and not _MISREAD.fullmatch(name)


def legalise(name: str, space: str = "-") -> str:
    """The nearest legal name.

    >>> [legalise(name) for name in ("noun class", "ma:lu", "01", "%")]
    ['noun-class', 'ma_lu', '_01', 'percent-sign']
    """
    plain = space.join(unicodedata.normalize("NFKC", name).split())
    legal = "".join(c if _is_safe(c) else "_" for c in plain)
    if not legal.strip("_"):
        called = " ".join(unicodedata.name(c, "x") for c in name[:2]).lower()
        legal = called.replace(" ", "-") or "empty"
    return legal if is_legal(legal) else f"_{legal}"


def read_respellings(source: Source) -> dict[tuple[str, str], str] | None:
    """The original of each kind and lower-case name, or None if this is some other table.

    >>> read_respellings(Source("example", "kind\\tname\\toriginal\\nid\\tad_hoc\\tad hoc\\n"))
    {('id', 'ad_hoc'): 'ad hoc'}
    """
    rows = csv.reader(io.StringIO(source.text.removeprefix("\ufeff"), newline=""), delimiter="\t")
    try:
        if tuple(next(rows, ())) != NAMES_HEADER:
            return None
        return {(kind, name.lower()): original for kind, name, original in filter(None, rows)}
    except (ValueError, csv.Error):
        cause = "expected a kind, a name and its original, with tabs between them"
        raise InputError(cause, Place(source.name, rows.line_num)) from None


def respellings_of(grammar: Grammar, source: object = None) -> dict[tuple[str, str], str] | None:
    """By kind and lower-case name; None for a grammar that has no such table beside it.

    If its `source` is an `Induction`, the table is among that result's files.
    """
    if text := getattr(source, "files", {}).get(NAMES_FILE):
        return read_respellings(Source(NAMES_FILE, text))
    for folder in dict.fromkeys(file.parent for file in grammar.written.files):
        if (path := folder / NAMES_FILE).is_file():
            return read_respellings(read_grammar_file(path, None))
    return None


def _is_safe(character: str) -> bool:
    # The LKB's lexicon file has two bytes for each character.
    category = unicodedata.category(character)
    is_letter = category[0] in "LM" or category == "Nd"
    return (is_letter and character <= "\uffff") or character in _SAFE_PUNCTUATION


def _folded(name: str) -> str:
    return name.lower().replace("ς", "σ")
