// The view is held in the address, after the #. Controls write to it and parts of the page watch it, so a reload,
// Back and a link all take the same way.

const address = {
  now: new URLSearchParams(),
  watchers: [],

  /** What an address holds. A bare word is a section. */
  parse: (hash) => new URLSearchParams(hash.length > 1 && !hash.includes("=") ? { at: hash.slice(1) } : hash.slice(1)),

  get(key) {
    return this.now.get(key);
  },

  /** Give keys a value, a list of values, or null for none. With `push`, Back undoes it. */
  set(changes, { push = false } = {}) {
    if (push && this.timer) this.write();
    const before = String(this.now);
    for (const [key, value] of Object.entries(changes)) {
      this.now.delete(key);
      for (const one of [value ?? []].flat()) this.now.append(key, one);
    }
    if (String(this.now) === before) return;
    // Browsers refuse a flood of changes, such as a drag gives.
    if (push) this.write("pushState");
    else if (performance.now() - (this.written ?? -Infinity) > 300) this.write();
    else this.timer ??= setTimeout(() => this.write(), 300);
    this.tell();
  },

  write(how = "replaceState") {
    clearTimeout(this.timer);
    [this.timer, this.written] = [null, performance.now()];
    history[how](null, "", `#${this.now}`);
  },

  read() {
    clearTimeout(this.timer);
    [this.timer, this.now] = [null, this.parse(location.hash)];
    this.tell();
  },

  /** Call `react` now, and whenever one of these keys changes. */
  watch(keys, react) {
    this.watchers.push({ keys, react });
    this.tell();
  },

  tell() {
    for (const watcher of this.watchers) {
      const values = JSON.stringify(watcher.keys.map((key) => this.now.getAll(key)));
      if (values === watcher.values) continue;
      watcher.values = values;
      watcher.react();
    }
  },
};
address.read();
addEventListener("popstate", () => address.read());

const SUBJECT_KEYS = Object.keys(KINDS);

/** What the address has an entry open for. */
function subjectIn(held = address.now) {
  const kind = SUBJECT_KEYS.find((key) => held.has(key));
  return (kind && KINDS[kind].find(...held.getAll(kind))) || null;
}

/** Open a subject's entry, or for null close the entry. */
function open(subject, more = {}) {
  const changes = Object.fromEntries([...SUBJECT_KEYS, "state", "shut"].map((key) => [key, null]));
  if (subject) changes[subject.kind] = KINDS[subject.kind].keys(subject);
  address.set({ ...changes, ...more }, { push: true });
}

function linkTo(subject, label, attributes = {}) {
  const keys = new URLSearchParams(KINDS[subject.kind].keys(subject).map((key) => [subject.kind, key]));
  return html("a", { href: `#${keys}`, ...attributes }, label);
}

/** A switch is in the address only while it is not as the page starts. */
function isOn(key) {
  const box = document.querySelector(`[data-switch=${key}]`);
  return Boolean(box) && (address.now.has(key) ? address.get(key) === "1" : box.defaultChecked);
}

for (const box of document.querySelectorAll("[data-switch]")) {
  const key = box.dataset.switch;
  box.addEventListener("change", () =>
    address.set({ [key]: box.checked === box.defaultChecked ? null : +box.checked }),
  );
  address.watch([key], () => (box.checked = isOn(key)));
}

for (const box of document.querySelectorAll("[data-fold]")) {
  const key = `open-${box.dataset.fold}`;
  box.addEventListener("toggle", () => address.set({ [key]: box.open ? 1 : null }));
  address.watch([key], () => (box.open = address.now.has(key)));
}
