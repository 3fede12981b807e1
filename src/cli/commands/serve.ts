import { once } from 'node:events';
import type { Server } from 'node:http';
import type { AddressInfo } from 'node:net';
import open from 'open';
import { InputError, messageOf } from '../../base/input-error';
import { SEARCH_PARAMETER } from '../../base/served-files';
import { APP_FOLDER } from '../app-folder';
import { openFilesToServe, outsideLinkMessage } from '../input-files';
import { writeLaunchPage } from '../launch-page';
import { DEFAULT_PORT } from '../options';
import { printable, printLines } from '../output';
import { createServer } from '../server';
import { openSymbolFiles } from '../symbol-files';

export interface ServeOptions {
  /** 0 is any free one. */
  port?: number;
  open: boolean;
  symbols?: string[];
  /** The thread search that the page opens with. */
  search?: string;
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

/** The page with the key goes as soon as the browser has used it. */
function privateUrl(url: string, keyUsed: Promise<void>): string {
  const page = writeLaunchPage(url);
  void keyUsed.then(page.remove);
  return page.url;
}

export async function serve(paths: string[], options: ServeOptions): Promise<void> {
  const { files, outsideLinks } = openFilesToServe(paths);
  const { server, fragment, keyUsed } = createServer(
    APP_FOLDER,
    files,
    await openSymbolFiles(options.symbols),
  );
  const port = await listen(
    server,
    options.port === undefined ? [DEFAULT_PORT, 0] : [options.port],
  );
  const search = options.search ? `&${SEARCH_PARAMETER}=${encodeURIComponent(options.search)}` : '';
  const url = `http://127.0.0.1:${port}/${fragment}${search}`;
  for (const link of outsideLinks) {
    process.stderr.write(`${printable(outsideLinkMessage(link))}\n`);
  }
  printLines([url]);
  if (process.stderr.isTTY) {
    process.stderr.write(
      'Serving perfloupe. If no page opens, use that address. Ctrl-C stops it.\n',
    );
  }
  if (!options.open) return;
  try {
    (await open(fragment ? privateUrl(url, keyUsed) : url)).on('error', () => {});
  } catch {
    // On a machine with no desktop, the printed address is all that the user needs.
  }
}
