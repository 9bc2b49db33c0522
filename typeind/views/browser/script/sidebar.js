// The hierarchy as an outline. A type stands under each of its parents.

class Outline {
  constructor(grammar) {
    this.root = this.branch(grammar.top);
    const hasAll = (type) => type.count && type.count === grammar.top.count;
    this.openTo(grammar.types.findLast(hasAll) ?? grammar.top).setOpen(true);
    this.element = html("ul.outline", { onkeydown: (event) => this.press(event) }, this.root.item);
  }

  branch(type) {
    const link = linkTo(type, [html("span.name", type.name), type.count && badge(type.count)]);
    const twist = html("button.twist", { type: "button", tabindex: -1, "aria-label": "Subtypes" });
    const item = html("li", html("div", { title: type.name }, twist, link));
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
    link.tabIndex = type.parents.length ? -1 : 0;
    link.addEventListener("click", () => (this.clicked = { type, link }));
    return branch;
  }

  /** Marks a type where it was clicked, or else at the end of a shortest way from the top. */
  reveal(type) {
    this.current?.removeAttribute("aria-current");
    if (!type || type.glbOf) return;
    this.current = this.clicked?.type === type ? this.clicked.link : this.openTo(type).link;
    markCurrent(this.current, true).scrollIntoView({ block: "nearest" });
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
    const twist = event.target.previousSibling;
    if (event.altKey || (!step && wantsOpen === undefined)) return;
    event.preventDefault();
    if (step) links[links.indexOf(event.target) + step]?.focus();
    else if (wantsOpen !== (twist?.getAttribute("aria-expanded") === "true")) twist?.click();
  }
}
