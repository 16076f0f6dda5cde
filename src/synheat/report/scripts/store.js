// The stored results, and look-ups in them. Whatever has an entry has a `kind`, which `KINDS` lists.

function unpacked(id) {
  const text = atob(byId(id).textContent);
  const bytes = new Uint8Array(text.length);
  for (let k = 0; k < text.length; k++) bytes[k] = text.charCodeAt(k);
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).json();
}

/** Named columns as a list of records, each with its position. The page's own columns go before `saved` ones. */
function records({ saved, ...own }, kind) {
  const columns = Object.entries({ ...saved, ...own });
  return (columns[0]?.[1] ?? []).map((_, index) => {
    const record = { index, kind };
    for (const [name, column] of columns) record[name] = column[index];
    return record;
  });
}

const data = await unpacked("data");
const parameters = records(data.parameters, "parameter");
const languages = records(data.languages, "language");
const pairs = records(data.pairs, "pair");
const rules = records(data.rules, "rule");
const clusters = records({ name: data.clusters }, "cluster");
for (const pair of pairs) pair.parameters = [parameters[pair.a], parameters[pair.b]];
for (const rule of rules) rule.parameters = rule.literals.map(([position]) => parameters[position]);
for (const one of clusters) one.parameters = parameters.filter(({ cluster }) => cluster === one.index + 1);
for (const one of parameters) one.parameters = [one];
const parameterById = new Map(parameters.map((one) => [one.id, one]));
const languageById = new Map(languages.map((one) => [one.id, one]));

const UNDEFINED = -2;
const UNKNOWN = -1;
const cell = (parameter, language) =>
  parameter.cells ? parameter.cells.charCodeAt(language.index) - data.cellZero : UNKNOWN;
const stateName = (parameter, code) => parameter.states[code - UNDEFINED];
const isSigned = (parameter) => stateName(parameter, 1) === "+";

const pairKey = (a, b) => Math.min(a.index, b.index) * parameters.length + Math.max(a.index, b.index);
const pairsByKey = new Map(pairs.map((pair) => [pairKey(...pair.parameters), pair]));
/** Any two parameters have an entry, whether or not the page holds their test. */
const pairOf = (a, b) => pairsByKey.get(pairKey(a, b)) ?? { kind: "pair", parameters: [a, b], untested: true };

/** The languages that are not unknown in a parameter, by state: plus before minus, and undefined last. */
function byState(parameter, among = languages) {
  const groups = grouped(among, (language) => cell(parameter, language));
  groups.delete(UNKNOWN);
  const rank = (code) => (code === UNDEFINED ? 1000 : isSigned(parameter) ? -code : code);
  return new Map([...groups].sort(([x], [y]) => rank(x) - rank(y)));
}

const [UNIT, UNITS] = data.unit;
const INFERRED = UNIT === "inferred group";
const lineageOf = (language) => data.lineages[language.lineage];
const lineageCount = (some) => new Set(some.map((language) => language.lineage)).size;
const spread = (some) =>
  counted(some.length, "language") + (UNIT === "language" ? "" : ` in ${counted(lineageCount(some), UNIT, UNITS)}`);

/** Named sets of languages, by kind and then by name. A family's branches count as families. */
const groups = { family: new Map(), area: new Map(), group: new Map() };
for (const language of languages) {
  language.path = [language.family, ...language.branches].filter(Boolean);
  const names = { family: new Set(language.path), area: [language.area], group: [INFERRED && lineageOf(language)] };
  for (const [kind, known] of Object.entries(groups))
    for (const name of names[kind]) {
      if (name && !known.has(name)) known.set(name, { kind, name, languages: [] });
      known.get(name)?.languages.push(language);
    }
}
for (const [name, one] of groups.group)
  if (one.languages.length < 2 || groups.family.has(name)) groups.group.delete(name);

/** For each kind of entry: the words that stand for one in the address, and the way back. */
const byNumber = (all) => ({ keys: (one) => [one.index + 1], find: (number) => all[number - 1] });
const byName = (known) => ({ keys: (one) => [one.name], find: (name) => known.get(name) });
const ofTwo = (known, field, make) => ({
  keys: (one) => one[field].map(({ id }) => id),
  find: (a, b) => a !== b && known.has(a) && known.has(b) && make(known.get(a), known.get(b)),
});
const comparisonOf = (a, b) => ({ kind: "comparison", languages: [a, b] });
const KINDS = {
  parameter: { keys: (one) => [one.id], find: (id) => parameterById.get(id) },
  language: { keys: (one) => [one.id], find: (id) => languageById.get(id) },
  pair: ofTwo(parameterById, "parameters", pairOf),
  comparison: ofTwo(languageById, "languages", comparisonOf),
  rule: byNumber(rules),
  cluster: byNumber(clusters),
  family: byName(groups.family),
  area: byName(groups.area),
  group: byName(groups.group),
};
const languagesOf = (subject) => (subject?.kind === "language" ? [subject] : (subject?.languages ?? []));
