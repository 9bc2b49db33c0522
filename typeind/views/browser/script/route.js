// All that a page shows is in its address: `#type?in=aoc&name=noun`.

function readRoute() {
  const [, view, query] = location.hash.match(/^#?([^?]*)\??(.*)$/);
  return { view, parameters: new URLSearchParams(query) };
}

function address(view, parameters = {}) {
  const pairs = Object.entries(parameters).flatMap(([key, values]) =>
    [values ?? []].flat().map((value) => [key, value]),
  );
  return `#${view}${pairs.length ? "?" : ""}${new URLSearchParams(pairs)}`;
}

function addressIn(grammar, view, parameters) {
  return address(view, { in: grammar.key, ...parameters });
}

/** The address of a type, an entry or a feature. */
const addressOf = (thing) => addressIn(thing.grammar, thing.kind, { name: thing.name });

const linkTo = (thing, text = spelled(thing)) =>
  html(`a.${thing.kind}`, { href: addressOf(thing) }, text);
