import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export const BIN = path.resolve('dist/cli/perfloupe.js');
export const SAMPLE = path.resolve('public/samples/perf-sched-6.12.perf.data.xz');

/** Runs the built command to its end. */
export function perfloupe(args, options = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [BIN, ...args], {
    encoding: 'utf8',
    maxBuffer: 1 << 26,
    timeout: 50_000,
    ...options,
  });
  return { status, stdout, stderr };
}

/** Starts a command that serves, and waits for the address that it prints. */
export async function startServer(command, args, options = {}) {
  // In a group of its own, so that stopping npm stops what npm started.
  const child = spawn(command, args, { detached: true, stdio: 'pipe', ...options });
  const closed = once(child, 'close');
  let output = '';
  child.stderr.on('data', (text) => (output += text));
  const url = await new Promise((resolve, reject) => {
    child.stdout.on('data', (text) => {
      const address = /(http:\/\/\S+)\n/.exec((output += text));
      if (address) resolve(new URL(address[1]));
    });
    closed.then(() => reject(new Error(`It ended without serving:\n${output}`)), reject);
  });
  const stop = async () => {
    process.kill(-Number(child.pid));
    await closed;
  };
  return { url, stop };
}

export const serve = (args, options = {}) =>
  startServer(process.execPath, [BIN, '--no-open', '--port', '0', ...args], options);

/** `onEnd` is the test runner's hook that removes the folder. */
export function scratchFolder(onEnd) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'perfloupe-test-'));
  onEnd(() => fs.rmSync(folder, { recursive: true, force: true }));
  return folder;
}
