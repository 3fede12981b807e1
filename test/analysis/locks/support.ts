import fs from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { locks } from '../../../src/analysis/locks/feature';
import { waitRecord } from '../../../src/analysis/locks/wait-record';
import { openFiles } from '../../../src/cli/input-files';
import { nodeHost } from '../../../src/cli/node-host';
import { loadTrace } from '../../../src/engine/load-trace';
import { filesOf, memoryHost } from '../../support/events';
import { fixturePath } from '../../support/read';

export const recorded = (name) => fixturePath(`recorded/${name}`);
export const unzipped = (name) => gunzipSync(fs.readFileSync(recorded(name))).toString();
export const analysePaths = (...paths) => loadTrace(openFiles(paths), { host: nodeHost });
export const analyseText = (text) => loadTrace(filesOf({ trace: text }), { host: memoryHost });
export const locksOf = (analysis) => analysis.resultOf(locks);

export function waitsOf(analysis) {
  const { contention } = locksOf(analysis);
  return Array.from({ length: contention?.waits.count ?? 0 }, (_, wait) =>
    waitRecord(contention, wait),
  );
}

/** ftrace text from `[microseconds, tid, event]`. Each thread has a CPU of its own, and is its own process unless a pid follows. */
export function script(...events) {
  const lines = events.map((event) => {
    if (typeof event === 'string') return event;
    const [us, tid, text, { pid = tid, flags = '.....' } = {}] = event;
    const cpu = String(tid % 1000).padStart(3, '0');
    return `  t${tid}-${tid}  (${String(pid).padStart(7)}) [${cpu}] ${flags} ${(1 + us / 1e6).toFixed(6)}: ${text}`;
  });
  return `# tracer: nop\n${lines.join('\n')}\n`;
}

export const begin = (lock, flags = 'MUTEX') => `contention_begin: ${lock} (flags=${flags})`;
export const end = (lock, ret = 0) => `contention_end: ${lock} (ret=${ret})`;
export const wake = (tid) => `sched_waking: comm=t${tid} pid=${tid} prio=120 target_cpu=000`;
export const futex = (op, value) =>
  `sys_futex(uaddr: 55d0c0001000, op: ${op}, val: ${value}, utime: 0, uaddr2: 0, val3: 0)`;
export const futexReturn = (value = '0x0') => `sys_futex -> ${value}`;
