import { transfer, wrap, type Endpoint } from 'comlink';
import { ANSWER_BYTES, type Helper, type Helpers, type Jobs } from '../formats/helpers';
import type { helperThread } from './helper-thread';

export interface Thread {
  endpoint: Endpoint;
  /** Settles if it does not start, or dies. */
  failure: Promise<unknown>;
  end: () => void;
}

/** Shared where that is allowed: once a thread has transferred any buffer, V8 runs all its code a tenth slower. */
const newMemory = () => new (globalThis.SharedArrayBuffer ?? ArrayBuffer)(ANSWER_BYTES);

/** Sends `memory` along with a message, without a copy. */
export const withMemory = <Message>(message: Message, memory: ArrayBufferLike) =>
  transfer(message, memory instanceof ArrayBuffer ? [memory] : []);

function helperOn({ endpoint, failure, end }: Thread): Helper {
  const run = wrap<ReturnType<typeof helperThread>>(endpoint);
  const failed = failure.then(() => Promise.reject(new Error('The helper stopped.')));
  // It is ended before it fails, as a rule.
  failed.catch(() => {});
  const spare: ArrayBufferLike[] = [];
  return {
    async ask<Name extends keyof Jobs>(name: Name, job: Jobs[Name][0]) {
      const given = spare.pop() ?? newMemory();
      const { value, memory } = await Promise.race([
        run(name, job, withMemory(given, given)),
        failed,
      ]);
      return { value: value as Jobs[Name][1], release: () => void spare.push(memory) };
    },
    end,
  };
}

/** The threads expose `helperThread`. */
export const helpersOn = (cores: number, startThread: () => Thread): Helpers => ({
  count: cores - 1,
  start: () => helperOn(startThread()),
});
