import { randomUUID } from 'node:crypto';
import http from 'node:http';
import { pipeline } from 'node:stream/promises';
import { createGzip, gzipSync } from 'node:zlib';
import sirv from 'sirv';
import { SITE_POLICY } from '../base/content-policy';
import {
  OPEN_PARAMETER,
  PLAIN_QUERY,
  PROBE_BYTES,
  PROBE_QUERY,
  servedFolder,
  SYMBOLS_QUERY,
} from '../base/served-files';
import type { GivenFile } from '../symbols/given-files';
import { sourceWindow, type ByteSource, type InputFile } from '../trace/byte-source';
import { servedSymbols } from './served-symbols';

const CHUNK_BYTES = 1 << 20;
const SAMPLE_BYTES = 1 << 16;
/** The fastest level already takes a perf.data to a sixth. */
const GZIP = { level: 1, chunkSize: CHUNK_BYTES };
/** Any port, since the user may reach the server through an SSH tunnel. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const HEADERS = new Map([
  // A worker obeys the header on its own script, and not the policy in the page.
  ['Content-Security-Policy', `${SITE_POLICY}; frame-ancestors 'none'`],
  ['Cross-Origin-Resource-Policy', 'same-origin'],
  ['X-Content-Type-Options', 'nosniff'],
]);

function* chunksOf(source: ByteSource) {
  for (let offset = 0; offset < source.size; offset += CHUNK_BYTES) {
    const chunk = source.read(offset, CHUNK_BYTES);
    // Otherwise the browser would wait for the rest for ever.
    if (chunk.length < Math.min(CHUNK_BYTES, source.size - offset)) throw new Error('It shrank.');
    yield chunk;
  }
}

/** A file that is packed already would only take longer. */
function shrinks(source: ByteSource): boolean {
  const sample = source.read(Math.floor(source.size / 2), SAMPLE_BYTES);
  return gzipSync(sample, GZIP).length < 0.8 * sample.length;
}

function sendFile(source: ByteSource, mayCompress: boolean, response: http.ServerResponse): void {
  const compresses = mayCompress && shrinks(source);
  response.writeHead(200, {
    'Content-Type': 'application/octet-stream',
    'Cache-Control': 'no-store',
    ...(compresses ? { 'Content-Encoding': 'gzip' } : { 'Content-Length': source.size }),
  });
  const sent = compresses
    ? pipeline(chunksOf(source), createGzip(GZIP), response)
    : pipeline(chunksOf(source), response);
  sent.catch(() => response.destroy());
}

function sendJson(value: unknown, response: http.ServerResponse): void {
  response.writeHead(200, { 'Content-Type': 'application/json', 'Cache-Control': 'no-store' });
  response.end(JSON.stringify(value));
}

/** Serves the built app, the given files and names for their frames, and nothing else. `fragment` opens the app on them. */
export function createServer(
  appFolder: string,
  files: readonly InputFile[],
  symbolFiles: readonly GivenFile[] = [],
) {
  // Other users of this machine can reach loopback too, so the files sit behind a secret.
  const key = randomUUID();
  const folder = `/${servedFolder(key)}`;
  const sources = new Map(files.map(({ source }, index) => [`${folder}${index}`, source]));
  // `dev` looks at the disk for each request, so a rebuilt app needs no restart.
  const app = sirv(appFolder, { etag: true, dev: true, gzip: true });

  let onKeyUsed: () => void;
  const keyUsed = new Promise<void>((resolve) => (onKeyUsed = resolve));

  const server = http.createServer((request, response) => {
    for (const [name, value] of HEADERS) response.setHeader(name, value);
    const [, path, query] = /^([^?]*)(.*)$/s.exec(request.url ?? '')!;
    const source = sources.get(path);
    if (!LOOPBACK_HOST.test(request.headers.host ?? '')) {
      // A web page can point a name of its own at 127.0.0.1.
      response.writeHead(403).end('perfloupe answers only as 127.0.0.1 or localhost.\n');
    } else if (request.method !== 'GET' && request.method !== 'HEAD') {
      response.writeHead(405, { Allow: 'GET, HEAD' }).end();
    } else if (request.url === folder) {
      onKeyUsed();
      sendJson(
        files.map(({ name }) => name),
        response,
      );
    } else if (request.url?.startsWith(folder + SYMBOLS_QUERY)) {
      const found = servedSymbols(
        new URL(request.url, 'http://localhost').searchParams.get('wanted'),
        symbolFiles,
      );
      if (found) sendJson(found, response);
      else response.writeHead(400).end();
    } else if (source && query === PROBE_QUERY) {
      sendFile(sourceWindow(source, 0, Math.min(source.size, PROBE_BYTES)), false, response);
    } else if (source) {
      const takesGzip = /\bgzip\b(?!;\s*q=0(\.0*)?\s*(,|$))/.test(
        request.headers['accept-encoding'] ?? '',
      );
      sendFile(source, takesGzip && query !== PLAIN_QUERY, response);
    } else {
      app(request, response);
    }
  });
  return {
    server,
    keyUsed,
    fragment: files.length + symbolFiles.length > 0 ? `#${OPEN_PARAMETER}=${key}` : '',
  };
}
