import type { StatScenario } from '../../../scenario/stat';
import { bitCount, bitsOf, maskOf } from '../assign/constraint';
import { loadMetrics, type MetricCatalog } from '../metrics/catalog';
import { type Cpu, cpuNamed } from './cpu-list';
import { parseEncoding } from './encoding';
import type { Pmu, PmuModel } from './pmu';

export interface Catalog {
  /** From each core event's name to its encoding. */
  events: Record<string, string>;
  /** Events of other PMUs whose names do not start with "unc_". */
  uncore: string[];
}

export interface Machine {
  cpu: Cpu;
  /** The chosen CPU's PMU and then, on a hybrid, that of the other half. */
  pmus: Pmu[];
  uncore: Set<string>;
  metrics: MetricCatalog;
  smt: boolean;
  watchdog: boolean;
  guest: boolean;
  /** It is a guest, and nothing has told how many counters it is given. */
  assumesCounters: boolean;
}

export type MachineSettings = Pick<
  StatScenario,
  'cpu' | 'smt' | 'watchdog' | 'guest' | 'counters' | 'extraEvents'
>;

const CATALOG_FILES = import.meta.glob<Catalog>('../catalogs/*.json', { import: 'default' });
const loaded = new Map<string, { events: Map<string, string>; uncore: string[] }>();

async function catalogOf({ id }: Cpu) {
  let catalog = loaded.get(id);
  if (!catalog) {
    // perf has no names for family 15h or Arrow Lake.
    const file = await CATALOG_FILES[`../catalogs/${id}.json`]?.();
    catalog = { events: new Map(Object.entries(file?.events ?? {})), uncore: file?.uncore ?? [] };
    loaded.set(id, catalog);
  }
  return catalog;
}

/** Without its fixed counter for slots, a PMU has no topdown metrics, and sysfs hides their names. */
function withFixedCounters(model: PmuModel, count: number): PmuModel {
  const { topdown, aliases } = model;
  const fixedMask = maskOf(bitsOf(model.fixedMask).slice(0, count));
  if (!topdown || fixedMask === model.fixedMask) return { ...model, fixedMask };
  const others = Object.entries(aliases).filter(([, encoding]) => {
    const { config } = parseEncoding(encoding);
    return !topdown.isSlots(config) && topdown.metricOf(config) === undefined;
  });
  return { ...model, fixedMask, topdown: undefined, aliases: Object.fromEntries(others) };
}

async function pmuOf(cpu: Cpu, settings: MachineSettings): Promise<Pmu> {
  const { smt, guest, counters, extraEvents } = settings;
  const { model } = cpu;
  const { events } = await catalogOf(cpu);
  // A guest's threads say nothing of its host's.
  const ofHardware = smt || guest ? model.general : (model.generalWithoutSmt ?? model.general);
  const general = counters?.general ?? ofHardware;
  return {
    ...withFixedCounters(model, general === 0 ? 0 : (counters?.fixed ?? Infinity)),
    name: cpu.hybrid?.pmu ?? model.driver.pmuName,
    cores: cpu.hybrid?.cores,
    general,
    htBug: model.htBug && smt,
    catalog: extraEvents ? new Map([...Object.entries(extraEvents), ...events]) : events,
  };
}

export async function loadMachine(settings: MachineSettings): Promise<Machine> {
  const { smt, guest = false, counters } = settings;
  const cpu = cpuNamed(settings.cpu);
  const pmus = [await pmuOf(cpu, settings)];
  const hasPmu = pmus[0].general > 0;
  if (cpu.hybrid && hasPmu) {
    const ofOtherHalf = { ...settings, counters: undefined, extraEvents: undefined };
    pmus.push(await pmuOf(cpuNamed(cpu.hybrid.otherHalf), ofOtherHalf));
  }
  return {
    cpu,
    pmus,
    uncore: new Set((await catalogOf(cpu)).uncore),
    metrics: await loadMetrics(cpu),
    smt,
    watchdog: settings.watchdog && hasPmu,
    guest,
    assumesCounters: counters ? counters.assumed === true : guest,
  };
}

/** "4 general and 3 fixed counters" */
export function describeCounters({
  general,
  fixedMask,
}: Pick<Pmu, 'general' | 'fixedMask'>): string {
  if (fixedMask === 0) return `${general} ${general === 1 ? 'counter' : 'counters'}`;
  return `${general} general and ${bitCount(fixedMask)} fixed counters`;
}
