"""`parse`, on small grammars of its own."""

import gzip
import json
import time
import unicodedata
from functools import cache
from itertools import combinations, pairwise
from math import comb, prod

import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st
from tdl_support import write_files

import typeind
from typeind.cli import typeind as command
from typeind.errors import InputError, LimitError, UsageError
from typeind.parsing import chart, read_sentences

TYPES = """
string := *top*. list := *top*. null := list. cons := list & [ FIRST *top*, REST list ].
cat := *top*. s := cat. n := cat. v := cat. c := cat.
num := *top*. sg := num. pl := num. bare := num.
sign := *top* & [ STEM list, CAT cat, NUM num, PRED string, COMPS list, MOD list, ARGS list ].
phrase := sign & [ LEFT-DTR #left, ARGS.FIRST #left ].
label := sign & [ LABEL-NAME string ].
"""
GLOBALS = """
(defparameter *toptype* '*top*) (defparameter *orth-path* '(stem))
(defparameter *list-type* 'list) (defparameter *empty-list-type* 'null)
(defparameter *list-head* '(first)) (defparameter *list-tail* '(rest))
(defparameter *start-symbol* '(root))
"""
DELETING = "(defparameter *deleted-daughter-features* '(args))"
READERS = {
    "lexicon.tdl": "read-tdl-lex-file-aux",
    "rules.tdl": "read-tdl-grammar-file-aux",
    "lrules.tdl": "read-tdl-lex-rule-file-aux",
    "irules.tdl": "read-morph-file-aux",
    "roots.tdl": "read-tdl-start-file-aux",
    "labels.tdl": "read-tdl-parse-node-file-aux",
    "irregs.tab": "load-irregular-spellings",
}
CLAUSE = "clause := sign & [ CAT s, ARGS < [ CAT n, NUM #n ], [ CAT v, NUM #n ] > ]."
PAIR = "pair := sign & [ CAT s, ARGS < [ CAT s ], [ CAT s ] > ]."
PLURAL = "sign & [ CAT n, NUM pl, ARGS < [ CAT n, NUM bare ] > ]."


def entry(words, category, more=""):
    stem = ", ".join(f'"{word}"' for word in words.split())
    name = f"{words.replace(' ', '_')}_{category}"
    return f"{name} := sign & [ STEM < {stem} >, CAT {category} {more and ','} {more} ].\n"


def write_grammar(folder, settings=DELETING, irregs="", **parts):
    files = {"roots.tdl": "root := sign & [ CAT s ]."}
    files |= {f"{name}.tdl": text for name, text in parts.items()}
    files |= {"irregs.tab": f'"\n{irregs}\n"'} if irregs else {}
    script = [
        '(lkb-load-lisp (this-directory) "globals.lsp")',
        '(read-tdl-type-files-aux (list (lkb-pathname (this-directory) "types.tdl")))',
        *(
            f'({by} (lkb-pathname (this-directory) "{n}"))'
            for n, by in READERS.items()
            if n in files
        ),
    ]
    files |= {"types.tdl": TYPES, "globals.lsp": GLOBALS + settings, "script": "\n".join(script)}
    return write_files(folder, files) / "script"


@pytest.fixture
def grammar(tmp_path):
    return lambda **parts: write_grammar(tmp_path, **parts)


def counts(script, *sentences):
    return [own.parses for own in typeind.parse(script, sentences)]


def failure(script, sentence, **options):
    return typeind.parse(script, sentence, **options)[0].failure


NOUNS = entry("cat", "n", "NUM bare") + entry("ox", "n", "NUM bare") + entry("ada", "n", "NUM sg")
VERBS = entry("nap", "v", "NUM pl") + entry("naps", "v", "NUM sg")


def test_tree_and_labels(grammar):
    labels = 'l1 := label & [ CAT n, LABEL-NAME "NP" ]. l2 := label & [ LABEL-NAME "X" ].'
    script = grammar(lexicon=NOUNS + VERBS, rules=CLAUSE, labels=labels)
    (tree,) = typeind.parse(script, "Ada naps.")[0].trees
    assert str(tree) == '(clause (ada_n "ada") (naps_v "naps"))'
    assert [own.label for own in (tree, *tree.daughters)] == ["X", "NP", "X"]


def test_entries_of_several_words_take_affixes_at_their_end(grammar):
    lexicon = entry("sea cow", "n", "NUM bare") + VERBS
    script = grammar(lexicon=lexicon, rules=CLAUSE, irules=f"plural := %suffix (* s) {PLURAL}")
    assert counts(script, "sea cows nap", "seas cow nap", "cows nap", "sea nap") == [1, 0, 0, 0]
    assert failure(script, "sea nap") == "'sea' is only part of 'sea cow'"
    assert failure(script, "cows nap") == "'cows' is only part of 'sea cow'"


@pytest.mark.parametrize(("is_blocking", "regular"), [("nil", 1), ("t", 0)])
def test_irregular_forms(grammar, is_blocking, regular):
    script = grammar(
        lexicon=NOUNS + VERBS,
        rules=CLAUSE,
        irules=f"plural := %suffix (* s) (x xes) {PLURAL}",
        irregs="oxen plural ox",
        settings=f"{DELETING} (defparameter *irregular-forms-only-p* {is_blocking})",
    )
    found = counts(script, "oxen nap", "oxes nap", "cats nap", "cat nap", "catss nap")
    assert found == [1, regular, 1, 0, 0]


@pytest.mark.parametrize("written", ["NFC", "NFD"])
@pytest.mark.parametrize("typed", ["NFC", "NFD"])
def test_accents_in_affixes(grammar, written, typed):
    irules = unicodedata.normalize(written, f"plural := %prefix (* ë-) {PLURAL}")
    lexicon = NOUNS + VERBS + 'tea := sign & [ STEM < "thé" >, CAT n, NUM bare ].'
    script = grammar(lexicon=lexicon, rules=CLAUSE, irules=irules)
    sentences = (unicodedata.normalize(typed, own) for own in ("ë-thé nap.", "e-cat nap"))
    assert counts(script, *sentences) == [1, 0]


def test_an_affix_that_is_only_an_accent(grammar):
    irules = f"plural := %suffix (* \u0301) {PLURAL}"
    script = grammar(lexicon=entry("ba", "n", "NUM bare") + VERBS, rules=CLAUSE, irules=irules)
    assert counts(script, "bá nap", "ba nap") == [1, 0]


def test_lexical_rules_feed_affixes(grammar):
    script = grammar(
        lexicon=VERBS,
        rules=CLAUSE,
        lrules="nominal := sign & [ CAT n, NUM bare, ARGS < [ CAT v, NUM pl ] > ].",
        irules=f"plural := %suffix (* ers) {PLURAL}",
    )
    (tree,) = typeind.parse(script, "napers nap")[0].trees
    assert str(tree) == '(clause (plural (nominal (nap_v "nap"))) (nap_v "nap"))'


def test_three_daughters(grammar):
    rules = "both := sign & [ CAT s, ARGS < [ CAT s ], [ CAT c ], [ CAT s ] > ]."
    script = grammar(lexicon=entry("a", "s") + entry("and", "c"), rules=rules)
    assert counts(script, *(" and ".join("a" * n) for n in range(1, 6))) == [1, 1, 2, 5, 14]
    assert counts(script, "a and", "a a", "a and and a") == [0, 0, 0]


@pytest.mark.parametrize(("settings", "expected"), [(DELETING, 1), ("", 0)])
def test_deleted_daughters_cannot_be_seen(grammar, settings, expected):
    roots = "root := sign & [ CAT s, ARGS < [ CAT c ], *top* > ]."
    script = grammar(lexicon=NOUNS + VERBS, rules=CLAUSE, roots=roots, settings=settings)
    assert counts(script, "ada naps") == [expected]


def test_a_daughter_that_is_not_deleted_can_be_seen(grammar):
    roots = "root := sign & [ CAT s, LEFT-DTR.NUM sg ]."
    lexicon = NOUNS + VERBS + entry("we", "n", "NUM pl")
    script = grammar(lexicon=lexicon, rules=CLAUSE.replace("sign", "phrase"), roots=roots)
    good, bad = typeind.parse(script, ["ada naps", "we nap"])
    assert (good.parses, bad.parses, bad.miss.path) == (1, 0, "LEFT-DTR.NUM")


def test_a_parse_counts_once_for_several_roots(grammar):
    roots = "root := sign & [ CAT n ]. other := sign & [ NUM sg ]."
    settings = "(defparameter *start-symbol* '(root other))"
    script = grammar(lexicon=NOUNS + VERBS, roots=roots, settings=settings)
    assert counts(script, "ada", "cat", "naps", "nap") == [1, 1, 1, 0]


@pytest.mark.parametrize(("feature", "value"), [("PRED", '"{}"'), ("STEM", '< "{}" >')])
def test_meaning_and_spelling_can_make_a_rule_fail(grammar, feature, value):
    lexicon = entry("a", "n", 'PRED "a"') + entry("b", "n", 'PRED "b"')
    rules = f"only-a := sign & [ CAT s, ARGS < [ CAT n, {feature} {value.format('a')} ] > ]."
    good, bad = typeind.parse(grammar(lexicon=lexicon, rules=rules), ["a", "b"])
    assert (good.parses, bad.parses) == (1, 0)
    assert (bad.miss.rule, bad.miss.values) == ("only-a", ('"a"', '"b"'))


def test_meaning_can_end_a_chain_of_rules(grammar):
    rules = 'once := sign & [ CAT s, PRED "done", ARGS < [ PRED "new" ] > ].'
    assert counts(grammar(lexicon=entry("a", "s", 'PRED "new"'), rules=rules), "a") == [2]


def test_endless_rule(grammar):
    script = grammar(lexicon=entry("a", "s"), rules="again := sign & [ CAT s, ARGS < sign > ].")
    (result,) = typeind.parse(script, "a")
    assert result.is_given_up and "'again' applies to 'a' without end" in result.failure


def test_edge_limit_spares_the_next_sentence(grammar):
    script = grammar(lexicon=entry("a", "s"), rules=PAIR)
    start = time.process_time()
    long, short = typeind.parse(script, ["a " * 100, "a " * 8])
    assert long.is_given_up and "20,000 edges" in long.failure and "'pair'" in long.failure
    assert short.parses == comb(14, 7) // 8
    assert "50 edges" in failure(script, "a " * 8, max_edges=50)
    assert time.process_time() - start < 10


def test_longest_sentence(grammar):
    steps = pairwise(["c, NUM sg", "c, NUM pl", "c, NUM bare", "v, NUM sg", "v, NUM pl", "s"])
    rules = "".join(
        f"up{n} := sign & [ CAT {high}, ARGS < [ CAT {low} ] > ]."
        for n, (low, high) in enumerate(steps)
    )
    rules += "more := sign & [ CAT c, NUM sg, ARGS < [ CAT n ], [ CAT s ] > ]."
    script = grammar(lexicon=entry("a", "n") + entry("z", "s"), rules=rules)
    sentences = ["a " * 33 + "z", "z a " * 50, "a " * 99 + "z", "a " * 33 + "z z"]
    deep, hopeless, too_deep, deep_miss = typeind.parse(script, sentences)
    assert "200 levels" in too_deep.failure and deep_miss.miss
    assert (deep.parses, hopeless.parses, hopeless.miss.rule) == (1, 0, "more")
    assert str(deep.trees[0]).count("more") == 33
    assert CliRunner().invoke(command, ["parse", str(script), deep.sentence]).exit_code == 0
    with pytest.raises(LimitError):
        typeind.parse(script, "a " * 101)


def test_counts_survive_a_full_chart(grammar, monkeypatch):
    monkeypatch.setattr(chart, "_MOST_EDGES", 3)
    script = grammar(lexicon=entry("a", "s"), rules=PAIR)
    assert counts(script, "a a a a", "a a a", "a a a a a") == [5, 2, 14]


@pytest.mark.parametrize(
    ("sentence", "reason"),
    [
        ("ada nap", "NUM of 'nap' is 'pl' (from 'nap_v'), but must be 'sg' (from 'ada_n')"),
        ("ada", "'ada' is no 'root': CAT of 'ada' is 'n'"),
        ("ada-s nap", "'plural' does not take 'ada': NUM of 'ada' is 'sg'"),
        ("cat-s-ka nap", "'cat-s' is known, but no rule adds '-ka'"),
        ("ada napss", "did you mean 'naps'?"),
        ("dogs bark", "no entry makes 'dogs', 'bark'"),
        ("...", "it has no words"),
    ],
)
def test_reasons(grammar, sentence, reason):
    irules = f"plural := %suffix (* -s) {PLURAL}"
    assert reason in failure(grammar(lexicon=NOUNS + VERBS, rules=CLAUSE, irules=irules), sentence)


def test_garden(samples):
    garden = samples.parent / "grammars" / "garden"
    assert all(own.parses for own in typeind.parse(garden, file=garden / "sentences.txt"))
    assert failure(garden, "she watches").endswith("'watches' still needs its complement")
    assert failure(garden, "ada sleeps the rose").endswith("sleeps' takes no further complement")


def test_words_of_paradigms_show_lemma_and_cell(samples, tmp_path):
    typeind.induce(samples / "english-verbs.unimorph.tsv", tmp_path / "verbs")
    sang, goed = typeind.parse(tmp_path / "verbs", ["sang", "goed"])
    assert [tree.label for tree in sang.trees] == ["sing: PST"]
    assert goed.miss.values == ("regular", "irregular")


CATEGORIES = st.sampled_from("snvc")
VALUES = st.sampled_from([None, "sg", "pl"])
RULES = st.tuples(CATEGORIES, st.lists(CATEGORIES, min_size=2, max_size=3), st.booleans())
ENTRIES = st.tuples(st.sampled_from(["a", "b", "a b"]), CATEGORIES, VALUES)


@settings(max_examples=40, deadline=None, derandomize=True)
@given(
    st.lists(RULES, min_size=2, max_size=6),
    st.lists(ENTRIES, min_size=4, max_size=8, unique_by=lambda own: own[:2]),
    st.sampled_from(["NUM {}", 'PRED "{}"']),
)
def test_counts_are_those_of_a_naive_parser(tmp_path_factory, rules, entries, agreement):
    """A rule may make its daughters agree: in number, or in meaning, which the chart ignores."""

    @cache
    def values(words, category):
        found = [value for *own, value in entries if own == [" ".join(words), category]]
        for _, daughters, agrees in (rule for rule in rules if rule[0] == category):
            for cuts in combinations(range(1, len(words)), len(daughters) - 1):
                parts = [words[a:b] for a, b in pairwise((0, *cuts, len(words)))]
                below = list(map(values, parts, daughters))
                free = prod(own.count(None) for own in below) if agrees else prod(map(len, below))
                found += [None] * free
                for value in ("sg", "pl") if agrees else ():
                    found += [value] * (prod(o.count(value) + o.count(None) for o in below) - free)
        return found

    def rule(number, mother, daughters, agrees):
        shared = f", {agreement.split()[0]} #x" * agrees
        listed = ", ".join(f"[ CAT {own}{shared} ]" for own in daughters)
        return f"r{number} := sign & [ CAT {mother}{shared}, ARGS < {listed} > ].\n"

    script = write_grammar(
        tmp_path_factory.mktemp("random"),
        lexicon="".join(entry(w, c, agreement.format(v) if v else "") for w, c, v in entries),
        rules="".join(rule(number, *own) for number, own in enumerate(rules)),
        roots="root := sign.",
    )
    sentences = ["ab", "ba", "aab", "bab", "abab", "bbaa", "abbab"]
    expected = [sum(len(values(tuple(own), top)) for top in "snvc") for own in sentences]
    assert counts(script, *map(" ".join, sentences)) == expected


ITEMS = "1@me@@@1@S@ada naps@@@@1@2@@me@today\n2@me@@@1@S@ada\\snap@@@@0@2@@me@today\n"
EXPECTED = [("ada naps", False), ("ada@nap", True)]
RELATIONS = (
    "run:\n  id :integer\n\nitem:\n  i-id :integer :key\n  i-wf :integer\n  i-input :string\n"
)


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"s.txt": "\ufeff; a comment\r\n\r\n ada naps\r\n* ada@nap \r\n"}, "s.txt"),
        ({"s.item": ITEMS}, "s.item"),
        ({"s.item": ITEMS.replace("@@@@", "@")}, "s.item"),
        ({"p/item.gz": gzip.compress(ITEMS.encode())}, "p"),
        ({"p/item": "1@1@ada naps\n2@0@ada\\snap\n", "p/relations": RELATIONS}, "p"),
    ],
)
def test_files_of_sentences(tmp_path, files, name):
    assert [own[:2] for own in read_sentences(write_files(tmp_path, files) / name)] == EXPECTED


@pytest.mark.parametrize(("text", "error"), [("; only this", "no sentences"), (ITEMS + "x", "@")])
def test_bad_files_of_sentences(tmp_path, text, error):
    with pytest.raises(InputError, match=error):
        read_sentences(write_files(tmp_path, {"s.txt": text}) / "s.txt")


def test_nothing_to_parse(grammar):
    with pytest.raises(UsageError):
        typeind.parse(grammar(lexicon=NOUNS))


def test_command(grammar, tmp_path):
    script = grammar(lexicon=NOUNS + VERBS, rules=CLAUSE)
    write_files(tmp_path, {"s.txt": "ada naps\nada nap\n*ada naps\n*naps\n"})
    arguments = ["parse", str(script), "--file", str(tmp_path / "s.txt")]
    lines = CliRunner().invoke(command, arguments).stdout.splitlines()
    assert "NUM of 'nap'" in lines[2]
    assert lines[3:5] == ["*ada naps: 1 parse, though it is starred", "*naps: no parse"]
    assert lines[-1] == "1 of 2 grammatical sentences parse; 1 of 2 starred sentences parse."
    data = json.loads(CliRunner().invoke(command, [*arguments, "--json"]).stdout)
    assert [own["parses"] for own in data] == [1, 0, 1, 0]
    assert data[3]["miss"]["rule"] == "root"


def test_abui_parses_what_the_lkb_does(corpus):
    abui = corpus / "grammars" / "abui"
    result = typeind.parse(abui / "lkb" / "script", file=abui / "sentences.txt")
    assert (len(result), sum(bool(own.parses) for own in result)) == (134, 73)
    assert sum(own.parses for own in result) == 266
    assert all(own.miss or own.unknown_words for own in result if not own.parses)
