import type { Slot } from '../../trace/event-type';
import type { FieldFormat } from './event-format';
import { NAME_BYTES, Take } from './layout';

/** One number, never 0: what to take, from which offset in the record, to which slot. */
export type Step = number;

const stepOf = (take: Take, slot: number, offset: number): Step =>
  (offset << 8) | (slot << 3) | take;
export const takeOf = (step: Step): Take => step & 7;
export const slotOf = (step: Step): number => (step >> 3) & 31;
export const offsetOf = (step: Step): number => step >> 8;
/** A step cannot hold more, and no kernel writes such a record. */
const MAX_OFFSET = 1 << 22;

export interface SlotSource {
  slot: Slot;
  field: FieldFormat;
}

/** None for a field that its slot cannot hold, and undefined for an odd one. */
function plainSteps(
  { slot: { kind, at }, field }: SlotSource,
  little: boolean,
): Step[] | undefined {
  const { offset, size, isArray, storage } = field;
  if (offset > MAX_OFFSET) return [];
  const isScalar = !isArray && [1, 2, 4, 8].includes(size);
  const [high, low] = little ? [offset + 4, offset] : [offset, offset + 4];
  if (kind === 'string') {
    const isInline = storage === 'inline';
    if (isInline && size === NAME_BYTES) return [stepOf(Take.TaskName, at, offset)];
    return (isInline ? isArray || isScalar : size === 4) ? undefined : [];
  }
  if (!isScalar) return [];
  if (kind === 'word') {
    return size === 8 ? [stepOf(Take.Word, at, high), stepOf(Take.Word, at + 1, low)] : undefined;
  }
  return size < 4 ? undefined : [stepOf(Take.Word, at, size === 8 ? low : offset)];
}

/** The scheduler's events are mostly tasks, and one step for each is faster than three. */
function joinTasks(steps: Step[]): Step[] {
  const joined = new Set(steps);
  for (const name of steps.filter((step) => takeOf(step) === Take.TaskName)) {
    const [slot, offset] = [slotOf(name), offsetOf(name)];
    const tid = stepOf(Take.Word, slot - 1, offset + NAME_BYTES);
    const priority = stepOf(Take.Word, slot + 1, offset + NAME_BYTES + 4);
    if (!joined.has(tid) || !joined.has(priority)) continue;
    for (const step of [tid, name, priority]) joined.delete(step);
    joined.add(stepOf(Take.Task, slot, offset));
  }
  return [...joined];
}

/** How to fill the slots of one event type. */
export function copySteps(sources: SlotSource[], little: boolean) {
  const odd: SlotSource[] = [];
  const steps = sources.flatMap(
    (source) =>
      plainSteps(source, little) ?? stepOf(Take.Odd, source.slot.at, odd.push(source) - 1),
  );
  return { steps: joinTasks(steps), odd };
}
