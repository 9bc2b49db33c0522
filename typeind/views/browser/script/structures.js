// Expansions and descriptions as trees of one kind, which `avm.js` draws.
//
// A tree has `heads` (types, strings, and trees that are defaults), `tags` and `arcs`. Those of an
// expansion also have a `source`, and `isOwn`, `isDefault` and `isImplied`.

const emptyTree = () => ({ heads: [], tags: [], arcs: [] });
const quoted = (text) => `"${text}"`;

/** A string label is `"text"`, `^pattern$`, or `"3` for an entry's fourth string. */
const stringOf = (label, strings) =>
  /^"\d+$/.test(label) ? quoted(strings[label.slice(1)]) : label;

function arcsOf(grammar, row) {
  const node = grammar.nodes[row];
  const arcs = [];
  for (let at = NODE.arcs; at < node.length; at += 2) {
    arcs.push([grammar.features[node[at]], node[at + 1]]);
  }
  return arcs;
}

/** Does the feature alone imply all of this value? */
function isUnconstrained(feature, row) {
  const { grammar } = feature;
  if (grammar.nodes[row][NODE.tag] || grammar.labelOf(row) !== feature.value) return false;
  return arcsOf(grammar, row).every(([inner, value]) => isUnconstrained(inner, value));
}

function tagNumber(tags, key) {
  if (!tags.has(key)) tags.set(key, tags.size + 1);
  return tags.get(key);
}

/**
 * A shared node is spelled out at its shortest path, which is the `home` of its other uses.
 * With `onlyMarked`, there are just the marked values and the ways to them.
 */
function expansionTree(thing, { withUnconstrained, onlyMarked }, marks = []) {
  const { grammar } = thing;
  const strings = thing.parts[0]?.[1];
  const listFeatures = [grammar.lists.first, grammar.lists.rest];
  const homes = new Map();
  const root = emptyTree();
  const waiting = [[root, thing.root, marks.map((path) => path.split("."))]];
  for (const [tree, row, ways, feature] of waiting) {
    const [label, source, isDefault, tag] = grammar.nodes[row];
    if (tag) tree.tags.push(tag);
    const isOnTheWay = onlyMarked && ways.length;
    if (!isOnTheWay) tree.home = homes.get(tag);
    if (tree.home) continue;
    if (tag && !isOnTheWay) homes.set(tag, tree);
    const head = grammar.labels[label];
    tree.heads.push(head.kind ? head : stringOf(head, strings));
    if (feature) {
      tree.source = grammar.labels[source] ?? thing;
      tree.isOwn = tree.source === thing;
      tree.isImplied = head === feature.value;
      tree.isDefault = Boolean(isDefault);
    }
    for (const [inner, value] of arcsOf(grammar, row)) {
      const onwards = ways.filter(([step]) => step === inner.name).map((way) => way.slice(1));
      const isAside = isOnTheWay && !onwards.length && ways.every((way) => way.length);
      if (isAside && !listFeatures.includes(inner.name)) continue;
      const isNeeded =
        onwards.length || inner.introducer === thing || listFeatures.includes(inner.name);
      if (withUnconstrained || isNeeded || !isUnconstrained(inner, value)) {
        tree.arcs.push([inner, emptyTree()]);
        waiting.push([tree.arcs.at(-1)[1], value, onwards, inner]);
      }
    }
  }
  return root;
}

/** One definition or addendum. The terms of a feature that it names twice are put together. */
function descriptionTree(grammar, [row, strings]) {
  const root = emptyTree();
  const waiting = [[root, row]];
  const branch = (tree, inner) => (waiting.push([tree, inner]), tree);
  for (const [tree, terms] of waiting) {
    for (const term of grammar.descriptions[terms]) {
      if (typeof term === "string") tree.heads.push(grammar.find("type", term) ?? term);
      else if (typeof term === "number") tree.heads.push(quoted(strings[term]));
      else if ("tag" in term) tree.tags.push(term.tag);
      else if ("default" in term) tree.heads.push(branch(emptyTree(), term.default));
      else {
        const feature = grammar.find("feature", term[0]);
        const known = tree.arcs.find(([other]) => other === feature);
        const value = branch(known?.[1] ?? emptyTree(), term[1]);
        if (!known) tree.arcs.push([feature, value]);
      }
    }
  }
  return root;
}
