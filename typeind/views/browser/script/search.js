// The search box: whole words first, then beginnings, then the rest.

const HITS_OF_A_KIND = 6;
/** The ways to match, the best first. */
const MATCH = { asTyped: 0, whole: 1, firstWord: 2, word: 3, otherKey: 4, start: 5, inside: 6 };
const LETTER = /[\p{L}\p{M}\p{N}]/u;

/** Search ignores case and Unicode composition. A final sigma is a matter of case. */
const folded = (text) => text.toLowerCase().normalize().replaceAll("ς", "σ");
const titleOf = (thing) => thing.word ?? spelled(thing);

const formsOf = ({ paradigm }) =>
  (paradigm?.rows ?? []).flatMap((row) => row.slice(1)).flatMap((cell) => cell.split("/"));

/** The title comes first. An entry is also found by its id, its strings and its forms. */
function searchKeys(thing) {
  const texts = () => [
    titleOf(thing),
    thing.name,
    spelled(thing),
    ...(thing.kind === "entry" ? [...thing.parts[0][1], ...formsOf(thing)] : []),
  ];
  return (thing.keys ??= [...new Set(texts())].map(folded));
}

/** How well a thing matches; `text` is the `query`, folded. */
function matchOf(thing, query, text) {
  const keys = searchKeys(thing);
  if (!keys.some((key) => key.includes(text))) return undefined;
  const [title] = keys;
  if (title === text) return titleOf(thing).normalize() === query ? MATCH.asTyped : MATCH.whole;
  const isEdge = (at) => !LETTER.test(title[at] ?? "");
  for (let at = title.indexOf(text); at >= 0; at = title.indexOf(text, at + 1)) {
    if (isEdge(at - 1) && isEdge(at + text.length)) return at ? MATCH.word : MATCH.firstWord;
  }
  if (keys.includes(text)) return MATCH.otherKey;
  return keys.some((key) => key.startsWith(text)) ? MATCH.start : MATCH.inside;
}

/** The things that match, the best first, and of those the shortest. */
function ranked(things, query) {
  const [composed, text] = [query.normalize(), folded(query)];
  const byLength = Object.values(MATCH).map(() => []);
  for (const thing of text ? things : []) {
    const match = matchOf(thing, composed, text);
    if (match === undefined) continue;
    // Of the entries for one word, `give_v1` is more likely meant than `give_back_v1`.
    const { length } = match <= MATCH.whole ? thing.name : titleOf(thing);
    (byLength[match][length] ??= []).push(thing);
  }
  return { things: byLength.flat(2), best: byLength.findIndex((found) => found.length) };
}

function hitGroups(grammar, text) {
  const isValue = (type) => type.facets.length && !type.count;
  const kinds = {
    Types: grammar.types.filter((type) => !isValue(type)),
    Values: grammar.types.filter(isValue),
    Features: grammar.features,
    Rules: grammar.rules,
    Words: grammar.entries,
  };
  return Object.entries(kinds)
    .map(([title, things]) => ({ title, grammar, ...ranked(things, text) }))
    .filter(({ things }) => things.length);
}

class Search {
  constructor() {
    this.input = byId("query");
    this.hits = byId("hits");
    this.grammars = [];
    this.input.addEventListener("input", () => this.update());
    this.input.addEventListener("focus", () => this.update());
    this.input.addEventListener("blur", () => this.setOpen(false));
    this.input.addEventListener("keydown", (event) => this.press(event));
    // The box keeps the focus until the click has landed.
    this.hits.addEventListener("mousedown", (event) => event.preventDefault());
    this.hits.addEventListener(
      "click",
      (event) => event.target.closest("a") && byId("main").focus(),
    );
  }

  cover(grammars) {
    this.grammars = grammars;
    if (document.activeElement === this.input) this.update();
    setTimeout(() => grammars.forEach((grammar) => grammar.entries.forEach(searchKeys)));
  }

  setOpen(isOpen) {
    this.hits.hidden = !isOpen;
    this.input.setAttribute("aria-expanded", isOpen);
  }

  update() {
    const text = this.input.value.trim();
    const groups = text ? this.grammars.flatMap((grammar) => hitGroups(grammar, text)) : [];
    groups.sort((a, b) => a.best - b.best);
    this.hits.replaceChildren(...present(groups.map((group) => this.group(group, text))));
    if (!groups.length) this.hits.append(note("Nothing found."));
    this.options = [...this.hits.querySelectorAll("a")];
    this.options.forEach((link, at) =>
      fill(link, { id: `hit-${at}`, role: "option", tabindex: -1 }, []),
    );
    this.setOpen(Boolean(text));
    this.select(0);
  }

  group({ title, grammar, things }, text) {
    const hit = (thing) =>
      thing.kind === "entry"
        ? entryLink(thing)
        : linkTo(thing, [spelled(thing), thing.count && badge(thing.count)]);
    const isCut = things.length > HITS_OF_A_KIND;
    const all =
      title === "Words"
        ? addressIn(grammar, "words", { text })
        : addressIn(grammar, "names", { text });
    return [
      html("h3", title, this.grammars.length > 1 && ` in ${grammar.key}`),
      things.slice(0, HITS_OF_A_KIND).map(hit),
      isCut && html("a.all", { href: all }, `All ${number(things.length)} …`),
    ];
  }

  select(position) {
    this.position = (position + this.options.length) % this.options.length;
    this.options.forEach((link, at) => link.setAttribute("aria-selected", at === this.position));
    const chosen = this.options[this.position];
    this.input.setAttribute("aria-activedescendant", chosen?.id ?? "");
    chosen?.scrollIntoView({ block: "nearest" });
  }

  press(event) {
    if (event.isComposing) return;
    if (event.key === "ArrowDown") this.select(this.position + 1);
    else if (event.key === "ArrowUp") this.select(this.position - 1);
    else if (event.key === "Enter") this.options[this.position]?.click();
    else if (event.key === "Escape") byId("main").focus();
    else return;
    event.preventDefault();
  }
}

/** All types, values and features that a search finds. */
function namesPage(grammar, parameters) {
  const text = parameters.get("text") ?? "";
  const groups = hitGroups(grammar, text).filter(({ title }) => title !== "Words");
  return [
    heading("Search", text),
    groups.map(({ title, things }) => card([title, badge(things.length)], typeChips(things, 100))),
  ];
}
