"""The classes that `induce` finds among the words of one type, as subtypes of that type."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Sequence

from typeind.core import (
    FIRST,
    LAST,
    LIST,
    REST,
    Entry,
    Lexicon,
    Path,
    Slot,
    Structure,
    freeze,
    grouped,
    unified,
    without_implied,
)
from typeind.extension.entries import DefinitionText
from typeind.extension.target import Facts, TargetGrammar
from typeind.extension.words import NewWord
from typeind.induction import (
    LEXICAL_TOP,
    Draft,
    InducedType,
    Inducer,
    SelectionOptions,
    class_type,
    name_types,
)
from typeind.tdl import Namespace, legalise

_MOST_VALUES_IN_A_NAME = 2


class Subtypes:
    """Each base is treated alone, so that no new type lets two of the grammar's own unify."""

    def __init__(
        self, base: str, words: Sequence[NewWord], target: TargetGrammar, free: Namespace
    ) -> None:
        self._base, self._target, self._free = base, target, free
        self.types: list[InducedType] = []
        self._implied: dict[str, Facts] = {base: ()}
        self._above: dict[str, set[str]] = {base: set()}
        self._shapes = _shapes(words)
        entries = tuple(Entry(word.text, self._shapes[word.stated]) for word in words)
        _, draft = Inducer(Lexicon(entries)).draft_by("compact", SelectionOptions())
        written = self._add_types(draft)
        homes = (written[home] for home in draft.homes)
        self._homes = dict(zip(draft.packed.shapes, homes, strict=True))

    def home_of(self, word: NewWord) -> tuple[str, Facts] | None:
        """The word's new type, if it has one, with all that this adds to the base."""
        home = self._homes[self._shapes[word.stated]]
        return None if home == self._base else (home, self._implied[home])

    def _add_types(self, draft: Draft) -> dict[str, str]:
        """What each type of the draft is written as. One that says nothing is its parent."""
        packed, target = draft.packed, self._target
        examples = {type_: packed.examples(shapes) for type_, shapes in draft.shapes.items()}
        names = name_types(draft, defaultdict(tuple, examples))
        of_shape = grouped(self._shapes, self._shapes.__getitem__)
        written: dict[str, str] = {}
        for type_ in filter(draft.shapes.__contains__, draft.parents):
            parents = self._lowest([written.get(p, self._base) for p in draft.parents[type_]])
            first, *others = (s for n in draft.shapes[type_] for s in of_shape[packed.shapes[n]])
            common = [
                s for s in first if not isinstance(s.value, Slot) and all(s in o for o in others)
            ]
            inherited = [s for parent in parents for s in self._implied[parent]]
            work = unified(target.system.constraints[self._base], inherited)
            size = packed.weight(draft.shapes[type_])
            own = without_implied(work, common) if work and size > 1 else []
            if not own and len(parents) == 1:
                written[type_] = parents[0]
                continue
            stem = names[type_].removesuffix("-lex")
            if type_ in (LEXICAL_TOP, class_type(0)):
                values = [s.value for s in own if isinstance(s.value, str)]
                stem = "-".join(values[:_MOST_VALUES_IN_A_NAME]) or "new"
            name = written[type_] = self._free.claim_like(
                legalise(f"{stem}-{self._base}").lower(), "-"
            )
            self._implied[name] = (*inherited, *own)
            self._above[name] = set(parents).union(*map(self._above.__getitem__, parents))
            tdl = DefinitionText.of(parents, own, target.writer).definition(name)
            self.types.append(
                InducedType(name, "lexical", tuple(parents), size, examples[type_], tdl)
            )
        return written

    def _lowest(self, types: list[str]) -> list[str]:
        distinct = list(dict.fromkeys(types))
        return [t for t in distinct if not any(t in self._above[other] for other in distinct)]


def _shapes(words: Sequence[NewWord]) -> dict[Facts, Structure]:
    """The words' values in a flat table, with a column for each path."""
    features, free = dict[Path, str](), Namespace([FIRST, REST, LIST, LAST])
    shapes = {}
    for stated in dict.fromkeys(word.stated for word in words):
        values = {path: value for path, value in stated if path and isinstance(value, str)}
        for path in values:
            features[path] = features.get(path) or free.claim_like(path[-1], "-")
        arcs = {features[path]: node for node, path in enumerate(values, 1)}
        shapes[stated] = freeze([None, *values.values()], [arcs, *[{}] * len(values)])[0]
    return shapes
