"""The productions of NLTK and PATR-II grammars as TDL rules, against NLTK's own parser."""

from __future__ import annotations

import os
import random
import re
from contextlib import suppress
from functools import cache
from pathlib import Path

import pytest
from nltk.featstruct import TYPE, FeatList, unify
from nltk.grammar import FeatureGrammar
from nltk.parse import FeatureChartParser

import typeind

SAMPLES = Path(__file__).parent.parent / "samples"
CORPUS = sorted(Path(os.environ.get("TYPEIND_CORPUS", "none"), "lexicons/fcfg").glob("*.fcfg"))

GRAMMARS = {
    "terminals": """
        S -> NP VP | 'if' S 'then' S
        VP -> V | V 'to' VP | V PP
        PP -> P NP
        P -> 'to'
        NP -> 'kim' | 'root'
        V -> 'tries' | 'goes'
    """,
    "empty": """
        % start S[+FIN]
        S[FIN=?f] -> NP[NUM=?n] Adv VP[NUM=?n, FIN=?f] Adv
        NP[NUM=?n] -> Det[NUM=?n] Mod N[NUM=?n]
        Mod -> Adv A |
        Det[NUM=pl] ->
        Adv -> 'very' |
        A -> 'old' |
        Det[NUM=sg] -> 'a'
        N[NUM=sg] -> 'dog'
        N[NUM=pl] -> 'dogs'
        VP[NUM=pl, +FIN] -> 'bark'
        VP[NUM=sg, +FIN] -> 'barks'
        VP[-FIN] -> 'barking'
    """,
    "words with slashes": """
        S -> NP VP | NP S/NP | PP S/PP
        S/?x -> NP VP/?x
        VP/NP -> 'sees'
        VP/PP -> 'relies'
        VP -> 'sleeps'
        NP -> 'kim'
        PP -> 'thereon'
    """,
    "values that meet only in rules": """
        S -> A[X=?v, INDEX=?i, L=[?w]] B[Y=?v, INDEX=?i, Z=?w] | A[ARGS=?v] C[DTR=?v]
        C[DTR=?v] -> B[Y=?v] B[NEW=only]
        A[X=p, INDEX=[PER=1], L=[k], ARGS=r] -> 'a'
        A[X=[F=q], INDEX=[TENSE=past], L=[m], ARGS=p] -> 'b'
        A[X=s] -> 'c'
        B[Y=p, INDEX=[TENSE=pres], Z=k] -> 'd'
        B[Y=[G=r], INDEX=[PER=2], Z=m] -> 'e'
        B[Y=r, Z=n] -> 'f'
    """,
    "bundles that recur": """
        S -> N[AGR=?a] V[AGR=?a]
        N[AGR=[PER=3, NUM=sg, GND=f], K=1] -> 'a'
        N[AGR=[PER=3, NUM=sg, GND=f], K=2] -> 'b'
        N[AGR=[PER=3, NUM=sg, GND=f], K=3] -> 'c'
        N[AGR=[PER=1, NUM=pl]] -> 'd'
        V[AGR=[PER=3, NUM=sg, HON=no], K=1] -> 'e'
        V[AGR=[PER=3, NUM=sg, HON=no], K=2] -> 'f'
        V[AGR=[PER=3, NUM=sg, HON=no], K=3] -> 'g'
        A[AGR=[PER=3, NUM=sg, GND=f]] -> 'h'
        B[AGR=[PER=3, NUM=sg, GND=f]] -> 'i'
        C[AGR=[PER=3, NUM=sg, HON=no]] -> 'j'
        D[AGR=[PER=3, NUM=sg, HON=no]] -> 'k'
    """,
    "strings that meet atoms": """
        S -> V[PARTICLE=?p] P[LEMMA=?p] | V P[LEMMA=off] P
        V[PARTICLE=up] -> 'gives' | 'looks'
        V[PARTICLE=on] -> 'goes'
        P[LEMMA=up] -> 'up'
        P[LEMMA=on] -> 'on'
        P[LEMMA=off] -> 'off'
    """,
    "an instance that adds a parse": """
        NP[NUM=?n] -> N[NUM=?n]
        NP[NUM=pl] -> N[NUM=pl]
        N -> 'sheep'
        N[NUM=sg] -> 'dog'
    """,
}

PATR_RULES = """
Parameter Start symbol is S.
Rule {noun phrase} NP -> {Name / Det N_1}
    <NP head> = <Name head>  <NP head> = <N_1 head>  <Det head agr> = <N_1 head agr>
Rule X -> X_1 Conj X_2: <X cat> = <X_1 cat> <X cat> = <X_2 cat> <X cat> = S.
Word kim: <cat> = name ThirdSing.
Word many: <cat> = det Plural.
Word and: <cat> = conj.
"""
PATR_FOR_NLTK = """
S -> NP[AGR=?a] VP[AGR=?a] | S Conj S
VP[AGR=?a] -> V[AGR=?a] | V[AGR=?a] NP
NP[AGR=?a] -> Name[AGR=?a] | N[AGR=?a] | Det[AGR=?a] N[AGR=?a]
V[AGR=sg] -> 'wades' | 'dives' | 'spots'
V[AGR=pl] -> 'wade' | 'spot' | 'fish'
N -> 'fish'
Name[AGR=sg] -> 'kim'
Det[AGR=pl] -> 'many'
Conj -> 'and'
"""


def sentences_of(grammar: FeatureGrammar, count: int) -> list[str]:
    """Sentences that fit its features, some that only fit its categories, and scrambled ones."""
    chance, used = random.Random(0), set()

    def generated(symbol: object, bindings: dict | None, depth: int) -> list[str]:
        if isinstance(symbol, str):
            return [symbol]
        options = [p for p in grammar.productions() if p.lhs()[TYPE] == symbol[TYPE]]
        for production in chance.sample(options, len(options)) if depth < 7 else ():
            daughters = production.rhs()
            if bindings is not None:
                renamed = FeatList([production.lhs(), *daughters]).rename_variables(used_vars=used)
                (mother, *daughters), trial = renamed, dict(bindings)
                if unify(symbol, mother, trial, rename_vars=False) is None:
                    continue
                used.update(renamed.variables())
                bindings.update(trial)
            return [word for own in daughters for word in generated(own, bindings, depth + 1)]
        raise LookupError

    found: dict[str, list[str]] = {}
    for attempt in range(20 * count):
        used.clear()
        with suppress(LookupError):
            words = generated(grammar.start(), {} if attempt % 4 else None, 0)
            found |= {" ".join(words): words} if 0 < len(words) < 8 else {}
        if len(found) == count:
            break
    chosen = list(found.values())
    scrambled = [chance.sample(words, len(words)) for words in chosen[::2]]
    shortened = [words[:-1] for words in chosen[::3] if words[1:]]
    return list(dict.fromkeys(map(" ".join, chosen + scrambled + shortened)))


@cache
def nltk_counts(text: str, count: int = 30) -> dict[str, int]:
    """Without the semantics, which NLTK cannot read in chat80."""
    text = re.sub(r"SEM=<.*?(?<!-)>", "SEM=?unsaid", re.sub(r"% include.*|.*-> ' '", "", text))
    grammar = FeatureGrammar.fromstring(text)
    parser = FeatureChartParser(grammar)
    return {own: len(list(parser.parse(own.split()))) for own in sentences_of(grammar, count)}


def counts(path: Path, sentences: list[str], **options: object) -> dict[str, int]:
    grammar = typeind.induce(path, **options).grammar
    return {own.sentence: own.parses for own in typeind.parse(grammar, sentences, explain=False)}


def written(folder: Path, name: str, text: str) -> Path:
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


@pytest.mark.parametrize("path", [SAMPLES / "agreement.fcfg", *CORPUS], ids=lambda p: p.stem)
def test_real_grammars_parse_as_in_nltk(path: Path) -> None:
    # NLTK takes a third of a second for a sentence of gluesemantics.
    expected = nltk_counts(path.read_text(encoding="utf-8"), 12 if "glue" in path.name else 30)
    assert len(expected) / 5 < sum(map(bool, expected.values())) < len(expected)
    assert counts(path, list(expected)) == expected


@pytest.mark.parametrize("name", GRAMMARS)
@pytest.mark.parametrize("options", [{}, {"method": "aoc"}, {"defaults": True}], ids=str)
def test_each_device_parses_as_in_nltk(
    tmp_path: Path, name: str, options: dict[str, object]
) -> None:
    expected = nltk_counts(GRAMMARS[name])
    assert any(expected.values())
    path = written(tmp_path, "g.fcfg", GRAMMARS[name])
    assert counts(path, list(expected), **options) == expected


def test_patr_rules_parse_as_their_translation_does_in_nltk(tmp_path: Path) -> None:
    sample = (SAMPLES / "verbs.patr").read_text(encoding="utf-8")
    expected = nltk_counts(PATR_FOR_NLTK)
    assert counts(written(tmp_path, "g.patr", sample + PATR_RULES), list(expected)) == expected


def test_patr_subcategorisation_by_a_list(tmp_path: Path) -> None:
    text = """
Rule S -> NP VP: <VP subcat first> = <NP> <VP subcat rest> = end.
Rule VP -> V: <VP subcat> = <V subcat>.
Rule VP_1 -> VP_2 X: <VP_2 subcat first> = <X> <VP_2 subcat rest> = <VP_1 subcat>.
Rule VP_1 -> Adv VP_2: <Adv makes> = <VP_1> <Adv makes subcat> = <VP_2 subcat>.
Word he: <cat> = NP <case> = nom.
Word him: <cat> = NP <case> = acc.
Word often: <cat> = Adv <makes subcat rest> = end.
Word sleeps: <cat> = V <subcat> = [first: [case: nom] rest: end].
Word sees: <cat> = V <subcat> = [first: [case: acc cat: NP] rest: [first: [case: nom] rest: end]].
"""
    expected = dict.fromkeys(["he sleeps", "he sees him", "he often sees him"], 1)
    expected |= dict.fromkeys(["him sleeps", "he sees", "he sees he", "he sleeps him"], 0)
    assert counts(written(tmp_path, "g.patr", text), list(expected)) == expected


def test_pcpatr_rules_come_from_the_grammar_beside_the_lexicon(tmp_path: Path) -> None:
    rules = (
        "Let N be <num> = !sg\nLet pl be <num> = pl\nLet sg be <num> = sg\n"
        "Rule S = N V (P)\n <N num> = <V num>\n <P lex> = up\n"
    )
    written(tmp_path, "g.grm", rules)
    words = [
        ("goat", "N", ""),
        ("geese", "N", "pl"),
        ("run", "V", "pl"),
        ("up", "P", ""),
        ("on", "P", ""),
    ]
    text = "".join(f"\\w {w}\n\\c {c}\n\\f {f}\n\n" for w, c, f in words)
    expected = {"geese run": 1, "goat run": 0, "geese run up": 1, "geese run on": 0, "run geese": 0}
    assert counts(written(tmp_path, "g.lex", text), list(expected)) == expected


def test_rules_are_named_and_leave_the_lexical_types_alone(tmp_path: Path) -> None:
    path = SAMPLES / "agreement.fcfg"
    induced = typeind.induce(path)
    names = re.findall(r"^(\S+) :=", induced.files["rules.tdl"], re.M)
    assert names == ["s-np-vp", "np-det-n", "vp-v", "vp-v-np"]
    assert not induced.warnings
    words = written(tmp_path, "w.fcfg", path.read_text(encoding="utf-8").split("# Words")[1])
    with_rules, without = (
        {(own.name, own.entries) for own in result.types if own.kind == "lexical"}
        for result in (induced, typeind.induce(words))
    )
    assert with_rules == without
    assert "not lexical are left out: 4" in str(typeind.read_lexicon(path).warnings[0])


def test_no_entry_has_the_name_of_the_root_or_of_a_rule(tmp_path: Path) -> None:
    files = typeind.induce(written(tmp_path, "g.fcfg", "S -> N\nN -> 'root' | 's-n'")).files
    text = "".join(files[name] for name in ("lexicon.tdl", "rules.tdl", "roots.tdl"))
    assert re.findall(r"^(\S+) :=", text, re.M) == ["root_2", "s-n", "s-n-2", "root"]


@pytest.mark.parametrize(
    ("name", "text", "said"),
    [
        ("g.fcfg", "S[SEM=<?f(?x)>] -> N[SEM=?f] N[SEM=?x]", "build no semantics"),
        ("g.fcfg", "S[SEM=(?f + ?x)] -> N[SEM=?f] N[SEM=?x]", "build no semantics"),
        ("g.fcfg", "S -> N N\nS -> S E\nE ->", "2:1: 'S -> S E, with an empty E' is left"),
        ("g.fcfg", "S -> N N\nE -> E E |", "too many"),
        ("g.fcfg", "S -> N N\nS[F=a, F=b] -> N", "2:1: this rule is left out: it contra"),
        ("g.fcfg", "S -> N[num=pl] N", "'num' is another feature than 'NUM'"),
        ("g.fcfg", "S -> N[STEM=x] N", "it becomes STEM-2"),
        ("g.fcfg", "S -> N N | N V", "1:1: no word or rule has the category V"),
        ("g.patr", "Rule S -> N N.\nRule S -> N: <V a> = b.", "<V a> begins with none"),
        ("g.patr", "Rule S -> N N.\nRule S -> N: <N a> <= b.", "2:1: this rule is left"),
        ("g.patr", "Rule S -> N N.\nDefine Passive as <out a> = <in b>.", "lexical rules"),
    ],
)
def test_what_is_left_out_is_said(tmp_path: Path, name: str, text: str, said: str) -> None:
    word = "N[NUM=sg] -> 'a'" if name == "g.fcfg" else "Word a: <cat> = N."
    path = written(tmp_path, name, f"{text}\n{word}\n")
    assert said in "\n".join(map(str, typeind.induce(path).warnings))
    assert counts(path, ["a a", "a"]) == {"a a": 1, "a": 0}


def test_a_second_run_writes_the_same(samples, tmp_path):
    first, second = (typeind.induce(samples / "agreement.fcfg", tmp_path) for _ in range(2))
    assert (second.files, second.changes.gone) == (first.files, ())
