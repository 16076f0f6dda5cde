// What the one search selects: the same test for the tables, the pictures, the downloads and the printout.

/** Lower case, without accents or quotation marks, and with any dash a hyphen: "guebie" finds "Guébie". */
const folded = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\p{M}“”‘’"']/gu, "")
    .replace(/[−–‐]/g, "-")
    .replace(/\s+/g, " ")
    .toLowerCase();

const namedStates = (parameter) => (isSigned(parameter) ? [] : parameter.states.slice(-UNDEFINED));
const SEARCHED = {
  parameter: (one) => [one.id, one.description, one.domain, one.role, ...namedStates(one)],
  language: (one) => [one.id, one.name, one.area, ...one.path, INFERRED && lineageOf(one)],
  pair: (one) => [one.sentence, one.about === "applicability" && one.about],
  rule: (one) => [one.sentence, one.words],
};
const searched = (one) => (one.searched ??= folded((one.texts ?? SEARCHED[one.kind](one)).filter(Boolean).join(" ; ")));
for (const one of parameters) one.called = folded(`${one.id} ; ${one.description}`);

/** A pattern for a word or a phrase. A short Latin one must start a word, or "ov" would find "over" and "move". */
function patternFor(words, { entire = false } = {}) {
  const escaped = words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
  const start = entire || /^[a-z0-9]{1,3}$/.test(words) ? "(?:^|[^a-z0-9])" : "";
  return new RegExp(start + escaped + (entire ? "(?![a-z0-9])" : ""));
}

class Query {
  constructor(text) {
    this.text = text.trim();
    this.folded = folded(this.text);
    const same = (name) => folded(name) === this.folded;
    const exact = (known, all) => this.text && (known.get(this.text) ?? all.find(({ id }) => same(id)));
    // An ID as typed wins, then an ID in any case, and then a language's whole name.
    this.parameter = languageById.has(this.text) ? parameterById.get(this.text) : exact(parameterById, parameters);
    this.language = exact(languageById, languages) || (this.text && languages.find(({ name }) => same(name)));
    this.ids = this.parameter ? [this.parameter] : [];
    this.words = [];
    this.patterns = [];
    if (this.parameter) return;
    const typed = this.text.split(/\s+/).filter(Boolean);
    this.ids = typed.map((word) => parameterById.get(word)).filter(Boolean);
    this.words = typed.filter((word) => !parameterById.has(word)).map(folded);
    // "ACL is -" is a statement, and not three words.
    const subject = this.folded.split(" is ")[0];
    const stated = subject !== this.folded && parameters.find(({ id }) => folded(id) === subject);
    if (stated) this.statement = patternFor(this.folded, { entire: true });
    if (stated) this.ids = [stated];
    else this.patterns = this.words.map((word) => patternFor(word));
  }

  /** Whether folded text holds every word that was typed. */
  finds(text) {
    this.everyWord ??= this.folded.split(" ").map((word) => patternFor(word));
    return this.everyWord.every((pattern) => pattern.test(text));
  }

  selects(row) {
    if (!this.text) return true;
    if (row.kind === "language")
      return this.language && folded(this.language.id) === this.folded
        ? row === this.language
        : !this.parameter && this.finds(searched(row));
    if (row.kind === "parameter") return this.ids.includes(row) || (!this.ids.length && this.finds(searched(row)));
    if (this.ofLanguage && (row.languages?.includes(this.language) ?? goesAgainst(this.language, row))) return true;
    if (!this.ids.every((one) => row.parameters.includes(one))) return false;
    if (this.statement) return this.statement.test(searched(row).replace(/ (nearly )?always /g, " "));
    return this.patterns.every(
      (pattern) => row.parameters.some((one) => pattern.test(one.called)) || pattern.test(searched(row)),
    );
  }

  /** Whether a language is sought, which selects the pairs and rules that it goes against. */
  get ofLanguage() {
    return Boolean(this.language) && !this.parameter;
  }
}

let query;
address.watch(["q"], () => (query = new Query(address.get("q") ?? "")));
