"""Counts on real contexts, each of which independent algorithms agree on."""

import csv

import pytest

from typeind.core.text import read_source
from typeind.fca.context import Context
from typeind.fca.lattices import aoc_poset, lattice
from typeind.fca.sets import mask_of
from typeind.formats.contexts import read_context


def scaled_table(path):
    """One attribute for each value of each column but the first."""
    with path.open(encoding="utf-8", newline="") as file:
        header, *records = csv.reader(file)
    numbers = {}
    rows = tuple(
        mask_of(
            numbers.setdefault(f"{name}:{value}", len(numbers))
            for name, value in zip(header[1:], record[1:], strict=True)
            if value
        )
        for record in records
    )
    return Context(tuple(record[0] for record in records), tuple(numbers), rows)


@pytest.mark.parametrize(
    ("name", "shape", "lattice_counts", "aoc_counts"),
    [
        ("worked/eight-nouns.csv", (8, 19), (20, 34), (15, 21)),
        ("worked/abcde.cxt", (7, 5), (9, 11), (6, 6)),
        ("contexts/small.cxt", (100, 50), (2_882, 10_558), (150, 997)),
        ("tables/german-nouns.csv", (87_291, 562), (1_420, 4_037), (468, 1_681)),
        ("contexts/celex-like.cxt.gz", (9_567, 2_032), (84_629, 334_878), (10_775, 56_486)),
        ("contexts/mushroom.cxt.gz", (8_124, 119), (238_710, 1_370_991), (8_237, 83_203)),
    ],
)
def test_known_counts(corpus, name, shape, lattice_counts, aoc_counts):
    path = corpus / name
    context = scaled_table(path) if path.suffix == ".csv" else read_context(read_source(path))
    assert (len(context.objects), len(context.attributes)) == shape
    for order, counts in (lattice(context), lattice_counts), (aoc_poset(context), aoc_counts):
        assert (len(order), order.edge_count) == counts
