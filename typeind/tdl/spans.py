"""Which words of a definition say what, so that single statements can be taken out of its text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import combinations, pairwise
from typing import NamedTuple

from typeind.core import NAME, Definition, Fact, Path, Settings, feature_name
from typeind.tdl.scanner import TDL_PIECES

_TOKEN = re.compile(rf'"+|<!|!>|\.\.\.|/\s*\w+|#?{NAME.pattern}|\S')


class SpanKind(Enum):
    CONJUNCTION = auto()
    AVM = auto()
    PAIR = auto()
    LIST = auto()
    WORD = auto()


@dataclass(eq=False, slots=True)
class Span:
    """A stretch of tokens. One that has a `fact` is a claim: a value, a tag, or a list's end."""

    kind: SpanKind
    first: int
    last: int = 0
    parts: list[Span] = field(default_factory=list)
    fact: Fact[str] | None = None
    tag: str = ""
    weight: int = 1
    """The statements that it counts as."""
    is_fixed: bool = False
    is_item: bool = False
    """It is all of a list's item, so without it `[ ]` must stand in its place."""

    def claims(self) -> Iterator[tuple[Span, Fact[str]]]:
        """Inner ones first."""
        for part in self.parts:
            yield from part.claims()
        if self.fact:
            yield self, self.fact

    def is_gone(self, dropped: Set[Span]) -> bool:
        return self in dropped if self.fact else all(part.is_gone(dropped) for part in self.parts)


def tokens_of(definition: Definition) -> list[re.Match[str]]:
    """The tokens of the body. Their offsets count from the start of the definition."""
    text = definition.source.text[definition.start : definition.end]
    return list(_TOKEN.finditer(TDL_PIECES.sub(_masked, text), len(definition.name)))


def _masked(piece: re.Match[str]) -> str:
    is_string = piece[0][0] in "\"'^" and not piece[0].startswith('"""')
    return ('"' if is_string else " ") * len(piece[0])


class SpannedBody:
    """The pieces of a body that is known to parse.

    Without `literals` it serves all definitions with that body, and their strings are fixed.
    Whatever stands beside a default is fixed, and so is everything below `fixed_features`.
    """

    def __init__(
        self,
        definition: Definition,
        settings: Settings,
        literals: Sequence[str] | None,
        fixed_features: Set[str] = frozenset(),
    ) -> None:
        words = [token[0] for token in tokens_of(definition)]
        reader = _Reader(words, settings, literals)
        # The loader takes a docstring in plain quotes out of the strings; such a body is left be.
        is_plain = sum(word[0] == '"' for word in words) == len(definition.strings)
        is_readable = is_plain and words[0] != "."
        self.root = reader.conjunction(()) if is_readable else Span(SpanKind.CONJUNCTION, 0)
        self.parents = {
            part: words[part.first].lower()
            for part in self.root.parts
            if part.kind is SpanKind.WORD and NAME.fullmatch(words[part.first])
        }
        self.claims = {piece: fact for piece, fact in self.root.claims() if fact.path}
        self.is_fixed = not is_readable or any(part.is_fixed for part in self.root.parts)
        uses = Counter(piece.tag for piece in self.claims)
        for piece, fact in self.claims.items():
            piece.is_fixed |= fact.path[0] in fixed_features
            piece.is_fixed |= bool(piece.tag) and (reader.has_defaults or uses[piece.tag] == 1)
        fixed_tags = {piece.tag for piece in self.claims if piece.is_fixed and piece.tag}
        for piece in self.claims:
            piece.is_fixed |= piece.tag in fixed_tags

    def count(self, dropped: Set[Span]) -> int:
        """The statements that are left, parents aside."""
        left = [piece for piece in self.claims if piece not in dropped]
        return sum(piece.weight for piece in left) - len({p.tag for p in left if p.tag})

    def tag_uses(self, dropped: Set[Span]) -> list[list[Span]]:
        """The uses of each tag that is free to go, shortest path first."""
        uses: dict[str, list[Span]] = {}
        for piece in self.by_depth(dropped):
            if piece.tag and not piece.is_fixed:
                uses.setdefault(piece.tag, []).append(piece)
        return list(uses.values())

    def by_depth(self, dropped: Set[Span]) -> list[Span]:
        left = (piece for piece in self.claims if piece not in dropped)
        return sorted(left, key=lambda piece: len(self.claims[piece].path))

    def facts(self, dropped: Set[Span] = frozenset()) -> list[Fact[str]]:
        """What the claims say that are left and free to go, in the order of the text."""
        found = []
        paths: dict[str, list[Path]] = {}
        for piece, fact in self.claims.items():
            if piece not in dropped and not piece.is_fixed:
                if piece.tag:
                    paths.setdefault(piece.tag, []).append(fact.path)
                else:
                    found.append(fact)
        found += [Fact(*pair) for same in paths.values() for pair in combinations(sorted(same), 2)]
        return list(dict.fromkeys(found))


class _Reader:
    def __init__(
        self, words: list[str], settings: Settings, literals: Sequence[str] | None
    ) -> None:
        self.words = [*words, ""]
        self.settings = settings
        self.literals = iter(literals or ())
        self.position = 0
        self.has_defaults = False

    @property
    def word(self) -> str:
        return self.words[self.position]

    def take(self) -> str:
        self.position += 1
        return self.words[self.position - 1]

    def skip(self, word: str) -> bool:
        is_there = self.word == word
        self.position += is_there
        return is_there

    def close(self, piece: Span) -> Span:
        piece.last = self.position - 1
        return piece

    def conjunction(self, path: Path) -> Span:
        piece = Span(SpanKind.CONJUNCTION, self.position)
        has_default = False
        while not piece.parts or self.skip("&") or self.word.startswith("/"):
            if self.word.startswith("/"):
                has_default = self.has_defaults = True
                self.take()
                default = self.term(path)
                # It says nothing hard, so it is no more than the path that leads to it.
                said = Fact(path, self.settings.top)
                piece.parts.append(
                    Span(SpanKind.WORD, default.first, default.last, [], said, "", 0)
                )
            else:
                piece.parts.append(self.term(path))
        for claim, _ in piece.claims() if has_default else ():
            claim.is_fixed = True
        return self.close(piece)

    def term(self, path: Path) -> Span:
        piece = Span(SpanKind.WORD, self.position, fact=Fact(path, self.settings.top))
        word = self.take()
        if word == "[":
            self.avm(piece, path)
        elif word in ("<", "<!"):
            self.items(piece, path, ">" if word == "<" else "!>")
        elif word[0] == "#":
            piece.tag = word.lower()
        elif word[0] != '"':
            piece.fact = Fact(path, word.lower())
        elif (literal := next(self.literals, "^"))[0] == "^":
            piece.is_fixed = True
        else:
            piece.fact = Fact(path, literal)
        return self.close(piece)

    def avm(self, piece: Span, path: Path) -> None:
        piece.weight = 0
        for _ in self.until("]"):
            pair = Span(SpanKind.PAIR, self.position)
            features = [self.take()]
            while self.skip("."):
                features.append(self.take())
            pair.parts = [self.conjunction((*path, *map(feature_name, features)))]
            piece.parts.append(self.close(pair))
            piece.kind, piece.fact = SpanKind.AVM, None

    def items(self, piece: Span, path: Path, closer: str) -> None:
        names = self.settings
        piece.kind = SpanKind.LIST
        cell = path if closer == ">" else (*path, names.items)
        end = names.null
        for _ in self.until(closer):
            if self.skip("..."):
                end = names.list
            elif self.skip("."):
                end, piece.weight = names.top, 0
                piece.parts.append(self.conjunction(cell))
            else:
                piece.parts.append(self.conjunction((*cell, names.first)))
                cell = (*cell, names.rest)
        for part in piece.parts:
            part.parts[0].is_item = len(part.parts) == 1
        is_plain = closer == ">"
        piece.fact = Fact(cell, end) if is_plain else Fact(*sorted([cell, (*path, names.last)]))

    def until(self, closer: str) -> Iterator[None]:
        while not self.skip(closer):
            if not self.skip(","):
                yield


_OPENERS = ("[", "<", "<!")
_CLOSERS = ("]", ">", "!>")
_FOLLOWERS = (*_CLOSERS, ",", ".", "&")


class Edit(NamedTuple):
    """The text from `start` up to `end` gives way to `text`."""

    start: int
    end: int
    text: str


def apply_edits(text: str, edits: Iterable[Edit], start: int = 0, end: int | None = None) -> str:
    """The text, or a stretch of it, after edits that are in order and do not overlap."""
    pieces = []
    for edit in edits:
        pieces += [text[start : edit.start], edit.text]
        start = edit.end
    return "".join([*pieces, text[start:end]])


class BodyEditor:
    """One change, for any number of definitions that have the same body."""

    def __init__(self, outline: SpannedBody, dropped: Set[Span], parents: Sequence[str]) -> None:
        self._removed: set[int] = set()
        self._replaced: dict[int, str] = {}
        self._appended: dict[int, str] = {}
        self._last = outline.root.last + 1
        lost = [piece for piece, name in outline.parents.items() if name not in parents]
        if new := " & ".join(name for name in parents if name not in outline.parents.values()):
            if lost:
                self._replaced[lost.pop(0).first] = new
            else:
                self._appended[list(outline.parents)[-1].first] = f" & {new}"
        self._dropped = {*dropped, *lost}
        self._cut(outline.root)

    def _cut(self, piece: Span) -> None:
        kept = [part for part in piece.parts if not part.is_gone(self._dropped)]
        for position, part in enumerate(piece.parts):
            if part in kept:
                self._cut(part)
            elif piece.kind is SpanKind.LIST:
                self._replaced[part.first] = "[ ]"
                self._removed.update(range(part.first + 1, part.last + 1))
            elif part.first < kept[-1].first:
                self._removed.update(range(part.first, piece.parts[position + 1].first))
            else:
                self._removed.update(range(piece.parts[position - 1].last + 1, part.last + 1))

    def edit(self, definition: Definition) -> Edit:
        tokens = tokens_of(definition)[: self._last + 1]
        text = definition.source.text
        starts = [definition.start + token.start() for token in tokens]
        ends = [definition.start + token.end() for token in tokens]
        gaps = [text[end:start] for end, start in zip(ends, starts[1:], strict=False)]
        lead = result = text[text.rfind("\n", 0, starts[0]) + 1 : starts[0]]
        # Lines inside a bracket move sideways as far as the bracket has.
        shifts = [0]
        kept = [number for number in range(len(tokens)) if number not in self._removed]
        for before, number in pairwise([0, *kept]):
            word = self._replaced.get(number) or text[starts[number] : ends[number]]
            gap = _joined(gaps[before:number], word in _FOLLOWERS)
            if "\n" in gap and shifts[-1]:
                gap = _shifted(gap, shifts[-1])
            result += gap
            if word in _OPENERS:
                shifts.append(_column(result, len(result)) - _column(text, starts[number]))
            elif word in _CLOSERS:
                shifts.pop()
            result += word + self._appended.get(number, "")
        return Edit(starts[0], ends[-1], result[len(lead) :])


def _joined(gaps: list[str], is_before_punctuation: bool) -> str:
    """The space between two tokens, from the spaces around those that stood between them."""
    remarks = "".join(gap for gap in gaps if gap.strip())
    if remarks or len(gaps) < 2:
        return remarks or "".join(gaps)
    return gaps[-1] if is_before_punctuation else gaps[0] or " "


def _shifted(gap: str, shift: int) -> str:
    lines, _, indent = gap.rpartition("\n")
    if indent.strip():
        return gap
    return f"{lines}\n{' ' * (len(indent.expandtabs()) + shift)}"


def _column(text: str, offset: int) -> int:
    return len(text[text.rfind("\n", 0, offset) + 1 : offset].expandtabs())
