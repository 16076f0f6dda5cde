// The sheet that shows one entry: beside the page on a wide screen, and in its place on a narrow one.

const ENTRIES = {
  parameter: parameterEntry,
  language: languageEntry,
  pair: pairEntry,
  comparison: comparisonEntry,
  rule: ruleEntry,
  cluster: clusterEntry,
  family: groupEntry,
  area: groupEntry,
  group: groupEntry,
};
const sheet = byId("entry");
const narrow = matchMedia("(max-width: 62rem)");
const pageTitle = document.title;
/** What had the focus when the sheet opened. */
let opener = null;

function entryIsOpen() {
  return !byId("entry").hidden;
}

/** Make a change that reflows the page, and keep what the reader was looking at where it was. */
function steadily(change) {
  const inSight = opener?.isConnected && Math.abs(opener.getBoundingClientRect().top - innerHeight / 2) < innerHeight;
  const anchor =
    inSight && opener.closest("main") ? opener : document.elementFromPoint(innerWidth / 4, innerHeight / 3);
  const before = anchor?.getBoundingClientRect().top;
  change();
  if (scrollY && anchor?.closest("main")) scrollBy(0, anchor.getBoundingClientRect().top - before);
}

function showEntry() {
  const subject = !address.get("shut") && subjectIn();
  const wasInside = sheet.contains(document.activeElement);
  if (subject && !wasInside) opener = document.activeElement;
  if (sheet.hidden === Boolean(subject)) steadily(() => (sheet.hidden = !subject));
  if (!subject) {
    fill(sheet);
    document.title = pageTitle;
    if (wasInside && opener !== byId("search")) opener?.focus({ preventScroll: true });
    return;
  }
  const { kicker, title, body } = ENTRIES[subject.kind](subject);
  const heading = html("h2", { id: "entry-title" }, title);
  const tools = [
    button("Print", () => print(), { class: "link" }),
    button("×", () => open(null), { class: "close", "aria-label": "Close" }),
  ];
  const source = html("span", { class: "paper" }, ` in ${document.querySelector("h1").textContent}`);
  fill(sheet, html("div", { class: "top" }, html("p", { class: "kicker" }, kicker, source), tools), heading, body);
  sheet.scrollTop = 0;
  document.title = `${heading.innerText.replace(/\s+/g, " ")} · ${pageTitle}`;
  sheet.focus({ preventScroll: true });
}

address.watch([...SUBJECT_KEYS, "state", "shut"], showEntry);
address.watch(GRAPH_KEYS, () => sheet.querySelector(".neighbours")?.refresh());
addEventListener("keydown", (event) => event.key === "Escape" && !event.defaultPrevented && subjectIn() && open(null));
