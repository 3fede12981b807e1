import { MAX_CPUS, type TraceSink } from '../../trace/sink';
import { UNKNOWN_CPU } from '../../trace/trace';

type Rule = [RegExp, (values: string[], sink: TraceSink) => void];

const MAX_SIDE_LINE = 2000;
const nothing = () => {};

function setCpuCount([count]: string[], { facts }: TraceSink): void {
  if (Number(count) <= MAX_CPUS) facts.cpuCount = Number(count);
}

function setPerTask(_: string[], { coverage }: TraceSink): void {
  coverage.perTask = true;
}

function setOverwritten(_: string[], { coverage }: TraceSink): void {
  coverage.addEdge({ edge: 'start', cause: 'overwritten' });
}

function countOverwritten([kept, written]: string[], sink: TraceSink): void {
  const overwritten = Number(written) - Number(kept);
  if (overwritten <= 0) return;
  sink.loss(UNKNOWN_CPU, overwritten);
  setOverwritten([], sink);
}

const RULES: Rule[] = [
  // tracefs
  [/^# entries-in-buffer\/entries-written: (\d{1,15})\/(\d{1,15})/, countOverwritten],
  [/^# latency: \d+ us, #(\d{1,15})\/(\d{1,15}),/, countOverwritten],
  [/^# .*#P:(\d+)/, setCpuCount],
  [/^# \S+ latency trace v[\d.]+ on (\S+)/, ([kernel], { facts }) => (facts.kernel = kernel)],
  // These two are found behind any prefix, because a loss that is missed invents a run.
  [/(?:^|\s)##### CPU (\d+) buffer started/, ([cpu], sink) => sink.loss(Number(cpu), null)],
  [
    /(?:^|[\s\]:;>])CPU: ?(\d+) \[(?:LOST )?(?:(\d{1,15}) )?EVENTS(?: DROPPED)?\]$/,
    ([cpu, count], sink) => sink.loss(Number(cpu), count ? Number(count) : null),
  ],
  // The frame of a dump in the kernel's log, and function_graph's note of a change of task
  [/(?:^|\s)(?:Dumping ftrace (?:instance \S+ )?buffer:|-{33}|-{42})$/, nothing],
  [/^\d+\) +.{1,7}-\d+ +=> +.{1,7}-\d+$/, nothing],
  // trace-cmd and atrace
  [/^(?:\S+: )?cpus=(\d+)$/, setCpuCount],
  [/^(version = \d+|CPU \d+ is empty|TRACE:|capturing trace\.\.\..*|done)$/, nothing],
  // perf script --header
  [/^# hostname : (.+)/, ([host], { facts }) => (facts.host = host)],
  [/^# os release : (.+)/, ([kernel], { facts }) => (facts.kernel = kernel)],
  [/^# arch : (\w+)/, ([arch], { facts }) => (facts.arch = arch)],
  [/^# nrcpus avail : (\d+)/, setCpuCount],
  [/^# event : .*, enable_on_exec = 1/, setPerTask],
  [/^# event : .*, write_backward = 1/, setOverwritten],
  [/^# cmdline : (?:(?! -- ).)* (?:-[pt] ?\d|--[pt]id[= ])/, setPerTask],
  [/^PERF_RECORD_FINISHED_(ROUND|INIT)$/, nothing],
];

export const isSideLine = (text: string): boolean =>
  text.startsWith('#') ||
  (text.length <= MAX_SIDE_LINE && RULES.some(([pattern]) => pattern.test(text)));

/** Takes what a header, comment or loss marker says. False if the line is none of these. */
export function readSideLine(text: string, sink: TraceSink): boolean {
  let isKnown = text.startsWith('#');
  if (text.length > MAX_SIDE_LINE) return isKnown;
  for (const [pattern, apply] of RULES) {
    const match = pattern.exec(text);
    if (!match) continue;
    apply(match.slice(1), sink);
    isKnown = true;
  }
  return isKnown;
}
