import type { Analysis } from '../../analysis/analyse';
import { SCHEDULING } from '../../analysis/causes/stack-signs';
import type { FrameName } from '../../base/frame-names';
import { MAX_STACK_DEPTH } from '../../trace/stack-log';
import type { Row } from '../../trace/trace';

const STACKS_SHOWN = 6;

/** The heaviest stacks of some rows, innermost frame first, without the scheduler's own. */
export function heaviestStacks(
  { names }: Analysis,
  rows: ReadonlyMap<Row, number>,
): { ns: number; frames: FrameName[] }[] {
  const ids = new Int32Array(2 * MAX_STACK_DEPTH);
  const stacks = new Map<string, { ns: number; frames: FrameName[] }>();
  for (const [row, ns] of rows) {
    const stack = ids.subarray(0, names.writeFunctions(row, ids, 0));
    if (stack.length === 0) continue;
    const key = stack.join();
    if (!stacks.has(key)) {
      const frames = Array.from(stack, (id) => names.functions.all[id]);
      const first = frames.findIndex(
        ({ kind, name }) => kind !== 'kernel' || !SCHEDULING.test(name),
      );
      stacks.set(key, {
        ns: 0,
        frames: frames.slice(
          frames.some(({ name }) => name === '__schedule') ? Math.max(first, 0) : 0,
        ),
      });
    }
    stacks.get(key)!.ns += ns;
  }
  return [...stacks.values()].sort((a, b) => b.ns - a.ns).slice(0, STACKS_SHOWN);
}
