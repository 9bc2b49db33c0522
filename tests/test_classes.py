"""The classes and names that a linguist expects, and how they hold up when the input changes."""

import csv
import random
import re

import pytest

import typeind


def members(induction):
    """The ids of the entries below each type."""
    below, grammar = {}, induction.grammar
    for entry in grammar.written.entries.values():
        for type_ in grammar.hierarchy.ancestors[entry.parents[0]]:
            below.setdefault(type_, set()).add(entry.name.lower())
    return below


def homes(induction):
    return {entry.name: entry.parents[0] for entry in induction.grammar.written.entries.values()}


def induce_text(text, tmp_path, **options):
    (tmp_path / "words.avm").write_text(text, encoding="utf-8")
    return typeind.induce(tmp_path / "words.avm", **options)


@pytest.fixture(scope="module")
def english(samples):
    return typeind.induce(samples / "english.avm")


@pytest.fixture(scope="module")
def textbook(corpus):
    lexicon = typeind.read_lexicon(corpus / "flat/textbook.avm")
    grammar = typeind.load_grammar(corpus / "grammars/textbook")
    return lexicon, grammar, members(typeind.induce(lexicon))


@pytest.fixture(scope="module")
def english_texts(samples):
    """The text of each entry of the sample, which tells its classes without typeind."""
    text = re.sub(r";.*", "", (samples / "english.avm").read_text())
    entries = re.findall(r"^(\S+) :=(.*?\]\.)$", text, re.M | re.S)
    return {id_.lower(): " ".join(body.split()) for id_, body in entries}


@pytest.mark.parametrize(
    ("name", "pattern"),
    [
        ("noun", r">, HEAD noun"),
        ("verb", r">, HEAD verb"),
        ("adjective", r">, HEAD adj"),
        ("adverb", r">, HEAD adv"),
        ("preposition", r">, HEAD prep"),
        ("determiner", r">, HEAD det"),
        ("proper-noun", r"CARG"),
        ("pronoun", r"pron_rel"),
        ("acc-pronoun", r"CASE acc.*pron_rel"),
        ("count-noun", r">, HEAD noun.*COUNT \+"),
        ("mass-noun", r">, HEAD noun.*COUNT -"),
        ("auxiliary-verb", r">, HEAD verb[^\]]*AUX \+"),
        ("past-verb", r">, HEAD verb[^\]]*TENSE past"),
        ("3sg-present-verb", r">, HEAD verb[^\]]*TENSE pres.*PER third, NUM sg"),
    ],
)
def test_a_class_of_the_english_sample(english, english_texts, name, pattern):
    wanted = {id_ for id_, text in english_texts.items() if re.search(pattern, text)}
    assert members(english)[f"{name}-lex"] == wanted


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("intransitive", "laughed laughs rain rains sleep sleeping sleeps slept"),
        ("transitive", "chased chases chasing saw see seen sees"),
        ("ditransitive", "gave gives"),
        ("subject-control", "hopes tried tries"),
        ("object-control", "persuades urged"),
        ("subject-raising", "seemed seems tends"),
        ("object-raising", "believed expects"),
    ],
)
def test_a_valence_of_the_english_sample(english, name, words):
    lexicon = english.grammar.lexicon
    found = {lexicon.word(lexicon[id_]) for id_ in members(english)[f"{name}-verb-lex"]}
    assert found == set(words.split())


def test_phrases_get_types(english):
    values = {type_.name for type_ in english.types if type_.kind == "value"}
    assert values >= {"np", "acc-np", "pp", "inf-vp"}


def test_no_two_nested_types_have_the_same_entries(english):
    sizes = {type_.name: type_.entries for type_ in english.types if type_.kind == "lexical"}
    for type_ in (type_ for type_ in english.types if type_.kind == "lexical"):
        assert all(sizes[parent] > type_.entries for parent in type_.parents if parent in sizes)


def test_a_type_holds_every_entry_that_meets_its_constraints(english):
    lexicon, below = english.grammar.lexicon, members(english)
    for name in ("acc-pronoun-lex", "past-verb-lex", "transitive-verb-lex", "count-noun-lex"):
        constraints = typeind.parse_avm(english.explain(name).constraints)
        meeting = {entry.id.lower() for entry in lexicon if constraints.subsumes(entry.structure)}
        assert meeting == below[name]


@pytest.mark.parametrize(
    ("name", "written"),
    [
        ("verb-lex", ["verb-lxm"]),
        ("proper-noun-lex", None),
        ("adjective-lex", ["adj-lxm"]),
        ("determiner-lex", ["det-lxm"]),
        ("common-noun-lex", ["cn-lxm", "cn-pp-lxm"]),
        ("ordinary-transitive-verb-lex", ["stv-lxm"]),
    ],
)
def test_a_class_of_the_textbook(textbook, name, written):
    lexicon, grammar, below = textbook
    wanted = {
        entry.name.lower()
        for entry in grammar.written.entries.values()
        if grammar.hierarchy.ancestors[entry.parents[0]].intersection(written or ())
    }
    named = {e.id.lower() for e in lexicon if "r_name" in e.shape.labels}
    assert below[name] == (wanted or named)


GEOMETRIES = {
    "SUBJ and COMPS": lambda s, c: f"VAL [ SUBJ < {s} >, COMPS < {', '.join(c)} > ]",
    "SPR and COMPS": lambda s, c: f"SPR < {s} >, COMPS < {', '.join(c)} >",
    "ARG-ST": lambda s, c: f"ARG-ST < {', '.join([s, *c])} >",
    "SUBCAT": lambda s, c: f"CAT.SUBCAT < {', '.join([s, *c])} >",
}


@pytest.mark.parametrize("pos", ["HEAD", "POS", "SYN.LOCAL.HEAD"])
@pytest.mark.parametrize("geometry", GEOMETRIES)
def test_valence_is_told_in_any_usual_geometry(tmp_path, geometry, pos):
    frames = {"intransitive": 0, "transitive": 1, "ditransitive": 2}
    lines = [f'noun{n} := [ STEM < "n{n}" >, {pos} noun ].' for n in range(3)]
    for name, objects in frames.items():
        first, *others = (f"[ {pos} noun, INDEX #i{n} ]" for n in range(objects + 1))
        linked = ", ".join(f"ARG{n + 1} #i{n}" for n in range(objects + 1))
        lines += (
            f'{name}{n} := [ STEM < "{name}{n}" >, {pos} verb, '
            f'{GEOMETRIES[geometry](first, others)}, KEY [ PRED "{name}{n}", {linked} ] ].'
            for n in range(3)
        )
    below = members(induce_text("\n".join(lines), tmp_path))
    for name in frames:
        assert below[f"{name}-verb-lex"] == {f"{name}{n}" for n in range(3)}


def test_a_column_of_any_name_can_give_the_part_of_speech():
    rows = [
        {"word": f"w{n}", "c": ["N", "V", "ADJ"][n % 3], "tone": "hl"[n % 2]} for n in range(12)
    ]
    assert members(typeind.induce(rows))["verb-lex"] == {"w1", "w4", "w7", "w10"}


@pytest.mark.parametrize(("seed", "size"), [(0, 60), (1, 200), (2, 200), (3, 1000), (4, 3000)])
def test_planted_dimensions_come_back(seed, size):
    chance = random.Random(seed)
    dimensions = [
        [[value, *(chance.randrange(3) for _ in range(3))] for value in range(count)]
        for count in (5, 4, 3)
    ]
    rows = [
        {"word": f"w{n}"}
        | {
            f"D{d}F{f}": f"v{d}x{f}x{cell}"
            for d, values in enumerate(dimensions)
            for f, cell in enumerate(chance.choice(values))
        }
        for n in range(size)
    ]
    planted = [
        {row["word"] for row in rows if row[f"D{d}F0"] == f"v{d}x0x{value}"}
        for d, values in enumerate(dimensions)
        for value in range(len(values))
    ]
    found = members(typeind.induce(rows)).values()
    assert [own in found for own in planted] == [True] * 12


def test_each_common_flag_is_a_class():
    frames = {"give": "dative passive", "send": "dative passive", "hit": "passive", "go": "bare"}
    rows = [{"word": w} | dict.fromkeys(own.split(), "+") for w, own in frames.items()]
    below = members(typeind.induce(rows))
    assert below["passive-lex"] == {"give", "send", "hit"}
    assert below["dative-passive-lex"] == {"give", "send"}


def noisy_rows(seed, count):
    """Twelve columns, with classes of Zipfian size and 8% noise."""
    chance = random.Random(seed)
    kinds = [[chance.randrange(3) for _ in range(12)] for _ in range(30)]
    chosen = chance.choices(kinds, [1 / (rank + 1) for rank in range(30)], k=count)
    return [
        {"word": f"w{n}"}
        | {
            f"F{f}": f"{'abcdefghijkl'[f]}{chance.randrange(3) if chance.random() < 0.08 else cell}"
            for f, cell in enumerate(kind)
        }
        for n, kind in enumerate(chosen)
    ]


@pytest.mark.parametrize("seed", range(3))
def test_a_few_words_less_change_little(seed):
    rows = noisy_rows(seed, 800)
    fewer = [row for n, row in enumerate(rows) if n % 100 != 50]
    before, after = homes(typeind.induce(rows)), homes(typeind.induce(fewer))
    assert sum(before[word] != after[word] for word in after) <= 0.03 * len(after)


def test_the_order_of_rows_and_columns_changes_nothing(tmp_path):
    rows, results = noisy_rows(0, 200), []
    for seed in range(2):
        chance = random.Random(seed)
        with (tmp_path / "t.csv").open("w", newline="") as file:
            writer = csv.DictWriter(file, chance.sample(list(rows[0]), len(rows[0])))
            writer.writeheader()
            writer.writerows(chance.sample(rows, len(rows)))
        results.append(typeind.induce(tmp_path / "t.csv"))
    assert results[0].files["types.tdl"] == results[1].files["types.tdl"]
    assert homes(results[0]) == homes(results[1])


def test_the_order_of_entries_changes_nothing(english, english_texts, samples, tmp_path):
    text = re.sub(r";.*", "", (samples / "english.avm").read_text())
    entries = re.findall(r"^\S+ :=.*?\]\.$", text, re.M | re.S)
    shuffled = induce_text("\n".join(random.Random(0).sample(entries, len(entries))), tmp_path)
    assert shuffled.files["types.tdl"] == english.files["types.tdl"]
    assert homes(shuffled) == homes(english)


def test_a_class_that_survives_keeps_its_name(samples, tmp_path):
    lexicon = typeind.read_lexicon(samples / "english.avm")
    (tmp_path / "n.toml").write_text("[names]\nhelper-lex = '[ HEAD.AUX + ]'")
    typeind.induce(lexicon[1:], tmp_path / "out", names=tmp_path / "n.toml")
    again = typeind.induce(lexicon, tmp_path / "out")
    assert "can" in members(again)["helper-lex"]
    assert "helper-lex" in again.changes.kept
    assert not again.changes.gone


def test_no_name_passes_to_other_words(tmp_path):
    def rows(kinds):
        return [{"word": f"w{n}", "kind": kinds[n // 3]} for n in range(6)]

    typeind.induce(rows(["hard", "soft"]), tmp_path)
    again = typeind.induce(rows(["soft", "hard"]), tmp_path)
    assert {"hard-lex", "soft-lex"}.isdisjoint(members(again))
    assert set(again.changes.gone) == {"hard-lex", "soft-lex"}
    assert len(again.changes.moved) == 6


def test_subtypes_build_on_the_users_name(samples, tmp_path):
    (tmp_path / "n.toml").write_text("[names]\nv-lex = '[ HEAD verb ]'")
    below = members(typeind.induce(samples / "english.avm", names=tmp_path / "n.toml"))
    assert {"transitive-v-lex", "past-transitive-v-lex"} <= below.keys()


def test_sorts_and_value_types_can_be_named(samples, tmp_path):
    (tmp_path / "n.toml").write_text(
        "[values]\nobject = '[ HEAD noun & [ CASE acc ] ]'\n[sorts]\nagreement = 'AGR'"
    )
    result = typeind.induce(samples / "english.avm", names=tmp_path / "n.toml")
    types = {type_.name: type_ for type_ in result.types}
    assert types["object"].parents == ("np",)
    assert types["third-sg-agreement"].parents == ("agreement",)
    assert not result.warnings


def test_a_name_is_true_of_all_its_entries_under_defaults(corpus):
    result = typeind.induce(corpus / "lexicons/inflection/spanish.tsv", defaults=True)
    for name, ids in members(result).items():
        for word in re.findall(r"(\w+)-like", name):
            assert word in ids
        for ending in re.findall(r"-([aei]r)\b", name):
            assert all(re.search(f"{ending}(se)?$", id_) for id_ in ids), name
    assert "deber-like-verb-lex" in members(result)


def test_the_flat_erg_has_its_nouns_and_verbs(corpus):
    below = members(typeind.induce(corpus / "flat/erg2007.avm.gz"))
    entries = typeind.load_grammar(corpus / "grammars/erg2007/english.tdl").written.entries
    for name, prefix in (("noun-lex", "n_"), ("verb-lex", "v_")):
        wanted = {id_ for id_, entry in entries.items() if entry.parents[0].startswith(prefix)}
        assert len(wanted & below[name]) > 0.94 * len(wanted | below[name])


def test_punctuation_between_words_stays_out_of_a_name():
    rows = [{"word": f"w{n}", "field": ["food & drink", "vt - appl"][n % 2]} for n in range(4)]
    assert {"food-drink-lex", "vt-appl-lex"} <= members(typeind.induce(rows)).keys()


def test_a_wide_table_gets_classes_though_no_row_recurs():
    chance = random.Random(0)
    kinds = [[chance.randrange(3) for _ in range(120)] for _ in range(12)]
    rows = [
        {"word": f"w{n}"}
        | {
            f"F{f}": f"v{f}x{chance.randrange(3) if chance.random() < 0.03 else cell}"
            for f, cell in enumerate(kinds[n % 12])
        }
        for n in range(240)
    ]
    result = typeind.induce(rows)
    assert result.after.statements < 0.6 * result.before.statements


def test_a_plain_lexicon_divides_by_part_of_speech_first(tmp_path):
    frames = {"dog cat": ("noun", "[ HEAD det ]", ""), "the": ("det", "", "")}
    frames |= {"sleeps barks": ("verb", "[ HEAD noun ]", "")}
    frames |= {"sees": ("verb", "[ HEAD noun ]", "[ HEAD noun ]")}
    text = "".join(
        f"{word} := [ HEAD {head}, SPR < {spr} >, COMPS < {comps} > ].\n"
        for words, (head, spr, comps) in frames.items()
        for word in words.split()
    )
    hierarchy = induce_text(text, tmp_path).grammar.hierarchy
    assert set(hierarchy.children["lex-item"]) == {"noun-lex", "verb-lex", "determiner-lex"}


def test_a_part_of_speech_does_not_take_the_case_of_its_only_word(tmp_path):
    text = """
    der := [ POS det, CASE nom, NUM sg ].
    Hund := [ POS noun, CASE nom, NUM sg ].
    Hundes := [ POS noun, CASE gen, NUM sg ].
    Mann := [ POS noun, CASE nom, NUM sg ].
    """
    grammar = induce_text(text, tmp_path).grammar
    determiner = grammar.expand_type("determiner-lex")
    assert (determiner["POS"], determiner["CASE"]) == ("det", "case")
    assert grammar.expand_type("noun-lex")["NUM"] == "sg"


def test_agreement_and_government_are_dimensions_of_verbs(tmp_path):
    forms = {"sehe": "acc 1", "sieht": "acc 3", "helfe": "dat 1", "hilft": "dat 3"}
    text = "".join(
        f"{word} := [ HEAD verb, SUBJ < [ HEAD noun & [ PER {own[-1]}, NUM sg ] ] >,"
        f" COMPS < [ HEAD noun & [ CASE {own[:3]} ] ] > ].\n"
        for word, own in forms.items()
    )
    below = members(induce_text(text, tmp_path))
    assert below["3sg-verb-lex"] == {"sieht", "hilft"}
    assert below["dat-object-verb-lex"] == {"helfe", "hilft"}


def test_abbreviations_and_affixes_give_plain_names(tmp_path):
    rows = ["n.;f.;-en", "n.;f.;¨-e", "n.;m.;¨-e", "n.;m.;-en", "v.;;"] * 2
    lines = ["Wort;Wortart;Genus;Endung", *(f"w{n};{row}" for n, row in enumerate(rows))]
    (tmp_path / "words.csv").write_text("\n".join(lines), encoding="utf-8")
    below = members(typeind.induce(tmp_path / "words.csv"))
    assert below["f-noun-lex"] == {"w0", "w1", "w5", "w6"}
    assert below["umlaut-e-noun-lex"] == {"w1", "w2", "w6", "w7"}
    assert below["endung-en-noun-lex"] == {"w0", "w3", "w5", "w8"}


def test_an_inflectional_leaf_is_below_all_the_classes_of_its_words(tmp_path):
    nouns = {"школ": "inan", "ламп": "inan", "комнат": "inan", "мам": "anim", "дам": "anim"}
    rows = [f"{s}а,f,{own},{s}ы,{s}е" for s, own in nouns.items()]
    rows += [f"{s}а,f,{own},{s}и,{s}е" for s, own in (("книг", "inan"), ("собак", "anim"))]
    rows += [f"{s},m,{own},{s}а,{s}у" for s, own in (("стол", "inan"), ("кот", "anim"))]
    text = "\n".join(["nom.sg,gender,animacy,gen.sg,dat.sg", *rows])
    (tmp_path / "nouns.csv").write_text(text, encoding="utf-8")
    below = members(typeind.induce(tmp_path / "nouns.csv", format="forms"))
    assert below["inan-lex"] == {"школа", "лампа", "комната", "книга", "стол"}


def test_what_a_word_means_stays_on_its_entry(tmp_path):
    frames = {"see": "acc", "read": "acc", "fear": "gen"}
    text = "".join(
        f"{verb}_{number} := [ HEAD verb, SUBJ < [ HEAD noun & [ NUM {number} ], INDEX #i ] >,"
        f" COMPS < [ HEAD noun & [ CASE {case} ] ] >, CONT [ RELN {verb}, {verb}ER #i ] ].\n"
        for verb, case in frames.items()
        for number in ("sg", "pl")
    )
    result = induce_text(text, tmp_path)
    lexical = [own.name for own in result.types if own.kind == "lexical"]
    assert "gen-object-verb-lex" in lexical
    for name in lexical:
        assert result.grammar.expand_type(name).get("CONT.RELN") not in frames
        assert frames.keys().isdisjoint(name.split("-"))
    (tmp_path / "names.toml").write_text("[names]\nseeing-lex = '[ CONT.RELN see ]'")
    steered = induce_text(text, tmp_path, names=tmp_path / "names.toml")
    assert steered.grammar.expand_type("seeing-lex")["CONT.RELN"] == "see"
