import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { repeatPerfData } from './repeat-perf-data.js';

/** @typedef {import('./table.js').Row} Row */
/** @typedef {(workspace: Workspace) => Row[] | Promise<Row[]>} Benchmark */

/** The recordings, and a scratch folder for what is made from them. */
export class Workspace {
  scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'perfloupe-bench-'));
  /** Of the programs that were run. */
  versions = new Set([`Node ${process.versions.node}`]);

  /** @param {string} traces @param {number | undefined} forcedRounds */
  constructor(traces, forcedRounds) {
    this.traces = traces;
    this.forcedRounds = forcedRounds;
  }

  /** @param {number} usual */
  rounds(usual) {
    return this.forcedRounds ?? usual;
  }

  perfData() {
    return this.#unpacked('big-perf-sched-6.12', 'perf.data');
  }

  traceDat() {
    return this.#unpacked('big-tracecmd-6.12', 'trace.dat');
  }

  /** @param {number} copies */
  repeatedPerfData(copies) {
    const source = this.perfData();
    const { bavail, bsize } = fs.statfsSync(this.scratch);
    return this.made(`${copies}-times.perf.data`, (file) => {
      if (bavail * bsize < (copies + 1) * fs.statSync(source).size) {
        throw new Error(
          `${this.scratch} has no room for ${copies} copies of the trace. Set TMPDIR.`,
        );
      }
      repeatPerfData(source, file, copies);
    });
  }

  /** A scratch file with what a command prints. @param {string} name @param {string[]} command */
  outputOf(name, [program, ...args]) {
    return this.made(name, (file) => {
      execFileSync(program, args, { stdio: ['ignore', fs.openSync(file, 'w'), 'ignore'] });
    });
  }

  /** Notes the version of a peer. @param {string} program */
  uses(program) {
    const printed = execFileSync('sh', ['-c', `${program} --version 2>&1 || true`]).toString();
    this.versions.add(`${program} ${/version (\S+)/.exec(printed)?.[1] ?? 'of unknown version'}`);
  }

  remove() {
    fs.rmSync(this.scratch, { recursive: true, force: true });
  }

  /** @param {string} folder @param {string} name */
  #unpacked(folder, name) {
    const plain = path.join(this.traces, folder, name);
    return fs.existsSync(plain) ? plain : this.outputOf(name, ['xz', '-dc', `${plain}.xz`]);
  }

  /** A scratch file, made once. @param {string} name @param {(file: string) => void} make */
  made(name, make) {
    const file = path.join(this.scratch, name);
    if (fs.existsSync(file)) return file;
    make(file);
    // Otherwise the kernel writes it out during a measurement.
    fs.fsyncSync(fs.openSync(file, 'r'));
    return file;
  }
}
