/** Reads a text part by part, with other threads scanning ahead where the host has them. */
import { cachedSource, type ByteSource } from '../../trace/byte-source';
import type { ReaderInput } from '../format';
import type { Block, EventText } from './dialects';
import type { PartWriter } from './event-writer';
import { lineAt, type Lines } from './lines';
import { Char } from './scan';
import { PartAdopter, type Part } from './scanned-part';
import { streamLines } from './stream-lines';

const PART_BYTES = 1 << 22;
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
  /** Returns the last line's number. */
  async function readHere(part: Block): Promise<number> {
    let { linesBefore } = part;
    for await (const line of streamLines(source, part, chunkBytes)) {
      line.onChunk = (offset) => sink.progress(offset / source.size);
      while (line.next()) {
        readLine(line);
        line.passTo(writer?.plainLines);
      }
      linesBefore = line.number;
    }
    return linesBefore;
  }

  const partBytes = Math.min(PART_BYTES, CHUNKS_IN_PART * chunkBytes);
  const isLong = block.to - block.from >= LEAST_PARTS * partBytes;
  const scanners = (writer && isLong && startScanners?.(source, MAX_SCANNERS)) || [];
  if (!writer || scanners.length === 0) {
    await readHere(block);
    return;
  }

  const parts = [...partsOf(source, block, partBytes)];
  // The reader takes the first part of each round, and a scanner each of the others.
  const round = scanners.length + 1;
  const adopters: (PartAdopter | undefined)[] = scanners.map(() => new PartAdopter(sink, writer));
  const ask = (index: number) =>
    index % round > 0 && index < parts.length
      ? scanners[(index % round) - 1].scan(layout, parts[index]).catch(() => undefined)
      : undefined;
  const scans = Array.from({ length: ROUNDS_AHEAD * round }, (_, index) => ask(index));
  const again = cachedSource(source);
  let { linesBefore } = block;
  try {
    for (const [index, { from, to }] of parts.entries()) {
      const scanned = await scans.shift();
      scans.push(ask(index + ROUNDS_AHEAD * round));
      const scanner = (index % round) - 1;
      // A scanner that fails has lost its strings, so the reader takes all its parts from there on.
      if (scanner >= 0 && !scanned) adopters[scanner] = undefined;
      const adopter = adopters[scanner];
      const rest = adopter && scanned ? scanned.rest : { from, linesBefore: 0 };
      if (adopter && scanned) {
        sink.progress(from / source.size);
        adopter.adopt(scanned, from, (offset, lines) =>
          readLine(Object.assign(lineAt(again, offset, to), { number: linesBefore + lines + 1 })),
        );
      }
      linesBefore = await readHere({
        from: rest.from,
        to,
        linesBefore: linesBefore + rest.linesBefore,
      });
    }
  } finally {
    for (const scanner of scanners) scanner.end();
  }
}
