"""PATR-II: words, path equations and templates (Shieber 1986)."""

from __future__ import annotations

from collections.abc import Iterator

from typeind.core import Lexicon, Path, Tag
from typeind.errors import InputError, LimitError, Place, Problem, Source, UsageError
from typeind.formats.options import ReadOptions
from typeind.formats.records import Record, Statement, Text, assemble
from typeind.formats.syntax import Node, branches, offset_of, parse, tokens

_DESCRIBED = {
    "NAME": "a name",
    "TAG": "a tag such as $1",
    "_WORD": "'Word NAME:'",
    "_LET": "'Let NAME be'",
    "_BE": "'be'",
}


def read_patr(source: Source, options: ReadOptions) -> Lexicon:
    """An entry for each `Word`, or for each of its senses.

    >>> text = "Let Noun be <cat> = n.  Word dog: Noun <agr num> = sg."
    >>> read_patr(Source("example", text), ReadOptions())
    <Lexicon of 1 entries>
    """
    if options.id_column is not None:
        raise UsageError("`id_column` is not for PATR-II, whose entries are named by their words")
    tree = parse("patr", source, _DESCRIBED)
    templates = _Templates(source, tree)
    records = []
    for word in (node for node in branches(tree) if node.data == "word"):
        spelling, *senses = branches(word)
        words, offset = _names(spelling), offset_of(spelling)
        try:
            records += [Record(" ".join(words), templates.expand(s), offset, words) for s in senses]
        except RecursionError:
            raise LimitError("templates or values nest too deeply", source.place(offset)) from None
    if not records:
        raise InputError("there is no entry such as 'Word dog: <cat> = n.'", source.place(0))
    skipped = len(tokens(tree))
    note = f"rules, lexical rules and parameters are left out: {skipped:,}"
    notes = [Problem(note, Place(source.name), "note")] if skipped else []
    return assemble(records, source.place, options, warnings=notes)


def _names(node: Node) -> Path:
    return tuple(token.strip('"') for token in tokens(node) if token.type == "NAME")


class _Templates:
    def __init__(self, source: Source, tree: Node) -> None:
        self._source = source
        self._bodies: dict[str, Node] = {}
        self._expanded: dict[str, list[Statement] | None] = {}
        for template in (node for node in branches(tree) if node.data == "template"):
            (name,) = _names(template)
            if name in self._bodies:
                raise self._error(f"the template '{name}' is defined twice", template)
            self._bodies[name] = branches(template)[0]

    def expand(self, body: Node, scope: str = "") -> list[Statement]:
        """`scope` keeps the tags of a template apart from those of its users."""
        statements: list[Statement] = []
        for part in branches(body):
            if part.data == "use":
                statements += self._use(part)
            elif part.data == "avm":
                statements += _value(part, (), scope)
            else:
                left, right = branches(part)
                statements += _value(right, _names(left), scope)
        return list(dict.fromkeys(statements))

    def _use(self, use: Node) -> list[Statement]:
        (name,) = _names(use)
        if name not in self._bodies:
            cause = f"no 'Let {name} be' defines this template; lexical rules are not applied"
            raise self._error(cause, use)
        if name not in self._expanded:
            self._expanded[name] = None
            self._expanded[name] = self.expand(self._bodies[name], name)
        if (statements := self._expanded[name]) is None:
            raise self._error(f"the template '{name}' contains itself", use)
        return statements

    def _error(self, cause: str, node: Node) -> InputError:
        return InputError(cause, self._source.place(offset_of(node)))


def _value(node: Node, path: Path, scope: str) -> Iterator[Statement]:
    if node.data == "atom":
        yield path, Text(_names(node)[0])
    elif node.data == "path":
        tag = Tag(repr(_names(node)))
        yield from ((path, tag), (_names(node), tag))
    elif node.data == "tagged":
        yield path, Tag(scope + tokens(node)[0])
        for avm in branches(node):
            yield from _value(avm, path, scope)
    else:
        yield path, None
        for pair in branches(node):
            yield from _value(branches(pair)[0], path + _names(pair), scope)
