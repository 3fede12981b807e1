import { CPU_IDLE, isAsleep, State } from '../../base/thread-state';
import { NO_ROW } from '../../trace/coverage';
import type { EventKind } from '../../trace/event-kind';
import { WAKING } from '../../trace/events/sched';
import type { Row } from '../../trace/trace';
import { LaneWriter } from '../lane-writer';
import type { Lanes, Slice } from '../lanes';
import type { Migration } from './migrations';
import type { Schedule } from './schedule';
import type { Thread } from './threads';
import { isWakeupOf, targetCpuOf } from './wake-events';

/** A longer wait of a thread that moves about may hide a trip to an unrecorded CPU and back. */
const ROUND_TRIP_NS = 10e6;
/** A thread that has moved counts as pinned again after this many runs on one CPU, if it never leaves. */
const SETTLED_RUNS = 3;
/** A waker chooses the queue within microseconds, or a little more on a virtual CPU. */
const PLACEMENT_NS = 1e6;

/** For each slice of a CPU, when that CPU next goes idle. */
function nextIdleTimes({ cpus }: Schedule): Float64Array {
  const times = new Float64Array(cpus.value.length);
  for (let cpu = 0; cpu < cpus.count; cpu++) {
    let nextNs = Infinity;
    for (let slice = cpus.end[cpu] - 1; slice >= cpus.first[cpu]; slice--) {
      times[slice] = nextNs;
      if (cpus.value[slice] === CPU_IDLE) nextNs = cpus.startNs(slice);
    }
  }
  return times;
}

/** Tells which of a thread's times off the CPU were seen whole, although some CPU was not recorded. */
class Witness {
  /** From this time on, the trace ties the thread to one CPU only, as if it were pinned. */
  private readonly settledNs: number;
  private nextMove = 0;

  constructor(
    private readonly schedule: Schedule,
    private readonly thread: Thread,
    /** Its sched_migrate_task events. */
    private readonly moves: readonly Row[],
    private readonly nextIdleNs: Float64Array,
  ) {
    this.settledNs = this.findSettling();
  }

  /** Ask in time order. */
  sawWhole(slice: Slice): boolean {
    const { states } = this.schedule;
    if (states.isLast(this.thread.index, slice)) return false;
    const moves = this.movesWithin(states.startNs(slice), states.startNs(slice + 1));
    if (!isAsleep(states.value[slice])) return this.sawWait(slice, moves);
    return moves.length === 0 && this.sawSleep(slice);
  }

  /**
   * sched_waking names the CPU that the thread last ran on, so a run elsewhere would show. sched_wakeup
   * names only its new queue: a thread that seems pinned may have been anywhere before it.
   */
  private sawSleep(slice: Slice): boolean {
    const { states, trace, coverage } = this.schedule;
    const cpu = trace.events.cpu[states.row[slice]];
    const wakeRow = states.row[slice + 1];
    return (
      isWakeupOf(trace, wakeRow, this.thread.tid) &&
      targetCpuOf(trace, wakeRow) === cpu &&
      this.kindAt(wakeRow) === WAKING &&
      !coverage.gapOn(cpu, states.startNs(slice), states.startNs(slice + 1))
    );
  }

  /** Follows the thread from run queue to run queue. Each must have been recorded, and never empty. */
  private sawWait(slice: Slice, moves: Migration[]): boolean {
    const { states, trace, migrations, coverage } = this.schedule;
    const { time, cpu: cpus } = trace.events;
    const row = states.row[slice];
    const toNs = states.startNs(slice + 1);
    let fromNs = states.startNs(slice);
    const cannotStray =
      fromNs >= this.settledNs ||
      (migrations.recorded && coverage.unseenNs(fromNs, toNs) < ROUND_TRIP_NS);
    if (states.value[slice + 1] !== State.Running || !cannotStray) return false;
    let queue = isWakeupOf(trace, row, this.thread.tid) ? targetCpuOf(trace, row) : cpus[row];
    for (const [index, move] of moves.entries()) {
      const wasQueued = index > 0 || !this.isPlacement(row, move.row);
      if (move.fromCpu !== queue || (wasQueued && !this.sawQueue(queue, fromNs, time[move.row])))
        return false;
      [queue, fromNs] = [move.toCpu, time[move.row]];
    }
    return queue === cpus[states.row[slice + 1]] && this.sawQueue(queue, fromNs, toNs);
  }

  /** After sched_waking the waker chooses a queue, so the CPU that it names may never hold the thread. */
  private isPlacement(wakeRow: Row, moveRow: Row): boolean {
    const { time, cpu, tid } = this.schedule.trace.events;
    const isWakers = cpu[moveRow] === cpu[wakeRow] && tid[moveRow] === tid[wakeRow];
    return (
      this.kindAt(wakeRow) === WAKING && isWakers && time[moveRow] - time[wakeRow] < PLACEMENT_NS
    );
  }

  private movesWithin(fromNs: number, toNs: number): Migration[] {
    const { trace, migrations } = this.schedule;
    const { time } = trace.events;
    while (time[this.moves[this.nextMove]] < fromNs) this.nextMove++;
    const within: Migration[] = [];
    while (time[this.moves[this.nextMove]] < toNs)
      within.push(migrations.at(this.moves[this.nextMove++]));
    return within;
  }

  /** A CPU that goes idle has nothing queued, so another CPU must have taken the thread. */
  private sawQueue(cpu: number, fromNs: number, toNs: number): boolean {
    const { cpus, coverage } = this.schedule;
    if (!(cpu >= 0 && cpu < cpus.count) || coverage.gapOn(cpu, fromNs, toNs)) return false;
    return this.nextIdleNs[cpus.sliceAt(cpu, fromNs)] >= toNs;
  }

  private kindAt(row: Row): EventKind {
    const { types, events } = this.schedule.trace;
    return types[events.type[row]].kind;
  }

  private findSettling(): number {
    const { states, trace } = this.schedule;
    const { index, tid } = this.thread;
    const lastMoveNs = trace.events.time[this.moves.at(-1) ?? NO_ROW] ?? -Infinity;
    const cpus = new Set<number>();
    let runs = 0;
    for (let slice = states.end[index] - 1; slice >= states.first[index]; slice--) {
      const row = states.row[slice];
      const isRun = states.value[slice] === State.Running;
      if (isRun) cpus.add(trace.events.cpu[row]);
      else if (isWakeupOf(trace, row, tid)) cpus.add(targetCpuOf(trace, row));
      if (cpus.size > 1 || states.startNs(slice) <= lastMoveNs) {
        return runs >= SETTLED_RUNS ? states.startNs(slice + 1) : Infinity;
      }
      runs += Number(isRun);
    }
    return lastMoveNs;
  }
}

/**
 * While a CPU is not recorded, a thread that is off the others may be woken there, or run there. Its
 * state is unknown from the gap to its next event, unless the events show that neither happened.
 */
export function forgetUnseenWaits(schedule: Schedule): Lanes {
  const { trace, states, threads, coverage, migrations } = schedule;
  if (coverage.gaps.length === 0) return states;
  // A gap splits at most one slice of a lane.
  const capacity = states.end.map((end, lane) => {
    const count = end - states.first[lane];
    return count + Math.min(count, coverage.onAnyCpu.length);
  });
  const writer = LaneWriter.withCapacity(trace, capacity, Uint8Array);
  const moves = migrations.rowsByTid();
  const nextIdleNs = nextIdleTimes(schedule);
  for (const thread of threads.all) {
    const lane = thread.index;
    const witness = new Witness(schedule, thread, moves.get(thread.tid) ?? [], nextIdleNs);
    for (let slice = states.first[lane]; slice < states.end[lane]; slice++) {
      const state = states.value[slice];
      const startNs = states.startNs(slice);
      const isSafe = state === State.Running || state === State.Dead || state === State.Unknown;
      const overlap = isSafe ? undefined : coverage.gapWithin(startNs, states.endNs(lane, slice));
      const gap = overlap && !witness.sawWhole(slice) ? overlap : undefined;
      const startsInGap =
        gap !== undefined && (gap.fromNs <= startNs || gap.previousRow === NO_ROW);
      writer.append(lane, states.row[slice], startsInGap ? State.Unknown : state);
      if (gap && !startsInGap) writer.append(lane, gap.previousRow, State.Unknown);
    }
  }
  return writer.finish(states.count);
}
