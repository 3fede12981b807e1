/** What the time and id columns of `perf script` mean, which its options and pid namespaces change. */
import { InputError } from '../../base/input-error';
import type { TraceSink } from '../../trace/sink';
import { UNKNOWN_TID } from '../../trace/trace';
import { eventLines, SAMPLE_EVENTS, type EventText } from './dialects';
import type { Heading } from './heading';
import type { Lines } from './lines';
import { textOf } from './scan';

const NS_PER_SECOND = 1e9;
/** perf sorts its events, so times fall only now and then. Differences fall at every other step. */
const FALLING_SHARE = 0.2;
/** A negative difference is printed as an unsigned one: 2^64 ns less its size. */
const WRAP = { seconds: 18_446_744_073, nanoseconds: 709_551_616 };
const LEAVING_TID =
  /^sched:sched_switch\S* +(?:prev_comm=.{0,15} prev_pid=(\d+) prev_prio=|.{0,15}:(\d+) \[-?\d+\] \S+ ==> )/;

/** Corrects a heading before its event is written. */
export type HeadingFix = (heading: Heading, line: Lines) => void;

/** Without the names, a field such as `uaddr:` would pass for one. */
export function requireEventNames(text: EventText, fileName: string): void {
  for (const [{ bytes }, { eventStart, eventEnd }] of eventLines(text)) {
    if (!/^((prev_)?comm=|0x[\da-f]+$)/.test(textOf(bytes, eventStart, eventEnd))) continue;
    throw new InputError(
      `${fileName} is perf script text without the names of its events. Open the perf.data itself, or print it with "perf script -F comm,tid,cpu,time,event,trace".`,
    );
  }
}

/** `--deltatime` prints the time since the line before. */
export function deltaTimeFix(text: EventText, fileName: string): HeadingFix | undefined {
  const times: number[] = [];
  let hasNanoseconds = false;
  for (const [, { seconds, nanoseconds }] of eventLines(text)) {
    const time = seconds + nanoseconds / NS_PER_SECOND;
    if (time !== times.at(-1)) times.push(time);
    hasNanoseconds ||= nanoseconds % 1000 !== 0;
  }
  const falls = times.filter((time, index) => time < times[index - 1]).length;
  const areSmall = times[0] === 0 || times.filter((time) => time < 1).length > times.length / 2;
  if (falls === 0 || falls < FALLING_SHARE * (times.length - 1) || !areSmall) return undefined;
  if (!hasNanoseconds || times[0] !== 0) {
    const flaw = hasNanoseconds
      ? 'Its first lines are missing, and others may be'
      : 'Each is cut to a microsecond';
    throw new InputError(
      `${fileName} seems to be printed with "perf script --deltatime": its times are differences. ${flaw}, so their sums would be wrong. Print it without that option, or open the perf.data.`,
    );
  }
  let sum = 0;
  return (heading) => {
    const { seconds, nanoseconds } = heading;
    sum +=
      seconds > WRAP.seconds / 2
        ? (seconds - WRAP.seconds) * NS_PER_SECOND + nanoseconds - WRAP.nanoseconds
        : seconds * NS_PER_SECOND + nanoseconds;
    heading.seconds = Math.floor(sum / NS_PER_SECOND);
    heading.nanoseconds = sum - heading.seconds * NS_PER_SECOND;
  };
}

/** The global tid of the task that a switch takes off the CPU; NaN for any other line. */
function leavingTid({ bytes, end }: Lines, { eventStart }: Heading): number {
  const match = LEAVING_TID.exec(textOf(bytes, eventStart, end));
  return Number(match?.[1] ?? match?.[2]);
}

/** For each switch, the id in the first columns and the task's global tid. */
function* idPairs(lines: Iterable<[Lines, Heading]>): Generator<[shown: number, global: number]> {
  for (const [line, heading] of lines) {
    const global = leavingTid(line, heading);
    // A dying task is shown as -1.
    if (global > 0 && heading.tid >= 0) yield [heading.tid, global];
  }
}

function idsDisagree(text: EventText): boolean {
  const offsets = [text.firstEvent, Math.floor((text.firstEvent + text.source.size) / 2)];
  return offsets.some((from, index) => {
    const lines = eventLines(text, SAMPLE_EVENTS, from);
    // The middle of the text may be the middle of an id.
    if (index > 0) lines.next();
    const pairs = [...idPairs(lines)];
    // Fewer are damage, or an exec by a thread, which takes its leader's id.
    return pairs.filter(([shown, global]) => shown !== global).length > pairs.length / 20;
  });
}

export interface IdFix {
  fix: HeadingFix;
  /** For the ids in perf's own records. */
  globalId: (shown: number) => number;
}

/**
 * Tracepoints hold global tids. The first columns hold other ids when perf ran in a pid namespace,
 * and the process's with `-F pid` and no `tid`. An event left with no tid is its CPU's task's.
 */
export function idFix(text: EventText, sink: TraceSink): IdFix | undefined {
  if (text.dialect !== 'perf' || !idsDisagree(text)) return undefined;
  const globalTids = new Map<number, number>();
  let agreements = 0;
  let outsiders = 0;
  let sharedIds = 0;
  for (const [shown, global] of idPairs(eventLines(text, Infinity))) {
    if (shown === 0) outsiders++;
    else if (shown === global) agreements++;
    else if ((globalTids.get(shown) ?? global) !== global) sharedIds++;
    if (shown > 0) globalTids.set(shown, global);
  }
  if (outsiders === 0 && agreements + sharedIds > 0) {
    const fix: HeadingFix = (heading, line) => {
      if (heading.pid === UNKNOWN_TID) heading.pid = heading.tid;
      heading.tid = leavingTid(line, heading) || UNKNOWN_TID;
    };
    return { fix, globalId: (shown) => shown };
  }
  sink.notice({
    kind: 'pid-namespace',
    message:
      'The ids in the first columns are not the global ones that tracepoints use, as when perf runs in a pid namespace, such as a container. The thread ids shown are the global ones.',
  });
  const globalId = (shown: number) => globalTids.get(shown) ?? UNKNOWN_TID;
  const fix: HeadingFix = (heading, line) => {
    // perf calls every task outside the namespace "swapper", with id 0.
    if (heading.tid === 0) heading.taskEnd = heading.taskStart;
    heading.tid = leavingTid(line, heading) || globalId(heading.tid);
    heading.pid = globalId(heading.pid);
  };
  return { fix, globalId };
}
