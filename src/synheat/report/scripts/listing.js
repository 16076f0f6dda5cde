// A table of the rows that the search selects. It sorts, pages, prints and downloads, and a row opens its entry.

const ROWS_A_PAGE = 10;
/** As `guard` in io/tidy.py: text that a spreadsheet would take for a formula. */
const FORMULA = /^'*(?:[\t\r]|\s*[=@]|\s*[+-].)/s;

function csvField(value) {
  if (typeof value !== "string") return String(value ?? "");
  const text = FORMULA.test(value) ? `'${value}` : value;
  return /[",\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

class Listing {
  /**
   * A column has a `title`, a `value` to sort by, and optionally `show`, a CSS `kind`, and `down` to sort the largest
   * first. `saved` are the columns of the download. `filters` gives the tests that apply now besides the search,
   * each with words for it, and `whyNone` explains a search that selects nothing.
   */
  constructor(name, rows, { noun, columns, saved, filters = () => [], whyNone = () => null }) {
    const root = document.querySelector(`[data-listing=${name}]`);
    Object.assign(this, { name, root, rows, noun, columns, saved, filters, whyNone });
    const heading = ({ title, kind }, k) => {
      const sorter = html("button", { type: "button", onclick: () => this.sortBy(k) }, title);
      // A browser does not repeat a button at the top of each printed page.
      return html("th", { scope: "col", class: kind }, sorter, html("span", { class: "paper" }, title));
    };
    this.headings = columns.map(heading);
    this.selection = html("td", { colspan: columns.length });
    this.body = html("tbody");
    const widths = html(
      "colgroup",
      {},
      columns.map(({ kind }) => html("col", { class: kind })),
    );
    const head = html(
      "thead",
      {},
      html("tr", { class: "selection" }, this.selection),
      html("tr", { class: "titles" }, this.headings),
    );
    root.querySelector("table").append(widths, head, this.body);
    [this.previous, this.next] = root.querySelectorAll(".pager button");
    this.previous.addEventListener("click", () => this.turn(-1));
    this.next.addEventListener("click", () => this.turn(1));
    root.querySelector(".download").addEventListener("click", () => this.download());
    addEventListener("beforeprint", () => root.checkVisibility() && !entryIsOpen() && this.show(0, Infinity));
    addEventListener("afterprint", () => this.showPage());
    [this.sortKey, this.pageKey] = [`sort-${name}`, `page-${name}`];
    address.watch(["q", this.sortKey, "significant", ...Object.keys(HIDING)], () => this.select());
    address.watch([this.pageKey], () => this.showPage());
    address.watch(SUBJECT_KEYS, () => this.markOpen());
  }

  /** The address names the column, with a minus before it for the largest first. */
  get order() {
    const held = address.get(this.sortKey) ?? "";
    const k = this.columns.findIndex(({ title }) => title.toLowerCase() === held.replace(/^-/, ""));
    return { k, descending: held.startsWith("-") };
  }

  sortBy(k) {
    const { title, down } = this.columns[k];
    const descending = this.order.k === k ? !this.order.descending : down;
    const at = this.root.closest("section").id;
    address.set({ at, [this.pageKey]: null, [this.sortKey]: (descending ? "-" : "") + title.toLowerCase() });
  }

  select() {
    const filters = this.filters();
    this.kept = this.rows.filter((row) => filters.every(({ keeps }) => keeps(row)) && query.selects(row));
    const { k, descending } = this.order;
    for (const heading of this.headings) heading.removeAttribute("aria-sort");
    if (k >= 0) {
      this.headings[k].setAttribute("aria-sort", descending ? "descending" : "ascending");
      const compare = (x, y) => {
        if (x == null || y == null) return (x == null) - (y == null);
        return (descending ? -1 : 1) * (typeof x === "string" ? alphabet.compare(x, y) : x - y);
      };
      const { value } = this.columns[k];
      this.kept.sort((a, b) => compare(value(a), value(b)) || a.index - b.index);
    }
    const against =
      query.ofLanguage && ["pair", "rule"].includes(this.noun) && `, or that ${query.language.name} goes against`;
    const clear = button("Clear the search", () => search(""), { class: "link screen" });
    const how = [
      query.text && ["that match ", html("b", {}, `“${query.text}”`), against],
      ...filters.map(({ words }) => words),
      k >= 0 && `sorted by ${this.columns[k].title.toLowerCase()}`,
    ].filter(Boolean);
    fill(this.selection, counted(this.kept.length, this.noun), " ", separated(how, ", "), query.text && [" ", clear]);
    this.showPage();
  }

  get page() {
    const last = Math.ceil(this.kept.length / ROWS_A_PAGE) - 1;
    return clamp((Number.parseInt(address.get(this.pageKey)) || 1) - 1, 0, last);
  }

  /** Turn the page, and go to the first of the new rows. */
  turn(by) {
    const page = this.page + by;
    address.set({ at: this.root.closest("section").id, [this.pageKey]: page ? page + 1 : null });
    const table = this.body.parentNode;
    if (table.getBoundingClientRect().top < byId("bar").offsetHeight) {
      table.scrollIntoView();
      this.body.querySelector("a")?.focus({ preventScroll: true });
    }
  }

  showPage() {
    this.show(this.page * ROWS_A_PAGE, ROWS_A_PAGE);
  }

  show(first, count) {
    this.shown = this.kept.slice(first, first + count);
    const none = () => [`No ${this.noun} matches. `, query.text && this.whyNone()];
    const empty =
      !this.shown.length && html("tr", { class: "empty" }, html("td", { colspan: this.columns.length }, none()));
    fill(
      this.body,
      this.shown.map((row) => this.line(row)),
      empty,
    );
    this.previous.disabled = first === 0;
    this.next.disabled = first + this.shown.length >= this.kept.length;
    this.previous.parentNode.hidden = this.previous.disabled && this.next.disabled;
    this.root.querySelector("output").textContent =
      `${whole(first + 1)}–${whole(first + this.shown.length)} of ${counted(this.kept.length, this.noun)}`;
    this.markOpen();
  }

  markOpen() {
    const subject = subjectIn();
    this.shown.forEach((row, k) => this.body.rows[k].classList.toggle("open", (row.subject ?? row) === subject));
  }

  /** The first cell is the link to the row's entry, and the rest of the row does as it does. */
  line(row) {
    const subject = row.subject ?? row;
    const cells = this.columns.map(({ title, kind, value, show = value }, k) =>
      html("td", { class: kind, "data-title": title }, k ? show(row) : linkTo(subject, show(row), { class: "plain" })),
    );
    const selecting = () => !getSelection().isCollapsed && line.contains(getSelection().anchorNode);
    const onclick = ({ target }) => target.closest("a") || selecting() || line.querySelector("a").click();
    const line = html("tr", { class: "row", onclick }, cells);
    return line;
  }

  download() {
    const columns = Object.values(this.saved);
    const lines = [Object.keys(this.saved), ...this.kept.map(({ index }) => columns.map((column) => column[index]))];
    const text = lines.map((fields) => `${fields.map(csvField).join(",")}\n`).join("");
    const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
    html("a", { href, download: `${this.name}.csv` }).click();
  }
}
