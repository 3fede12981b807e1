import { viewOf } from '../magic';
import { getSize, OutOfData } from '../tracepoint/cursor';

/** Bits of `sample_type`. */
const Sample = {
  Ip: 1 << 0,
  Tid: 1 << 1,
  Time: 1 << 2,
  Addr: 1 << 3,
  Read: 1 << 4,
  Callchain: 1 << 5,
  Id: 1 << 6,
  Cpu: 1 << 7,
  Period: 1 << 8,
  StreamId: 1 << 9,
  Raw: 1 << 10,
  BranchStack: 1 << 11,
  UserRegisters: 1 << 12,
  UserStack: 1 << 13,
  Identifier: 1 << 16,
  Aux: 1 << 20,
  Cgroup: 1 << 21,
  DataPageSize: 1 << 22,
  CodePageSize: 1 << 23,
} as const;
const Read = { TimeEnabled: 1, TimeRunning: 2, Id: 4, Group: 8, Lost: 16 } as const;
/** Positions in the attr's bit fields. */
const Flag = { Freq: 10, EnableOnExec: 12, SampleIdAll: 18, WriteBackward: 27 } as const;

const { Identifier, Ip, Tid, Time, Addr, Id, StreamId, Cpu, Period } = Sample;
/** The 8-byte fields that open a sample, and those that close any other record. */
const SAMPLE_ORDER = [Identifier, Ip, Tid, Time, Addr, Id, StreamId, Cpu, Period];
const TRAILER_ORDER = [Tid, Time, Id, StreamId, Cpu, Identifier];

export const RECORD_HEADER_BYTES = 8;
export const MIN_ATTR_BYTES = 64;
const FLAGS_OFFSET = 40;
const BRANCH_TYPE_OFFSET = 72;
const REGISTERS_OFFSET = 80;
const Branch = { HardwareIndex: 1 << 17, Counters: 1 << 19 } as const;
const TYPE_SOFTWARE = 1;
const TYPE_TRACEPOINT = 2;
const SOFTWARE_DUMMY = 9n;

/** Where each field lies, or -1 if it was not recorded. */
export interface Layout {
  id: number;
  ip: number;
  /** The pid, and the tid after it. */
  task: number;
  time: number;
  addr: number;
  cpu: number;
  period: number;
  end: number;
}

function layoutOf(sampleType: number, order: number[], start: number): Layout {
  const present = order.filter((bit) => sampleType & bit);
  const at = (bit: number) => (present.includes(bit) ? start + 8 * present.indexOf(bit) : -1);
  return {
    id: at(sampleType & Identifier || Id),
    ip: at(Ip),
    task: at(Tid),
    time: at(Time),
    addr: at(Addr),
    cpu: at(Cpu),
    period: at(Period),
    end: start + 8 * present.length,
  };
}

/** A `perf_event_attr`: one recorded event, and the layout of its records. */
export class Attr {
  readonly type: number;
  readonly config: bigint;
  readonly sample: Layout;
  readonly trailer: Layout;
  readonly hasCallchain: boolean;
  /** Its records hold a tracepoint's fields. */
  readonly isTracepoint: boolean;
  /** The samples a second if `hasFrequency`, and else the period. */
  readonly rate: number;
  readonly hasFrequency: boolean;
  /** Only some occurrences were recorded. */
  readonly isSampled: boolean;
  readonly startsOnExec: boolean;
  /** `--overwrite`: its buffer keeps only the newest records, and is written out newest first. */
  readonly writesBackward: boolean;
  /** It only carries side records. */
  readonly isDummy: boolean;
  /** With `--call-graph dwarf`, the registers that come before each sample's copy of the stack. */
  readonly copiedRegisters: bigint | undefined;
  /** How far before a sample's end its cgroup's id lies, or 0. */
  readonly cgroupFromEnd: number;
  private readonly hasRaw: boolean;
  /** The bytes after the count of a branch stack and for each of its entries, or none. */
  private readonly branchBytes: [head: number, entry: number] | undefined;
  /** As the user wrote it, if the file says. */
  name: string | undefined;
  /** The size of the counter values in a sample, and of each group member among them. */
  private readonly readBytes: number;
  private readonly memberBytes: number;

  constructor(
    bytes: Uint8Array,
    private readonly little: boolean,
  ) {
    if (bytes.length < MIN_ATTR_BYTES) throw new OutOfData();
    const view = viewOf(bytes);
    const lowWord = (at: number) => view.getInt32(little ? at : at + 4, little);
    // A big-endian compiler fills bit fields from the top of each byte.
    const flag = (bit: number) =>
      (bytes[FLAGS_OFFSET + (bit >> 3)] & (little ? 1 << (bit & 7) : 0x80 >> (bit & 7))) !== 0;
    const sampleType = lowWord(24);
    this.type = view.getUint32(0, little);
    this.config = view.getBigUint64(8, little);
    this.sample = layoutOf(sampleType, SAMPLE_ORDER, RECORD_HEADER_BYTES);
    this.trailer = layoutOf(flag(Flag.SampleIdAll) ? sampleType : 0, TRAILER_ORDER, 0);
    this.hasCallchain = (sampleType & Sample.Callchain) !== 0;
    this.isTracepoint = this.type === TYPE_TRACEPOINT && (sampleType & Sample.Raw) !== 0;
    this.rate = getSize(view, 16, little);
    this.hasFrequency = flag(Flag.Freq);
    this.isSampled = this.hasFrequency || (this.rate > 1 && !(sampleType & Period));
    this.startsOnExec = flag(Flag.EnableOnExec);
    this.writesBackward = flag(Flag.WriteBackward);
    this.isDummy = this.type === TYPE_SOFTWARE && this.config === SOFTWARE_DUMMY;
    this.hasRaw = (sampleType & Sample.Raw) !== 0;
    const last = [Sample.Cgroup, Sample.DataPageSize, Sample.CodePageSize].filter(
      (bit) => sampleType & bit,
    );
    this.cgroupFromEnd =
      last[0] === Sample.Cgroup && !(sampleType & Sample.Aux) ? 8 * last.length : 0;
    const copies = Sample.UserRegisters | Sample.UserStack;
    const hasCopies = (sampleType & copies) === copies && bytes.length >= REGISTERS_OFFSET + 8;
    this.copiedRegisters = hasCopies ? view.getBigUint64(REGISTERS_OFFSET, little) : undefined;
    const branchType = hasCopies ? lowWord(BRANCH_TYPE_OFFSET) : 0;
    if (sampleType & Sample.BranchStack)
      this.branchBytes = [
        branchType & Branch.HardwareIndex ? 8 : 0,
        branchType & Branch.Counters ? 32 : 24,
      ];

    const readFormat = lowWord(32);
    const bytesOf = (...bits: number[]) => 8 * bits.filter((bit) => readFormat & bit).length;
    const head = 8 + bytesOf(Read.TimeEnabled, Read.TimeRunning);
    const perValue = bytesOf(Read.Id, Read.Lost);
    const isGroup = (readFormat & Read.Group) !== 0;
    this.readBytes = sampleType & Sample.Read ? head + (isGroup ? 0 : perValue) : 0;
    this.memberBytes = this.readBytes > 0 && isGroup ? 8 + perValue : 0;
  }

  /** Where the raw data lies in every sample, or 0 if that varies. */
  get fixedRawAt(): number {
    return this.hasCallchain || this.memberBytes > 0 ? 0 : this.sample.end + this.readBytes;
  }

  /** Where the call chain lies in the sample from `at` to `end`. Past `end` if it is damaged. */
  callchainAt(view: DataView, at: number, end: number): number {
    const start = at + this.sample.end;
    if (this.memberBytes === 0) return start + this.readBytes;
    return this.skipList(view, start, end, this.memberBytes) + this.readBytes - 8;
  }

  /** Where the size of the raw data lies, which follows the call chain. */
  rawAt(view: DataView, at: number, end: number): number {
    const start = this.callchainAt(view, at, end);
    return this.hasCallchain ? this.skipList(view, start, end, 8) : start;
  }

  /** Where the user's registers lie, with their ABI first. `rawAt` is where the call chain ends. */
  registersAt(view: DataView, rawAt: number, end: number): number {
    const { branchBytes } = this;
    const afterRaw =
      this.hasRaw && rawAt + 4 <= end ? rawAt + 4 + view.getUint32(rawAt, this.little) : rawAt;
    return branchBytes
      ? this.skipList(view, afterRaw, end, branchBytes[1]) + branchBytes[0]
      : afterRaw;
  }

  private skipList(view: DataView, at: number, end: number, itemBytes: number): number {
    if (at + 8 > end) return end + 1;
    return Math.min(at + 8 + itemBytes * getSize(view, at, this.little), end + 1) | 0;
  }
}
