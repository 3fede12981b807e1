import type { Trust } from '../../../base/stat-words';
import { formatPercent, listOf, plural } from '../../../base/units';
import type { NamedEvent } from '../input/resolve';
import type { Session } from '../input/session';
import type { OpenGroup } from '../predict/open';
import { roundShare, type Simulation } from '../predict/simulate';
import type { SessionMetric } from './metric-lists';

export interface MetricPrediction {
  name: string;
  /** On a hybrid, the half that it is for. */
  pmu?: string;
  trust: Trust;
  /** The smallest share among its events. */
  running: number;
  /** The indices of its events. */
  events: number[];
  reason: string;
}

interface Placed {
  event: NamedEvent;
  share: number;
  group?: OpenGroup;
}

function whyApart({ grouped }: SessionMetric, placed: readonly Placed[]): string {
  if (!grouped) return 'perf does not group its events';
  return placed.some(({ group }) => group?.brokenBy)
    ? 'Its group does not open whole, and perf breaks it up'
    : 'perf regroups its events';
}

function judge(metric: SessionMetric, placed: readonly Placed[], running: number): [Trust, string] {
  const silent = placed.find(({ share }) => share === 0);
  if (silent) return ['none', `${silent.event.typed} is never counted, so it has no value.`];
  const share = formatPercent(running, 2);
  if (running < 1 && new Set(placed.map(({ group }) => group)).size > 1) {
    return [
      'apart',
      `${whyApart(metric, placed)}. They count at different times, so it holds only for a steady workload.`,
    ];
  }
  const foreign = metric.events.find(({ kind }) => kind === 'foreign');
  if (foreign) return ['unknown', `${foreign.typed} is on a PMU that is not modelled.`];
  if (running === 1) {
    return [
      'exact',
      placed.length > 0 ? 'Its events count all the time.' : 'perf opens no counter for it here.',
    ];
  }
  return placed.length > 1
    ? ['together', `Its events count in the same ${share} of the time, so they fit each other.`]
    : ['together', `Its one event counts ${share} of the time, and perf scales it up.`];
}

/** For each metric, whether its events are on the counters at the same time. */
export function predictMetrics(
  { metrics, fault }: Session,
  { runs, abort }: Simulation,
): MetricPrediction[] {
  const groupsOn = runs.map(
    ({ groups }) =>
      new Map(groups.flatMap((group) => group.members.map(({ event }) => [event.index, group]))),
  );
  return metrics.map((metric) => {
    const { name, pmu } = metric;
    const placed = runs.flatMap((run, at) =>
      metric.events
        .filter(({ meanings }) => meanings[at] && (pmu ?? run.pmu.name) === run.pmu.name)
        .map((event) => ({
          event,
          share: run.running[event.index],
          group: groupsOn[at].get(event.index),
        })),
    );
    const stops = (fault ?? abort) !== undefined;
    const running = stops ? 0 : Math.min(1, ...placed.map(({ share }) => share));
    const [trust, reason] = stops
      ? ['none' as const, 'perf does not start.']
      : judge(metric, placed, running);
    const events = metric.events.map(({ index }) => index).sort((a, b) => a - b);
    return { name, pmu, trust, running: roundShare(running), events, reason };
  });
}

const CLAUSES: Record<Trust, [one: string, several: string]> = {
  none: ['has no value', 'have no value'],
  apart: ['mixes counts from different times', 'mix counts from different times'],
  unknown: ['needs a PMU that is not modelled', 'need a PMU that is not modelled'],
  together: [
    'is counted together for part of the time',
    'are counted together for part of the time',
  ],
  exact: ['is counted all the time', 'are counted all the time'],
};

/** A clause in lower case. */
export function summaryOfMetrics(metrics: readonly MetricPrediction[]): string {
  const parts = Object.entries(CLAUSES).flatMap(([trust, [one, several]]) => {
    const count = metrics.filter((metric) => metric.trust === trust).length;
    return count > 0 ? { count, text: count === 1 ? one : several } : [];
  });
  const all = plural(metrics.length, 'metric');
  if (parts.length === 1)
    return `${metrics.length === 1 ? 'the metric' : `all ${all}`} ${parts[0].text}`;
  return `of ${all}, ${listOf(parts.map(({ count, text }) => `${count} ${text}`))}`;
}
