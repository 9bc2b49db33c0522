"""Write a draft out as the files of a grammar."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from itertools import pairwise
from typing import get_args

from typeind.core import Description, Writer, coding_line, conjuncts, text_of, tracked
from typeind.induction.engines import EngineSetup
from typeind.induction.naming.names import name_types
from typeind.induction.result import Appropriateness, InducedType, Kind
from typeind.induction.types.draft import Draft
from typeind.induction.types_file import TypesFile
from typeind.tdl import lkb_files

_CODING = coding_line("utf-8")


class GrammarFiles:
    def __init__(
        self,
        draft: Draft,
        with_docstrings: bool,
        rules: Callable[[Writer], dict[str, str]] | None = None,
    ) -> None:
        """`rules` gives the files of rules, if there are any."""
        self._draft = draft
        packed, signature, settings = draft.packed, draft.signature, draft.signature.settings
        shapes = self._shapes()
        examples = {type_: packed.examples(shapes[type_]) for type_ in draft.parents}
        self.names = name_types(draft, examples)
        self.writer = Writer(
            settings.lists,
            self.names.__getitem__,
            signature.spelling.features.__getitem__,
            may_open_lists=signature.may_open_lists and settings.list in draft.parents,
            tells_tags_apart=True,
            may_use_diff_lists=settings.diff_list in draft.parents,
        )
        types = {
            type_: InducedType(
                self.names[type_],
                kind,
                tuple(self.names[parent] for parent in parents),
                packed.weight(shapes[type_]),
                examples[type_],
                self._definition(type_),
            )
            for kind in get_args(Kind)
            for type_, parents in draft.parents.items()
            if parents and self._kind(type_) == kind
        }
        self.types = tuple(types.values())
        rule_files = rules(self.writer) if rules else {}
        self.types_file = TypesFile(draft, types, with_docstrings)
        self.engines = EngineSetup(draft)
        self.bodies = self._bodies()
        """For each entry, what follows its `:=`."""
        entries = zip(signature.spelling.ids, self.bodies, strict=True)
        self.files = {
            "types.tdl": _CODING + self.types_file.text(),
            "lexicon.tdl": _CODING + "".join([f"\n{id_} :={body}\n" for id_, body in entries]),
            **rule_files,
            **lkb_files(settings, signature.spelling.features, rule_files),
            **self.engines.files(self.names, rule_files),
        }

    def appropriateness(self, values: dict[str, str]) -> tuple[Appropriateness, ...]:
        """`values` has the appropriate value of each feature as the written grammar gives it."""
        draft, features = self._draft, self._draft.signature.spelling.features
        position = {type_.name: rank for rank, type_ in enumerate(self.types)}
        spelled = {name.lower(): name for name in self.names.values()}
        order = draft.packed.feature_order
        rows = [
            Appropriateness(self.names[draft.introducers[f]], features[f], spelled.get(v, v))
            for f in sorted(draft.introducers, key=lambda f: order.get(f, len(order)))
            for v in [values[features[f]]]
        ]
        return tuple(sorted(rows, key=lambda row: position[row.type]))

    def _kind(self, type_: str) -> Kind:
        if type_ in self._draft.shapes:
            return "lexical"
        if type_ in self._draft.for_rules:
            return "rule"
        return "value" if type_ in self._draft.values.parents else "signature"

    def _shapes(self) -> dict[str, set[int]]:
        """For each type, the shapes that have a node of it."""
        draft, forest = self._draft, self._draft.packed.forest
        shapes: dict[str, set[int]] = {type_: set() for type_ in draft.hierarchy.parents}
        having: dict[str, list[int]] = defaultdict(list)
        for shape, (root, end) in enumerate(pairwise([*forest.roots, len(forest.labels)])):
            for type_ in set(draft.describer.node_types[root:end]):
                having[type_].append(shape)
        for type_, own in having.items():
            for written in filter(shapes.__contains__, conjuncts(type_)):
                shapes[written].update(own)
        for shape, home in enumerate(draft.homes):
            shapes[home].add(shape)
        for type_, parents in reversed(list(draft.hierarchy.parents.items())):
            for parent in parents:
                shapes[parent] |= shapes[type_]
        return shapes

    def _definition(self, type_: str) -> str:
        description: Description = [*self._draft.parents[type_], *self._draft.description(type_)]
        strings = [text_of(t) for part in self._draft.parts.get(type_, ()) for t in part.literals]
        return f"{self.names[type_]} :={self.writer.body(description).fill(strings)}"

    def _bodies(self) -> list[str]:
        draft, packed = self._draft, self._draft.packed
        entries = packed.lexicon.entries
        texts = [""] * len(entries)
        homes = tracked(draft.homes, "shapes written")
        for home, stated, positions in zip(homes, draft.entries, packed.entries, strict=True):
            description: Description = [home, *stated]
            usual = self.writer.body(description)
            for position in positions:
                further = draft.further.get(position)
                fill = (self.writer.body(description + further) if further else usual).fill
                texts[position] = fill(entries[position].strings)
        return texts
