import type { Context } from '../../base/event-context';
import { SeenBytes } from './byte-memo';
import type { Heading } from './heading';
import type { Lines } from './lines';

/** Reads the columns before the time, which starts at `end`. */
type ColumnsParser = (line: Lines, heading: Heading, end: number) => boolean;

const SLOT_BITS = 13;
const MAX_BYTES = 60;
const VALUES = 7;

/** The same parser, but quick for a task, CPU and flags that it has met before. */
export class TaskColumns {
  private readonly seen = new SeenBytes(SLOT_BITS, MAX_BYTES);
  private readonly values = new Int32Array(VALUES << SLOT_BITS);
  private lastId = 0;

  constructor(private readonly parse: ColumnsParser) {}

  read(line: Lines, heading: Heading, end: number): boolean {
    const { seen, values } = this;
    const { start } = line;
    if (!seen.has(line, start, end)) return this.readNew(line, heading, end);
    const at = seen.slot * VALUES;
    heading.taskStart = start + values[at];
    heading.taskEnd = start + values[at + 1];
    heading.tid = values[at + 2];
    heading.pid = values[at + 3];
    heading.cpu = values[at + 4];
    heading.context = values[at + 5] as Context;
    heading.columnsId = values[at + 6];
    return true;
  }

  private readNew(line: Lines, heading: Heading, end: number): boolean {
    const { seen, values } = this;
    const { start } = line;
    if (!this.parse(line, heading, end)) return false;
    heading.columnsId = this.lastId = (this.lastId + 1) | 0;
    if (!seen.add(line, start, end)) return true;
    const at = seen.slot * VALUES;
    values[at] = heading.taskStart - start;
    values[at + 1] = heading.taskEnd - start;
    values[at + 2] = heading.tid;
    values[at + 3] = heading.pid;
    values[at + 4] = heading.cpu;
    values[at + 5] = heading.context;
    values[at + 6] = heading.columnsId;
    return true;
  }
}
