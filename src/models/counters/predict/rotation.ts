import type { Pmu } from '../cpu/pmu';
import { type Claim, watchdogClaim } from './claim';
import type { OpenGroup } from './open';
import { emptyPmu, type PmuState } from './pmu-state';

/** Remembered counters can take very long to recur. Past this, shares are averages. */
const MOST_ROUNDS = 256;

export type Obstacle = 'counters' | 'exclusive-on' | 'not-alone';

/** One pass over a list of groups. It ends at the first group that does not go on. */
export interface Pass {
  /** How many went on, from the head. */
  placed: number;
  /** What kept the next one off, if there is a next one. */
  obstacle?: Obstacle;
}

export interface Settings {
  watchdog: boolean;
  /** The events are in the CPU's own lists, where the watchdog is. */
  systemWide: boolean;
}

/**
 * Where masks only nest, the kernel's search finds every assignment that exists. The fast path then
 * changes which counter an event gets, but never whether it runs.
 */
function searchIsPerfect(claims: readonly Claim[]): boolean {
  const masks = new Set<number>();
  for (const { constraint, corrupts } of claims) {
    if (corrupts || constraint.overlap) return false;
    masks.add(constraint.general);
  }
  const all = [...masks];
  const nests = all.every((a) => all.every((b) => [0, a, b].includes(a & b)));
  return (
    nests &&
    claims.every(
      ({ constraint: { general, fixed } }) =>
        !fixed || !general || all.every((other) => (other & ~general) === 0),
    )
  );
}

/** The kernel's scheduling of one session on one PMU. It changes what the claims remember. */
export class Rotation {
  readonly state: PmuState;
  readonly pinned: OpenGroup[];
  readonly flexible: OpenGroup[];
  readonly pinnedPass: Pass;
  /** The watchdog and the pinned events that went on. */
  readonly resident: Claim[];
  /** The index in `flexible` of the group that the next pass starts with. */
  head = 0;
  /** Groups offered so far: the planner's measure of work. */
  offers = 0;

  constructor(groups: readonly OpenGroup[], pmu: Pmu, { watchdog, systemWide }: Settings) {
    const hardware = groups.filter(({ claims }) => claims.length > 0);
    this.pinned = hardware.filter(({ pinned }) => pinned);
    this.flexible = hardware.filter(({ pinned }) => !pinned);
    this.state = emptyPmu(pmu);
    if (watchdog) {
      this.state.add([watchdogClaim(pmu)]);
      this.state.enable();
    }
    this.pinnedPass = this.offer(this.pinned, 0, watchdog && systemWide, false);
    this.resident = [...this.state.claims];
  }

  /** One tick: the flexible groups come off and go on again, and the first moves to the end. */
  tick(): Pass {
    const blocked = this.pinnedPass.placed > 0 && this.pinned[0].exclusive;
    this.state.keepFirst(this.resident.length);
    const pass = this.offer(this.flexible, this.head, false, blocked);
    this.state.enable();
    if (pass.obstacle) this.head = (this.head + 1) % this.flexible.length;
    return pass;
  }

  /**
   * Runs until the state recurs, and stops at the start of the cycle. `ticksOn` is the number of
   * the cycle's ticks in which each flexible group runs.
   */
  settle(): { ticks: number; ticksOn: number[]; exact: boolean } {
    const count = this.flexible.length;
    const claims = [...this.resident];
    for (const group of this.flexible) claims.push(...group.claims);
    const withCounters = !searchIsPerfect(claims);
    const seen = new Map<string, number>();
    const totals = [this.flexible.map(() => 0)];
    for (let round = 0; ; round++) {
      const memory = this.memory(claims, withCounters);
      const since = seen.get(memory) ?? (round === MOST_ROUNDS ? MOST_ROUNDS / 2 : undefined);
      if (since !== undefined) {
        const ticksOn = totals[round].map((total, group) => total - totals[since][group]);
        return { ticks: (round - since) * count, ticksOn, exact: seen.has(memory) };
      }
      seen.set(memory, round);
      const total = totals[round].slice();
      totals.push(total);
      if (!this.goRound(total)) return { ticks: 1, ticksOn: total.fill(1), exact: true };
    }
  }

  /** Gives each group a tick at the head, and counts who runs. False if all fit, and none rotates. */
  private goRound(ticksOn: number[]): boolean {
    do {
      const { head } = this;
      const { placed, obstacle } = this.tick();
      if (!obstacle) return false;
      for (let turn = 0; turn < placed; turn++) ticksOn[(head + turn) % ticksOn.length]++;
    } while (this.head !== 0);
    return true;
  }

  private offer(groups: OpenGroup[], head: number, occupied: boolean, blocked: boolean): Pass {
    for (let placed = 0; placed < groups.length; placed++) {
      const group = groups[(head + placed) % groups.length];
      this.offers++;
      if (blocked || (placed > 0 && groups[head].exclusive)) {
        return { placed, obstacle: 'exclusive-on' };
      }
      if (group.exclusive && (occupied || placed > 0)) return { placed, obstacle: 'not-alone' };
      if (!this.state.add(group.claims)) return { placed, obstacle: 'counters' };
    }
    return { placed: groups.length, obstacle: undefined };
  }

  private memory(claims: readonly Claim[], withCounters: boolean): string {
    const codeOf = ({ counter, register }: Claim) =>
      64 * (register + 1) + (withCounters ? counter + 1 : 0);
    return String.fromCharCode(...claims.map(codeOf));
  }
}
