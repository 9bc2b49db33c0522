"""The quick walks over structures agree with plain ones."""

from __future__ import annotations

from itertools import pairwise, product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from typeind.core import Forest, PathIndex, Structure, freeze
from typeind.errors import UnificationError

_FEATURES = "ABC"
_NODES = 5
_PATHS = [path for length in range(4) for path in product(_FEATURES, repeat=length)]


@st.composite
def structures(draw: st.DrawFn) -> Structure:
    arcs = [
        draw(st.dictionaries(st.sampled_from(_FEATURES), st.integers(node + 1, _NODES)))
        for node in range(_NODES)
    ]
    return freeze([None] * (_NODES + 1), [*arcs, {}])[0]


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.lists(structures(), min_size=1, max_size=3), st.permutations(_PATHS))
def test_an_index_finds_each_path_in_any_order(
    shapes: list[Structure], paths: list[tuple[str, ...]]
) -> None:
    relabelled = [Structure(("x",) * len(shape.arcs), shape.arcs) for shape in shapes]
    forest = Forest([*shapes, *relabelled])
    index = PathIndex(forest, forest.roots)

    def nodes_at(path):
        found = (forest.follow([root], path) for root in forest.roots)
        return {owner: nodes[0] for owner, nodes in enumerate(found) if nodes}

    for path, other in pairwise(paths):
        nodes = nodes_at(path)
        assert index.nodes_at(path) == nodes
        labels = {owner: label for label, own in index.by_label(path).items() for owner in own}
        assert labels == {owner: forest.labels[node] for owner, node in nodes.items()}
        assert set(index.sharing(path, other)) == set(dict(nodes.items() & nodes_at(other).items()))


@settings(max_examples=30, derandomize=True, deadline=None)
@given(structures())
def test_one_structure_generalises_as_two_copies_do(shape: Structure) -> None:
    forest = Forest([shape, shape])
    alone, both = forest.generalise([0]), forest.generalise(forest.roots)
    assert alone.arcs == both.arcs
    assert alone.originals == [group[:1] for group in both.originals]


def test_a_cycle_is_reported_at_its_path() -> None:
    arcs = [{"A": 1, "Z": 3}, {"B": 2}, {"C": 4}, {}, {"D": 2}]
    with pytest.raises(UnificationError, match=r"value of A\.B contains itself"):
        freeze([None] * 5, arcs)
