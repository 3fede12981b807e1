import type { Analysis } from '../analysis/analyse';
import { locks } from '../analysis/locks/feature';
import { countOf, countsByName } from '../analysis/recorded-events';
import { samples } from '../analysis/samples/feature';
import { wholeScope } from '../analysis/scope';
import { sched } from '../analysis/sched/feature';
import type { Schedule } from '../analysis/sched/schedule';
import type { Thread } from '../analysis/sched/threads';
import { STATE_KEYS, type StateKey } from '../base/thread-state';
import { threadOfTrack } from '../base/tracks';
import { TRACK_EVENT } from '../trace/events/markers';
import { SWITCH, SWITCH_RECORD } from '../trace/events/sched';
import type { Trace } from '../trace/trace';

const HOTTEST_FUNCTIONS = 20;

/** Beside sched_switch, perf's switch records are side records, like COMM and MMAP. */
export function eventCount(trace: Trace): number {
  const side = trace.types.filter(({ kind }) => kind === SWITCH_RECORD && countOf(trace, SWITCH));
  return side.reduce((rest, { id }) => rest - trace.typeCounts[id], trace.events.count);
}

/** Events of this name are not among the trace's `events`. */
export const isCountedApart = (trace: Trace, name: string) =>
  name === TRACK_EVENT ||
  (name.startsWith('PERF_RECORD_SWITCH') && eventCount(trace) < trace.events.count);

export const cpuCount = (trace: Trace) => Math.max(trace.cpuCount, trace.facts.cpuCount ?? 0);

function switchOutStates({ decoder }: Schedule, thread: Thread): Record<string, number> {
  const counts = new Map<string, number>();
  for (const [index, count] of thread.exitCounts.entries()) {
    const { letters } = decoder.exits[index];
    if (count > 0) counts.set(letters, (counts.get(letters) ?? 0) + count);
  }
  return Object.fromEntries(counts);
}

export type Summary = ReturnType<typeof summarize>;

/** What `perfloupe summary --json` prints. Scripts rely on these keys. */
export function summarize(analysis: Analysis) {
  const { schedule, findings, notices } = analysis;
  const { stats } = analysis.resultOf(sched).whole;
  const { trace, threads } = schedule;
  const onClock = (ns: number) => String(trace.baseNs + BigInt(Math.round(ns)));
  const counts = countsByName(trace);
  const trackEvents = counts.find(([name]) => name === TRACK_EVENT)?.[1] ?? 0;
  return {
    format: trace.format,
    kernel: trace.facts.kernel ?? null,
    cpus: cpuCount(trace),
    events: eventCount(trace) - trackEvents,
    trackEvents,
    lost: trace.lost,
    startNs: onClock(0),
    durationNs: trace.durationNs,
    byName: Object.fromEntries(counts.filter(([name]) => !isCountedApart(trace, name))),
    threads: threads.all.map((thread) => {
      const { stateNs, migrations, latency } = stats[thread.index];
      const states = STATE_KEYS.map((key, state) => [key, stateNs[state]]);
      return {
        tid: thread.tid,
        pid: thread.pid > 0 ? thread.pid : null,
        comm: threads.nameOf(thread),
        switchesOut: thread.switchesOut,
        runningNs: thread.completeRunsNs,
        switchOutStates: switchOutStates(schedule, thread),
        stateNs: Object.fromEntries(states) as Record<StateKey, number>,
        migrations,
        wakeupLatency: latency,
      };
    }),
    locks: analysis.resultOf(locks).totals,
    lockReport: trace.facts.lockReport ?? null,
    hottestFunctions: (
      analysis.resultOf(samples)?.hottestFunctions(wholeScope(trace)).functions ?? []
    )
      .slice(0, HOTTEST_FUNCTIONS)
      .map(({ name, module, self, total }) => ({ name, file: module || null, self, total })),
    misreportedSleeps: schedule.misreportedSleeps,
    findings: findings.map(({ kind, message, track, fromNs, toNs }) => ({
      kind,
      message,
      tid: threads.all[threadOfTrack(track) ?? -1]?.tid ?? null,
      beginNs: onClock(fromNs),
      endNs: onClock(toNs),
    })),
    notices,
  };
}
