import type { Trace } from '../trace/trace';

/** Events that a recording may lack, besides the scheduler's usual ones. */
type Extra = 'wakeups' | 'interrupts' | 'locks' | 'futexes';

/** How to record better, in the terms of the tool that made a trace. */
export interface Recorder {
  /** A command that records the scheduler on every CPU. */
  record(extra?: Extra): string;
  /** Sentences. One is empty where the tool has no such setting. */
  largerBuffers: string;
  globalClock: string;
  everyCpu: string;
}

const SCHED = ['sched_switch', 'sched_waking', 'sched_wakeup_new', 'sched_migrate_task'];
/** As `system/event`. */
const FTRACE_EVENTS: Record<Extra, string[]> = {
  wakeups: ['sched/sched_wakeup'],
  interrupts: ['irq/*'],
  locks: ['lock/contention_begin', 'lock/contention_end'],
  futexes: ['syscalls/sys_enter_futex', 'syscalls/sys_exit_futex'],
};
const eventsWith = (extra?: Extra) => (extra ? FTRACE_EVENTS[extra] : []);
const eventOptions = (extra?: Extra) =>
  eventsWith(extra)
    .map((event) => ` -e '${event.replace('/', ':')}'`)
    .join('');
const perfettoEvents = (extra?: Extra) =>
  [...SCHED.map((event) => `sched/${event}`), ...eventsWith(extra)]
    .map((event) => (event.includes('*') ? `'${event}'` : event))
    .join(' ');

const PERF: Recorder = {
  record: (extra) =>
    `sudo perf sched record${extra === 'locks' ? ' -g' : ''}${eventOptions(extra)} -- sleep 5`,
  largerBuffers: 'Record with larger buffers (perf record -m 64M).',
  globalClock: 'Use a global clock (perf record -k mono).',
  everyCpu: 'Record every CPU (-a, without -C).',
};

const TRACE_CMD: Recorder = {
  record: (extra) => `sudo trace-cmd record -e sched${eventOptions(extra)} sleep 5`,
  largerBuffers: 'Record with larger buffers (trace-cmd -b, or buffer_size_kb in tracefs).',
  globalClock: 'Use a global clock (trace-cmd -C mono, or trace_clock in tracefs).',
  everyCpu: 'Record every CPU (no trace-cmd -M, and all of tracing_cpumask).',
};

const lttngEvents = (events: string) => `sudo lttng enable-event --kernel ${events}`;
const LTTNG_COMMANDS: Record<Extra, string> = {
  wakeups: lttngEvents("'sched_*'"),
  interrupts: lttngEvents("'sched_*,irq_*'"),
  locks: lttngEvents("'sched_*,lock_contention_*'"),
  futexes: lttngEvents('--syscall futex'),
};
const LTTNG: Recorder = {
  record: (extra = 'wakeups') => LTTNG_COMMANDS[extra],
  largerBuffers: 'Record with larger buffers (lttng enable-channel --subbuf-size).',
  globalClock: '',
  everyCpu: "Open every CPU's stream file.",
};

const PERFETTO: Recorder = {
  record: (extra) => `sudo tracebox -o trace.pftrace -t 5s ${perfettoEvents(extra)}`,
  largerBuffers: "Record with larger buffers (size_kb, and ftrace_config's buffer_size_kb).",
  globalClock: '',
  everyCpu: 'Record every CPU.',
};

const ANDROID: Recorder = {
  ...PERFETTO,
  record: (extra) =>
    `adb shell perfetto -o /data/misc/perfetto-traces/trace.pftrace -t 5s ${perfettoEvents(extra)}`,
  largerBuffers: 'Record with larger buffers (perfetto -b or buffer_size_kb; atrace -b).',
};

export function recorderOf(trace: Trace): Recorder {
  const { facts } = trace;
  const { format } = trace.excerpt?.origin ?? trace;
  if (facts.isAndroid || /systrace|atrace/i.test(format) || /android/i.test(facts.kernel ?? ''))
    return ANDROID;
  if (/perfetto/i.test(format)) return PERFETTO;
  if (facts.lttng || /lttng|babeltrace/i.test(format)) return LTTNG;
  return /^perf|^CTF|bpftrace/.test(format) ? PERF : TRACE_CMD;
}

/** Perfetto hides the addresses of locks, so this takes another tool of the same platform. */
export const lockAddressCommand = (trace: Trace) =>
  recorderOf(trace) === ANDROID
    ? 'adb shell simpleperf record -a -g -e lock:contention_begin,lock:contention_end,sched:sched_switch,sched:sched_waking --duration 5 -o /data/local/tmp/perf.data'
    : PERF.record('locks');
