"""Keep rules from filling the lists that an entry does not mention.

To state `MOD < >` would add to the input. The type `no-items` adds no value: it only rules out that
the list has a first item.
"""

from __future__ import annotations

from typeind.core import Part, Path, nest
from typeind.induction.editing import DraftEditor
from typeind.induction.types.draft import LEXICAL_TOP
from typeind.induction.types_file import BUILT_IN

_REMARK = "Of a list that the input does not mention. It may be empty, but cannot have items."


class ListCloser:
    def __init__(self, editor: DraftEditor) -> None:
        self._editor, self._draft = editor, editor.draft
        self._no_items = ""

    def close(self, path: Path, roots: list[int]) -> list[int]:
        """Close the list of these entries, on the highest types. Returns those that stay open."""
        draft, owners = self._draft, self._draft.packed.forest.owners
        self._widen(path, roots)
        verdicts = {root: self._may_state(root, path) for root in roots}
        if shapes := {owners[root] for root, may in verdicts.items() if may}:
            closed = nest(path, [self._type()])
            stating: set[str] = set()
            for type_ in filter(draft.shapes.get, draft.parents):
                if shapes.issuperset(draft.shapes[type_]) and self._lacks(type_, stating):
                    stating.add(type_)
                    self._editor.extend(type_, closed)
            for shape in (own for own in shapes if self._lacks(draft.homes[own], stating)):
                draft.entries[shape] = draft.entries[shape] + closed
        return [root for root, may in verdicts.items() if may is None]

    def _lacks(self, type_: str, stating: set[str]) -> bool:
        return stating.isdisjoint(self._draft.hierarchy.ancestors[type_])

    def _widen(self, path: Path, roots: list[int]) -> None:
        """Introduce the list higher up, if to mention it would force an entry into a subtype."""
        draft, feature, lexical = self._draft, path[-1], self._draft.signature.lexical_features
        if roots and path[0] in lexical and draft.introducers[path[0]] != LEXICAL_TOP:
            self._editor.extend(LEXICAL_TOP, self._editor.raised(path[:1], {}))
            draft.introducers[path[0]] = LEXICAL_TOP
        if feature in lexical:
            return
        old, ancestors = draft.introducers[feature], draft.hierarchy.ancestors
        sorts = {self._sort_at(root, path) for root in roots} & (ancestors[old] - {old})
        if not sorts or any(map(draft.signature.is_value, ancestors[old])):
            return
        new = draft.introducers[feature] = min(sorts, key=draft.hierarchy.rank.__getitem__)
        moved = [t for t in draft.description(old) if isinstance(t, tuple) and t[0] == feature]
        self._editor.extend(new, [*moved])
        draft.parts[old] = [Part([t for t in draft.description(old) if t not in moved])]
        if not draft.description(old) and old not in self._editor.named_types():
            for type_ in [type_ for type_, parents in draft.parents.items() if parents == [old]]:
                draft.parents[type_] = draft.parents[old]

    def _sort_at(self, root: int, path: Path) -> str:
        """That of the entry's node which would have the path's last feature."""
        draft = self._draft
        nodes = draft.packed.forest.follow([root], path[:-1])
        own = draft.signature.node_types[nodes[0]] if nodes else draft.hierarchy.top
        above = draft.hierarchy.ancestors[draft.introducers[path[-1]]] - {draft.hierarchy.top}
        return (
            min(above, key=draft.hierarchy.rank.__getitem__) if own == draft.hierarchy.top else own
        )

    def _may_state(self, root: int, path: Path) -> bool | None:
        """False if its sorts rule the list out; None if to state the list would narrow them."""
        draft, subsumes = self._draft, self._draft.hierarchy.subsumes
        for depth, feature in enumerate(path, 1):
            needed, own = draft.introducers[feature], self._sort_at(root, path[:depth])
            if feature not in draft.signature.lexical_features and not subsumes(needed, own):
                return None if subsumes(own, needed) else False
        return True

    def _type(self) -> str:
        editor, settings = self._editor, self._editor.settings
        if not self._no_items:
            heading, editor.heading = editor.heading, BUILT_IN
            self._no_items = editor.new_type("no-items", [settings.list], remark=_REMARK)
            editor.heading = heading
            self._draft.parents[settings.null] = [self._no_items]
        return self._no_items
