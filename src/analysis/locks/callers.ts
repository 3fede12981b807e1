import type { Names } from '../../symbols/names';
import type { Wait, Waits } from './waits';

const TRACING = '(perf_)?trace|traceiter_|ftrace_|bpf_trace';
const SLEEPING =
  '(ww_|rt_)?mutex_|rtlock_|rt_(spin|read|write)_|rwbase_|rwsem_|down(_|$)|percpu_(down|rwsem)|osq_';
const SPINNING = '(do_)?raw_(spin|read|write)_|(native_|pv_)?queued_|arch_(spin|read|write)_';
const KERNEL_LOCKING = RegExp(`^_*(${TRACING}|${SLEEPING}|${SPINNING})`);
export const USER_LOCKING =
  /futex|lll_|pthread_(mutex|cond|rwlock)|^_*(GI_+)?syscall|sem_(timed)?wait/;

export const functionOf = (symbol: string) => symbol.replace(/[+.].*/, '');

/**
 * The first frame outside the locking code. Undefined without a stack, or without the names that
 * tell where the locking code ends.
 */
export function callerIn(
  stack: ReturnType<Names['framesOf']>,
  isFutex: boolean,
): string | undefined {
  const frames = isFutex ? stack.filter(({ isKernel }) => !isKernel) : stack;
  const locking = isFutex ? USER_LOCKING : KERNEL_LOCKING;
  const position = frames.findIndex(({ symbol }) => !symbol || !locking.test(functionOf(symbol)));
  if (position < 0) return undefined;
  const { symbol, address } = frames[position];
  return symbol ?? (position > 0 && address ? `0x${address.toString(16)}` : undefined);
}

/** Stacks are named only when asked for, and then once. */
export class Callers {
  private readonly names: (string | undefined)[] = [];
  private readonly ids = new Map<string | undefined, number>();
  private readonly known: Uint32Array;

  constructor(
    private readonly frames: Names,
    private readonly waits: Waits,
  ) {
    this.known = new Uint32Array(waits.count);
  }

  of(wait: Wait): string | undefined {
    if (this.known[wait] === 0) {
      const { waits, frames } = this;
      const name = callerIn(frames.framesOf(waits.beginRow[wait]), waits.flags[wait] < 0);
      if (!this.ids.has(name)) this.ids.set(name, this.names.push(name));
      this.known[wait] = this.ids.get(name) ?? 0;
    }
    return this.names[this.known[wait] - 1];
  }
}
