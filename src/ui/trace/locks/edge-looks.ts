import type { Evidence } from '../../../analysis/locks/claim';
import { formatCount, formatDuration } from '../../../base/units';
import type { Instant } from '../../../engine/lock-queries/instant';
import type { PlacedEdge } from '../../../engine/lock-queries/layout';

const STROKE = { thinnest: 1.25, thickest: 6.5 };

export interface EdgeLook {
  isActive: boolean;
  /** Wait time: in all, or so far. */
  ns: number;
  label: string;
  evidence: Evidence | null;
  width: number;
}

type Weighed = Omit<EdgeLook, 'width'>;

const inTotal = ({ ns, evidence }: PlacedEdge): Weighed => ({
  isActive: true,
  ns,
  label: formatDuration(ns),
  evidence,
});

/** A thread with no edge of its own lights the one that stands for the rest. */
function atInstant(edges: PlacedEdge[], { waits }: Instant): Weighed[] {
  const seatOf = (role: string, lock: number, party: number | null) => `${role} ${lock} ${party}`;
  const bySeat = new Map(
    edges.map(({ role, lock, party }) => [seatOf(role, lock, party), [] as Instant['waits']]),
  );
  for (const wait of waits) {
    const own = (role: string, party: number) => bySeat.get(seatOf(role, wait.lock, party));
    const rest = (role: string) => bySeat.get(seatOf(role, wait.lock, null));
    (own('waits', wait.thread) ?? rest('waits'))?.push(wait);
    (own('holds', wait.holder) ?? (wait.isChangingHands ? undefined : rest('holds')))?.push(wait);
  }
  return edges.map((edge) => {
    const active = bySeat.get(seatOf(edge.role, edge.lock, edge.party)) ?? [];
    const ns = active.reduce((sum, { waitedNs }) => sum + waitedNs, 0);
    if (active.length === 0) return { isActive: false, ns, label: '', evidence: edge.evidence };
    if (edge.role === 'holds') {
      const { evidence } = active[0];
      return { isActive: true, ns, label: evidence ?? '', evidence };
    }
    const label = edge.party === null ? `${formatCount(active.length)} now` : formatDuration(ns);
    return { isActive: true, ns, label, evidence: null };
  });
}

/** Widths go by the square root of the time, so that light edges stay visible beside heavy ones. */
export function edgeLooks(edges: PlacedEdge[], instant: Instant | undefined): EdgeLook[] {
  const looks = instant ? atInstant(edges, instant) : edges.map(inTotal);
  const heaviestNs = Math.max(1, ...looks.map(({ ns }) => ns));
  const span = STROKE.thickest - STROKE.thinnest;
  return looks.map((look) => ({
    ...look,
    width: STROKE.thinnest + span * Math.sqrt(look.ns / heaviestNs),
  }));
}
