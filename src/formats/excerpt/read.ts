import { sum } from 'd3';
import * as v from 'valibot';
import { InputError } from '../../base/input-error';
import { formatDuration } from '../../base/units';
import { StringTable } from '../../trace/string-table';
import { UNKNOWN_TID, type Notice, type Trace } from '../../trace/trace';
import type { ReaderInput } from '../format';
import { ints } from './columns';
import { check, DamagedExcerpt, decodeBody, unpackBody } from './container';
import { contentsSchema, type Contents } from './contents';
import { readEvents } from './read-events';
import { readResults } from './read-results';

function excerptNotice({ origin, durationNs, note, hasNamesReplaced }: Contents): Notice {
  const seconds = (ns: number) => `${Math.round(ns) / 1e9} s`;
  const sentences = [
    `This is an excerpt: ${seconds(origin.fromNs)} to ${seconds(origin.fromNs + durationNs)} of ${origin.name ?? 'a recording'} (${origin.format}, ${formatDuration(origin.durationNs)}).`,
    'Its states, causes and owners were worked out from the whole recording.',
    hasNamesReplaced && 'Its names were replaced.',
    note && `Its note: ${note.replace(/\s+/g, ' ')}`,
  ];
  return { kind: 'excerpt', message: sentences.filter(Boolean).join(' ') };
}

export function traceOf(contents: Contents): Trace {
  const { origin, note, hasNamesReplaced, view, narrowPids, threads, gaps, cpuCount } = contents;
  const strings = new StringTable();
  const { events, types, stacks } = readEvents(contents, strings);
  const { count, time } = events;
  check(origin.fromNs + contents.durationNs <= origin.durationNs, 'its range is out of bounds');
  check(
    gaps.every((gap) => Math.max(gap.previousRow, gap.nextRow) < count && gap.fromNs <= gap.toNs),
    'a gap is misplaced',
  );
  const [typeCounts, heldCounts] = [0, 1].map(() => new Uint32Array(types.length));
  const cpuEventCounts = new Uint32Array(cpuCount);
  for (const type of events.type) heldCounts[type]++;
  for (let row = 0; row < count; row++) {
    typeCounts[events.type[row]]++;
    if (events.cpu[row] < cpuCount) cpuEventCounts[events.cpu[row]]++;
  }
  const order = new Uint32Array(count).map((_, row) => row);
  const ends = Array.from(ints(contents.outerEnds, contents.outerEnds.length, count, time.length));
  ends.sort((a, b) => time[a] - time[b] || a - b);
  const [before, after] = [true, false].map((is) => ends.filter((row) => time[row] < 0 === is));
  const pairedOrder = new Uint32Array(count + ends.length);
  pairedOrder.set(before);
  pairedOrder.set(order, before.length);
  pairedOrder.set(after, before.length + count);
  return {
    format: 'excerpt',
    baseNs: BigInt(contents.baseNs),
    durationNs: contents.durationNs,
    events,
    order,
    types,
    typeCounts,
    cpuCount,
    cpuEventCounts,
    strings,
    lost: sum(gaps, (gap) => gap.count),
    coverage: { gaps, perTask: contents.perTask },
    taskHints: threads.flatMap(({ pid, processName }) =>
      processName
        ? [{ tid: pid, pid: UNKNOWN_TID, name: strings.intern(processName), time: NaN }]
        : [],
    ),
    cgroupStays: threads.flatMap(({ tid, bornNs, cgroup }) =>
      cgroup === undefined ? [] : [{ tid, time: bornNs, path: cgroup, events: 1 }],
    ),
    facts: contents.facts,
    notices: [excerptNotice(contents), ...contents.notices],
    stacks,
    excerpt: {
      origin,
      note,
      hasNamesReplaced,
      view,
      pairedOrder,
      typeCounts: heldCounts.map((held) => Math.max(held, 1)),
      narrowPids,
      threads: threads.map(({ processName: _name, cgroup: _cgroup, ...thread }) => thread),
      ...readResults(contents),
    },
  };
}

export function read({ file: { name, source }, sink }: ReaderInput): string {
  try {
    const contents = decodeBody(unpackBody(source, name));
    const { success, output, issues } = v.safeParse(contentsSchema, contents, { abortEarly: true });
    if (!success) throw new DamagedExcerpt(`${v.getDotPath(issues[0]) ?? 'its JSON'} is not valid`);
    sink.finished = traceOf(output);
    return sink.finished.format;
  } catch (error) {
    if (!(error instanceof DamagedExcerpt)) throw error;
    throw new InputError(`${name} is a damaged excerpt: ${error.message}. Ask for it again.`);
  }
}
