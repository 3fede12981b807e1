import { counterName, listOf } from '../../../base/counter-names';
import type { Status } from '../../../base/stat-words';
import { formatPercent, plural } from '../../../base/units';
import { countersOf } from '../assign/constraint';
import type { NamedEvent } from '../input/resolve';
import type { Session } from '../input/session';
import { type Note, notesOn } from './notes';
import { homeOf } from './perf-groups';
import { Reasons } from './reasons';
import type { PmuRun, Simulation } from './simulate';

export interface Answer {
  status: Status;
  /** The share of the time in which it counts, to four decimals. */
  running: number;
  reason: string;
}

export interface EventPrediction extends Answer {
  name: string;
  /** The counters that it may use. */
  counters: string[];
  /** For a member of a typed group: the group's number, from 0. */
  group?: number;
  /** False for an event of a PMU that is not modelled, whose status is only assumed. */
  modelled?: false;
  /** On a hybrid CPU: the PMU that the answer is for, and the answer on the other. */
  pmu?: string;
  otherPmu?: Answer & { pmu: string };
}

export interface Prediction {
  events: EventPrediction[];
  verdict: string;
  /** perf exits with an error, and measures nothing. */
  aborts: boolean;
  notes: Note[];
}

export const roundShare = (share: number) => Math.round(share * 1e4) / 1e4;

function answerOf(share: number, reason: string): Answer {
  const status = share === 0 ? 'not-counted' : share === 1 ? 'counted' : 'multiplexed';
  return { status, running: roundShare(share), reason };
}

function answersOn(session: Session, run: PmuRun, { abort }: Simulation) {
  const reasons = new Reasons(session, run);
  const givesUp =
    session.command.tool === 'stat'
      ? 'perf stat gives up if the kernel refuses the leader of a group'
      : 'perf record gives up if the kernel refuses an event';
  const answers = new Map<number, Answer & { counters: string[] }>();
  for (const group of run.groups) {
    for (const { event } of group.members) {
      const claim = group.claims.find((own) => own.event === event.index);
      const counters = claim ? countersOf(claim.constraint).map(counterName) : [];
      const answer = abort
        ? answerOf(0, `${givesUp}, as it does ${abort.member.event.typed}.`)
        : answerOf(run.running[event.index], reasons.opened(group, event));
      answers.set(event.index, { ...answer, counters });
    }
    for (const refusal of group.refusals) {
      const claim = refusal.claims?.at(-1);
      answers.set(refusal.member.event.index, {
        status: 'not-supported',
        running: 0,
        reason: reasons.refused(refusal),
        counters: claim ? countersOf(claim.constraint).map(counterName) : [],
      });
    }
  }
  return answers;
}

function verdictOn(events: readonly EventPrediction[], { abort }: Simulation): string {
  if (abort) return `perf will not start: the kernel refuses ${abort.member.event.typed}.`;
  const known = events.filter(({ modelled }) => modelled !== false);
  const withStatus = (wanted: Status) => known.filter(({ status }) => status === wanted);
  const all = known.length;
  const kind = all < events.length ? 'modelled event' : 'event';
  if (all === 0) return 'None of these events is on a PMU that is modelled.';
  if (withStatus('counted').length === all) {
    return `${all === 1 ? `The ${kind} counts` : `All ${plural(all, kind)} count`} 100% of the time.`;
  }
  const least = Math.min(...withStatus('multiplexed').map(({ running }) => running));
  const parts = (
    [
      ['not-supported', 'not supported'],
      ['not-counted', 'never counted'],
      ['multiplexed', `multiplexed, down to ${formatPercent(least, 2)}`],
    ] as const
  )
    .map(([status, text]) => ({ count: withStatus(status).length, text }))
    .filter(({ count }) => count > 0);
  if (parts[0].count === all) {
    return `${all === 1 ? `The ${kind} is` : `All ${plural(all, kind)} are`} ${parts[0].text}.`;
  }
  const counts = parts.map(({ count, text }) => `${count} ${count === 1 ? 'is' : 'are'} ${text}`);
  return `Of ${plural(all, kind)}, ${listOf(counts)}.`;
}

export function predictionOf(session: Session, simulation: Simulation): Prediction {
  const { pmus } = session.machine;
  const answers = simulation.runs.map((run) => answersOn(session, run, simulation));
  const rowOf = (event: NamedEvent, home: number): EventPrediction => {
    const name = event.typed;
    const answer = answers[home].get(event.index);
    if (!answer) {
      const reason = 'On another PMU, which is not modelled: it takes no core counter.';
      const assumed = answerOf(simulation.running[event.index], reason);
      return { name, ...assumed, counters: [], modelled: false };
    }
    if (pmus.length === 1 || event.kind !== 'core') return { name, ...answer };
    const other = home === 0 ? answers[1].get(event.index) : undefined;
    const otherPmu = other && { pmu: pmus[1].name, ...other };
    return { name, ...answer, pmu: pmus[home].name, ...(otherPmu && { otherPmu }) };
  };
  let groups = 0;
  const events = session.lists.flat().flatMap((item) => {
    const group = item.members.length > 1 && { group: groups++ };
    return item.members.map((event) => ({ ...rowOf(event, homeOf(item, event)), ...group }));
  });
  return {
    events,
    verdict: verdictOn(events, simulation),
    aborts: simulation.abort !== undefined,
    notes: notesOn(session, simulation),
  };
}
