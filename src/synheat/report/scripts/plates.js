// The section of languages: its three pictures, which mark what is open or sought.

fill(byId("language-legend"), lineageLegend());
const sectionMap = data.map && languageMap("zoom-map");
if (sectionMap) fill(byId("language-map"), sectionMap.element);
const languageCharts = [
  data.world && new WorldMap(byId("world"), dotsFor(languages, data.world.places), "zoom-world"),
  sectionMap?.chart,
  data.tree && new TreeChart(byId("language-tree"), 40, "zoom-tree"),
].filter(Boolean);
address.watch(["q", ...SUBJECT_KEYS], () => {
  const own = languagesOf(subjectIn());
  const sought = query.ofLanguage ? [query.language] : [];
  const chosen = own.length ? (own.length <= 2 ? own : []) : sought;
  const lit = own.length || !query.text ? own : languages.filter((one) => query.selects(one));
  for (const chart of languageCharts) chart.markLanguages(chosen, lit);
});
