// The page of words, with the facets that narrow them.

const FACETS_AT_FIRST = 10;

/** Each condition with its `label`, the address `without` it, and what the grammar `lack`s. */
function conditionsOf(selection) {
  const { grammar, type, state } = selection;
  return present([
    state.below !== null && {
      label: `below ${type ? spelled(type) : state.below}`,
      without: selection.addressWith({ below: null }),
      lack: !type && `type “${state.below}”`,
    },
    state.text && {
      label: `contains “${state.text}”`,
      without: selection.addressWith({ text: null }),
    },
    selection.conditions.map(({ condition, facet, value, lack }) => ({
      label: breakable(lack ? condition : `${spelledPath(grammar, facet)} ${spelled(value)}`),
      without: selection.addressToggling(condition),
      lack,
    })),
  ]);
}

function conditionChip({ label, without, lack }) {
  const parts = [html(lack ? "s" : "span", label), html("span.count", "✕")];
  return html("li", html("a", { href: without, title: "Remove" }, parts));
}

/** The panels of facets. A column takes over from the one that is on the screen. */
class FacetColumn {
  constructor(selection) {
    this.selection = selection;
    this.grid = html("div.facet-grid");
    this.filter = html("input", {
      type: "search",
      placeholder: "Find a path",
      "aria-label": "Find a path",
      oninput: () => this.draw(FACETS_AT_FIRST),
    });
    this.more = html("button.more", { type: "button" }, "More features");
    this.more.addEventListener("click", () => {
      const { length } = this.panels;
      this.draw(this.most * 3, this.panels);
      if (this.more.hidden) focusWithin(this.grid.children[length] ?? this.grid.lastChild);
    });
    const parts = [this.filter, this.grid, this.more];
    this.element = html("aside.card", { "aria-label": "Features" }, parts);
    this.element.column = this;
    const earlier = document.querySelector(".faceted aside")?.column;
    this.filter.value = earlier?.filter.value ?? "";
    const isSameGrammar = earlier?.selection.grammar === selection.grammar;
    this.draw(earlier?.most ?? FACETS_AT_FIRST, isSameGrammar ? earlier.panelsToFocus() : []);
    // A page that got shorter would scroll back.
    if (earlier && (byId("main").scrollTop || earlier.element.scrollTop))
      this.grid.style.minHeight = `${innerHeight - earlier.grid.getBoundingClientRect().top}px`;
  }

  panelsToFocus() {
    const last = this.panels.findIndex(({ element }) => element.contains(document.activeElement));
    return this.panels.slice(0, last + 1);
  }

  /** The `kept` panels come first and lose no row, so that a ticked value stays where it is. */
  draw(most, kept = []) {
    const { selection } = this;
    const panel = (facet, tally, rows) => ({
      facet,
      values: tally.map(([value]) => value),
      element: facetPanel(selection, facet, tally, rows),
    });
    const again = ({ facet, values, element }) =>
      panel(facet, selection.tally(facet, values), element.querySelectorAll("li").length);
    const offers = selection.offers(this.filter.value.trim(), most);
    const others = offers.filter(([facet]) => !kept.some((own) => own.facet === facet));
    this.most = most;
    this.panels = [...kept.map(again), ...others.map((offer) => panel(...offer))];
    this.grid.replaceChildren(...this.panels.map(({ element }) => element));
    if (!this.panels.length) this.grid.append(note("No feature to narrow by."));
    this.grid.style.minHeight = "";
    this.more.hidden = offers.length < most;
  }
}

/** `name` is that of the hierarchy. */
function wordsPage(grammar, parameters, name) {
  const selection = new Selection(grammar, parameters);
  const { entries } = selection;
  const row = (entry) => html("li", entryLink(entry), linkTo(entry.shape.type));
  const words = entries.length
    ? paged(html("ul.words"), entries, row, 60)
    : note("No word meets all the conditions.");
  const conditions = conditionsOf(selection);
  const chips = conditions.length && html("ul.chips.conditions", conditions.map(conditionChip));
  const lacks = new Set(present(conditions.map(({ lack }) => lack)));
  const total = grammar.entries.length;
  return [
    [...lacks].map((lack) => notice(`${name} has no ${lack}, so that condition is left out.`)),
    heading(
      "Words",
      entryCount(entries.length),
      entries.length < total ? `of ${number(total)}` : "in all",
    ),
    html("div.faceted", new FacetColumn(selection).element, html("section.card", chips, words)),
  ];
}
