/** Reads a text part by part, with other threads scanning ahead where the host has them. */
import { cachedSource, type ByteSource } from '../../trace/byte-source';
import type { ReaderInput } from '../format';
import { turnOf, withAnswers } from '../helpers';
import type { Block, EventText } from './dialects';
import type { PartWriter } from './event-writer';
import { lineAt, type Lines } from './lines';
import { Char } from './scan';
import { PartAdopter, type Part } from './scanned-part';
import { streamLines } from './stream-lines';

const PART_BYTES = 1 << 22;
const CHUNKS_IN_PART = 16;
/** For one scanner. It learns the text's pieces for itself, and slows the reader meanwhile. */
const LEAST_PARTS = 200;
/** Taking over a scanned part costs about half as much as scanning it, so more would only wait. */
const MAX_SCANNERS = 3;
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
  { sink, chunkBytes, helpers }: ReaderInput,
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
  // A browser needs about a core to hand the file's bytes over.
  const count = Math.min((helpers?.count ?? 0) - (source.fetch ? 1 : 0), MAX_SCANNERS);
  const isLong = count * (block.to - block.from) >= LEAST_PARTS * partBytes;
  if (!helpers || !writer || !source.handle || !isLong) {
    await readHere(block);
    return;
  }

  const scanners = Array.from({ length: count }, () => helpers.start());
  const adopters: (PartAdopter | undefined)[] = scanners.map(() => new PartAdopter(sink, writer));
  const ask = (part: Part, index: number) =>
    scanners[turnOf(index, count, 1)]?.ask('scan', { ...part, handle: source.handle, layout });
  const again = cachedSource(source);
  let { linesBefore } = block;
  let index = 0;
  try {
    const parts = partsOf(source, block, partBytes);
    for await (const [{ from, to }, scanned] of withAnswers(parts, ask)) {
      const turn = turnOf(index++, count, 1);
      // A scanner that fails has lost its strings, so the reader takes all its parts from there on.
      if (turn >= 0 && !scanned) adopters[turn] = undefined;
      const adopter = adopters[turn];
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
