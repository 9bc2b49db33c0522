// The reader's place. Back and Forward put back the very elements that were left, and with them
// all that was unfolded, shown or typed there.

/** This bounds the memory, and is a judgement. An older page is drawn anew. */
const MOST_VISITS = 50;

class Visits {
  constructor(main) {
    this.main = main;
    this.left = new Map();
  }

  /** Notes the place on the page that is on the screen. */
  leave() {
    const { main, left, current } = this;
    if (!current) return;
    const scrolls = [main, ...main.querySelectorAll("*")]
      .filter((element) => element === main || element.scrollLeft || element.scrollTop)
      .map((element) => [element, element.scrollLeft, element.scrollTop]);
    const focused = main.contains(document.activeElement) ? document.activeElement : main;
    const focusTop = focused.getBoundingClientRect().top;
    this.last = { page: [...main.children], scrolls, focused, focusTop };
    left.delete(current);
    left.set(current, this.last);
    if (left.size > MOST_VISITS) left.delete(left.keys().next().value);
  }

  /** Shows this entry of the history as it was left, or else `draw()`; returns what to focus. */
  enter(draw, keepsPlace) {
    if (!history.state)
      history.replaceState({ visit: performance.timeOrigin + performance.now() }, "");
    this.current = history.state.visit;
    const known = this.left.get(this.current);
    if (!known) return this.open(draw(), keepsPlace);
    this.main.replaceChildren(...known.page);
    for (const [element, left, top] of known.scrolls) element.scrollTo(left, top);
    return known.focused;
  }

  /** A link with the `data-key` of the one that was followed takes over from it. */
  open(page, keepsPlace) {
    const { main, last } = this;
    const top = keepsPlace ? main.scrollTop : 0;
    main.replaceChildren(...present(page));
    main.scrollTop = top;
    main.querySelectorAll(".graph").forEach(centreGraph);
    const successor = [...main.querySelectorAll("[data-key]")].find(
      (link) => link.dataset.key === last?.focused.dataset.key,
    );
    if (keepsPlace && successor) {
      for (let box = successor; main.contains(box); box = box.parentElement)
        box.scrollTop += successor.getBoundingClientRect().top - last.focusTop;
    }
    return successor ?? main;
  }
}

function centreGraph(graph) {
  const box = graph.querySelector(".focus") ?? graph.querySelector(".box");
  const [inner, outer] = [box, graph].map((element) => element.getBoundingClientRect());
  graph.scrollLeft += inner.x + inner.width / 2 - outer.x - outer.width / 2;
}
