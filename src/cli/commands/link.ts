import { InputError, isInputError } from '../../base/input-error';
import { encodeLink } from '../../scenario/link';
import { parseScenarioText } from '../../scenario/scenario';
import { printLines } from '../output';
import { atLine, readScenarioTexts } from '../scenario-file';

export async function link(path: string, { base }: { base: string }): Promise<void> {
  if (!/^(https?|file):\/\//i.test(base) || !URL.canParse(base)) {
    throw new InputError('--base needs a whole address, such as https://example.org/perfloupe/.');
  }
  const url = new URL(base);
  const links: string[] = [];
  for (const { text, line } of readScenarioTexts(path)) {
    try {
      const scenario = parseScenarioText(text);
      url.hash = await encodeLink({ view: scenario.kind, scenario });
      links.push(url.href);
    } catch (error) {
      throw isInputError(error) ? new InputError(atLine(line, error.message)) : error;
    }
  }
  printLines(links);
}
