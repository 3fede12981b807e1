import { inBlocks } from '../../trace/hot-loops';
import * as known from '../../trace/known-events';
import { ABSENT, Role } from '../../trace/known-events';
import { UNKNOWN_TID, type Row, type Trace } from '../../trace/trace';
import { CoverageIndex } from './coverage-index';
import { gapsAtBrokenChains, silentCpuGaps } from './inferred-gaps';
import type { Lanes } from '../lanes';
import { ownerFieldOf } from '../locks/lock-kinds';
import { Migrations } from './migrations';
import { countOf, rolesByType } from '../recorded-events';
import { interruptLanes } from '../interrupts/interrupt-lanes';
import { StateDecoder } from './state-decoder';
import { StateTracker } from './state-tracker';
import type { ThreadTable } from './threads';
import { forgetUnseenWaits } from './unseen-waits';
import { forgetUnseenRuns } from './unseen-runs';

/** Who ran where, and what every thread was doing, at each instant of a trace. */
export interface Schedule {
  trace: Trace;
  threads: ThreadTable;
  /** A lane for each thread, holding its `State`. It runs from the thread's birth to the trace's end. */
  states: Lanes;
  /** A lane for each CPU, holding a thread's index, CPU_IDLE or CPU_UNKNOWN. */
  cpus: Lanes;
  decoder: StateDecoder;
  coverage: CoverageIndex;
  /** A lane for each CPU, holding the row that began its interrupt, if any were recorded. */
  interrupts: Lanes | undefined;
  migrations: Migrations;
  earlyWakers: ReadonlyMap<Row, Row>;
  brokenChains: number;
  skewedSwitches: number;
  misreportedSleeps: number;
}

const CLONE_THREAD = 0x10000;

/** Events that tell who a thread is, not what it does. They are rare. */
function identify({ lives }: StateTracker, trace: Trace, role: number, row: Row): void {
  const { args, argStart, tid: tids } = trace.events;
  const slot = (at: number) => args[argStart[row] + at];
  if (role === Role.Fork) {
    const { childTid, childPid, childComm } = known.FORK.at;
    if (slot(childTid) <= 0) return;
    const { thread } = lives.born(slot(childTid), row, slot(childComm));
    if (slot(childPid) > 0) thread.pid = slot(childPid);
  } else if (role === Role.NewTask) {
    const { tid, comm, cloneFlags } = known.NEW_TASK.at;
    if (slot(tid) <= 0) return;
    const { thread } = lives.born(slot(tid), row, slot(comm));
    if (slot(cloneFlags + 1) === ABSENT) return;
    if (!(slot(cloneFlags + 1) & CLONE_THREAD)) thread.pid = thread.tid;
    else if (tids[row] > 0) thread.pid = lives.mentioned(tids[row], row).thread.pid;
  } else if (role === Role.Rename) {
    const { tid, comm } = known.RENAME.at;
    // Newer kernels leave the tid out.
    const renamed = slot(tid) === ABSENT ? tids[row] : slot(tid);
    if (renamed > 0 && slot(comm) > 0) lives.mentioned(renamed, row).thread.name = slot(comm);
  } else if (role === Role.ProcessState) {
    const { tid, pid, comm } = known.PROCESS_STATE.at;
    if (slot(tid) <= 0) return;
    const { thread } = lives.mentioned(slot(tid), row);
    if (slot(pid) > 0) thread.pid = slot(pid);
    if (slot(comm) > 0) thread.name ||= slot(comm);
  } else if (role === Role.BpfLockBegin) {
    // An owner that never waits has no line of its own. A reader named in an rwsem's word may be long gone.
    const { ownerTid, ownerComm, flags, word } = known.BPF_LOCK_BEGIN.at;
    const namesReader = ownerFieldOf(slot(flags)) === 'rwsem' && slot(word + 1) & 1;
    if (slot(ownerTid) <= 0 || namesReader) return;
    lives.mentioned(slot(ownerTid), row).thread.name ||= Math.max(slot(ownerComm), 0);
  }
}

/** Beside sched_switch, switch records only add the switches in that a one-process recording lacks. */
function switchRecordRule(trace: Trace): 'all' | 'in' | 'none' {
  if (countOf(trace, Role.Switch) === 0) return 'all';
  const isPerTask = ({ id, name }: Trace['types'][number]) =>
    name === 'PERF_RECORD_SWITCH' && trace.typeCounts[id] > 0;
  return trace.types.some(isPerTask) ? 'in' : 'none';
}

/** Also fills in each event's task, where the file leaves it to the CPU's last switch. */
function replay(trace: Trace, tracker: StateTracker, decoder: StateDecoder): void {
  const { order } = trace;
  const { type, cpu: cpuNumbers, tid: tids, args, argStart } = trace.events;
  const { lives } = tracker;
  const roles = rolesByType(trace);
  const records = switchRecordRule(trace);
  const lastBeforeLoss = new Set(tracker.coverage.gaps.map((gap) => gap.previousRow));
  const hasLoss = lastBeforeLoss.size > 0;
  const { prevTid, prevComm, prevState, nextTid, nextComm } = known.SWITCH.at;
  const { tid: wokenTid, comm: wokenComm, success } = known.WAKE.at;
  const { out, preempt } = known.SWITCH_RECORD.at;

  const replayBlock = (start: number, end: number) => {
    for (let index = start; index < end; index++) {
      const row = order[index];
      const role = roles[type[row]];
      const at = argStart[row];
      const cpu = tracker.cpuAt(cpuNumbers[row], row);
      if (role === Role.Switch) {
        const prev = args[at + prevTid] === ABSENT ? cpu.tid : args[at + prevTid];
        tids[row] = prev;
        tracker.switchOut(
          cpu,
          row,
          prev,
          args[at + prevComm],
          decoder.decode(args[at + prevState]),
        );
        tracker.switchIn(cpu, row, args[at + nextTid], args[at + nextComm]);
      } else if (role === Role.SwitchRecord) {
        // An exiting thread has lost its tid by its last switch.
        if (tids[row] === UNKNOWN_TID && args[at + out] === 1) tids[row] = cpu.tid;
        const tid = tids[row];
        if (args[at + out] !== 1) {
          const isNews = records === 'all' || (records === 'in' && cpu.tid !== tid);
          if (isNews) tracker.switchIn(cpu, row, tid, 0);
        } else if (records === 'all') {
          tracker.switchOut(
            cpu,
            row,
            tid,
            0,
            decoder.recordExits[Number(args[at + preempt] === 1)],
          );
          tracker.leaveUnseen(cpu, row);
        }
      } else {
        const tid = tids[row];
        if (tid === UNKNOWN_TID) tids[row] = cpu.tid;
        else if (tid !== cpu.tid) tracker.seenOn(cpu, tid, row);

        if (role >= Role.Waking && role <= Role.WakeupNew) {
          const woken = args[at + wokenTid];
          // Old kernels also trace wakeups that found the task awake.
          if (woken > 0 && args[at + success] !== 0) {
            const name = args[at + wokenComm];
            if (role === Role.Waking) tracker.waking(lives.alive(woken, row, name), row);
            else if (role === Role.Wakeup) tracker.wakeup(lives.alive(woken, row, name), row);
            else tracker.waking(lives.born(woken, row, name), row);
          }
        } else if ((role >= Role.Fork && role <= Role.ProcessState) || role === Role.BpfLockBegin) {
          identify(tracker, trace, role, row);
        }
      }
      if (hasLoss && lastBeforeLoss.has(row)) tracker.leaveUnseen(cpu, row);
    }
  };
  inBlocks(order.length, replayBlock);
}

export function buildSchedule(trace: Trace): Schedule {
  const decoder = new StateDecoder(trace);
  const gaps = [...trace.coverage.gaps, ...silentCpuGaps(trace)];
  // Before the replay, since it tells which wakeups came from interrupts.
  const interrupts = interruptLanes(trace, gaps);
  const tracker = new StateTracker(trace, new CoverageIndex(gaps, trace.coverage.perTask));
  replay(trace, tracker, decoder);
  const { lives, earlyWakers, chainBreaks, skewedSwitches, misreportedSleeps } = tracker;
  const threads = lives.table;
  threads.applyHints();
  const schedule = {
    trace,
    threads,
    states: lives.finish(),
    cpus: tracker.finishCpus(),
    decoder,
    coverage: tracker.coverage.including(gapsAtBrokenChains(trace, chainBreaks)),
    interrupts,
    migrations: new Migrations(trace),
    earlyWakers,
    brokenChains: chainBreaks.length,
    skewedSwitches,
    misreportedSleeps,
  };
  forgetUnseenRuns(schedule);
  schedule.states = forgetUnseenWaits(schedule);
  return schedule;
}
