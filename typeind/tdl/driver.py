"""Run the parser that Lark compiles from the `.lark` files, with any builder of results."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from lark import Lark, Token
from lark.exceptions import UnexpectedInput

# Lark hands each callback the tokens and results of a rule's right-hand side.
Children = list[Any]

_END = Token("$END", "")


class BodyBuilder:
    """The rules that only pass on or collect what others have made."""

    def same(self, children: Children) -> Any:
        return children[0]

    def first_pair(self, children: Children) -> list[Any]:
        raise NotImplementedError

    def next_pair(self, children: Children) -> Any:
        children[0] += self.first_pair(children[2:])
        return children[0]

    def first_item(self, children: Children) -> Children:
        return children

    def next_item(self, children: Children) -> Any:
        children[0].append(children[2])
        return children[0]


class _Lexer(dict[str, Token]):
    """One token for each distinct word. Making tokens is most of the cost of Lark's own lexer."""

    def __init__(self, lark: Lark) -> None:
        terminals = sorted(
            (terminal for terminal in lark.terminals if terminal.name not in lark.ignore_tokens),
            key=lambda terminal: (-terminal.priority, -terminal.pattern.max_width),
        )
        patterns = {terminal.name: terminal.pattern.to_regexp() for terminal in terminals}
        self.words = re.compile(rf"(?=\S)(?:{'|'.join(patterns.values())}|.)")
        self.kinds = re.compile("|".join(f"(?P<{name}>{p})" for name, p in patterns.items()))

    def __missing__(self, word: str) -> Token:
        kind = self.kinds.fullmatch(word)
        token = self[word] = Token(kind.lastgroup or "" if kind else "", word)
        return token


@cache
def _lark(notation: str) -> Lark:
    texts = (Path(__file__).with_name(n).read_text("utf-8") for n in ("core.lark", notation))
    return Lark("".join(texts), parser="lalr", lexer="basic", keep_all_tokens=True)


class _Reduction(NamedTuple):
    size: int
    build: Callable[[Children], Any] | None
    """None if the rule only passes its one child on."""
    symbol: str


class LarkDriver:
    """Runs the tables that Lark has compiled, and calls the builder's method for each rule found.

    Lark would compile them anew for each transformer, and its own loop takes twice as long.
    No rule may be empty.
    """

    def __init__(self, notation: str, builder: BodyBuilder) -> None:
        self.lark = _lark(notation)
        self.lexer = _Lexer(self.lark)
        tables = self.lark.parse_interactive().parser_state.parse_conf
        self._start, self._end = tables.start_state, tables.end_state
        reductions = {}
        for rule in self.lark.rules:
            method = getattr(builder, str(rule.alias))
            is_idle = method == builder.same and len(rule.expansion) == 1
            symbol = str(rule.origin.name)
            reductions[rule] = _Reduction(len(rule.expansion), None if is_idle else method, symbol)
        self._actions: dict[int, dict[str, Any]] = {
            state: {str(symbol): reductions.get(to, to) for symbol, (_, to) in own.items()}
            for state, own in tables.states.items()
        }
        """For each state and symbol, the next state or a reduction."""

    def parse(self, tokens: Iterable[Any]) -> Any:
        """What the builder makes of the tokens, of which only the `type` is looked at."""
        actions, end = self._actions, self._end
        states: list[dict[str, Any]] = [actions[self._start]]
        values: Children = []
        for token in (*tokens, _END):
            kind = token.type
            action = states[-1].get(kind)
            while type(action) is _Reduction:
                size, build, symbol = action
                del states[-size:]
                if build:
                    values[-size:] = [build(values[-size:])]
                if (state := states[-1][symbol]) == end:
                    return values[0]
                states.append(actions[state])
                action = states[-1].get(kind)
            if action is None:
                break
            states.append(actions[action])
            values.append(token)
        raise UnexpectedInput
