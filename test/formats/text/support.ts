import fs from 'node:fs';
import zlib from 'node:zlib';
import { analyse } from '../../../src/analysis/analyse';
import { openFiles } from '../../../src/cli/input-files';
import { nodeHost } from '../../../src/cli/node-host';
import { summarize } from '../../../src/engine/summary';
import { unpackAll } from '../../../src/formats/containers/unpack';
import { ABSENT } from '../../../src/trace/event-kind';
import { fixturePath, readPaths } from '../../support/read';

export const readRecorded = (name, options = {}) =>
  readPaths([fixturePath(`recorded/${name}.txt.xz`)], options);

export const expectedOf = (name) =>
  JSON.parse(zlib.gunzipSync(fs.readFileSync(fixturePath(`recorded/${name}.json.gz`))).toString());

export const caseText = (name) => fs.readFileSync(fixturePath(`cases/${name}/input.txt`), 'utf8');

export const summaryOf = (trace) => summarize(analyse(trace));

export const noticeOf = (trace, kind) => trace.notices.find((n) => n.kind === kind)?.message;

export function fieldsOf(trace, row) {
  const fields = trace.types[trace.events.type[row]].fields(trace.events.offsets.of(row));
  return Object.fromEntries(fields.map(({ name, value }) => [name, value]));
}

function slotValue({ events: { args }, strings }, kind, at) {
  if (kind === 'word') return (BigInt(args[at] >>> 0) << 32n) | BigInt(args[at + 1] >>> 0);
  if (kind === 'string') return strings.get(args[at]);
  return kind === 'state' && args[at] < 0 ? strings.get(~args[at]) : args[at];
}

/** The events in time order as plain objects, with the slots that are filled. */
export function eventsOf(trace) {
  const { time, cpu, tid, context, type, argStart, args } = trace.events;
  return Array.from(trace.order, (row: number) => {
    const { name, slots } = trace.types[type[row]];
    const filled = slots
      .filter(({ at }) => args[argStart[row] + at] !== ABSENT)
      .map(({ field, kind, at }) => [field, slotValue(trace, kind, argStart[row] + at)]);
    return {
      name,
      ns: trace.baseNs + BigInt(time[row]),
      cpu: cpu[row],
      tid: tid[row],
      context: context[row],
      slots: Object.fromEntries(filled),
    };
  });
}

export const everything = (trace) =>
  eventsOf(trace).map((event, index) => [event, fieldsOf(trace, trace.order[index])]);

export const recordedText = async (name) => {
  const { files } = await unpackAll(
    openFiles([fixturePath(`recorded/${name}.txt.xz`)]),
    nodeHost,
    () => {},
  );
  return new TextDecoder().decode(files[0].source.read(0, files[0].source.size));
};

export const hintsOf = ({ taskHints, strings }) =>
  taskHints.map(({ tid, pid, name }) => [tid, pid, strings.get(name)]);

/** A summary's threads in the shape of `tasks` in expected.json, where a reused tid is added up. */
export function tasksOf({ threads }) {
  const tasks = {};
  for (const { tid, switchesOut, runningNs } of threads.filter((t) => t.switchesOut > 0)) {
    tasks[tid] ??= { switchesOut: 0, runningNs: 0 };
    tasks[tid].switchesOut += switchesOut;
    tasks[tid].runningNs += runningNs;
  }
  return tasks;
}

/** A run with a loss inside it counts for nobody. */
export const expectedTasks = ({ tasks }) =>
  Object.fromEntries(
    Object.keys(tasks).map((tid) => {
      const { switchesOut, runningNs, runningNsAcrossLoss = 0 } = tasks[tid];
      return [tid, { switchesOut, runningNs: runningNs - runningNsAcrossLoss }];
    }),
  );

export const SWITCH =
  'prev_comm=kiln prev_pid=71 prev_prio=120 prev_state=S ==> next_comm=loom next_pid=72 next_prio=120';
export const ftraceLine = (event, time = '81.000250') =>
  `            kiln-71      [002] d..2.    ${time}: ${event}\n`;
export const perfLine = (event, time = '81.000250') =>
  `            kiln    71 [002]    ${time}: ${event}\n`;
