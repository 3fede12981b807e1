import type { Notice, Trace } from '../trace/trace';
import { coverageNotices } from './sched/coverage-notices';
import { ranked, type Finding } from './finding';
import type { Lanes } from './lanes';
import { analyseLocks, type LockAnalysis } from './locks/analyse-locks';
import { buildSchedule, type Schedule } from './sched/schedule';
import { scheduleFindings } from './sched/schedule-findings';
import { scheduleNotices } from './sched/schedule-notices';
import { markerLanes, type Markers } from './spans/markers';
import {
  surveyThreads,
  wholeTrace,
  type Survey,
  type ThreadStats,
  type TimeRange,
} from './sched/thread-stats';

/** All that is worked out when a trace opens, for the page and the command line alike. */
export interface Analysis {
  schedule: Schedule;
  interrupts: Lanes | undefined;
  markers: Markers | undefined;
  locks: LockAnalysis;
  /** Over the whole trace. */
  stats: ThreadStats[];
  findings: Finding[];
  notices: Notice[];
}

export function findingsWithin(
  schedule: Schedule,
  locks: LockAnalysis,
  range: TimeRange,
  survey: Survey,
): Finding[] {
  const touches = ({ fromNs, toNs }: Finding) => fromNs <= range.toNs && toNs >= range.fromNs;
  // The locks' own findings say more about a thread that is still stuck on one at the end.
  const isStuckOnLock = ({ kind, thread, toNs }: Finding) =>
    kind === 'uninterruptible-sleep' &&
    toNs === schedule.trace.durationNs &&
    (locks.lanes?.value[locks.lanes.sliceAt(thread, toNs - 1)] ?? -1) >= 0;
  const isToldByLocks = ({ kind, thread, fromNs, toNs }: Finding) =>
    kind === 'uninterruptible-sleep' &&
    locks.findings.some(
      (told) => told.thread === thread && told.fromNs <= fromNs && told.toNs >= toNs,
    );
  const ofSchedule = scheduleFindings(schedule, survey).filter(
    (finding) => !isStuckOnLock(finding) && !isToldByLocks(finding),
  );
  return ranked([...ofSchedule, ...locks.findings.filter(touches)]);
}

export function analyse(trace: Trace): Analysis {
  const schedule = buildSchedule(trace);
  const locks = analyseLocks(schedule);
  const whole = wholeTrace(schedule);
  const survey = surveyThreads(schedule, whole);
  return {
    schedule,
    interrupts: schedule.interrupts,
    markers: markerLanes(schedule),
    locks,
    stats: survey.stats,
    findings: findingsWithin(schedule, locks, whole, survey),
    notices: [
      ...trace.notices,
      ...coverageNotices(schedule),
      ...scheduleNotices(schedule),
      ...locks.notices,
    ],
  };
}
