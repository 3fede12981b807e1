import type { TextKind } from '../../models/counters/absorb';
import type { StatScenario } from '../../scenario/stat';
import { showDone } from '../shell/messages';
import { editScenario } from '../shell/workspace';
import { callEngine } from '../worker/model-engine';

/** A refusal leaves the scenario as it was. */
export async function absorbText(current: StatScenario, kind: TextKind, text: string) {
  const { scenario, message } = await callEngine('stat', 'absorb', current, kind, text);
  editScenario(scenario);
  if (message) showDone(message);
}

/** Returns whether the text was of a kind that this view reads. */
export async function absorbAnyText(current: StatScenario, text: string): Promise<boolean> {
  const kind = await callEngine('stat', 'kindOfText', text);
  if (kind) await absorbText(current, kind, text);
  return kind !== undefined;
}

/** Output and lscpu often get pasted into the field for the command. */
export function strayKindOf(text: string): TextKind | undefined {
  if (/perf\s+(stat|record)\s/i.test(text)) return undefined;
  if (/cpu family/i.test(text)) return 'cpu';
  return /counter stats for|<not (counted|supported)>|"counter-value"/.test(text)
    ? 'output'
    : undefined;
}
