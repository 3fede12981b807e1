import { expect } from 'vitest';
import { nodeHost } from '../../src/cli/node-host';
import { loadTrace } from '../../src/engine/load-trace';
import { summarize } from '../../src/engine/summary';
import { unpackAll } from '../../src/formats/containers/unpack';
import { readTrace } from '../../src/formats/read-trace';
import { openFiles } from '../../src/cli/input-files';
import { sourceOfBytes } from '../../src/trace/byte-source';
import { fixturePath } from './read';

/** Spills to memory, so that thousands of runs use no file descriptors. */
export const memoryHost = {
  spill() {
    const pieces: Uint8Array[] = [];
    return {
      write: (bytes) => void pieces.push(Uint8Array.from(bytes)),
      finish: () => sourceOfBytes(new Uint8Array(Buffer.concat(pieces))),
    };
  },
};

/** `files` maps names to text or bytes. */
export const filesOf = (files) =>
  Object.entries(files).map(([name, content]) => ({
    name,
    source: sourceOfBytes(new Uint8Array(Buffer.from(content))),
  }));

export const readFiles = (files, options = {}) =>
  readTrace(filesOf(files), { host: memoryHost, ...options });

export const analyseFiles = (files) => loadTrace(filesOf(files), { host: memoryHost });

export const summaryOfFiles = async (files) => summarize(await analyseFiles(files));

/** The files in a compressed fixture, by their names within it. */
export async function unpackFixture(name) {
  const path = fixturePath(name);
  const { files } = await unpackAll(openFiles([path]), nodeHost, () => {});
  return Object.fromEntries(
    files.map(({ name, source }) => [name.slice(path.length + 1), source.read(0, source.size)]),
  );
}

/** Every event by time, with its fields decoded. */
export function eventsOf(trace) {
  const { time, cpu, tid, type, offsets } = trace.events;
  return Array.from(trace.order, (row) => ({
    ns: trace.baseNs + BigInt(time[row]),
    cpu: cpu[row],
    tid: tid[row],
    name: trace.types[type[row]].name,
    fields: Object.fromEntries(
      trace.types[type[row]].fields(offsets.of(row)).map(({ name, value }) => [name, value]),
    ),
  }));
}

export const noticesOf = (trace, kind) =>
  trace.notices.filter((notice) => notice.kind === kind).map(({ message }) => message);

/** Compares a summary's threads with the `tasks` of an expected.json. */
export function expectTasks(summary, tasks) {
  const switched = summary.threads.filter(({ switchesOut }) => switchesOut > 0);
  expect(Object.fromEntries(switched.map((thread) => [thread.tid, thread]))).toMatchObject(tasks);
}
