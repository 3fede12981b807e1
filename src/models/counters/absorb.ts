import { InputError, isInputError } from '../../base/input-error';
import { STAT_LIMITS } from '../../base/stat-limits';
import { formatCount, plural } from '../../base/units';
import type { StatScenario } from '../../scenario/stat';
import { cpuNamed } from './cpu/cpu-list';
import { describesMachine, identifyMachine, watchdogOn } from './cpu/identify';
import { loadMachine } from './cpu/machine';
import { readVendorEvents } from './cpu/vendor-events';
import { namesPerf, parseCommand } from './input/command';
import { isOutputOf } from './observed/compare';
import { readOutput, requireRows } from './observed/read-output';

/** What users paste or drop: an event file, lscpu or dmesg, a command, or the output of perf stat. */
export type TextKind = 'events' | 'cpu' | 'command' | 'output';

export interface Absorbed {
  scenario: StatScenario;
  /** What was found, where the scenario does not show it. */
  message?: string;
  /** For a CPU that is not modelled: the scenario with the nearest one. */
  offer?: { title: string; scenario: StatScenario };
}

const HEAD_LENGTH = 16 << 10;
/** Not in a comment: the header of a trace may quote the command that recorded it. */
const COMMAND = /^[^#\n]{0,200}(?:# (?:sudo )?)?\bperf[\w.-]*[ \t]+(?:stat|record)\b/im;

/** All that the text holds. A terminal's text may have a command, its output and lscpu. */
export function kindsOfText(text: string): TextKind[] {
  const head = text.slice(0, HEAD_LENGTH);
  if (/"EventName"/i.test(head)) return ['events'];
  const hasCommand = COMMAND.test(head) && namesPerf(head);
  const hasMachine = describesMachine(text.slice(0, STAT_LIMITS.cpuTextLength));
  // Some lines of lscpu and dmesg have the shape of a row.
  const mayHaveRows = !hasMachine || /counter stats for|<not [cs]|"counter-value"/.test(text);
  const kinds: (TextKind | false)[] = [
    hasMachine && 'cpu',
    hasCommand && 'command',
    mayHaveRows &&
      readOutput(hasMachine ? text.slice(0, STAT_LIMITS.observedLength) : head).length > 0 &&
      'output',
  ];
  return kinds.filter((kind) => kind !== false);
}

async function withEventFile(scenario: StatScenario, file: string): Promise<Absorbed> {
  const { cpu, pmus } = await loadMachine({ ...scenario, extraEvents: undefined });
  const found = Object.entries(readVendorEvents(file, cpu).events);
  if (found.length === 0) {
    throw new InputError(
      'This file has no core events. An event file is a JSON list of objects with "EventName" and "EventCode".',
    );
  }
  const added = found.filter(([name]) => !pmus[0].catalog.has(name));
  const extraEvents = { ...scenario.extraEvents, ...Object.fromEntries(added) };
  if (Object.keys(extraEvents).length > STAT_LIMITS.extraEvents) {
    throw new InputError(`At most ${formatCount(STAT_LIMITS.extraEvents)} events can be added.`);
  }
  return {
    scenario: added.length > 0 ? { ...scenario, extraEvents } : scenario,
    message: `The file has ${plural(found.length, 'core event')}, of which the catalog lacked ${formatCount(added.length)}.`,
  };
}

function withMachine(scenario: StatScenario, text: string): Absorbed {
  const { settings, message, unknown } = identifyMachine(text, scenario);
  const found = { ...scenario, ...settings };
  if (!unknown) return { scenario: found, message };
  return {
    scenario,
    message: unknown,
    offer: { title: cpuNamed(found.cpu).title, scenario: found },
  };
}

/** The output goes with the old command, unless it came first and is that of the new one. */
async function withCommand(scenario: StatScenario, events: string): Promise<Absorbed> {
  const next = { ...scenario, events };
  if (scenario.observed === undefined) return { scenario: next };
  if (!(await isOutputOf(scenario)) && (await isOutputOf(next))) return { scenario: next };
  return {
    scenario: { ...next, observed: undefined },
    message: 'The output of the old command was removed.',
  };
}

/** The command's own lines. One that cannot be read stays whole, so that its fault can be marked. */
function commandIn(text: string): string {
  const head = text.slice(0, STAT_LIMITS.commandLength);
  try {
    const { start, end } = parseCommand(head).span;
    return text.slice(start, end);
  } catch (error) {
    if (isInputError(error)) return head;
    throw error;
  }
}

/** The scenario with what the text tells. */
export async function absorb(
  current: StatScenario,
  kinds: TextKind[],
  text: string,
): Promise<Absorbed> {
  if (kinds.includes('events')) return withEventFile(current, text);
  let absorbed: Absorbed = { scenario: current };
  if (kinds.includes('command')) {
    const isAlone = kinds.length === 1 && text.length <= STAT_LIMITS.commandLength;
    absorbed = await withCommand(current, isAlone ? text : commandIn(text));
  }
  if (kinds.includes('output')) {
    requireRows(text);
    absorbed = { scenario: { ...absorbed.scenario, observed: text } };
  }
  return kinds.includes('cpu') ? withMachine(absorbed.scenario, text) : absorbed;
}

/** The scenario after a paste into the command's field, between `before` and `after`. */
export async function absorbPaste(
  scenario: StatScenario,
  before: string,
  pasted: string,
  after: string,
): Promise<Absorbed> {
  const kinds = kindsOfText(pasted);
  const isCommand = kinds.join() === 'command';
  if (kinds.length > 0 && (!isCommand || namesPerf(`${before} ${after}`)))
    return absorb(scenario, kinds, pasted);
  const events = before + pasted + after;
  const isNew = isCommand || (before + after).trim() === '';
  return isNew ? withCommand(scenario, events) : { scenario: { ...scenario, events } };
}

/** The scenario on another CPU, whose counters are its own. */
export function withCpu(scenario: StatScenario, name: string): StatScenario {
  const cpu = cpuNamed(name);
  return { ...scenario, cpu: cpu.id, watchdog: watchdogOn(cpu, scenario), counters: undefined };
}

/** The events of an output as a list. It does not show how they were grouped. */
export function printedEvents(output: string): string {
  return requireRows(output)
    .map(({ name }) => name)
    .join(',');
}
