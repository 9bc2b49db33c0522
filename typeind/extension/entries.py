"""Write new entries: give them bodies and ids, lay out their file, and verify it."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby
from typing import TYPE_CHECKING, NamedTuple

from typeind.core import (
    Fact,
    Grammar,
    Layout,
    Slot,
    Structure,
    Template,
    Workspace,
    Writer,
    coding_line,
    comment,
    describe_facts,
    unified,
    with_slots,
    without_implied,
)
from typeind.errors import Problem, Source, VerificationError, exemplified
from typeind.extension.guessing import FilledWord, StringPattern, learn_pattern
from typeind.extension.results import AddedEntry, Duplicate, Misfit, Rival
from typeind.extension.target import Facts, Pool, TargetGrammar, WordFact, fitted
from typeind.extension.words import NewWord
from typeind.tdl import Namespace, is_legal, legalise, read_grammar_texts

if TYPE_CHECKING:
    from typeind.induction import InducedType

_LAST_NUMBER = re.compile(r"(.*?)(\d+)")
_ID_ENDING = re.compile(r"[_-][^_-]+$")

Expansion = tuple[Structure, tuple[str, ...]]
"""An expanded entry's shape and strings."""


class DefinitionText(NamedTuple):
    """The TDL for some parents and facts, laid out once for all words that share them."""

    layout: Layout
    fillers: list[Slot | str]
    """For each of its holes, the word's slot or a fixed text."""

    @classmethod
    def of(
        cls, parents: Iterable[str], stated: Iterable[WordFact], writer: Writer
    ) -> DefinitionText:
        facts = [*(Fact((), parent) for parent in parents), *stated]
        description, fillers = with_slots(describe_facts(facts))
        return cls(writer.body(description), fillers)

    def definition(self, name: str, strings: Sequence[str] = ()) -> str:
        own = [strings[f.index] if isinstance(f, Slot) else f for f in self.fillers]
        return f"{name} :={self.layout.fill(own)}"


class EntryBody(NamedTuple):
    text: DefinitionText
    template: Template
    """What the text must expand to."""


class PlacedWord(NamedTuple):
    type: str
    evidence: str
    rivals: tuple[Rival, ...]
    filled: FilledWord
    body: EntryBody
    subtype: str | None = None
    """A new type below `type` that the entry is written under."""
    is_guess: bool = False
    """The type is a guess, even if it has no rivals."""


class NewEntries:
    """Gives placed words their ids, and leaves out those that the lexicon has already."""

    def __init__(self, target: TargetGrammar, words: Sequence[NewWord]) -> None:
        lexicon = target.grammar.lexicon
        self.entries: list[AddedEntry] = []
        self.duplicates: list[Duplicate] = []
        self.warnings: list[Problem] = []
        self.ids: dict[NewWord, str] = {}
        self.expansions: list[tuple[str, Expansion]] = []
        """What each new entry must expand to, by id."""
        self._spell = target.writer.spell_type
        self._has_spellings = target.orth is not None
        self._known = {self._identity(e.id, e[1:]): e.id for e in reversed(lexicon.entries)}
        self._distinct_shapes = {shape: shape for shape in lexicon.shapes}
        self._shape = cache(self._shape_of)
        self._id_pattern = cache(lambda type_: _learn_id_pattern(target.comparable(type_)))
        self._ids = _FreeIds(target.grammar.whole.entries)
        # The input's own ids go first, so that no made one takes their place.
        self._reserved = {word.id for word in words if word.id and self._ids.keep(word.id)}

    def add(self, word: NewWord, placed: PlacedWord) -> None:
        type_, evidence, rivals, filled, (text, template), subtype, is_guess = placed
        strings = tuple([filled.strings[f] if isinstance(f, int) else f for f in template.fillers])
        identity = self._identity(word.text, (self._shape(template, None), strings))
        if identity in self._known:
            self.duplicates.append(Duplicate(word.text, self._known[identity]))
            return
        name = self.ids[word] = self._known[identity] = self.name(word, type_)
        if word.id not in (None, name):
            message = f"the id '{word.id}' is taken or not legal, so the entry is called '{name}'"
            self.warnings.append(Problem(message, severity="warning"))
        self.expansions.append((name, (self._shape(template, subtype), strings)))
        tdl, written = text.definition(name, filled.strings), self._spell(subtype or type_)
        remarks = evidence, rivals, filled.guesses, filled.gaps, word.gloss
        self.entries.append(
            AddedEntry(word.text, name, written, *remarks, tdl, is_guess or bool(rivals))
        )

    def name(self, word: NewWord, type_: str) -> str:
        if word.id in self._reserved:
            self._reserved.remove(word.id)
            return word.id
        pattern = self._id_pattern(type_)
        wanted = word.id or (pattern.fill(word.tokens) if pattern else word.text)
        return self._ids.make(wanted, word.text)

    def _identity(self, name: str, expansion: Expansion) -> tuple[str, Expansion]:
        """In a grammar without spellings, only the ids tell words apart."""
        return "" if self._has_spellings else name, expansion

    def _shape_of(self, template: Template, root: str | None) -> Structure:
        """Equal shapes become one object, which makes them quick to compare."""
        shape = template.shape
        if root:
            shape = Structure((root.lower(), *shape.labels[1:]), shape.arcs)
        return self._distinct_shapes.setdefault(shape, shape)


def make_body(
    target: TargetGrammar,
    type_: str,
    spelling: Facts,
    stated: Facts,
    subtype: tuple[str, Facts] | None = None,
) -> EntryBody | None:
    """The type, with the least that must be stated beside it; None if it does not fit.

    `subtype` is a new type to write in its place, and what that adds.
    """
    home, inherited = subtype or (type_, ())
    spelled = fitted(target.system.constraints[type_], (*inherited, *spelling))
    whole = spelled and fitted(spelled, stated)
    if not spelled or not whole:
        return None
    expansion = target.expand(whole)
    needed = _at_usual_paths(without_implied(spelled, stated), whole, target)
    if target.has_defaults(type_):
        for fact in needed.copy():
            others = [other for other in needed if other != fact]
            if (work := unified(spelled, others)) and target.expand(work) == expansion:
                needed = others
    text = DefinitionText.of([home], [*spelling, *target.in_order(needed)], target.writer)
    return EntryBody(text, Template(expansion))


def render(entries: Sequence[AddedEntry], misfits: Sequence[Misfit], encoding: str) -> str:
    """The file of new entries. Remarks stand above each, where every LKB allows comments."""
    blocks = ["".join(f"{comment(line)}\n" for line in _remarks(e)) + e.tdl for e in entries]
    blocks += ["\n".join(map(comment, _complaints(misfit))) for misfit in misfits]
    return coding_line(encoding) + "".join(f"\n{block}\n" for block in blocks)


def section(heading: str, definitions: Sequence[str]) -> str:
    """Definitions of one line each stand together as a block."""
    runs = groupby(definitions, lambda text: "\n" not in text)
    blocks = [("\n" if is_short else "\n\n").join(run) for is_short, run in runs]
    return "".join(f"\n{text}\n" for text in (f";;; {heading}", *blocks)) * bool(blocks)


def with_examples(type_: InducedType) -> str:
    count = "1 new word" if type_.entries == 1 else f"{type_.entries:,} new words"
    words = exemplified(type_.examples, type_.entries)
    return f"{comment(f'{count}: {words}')}\n{type_.tdl}"


def extended_grammar(
    grammar: Grammar,
    types: Source,
    lexicon: Source,
    addenda: Collection[str] = (),
    *,
    is_whole: bool = False,
) -> Grammar:
    """The grammar's types with the new ones, and the new entries.

    `addenda` names the types that the new text adds to. With `is_whole`, the grammar's own
    entries and rules are there too.
    """
    old = grammar.written
    # The reader wants a definition before each addendum; the real ones then take their place.
    stubs = "".join(f"{name} := {old.settings.top}. " for name in addenda)
    new = read_grammar_texts(Source(types.name, stubs + types.text), lexicon, old.settings)
    merged = old.types | new.types | {t: old.types[t] + new.types[t][1:] for t in addenda}
    if is_whole:
        new = replace(new, entries=old.entries | new.entries, instances=old.instances)
        new.parameters, new.spelling = old.parameters, old.spelling
    return Grammar(replace(new, types=merged, engine=old.engine))


def verify(expanded: Grammar, wanted: Iterable[tuple[str, Expansion]]) -> None:
    """Each wanted entry must be there, and expand as it was meant to."""
    if errors := [problem for problem in expanded.problems if problem.severity == "error"]:
        raise VerificationError([Problem(VerificationError.PREFACE), *errors])
    found = {entry.id: (entry.shape, entry.strings) for entry in expanded.lexicon.entries}
    equal_shapes = set()
    for name, (shape, strings) in wanted:
        own_shape, own_strings = found.pop(name, (None, ()))
        pair = id(shape), id(own_shape)
        if own_strings != strings or not (pair in equal_shapes or own_shape == shape):
            raise VerificationError(
                [Problem(VerificationError.PREFACE), Problem(f"'{name}' expands differently")]
            )
        equal_shapes.add(pair)


def _at_usual_paths(
    needed: list[WordFact], whole: Workspace, target: TargetGrammar
) -> list[WordFact]:
    """Of several paths to one node, take the one that the grammar's entries use."""
    unusual = [fact for fact in needed if not (fact.path in target.paths or fact.is_equation)]
    if not unusual:
        return needed
    usual = {whole.reach(path): path for path in reversed(target.paths)}
    return [
        Fact(usual.get(whole.reach(f.path), f.path), f.value) if f in unusual else f for f in needed
    ]


def _learn_id_pattern(pool: Pool) -> StringPattern | None:
    """Where ids differ, as `look_up_v1` and `give_in_v1` do, only their last part is a habit."""
    examples = [(tokens, entry.name) for g in pool for tokens, entry in g.entries]
    pattern = learn_pattern(examples, "_")
    if pattern and 2 * pattern.evidence.agreeing <= pattern.evidence.known:
        endings = Counter(found[0] for _, id_ in examples if (found := _ID_ENDING.search(id_)))
        ending = max(endings, key=endings.__getitem__, default="")
        return pattern._replace(before="", after=ending * (2 * endings[ending] > len(examples)))
    return pattern


class _FreeIds:
    """Hands out ids that no entry has."""

    def __init__(self, taken: Iterable[str]) -> None:
        self._free = Namespace(taken)

    def keep(self, name: str) -> bool:
        return is_legal(name) and self._free.claim(name)

    def make(self, name: str, word: str) -> str:
        """A homograph counts on from the number that the id adds to its word, if there is one.

        >>> ids = _FreeIds(["bank_n1", "mp3"])
        >>> ids.make("bank_n1", "bank"), ids.make("mp3", "mp3")
        ('bank_n2', 'mp3_2')
        """
        name = name if is_legal(name) else legalise(name, "_")
        numbered = _LAST_NUMBER.fullmatch(name)
        if not numbered or word.endswith(numbered[2]):
            return self._free.claim_like(name)
        number = int(numbered[2])
        while not self.keep(name):
            number += 1
            name = f"{numbered[1]}{number}"
        return name


def _remarks(entry: AddedEntry) -> Iterator[str]:
    if entry.gloss:
        yield f"'{entry.gloss}'"
    if entry.is_type_guessed:
        yield f"GUESS {entry.type}: {entry.evidence}"
    for rival in entry.rivals:
        yield f"   or {rival.type}: {rival.evidence}"
    if entry.question:
        yield f"To settle it, {entry.question}"
    if entry.irregular:
        yield f"IRREGULAR {', '.join(entry.irregular)}"
    for guess in entry.guesses:
        yield f"GUESS {guess.path} {guess.value}: {guess.evidence}"
    for path in entry.gaps:
        yield f"OPEN {path}: comparable entries each have a value of their own here"


def _complaints(misfit: Misfit) -> Iterator[str]:
    nearest = f". The nearest is {misfit.nearest}, but" if misfit.nearest else ":"
    yield f"NO TYPE fits '{misfit.word}'{nearest}"
    yield from (f"  {clash}" for clash in misfit.clashes)
    if misfit.proposal:
        yield "Proposal:"
        yield from (f"  {line}" for line in misfit.proposal.split("\n"))
