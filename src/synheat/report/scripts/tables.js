// The columns of the listings: relations, rules, parameters and languages.

const numberColumn = (title, name, format = whole, more = {}) => ({
  title,
  kind: "number",
  down: format !== probability,
  value: (row) => row[name],
  show: (row) => row[name] != null && format(row[name]),
  ...more,
});
const textColumn = (title, name, kind = "sentence") => ({ title, kind, value: (row) => row[name] || null });
const parameterColumn = (title, of) => ({
  title,
  kind: "parameter",
  value: (row) => of(row).id,
  show: (row) => parameterLabel(of(row)),
});
const meter = (share) => html("span", { class: "meter", style: `--share: ${percent(share)}` }, decimal(share));
const parameterLink = (one) => linkTo(one, parameterLabel(one), { class: "plain" });

const pairTags = ({ found, third, about, parameters: both }) => [
  !found && tag("could be chance"),
  about === "applicability" && tag(about),
  third >= 0 && tag(`through ${parameters[third].id}`),
  HIDING["hide-known"].joins(...both) && tag("known"),
];

function hidingFilters() {
  const [ways, hidden] = [hidings(), hiddenNow()];
  const words = `without ${ways.map(({ what }) => what).join(" or ")}`;
  return ways.length ? [{ words, keeps: (row) => !hidden(row.parameters) }] : [];
}

const neverVaries = (one) => `${one.id} never varies in this table, so it is in no pair and no rule.`;

/** Why a parameter can be in a relation, or matter greatly, and be in no rule. */
function whyNoRule(one) {
  if (one.constant) return neverVaries(one);
  return (
    `No rule here mentions ${one.id}. A rule must hold in nearly every language, pass a test that allows for ` +
    "descent and for the many rules tried, and not follow from the rules listed. " +
    "To test one that you expected, use synheat rules --check."
  );
}

/** For a search that selects nothing: the rows that a switch holds back, or else what `otherwise` says. */
function heldBack(rows, noun, otherwise) {
  if (query.parameter?.constant) return neverVaries(query.parameter);
  const count = rows.filter((row) => query.selects(row)).length;
  return count ? `The switches above hold back ${counted(count, noun)}.` : query.parameter && otherwise?.();
}

function relationsListing() {
  const last = (pair) => Number(pair.about === "applicability");
  const sides = (pair) => {
    if (!pair.sentence || !pair.parameters.every((one) => one.cells)) return "";
    const having = grouped(languages, (language) => roleInPair(pair, language));
    return ["supports", "neither"].map((role) => whole(lineageCount(having.get(role) ?? []))).join(" / ");
  };
  const significant = { words: "with q ≤ 0.05", keeps: (pair) => pair.found };
  return new Listing(
    "relations",
    [...pairs].sort((x, y) => y.found - x.found || last(x) - last(y)),
    {
      noun: "pair",
      saved: data.pairs.saved,
      columns: [
        parameterColumn("First", (pair) => pair.parameters[0]),
        parameterColumn("Second", (pair) => pair.parameters[1]),
        { ...textColumn("Pattern", "sentence"), show: (pair) => [pair.sentence, pairTags(pair)] },
        numberColumn("Score", "score", meter),
        numberColumn("q", "q", probability),
        numberColumn(UNIT === "language" ? "Support" : capital(UNITS), "lineages", whole, { show: sides }),
        numberColumn("Languages", "overlap"),
      ],
      filters: () => [...(isOn("significant") ? [significant] : []), ...hidingFilters()],
      whyNone: () => heldBack(pairs, "pair"),
    },
  );
}

function rulesListing() {
  const wording = ({ words, sentence }) => [
    typeset(words),
    words !== sentence && html("span", { class: "description" }, sentence),
  ];
  const instead = (one) => [whyNoRule(one), " ", linkTo(one, `See the relations of ${one.id}.`)];
  return new Listing("rules", rules, {
    noun: "rule",
    saved: data.rules.saved,
    columns: [
      { ...textColumn("Rule", "sentence"), show: wording },
      numberColumn("Languages", "support"),
      UNIT !== "language" && numberColumn(capital(UNITS), "lineages"),
      numberColumn("Exceptions", "counterexamples", whole, { down: false }),
      numberColumn("q", "q", probability),
    ].filter(Boolean),
    filters: hidingFilters,
    whyNone: () => heldBack(rules, "rule", () => instead(query.parameter)),
  });
}

/** Those of the columns, by the name of a field, that some row has a value for. */
const filledIn = (rows, columns) =>
  Object.keys(columns)
    .filter((name) => rows.some((row) => (row[name] ?? "") !== ""))
    .map((name) => columns[name]);

function parametersListing() {
  const sources = (one) => `from ${one.sources.map((position) => parameters[position].id).join(", ")}`;
  const role = (one) => [
    one.role,
    one.role === "redundant" && one.sources.length > 0 && html("span", { class: "description" }, sources(one)),
  ];
  const redundantFirst = [...parameters].sort((a, b) => (b.role === "redundant") - (a.role === "redundant"));
  return new Listing("parameters", redundantFirst, {
    noun: "parameter",
    saved: data.parameters.saved,
    columns: filledIn(parameters, {
      id: parameterColumn("Parameter", (one) => one),
      role: { ...textColumn("Role", "role", "sentence narrow"), show: role },
      explained: numberColumn("Explained", "explained", percent),
      coverage: numberColumn("Filled in", "coverage", percent),
      accuracy: numberColumn("Predicted", "accuracy", percent),
      baseline: numberColumn("By guessing", "baseline", percent),
      weight: numberColumn("Weight", "weight", decimal, { down: false }),
    }),
  });
}

function languagesListing() {
  return new Listing(
    "languages",
    [...languages].sort((a, b) => alphabet.compare(a.name, b.name)),
    {
      noun: "language",
      saved: data.languages.saved,
      columns: filledIn(languages, {
        name: { ...textColumn("Language", "name"), show: ({ name }) => html("bdi", { class: "id" }, name) },
        family: { ...textColumn("Family", "family", "text"), show: ({ path }) => path.slice(0, 3).join(" › ") },
        area: textColumn("Area", "area", "text"),
        coverage: numberColumn("Filled in", "coverage", percent),
      }),
    },
  );
}
