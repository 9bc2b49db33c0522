"""Real grammars against what the LKB makes of them."""

import gzip
import json

import pytest

import typeind
from typeind.core.labels import Mark
from typeind.core.options import paused_collector
from typeind.core.structure import freeze
from typeind.tdl.loader import read_grammar


@pytest.fixture(autouse=True)
def _without_collections():
    with paused_collector():
        yield


@pytest.mark.parametrize(
    ("name", "counts"),
    [
        ("g8gap", (62, 2, 13)),
        ("textbook", (626, 21, 510)),
        ("spanish", (791, 50, 605)),
        ("abui", (1124, 422, 85)),
        ("yue", (1167, 418, 122)),
        ("indra", (1509, 621, 16829)),
        ("erg2007", (4160, 2037, 29123)),
    ],
)
def test_counts_and_expansions(corpus, name, counts):
    encoding = "latin-1" if name == "spanish" else None
    grammar = typeind.load_grammar(corpus / "grammars" / name, encoding=encoding)
    entries = {entry.id.lower(): entry for entry in grammar.lexicon.entries}
    assert (len(grammar.hierarchy.parents), grammar.glbs, len(entries)) == counts
    with gzip.open(corpus / "expanded" / f"{name}.jsonl.gz", "rt", encoding="utf-8") as lines:
        for expected in map(json.loads, lines):
            types, arcs = zip(*expected["nodes"], strict=True)
            shape, order = freeze([Mark.STRING if t[0] == '"' else t for t in types], arcs)
            strings = tuple(types[order[node]][1:-1] for node in shape.string_nodes)
            assert entries[expected["id"].lower()][1:] == (shape, strings), expected["id"]


@pytest.mark.parametrize(
    ("top", "counts", "missing_files"),
    [
        ("indra/indonesian-pet.tdl", (1509, 621), 5),
        ("erg2007/english.tdl", (4067, 2037, 29103), 0),
        ("erg2025/english.tdl", (7483, 4730, 164), 0),
    ],
)
def test_top_files(corpus, top, counts, missing_files):
    result = typeind.check(corpus / "grammars" / top)
    assert (result.types, result.glbs, result.entries)[: len(counts)] == counts
    assert [error.message[:11] for error in result.errors] == ["cannot read"] * missing_files


@pytest.mark.parametrize(
    ("name", "types"),
    [
        ("redundant-parent", ["canoe", "boat", "vessel"]),
        ("feature-introduced-twice", ["fox", "hare"]),
    ],
)
def test_faulty_cases(corpus, name, types):
    (error,) = typeind.check(corpus / "cases" / f"{name}.tdl").errors
    assert all(f"'{type_}'" in error.message for type_ in types)


def test_docstring_places(corpus):
    (heron,) = read_grammar([corpus / "cases/docstring-places.tdl"]).types["heron"]
    assert heron.docstrings == ("A wader.", 'Long legs; says "kraak".', "Last word.")


def test_environments(corpus):
    written = read_grammar([corpus / "cases/environments.tdl"])
    assert (list(written.types), list(written.entries)) == (["pebble-word"], ["flint_1"])
