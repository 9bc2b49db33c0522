// The report of `comparison/report.py`: all findings as the command lists them, and each one with
// the definitions that it is about.

const SIDES = ["a", "b"];
const MOST_NAMES = 12;
const MOST_EFFECTS = 12;
const SECTION_NOTES = {
  background: "This is how the induced types group the entries, and calls for no action.",
};

const findingAddress = ([section, row], choices) =>
  address("finding", { group: section.title, row: row + 1, ...choices });

/** Each finding as its section and its position there. */
const placesOf = (diff) =>
  diff.sections.flatMap((section) => section.findings.map((_, row) => [section, row]));

/** The definitions that a finding is about, each with its side and its role. */
const involvedIn = (finding, grammars) =>
  finding.involved.flatMap(([side, kind, names, role]) =>
    present(names.map((name) => grammars[SIDES.indexOf(side)].find(kind, name))).map((thing) => ({
      thing,
      side,
      role,
    })),
  );

/** A name may be followed by its place or its new name. */
function nameLinker(finding, grammars) {
  const things = involvedIn(finding, grammars).map(({ thing }) => [thing.name.toLowerCase(), thing]);
  const known = new Map(things.reverse());
  return (text) => {
    const [name] = text.split(" ");
    const thing =
      known.get(name.toLowerCase()) ?? present(grammars.map((own) => own.find("entry", name)))[0];
    return html("li", thing ? [linkTo(thing, name), text.slice(name.length)] : text);
  };
}

function effectsOf(finding, grammars) {
  const link = nameLinker(finding, grammars);
  const effect = ([text, names, isTdl]) =>
    isTdl
      ? html("li", html("pre.tdl", { tabindex: 0 }, text))
      : html(
          "li",
          breakable(text),
          names.length && paged(html("ul.run"), names, link, MOST_NAMES),
        );
  return [
    finding.reason && html("p.reason", finding.reason),
    finding.effects.length && paged(html("ul.effects"), finding.effects, effect, MOST_EFFECTS),
  ];
}

function sectionCard(section, grammars) {
  const { title, findings, role, is_list: isList } = section;
  const show = (row) =>
    html(
      "li",
      html("a.finding", { href: findingAddress([section, row]) }, findings[row].headline),
      effectsOf(findings[row], grammars),
    );
  const [list, few] = isList ? ["ul.chips", 40] : ["ul.findings", role === "background" ? 5 : 15];
  return card(
    [title, badge(findings.length)],
    paged(html(list), [...findings.keys()], show, few),
    SECTION_NOTES[role] && html("span.note", SECTION_NOTES[role]),
  );
}

function diffPage({ diff, names }, grammars) {
  const cards = diff.sections.map((section) => sectionCard(section, grammars));
  const jump = ({ title, findings }, at) =>
    html(
      "li",
      button([title, badge(findings.length)], () => cards[at].scrollIntoView()),
    );
  const summary = diff.summary.map(([name, text]) => [html("dt", name), html("dd", text)]);
  return [
    heading(
      "Diff",
      diff.differs ? "How B differs from A" : "No differences",
      ...names,
      diff.scopeNote,
    ),
    cards.length > 1 && html("ul.chips.jumps", diff.sections.map(jump)),
    cards,
    card("Summary", html("dl.summary", summary)),
  ];
}

/** What a finding is about comes first: the paths, or else the place in the hierarchy. */
function sideParts(thing, marks, room) {
  const head = heading(thing.kind, linkTo(thing), ...factsOf(thing));
  if (thing.kind === "feature") return [head];
  const tree = marks.length && expansionTree(thing, { onlyMarked: true }, marks);
  return [
    head,
    tree
      ? card("At the paths concerned", new Matrix(thing.grammar, tree, { rows: 0, marks }).element)
      : thing.kind === "type" && card("Parents and children", neighbourhood(thing, room)),
    tdlCard(thing),
    thing.count && entriesCard(thing),
  ];
}

/** A and B; or, since a suggestion is all in A, its two roles. */
function columnsOf(finding, grammars, names) {
  const columns = new Map();
  for (const own of involvedIn(finding, grammars)) append(columns, own.role || own.side, own);
  return [...columns.values()].map((column) => {
    const [{ side, role }] = column;
    const title = role || names[SIDES.indexOf(side)];
    return { side, title, things: column.map(({ thing }) => thing) };
  });
}

function findingPage({ diff, names }, grammars, parameters, { room }) {
  const places = placesOf(diff);
  const position = places.findIndex(
    ([{ title }, row]) => title === parameters.get("group") && row + 1 === +parameters.get("row"),
  );
  if (position < 0) return missingPage("There is no such finding.");
  const [section, row] = places[position];
  const finding = section.findings[row];
  const columns = columnsOf(finding, grammars, names);
  const chosen = columns.map(({ things }, at) => things[parameters.get(SIDES[at])] ?? things[0]);
  const column = ({ side, title, things }, at) => {
    const choice = (thing) => {
      const picks = chosen.map((own, other) =>
        other === at ? thing : (counterpartOf(diff, thing, own.grammar) ?? own),
      );
      const choices = picks.map((own, other) => [
        SIDES[other],
        columns[other].things.indexOf(columns[other].things.includes(own) ? own : chosen[other]),
      ]);
      const href = findingAddress(places[position], Object.fromEntries(choices));
      return html("li", markCurrent(html("a", { href }, spelled(thing)), thing === chosen[at]));
    };
    const marks = finding.paths.map((path) => (side === "a" ? path : pathOnSide(diff, "B", path)));
    const share = isNarrow() || columns.length < 2 ? room : room / 2 - 24;
    return html(
      `div.side.${side}`,
      html(
        "div.side-head",
        html("h2", title),
        things.length > 1 && paged(html("ul.chips"), things, choice, 8),
      ),
      // Each part has its own row, whether it is there or not, so that the sides line up.
      sideParts(chosen[at], marks, share).map((part) => html("div", part)),
    );
  };
  const step = (text, to, rel) =>
    places[to] && html("a", { href: findingAddress(places[to]), rel, "data-key": rel }, text);
  return [
    card(
      [section.title, html("span.count", `${number(position + 1)} of ${number(places.length)}`)],
      [html("h1.headline", finding.headline), effectsOf(finding, grammars)],
      step("← Previous", position - 1, "prev"),
      step("Next →", position + 1, "next"),
    ),
    html("div.sides", columns.map(column)),
  ];
}

/** What the side of that key calls the other side's type, entry, rule or feature. */
function nameOnSide(diff, key, kind, name) {
  const to = SIDES.indexOf(key.toLowerCase());
  const isOurs = (pair) => pair[1 - to].toLowerCase() === name.toLowerCase();
  return (Object.hasOwn(diff.renamed, kind) && diff.renamed[kind].find(isOurs)?.[to]) || name;
}

const pathOnSide = (diff, key, path) =>
  path.replace(/[^.]+/g, (feature) => nameOnSide(diff, key, "feature", feature));

const counterpartOf = (diff, { grammar, kind, name }, other) =>
  other === grammar ? undefined : other.find(kind, nameOnSide(diff, other.key, kind, name));

/** The parameters of an address, in the names of the other side. */
function onOtherSide(diff, key, view, parameters) {
  const renamed = (kind, names) => names?.map((name) => nameOnSide(diff, key, kind, name));
  const condition = (text) => {
    const [path, ...value] = text.split(" ");
    return [pathOnSide(diff, key, path), ...renamed("type", value)].join(" ");
  };
  const { name, below, has } = parameters;
  return { name: renamed(view, name), below: renamed("type", below), has: has?.map(condition) };
}

/** Links to the findings about a definition of one side, the first of each section. */
function findingsAbout(diff, side, thing) {
  const isAbout = ([own, kind, names]) =>
    own === SIDES[side] &&
    kind === thing.kind &&
    names.some((name) => thing.grammar.find(kind, name) === thing);
  return diff.sections.map((section) => {
    const row = section.findings.findIndex(({ involved }) => involved.some(isAbout));
    return row >= 0 && html("a", { href: findingAddress([section, row]) }, section.title);
  });
}
