import { group } from 'd3';
import type { Cpu } from '../cpu/cpu-list';

/** All that a metric's choice of events depends on. `coreWide`: every thread of a core is counted. */
export const VARIANTS = [
  { smt: false, coreWide: false },
  { smt: false, coreWide: true },
  { smt: true, coreWide: false },
  { smt: true, coreWide: true },
];
export type Variant = (typeof VARIANTS)[number];

/** A metric of perf's tables, without its formula. */
export interface StoredMetric {
  name: string;
  /** Absent for the only core PMU. */
  pmu?: string;
  /** The metric groups that it is in, apart by semicolons. */
  groups?: string;
  /** When -M names one of these groups, perf does not group its events. */
  ungroupedIn?: string;
  /** When perf groups its events, if not always. */
  grouping?: 'never' | 'without-watchdog' | 'without-smt';
  /** What perf prints it under when it is a default. */
  heading?: string;
  /** The events and metrics in its formula, apart by spaces: for each variant, or once for all. */
  needs: string[];
  /** The same for the formula that tells perf when to highlight it. */
  threshold?: string[];
}

const FILES = import.meta.glob<StoredMetric[]>('../catalogs/metrics/*.json', { import: 'default' });
const loaded = new Map<string, MetricCatalog>();

export const groupsOf = ({ groups }: StoredMetric) => groups?.split(';').filter(Boolean) ?? [];

/** Whether a word of -M matches a list of groups, as in perf's match_metric(). */
export function isAmong(word: string, groups: string | undefined): boolean {
  const wanted = word.toLowerCase();
  return word === 'all' || (groups ?? 'no_group').toLowerCase().split(';').includes(wanted);
}

export class MetricCatalog {
  private readonly byName: Map<string, StoredMetric[]>;
  private readonly selections = new Map<string, StoredMetric[]>();

  constructor(readonly all: readonly StoredMetric[]) {
    this.byName = group(all, ({ name }) => name.toLowerCase());
  }

  /** The metrics that one word of -M stands for. */
  matching(word: string): StoredMetric[] {
    let found = this.selections.get(word);
    if (!found) {
      found = this.all.filter(({ name, groups }) => isAmong(word, groups) || isAmong(word, name));
      if (found.length > 0) this.selections.set(word, found);
    }
    return found;
  }

  /** Its events as perf names them, through every metric that it refers to. */
  eventsOf(metric: StoredMetric, { smt, coreWide }: Variant, withThreshold = false): Set<string> {
    const variant = VARIANTS.findIndex((own) => own.smt === smt && own.coreWide === coreWide);
    const namesIn = (needs: string[]) => (needs[variant] ?? needs[0]).split(' ').filter(Boolean);
    const names = new Set(namesIn((withThreshold && metric.threshold) || metric.needs));
    const events = new Set<string>();
    for (const name of names) {
      const other = this.byName.get(name.toLowerCase())?.find(({ pmu }) => pmu === metric.pmu);
      if (other) for (const needed of namesIn(other.needs)) names.add(needed);
      else events.add(name);
    }
    return events;
  }

  groupNames(): string[] {
    return [...new Set(this.all.flatMap(groupsOf))].sort();
  }
}

export async function loadMetrics({ id }: Cpu): Promise<MetricCatalog> {
  const file = `../catalogs/metrics/${id.replace(/-atom$/, '')}.json`;
  const catalog = loaded.get(file) ?? new MetricCatalog((await FILES[file]?.()) ?? []);
  loaded.set(file, catalog);
  return catalog;
}
