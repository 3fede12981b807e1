// The ring as it lies in memory: block tables and trailers (arch/s390/include/asm/cpu_mf.h).
import { BLOCK_BYTES, TRAILER_OFFSET } from '../../base/ring-sizes';
import type { Header } from './events';
import { headerOf, type Ring } from './ring';
import { BASIC_ENTRY_BYTES, BLOCKS_PER_TABLE, tablesFor, type Setup } from './setup';
import { countFresh } from './slots';

// Made up, since they differ on every boot; all that follows from them is exact.
const FIRST_TABLE = 0x0210_0000;
const FIRST_BLOCK = 0x8000_0000;
export const VIRTUAL_OFFSET = 0x200_0000_0000;
/** 2025-01-01 00:00:00 on the TOD clock, which counts 4096ths of a microsecond from 1900. */
const TOD_AT_BOOT = 3_944_678_400_000_000n * 4096n;
const SAMPLING_STARTS_US = 60_000_000n;

const TABLE_ENTRY_BYTES = 8;

export interface TableEntry {
  table: number;
  index: number;
  /** Physical, like `value`. */
  address: number;
  value: number;
  target:
    | { kind: 'block'; block: number; header: Header; fresh: number }
    | { kind: 'link'; table: number };
}

export interface TrailerFields extends Header {
  /** The t bit: the time is in STCKE format. */
  extended: boolean;
  bsdes: number;
  dsdes: number;
  tod: bigint;
  /** The TOD at boot, which only AUX mode stores. */
  clockBase: bigint | null;
}

const tableAddress = (table: number) => FIRST_TABLE + table * BLOCK_BYTES;
const blockAddress = (block: number) => FIRST_BLOCK + block * BLOCK_BYTES;

function placeOf(block: number, offset = 0) {
  const table = Math.floor(block / BLOCKS_PER_TABLE);
  const index = (block % BLOCKS_PER_TABLE) + offset;
  return { table, index, address: tableAddress(table) + index * TABLE_ENTRY_BYTES };
}

function diagnosticBytes({ mode, machine }: Setup): number {
  return mode === 'aux' ? machine.diagnosticBytes : 0;
}

/** The block's entry, and the link after it if it is the last of its table. */
export function tableEntriesOf(ring: Ring, block: number): TableEntry[] {
  const entry: TableEntry = {
    ...placeOf(block),
    value: blockAddress(block),
    target: {
      kind: 'block',
      block,
      header: headerOf(ring, block),
      fresh: countFresh(ring.slots, block),
    },
  };
  if (entry.index < BLOCKS_PER_TABLE - 1 && block < ring.blocks - 1) return [entry];
  const table = (entry.table + 1) % tablesFor(ring.blocks);
  const value = tableAddress(table) + 1;
  return [entry, { ...placeOf(block, 1), value, target: { kind: 'link', table } }];
}

/** The hardware's table-entry and data-entry address registers, both physical. */
export function registersOf({ hardware: { block, slot }, setup }: Ring) {
  // A scenario may put more entries in a block than the machine's would fit; shrink them to match.
  const entryBytes = Math.min(
    BASIC_ENTRY_BYTES + diagnosticBytes(setup),
    Math.floor(TRAILER_OFFSET / setup.samplesPerBlock),
  );
  return { tear: placeOf(block).address, dear: blockAddress(block) + slot * entryBytes };
}

export function encodeTrailer(fields: TrailerFields): Uint8Array {
  const view = new DataView(new ArrayBuffer(BLOCK_BYTES - TRAILER_OFFSET));
  view.setUint8(0, (+fields.full << 7) | (+fields.alert << 6) | (+fields.extended << 5));
  view.setUint16(4, fields.bsdes);
  view.setUint16(6, fields.dsdes);
  view.setBigUint64(8, BigInt(fields.overflow));
  view.setBigUint64(fields.extended ? 17 : 16, fields.tod);
  if (fields.clockBase !== null) {
    view.setUint8(48, 0x80);
    view.setBigUint64(56, fields.clockBase);
  }
  return new Uint8Array(view.buffer);
}

/** As get_trailer_time in perf. */
export function nanosecondsSinceBoot(tod: bigint, clockBase: bigint): bigint {
  return ((tod - clockBase) * 125n) / 512n;
}

/** What the hardware writes stays zero until it first closes the block. */
export function trailerOf(ring: Ring, block: number) {
  const { setup } = ring;
  const written = ring.closedBy[block] > 0;
  const cycles = BigInt(ring.closedBy[block]) * BigInt(setup.interval);
  const sinceStart = (cycles * 4096n) / BigInt(setup.machine.cpuSpeed);
  const fields = {
    ...headerOf(ring, block),
    bsdes: written ? BASIC_ENTRY_BYTES : 0,
    dsdes: written ? diagnosticBytes(setup) : 0,
    tod: written ? TOD_AT_BOOT + SAMPLING_STARTS_US * 4096n + sinceStart : 0n,
    clockBase: setup.mode === 'aux' ? TOD_AT_BOOT : null,
  };
  return {
    ...fields,
    block,
    address: blockAddress(block) + TRAILER_OFFSET,
    sinceBootNs: written ? nanosecondsSinceBoot(fields.tod, TOD_AT_BOOT) : null,
    stck: encodeTrailer({ ...fields, extended: false }),
    stcke: encodeTrailer({ ...fields, extended: written }),
  };
}

export type Trailer = ReturnType<typeof trailerOf>;
