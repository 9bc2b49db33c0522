// The page of words, with the facets that narrow them.

const FACETS_AT_FIRST = 10;

function conditionChips(selection) {
  const { below, text, has } = selection.state;
  const chip = (label, href) =>
    html("li", html("a", { href, title: "Remove" }, html("span", label), html("span.count", "✕")));
  const chips = present([
    below !== null && chip(`below ${below}`, selection.addressWith({ below: null })),
    text && chip(`contains “${text}”`, selection.addressWith({ text: null })),
    has.map((condition) => chip(breakable(condition), selection.addressToggling(condition))),
  ]);
  return chips.length && html("ul.chips.conditions", chips);
}

function facetColumn(selection) {
  const panels = html("div.facet-grid");
  const more = html(
    "button.more",
    { type: "button", onclick: () => draw(most * 3) },
    "More features",
  );
  const filter = html("input", {
    type: "search",
    placeholder: "Find a path",
    "aria-label": "Find a path",
    oninput: () => draw(FACETS_AT_FIRST),
  });
  let most;
  function draw(count) {
    most = count;
    const offers = selection.offers(filter.value.trim().toLowerCase(), most);
    panels.replaceChildren(...offers.map((offer) => facetPanel(selection, ...offer)));
    if (!offers.length) panels.append(note("No feature to narrow by."));
    more.hidden = offers.length < most;
  }
  draw(FACETS_AT_FIRST);
  return html("aside.card", { "aria-label": "Features" }, filter, panels, more);
}

function wordsPage(grammar, parameters) {
  const selection = new Selection(grammar, parameters);
  const { entries } = selection;
  const row = (entry) => html("li", entryLink(entry), linkTo(entry.shape.type));
  const words = entries.length
    ? paged(html("ul.words"), entries, row, 60)
    : note("No word meets all the conditions.");
  const isNarrowed = entries.length < grammar.entries.length;
  return [
    heading(
      "Words",
      entryCount(entries.length),
      isNarrowed && `of ${number(grammar.entries.length)}`,
    ),
    conditionChips(selection),
    html("div.faceted", facetColumn(selection), html("section.card", words)),
  ];
}
