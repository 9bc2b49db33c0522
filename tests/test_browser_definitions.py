"""The page of a definition: where its values come from, its docstring, and rules."""

# ruff: noqa: F401, F811

import pytest
from paradigms_support import verbs_file
from tdl_support import grammar
from test_browser import GARDEN, card, expect, tab, value_of, visit

import typeind
from typeind.core import canonical_facts
from typeind.views.browser import hierarchy_page

VALUES = """() => [...document.querySelectorAll(".heads:has(> .source, > .why)")].map((heads) => {
  heads.querySelector(".why")?.click();
  const query = (link) => Object.fromEntries(new URLSearchParams(link.hash.split("?")[1]));
  const value = heads.querySelector(":scope > .type");
  const statement = (link) => {
    const { name, at } = query(link);
    const [type, feature] = [".type", ".feature"].map((own) => link.parentNode.querySelector(own));
    return [name, at, query(type).name, Boolean(feature)];
  };
  const links = [...heads.querySelectorAll(".source, .premise")];
  return value && [query(value).name, heads.matches(".inferred"), links.map(statement)];
}).filter(Boolean)"""


def entry_page(visit, types, lexicon):
    page = visit(hierarchy_page({"g": grammar(types, lexicon)}, "g"), "#entry?name=e")
    return page, card(page, "Expanded").locator(".matrix")


def test_a_source_writes_the_value_and_leads_to_the_statement(visit):
    types = "np := n & [ X q ]. a := sign & [ F p, H np ]. b := a & [ G p ]. c := b & [ F p ]."
    page, matrix = entry_page(visit, types, "e := c & [ G p1, I.Y r ].")
    expect(matrix.locator(".source")).to_have_text(["a", "a", "np"])
    expect(matrix.locator(".own")).to_have_text(["p1", "r"])
    value_of(matrix, "X").locator(".source").click()
    expect(card(page, "Own constraint").locator(".marked")).to_have_text("q")


def test_a_meet_is_inferred_from_both_statements_and_their_sharing(visit):
    types = "a := sign & [ G p ]. b := sign & [ F r ]. c := sign & [ F #1, G #1 ]. d := a & b & c."
    page, matrix = entry_page(visit, types, "e := d.")
    expect(matrix.locator(".own, .source")).to_have_count(0)
    expect(matrix.locator(".inferred > .type")).to_have_text("pr")
    matrix.locator(".why").click()
    premises = ["a writes p at G", "b writes r at F", "Its paths are shared in c"]
    expect(matrix.locator(".inference li")).to_have_text(premises)
    matrix.locator(".premise").first.click()
    expect(card(page, "Own constraint").locator(".marked")).to_have_text("p")


def test_a_type_that_only_a_feature_needs_is_inferred(visit):
    _, matrix = entry_page(visit, "a := sign & [ H.Z p ].", "e := a.")
    matrix.locator(".why").click()
    expect(matrix.locator(".inference")).to_have_text("a uses Z, a feature of n2, at H")


def test_a_default_has_a_source_unless_it_is_overridden(visit):
    types = "a := sign & [ F /l p, G /l p ]. b := a & [ G q, H.X /l q ]. c := b & [ H.X /l r ]."
    _, matrix = entry_page(visit, types, "e := c.")
    expect(matrix.locator(".heads:has(.source)")).to_have_text(["/pa", "qb", "/rc"])


def check_origins(page, loaded):
    """Each statement that is named is in the TDL, and together they give just that value."""
    page.get_by_role("button", name="Unfold", exact=True).click()
    values = page.evaluate(VALUES)
    for value, is_inferred, statements in values:
        for name, path, type_, is_feature in statements:
            parts = loaded.written.types.get(name) or [loaded.written.entries[name.lower()]]
            facts = [f for own in parts for f, _ in canonical_facts(own.part, "*top*", {})]
            terms = [(".".join(at), fact.value) for fact in facts for at in fact.paths]
            if is_feature:
                assert any(f"{at}.".startswith(f"{path}.") for at, _ in terms)
                assert loaded.system.introducers[path.split(".")[-1]] == type_
            else:
                assert (path, type_) in terms
        assert loaded.hierarchy.glb(*(type_ for _, _, type_, _ in statements)) == value
        assert is_inferred or len(statements) == 1
    return [is_inferred for _, is_inferred, _ in values]


@pytest.mark.parametrize(
    ("name", "address"),
    [("abui", "#type?name=transitive-lex-item"), ("textbook", "#entry?name=seem_v1")],
)
def test_the_origins_of_all_values_hold_in_a_real_grammar(visit, corpus, name, address):
    loaded = typeind.load_grammar(corpus / "grammars" / name)
    page = visit(hierarchy_page({"g": loaded}, "g"), address)
    assert set(check_origins(page, loaded)) == {True, False}


def test_rules_are_listed_found_and_expanded(visit):
    page = visit(hierarchy_page({"g": typeind.load_grammar(GARDEN)}, "g"))
    expect(card(page, "Phrase rules")).to_contain_text("head-complement")
    page.fill("#query", "plural-noun")
    page.press("#query", "Enter")
    expect(page.locator(".tdl")).to_contain_text("%suffix (* s) (sh shes)")
    expect(card(page, "Expanded").locator(".matrix .own")).to_have_text(["noun", "plural"])
    page.click(".facts .type")
    expect(card(page, "Lexical rules")).to_contain_text("3sg-verb")


def test_an_induced_grammar_has_its_rules(visit, tmp_path):
    page = visit(hierarchy_page({"g": typeind.induce(verbs_file(tmp_path))}, "verbs"))
    card(page, "Lexical rules").locator("a").first.click()
    expect(card(page, "Expanded")).to_be_visible()


@pytest.mark.parametrize(
    "types",
    [
        'a := sign """\nSays <b>it</b>.\n<ex>It rains.\n <nex> *Rains.\n<todo>\n""".',
        '\n; <type val="A">\n; <description>Says <b>it</b>.\n; <ex>It rains.\n;; <nex>Rains.\n'
        "; <todo>\n; </type>\na := sign.\n; <type val='a'>\n; <ex>Copied.\n; </type>\nb := sign.",
    ],
)
def test_a_docstring_is_shown_with_its_examples(visit, types):
    page = visit(hierarchy_page({"g": grammar(types)}, "g"), "#type?name=a")
    expect(page.locator(".docstring p")).to_have_text(["Says <b>it</b>.", "It rains.", "* Rains."])
    expect(page.locator(".example")).to_have_count(2)
