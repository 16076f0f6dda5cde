// The parts that several kinds of entry share.

const NO_ROOM = "The page has no room for these cells.";
const SHUFFLE_VERDICTS = [
  "",
  " Shuffled values rarely match that.",
  " Chance explains it: shuffled values often match that.",
];

const links = (subjects, label, few) =>
  firstFew(
    html("ul", { class: "choices" }),
    subjects,
    (one) => html("li", {}, linkTo(one.subject ?? one, label(one))),
    few,
  );
const part = (title, ...content) => html("div", { class: "part" }, html("h3", {}, title), content);
const showIn = (section, words) => html("a", { href: `#${section}`, class: "screen" }, words);
const sentenceOf = (pattern) => html("span", {}, typeset(pattern.words));
const ruleLinks = (some) =>
  links(some, (rule) => [sentenceOf(rule), html("small", {}, counted(rule.support, "language"))], 4);

function copyButton(source) {
  const copy = async () => {
    getSelection().selectAllChildren(source);
    const copied = await navigator.clipboard?.writeText(source.textContent).then(
      () => true,
      () => false,
    );
    made.textContent = copied ? "Copied" : "Selected: now copy";
  };
  const made = button("Copy", copy, { "aria-live": "polite", class: "button copy" });
  return made;
}

/** The rows of the further stages that name all of these parameters or languages, less the columns that do so. */
function stageRows(...subjects) {
  return stages.map(({ id, rows, everyColumn }) => {
    const own = rows.filter((row) => subjects.every((one) => [...row.parameters, ...row.languages].includes(one)));
    const value = (row, { title, kind, subject, value, show = value }) => {
      if (subjects.includes(subject?.(row))) return null;
      const shown = subject ? linkTo(subject(row), show(row), { class: "plain" }) : show(row);
      return shown && html("div", { class: kind }, html("dt", {}, title), html("dd", {}, shown));
    };
    const line = (row) => html("li", {}, facts(everyColumn.map((column) => value(row, column))));
    const title = [capital(id), " ", showIn(id, "What this means")];
    return own.length > 0 && part(title, firstFew(html("ul", { class: "stage" }), own, line, 3));
  });
}

/** How far apart two parameters or two languages are in each graph that holds an edge between them. */
function distancesBetween(first, second) {
  const said = views.map(({ edges, stored }) => {
    const edge = edges.find(({ ends }) => ends.includes(first) && ends.includes(second));
    const states = edge && [edge.from, edge.to].some(({ name, subject }) => name !== subject.id);
    const between = states ? ` between ‘${edge.from.title}’ and ‘${edge.to.title}’` : "";
    return edge && `${stored.title}${between} is ${brief(edge.distance)}.${SHUFFLE_VERDICTS[edge.chance]}`;
  });
  return hint(said.filter(Boolean).join(" "));
}

/** The neighbours in each graph that is shown. This alone is made again when a slider moves. */
function neighbours(subject) {
  const inView = (view) => {
    const edges = view.edgesAt(subject);
    const label = (edge) => {
      const [own, other] = edge.from.subject === subject ? [edge.from, edge.to] : [edge.to, edge.from];
      return [
        html("i", { class: `stroke ${edge.colour}${edge.weak ? " weak" : ""}` }),
        html("span", {}, nodeLabel(other), own.name !== subject.id && html("small", {}, ` to ${own.title}`)),
        html("small", {}, brief(edge.distance)),
      ];
    };
    const at = view.epsilon === null ? "" : ` at epsilon ${view.epsilon}`;
    const title = `Under t${view.stored.title.slice(1)}${at}: joined to ${edges.length ? whole(edges.length) : "none"}`;
    return [html("h4", {}, title), links(edges, label, 4)];
  };
  const box = html("div", { class: "neighbours" });
  box.refresh = () => fill(box, views.filter(({ root }) => !root.hidden).map(inView));
  return part(["In the graph ", showIn("graph", "Show")], box.refresh());
}

function pairLinks(some, from) {
  const label = (pair) => [
    html(
      "span",
      {},
      from ? parameterLabel(pair.parameters.find((one) => one !== from)) : sentenceOf(pair),
      from ? html("span", { class: "line" }, pair.sentence, pairTags(pair)) : pairTags(pair),
    ),
    html("small", {}, decimal(pair.score)),
  ];
  return links(some, label, 6);
}
