import fs from 'node:fs';
import path from 'node:path';
import { VIEWER_FILE } from '../../base/excerpt-page';
import { InputError, messageOf } from '../../base/input-error';
import { formatBytes, formatDuration, plural } from '../../base/units';
import { boundedRange, cutExcerpt, rangeOfSeconds } from '../../engine/excerpt/cut';
import { rowsIn } from '../../engine/excerpt/selection';
import { pageOf } from '../../formats/excerpt/container';
import { APP_FOLDER } from '../app-folder';
import { withFile } from '../input-files';
import { loadPaths, type LoadFlags } from '../load';
import { printLines, printNotices } from '../output';

export interface CutOptions extends LoadFlags {
  output: string;
  note?: string;
  replaceNames?: boolean;
  force?: boolean;
}

function checkOutput(inputs: readonly string[], { output, force }: CutOptions): void {
  if (output === '-' || output === '') throw new InputError('-o takes the name of a file.');
  if (!fs.existsSync(path.dirname(path.resolve(output))))
    throw new InputError(`Cannot write ${output}: there is no such folder.`);
  if (!fs.existsSync(output)) return;
  const { dev, ino } = fs.statSync(output);
  const isInput = (input: string) => {
    const stats = input === '-' ? fs.fstatSync(0) : fs.existsSync(input) && fs.statSync(input);
    if (!stats || !stats.isDirectory()) return stats && stats.dev === dev && stats.ino === ino;
    return fs.realpathSync(output).startsWith(fs.realpathSync(input) + path.sep);
  };
  if (inputs.some(isInput))
    throw new InputError(`${output} is one of the files to read. Give -o another name.`);
  if (!force) throw new InputError(`${output} exists. Give -o another name, or add --force.`);
}

export async function cut(paths: string[], options: CutOptions): Promise<void> {
  const { from, to, output, note, replaceNames, force, symbols = [] } = options;
  checkOutput([...paths, ...symbols], options);
  const viewerPath = path.join(APP_FOLDER, VIEWER_FILE);
  const viewer = /\.html?$/i.test(output)
    ? withFile(viewerPath, () => fs.readFileSync(viewerPath, 'utf8'))
    : undefined;
  // All of it is loaded, since states, causes and owners rest on events outside the range.
  const analysis = await loadPaths(paths, { ...options, from: undefined, to: undefined });
  const { trace } = analysis.schedule;
  const range = boundedRange(trace, rangeOfSeconds(trace, from, to));
  const excerpt = cutExcerpt(analysis, {
    range,
    name: paths[0] === '-' ? undefined : path.basename(path.resolve(paths[0])),
    note: note ?? trace.excerpt?.note,
    replacesNames: replaceNames,
  });
  const bytes = viewer === undefined ? excerpt : Buffer.from(pageOf(viewer, excerpt));
  try {
    fs.writeFileSync(output, bytes, { flag: force ? 'w' : 'wx' });
  } catch (error) {
    throw new InputError(`Cannot write ${output} (${messageOf(error)}).`);
  }
  printLines([
    `Wrote ${output}: ${formatDuration(range.toNs - range.fromNs)}, ${plural(rowsIn(trace, range).length, 'event')}, ${formatBytes(bytes.length)}.`,
  ]);
  printNotices(analysis.notices);
}
