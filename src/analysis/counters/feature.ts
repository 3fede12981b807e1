import { once } from '../../base/once';
import { isWaitingForCpu } from '../../base/thread-state';
import { ABSENT, type EventKind } from '../../trace/event-kind';
import { CPU_FREQUENCY, CPU_IDLE_STATE, TIMERLAT } from '../../trace/events/levels';
import type { Row, Trace } from '../../trace/trace';
import { fieldAt } from '../event-fields';
import type { Feature } from '../feature';
import { LaneBuilder } from '../lane-builder';
import type { Latencies } from '../latencies';
import { countOf, kindsByType, withOuterEnds } from '../recorded-events';
import { RunQueues } from '../sched/run-queues';
import { hasSwitches, type Schedule } from '../sched/schedule';
import { touches } from '../scope';
import { eachMarker } from '../spans/marker-lines';
import type { CounterTrack } from '../track';
import { Series } from './series';

/** In the binary forms, timerlat's `context` is a number. */
const TIMERLAT_CONTEXTS = ['irq', 'thread', 'user-ret'];

function eachOf(trace: Trace, kind: EventKind, take: (row: Row, ns: number) => void): void {
  const kinds = kindsByType(trace);
  for (const row of countOf(trace, kind) > 0 ? withOuterEnds(trace).order : [])
    if (kinds[trace.events.type[row]] === kind) take(row, trace.events.time[row]);
}

function markerCounters(trace: Trace): CounterTrack[] {
  const series = new Series();
  eachMarker(trace, (marker, row) => {
    if (marker.kind !== 'counter') return;
    series.add(
      { id: `counter:${marker.pid}|${marker.name}`, title: `${marker.name} (${marker.pid})` },
      trace.events.time[row],
      marker.value,
      row,
    );
  });
  return series.tracks(trace.durationNs, {
    id: 'marker-counters',
    group: 'Counters',
    unit: 'number',
  });
}

function powerCounters(
  trace: Trace,
  kind: typeof CPU_FREQUENCY,
  group: string,
  numberOf: (state: number) => number,
): CounterTrack[] {
  const series = new Series();
  const id = kind.name.replace('_', '-');
  eachOf(trace, kind, (row, ns) => {
    const [cpu, state] = [kind.cpu.of(trace.events, row), kind.state.of(trace.events, row)];
    if (cpu >= 0 && state !== ABSENT)
      series.add({ id: `${id}:${cpu}`, title: `CPU ${cpu}`, order: cpu }, ns, numberOf(state), row);
  });
  return series.tracks(trace.durationNs, { id, group, unit: 'number', isFolded: true });
}

function timerlatContext(trace: Trace, row: Row): string {
  const context = fieldAt(trace, row, 'context') ?? '';
  return TIMERLAT_CONTEXTS[Number(context)] ?? context;
}

function timerlatCounters(trace: Trace): CounterTrack[] {
  const series = new Series();
  eachOf(trace, TIMERLAT, (row, ns) => {
    const [cpu, context, latencyNs] = [
      trace.events.cpu[row],
      timerlatContext(trace, row),
      TIMERLAT.latencyNs.of(trace.events, row),
    ];
    if (latencyNs >= 0)
      series.add(
        { id: `timerlat:${cpu}|${context}`, title: `CPU ${cpu} ${context}`, order: cpu },
        ns,
        latencyNs,
        row,
      );
  });
  return series.tracks(trace.durationNs, {
    id: 'timerlat',
    group: 'Timer latency',
    unit: 'duration',
  });
}

const timerlatLatencies = (trace: Trace): Latencies => ({
  id: 'timerlat',
  title: 'Timer latency',
  noun: 'sample',
  names: TIMERLAT_CONTEXTS,
  visit: (scope, take, name) =>
    eachOf(trace, TIMERLAT, (row, ns) => {
      const latencyNs = TIMERLAT.latencyNs.of(trace.events, row);
      if (latencyNs < 0 || !touches(scope, { fromNs: ns, toNs: ns })) return;
      const context = timerlatContext(trace, row);
      if (context === (name ?? context))
        take(`timerlat:${trace.events.cpu[row]}|${context}`, ns - latencyNs, ns);
    }),
});

/** The threads that wait for each CPU, without the one that runs. */
function runQueueTrack(schedule: Schedule): CounterTrack {
  const { trace, states, cpus } = schedule;
  const recorded = Array.from(cpus.first.keys()).filter((cpu) => !cpus.isEmpty(cpu));
  const lanes = once(() => {
    const queues = new RunQueues(schedule);
    for (let thread = 0; thread < states.count; thread++)
      for (let slice = states.first[thread]; slice < states.end[thread]; slice++)
        if (isWaitingForCpu(states.value[slice])) queues.add(thread, slice, 0, Infinity);
    const builder = new LaneBuilder(trace.durationNs);
    for (const cpu of recorded) {
      builder.push(0, cpus.startNs(cpus.first[cpu]), 0);
      queues.visit(cpu, (ns, depth) =>
        builder.change(0, Math.max(ns, cpus.startNs(cpus.first[cpu])), depth),
      );
      builder.endLane();
    }
    return builder.finish();
  });
  return {
    kind: 'counter',
    id: 'run-queues',
    title: 'Run queue',
    owner: {
      group: 'Run queues',
      isFolded: true,
      rows: recorded.map((cpu) => ({ id: `run-queue:${cpu}`, title: `CPU ${cpu}` })),
    },
    band: 'main',
    get lanes() {
      return lanes();
    },
    unit: 'count',
    numberOf: (depth) => depth,
    notes: () => ['Threads that were seen to wait for this CPU'],
  };
}

export const counters: Feature<Schedule> = {
  analyse: ({ schedule }) => schedule,
  tracks(schedule) {
    const { trace } = schedule;
    return [
      ...timerlatCounters(trace),
      ...markerCounters(trace),
      ...(hasSwitches(trace) && !schedule.coverage.perTask ? [runQueueTrack(schedule)] : []),
      ...powerCounters(trace, CPU_FREQUENCY, 'Frequency, MHz', (kilohertz) => kilohertz / 1000),
      ...powerCounters(trace, CPU_IDLE_STATE, 'Idle state', (state) =>
        state < 0 ? NaN : state,
      ).map((track) => ({ ...track, noNumber: 'Not idle' })),
    ];
  },
  latencies: ({ trace }) => (countOf(trace, TIMERLAT) > 0 ? [timerlatLatencies(trace)] : []),
};
