// The graph section: each distance's graph with its slider, and which edges stand at the present epsilon.

const SIGN_COLOURS = { 1: "together", 0: "linked", "-1": "opposite" };

/** A point that is one state of a parameter is named by that state. */
function nodeLabel({ subject, name, title }) {
  if (subject.kind === "language") return languageLabel(subject);
  return parameterLabel(name === subject.id ? subject : { id: subject.id, description: title });
}

class View {
  constructor(root, stored) {
    Object.assign(this, { root, stored, key: `epsilon-${stored.distance}` });
    const ofLanguages = data.of === "languages";
    this.nodes = records(stored.nodes);
    for (const node of this.nodes) {
      node.subject = (ofLanguages ? languages : parameters)[node.owner];
      node.colour = ofLanguages ? colourOf(node.subject) : (HUES[node.subject.cluster - 1] ?? "#59636e");
    }
    this.edges = records(stored.edges);
    for (const edge of this.edges) {
      const [from, to] = [this.nodes[edge.a], this.nodes[edge.b]];
      const ends = [from.subject, to.subject];
      const subject = from.owner === to.owner ? from.subject : (ofLanguages ? comparisonOf : pairOf)(...ends);
      Object.assign(edge, { from, to, ends, subject }, this.lookOf(subject, edge.chance));
    }
    const name = `Graph of ${data.of}`;
    this.network = new Network(root.querySelector(".frame"), this.nodes, { name, key: `zoom-${stored.distance}` });
    root.style.setProperty("--nodes", this.nodes.length);
    this.inputs = root.querySelectorAll("input");
    for (const input of this.inputs)
      input.addEventListener("input", () => input.value !== "" && address.set({ [this.key]: input.value }));
    this.inputs[1].addEventListener("change", () => (this.inputs[1].value = this.epsilon ?? ""));
    this.back = root.querySelector(".back");
    this.back.addEventListener("click", () => address.set({ [this.key]: null }));
    address.watch([this.key, ...Object.keys(HIDING)], () => this.update());
  }

  /** An edge has the colour of a sign only if its pair has a sentence that says so. */
  lookOf(pair, chance) {
    if (this.stored.tested) return { colour: chance ? "linked" : "untested", weak: chance === 2 };
    if (this.stored.distance !== "dependence") return { colour: "linked", weak: false };
    return { colour: SIGN_COLOURS[pair.sentence ? pair.sign : 0], weak: !pair.found };
  }

  /** Show the graph at the address's epsilon; with none, the analysis's own. */
  update() {
    const { stored } = this;
    const asked = Number.parseFloat(address.get(this.key));
    const epsilon = (this.epsilon = Number.isNaN(asked) ? stored.epsilon : clamp(asked, 0, stored.most));
    const all = this.edges.filter((edge) => (epsilon === null ? edge.chosen : edge.distance < epsilon));
    const hidden = hiddenNow();
    const edges = data.of === "parameters" ? all.filter((edge) => !hidden(edge.ends)) : all;
    this.network.show(edges);
    for (const input of this.inputs)
      if (input !== document.activeElement || input.type === "range") input.value = epsilon ?? "";
    this.root.classList.toggle("by-neighbours", epsilon === null);
    this.back.disabled = epsilon === stored.epsilon;
    const joined = counted(this.nodes.filter((node) => node.degree).length, stored.noun);
    const significant = epsilon === null && stored.significant;
    const rule = epsilon === null && !significant ? `, ${stored.rule}` : "";
    const lines = counted(edges.length, significant ? "significant edge" : "edge");
    const rest = all.length > edges.length ? `; ${whole(all.length - edges.length)} hidden` : "";
    this.root.querySelector("output").textContent = `${lines} among ${joined}${rule}${rest}`;
  }

  /** The edges that are drawn at a parameter or a language. */
  edgesAt(subject) {
    return this.network.edges.filter(({ ends }) => ends.includes(subject));
  }

  /** Ring what has its entry open, with its neighbours lit; or else light what the search selects. */
  mark(reveal) {
    const subject = subjectIn();
    const own = new Set(data.of === "languages" ? languagesOf(subject) : subject?.parameters);
    const sought = (node) => query.text && query.selects(node.subject);
    const marked = this.nodes.filter((node) => (own.size ? own.has(node.subject) : sought(node)));
    const [only, other] = new Set(marked.map((node) => node.subject));
    const around = other ? [] : this.edgesAt(only).flatMap(({ from, to }) => [from, to]);
    if (only && (!other || (own.size && own.size <= 4))) this.network.mark(marked, around, reveal);
    else this.network.mark([], marked, reveal);
  }
}

function clusterLegend() {
  const key = (one, k) => html("li", {}, swatch(HUES[k]), linkTo(one, one.name));
  return html("ul", { class: "legend named" }, clusters.slice(0, HUES.length).map(key));
}

fill(byId("graph-legend"), data.of === "languages" ? lineageLegend() : clusterLegend());
const views = data.views.map((stored, k) => new View(document.querySelectorAll(".view")[k], stored));
const GRAPH_KEYS = ["compare", ...views.map((view) => view.key), ...Object.keys(HIDING)];
address.watch(["compare"], () => views[1] && (views[1].root.hidden = !isOn("compare")));
address.watch(GRAPH_KEYS, () => views.forEach((view) => view.mark(false)));
address.watch(["q", ...SUBJECT_KEYS], () => views.forEach((view) => view.mark(true)));
