import type { StatScenario } from '../../../scenario/stat';
import { type Cpu, cpuNamed } from './cpu-list';
import type { Pmu } from './pmu';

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
  smt: boolean;
  watchdog: boolean;
}

const CATALOG_FILES = import.meta.glob<Catalog>('../catalogs/*.json', { import: 'default' });
const loaded = new Map<string, { events: Map<string, string>; uncore: string[] }>();

async function catalogOf({ id }: Cpu) {
  let catalog = loaded.get(id);
  if (!catalog) {
    // perf has no names for family 15h.
    const file = await CATALOG_FILES[`../catalogs/${id}.json`]?.();
    catalog = { events: new Map(Object.entries(file?.events ?? {})), uncore: file?.uncore ?? [] };
    loaded.set(id, catalog);
  }
  return catalog;
}

async function pmuOf(cpu: Cpu, smt: boolean, extraEvents?: Record<string, string>): Promise<Pmu> {
  const { model } = cpu;
  const { events } = await catalogOf(cpu);
  return {
    ...model,
    name: cpu.hybrid?.pmu ?? 'cpu',
    general: smt ? model.general : (model.generalWithoutSmt ?? model.general),
    htBug: model.htBug && smt,
    catalog: extraEvents ? new Map([...Object.entries(extraEvents), ...events]) : events,
  };
}

type MachineSettings = Pick<StatScenario, 'cpu' | 'smt' | 'watchdog' | 'extraEvents'>;

export async function loadMachine(settings: MachineSettings): Promise<Machine> {
  const { smt, watchdog, extraEvents } = settings;
  const cpu = cpuNamed(settings.cpu);
  const pmus = [await pmuOf(cpu, smt, extraEvents)];
  if (cpu.hybrid) pmus.push(await pmuOf(cpuNamed(cpu.hybrid.otherHalf), smt));
  return { cpu, pmus, uncore: new Set((await catalogOf(cpu)).uncore), smt, watchdog };
}
