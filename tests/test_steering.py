"""Names files, --detail and --explain."""

from pathlib import Path

import pytest

import typeind
from typeind.induction.inducer import METHODS

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"


@pytest.fixture
def steered(samples, tmp_path):
    def induce(text, source=samples / "eight-nouns.csv", **options):
        (tmp_path / "names.toml").write_text(text, encoding="utf-8")
        return typeind.induce(source, names=tmp_path / "names.toml", **options)

    return induce


def entries_by_type(induction):
    below = {}
    for definition, instance in induction.grammar.sound_entries():
        for type_ in induction.grammar.hierarchy.ancestors[instance.workspace.types[0]]:
            below.setdefault(type_, set()).add(definition.name)
    return below


@pytest.mark.parametrize("method", METHODS)
def test_a_file_of_version_1_names_keeps_and_forbids(steered, method):
    text = """
        version = 1
        keep = ["[ GENDER neut ]"]
        forbid = ["[ PLUR-NOM *_n ]"]
        [names]
        masculine = "[ GENDER masc ]"
        s-genitive = '[ sing\\ gen *_s ]'
    """
    below = entries_by_type(steered(text, method=method))
    assert below["masculine"] == {"Herr", "Name", "Staat", "Onkel"}
    assert below["s-genitive"] == {"Staat", "Hemd", "Bett", "Onkel", "Ufer"}
    assert {"Hemd", "Bett", "Ufer"} in below.values()
    assert {"Herr", "Name", "Staat", "Hemd", "Farbe", "Bett"} not in below.values()


def test_a_name_survives_new_data(steered, samples, tmp_path):
    more = tmp_path / "more.csv"
    more.write_text((samples / "eight-nouns.csv").read_text() + "Bär,masc,*,*_en,*_n,*_n,*,*,*,*\n")
    below = entries_by_type(steered('[names]\nweak = "[ SING-DAT *_n ]"', more))
    assert below["weak"] == {"Herr", "Name", "Bär"}


def test_constraints_on_a_grammar_follow_its_hierarchy(steered):
    grammar = typeind.load_grammar(GARDEN)
    kind = grammar.hierarchy.parents["noun"][0]
    wanted = {
        entry.id
        for entry in grammar.lexicon.entries
        if kind
        in grammar.hierarchy.ancestors[entry.shape.labels[entry.shape.follow(("CAT", "HEAD"))]]
    }
    assert (
        entries_by_type(steered(f'names.mine = "[ CAT.HEAD {kind} ]"', grammar))["mine"] == wanted
    )


def test_constraints_that_fit_nothing_give_a_warning(steered):
    (warning,) = steered('version = 1\nkeep = ["[ GENDER common ]"]').warnings
    assert (warning.place.line, warning.message) == (2, "no entry has these constraints")


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ("version = 1\nkeep = [ GENDER masc ]", 2, "not TOML"),
        ("version = 9", 1, "version 1"),
        ('\nkept = ["[ ]"]', 2, "none of"),
        ('[names]\nx = "[ GENDER ]"', 2, "expected a value"),
        ('[names]\nmasc = "[ GENDER masc ]"', 2, "already a value"),
        ('[names]\n"a b" = "[ GENDER masc ]"', 2, "no legal name"),
        ('[sorts]\n"" = "GENDER"', 2, "no legal name"),
        ('[names]\nx = "[ ]"\nkeep = []', 3, "must stand above"),
        ("keep = ['[ STEM < \"Herr\" > ]']", 1, "string"),
        ('keep = ["[ GENDER neut ]"]\nforbid = ["[GENDER neut]"]', 2, "line 1 keeps"),
    ],
)
def test_a_bad_names_file_gets_its_line_and_cause(steered, text, line, cause):
    with pytest.raises(typeind.InputError, match=cause) as raised:
        steered(text)
    assert raised.value.problems[0].place.line == line


@pytest.mark.parametrize("method", ["compact", "maxent"])
def test_detail_runs_from_coarse_to_fine(samples, method):
    sizes = [
        typeind.induce(samples / "english.avm", method=method, detail=detail).after.types
        for detail in (-3, 0, 3)
    ]
    assert sizes[0] < sizes[1] < sizes[2]


def test_every_type_is_explained_and_its_constraints_name_it(steered):
    induction = typeind.induce(GARDEN)
    below = entries_by_type(induction)
    for type_ in induction.types:
        assert induction.explain(type_.name).reasons
    lexical = [type_.name for type_ in induction.types if type_.kind == "lexical"][2:]
    lines = (f"x{n} = '{induction.explain(name).constraints}'" for n, name in enumerate(lexical))
    renamed = entries_by_type(steered("[names]\n" + "\n".join(lines), GARDEN))
    assert [renamed[f"x{n}"] for n in range(len(lexical))] == [below[name] for name in lexical]


def test_explaining_an_unknown_type_suggests_another(samples):
    with pytest.raises(typeind.UsageError, match="did you mean np-lex"):
        typeind.induce(samples / "uther.avm").explain("np-lexx")


def test_a_new_name_reaches_the_subtypes_in_an_earlier_folder(samples, tmp_path):
    english, names = samples / "english.avm", tmp_path / "names.toml"
    names.write_text("names.doing-word-lex = '[ HEAD verb ]'")
    before = {type_.name for type_ in typeind.induce(english, tmp_path / "g").types}
    again, fresh = (
        {type_.name for type_ in typeind.induce(english, tmp_path / folder, names=names).types}
        for folder in ("g", "fresh")
    )
    assert "transitive-verb-lex" in before
    assert "transitive-doing-word-lex" in again
    assert again == fresh
