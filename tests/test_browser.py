"""The page, driven in Chromium."""

import shutil
from pathlib import Path

import pytest
from paradigms_support import verbs_file
from tdl_support import grammar

import typeind
from typeind.core.notation import quote
from typeind.views.browser import hierarchy_page

CHROMIUM = shutil.which("chromium")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
GARDEN = Path(__file__).parent.parent / "grammars" / "garden"
AWKWARD = ["</script><script>alert(1)</script>", 'say "hi" \\n \\', "<b>&amp; $title 'ü' 語"]
TYPES = """
a := sign & [ F p, H #h & [ X q ], I #h ].
b := sign & [ L < p, q > ].
c := a & b & [ G /l r ].
d := a & b & [ D <! q !> ].
"""

api = pytest.importorskip("playwright.sync_api")
expect = api.expect
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="Chromium is not installed")


@pytest.fixture(scope="module")
def tab():
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM, args=QUIET)
        yield browser.new_page()
        browser.close()


@pytest.fixture
def visit(tab, tmp_path):
    """Opens a page. No test may cause an error, a dialogue, or a request for anything else."""
    file, mishaps = tmp_path / "page.html", []
    listeners = {
        "pageerror": lambda error: mishaps.append(error.stack),
        "console": lambda message: mishaps.append(message.text),
        "dialog": lambda dialog: (mishaps.append(dialog.message), dialog.dismiss()),
        "request": lambda asked: asked.url.startswith(file.as_uri()) or mishaps.append(asked.url),
    }
    for event, listener in listeners.items():
        tab.on(event, listener)

    def open_page(text, address="", width=1280):
        file.write_text(text, encoding="utf-8")
        tab.set_viewport_size({"width": width, "height": 800})
        tab.goto(file.as_uri() + address)
        tab.wait_for_selector(f'main[data-shows="{address}"]')
        return tab

    yield open_page
    for event, listener in listeners.items():
        tab.remove_listener(event, listener)
    assert mishaps == []


@pytest.fixture(scope="module")
def nouns(samples):
    table = samples / "eight-nouns.csv"
    grammars = {m: typeind.induce(table, method=m).grammar for m in ("compact", "aoc")}
    return hierarchy_page(grammars, "nouns")


@pytest.fixture(scope="module")
def small():
    words = "".join(f"w{n} := c & [ STEM {quote(word)} ].\n" for n, word in enumerate(AWKWARD))
    return hierarchy_page({"g": grammar(TYPES, words + "both := a & b.")}, AWKWARD[0])


def card(page, title):
    return page.locator("section.card", has=page.locator("h2", has_text=title))


def value_of(scope, feature):
    return scope.locator(f'.path:has(a:text-is("{feature}")) + .value')


def test_the_graph_leads_to_parents_and_children_and_back_returns(visit, small):
    page = visit(small, "#type?name=a")
    expect(page.locator(".graph text:not(.count)")).to_have_text(["sign", "a", "c", "d"])
    page.click('.graph a[href="#type?name=c"]')
    expect(page.locator("h1")).to_have_text("c")
    expect(page.locator(".tdl")).to_have_text("c := a & b & [ G /l r ].")
    expect(card(page, "Entries").locator("li")).to_have_count(3)
    expect(page.locator("#sidebar [aria-current] .name")).to_have_text("c")
    page.go_back()
    expect(page.locator("h1")).to_have_text("a")


def test_an_expansion_shows_sources_tags_lists_and_defaults(visit, small):
    page = visit(small, "#entry?name=w0")
    expanded = card(page, "Expanded")
    expect(value_of(expanded, "F").locator("a")).to_have_text(["p", "a"])
    expect(value_of(expanded, "G")).to_have_text("/rc")
    expect(expanded.locator(".tag")).to_have_text(["1", "1"])
    expect(expanded.locator(".list .type")).to_have_text(["p", "q"])
    expect(expanded.locator(".matrix .own")).to_have_text([f'"{AWKWARD[0]}"'])
    value_of(expanded, "I").locator(".tag").click()
    expect(value_of(value_of(expanded, "I"), "X").locator("a")).to_have_text(["q", "a"])


def test_an_expansion_folds_and_shows_what_is_unconstrained(visit, small):
    page = visit(small, "#type?name=a")
    expanded = card(page, "Expanded")
    expect(value_of(expanded, "Y")).to_have_count(0)
    page.get_by_label("Unconstrained").check()
    expect(value_of(expanded, "Y")).to_have_text("v")
    page.get_by_role("button", name="Fold", exact=True).click()
    expect(value_of(expanded, "X")).to_be_hidden()
    value_of(expanded, "H").locator(".fold").click()
    expect(value_of(expanded, "X")).to_be_visible()


def test_a_difference_list_is_a_list(visit, small):
    page = visit(small, "#type?name=d")
    for title in "Own constraint", "Expanded":
        expect(value_of(card(page, title), "D")).to_have_text("!q!")


def test_a_path_that_is_not_the_shortest_narrows_too(visit, small):
    page = visit(small, "#words")
    page.get_by_label("Find a path").fill("i.x")
    page.click(".choice")
    expect(page.locator(".conditions a")).to_have_text("I.X q✕")
    expect(page.locator("h1")).to_have_text("4 entries")


def test_a_type_that_a_loader_adds_has_a_page(visit, small):
    page = visit(small, "#entry?name=both")
    page.click(".facts .type")
    expect(page.locator(".graph text:not(.count)")).to_have_text(["a", "b", "a&b", "c", "d"])


def test_words_stay_text(visit, small):
    page = visit(small)
    expect(page.locator("#title")).to_have_text(AWKWARD[0])
    for word in AWKWARD:
        page.fill("#query", word)
        page.press("#query", "Enter")
        expect(page.locator("h1")).to_have_text(word)
        expect(page.locator(".tdl")).to_contain_text(quote(word))
    expect(page.locator("main script, main b")).to_have_count(0)
    assert (
        page.locator("meta[http-equiv]").get_attribute("content").startswith("default-src 'none'")
    )


def test_search_finds_each_kind_by_keyboard(visit, nouns):
    page = visit(nouns)
    for text, kind in ("herr", "Entry"), ("gender", "Type"), ("sing-gen", "Feature"):
        page.keyboard.press("/")
        page.keyboard.type(text)
        page.keyboard.press("Enter")
        expect(page.locator(".kind")).to_have_text(kind)
    page.fill("#query", "masc")
    expect(page.locator("#hits h3").first).to_have_text("Values")
    page.keyboard.press("ArrowDown")
    page.keyboard.press("ArrowUp")
    page.keyboard.press("Enter")
    expect(page.locator(".uses li")).to_have_text(["GENDER4"])
    page.fill("#query", "zzz")
    expect(page.locator("#hits")).to_have_text("Nothing found.")


def test_words_narrow_by_values_with_counts_and_the_link_restores_them(visit, nouns):
    page = visit(nouns, "#words")
    gender = page.locator(".facet", has_text="GENDER").locator(".choice")
    expect(gender).to_have_text(["masc4", "neut3", "fem1"])
    gender.filter(has_text="neut").click()
    expect(page.locator("h1")).to_have_text("3 entries")
    gender.filter(has_text="fem").click()
    expect(page.locator("h1")).to_have_text("4 entries")
    page.locator(".facet", has_text="SING-GEN").locator(".choice").first.click()
    page.reload()
    expect(gender).to_have_text(["neut3", "masc2"])
    assert sorted(page.locator(".words .entry").all_inner_texts()) == ["Bett", "Hemd", "Ufer"]


def test_the_switch_keeps_the_entry_and_says_when_a_type_is_missing(visit, nouns):
    page = visit(nouns, "#entry?name=Farbe")
    page.keyboard.press("m")
    expect(page.locator("#switch [aria-current]")).to_have_text("aoc")
    expect(page.locator("h1")).to_have_text("Farbe")
    page.click(".facts .type")
    expect(page.locator(".kind")).to_have_text("Type")
    page.click("#switch a:text('compact')")
    expect(page.locator(".notice")).to_contain_text("compact has no type")


def test_a_narrow_dark_window(visit, nouns):
    page = visit(nouns, "#entry?name=Herr", width=380)
    assert page.evaluate("document.documentElement.scrollWidth") == 380
    expect(page.locator("#sidebar")).to_be_hidden()
    page.click("#menu")
    page.click("#sidebar a:has-text('gender')")
    expect(page.locator("h1")).to_have_text("gender")
    expect(page.locator("#sidebar")).to_be_hidden()
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 20, 25)")
    page.click("#theme")
    expect(page.locator("body")).to_have_css("background-color", "rgb(245, 246, 248)")
    page.emulate_media(color_scheme="light")


def test_a_long_list_and_a_grammar_without_entries(visit):
    long = grammar(f"a := sign & [ L < {', '.join(['p'] * 1100)} > ].")
    page = visit(hierarchy_page({"g": long}, "g"))
    expect(page.locator(".graph .box").first).to_contain_text("*top*")
    page.fill("#query", "a")
    page.press("#query", "Enter")
    expect(card(page, "Expanded").locator(".list .type")).to_have_count(1100)


def test_paradigms_are_shown_and_found_by_any_form(visit, tmp_path):
    text = hierarchy_page({"g": typeind.induce(verbs_file(tmp_path))}, "verbs")
    page = visit(text, "#type?name=er-verb-lex")
    expect(page.locator(".paradigm")).to_contain_text("bebéis")
    page.fill("#query", "busquemos")
    page.keyboard.press("Enter")
    expect(page.locator("h1")).to_have_text("buscar")
    expect(page.locator(".paradigm")).to_contain_text("no busques")
