"""Make the input's names legal in TDL, changing as few as possible."""

from __future__ import annotations

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from typeind.core import FIRST, LAST, LIST, PET_KEYWORDS, REST, Lexicon, PackedLexicon, feature_name

BUILT_IN_TYPES = ("*top*", "string", "list", "null", "cons", "diff-list")
_SAFE_PUNCTUATION = "+-*_?"
_PLAIN = re.compile(r"[A-Za-z0-9À-ÖØ-öø-ÿ+*_?-]+")
# Lisp reads these as numbers or as nothing, and the LKB keeps glbtype1, ... for itself.
_MISREAD = re.compile(r"(?!(?:0|-?[1-9][0-9]*)\Z)[+-]?\d+(?:[edfsl][+-]?\d+)?|nil|glbtype\d+", re.I)
# PET takes the start of `1e` or `2+` for a number, and the rest for another name.
_MISREAD_BY_PET = re.compile(r"-?[0-9]+[-+eE]+")
_NAME_IN_PET = re.compile(r"[A-Za-z0-9+*_?\x80-\U0010ffff-]+")
_ABBREVIATING = re.compile(r"(?<=[^\W\d_])\.(?![\w.])")
# Normalised, these would be a space and a combining mark, which lands on whatever stands before.
_ACCENTS = {"¨": "umlaut", "´": "acute", "¯": "macron", "˘": "breve", "˜": "tilde", "¸": "cedilla"}
_LONE_ACCENT = re.compile(f"[{''.join(_ACCENTS)}]")
_LINE_BREAK = re.compile(r"(?<![ \t])[ \t]*+[\r\n]\s*")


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
    def of_typed(cls, lexicon: Lexicon) -> TdlNames:
        """A grammar's names are TDL already. Only an id that PET does not read changes."""
        ids = [entry.id for entry in lexicon.entries]
        free = Namespace(ids)
        legal = [i if is_legal_in_pet(i) else free.claim_like(legalise(i, "_")) for i in ids]
        return cls(legal, {f: f for f in lexicon.spellings}, {})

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
    return bool(is_safe) and not _MISREAD.fullmatch(name) and is_legal_in_pet(name)


def is_legal_in_pet(name: str) -> bool:
    """Does PET read this as one name?

    >>> [is_legal_in_pet(name) for name in ("qur’an", "TYPE", "type", "a@b", "1e")]
    [True, True, False, False, False]
    """
    is_misread = name in PET_KEYWORDS or _MISREAD_BY_PET.fullmatch(name)
    return bool(_NAME_IN_PET.fullmatch(name)) and not is_misread


def legalise(name: str, space: str = "-") -> str:
    """The nearest legal name. An id has `_` for a `space`, and keeps a trace of each full stop.

    >>> [legalise(name) for name in ("noun class", "ma:lu", "01", "%", "*@a+ä_e")]
    ['noun-class', 'ma_lu', '_01', 'percent-sign', '**a+ä_e']
    >>> [legalise(name) for name in ("m./f.", "¨-e")], legalise("Dr.", "_")
    (['m_f', 'umlaut-e'], 'Dr_')
    """
    spelled = _LONE_ACCENT.sub(lambda accent: _ACCENTS[accent[0]], name)
    spelled = _ABBREVIATING.sub("", spelled) if space == "-" else spelled
    plain = space.join(unicodedata.normalize("NFKC", spelled).split())
    # In a pattern, `_` would make a change of the stem look like a suffix.
    legal = "".join(c if _is_safe(c) else "*" if c == "@" else "_" for c in plain)
    if not legal.strip("_") or plain == "@":
        called = " ".join(unicodedata.name(c, "x") for c in name[:2]).lower()
        legal = called.replace(" ", "-") or "empty"
    return legal if is_legal(legal) else f"_{legal}"


def in_single_lines(lexicon: Lexicon) -> tuple[Lexicon, list[tuple[str, str, str]]]:
    """The lexicon with a space for each line break, and each such string as in `TdlNames.changes`.

    TDL has no escape for a line break, and PyDelphin reads no string that spans lines. A grammar
    has written its strings in TDL already, and they stay.
    """
    texts = dict.fromkeys(text for entry in lexicon for text in entry.strings)
    joined = {text: _LINE_BREAK.sub(" ", text) for text in texts if "\n" in text or "\r" in text}
    if not joined or lexicon.is_typed:
        return lexicon, []
    entries = (e._replace(strings=tuple(joined.get(t, t) for t in e.strings)) for e in lexicon)
    changes = [("string", line, text) for text, line in joined.items()]
    return replace(lexicon, entries=tuple(entries)), changes


def _is_safe(character: str) -> bool:
    # The LKB's lexicon file has two bytes for each character.
    category = unicodedata.category(character)
    is_letter = category[0] in "LM" or category == "Nd"
    return (is_letter and character <= "\uffff") or character in _SAFE_PUNCTUATION


def _folded(name: str) -> str:
    return name.lower().replace("ς", "σ")
