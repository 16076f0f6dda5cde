// Links within the page, its remaining buttons, and printing.

/** Go to a section. On a narrow screen the entry makes way, and its subject stays marked. */
function goTo(id) {
  const folded = (id === "sweeps" || (id === "languages" && query.text)) && { [`open-${id}`]: 1 };
  address.set({ at: id, shut: narrow.matches && subjectIn() ? 1 : null, ...folded }, { push: true });
  offer(false);
  const section = byId(id);
  section.tabIndex = -1;
  section.focus({ preventScroll: true });
  section.scrollIntoView();
}

// A link changes its own part of the address and keeps the rest.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  const held = address.parse(link.hash);
  if (!sheet.contains(link)) link.focus({ preventScroll: true });
  if (held.has("at")) goTo(held.get("at"));
  else open(subjectIn(held));
});

for (const place of document.querySelectorAll("[data-copy]")) place.replaceWith(copyButton(byId(place.dataset.copy)));

for (const control of document.querySelectorAll("[data-enlarge]"))
  control.addEventListener("click", () =>
    control.setAttribute("aria-pressed", control.closest("figure").classList.toggle("enlarged")),
  );

// On paper nothing can be unfolded.
addEventListener("beforeprint", () => {
  for (const { chart } of document.querySelectorAll(".frame")) chart.draw();
  for (const more of sheet.querySelectorAll(".more")) more.click();
  for (const folded of document.querySelectorAll("details.prints")) folded.open = true;
});

if (!scrollY) byId(address.get("at"))?.scrollIntoView();
document.body.dataset.ready = "";
