import { InputError } from '../../base/input-error';
import { STAT_LIMITS } from '../../base/stat-limits';
import { formatCount, plural } from '../../base/units';
import type { StatScenario } from '../../scenario/stat';
import { describesCpu, identifyCpu } from './cpu/identify';
import { loadMachine } from './cpu/machine';
import { readVendorEvents } from './cpu/vendor-events';
import { readOutput, requireRows } from './observed/read-output';

/** What users paste or drop: an event file, lscpu, a command, or the output of perf stat. */
export type TextKind = 'events' | 'cpu' | 'command' | 'output';

interface Absorbed {
  scenario: StatScenario;
  /** What was found, where the scenario does not show it. */
  message?: string;
}

const HEAD_LENGTH = 16 << 10;
/** Not in a comment: the header of a trace may quote the command that recorded it. */
const COMMAND = /^[^#\n]{0,200}(?:# (?:sudo )?)?\bperf[ \t]+(?:stat|record)[ \t]/im;

export function kindOfText(text: string): TextKind | undefined {
  const head = text.slice(0, HEAD_LENGTH);
  if (/"EventName"/i.test(head)) return 'events';
  if (describesCpu(head)) return 'cpu';
  if (text.length <= STAT_LIMITS.commandLength && COMMAND.test(head)) return 'command';
  return readOutput(head).length > 0 ? 'output' : undefined;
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

/** The scenario with what the text tells. */
export async function absorb(
  scenario: StatScenario,
  kind: TextKind,
  text: string,
): Promise<Absorbed> {
  switch (kind) {
    case 'events':
      return withEventFile(scenario, text);
    case 'cpu': {
      const { cpu, smt = scenario.smt, message } = identifyCpu(text);
      return { scenario: { ...scenario, cpu, smt }, message };
    }
    case 'command':
      return {
        scenario: { ...scenario, events: text, observed: undefined },
      };
    case 'output':
      requireRows(text);
      return { scenario: { ...scenario, observed: text } };
  }
}

/** The events of an output as a list. It does not show how they were grouped. */
export function printedEvents(output: string): string {
  return requireRows(output)
    .map(({ name }) => name)
    .join(',');
}
