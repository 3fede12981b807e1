/** What tracers print in place of an event's name and fields (kernel/trace/trace_output.c). */
import type { Field } from '../../trace/event-type';

export interface TracerForm {
  name: string;
  /** Its named groups are the fields. */
  pattern: RegExp;
}

const DURATION = String.raw`^(?:[+!#*@$] +)?(?:(?<duration>[\d.]+ us) *)?(?:\| +)?`;
const RESULT = String.raw`(?:=\s?(?<retval>\S+) )?`;

export const TRACER_WAKEUP: TracerForm = {
  name: 'sched_wakeup',
  pattern:
    /^\d+: *-?\d+:\S +\+ \[(?<target_cpu>\d+)\] +(?<pid>\d{1,9}): *(?<prio>-?\d+):\S (?<comm>.+)$/,
};

export const TRACER_SWITCH: TracerForm = {
  name: 'sched_switch',
  pattern:
    /^(?<prev_pid>\d{1,9}): *(?<prev_prio>-?\d+):(?<prev_state>\S) ==> \[\d+\] +(?<next_pid>\d{1,9}): *(?<next_prio>-?\d+):\S (?<next_comm>.+)$/,
};

/** Each begins with a digit or `#`, as no function's name does. */
export const SAMPLE_FORMS: TracerForm[] = [
  TRACER_WAKEUP,
  TRACER_SWITCH,
  {
    name: 'timerlat',
    pattern: /^#(?<seqnum>\d+) +context +(?<context>\S+) timer_latency +(?<timer_latency>\d+ ns)$/,
  },
  {
    name: 'osnoise',
    pattern:
      /^(?<runtime_us>\d+) +(?<noise_us>\d+) +(?<available_percent>\d+\.\d{5}) +(?<max_noise_us>\d+) +(?<hw_count>\d+) +(?<nmi_count>\d+) +(?<irq_count>\d+) +(?<softirq_count>\d+) +(?<thread_count>\d+)$/,
  },
  {
    name: 'hwlat',
    pattern:
      /^#(?<seqnum>\d+) +inner\/outer\(us\): +(?<inner_us>\d+)\/(?<outer_us>\d+) +ts:(?<ts>[\d.]+)(?: count:(?<count>\d+))?(?: nmi-total:(?<nmi_total>\d+))?(?: nmi-count:(?<nmi_count>\d+))?$/,
  },
];

/** A call with no calls inside it is one line, which has its duration. */
export const GRAPH_FORMS: TracerForm[] = [
  TRACER_WAKEUP,
  TRACER_SWITCH,
  { name: 'print', pattern: /^\/\* (?<buf>.*)$/ },
  {
    name: 'funcgraph_entry',
    pattern: RegExp(
      String.raw`${DURATION}(?<func>[\w.]+(?: \[\w+\])?)\((?<args>.+?)?\)(?: \{|;)(?: /\* .*?${RESULT}\*/)?$`,
    ),
  },
  {
    name: 'funcgraph_exit',
    pattern: RegExp(String.raw`${DURATION}\}(?: /\* (?<func>[\w.]+)?.*?${RESULT}\*/)?$`),
  },
];

const NOISE =
  /^(?:(?<source>.*):(?<id>-?\d+) )?start (?<start>[\d.]+) duration (?<duration>\d+ ns)(?: interference (?<interference>\d+))?$/;
const NOISE_SOURCES: Record<string, Record<string, string>> = {
  thread_noise: { source: 'comm', id: 'pid' },
  irq_noise: { source: 'desc', id: 'vector' },
  softirq_noise: { source: 'name', id: 'vector' },
  nmi_noise: {},
  sample_threshold: {},
};

export function fieldsOfMatch(pattern: RegExp, body: string): Field[] {
  const groups = Object.entries(pattern.exec(body)?.groups ?? { text: body });
  return groups.flatMap(([name, value]) => (value ? { name, value } : []));
}

/** For the events of osnoise, which print no `key=value`; undefined for all others. */
export function noiseSplitter(event: string): ((body: string) => Field[]) | undefined {
  if (!Object.hasOwn(NOISE_SOURCES, event)) return undefined;
  const names = NOISE_SOURCES[event];
  return (body) =>
    fieldsOfMatch(NOISE, body).map(({ name, value }) => ({ name: names[name] ?? name, value }));
}

export const isTracerSample = (body: string): boolean =>
  SAMPLE_FORMS.some(({ pattern }) => pattern.test(body));
