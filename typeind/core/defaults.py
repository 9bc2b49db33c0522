"""Make defaults hard, as the LKB does for lexical entries.

This is YADU (Lascarides & Copestake 1999): a type's defaults are cut into atomic constraints;
those of more specific types are added first, as many as are consistent; and where that can be
done in several ways, the results are generalised.
"""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping

from typeind.core.description import Default, Description, Part, rewrite
from typeind.core.facts import Fact, unified
from typeind.core.forest import Forest
from typeind.core.labels import Label, Path
from typeind.core.structure import Structure, freeze
from typeind.core.unification import TypeSystem, Workspace, WorkspaceError
from typeind.errors import LimitError

_LEXICAL = "l"
_MOST_ATTEMPTS = 10_000
"""For one entry, by judgement: the ways to leave out conflicting defaults grow exponentially."""


class Defaults:
    def __init__(self, system: TypeSystem) -> None:
        self._system = system
        self._atoms: dict[str, list[Fact[str]] | None] = {}

    def are_consistent(self, type_: str) -> bool:
        """The LKB ignores a type's defaults if they contradict each other or its hard part."""
        return self._atoms_of_type(type_) is not None

    @staticmethod
    def conflict(hard: Workspace, part: Part) -> WorkspaceError | None:
        """Why the defaults of an entry or a rule do not fit its hard part, if they do not."""
        try:
            hard.copy().describe(_default_part(part.description), part.literals)
        except WorkspaceError as error:
            return error
        return None

    def resolve(self, workspace: Workspace, own: Part | None) -> Structure:
        """Unfold an entry with the defaults of its types and, before those, its `own`."""
        system, hierarchy = self._system, self._system.hierarchy
        levels = [self._cut(workspace, [own]) or []] if own else []
        waiting = set(hierarchy.ancestors[workspace.types[0]] & system.with_defaults)
        open_atoms = {t: _consistent(workspace, self._atoms_of_type(t) or []) for t in waiting}
        waiting = {type_ for type_ in waiting if open_atoms[type_]}
        while waiting:
            nearest = hierarchy.most_specific(waiting)
            levels.append(list(dict.fromkeys(a for t in nearest for a in open_atoms[t])))
            waiting.difference_update(nearest)
        results, search = [workspace], _Search()
        for atoms in levels:
            results = [best for result in results for best in search.add_most(result, atoms)]
        return self._generalise([system.unfold(result) for result in results])

    def _atoms_of_type(self, type_: str) -> list[Fact[str]] | None:
        if type_ not in self._atoms:
            system = self._system
            self._atoms[type_] = self._cut(system.constraints[type_], system.parts[type_])
        return self._atoms[type_]

    def _cut(self, hard: Workspace, parts: Iterable[Part]) -> list[Fact[str]] | None:
        """What the parts' defaults add to the hard structure, or None if they do not fit it."""
        soft = hard.copy()
        try:
            for description, literals in parts:
                soft.describe(_default_part(description), literals)
        except WorkspaceError:
            return None
        before, after = self._system.unfold(hard), self._system.unfold(soft)
        atoms: list[Fact[str]] = []
        routes: dict[int, dict[int | Path, Path]] = {}
        stack: list[tuple[int, int | None, Path]] = [(0, 0, ())]
        while stack:
            node, old, path = stack.pop()
            known = routes.setdefault(node, {})
            identity = path if old is None else old
            if identity in known:
                continue
            atoms += [Fact(path, other) for other in known.values()]
            known[identity] = path
            if old is None or before.labels[old] != after.labels[node]:
                atoms.append(Fact(path, str(after.labels[node])))
            old_arcs = {} if old is None else dict(before.arcs[old])
            stack += [(value, old_arcs.get(f), (*path, f)) for f, value in after.arcs[node]]
        return atoms

    def _generalise(self, structures: list[Structure]) -> Structure:
        if len(structures) == 1:
            return structures[0]
        forest = Forest(structures)
        common = forest.generalise(forest.roots)
        labels: list[Label] = [
            self._system.hierarchy.join(str(forest.labels[node]) for node in group)
            for group in common.originals
        ]
        return freeze(labels, common.arcs)[0]


class _Search:
    """Finds the ways to leave out conflicting defaults, as Reiter (1987) finds diagnoses."""

    def __init__(self) -> None:
        self._attempts = 0

    def add_most(self, workspace: Workspace, atoms: list[Fact[str]]) -> Iterator[Workspace]:
        """The result of adding each maximal consistent subset of the atoms."""
        if result := unified(workspace, atoms):
            yield result
            return
        usable = _consistent(workspace, atoms)
        # Atoms go by position. Omissions grow an atom at a time, so a success is always minimal.
        conflicts: list[frozenset[int]] = []
        successes: list[frozenset[int]] = []
        omissions: list[frozenset[int]] = [frozenset()]
        while omissions:
            wider: dict[frozenset[int], None] = {}
            smaller = successes.copy()
            for omitted in omissions:
                conflict = next(filter(omitted.isdisjoint, conflicts), None)
                if conflict is None:
                    if any(map(omitted.issuperset, smaller)):
                        continue
                    chosen = {n: atom for n, atom in enumerate(usable) if n not in omitted}
                    if result := unified(workspace, chosen.values()):
                        successes.append(omitted)
                        yield result
                        continue
                    conflicts.append(conflict := _conflict(workspace, chosen))
                wider.update(dict.fromkeys(omitted | {position} for position in conflict))
                if self._attempts + len(wider) > _MOST_ATTEMPTS:
                    raise LimitError(
                        f"too many defaults conflict in '{workspace.types[0]}'; "
                        "state the values on which its supertypes disagree"
                    )
            self._attempts += len(wider)
            omissions = list(wider)


def _consistent(workspace: Workspace, atoms: list[Fact[str]]) -> list[Fact[str]]:
    """The atoms that can each be added."""
    if unified(workspace, atoms):
        return atoms
    return [atom for atom in atoms if unified(workspace, [atom])]


def _default_part(description: Description) -> Description:
    """Only the lexical defaults. As in the LKB, a tag does not tie them to the hard part."""
    return rewrite(
        description,
        lambda term: (
            term.description if isinstance(term, Default) and term.persistence == _LEXICAL else []
        ),
    )


def _conflict(workspace: Workspace, atoms: Mapping[int, Fact[str]]) -> frozenset[int]:
    """A minimal subset of some inconsistent atoms that cannot be added, by their keys."""
    keys = list(atoms)
    needed: list[int] = []

    def fails_with_first(count: int) -> bool:
        return not unified(workspace, [atoms[key] for key in needed + keys[:count]])

    while count := bisect_left(range(len(keys)), True, key=fails_with_first):
        needed.append(keys[count - 1])
        del keys[count - 1 :]
    return frozenset(needed)
