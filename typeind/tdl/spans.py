"""Which words of a definition say what, so that single statements can be taken out of its text.

The parser makes a tree of spans. A span that states a fact is a *claim*: a value, a tag, or the end
of a list. `editing.py` removes claims.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Sequence, Set
from dataclasses import dataclass
from enum import Enum, auto
from functools import cache
from itertools import combinations
from typing import Any

from typeind.core import Definition, Fact, Path, Settings, feature_name, is_pattern
from typeind.tdl.driver import BodyBuilder, Children, LarkDriver
from typeind.tdl.scanner import TDL_SCANNER, aligned


class SpanKind(Enum):
    CONJUNCTION = auto()
    AVM = auto()
    PAIR = auto()
    LIST = auto()
    DEFAULT = auto()
    TYPE = auto()
    TAG = auto()
    STRING = auto()
    EMPTY = auto()
    """`[ ]`"""


@dataclass(eq=False, slots=True)
class Span:
    """The tokens of a body from number `first` to number `last`."""

    kind: SpanKind
    first: int
    last: int
    parts: list[Span]
    text: str = ""
    """A type's name, a pair's dotted path, or how a list ends: `>`, `...`, `.` or `!>`."""
    tag: str = ""
    weight: int = 1
    """The statements that it counts as."""
    fact: Fact[str] | None = None
    is_fixed: bool = False
    """It must not be removed."""
    is_item: bool = False
    """It is all of a list's item, so without it `[ ]` must stand in its place."""

    def is_gone(self, dropped: Set[Span]) -> bool:
        return self in dropped if self.fact else all(part.is_gone(dropped) for part in self.parts)


def tokens_of(definition: Definition) -> list[re.Match[str]]:
    """The tokens of the body. Their offsets count from the start of the definition."""
    text = aligned(definition.text, TDL_SCANNER, '"')
    after_operator = text.index(":", len(definition.name)) + 2
    return list(_words().finditer(text, after_operator))


def end_of(definition: Definition) -> int:
    """Just after its full stop. Its own `end` lies past the comments that follow."""
    text = definition.text
    if ";" in text or "#|" in text:
        text = aligned(text, TDL_SCANNER)
    return definition.start + len(text.rstrip())


class SpannedBody:
    """The spans of a body that is known to parse.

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
        self.root = _parse(definition)
        self.list_ends = settings.items, settings.last
        finder = _ClaimFinder(settings, literals)
        finder.conjunction(self.root, ())
        self.claims = {span: span.fact for span in finder.found if span.fact and span.fact.path}
        """Inner ones first."""
        self.parents = {part: part.text for part in self.root.parts if part.kind is SpanKind.TYPE}
        self.is_fixed = not self.root.parts or any(part.is_fixed for part in self.root.parts)
        uses = Counter(span.tag for span in self.claims if span.tag)
        for span, fact in self.claims.items():
            is_loose_tag = bool(span.tag) and (finder.has_defaults or uses[span.tag] == 1)
            span.is_fixed |= is_loose_tag or fact.path[0] in fixed_features
        fixed_tags = {span.tag for span in self.claims if span.is_fixed and span.tag}
        for span in self.claims if fixed_tags else ():
            span.is_fixed |= span.tag in fixed_tags

    def count(self, dropped: Set[Span]) -> int:
        """The statements that are left, parents aside."""
        left = [span for span in self.claims if span not in dropped]
        return sum(span.weight for span in left) - len({p.tag for p in left if p.tag})

    def tag_uses(self, dropped: Set[Span]) -> list[list[Span]]:
        """The uses of each tag that is free to go, shortest path first."""
        uses: dict[str, list[Span]] = {}
        for span in self.by_depth(dropped):
            if span.tag and not span.is_fixed:
                uses.setdefault(span.tag, []).append(span)
        return list(uses.values())

    def by_depth(self, dropped: Set[Span]) -> list[Span]:
        left = (span for span in self.claims if span not in dropped)
        return sorted(left, key=lambda span: len(self.claims[span].path))

    def facts(self, dropped: Set[Span] = frozenset()) -> list[Fact[str]]:
        """What the claims say that are left and free to go, in the order of the text."""
        found = []
        paths: dict[str, list[Path]] = {}
        for span, fact in self.claims.items():
            if span not in dropped and not span.is_fixed:
                if span.tag:
                    paths.setdefault(span.tag, []).append(fact.path)
                else:
                    found.append(fact)
        found += [Fact(*pair) for same in paths.values() for pair in combinations(sorted(same), 2)]
        return list(dict.fromkeys(found))


@dataclass(slots=True)
class _NumberedToken:
    type: str
    text: str
    number: int


@cache
def _driver() -> LarkDriver:
    return LarkDriver("tdl.lark", _SpanBuilder())


@cache
def _words() -> re.Pattern[str]:
    """The parser's words, but a string has its full length."""
    return re.compile(f'"+|{_driver().lexer.words.pattern}')


def _parse(definition: Definition) -> Span:
    words = ['""' if token[0][0] == '"' else token[0] for token in tokens_of(definition)]
    # The loader takes a docstring in plain quotes out of the strings; such a body is left be.
    if words.count('""') != len(definition.strings):
        words = ["."]
    lexer = _driver().lexer
    root: Span = _driver().parse(
        [_NumberedToken(lexer[word].type, word, number) for number, word in enumerate(words)]
    )
    return root


class _SpanBuilder(BodyBuilder):
    """Makes spans, with a method for each rule of the `.lark` files."""

    with_status = with_comma = BodyBuilder.same

    def nothing(self, _: Children) -> Span:
        return Span(SpanKind.CONJUNCTION, 0, 0, [])

    def first_term(self, children: Children) -> Span:
        return Span(SpanKind.CONJUNCTION, children[0].first, children[0].last, children)

    def conjoin(self, children: Children) -> Any:
        children[0].parts.append(children[-1])
        children[0].last = children[-1].last
        return children[0]

    def default(self, children: Children) -> Span:
        slash, term = children[-2:]
        return self.first_term([Span(SpanKind.DEFAULT, slash.number, term.last, [term], weight=0)])

    def conjoin_default(self, children: Children) -> Any:
        return self.conjoin([children[0], *self.default(children).parts])

    def name(self, children: Children) -> Span:
        (token,) = children
        return Span(SpanKind.TYPE, token.number, token.number, [], token.text.lower())

    def tag(self, children: Children) -> Span:
        (token,) = children
        return Span(SpanKind.TAG, token.number, token.number, [], tag=token.text.lower())

    def string(self, children: Children) -> Span:
        return Span(SpanKind.STRING, children[0].number, children[0].number, [])

    def empty_avm(self, children: Children) -> Span:
        return Span(SpanKind.EMPTY, children[0].number, children[1].number, [], weight=0)

    def inside(self, children: Children) -> Span:
        return Span(SpanKind.AVM, children[0].number, children[-1].number, children[1])

    trailing_comma = inside

    def path(self, children: Children) -> _NumberedToken:
        head, _, feature = children
        return _NumberedToken(head.type, f"{head.text}.{feature.text}", head.number)

    def first_pair(self, children: Children) -> list[Span]:
        path, value = children
        return [Span(SpanKind.PAIR, path.number, value.last, [value], path.text)]

    def closed_list(self, children: Children) -> Span:
        return self._list(children, children[-1].text)

    empty_list = diff_list = closed_list

    def open_list(self, children: Children) -> Span:
        return self._list(children, "...")

    any_list = open_list

    def dotted_list(self, children: Children) -> Span:
        children[1].append(children[3])
        return self._list(children, ".")

    def _list(self, children: Children, ending: str) -> Span:
        items = children[1] if isinstance(children[1], list) else []
        for item in items:
            item.parts[0].is_item = len(item.parts) == 1
        first, last = children[0].number, children[-1].number
        return Span(SpanKind.LIST, first, last, items, ending, weight=int(ending != "."))


class _ClaimFinder:
    """Goes down from the root, where the paths are known, and gives each claim its fact."""

    def __init__(self, settings: Settings, literals: Sequence[str] | None) -> None:
        self.settings = settings
        self.literals = iter(literals or ())
        self.found: list[Span] = []
        self.has_defaults = False

    def conjunction(self, span: Span, path: Path) -> None:
        before, has_default = len(self.found), False
        for term in span.parts:
            self.term(term, path)
            has_default |= term.kind is SpanKind.DEFAULT
        for claim in self.found[before:] if has_default else ():
            claim.is_fixed = True

    def term(self, span: Span, path: Path) -> None:
        kind = span.kind
        if kind is SpanKind.AVM:
            for pair in span.parts:
                self.conjunction(pair.parts[0], (*path, *feature_name(pair.text).split(".")))
            return
        fact = Fact(path, span.text if kind is SpanKind.TYPE else self.settings.top)
        if kind is SpanKind.LIST:
            fact = self.list_end(span, path)
        elif kind is SpanKind.STRING:
            literal = next(self.literals, None)
            if literal is None or is_pattern(literal):
                span.is_fixed = True
            else:
                fact = Fact(path, literal)
        elif kind is SpanKind.DEFAULT:
            # It says nothing hard, so only its strings are passed, and it claims just its path.
            before, self.has_defaults = len(self.found), True
            self.term(span.parts.pop(), path)
            del self.found[before:]
        span.fact = fact
        self.found.append(span)

    def list_end(self, span: Span, path: Path) -> Fact[str]:
        """Visits the items, and returns what the list says of its last cell."""
        names = self.settings
        cell = (*path, names.items) if span.text == "!>" else path
        for item in span.parts[:-1] if span.text == "." else span.parts:
            self.conjunction(item, (*cell, names.first))
            cell = (*cell, names.rest)
        if span.text == ".":
            self.conjunction(span.parts[-1], cell)
        if span.text == "!>":
            return Fact(*sorted([cell, (*path, names.last)]))
        return Fact(cell, {">": names.null, "...": names.list, ".": names.top}[span.text])
