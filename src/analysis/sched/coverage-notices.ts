import { formatCpuList, GAP_CAUSES, type GapCause } from '../../base/coverage';
import { formatDuration, plural } from '../../base/units';
import { NO_ROW, type Gap } from '../../trace/coverage';
import { SWITCH, SWITCH_RECORD } from '../../trace/events/sched';
import type { Notice } from '../../trace/trace';
import { CoverageIndex } from './coverage-index';
import { countOf } from '../recorded-events';
import { recorderOf, type Recorder } from '../recorders';
import type { Schedule } from './schedule';

function cureOf(cause: GapCause, { largerBuffers, everyCpu }: Recorder): string[] {
  if (cause === 'unread') return [];
  if (cause === 'unselected') return [everyCpu];
  return cause === 'silent' ? [everyCpu, largerBuffers] : [largerBuffers];
}

/** "CPUs 2-3 were not recorded for up to the last 1.2 s (a buffer was full)." */
function describeGaps(gaps: Gap[]): string {
  const { byCpu } = new CoverageIndex(gaps, false);
  const totalsNs = [...byCpu.values()].map((own) =>
    own.reduce((ns, { fromNs, toNs }) => ns + toNs - fromNs, 0),
  );
  const atStart = gaps.every(({ previousRow }) => previousRow === NO_ROW);
  const atEnd = gaps.every(({ nextRow }) => nextRow === NO_ROW);
  const length = formatDuration(Math.max(...totalsNs));
  const amount = atStart
    ? `the first ${length}`
    : atEnd
      ? `the last ${length}`
      : `${length} in all`;
  const isOne = byCpu.size === 1;
  const when = atStart && atEnd ? '' : ` for ${isOne ? '' : 'up to '}${amount}`;
  const who = `${isOne ? 'CPU' : 'CPUs'} ${formatCpuList(byCpu.keys())} ${isOne ? 'is' : 'are'}`;
  return `${who} not covered${when}: ${GAP_CAUSES[gaps[0].cause]}.`;
}

function* gapNotices({ trace, coverage }: Schedule): Generator<Notice> {
  // A broken chain has its own notice, which does not say that the cause is a loss.
  const gaps = coverage.gaps.filter(
    ({ cause, fromNs, toNs }) => cause !== 'missing-switches' && toNs > fromNs,
  );
  if (gaps.length === 0) return;
  const causes = [...new Set(gaps.map(({ cause }) => cause))];
  const recorder = recorderOf(trace);
  const effect =
    "That time counts as nobody's, and a sleep or a wait in it is unknown unless it was seen whole.";
  yield {
    kind: 'partial-coverage',
    message: [
      ...causes.map((cause) => describeGaps(gaps.filter((gap) => gap.cause === cause))),
      ...(countOf(trace, SWITCH, SWITCH_RECORD) > 0 ? [effect] : []),
      ...new Set(causes.flatMap((cause) => cureOf(cause, recorder))),
    ].join(' '),
    ...(causes.includes('unselected') && { command: recorder.record('wakeups') }),
  };
}

function* lossNotices({ trace, coverage }: Schedule): Generator<Notice> {
  const { lost } = trace;
  const isLoss = ({ cause, count }: Gap) => cause === 'lost' || count !== null;
  const gaps = coverage.gaps.filter(isLoss);
  if (lost === 0 && gaps.length === 0) return;
  const hasMore = gaps.some(({ count }) => count === null);
  const amount =
    lost > 0
      ? `${hasMore ? 'At least ' : ''}${plural(lost, 'event was', 'events were')}`
      : 'An unknown number of events were';
  const isOverwritten = coverage.gaps.some(({ cause }) => cause === 'overwritten');
  const where = gaps.length > 0 ? `, in ${plural(gaps.length, 'gap')}` : '';
  const unplaced = ` The file does not say when. ${recorderOf(trace).largerBuffers}`;
  yield {
    kind: 'lost-events',
    message: `${amount} lost${isOverwritten ? ' or overwritten' : ''}${where}.${coverage.gaps.length > 0 ? '' : unplaced}`,
  };
}

function* taskNotices({ trace, coverage, brokenChains }: Schedule): Generator<Notice> {
  if (coverage.perTask && countOf(trace, SWITCH, SWITCH_RECORD) > 0) {
    yield {
      kind: 'per-task',
      message:
        countOf(trace, SWITCH_RECORD) > 0
          ? 'Only some tasks were recorded. Other tasks, and wakeups that came from them or from interrupts, are missing.'
          : 'Only some tasks were recorded, so most switches to them are missing, and those times are unknown. Record with -a, or add --switch-events.',
      command: recorderOf(trace).record(),
    };
  } else if (brokenChains > 0) {
    yield {
      kind: 'missing-switches',
      message: `${plural(brokenChains, 'switch takes', 'switches take')} a task off a CPU that it was not seen to get, so events are missing or were filtered out. The time before each is unknown.`,
    };
  }
}

/** What the recording did not see, and how to record it. */
export function coverageNotices(schedule: Schedule): Notice[] {
  return [...lossNotices(schedule), ...gapNotices(schedule), ...taskNotices(schedule)];
}
