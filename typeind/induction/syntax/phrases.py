"""The types of phrases, over the induced signature. They leave word order to the rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from typeind.core import ARGS, Description, Path, Tag, nest
from typeind.induction.editing import DraftEditor
from typeind.induction.syntax.geometry import (
    ARGUMENTS,
    COMPLEMENTS,
    MODIFIES,
    SPECIFIER,
    SUBJECT,
    SignGeometry,
)
from typeind.induction.types.draft import LEXICAL_TOP
from typeind.induction.types_file import GEOMETRY
from typeind.tdl import DELETED_DAUGHTERS

*_, HEAD_DTR, NON_HEAD_DTR = DELETED_DAUGHTERS
KINDS = {SUBJECT: "subject", SPECIFIER: "specifier", COMPLEMENTS: "complement"}
KINDS[MODIFIES] = "modifier"
ORDINALS = ("", "second-", "third-", "fourth-", "fifth-", "sixth-")
"""For the names of complements; by judgement, more than any verb has."""


class PhraseTypes:
    def __init__(self, editor: DraftEditor, geometry: SignGeometry, also: Iterable[Path]) -> None:
        """A phrase has its head's value at the paths `also`, besides what lists ask about."""
        self._editor, self._geometry = editor, geometry
        self._lists = editor.settings.lists
        selected = geometry.selected or ()
        asked = set(selected[:1]) or geometry.selected_features()
        asked |= {path[0] for path in (*geometry.valence.values(), *also)}
        introducers, hierarchy = editor.draft.introducers, editor.draft.hierarchy
        lexical = editor.draft.signature.lexical_features
        self._of_signs = [
            feature
            for feature in geometry.features_at(())
            if feature in asked
            if feature in lexical or hierarchy.subsumes(introducers[feature], LEXICAL_TOP)
        ]
        self._types: dict[tuple[str, int], str] = {}
        self._add_phrases()

    def _add_phrases(self) -> None:
        editor, draft = self._editor, self._editor.draft
        editor.heading = GEOMETRY
        lexical = draft.signature.lexical_features
        raised = editor.raised([f for f in (*self._of_signs, ARGS) if f in lexical], {})
        above = draft.parents[LEXICAL_TOP]
        if above == [editor.settings.top]:
            self.sign = editor.new_type("sign", above, raised)
        elif raised or above[1:]:
            self.sign = editor.new_type("word-or-phrase", above, raised)
        else:
            (self.sign,) = above
        editor.heading = "Phrases"
        listed: Description = []
        if ARGS not in draft.introducers:
            listed = [(editor.new_feature(ARGS), [editor.settings.list])]
        self.phrase = editor.new_type("phrase", [self.sign], listed, or_else="-sign")
        self.head, self.other = map(editor.new_feature, (HEAD_DTR, NON_HEAD_DTR))
        daughter = self.phrase if self._geometry.realises else self.sign
        shared = self._shared(self._beside_valence(()))
        other: Description = [daughter, *self.saturated([COMPLEMENTS])]
        self._headed = editor.new_type(
            "headed-phrase",
            [self.phrase],
            [*shared, (self.head, [daughter, *shared]), (self.other, other)],
            "A phrase is like its head daughter in all but its valence.",
        )

    def of_kind(self, role: str, skipped: int = 0) -> str:
        """The type of phrase whose other daughter plays this role, after `skipped` that wait."""
        if (role, skipped) not in self._types:
            name = f"head-{ORDINALS[skipped]}{KINDS[role]}-phrase"
            own = self._description(role, skipped)
            self._types[role, skipped] = self._editor.new_type(name, [self._headed], own)
        return self._types[role, skipped]

    def _list_for(self, role: str) -> str:
        return ARGUMENTS if self._geometry.has_one_list and role != MODIFIES else role

    def _before(self, role: str, skipped: int) -> list[Description]:
        """The items that stand on a list before the one that a rule takes."""
        tags = ["subject"] * (self._geometry.has_one_list and role == COMPLEMENTS)
        tags += [ordinal.rstrip("-") or "first" for ordinal in ORDINALS[:skipped]]
        return [[Tag(tag)] for tag in tags]

    def wanting(self, role: str, skipped: int, item: Description | None) -> Description:
        """A sign whose list has this item at that place; with None, whose list ends there."""
        unsaid: list[Description] = [[] for _ in self._before(role, skipped)]
        rest: Description = self.closed([]) if item is None else [(self._lists.first, item)]
        return nest(self._geometry.paths[self._list_for(role)], self._lists.chain(unsaid, rest))

    def _description(self, role: str, skipped: int) -> Description:
        used = self._list_for(role)
        kept = self._shared(path for own, path in self._geometry.valence.items() if own != used)
        item, sign = self._item_and_sign(self._geometry.paths[used][-1].lower())
        path = self._geometry.paths[used]
        if role == MODIFIES:
            modifier = nest(path, self.closed([item]))
            return [*kept, *self._of_daughter(self.head, [*sign, *kept]), (self.other, modifier)]
        before = self._before(role, skipped)
        rest: Description = [Tag("rest")]
        mother = nest(path, self._lists.chain(before, rest))
        head = nest(path, self._lists.chain([*before, item], rest))
        return [*kept, *mother, (self.head, [*kept, *head]), *self._of_daughter(self.other, sign)]

    @staticmethod
    def _of_daughter(daughter: str, description: Description) -> Description:
        return [(daughter, description)] if description else []

    def realisations(self) -> Iterator[tuple[str, Description]]:
        """The rules that put a word's arguments on its valence lists."""
        shared = self._shared([*self._beside_valence(()), *self._geometry.valence.values()])
        remark = "A word whose arguments stand on its valence lists."
        word: Description = [*shared, (ARGS, self.closed([[LEXICAL_TOP, *shared]]))]
        type_ = self._editor.new_type("word-phrase", [self.phrase], word, remark)
        for name, specifiers in (("specifier-and-complements", 1), ("complements", 0)):
            if self._geometry.may_realise(specifiers):
                arguments, valence = self._geometry.realisation(specifiers, self._lists)
                yield f"{name}-rule", [type_, *valence, (ARGS, self.closed([arguments]))]

    def saturated(self, roles: Iterable[str]) -> Description:
        paths = (self._geometry.valence[role] for role in roles if role in self._geometry.valence)
        return [term for path in paths for term in nest(path, self.closed([]))]

    def closed(self, items: list[Description]) -> Description:
        return self._lists.chain(items, [self._lists.null])

    def _item_and_sign(self, list_name: str) -> tuple[Description, Description]:
        """What makes an item of a list and a daughter the same.

        A whole word cannot be the item, since no type is both a lexical type and, say, `np`.
        """
        if selected := self._geometry.selected:
            tag = Tag.numbered(selected[-1])
            return [tag], nest(selected, [tag])
        asked = self._geometry.selected_features()
        own: Description = [
            (f, [Tag(f"{list_name}-{f.lower()}")]) for f in self._of_signs if f in asked
        ]
        return own, own

    def _beside_valence(self, path: Path) -> Iterator[Path]:
        """The shortest paths below `path` that lead to no valence list."""
        draft, depth = self._editor.draft, len(path)
        onward = {own[depth] for own in self._geometry.valence.values() if own[:depth] == path}
        for feature in self._geometry.features_at(path) if path else self._of_signs:
            longer = (*path, feature)
            if feature in onward:
                if longer not in self._geometry.valence.values():
                    yield from self._beside_valence(longer)
            elif not path or any(
                draft.hierarchy.subsumes(draft.introducers[feature], draft.introducers[other])
                for other in onward
            ):
                yield longer

    @staticmethod
    def _shared(paths: Iterable[Sequence[str]]) -> Description:
        return [t for path in paths for t in nest(tuple(path), [Tag.numbered(".".join(path))])]
