// Expansions and descriptions as trees of one kind, which `avm.js` draws.
//
// A tree has `heads` (types, strings, and trees that are defaults), `tags` and `arcs`. Those of an
// expansion also have `isOwn`, `isDefault` and `isImplied`; and from `origins.js` the statement
// that is their `source`, or else the node that is `inferred`.

const emptyTree = () => ({ heads: [], tags: [], arcs: [] });
const quoted = (text) => `"${text}"`;

/** A string label is `"text"`, `^pattern$`, or `"3` for an entry's fourth string. */
const stringOf = (label, strings) =>
  /^"\d+$/.test(label) ? quoted(strings[label.slice(1)]) : label;

/** The type or the string that a term of a description names. */
const termValue = (grammar, term, strings) =>
  typeof term === "number" ? quoted(strings[term]) : (grammar.find("type", term) ?? term);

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
  const { lists } = thing.grammar;
  const homes = new Map();
  const root = emptyTree();
  const waiting = [[root, expansionGraph(thing), marks.map((path) => path.split("."))]];
  for (const [tree, node, ways, feature] of waiting) {
    if (node.tag) tree.tags.push(node.tag);
    const isOnTheWay = onlyMarked && ways.length;
    if (!isOnTheWay) {
      tree.home = homes.get(node);
      if (tree.home) continue;
      homes.set(node, tree);
    }
    tree.heads.push(node.value);
    if (feature) {
      tree.source = sourceOf(node, thing);
      tree.isOwn = tree.source?.by === thing;
      tree.isImplied = node.value === feature.value;
      tree.inferred = !tree.source && !tree.isImplied && node;
      tree.isDefault = node.isDefault;
    }
    const isPassed = isOnTheWay && ways.every((way) => way.length);
    for (const [inner, value] of node.arcs) {
      const onwards = ways.filter(([step]) => step === inner.name).map((way) => way.slice(1));
      const isNeeded = onwards.length || [lists.first, lists.rest].includes(inner.name);
      const isOfInterest = () =>
        withUnconstrained || inner.introducer === thing || !isUnconstrained(inner, value.row);
      if (isNeeded || (!isPassed && isOfInterest())) {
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
      if (typeof term !== "object") tree.heads.push(termValue(grammar, term, strings));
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
