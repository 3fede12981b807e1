import type { RingScenario } from '../../scenario/ring';
import { useDroppedText } from '../shell/files';
import { showDone } from '../shell/messages';
import { editScenario } from '../shell/workspace';
import { callEngine } from '../worker/model-engine';

/** Takes a saved `lscpumf -i` or /proc/service_levels that is dropped on the view. */
export function useDroppedMachine(scenario: RingScenario): void {
  useDroppedText(async (text, name) => {
    if (!/sampling facility|sampling interval/i.test(text)) return false;
    const found = await callEngine('ring', 'parseMachine', text, scenario.mode);
    editScenario({ ...scenario, ...found });
    showDone(`The ring now samples as the machine in ${name} does.`);
    return true;
  });
}
