// The first page of a grammar: its size, and its main types in one graph.

const OVERVIEW_SIZES = [28, 20, 14, 8];

const tiles = (figures) =>
  html(
    "dl.tiles",
    figures.map(([name, value]) => html("div", html("dt", name), html("dd", value))),
  );

/** The types with entries. Of those that have all entries, only the lowest say something. */
function lexicalTypes(grammar) {
  const lexical = grammar.types.filter((type) => type.count);
  const hasAll = (type) => type.count === grammar.entries.length;
  return lexical.length ? lexical.filter((type) => !type.children.some(hasAll)) : grammar.types;
}

/** All types if they are few, and otherwise as many of the weightiest as there is room for. */
function mainGraph(types, room) {
  const weightiest = [...types].sort((a, b) => b.count - a.count);
  for (const size of OVERVIEW_SIZES) {
    const kept = new Set(weightiest.slice(0, size));
    const shown = types.filter((type) => kept.has(type));
    const links = shown.flatMap((type) =>
      type.parents.filter((parent) => kept.has(parent)).map((parent) => [parent, type]),
    );
    const graph = typeGraph(shown, links, room);
    const isCut = shown.length < types.length;
    const fits = graph.firstChild.getAttribute("width") * SMALLEST_SCALE <= room;
    if (fits || !isCut || size === OVERVIEW_SIZES.at(-1)) return { graph, shown, isCut };
  }
}

function overviewPage(grammar, { room }) {
  const { graph, shown, isCut } = mainGraph(lexicalTypes(grammar), room);
  const remark = isCut && html("span.note", `The ${shown.length} with the most entries`);
  const allWords = html("a", { href: addressIn(grammar, "words") }, "Narrow by features");
  const feature = (own) => html("li", linkTo(own));
  return [
    tiles([
      ["types", number(grammar.types.length)],
      ["features", number(grammar.features.length)],
      ["entries", number(grammar.entries.length)],
      ["statements", number(grammar.statements)],
    ]),
    card(grammar.entries.length ? "Lexical types" : "Types", graph, remark),
    grammar.features.length &&
      card("Features", paged(html("ul.chips"), grammar.features, feature, 40)),
    grammar.entries.length && card("Entries", entryList(grammar.entries), allWords),
    rulesCards(grammar.rules),
  ];
}
