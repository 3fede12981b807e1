import { InputError } from '../base/input-error';
import { parseJson } from './json';
import { MAX_SCENARIO_BYTES, parseScenarioText, type Scenario } from './scenario';

export interface ScenarioText {
  text: string;
  /** Undefined where the file is one document. */
  line?: number;
}

/** How far into a file a sound line is looked for, in case its first lines are damaged. */
const LINES_TRIED = 10;

function countLineEnds(text: string, from: number, to: number): number {
  let count = 0;
  for (let at = from; at < to; at++) {
    if (text[at] === '\n' || (text[at] === '\r' && text[at + 1] !== '\n')) count++;
  }
  return count;
}

function* filledLines(file: string): Generator<ScenarioText> {
  let line = 1;
  let counted = 0;
  // Files that were joined with cat keep their byte-order marks, which \S takes for space.
  for (const { 0: text, index } of file.matchAll(/\S[^\r\n]*/g)) {
    line += countLineEnds(file, counted, index);
    counted = index + text.length;
    yield { text: text.trimEnd(), line };
  }
}

function isWholeScenario(text: string): boolean {
  if (text.length > MAX_SCENARIO_BYTES || !/^\{.*"kind"/s.test(text)) return false;
  try {
    parseJson(text);
    return true;
  } catch {
    return false;
  }
}

function isJsonLines(file: string): boolean {
  const first: string[] = [];
  for (const { text } of filledLines(file)) if (first.push(text) === LINES_TRIED) break;
  return first.length > 1 && !first[0].startsWith('[') && first.some(isWholeScenario);
}

/** Each scenario in a JSON or JSON Lines file. */
export function scenarioTexts(file: string): Iterable<ScenarioText> {
  return isJsonLines(file) ? filledLines(file) : [{ text: file }];
}

export function parseScenarioFile(file: string): Scenario {
  if (!isJsonLines(file)) return parseScenarioText(file);
  throw new InputError(
    'This file has several lines, and the page opens one scenario. Keep one, or make a link of each with "perfloupe link".',
  );
}
