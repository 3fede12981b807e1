import { InputError } from '../../base/input-error';
import { PLAIN_QUERY, PROBE_BYTES, PROBE_QUERY, servedFolder } from '../../base/served-files';
import type { NamedBlob } from '../../engine/blob-host';
import { useLoading, type Loading } from '../shell/loading';
import { rememberServedKey } from '../shell/served-key';
import { openFiles } from '../trace/opening/open-files';

/** The key leaves the address once the trace is open, so the tab keeps it for a reload. */
const STORED_KEY = 'served-files';
/** About 30 MB/s for the probe. Above that, compressing saves little or costs time. */
const PROBE_MS = 250;
/** The first of these that is large enough is timed. */
const FILES_PROBED = 8;
let openedKey: string | undefined;

async function get(key: string, path: string, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(servedFolder(key) + path, { signal });
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

const namesAt = async (key: string) => (await (await get(key, '')).json()) as string[];

/** Through a tunnel the server is on loopback too, so only the speed tells whether compressing pays. */
async function isFast(
  key: string,
  index: number,
  signal: AbortSignal,
): Promise<boolean | undefined> {
  const slow = new AbortController();
  const response = await get(key, index + PROBE_QUERY, AbortSignal.any([signal, slow.signal]));
  if (Number(response.headers.get('Content-Length')) < PROBE_BYTES) {
    slow.abort();
    return undefined;
  }
  setTimeout(() => slow.abort(), PROBE_MS);
  return response.arrayBuffer().then(
    () => true,
    () => false,
  );
}

async function fetchFiles(key: string, signal: AbortSignal): Promise<NamedBlob[]> {
  const files: NamedBlob[] = [];
  let wantsPlain: boolean | undefined;
  // In turn, since a browser refuses thousands of requests at once.
  for (const [index, name] of (await namesAt(key)).entries()) {
    if (index < FILES_PROBED) wantsPlain ??= await isFast(key, index, signal);
    const response = await get(key, index + (wantsPlain ? PLAIN_QUERY : ''), signal);
    files.push({ name, blob: await response.blob() });
  }
  return files;
}

/** Opens the files that were named on the command line that serves this page. */
export async function openServedFiles(key: string, search?: string): Promise<void> {
  // Back passes this address again, and must be able to get past it.
  if (key === openedKey) return;
  const fetching = new AbortController();
  const loading: Loading = {
    name: 'From the command line',
    detail: 'copying',
    cancel: () => fetching.abort(),
  };
  useLoading.setState({ loading });
  try {
    const files = await fetchFiles(key, fetching.signal);
    rememberServedKey(key);
    openFiles(files, search);
    openedKey = key;
  } catch {
    if (fetching.signal.aborted) return;
    throw new InputError(
      'The file did not arrive from the perfloupe command. Run the command again, or drop the file on this page.',
    );
  } finally {
    if (useLoading.getState().loading === loading) useLoading.setState({ loading: undefined });
  }
  try {
    sessionStorage.setItem(STORED_KEY, key);
  } catch {
    // A browser that blocks cookies refuses storage too.
  }
}

/** After a reload, fetches the file that the address names, if the command still serves it. */
export async function reopenServedFile(name: string): Promise<void> {
  try {
    const key = sessionStorage.getItem(STORED_KEY);
    if (key === null) return;
    const names = await namesAt(key);
    if (names.some((path) => path.split('/').includes(name))) await openServedFiles(key);
  } catch {
    // The start page asks for the file.
  }
}
