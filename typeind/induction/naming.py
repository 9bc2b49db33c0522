"""Name each generated type after what sets it apart."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Mapping

from typeind.avm.description import statements_of, terms_of
from typeind.induction.draft import LEXICAL_TOP, Draft, class_type
from typeind.induction.ontology import is_generated
from typeind.induction.spelling import BUILT_IN_TYPES, Namespace, is_legal, legalise
from typeind.induction.words import Word, Wording, grouped, plain

_MOST_WORDS = 3
_LONGEST_STEM = 30


def name_types(draft: Draft, examples: Mapping[str, tuple[str, ...]]) -> dict[str, str]:
    """How each type of the draft is written. The input's names come first and keep their spelling."""
    return _Namer(draft, examples).names


class _Namer:
    def __init__(self, draft: Draft, examples: Mapping[str, tuple[str, ...]]) -> None:
        self.draft, self.examples, ontology = draft, examples, draft.ontology
        self.names = {type_: type_ for type_ in draft.parents if not is_generated(type_)}
        self.names |= {name.lower(): name for name in ontology.spelling.atoms.values()}
        self.free = Namespace([*self.names, *BUILT_IN_TYPES])
        self.stems: dict[str, list[str]] = {}
        classes = [t for t in draft.parents if t in draft.shapes or t in draft.values.parents]
        self.statements = {t: list(statements_of(draft.description(t))) for t in classes}
        self.times_stated = Counter(s for own in self.statements.values() for s in own)
        self.wording = Wording(ontology.settings.lists, self.features_of_atoms())

        for type_, hints in ontology.name_hints.items():
            if type_ in draft.parents:
                self.take(type_, iter(hints))
        # Value types were stated in an order that has the types of their values first.
        for type_ in filter(self.statements.__contains__, draft.parts):
            self.take(type_, self.proposals(type_))

    def features_of_atoms(self) -> dict[str, set[str]]:
        features: dict[str, set[str]] = {}
        for description in [*map(self.draft.description, self.statements), *self.draft.entries]:
            for feature, value in (t for t in terms_of(description) if isinstance(t, tuple)):
                for atom in (term for term in value if isinstance(term, str)):
                    if feature != self.draft.ontology.settings.first:
                        features.setdefault(atom, set()).add(feature)
        return features

    def take(self, type_: str, proposals: Iterator[str]) -> None:
        first = ""
        for proposal in proposals:
            name = proposal if is_legal(proposal) else legalise(proposal)
            first = first or name
            if self.free.claim(name):
                self.names[type_] = name
                return
        self.names[type_] = self.free.claim_like(first, "-")

    def proposals(self, type_: str) -> Iterator[str]:
        if type_ in (LEXICAL_TOP, class_type(0)):
            is_first = type_ == LEXICAL_TOP or LEXICAL_TOP not in self.draft.parents
            yield from ("lex-item", "lexeme", "lex-entry") if is_first else ("basic-lex", "any-lex")
            return
        suffix = "lex" if type_ in self.draft.shapes else self.sort_name(type_)
        for stem in self.stems_for(type_):
            self.stems[type_] = stem
            yield "-".join([*stem, suffix])

    def sort_name(self, type_: str) -> str:
        ontology = self.draft.ontology
        sorts = self.draft.hierarchy.ancestors[type_] & ontology.name_hints.keys()
        hints = (ontology.name_hints[sort][0] for sort in sorts)
        return min(hints, key=lambda hint: (len(hint), hint))

    def stems_for(self, type_: str) -> Iterator[list[str]]:
        """Its own best words after its parents'; then other choices; then an example word."""
        parents = self.draft.parents[type_]
        labels = [plain(p) for p in parents if type_ in self.draft.shapes and not is_generated(p)]
        inherited = [self.stems[parent] for parent in parents if parent in self.stems]
        own = list(dict.fromkeys([*filter(None, labels), *self.own_words(type_)]))
        # A parent's last word is what sets that parent apart, and its first says what kind it is.
        ends = [stem[-1] for stem in inherited] if len(inherited) > 1 or not own else []
        context = list(dict.fromkeys(word for stem in inherited for word in stem))
        core = own[: 1 if inherited else 2] or ends[:_MOST_WORDS]
        first = _fitted(core, context, [*context[:1], *ends])
        if first:
            yield first
        for word in [*own, *ends, *context][:8]:
            if word not in first and _fits(stem := _fitted([*core, word], context, context[:1])):
                yield stem
        for word in map(plain, self.examples[type_]):
            if word:
                yield [*first[-2:], f"like-{word}"]
        yield first or ["other"]

    def own_words(self, type_: str) -> list[str]:
        words = sorted(grouped(list(self.words(type_))), key=self.rank)
        best = [word for word in words[:2] if word.tier <= words[0].tier + 1]
        if not any(parent in self.stems for parent in self.draft.parents[type_]):
            position = {statement: n for n, statement in enumerate(self.statements[type_])}
            words[: len(best)] = sorted(best, key=lambda word: position[word.statement])
        return [word.text for word in words if word.text]

    def words(self, type_: str) -> Iterator[Word]:
        for path, value in self.statements[type_]:
            if isinstance(value, tuple):
                yield self.wording.of_equation(path, value)
            elif value in self.stems:
                yield self.wording.of_type(path, self.stems[str(value)][-1], str(value))
            elif self.draft.ontology.is_value(str(value)):
                yield self.wording.of_value(path, str(value))
            else:
                yield self.wording.of_sort(path, str(value))

    def rank(self, word: Word) -> tuple[int, ...]:
        """Prefer what few other types state too, and what is near the root."""
        is_rare = self.times_stated[word.statement] <= 2
        return word.tier - is_rare, len(word.statement[0]), self.times_stated[word.statement]


def _fitted(core: list[str], context: list[str], preferred: list[str]) -> list[str]:
    """The core words, after as many words of the context as there is room for."""
    while len(core) > 1 and not _fits(core):
        core = core[1:]
    chosen = set()
    for word in [*preferred, *reversed(context)]:
        if word not in core and _fits([*chosen | {word}, *core]):
            chosen.add(word)
    return [word for word in context if word in chosen] + core


def _fits(stem: list[str]) -> bool:
    return len(stem) <= _MOST_WORDS and len("-".join(stem)) <= _LONGEST_STEM
