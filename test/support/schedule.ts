import { analyse } from '../../src/analysis/analyse';
import { sched } from '../../src/analysis/sched/feature';
import { STATE_KEYS } from '../../src/base/thread-state';
import { openFiles } from '../../src/cli/input-files';
import { nodeHost } from '../../src/cli/node-host';
import { loadTrace } from '../../src/engine/load-trace';
import { holdAnalysis } from '../../src/engine/open-analysis';
import { readContent } from './read';

const nameOf = (tid) => (tid === '0' ? 'swapper' : `t${tid}`);
const wake =
  (event) =>
  (tid, cpu = 0) =>
    `${event}: comm=${nameOf(tid)} pid=${tid} prio=120 target_cpu=${cpu}`;

const BODIES = {
  switch: (task) => (state, next) =>
    `sched_switch: prev_comm=${nameOf(task)} prev_pid=${task} prev_prio=120 prev_state=${state} ==> next_comm=${nameOf(next)} next_pid=${next} next_prio=120`,
  waking: () => wake('sched_waking'),
  wakeup: () => wake('sched_wakeup'),
  new: () => wake('sched_wakeup_new'),
  migrate: () => (tid, from, to) =>
    `sched_migrate_task: comm=${nameOf(tid)} pid=${tid} prio=120 orig_cpu=${from} dest_cpu=${to}`,
};

/**
 * ftrace text from a sketch. A line is `MICROSECOND CPU TASK VERB ...`, such as `10 0 7 switch S 8`
 * or `12 1 9 waking 7`; `h` or `s` after the task puts it in an interrupt. Any other verb is passed
 * on as it is, and `lost CPU` marks a loss.
 */
export function sketch(lines) {
  const text = lines
    .trim()
    .split('\n')
    .map((line) => {
      const [micros, cpu, who, verb, ...rest] = line.trim().split(/\s+/);
      if (micros === 'lost') return `CPU:${cpu} [LOST 5 EVENTS]`;
      const [, task, context] = /(\d+)(\w?)/.exec(who);
      const body = BODIES[verb]?.(task)(...rest) ?? [verb, ...rest].join(' ');
      const seconds = (100 + micros / 1e6).toFixed(6);
      return `${nameOf(task)}-${task} [${cpu.padStart(3, '0')}] d.${context || '.'}2. ${seconds}: ${body}`;
    });
  return `${text.join('\n')}\n`;
}

/** Also makes it the trace that the engine's queries answer about. */
function opened(trace, facts) {
  Object.assign(trace.facts, facts);
  const analysis = analyse(trace);
  holdAnalysis(analysis);
  return analysis;
}

export const openSketch = async (lines, facts = {}) =>
  opened(await readContent(sketch(lines)), facts);
export async function openPaths(...paths) {
  const analysis = await loadTrace(openFiles(paths), { host: nodeHost });
  holdAnalysis(analysis);
  return analysis;
}

export const openContent = async (content) => opened(await readContent(content), {});

export const threadOf = ({ schedule }, tidOrName) =>
  schedule.threads.all.find((thread) =>
    [thread.tid, schedule.threads.nameOf(thread)].includes(tidOrName),
  );

/** A thread's slices that have a length, as `running 0-10`, in microseconds. */
export function statesOf(analysis, thread) {
  const { states } = analysis.schedule;
  const { index } = typeof thread === 'object' ? thread : threadOf(analysis, thread);
  const lines = [];
  for (let slice = states.first[index]; slice < states.end[index]; slice++) {
    const [from, to] = [states.startNs(slice) / 1000, states.endNs(index, slice) / 1000];
    if (to > from) lines.push(`${STATE_KEYS[states.value[slice]]} ${from}-${to}`);
  }
  return lines;
}

export const statsOf = (analysis) => analysis.resultOf(sched).whole.stats;

export const noticeKinds = ({ notices }) => notices.map(({ kind }) => kind);
