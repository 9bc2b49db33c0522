// Shows the page that the address names.

const CARD_MARGINS = 90;
const isNarrow = () => matchMedia("(max-width: 860px)").matches;
const missingPage = (text) => [
  heading("Not found", text),
  html("a", { href: "#" }, "To the start"),
];

class Browser {
  constructor(contents) {
    this.contents = contents;
    this.keys = contents.diff ? ["A", "B"] : contents.names;
    this.title = document.title;
    this.loaded = [];
    this.search = new Search();
    this.main = byId("main");
    this.scrolls = new Map();
    addEventListener("hashchange", () => this.show());
    addEventListener("keydown", (event) => this.press(event));
    this.main.addEventListener("scroll", () => this.scrolls.set(this.visit, this.main.scrollTop));
    byId("menu").addEventListener("click", () =>
      this.setMenu(!document.body.matches(".menu-open")),
    );
    byId("theme").addEventListener("click", () => {
      const { style } = document.documentElement;
      const isDark = style.colorScheme
        ? style.colorScheme === "dark"
        : matchMedia("(prefers-color-scheme: dark)").matches;
      style.colorScheme = isDark ? "light" : "dark";
    });
  }

  grammar(position) {
    const read = (tables) => new Grammar(tables, this.keys.length > 1 ? this.keys[position] : null);
    return (this.loaded[position] ??= unpack(`grammar-${position}`).then(read));
  }

  setMenu(isOpen) {
    document.body.classList.toggle("menu-open", isOpen);
    byId("menu").setAttribute("aria-expanded", isOpen);
  }

  async show() {
    const { hash } = location;
    const route = readRoute();
    const isDiff = Boolean(this.contents.diff) && ["", "finding"].includes(route.view);
    const position = isDiff ? -1 : Math.max(0, this.keys.indexOf(route.parameters.get("in")));
    this.main.setAttribute("aria-busy", true);
    const grammars = await Promise.all(
      (isDiff ? [0, 1] : [position]).map((at) => this.grammar(at)),
    );
    if (hash !== location.hash) return;
    const thing =
      Object.hasOwn(DEFINITION_PAGES, route.view) &&
      grammars[0].find(route.view, route.parameters.get("name"));
    document.body.classList.toggle("wide", isDiff || route.view === "words");
    this.setMenu(false);
    this.drawHeader(route, position, grammars[0]);
    const room = this.main.clientWidth - CARD_MARGINS;
    const page = isDiff
      ? this.diffView(route, grammars, room)
      : this.view(route, position, grammars[0], thing, room);
    this.replacePage(page, route);
    if (!isDiff) this.drawOutline(grammars[0], thing);
    this.search.cover(grammars);
    document.title = thing ? `${thing.name} · ${this.title}` : this.title;
    this.main.dataset.shows = hash;
    this.main.removeAttribute("aria-busy");
  }

  diffView({ view, parameters }, grammars, room) {
    return view
      ? findingPage(this.contents, grammars, parameters, { room })
      : diffPage(this.contents, grammars);
  }

  view({ view, parameters }, position, grammar, thing, room) {
    const { diff, names } = this.contents;
    if (thing)
      return DEFINITION_PAGES[view](thing, {
        room,
        context: diff && findingsAbout(diff, position, thing),
      });
    if (view === "words") return wordsPage(grammar, parameters);
    if (view === "names") return namesPage(grammar, parameters);
    const lack =
      parameters.has("name") && `${names[position]} has no ${view} “${parameters.get("name")}”.`;
    return [lack && html("p.notice", { role: "status" }, lack), overviewPage(grammar, { room })];
  }

  /** Back returns to where the page was; a change of conditions leaves it where it is. */
  replacePage(page, { view }) {
    const { main } = this;
    const focused = main.contains(document.activeElement) && document.activeElement;
    const top = view === "words" && view === this.lastView ? main.scrollTop : 0;
    if (!history.state)
      history.replaceState({ visit: performance.timeOrigin + performance.now() }, "");
    this.visit = history.state.visit;
    this.lastView = view;
    main.replaceChildren(...present(page));
    main.scrollTop = this.scrolls.get(this.visit) ?? top;
    for (const graph of main.querySelectorAll(".graph")) {
      const box = graph.querySelector(".focus") ?? graph.querySelector(".box");
      const [inner, outer] = [box, graph].map((element) => element.getBoundingClientRect());
      graph.scrollLeft += inner.x + inner.width / 2 - outer.x - outer.width / 2;
    }
    const successor = [...main.querySelectorAll("[data-key]")].find(
      (link) => link.dataset.key === focused.dataset?.key,
    );
    if (document.activeElement === document.body)
      (successor ?? main).focus({ preventScroll: true });
  }

  drawHeader({ view, parameters }, position, grammar) {
    const { diff, names } = this.contents;
    const link = (text, href, isCurrent) =>
      markCurrent(html("a", { href, title: text }, text), isCurrent);
    const kept = Object.fromEntries(
      [...parameters.keys()].map((key) => [key, parameters.getAll(key)]),
    );
    const elsewhere = (key) => {
      if (position < 0) return address("types", { in: key });
      const renamed = diff && key !== grammar.key && onOtherSide(diff, key, view, kept);
      return address(view || "types", { ...kept, ...renamed, in: key });
    };
    const choices = this.keys.map((key, at) => link(names[at], elsewhere(key), at === position));
    byId("switch").replaceChildren(
      ...present([diff && link("Diff", "#", position < 0), choices.length > 1 && choices]),
    );
    const tabs = [
      link("Types", addressIn(grammar, "types"), view !== "words"),
      link("Words", addressIn(grammar, "words"), view === "words"),
    ];
    byId("tabs").replaceChildren(...(position < 0 ? [] : tabs));
  }

  drawOutline(grammar, thing) {
    const outline = (grammar.outline ??= new Outline(grammar));
    if (!outline.element.isConnected) byId("sidebar").replaceChildren(outline.element);
    outline.reveal(thing?.kind === "type" ? thing : (thing?.shape?.type ?? thing?.introducer));
  }

  press(event) {
    const isTyping = event.target.matches?.("input[type=search]");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    const action = {
      "/": () => (this.search.input.focus(), this.search.input.select()),
      t: () => byId("tabs").children[0]?.click(),
      w: () => byId("tabs").children[1]?.click(),
      m: () =>
        (byId("switch").querySelector("[aria-current] + a") ?? byId("switch").firstChild)?.click(),
      n: () => this.main.querySelector("[rel=next]")?.click(),
      p: () => this.main.querySelector("[rel=prev]")?.click(),
      Escape: () => this.setMenu(false),
    }[event.key];
    if (action) event.preventDefault();
    action?.();
  }
}

await new Browser(await unpack("contents")).show();
