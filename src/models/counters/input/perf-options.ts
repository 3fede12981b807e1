export type Tool = 'stat' | 'record';

const namesIn = (list: string) => new Set(list.split(/\s+/));

/** perf's options in 6.12, and the later --off-cpu-thresh. One letter is a short option. */
const OPTIONS: Record<Tool, { withValue: Set<string>; flags: Set<string> }> = {
  stat: {
    withValue: namesIn(`e event filter p pid t tid b bpf-prog bpf-attr-map r repeat C cpu x
      field-separator G cgroup for-each-cgroup o output log-fd pre post I interval-print
      interval-count timeout D delay td-level M metrics cputype pfm-events control`),
    flags: namesIn(`T transaction i inherit bpf-counters a all-cpus scale v verbose table n null d
      detailed S sync A aggr merge hybrid-merge j json json-output append interval-clear B big-num
      per-socket per-die per-cluster per-cache per-core per-thread per-node metric-only
      metric-no-group metric-no-merge metric-no-threshold topdown record-tpebs smi-cost all-kernel
      all-user percore-show-thread summary csv-summary quiet iostat g group`),
  },
  record: {
    withValue: namesIn(`e event filter p pid t tid r realtime C cpu c count o output F freq m
      mmap-pages mmap-flush call-graph G cgroup D delay u uid j branch-filter k clockid
      proc-map-timeout vmlinux switch-output-event switch-max-files affinity max-size
      num-thread-synthesize pfm-events control synth setup-filter off-cpu-thresh`),
    flags: namesIn(`buffering R raw-samples a all-cpus i inherit tail-synthesize overwrite bpf-event
      strict-freq v verbose q quiet s stat d data phys-data data-page-size code-page-size sample-cpu
      sample-identifier T timestamp P period n samples N buildid-cache B buildid kcore W weight
      transaction per-thread running-time namespaces all-cgroups switch-events all-kernel all-user
      kernel-callchains user-callchains buildid-all buildid-mmap timestamp-filename
      timestamp-boundary dry-run off-cpu exclude-perf g b branch-any I intr-regs user-regs S
      snapshot aux-sample switch-output aio z compression-level debuginfod threads group`),
  },
};

/** Short options whose value, if there is one, is attached. */
const RECORD_OPTIONAL_VALUE = namesIn('I S z');

export const takesValue = (tool: Tool, name: string) => OPTIONS[tool].withValue.has(name);

export function valueMayBeAttached(tool: Tool, letter: string): boolean {
  return takesValue(tool, letter) || (tool === 'record' && RECORD_OPTIONAL_VALUE.has(letter));
}

export function isKnown(tool: Tool, name: string): boolean {
  return takesValue(tool, name) || OPTIONS[tool].flags.has(name.replace(/^no-/, ''));
}

/** perf takes any start of a long name that fits only one option. */
export function fullName(tool: Tool, typed: string): string {
  const { withValue, flags } = OPTIONS[tool];
  const fitting = [...withValue, ...flags].filter((name) => name.startsWith(typed));
  return fitting.length === 1 ? fitting[0] : typed;
}

const ADDS_EVENTS = 'it adds events of its own, which compete for the counters';
const CGROUPS = 'events of a cgroup run only while it does, and compete only with those that run';
const ONE_GROUP = 'perf 6.12 has no such option, and before it put all events in one group';
const BRANCHES = 'branch recording has limits of its own';

/** Options that bring events which we cannot see, so that perf adds no default ones. */
export const HIDDEN_EVENTS = ['smi-cost', 'pfm-events', 'iostat'];

const EFFECTS: Record<Tool, [names: Set<string>, effect: string][]> = {
  stat: [
    [new Set([...HIDDEN_EVENTS, 'record-tpebs']), ADDS_EVENTS],
    [namesIn('G cgroup for-each-cgroup'), CGROUPS],
    [namesIn('b bpf-prog bpf-counters'), 'BPF shares counters between sessions'],
    [namesIn('g group'), ONE_GROUP],
    [namesIn('n null'), 'it leaves out the default events'],
  ],
  record: [
    [namesIn('pfm-events'), ADDS_EVENTS],
    [namesIn('G cgroup'), CGROUPS],
    [namesIn('group'), ONE_GROUP],
    [namesIn('b branch-any j branch-filter'), BRANCHES],
  ],
};

/** What an option does that the model leaves out. */
export function unmodelledEffect(tool: Tool, name: string): string | undefined {
  if (!isKnown(tool, name)) return `perf ${tool} 6.12 has no option of this name`;
  return EFFECTS[tool].find(([names]) => names.has(name))?.[1];
}
