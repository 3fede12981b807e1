/** The `perf record` commands that `perfloupe record` runs and the page offers. */
import { quote } from 'shlex';

export const PRESET_NAMES = ['everything', 'cpu', 'locks'] as const;
export type PresetName = (typeof PRESET_NAMES)[number];
export const CALL_GRAPHS = ['fp', 'dwarf'] as const;

/** Events are named as perf names them. The frequent ones go without stacks, which cost the most. */
interface Preset {
  about: string;
  /** Software events, which every kernel has. */
  sampled: string[];
  withStacks: string[];
  withoutStacks: string[];
  /** Without stacks or perf's own calls, since writing the file would record itself. */
  systemCalls: string[];
}

const pair = (stem: string, ends = ['entry', 'exit']) => ends.map((end) => `${stem}_${end}`);

export const SCHED_SWITCH = 'sched:sched_switch';
const BLOCKED_REASON = 'sched:sched_blocked_reason';
const X86_TIMER = pair('irq_vectors:local_timer');
/** On arm64 and s390x the timer is among the irq_handler events, and these tell it from the rest. */
const OTHER_TIMER = pair('timer:hrtimer_expire');
const THREAD_LIVES = ['wakeup_new', 'migrate_task', 'process_fork', 'process_exit'].map(
  (name) => `sched:sched_${name}`,
);

// cpu-clock needs no PMU, which most guests lack, and its samples weigh nanoseconds.
export const PRESETS: Record<PresetName, Preset> = {
  everything: {
    about: 'Where time goes: samples, switches, system calls, disks and interrupts.',
    sampled: ['cpu-clock/freq=199/', 'major-faults/period=1/'],
    withStacks: [SCHED_SWITCH, 'sched:sched_waking'],
    withoutStacks: [
      ...THREAD_LIVES,
      BLOCKED_REASON,
      ...pair('block:block_rq', ['issue', 'complete']),
      ...pair('irq:irq_handler'),
      ...pair('irq:softirq'),
      ...X86_TIMER,
      ...OTHER_TIMER,
      ...pair('workqueue:workqueue_execute', ['start', 'end']),
      ...pair('power:cpu', ['frequency', 'idle']),
    ],
    systemCalls: pair('raw_syscalls:sys', ['enter', 'exit']),
  },
  cpu: {
    about: 'What ran on the CPUs: samples with their stacks.',
    sampled: ['cpu-clock/freq=499/'],
    withStacks: [],
    withoutStacks: [],
    systemCalls: [],
  },
  locks: {
    about: 'Waits on kernel locks (Linux 5.19 on) and on futexes, with their stacks.',
    sampled: [],
    withStacks: [SCHED_SWITCH, 'lock:contention_begin', 'syscalls:sys_enter_futex'],
    withoutStacks: [
      'sched:sched_waking',
      ...THREAD_LIVES,
      'sched:sched_pi_setprio',
      'lock:contention_end',
      'syscalls:sys_exit_futex',
    ],
    systemCalls: [],
  },
};

/** What a machine's kernel and perf can record. */
export interface Abilities {
  hasTracepoint: (name: string) => boolean;
  hasCgroups: boolean;
  hasKernelStacks: boolean;
}

/** Only Android's kernels, or only x86, have these. */
const UNCOMMON = new Set([BLOCKED_REASON, ...X86_TIMER]);

/** For a machine that cannot be asked: a current distribution's kernel, on any architecture. */
export const USUAL_ABILITIES: Abilities = {
  hasTracepoint: (name) => !UNCOMMON.has(name),
  hasCgroups: true,
  hasKernelStacks: true,
};

export function tracepointsOf(preset: PresetName): string[] {
  const { withStacks, withoutStacks, systemCalls } = PRESETS[preset];
  return [...withStacks, ...withoutStacks, ...systemCalls];
}

/** Those that the user would expect in the recording. */
export const missingTracepoints = (preset: PresetName, { hasTracepoint }: Abilities) =>
  tracepointsOf(preset).filter((name) => !hasTracepoint(name) && !UNCOMMON.has(name));

export interface Recording {
  preset: PresetName;
  command?: readonly string[];
  seconds?: number;
  pid?: number;
  output?: string;
  callGraph?: (typeof CALL_GRAPHS)[number];
}

/** A thread's waker, and its switch onto a CPU, are events of other tasks. Only samples can do without those. */
export const isSystemWide = ({ preset, command = [], pid }: Recording) =>
  tracepointsOf(preset).length > 0 || (command.length === 0 && pid === undefined);

function eventOptions(preset: PresetName, { hasTracepoint }: Abilities): string[] {
  const { sampled, withStacks, withoutStacks, systemCalls } = PRESETS[preset];
  const hasX86Timer = X86_TIMER.every(hasTracepoint);
  const present = (names: string[]) =>
    names.filter((name) => hasTracepoint(name) && !(hasX86Timer && OTHER_TIMER.includes(name)));
  const bare = (names: string[]) => present(names).map((name) => `${name}/call-graph=no/`);
  const option = (events: string[], ...after: string[]) =>
    events.length === 0 ? [] : ['-e', events.join(','), ...after];
  return [
    ...option([...sampled, ...present(withStacks)]),
    ...option(bare(withoutStacks)),
    ...option(bare(systemCalls), '--exclude-perf'),
  ];
}

function workload({ command = [], seconds }: Recording): readonly string[] {
  if (seconds === undefined) return command;
  if (command.length === 0) return ['sleep', String(seconds)];
  // Without --foreground, the command could not read the terminal.
  return ['timeout', '--foreground', String(seconds), ...command];
}

/** The words after `perf`. */
export function perfArguments(recording: Recording, abilities = USUAL_ABILITIES): string[] {
  const { preset, pid, output, callGraph } = recording;
  const everyTask = ['-a', ...(abilities.hasCgroups ? ['--all-cgroups'] : [])];
  const ownTasks = pid === undefined ? [] : ['-p', String(pid)];
  const command = workload(recording);
  return [
    'record',
    ...(isSystemWide(recording) ? everyTask : ownTasks),
    ...(callGraph === 'dwarf' ? ['--call-graph', 'dwarf'] : ['-g']),
    ...(abilities.hasKernelStacks ? [] : ['--user-callchains']),
    // Otherwise perf notes a file's build id only if a sample's innermost frame lies in it.
    '--buildid-all',
    // The clock that programs read, so that their logs and bpftrace's output line up.
    '-k',
    'mono',
    ...(tracepointsOf(preset).length > 0 ? ['-m', '8M'] : []),
    ...(output === undefined ? [] : ['-o', output]),
    ...eventOptions(preset, abilities),
    ...(command.length > 0 ? ['--', ...command] : []),
  ];
}

export const shellLine = (words: readonly string[]) => words.map((word) => quote(word)).join(' ');

const EXAMPLE_SECONDS = 5;

/** perf leaves its file readable by root alone. */
export const CLAIM_RECORDING = 'sudo chown "$USER" perf.data';

/** A preset as lines to paste on a machine that has only perf. */
export const perfCommand = (preset: PresetName) =>
  `sudo perf ${shellLine(perfArguments({ preset, seconds: EXAMPLE_SECONDS }))}\n${CLAIM_RECORDING}`;

/** The same recording on a machine that has perfloupe. */
export const perfloupeCommand = (preset: PresetName) =>
  `sudo perfloupe record${preset === 'everything' ? '' : ` --preset ${preset}`} --duration ${EXAMPLE_SECONDS}`;
