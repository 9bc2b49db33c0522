// Where the values of an expansion come from.
//
// Each definition that applies to a node is laid over the expansion, so that every node has the
// statements about it. Its type is their meet: either one of them writes it, or it is inferred.
// A statement has the definition that it is `by` and its `path` there. It gives a `value`, perhaps
// only by using a `feature` that this type introduces; or it is a tag.

/** The root of an expansion as a graph, in which a shared node is one object. */
function expansionGraph(thing) {
  const { grammar } = thing;
  const nodes = [];
  const shared = new Map();
  const nodeOf = (row) => {
    const [, isDefault, tag] = grammar.nodes[row];
    if (shared.has(tag)) return shared.get(tag);
    const label = grammar.labelOf(row);
    const value = label.kind ? label : stringOf(label, thing.parts[0]?.[1]);
    const node = { row, value, isDefault: Boolean(isDefault), tag, statements: [] };
    if (tag) shared.set(tag, node);
    nodes.push(node);
    return node;
  };
  const root = nodeOf(thing.root);
  for (const node of nodes)
    node.arcs = new Map(arcsOf(grammar, node.row).map(([feature, row]) => [feature, nodeOf(row)]));
  for (const node of nodes.filter(({ arcs }) => arcs.size)) {
    const definitions = new Set([...lineageOf(node.value), ...(node === root ? [thing] : [])]);
    for (const by of definitions)
      for (const part of by.parts) layOver(node, by, part, node === root);
  }
  return root;
}

/** A type and its supertypes, the most general first. */
const lineageOf = (type) =>
  (type.lineage ??= [...ancestorsOf(type)].sort((a, b) => a.rank - b.rank));

/** Defaults count only at the root, and only where they have had an effect. */
function layOver(start, by, [row, strings], withDefaults) {
  const { grammar } = by;
  const waiting = [[start, row, "", false]];
  for (const [node, terms, path, isDefault] of waiting) {
    const counts = node !== start && (node.isDefault || !isDefault);
    const note = (statement) => counts && node.statements.push({ by, path, ...statement });
    for (const term of grammar.descriptions[terms]) {
      if (typeof term !== "object") note({ value: termValue(grammar, term, strings) });
      else if ("tag" in term) note({ isTag: true });
      else if ("default" in term) withDefaults && waiting.push([node, term.default, path, true]);
      else {
        const feature = grammar.find("feature", term[0]);
        if (!node.arcs.has(feature)) continue;
        note({ value: feature.introducer, feature });
        const onwards = path ? `${path}.${feature.name}` : feature.name;
        waiting.push([node.arcs.get(feature), term[1], onwards, isDefault]);
      }
    }
  }
}

const isBelow = (value, other) => Boolean(value.kind) && lineageOf(value).includes(other);

/** The statement that writes a node's value: the thing's own, or else the most general one. */
function sourceOf({ value, statements }, thing) {
  // A slot has the text of a `^pattern$` just as it has that of a string.
  const writers = statements.filter(
    (own) => !own.feature && (own.value === value || (!value.kind && own.value === quoted(value))),
  );
  return writers.find(({ by }) => by === thing) ?? writers[0];
}

/** A statement for each of the most specific types that meet in a node, and those that share it. */
function premisesOf({ value, statements }) {
  const typed = statements.filter((own) => own.value?.kind);
  const holding = typed.filter((own) => isBelow(value, own.value) || isBelow(own.value, value));
  const types = [...new Set(holding.map((own) => own.value))];
  const meeting = types
    .filter((type) => !types.some((other) => other !== type && isBelow(other, type)))
    .map((type) => holding.filter((own) => own.value === type))
    .map((alike) => alike.find(({ feature }) => !feature) ?? alike[0]);
  const tags = statements.filter(({ isTag }) => isTag);
  return { meeting, sharing: [...new Map(tags.map((own) => [own.by, own])).values()] };
}

/** A link to a definition, with the statement outlined there. */
function statementLink({ by, path, feature }, style = "") {
  const at = feature ? `${path}.${feature.name}` : path;
  const href = addressIn(by.grammar, by.kind, { name: by.name, at });
  return html(`a${style}`, { href, title: `${by.name}, at ${at}` }, by.name);
}

function inferenceNote(node) {
  const { meeting, sharing } = premisesOf(node);
  const premise = (statement) =>
    html(
      "li",
      statementLink(statement, ".premise"),
      statement.feature
        ? [" uses ", linkTo(statement.feature), ", a feature of ", linkTo(statement.value), ","]
        : [" writes ", linkTo(statement.value)],
      [" at ", breakable(statement.path)],
    );
  const sharers = sharing.map((statement, at) => [at && ", ", statementLink(statement)]);
  return html(
    "ul.inference",
    meeting.map(premise),
    sharing.length && html("li", "Its paths are shared in ", sharers),
  );
}
