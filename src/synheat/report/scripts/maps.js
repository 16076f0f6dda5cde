// Languages as dots: on the world, and on the map that their states give.

/** Okabe and Ito's colours and then Tol's, which colour-blind readers can tell apart. */
const HUES = ["#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#332288", "#999933", "#882255"];
const hue = (k) => HUES[k] ?? `hsl(${(k * 137.5) % 360} 45% ${k % 2 ? 35 : 60}%)`;

/** The largest families, or where those are not known the largest inferred groups, each with its colour. */
const colouredLineages = [...grouped(languages, lineageOf)]
  .filter(([, members]) => members.length > 1)
  .sort(([x, xs], [y, ys]) => ys.length - xs.length || alphabet.compare(x, y))
  .slice(0, HUES.length)
  .map(([name, members], k) => ({ name, members, colour: hue(k) }));
const lineageColours = new Map(colouredLineages.map(({ name, colour }) => [name, colour]));
const colourOf = (language) => lineageColours.get(lineageOf(language)) ?? (lineageColours.size ? GREY : HUES[0]);
const groupNamed = (name) => groups.family.get(name) ?? groups.group.get(name);

function lineageLegend() {
  const keys = colouredLineages.map(({ name, colour }) => {
    const group = groupNamed(name);
    return html("li", {}, swatch(colour), group ? linkTo(group, name) : name);
  });
  const rest = keys.length > 0 && languages.some((one) => colourOf(one) === GREY);
  const title = INFERRED && keys.length > 0 && html("li", {}, "Inferred from likeness:");
  return html("ul", { class: "legend" }, title, keys, rest && html("li", {}, swatch(GREY), "others"));
}

const parameterLabel = ({ id, description }) => [
  html("bdi", { class: "id" }, id),
  description && [" ", html("bdi", { class: "description" }, description)],
];
const languageLabel = ({ name, path }) => parameterLabel({ id: name, description: path.slice(0, 2).join(" › ") });

/** A point for each of these languages that has a place. Grey ones come first, so that they lie underneath. */
const dotsFor = (some, places, colour = colourOf) =>
  some
    .map((subject) => {
      const [u, v] = places[subject.index];
      return { subject, u, v, title: subject.name, colour: colour(subject) };
    })
    .filter(({ u, v }) => u != null && v != null)
    .sort((a, b) => (b.colour === GREY) - (a.colour === GREY));

class LanguageChart extends Chart {
  markLanguages(chosen, lit = [], reveal = true) {
    const points = (some) => {
      const wanted = new Set(some);
      return this.points.filter(({ subject }) => wanted.has(subject));
    };
    this.mark(points(chosen), points(lit), reveal);
    return this;
  }

  importance({ subject }) {
    return subject.coverage;
  }

  /** Several languages may stand in one place, so all of those are named. */
  describe(point) {
    const others = this.points.filter((one) => one !== point && Math.hypot(one.x - point.x, one.y - point.y) < 1);
    const names = others.slice(0, 5).map(({ title }) => title);
    if (others.length > 5) names.push(`${whole(others.length - 5)} more`);
    return [
      html("p", {}, languageLabel(point.subject)),
      point.note && html("p", {}, point.note),
      others.length > 0 && hint(`Also here: ${names.join(", ")}`),
    ];
  }
}

const land = new Path2D();
for (const corners of data.world?.land ?? []) {
  land.moveTo(corners[0], corners[1]);
  for (let k = 2; k < corners.length; k += 2) land.lineTo(corners[k], corners[k + 1]);
}

class WorldMap extends LanguageChart {
  margin = [0, 0, 0, 0];

  constructor(frame, points, key) {
    super(frame, points, { name: "World map", key });
    frame.classList.add("world");
    frame.style.aspectRatio = data.world.aspect;
  }

  pointSize() {
    return clamp(Math.sqrt((this.span[0] * this.span[1]) / this.points.length) / 6.5, 1.4, 4.5);
  }

  drawUnder(pen) {
    pen.transform(this.span[0], 0, 0, this.span[1], ...this.origin);
    pen.fillStyle = "#ebeae3";
    pen.fill(land);
  }

  /** Names would hide the pattern, so they wait for a zoom or a search. */
  labelled() {
    return this.zoom > 1 ? this.points : this.lit.size <= FEW_POINTS ? this.lit : [];
  }
}

/** The map of languages with its axes named, and its chart. */
function languageMap(key) {
  const frame = html("div", { class: "scatter" });
  const chart = new LanguageChart(frame, dotsFor(languages, data.map.places), { name: "Map of languages", key });
  const [[left, right] = [], [bottom, top] = []] = data.map.axes;
  const end = (arrow, names) => names?.length > 0 && html("span", {}, html("b", {}, arrow), " ", names.join("; "));
  const axes = html("p", { class: "axes" }, end("←", left), end("→", right), end("↓", bottom), end("↑", top));
  return {
    chart,
    element: [frame, axes.childElementCount > 0 && [hint("Towards each side, languages tend to have:"), axes]],
  };
}
