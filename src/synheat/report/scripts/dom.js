// Building elements and formatting numbers. Text only ever enters the page as text nodes, never as markup.

function html(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") element.addEventListener(name.slice(2), value);
    else if (value !== false && value != null) element.setAttribute(name, value === true ? "" : value);
  }
  return fill(element, ...children);
}

/** Replace an element's children. Lists are flattened, and anything false or null is left out. */
function fill(element, ...children) {
  const fragment = document.createDocumentFragment();
  for (const child of children.flat(Infinity)) if (child || child === 0) fragment.append(child);
  element.replaceChildren(fragment);
  return element;
}

const byId = (id) => document.getElementById(id);
const hint = (...text) => html("p", { class: "hint" }, text);
const tag = (text) => [" ", html("span", { class: "tag" }, text)];
const button = (label, onclick, attributes = {}) =>
  html("button", { type: "button", class: "button", onclick, ...attributes }, label);
const fact = (name, value) => html("div", {}, html("dt", {}, name), html("dd", {}, value));
const facts = (...all) => html("dl", { class: "facts" }, all);
const swatch = (colour) => html("i", { class: "dot", style: `--colour: ${colour}` });

/** A box that folds. Its content is built when it is first opened. */
function folding(summary, content, { open = false, kind = "" } = {}) {
  const build = () => box.childElementCount === 1 && box.append(html("div", {}, content()));
  const box = html("details", { class: kind, open, ontoggle: build }, html("summary", {}, summary));
  if (open) build();
  return box;
}

/** Fill `parent` with the first few items, and a button for the rest. Printing presses it. */
function firstFew(parent, items, show, few = 8) {
  if (items.length <= few + 2) return fill(parent, items.map(show));
  const more = button(`Show all ${whole(items.length)}`, () => {
    parent.append(...items.slice(few).map(show));
    more.remove();
  });
  more.classList.add("more");
  return [fill(parent, items.slice(0, few).map(show)), more];
}

/** Sentences set as the findings are, with the table's own words in italics. */
const typeset = (text) => text.split(/(“[^”]*”|‘[^’]*’)/).map((part, k) => (k % 2 ? html("i", {}, part) : part));

const wholeNumbers = new Intl.NumberFormat("en");
const alphabet = new Intl.Collator("en", { numeric: true });
const whole = (number) => wholeNumbers.format(number);
const counted = (count, noun, plural = `${noun}s`) => `${whole(count)} ${count === 1 ? noun : plural}`;
const brief = (number) => String(Number(number.toFixed(3)));
const decimal = (number) => number?.toFixed(2).replace("-", "−");
const percent = (share) => (share == null ? "" : `${Math.round(100 * share)}%`.replace("-", "−"));
const separated = (items, between) => items.map((item, k) => [k > 0 && between, item]);
const capital = (text) => text[0].toUpperCase() + text.slice(1);
const clamp = (value, low, high) => Math.max(low, Math.min(high, value));

function probability(value) {
  if (value == null) return "";
  if (value >= 0.001) return value.toFixed(value < 0.1 ? 3 : 2);
  const [digits, power] = value.toExponential(0).split("e-");
  return power ? [`${digits}×10`, html("sup", {}, `−${power}`)] : "0";
}

function least(items, measure, limit = Infinity) {
  let best = null;
  for (const item of items) {
    const value = measure(item);
    if (value < limit) [best, limit] = [item, value];
  }
  return best;
}

function grouped(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (groups.has(key)) groups.get(key).push(item);
    else groups.set(key, [item]);
  }
  return groups;
}
