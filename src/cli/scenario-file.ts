import { InputError } from '../base/input-error';
import { decodeText } from '../base/text';
import { scenarioTexts, type ScenarioText } from '../scenario/scenario-file';
import { openFile } from './input-files';

const MAX_FILE_BYTES = 64 << 20;

export function readScenarioTexts(path: string): Iterable<ScenarioText> {
  const { name, source } = openFile(path, MAX_FILE_BYTES);
  const text = decodeText(source.read(0, source.size));
  if (text.trim() === '') {
    throw new InputError(`${name} is empty: it should hold a scenario in JSON.`);
  }
  return scenarioTexts(text);
}

export const atLine = (line: number | undefined, message: string) =>
  line === undefined ? message : `Line ${line}: ${message}`;
