import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import open from 'open';
import { InputError, messageOf } from '../../base/input-error';
import { openFiles } from '../input-files';
import { printLines } from '../output';
import { createServer } from '../server';

export interface ServeOptions {
  appFolder: string;
  /** Tried in turn; 0 is any free port. */
  ports: readonly number[];
  open: boolean;
}

async function listen(server: Server, [port, ...others]: readonly number[]): Promise<number> {
  try {
    await once(server.listen(port, '127.0.0.1'), 'listening');
    return (server.address() as AddressInfo).port;
  } catch (error) {
    if (others.length > 0) return listen(server, others);
    throw new InputError(
      `Cannot use port ${port} (${messageOf(error)}). Pick another with --port.`,
    );
  }
}

export async function serve(paths: string[], options: ServeOptions): Promise<void> {
  const { server, fragment } = createServer(options.appFolder, openFiles(paths));
  const url = `http://127.0.0.1:${await listen(server, options.ports)}/${fragment}`;
  printLines([url]);
  if (process.stderr.isTTY) process.stderr.write('Serving perfloupe. Ctrl-C stops it.\n');
  // On a machine with no desktop, the printed address is all that the user needs.
  if (options.open) (await open(url).catch(() => undefined))?.on('error', () => {});
}
