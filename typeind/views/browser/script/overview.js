// The first page of a grammar: its size, and its main types in one graph.

const MOST_IN_OVERVIEW = 28;

const tiles = (figures) =>
  html(
    "dl.tiles",
    figures.map(([name, value]) => html("div", html("dt", name), html("dd", value))),
  );

/** The types that have the most entries, and so come with all their ancestors. */
function mainTypes(grammar) {
  const lexical = grammar.types.filter((type) => type.count);
  const candidates = lexical.length ? lexical : grammar.types;
  // Of the types that have all entries, only the lowest say something.
  const hasAll = (type) => type.count && type.count === grammar.entries.length;
  const telling = candidates.filter((type) => !type.children.some(hasAll));
  const kept = new Set([...telling].sort((a, b) => b.count - a.count).slice(0, MOST_IN_OVERVIEW));
  return { shown: telling.filter((type) => kept.has(type)), isCut: kept.size < telling.length };
}

function overviewPage(grammar, { room }) {
  const { shown, isCut } = mainTypes(grammar);
  const links = shown.flatMap((type) =>
    type.parents.filter((parent) => shown.includes(parent)).map((parent) => [parent, type]),
  );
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
    card(grammar.entries.length ? "Lexical types" : "Types", typeGraph(shown, links, room), remark),
    grammar.features.length &&
      card("Features", paged(html("ul.chips"), grammar.features, feature, 40)),
    grammar.entries.length && card("Entries", entryList(grammar.entries), allWords),
  ];
}
