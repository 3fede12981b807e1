import fs from 'node:fs';
import path from 'node:path';
import { InputError } from '../../base/input-error';
import { withFile } from '../input-files';

export const DEFAULT_OUTPUT = 'perf.data';
/** In perf.data's header. perf writes the size of the data there last. */
const DATA_SIZE = { offset: 48, length: 8 };

export const symbolsFolderOf = (output: string) => `${output}.symbols`;

const takenName = (output: string) =>
  [output, symbolsFolderOf(output)].find((name) => fs.existsSync(name));

/** perf would rename a file in its way to NAME.old, and delete the earlier one of that name. */
export function freeOutputName(): string {
  let name = DEFAULT_OUTPUT;
  for (let number = 2; takenName(name); number++) name = `perf-${number}.data`;
  return name;
}

export function checkOutput(output: string): void {
  if (output === '-' || output === '') throw new InputError('-o takes the name of a file.');
  const taken = takenName(output);
  if (taken) throw new InputError(`${taken} exists. Remove it, or give -o another name.`);
  const folder = path.dirname(path.resolve(output));
  try {
    fs.accessSync(folder, fs.constants.W_OK);
  } catch {
    const cause = fs.existsSync(folder) ? 'you may not write there' : 'there is no such folder';
    throw new InputError(`Cannot record into ${folder}: ${cause}. Give -o another place.`);
  }
}

/** perf passes on its command's exit status, so only the file tells whether perf itself did well. */
export function stateOf(output: string): 'empty' | 'unfinished' | 'finished' {
  if (!fs.statSync(output, { throwIfNoEntry: false })?.size) return 'empty';
  const size = new Uint8Array(DATA_SIZE.length);
  withFile(output, () => {
    const descriptor = fs.openSync(output, 'r');
    fs.readSync(descriptor, size, 0, size.length, DATA_SIZE.offset);
    fs.closeSync(descriptor);
  });
  return size.some(Boolean) ? 'finished' : 'unfinished';
}
