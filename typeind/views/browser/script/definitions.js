// The pages of a type, an entry, a rule and a feature.

const MOST_USES = 12;
const matrixOptions = { withSources: true, withUnconstrained: false };

const nameInTdl = ({ name, spelling }) => spelling && ["in TDL ", html("code", name)];

function entryLink(entry) {
  const id = entry.word.toLowerCase() !== entry.name.toLowerCase() && html("small", entry.name);
  return linkTo(entry, [entry.word, id]);
}

function entryList(entries, few = 36) {
  const list = html("ul.entries");
  const isTerse = entries.slice(0, few).every(({ word, name }) => word.length + name.length < 20);
  list.classList.toggle("terse", isTerse);
  return paged(list, entries, (entry) => html("li", entryLink(entry)), few);
}

/** A tick holds for the card whose `options` these are, and for those that are drawn later. */
function option(label, options, name, redraw) {
  const onchange = (event) => {
    options[name] = matrixOptions[name] = event.target.checked;
    redraw();
  };
  const box = html("input", { type: "checkbox", checked: options[name], onchange });
  return html("label", box, label);
}

function expansionCard(thing, marks) {
  const body = html("div");
  const options = { ...matrixOptions };
  let rows;
  function draw(wanted = rows) {
    rows = wanted;
    const tree = expansionTree(thing, options, marks);
    body.className = options.withSources ? "" : "without-sources";
    body.replaceChildren(new Matrix(thing.grammar, tree, { rows, marks }).element);
  }
  draw();
  const legend = html(
    "p.note.legend",
    html("span.own", "written here"),
    html("span", html("i", "value"), html("span.source", "where it is written")),
    html("span.inferred", html("i.type", "inferred"), " from other statements"),
  );
  return card(
    "Expanded",
    [body, legend],
    option("Sources", options, "withSources", () => draw()),
    option("Unconstrained", options, "withUnconstrained", () => draw()),
    button("Unfold", () => draw(Infinity)),
    button("Fold", () => draw(0)),
  );
}

function tdlCard({ grammar, parts }) {
  const texts = parts.map(([, , text]) => html("pre.tdl", { tabindex: 0 }, text));
  const places = parts.map(([, , , file, line]) => `${grammar.files[file]}:${line}`);
  return parts.length && card("TDL", texts, html("span.note", places.join(", ")));
}

function ownCards(thing, marks) {
  const { grammar, parts } = thing;
  const matrices = parts.map(
    (part) => new Matrix(grammar, descriptionTree(grammar, part), { marks }).element,
  );
  return parts.length && html("div.pair", card("Own constraint", matrices), tdlCard(thing));
}

function usesCard(type) {
  const { grammar } = type;
  const use = (facet) => {
    const shapes = grammar.shapes.filter((shape) => grammar.valueAt(shape, facet) === type);
    const href = addressIn(grammar, "words", { has: conditionOf(facet, type) });
    const count = shapes.reduce((sum, shape) => sum + shape.count, 0);
    const path = breakable(spelledPath(grammar, facet));
    return html("li", html("a.feature", { href }, path), badge(count));
  };
  return card("Words that have it as a value", paged(html("ul.uses"), type.facets, use, MOST_USES));
}

function paradigmCard(title, { columns, rows }) {
  const head = columns.length && html("tr", html("td"), columns.map((own) => html("th", own)));
  const row = ([name, ...forms]) =>
    html("tr", html("th", { scope: "row" }, name), forms.map((form) => html("td", form)));
  return card(title, html("div.paradigm", { tabindex: 0 }, html("table", head, rows.map(row))));
}

function entriesCard(type) {
  const { grammar, name, count } = type;
  const href = addressIn(grammar, "words", { below: name });
  const narrow = html("a", { href }, "Narrow by features");
  return card(["Entries", badge(count)], entryList(grammar.entriesBelow(type)), narrow);
}

/** What stands below a name. */
function factsOf(thing) {
  const { grammar, kind } = thing;
  if (kind === "feature")
    return [
      ["introduced by ", linkTo(thing.introducer)],
      ["takes ", linkTo(thing.value)],
    ];
  if (kind !== "type") return [["of type ", linkTo(grammar.labelOf(thing.root))]];
  const introduced = grammar.features.filter((feature) => feature.introducer === thing);
  return [
    thing.count && entryCount(thing.count),
    thing.children.length && counted(thing.children.length, "subtype"),
    introduced.length && [
      "introduces ",
      introduced.map((feature, at) => [at && ", ", linkTo(feature)]),
    ],
  ];
}

function typePage(type, { room, marks, context = [] }) {
  const { grammar } = type;
  return [
    heading(
      type.glbOf ? "Greatest lower bound, added on loading" : "Type",
      spelled(type),
      nameInTdl(type),
      ...factsOf(type),
      ...context,
    ),
    documentation(type),
    type.model?.paradigm && paradigmCard(["Like ", entryLink(type.model)], type.model.paradigm),
    card("Parents and children", neighbourhood(type, room)),
    ownCards(type, marks),
    arcsOf(grammar, type.root).length && expansionCard(type, marks),
    type.facets.length && usesCard(type),
    type.count && entriesCard(type),
    rulesCards(grammar.rules.filter(({ root }) => isBelow(grammar.labelOf(root), type))),
  ];
}

function entryPage(entry, { marks, context = [] }) {
  const alike = entry.grammar.entries.filter(
    (other) => other.shape === entry.shape && other !== entry,
  );
  return [
    heading(
      "Entry",
      entry.word,
      entry.name !== entry.word && html("code", entry.name),
      ...factsOf(entry),
      ...context,
    ),
    documentation(entry),
    entry.paradigm && paradigmCard("Paradigm", entry.paradigm),
    ownCards(entry, marks),
    expansionCard(entry, marks),
    alike.length && card(["The same but for strings", badge(alike.length)], entryList(alike)),
  ];
}

const STATUS_TITLES = { rule: "Phrase rules", "lex-rule": "Lexical rules" };

/** A card for each status. */
function rulesCards(rules) {
  const byStatus = new Map();
  for (const rule of rules) append(byStatus, rule.status, rule);
  return [...byStatus].map(([status, own]) =>
    card(
      [STATUS_TITLES[status] ?? `${status}s`, badge(own.length)],
      paged(html("ul.chips"), own, (rule) => html("li", linkTo(rule)), 24),
    ),
  );
}

function rulePage(rule, { marks, context = [] }) {
  const { irregular } = rule;
  const form = ([stem, made]) => html("li", `${stem} → ${made}`);
  return [
    heading(rule.status, rule.name, ...factsOf(rule), ...context),
    documentation(rule),
    ownCards(rule, marks),
    irregular.length &&
      card(
        ["Irregular forms", badge(irregular.length)],
        paged(html("ul.entries"), irregular, form, 24),
      ),
    expansionCard(rule, marks),
  ];
}

function featurePage(feature, { room, context = [] }) {
  const { grammar, value } = feature;
  const facets = [...grammar.facets.values()].filter(
    (facet) => grammar.features[facet.steps.at(-1)] === feature,
  );
  const selection = new Selection(grammar, new URLSearchParams());
  const panel = (facet) => facetPanel(selection, facet, selection.tally(facet));
  return [
    heading("Feature", spelled(feature), nameInTdl(feature), ...factsOf(feature), ...context),
    card("Values", neighbourhood(value, room)),
    facets.length && card("In the words", paged(html("div.facet-grid"), facets, panel, 6)),
  ];
}

const DEFINITION_PAGES = { type: typePage, entry: entryPage, rule: rulePage, feature: featurePage };
