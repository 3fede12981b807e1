import { Cause, CAUSE_LOOKS } from '../../base/causes';
import type { FunctionId } from '../../symbols/function-table';
import { grown } from '../../trace/grow';
import { ListTable, type Lists } from '../../trace/list-table';
import { MAX_STACK_DEPTH } from '../../trace/stack-log';
import type { Groundwork } from '../feature';
import { wakingThread, type Waker } from '../sched/wakers';
import type { Scope } from '../scope';
import { IDLE_TASK, NO_STACK, NO_THREAD, type Moment, type Weighing } from './weighings';

export interface ProfileOptions {
  hidesKernel?: boolean;
  /** A function that is called again while it runs continues its first call. */
  foldsRecursion?: boolean;
  mergesThreads?: boolean;
  /** A sleep's stack goes on with its waker's, from the wakeup outwards. */
  showsWakers?: boolean;
  /** The idle tasks' samples count, though they are nobody's work. */
  showsIdle?: boolean;
  /** Only the moments with this cause count. */
  cause?: Cause;
}

/** A recorded and an unwound part, for the thread and for its waker. */
const MAX_PATH = 4 * MAX_STACK_DEPTH;
const [FROM, TO, WEIGHT, THREAD, PATH, STRIDE] = [0, 1, 2, 3, 4, 5];

/** Turns each moment into a list of functions, innermost first. */
class PathWriter {
  readonly paths = new ListTable();
  private readonly frames = new Int32Array(MAX_PATH);
  private readonly roots: FunctionId[] = [];

  constructor(
    private readonly groundwork: Groundwork,
    private readonly weighing: Weighing,
    private readonly options: ProfileOptions,
  ) {}

  pathOf({ thread, row, reason, waker: findWaker }: Moment): number {
    const { paths, options, weighing } = this;
    const waker = options.showsWakers ? findWaker?.() : undefined;
    if (waker) {
      for (const id of this.functionsOf(waker.row).toReversed()) paths.push(id);
      paths.push(this.note(`woken by ${this.nameOfWaker(waker)}`));
    } else if (weighing.notesWaits && reason?.cause !== Cause.Running) {
      paths.push(
        this.note(
          reason
            ? CAUSE_LOOKS[reason.cause].label.replace(/^[A-Z][a-z]/, (start) => start.toLowerCase())
            : 'off the CPU',
        ),
      );
    }
    const own = this.functionsOf(row);
    for (let at = 0; at < own.length; at++) paths.push(own[at]);
    if (!options.mergesThreads && !weighing.hasOwnRoot) paths.push(this.rootOf(thread));
    return paths.intern();
  }

  private note(text: string): FunctionId {
    return this.groundwork.names.functions.intern(`[${text}]`, 'note');
  }

  private nameOfWaker(waker: Waker): string {
    const thread = wakingThread(waker);
    if (thread) return this.groundwork.threads[thread.index].name;
    return waker.interrupt ?? (waker.source === 'unknown' ? 'an unknown waker' : 'an interrupt');
  }

  private rootOf(thread: number): FunctionId {
    const { names, threads } = this.groundwork;
    const name =
      thread === IDLE_TASK
        ? 'swapper'
        : thread === NO_THREAD
          ? '[unknown thread]'
          : threads[thread].name;
    return (this.roots[thread - IDLE_TASK] ??= names.functions.intern(name, 'thread'));
  }

  /** Valid until the next call. */
  private functionsOf(row: number): Int32Array {
    const { names } = this.groundwork;
    const { frames, options } = this;
    let stack = frames.subarray(0, row === NO_STACK ? 0 : names.writeFunctions(row, frames, 0));
    if (stack.length === 0) return Int32Array.of(this.note('no stack'));
    if (options.hidesKernel)
      stack = stack.filter((id) => names.functions.all[id].kind !== 'kernel');
    if (stack.length === 0) return Int32Array.of(this.note('kernel'));
    return options.foldsRecursion ? withoutRecursion(stack) : stack;
  }
}

/** Going inwards, a function that is on the stack already takes the stack back to there. */
function withoutRecursion(stack: Int32Array<ArrayBuffer>): Int32Array {
  let top = stack.length;
  for (let at = stack.length - 1; at >= 0; at--) {
    const earlier = stack.indexOf(stack[at], top);
    if (earlier >= 0) top = earlier;
    else stack[--top] = stack[at];
  }
  return stack.subarray(top);
}

/** Weighed stacks over time. It is built once, and each scope then costs one pass over its moments. */
export class Profile {
  readonly paths: Lists;
  /** The times of the idle tasks' samples, which are left out. */
  private readonly idleTimes: number[] = [];
  private moments = new Float64Array(STRIDE * 1024);
  private length = 0;

  constructor(
    groundwork: Groundwork,
    readonly weighing: Weighing,
    options: ProfileOptions = {},
  ) {
    const writer = new PathWriter(groundwork, weighing, options);
    const add = (moment: Moment) => {
      if (options.cause !== undefined && moment.reason?.cause !== options.cause) return;
      if (moment.thread === IDLE_TASK && !options.showsIdle) {
        this.idleTimes.push(moment.fromNs);
        return;
      }
      if (this.length === this.moments.length) this.moments = grown(this.moments, 2 * this.length);
      const { moments, length: at } = this;
      moments[at + FROM] = moment.fromNs;
      moments[at + TO] = moment.toNs;
      moments[at + WEIGHT] = moment.weight;
      moments[at + THREAD] = moment.thread;
      moments[at + PATH] = writer.pathOf(moment);
      this.length += STRIDE;
    };
    weighing.visit(add);
    this.paths = writer.paths.lists();
  }

  /** Each moment in scope, with the part of its time and weight that lies in the range. */
  visit(
    { range, threads }: Scope,
    take: (path: number, weight: number, thread: number, fromNs: number, toNs: number) => void,
  ): void {
    const { moments, length } = this;
    const { fromNs: rangeFrom, toNs: rangeTo } = range;
    for (let at = 0; at < length; at += STRIDE) {
      const from = moments[at + FROM];
      const to = moments[at + TO];
      // NaN passes, so moments with no time are in every range.
      if (from > rangeTo || to < rangeFrom || (threads && !threads.has(moments[at + THREAD])))
        continue;
      const fromNs = Math.max(from, rangeFrom);
      const toNs = Math.min(to, rangeTo);
      const weight =
        toNs - fromNs < to - from
          ? (moments[at + WEIGHT] * (toNs - fromNs)) / (to - from)
          : moments[at + WEIGHT];
      take(moments[at + PATH], weight, moments[at + THREAD], fromNs, toNs);
    }
  }

  idleSamplesIn({ range, threads }: Scope): number {
    return threads
      ? 0
      : this.idleTimes.reduce(
          (count, ns) => count + Number(!(ns < range.fromNs || ns > range.toNs)),
          0,
        );
  }

  /** By path. */
  weightsIn(scope: Scope): Float64Array {
    const weights = new Float64Array(this.paths.count);
    this.visit(scope, (path, weight) => void (weights[path] += weight));
    return weights;
  }
}
