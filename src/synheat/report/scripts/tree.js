// The tree of languages as a chart. It zooms down the page only, until every name has a row.

const ROW_HEIGHT = 14;

/** Every node's place in the unit square. The tips come first, and each node stands before its parent. */
function treeLayout({ tips, children, lengths, support }) {
  const nodes = children.map((_, k) => ({ u: 0, support: support[k], size: 1 }));
  const waiting = [nodes.length - 1];
  let row = 0;
  while (waiting.length) {
    const k = waiting.pop();
    if (k < tips.length) nodes[k].v = (row++ + 0.5) / tips.length;
    for (const child of [...children[k]].reverse()) {
      nodes[child].u = nodes[k].u + Math.max(0, lengths[child]);
      waiting.push(child);
    }
  }
  const deepest = nodes.reduce((most, { u }) => Math.max(most, u), 0) || 1;
  nodes.forEach((node, k) => {
    node.u /= deepest;
    node.children = children[k].map((child) => nodes[child]);
    if (k < tips.length) return;
    node.v = (node.children[0].v + node.children.at(-1).v) / 2;
    node.size = node.children.reduce((sum, child) => sum + child.size, 0);
  });
  const leaves = tips.map((position, k) => {
    const subject = languages[position];
    return { ...nodes[k], subject, title: subject.name, colour: colourOf(subject) };
  });
  return { forks: nodes.slice(tips.length), leaves: leaves.sort((a, b) => a.v - b.v) };
}

class TreeChart extends LanguageChart {
  zoomsAcross = false;

  /** The frame is as high as the names need, up to `mostRows`. */
  constructor(frame, mostRows, key) {
    const { forks, leaves } = treeLayout(data.tree);
    super(frame, leaves, { name: "Tree of languages", key });
    const rows = Math.min(leaves.length, leaves.length <= 2 * mostRows && key ? Infinity : mostRows);
    frame.style.height = `${Math.max(rows, 6) * ROW_HEIGHT + 16}px`;
    Object.assign(this, { forks, readable: leaves.length / rows, mostZoom: (1.5 * leaves.length) / rows });
  }

  project() {
    this.margin = [10, 8, clamp(0.42 * this.width, 150, 230), 8];
    super.project();
  }

  get rowHeight() {
    return this.span[1] / this.points.length;
  }

  pointSize() {
    return clamp(this.rowHeight / 2, 1.5, 3.5);
  }

  /** One language is shown among its neighbours, near enough to read their names. */
  reveal(points) {
    if (points.length === 1 && this.rowHeight < 11) this.look(this.readable, [0.5, points[0].v]);
    else super.reveal(points);
  }

  place({ u, v }) {
    return { x: this.origin[0] + u * this.span[0], y: this.origin[1] + v * this.span[1] };
  }

  drawUnder(pen) {
    Object.assign(pen, { strokeStyle: "#5d6671", lineWidth: clamp(this.rowHeight, 0.15, 1) });
    pen.beginPath();
    for (const fork of this.forks) {
      const [{ x }, ends] = [this.place(fork), fork.children.map((child) => this.place(child))];
      const [top, bottom] = [ends[0].y, ends.at(-1).y];
      if (bottom < 0 || top > this.height) continue;
      pen.moveTo(x, Math.max(top, -1));
      pen.lineTo(x, Math.min(bottom, this.height + 1));
      for (const end of ends) {
        pen.moveTo(x, end.y);
        pen.lineTo(end.x, end.y);
      }
    }
    pen.stroke();
    if (this.rowHeight < 11) return;
    Object.assign(pen, { font: LABEL_FONT.replace("11.5", "9"), textAlign: "right", fillStyle: MUTED });
    for (const parent of this.forks)
      for (const fork of parent.children) {
        const { x, y } = this.place(fork);
        if (fork.support >= 0.5 && x - this.place(parent).x > 17 && this.inView({ x, y }))
          pen.fillText(Math.round(100 * fork.support), x - 2, y - 5);
      }
  }

  /** Every name if each has a row; else those that are marked, and then the lineage that leads each stretch. */
  drawLabels(pen) {
    const [shown, x] = [this.points.filter((point) => this.inView(point)), this.width - this.margin[2] + 10];
    const rows = [];
    const put = (text, y, colour, point) => {
      if (this.rowHeight < 11 && rows.some((row) => Math.abs(row.y - y) < 12)) return;
      rows.push({ point, y });
      this.write(pen, text, x, y, colour);
    };
    const named =
      this.rowHeight >= 11 ? shown : this.lit.size <= FEW_POINTS ? shown.filter((one) => this.lit.has(one)) : [];
    for (const point of named) put(point.title, point.y, this.isDim(point) ? MUTED : INK, point);
    if (this.rowHeight < 11) {
      pen.font = `italic ${LABEL_FONT}`;
      let last;
      for (const stretch of grouped(shown, ({ y }) => Math.floor((y - this.origin[1]) / 15)).values()) {
        const [name, own] = least(
          grouped(stretch, ({ subject }) => lineageOf(subject)),
          ([, some]) => -some.length,
        );
        const leads = 2 * own.length > stretch.length && stretch.length > 1 ? name : null;
        if (leads && leads !== last) put(name, stretch[stretch.length >> 1].y, MUTED);
        last = leads;
      }
    }
    this.named = rows.filter(({ point }) => point).map(({ point }) => point);
  }

  at(x, y, slack) {
    const off = (fork) => Math.hypot(this.place(fork).x - x, this.place(fork).y - y);
    const leaf = least(
      this.points,
      (point) => Math.abs(point.y - y) - 4 * (this.rowHeight < 4 && this.lit.has(point)),
      8,
    );
    return leaf && x > leaf.x - slack ? leaf : least(this.forks, off, slack + 2);
  }

  describe(item) {
    if (item.subject) return html("p", {}, languageLabel(item.subject));
    return counted(item.size, "language") + (item.support == null ? "" : `, support ${percent(item.support)}`);
  }
}
