"""Definitions that are being shortened, and the test of what they need not say."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto

from typeind.core import Definition, Fact, Grammar, Workspace, assume, holds
from typeind.tdl import Kind, Outline, Piece

_USUAL_ORTH = ("STEM", "ORTH")


class Role(Enum):
    TYPE = auto()
    ADDENDUM = auto()
    ENTRY = auto()
    INSTANCE = auto()
    """A rule, a root or a label."""


@dataclass(eq=False)
class Draft:
    """A type's definition or addendum, or all entries or rules of a file that have one body."""

    role: Role
    definitions: list[Definition]
    outline: Outline
    parents: list[str]
    given: Workspace
    """What holds without its own statements."""
    dropped: frozenset[Piece] = frozenset()

    @property
    def name(self) -> str:
        return self.definitions[0].name.lower()

    @property
    def file(self) -> str:
        return self.definitions[0].source.name

    @property
    def size(self) -> int:
        return len(self.parents) + self.outline.count(self.dropped)

    @property
    def facts(self) -> list[Fact[str]]:
        return self.outline.facts(self.dropped)

    def given_with(self, facts: Sequence[Fact[str]]) -> Workspace:
        workspace = self.given.copy()
        for fact in facts:
            assume(workspace, fact)
        return workspace

    def implied(self, inherited: Sequence[Fact[str]] = ()) -> frozenset[Piece]:
        """The claims that can go if `inherited` holds too, with those that have gone already.

        A claim is tested against what is given and the claims on shorter paths. So `noun` stays
        in `noun & [ CASE acc ]`, though a loader could infer it.
        """
        outline, workspace = self.outline, self.given_with(inherited)
        gone = set(self.dropped)
        for piece in outline.by_depth(self.dropped):
            if not piece.tag and not piece.is_fixed:
                if holds(workspace, outline.claims[piece]):
                    gone.add(piece)
                else:
                    assume(workspace, outline.claims[piece])
        for uses in outline.tag_uses(self.dropped):
            gone.update(self._needless_uses(uses, workspace))
        for piece in outline.claims:
            if piece.kind is Kind.LIST and not all(item.is_gone(gone) for item in piece.parts):
                gone.discard(piece)
        for piece in outline.claims:
            if piece.kind is Kind.LIST and piece not in gone:
                gone.difference_update(self._placeholders(piece))
        is_shorter = outline.count(gone) < outline.count(self.dropped)
        return frozenset(gone) if is_shorter else self.dropped

    def saved_by(self, inherited: Sequence[Fact[str]]) -> int:
        """The statements that could go only if a parent said these facts."""
        return self.outline.count(self.implied()) - self.outline.count(self.implied(inherited))

    def _needless_uses(self, uses: list[Piece], workspace: Workspace) -> list[Piece]:
        """One use of a tag is enough for the paths that share a node anyway."""
        paths = {use: self.outline.claims[use].path for use in uses}
        reached = {use: workspace.reach(path) for use, path in paths.items()}
        needed: dict[int | Piece, Piece] = {}
        for use, node in reached.items():
            needed.setdefault(use if node is None else workspace.find(node), use)
        first, *others = needed.values()
        for other in others:
            assume(workspace, Fact(paths[first], paths[other]))
        return [use for use in uses if not others or use not in needed.values()]

    def _placeholders(self, list_: Piece) -> Iterator[Piece]:
        """Nothing is won by writing `[ ]` for an item that says nothing."""
        top = self.given.system.hierarchy.top
        for term in (item.parts[0] for item in list_.parts):
            is_bare = term.is_item and not term.tag and not term.parts
            if is_bare and term.fact and term.fact.value == top:
                yield term


def drafts_of(grammar: Grammar) -> list[Draft]:
    """A draft of every definition, with nothing dropped yet."""
    return [*_type_drafts(grammar), *_instance_drafts(grammar)]


def _type_drafts(grammar: Grammar) -> Iterator[Draft]:
    system = grammar.system
    introduced: dict[str, set[str]] = {}
    for feature, name in system.introducers.items():
        introduced.setdefault(name, set()).add(feature)
    for name, parts in grammar.written.types.items():
        given = system.inherited(name)
        for part in parts:
            # What a type says of its own features defines their appropriate values.
            outline = Outline(
                part, grammar.settings, part.part.literals, introduced.get(name, set())
            )
            role = Role.TYPE if part is parts[0] else Role.ADDENDUM
            yield Draft(role, [part], outline, part.parents, given)
            if part is not parts[-1] and name not in introduced:
                given = given.copy()
                given.describe(*part.part)


def _instance_drafts(grammar: Grammar) -> Iterator[Draft]:
    written, settings = grammar.written, grammar.settings
    # The LKB looks for an entry's spelling in the entry's own text.
    orth = set(settings.orth[:1] if settings.orth else _USUAL_ORTH)
    groups = [(Role.INSTANCE, of_one_status) for of_one_status in written.instances.values()]
    for role, definitions in [(Role.ENTRY, written.entries), *groups]:
        by_body: dict[tuple[int, str], list[Definition]] = {}
        for definition in definitions.values():
            key = id(definition.description), definition.source.name
            by_body.setdefault(key, []).append(definition)
        for alike in by_body.values():
            outline = Outline(alike[0], settings, None, orth if role is Role.ENTRY else set())
            given = grammar.system.constraints[settings.top].copy()
            for parent in alike[0].parents:
                given.constrain(0, parent)
            yield Draft(role, alike, outline, alike[0].parents, given)
