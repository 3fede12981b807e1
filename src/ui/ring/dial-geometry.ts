// Positions on the dial are in turns, clockwise from the top. Lengths are in its viewBox's units.

export const HALF_WIDTH = 290;
export const HALF_HEIGHT = 212;
export const RADIUS = {
  hand: 92,
  zone: 105,
  inner: 112,
  outer: 160,
  rim: 163.5,
  alert: 174,
  label: 188,
};

const LABEL_GAP = 16;

export function pointAt(turns: number, radius: number) {
  const angle = 2 * Math.PI * turns;
  return { x: radius * Math.sin(angle), y: -radius * Math.cos(angle) };
}

function coordinates(turns: number, radius: number): string {
  const { x, y } = pointAt(turns, radius);
  return `${x.toFixed(2)} ${y.toFixed(2)}`;
}

/** An arc to stroke. In two halves, since one SVG arc cannot close a circle. */
export function arcPath(from: number, to: number, radius: number): string {
  const half = (end: number) => `A${radius} ${radius} 0 0 1 ${coordinates(end, radius)}`;
  return `M${coordinates(from, radius)}${half((from + to) / 2)}${half(to)}`;
}

export function spokePath(turns: number, fromRadius: number, toRadius: number): string {
  return `M${coordinates(turns, fromRadius)}L${coordinates(turns, toRadius)}`;
}

export interface LabelPlace {
  x: number;
  y: number;
  /** 1 on the right of the dial, -1 on the left. */
  side: number;
}

/** Pushes each label at least a line past the one before it, going down (1) or up (-1). */
function push(labels: LabelPlace[], direction: number, from = -Infinity): void {
  let least = from;
  for (const label of direction > 0 ? labels : labels.toReversed()) {
    label.y = direction * Math.max(direction * label.y, least);
    least = direction * label.y + LABEL_GAP;
  }
}

/** Places labels round the dial, each as near to its mark as the others allow. */
export function placeLabels(marks: number[]): LabelPlace[] {
  const places = marks.map((turns) => ({
    ...pointAt(turns, RADIUS.label),
    side: turns % 1 < 0.5 ? 1 : -1,
  }));
  const edge = HALF_HEIGHT - LABEL_GAP / 2;
  for (const side of [1, -1]) {
    const labels = places.filter((place) => place.side === side).sort((a, b) => a.y - b.y);
    // Away from the dial first, then back from the edges.
    push(
      labels.filter(({ y }) => y < 0),
      -1,
    );
    push(labels, 1, -edge);
    push(labels, -1, -edge);
  }
  return places.map(({ x, y, side }) => {
    const clearOfDial = Math.sqrt(Math.max(0, RADIUS.label ** 2 - y ** 2));
    return { x: side * Math.max(Math.abs(x), clearOfDial, 8), y, side };
  });
}
