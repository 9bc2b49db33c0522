// Narrowing the words. Values of one path are alternatives; all paths must hold.

const MOST_LOOKUPS = 60_000;
const FEW_FACETS = 40;
const FEW_VALUES = 6;
const conditionOf = (facet, value) => `${facet.path} ${value.name}`;
const spelledPath = (grammar, { steps }) =>
  steps.map((step) => spelled(grammar.features[step])).join(".");

class Selection {
  constructor(grammar, parameters) {
    this.grammar = grammar;
    this.state = {
      below: parameters.get("below"),
      text: parameters.get("text"),
      has: parameters.getAll("has"),
    };
    const { below, text, has } = this.state;
    this.conditions = has.map((condition) => this.readCondition(condition));
    this.wanted = new Map();
    for (const { facet, value, lack } of this.conditions) {
      if (!lack) append(this.wanted, facet, value);
    }
    this.type = grammar.find("type", below);
    let pool = this.type ? grammar.entriesBelow(this.type) : grammar.entries;
    if (text) pool = ranked(pool, text).things;
    this.weights = new Map();
    for (const { shape } of pool) this.weights.set(shape, (this.weights.get(shape) ?? 0) + 1);
    this.shapes = this.shapesBarring(null);
    const kept = new Set(this.shapes);
    this.entries = pool.filter((entry) => kept.has(entry.shape));
  }

  /** After a switch of hierarchies, a condition may name something that the grammar `lack`s. */
  readCondition(condition) {
    const [path, name = ""] = condition.split(" ");
    const [facet, value] = [this.grammar.facetAt(path), this.grammar.find("type", name)];
    const lack = !facet ? `path “${path}”` : !value && `value “${name}”`;
    return { condition, facet, value, lack };
  }

  /** The shapes that meet the conditions on all other facets. */
  shapesBarring(ignored) {
    const conditions = [...this.wanted].filter(([facet]) => facet !== ignored);
    const fits = (shape) =>
      conditions.every(([facet, values]) => values.includes(this.grammar.valueAt(shape, facet)));
    return [...this.weights.keys()].filter(fits);
  }

  /** The values of a facet with their numbers of entries, commonest first; `kept` even with none. */
  tally(facet, kept = this.wanted.get(facet) ?? []) {
    const counts = new Map(kept.map((value) => [value, 0]));
    for (const shape of this.wanted.has(facet) ? this.shapesBarring(facet) : this.shapes) {
      const value = this.grammar.valueAt(shape, facet);
      if (value) counts.set(value, (counts.get(value) ?? 0) + this.weights.get(shape));
    }
    return [...counts].sort((a, b) => b[1] - a[1]);
  }

  /** The chosen facets, then those that divide the selection or whose paths have `text`. */
  offers(text, most) {
    const offers = [...this.wanted.keys()].map((facet) => [facet, this.tally(facet)]);
    const patterns = new Set();
    let lookups = 0;
    const typed = present([this.grammar.facetAt(text.toUpperCase())]);
    const part = folded(text);
    const isNamed = (facet) =>
      [facet.path, spelledPath(this.grammar, facet)].some((path) => folded(path).includes(part));
    for (const facet of new Set([...typed, ...this.grammar.facets.values()])) {
      if (offers.length >= most || lookups > MOST_LOOKUPS) break;
      if (this.wanted.has(facet) || !isNamed(facet)) continue;
      lookups += this.shapes.length + 1;
      const tally = this.tally(facet);
      // Paths that share their value would crowd out the others.
      const pattern = tally.map(([value, count]) => value.name + count).join();
      const isRepeat = this.grammar.facets.size > FEW_FACETS && patterns.has(pattern);
      const divides = tally[0]?.[1] < this.entries.length;
      if (text ? tally.length : divides && !isRepeat) offers.push([facet, tally]);
      patterns.add(pattern);
    }
    return offers;
  }

  addressWith(changes) {
    return addressIn(this.grammar, "words", { ...this.state, ...changes });
  }

  addressToggling(condition) {
    const others = this.state.has.filter((other) => other !== condition);
    const isNew = others.length === this.state.has.length;
    return this.addressWith({ has: isNew ? [...others, condition] : others });
  }
}

function facetPanel(selection, facet, tally, least = FEW_VALUES) {
  const isChosen = (value) => selection.state.has.includes(conditionOf(facet, value));
  const onkeydown = (event) => {
    if (event.key !== " ") return;
    event.preventDefault();
    event.target.click();
  };
  const choice = ([value, count]) => {
    const condition = conditionOf(facet, value);
    const attributes = {
      href: selection.addressToggling(condition),
      role: "checkbox",
      "aria-checked": String(isChosen(value)),
      "data-key": condition,
      onkeydown,
    };
    const name = html("span.name", spelled(value));
    const link = html(count ? "a.choice" : "a.choice.empty", attributes, name, badge(count));
    link.style.setProperty("--share", `${count && (100 * count) / tally[0][1]}%`);
    return html("li", link);
  };
  const few = Math.max(least, tally.findLastIndex(([value]) => isChosen(value)) + 1);
  return html(
    "section.facet",
    html("h3", breakable(spelledPath(selection.grammar, facet))),
    paged(html("ul"), tally, choice, few),
  );
}
