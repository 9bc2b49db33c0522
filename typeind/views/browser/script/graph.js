// Types as a clickable graph: downwards if there is room, and otherwise from left to right.

const BOX = { height: 28, padding: 10, letter: 7.55, digit: 6.7, longestName: 34 };
const MOST_NEIGHBOURS = 10;
const SMALLEST_SCALE = 0.75;
const DOWNWARDS = {
  room: (point) => (point.isBend ? 14 : point.width + 12),
  thickness: () => BOX.height,
  gap: 46,
  at: (across, depth) => [across, depth],
  corner: (box) => [box.across - box.width / 2, box.depth],
};
const SIDEWAYS = {
  room: (point) => (point.isBend ? 10 : BOX.height + 7),
  thickness: (box) => box.width,
  gap: 64,
  at: (across, depth) => [depth, across],
  corner: (box) => [box.depth, box.across - BOX.height / 2],
};

function boxOf(type, isFocus) {
  const letters = [...spelled(type)];
  const isLong = letters.length > BOX.longestName;
  const text = isLong ? `${letters.slice(0, BOX.longestName - 1).join("")}…` : spelled(type);
  const count = type.count ? number(type.count) : "";
  // Ideographs take the room of two letters.
  const columns = text.length + (text.match(/[\u2e80-\ud7ff]/g)?.length ?? 0);
  const textWidth = columns * BOX.letter;
  const width = textWidth + 2 * BOX.padding + (count && count.length * BOX.digit + 8);
  return { type, text, count, textWidth, width: Number(width), isFocus };
}

function drawBox(box, direction) {
  const y = BOX.height / 2;
  return svg(
    "a",
    {
      href: addressOf(box.type),
      class: box.isFocus ? "box focus" : "box",
      transform: `translate(${direction.corner(box)})`,
    },
    svg("title", {}, spelled(box.type), box.count && `: ${entryCount(box.type.count)}`),
    svg("rect", { width: box.width, height: BOX.height, rx: 7 }),
    svg("text", { x: BOX.padding, y }, box.text),
    svg("text", { x: box.width - BOX.padding, y, class: "count" }, box.count),
  );
}

function drawEdge(route, { at }) {
  const curves = route.slice(1).map((lower, position) => {
    const upper = route[position];
    const bend = (lower.depth - upper.clear) / 4;
    const points = [
      at(upper.across, upper.clear + bend),
      at(lower.across, lower.depth - bend),
      at(lower.across, lower.depth),
    ];
    return `L${at(upper.across, upper.clear)} C${points.join(" ")}`;
  });
  return svg("path", { d: `M${at(route[0].across, route[0].end)} ${curves.join(" ")}` });
}

/** `types` has parents first; `room` is the width that there is, in pixels. */
function typeGraph(types, links, room, focus) {
  const boxes = new Map(types.map((type) => [type, boxOf(type, type === focus)]));
  const edges = links.map((link) => link.map((type) => boxes.get(type)));
  const attempt = (direction) => {
    const layout = layOut([...boxes.values()], edges, direction);
    return { direction, ...layout, size: direction.at(layout.breadth, layout.depth) };
  };
  let drawn = attempt(DOWNWARDS);
  if (drawn.size[0] * SMALLEST_SCALE > room) {
    drawn = attempt(attempt(SIDEWAYS).size[0] < drawn.size[0] ? SIDEWAYS : DOWNWARDS);
  }
  const [width, height] = drawn.size.map((length) => Math.ceil(length) + 4);
  const lines = drawn.routes.map((route) => drawEdge(route, drawn.direction));
  const light = (event) => {
    const box = shapes.get(event.target.closest("a"));
    lines.forEach((line, at) => line.classList.toggle("lit", edges[at].includes(box)));
  };
  const shapes = new Map([...boxes.values()].map((box) => [drawBox(box, drawn.direction), box]));
  const frame = { width, height, viewBox: `-2 -2 ${width} ${height}` };
  const picture = svg("svg", { ...frame, onmouseover: light, onfocusin: light }, lines, [
    ...shapes.keys(),
  ]);
  picture.style.minWidth = `${width * SMALLEST_SCALE}px`;
  return html("div.graph", picture);
}

function neighbourhood(type, room) {
  const children = type.children.slice(0, MOST_NEIGHBOURS);
  const links = [
    ...type.parents.map((parent) => [parent, type]),
    ...children.map((child) => [type, child]),
  ];
  const others = type.children.slice(MOST_NEIGHBOURS);
  return [
    typeGraph([...type.parents, type, ...children], links, room, type),
    others.length && [note(counted(others.length, "more subtype")), typeChips(others)],
  ];
}

function typeChips(types, few = 16) {
  const chip = (type) => html("li", linkTo(type, [spelled(type), type.count && badge(type.count)]));
  return paged(html("ul.chips"), types, chip, few);
}
