"""Workbooks as people keep them, and as typeind writes them."""

import datetime
import io
import zipfile
from pathlib import Path

import pytest
from openpyxl import Workbook, load_workbook

import typeind
from typeind.errors import Source
from typeind.formats import workbook_markup
from typeind.formats.delimited import split_rows
from typeind.formats.options import ReadOptions
from typeind.formats.table import read_grid


def book(rows, *merged):
    result = Workbook()
    for row in rows:
        result.active.append(row)
    for cells in merged:
        result.active.merge_cells(cells)
    return result


@pytest.fixture
def read(tmp_path):
    def read(book, old=b"", new=b"", **options):
        """`old` and `new` edit the XML, for what openpyxl does not write."""
        book.save(saved := io.BytesIO())
        with zipfile.ZipFile(saved) as parts, zipfile.ZipFile(tmp_path / "x.xlsx", "w") as edited:
            for name in parts.namelist():
                edited.writestr(name, parts.read(name).replace(old, new))
        return typeind.read_lexicon(tmp_path / "x.xlsx", **options)

    return read


def table(text):
    return read_grid(split_rows(Source("", text)), ReadOptions()).entries


def test_numbers_dates_and_booleans(read):
    cells = book([["w", 1, 2, 3, 4, 5], [7, 3.0, 0.1 + 0.2, True, datetime.date(2024, 1, 2), 5]])
    cells.active["F2"].number_format = "000"
    lexicon = read(cells)
    assert lexicon.entries == table("w,1,2,3,4,5\n7,3,0.3,TRUE,2024-01-02,005")
    assert "E2 is a date" in lexicon.warnings[0].message


def test_titles_blank_rows_padding_and_decomposed_accents(read):
    rows = [["My nouns"], [], [None, " Word ", "GENDER\xa0"], [], [None, "cafe\u0301", " m"]]
    assert read(book(rows, "A1:C1")).entries == table("word,gender\ncafé,m")


def test_merged_headers_are_paths_and_merged_values_repeat(read):
    rows = [
        ["w", "g", "sg", None],
        [None, None, "nom", "acc"],
        ["a", "m", "x", "y"],
        ["b", "", "z"],
    ]
    lexicon = read(book(rows, "A1:A2", "B1:B2", "C1:D1", "B3:B4", "C4:D4"))
    assert lexicon.entries == table("w,g,sg.nom,sg.acc\na,m,x,y\nb,m,z,z")


def test_a_formula_gives_its_stored_value(read):
    cells = book([["w", "f"], ["a", "=1+1"]])
    with pytest.raises(typeind.InputError, match=r"\[Sheet\]:2:2: the formula in B2 has no stored"):
        read(cells)
    computed = book([["w", "f"], ["a", 2]])
    assert read(computed, b"<v>2", b"<f>1+1</f><v>2").entries == table("w,f\na,2")


def test_an_error_value_is_no_atom(read):
    with pytest.raises(typeind.InputError, match="B2 shows the error #NAME"):
        read(book([["w", "f"], ["a", "#NAME?"]]))


def test_a_wrongly_stated_size_loses_no_row(read):
    cells = book([["w", "f"], ["a", "x"]])
    assert read(cells, b'ref="A1:B2"', b'ref="A1"').entries == table("w,f\na,x")


def test_styled_runs_are_joined_and_a_reading_aid_is_left_out(read):
    runs = b"<r><t>x_x005F_</t></r><r><rPr><b/></rPr><t>y</t></r><rPh><t>aid</t></rPh>"
    lexicon = read(book([["w", "f"], ["a", "plain"]]), b"<t>plain</t>", runs)
    assert lexicon.entries == table("w,f\na,x_y")


def test_choosing_a_sheet(read):
    cells = book([["Read me"]])
    for name in ("Hidden", "Nouns", "Verbs"):
        sheet = cells.create_sheet(name)
        sheet.append(["w", "f"])
        sheet.append([name, "x"])
    cells["Hidden"].sheet_state = "hidden"
    chosen = [read(cells, sheet=sheet).entries[0].id for sheet in (None, "verbs", "2")]
    assert chosen == ["Nouns", "Verbs", "Hidden"]
    assert "'Sheet', 'Hidden', 'Verbs'" in read(cells).warnings[0].message
    with pytest.raises(typeind.UsageError, match="it has Sheet, Hidden, Nouns, Verbs"):
        read(cells, sheet="Adverbs")


@pytest.mark.parametrize("limit", ["MAX_DECOMPRESSED_BYTES", "MOST_ELEMENTS", "MOST_SETUP_BYTES"])
def test_limits(read, monkeypatch, limit):
    monkeypatch.setattr(workbook_markup, limit, 3)
    with pytest.raises(typeind.InputError, match="more than"):
        read(book([["w", "f"], ["a", "x"]]))


def test_a_damaged_workbook(read):
    with pytest.raises(typeind.InputError, match=r"not a whole \.xlsx workbook"):
        read(book([["w", "f"], ["a", "x"]]), b"</sheetData>", b"")


def test_written_cells_are_text_and_no_part_has_the_time(tmp_path):
    (tmp_path / "x.csv").write_text("w,f,g\n=a,=1+1,#N/A\n")
    content = typeind.convert(tmp_path / "x.csv", tmp_path / "x.xlsx").content
    written = load_workbook(tmp_path / "x.xlsx")
    cells = [(cell.value, cell.data_type) for cell in written.active[2]]
    assert cells == [("=a", "s"), ("=1+1", "s"), ("#N/A", "s")]
    assert typeind.read_lexicon(tmp_path / "x.xlsx").entries == table("w,f,g\n=a,=1+1,#N/A")
    years = {part.date_time[0] for part in zipfile.ZipFile(io.BytesIO(content)).infolist()}
    assert years == {written.properties.modified.year, written.properties.created.year} == {1980}


def test_a_control_character_cannot_be_written(tmp_path):
    (tmp_path / "x.csv").write_text("w,f\na,x\by\n")
    with pytest.raises(typeind.OutputError, match="cannot hold"):
        typeind.convert(tmp_path / "x.csv", to="xlsx")


@pytest.mark.parametrize(
    ("name", "id_", "path", "value"),
    [
        ("x-strict", "run", "X", "v"),
        ("x-escapes", "hen", "X", "ä"),
        ("x-escapes", "pig", "X", "a_x0041_b"),
        ("x-cjk-date", "mtu", "CLASS", "2024-01-02"),
        ("x-bool", "a", "X", "TRUE"),
    ],
)
def test_workbooks_from_other_programs(corpus, name, id_, path, value):
    assert typeind.read_lexicon(corpus / f"cases/files/{name}.xlsx")[id_].structure[path] == value


def test_one_long_string_in_many_cells(read, monkeypatch):
    monkeypatch.setattr(workbook_markup, "MAX_DECOMPRESSED_BYTES", 100_000)
    with pytest.raises(typeind.LimitError, match="more than"):
        read(book([["w", "f"], *[["a", "x" * 5_000]] * 30]))


def test_a_stray_cell_in_another_sheet_does_no_harm(read):
    cells = book([["w", "f"], ["a", "x"]])
    cells.create_sheet("Notes")["XFD99999"] = "stray"
    assert read(cells).entries == table("w,f\na,x")
    with pytest.raises(typeind.LimitError, match="stray cell"):
        read(cells, sheet="Notes")


def test_the_old_excel_format(tmp_path):
    file = Path(__file__).parent / "data/nouns.xls"
    assert typeind.read_lexicon(file).entries == table("w,n,count,g\nBär,3,TRUE,m\nTag,0.5,FALSE,m")
    (tmp_path / "cut.xls").write_bytes(file.read_bytes()[:2_000])
    with pytest.raises(typeind.InputError, match=r"not a whole \.xls workbook"):
        typeind.read_lexicon(tmp_path / "cut.xls")
    with pytest.raises(typeind.UsageError, match=r"\.xls is only read"):
        typeind.convert(file, tmp_path / "x.xls")


def ods_cell(text, attributes='office:value-type="string"'):
    return f"<table:table-cell {attributes}><text:p>{text}</text:p></table:table-cell>"


@pytest.fixture
def read_ods(tmp_path):
    def read(*rows):
        spaces = " ".join(
            f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{name}:1.0"'
            for name in ("office", "table", "text", "calcext")
        )
        # Spreadsheets end a sheet with a million empty rows.
        body = "".join(f"<table:table-row>{row}</table:table-row>" for row in rows) + (
            '<table:table-row table:number-rows-repeated="1048000">'
            '<table:table-cell table:number-columns-repeated="1024"/></table:table-row>'
        )
        with zipfile.ZipFile(tmp_path / "x.ods", "w") as archive:
            archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
            archive.writestr("META-INF/manifest.xml", "<manifest/>")
            archive.writestr(
                "content.xml",
                f"<office:document-content {spaces}><office:body><office:spreadsheet>"
                f'<table:table table:name="Nouns">{body}</table:table>'
                "</office:spreadsheet></office:body></office:document-content>",
            )
        return typeind.read_lexicon(tmp_path / "x.ods")

    return read


def test_open_document(read_ods):
    merged = ods_cell("m", 'office:value-type="string" table:number-rows-spanned="2"')
    number = ods_cell("3", 'office:value-type="float" office:value="3"')
    lexicon = read_ods(
        "".join(map(ods_cell, "wgn")),
        ods_cell("Bär") + merged + number,
        ods_cell("Tag") + "<table:covered-table-cell/>" + ods_cell("x"),
    )
    assert lexicon.entries == table("w,g,n\nBär,m,3\nTag,m,x")


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        (ods_cell("#N/A", 'office:value-type="string" calcext:value-type="error"'), "B2 shows"),
        ('<table:table-cell table:formula="of:=1+1"/>', "B2 has no stored value"),
        (ods_cell("x", 'table:number-columns-repeated="99999999"'), "stray cell"),
        (ods_cell('<text:s text:c="999999999"/>'), "more than 512 MiB"),
    ],
    ids=["error", "formula", "span", "spaces"],
)
def test_faults_in_an_open_document(read_ods, cell, cause):
    with pytest.raises(typeind.InputError, match=cause):
        read_ods(ods_cell("w") + ods_cell("f"), ods_cell("a") + cell)
