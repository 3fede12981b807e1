/** Copies what names a recording's frames into a folder, for another machine or a later day. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { readTrace } from '../../formats/read-trace';
import { pidOfJitMap } from '../../symbols/jit-map';
import { loadNames } from '../../symbols/load-names';
import type { WantedFile } from '../../symbols/wanted';
import { openFiles } from '../input-files';
import { nodeHost } from '../node-host';

const { O_RDONLY, O_NONBLOCK, O_NOFOLLOW } = fs.constants;

/** `perf archive` takes only the files that hold a sample's innermost frame, and so none of a program that only sleeps. */
async function filesWithFrames(recording: string): Promise<WantedFile[]> {
  const wanted: WantedFile[] = [];
  const note = (file: WantedFile) => {
    wanted.push(file);
    return [];
  };
  await loadNames(await readTrace(openFiles([recording]), { host: nodeHost }), [], note, false);
  return wanted;
}

/** Copies the bytes alone, since the copy of a setuid program must not be one. */
function copyPlainFile(from: string, to: string): boolean {
  if (!fs.lstatSync(from, { throwIfNoEntry: false })?.isFile()) return false;
  // Anyone may write to /tmp, so a link there must not choose what root copies.
  const descriptor = fs.openSync(from, O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
  fs.mkdirSync(path.dirname(to), { recursive: true });
  fs.writeFileSync(to, fs.readFileSync(descriptor));
  fs.closeSync(descriptor);
  return true;
}

/** From perf's cache, which has those of containers too, into the same layout. */
function saveBinary({ path: name, buildId = '' }: WantedFile, folder: string): boolean {
  if (!/^[\da-f]{16,64}$/.test(buildId)) return false;
  const cached = path.join(os.homedir(), '.debug/.build-id', buildId.slice(0, 2), buildId.slice(2));
  const copy = path.join(folder, path.join('/', name), buildId);
  const copied = ['elf', 'debug', 'vdso'].filter((kind) =>
    copyPlainFile(path.join(cached, kind), path.join(copy, kind)),
  );
  return copied.length > 0;
}

const saveJitMap = ({ path: name }: WantedFile, folder: string) =>
  pidOfJitMap(name) !== undefined && copyPlainFile(name, path.join(folder, path.basename(name)));

function saveKallsyms(folder: string): boolean {
  const text = fs.existsSync('/proc/kallsyms') ? fs.readFileSync('/proc/kallsyms', 'utf8') : '';
  // Without rights, every address reads as zero.
  if (!/^0*[1-9a-f][\da-f]* /m.test(text)) return false;
  fs.writeFileSync(path.join(folder, 'kallsyms'), text);
  return true;
}

/** Tells what it saved. kallsyms comes first, as it outlives no reboot and needs no reading of the trace. */
export async function saveSymbols(recording: string, folder: string) {
  const hasKallsyms = saveKallsyms(folder);
  const files = await filesWithFrames(recording);
  return {
    hasKallsyms,
    binaries: files.filter((file) => saveBinary(file, folder)).length,
    jitMaps: files.filter((file) => saveJitMap(file, folder)).length,
  };
}
