// Layers for a small hierarchy (after Sugiyama): along `depth` from parents to children, and
// `across` within a layer.

const SWEEPS = 4;
const mean = (numbers) => numbers.reduce((sum, next) => sum + next, 0) / numbers.length;

/** Layers of boxes and of the bends of long edges. `boxes` has parents first. */
function layersOf(boxes, edges) {
  for (const box of boxes) {
    const above = edges.filter(([, lower]) => lower === box).map(([upper]) => upper.layer + 1);
    Object.assign(box, { layer: Math.max(0, ...above), up: [], down: [] });
  }
  const layers = [];
  const add = (point) => ((layers[point.layer] ??= []).push(point), point);
  boxes.forEach(add);
  const routes = edges.map(([upper, lower]) => {
    const route = [upper];
    for (let layer = upper.layer + 1; layer <= lower.layer; layer++) {
      const next = layer < lower.layer ? add({ layer, up: [], down: [], isBend: true }) : lower;
      route.at(-1).down.push(next);
      next.up.push(route.at(-1));
      route.push(next);
    }
    return route;
  });
  return { layers, routes };
}

/** Moves each point as near its neighbours as the others in its layer allow. */
function align(layer, side, room) {
  for (const point of layer) {
    point.wish = point[side].length ? mean(point[side].map((p) => p.across)) : (point.across ?? 0);
  }
  layer.sort((a, b) => a.wish - b.wish);
  const offsets = [];
  const blocks = [];
  let offset = 0;
  for (const point of layer) {
    offsets.push(offset + room(point) / 2);
    offset += room(point);
    blocks.push([point.wish - offsets.at(-1)]);
    while (blocks.length > 1 && mean(blocks.at(-2)) > mean(blocks.at(-1))) {
      blocks.push(blocks.splice(-2).flat());
    }
  }
  const shifts = blocks.flatMap((block) => block.map(() => mean(block)));
  layer.forEach((point, position) => (point.across = shifts[position] + offsets[position]));
}

/** `room` is what a point needs across, and `thickness` what a box needs in depth. */
function layOut(boxes, edges, { room, thickness, gap }) {
  const { layers, routes } = layersOf(boxes, edges);
  for (const box of boxes) box.across = 0;
  for (const layer of layers) align(layer, "up", room);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const layer of [...layers].reverse()) align(layer, "down", room);
    for (const layer of layers) align(layer, "up", room);
  }
  const points = layers.flat();
  const least = Math.min(...points.map((point) => point.across - room(point) / 2));
  let depth = 0;
  for (const layer of layers) {
    const thickest = Math.max(...layer.filter((point) => !point.isBend).map(thickness));
    for (const point of layer) {
      const end = depth + (point.isBend ? thickest : thickness(point));
      Object.assign(point, { across: point.across - least, depth, end, clear: depth + thickest });
    }
    depth += thickest + gap;
  }
  const breadth = Math.max(...points.map((point) => point.across + room(point) / 2));
  return { routes, breadth, depth: depth - gap };
}
