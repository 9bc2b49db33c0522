"""The page, driven in Chromium and, over WebDriver BiDi, in Firefox."""

import shutil
from pathlib import Path

import pytest
from paradigms_support import verbs_file
from tdl_support import grammar

import typeind
from typeind.core.notation import quote
from typeind.views.browser import hierarchy_page

QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]
BROWSERS = {
    "chromium": {"executable_path": shutil.which("chromium"), "args": QUIET},
    "firefox": {"executable_path": shutil.which("firefox-esr"), "channel": "moz-firefox"},
}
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
expect.set_options(timeout=15_000)  # for a busy machine


@pytest.fixture(scope="module", params=BROWSERS)
def tab(request):
    if not BROWSERS[request.param]["executable_path"]:
        pytest.skip(f"{request.param} is not installed")
    with api.sync_playwright() as playwright:
        browser = getattr(playwright, request.param).launch(**BROWSERS[request.param])
        try:
            page = browser.new_page()
        except api.Error as error:
            if "unknown command" in error.message:
                pytest.skip(f"this Playwright is too new for this {request.param}")
            raise
        yield page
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


@pytest.fixture(scope="module")
def many():
    return hierarchy_page({"g": grammar(TYPES, "".join(f"w{n} := a.\n" for n in range(100)))}, "g")


def go_back(page):
    """Over BiDi, Playwright's own `go_back` can miss that only the fragment has changed."""
    address = page.evaluate(
        "new Promise((done) => { onhashchange = () => done(location.hash); history.back(); })"
    )
    expect(page.locator("main")).to_have_attribute("data-shows", address)


def search(page, text):
    page.fill("#query", text)
    return page.locator("#hits a")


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
    go_back(page)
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
    expect(gender).to_have_text(["neut3", "masc2", "fem0"])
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


def test_a_narrow_window(visit, nouns):
    page = visit(nouns, "#entry?name=Herr", width=380)
    assert page.evaluate("document.documentElement.scrollWidth") == 380
    expect(page.locator("#sidebar")).to_be_hidden()
    page.click("#menu")
    page.click("#sidebar a:has-text('gender')")
    expect(page.locator("h1")).to_have_text("gender")
    expect(page.locator("#sidebar")).to_be_hidden()


def test_focus_stays_out_from_behind_the_open_outline(visit, nouns):
    page = visit(nouns, "#type?name=gender", width=380)
    page.press("#menu", "Enter")
    expect(page.locator("#sidebar [aria-current]")).to_be_focused()
    page.locator("main a.type").first.focus()
    expect(page.locator("#sidebar [aria-current]")).to_be_focused()
    page.keyboard.press("Escape")
    expect(page.locator("#menu")).to_be_focused()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    expect(page.locator("#sidebar")).to_be_hidden()
    expect(page.locator("main")).to_be_focused()


def test_keys_scroll_after_a_pick_in_the_outline_and_reach_the_sources(visit, many):
    page = visit(many, "#type?name=sign")
    page.click("#sidebar a[href='#type?name=a']")
    expect(page.locator("h1")).to_have_text("a")
    page.keyboard.press("PageDown")
    expect(page.locator("main")).not_to_have_js_property("scrollTop", 0)
    page.click(".entries a")
    value = value_of(card(page, "Expanded"), "F")
    value.locator(".type").press("Tab")
    expect(value.locator(".source")).to_be_focused()


def test_the_choice_of_colours_outlasts_a_reload(visit, nouns):
    page = visit(nouns)
    for colour in "rgb(18, 20, 25)", "rgb(245, 246, 248)":
        page.click("#theme")
        page.reload()
        expect(page.locator("body")).to_have_css("background-color", colour)
    page.evaluate("localStorage.clear()")


def test_colours_follow_the_system(visit, nouns):
    page = visit(nouns)
    if page.context.browser.browser_type.name == "firefox":
        pytest.skip("Firefox cannot be told the system's colours while it runs")
    page.emulate_media(color_scheme="dark")
    expect(page.locator("body")).to_have_css("background-color", "rgb(18, 20, 25)")
    page.emulate_media(color_scheme="light")


def test_back_finds_the_page_as_it_was_left(visit, many):
    page = visit(many, "#type?name=a")
    page.get_by_role("button", name="Fold", exact=True).click()
    card(page, "Entries").locator(".more").click()
    last = page.locator(".entries a").last
    last.scroll_into_view_if_needed()
    place = last.bounding_box()
    last.click()
    expect(page.locator(".kind")).to_have_text("Entry")
    page.get_by_label("Unconstrained").check()
    go_back(page)
    expect(page.locator(".entries a")).to_have_count(100)
    expect(value_of(card(page, "Expanded"), "X")).to_be_hidden()
    expect(last).to_be_focused()
    assert last.bounding_box() == place
    page.get_by_role("button", name="Unfold", exact=True).click()
    expect(value_of(card(page, "Expanded"), "Y")).to_have_count(0)


@pytest.mark.parametrize("width", [1280, 380])
def test_space_ticks_a_value_which_stays_where_it_is(visit, nouns, width):
    page = visit(nouns, "#words", width)
    page.get_by_label("Find a path").fill("plur")
    key = page.locator(".choice").last.get_attribute("data-key")
    choice = page.locator(f'[data-key="{key}"]')
    choice.focus()
    place = choice.bounding_box()
    for is_ticked in True, False:
        page.keyboard.press("Space")
        expect(choice).to_be_checked(checked=is_ticked)
        assert choice.bounding_box() == pytest.approx(place, abs=1)
        expect(page.get_by_label("Find a path")).to_have_value("plur")


def test_a_condition_that_the_hierarchy_lacks_is_left_out_with_a_notice(visit, nouns):
    page = visit(nouns, "#words?in=aoc&below=gone&has=GENDER+neut&has=GENDER+x&has=Y+neut")
    lacks = ["aoc has no type “gone”", "aoc has no value “x”", "aoc has no path “Y”"]
    expect(page.locator(".notice")).to_contain_text(lacks)
    expect(page.locator("h1")).to_have_text("3 entries")


def test_whole_words_are_found_first_however_they_are_composed(visit):
    best_first = ["give", "Give", "give up", "to give", "given", "forgive"]
    words = [*reversed(best_first), "Bär", "Ko\u0308ln", *(f"to{n}" for n in range(1100)), "to"]
    entries = "".join(f'w{n} := sign & [ STEM "{word}" ].\n' for n, word in enumerate(words))
    page = visit(hierarchy_page({"g": grammar("", entries)}, "g"), "#words?text=give")
    in_order = [f"{word}w{words.index(word)}" for word in best_first]
    expect(page.locator(".words .entry")).to_have_text(in_order)
    expect(search(page, "give")).to_have_text(in_order)
    for typed, word in ("to", "to"), ("BA\u0308R", "Bär"), ("köln", "Ko\u0308ln"):
        expect(search(page, typed).first).to_have_text(f"{word}w{words.index(word)}")


def test_the_spellings_of_a_table_are_shown_and_found(visit, read):
    table = read("nouns.csv", 'lemma,plur nom\nVater,"*"""\nOfen,"*"""\nUfer,*\nEsel,*\n')
    page = visit(hierarchy_page({"g": typeind.induce(table)}, "g"), "#entry?name=Vater")
    expect(value_of(card(page, "Expanded"), "plur nom").locator(".type")).to_have_text('*"')
    expect(search(page, "PLUR-NOM")).to_contain_text(["plur nom"])
    for typed in '*"', "plur nom":
        search(page, typed).first.click()
        expect(page.locator("h1")).to_have_text(typed)
    expect(page.locator(".facts")).to_contain_text("in TDL PLUR-NOM")
    page.get_by_role("checkbox", name='*"').click()
    expect(page.locator(".conditions a")).to_have_text('plur nom *"✕')
    page.get_by_label("Find a path").fill("plur n")
    expect(page.locator(".facet h3")).to_have_text("plur nom")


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
