"""Add to a draft the types that rules need, and write the rules."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import count
from textwrap import wrap

from typeind.core import (
    Affix,
    Description,
    Hierarchy,
    Part,
    Writer,
    coding_line,
    comment,
    conjuncts,
    feature_name,
    is_unnamed,
    parents_first,
    reached,
    terms_of,
    with_slots,
)
from typeind.induction.types.draft import LEXICAL_TOP, Draft
from typeind.induction.types_file import BUILT_IN
from typeind.tdl import BUILT_IN_TYPES, ROOT, Namespace, is_legal, legalise

COMMENT_WIDTH = 96
OF_VALUE = "-form"
"""What is added to the name of a value if that is taken."""


class DraftEditor:
    """Types and features go by the names that it returns, which no other has."""

    def __init__(self, draft: Draft) -> None:
        self.draft = draft
        self.settings = draft.signature.settings
        self.heading = ""
        """The section of the file into which new types go."""
        spelling = draft.signature.spelling
        taken = (*draft.parents, *spelling.atoms.values(), *BUILT_IN_TYPES)
        self._types = Namespace([*taken, *draft.given_names.values(), *draft.kept_names.values()])
        self._features = Namespace(spelling.features.values())
        # The LKB would take an entry of the root's name for the root.
        ids = [
            Namespace(spelling.ids).claim_like(i) if i.lower() == ROOT else i for i in spelling.ids
        ]
        draft.signature.spelling = replace(spelling, ids=ids)

    def atom(self, value: str) -> str:
        """The type of one of the lexicon's atoms."""
        return self.draft.signature.spelling.atoms[value].lower()

    def new_feature(self, name: str) -> str:
        free = map(feature_name, filter(self._features.claim, names_like(name)))
        # A feature of the input that was respelled is still known by its old name.
        feature = next(own for own in free if own not in self.draft.signature.spelling.features)
        self.draft.signature.spelling.features[feature] = feature
        return feature

    def new_type(
        self,
        name: str,
        parents: Sequence[str] = (),
        description: Description | None = None,
        remark: str = "",
        or_else: str = "",
    ) -> str:
        """`or_else` is added to the name if that is taken."""
        type_ = next(filter(self._types.claim, names_like(name.lower(), or_else)))
        self.define(type_, parents or [self.settings.top], description, remark)
        return type_

    def define(
        self,
        type_: str,
        parents: Sequence[str],
        description: Description | None = None,
        remark: str = "",
    ) -> None:
        """Give a new or an old type this definition, in the current section."""
        draft = self.draft
        draft.parents[type_], draft.parts[type_] = list(parents), [Part(description or [])]
        draft.for_rules[type_] = self.heading
        if remark:
            draft.remarks[type_] = wrap(remark, COMMENT_WIDTH)
        for term in description or ():
            if isinstance(term, tuple):
                draft.introducers.setdefault(term[0], type_)

    def extend(self, type_: str, description: Description) -> None:
        """Let a type say this too."""
        draft = self.draft
        literals = [text for part in draft.parts.get(type_, ()) for text in part.literals]
        draft.parts[type_] = [Part([*draft.description(type_), *description], literals)]

    def disjunctions(
        self, sort: str, sets: Mapping[frozenset[str], str]
    ) -> dict[frozenset[str], str]:
        """A type for each of these sets of a sort's atoms, under its proposed name."""
        atoms = [type_ for type_, parents in self.draft.parents.items() if parents == [sort]]
        types = {frozenset(atoms): sort}

        def parents_of(own: frozenset[str]) -> list[str]:
            above = [other for other in types if own < other]
            return [types[one] for one in above if not any(other < one for other in above)]

        for own in sorted(sets, key=lambda own: (-len(own), sets[own])):
            if len(own) > 1 and own not in types:
                types[own] = self.new_type(sets[own], parents_of(own), or_else=OF_VALUE)
        for atom in atoms:
            self.draft.parents[atom] = parents_of(frozenset([atom])) or [sort]
        return types | {frozenset([atom]): atom for atom in atoms}

    def raised(self, features: Iterable[str], values: Mapping[str, str]) -> Description:
        """Take these features' declarations from the lexical types, for a type above them.

        `values` has the sorts that take the place of the induced ones.
        """
        draft = self.draft
        declarations: Description = []
        for feature in features:
            declared: Description = [*conjuncts(draft.signature.lexical_features[feature])]
            for part in draft.parts[draft.introducers.pop(feature)]:
                part.description[:] = [t for t in part.description if t != (feature, declared)]
            declarations.append((feature, [values[feature]] if feature in values else declared))
        return declarations

    def named_types(self) -> set[str]:
        """Those that some type or entry has as a value."""
        descriptions = [*map(self.draft.description, self.draft.parents), *self.draft.entries]
        return {term for own in descriptions for term in terms_of(own) if isinstance(term, str)}

    def finish(self, above_entries: str) -> None:
        """Put the lexical types below a new type, and drop the sorts that nothing needs now."""
        draft, top = self.draft, self.settings.top
        if self.settings.diff_list not in draft.parents:
            self.heading = BUILT_IN
            self.define(
                self.settings.diff_list, [top], remark="ACE cannot parse without this type."
            )
        above = reached([above_entries], draft.parents)
        others = [parent for parent in draft.parents[LEXICAL_TOP] if parent not in above]
        draft.parents[LEXICAL_TOP] = [above_entries, *others]
        used = {*self.named_types(), *draft.shapes, *draft.introducers.values()}
        kept = {}
        for type_, parents in reversed(parents_first(draft.parents).items()):
            if type_ in used or parents[1:] or not is_unnamed(type_):
                kept[type_] = parents
                used.update(parents)
        draft.parents = parents_first({t: kept[t] for t in draft.parents if t in kept})
        draft.hierarchy = Hierarchy(draft.parents, self.settings.string)


def names_like(name: str, or_else: str = "") -> Iterator[str]:
    """The name, and those that stand in for it in turn if it is taken."""
    yield legal(name)
    yield (other := legal(legal(name) + or_else))
    yield from (f"{other}-{number}" for number in count(2))


def legal(name: str) -> str:
    return name if is_legal(name) else legalise(name)


class RuleFile:
    """Instances, which are written once the types have their names."""

    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._names = Namespace(taken)
        self.with_capitals: dict[str, Affix] = {}
        """The affixes that had to be written in lower case, by their rules."""
        self._paragraphs: list[str | tuple[str, Affix | None, Description, str]] = []

    def add(
        self, name: str, description: Description, affix: Affix | None = None, remark: str = ""
    ) -> str:
        """Returns the rule's name, which no other has."""
        name = self._names.claim_like(legal(name.lower()), "-")
        if affix and affix != affix.in_lower_case():
            self.with_capitals[name], affix = affix, affix.in_lower_case()
        self._paragraphs.append((name, affix, description, remark))
        return name

    def add_text(self, text: str) -> None:
        self._paragraphs.append(text)

    def text(self, writer: Writer) -> str:
        def written(name: str, affix: Affix | None, description: Description, remark: str) -> str:
            slotted, strings = with_slots(description)
            body = writer.body(slotted).fill(list(map(str, strings)))
            definition = f"{name} :=\n{affix}\n{body.lstrip()}" if affix else f"{name} :={body}"
            return "\n".join([*map(comment, wrap(remark, COMMENT_WIDTH)), definition])

        paragraphs = (own if isinstance(own, str) else written(*own) for own in self._paragraphs)
        return coding_line("utf-8") + "".join(f"\n{paragraph}\n" for paragraph in paragraphs)
