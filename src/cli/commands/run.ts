import { InputError, isInputError } from '../../base/input-error';
import { formatCount } from '../../base/units';
import { runScenario } from '../../engine/run';
import { parseScenarioText } from '../../scenario/scenario';
import { drained, printJson } from '../output';
import { atLine, readScenarioTexts } from '../scenario-file';

export async function run(path: string): Promise<void> {
  let count = 0;
  let refused = 0;
  let firstRefusal: string | undefined;
  for (const { text, line } of readScenarioTexts(path)) {
    count++;
    try {
      printJson(await runScenario(parseScenarioText(text)));
    } catch (error) {
      if (!isInputError(error)) throw error;
      printJson({ error: error.message });
      refused++;
      firstRefusal ??= atLine(line, error.message);
    }
    await drained();
  }
  if (firstRefusal === undefined) return;
  const tally = `${formatCount(refused)} of ${formatCount(count)} scenarios refused. `;
  throw new InputError(count === 1 ? firstRefusal : tally + firstRefusal);
}
