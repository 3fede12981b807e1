import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onTestFinished } from 'vitest';

/** Writes files under sys/ and proc/, and returns the variables that show them to perf and to us. */
export function fakeMachine(files) {
  const root = fs.mkdtempSync(path.join(os.tmpdir(), 'perfloupe-machine-'));
  onTestFinished(() => fs.rmSync(root, { recursive: true }));
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
    fs.writeFileSync(path.join(root, name), `${String(content)}\n`);
  }
  return { SYSFS_PATH: path.join(root, 'sys'), PROCFS_PATH: path.join(root, 'proc') };
}
