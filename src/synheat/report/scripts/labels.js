// Chooses which points get a label, and where, so that no label covers another label or a point.

const LINE_HEIGHT = 13;
const GRID = 4;
/** Kept free past the far end of a label that stands beside its point, or it would seem to name the next one. */
const CLEARANCE = 10;
const MOST_LABELS_TRIED = 500;
const LABEL_FONT = `11.5px ${getComputedStyle(document.documentElement).getPropertyValue("--sans")}`;
const ruler = document.createElement("canvas").getContext("2d");
ruler.font = LABEL_FONT;

/** How far a place is from a line, whose middle stands `bend` pixels to one side; Infinity beyond its ends. */
function offLine(x, y, { from, to }, bend) {
  const [dx, dy] = [to.x - from.x, to.y - from.y];
  const square = dx * dx + dy * dy || 1;
  const along = ((x - from.x) * dx + (y - from.y) * dy) / square;
  if (along <= 0 || along >= 1) return Infinity;
  const length = Math.sqrt(square);
  const aside = ((y - from.y) * dx - (x - from.x) * dy) / length - 4 * bend * along * (1 - along);
  return Math.abs(aside) / Math.hypot(1, (4 * bend * (1 - 2 * along)) / length);
}

/** A name in lines of about `widest` pixels. Nothing is cut. A word that is too wide is broken. */
function wrapped(name, widest) {
  const measure = (text) => ruler.measureText(text).width;
  const pieces = name.split(/(?<= )/).flatMap((word) => (measure(word) > 1.3 * widest ? [...word] : [word]));
  const lines = [""];
  for (const piece of pieces) {
    if (lines.at(-1) && measure((lines.at(-1) + piece).trim()) > widest) lines.push("");
    lines[lines.length - 1] += piece;
  }
  const trimmed = lines.map((line) => line.trim());
  return { lines: trimmed, widest, across: Math.max(...trimmed.map(measure)), down: lines.length * LINE_HEIGHT };
}

/** The top left corners at which a label may stand, the best first. Those `far` off need a line to the point. */
function* corners({ x, y, pull = [0, 0] }, { across, down }, gap, reach) {
  const [middle, centre] = [y - down / 2, x - across / 2];
  const [above, below, right, left] = [y - gap - down + 1, y + gap - 1, x + gap, x - gap - across];
  // The sides that face away from the point's edges come first.
  const [near, other] = pull[1] > 0.05 ? [above, below] : [below, above];
  const [free, busy] = pull[0] > 0 ? [left, right] : [right, left];
  const beside = (side) => ({ x: side, y: middle, before: side === left ? CLEARANCE : 0, after: CLEARANCE });
  const best = [{ x: centre, y: near }, beside(free)];
  yield* Math.abs(pull[0]) > 1.5 * Math.abs(pull[1]) ? best.reverse() : best;
  yield* [{ x: x - 6, y: near }, { x: x + 6 - across, y: near }, { x: centre, y: other }, beside(busy)];
  yield* [
    { x: x - 6, y: other },
    { x: x + 6 - across, y: other },
  ];
  for (let away = gap + 10; away < reach; away += 10)
    for (let turn = 0; turn < 16; turn++) {
      const [dx, dy] = [Math.cos((turn * Math.PI) / 8), Math.sin((turn * Math.PI) / 8)];
      yield { x: x + away * dx + ((dx - 1) * across) / 2, y: y + away * dy + ((dy - 1) * down) / 2, far: true };
    }
}

/** The labels that fit. `points` come by falling priority; `reach` says how far from one its label may go. */
function placeLabels(points, { obstacles, width, height, radius, reach, forced }) {
  const columns = Math.ceil(width / GRID) + 8;
  const taken = new Uint8Array(columns * (Math.ceil(height / GRID) + 1));
  const [POINT, LABEL] = [1, 2];
  const everyCell = (left, top, across, down, visit) => {
    for (let row = Math.round(top / GRID); row < Math.round((top + down) / GRID); row++)
      for (let column = Math.round(left / GRID); column < Math.round((left + across) / GRID); column++)
        if (!visit(row * columns + column + 4)) return false;
    return true;
  };
  const inFrame = ({ x, y }) => x > 0 && x < width && y > 0 && y < height;
  const visible = obstacles.filter(inFrame);
  for (const { x, y } of visible) everyCell(x - radius, y - radius, 2 * radius, 2 * radius, (k) => (taken[k] = POINT));
  everyCell(width - 44, 0, 44, 76, (k) => (taken[k] = LABEL)); // the buttons that zoom

  const widest = width < 500 ? 96 : 124;
  const placed = [];
  for (const point of points.filter(inFrame).slice(0, MOST_LABELS_TRIED)) {
    if (point.label?.widest !== widest) point.label = wrapped(point.title, widest);
    const { across, down } = point.label;
    const spot = (obstacle, anywhere) => {
      for (const corner of corners(point, point.label, radius + (forced(point) ? 6 : 3), reach(point))) {
        const { x, y, before = 0, after = 0 } = corner;
        if (x < 2 || y < 0 || x + across > width - 2 || y + down > height) continue;
        if (!everyCell(x - 1 - before, y, across + 2 + after, down, (k) => taken[k] < obstacle)) continue;
        // No other point may lie as near to the label as its own, or on the line that leads to it.
        const foot = (one) => ({ x: clamp(one.x, x, x + across), y: clamp(one.y, y, y + down) });
        const away = (one) => Math.hypot(one.x - foot(one).x, one.y - foot(one).y);
        const [mine, leader] = [corner.far ? radius + 4 : away(point) + 2, { from: point, to: foot(point) }];
        const rival = (one) => away(one) < mine || (corner.far && offLine(one.x, one.y, leader, 0) < radius + 1);
        const apart = (one) => Math.hypot(one.x - point.x, one.y - point.y) > radius / 2;
        if (anywhere || !visible.some((one) => rival(one) && apart(one))) return corner;
      }
    };
    const corner = spot(POINT, false) ?? (forced(point) && spot(LABEL, true));
    if (!corner) continue;
    everyCell(corner.x - GRID, corner.y - GRID, across + 2 * GRID, down + 2 * GRID, (k) => (taken[k] = LABEL));
    placed.push({ ...corner, ...point.label, point });
  }
  return placed;
}
