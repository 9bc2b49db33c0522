"""`rules`, `concepts` by each method, and theories as input."""

import json
import os
import subprocess
import sys
from random import Random

import pytest
from click.testing import CliRunner
from hypothesis import given
from hypothesis import strategies as st

import typeind
from typeind.cli import typeind as command
from typeind.core.facts import Fact
from typeind.core.labels import Mark
from typeind.errors import InputError, LimitError, Source, UsageError
from typeind.fca.logic import And, Conditional
from typeind.fca.theories import Effort, canonical_basis
from typeind.fca.universe import canonical_universe
from typeind.formats.theory import fact_text
from typeind.formats.theory_reader import read_facts, read_theory
from typeind.implications.observations import as_context


def run(*words):
    return CliRunner().invoke(command, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def nouns(samples):
    return samples / "eight-nouns.csv"


@pytest.fixture
def write(tmp_path):
    def write(text, name="a.theory"):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return tmp_path / name

    return write


COUNTS = [
    ("lattice", 20, 9),
    ("inheritance", 78, 11),
    ("inheritance-exclusion", 21, 9),
    ("horn", 19, 8),
    ("aoc", 15, 6),
    ("observational", 7, 6),
]


@pytest.mark.parametrize(("method", "of_nouns", "of_abcde"), COUNTS)
def test_the_papers_counts_directly_and_from_printed_rules(
    samples, write, method, of_nouns, of_abcde
):
    for name, count in ("eight-nouns.csv", of_nouns), ("abcde.cxt", of_abcde):
        assert len(typeind.concepts(samples / name, method=method)) == count
        printed = run("rules", samples / name, "--method", method, "--all").stdout
        assert len(typeind.concepts(write(printed))) == count


def test_the_four_disjunctive_rules(nouns):
    assert set(map(str, typeind.rules(nouns, method="disjunctive").rules)) == {
        '"sing gen":*_s and "plur nom":*_n -> gender:masc or gender:neut',
        'gender:masc and "sing gen":*_s -> "plur nom":*_n or "plur nom":*',
        '"sing dat":* and "plur nom":*_n -> gender:fem or "sing gen":*_s',
        'gender:masc and "plur nom":*_n -> "sing gen":*_s or "sing dat":*_n',
    }


def test_the_papers_theories_of_abcde(samples):
    def rules(method):
        return set(map(str, typeind.rules(samples / "abcde.cxt", method=method).rules))

    assert rules("inheritance") == {"d -> c", "c -> a", "e -> a", "e -> b"}
    assert rules("inheritance-exclusion") - rules("inheritance") == {"c and e -> false"}
    assert "b and c -> d" in rules("horn")
    assert rules("observational") - rules("horn") == {"true -> a or b", "a and b -> c or e"}


@pytest.mark.parametrize(
    ("name", "full", "supported"),
    [
        ("contexts/small.cxt", 7_124, 5_544),
        ("tables/german-nouns.csv", 5_045, 966),
        ("contexts/mushroom.cxt.gz", 2_323, 2_188),
    ],
)
def test_real_bases(corpus, name, full, supported):
    context = as_context(corpus / name, {}, print)
    assert [len(canonical_basis(context, None, least)) for least in (0, 1)] == [full, supported]


def test_trees(nouns):
    assert len(typeind.concepts(nouns, method="tree")) == 11
    tree = typeind.concepts(nouns, method="tree", order=["gender", "sing acc,plur nom"])
    sizes = [len(child.extent) for child in tree[0].children]
    assert (len(tree), sizes) == (12, [4, 3, 1])
    with pytest.raises(UsageError, match="`order='case'`: no entry has a value"):
        typeind.concepts(nouns, method="tree", order=["case"])


@pytest.mark.parametrize(("most", "method"), [(99, "horn"), (18, "aoc"), (7, "observational")])
def test_auto_takes_the_first_that_fits(nouns, most, method):
    assert typeind.concepts(nouns, method="auto", max_types=most).method == method


def test_auto_says_when_nothing_fits(nouns):
    with pytest.raises(LimitError, match="the smallest has 7"):
        typeind.concepts(nouns, method="auto", max_types=6)


def test_a_typo_is_an_exception(write):
    rows = [f"m{n},masc,der" for n in range(30)] + [f"f{n},fem,die" for n in range(30)]
    table = write("\n".join(["word,gender,article", *rows, "Tisch,masc,dre"]), "a.csv")
    best = json.loads(run("rules", table, "--confidence", "0.95", "--json").stdout)["rules"][0]
    assert (best["rule"], best["support"]) == ("gender:masc -> article:der", 30)
    assert best["exceptions"] == [{"id": "Tisch", "instead": ["article:dre"]}]


@pytest.mark.parametrize("name", ["english.avm", "six-words.csv", "uther.avm", "pronouns.theory"])
def test_printed_rules_hold_of_their_input(samples, write, name):
    found = typeind.rules(samples / name, method="aoc")
    check = typeind.rules(samples / name, check=write(str(found)))
    assert (check.breaches, check.warnings) == ((), ())
    assert check.rules >= len(found.rules) > 0


def test_check_lists_entries_and_doubts_unknown_facts(nouns, write):
    theory = write('system Gender { masc, neut }\nfem -> "SING GEN":*\ngender:x -> false')
    with pytest.raises(InputError, match="has no choice 'x'"):
        typeind.rules(nouns, check=theory)
    theory = write('system Gender { masc, neut }\nfem -> "SING GEN":*\ngendr:fem -> false')
    check = typeind.rules(nouns, check=theory)
    assert [(breach.place.line, breach.entries) for breach in check.breaches] == [(1, ("Farbe",))]
    assert [warning.message for warning in check.warnings] == [
        "no entry has gendr:fem; did you mean gender:fem?"
    ]


def test_check_sees_values_at_every_shared_path(write):
    words = write("a := [ F #1 & sg, G #1 ]. b := [ F pl, G du ].", "a.avm")
    result = run("rules", words, "--check", write("true -> G:sg\nG=F -> F:sg"), "--json")
    assert result.exit_code == 1
    assert [b["entries"] for b in json.loads(result.stdout)["breaches"]] == [["b"]]


def test_the_pronouns(samples):
    network = samples / "pronouns.theory"
    # 8 persons, numbers and genders in 5 cases, less "its"; 4 of who, and what; 4 demonstratives.
    assert len(typeind.concepts(network)) == 8 * 5 - 1 + 5 + 4
    lexicon = typeind.read_lexicon(network)
    assert len({entry.id for entry in lexicon.entries}) == len(lexicon.shapes) == 48
    assert typeind.rules(lexicon, check=network).failing == 0
    assert any(type_.kind == "lexical" for type_ in typeind.induce(network).types)


def test_two_values_of_a_path_make_no_entry(write):
    lexicon = typeind.read_lexicon(write("true -> num:sg or num:pl"))
    assert [entry.id for entry in lexicon.entries] == ["sg", "pl"]
    assert "1 of the 3 combinations" in lexicon.warnings[0].message


@pytest.mark.parametrize(
    ("text", "size"),
    [
        ("a ∧ b ⊆ c ∨ false", 7),
        ("a&b->c", 7),
        ("a and\n b\n -> c ; why\n\n", 7),
        ("(a or b) and c <-> true", 3),
        ("a or b and c <-> true", 5),
        ("b -> x\nsystem s when b {\n x,\n y,\n}", 2),
        ("system s { x | y }\nsystem t when s:x { x, z }", 3),
    ],
)
def test_notation(write, text, size):
    assert len(typeind.concepts(write(text))) == size


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("; nothing", ":1: the file has no rules"),
        ("a -> b\nsing gen:x -> c", ":2:6: expected .* a name with a space needs quotes"),
        ("a and b\nc -> d", ":1:8: expected 'and', 'or' or '->', but found the end of the line"),
        ("a ->", ":1:5: expected a name"),
        ("a -> not b", ":1:6: there is no 'not'"),
        ("a -> (b or c\nd", ":2:1: expected .*'\\)'"),
        ("system s { a, b", ":1:10: this '{' is never closed"),
        ('"a -> b', ":1:1: these quotes are never closed"),
        ('"a\\q" -> b', ":1:1: within quotes"),
        ("“a b” -> c", ":1:1: .* straight quotes"),
        ("mood:or -> b", ":1:6: .* as a name it needs quotes"),
        ("(" * 99 + "a", ":1:51: brackets are nested"),
        ("system s { a, a }", ":1:15: .* twice"),
        ("system s { a }\nsystem S { b }", ":2:8: .* already defined in line 1"),
        ("system s { a }\nsystem t { a }\na -> b", ":3:1: .* write s:a or t:a"),
        ("system s { a }\ns:b -> a", ":2:1: the system 's' has no choice 'b'"),
        ("true -> a\nb -> c\na -> false", ":1:1: nothing can meet .*\n.*:3:1: nothing can meet"),
    ],
)
def test_errors_name_their_place(write, text, complaint):
    with pytest.raises(InputError, match=f"a.theory{complaint}"):
        typeind.concepts(write(text))


def test_a_universe_has_a_limit():
    with pytest.raises(LimitError, match="more than 100 combinations"):
        canonical_universe([Conditional(0, And())], 20, 100)


NAMES = st.text(min_size=1) | st.sampled_from(["or", "a->b", "-", "< >", "a-", "not"])
PATHS = st.lists(NAMES, min_size=1, max_size=2).map(tuple)


@given(st.builds(Fact, PATHS, NAMES | PATHS | st.just(Mark.NULL)))
def test_any_fact_is_read_back(fact):
    text = fact_text(fact)
    assert read_facts(text) == [fact]
    assert read_theory(Source("a", f"{text} -> {text}")).facts == (fact,)


@pytest.mark.parametrize(
    "words", [["--confidence", "95"], ["--method", "tree"], ["--all", "--min-entries", "2"]]
)
def test_wrong_calls(nouns, words):
    assert run("rules", nouns, *words).exit_code == 2


def test_output_does_not_depend_on_hashing(samples):
    words = ["rules", samples / "english.avm", "--method=aoc", "--confidence=.9", "--json"]
    first, second = (
        subprocess.check_output(
            [sys.executable, "-m", "typeind", *words], env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert first == second


def test_a_long_search_gives_the_best_supported_rules_and_says_so(tmp_path, monkeypatch):
    random = Random(0)
    rows = [[f"w{n}", *(random.choice("aaaaab") for _ in range(9))] for n in range(30)]
    table = tmp_path / "wide.csv"
    table.write_text("\n".join(map(",".join, [["word", *(f"c{n}" for n in range(9))], *rows])))
    whole = typeind.rules(table)
    assert whole.unsearched_below is None
    for name in ("BRIEF", "GLANCE"):
        monkeypatch.setattr(f"typeind.implications.theories.{name}", Effort(3_000, 0, 99))
    part = typeind.rules(table)
    least = part.unsearched_below
    assert 0 < len(part.rules) < len(whole.rules)
    assert set(part.rules) == {rule for rule in whole.rules if rule.support >= least}
    note = f"; Rules of fewer than {least} entries were not searched for"
    assert note in str(part)
    assert note in run("rules", table).stdout
    assert json.loads(run("rules", table, "--json").stdout)["unsearched_below"] == least
    with pytest.raises(LimitError, match="given up"):
        typeind.rules(table, complete=True)
