"""Changes to types and rules, each found at the definition that makes it.

A statement has changed if one definition makes it and the other's expansion does not entail it.
So subtypes do not repeat a change, and a statement that is only added in vain is none.
"""

from __future__ import annotations

from collections.abc import Container, Iterable, Iterator
from functools import cached_property

from typeind.comparison.findings import Change
from typeind.comparison.statements import Statement
from typeind.comparison.view import View
from typeind.core import Path, Structure, Workspace


class Constraint:
    """A type or rule. It takes over what is said by those supertypes that are not `compared`."""

    def __init__(
        self, view: View, own: list[Statement], workspace: Workspace, compared: Container[str]
    ) -> None:
        self.view, self._own, self._workspace = view, own, workspace
        self.said: dict[Statement, Statement] = {}
        """Each statement as it is written, by its translation."""
        waiting, opened = list(own), set()
        for said in waiting:
            if not said.is_parent or said.value in compared:
                self.said[view.translate(said)] = said
            elif said.value not in opened:
                opened.add(said.value)
                waiting += view.side.said_by(str(said.value))

    @cached_property
    def _expansion(self) -> Structure:
        side = self.view.side
        return side.with_common_features(side.grammar.system.unfold(self._workspace))

    @cached_property
    def _defaults(self) -> set[Statement]:
        """Those in force: a subtype's value for a path hides its supertypes'."""
        side = self.view.side
        above = sorted(
            side.hierarchy.ancestors[self._workspace.types[0]], key=side.hierarchy.rank.__getitem__
        )
        in_force: dict[tuple[Path, Path], set[Statement]] = {}
        for own in (*map(side.said_by, above), self._own):
            level: dict[tuple[Path, Path], set[Statement]] = {}
            for said in (said for said in own if said.persistence):
                key = said.path, said.value if isinstance(said.value, tuple) else ()
                level.setdefault(key, set()).add(self.view.translate(said))
            in_force |= level
        return set().union(*in_force.values())

    def entails(self, said: Statement) -> bool:
        if said.persistence:
            return said in self._defaults
        node = self._expansion.follow(said.path)
        if node is None:
            return False
        if isinstance(said.value, tuple):
            return node == self._expansion.follow(said.value)
        return said.value in self.view.supertypes(self._expansion.labels[node])

    def value_at(self, path: Path) -> str | None:
        node = self._expansion.follow(path)
        return None if node is None else str(self._expansion.labels[node])

    def beyond(self, other: Constraint) -> list[Statement]:
        """What this says and the other does not imply."""
        return [
            written
            for said, written in self.said.items()
            if said not in other.said and not other.entails(said)
        ]


def changes_between(a: Constraint, b: Constraint) -> tuple[Change, ...]:
    return tuple(dict.fromkeys(_changes(a, b)))


def _changes(a: Constraint, b: Constraint) -> Iterator[Change]:
    lost, gained = a.beyond(b), b.beyond(a)
    if any(said.is_parent for said in lost + gained):
        old, new = (_joined(said for said in own if said.is_parent) for own in (lost, gained))
        yield Change("parent", "", old, new)
    for said in sorted(lost + gained, key=lambda said: said.path):
        path = ".".join(said.path)
        if said.persistence:
            old, new = (
                _joined(s for s in own if s.persistence and s.path == said.path)
                for own in (lost, gained)
            )
            yield Change("default", path, old, new)
        elif isinstance(said.value, tuple):
            other = ".".join(said.value)
            yield Change("sharing", path, *((other, None) if said in lost else (None, other)))
        elif said.path:
            yield Change("value", path, a.value_at(said.path), b.value_at(said.path))


def _joined(statements: Iterable[Statement]) -> str | None:
    values = (
        (f"/{persistence} " if persistence else "")
        + (value if isinstance(value, str) else f"= {'.'.join(value)}")
        for _, value, persistence in statements
    )
    return " & ".join(values) or None
