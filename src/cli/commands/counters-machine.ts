import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../../base/input-error';
import { describeMachine } from '../../engine/areas/stat';
import type { StatScenario } from '../../scenario/stat';

const CORE_PMU = /^(cpu|cpu_core|armv[89]_\w+)$/;
const FIXED_WITHOUT_SLOTS = 3;

/** perf takes the same two variables, to be shown another machine. */
const inProc = (file: string) => path.join(process.env.PROCFS_PATH ?? '/proc', file);
const inSysfs = (file: string) => path.join(process.env.SYSFS_PATH ?? '/sys', file);

const contentOf = (file: string) =>
  fs.existsSync(file) ? fs.readFileSync(file, 'utf8').trim() : undefined;

export function cpuInfoOfThisMachine(): string {
  const info = contentOf(inProc('cpuinfo'));
  if (info) return info;
  throw new InputError('This machine has no /proc/cpuinfo. Name the CPU with --cpu.');
}

/** Arm has no hypervisor flag, so the firmware's names must tell. */
function isArmGuest({ cpu }: StatScenario): boolean {
  const named = (file: string) => contentOf(inSysfs(`class/dmi/id/${file}`)) ?? '';
  const isCloud = /^(qemu|amazon ec2|google|microsoft)/i.test(named('sys_vendor'));
  return cpu.startsWith('neoverse') && isCloud && !named('product_name').includes('metal');
}

/** What sysfs shows that /proc/cpuinfo does not. It does not show the number of counters. */
async function countersIn(scenario: StatScenario): Promise<StatScenario['counters']> {
  const devices = inSysfs('bus/event_source/devices');
  // A container may hide all of it.
  if (!fs.existsSync(devices)) return scenario.counters;
  const pmu = fs.readdirSync(devices).find((name) => CORE_PMU.test(name));
  if (!pmu) return { general: 0 };
  const { general, hasTopdown } = await describeMachine(scenario.cpu, true);
  if (hasTopdown && !fs.existsSync(path.join(devices, pmu, 'events/slots'))) {
    return { general, fixed: FIXED_WITHOUT_SLOTS, assumed: true };
  }
  // Threads that the kernel keeps offline leave the number of counters as it is with SMT.
  const offline = contentOf(inSysfs('devices/system/cpu/smt/control'))?.endsWith('off');
  return offline && !scenario.guest ? { general } : scenario.counters;
}

/** The scenario with this machine's PMU, SMT and watchdog, and a sentence that says what they are. */
export async function withSysfs(described: StatScenario) {
  const isOn = (file: string) => (contentOf(file) ?? '0') !== '0';
  const smtFile = inSysfs('devices/system/cpu/smt/active');
  const scenario = {
    ...described,
    smt: fs.existsSync(smtFile) ? isOn(smtFile) : described.smt,
    // Without the file, the kernel has no such watchdog.
    watchdog: isOn(inProc('sys/kernel/nmi_watchdog')),
    guest: described.guest || isArmGuest(described) || undefined,
  };
  const counters = await countersIn(scenario);
  const onOff = (on: boolean) => (on ? 'on' : 'off');
  const facts = [
    scenario.cpu,
    scenario.guest && 'a guest',
    counters?.general === 0 && 'no PMU',
    `SMT ${onOff(scenario.smt)}`,
    `watchdog ${onOff(scenario.watchdog)}`,
  ];
  return {
    scenario: { ...scenario, counters },
    message: `This machine: ${facts.filter(Boolean).join(', ')}.`,
  };
}
