import type { Decompress } from '../compression/codec';
import { hasMagic } from '../magic';
import type { Extract } from './container';

export interface Container {
  probe: (head: Uint8Array) => boolean;
  /** Libraries load only when a file needs them. */
  load: () => Promise<{ extract: Extract }>;
}

function singleFile(decompress: Decompress): { extract: Extract } {
  return {
    extract(source, out) {
      out.begin();
      return out.unpack(decompress, 0, source.size, out.write);
    },
  };
}

/** pzstd starts with a skippable frame. */
const isZstd = (head: Uint8Array) =>
  hasMagic(head, '\x28\xb5\x2f\xfd') || (head[0] >> 4 === 5 && hasMagic(head, '\x2a\x4d\x18', 1));

export const CONTAINERS: readonly Container[] = [
  {
    probe: (head) => hasMagic(head, '\x1f\x8b\x08'),
    load: async () => singleFile((await import('../compression/gzip')).decompress),
  },
  {
    probe: (head) => hasMagic(head, '\xfd7zXZ\0'),
    load: async () => singleFile((await import('../compression/xz')).decompress),
  },
  {
    probe: isZstd,
    load: async () => singleFile((await import('../compression/zstd')).unzstdFrames),
  },
  { probe: (head) => hasMagic(head, 'PK\x03\x04'), load: () => import('./zip') },
  {
    probe: (head) => hasMagic(head, 'ustar\0', 257) || hasMagic(head, 'ustar  \0', 257),
    load: () => import('./tar'),
  },
];
