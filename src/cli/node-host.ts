import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { InputError, messageOf } from '../base/input-error';
import type { ByteSource, Host, Spill } from '../trace/byte-source';

export function sourceOfDescriptor(descriptor: number, size: number): ByteSource {
  let reused = new Uint8Array(0);
  const available = (offset: number, length: number) =>
    offset >= 0 ? Math.max(0, Math.min(length, size - offset)) : 0;
  const fill = (target: Uint8Array, offset: number, length: number) =>
    target.subarray(0, length > 0 ? fs.readSync(descriptor, target, 0, length, offset) : 0);
  return {
    size,
    handle: [descriptor, size],
    read(offset, length) {
      const wanted = available(offset, length);
      return fill(new Uint8Array(wanted), offset, wanted);
    },
    borrow(offset, length) {
      const wanted = available(offset, length);
      if (reused.length < wanted) reused = new Uint8Array(wanted);
      return fill(reused, offset, wanted);
    },
  };
}

function inTemporaryFolder<T>(operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    throw new InputError(
      `Cannot keep a temporary file in ${os.tmpdir()} (${messageOf(error)}). Set TMPDIR to a folder with room.`,
    );
  }
}

function openNameless(): number {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'perfloupe-'));
  const descriptor = fs.openSync(path.join(folder, 'unpacked'), 'w+');
  // The open descriptor keeps the data, and nothing is left behind however the process ends.
  fs.rmSync(folder, { recursive: true });
  return descriptor;
}

function spill(): Spill {
  const descriptor = inTemporaryFolder(openNameless);
  return {
    write: (bytes) => inTemporaryFolder(() => fs.writeFileSync(descriptor, bytes)),
    finish: () => sourceOfDescriptor(descriptor, fs.fstatSync(descriptor).size),
  };
}

export const nodeHost: Host = { spill };
