/** Fills slots from a body of `field=value`, as most events are printed, and all by `trace-cmd report -R`. */
import { splitFieldName, type EventType, type Field } from '../../trace/event-type';
import type { TraceSink } from '../../trace/sink';

const NUMBER = /^(-?)(0x[\da-f]{1,16}|\d{1,20})\b/i;
/** Arrays that a raw report prints as bytes have six elements: those of raw_syscalls. */
const RAW_ELEMENTS = 6;

function numberIn(text: string | undefined): bigint | undefined {
  const [, sign, digits] = NUMBER.exec(text ?? '') ?? [];
  return digits === undefined ? undefined : sign ? -BigInt(digits) : BigInt(digits);
}

/** Of `[1, 2]`, or of `ARRAY[01, 00, …]`, whose bytes are taken for little-endian. */
function elementIn(text: string, index: number): bigint | undefined {
  const [, isRaw, list = ''] = /^(ARRAY)?\[(.*)\]$/.exec(text) ?? [];
  const items = list.split(', ');
  if (!isRaw) return numberIn(items[index]);
  const size = items.length / RAW_ELEMENTS;
  if (size !== 4 && size !== 8) return undefined;
  return numberIn(
    `0x${items
      .slice(size * index, size * (index + 1))
      .reverse()
      .join('')}`,
  );
}

/** Returns how many of the kind's fields were found. */
export function storeNamedFields(
  type: EventType,
  fields: Field[],
  { args, strings }: TraceSink,
): number {
  const used = new Set<string>();
  for (const { kind, names, at } of type.kind.fields) {
    for (const name of names.filter((each) => !used.has(each))) {
      const { field, element } = splitFieldName(name);
      const text = fields.find((each) => each.name === field)?.value;
      if (text === undefined) continue;
      const number = element === undefined ? numberIn(text) : elementIn(text, element);
      if (kind === 'string') args[at] = strings.intern(text);
      else if (number === undefined && kind === 'state') args[at] = ~strings.intern(text);
      else if (number === undefined) continue;
      else if (kind === 'word')
        args.set([Number(BigInt.asIntN(32, number >> 32n)), Number(BigInt.asIntN(32, number))], at);
      else args[at] = Number(BigInt.asIntN(32, number));
      used.add(name);
      break;
    }
  }
  return used.size;
}
