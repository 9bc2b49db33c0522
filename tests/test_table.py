import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from typeind.core.text import read_source
from typeind.errors import InputError, LimitError, Source, UsageError
from typeind.formats.delimited import split_rows
from typeind.formats.options import ReadOptions
from typeind.formats.table import read_grid
from typeind.tdl.avm_reader import read_avms

CLEAN = "word,pos,AGR.NUM\ndog,noun,sg\nsee,verb,\ncats,noun,pl\n"


def read(text, **options):
    return read_grid(split_rows(Source("t.csv", text)), ReadOptions(**options))


def avms(text):
    return read_avms(Source("expected", text)).entries


def messages(lexicon, severity):
    return "\n".join(str(problem) for problem in lexicon.warnings if problem.severity == severity)


@pytest.mark.parametrize(
    ("table", "avm"),
    [
        ("w,a.b,A|c,<a d>,e\nx,1,2,3,", 'STEM <"x">, A [ B 1, C 2, D 3 ]'),
        ("w,a,a.b\nx,noun,1", 'STEM <"x">, A noun & [ B 1 ]'),
        ("w,a,b,c\nx,< >,<det>,[ ]", 'STEM <"x">, A < >, B < det >'),
        ("w,a,b\nx,<#1>,[ C #1 & y ]", 'STEM <"x">, A < #1 & y >, B.C #1'),
        ("w,a\nx,noun & [ B 1 ]", 'STEM <"x">, A noun & [ B 1 ]'),
        (
            'w\tz\tgloss\ta\nx\t<"p", "q">\t[to run]\t[ B "r" ]',
            'STEM <"x">, Z <"p", "q">, GLOSS "[to run]", A.B "r"',
        ),
        ("id,stem,a\nx,dog,1", 'STEM "dog", A 1'),
        ('id\tSTEM\nx\t< "ad", "hoc" >', 'STEM < "ad", "hoc" >'),
        ("lemma,stem\nx,strong", 'LEMMA <"x">, STEM strong'),
        ("w,pred,pred.type\nx,rel,y", 'STEM <"x">, PRED rel & [ TYPE y ]'),
    ],
)
def test_a_row_means_what_the_avm_does(table, avm):
    assert read(table).entries == avms(f"x := [ {avm} ].")


@pytest.mark.parametrize("cell", ["[+hum]", "<3", "#a", "[1]", "<a>; <b>", "<a> <b>", "class 9"])
def test_any_other_cell_is_one_atom(cell):
    shape = read(f"w\ta\nx\t{cell}").entries[0].shape
    assert shape.labels[shape.follow(("A",))] == cell


@pytest.mark.parametrize(
    ("table", "orth"),
    [
        ("w,a\nx,1", ("STEM",)),
        ("id,STEM\nx,y", ("STEM",)),
        ("id,STEM.FIRST\nx,y", ("STEM",)),
        ("id,stem.class\nx,y", None),
        ("head word,stem.class\nx,y", ("HEAD WORD",)),
    ],
)
def test_orthography_path(table, orth):
    assert read(table).orth == orth


def test_spellings():
    lexicon = read("w,noun class,SYN.größe,gen. sg.\nx,1,2,3")
    assert lexicon.spellings == {
        "NOUN CLASS": "noun class",
        "SYN": "SYN",
        "GRÖßE": "größe",
        "GEN. SG.": "gen. sg.",
    }


def test_rows_that_differ_in_strings_share_a_shape():
    first, second = read('w\ta\tgloss\nx\t<"p">\tone\nx\t<"q">\ttwo').entries
    assert first.shape is second.shape
    assert (second.id, second.strings) == ("x", ("q", "two", "x"))


def test_strings_that_meet_are_compared_in_every_row():
    table = 'w\ta\tb\nx\t<#1 & "p">\t<#1 & "p">\n'
    assert read(table).entries[0].strings == ("p", "x")
    with pytest.raises(InputError, match=r':3:1: .* both "q" and "p"'):
        read(table + 'y\t<#1 & "p">\t<#1 & "q">')


@pytest.mark.parametrize(
    ("values", "distinct", "options", "is_string"),
    [
        (20, 18, {}, True),
        (20, 17, {}, False),
        (8, 8, {}, True),
        (8, 7, {}, False),
        (7, 7, {}, False),
        (20, 20, {"atoms": ("FORM",)}, False),
        (2, 1, {"strings": ("<form>",)}, True),
    ],
)
def test_strings_by_variety_and_by_option(values, distinct, options, is_string):
    rows = "".join(f"w{row},f{row % distinct}\n" for row in range(values))
    lexicon = read(f"w,form\n{rows}", **options)
    assert ("f0" in lexicon.entries[0].strings) == is_string
    assert ("'form'" in messages(lexicon, "note")) == (is_string and not options)


def test_many_distinct_lists_are_not_strings():
    assert len(read("w,a\n" + "".join(f"w,<a{row}>\n" for row in range(30))).shapes) == 30


def test_id_and_ignore():
    lexicon = read("n,word,a,a.b,c\n1,x,2,3,4", id_column="Word", ignore=("N", "a"))
    assert lexicon.entries == avms('x := [ STEM <"x">, C 4 ].')


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"id_column": "lemma"}, "`id_column`: .* 'word', 'pos', 'AGR.NUM'"),
        ({"ignore": ("NUM",)}, "`ignore`: .* no column 'NUM'"),
        ({"ignore": ("word",)}, "names the entries"),
        ({"strings": ("pos",), "atoms": ("POS",)}, "both"),
    ],
)
def test_options_that_do_not_fit(options, message):
    with pytest.raises(UsageError, match=message):
        read(CLEAN, **options)


@pytest.mark.parametrize(
    "text",
    [
        CLEAN.replace(",", ";"),
        CLEAN.replace(",", "\t"),
        CLEAN.replace(",", ",\t"),
        CLEAN.replace(",", " ,\xa0"),
        "sep=|\n" + CLEAN.replace(",", "|"),
        "My words\n" + CLEAN,
        "My words,,\n,,\n" + CLEAN,
        "Words, mine, all\n" + CLEAN.replace(",", ";"),
        CLEAN.replace("\n", "\n\n,,\n"),
        CLEAN.replace(",", ",,").replace("\n", ",\n,").replace("word", ",word"),
        CLEAN.replace("word,pos,AGR.NUM", " Word , POS , agr | num "),
        CLEAN.replace("verb,", "verb"),
        CLEAN.replace("noun", ' "noun" '),
        CLEAN.replace("dog", "\u200bdog"),
        CLEAN.replace("see", "word,pos,AGR.NUM\nsee"),
    ],
)
def test_tables_as_people_save_them(text):
    assert read(text).entries == read(CLEAN).entries


def test_a_title_with_a_comma():
    table = "w,a,b,c\nx,1,2,3\n"
    assert read(f"Nouns, 1999\n\n{table}").entries == read(table).entries


@pytest.mark.parametrize("text", ["w,tags\nx,N;SG\ny,N;PL", "w\ttags\nx\tN;SG\ny\tN,PL"])
def test_cells_may_hold_other_separators(text):
    assert "N;SG" in read(text).entries[0].shape.labels


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", ":1: the table is empty"),
        (",,\n \n", ":1: the table is empty"),
        ("w,a\n,\n", ":1:1: .* header but no entries"),
        ("w a\nx 1", ":1:1: .* only one column"),
        ("w,a\nx,1\ny,1,2", ":3:5: the row is longer than the header"),
        ('w,gloss\nx,"one,\ntwo"\n"y,z",1,2', ":4:9: the row is longer"),
        ("sep=;\nw;a\nx;1;2", ":3:5: the row is longer"),
        ("w,,b\nx,1,2", ":2:3: '1' is in column 2, which has no header"),
        ("w,a.b,A|B\nx,1,2", ":1:7: duplicate header"),
        ("w,a\nx,1\n,2", ":3:1: .* no id"),
        ('w,a\nx,"1\ny,2', ":2:3: this quote is never closed"),
        ('w,a\nx,"1\ny,"2"', ":2:3: this quote is not closed in its line"),
        ('w,a\nx,"big" dog', ":2:3: .* goes on after the closing one"),
        ('w,a\n",1\n",2', ":2:1: the id has a line break"),
        ("w,a,b\nx,<p, q>,", ":2:3: <p, q> is cut into several cells"),
        ("w,a,a.b\nx,[ B 1 ],2", ":2:1: in 'x': A.B is both"),
        ("w,a\nx,#1 & [ B #1 ]", ":2:1: in 'x': .* cyclic"),
    ],
)
def test_errors(text, message):
    with pytest.raises(InputError, match=f"^t.csv{message}"):
        read(text)


def test_a_huge_cell():
    with pytest.raises(LimitError, match=":3:1: a cell is longer"):
        read("w,a\nx,1\ny," + "a" * 200_000)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("w,a\nx,sg\ny,Sg", "3:3: 'Sg' (column 'a') and 'sg' (line 2, column 'a') differ only in"),
        ("w,a\nx,sg\ny,sg.", "a final period"),
        ("Title\nw,a\nx,1", "1:1: this line is taken as a title"),
        ("dog,noun\ncat,noun", "1:1: this row is taken as the header"),
        ("w,a\nVERBS\nx,1", "2:1: 'VERBS' has no values"),
        ("w,a\nx,1\nTotal,1", "3:1: the last row looks like a row of totals"),
        ('w,a,b\nx,",1\ny,",2', "2:3: this cell spans lines"),
    ],
)
def test_warnings(text, message):
    assert message in messages(read(text), "warning")


@given(
    st.sampled_from(",;\t"),
    st.lists(st.tuples(*[st.text('a,;\t"\n').map("x{}x".format)] * 2), min_size=1),
)
def test_splitting_inverts_a_quoting_writer(separator, rows):
    text = io.StringIO()
    writer = csv.writer(text, delimiter=separator, lineterminator="\n", quoting=csv.QUOTE_ALL)
    writer.writerows(rows)
    assert split_rows(Source("t.csv", text.getvalue())).rows == rows


@given(st.text('ab,;\t"\n <>[]#&.|'))
def test_any_text_gives_entries_or_an_error_with_a_line(text):
    try:
        assert read(f"w,a,b\n{text}").entries
    except InputError as error:
        assert all(problem.place.line for problem in error.problems)


@pytest.mark.parametrize(
    ("name", "entries", "shapes"),
    [
        ("cases/homographs.csv", 3, 3),
        ("cases/punctuation-in-stems.csv", 5, 2),
        ("cases/spaces-in-names.csv", 2, 2),
        ("tables/german-nouns.csv", 87_291, 363),
    ],
)
def test_real_tables(corpus, name, entries, shapes):
    lexicon = read_grid(split_rows(read_source(corpus / name)), ReadOptions())
    assert (len(lexicon.entries), len(lexicon.shapes)) == (entries, shapes)
    assert all(entry.id == lexicon.word(entry) for entry in lexicon.entries)
    assert not messages(lexicon, "warning")
