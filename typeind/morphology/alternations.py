"""Gather the changes of single stems into alternations, each with the place where it holds.

That place is told either by the ending that follows (*c* becomes *qu* before *e*) or by a set of
cells (*e* becomes *ie* in the singular and the third plural of the present). A change that only one
word has is no alternation, unless the spelling leaves no choice.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from typeind.core import Affix, Letters, folded, grouped
from typeind.morphology.changes import StemChange, change_between, changes_between
from typeind.morphology.letters import are_vowels, as_letter_sets, bare, is_vowel, skeleton
from typeind.morphology.stems import Endings, Fit

_USUAL_TAILS = ("C", "CC", "CCC")
"""A change of the last vowel holds before any consonants, and not only those that were seen."""
VOWEL = "a vowel"
"""Among the letters of an environment, stands for every vowel."""


class Environment(NamedTuple):
    """Where an alternation holds: in some cells, or before some letters ("" for none)."""

    cells: frozenset[str] = frozenset()
    letters: frozenset[str] = frozenset()

    def holds(self, cell: str, suffix: str) -> bool:
        first = bare(suffix[:1])
        is_vowel_next = VOWEL in self.letters and bool(first) and is_vowel(first)
        return cell in self.cells or first in self.letters or is_vowel_next


@dataclass(eq=False)
class StemAlternation:
    changes: set[StemChange]
    """All of one kind."""
    environment: Environment
    words: list[int]
    stems: Sequence[str] = ()
    is_automatic: bool = False
    """In the classes that have it, every stem that it fits has it."""

    @property
    def change(self) -> StemChange:
        return min(self.changes)

    @cached_property
    def affix(self) -> Affix:
        changes = set(self.changes)
        if all(c.old and c.new and are_vowels(c.old) and c.tail in _USUAL_TAILS for c in changes):
            changes |= {self.change._replace(tail=tail) for tail in _USUAL_TAILS}
        patterns = (pattern for change in sorted(changes) for pattern in self._patterns(change))
        return Affix(False, tuple(patterns))

    def _patterns(self, change: StemChange) -> Iterator[tuple[Letters, Letters]]:
        """What drops is stated with its very neighbours.

        The LKB refuses a pattern that leaves nothing, and ACE would put the letters back anywhere.
        """
        old, new, tail = change
        if new:
            yield (*old, *as_letter_sets(tail)), (*new, *as_letter_sets(tail))
            return
        ends = {stem[-1 - len(old) - len(tail) :] for stem in self.stems}
        for end in sorted(ends):
            if end[1:].startswith(old) and skeleton(end[1 + len(old) :]) == tail:
                yield tuple(end), (end[0], *end[1 + len(old) :])

    @property
    def in_words(self) -> str:
        old, new, tail = self.change
        if len({change[:2] for change in self.changes}) > 1:
            return {
                "vowel-dropping": "The stem's last vowel drops",
                "doubling": "The stem's last letter is doubled",
                "undoubling": "A double letter at the end of the stem becomes single",
            }[self.change.process]
        what = f"{old} drops" if old else f"{new} is added"
        what = f"{old} becomes {new}" if old and new else what
        return f"{'Inside' if tail else 'At the end of'} the stem, {what}"

    @property
    def name(self) -> str:
        old, new, _ = self.change
        if len({change[:2] for change in self.changes}) > 1:
            return self.change.process
        return f"{old}-to-{new}" if old and new else f"{old}-dropping" if old else f"{new}-adding"


class _ChangedWord(NamedTuple):
    word: int
    changes: set[StemChange]
    changed: frozenset[str]
    unchanged: frozenset[str]
    """Cells, or the first letters of their endings."""


@dataclass(eq=False)
class _Cluster:
    members: list[_ChangedWord] = field(default_factory=list)
    changed: set[str] = field(default_factory=set)
    unchanged: set[str] = field(default_factory=set)

    def add(self, members: list[_ChangedWord], like: _ChangedWord | _Cluster) -> None:
        self.members += members
        self.changed |= like.changed
        self.unchanged |= like.unchanged

    def conflicts(self, other: _ChangedWord | _Cluster) -> int:
        return len(self.changed & other.unchanged) + len(self.unchanged & other.changed)


def find_alternations(
    fits: Sequence[Fit], endings: Sequence[Endings], classes: Sequence[object]
) -> list[StemAlternation]:
    """Each word has its fit, endings and class. The commonest alternation comes first."""
    following = [
        {cell: bare(own[cell][0].suffix[:1]) for cell in found.shapes}
        for found, own in zip(fits, endings, strict=True)
    ]
    found = [
        alternation
        for occurrences in _occurrences(fits).values()
        for alternation in _of_one_kind(occurrences, following)
    ]
    for alternation in found:
        alternation.stems = [fits[word].stem for word in alternation.words]
        alternation.is_automatic = _is_automatic(alternation, fits, following, classes)
    kept = (own for own in found if own.is_automatic or _recurs(own))
    return sorted(
        kept, key=lambda own: (-len(own.words), own.change, sorted(own.environment.cells))
    )


def _recurs(alternation: StemAlternation) -> bool:
    """Two words with one form each are two exceptions, and no pattern."""
    words = len(alternation.words)
    return words > 2 or (words == 2 and len(alternation.environment.cells) != 1)


def _occurrences(fits: Sequence[Fit]) -> dict[tuple[str, str, bool], list[_ChangedWord]]:
    variants = [sorted(set(found.shapes.values()) - {found.stem}) for found in fits]
    simple = Counter(
        change[:2]
        for found, own in zip(fits, variants, strict=True)
        for shape in own
        if (change := change_between(found.stem, shape)) and change.tail
    )
    of_vowels = [p for p in sorted(simple) if simple[p] > 1 and all(p) and are_vowels("".join(p))]
    by_kind: dict[tuple[str, str, bool], list[_ChangedWord]] = {}
    for word, (found, own) in enumerate(zip(fits, variants, strict=True)):
        changes = {shape: changes_between(found.stem, shape, of_vowels) for shape in own}
        # A shape that no change explains is no evidence against one.
        known = {c: s for c, s in found.shapes.items() if s == found.stem or changes[s]}
        for kind in sorted({change.kind for of_shape in changes.values() for change in of_shape}):
            having = {s: c for s, of_shape in changes.items() for c in of_shape if c.kind == kind}
            cells = frozenset(cell for cell, shape in known.items() if shape in having)
            occurrence = _ChangedWord(word, set(having.values()), cells, frozenset(known) - cells)
            by_kind.setdefault(kind, []).append(occurrence)
    return by_kind


def _of_one_kind(
    occurrences: list[_ChangedWord], following: Sequence[Mapping[str, str]]
) -> Iterator[StemAlternation]:
    """By letters or by cells, whichever needs fewer alternations."""
    by_letters, others = [], []
    for own in occurrences:
        letter_after = following[own.word].__getitem__
        changed = frozenset(map(letter_after, own.changed))
        unchanged = frozenset(map(letter_after, own.unchanged))
        if changed.isdisjoint(unchanged):
            by_letters.append(own._replace(changed=changed, unchanged=unchanged))
        else:
            others.append(own)
    phonological = _clusters(by_letters, must_overlap=False)
    rest, by_cells = _clusters(others), _clusters(occurrences)
    change = min(occurrences[0].changes)
    is_ablaut = bool(change.tail and change.old and change.new) and are_vowels(change.old)
    if len(by_cells) < len(phonological) + len(rest) + is_ablaut:
        phonological, rest = [], by_cells
    for cluster in phonological:
        letters = cluster.changed
        vowels = {letter for letter in letters if letter and is_vowel(letter)}
        if len(vowels) > 1 and "V" not in skeleton("".join(cluster.unchanged)):
            letters = letters - vowels | {VOWEL}
        yield _alternation(cluster, Environment(letters=frozenset(letters)))
    for cluster in rest:
        yield _alternation(cluster, Environment(cells=frozenset(cluster.changed)))


def _clusters(occurrences: Iterable[_ChangedWord], *, must_overlap: bool = True) -> list[_Cluster]:
    """Words agree if no cell tells them apart. A loner joins others if that saves exceptions."""
    alike = grouped(occurrences, lambda own: (own.changed, own.unchanged))
    clusters: list[_Cluster] = []
    for group in sorted(alike.values(), key=_precedence):
        first = group[0]
        related = (c for c in clusters if c.changed & first.changed or not must_overlap)
        agreeing = (c for c in related if not c.conflicts(first))
        if not (cluster := next(agreeing, None)):
            clusters.append(cluster := _Cluster())
        cluster.add(group, first)
    # Where few forms of each word are known, two clusters may have had no cell in common.
    for later in clusters[:0:-1]:
        earlier = clusters[: clusters.index(later)]
        if cluster := next((own for own in earlier if not own.conflicts(later)), None):
            cluster.add(later.members, later)
            clusters.remove(later)
    shared = [cluster for cluster in clusters if len(cluster.members) > 1]
    for cluster in [own for own in clusters if len(own.members) == 1 and shared]:
        (loner,) = cluster.members
        nearest = min(shared, key=lambda other: other.conflicts(loner))
        if len(nearest.changed & loner.changed) > len(nearest.changed & loner.unchanged):
            nearest.members.append(loner)
            clusters.remove(cluster)
    return clusters


def _precedence(group: list[_ChangedWord]) -> tuple[int, int, list[str], list[str]]:
    _, _, changed, unchanged = group[0]
    return -len(group), -len(changed | unchanged), sorted(changed), sorted(unchanged)


def _alternation(cluster: _Cluster, environment: Environment) -> StemAlternation:
    changes = {change for member in cluster.members for change in member.changes}
    return StemAlternation(changes, environment, sorted(own.word for own in cluster.members))


def _are_all_vowels(letters: Iterable[str]) -> bool:
    return all(own == VOWEL or (own and is_vowel(own)) for own in letters)


def _is_automatic(
    alternation: StemAlternation,
    fits: Sequence[Fit],
    following: Sequence[Mapping[str, str]],
    classes: Sequence[object],
) -> bool:
    """One word suffices only before vowels, for a consonant respelled or a vowel dropped.

    That word must be mostly regular: *avere*, *abbiamo* shows no rule of spelling.
    """
    old, new, tail = alternation.change
    letters, having = alternation.environment.letters, set(alternation.words)
    if tail or not letters or not old:
        return False
    if len(having) == 1:
        is_respelling = bool(new) and skeleton(old) in ("C", "CV")
        is_elision = not new and skeleton(old) == "V" and bare(old) == old
        only = fits[alternation.words[0]]
        is_regular = 2 * only.exceptions < len(only.shapes)
        if not ((is_respelling or is_elision) and is_regular and _are_all_vowels(letters)):
            return False
    ends = tuple({change.old for change in alternation.changes})
    holds = alternation.environment.holds
    concerned = {classes[word] for word in having}
    # One word is no rule beside others that do something else, as hago is not beside conozco.
    return not any(
        (found.shapes[cell] == found.stem or len(having) == 1) and holds("", letter)
        for word, found in enumerate(fits)
        if word not in having and classes[word] in concerned and found.stem.endswith(ends)
        for cell, letter in following[word].items()
    )


def other_stem(lemma: str, changed: Sequence[str], unchanged: Sequence[str]) -> str:
    """A form with the changed stem; or one without, if the lemma has it, as *dux* does."""

    def letters(word: str) -> str:
        return "".join(map(bare, folded(word)))

    return next(iter(unchanged if letters(lemma) in map(letters, changed) else changed), "")
