/** Throttling as the recipe's kprobes see it. They name a run queue, and not its threads. */
import { group, mode } from 'd3';
import { isWaitingForCpu } from '../../base/thread-state';
import type { TimeRange } from '../../base/tracks';
import { THROTTLE, THROTTLE_RESULT, UNTHROTTLE } from '../../trace/events/waiting';
import type { Groundwork } from '../feature';
import { kindsByType } from '../recorded-events';
import { occupants, queuesOf } from '../sched/cpu-usage';
import type { Schedule } from '../sched/schedule';
import { quotaOf, type Throttle } from './throttling';

interface Stop extends TimeRange {
  queue: string;
  cpu: number;
  /** The thread that was on the CPU. */
  current: number | undefined;
}

function stopsIn({ trace, threads, coverage }: Schedule): Stop[] {
  const { events } = trace;
  const kinds = kindsByType(trace);
  const stops = new Set<Stop>();
  const open = new Map<string, Stop>();
  const latestOn = new Map<number, Stop>();
  for (const row of trace.order) {
    const [kind, ns, cpu] = [kinds[events.type[row]], events.time[row], events.cpu[row]];
    if (kind === THROTTLE_RESULT && THROTTLE_RESULT.isThrottled.of(events, row) === 0)
      stops.delete(latestOn.get(cpu)!);
    if (kind !== THROTTLE && kind !== UNTHROTTLE) continue;
    const queue = `${THROTTLE.queue.of(events, row)} ${THROTTLE.queue.low(events, row)}`;
    const earlier = open.get(queue);
    open.delete(queue);
    if (earlier && kind === UNTHROTTLE) earlier.toNs = ns;
    if (kind === UNTHROTTLE) continue;
    // With no unthrottle between, the earlier call returned without throttling.
    if (earlier) stops.delete(earlier);
    const stop = {
      queue,
      cpu,
      current: threads.at(events.tid[row], ns)?.index,
      fromNs: ns,
      toNs: trace.durationNs,
    };
    stops.add(stop);
    open.set(queue, stop);
    latestOn.set(cpu, stop);
  }
  return [...stops].filter(({ fromNs, toNs }) => !coverage.gapWithin(fromNs, toNs));
}

/** A thread that was running as the queue was stopped belongs to it, unless it ever ran on there. So does the rest of its cgroup. */
function membersOf({ schedule, threads }: Groundwork, stops: Stop[], cpu: number): number[] {
  const ranOn = new Set(
    stops.flatMap((stop) =>
      occupants(schedule, cpu, stop)
        .filter(({ ns }) => ns > (stop.toNs - stop.fromNs) / 2 || ns > 2e6)
        .map(({ thread }) => thread),
    ),
  );
  const seen = new Set(
    stops.flatMap(({ current, cpu: own }) =>
      current === undefined || own !== cpu || ranOn.has(current) ? [] : current,
    ),
  );
  const cgroups = new Set(
    Array.from(seen, (thread) => threads[thread].cgroup).filter((path) => path && path !== '/'),
  );
  return threads
    .filter(({ index, cgroup }) => seen.has(index) || (cgroups.has(cgroup) && !ranOn.has(index)))
    .map(({ index }) => index);
}

export function throttlesByProbes(groundwork: Groundwork): Throttle[] {
  const { schedule } = groundwork;
  const { states } = schedule;
  const found: Throttle[] = [];
  for (const stops of group(stopsIn(schedule), ({ queue }) => queue).values()) {
    // A waker on another CPU may also be the one to stop it.
    const cpu = mode(stops, (stop) => stop.cpu);
    for (const thread of membersOf(groundwork, stops, cpu))
      for (const stop of stops) {
        const [first, end] = states.within(thread, stop.fromNs, stop.toNs);
        for (let slice = first; slice < end; slice++)
          for (const queued of isWaitingForCpu(states.value[slice])
            ? queuesOf(schedule, thread, slice)
            : []) {
            const [fromNs, toNs] = [
              Math.max(queued.fromNs, stop.fromNs),
              Math.min(queued.toNs, stop.toNs),
            ];
            if (queued.cpu === cpu && fromNs < toNs)
              found.push({
                thread,
                slice,
                cpu,
                fromNs,
                toNs,
                limit: quotaOf(groundwork, thread),
                isProbed: true,
              });
          }
      }
  }
  return found;
}
