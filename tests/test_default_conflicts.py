"""Defaults of which neither overrides the other."""

from itertools import combinations
from random import Random
from time import process_time

import pytest
from tdl_support import BASE, entry_view, grammar

from typeind.errors import LimitError


def with_parents(defaults, base=BASE):
    """An entry whose type has a parent for each of the defaults."""
    types = [f"d{n} := sign & /l [ {own} ]." for n, own in enumerate(defaults)]
    parents = " & ".join(f"d{n}" for n in range(len(defaults)))
    return grammar(" ".join([*types, f"all := {parents}."]), "e := all.", base)


@pytest.mark.parametrize("seed", range(25))
def test_what_stays_is_what_all_greatest_consistent_choices_have(seed):
    # F and G are one node, and any two of a, b and c unify, but not all three.
    base = (
        "v := *top*. a := v. b := v. c := v. d := v. ab := a & b. ac := a & c. bc := b & c. "
        "string := *top*. sign := *top* & [ F v & #1, G #1, H v ].\n"
    )
    chosen = Random(seed).sample([(path, value) for path in "FGH" for value in "abcd"], 5)
    found = entry_view(with_parents([" ".join(own) for own in chosen], base).lexicon.entries[0])
    for paths in "FG", "H":
        values = {value for path, value in chosen if path in paths}
        fitting = [{v} for v in values] + [set(two) for two in combinations(values - {"d"}, 2)]
        greatest = [own for own in fitting if not any(own < other for other in fitting)]
        common = set.intersection(*greatest) if greatest else set()
        assert found[paths[0]] == ("".join(sorted(common)) or "v")


def opposed(pairs):
    def each(value):
        return ", ".join(f"F{n} {value}" for n in range(pairs))

    base = f"v := *top*. p := v. q := v. string := *top*. sign := *top* & [ {each('v')} ].\n"
    return with_parents([each("p"), each("q")], base)


def test_ten_conflicts_are_generalised():
    assert set(entry_view(opposed(10).lexicon.entries[0]).values()) == {"all", "v"}


@pytest.mark.parametrize("pairs", [60, 500])
def test_many_conflicts_are_refused_at_once(pairs):
    start = process_time()
    with pytest.raises(LimitError, match="too many defaults conflict in 'all'"):
        _ = opposed(pairs).lexicon
    assert process_time() - start < 3
