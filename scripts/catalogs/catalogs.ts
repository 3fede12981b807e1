import fs from 'node:fs';
import path from 'node:path';
import { type Cpu, CPUS } from '../../src/models/counters/cpu/cpu-list';
import type { Catalog } from '../../src/models/counters/cpu/machine';
import { readVendorEvents } from '../../src/models/counters/cpu/vendor-events';
import { type StoredMetric, VARIANTS } from '../../src/models/counters/metrics/catalog';
import { namesNeededBy } from './metric-expression';

type Entry = Partial<Record<string, string>>;

/** These scale a value or pick a socket's events, and never choose among core events. */
const SIZES = [
  'num_packages',
  'num_dies',
  'num_cores',
  'num_cpus_online',
  'system_tsc_freq',
  'slots',
];
const GROUPING = {
  NO_GROUP_EVENTS: 'never',
  NO_GROUP_EVENTS_NMI: 'without-watchdog',
  NO_NMI_WATCHDOG: 'without-watchdog',
  NO_GROUP_EVENTS_SMT: 'without-smt',
} as const;

const byText = (a: string, b: string) => Number(a > b) - Number(a < b);

function entriesIn(folder: string): Entry[] {
  const files = fs.readdirSync(folder).filter((file) => file.endsWith('.json'));
  return files.sort().flatMap((file) => {
    const json: unknown = JSON.parse(fs.readFileSync(path.join(folder, file), 'utf8'));
    return Array.isArray(json) ? (json as Entry[]) : [];
  });
}

/** Arm's files name an event or metric of the architecture, and add to it. */
function entriesOf({ id, model }: Cpu, tables: string): Entry[] {
  if (model.driver.vendor !== 'Arm') {
    const folder = path.join(tables, 'x86', id.replace(/-atom$/, ''));
    return fs.existsSync(folder) ? entriesIn(folder) : [];
  }
  const nameOf = (entry: Entry) => (entry.EventName ?? entry.MetricName)?.toLowerCase();
  const standard = new Map(
    entriesIn(path.join(tables, 'arm64')).map((entry) => [nameOf(entry), entry]),
  );
  return entriesIn(path.join(tables, 'arm64/arm', id.replace(/[nv]2$/, 'n2-v2'))).map((entry) => ({
    ...(entry.ArchStdEvent && standard.get(entry.ArchStdEvent.toLowerCase())),
    ...entry,
  }));
}

function eventCatalog(entries: Entry[], cpu: Cpu): Catalog {
  const { events, uncore } = readVendorEvents(JSON.stringify(entries), cpu);
  const sorted = Object.entries(events).sort(([a], [b]) => byText(a, b));
  return { events: Object.fromEntries(sorted), uncore: uncore.sort() };
}

function variantsOf(expression: string, hasEvent: (name: string) => boolean): string[] {
  const variants = VARIANTS.map(({ smt, coreWide }) => {
    const literals = {
      ...Object.fromEntries(SIZES.map((name) => [name, 1])),
      has_pmem: 0,
      smt_on: Number(smt),
      core_wide: Number(coreWide),
    };
    return namesNeededBy(expression, { literals, hasEvent }).join(' ');
  });
  return new Set(variants).size === 1 ? variants.slice(0, 1) : variants;
}

/** In the order of perf's table: by PMU, and then by name. */
function metricCatalog(entries: Entry[], { model }: Cpu): StoredMetric[] {
  const names = new Set([
    ...Object.keys(model.aliases),
    ...entries.map((entry) => entry.EventName?.toLowerCase()),
  ]);
  const hasEvent = (name: string) => names.has(name.replace(/^\w+@|@$/g, '').toLowerCase());
  const metrics = entries.flatMap(({ MetricName: name, MetricExpr, MetricThreshold, ...entry }) =>
    name && MetricExpr
      ? {
          name,
          pmu: entry.Unit?.toLowerCase(),
          groups: entry.MetricGroup || undefined,
          ungroupedIn: entry.MetricgroupNoGroup,
          grouping: GROUPING[entry.MetricConstraint as keyof typeof GROUPING],
          heading: entry.DefaultMetricgroupName,
          needs: variantsOf(MetricExpr, hasEvent),
          threshold: MetricThreshold ? variantsOf(MetricThreshold, hasEvent) : undefined,
        }
      : [],
  );
  const pmuOf = ({ pmu = 'default_core' }: StoredMetric) => pmu;
  return metrics.sort((a, b) => byText(pmuOf(a), pmuOf(b)) || byText(a.name, b.name));
}

/** `tables` is perf's pmu-events/arch. Returns a line for each CPU. */
export function writeCatalogs(tables: string, destination: string): string[] {
  const write = (file: string, content: unknown) =>
    fs.writeFileSync(path.join(destination, `${file}.json`), `${JSON.stringify(content)}\n`);
  return CPUS.map((cpu) => {
    const entries = entriesOf(cpu, tables);
    if (entries.length === 0) return `${cpu.id}: perf has no names for it`;
    const catalog = eventCatalog(entries, cpu);
    write(cpu.id, catalog);
    // The halves of a hybrid share one table of metrics.
    const metrics = cpu.id.endsWith('-atom') ? [] : metricCatalog(entries, cpu);
    if (metrics.length > 0) write(`metrics/${cpu.id}`, metrics);
    return `${cpu.id}: ${Object.keys(catalog.events).length} core events, ${metrics.length} metrics`;
  });
}
