// A tree of `structures.js` as a bracketed matrix whose parts fold.

const ROWS_AT_FIRST = 70;

class Matrix {
  /** `marks` are paths to point out. */
  constructor(grammar, tree, { rows = ROWS_AT_FIRST, marks = [] } = {}) {
    this.grammar = grammar;
    this.lists = grammar.lists;
    this.nullType = grammar.find("type", this.lists.null);
    this.tags = new Map();
    this.open = new Set();
    this.marked = new Set();
    this.openFirst(tree, rows);
    for (const path of marks) this.mark(tree, path);
    this.element = html("div.matrix", { tabindex: 0 }, this.value(tree));
    this.element.addEventListener("mouseover", (event) => this.lightTag(event.target.dataset.tag));
  }

  /** Opens the nodes nearest the root, and the way to what the definition says itself. */
  openFirst(root, rows) {
    const trees = [...closure(root, (tree) => tree.arcs.map(([, value]) => value))];
    let left = rows;
    for (const tree of trees) {
      if (left > 0 || tree === root) this.open.add(tree);
      left -= tree.arcs.length;
    }
    const leadsToOwn = new Set();
    for (const tree of trees.reverse()) {
      if (tree.arcs.some(([, value]) => value.isOwn || leadsToOwn.has(value))) leadsToOwn.add(tree);
    }
    if (rows && leadsToOwn.size < rows) for (const tree of leadsToOwn) this.open.add(tree);
  }

  mark(tree, path) {
    for (const step of path.split(".")) {
      this.open.add(tree);
      tree = tree.arcs.find(([feature]) => feature.name === step)?.[1];
      if (!tree) return;
    }
    this.marked.add(tree);
  }

  lightTag(key) {
    for (const tag of this.element.querySelectorAll(".tag")) {
      tag.classList.toggle("lit", tag.dataset.tag === key);
    }
  }

  value(tree) {
    const tags = tree.tags.map((key) => {
      const shown = String(tagNumber(this.tags, key));
      return html("span.tag", { "data-tag": shown }, shown);
    });
    const isBare = !tree.arcs.length && (tree.heads.length || tags.length);
    const body = isBare ? this.heads(tree) : this.cell(tree) ? this.list(tree) : this.bracket(tree);
    return html(this.marked.has(tree) ? "div.value.marked" : "div.value", tags, body);
  }

  heads(tree) {
    if (!tree.heads.length) return null;
    const heads = tree.heads.map((head, position) => [
      position && html("span.sign", "&"),
      this.head(head, tree),
    ]);
    const slash = tree.isDefault && html("span.sign", { title: "default" }, "/");
    const style = tree.isOwn ? ".own" : tree.isImplied ? ".implied" : "";
    return html(`span.heads${style}`, slash, heads, this.source(tree));
  }

  head(head, tree) {
    if (typeof head === "string") return html("span.string", head);
    if (!head.kind) {
      this.openFirst(head, ROWS_AT_FIRST);
      return [html("span.sign", { title: "default" }, "/"), this.value(head)];
    }
    const link = linkTo(head, head === this.nullType ? "⟨ ⟩" : head.name);
    return fill(link, { title: tree.source && `${head.name}, from ${tree.source.name}` }, []);
  }

  source({ source, isOwn, isImplied }) {
    if (!source || isOwn || isImplied) return null;
    return html("a.source", { href: addressOf(source), tabindex: -1 }, source.name);
  }

  /** The first item and the rest, if the tree is a cell of a list and nothing more. */
  cell(tree) {
    const [first, rest] = [this.lists.first, this.lists.rest].map(
      (name) => tree.arcs.find(([feature]) => feature.name === name)?.[1],
    );
    return first && rest && tree.arcs.length === 2 ? { first, rest } : null;
  }

  /** The type of a cell is shown unless every cell has it. */
  cellType(tree) {
    const plain = tree.arcs[0][0].introducer;
    return tree.heads.some((head) => head !== plain) && this.heads(tree);
  }

  list(tree) {
    const items = [];
    let rest = tree;
    do {
      const { first, rest: next } = this.cell(rest);
      if (items.length) items.push(html("span.sign", ","));
      items.push(this.value(first));
      rest = next;
    } while (this.cell(rest) && !rest.tags.length && !this.cellType(rest));
    const end = !rest.tags.length && !rest.arcs.length && rest.heads.length === 1 && rest.heads[0];
    if (end?.name === this.lists.open_list) items.push(html("span.sign", ", …"));
    else if (end !== this.nullType) items.push(html("span.sign", "."), this.value(rest));
    const isMarked = this.marked.has(rest);
    const list = html(isMarked ? "div.list.marked" : "div.list", html("div.items", items));
    return html("div.typed-list", this.cellType(tree), list);
  }

  bracket(tree) {
    const bracket = html("div.bracket");
    if (!tree.arcs.length) return bracket;
    const fold = html("button.fold", { type: "button", "aria-label": "Fold or unfold" });
    let rows;
    const show = (isOpen) => {
      if (isOpen && !rows) {
        rows = bracket.appendChild(html("div.rows", tree.arcs.map((arc) => this.row(arc))));
      }
      if (rows) rows.hidden = !isOpen;
      fold.setAttribute("aria-expanded", isOpen);
    };
    fold.addEventListener("click", () => show(!rows || rows.hidden));
    bracket.append(html("div.top", this.heads(tree), fold));
    show(this.open.has(tree));
    return bracket;
  }

  /** Nodes that only lead on are written as a path. */
  row([feature, value]) {
    const path = [linkTo(feature)];
    while (value.arcs.length === 1 && !value.heads.length && !value.tags.length) {
      [[feature, value]] = value.arcs;
      path.push(html("span.sign", "|"), linkTo(feature));
    }
    return [html("span.path", path), this.value(value)];
  }
}
