"""The classes that a linguist starts from: parts of speech, and the values of each dimension.

A dimension is a group of facts that vary together, and independently of other groups: the cells of
the plural, say, as against those of the singular. Where the glossary knows a lexicon's geometry,
its terms give the dimensions. In a table they are found by how well one column predicts another.
"""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from functools import cached_property, reduce
from itertools import chain, permutations, repeat
from math import log
from operator import or_

from typeind.core import MOST_DETAIL, PackedLexicon, Path, grouped
from typeind.fca import Partition, mask_of, members, transpose
from typeind.induction.selection.classes import has_more_glbs_than
from typeind.induction.selection.context import BasicClass, GivenClass, WeightedContext
from typeind.induction.terms.roles import UNKNOWN_PHRASE, Roles
from typeind.induction.terms.signs import POS, TRUE_ATOMS

FLAGS = "further features"

_OF_WORD_FORMS = ("government", "agreement", "case")
"""Dimensions of terms.toml that the training grammars mostly leave to rules. In a lexicon like
theirs, these terms only give names."""
_DEPENDENT = 0.8
"""The share of a column's uncertainty that another must remove. Eight percent of noise in both
leaves at most about 0.6, so chance does not link the columns of a noisy table."""
_MOST_BY_CHANCE = 0.3
"""With so few entries that chance alone would remove this share, nothing is concluded."""
_USUAL_DIMENSIONS = 3
"""A column that goes with no other is a dimension only among this many, since a leaf with more
parents is hard to read. By judgement."""
_STRAYS = 0.25
"""A part of speech that is told by features alone may be marked by lacking some, which no type can
say. It is kept if this few other entries meet its constraints; by judgement."""
_AGREEING, _ROWS_TO_TRY = 0.85, 3
"""Failing that, a fact of its commonest rows picks it out, if the two agree this well. Set by
judgement, on the flat ERG."""
_LOPSIDED = 0.3
"""The entropy of a column in which about nine entries in ten have one value; by judgement."""
_USUAL_FLAGS = 24
"""So many of the commonest flags are tried as classes; by judgement."""
_ENTRIES_IN_A_STEP = 2_000
"""Intersecting masks of this many entries takes about as long as visiting one row."""
_SPARE_GLBS = 20
"""So few glbs never cost a dimension: a signature has about as many types."""


def basic_classes(
    context: WeightedContext, roles: Roles, packed: PackedLexicon, given: Sequence[GivenClass] = ()
) -> list[BasicClass]:
    classes = _term_classes(context, roles, packed)
    basic = [own for own in classes if own.dimension == POS]
    classes += _given_classes(context, packed, given, basic)
    if context.is_table:
        parts = [own.extent for own in basic]
        taken = {(feature,) for own in given for feature in own.features}
        for part in filter(None, [*parts, context.everyone & ~sum(parts)]):
            found = _found_classes(
                context, part, taken, lambda p: [packed.feature_order[f] for f in p]
            )
            # No type can say that its entries lack a part of speech.
            classes += (b for b in found if context.extent(context.intent(b.extent)) == b.extent)
    return classes


def _given_classes(
    context: WeightedContext,
    packed: PackedLexicon,
    given: Sequence[GivenClass],
    parts: Sequence[BasicClass],
) -> Iterator[BasicClass]:
    shapes = enumerate(packed.entries) if given else ()
    shape_of = {position: shape for shape, own in shapes for position in own}
    for entries, dimension, term, features in given:
        if extent := context.rows_of({shape_of[position] for position in entries}):
            part = next((own.extent for own in parts if own.extent & extent), context.everyone)
            paths = tuple((feature,) for feature in features if feature in packed.feature_order)
            facts = mask_of(bit for bit, fact in enumerate(context.facts) if fact.path in paths)
            facts |= context.intent(part)
            yield BasicClass(
                extent, dimension, term, facts=facts, paths=paths, is_leaf=not dimension
            )


def _term_classes(
    context: WeightedContext, roles: Roles, packed: PackedLexicon
) -> list[BasicClass]:
    """The parts of speech, and then the terms. One that no facts pick out only gives a name."""
    found: dict[tuple[str | None, str], tuple[set[int], frozenset[str]]] = {}
    every = roles.properties
    for alike in grouped(range(len(every)), lambda shape: frozenset(every[shape].items())).values():
        properties = every[alike[0]]
        if POS in properties:
            found.setdefault((POS, properties[POS]), (set(), frozenset()))[0].update(alike)
        for name, term in roles.glossary.terms_for(properties):
            if (term.dimension, name) not in found:
                found[term.dimension, name] = set(), roles.glossary.supertypes(term)
            found[term.dimension, name][0].update(alike)
    dimensions = [POS, *(term.dimension for term in roles.glossary.terms.values())]
    classes = []
    misjudged: set[int] = set()
    for dimension, name in sorted(found, key=lambda key: (dimensions.index(key[0]), key[1])):
        shapes, above = found[dimension, name]
        if not (shapes := shapes - misjudged):
            continue
        extent, entries = context.rows_of(shapes), packed.weight(shapes)
        is_exact = context.weight(extent) == entries
        strays = context.weight(context.extent(context.intent(extent)) ^ extent) * (entries > 1)
        is_class = strays <= _STRAYS * entries * (dimension == POS)
        is_class &= not (dimension in _OF_WORD_FORMS and context.is_of_full_grammar)
        is_guess = dimension == POS and roles.guesses_parts_of_speech
        if is_guess and not is_class and (nearest := _nearest_concept(context, extent)):
            misjudged.update(s for row in members(extent & ~nearest) for s in context.shapes[row])
            extent, is_class, is_exact = nearest, True, True
        if is_exact and UNKNOWN_PHRASE not in re.split("[ -]", name):
            classes.append(
                BasicClass(
                    extent,
                    dimension if is_class else None,
                    name,
                    above,
                    can_end_name=bool(dimension),
                )
            )
    return classes


def _nearest_concept(context: WeightedContext, extent: int) -> int:
    """The rows of the one fact that agrees best with some rows, or 0 if none agrees well."""
    size, weights = context.weight(extent), context.weights
    heaviest = sorted(members(extent), key=lambda row: -weights[row])[:_ROWS_TO_TRY]
    facts = reduce(or_, map(context.rows.__getitem__, heaviest))

    def agreement(column: int) -> float:
        shared = context.weight(column & extent)
        return shared / context.weight(column | extent) if shared >= _AGREEING * size else 0

    best = max(sorted({context.columns[f] for f in members(facts)}), key=agreement, default=0)
    return best if best != context.everyone and agreement(best) >= _AGREEING else 0


def _found_classes(
    context: WeightedContext,
    within: int,
    taken_paths: Container[Path],
    order: Callable[[Path], list[int]],
) -> Iterator[BasicClass]:
    """The values of each dimension of some rows, the most telling dimension first."""
    rows = members(within)
    weights = [context.weights[row] for row in rows]
    common = context.intent(within)
    by_path: dict[Path, int] = {}
    for bit, fact in enumerate(context.facts):
        if context.columns[bit] & within and not common >> bit & 1 and fact.path not in taken_paths:
            by_path[fact.path] = by_path.get(fact.path, 0) | 1 << bit
    flags = {
        path: own
        for path, own in sorted(by_path.items())
        if own.bit_count() == 1 and context.facts[own.bit_length() - 1].value in TRUE_ATOMS
    }
    columns = {
        path: _PathValues([context.rows[row] & facts for row in rows], weights)
        for path, facts in sorted(by_path.items())
        if path not in flags
    }
    columns = {p: c for p, c in columns.items() if _classifies(len(c.counts), sum(weights))}
    groups = sorted(
        _dependent_groups(columns), key=lambda own: (_rank(own, columns), min(map(order, own)))
    )
    taken: list[list[int]] = []
    for paths in groups[: _USUAL_DIMENSIONS + MOST_DETAIL]:
        facts = sum(by_path[path] for path in paths)
        values = _counts([context.rows[row] & facts for row in rows], weights)
        closed = ((within & context.extent(own), count) for own, count in values.items() if own)
        # A few entries with gaps are no value, though all others that fill the gaps meet them.
        extents = [extent for extent, count in closed if 1 < context.weight(extent) <= 2 * count]
        if not _has_few_glbs(within, [*taken, extents]):
            break
        taken.append(extents)
        detail = len(taken) - _USUAL_DIMENSIONS
        name = ", ".join(".".join(path) for path in sorted(paths, key=order))
        for extent in extents:
            yield BasicClass(
                extent,
                name,
                facts=facts | common,
                paths=tuple(paths),
                detail=min(detail, 0) if paths[1:] else detail,
            )
    yield from _flag_classes(context, within, flags, taken[:_USUAL_DIMENSIONS])


def _flag_classes(
    context: WeightedContext, within: int, flags: dict[Path, int], taken: list[list[int]]
) -> Iterator[BasicClass]:
    """A flag is `+` or missing, as for each frame that a verb may have."""
    paths = {within & context.extent(fact): path for path, fact in reversed(flags.items())}
    commonest = sorted(paths, key=lambda extent: (-context.weight(extent), paths[extent]))
    facts = sum(flags.values()) | context.intent(within)
    for rank, extent in enumerate(commonest[:_USUAL_FLAGS]):
        if context.weight(extent) > 1 and _has_few_glbs(within, [*taken, [extent]]):
            taken = [*taken, [extent]]
            detail = -MOST_DETAIL + (rank + 1) * MOST_DETAIL // _USUAL_FLAGS
            yield BasicClass(extent, FLAGS, facts=facts, paths=(paths[extent],), detail=detail)


def _has_few_glbs(within: int, dimensions: list[list[int]]) -> bool:
    """Would these values and the leaves that combine them need no more glbs than types?"""
    values = [extent for extents in dimensions for extent in extents]
    of_row = transpose(values, within.bit_length())
    leaves = {tuple(value + 1 for value in members(own)) for own in of_row if own & (own - 1)}
    parents = [(), *[(0,)] * len(values), *sorted(leaves)]
    return not has_more_glbs_than(parents, len(parents) + _SPARE_GLBS)


class _PathValues:
    """The value of one path in each row, as a number."""

    def __init__(self, values: Sequence[int], weights: Sequence[int]) -> None:
        numbers: dict[int, int] = {}
        self.values = [numbers.setdefault(value, len(numbers)) for value in values]
        self.weights = weights
        self.counts = _counts(self.values, weights)
        self.recurring = sum(count > 1 for count in self.counts.values())
        self.entropy = _entropy(self.counts.values())
        ((usual, _),) = self.counts.most_common(1)
        self._unusual = [row for row, value in enumerate(self.values) if value != usual]

    def predicts(self, other: _PathValues) -> float:
        """Theil's uncertainty coefficient, less what chance would give (Miller 1955)."""
        chance = (len(self.counts) - 1) * (len(other.counts) - 1) / (2 * self.counts.total())
        if chance > other.entropy * _MOST_BY_CHANCE:
            return 0
        shared = self.entropy + other.entropy - _entropy(self._joint_counts(other))
        return round((shared - chance) / (other.entropy - chance), 9)

    def _joint_counts(self, other: _PathValues) -> list[int]:
        """How many entries have each pair of values, by whichever way is cheaper."""
        steps = 1 + self.counts.total() // _ENTRIES_IN_A_STEP
        if len(self.counts) * len(other.counts) * steps < len(other._unusual):
            return [(one & two).bit_count() for one in self._entries for two in other._entries]
        # Only the other's unusual rows are visited, so that a sparse table costs little.
        pairs: Counter[tuple[int, int]] = Counter()
        with_usual = dict(self.counts)
        for row in other._unusual:
            pairs[self.values[row], other.values[row]] += self.weights[row]
            with_usual[self.values[row]] -= self.weights[row]
        return [*pairs.values(), *with_usual.values()]

    @cached_property
    def _entries(self) -> list[int]:
        """For each value, a mask with a bit for each entry that has it."""
        values = list(chain.from_iterable(map(repeat, self.values, self.weights)))
        return list(map(mask_of, grouped(range(len(values)), values.__getitem__).values()))


def _counts(values: Sequence[int], weights: Sequence[int]) -> Counter[int]:
    counts = Counter(values)
    for value, weight in zip(values, weights, strict=True):
        if weight > 1:
            counts[value] += weight - 1
    return counts


def _entropy(counts: Iterable[int]) -> float:
    own = sorted(filter(None, counts))
    return log(sum(own)) - sum(count * log(count) for count in own) / sum(own)


def _dependent_groups(columns: dict[Path, _PathValues]) -> Iterator[list[Path]]:
    """Each column goes with the one that predicts it best, so that none joins two dimensions."""
    best: dict[Path, tuple[float, Path]] = {}
    for path, other in permutations(columns, 2):
        if (columns[other].entropy, path) > (columns[path].entropy, other):
            share = columns[other].predicts(columns[path])
            if share >= _DEPENDENT and share > best.get(path, (0, ()))[0]:
                best[path] = share, other
    linked: Partition[Path] = Partition()
    for path, (_, other) in best.items():
        linked.unite([other, path])
    for paths in _named_alike(columns):
        rows = set(zip(*(columns[path].values for path in paths), strict=True))
        if _classifies(len(rows), sum(columns[paths[0]].weights)):
            linked.unite(paths)
    groups: dict[Path, list[Path]] = {}
    for path in columns:
        groups.setdefault(linked.find(path), []).append(path)
    yield from groups.values()


def _named_alike(paths: Iterable[Path]) -> Iterable[list[Path]]:
    """The cells `SING NOM` and `SING GEN` belong together, even if neither predicts the other."""
    groups: dict[str, list[Path]] = {}
    for path in paths:
        first, *others = re.split("[-. ]", ".".join(path))
        if others:
            groups.setdefault(first, []).append(path)
    return groups.values()


def _classifies(values: int, entries: int) -> bool:
    """What has a new value for every other entry predicts everything, and classifies nothing."""
    return values <= max(entries // 2 + 1, 2)


def _rank(paths: list[Path], columns: dict[Path, _PathValues]) -> tuple[int, bool, int]:
    """Only by what a few more words rarely change; ties go by the order of the features."""
    own = [columns[path] for path in paths]
    is_lopsided = max(column.entropy for column in own) < _LOPSIDED
    return -len(own), is_lopsided, -max(column.recurring for column in own)
