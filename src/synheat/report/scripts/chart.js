// A picture of points that can be zoomed, dragged, hovered and walked by keyboard. The graph, the maps and the tree
// extend it. A point has a place `u`, `v` in the unit square, a `title`, a `colour` and the `subject` that it opens.

const INK = "#1c2229";
const MUTED = "#69727c";
const GREY = "#b4bac1";
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const FEW_POINTS = 40;

class Chart {
  /** Free space at the left, top, right and bottom. */
  margin = [30, 24, 44, 24];
  zoomsAcross = true;
  mostZoom = 64;

  /** With a `key`, the address holds the zoom. */
  constructor(frame, points, { name, key }) {
    Object.assign(this, { frame, points, key, zoom: 1, centre: [0.5, 0.5], width: 0, height: 0, labels: [] });
    Object.assign(this, { chosen: new Set(), lit: new Set(), cursor: null });
    const label = `${name}. The arrow keys move from one point to the next, and Enter opens it.`;
    this.canvas = html("canvas", { tabindex: 0, role: "application", "aria-label": label });
    this.tooltip = html("div", { class: "tooltip", hidden: true });
    const zoom = html(
      "div",
      { class: "zoom" },
      button("+", () => this.zoomBy(2), { "aria-label": "Zoom in" }),
      button("−", () => this.zoomBy(0.5), { "aria-label": "Zoom out" }),
    );
    fill(frame, this.canvas, zoom, this.tooltip).classList.add("frame");
    frame.chart = this;
    this.listen();
    new ResizeObserver(() => this.redraw()).observe(frame);
    new IntersectionObserver(([{ isIntersecting }]) => isIntersecting && this.draw()).observe(frame);
    if (key) queueMicrotask(() => address.watch([key], () => this.restore()));
  }

  restore() {
    const held = (address.get(this.key) ?? "1_0.5_0.5").split("_").map(Number);
    if (held.length === 3 && held.every(Number.isFinite)) [this.zoom, ...this.centre] = held;
    this.redraw();
  }

  /** Ring the `chosen` points, dim all but them and the `lit` ones, and with `reveal` bring them into view. */
  mark(chosen, lit = [], reveal = true) {
    [this.chosen, this.lit] = [new Set(chosen), new Set([...chosen, ...lit])];
    this.wanted = reveal ? (chosen.length ? chosen : lit) : null;
    this.redraw();
  }

  /** Move, and zoom out if need be, until these points are in view. */
  reveal(points) {
    if (points.every(({ x, y }) => x > 8 && x < this.width - 8 && y > 8 && y < this.height - 8)) return;
    const [across, down] = ["u", "v"].map((axis) => {
      const values = points.map((point) => point[axis]).sort((a, b) => a - b);
      return { middle: (values[0] + values.at(-1)) / 2, size: values.at(-1) - values[0] };
    });
    const size = Math.max(this.zoomsAcross ? across.size : 0, down.size);
    this.look(Math.min(this.zoom, 0.9 / size), [across.middle, down.middle]);
  }

  look(zoom, centre) {
    [this.zoom, this.centre] = [zoom, centre];
    this.project();
    const held = [this.zoom, ...this.centre].map((value) => +value.toFixed(5)).join("_");
    if (this.key) address.set({ [this.key]: this.zoom > 1 ? held : null });
    this.redraw();
  }

  /** Zoom about a place on the screen; without one, towards the marked point or else the middle. */
  zoomBy(factor, about) {
    const zoom = clamp(this.zoom * factor, 1, this.mostZoom);
    const marked = this.cursor ?? [...this.chosen][0] ?? (this.lit.size === 1 && [...this.lit][0]);
    if (!about) return this.look(zoom, marked ? [marked.u, marked.v] : this.centre);
    const held = about.map((place, k) => (place - this.origin[k]) / this.span[k]);
    this.look(
      zoom,
      held.map((place, k) => place + ((this.centre[k] - place) * this.zoom) / zoom),
    );
  }

  /** Give each point its `x` and `y` on the screen. */
  project() {
    this.zoom = clamp(this.zoom, 1, this.mostZoom);
    const [left, top, right, bottom] = this.margin;
    const [room, zooms] = [
      [this.width - left - right, this.height - top - bottom],
      [this.zoomsAcross ? this.zoom : 1, this.zoom],
    ];
    // Where there is a margin, a point at the edge may be brought nearer to the middle.
    const slack = (k) => (left && this.zoomsAcross ? Math.min(0.5 / zooms[k], 1 - 1 / zooms[k]) / 2 : 0);
    this.centre = this.centre.map((place, k) => clamp(place, 0.5 / zooms[k] - slack(k), 1 - 0.5 / zooms[k] + slack(k)));
    this.span = room.map((side, k) => side * zooms[k]);
    this.origin = [left, top].map((start, k) => start + room[k] / 2 - this.centre[k] * this.span[k]);
    for (const point of this.points) {
      point.x = this.origin[0] + point.u * this.span[0];
      point.y = this.origin[1] + point.v * this.span[1];
    }
    this.radius = this.pointSize();
  }

  pointSize() {
    return clamp(Math.sqrt((this.span[0] * this.span[1]) / this.points.length) / 9, 2, 5.5);
  }

  /** Draw in the next frame; or, out of sight, once the reader has paused. */
  redraw() {
    this.stale = true;
    this.frameRequest ??= requestAnimationFrame(() => {
      const { top, bottom } = this.frame.getBoundingClientRect();
      clearTimeout(this.timer);
      this.frameRequest = null;
      if (bottom > 0 && top < innerHeight) this.draw();
      else this.timer = setTimeout(() => this.draw(), 300);
    });
  }

  draw() {
    if (!this.stale) return;
    this.stale = false;
    if (!this.frame.clientWidth || !this.frame.clientHeight) return;
    [this.width, this.height] = [this.frame.clientWidth, this.frame.clientHeight];
    this.project();
    const wanted = this.wanted;
    this.wanted = null;
    if (wanted?.length) this.reveal(wanted);
    const sharp = Math.max(2, devicePixelRatio); // so that it prints well
    const size = [this.width, this.height].map((side) => Math.round(side * sharp));
    if (this.canvas.width !== size[0] || this.canvas.height !== size[1]) [this.canvas.width, this.canvas.height] = size;
    this.canvas.classList.toggle("zoomed", this.zoom > 1);
    const pen = this.canvas.getContext("2d");
    pen.setTransform(sharp, 0, 0, sharp, 0, 0);
    pen.clearRect(0, 0, this.width, this.height);
    Object.assign(pen, { font: LABEL_FONT, textBaseline: "middle", textAlign: "left", lineJoin: "round" });
    for (const layer of [this.drawUnder, this.drawPoints, this.drawLabels]) {
      pen.save();
      layer.call(this, pen);
      pen.restore();
    }
  }

  drawUnder() {}

  isDim(point) {
    return this.lit.size > 0 && !this.lit.has(point);
  }

  inView({ x, y }) {
    return x > -8 && x < this.width + 8 && y > -8 && y < this.height + 8;
  }

  drawPoints(pen) {
    const circle = ({ x, y }, radius, inside, edge, line) => {
      pen.beginPath();
      pen.arc(x, y, radius, 0, 2 * Math.PI);
      Object.assign(pen, { fillStyle: inside, strokeStyle: edge, lineWidth: line });
      pen.fill();
      if (line) pen.stroke();
    };
    const shown = this.points.filter((point) => this.inView(point));
    for (const dim of [true, false]) {
      pen.globalAlpha = dim ? 0.3 : 1;
      const radius = this.radius + (!dim && this.lit.size ? 0.75 : 0);
      for (const point of shown) {
        if (this.isDim(point) !== dim) continue;
        // A set stands out only if the rest lose their colours, and if its own is not grey.
        let { colour } = point;
        if (dim && !this.chosen.size) colour = GREY;
        else if (colour === GREY && this.lit.has(point)) colour = INK;
        if (point.hollow) circle(point, radius - 0.5, "#fff", colour, 1);
        else circle(point, radius, colour, "#fff", radius > 3 ? 0.75 : 0);
      }
    }
    const ringed = this.chosen.size ? this.chosen : this.lit.size <= 5 ? this.lit : [];
    for (const point of [...ringed, this.cursor])
      if (point) circle(point, Math.max(this.radius, 3.5) + 3, "#f5c54299", INK, 1.5);
  }

  /** Which of two points gets a label first. */
  importance() {
    return 0;
  }

  /** The points that may be labelled. */
  labelled() {
    return this.points;
  }

  drawLabels(pen) {
    const priority = (point) => 2e6 * this.chosen.has(point) + 1e6 * this.lit.has(point) + this.importance(point);
    const ranked = [...this.labelled()].sort((a, b) => priority(b) - priority(a));
    const forced = (point) => this.chosen.has(point) || (this.lit.size <= 20 && this.lit.has(point));
    const reach = (point) => (this.points.length <= FEW_POINTS ? 240 : forced(point) ? 80 : 0);
    const { width, height, radius } = this;
    this.labels = placeLabels(ranked, { obstacles: this.points, width, height, radius, reach, forced });
    for (const { point, x, y, across, down, lines, far } of this.labels) {
      pen.globalAlpha = this.isDim(point) ? 0.5 : 1;
      if (far) {
        const end = [clamp(point.x, x - 2, x + across + 2), clamp(point.y, y, y + down)];
        const share = (radius + 1) / Math.hypot(end[0] - point.x, end[1] - point.y);
        Object.assign(pen, { strokeStyle: MUTED, lineWidth: 0.6 });
        pen.beginPath();
        pen.moveTo(point.x + (end[0] - point.x) * share, point.y + (end[1] - point.y) * share);
        pen.lineTo(...end);
        pen.stroke();
      }
      // The lines of a label keep close to its point.
      const side = clamp(Math.round((2 * (point.x - x)) / across), 0, 2);
      pen.textAlign = ["left", "center", "right"][side];
      const colour = point.hollow && !this.lit.has(point) ? MUTED : INK;
      lines.forEach((line, k) => this.write(pen, line, x + (side * across) / 2, y + (k + 0.55) * LINE_HEIGHT, colour));
    }
  }

  write(pen, text, x, y, colour = INK) {
    Object.assign(pen, { strokeStyle: "#ffffffdd", lineWidth: 3, fillStyle: colour });
    pen.strokeText(text, x, y);
    pen.fillText(text, x, y);
  }

  /** What lies at a place on the screen. */
  at(x, y, slack) {
    const distance = (point) => Math.hypot(point.x - x, point.y - y) - 2 * this.lit.has(point);
    const onLabel = (label) => x >= label.x && x <= label.x + label.across && y >= label.y && y <= label.y + label.down;
    return least(this.points, distance, this.radius + slack) ?? this.labels.find(onLabel)?.point;
  }

  describe(item) {
    return item.title;
  }

  hover(item, x, y) {
    this.tooltip.hidden = !item;
    this.canvas.classList.toggle("pointing", Boolean(item?.subject));
    if (!item) return;
    fill(this.tooltip, this.describe(item));
    const { offsetWidth, offsetHeight } = this.tooltip;
    const left = clamp(x - offsetWidth / 2, 4, this.width - offsetWidth - 4);
    this.tooltip.style.translate = `${left}px ${y > offsetHeight + 20 ? y - offsetHeight - 14 : y + 18}px`;
  }

  /** Move to the nearest point that lies in an arrow's direction, or at first to the most important one. */
  step([dx, dy]) {
    const here = this.cursor ?? [...this.chosen][0];
    const cost = (point) => {
      const [x, y] = [point.x - here.x, point.y - here.y];
      const ahead = x * dx + y * dy;
      return ahead > 0 ? ahead + 2 * this.zoomsAcross * Math.abs(x * dy - y * dx) : Infinity;
    };
    this.cursor = least(this.points, here ? cost : (point) => -this.importance(point)) ?? here;
    this.reveal([this.cursor]);
    this.redraw();
    this.hover(this.cursor, this.cursor.x, this.cursor.y);
    byId("announcement").textContent = this.tooltip.textContent;
  }

  listen() {
    const fingers = new Map();
    let dragged = 0;
    const on = (name, handler) => this.canvas.addEventListener(name, handler, { passive: false });
    const place = ({ clientX, clientY }) => {
      const box = this.canvas.getBoundingClientRect();
      return [clientX - box.left, clientY - box.top];
    };
    const under = (event) => this.at(...place(event), event.pointerType === "touch" ? 12 : 5);
    on("pointerdown", (event) => {
      fingers.set(event.pointerId, place(event));
      dragged = 0;
    });
    for (const name of ["pointerup", "pointercancel", "pointerleave"])
      on(name, (event) => fingers.delete(event.pointerId));
    on("pointerleave", () => this.hover(null));
    on("pointermove", (event) => {
      const [was, now] = [fingers.get(event.pointerId), place(event)];
      if (!was) return this.hover(under(event), ...now);
      fingers.set(event.pointerId, now);
      dragged += Math.hypot(now[0] - was[0], now[1] - was[1]);
      const other = [...fingers.values()].find((one) => one !== now);
      const apart = (one) => Math.max(1, Math.hypot(one[0] - other[0], one[1] - other[1]));
      if (dragged > 6) this.hover(null);
      if (other) this.zoomBy(apart(now) / apart(was), other);
      else if (this.zoom > 1)
        this.look(
          this.zoom,
          this.centre.map((middle, k) => middle - (now[k] - was[k]) / this.span[k]),
        );
    });
    on("click", (event) => dragged <= 6 && under(event)?.subject && open(under(event).subject));
    on("dblclick", (event) => under(event) || this.zoomBy(2, place(event)));
    on("wheel", (event) => {
      if (!(event.ctrlKey || event.metaKey)) return;
      event.preventDefault();
      this.zoomBy(2 ** (-clamp(event.deltaY, -50, 50) / 80), place(event));
    });
    on("blur", () => {
      if (this.cursor) this.redraw();
      this.cursor = null;
      this.hover(null);
    });
    on("keydown", (event) => {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key in ARROWS) this.step(ARROWS[event.key]);
      else if (event.key === "Enter" && this.cursor) open(this.cursor.subject);
      else if (["+", "=", "-"].includes(event.key)) this.zoomBy(event.key === "-" ? 0.5 : 2);
      else return;
      event.preventDefault();
    });
  }
}
