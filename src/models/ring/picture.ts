// What the view draws of a ring. Its size does not grow with the ring's.
import { registersOf, tableEntriesOf, trailerOf, VIRTUAL_OFFSET } from './memory';
import { ALERT, bufferedSamples, FULL, unreadBlocks, type Ring } from './ring';
import { BLOCKS_PER_TABLE, tablesFor } from './setup';
import { countFresh } from './slots';

const MAX_SECTORS = 256;
const LISTED_BLOCKS = 5;

/** One block or, in a large ring, a run of them. `full`, `alert` and `stale` count blocks. */
export interface Sector {
  first: number;
  blocks: number;
  fresh: number;
  full: number;
  alert: number;
  overflow: number;
  /** Published to the reader, but not wholly written since it last read them. */
  stale: number;
}

function sectorsOf(ring: Ring): Sector[] {
  const { blocks, flags } = ring;
  const count = Math.min(blocks, MAX_SECTORS);
  const tail = ring.aux.auxTail % blocks;
  const unread = unreadBlocks(ring);
  return Array.from({ length: count }, (_, index) => {
    const first = Math.floor((index * blocks) / count);
    const end = Math.floor(((index + 1) * blocks) / count);
    const sector = {
      first,
      blocks: end - first,
      fresh: 0,
      full: 0,
      alert: 0,
      overflow: 0,
      stale: 0,
    };
    for (let block = first; block < end; block++) {
      const fresh = countFresh(ring.slots, block);
      const published = (block - tail + blocks) % blocks < unread;
      sector.fresh += fresh;
      sector.overflow += ring.overflow[block];
      if (flags[block] & FULL) sector.full++;
      if (flags[block] & ALERT) sector.alert++;
      if (published && fresh < ring.setup.samplesPerBlock) sector.stale++;
    }
    return sector;
  });
}

/** The table entries around a block, in the order in which the hardware follows them. */
function entriesAround(ring: Ring, block: number) {
  const { blocks } = ring;
  const first = blocks <= LISTED_BLOCKS ? 0 : block + blocks - (LISTED_BLOCKS >> 1);
  return Array.from({ length: Math.min(blocks, LISTED_BLOCKS) }, (_, offset) =>
    tableEntriesOf(ring, (first + offset) % blocks),
  ).flat();
}

export function pictureOf(ring: Ring, inspected: number) {
  const { setup, blocks, running, alertPending, next, overflowAverage } = ring;
  return {
    blocks,
    samplesPerBlock: setup.samplesPerBlock,
    running,
    alertPending,
    hardware: running ? { ...ring.hardware, ...registersOf(ring) } : null,
    aux: setup.mode === 'aux' ? { ...ring.aux } : null,
    basic: setup.mode === 'basic' ? { next, overflowAverage } : null,
    counts: { ...ring.counts, buffered: bufferedSamples(ring.counts) },
    sectors: sectorsOf(ring),
    tables: {
      count: tablesFor(blocks),
      blocksEach: BLOCKS_PER_TABLE,
      virtualOffset: VIRTUAL_OFFSET,
      entries: entriesAround(ring, inspected),
    },
    trailer: trailerOf(ring, inspected),
  };
}

export type Picture = ReturnType<typeof pictureOf>;
