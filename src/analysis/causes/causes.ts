import { group } from 'd3';
import { Cause, CAUSE_KEYS } from '../../base/causes';
import { once } from '../../base/once';
import { isAsleep, isWaitingForCpu, State } from '../../base/thread-state';
import type { TimeRange } from '../../base/tracks';
import { formatDuration } from '../../base/units';
import type { Row } from '../../trace/trace';
import type { CarriedCauses } from '../../trace/excerpt';
import { disks } from '../disks/feature';
import type { Groundwork } from '../feature';
import { interruptName } from '../interrupts/interrupt-lanes';
import { LaneBuilder } from '../lane-builder';
import type { Lanes, Slice } from '../lanes';
import { wakerOf } from '../sched/wakers';
import { NO_SPAN } from '../span-log';
import { evidenceIn, hasWakeups, type Evidence } from './evidence';
import { phraseOf, ReasonTable, type Reason } from './reason';
import { Sleeps } from './sleeps';
import { throttlesByProbes } from './throttle-probes';
import { throttlesByIdleCpus, type Throttle } from './throttling';

/** Some time of one thread. */
export type ThreadTime = TimeRange & { thread: number };

type ReasonVisitor = (reason: Reason, fromNs: number, toNs: number, row: Row) => void;

/** A sleep through more changes of a lock's owner than this is not split by them. */
const MAX_OWNERS = 16;

/** The cause of every instant of every thread. Its lanes are built when they are first needed. */
export class Causes {
  readonly sleeps: Sleeps;
  readonly table = new ReasonTable();
  /** By a wait's slice, in time order. */
  readonly throttles: ReadonlyMap<Slice, Throttle[]>;
  /** A lane for each thread, holding an index into `table`. */
  readonly lanes = once(() => this.buildLanes());

  private readonly splitsRuns: boolean;
  /** Without wakeups, a sleep lasts until the thread runs. */
  private readonly hidesWakeups: boolean;
  /** An excerpt's causes rest on all its evidence. With less, they are worked out from its events. */
  private readonly carried: (CarriedCauses & { ids: number[] }) | undefined;

  constructor(
    readonly groundwork: Groundwork,
    readonly evidence: readonly Evidence[],
  ) {
    this.sleeps = new Sleeps(groundwork, evidence);
    this.splitsRuns = evidence.includes('interrupts');
    this.hidesWakeups = !evidence.includes('wakeups') && hasWakeups(groundwork);
    const carried = groundwork.schedule.trace.excerpt?.causes;
    if (carried && evidenceIn(groundwork).every((name) => evidence.includes(name))) {
      this.carried = { ...carried, ids: carried.reasons.map((each) => this.table.intern(each)) };
      this.throttles = group(carried.throttles, ({ slice }) => slice);
      return;
    }
    const probed = evidence.includes('throttling probes') ? throttlesByProbes(groundwork) : [];
    const told = new Set(probed.map(({ slice }) => slice));
    const all = [
      ...probed,
      ...throttlesByIdleCpus(groundwork).filter(({ slice }) => !told.has(slice)),
    ];
    this.throttles = group(
      all.sort((a, b) => a.fromNs - b.fromNs),
      ({ slice }) => slice,
    );
  }

  /** Each stretch of one reason, cut to the time. `row` is the event that began the state. */
  visit(time: ThreadTime, take: ReasonVisitor): void {
    this.visitLane(this.lanes(), time.thread, time, take);
  }

  /** The same for a short time, without the cost of building all lanes. */
  visitBrief(time: ThreadTime, take: ReasonVisitor): void {
    const { states, trace } = this.groundwork.schedule;
    const [first, end] = states.within(time.thread, time.fromNs, time.toNs);
    const lane = new LaneBuilder(trace.durationNs);
    for (let slice = first; slice < end; slice++) this.writeSlice(lane, time.thread, slice);
    lane.endLane();
    this.visitLane(lane.finish(), 0, time, take);
  }

  private visitLane(
    lanes: Lanes,
    lane: number,
    { fromNs, toNs }: TimeRange,
    take: ReasonVisitor,
  ): void {
    const [first, end] = lanes.within(lane, fromNs, toNs);
    for (let slice = first; slice < end; slice++) {
      const reason = this.table.all[lanes.value[slice]];
      const from = Math.max(lanes.startNs(slice), fromNs);
      const to = Math.min(lanes.endNs(lane, slice), toNs);
      if (to > from && reason.cause !== Cause.Dead) take(reason, from, to, lanes.row[slice]);
    }
  }

  /** By cause. */
  totalsOf(times: Iterable<ThreadTime>): number[] {
    const totals = new Float64Array(CAUSE_KEYS.length);
    const add = ({ cause }: Reason, fromNs: number, toNs: number) =>
      void (totals[cause] += toNs - fromNs);
    for (const time of times) this.visit(time, add);
    return Array.from(totals);
  }

  /** As the sleep began. */
  reasonOfSleep(thread: number, slice: Slice): Reason {
    if (!this.carried) return this.sleeps.reasonOf(thread, slice);
    const { reasons, parts } = this.carried;
    return reasons[parts.value[parts.bounds[slice]]];
  }

  labelOf = (thread: number): string => {
    const { threads } = this.groundwork.schedule;
    return threads.labelOf(threads.all[thread]);
  };

  /** The evidence for a reason within one slice of a thread's states, with the time of the request that ended it. */
  explain(reason: Reason, thread: number, stateSlice: Slice): string {
    const { groundwork } = this;
    const completion =
      reason.device &&
      this.sleeps.completionOf(
        wakerOf(groundwork.schedule, thread, stateSlice),
        groundwork.schedule.states.value[stateSlice],
      );
    const requests = groundwork.resultOf(disks)?.requests;
    const request =
      typeof completion === 'number' ? requests?.byCompletion.get(completion) : undefined;
    return phraseOf(
      reason,
      this.labelOf,
      request === undefined ? '' : ` for ${formatDuration(requests!.lengthNs(request))}`,
    );
  }

  private buildLanes(): Lanes {
    const { states, trace } = this.groundwork.schedule;
    const lanes = new LaneBuilder(trace.durationNs, states.value.length);
    for (let thread = 0; thread < states.count; thread++) {
      for (let slice = states.first[thread]; slice < states.end[thread]; slice++)
        this.writeSlice(lanes, thread, slice);
      lanes.endLane();
    }
    return lanes.finish();
  }

  /** Writes the parts of one slice of a thread's states. */
  writeSlice(lanes: LaneBuilder, thread: number, slice: Slice): void {
    const { states } = this.groundwork.schedule;
    const state = states.value[slice];
    const row = states.row[slice];
    const ns = states.startNs(slice);
    if (this.carried) {
      const { parts, ids } = this.carried;
      for (let part = parts.bounds[slice]; part < parts.bounds[slice + 1]; part++)
        lanes.push(row, parts.start[part], ids[parts.value[part]]);
    } else if (state === State.Running) {
      lanes.push(row, ns, Cause.Running);
      if (this.splitsRuns) this.addInterrupts(lanes, thread, slice);
    } else if (state === State.Runnable && this.hidesWakeups) {
      const wasAsleep = slice > states.first[thread] && isAsleep(states.value[slice - 1]);
      lanes.push(
        row,
        ns,
        wasAsleep ? this.table.intern(this.sleeps.reasonOf(thread, slice - 1)) : Cause.Unknown,
      );
    } else if (isWaitingForCpu(state)) {
      lanes.push(row, ns, Cause.CpuWait);
      if (this.throttles.size > 0) this.addThrottles(lanes, thread, slice);
    } else if (isAsleep(state)) {
      const reason = this.sleeps.reasonOf(thread, slice);
      lanes.push(row, ns, this.table.intern(reason));
      if (reason.lock) this.addOwners(lanes, thread, slice);
    } else lanes.push(row, ns, state === State.Dead ? Cause.Dead : Cause.Unknown);
  }

  private addInterrupts(lanes: LaneBuilder, thread: number, slice: Slice): void {
    const { states, trace } = this.groundwork.schedule;
    const interrupts = this.groundwork.schedule.interrupts!;
    const [row, fromNs, toNs] = [
      states.row[slice],
      states.startNs(slice),
      states.endNs(thread, slice),
    ];
    const cpu = trace.events.cpu[row];
    const [first, end] = cpu < interrupts.count ? interrupts.within(cpu, fromNs, toNs) : [0, 0];
    for (let part = first; part < end && interrupts.startNs(part) < toNs; part++) {
      const entry = interrupts.value[part];
      const id =
        entry === NO_SPAN
          ? Cause.Running
          : this.table.intern({ cause: Cause.Interrupts, interrupt: interruptName(trace, entry) });
      lanes.change(row, Math.max(interrupts.startNs(part), fromNs), id);
    }
  }

  private addThrottles(lanes: LaneBuilder, thread: number, slice: Slice): void {
    const { states } = this.groundwork.schedule;
    let reachedNs = 0;
    for (const { fromNs, toNs, limit } of this.throttles.get(slice) ?? []) {
      if (toNs <= reachedNs) continue;
      lanes.change(
        states.row[slice],
        Math.max(fromNs, reachedNs),
        this.table.intern({ cause: Cause.Throttled, note: `by ${limit}` }),
      );
      if ((reachedNs = toNs) < states.endNs(thread, slice))
        lanes.change(states.row[slice], toNs, Cause.CpuWait);
    }
  }

  private addOwners(lanes: LaneBuilder, thread: number, slice: Slice): void {
    const { states } = this.groundwork.schedule;
    const contention = this.sleeps.contention!;
    const { holders } = contention;
    const [row, fromNs, toNs] = [
      states.row[slice],
      states.startNs(slice),
      states.endNs(thread, slice),
    ];
    const wait = contention.waitAt(thread, fromNs);
    const [first, end] = holders.within(contention.waits.lock[wait], fromNs, toNs);
    if (end - first > MAX_OWNERS) {
      const { lock } = this.sleeps.lockReason(wait, holders.value[first]);
      return lanes.change(
        row,
        fromNs,
        this.table.intern({ cause: Cause.Lock, lock, note: 'held by many in turn' }),
      );
    }
    for (let part = first; part < end && holders.startNs(part) < toNs; part++)
      lanes.change(
        row,
        Math.max(holders.startNs(part), fromNs),
        this.table.intern(this.sleeps.lockReason(wait, holders.value[part])),
      );
  }
}
