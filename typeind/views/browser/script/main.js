// Shows the page that the address names.

const CARD_MARGINS = 90;
const NARROW = matchMedia("(max-width: 860px)");
const isNarrow = () => NARROW.matches;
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
    this.visits = new Visits(this.main);
    addEventListener("hashchange", () => this.show());
    addEventListener("keydown", (event) => this.press(event));
    byId("menu").addEventListener("click", () => this.setMenu(!this.main.inert));
    byId("sidebar").addEventListener("click", (event) => {
      if (!event.target.closest("a")) return;
      this.setMenu(false);
      this.main.focus();
    });
    this.search.input.addEventListener("focus", () => this.setMenu(false));
    NARROW.addEventListener("change", () => this.setMenu(false));
  }

  grammar(position) {
    const read = (tables) => new Grammar(tables, this.keys.length > 1 ? this.keys[position] : null);
    return (this.loaded[position] ??= unpack(`grammar-${position}`).then(read));
  }

  /** In a narrow window the open outline covers the page, which then takes no focus. */
  setMenu(isOpen) {
    document.body.classList.toggle("menu-open", isOpen);
    byId("menu").setAttribute("aria-expanded", isOpen);
    this.main.inert = isOpen;
    if (isOpen) this.outline?.focus();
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
    this.visits.leave();
    document.body.classList.toggle("wide", isDiff || route.view === "words");
    this.setMenu(false);
    this.drawHeader(route, position, grammars[0]);
    const room = this.main.clientWidth - CARD_MARGINS;
    const draw = () =>
      isDiff
        ? this.diffView(route, grammars, room)
        : this.view(route, position, grammars[0], thing, room);
    const focused = this.visits.enter(draw, route.view === "words" && this.lastView === "words");
    this.lastView = route.view;
    if (document.activeElement !== this.search.input) focused.focus({ preventScroll: true });
    if (!isDiff) this.drawOutline(grammars[0], thing);
    this.search.cover(grammars);
    document.title = thing ? `${spelled(thing)} · ${this.title}` : this.title;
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
        marks: parameters.getAll("at"),
        context: diff && findingsAbout(diff, position, thing),
      });
    if (view === "words") return wordsPage(grammar, parameters, names[position]);
    if (view === "names") return namesPage(grammar, parameters);
    const lack =
      parameters.has("name") && `${names[position]} has no ${view} “${parameters.get("name")}”.`;
    return [lack && notice(lack), overviewPage(grammar, { room })];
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
    this.outline = outline;
    if (!outline.element.isConnected) byId("sidebar").replaceChildren(outline.element);
    outline.reveal(thing?.kind === "type" ? thing : (thing?.shape?.type ?? thing?.introducer));
  }

  press(event) {
    const isTyping = event.target.matches?.("input[type=search]");
    if (isTyping || event.ctrlKey || event.metaKey || event.altKey) return;
    // The header does not scroll, so these keys are meant for the page.
    if (event.key.startsWith("Page") && event.target.closest("header")) this.main.focus();
    const action = {
      "/": () => (this.search.input.focus(), this.search.input.select()),
      t: () => byId("tabs").children[0]?.click(),
      w: () => byId("tabs").children[1]?.click(),
      m: () =>
        (byId("switch").querySelector("[aria-current] + a") ?? byId("switch").firstChild)?.click(),
      n: () => this.main.querySelector("[rel=next]")?.click(),
      p: () => this.main.querySelector("[rel=prev]")?.click(),
      Escape: () => this.main.inert && (this.setMenu(false), byId("menu").focus()),
    }[event.key];
    if (action) event.preventDefault();
    action?.();
  }
}

setUpTheme();
await new Browser(await unpack("contents")).show();
