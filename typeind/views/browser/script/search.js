// The search box: whole names first, then beginnings, then the rest.

const HITS_OF_A_KIND = 6;
const MOST_TO_SORT = 1000;

const formsOf = ({ paradigm }) =>
  (paradigm?.rows ?? []).flatMap((row) => row.slice(1)).flatMap((cell) => cell.split("/"));

/** An entry is found by its word, its id, its strings and its forms. */
function searchKeys(thing) {
  const texts = () =>
    thing.kind === "entry"
      ? [thing.word, thing.name, ...thing.parts[0][1], ...formsOf(thing)]
      : [thing.name];
  return (thing.keys ??= texts().map((text) => text.toLowerCase()));
}

function ranked(things, text) {
  const ranks = [[], [], []];
  for (const thing of things) {
    let best = ranks.length;
    for (const key of searchKeys(thing)) {
      const at = key.indexOf(text);
      if (at >= 0) best = Math.min(best, at ? 2 : key === text ? 0 : 1);
    }
    ranks[best]?.push(thing);
  }
  const length = (thing) => searchKeys(thing)[0].length;
  for (const rank of ranks)
    if (rank.length < MOST_TO_SORT) rank.sort((a, b) => length(a) - length(b));
  return { things: ranks.flat(), best: ranks.findIndex((rank) => rank.length) };
}

function hitGroups(grammar, text) {
  const isValue = (type) => type.facets.length && !type.count;
  const kinds = {
    Types: grammar.types.filter((type) => !isValue(type)),
    Values: grammar.types.filter(isValue),
    Features: grammar.features,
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
    const text = this.input.value.trim().toLowerCase();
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
        : linkTo(thing, [thing.name, thing.count && badge(thing.count)]);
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
  const text = (parameters.get("text") ?? "").toLowerCase();
  const groups = hitGroups(grammar, text).filter(({ title }) => title !== "Words");
  return [
    heading("Search", text),
    groups.map(({ title, things }) => card([title, badge(things.length)], typeChips(things, 100))),
  ];
}
