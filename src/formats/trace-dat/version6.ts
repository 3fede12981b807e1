import { Cursor, OutOfData, unlessCut } from '../tracepoint/cursor';
import { checkedCpuCount, Option, type Contents } from './contents';

/*
 * tracing data | task names | CPU count | ["options" ...] | "flyrecord", a table of CPUs, their pages
 *                                                         | or "latency", text
 */

const TAG_BYTES = 10;

const tagOf = (cursor: Cursor) => cursor.text(TAG_BYTES).trim();

function readBuffer(name: string, cursor: Cursor, cpuCount: number, contents: Contents): void {
  let cpu = 0;
  const cpus = cursor.list(cpuCount, () => ({
    cpu: cpu++,
    offset: cursor.u64(),
    size: cursor.u64(),
  }));
  contents.addBuffer({ name, pageBytes: contents.pageBytes, isCompressed: false, cpus });
}

export function readVersion6(file: Cursor, contents: Contents): void {
  contents.tracing.readAll(file);
  contents.readTaskNames(file);
  const cpuCount = (contents.cpuCount = checkedCpuCount(file.u32()));
  const instances: { offset: number; name: string }[] = [];
  let hasClock = false;
  let tag = tagOf(file);
  if (tag === 'options') {
    for (let id = file.u16(); id !== Option.Done; id = file.u16()) {
      const option = file.section(file.u32());
      hasClock ||= id === Option.TraceClock;
      if (id === Option.Buffer) instances.push({ offset: option.u64(), name: option.string() });
      else contents.readOption(id, option);
    }
    tag = tagOf(file);
  }
  if (tag === 'latency') {
    contents.text = file.window(file.left);
    return;
  }
  if (tag !== 'flyrecord') throw new OutOfData();
  readBuffer('', file, cpuCount, contents);
  if (hasClock) contents.addClock(unlessCut(() => file.text(file.u64())) ?? '');

  for (const { offset, name } of instances) {
    const cursor = new Cursor(file.source, file.little, offset);
    const isRead = unlessCut(() => {
      if (tagOf(cursor) !== 'flyrecord') return false;
      readBuffer(name, cursor, cpuCount, contents);
      return true;
    });
    if (!isRead) contents.isCut = true;
  }
}
