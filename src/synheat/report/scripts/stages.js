// The further stages of report/stages.py as listings, and then all the listings of the page.

const FORMATS = { whole, decimal, percent, probability };

/** A number with its interval, in figures and as a bar. All rows share a scale, on which a tick marks 0. */
function intervalColumn(column, rows, [low, high], format) {
  const ends = rows.flatMap((row) => [row[low], row[high]]).filter((end) => end != null);
  const [from, to] = format === percent ? [0, 1] : [Math.min(0, ...ends), Math.max(0, ...ends)];
  const show = (row) => {
    const places = { low: row[low], high: row[high], at: column.value(row), zero: 0 };
    if (Object.values(places).includes(null)) return column.show(row);
    const style = Object.entries(places).map(([name, at]) => `--${name}: ${(100 * (at - from)) / (to - from || 1)}%`);
    const bar = html("span", { class: "interval", style: style.join("; ") });
    return [column.show(row), " ", html("small", {}, `(${format(row[low])} to ${format(row[high])})`), bar];
  };
  return { ...column, kind: "number wide", show };
}

function stageColumn([name, title, kind, interval], rows) {
  const subject = (row) => (kind === "language" ? languageById : parameterById).get(row[name]);
  if (kind === "parameter") return { ...parameterColumn(title, subject), subject };
  if (kind === "language") {
    const show = (row) => languageLabel(subject(row));
    return { title, kind: "parameter", subject, value: (row) => subject(row).name, show };
  }
  if (kind in FORMATS) {
    const column = numberColumn(title, name, FORMATS[kind]);
    return interval ? intervalColumn(column, rows, interval, FORMATS[kind]) : column;
  }
  const short = rows.every((row) => String(row[name] ?? "").length <= 24);
  return { ...textColumn(title, name, short ? "text narrow" : "sentence"), detail: kind === "detail" };
}

/** A further stage's rows, each with the parameters and languages that it names, and its columns. */
const stages = data.stages.map((stage) => {
  const rows = records(stage.saved, stage.id);
  const of = (kind, row) => stage.shown.filter((one) => one[2] === kind).map(([name]) => row[name]);
  for (const row of rows) {
    row.parameters = of("parameter", row).map((id) => parameterById.get(id));
    row.languages = of("language", row).map((id) => languageById.get(id));
    row.subject = row.languages[0] ?? (row.parameters[1] ? pairOf(...row.parameters) : row.parameters[0]);
    row.texts = [...of("text", row), ...row.languages.flatMap(SEARCHED.language)];
  }
  const everyColumn = stage.shown.map((shown) => stageColumn(shown, rows));
  return { ...stage, rows, everyColumn, columns: everyColumn.filter(({ detail }) => !detail) };
});

const listings = [
  pairs.length > 0 && relationsListing(),
  rules.length > 0 && rulesListing(),
  ...stages.map((stage) => new Listing(stage.id, stage.rows, stage)),
  parametersListing(),
  languagesListing(),
].filter(Boolean);
