// The search box, and the list of what it finds. The tables and pictures follow the address, not the box.

const MOST_HITS = 9;
const [box, found, hits] = ["search", "found", "hits"].map(byId);
let [index, offered, active] = [null, [], -1];

/** Everything that can be found: with the `names` that find it exactly, and the `text` that finds it in part. */
function findable() {
  const one = (subject, noun, label, names, more = [], state = null) => ({
    subject,
    noun,
    label,
    state,
    names: names.map(folded),
    text: folded([...names, ...more].join(" ; ")),
  });
  const described = (id, description) => () => parameterLabel({ id, description });
  const sets = Object.values(groups).flatMap((known) => [...known.values()]);
  return [
    ...parameters.map((own) => {
      const label = () => [parameterLabel(own), own.constant && tag("never varies")];
      return one(own, "parameter", label, [own.id, own.description]);
    }),
    ...sets
      .sort((a, b) => b.languages.length - a.languages.length)
      .filter(({ name, languages: [first, second] }) => second || first.name !== name)
      .map((set) => {
        const branch = set.kind === "family" && set.languages[0].family !== set.name;
        const noun = branch ? "branch" : set.kind === "group" ? "inferred group" : set.kind;
        return one(set, noun, described(set.name, counted(set.languages.length, "language")), [set.name]);
      }),
    ...languages.map((own) => one(own, "language", () => languageLabel(own), [own.name, own.id])),
    ...parameters.flatMap((own) =>
      namedStates(own).map((name) =>
        one(own, "state", described(name, `${own.id} ${own.description}`), [name], [own.id], name),
      ),
    ),
  ];
}

/** The best matches: an exact ID, an exact name, a name's start, and then the rest. No one kind crowds out all. */
function bestHits() {
  const rank = ({ subject, state, names }) => {
    if (!state && subject === query.parameter) return 0;
    if (subject === query.language || names.includes(query.folded)) return 1;
    return names.some((name) => name.startsWith(query.folded)) ? 2 : 3;
  };
  const matches = (hit) => query.finds(hit.text) && !(hit.state && hit.subject === query.parameter);
  const all = (index ??= findable())
    .filter((hit) => rank(hit) < 2 || matches(hit))
    .map((hit) => ({ ...hit, rank: rank(hit) }));
  // Of names that start alike, the shortest is the likeliest to be meant.
  all.sort((a, b) => a.rank - b.rank || (a.rank === 2 && a.state && b.state ? a.state.length - b.state.length : 0));
  const shares = [...grouped(all, ({ noun }) => noun).values()].flatMap((some) => some.map((hit, k) => ({ hit, k })));
  const kept = new Set(
    shares
      .sort((a, b) => a.k - b.k)
      .slice(0, MOST_HITS)
      .map(({ hit }) => hit),
  );
  return all.filter((hit) => kept.has(hit));
}

function search(text) {
  address.set({ q: text || null, ...Object.fromEntries(listings.map(({ pageKey }) => [pageKey, null])) });
}

/** Open a hit's entry. A search for languages has done its work by then, and would leave the tables empty. */
function choose({ subject, state }) {
  offer(false);
  open(subject, subject.kind === "parameter" ? { state } : { q: null });
}

function activate(k) {
  active = k;
  [...hits.children].forEach((option, place) => option.setAttribute("aria-selected", String(place === k)));
  if (k < 0) box.removeAttribute("aria-activedescendant");
  else box.setAttribute("aria-activedescendant", `hit-${k}`);
  hits.children[k]?.scrollIntoView({ block: "nearest" });
}

function offer(wanted = true) {
  found.hidden = !(wanted && query.text);
  box.setAttribute("aria-expanded", String(!found.hidden));
  if (found.hidden) return;
  offered = bestHits();
  const option = (hit, k) =>
    html(
      "li",
      { id: `hit-${k}`, role: "option", onclick: () => choose(hit) },
      html("span", {}, hit.label()),
      html("small", {}, hit.noun),
    );
  fill(hits, offered.map(option));
  const selected = listings
    .filter(({ kept }) => kept.length)
    .map(({ name, kept, noun }) => html("a", { href: `#${name}` }, counted(kept.length, noun)));
  fill(
    byId("selected"),
    selected.length ? ["In the tables: ", separated(selected, " · ")] : !offered.length && "Nothing matches.",
  );
  byId("announcement").textContent = found.textContent.slice(0, 200);
  // Enter opens a hit only if it is plainly the one that was meant.
  const [best] = offered;
  activate(best && (offered.length === 1 || (best.rank < 2 && !best.state)) ? 0 : -1);
}

box.addEventListener("input", () => {
  search(box.value);
  offer();
});
box.addEventListener("click", () => offer());
box.addEventListener("keydown", (event) => {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
  if (step && found.hidden) offer();
  else if (step && offered.length)
    activate((Math.max(active, Math.min(-step, 0)) + step + offered.length) % offered.length);
  else if (event.key === "Enter" && !found.hidden && active >= 0) choose(offered[active]);
  else if (event.key === "Enter") {
    const filled = listings.filter(({ kept }) => kept.length);
    const inSight = ({ root }) =>
      root.getBoundingClientRect().bottom > 0 && root.getBoundingClientRect().top < innerHeight;
    offer(false);
    if (query.text && filled.length && (narrow.matches || !filled.some(inSight))) goTo(filled[0].name);
  } else if (event.key === "Escape" && !found.hidden) offer(false);
  else return;
  event.preventDefault();
});
// The box keeps the focus while a hit is pressed, or the list would close before the click.
found.addEventListener("mousedown", (event) => event.preventDefault());
byId("finder").addEventListener("focusout", ({ relatedTarget }) => found.contains(relatedTarget) || offer(false));
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target.closest("input")) return;
  event.preventDefault();
  box.select();
  box.focus();
});
address.watch(["q"], () => box.value !== (address.get("q") ?? "") && (box.value = address.get("q") ?? ""));
