import { helperThread } from '../../src/engine/helper-thread';
import { ANSWER_BYTES } from '../../src/formats/helpers';
import type { ByteSource } from '../../src/trace/byte-source';
import { eventsOf, summaryOf } from '../formats/text/support';
import { stackOf } from './read';

/** All that reading decides, as text to compare. Ids of strings are left out, since they depend on who met one first. */
export function outcomeOf(trace) {
  const events = eventsOf(trace).map((event, index) => {
    const row = trace.order[index];
    return [event, trace.events.offsets.of(row), stackOf(trace, row)];
  });
  const hints = trace.taskHints.map((hint) => ({ ...hint, name: trace.strings.get(hint.name) }));
  const all = { events, hints, gaps: trace.coverage.gaps, summary: summaryOf(trace) };
  return JSON.stringify(all, (_, value) => (typeof value === 'bigint' ? `${value}` : value));
}

/** Helpers on this thread. `failsAt` is the job, counted over all of them, that is lost. */
export function helpersHere(count, failsAt = Infinity) {
  const answers: unknown[] = [];
  const start = () => {
    const run = helperThread((source) => source as ByteSource);
    const spare: ArrayBufferLike[] = [];
    const ask = async (name, job) => {
      const { value, memory } = await run(name, job, spare.pop() ?? new ArrayBuffer(ANSWER_BYTES));
      if (answers.push(value) === failsAt + 1) throw new Error('lost');
      return { value, release: () => void spare.push(memory) };
    };
    return { ask, end: () => {} };
  };
  return { count, start, answers };
}
