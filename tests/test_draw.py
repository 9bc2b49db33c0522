"""The figures, read back by Graphviz and by an XML parser."""

import csv
import html
import json
import os
import pickle
import re
import shutil
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
from click.testing import CliRunner

import typeind
from typeind.cli import typeind as command
from typeind.implications.viewing import View
from typeind.views import graphviz, notebook
from typeind.views.cut import PART, Cut, Poset

pygraphviz = pytest.importorskip("pygraphviz")

GARDEN = Path(__file__).parent.parent / "grammars" / "garden"
ODD = ["<script>alert(1)</script>", 'a"b', "c\\N\\", "100% &lt; ]]> -->", "{$_#~^}"]


@pytest.fixture
def drawn(tmp_path):
    def drawn(source, ending="dot", **choices):
        path = tmp_path / f"figure.{ending}"
        typeind.draw(source, path, **choices)
        return path.read_text(encoding="utf-8")

    return drawn


@pytest.fixture
def nouns(samples):
    return samples / "eight-nouns.csv"


@pytest.fixture(scope="module")
def garden():
    return typeind.load_grammar(GARDEN)


@pytest.fixture
def run(tmp_path, samples, monkeypatch):
    shutil.copytree(samples, tmp_path, dirs_exist_ok=True)
    shutil.copytree(GARDEN, tmp_path / "garden")
    monkeypatch.chdir(tmp_path)
    return lambda line: CliRunner().invoke(command, ["draw", *line.split()], catch_exceptions=False)


def read_back(dot):
    """The text of each visible node, and the visible edges between those texts."""
    graph = pygraphviz.AGraph(string=dot)

    def words(node):
        return " ".join(html.unescape(re.sub("<[^>]*>", " ", node.attr["label"])).split())

    nodes = [words(node) for node in graph if node.attr["style"] != "invis"]
    edges = [tuple(map(words, edge)) for edge in graph.edges() if edge.attr["style"] != "invis"]
    return nodes, edges


def texts(svg):
    return [text.text for text in ElementTree.fromstring(svg).findall(".//{*}text")]


@pytest.mark.parametrize(("method", "size"), [("lattice", (20, 34)), ("aoc", (15, 21))])
def test_a_line_diagram_names_each_word_and_attribute_once(drawn, nouns, method, size):
    nodes, edges = read_back(drawn(nouns, method=method))
    assert (len(nodes), len(edges)) == size
    context, shown = typeind.concepts(nouns).context, " ".join(nodes).replace(",", "") + " "
    assert {shown.count(f"{name} ") for name in context.objects + context.attributes} == {1}


def test_types_show_their_constraints_tags_and_entries(drawn, garden):
    nodes, edges = read_back(drawn(garden))
    assert "head-final CAT|HEAD 1 ARGS ⟨ sign , CAT|HEAD 1 ⟩" in nodes
    assert "intransitive-lex CAT|COMPS ⟨ ⟩ bloom, grow, sleep, wilt" in nodes
    assert ("case", "nom, acc") in edges


@pytest.mark.parametrize(
    ("cut", "expected"),
    [
        ({"around": "Agreeing", "depth": 1}, {"head", "agreeing", "noun", "det", "verb"}),
        ({"around": "bloom", "depth": 1}, {"intransitive-lex", "main-verb-lex"}),
        ({"max_nodes": 2}, {"*top*", "sign"}),
    ],
)
def test_parts_of_a_hierarchy(drawn, garden, cut, expected):
    nodes, _ = read_back(drawn(garden, **cut))
    assert {node.split()[0] for node in nodes} == expected


def test_a_part_says_what_it_leaves_out(drawn, garden):
    dot = drawn(garden, around="agreeing", depth=0)
    assert "+ 1 supertype, 3 subtypes" in dot
    assert "1 of 62 types" in dot


def test_the_default_cut_is_no_hairball():
    layers = {
        (rank, n): [(rank - 1, m) for m in range(20) if rank]
        for rank in range(9)
        for n in range(20)
    }
    chosen = Poset(layers).choose(Cut(), [], lambda node: 1)
    assert 1 < len(chosen) <= PART
    assert sum(parent in chosen for node in chosen for parent in layers[node]) < 2 * PART


def test_a_huge_lattice_is_drawn_by_a_few_attributes(tmp_path):
    names = tuple(map(str, range(40)))
    context = typeind.Context(names, names, tuple((1 << 40) - 1 ^ 1 << n for n in range(40)))
    drawing = typeind.draw(context, tmp_path / "cube.dot")
    assert (drawing.shown, drawing.total, drawing.unit) == (4, 40, "attributes")
    with pytest.raises(typeind.LimitError, match="`scale`"):
        typeind.draw(context, tmp_path / "cube.dot", around="1")


def test_filled_dots_are_the_concepts_of_both_scales(drawn, nouns):
    dot = drawn(nouns, view=View(scale="gender", nest="sing gen"))
    graph = pygraphviz.AGraph(string=dot)
    dots = [n for n in graph if n.attr["shape"] == "point"]
    assert sum(n.attr["fillcolor"] != "white" for n in dots) == 9
    assert len(dots) == 4 * 6 + 1


def test_two_grammars_give_a_marked_diff(run):
    shutil.copytree("garden", "edited")
    types = Path("edited/types.tdl")
    edited = types.read_text().replace("adj := head.", "adj := head & [ MOD cons ].\nadv := head.")
    types.write_text(edited)
    assert run("garden edited -o two.dot").exit_code == 0
    assert run("garden --against edited -o against.dot").exit_code == 0
    assert Path("two.dot").read_text() == Path("against.dot").read_text()
    nodes, edges = read_back(Path("two.dot").read_text(encoding="utf-8"))
    assert any(node.startswith("≈ adj MOD: list → cons") for node in nodes)
    assert ("= head", "+ adv") in edges


def test_two_files_of_one_grammar_are_no_diff(run):
    result = run("garden/types.tdl garden/lexicon.tdl -o types.dot --json")
    assert json.loads(result.stdout)["kind"] == "types"


@pytest.mark.parametrize(
    ("line", "kind"),
    [
        ("uther.avm -o x.dot", "types"),
        ("abcde.cxt -o x.dot", "concepts"),
        ("abcde.cxt -o x.dot --show types", "types"),
        ("uther.avm -o x.dot --method tree", "concepts"),
        ("uther.avm -o x.tex", "entries"),
        ("garden -o x.tex", "types"),
        ("garden -o x.dot --show diff", "diff"),
        ("garden -o x.dot --scale cat.head.case", "concepts"),
        ("uther.avm -o x.html --method compact --method aoc", "types"),
        ("garden garden -o x.html", "diff"),
    ],
)
def test_what_is_drawn(run, line, kind):
    report = json.loads(run(f"{line} --json").stdout)
    assert report["kind"] == kind
    assert Path(report["output"]).stat().st_size


def test_gaps_are_listed(run):
    result = run("houses-english.cxt --join houses-german.cxt --via houses-attributes.csv -o x.dot")
    assert "3 lexical gaps" in result.stdout
    assert Path("x.dot").read_text(encoding="utf-8").count('STYLE="dashed"') == 3


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("uther.avm -o x.gif", "must end in .svg"),
        ("uther.avm -o x.dot --method best", "no method 'best'"),
        ("uther.avm -o x.dot --method aoc --method tree", "only .html"),
        ("uther.avm -o x.html --scale cat", ".html shows types or diff"),
        ("uther.avm -o x.html --depth 1", "the page holds everything"),
        ("uther.avm -o x.dot --against garden", "is no grammar"),
        ("uther.avm -o x.dot --scale cat --show types", "show concepts, not types"),
        ("uther.avm -o x.dot --scale cat --nest head --depth 1", "whole lattices"),
        ("garden -o x.dot --around sigm", "did you mean 'sign'"),
        ("garden garden -o x.dot --method aoc", "none with two grammars"),
    ],
)
def test_wrong_calls(run, line, message):
    result = run(line)
    assert (result.exit_code, list(Path().glob("x.*"))) == (2, [])
    assert message in result.stderr


def test_a_file_of_the_user_is_kept(run):
    Path("x.dot").write_text("mine")
    assert run("abcde.cxt -o x.dot").exit_code == 1
    assert Path("x.dot").read_text() == "mine"


def test_the_missing_extra_is_named(run, monkeypatch):
    monkeypatch.setattr(graphviz, "find_spec", lambda name: None)
    assert "typeind[draw]" in run("abcde.cxt -o x.svg").stderr
    assert run("abcde.cxt -o x.dot").exit_code == 0


def test_graphviz_is_stopped_in_time(run, monkeypatch):
    monkeypatch.setattr(graphviz, "MOST_SECONDS", 0)
    assert "found no layout" in run("abcde.cxt -o x.svg").stderr


def test_odd_names_stay_text_in_a_line_diagram(drawn):
    context = typeind.Context(tuple(ODD), tuple(ODD), tuple(1 << n for n in range(len(ODD))))
    assert sorted(texts(drawn(context, "svg"))) == sorted(ODD * 2)


def test_odd_strings_stay_text_in_avms(drawn, tmp_path):
    quoted = ", ".join(json.dumps(word) for word in ODD)
    (lexicon := tmp_path / "odd.avm").write_text(f"odd := [ STEM < {quoted} > ].")
    assert {f"“{word}”" for word in ODD} <= set(texts(drawn(lexicon, "svg", show="entries")))
    tex = drawn(lexicon, "tex")
    assert r"c\textbackslash{}N\textbackslash{}" in tex
    assert r"100\% \&lt; \symbol{93}\symbol{93}\textgreater{} -{}-\textgreater{}" in tex


def test_latex_has_tags_types_and_lists(drawn, tmp_path):
    (lexicon := tmp_path / "a.avm").write_text("a := [ H n & [ N #1 ], L < #1, ... >, D <! x !> ].")
    assert " ".join(drawn(lexicon, "tex").split()).endswith(
        r"\avm{[ h & [ \type*{n} n & \tag{1} ] \\ l & < \tag{1}, {\ldots{}} > \\ "
        r"d & < \symbol{33} \type{x} \symbol{33} > ]}\par\medskip"
    )


def test_addenda_keep_their_own_tags_and_strings(drawn, tmp_path):
    (grammar := tmp_path / "types.tdl").write_text(
        'string := *top*. t := *top* & [ A #x, B #x, S "s" ]. t :+ [ C #x, D #x, T "t" ].'
    )
    assert "t A 1 B 1 S “s” C 2 D 2 T “t”" in read_back(drawn(grammar))[0]


def test_long_lists_and_deep_values_are_cut(drawn, tmp_path):
    items, nested = ", ".join(["x"] * 1200), "[ A " * 99 + "x" + ", B y ]" * 99
    (lexicon := tmp_path / "long.avm").write_text(f"a := [ L < {items} > ]. b := {nested}.")
    assert texts(drawn(lexicon, "svg", show="entries")).count("…") >= 2


def test_the_readme_figure_is_current(drawn, samples):
    kept = (samples.parent / "docs/images/uther.svg").read_text(encoding="utf-8")
    assert sorted(texts(kept)) == sorted(texts(drawn(samples / "uther.avm", "svg")))


def test_every_run_writes_the_same_bytes(tmp_path):
    program = (
        "import sys, typeind\n"
        "for ending in 'svg', 'png', 'pdf':\n"
        "    typeind.draw(sys.argv[1], f'types.{ending}', around='head')\n"
        "typeind.draw(sys.argv[1], 'diff.dot', show='diff')\n"
    )
    runs = []
    for seed in "12":
        (folder := tmp_path / seed).mkdir()
        environment = os.environ | {"PYTHONHASHSEED": seed}
        subprocess.run(
            [sys.executable, "-c", program, GARDEN], cwd=folder, env=environment, check=True
        )
        runs.append({file.name: file.read_bytes() for file in folder.iterdir()})
    assert runs[0] == runs[1]
    assert runs[0]["types.png"].startswith(b"\x89PNG")
    assert runs[0]["types.pdf"].startswith(b"%PDF")
    assert b"CreationDate" not in runs[0]["types.pdf"]


def test_objects_are_pictures_in_ipython(samples, garden, monkeypatch):
    formatters = pytest.importorskip("IPython.core.formatters")

    shell = SimpleNamespace(display_formatter=formatters.DisplayFormatter())
    monkeypatch.setattr("IPython.get_ipython", lambda: shell)
    notebook.register()
    lexicon = typeind.read_lexicon(samples / "uther.avm")
    expected = [
        (lexicon.entries[0], "Uther"),
        (lexicon.entries[0].shape, "third"),
        (lexicon, "knights"),
        (garden, "lex-item"),
        (garden.lexicon, "⟨"),
        (garden.lexicon[-1], garden.lexicon[-1].id),
        (typeind.induce(lexicon), "sleeps, sleep"),
        (typeind.concepts(lexicon), "CAT:np"),
        (typeind.diff(garden), "− sign"),
    ]
    for shown, word in expected:
        assert word in texts(shell.display_formatter.format(shown)[0]["image/svg+xml"])


def test_the_notebook_finds_each_class_without_importing_it():
    for name in notebook.CLASSES:
        assert notebook.module_of(name) == getattr(typeind, name).__module__
    program = (
        "import sys; from typeind.views import notebook;"
        "[*map(notebook.module_of, notebook.CLASSES)];"
        "print([name for name in sys.modules if name.startswith('typeind.core')])"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True).strip() == "[]"


def test_a_typed_lexicon_is_drawn_as_its_own_entries(garden, tmp_path):
    some = garden.lexicon[:2]
    assert typeind.draw(some, tmp_path / "some.tex").total == 2
    assert "first" not in (tmp_path / "some.tex").read_text(encoding="utf-8")
    part, whole = (
        typeind.draw(own, tmp_path / "c.dot", method="aoc") for own in (some, garden.lexicon)
    )
    assert part.total <= 3 < whole.total


def test_loaded_objects_are_drawn_like_their_files(drawn, nouns, garden):
    lexicon = typeind.read_lexicon(nouns)
    assert drawn(lexicon) == drawn(typeind.induce(lexicon)) == drawn(iter([nouns])) == drawn(nouns)
    assert drawn(typeind.concepts(nouns).context) == drawn(nouns, show="concepts")
    assert drawn(garden) == drawn(GARDEN)
    assert drawn(csv.DictReader(nouns.read_text(encoding="utf-8").splitlines())) == drawn(nouns)
    assert "F = 1.00" in drawn(garden, against=GARDEN, encoding="utf-8")


def test_a_drawing_can_be_pickled(nouns, tmp_path):
    drawing = typeind.draw(nouns, tmp_path / "x.dot")
    assert pickle.loads(pickle.dumps(drawing)) == drawing


@pytest.mark.parametrize(
    "wrong",
    [
        {"source": 3},
        {"output": 3},
        {"method": 3},
        {"view": "gender"},
        {"against": 3},
        {"depth": -1},
    ],
)
def test_arguments_of_the_wrong_kind_are_refused(nouns, tmp_path, wrong):
    with pytest.raises(typeind.UsageError):
        typeind.draw(**{"source": nouns, "output": tmp_path / "x.dot"} | wrong)
