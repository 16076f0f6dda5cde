// A pair's contingency table. The cell that its sentence is about comes first, and then its exceptions, so that no
// window can hide them.

/** The languages known in both parameters, as rows of cells. The one with more states runs down the side. */
function crossed(pair) {
  const turned = pair.parameters[1].states.length > pair.parameters[0].states.length;
  const [a, b] = turned ? [...pair.parameters].reverse() : pair.parameters;
  const both = languages.filter((language) => cell(a, language) !== UNKNOWN && cell(b, language) !== UNKNOWN);
  const roleOf = (x, y) => (turned ? role(pair, y, x) : role(pair, x, y));
  const [down, across] = [byState(a, both), [...byState(b, both).keys()]];
  const leading = (codes, others, leads) => {
    const rank = (code) => {
      const roles = others.map((other) => leads(code, other));
      return roles.includes("supports") ? 0 : roles.includes("excepts") && codes.length > 3 ? 1 : 2;
    };
    return codes.sort((x, y) => rank(x) - rank(y));
  };
  const held = new Set(both.map((language) => `${cell(a, language)} ${cell(b, language)}`));
  const heldRole = (x, y) => held.has(`${x} ${y}`) && roleOf(x, y);
  const columns = leading(across, [...down.keys()], (y, x) => heldRole(x, y));
  const rows = leading([...down.keys()], across, heldRole).map((x) => {
    const split = byState(b, down.get(x));
    const name = (y) => `${a.id} ${stateName(a, x)}, ${b.id} ${stateName(b, y)}`;
    return columns.map((y) => ({ x, y, name: name(y), role: roleOf(x, y), members: split.get(y) ?? [] }));
  });
  return { a, b, rows };
}

function contingency({ a, b, rows }) {
  const names = rows[0].map(({ y }) => stateName(b, y));
  const chosen = html("div", { "aria-live": "polite" });
  const count = ({ name, role, members }) => {
    const show = () => fill(chosen, namedLanguages({ name, members, kind: "chosen", open: true }));
    const label = { class: null, "aria-label": `${name}: ${counted(members.length, "language")}` };
    return members.length
      ? html("td", { class: role }, button(whole(members.length), show, label))
      : html("td", { class: "none" }, "0");
  };
  const head = html(
    "thead",
    {},
    html(
      "tr",
      {},
      html("th", { rowspan: 2, class: "id corner" }, a.id),
      html("th", { colspan: names.length, scope: "colgroup", class: "id" }, b.id),
    ),
    html(
      "tr",
      {},
      names.map((name) => html("th", { scope: "col" }, html("span", {}, name))),
    ),
  );
  const body = rows.map((row) => html("tr", {}, html("th", { scope: "row" }, stateName(a, row[0].x)), row.map(count)));
  // Many long headings fit only on their sides.
  const upright = names.length > 5 && names.some((name) => name.length > 6);
  const table = html("table", { class: `contingency${upright ? " upright" : ""}` }, head, html("tbody", {}, body));
  return [
    html("div", { class: "scrolls", tabindex: 0 }, table),
    html("p", { class: "hint screen" }, "Numbers of languages. Choose one to name them."),
    chosen,
  ];
}
