// A graph as a chart: its edges, which bend round the dots in their way.

const EDGE_COLOURS = { together: "#0b66a3", opposite: "#d55e00", linked: "#5d6671", untested: "#bcc2c9" };
/** With more edges times nodes than this, edges run straight: they are too dense to follow anyway. */
const MOST_TO_ROUTE = 250_000;

class Network extends Chart {
  edges = [];

  project() {
    const side = clamp(this.width / 14, 40, 80);
    this.margin = [side, 44, side + 12, 44];
    super.project();
  }

  pointSize() {
    return Math.min(super.pointSize(), 3 + (this.width * this.zoom) / 450);
  }

  /** Draw these edges and no others. The nodes stay where they are. */
  show(edges) {
    for (const node of this.points) Object.assign(node, { degree: 0, pull: [0, 0] });
    for (const { from, to } of edges) {
      const length = Math.hypot(to.u - from.u, to.v - from.v) || 1;
      for (const [near, far] of [
        [from, to],
        [to, from],
      ]) {
        near.degree++;
        near.pull[0] += (far.u - near.u) / length;
        near.pull[1] += (far.v - near.v) / length;
      }
    }
    for (const node of this.points) node.hollow = !node.degree;
    [this.edges, this.routedFor] = [edges, null];
    this.redraw();
  }

  /** Give each edge the least bend that clears the other nodes, or failing that the one that comes nearest to it. */
  route() {
    if (this.routedFor === String(this.span)) return;
    this.routedFor = String(this.span);
    const clear = this.radius + 2.5;
    const routed = this.edges.length * this.points.length <= MOST_TO_ROUTE;
    for (const edge of this.edges) {
      edge.bend = 0;
      if (!routed) continue;
      const { from, to } = edge;
      const near = this.points.filter(
        (node) => node !== from && node !== to && offLine(node.x, node.y, edge, 0) < 8 * clear,
      );
      const room = (bend) => Math.min(clear, ...near.map((node) => offLine(node.x, node.y, edge, bend)));
      const most = Math.min(Math.hypot(to.x - from.x, to.y - from.y) / 3, 7 * clear);
      let best = room(0);
      for (let size = 2; size <= most && best < clear; size += 2)
        for (const bend of [size, -size]) {
          const free = room(bend);
          if (free > best) [best, edge.bend] = [free, bend];
        }
    }
  }

  isLit({ from, to }) {
    const around = this.chosen.size ? this.chosen : this.lit;
    return this.lit.has(from) && this.lit.has(to) && (around.has(from) || around.has(to));
  }

  drawUnder(pen) {
    this.route();
    const usual = Math.min(0.8, 14 / Math.sqrt(this.edges.length), 900 / this.edges.length);
    for (const edge of this.edges) {
      const { from, to, bend } = edge;
      const lit = this.isLit(edge);
      pen.globalAlpha = lit ? Math.min(1, 4 * usual) : this.lit.size ? usual / 4 : usual;
      pen.strokeStyle = EDGE_COLOURS[edge.colour];
      pen.lineWidth = lit ? 2 : edge.weak ? 1 : 1.4;
      pen.setLineDash(edge.weak && (lit || this.edges.length < 3000) ? [3, 3] : []);
      const [dx, dy] = [to.x - from.x, to.y - from.y];
      const out = (2 * bend) / (Math.hypot(dx, dy) || 1);
      pen.beginPath();
      pen.moveTo(from.x, from.y);
      if (bend) pen.quadraticCurveTo(from.x + dx / 2 - out * dy, from.y + dy / 2 + out * dx, to.x, to.y);
      else pen.lineTo(to.x, to.y);
      pen.stroke();
    }
  }

  importance(node) {
    return node.degree;
  }

  /** In a large graph, names on the nodes that are dimmed or have no edge would be clutter until it is zoomed. */
  labelled() {
    if (this.points.length <= FEW_POINTS || this.zoom > 2) return this.points;
    return this.lit.size ? this.lit : this.points.filter((node) => node.degree || !this.edges.length || this.zoom > 1);
  }

  at(x, y, slack) {
    const node = least(this.points, (one) => Math.hypot(one.x - x, one.y - y), this.radius + slack);
    return node ?? least(this.edges, (edge) => offLine(x, y, edge, edge.bend ?? 0), slack) ?? super.at(x, y, slack);
  }

  describe(item) {
    return (item.from ? [item.from, item.to] : [item]).map((node) => html("p", {}, nodeLabel(node)));
  }
}
