"""What each command may replace, delete and leave behind."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

import typeind
from typeind.cli import typeind as command

ROOT = Path(__file__).parent.parent
GARDEN, NOUNS = ROOT / "grammars/garden", ROOT / "samples/eight-nouns.csv"
LOAN = "Fenster, like: Ufer, origin: loan"


def contents(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in files}


@pytest.fixture
def garden(tmp_path):
    return shutil.copytree(GARDEN, tmp_path / "garden")


def test_a_second_batch_does_not_erase_the_first(tmp_path):
    for _ in range(2):
        typeind.add("glorp, like: water", GARDEN, tmp_path / "new.tdl")
    with pytest.raises(typeind.OutputError, match="earlier words"):
        typeind.add("thon, like: she", GARDEN, tmp_path / "new.tdl")
    assert list(contents(tmp_path)) == ["new.tdl"]
    assert "glorp" in (tmp_path / "new.tdl").read_text()


@pytest.mark.parametrize("edit", ["", "; mine\n"])
def test_declarations_go_with_their_batch_unless_edited(tmp_path, edit):
    nouns, out = typeind.induce(NOUNS, tmp_path / "nouns"), tmp_path / "out"
    added = typeind.add(LOAN, tmp_path / "nouns", out / "new.tdl")
    assert contents(out) == {
        "new.tdl": added.tdl.encode(),
        "new-types.tdl": added.types_tdl.encode(),
    }
    (out / "new-types.tdl").write_text(edit + added.types_tdl, encoding="utf-8")
    typeind.add("Fenster, like: Ufer", nouns, out / "new.tdl", force=True)
    assert (out / "new-types.tdl").exists() == bool(edit)


def test_a_second_file_of_words_does_not_erase_the_first_extension(tmp_path):
    first, second = (tmp_path / name for name in ("first.csv", "second.csv"))
    shutil.copy(ROOT / "samples/garden-words.csv", first)
    typeind.induce_onto(first, GARDEN, tmp_path / "out")
    rows = first.read_text(encoding="utf-8").splitlines(keepends=True)
    for file in (first, second):
        file.write_text("".join(rows[:-1]), encoding="utf-8")
    with pytest.raises(typeind.OutputError, match=r"from first\.csv"):
        typeind.induce_onto(second, GARDEN, tmp_path / "out")
    result = typeind.induce_onto(first, GARDEN, tmp_path / "out")
    assert contents(tmp_path / "out")["new-lexicon.tdl"] == result.files["new-lexicon.tdl"].encode()


def test_induce_leaves_a_refactored_grammar_alone(tmp_path):
    typeind.refactor(GARDEN, tmp_path)
    before = contents(tmp_path)
    with pytest.raises(typeind.OutputError, match="'refactor' wrote"):
        typeind.induce(NOUNS, tmp_path)
    assert contents(tmp_path) == before
    result = typeind.induce(NOUNS, tmp_path, force=True)
    assert contents(tmp_path).keys() == {*result.files, ".typeind-checksums"}


def test_induce_removes_its_old_exports_but_not_added_words(tmp_path):
    typeind.induce(NOUNS, tmp_path, export=["trale"])
    typeind.add(LOAN, tmp_path, tmp_path / "new.tdl")
    result = typeind.induce(NOUNS, tmp_path)
    others = contents(tmp_path).keys() - result.files.keys()
    assert others == {"new.tdl", "new-types.tdl", ".typeind-checksums"}


def test_a_copy_has_every_subfolder_and_no_deleted_file(garden, tmp_path):
    typeind.convert(NOUNS, garden / "doc/nouns.avm")
    typeind.induce(NOUNS, garden / "trial")
    typeind.refactor(garden, garden / "earlier")
    for name in ("doc/notes", "trial/notes", "earlier/notes", "unused.tdl"):
        (garden / name).write_text("; mine")
    typeind.refactor(garden, tmp_path / "out")
    (garden / "unused.tdl").unlink()
    typeind.refactor(garden, tmp_path / "out")
    wanted = {n for n in contents(garden) if not n.startswith("earlier/") and "/." not in n}
    extra = {"earlier/notes", "refactor.patch", ".typeind-checksums"}
    assert contents(tmp_path / "out").keys() == wanted | extra


def test_a_grammar_refactored_in_place_stays_the_users(garden, tmp_path):
    (garden / "notes").write_text("mine")
    typeind.refactor(garden, garden, force=True)
    typeind.induce(NOUNS, tmp_path / "nouns")
    with pytest.raises(typeind.OutputError, match="did not write it"):
        typeind.refactor(tmp_path / "nouns", garden)
    typeind.refactor(tmp_path / "nouns", garden, force=True)
    assert (garden / "notes").read_text() == "mine"


@pytest.mark.parametrize("ending", ["svg", "png", "pdf", "dot", "tex", "html"])
def test_a_figure_is_redrawn_unless_edited(tmp_path, ending):
    pytest.importorskip("pygraphviz")
    figure = tmp_path / f"figure.{ending}"
    typeind.draw(NOUNS, figure)
    first = figure.read_bytes()
    typeind.draw(ROOT / "samples/six-words.csv", figure)
    assert list(contents(tmp_path)) == [figure.name]
    assert figure.read_bytes() != first
    figure.write_bytes(first[:99] + b" " + first[99:])
    with pytest.raises(typeind.OutputError, match="not as typeind wrote it"):
        typeind.draw(NOUNS, figure)


def test_an_exploration_goes_on_into_the_same_theory(tmp_path):
    exploration = typeind.explore(NOUNS)
    for _ in range(2):
        exploration.accept()
        exploration.write(tmp_path / "nouns.theory")
    assert contents(tmp_path)["nouns.theory"].startswith(exploration.theory.encode())


@pytest.mark.parametrize(
    "words",
    [
        ["induce", NOUNS],
        ["induce", NOUNS, "--onto", GARDEN],
        ["refactor", GARDEN],
        ["train", GARDEN],
        ["draw", NOUNS],
        ["explore", NOUNS, "--json"],
        ["convert", NOUNS, "--to", "avm"],
        ["add", "glorp, like: water", "--to", GARDEN],
    ],
)
def test_an_empty_name_is_refused(tmp_path, monkeypatch, words):
    monkeypatch.chdir(tmp_path)
    result = CliRunner().invoke(command, [*map(str, words), "-o", ""])
    assert (result.exit_code, contents(tmp_path)) == (2, {})
    assert "is empty" in result.stderr
