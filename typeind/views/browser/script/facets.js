// Narrowing the words. Values of one path are alternatives; all paths must hold.

const MOST_LOOKUPS = 60_000;
const FEW_FACETS = 40;
const conditionOf = (facet, value) => `${facet.path} ${value.name}`;
const mentions = (entry, text) => searchKeys(entry).some((key) => key.includes(text));

class Selection {
  constructor(grammar, parameters) {
    this.grammar = grammar;
    this.state = {
      below: parameters.get("below"),
      text: parameters.get("text"),
      has: parameters.getAll("has"),
    };
    const { below, text, has } = this.state;
    this.wanted = new Map();
    this.isPossible = true;
    for (const [path, value] of has.map((condition) => condition.split(" "))) {
      const facet = grammar.facetAt(path);
      if (facet) append(this.wanted, facet, value);
      else this.isPossible = false;
    }
    const type = grammar.find("type", below);
    let pool = below === null ? grammar.entries : type ? grammar.entriesBelow(type) : [];
    if (text) pool = pool.filter((entry) => mentions(entry, text.toLowerCase()));
    this.weights = new Map();
    for (const { shape } of pool) this.weights.set(shape, (this.weights.get(shape) ?? 0) + 1);
    this.shapes = this.shapesBarring(null);
    const kept = new Set(this.shapes);
    this.entries = pool.filter((entry) => kept.has(entry.shape));
  }

  /** The shapes that meet the conditions on all other facets. */
  shapesBarring(ignored) {
    const conditions = [...this.wanted].filter(([facet]) => facet !== ignored);
    const fits = (shape) =>
      conditions.every(([facet, names]) =>
        names.includes(this.grammar.valueAt(shape, facet)?.name),
      );
    return this.isPossible ? [...this.weights.keys()].filter(fits) : [];
  }

  /** Each value of a facet with the number of entries that have it, commonest first. */
  tally(facet) {
    const counts = new Map();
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
    for (const facet of new Set([...typed, ...this.grammar.facets.values()])) {
      if (offers.length >= most || lookups > MOST_LOOKUPS) break;
      if (this.wanted.has(facet) || !facet.path.toLowerCase().includes(text)) continue;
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

function facetPanel(selection, facet, tally) {
  const isChosen = (value) => selection.state.has.includes(conditionOf(facet, value));
  const choice = ([value, count]) => {
    const condition = conditionOf(facet, value);
    const href = selection.addressToggling(condition);
    const attributes = { href, "aria-current": isChosen(value), "data-key": condition };
    const link = html("a.choice", attributes, html("span.name", value.name), badge(count));
    link.style.setProperty("--share", `${(100 * count) / tally[0][1]}%`);
    return html("li", link);
  };
  const few = Math.max(6, tally.findLastIndex(([value]) => isChosen(value)) + 1);
  return html(
    "section.facet",
    html("h3", breakable(facet.path)),
    paged(html("ul"), tally, choice, few),
  );
}
