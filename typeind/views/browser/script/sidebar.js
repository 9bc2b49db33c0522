// The hierarchy as an outline. A type stands under each of its parents.

const linkBeside = (element) => element.closest("li").querySelector("a");

class Outline {
  constructor(grammar) {
    this.root = this.branch(grammar.top);
    const hasAll = (type) => type.count && type.count === grammar.top.count;
    this.openTo(grammar.types.findLast(hasAll) ?? grammar.top).setOpen(true);
    this.element = html("ul.outline", { onkeydown: (event) => this.press(event) }, this.root.item);
    this.element.addEventListener("focusin", ({ target }) => this.setStop(linkBeside(target)));
    this.setStop(this.root.link);
  }

  branch(type) {
    const name = spelled(type);
    const link = linkTo(type, [html("span.name", name), type.count && badge(type.count)]);
    const twist = html("button.twist", { type: "button", tabindex: -1, "aria-label": "Subtypes" });
    const item = html("li", html("div", { title: name }, twist, link));
    const branch = { item, link, children: new Map() };
    let list;
    branch.setOpen = (isOpen) => {
      if (isOpen && !list) {
        for (const child of type.children) branch.children.set(child, this.branch(child));
        list = item.appendChild(
          html(
            "ul",
            [...branch.children.values()].map((own) => own.item),
          ),
        );
      }
      if (list) list.hidden = !isOpen;
      twist.setAttribute("aria-expanded", isOpen);
    };
    twist.disabled = !type.children.length;
    twist.addEventListener("click", () => branch.setOpen(!list || list.hidden));
    link.tabIndex = -1;
    link.addEventListener("click", () => (this.clicked = { type, link }));
    return branch;
  }

  /** Marks a type where it was clicked, or else at the end of a shortest way from the top. */
  reveal(type) {
    this.current?.removeAttribute("aria-current");
    if (!type || type.glbOf) return;
    this.current = this.clicked?.type === type ? this.clicked.link : this.openTo(type).link;
    markCurrent(this.current, true).scrollIntoView({ block: "nearest" });
    this.setStop(this.current);
  }

  /** Tab stops at one link of the outline, and the arrows lead on from there. */
  setStop(link) {
    if (this.stop) this.stop.tabIndex = -1;
    this.stop = link;
    link.tabIndex = 0;
  }

  focus() {
    this.stop.focus();
  }

  openTo(type) {
    const below = new Map([[type, null]]);
    for (const lower of below.keys()) {
      for (const parent of lower.parents) if (!below.has(parent)) below.set(parent, lower);
    }
    let branch = this.root;
    for (let next = below.get(type.grammar.top); next; next = below.get(next)) {
      branch.setOpen(true);
      branch = branch.children.get(next);
    }
    return branch;
  }

  press(event) {
    const links = [...this.element.querySelectorAll("a")].filter((link) => link.offsetParent);
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const wantsOpen = { ArrowRight: true, ArrowLeft: false }[event.key];
    const link = linkBeside(event.target);
    const twist = link.previousSibling;
    if (event.altKey || (!step && wantsOpen === undefined)) return;
    event.preventDefault();
    if (step) links[links.indexOf(link) + step]?.focus();
    else if (wantsOpen !== (twist.getAttribute("aria-expanded") === "true")) twist.click();
  }
}
