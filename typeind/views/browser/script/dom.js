// Elements. Data only ever becomes text nodes and attribute values, never markup.

const byId = (id) => document.getElementById(id);
const present = (children) => children.flat(Infinity).filter((child) => child);

function fill(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value);
  }
  for (const child of present(children)) element.append(child);
  return element;
}

/** `html("a.type.big", {href}, ...children)`; the attributes may be left out. */
function html(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  if (classes.length) element.className = classes.join(" ");
  return fill(element, rest[0]?.constructor === Object ? rest.shift() : {}, rest);
}

function svg(tag, attributes, ...children) {
  return fill(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const NUMBERS = new Intl.NumberFormat("en");
const number = (count) => NUMBERS.format(count);
const counted = (count, one, many = `${one}s`) => `${number(count)} ${count === 1 ? one : many}`;
const entryCount = (count) => counted(count, "entry", "entries");
const badge = (count) => html("span.count", number(count));
const note = (...text) => html("p.note", text);
const notice = (text) => html("p.notice", { role: "status" }, text);
const button = (text, onclick) => html("button", { type: "button", onclick }, text);
const markCurrent = (link, isCurrent) => fill(link, { "aria-current": isCurrent && "page" }, []);

const focusWithin = (element) => element.querySelector("a, button")?.focus({ preventScroll: true });

/** A path that may break after its dots. */
const breakable = (path) => path.split(/(?<=\.)/).map((step) => [step, html("wbr")]);

function card(title, body, ...tools) {
  const head = html("div.card-head", html("h2", title), html("div.tools", tools));
  return html("section.card", head, body);
}

function heading(kind, name, ...facts) {
  const line = facts.filter((fact) => fact).map((fact) => html("span", fact));
  return html("div.heading", html("p.kind", kind), html("h1", name), html("p.facts", line));
}

/** Puts the first few items into `list`, and more at each press of a button. */
function paged(list, items, show, few) {
  let shown = 0;
  const onclick = () => {
    const last = list.lastChild;
    extend(few * 5);
    if (more.hidden) focusWithin(last.nextSibling);
  };
  const more = html("button.more", { type: "button", onclick });
  function extend(wanted) {
    // The button would take as much room as the last items.
    const count = items.length - shown <= wanted + 2 ? items.length : wanted;
    list.append(...items.slice(shown, shown + count).map(show));
    shown += count;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
    more.hidden = shown >= items.length;
  }
  extend(few);
  return html("div", list, more);
}

function append(lists, key, item) {
  if (lists.has(key)) lists.get(key).push(item);
  else lists.set(key, [item]);
}
