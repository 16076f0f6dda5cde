// Classes of languages, such as a parameter's states or a rule's supporters and exceptions: on the world, by area,
// by family and by name. A class has a `name`, a `colour` and its `members`.

const languageLink = (language) => linkTo(language, html("bdi", {}, language.name), { class: "language" });
const byNames = (some) => [...some].sort((a, b) => alphabet.compare(a.name, b.name));
const largestFirst = (sets) => [...sets].sort(([x, xs], [y, ys]) => ys.length - xs.length || alphabet.compare(x, y));

/** Every one of these languages by name, under its lineage, the largest lineage first. */
function languageList(some) {
  const lines = largestFirst(grouped(some, lineageOf)).map(([lineage, members]) => {
    const alone = members.length === 1 && members[0].name === lineage;
    return html("li", {}, !alone && [html("b", {}, lineage), " "], separated(byNames(members).map(languageLink), ", "));
  });
  return html("ul", { class: "languages" }, lines);
}

/** A folding list of a class's languages. */
function namedLanguages({ name, colour, members, kind = "", open = false }) {
  const summary = [
    colour && swatch(colour),
    html("b", {}, name),
    " ",
    html("span", { class: "description" }, spread(members)),
  ];
  return folding(summary, () => languageList(members), { kind, open });
}

/** The classes on the world map. The rarest lies on top, and choosing a key shows that class alone. */
function classMap(classes) {
  const points = [...classes]
    .sort((a, b) => (b.colour === GREY) - (a.colour === GREY) || b.members.length - a.members.length)
    .flatMap((one) =>
      dotsFor(one.members, data.world.places, () => one.colour).map((dot) => ({ ...dot, note: one.name })),
    );
  if (!points.length) return null;
  const chart = new WorldMap(html("div"), points);
  const keys = classes.map(({ name, colour, members }) => {
    const choose = ({ currentTarget }) => {
      const pressed = currentTarget.getAttribute("aria-pressed") !== "true";
      for (const key of keys) key.setAttribute("aria-pressed", String(pressed && key === currentTarget));
      chart.markLanguages([], pressed ? members : []);
    };
    return button([swatch(colour), name], choose, { class: "key", "aria-pressed": "false" });
  });
  const lacking = classes.reduce((sum, { members }) => sum + members.length, 0) - points.length;
  return [
    chart.frame,
    classes.length > 1 &&
      html(
        "ul",
        { class: "legend" },
        keys.map((key) => html("li", {}, key)),
      ),
    lacking > 0 && hint(`Not on the map, for want of coordinates: ${counted(lacking, "language")}.`),
  ];
}

/** A row for each area or lineage, with its number of languages in each class. */
function countsBy(title, classes, nameOf, find) {
  const classOf = new Map(classes.flatMap((one) => one.members.map((language) => [language, one])));
  const sets = largestFirst(grouped(classOf.keys(), nameOf));
  if (!sets.some(([name]) => name)) return null;
  const line = ([name, members]) => {
    const split = grouped(members, (language) => classOf.get(language));
    const counts = classes.map((one) => split.get(one)?.length ?? 0);
    const bars = classes.map(({ colour }, k) => html("i", { style: `flex: ${counts[k]}; background: ${colour}` }));
    const label = find(name) ? linkTo(find(name), name, { class: "plain" }) : name || "not given";
    return html(
      "tr",
      {},
      html("th", { scope: "row" }, label),
      html("td", {}, html("span", { class: "shares" }, bars)),
      counts.map((count) => html("td", { class: !count && "none" }, whole(count))),
    );
  };
  const roomy = classes.length <= 4 && classes.every(({ name }) => name.length <= 18);
  const heading = ({ name, colour }) =>
    html("th", { scope: "col", title: name }, swatch(colour), html("span", { class: !roomy && "unseen" }, name));
  const head = html("thead", {}, html("tr", {}, html("th", { colspan: 2 }, title), classes.map(heading)));
  const [body, more] = [firstFew(html("tbody"), sets, line)].flat();
  return [html("div", { class: "scrolls" }, html("table", { class: "counts" }, head, body)), more];
}

const BY_UNIT = { lineage: "By family", branch: "By branch", "inferred group": "By inferred group" };

function distribution(all) {
  const classes = all.filter(({ members }) => members.length);
  return [
    data.world && classMap(classes),
    html("div", { class: "classes" }, classes.map(namedLanguages)),
    countsBy(
      "By area",
      classes,
      (language) => language.area,
      (name) => groups.area.get(name),
    ),
    UNIT in BY_UNIT && countsBy(BY_UNIT[UNIT], classes, lineageOf, groupNamed),
  ];
}
