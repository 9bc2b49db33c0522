"""Facets and regular polysemy below a synset (Priss 2005, section 4.2).

A synset *divides* others by those of its hyponyms that exclude each other, as *person* does by
*male* and *female*. Where two divisions cross, each becomes a column of a table, in which
`induce`'s search for dimensions tells the independent ones from those that vary together.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence, Set
from dataclasses import dataclass, field
from itertools import combinations, product
from typing import NamedTuple, Unpack

from typeind.core import LexiconBuilder, children_of, grouped, public, reached
from typeind.errors import Problem, UsageError, counted
from typeind.fca import Context
from typeind.formats import TOP_SORT, Input, InputOptions, Wordnet, open_wordnet, wordnet_files
from typeind.induction import Inducer
from typeind.tdl import Namespace

_MOST_DIVISIONS = 24
"""The search compares each two columns, so only the largest are tried. By judgement."""
_LEAST_WORDS, _STEPS_UP = 3, 2
"""Polysemy is regular if so many synsets show it, between classes that are at most so far above
the senses. Higher classes, such as *abstraction*, fit any word. By judgement."""
_LEAST_SHARE = 0.1
"""So much of the smaller class must show it, or large classes meet by chance. By judgement."""
_STRAYS = 1 / 3
"""Classes still exclude each other if this share of one is in the others. By judgement."""
_ALSO = "also"


class _Division(NamedTuple):
    synset: str
    values: dict[str, set[str]]
    marked: set[str]

    def crosses(self, other: _Division) -> bool:
        """Do two values of the one each occur with the same two values of the other?"""
        met = [
            {name for name, own in other.values.items() if not own.isdisjoint(extent)}
            for extent in self.values.values()
        ]
        return any(len(one & another) > 1 for one, another in combinations(met, 2))


@dataclass(frozen=True)
class Facet:
    name: str
    """The synset whose hyponyms are the values."""
    values: Mapping[str, tuple[str, ...]]
    """The synsets that have each value."""
    unmarked: tuple[str, ...]
    """Those of which the wordnet does not say."""


@dataclass(frozen=True)
class Polysemy:
    """Each of the words has one sense below `sort`, and another below `also`."""

    sort: str
    also: str
    words: tuple[str, ...]


@dataclass(frozen=True)
class Facets:
    synsets: int
    facets: tuple[Facet, ...]
    polysemy: tuple[Polysemy, ...]
    context: Context = field(repr=False)
    """The synsets with attributes such as `person:female` and `also:meat`, to draw."""
    warnings: tuple[Problem, ...] = field(repr=False)

    def scale(self, name: str) -> tuple[str, ...]:
        """The attributes of a facet or, for `also`, of polysemy; the largest first."""
        own = [n for n, text in enumerate(self.context.attributes) if text.startswith(f"{name}:")]
        own.sort(key=lambda n: -self.context.columns[n].bit_count())
        return tuple(self.context.attributes[n] for n in own)


@public(InputOptions)
def facets(source: Input, *, below: str | None = None, **options: Unpack[InputOptions]) -> Facets:
    """Find the independent dimensions and the regular polysemy below a synset.

    Args:
        source: A wordnet's file.
        below: The synset, by its name, its id or a word. By default all nouns.
        **options: How to read the source; see `read_lexicon`.
    """
    if not (files := wordnet_files(source, options)):
        raise UsageError("facets are found in a wordnet (.xml); 'typeind induce' takes any lexicon")
    wordnet = open_wordnet(files, options)
    part = wordnet.subtree(below)
    members = [sort for sort, above in part.hypernyms.items() if above]
    told = dict(_told_hypernyms(wordnet, members))
    hypernyms = {sort: [*above, *told.get(sort, ())] for sort, above in wordnet.hypernyms.items()}
    extents: dict[str, set[str]] = {}
    for member in members:
        for sort in reached([member], hypernyms):
            extents.setdefault(sort, set()).add(member)
    found = tuple(_independent(_crossing(list(_divisions(wordnet, extents))), members))
    patterns = _polysemy(wordnet, members)
    attributes: dict[str, list[str]] = {member: [] for member in members}
    for facet in found:
        for value, own in facet.values.items():
            for member in own:
                attributes[member].append(f"{facet.name}:{value}")
    for pattern, own_senses in patterns.items():
        for member in own_senses:
            attributes[member].append(f"{_ALSO}:{pattern.also}")
    warnings = list(part.warnings)
    if told:
        first, (sort, *_) = next(iter(told.items()))
        note = f"hypernyms read from words or definitions: {counted(len(told), 'synsets')}"
        warnings.append(Problem(f"{note}, such as {first} below {sort}", severity="note"))
    context = Context.from_names(attributes)
    return Facets(len(members), found, tuple(patterns), context, tuple(warnings))


def _told_hypernyms(wordnet: Wordnet, members: Sequence[str]) -> Iterator[tuple[str, list[str]]]:
    """*Father* is "a male parent", so it is below *male*, if other members are said to be."""
    crossing = [own for own in members if len(wordnet.hypernyms[own]) > 1]
    common = wordnet.hierarchy.common_ancestors(members)
    outside = reached(crossing, wordnet.hypernyms) - {*members, *common}
    classes = grouped(sorted(outside), lambda sort: "".join(wordnet.synsets[sort].words[:1]))
    for member in members if classes else ():
        synset, above = wordnet.synsets[member], wordnet.hypernyms[member]
        genera = {word for own in above if own != TOP_SORT for word in wordnet.synsets[own].words}
        # Only the start of a definition is about the synset itself; an article may stand first.
        opening = re.findall(r"[\w-]+", synset.gloss)[:3]
        phrases = [*(word.split() for word in synset.words), opening[:2], opening[1:]]
        said = {own[0] for own in phrases if " ".join(own[1:]) in genera}
        found = {classes[word][0] for word in said if len(classes.get(word, ())) == 1}
        if new := found - wordnet.hierarchy.ancestors[member]:
            yield member, sorted(new)


def _divisions(wordnet: Wordnet, extents: Mapping[str, set[str]]) -> Iterator[_Division]:
    """Each hyponym, from the largest down, joins the first division that it hardly overlaps."""
    hyponyms = children_of({s: own for s, own in wordnet.hypernyms.items() if s in extents})
    for synset, below in hyponyms.items():
        found: list[_Division] = []
        for sort in sorted(below, key=lambda sort: (-len(extents[sort]), sort)):
            own = extents[sort]
            if not 1 < len(own) < len(extents[TOP_SORT]):
                continue
            fitting = (d for d in found if len(own & d.marked) <= _STRAYS * len(own))
            if (division := next(fitting, None)) is None:
                found.append(division := _Division(synset, {}, set()))
            division.marked.update(own)
            division.values[sort] = own
        yield from (division for division in found if len(division.values) > 1)


def _crossing(divisions: list[_Division]) -> list[_Division]:
    """The largest first."""
    largest = sorted(divisions, key=lambda own: -len(own.marked))[:_MOST_DIVISIONS]
    return [a for a in largest if any(a is not b and a.crosses(b) for b in largest)]


def _independent(divisions: Sequence[_Division], members: Sequence[str]) -> Iterator[Facet]:
    """For each dimension of the table, the largest of its columns."""
    builder = LexiconBuilder[tuple[tuple[str, str], ...]](lambda row: [(f, [v]) for f, v in row])
    # Columns and values go by numbers, so that none is taken for a grammatical term.
    columns = {
        f"D{n}": {own: f"v{n}-{k}" for k, extent in enumerate(values.values()) for own in extent}
        for n, (_, values, _) in enumerate(divisions)
    }
    for member in members:
        builder.add(member, tuple((f, c[member]) for f, c in columns.items() if member in c), ())
    basic = Inducer(builder.lexicon()).context.basic if divisions else []
    chosen = {min(int(path[0][1:]) for path in own.paths) for own in basic if own.paths}
    free = Namespace([_ALSO])
    taken: list[_Division] = []
    for own in (divisions[n] for n in sorted(chosen)):
        # Empty cells hide from the search that man and woman only repeat male and female.
        if all(own.crosses(other) or own.marked.isdisjoint(other.marked) for other in taken):
            taken.append(own)
            values = {value: tuple(sorted(extent)) for value, extent in own.values.items()}
            unmarked = tuple(sorted(set(members) - own.marked))
            yield Facet(free.claim_like(own.synset, "-"), values, unmarked)


def _polysemy(wordnet: Wordnet, members: Sequence[str]) -> dict[Polysemy, Set[str]]:
    """Each pattern with its synsets. It must explain enough words that no larger one does."""
    synsets, ancestors = wordnet.synsets, wordnet.hierarchy.ancestors

    def near(sort: str) -> set[str]:
        found = {sort}
        for _ in range(_STEPS_UP):
            found |= {parent for own in found for parent in wordnet.hypernyms[own]}
        return found - {sort, TOP_SORT}

    pairs: dict[tuple[str, str], set[tuple[str, str, str]]] = {}
    for member in members:
        for word in synsets[member].words:
            for other in wordnet.senses[word]:
                if synsets[other].part_of_speech == synsets[member].part_of_speech:
                    apart = near(member) - ancestors[other], near(other) - ancestors[member]
                    for pair in product(*apart):
                        pairs.setdefault(pair, set()).add((word, member, other))

    def size(senses: Set[tuple[str, str, str]]) -> int:
        """Synonyms, and several senses of one word, count once."""
        return min(map(len, map(set, zip(*senses, strict=True))), default=0)

    def hyponyms(sort: str) -> int:
        children = wordnet.hierarchy.children
        return sum(1 + len(children[own]) for own in children[sort])

    patterns: dict[Polysemy, Set[str]] = {}
    explained: set[tuple[str, str, str]] = set()
    depths = {pair: sum(len(ancestors[own]) for own in pair) for pair in pairs}
    for pair in sorted(pairs, key=lambda pair: (-size(pairs[pair]), -depths[pair], pair)):
        new = size((senses := pairs[pair]) - explained)
        if new >= _LEAST_WORDS and new >= _LEAST_SHARE * min(map(hyponyms, pair)):
            explained |= senses | {(word, other, member) for word, member, other in senses}
            words = tuple(sorted({word for word, _, _ in senses}))
            patterns[Polysemy(*pair, words)] = {member for _, member, _ in senses}
    return patterns
