/** Turns a search's terms into one test for each type of event, which decodes an event only where it must. */
import { fieldsOf, fieldsText } from '../../analysis/event-fields';
import type { Schedule } from '../../analysis/sched/schedule';
import { ABSENT } from '../../trace/event-kind';
import type { EventType, Slot } from '../../trace/event-type';
import type { Row } from '../../trace/trace';
import type { Comparison, SearchTerms } from './search-terms';

type RowTest = (row: Row) => boolean;

/** Slots whose number is the field's own in every format. Flags and operations may be shown by name. */
const PLAIN_NUMBER = /(pid|tid|prio|cpu)$/;

/** A slot's few values come again and again, so each is tested once. */
function slotTest(
  { trace, decoder }: Schedule,
  { kind, at }: Slot,
  { holds }: Comparison,
): RowTest {
  const { args, argStart } = trace.events;
  const known = new Map<number, boolean>([[ABSENT, false]]);
  const test = (value: number) => {
    if (kind === 'state') return holds(decoder.decode(value).letters);
    return holds(kind === 'string' ? trace.strings.get(value) : String(value));
  };
  return (row) => {
    const value = args[argStart[row] + at];
    let result = known.get(value);
    if (result === undefined) known.set(value, (result = test(value)));
    return result;
  };
}

/** Undefined if no event of the type can match. */
export function testOfType(
  schedule: Schedule,
  type: EventType,
  terms: SearchTerms,
): RowTest | undefined {
  const { threads, trace } = schedule;
  const quick: RowTest[] = [];
  const decoded: Comparison[] = [];
  for (const comparison of terms.comparisons) {
    const slot = type.slots.find(
      ({ field, element }) => field === comparison.field && element === undefined,
    );
    const isPlain =
      slot && (slot.kind === 'int' ? PLAIN_NUMBER.test(slot.field) : slot.kind !== 'word');
    if (isPlain && type.fieldNames) quick.push(slotTest(schedule, slot, comparison));
    else if (
      type.hasOnlyNamedFields &&
      !type.fieldNames?.some((name) => name.toLowerCase() === comparison.field)
    )
      return undefined;
    else decoded.push(comparison);
  }
  const words = terms.words.filter((word) => !type.name.toLowerCase().includes(word));
  const slow: RowTest = (row) => {
    const fields = fieldsOf(schedule, row);
    const holds = ({ field, holds: test }: Comparison) =>
      fields.some(({ name, value }) => name.toLowerCase() === field && test(value));
    if (!decoded.every(holds)) return false;
    const task = threads.at(trace.events.tid[row], trace.events.time[row]);
    const text = `${task ? threads.labelOf(task) : ''} ${fieldsText(fields)}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const tests = decoded.length + words.length > 0 ? [...quick, slow] : quick;
  return (row) => tests.every((test) => test(row));
}
