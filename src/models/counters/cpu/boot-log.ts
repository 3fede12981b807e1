/** What the kernel's messages tell of the PMU. Each part is absent where they do not. */
export interface BootFacts {
  /** The CPU's family, model and stepping. */
  processor?: number[];
  counters?: { general: number; fixed?: number };
  hypervisor?: string;
  watchdog?: boolean;
}

const SIGNS =
  /Performance Events: |\.\.\. generic (registers|counters):|hw perfevents: |NMI watchdog: (Enabled|Perf)/i;

export const isBootLog = (text: string) => SIGNS.test(text);

/** A hybrid lists each half's counters below its PMU's name. */
function countersIn(text: string, pmu?: string): BootFacts['counters'] {
  if (/software\s+events\s+only/i.test(text)) return { general: 0 };
  const onArm = /PMU driver,\s+(\d+)\s+(?:\([^()]{0,80}\)\s+)?counters\s+available/i.exec(
    text,
  )?.[1];
  // Arm's number includes the cycle counter.
  if (onArm) return { general: Math.max(0, Number(onArm) - 1), fixed: 1 };
  const own = text.slice(Math.max(0, pmu ? text.indexOf(`${pmu} PMU driver`) : 0));
  const general = /generic (?:registers|counters):\s*(\d+)/i.exec(own)?.[1];
  const fixed = /fixed-purpose (?:events|counters):\s*(\d+)/i.exec(own)?.[1];
  return general ? { general: Number(general), ...(fixed && { fixed: Number(fixed) }) } : undefined;
}

function watchdogIn(text: string): boolean | undefined {
  if (/NMI watchdog: Enabled/i.test(text)) return true;
  return /NMI watchdog: Perf (NMI watchdog permanently disabled|event create)/i.test(text)
    ? false
    : undefined;
}

export function readBootLog(text: string, pmu?: string): BootFacts {
  const processor = /\(family: (0x\w+),\s+model: (0x\w+),\s+stepping: (0x\w+)\)/i.exec(text);
  return {
    processor: processor?.slice(1).map(Number),
    counters: countersIn(text, pmu),
    hypervisor: /Hypervisor detected: (.{1,40})/i.exec(text)?.[1],
    watchdog: watchdogIn(text),
  };
}
