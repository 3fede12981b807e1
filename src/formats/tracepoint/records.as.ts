/**
 * Adds staged, little-endian tracepoint records to the batch, as long as all that they need is in the
 * readers' caches. It stops at any other record, which the reader then takes. See `plain-records.ts`.
 */
import { ARG_START, BATCH_ROWS, CONTEXT, Count, CPU, OFFSET } from '../../trace/batch-layout';
import { SLOTS, TID, TIME, TYPE } from '../../trace/batch-layout';
import { CONTEXTS, ID_SLOTS, IDS, LATEST_ROWS, NAME_BITS, NAME_BYTES, NAME_WORDS } from './layout';
import { NAMES, Plan, STAGE, Take, TASK_SLOTS, TASKS } from './layout';

const PERF_RECORD_SAMPLE = 9;
const SAMPLE_HEADER_BYTES = 8;
const RAW_SIZE_BYTES = 4;
const DUMMY_TIME_HIGH = u32.MAX_VALUE;
/** A ring buffer's entry of a higher type, or of type 0, does not state its length in words. */
const LONGEST_ENTRY_TYPE = 28;

let elapsedNs: f64 = 0;

function wordOf(address: i32, index: i32): i32 {
  return load<i32>(address + 4 * index);
}

function planOf(id: i32): i32 {
  const slot = IDS + 8 * (id & (ID_SLOTS - 1));
  return wordOf(slot, 0) === id ? wordOf(slot, 1) : 0;
}

/** As `entryOf` in `name-cache.ts`. */
function nameEntryOf(name: i32): i32 {
  const mixed =
    (load<u32>(name) * 0x85ebca6b) ^
    (load<u32>(name, 4) * 0xc2b2ae35) ^
    (load<u32>(name, 8) * 0x27d4eb2f) ^
    load<u32>(name, 12);
  return NAMES + 4 * NAME_WORDS * (((mixed ^ (mixed >> 15)) * 0x9e3779b1) >> (32 - NAME_BITS));
}

function fillSlots(plan: i32, record: i32, slots: i32): bool {
  for (let index: i32 = Plan.Steps; wordOf(plan, index) !== 0; index++) {
    const step = wordOf(plan, index);
    const from = record + (step >> 8);
    const to = slots + 4 * ((step >> 3) & 31);
    if ((step & 7) === Take.Word) {
      store<i32>(to, load<i32>(from));
      continue;
    }
    const entry = nameEntryOf(from);
    if (load<u64>(entry) !== load<u64>(from) || load<u64>(entry, 8) !== load<u64>(from, 8))
      return false;
    store<i32>(to, load<i32>(entry, NAME_BYTES));
    if ((step & 7) === Take.TaskName) continue;
    store<i32>(to - 4, load<i32>(from, NAME_BYTES));
    store<i32>(to + 4, load<i32>(from, NAME_BYTES + 4));
  }
  return true;
}

function add(plan: i32, record: i32, end: i32, time: f64, cpu: i32, offset: f64): bool {
  const row = wordOf(0, Count.Rows);
  const slot = wordOf(0, Count.Slots);
  if (row === BATCH_ROWS || record + wordOf(plan, Plan.MinBytes) > end) return false;
  if (!fillSlots(plan, record, SLOTS + 4 * slot)) return false;
  const context = load<u8>(load<u8>(record + wordOf(plan, Plan.FlagsAt)), CONTEXTS);
  store<f64>(8 * row, time, TIME);
  store<f64>(8 * row, offset, OFFSET);
  store<i32>(4 * row, wordOf(0, Count.EarlierSlots) + slot, ARG_START);
  store<i32>(4 * row, load<i32>(record + wordOf(plan, Plan.TidAt)), TID);
  store<u16>(2 * row, cpu, CPU);
  store<u16>(2 * row, wordOf(plan, Plan.Type), TYPE);
  store<u8>(row, context, CONTEXT);
  store<i32>(4 * context, wordOf(0, Count.EarlierRows) + row, LATEST_ROWS);
  store<i32>(4 * Count.Rows, row + 1);
  store<i32>(4 * Count.Slots, slot + wordOf(plan, Plan.Width));
  return true;
}

function isTaskKnown(ids: i32, globalTid: i32): bool {
  const known = TASKS + 12 * (globalTid & (TASK_SLOTS - 1));
  return (
    wordOf(known, 0) === wordOf(ids, 1) &&
    wordOf(known, 1) === wordOf(ids, 0) &&
    wordOf(known, 2) === globalTid
  );
}

/** perf's samples. `idAt` is negative where the file has one event. Returns where it stopped. */
export function readSamples(
  at: i32,
  length: i32,
  offset: f64,
  idAt: i32,
  cpuLimit: u32,
  baseHigh: f64,
  baseLow: f64,
): i32 {
  while (at + SAMPLE_HEADER_BYTES <= length) {
    const sample = STAGE + at;
    const size = i32(load<u16>(sample, 6));
    if (load<i32>(sample) !== PERF_RECORD_SAMPLE || at + size > length || idAt + 8 > size) break;
    const plan = planOf(idAt < 0 ? 0 : load<i32>(sample + idAt));
    if (plan === 0) break;
    const record = sample + wordOf(plan, Plan.RawAt) + RAW_SIZE_BYTES;
    if (record + wordOf(plan, Plan.MinBytes) > sample + size) break;
    const high = load<u32>(sample + wordOf(plan, Plan.TimeAt), 4);
    const low = load<u32>(sample + wordOf(plan, Plan.TimeAt));
    const cpu = load<u32>(sample + wordOf(plan, Plan.CpuAt));
    const tid = load<i32>(record + wordOf(plan, Plan.TidAt));
    if (high === DUMMY_TIME_HIGH || cpu >= cpuLimit) break;
    if (!isTaskKnown(sample + wordOf(plan, Plan.TaskAt), tid)) break;
    const time = (f64(high) - baseHigh) * 4294967296.0 + (f64(low) - baseLow);
    if (!inline.always(add(plan, record, sample + size, time, cpu, offset + f64(at)))) break;
    at += size;
  }
  return at;
}

/** A ring buffer's entries. Returns where it stopped, and `elapsed` then gives the time since the stamp. */
export function readEntries(
  at: i32,
  end: i32,
  offset: f64,
  cpu: i32,
  stampNs: f64,
  sinceNs: f64,
): i32 {
  while (at + 4 <= end) {
    const word = load<u32>(at, STAGE);
    const words = i32(word & 31);
    const next = at + 4 + 4 * words;
    if (words === 0 || words > LONGEST_ENTRY_TYPE || next > end) break;
    const record = STAGE + at + 4;
    const plan = planOf(load<u16>(record));
    const ns = sinceNs + f64(i32(word >> 5));
    if (plan === 0) break;
    if (!inline.always(add(plan, record, STAGE + next, stampNs + ns, cpu, offset + f64(at)))) break;
    sinceNs = ns;
    at = next;
  }
  elapsedNs = sinceNs;
  return at;
}

export function elapsed(): f64 {
  return elapsedNs;
}
