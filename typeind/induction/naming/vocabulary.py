"""The words that are true of each type of a draft."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from typeind.core import Default, Description, Path, Slot, Term, facts_of, rewrite, terms_of
from typeind.induction.naming.words import Word, Wording, feature_word
from typeind.induction.types.draft import Draft

Statement = tuple[Path, str | Path]


def _hard(term: Term) -> Description:
    return term.description if isinstance(term, Default) else [term]


class Vocabulary:
    """The words for all that each type states or inherits, with its values' types spelled out."""

    def __init__(self, draft: Draft) -> None:
        self._draft = draft
        self._values: dict[str, dict[Path, str]] = {}
        self._soft: dict[str, set[Path]] = {}
        self._equations: dict[str, dict[tuple[Path, Path], None]] = {}
        # The draft has each type after its parents and after the types of its values.
        classes = [t for t in draft.parts if t in draft.shapes or t in draft.values.parents]
        features_of_atoms: dict[str, set[str]] = {}
        self._uses: Counter[str] = Counter()
        for description in [*map(draft.description, classes), *draft.entries]:
            for feature, value in (t for t in terms_of(description) if isinstance(t, tuple)):
                self._uses[feature] += 1
                for atom in (
                    (hard for term in value for hard in _hard(term))
                    if feature != draft.ontology.settings.first
                    else ()
                ):
                    if isinstance(atom, str):
                        features_of_atoms.setdefault(atom, set()).add(feature)
        settings = draft.ontology.settings
        abstract = {parent for above in draft.ontology.parents.values() for parent in above}
        abstract.discard(settings.null)
        self._uses = Counter({feature_word(feature): n for feature, n in self._uses.items()})
        self._wording = Wording(settings.lists, features_of_atoms, abstract.__contains__)
        self._of_equation: dict[tuple[Path, Path], Word] = {}
        for type_ in classes:
            self.collect(type_, draft.hierarchy.parents[type_], draft.description(type_))

    def collect(self, type_: str, parents: Iterable[str], description: Description) -> None:
        draft = self._draft
        values = self._values.setdefault(type_, {})
        equations = self._equations.setdefault(type_, {})
        soft = self._soft[type_] = set()
        for parent in parents:
            soft |= self._soft.get(parent, set())
            values |= self._values.get(parent, {})
            equations |= self._equations.get(parent, {})
            if type_ in draft.shapes and draft.ontology.is_value(parent):
                values[()] = parent
        for path, value in facts_of(
            rewrite(description, _hard) if draft.has_defaults else description
        ):
            if isinstance(value, tuple):
                equations[path, value] = None
            elif value in self._values:
                values |= {path + inner: atom for inner, atom in self._values[str(value)].items()}
            elif not isinstance(value, Slot) and draft.ontology.is_value(str(value)):
                values[path] = str(value)

        if draft.has_defaults:
            soft |= {path for path, _ in facts_of(rewrite(description, _hard))}
            soft -= {path for path, _ in facts_of(description)}

    def of(self, type_: str) -> dict[Statement, Word]:
        values = self._values[type_]
        words: dict[Statement, Word] = {
            # What has exceptions does not characterise a type well.
            (path, values[path]): Word(word.text, word.clarity * 0.7)
            if path in self._soft[type_]
            else word
            for path, word in self._wording.of_values(values).items()
        }
        for equation in self._equations[type_]:
            if equation not in self._of_equation:
                self._of_equation[equation] = self._wording.of_equation(
                    *equation, self._uses.__getitem__
                )
            words[equation] = self._of_equation[equation]
        return words
