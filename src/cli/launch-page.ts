/** A browser's command line is open to every user, so an address with a key reaches it through a file. */
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

/** Enough for a browser's first start. */
const LIFETIME_MS = 120_000;
const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'] as const;
/** Under the home folder. */
const SANDBOX_FOLDERS = ['snap', '.var/app'];

export interface LaunchPage {
  /** A `file:` address, which holds no secret. */
  url: string;
  remove: () => void;
}

/** A snap or flatpak has a /tmp of its own, and a snap may read nothing hidden in the home folder. */
function parentFolder(): string {
  const home = os.homedir();
  const hasSandboxes =
    SANDBOX_FOLDERS.some((name) => fs.existsSync(path.join(home, name))) ||
    process.env.PATH?.split(path.delimiter).includes('/snap/bin');
  return hasSandboxes ? home : os.tmpdir();
}

function urlOf(file: string): string {
  const { href, pathname } = pathToFileURL(file);
  const distribution = process.env.WSL_DISTRO_NAME;
  // Under WSL the browser is a Windows program.
  return distribution ? `file://wsl.localhost/${distribution}${pathname}` : href;
}

/** Writes a page that leads on to `address`, for this user alone. It never outlives the command. */
export function writeLaunchPage(address: string): LaunchPage {
  const folder = fs.mkdtempSync(path.join(parentFolder(), 'perfloupe-open-'));
  const remove = () => fs.rmSync(folder, { recursive: true, force: true });
  process.once('exit', remove);
  for (const signal of ENDING_SIGNALS) {
    process.once(signal, () => {
      remove();
      process.kill(process.pid, signal);
    });
  }
  setTimeout(remove, LIFETIME_MS).unref();
  const file = path.join(folder, 'open.html');
  const page = `<!doctype html>
<meta charset="utf-8">
<meta http-equiv="refresh" content="0;url=${address}">
<title>perfloupe</title>
<a href="${address}">Open perfloupe</a>
`;
  fs.writeFileSync(file, page, { mode: 0o600 });
  return { url: urlOf(file), remove };
}
