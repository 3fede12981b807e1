import { InputError, messageOf } from '../../../base/input-error';
import { STAT_LIMITS } from '../../../base/stat-limits';
import { formatBytes } from '../../../base/units';
import { EVENT_NAME } from '../../../scenario/stat';
import type { Cpu } from './cpu-list';
import { fieldNamed, type Fields, formatEncoding, largestValue, withField } from './encoding';
import type { Catalog } from './machine';

const TERMS = {
  eventcode: 'event',
  umask: 'umask',
  edgedetect: 'edge',
  anythread: 'any',
  invert: 'inv',
  countermask: 'cmask',
  msrvalue: 'config1',
};

/** An event of the file, with its keys in lower case. */
type Entry = Map<string, string>;

function entriesOf(text: string): Entry[] {
  if (text.length > STAT_LIMITS.vendorFileLength) {
    throw new InputError(`An event file may take ${formatBytes(STAT_LIMITS.vendorFileLength)}.`);
  }
  let json: unknown;
  try {
    json = JSON.parse(text.trim());
  } catch (error) {
    throw new InputError(`The event file is not valid JSON: ${messageOf(error)}`);
  }
  const isObject = (value: unknown) => typeof value === 'object' && value !== null;
  // perf's files are lists. Intel's own wrap the list in {"Header": …, "Events": […]}.
  const list: unknown =
    isObject(json) && !Array.isArray(json) && Object.values(json).find(Array.isArray);
  const items: unknown[] = Array.isArray(json) ? json : Array.isArray(list) ? list : [json];
  return items.filter(isObject).map(
    (item) =>
      new Map(
        Object.entries(item)
          .filter(([, value]) => typeof value === 'string' || typeof value === 'number')
          .map(([key, value]) => [key.trim().toLowerCase(), String(value).trim().toLowerCase()]),
      ),
  );
}

function numberIn(entry: Entry, key: string): bigint {
  // Offcore events list two codes and two registers, and perf takes the first.
  const digits = entry.get(key)?.split(',')[0].trim() || '0';
  if (/^(0x[\da-f]{1,16}|\d{1,20})$/.test(digits)) return BigInt(digits);
  throw new InputError(`In the event file, the ${key} of ${entry.get('eventname')} is no number.`);
}

function encode(entry: Entry, fields: Fields): string {
  let encoding = { config: 0n, config1: 0n };
  for (const [key, term] of Object.entries(TERMS)) {
    if (key === 'msrvalue' && numberIn(entry, 'msrindex') === 0n) continue;
    const value = numberIn(entry, key);
    const field = fieldNamed(fields, term);
    if (value > (field ? largestValue(field) : 0n)) {
      throw new InputError(
        `In the event file, the ${key} of ${entry.get('eventname')} does not fit this CPU. Is the file for another one?`,
      );
    }
    if (field) encoding = withField(encoding, field, value);
  }
  return formatEncoding(encoding);
}

/** The names and encodings in an event file of perf's or of a vendor's, and nothing else of it. */
export function readVendorEvents(text: string, cpu: Cpu): Catalog {
  const events = new Map<string, string>();
  const uncore = new Set<string>();
  for (const entry of entriesOf(text)) {
    const name = entry.get('eventname');
    if (!name || name.length > STAT_LIMITS.nameLength || !EVENT_NAME.test(name)) continue;
    const unit = entry.get('unit') || 'cpu';
    if (unit === 'cpu' || unit === cpu.hybrid?.pmu) {
      events.set(name, cpu.model.driver.overrides?.get(name) ?? encode(entry, cpu.model.fields));
    } else if (!unit.startsWith('cpu_') && !name.startsWith('unc_')) {
      uncore.add(name);
    }
  }
  return { events: Object.fromEntries(events), uncore: [...uncore] };
}
