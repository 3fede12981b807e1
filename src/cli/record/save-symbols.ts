/** Copies what names a recording's frames into a folder, for another machine or a later day. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pidOfJitMap } from '../../symbols/jit-map';
import { askPerf } from './machine';

const JIT_FOLDER = '/tmp';
const { O_RDONLY, O_NONBLOCK, O_NOFOLLOW } = fs.constants;
/** Kernel modules are left out, since kallsyms names them. */
const LISTED_BINARY = /^([\da-f]{16,64}) +(\[vdso\]|\/(?!.*\.ko(?:\.\w+)?$).*)$/gm;

function saveKallsyms(folder: string): number {
  const text = fs.existsSync('/proc/kallsyms') ? fs.readFileSync('/proc/kallsyms', 'utf8') : '';
  // Without rights, every address reads as zero.
  if (!/^0*[1-9a-f][\da-f]* /m.test(text)) return 0;
  fs.writeFileSync(path.join(folder, 'kallsyms'), text);
  return 1;
}

/** The files that `perf archive` packs, in its layout. Unpacked, they open without a wait for bzip2. */
function saveBinaries(recording: string, folder: string): number {
  const listed = askPerf('buildid-list', '-i', recording).stdout ?? '';
  let count = 0;
  for (const [, id, name] of listed.matchAll(LISTED_BINARY)) {
    const cached = path.join(os.homedir(), '.debug', '.build-id', id.slice(0, 2), id.slice(2));
    const kinds = ['elf', 'debug', 'vdso'].filter((kind) => fs.existsSync(path.join(cached, kind)));
    const copy = path.join(folder, path.join('/', name), id);
    for (const kind of kinds) {
      fs.mkdirSync(copy, { recursive: true });
      // A copy of a setuid program must not be one.
      fs.writeFileSync(path.join(copy, kind), fs.readFileSync(path.join(cached, kind)));
    }
    if (kinds.length > 0) count++;
  }
  return count;
}

/** Those of processes that still run, or that wrote to theirs since `startMs`. */
function saveJitMaps(folder: string, startMs: number): number {
  const names = fs.readdirSync(JIT_FOLDER).filter((name) => {
    const pid = pidOfJitMap(name);
    if (pid === undefined) return false;
    const stats = fs.lstatSync(path.join(JIT_FOLDER, name), { throwIfNoEntry: false });
    const mayRead = [0, stats?.uid].includes(process.geteuid?.());
    return (
      stats?.isFile() && mayRead && (stats.mtimeMs >= startMs || fs.existsSync(`/proc/${pid}`))
    );
  });
  for (const name of names) {
    // Anyone may write to /tmp, so a link there must not choose what root copies.
    const descriptor = fs.openSync(path.join(JIT_FOLDER, name), O_RDONLY | O_NONBLOCK | O_NOFOLLOW);
    fs.writeFileSync(path.join(folder, name), fs.readFileSync(descriptor));
    fs.closeSync(descriptor);
  }
  return names.length;
}

/** Returns how many of each were saved. The folder is its owner's alone, as kallsyms gives the kernel's place away. */
export function saveSymbols(recording: string, folder: string, startMs: number) {
  fs.mkdirSync(folder, { mode: 0o700 });
  return {
    kallsyms: saveKallsyms(folder),
    binaries: saveBinaries(recording, folder),
    jitMaps: saveJitMaps(folder, startMs),
  };
}
