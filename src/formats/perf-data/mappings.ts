/** The pid of the kernel's own mappings. */
export const KERNEL_PID = -1;
/** Ancestors to search. A loop is possible, since pids are reused. */
const MAX_GENERATIONS = 32;
const PAGE_BYTES = 1n << 16n;
const BEFORE_ALL = -Number.MAX_VALUE;

export interface Mapping {
  start: bigint;
  end: bigint;
  file: string;
}

interface MapRecord {
  offset: number;
  time: number;
  /** Decoded only when a stack is asked for. */
  mapping?: Mapping;
}

/** Which file each process had mapped where, for naming the frames of call chains. */
export class Mappings {
  private readonly processes = new Map<
    number,
    { all: MapRecord[]; byPage: Map<bigint, MapRecord[]> }
  >();
  private readonly forks = new Map<number, { parentPid: number; time: number }>();

  constructor(private readonly decode: (offset: number) => Mapping) {}

  mapped(pid: number, offset: number, time: number): void {
    if (!this.processes.has(pid)) this.processes.set(pid, { all: [], byPage: new Map() });
    this.processes.get(pid)!.all.push({ offset, time: Number.isNaN(time) ? BEFORE_ALL : time });
  }

  forked(pid: number, parentPid: number, time: number): void {
    if (pid !== parentPid && !Number.isNaN(time)) this.forks.set(pid, { parentPid, time });
  }

  /** The newest mapping of the address at `time`, which the process may have inherited. */
  fileAt(pid: number, address: bigint, time: number): string | undefined {
    for (let generation = 0; generation < MAX_GENERATIONS; generation++) {
      const until = time;
      const newest = this.near(pid, address).findLast(
        ({ time: since, mapping }) =>
          since <= until && mapping!.start <= address && address < mapping!.end,
      );
      const fork = this.forks.get(pid);
      if (newest || !fork || fork.time > time) return newest?.mapping!.file;
      pid = fork.parentPid;
      time = fork.time;
    }
    return undefined;
  }

  /** The mappings that touch the address's page, oldest first. Stacks repeat, so they are kept. */
  private near(pid: number, address: bigint): MapRecord[] {
    const process = this.processes.get(pid);
    if (!process) return [];
    const page = address - (address % PAGE_BYTES);
    if (!process.byPage.has(page)) {
      const touching = process.all.filter((record) => {
        const { start, end } = (record.mapping ??= this.decode(record.offset));
        return start < page + PAGE_BYTES && page < end;
      });
      process.byPage.set(
        page,
        touching.sort((a, b) => a.time - b.time),
      );
    }
    return process.byPage.get(page)!;
  }
}
