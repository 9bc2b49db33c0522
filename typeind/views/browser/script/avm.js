// A tree of `structures.js` as a bracketed matrix whose parts fold.

const ROWS_AT_FIRST = 70;
const subtreesOf = (root) => [...closure(root, (tree) => tree.arcs.map(([, value]) => value))];
const valueOf = (tree, name) => tree.arcs.find(([feature]) => feature.name === name)?.[1];
const sign = (text) => html("span.sign", text);

class Matrix {
  /** `marks` are paths to point out. */
  constructor(grammar, tree, { rows = ROWS_AT_FIRST, marks = [] } = {}) {
    this.grammar = grammar;
    this.lists = grammar.lists;
    this.nullType = grammar.find("type", this.lists.null);
    this.tags = new Map();
    this.open = new Set();
    this.marked = new Set();
    this.uses = new Map();
    const trees = subtreesOf(tree);
    for (const own of trees) for (const tag of own.tags) append(this.uses, tag, own);
    this.openFirst(tree, rows);
    for (const path of marks) this.mark(tree, path);
    const style = trees.length > ROWS_AT_FIRST ? ".tall" : "";
    this.element = html(`div.matrix${style}`, { tabindex: 0 }, this.value(tree));
    this.element.addEventListener("mouseover", (event) => this.lightTag(event.target.dataset.tag));
  }

  /** Opens the nodes nearest the root, and the way to what the definition says itself. */
  openFirst(root, rows) {
    const trees = subtreesOf(root);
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
      tree = valueOf(tree, step);
      if (!tree) return;
      if (tree.home) Object.assign(tree, tree.home);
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
      if (!tree.home) return html("span.tag", { "data-tag": shown }, shown);
      const onclick = () => {
        this.open.add(tree.home);
        const spelledOut = fill(this.value(tree.home), { tabindex: -1 }, []);
        element.replaceWith(spelledOut);
        spelledOut.focus({ preventScroll: true });
      };
      return html(
        "button.tag",
        { "data-tag": shown, title: "Show the value here", onclick },
        shown,
      );
    });
    const isBare = !tree.arcs.length && (tree.heads.length || tags.length);
    const body = isBare
      ? this.heads(tree)
      : this.list(tree) || this.diffList(tree) || this.bracket(tree);
    const element = html(this.marked.has(tree) ? "div.value.marked" : "div.value", tags, body);
    return element;
  }

  heads(tree) {
    if (!tree.heads.length) return null;
    const heads = tree.heads.map((head, position) => [
      position && sign("&"),
      this.head(head, tree),
    ]);
    const slash = tree.isDefault && html("span.sign", { title: "default" }, "/");
    const { isOwn, isImplied, inferred } = tree;
    const style = (isOwn && ".own") || (isImplied && ".implied") || (inferred && ".inferred");
    return html(`span.heads${style || ""}`, slash, heads, this.source(tree));
  }

  head(head, tree) {
    if (typeof head === "string") return html("span.string", head);
    if (!head.kind) {
      this.openFirst(head, ROWS_AT_FIRST);
      return [html("span.sign", { title: "default" }, "/"), this.value(head)];
    }
    const link = linkTo(head, head === this.nullType ? "⟨ ⟩" : spelled(head));
    return fill(link, { title: tree.source && `${head.name}, from ${tree.source.by.name}` }, []);
  }

  source({ source, inferred, isOwn, isImplied }) {
    if (!inferred) return source && !isOwn && !isImplied && statementLink(source, ".source");
    let explanation;
    const onclick = () => {
      if (explanation) explanation.hidden = !explanation.hidden;
      else why.after((explanation = inferenceNote(inferred)));
      why.setAttribute("aria-expanded", !explanation.hidden);
    };
    const attributes = { type: "button", "aria-expanded": "false", onclick };
    const why = html("button.why", attributes, "inferred");
    return why;
  }

  /** The values of two features, if the tree has just those. */
  pair(tree, ...names) {
    const values = names.map((name) => valueOf(tree, name));
    return tree.arcs.length === 2 && values.every(Boolean) ? values : null;
  }

  cell(tree) {
    return this.pair(tree, this.lists.first, this.lists.rest);
  }

  /** The type of a list is shown unless its features imply it. */
  listType(tree) {
    const plain = tree.arcs[0][0].introducer;
    return tree.heads.some((head) => head !== plain) && this.heads(tree);
  }

  /** The items of the cells that need neither tag nor type, and what follows them. */
  spine(start) {
    const items = [];
    let rest = start;
    while (this.cell(rest) && !rest.tags.length && !this.listType(rest)) {
      const [first, next] = this.cell(rest);
      items.push(first);
      rest = next;
    }
    return { items, rest };
  }

  angles(tree, items, isMarked, { opening, closing }) {
    const last = items.length - 1;
    const values = items.map((item, at) =>
      html("div.item", this.value(item), at < last && sign(",")),
    );
    const style = items.some((item) => item.arcs.length) ? ".large" : "";
    const contents = html(`div.items${style}`, opening, values, html("div.item", closing()));
    const list = html(isMarked ? "div.list.marked" : "div.list", contents);
    return html("div.typed-list", this.listType(tree), list);
  }

  list(tree) {
    if (!this.cell(tree)) return null;
    const [first, next] = this.cell(tree);
    const { items, rest } = this.spine(next);
    const end = !rest.tags.length && !rest.arcs.length && rest.heads.length === 1 && rest.heads[0];
    // Called after the items are drawn, so that tags are numbered from left to right.
    const closing = () => {
      if (end.name === this.lists.open_list) return sign(", …");
      return end !== this.nullType && [sign("."), this.value(rest)];
    };
    return this.angles(tree, [first, ...items], this.marked.has(rest), { closing });
  }

  /** `⟨! … !⟩` is for a list whose end has no other use and no constraint. */
  diffList(tree) {
    const [start, last] = this.pair(tree, this.lists.items, this.lists.last) ?? [];
    if (!start) return null;
    const { items, rest } = this.spine(start);
    const isBare = (end) =>
      end.tags.length === 1 &&
      !end.arcs.length &&
      end.heads.every((head) => head.name === this.lists.open_list);
    const [tag] = last.tags;
    if (![rest, last].every(isBare) || rest.tags[0] !== tag || this.uses.get(tag).length > 2)
      return null;
    const isMarked = this.marked.has(rest) || this.marked.has(last);
    return this.angles(tree, items, isMarked, { opening: sign("!"), closing: () => sign("!") });
  }

  bracket(tree) {
    const bracket = html("div.bracket");
    if (!tree.arcs.length) return bracket;
    const fold = html("button.fold", { type: "button", "aria-label": "Fold or unfold" });
    let rows;
    const show = (isOpen) => {
      if (isOpen && !rows) {
        rows = bracket.appendChild(
          html(
            "div.rows",
            tree.arcs.map((arc) => this.row(arc)),
          ),
        );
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
      path.push(sign("|"), linkTo(feature));
    }
    return [html("span.path", path), this.value(value)];
  }
}
