import { InputError } from '../../../base/input-error';
import { STAT_LIMITS } from '../../../base/stat-limits';
import { formatBytes } from '../../../base/units';
import { isBootLog, readBootLog } from './boot-log';
import { type CpuInfo, isCpuInfo, readCpuInfo } from './cpu-info';
import { type Cpu, cpuNamed, CPUS, nearestCpu } from './cpu-list';
import type { MachineSettings } from './machine';

export interface Identified {
  settings: MachineSettings;
  /** What was found, and what is taken for granted. */
  message: string;
  /** Why the CPU is not modelled. The settings are then those of the nearest. */
  unknown?: string;
}

/** Linux turns the watchdog off by default under these. */
const WITHOUT_WATCHDOG = /^(kvm|microsoft)/i;
const LEGACY_AMD_COUNTERS = 4;
const ASK_FOR_DMESG = 'The output of dmesg tells how many it has.';

export const describesMachine = (text: string) => isCpuInfo(text) || isBootLog(text);

function signatureOf({ armCore, architecture, processor, name }: CpuInfo): string {
  if (armCore) return `arm-${armCore}`;
  if (architecture && !/^(x86|i\d86|amd64)/i.test(architecture)) {
    throw new InputError(
      `${name?.slice(0, STAT_LIMITS.nameLength) ?? 'This CPU'} is not modelled: the planner knows x86 and Arm.`,
    );
  }
  if (processor) return processor.map((n) => n.toString(16).toUpperCase()).join('-');
  throw new InputError(
    'There is no "CPU family" and "Model" here. Paste the output of `LC_ALL=C lscpu`, /proc/cpuinfo or dmesg.',
  );
}

function findCpu(info: CpuInfo): { cpu: Cpu; unknown?: string } {
  const signature = signatureOf(info);
  const cpu = CPUS.find((known) => known.signature?.test(signature));
  if (cpu) return { cpu };
  const { name = 'This CPU', processor, armCore } = info;
  const numbers = processor && !armCore ? ` (family ${processor[0]}, model ${processor[1]})` : '';
  const refusal = `${name.slice(0, STAT_LIMITS.nameLength)}${numbers} is not modelled.`;
  const nearest = nearestCpu(signature);
  if (!nearest) throw new InputError(refusal);
  return { cpu: nearest, unknown: `${refusal} The nearest is ${nearest.title}.` };
}

function smtSentence({ smt, translated, offline }: CpuInfo, { model }: Cpu, assumed: boolean) {
  if (smt !== undefined)
    return smt ? 'SMT is on.' : 'It has one thread per core, taken as SMT off.';
  if (translated && !offline && model.generalWithoutSmt) {
    throw new InputError(
      'The threads per core cannot be read here. Paste the output of `LC_ALL=C lscpu`.',
    );
  }
  return `The text does not tell whether SMT is on in firmware, so it is taken as ${assumed ? 'on' : 'off'}.`;
}

/** What a guest's flags tell of its counters. Numbers that are known already stay. */
function guestCounters({ pmuFlag }: CpuInfo, { model }: Cpu, known: MachineSettings['counters']) {
  if (pmuFlag === false && model.driver.vendor === 'Intel') {
    return { counters: { general: 0 }, why: 'This guest has no arch_perfmon flag, and so no PMU.' };
  }
  if (known && known.general > 0 && !known.assumed) {
    return { counters: known, why: 'This is a guest. Its counters stay as they were set.' };
  }
  if (pmuFlag === false) {
    return {
      counters: { general: LEGACY_AMD_COUNTERS, assumed: true },
      why: `This guest has no perfctr_core flag, so it has ${LEGACY_AMD_COUNTERS} counters or none. ${ASK_FOR_DMESG}`,
    };
  }
  return { why: `This is a guest, which may have fewer counters or none. ${ASK_FOR_DMESG}` };
}

/** The watchdog as it usually is on this CPU, unless the user has set it for one of its kind. */
export function watchdogOn(cpu: Cpu, current: MachineSettings): boolean {
  const before = CPUS.find(({ id }) => id === current.cpu)?.model.driver.usualWatchdog ?? true;
  const { usualWatchdog } = cpu.model.driver;
  return usualWatchdog === before ? current.watchdog : usualWatchdog;
}

/** Finds the machine in the output of lscpu or dmesg, in /proc/cpuinfo, or in several of them. */
export function identifyMachine(text: string, current: MachineSettings): Identified {
  if (text.length > STAT_LIMITS.cpuTextLength) {
    throw new InputError(
      `This is more than ${formatBytes(STAT_LIMITS.cpuTextLength)}. The first processor is enough.`,
    );
  }
  const hasInfo = isCpuInfo(text) || !isBootLog(text);
  const info = readCpuInfo(hasInfo ? text : '');
  info.processor ??= readBootLog(text).processor;
  const namesCpu = hasInfo || info.processor !== undefined || current.cpu === '';
  const { cpu, unknown } = namesCpu ? findCpu(info) : { cpu: cpuNamed(current.cpu) };
  const boot = readBootLog(text, cpu.hybrid?.pmu);
  const hypervisor = boot.hypervisor ?? info.hypervisor;
  const guest = hypervisor !== undefined || (!hasInfo && current.guest) || undefined;
  const flagged =
    hasInfo && guest && !boot.counters ? guestCounters(info, cpu, current.counters) : undefined;
  const counters = boot.counters ?? (hasInfo ? flagged?.counters : current.counters);
  if (Math.max(counters?.general ?? 0, boot.counters?.fixed ?? 0) > STAT_LIMITS.counters) {
    throw new InputError(`The planner takes at most ${STAT_LIMITS.counters} counters of a kind.`);
  }
  const watchdog =
    boot.watchdog ?? (!WITHOUT_WATCHDOG.test(hypervisor ?? '') && watchdogOn(cpu, current));
  const found = boot.counters;
  const message = [
    namesCpu && `${cpu.model.driver.vendor} ${cpu.title}.`,
    hasInfo && !info.armCore && smtSentence(info, cpu, current.smt),
    flagged?.why,
    info.armCore &&
      !guest &&
      !found &&
      `If this is a guest, it may have fewer counters. ${ASK_FOR_DMESG}`,
    found?.general === 0 && 'The kernel found no PMU.',
    found?.general &&
      `The kernel found ${found.general} general${found.fixed ? ` and ${found.fixed} fixed` : ''} counters.`,
    !hasInfo && !found && 'These messages do not tell the number of counters.',
    watchdog !== current.watchdog &&
      counters?.general !== 0 &&
      `The watchdog is ${boot.watchdog === undefined ? 'usually ' : ''}${watchdog ? 'on' : 'off'} there.`,
  ];
  return {
    settings: { cpu: cpu.id, smt: info.smt ?? current.smt, watchdog, guest, counters },
    message: message.filter(Boolean).join(' '),
    unknown,
  };
}
