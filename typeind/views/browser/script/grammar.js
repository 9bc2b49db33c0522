// The tables of `grammar_data.py` as objects, and look-ups in them.

const NODE = { label: 0, isDefault: 1, tag: 2, arcs: 3 };

async function unpack(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const stream = new Response(bytes).body.pipeThrough(new DecompressionStream("deflate"));
  return new Response(stream).json();
}

/** The things that `next` leads to, at any distance, and the start. */
function closure(start, next) {
  const reached = new Set([start]);
  for (const thing of reached) for (const other of next(thing)) reached.add(other);
  return reached;
}

const ancestorsOf = (type) => closure(type, (other) => other.parents);
const spelled = (thing) => thing.spelling || thing.name;
const byWeight = (a, b) => b.count - a.count || (a.name < b.name ? -1 : 1);

class Grammar {
  /** `key` names the grammar in addresses. */
  constructor(tables, key) {
    const { nodes, descriptions, files, lists, statements } = tables;
    Object.assign(this, { key, nodes, descriptions, files, lists, statements });
    this.readTypes(tables.labels);
    this.features = tables.features.map(([name, introducer, value]) => ({
      kind: "feature",
      grammar: this,
      name,
      introducer: this.labels[introducer],
      value: this.labels[value],
    }));
    this.readEntries(tables.entries);
    this.rules = tables.rules.map(([name, status, root, definition, irregular]) => ({
      kind: "rule",
      grammar: this,
      name,
      status,
      root,
      irregular,
      parts: [definition],
    }));
    this.readFacets(tables.facets);
    const index = (things) => new Map(things.map((thing) => [thing.name.toLowerCase(), thing]));
    this.named = {
      type: index(this.labels.filter((label) => label.kind)),
      entry: index(this.entries),
      rule: index(this.rules),
      feature: index(this.features),
    };
    this.readSpellings(tables.spellings);
    tables.paradigms?.forEach(([columns, rows], at) => {
      if (rows.length) this.entries[at].paradigm = { columns, rows };
    });
    for (const [name, at] of tables.models ?? []) this.find("type", name).model = this.entries[at];
  }

  find(kind, name) {
    return this.named[kind]?.get(name?.toLowerCase());
  }

  /** A `spelling` is what the user wrote where TDL needed another name. Addresses have the name. */
  readSpellings(rows) {
    for (const [kind, name, spelling] of rows) {
      const thing = this.find({ value: "type", id: "entry" }[kind] ?? kind, name);
      if (!thing) continue;
      thing.spelling = spelling;
      if (thing.word === thing.name) thing.word = spelling;
    }
  }

  /** A label is a type or a string. Types that a loader adds are in no list of children. */
  readTypes(labels) {
    this.labels = labels;
    const types = labels.filter((label) => typeof label !== "string");
    for (const [rank, type] of types.entries()) {
      type.rank = rank;
      Object.assign(type, { kind: "type", grammar: this, children: [], count: 0, facets: [] });
      type.parents = type.parents.map((parent) => labels[parent]);
    }
    for (const type of types) {
      if (type.glbOf) type.children = type.glbOf.map((child) => labels[child]);
      else for (const parent of type.parents) parent.children.push(type);
    }
    this.types = types.filter((type) => !type.glbOf);
    this.top = types[0];
  }

  /** Entries that differ only in their strings have one shape. */
  readEntries(rows) {
    const shapes = new Map();
    this.entries = rows.map(([name, word, root, definition]) => {
      if (!shapes.has(root)) shapes.set(root, { root, type: this.labelOf(root), count: 0 });
      const shape = shapes.get(root);
      shape.count++;
      return { kind: "entry", grammar: this, name, word, root, shape, parts: [definition] };
    });
    this.shapes = [...shapes.values()];
    for (const shape of this.shapes) {
      shape.type.above ??= ancestorsOf(shape.type);
      for (const type of shape.type.above) type.count += shape.count;
    }
    for (const type of this.types) type.children.sort(byWeight);
  }

  readFacets(rows) {
    this.facets = new Map();
    this.otherFacets = new Map();
    for (const [steps, values] of rows) {
      const facet = { steps, path: steps.map((step) => this.features[step].name).join(".") };
      this.facets.set(facet.path, facet);
      for (const value of values) this.labels[value].facets.push(facet);
    }
  }

  /** Any path can narrow the words, though only the shortest ones are on offer. */
  facetAt(path) {
    if (this.facets.has(path)) return this.facets.get(path);
    const steps = path.split(".").map((name) => this.features.indexOf(this.find("feature", name)));
    if (!steps.includes(-1) && !this.otherFacets.has(path))
      this.otherFacets.set(path, { steps, path });
    return this.otherFacets.get(path);
  }

  labelOf(row) {
    return this.labels[this.nodes[row][NODE.label]];
  }

  entriesBelow(type) {
    return type.count ? this.entries.filter((entry) => entry.shape.type.above.has(type)) : [];
  }

  /** The type that a shape has at a facet's path, if it has that path and no string there. */
  valueAt(shape, facet) {
    let row = shape.root;
    for (const step of facet.steps) {
      const node = this.nodes[row];
      let at = NODE.arcs;
      while (at < node.length && node[at] !== step) at += 2;
      if (at === node.length) return undefined;
      row = node[at + 1];
    }
    const label = this.labelOf(row);
    return label.kind && label;
  }
}
