"""Entries as instances to learn from: a value to be told, and the cues that may tell it."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, cached_property
from typing import Literal, NamedTuple
from zlib import crc32

from typeind.core import Fact, Label, Lexicon, Mark, Path, Structure, holder_of
from typeind.formats import fact_text
from typeind.morphology import AffixRules

_FOLDS = 10
_ENOUGH_TO_TEST = 1_000
"""Tenths are held out in turn until so many entries are tested. A bound on effort."""
_NUMBER = re.compile(r"[-+]?([0-9]*[.,])?[0-9]+([eE][-+]?[0-9]{1,2})?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}(,[0-9]{3})+(\.[0-9]+)?")
_SERIAL = re.compile(r"_[0-9]+$")


class Cue(NamedTuple):
    """One condition of a rule: a fact, an affix such as `-ung`, or a path and a threshold."""

    kind: Literal["fact", "<=", ">", "ending", "beginning"]
    text: str
    threshold: float = 0

    def __str__(self) -> str:
        is_numeric = self.kind in ("<=", ">")
        return f"{self.text} {self.kind} {self.threshold:.15g}" if is_numeric else self.text


class LabelledInstance(NamedTuple):
    word: str
    value: str
    """The fact that is to be told."""
    facts: tuple[str, ...]
    numbers: Mapping[str, float]
    id: str

    @property
    def fold(self) -> int:
        """The tenth that it is held out with. Homographs stay together, and so does a sentence."""
        return crc32(_SERIAL.sub("", self.id).lower().encode(errors="replace")) % _FOLDS


def instances_of(lexicon: Lexicon, target: Path) -> list[LabelledInstance]:
    """The entries that have a value at the path, in an order that is not the file's."""
    unused = (target, holder_of(lexicon.orthography or ()))

    @cache
    def text(path: Path, value: Label) -> str:
        return fact_text(Fact(lexicon.spelled(path), value))

    @cache
    def parts(shape: Structure) -> tuple[tuple[str, ...], dict[str, float], dict[str, int]]:
        # The types of the nodes above the target, and all within it, would give it away.
        hidden = {shape.follow(target[:length]) for length in range(len(target) + 1)}
        facts, numbers, slots = [], {}, {}
        for node, (path, label) in enumerate(zip(shape.paths(), shape.labels, strict=True)):
            if node in hidden or any(Fact(path, None).is_within(own) for own in unused):
                continue
            if label is Mark.STRING:
                slots[text(path, None)] = shape.string_nodes.index(node)
            elif isinstance(label, str) or label is Mark.NULL:
                facts.append(text(path, label))
                if isinstance(label, str) and (number := as_number(label)) is not None:
                    numbers[text(path, None)] = number
        return tuple(facts), numbers, slots

    found = []
    for entry in lexicon:
        node = entry.shape.follow(target)
        value = None if node is None else entry.shape.labels[node]
        if value is Mark.STRING:
            value = entry.strings[entry.shape.string_nodes.index(node)]
        if value is None or value is Mark.OPEN_LIST:
            continue
        facts, numbers, slots = parts(entry.shape)
        # A column of measurements has so many values that it is read as strings.
        measured = {path: as_number(entry.strings[slot]) for path, slot in slots.items()}
        numbers = numbers | {path: n for path, n in measured.items() if n is not None}
        found.append(
            LabelledInstance(lexicon.word(entry), text(target, value), facts, numbers, entry.id)
        )
    return sorted(found, key=lambda instance: instance[:3])


def as_number(text: str) -> float | None:
    """A comma is a decimal sign, unless it sets thousands apart.

    >>> as_number("0,125"), as_number("1,200"), as_number("3sg")
    (0.125, 1200.0, None)
    """
    if _THOUSANDS.fullmatch(text):
        return float(text.replace(",", ""))
    return float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else None


class Sample:
    """Instances, with the positions of those that each cue holds of."""

    def __init__(self, instances: Sequence[LabelledInstance]) -> None:
        self.instances = instances
        self.values = [instance.value for instance in instances]
        self.facts: dict[str, list[int]] = {}
        self.numbers: dict[str, dict[int, float]] = {}
        for position, instance in enumerate(instances):
            for fact in instance.facts:
                self.facts.setdefault(fact, []).append(position)
            for path, number in instance.numbers.items():
                self.numbers.setdefault(path, {})[position] = number
        self.holders = cache(self._holders)

    @cached_property
    def affixes(self) -> dict[str, AffixRules[str]]:
        words = [(instance.word, instance.value) for instance in self.instances]
        return {"ending": AffixRules(words), "beginning": AffixRules(words, beginnings=True)}

    def _holders(self, cue: Cue) -> set[int]:
        if cue.kind == "fact":
            return set(self.facts.get(cue.text, ()))
        if cue.kind in ("ending", "beginning"):
            return set(self.affixes[cue.kind].holders(cue.text))
        numbers = self.numbers.get(cue.text, {})
        return {at for at, n in numbers.items() if (n > cue.threshold) == (cue.kind == ">")}

    def extent(self, premise: Sequence[Cue]) -> set[int]:
        sets = sorted(map(self.holders, premise), key=len)
        return set.intersection(*sets) if sets else set(range(len(self.values)))


def splits(
    instances: Sequence[LabelledInstance], held_out: Sequence[LabelledInstance] | None
) -> Iterator[tuple[Sequence[LabelledInstance], Sequence[LabelledInstance]]]:
    """Pairs of instances to learn from and to test on; without `held_out`, tenths in turn."""
    if held_out is not None:
        yield instances, held_out
        return
    tested = 0
    for fold in range(_FOLDS):
        test = [instance for instance in instances if instance.fold == fold]
        if 0 < len(test) < len(instances) and tested < _ENOUGH_TO_TEST:
            tested += len(test)
            yield [instance for instance in instances if instance.fold != fold], test
