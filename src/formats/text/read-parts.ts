/** Reads a text part by part, with other threads scanning ahead where the host has them. */
import { cachedSource, type ByteSource } from '../../trace/byte-source';
import type { ReaderInput } from '../format';
import type { Block, EventText } from './dialects';
import type { PartWriter } from './event-writer';
import { lineAt, Lines } from './lines';
import { PART_BYTES, PartFetcher } from './part-fetcher';
import { Char } from './scan';
import { PartAdopter, type Part } from './scanned-part';

const CHUNKS_IN_PART = 16;
/** A shorter text is read before another thread is warm. */
const LEAST_PARTS = 8;
/** Taking over a scanned part costs about a sixth of reading it, so more would only wait. */
const MAX_SCANNERS = 5;
const ROUNDS_AHEAD = 3;
const PEEK_BYTES = 1 << 12;

function* partsOf(source: ByteSource, block: Block, partBytes: number): Generator<Part> {
  let { from } = block;
  for (let near = from + partBytes; near < block.to; near += partBytes) {
    const to = near + source.read(near, PEEK_BYTES).indexOf(Char.Newline) + 1;
    if (to === near || to <= from || to >= block.to) continue;
    yield { from, to };
    from = to;
  }
  yield { from, to: block.to };
}

export async function readParts(
  { sink, chunkBytes, startScanners }: ReaderInput,
  { source, ...layout }: EventText,
  block: Block,
  writer: PartWriter | undefined,
  readLine: (line: Lines) => void,
): Promise<void> {
  const partBytes = Math.min(PART_BYTES, CHUNKS_IN_PART * chunkBytes);
  const parts = [...partsOf(source, block, partBytes)];
  const scanners =
    (writer && parts.length >= LEAST_PARTS && startScanners?.(source, MAX_SCANNERS)) || [];
  // The reader takes the first part of each round, and a scanner each of the others.
  const round = scanners.length + 1;
  const adopters = scanners.map(() => writer && new PartAdopter(sink, writer));
  // A scanner that fails has lost its strings, so the reader takes all its parts from there on.
  const ask = (index: number) =>
    index % round > 0 && index < parts.length
      ? scanners[(index % round) - 1].scan(layout, parts[index]).catch(() => undefined)
      : undefined;
  const scans = Array.from({ length: ROUNDS_AHEAD * round }, (_, index) => ask(index));
  const again = cachedSource(source);
  const fetcher = new PartFetcher(source);
  const fetchOwn = (index: number) =>
    index < parts.length ? fetcher.request(parts[index]) : undefined;
  let own = fetchOwn(0);
  let { linesBefore } = block;
  try {
    for (const [index, { from, to }] of parts.entries()) {
      const scanned = await scans.shift();
      scans.push(ask(index + ROUNDS_AHEAD * round));
      const scanner = (index % round) - 1;
      if (scanner >= 0 && !scanned) adopters[scanner] = undefined;
      const adopter = adopters[scanner];
      const rest = adopter && scanned ? scanned.rest : { from, linesBefore: 0 };
      if (adopter && scanned) {
        sink.progress(from / source.size);
        adopter.adopt(scanned, from, (offset, lines) => {
          readLine(Object.assign(lineAt(again, offset, to), { number: linesBefore + lines + 1 }));
        });
      }
      const readRest = (quick: ByteSource) => {
        const line = new Lines(quick, rest.from, to, chunkBytes);
        line.number = linesBefore + rest.linesBefore;
        line.onChunk = (offset) => sink.progress(offset / source.size);
        while (line.next()) {
          readLine(line);
          line.passTo(writer?.plainLines);
        }
        return line.number;
      };
      const withPart = scanner < 0 ? own : undefined;
      if (withPart) own = fetchOwn(index + round);
      linesBefore = withPart ? await withPart(readRest) : readRest(source);
    }
  } finally {
    for (const scanner of scanners) scanner.end();
  }
}
