"""Which words of a definition say what, so that single statements can be taken out of its text."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import combinations

from typeind.core import NAME, Definition, Fact, Path, Settings, feature_name
from typeind.tdl.statements import TDL_PIECES

_TOKEN = re.compile(rf'"+|<!|!>|\.\.\.|/\s*\w+|#?{NAME.pattern}|\S')


class Kind(Enum):
    CONJUNCTION = auto()
    AVM = auto()
    PAIR = auto()
    LIST = auto()
    WORD = auto()


@dataclass(eq=False, slots=True)
class Piece:
    """A stretch of tokens. One that has a `fact` is a claim: a value, a tag, or a list's end."""

    kind: Kind
    first: int
    last: int = 0
    parts: list[Piece] = field(default_factory=list)
    fact: Fact[str] | None = None
    tag: str = ""
    weight: int = 1
    """The statements that it counts as."""
    is_fixed: bool = False
    is_item: bool = False
    """It is all of a list's item, so without it `[ ]` must stand in its place."""

    def claims(self) -> Iterator[tuple[Piece, Fact[str]]]:
        """Inner ones first."""
        for part in self.parts:
            yield from part.claims()
        if self.fact:
            yield self, self.fact

    def is_gone(self, dropped: Set[Piece]) -> bool:
        return self in dropped if self.fact else all(part.is_gone(dropped) for part in self.parts)


def tokens_of(definition: Definition) -> list[re.Match[str]]:
    """The tokens of the body. Their offsets count from the start of the definition."""
    text = definition.source.text[definition.start : definition.end]
    return list(_TOKEN.finditer(TDL_PIECES.sub(_masked, text), len(definition.name)))


def _masked(piece: re.Match[str]) -> str:
    is_string = piece[0][0] in "\"'^" and not piece[0].startswith('"""')
    return ('"' if is_string else " ") * len(piece[0])


class Outline:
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
        self.root = reader.conjunction(()) if is_readable else Piece(Kind.CONJUNCTION, 0)
        self.parents = {
            part: words[part.first].lower()
            for part in self.root.parts
            if part.kind is Kind.WORD and NAME.fullmatch(words[part.first])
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

    def count(self, dropped: Set[Piece]) -> int:
        """The statements that are left, parents aside."""
        left = [piece for piece in self.claims if piece not in dropped]
        return sum(piece.weight for piece in left) - len({p.tag for p in left if p.tag})

    def tag_uses(self, dropped: Set[Piece]) -> list[list[Piece]]:
        """The uses of each tag that is free to go, shortest path first."""
        uses: dict[str, list[Piece]] = {}
        for piece in self.by_depth(dropped):
            if piece.tag and not piece.is_fixed:
                uses.setdefault(piece.tag, []).append(piece)
        return list(uses.values())

    def by_depth(self, dropped: Set[Piece]) -> list[Piece]:
        left = (piece for piece in self.claims if piece not in dropped)
        return sorted(left, key=lambda piece: len(self.claims[piece].path))

    def facts(self, dropped: Set[Piece] = frozenset()) -> list[Fact[str]]:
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

    def close(self, piece: Piece) -> Piece:
        piece.last = self.position - 1
        return piece

    def conjunction(self, path: Path) -> Piece:
        piece = Piece(Kind.CONJUNCTION, self.position)
        has_default = False
        while not piece.parts or self.skip("&") or self.word.startswith("/"):
            if self.word.startswith("/"):
                has_default = self.has_defaults = True
                self.take()
                default = self.term(path)
                # It says nothing hard, so it is no more than the path that leads to it.
                said = Fact(path, self.settings.top)
                piece.parts.append(Piece(Kind.WORD, default.first, default.last, [], said, "", 0))
            else:
                piece.parts.append(self.term(path))
        for claim, _ in piece.claims() if has_default else ():
            claim.is_fixed = True
        return self.close(piece)

    def term(self, path: Path) -> Piece:
        piece = Piece(Kind.WORD, self.position, fact=Fact(path, self.settings.top))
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

    def avm(self, piece: Piece, path: Path) -> None:
        piece.weight = 0
        for _ in self.until("]"):
            pair = Piece(Kind.PAIR, self.position)
            features = [self.take()]
            while self.skip("."):
                features.append(self.take())
            pair.parts = [self.conjunction((*path, *map(feature_name, features)))]
            piece.parts.append(self.close(pair))
            piece.kind, piece.fact = Kind.AVM, None

    def items(self, piece: Piece, path: Path, closer: str) -> None:
        names = self.settings
        piece.kind = Kind.LIST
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
