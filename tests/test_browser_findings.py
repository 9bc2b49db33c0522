"""The page of a diff, which must say what the command says."""

# ruff: noqa: F401, F811

import re
import shutil

import pytest
from tdl_support import grammar
from test_browser import GARDEN, expect, go_back, tab, visit
from test_diff import run

import typeind
from typeind.comparison import report_of
from typeind.views.browser import diff_page

EDITS = {
    "name-lex": "proper-lex",
    "rose := count-noun-lex": "rose := mass-noun-lex",
    "[ CAT.HEAD.AUX no ]": "[ CAT.HEAD.AUX yes ]",
}


def page_of(a, b):
    return diff_page(a, b, typeind.diff(a, b), ("old", "new"))


@pytest.fixture(scope="module")
def edited(tmp_path_factory):
    folder = shutil.copytree(GARDEN, tmp_path_factory.mktemp("edited") / "garden")
    for file in folder.glob("*.tdl"):
        text = file.read_text()
        for old, new in EDITS.items():
            text = text.replace(old, new)
        file.write_text(text)
    return folder


@pytest.fixture(scope="module")
def three_edits(edited):
    return page_of(typeind.load_grammar(GARDEN), typeind.load_grammar(edited))


def test_three_edits_are_three_findings_in_the_words_of_the_command(visit, edited, three_edits):
    page = visit(three_edits)
    headlines = ["main-verb-lex", "rose: count-noun-lex → mass-noun-lex", "name-lex → proper-lex"]
    expect(page.locator("a.finding")).to_have_text(headlines)
    for more in page.locator(".more:visible").element_handles():
        more.click()
    printed = run(GARDEN, edited, "--all").stdout
    shown = "".join(page.locator("section.card").all_inner_texts())
    assert re.sub(r"\W", "", shown.lower().replace("summary", "")) == re.sub(
        r"\W", "", printed.lower()
    )


def test_next_goes_through_all_sections(visit, three_edits):
    page = visit(three_edits)
    page.click("a.finding")
    expect(page.locator(".marked .type")).to_have_text(["no", "yes"])
    page.click("[rel=next]")
    expect(page.locator(".side h1")).to_have_text(["rose", "rose"])
    expect(page.locator(".side .facts .type")).to_have_text(["count-noun-lex", "mass-noun-lex"])
    page.click("[rel=next]")
    expect(page.locator(".side h1")).to_have_text(["name-lex", "proper-lex"])
    expect(page.locator("[rel=next]")).to_have_count(0)


def test_the_switch_follows_a_renamed_type(visit, three_edits):
    page = visit(three_edits, "#type?in=A&name=name-lex")
    page.click("#switch a:text('B: new')")
    expect(page.locator("h1")).to_have_text("proper-lex")
    page.click("#switch a:text('A: old')")
    expect(page.locator("h1")).to_have_text("name-lex")
    page.click(".facts a:text('Renamed types')")
    expect(page.locator(".headline")).to_have_text("name-lex → proper-lex")


def test_only_the_paths_concerned_are_shown_and_both_ends_of_a_sharing_are_marked(visit):
    a, b = (
        grammar(f"a := sign & [ F q, H.X {x}, I.Y {y} ].", "e := a. f := a. g := sign.")
        for x, y in (("#1 & p", "#1"), ("p", "p"))
    )
    page = visit(page_of(a, b))
    page.click("a.finding")
    expect(page.locator(".side-head h2")).to_have_text(["A: old", "B: new"])
    expect(page.locator(".side.a .path")).to_have_text(["H", "X", "I", "Y"])
    expect(page.locator(".side.a .marked .tag")).to_have_text(["1", "1"])
    expect(page.locator(".side.b .marked .type")).to_have_text(["p", "p"])


def test_a_choice_on_one_side_brings_its_counterpart(visit):
    a, b = (
        grammar("a := sign. b := sign.", f"e := {t}. f := {t}. g := a. h := b. i := a. j := b.")
        for t in "ab"
    )
    page = visit(page_of(a, b))
    page.click("a.finding")
    page.click(".side.a .chips a:text-is('f')")
    expect(page.locator(".side h1")).to_have_text(["f", "f"])


def test_a_suggestion_has_its_steps_and_those_who_write_the_facts(visit):
    entries = "".join(f"e{n} := a & [ H.X p, G q ]. f{n} := sign.\n" for n in range(6))
    written = grammar("a := sign & [ F r ].", entries)
    induced = typeind.induce(written)
    page = visit(diff_page(written, induced.grammar, typeind.diff(written, induced), ("a", "b")))
    page.click("a.finding")
    expect(page.locator(".headline")).to_have_text("Move 2 shared constraints up to a")
    expect(page.locator(".effects")).to_contain_text("Add to a (types:2):")
    expect(page.locator(".side .chips a")).to_have_text([f"e{n}" for n in range(6)])
    expect(page.locator(".side h1")).to_have_text(["e0", "a"])
    expect(page.locator(".marked").first).to_be_in_viewport()


def test_each_finding_against_an_induced_grammar_opens(visit):
    garden = typeind.load_grammar(GARDEN)
    induced = typeind.induce(garden, method="aoc")
    diff = typeind.diff(garden, induced)
    page = visit(diff_page(garden, induced.grammar, diff, ("garden", "induced")))
    assert diff.scope_note
    expect(page.locator("main")).to_contain_text(diff.scope_note)
    page.click("a.finding")
    findings = [found for section in report_of(diff).sections for found in section.findings]
    for number, found in enumerate(findings, 1):
        # A key that is pressed before the page has changed would act on the old page.
        expect(page.locator(".card-head").first).to_contain_text(f"{number} of {len(findings)}")
        expect(page.locator(".headline")).to_have_text(found.headline)
        expect(page.locator(".side h1").first).to_be_visible()
        page.keyboard.press("n")
