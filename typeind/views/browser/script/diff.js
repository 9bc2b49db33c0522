// The findings of `findings.py`: all in tables, and each one side by side.

const SIDES = ["a", "b"];
const TONE_MARKS = { same: "=", changed: "≈", a: "−", b: "+" };

const toneMark = ({ tone }) => html(`span.tone.${tone}`, { "aria-hidden": true }, TONE_MARKS[tone]);
const findingAddress = (group, row, choice) =>
  address("finding", { group: group.title, row: row + 1, ...choice });

function few(items, most) {
  if (items.length <= most + 1) return items;
  return [...items.slice(0, most), html("span.note", `and ${number(items.length - most)} more`)];
}

function findingsCard(group) {
  const lines = (texts) => few(texts, 3).map((text) => html("span", text));
  const run = (names) =>
    html(
      "span",
      few(names, 3).map((name, at) => [at && ", ", name]),
    );
  const show = (position) => {
    const { a, b, size, notes } = group.rows[position];
    const link = html(
      "a.finding",
      { href: findingAddress(group, position) },
      [a, b].map((names) => html("span.names", names.length ? run(names) : html("span.note", "—"))),
      html("span.notes", lines(notes)),
      html("span.count", size && number(size)),
    );
    return html("li", link);
  };
  const titles = html(
    "div.finding.titles",
    ["A", "B", "", "Entries"].map((text) => html("span", text)),
  );
  const rows = paged(html("ul"), [...group.rows.keys()], show, 6);
  return card([toneMark(group), group.title, badge(group.rows.length)], [titles, rows]);
}

function diffPage({ diff, names }) {
  const scores = Object.entries(diff.scores).map(([name, score]) => [name, score.toFixed(2)]);
  const { a, b, common } = diff.classes;
  const cards = diff.groups.map(findingsCard);
  const jump = (group, position) =>
    html(
      "li",
      button([toneMark(group), group.title, badge(group.rows.length)], () =>
        cards[position].scrollIntoView(),
      ),
    );
  return [
    heading(
      "Diff",
      diff.differs ? "How B differs from A" : "No differences",
      ...names,
      diff.scopeNote,
    ),
    tiles([
      ...scores,
      ["classes in A", number(a)],
      ["in B", number(b)],
      ["in both", number(common)],
    ]),
    html("ul.chips.jumps", diff.groups.map(jump)),
    cards,
  ];
}

function findingPage({ diff, names }, grammars, parameters, { room }) {
  const group = diff.groups.find(({ title }) => title === parameters.get("group"));
  const position = Number(parameters.get("row")) - 1;
  const row = group?.rows[position];
  if (!row) return missingPage("There is no such finding.");
  const chosen = Object.fromEntries(SIDES.map((side) => [side, parameters.get(side)]));
  const column = (side, at) => {
    const name = row[side].includes(chosen[side]) ? chosen[side] : row[side][0];
    const choice = (other) => {
      const href = findingAddress(group, position, { ...chosen, [side]: other });
      return html("li", markCurrent(html("a", { href }, other), other === name));
    };
    const thing = grammars[at].find(group.kind, name);
    const options = { room: isNarrow() ? room : room / 2 - 24, marks: row.paths };
    const parts = thing
      ? DEFINITION_PAGES[group.kind](thing, options)
      : [note(name ?? "No counterpart.")];
    return html(
      `div.side.${side}`,
      html(
        "div.side-head",
        html("h2", names[at]),
        row[side].length > 1 && paged(html("ul.chips"), row[side], choice, 8),
      ),
      // Each part has its own row, whether it is there or not, so that the sides line up.
      parts.map((part) => html("div", part)),
    );
  };
  const step = (text, to, rel) =>
    group.rows[to] && html("a", { href: findingAddress(group, to), rel, "data-key": rel }, text);
  const listed = ([title, ids]) => [
    html("h3", title, badge(ids.length)),
    entryList(
      present(ids.map((id) => grammars[0].find("entry", id) ?? grammars[1].find("entry", id))),
      12,
    ),
  ];
  return [
    card(
      [
        toneMark(group),
        group.title,
        html("span.count", `${position + 1} of ${number(group.rows.length)}`),
      ],
      [
        row.notes.length &&
          paged(html("ul.notes"), row.notes, (text) => html("li", breakable(text)), 8),
        row.entries.map(listed),
      ],
      step("← Previous", position - 1, "prev"),
      step("Next →", position + 1, "next"),
    ),
    html("div.sides", SIDES.map(column)),
  ];
}

/** Links to the first findings that name a type or an entry of one side. */
function findingsAbout(diff, side, thing) {
  return diff.groups.map((group) => {
    const names = (row) => row[SIDES[side]].includes(thing.name);
    const position = group.kind === thing.kind ? group.rows.findIndex(names) : -1;
    return (
      position >= 0 &&
      html("a", { href: findingAddress(group, position) }, toneMark(group), group.title)
    );
  });
}
