"""Give new entries their bodies and their ids."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from typing import NamedTuple

from typeind.core import (
    Fact,
    Layout,
    Slot,
    Structure,
    Template,
    Workspace,
    Writer,
    describe_facts,
    unified,
    with_slots,
    without_implied,
)
from typeind.errors import Problem, abridged
from typeind.extension.guessing import FilledWord
from typeind.extension.patterns import StringPattern, learn_pattern
from typeind.extension.results import MOST_RIVALS, AddedEntry, Duplicate, Rival
from typeind.extension.target import Facts, Pool, TargetGrammar, WordFact, fitted
from typeind.extension.words import NewWord
from typeind.tdl import Namespace, is_legal, legalise

_MOST_SHOWN = 3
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

    def __init__(
        self, target: TargetGrammar, words: Sequence[NewWord], twins: Iterable[Duplicate] = ()
    ) -> None:
        """The `twins` are words that were left out before they were placed."""
        lexicon = target.grammar.lexicon
        self.entries: list[AddedEntry] = []
        self.duplicates = list(twins)
        self._renamings: list[Problem] = []
        self._homonyms: list[str] = []
        self._glosses: dict[str, str | None] = {}
        self._kinds = {(tokens, group.type) for group, tokens in target.by_id.values()}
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
            twin = self._known[identity]
            is_lost = word.gloss and word.gloss != self._glosses.get(twin)
            beyond = (f"the gloss '{word.gloss}'",) if is_lost else ()
            self.duplicates.append(Duplicate(word.text, twin, beyond))
            return
        name = self.ids[word] = self._known[identity] = self.name(word, type_)
        self._glosses[name] = word.gloss
        if (word.tokens, type_) in self._kinds:
            self._homonyms.append(name)
        if word.id not in (None, name):
            message = f"the id '{word.id}' is taken or not legal, so the entry is called '{name}'"
            self._renamings.append(Problem(message, severity="warning"))
        self.expansions.append((name, (self._shape(template, subtype), strings)))
        tdl, written = text.definition(name, filled.strings), self._spell(subtype or type_)
        remarks = evidence, rivals[:MOST_RIVALS], filled.guesses, filled.gaps, word.gloss
        self.entries.append(
            AddedEntry(word.text, name, written, *remarks, tdl, is_guess or bool(rivals))
        )

    @property
    def warnings(self) -> Iterator[Problem]:
        yield from self._renamings
        if poorer := [twin.id for twin in self.duplicates if twin.beyond]:
            cause = f"the input says more than these entries do: {abridged(poorer, _MOST_SHOWN)}"
            advice = "no second entry is added, and the marks ALREADY THERE say what each lacks"
            yield Problem(f"{cause}; {advice}", severity="warning")
        if self._homonyms:
            cause = "added as homonyms of entries with the same spelling and type"
            yield Problem(f"{cause}: {abridged(self._homonyms, _MOST_SHOWN)}", severity="note")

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
    spelled = target.fit(type_, (*inherited, *spelling))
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
