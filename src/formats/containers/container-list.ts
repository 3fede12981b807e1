import type { ByteSource } from '../../trace/byte-source';
import type { Decompress } from '../compression/codec';
import { hasMagic } from '../magic';
import type { Extract } from './container';

export interface Container {
  name: string;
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

const isSkippableFrame = (head: Uint8Array) =>
  head[0] >> 4 === 5 && hasMagic(head, '\x2a\x4d\x18', 1);

/** A text may start with "BZh" too, so the mark of a block or of the end must follow. */
const isBzip2 = (head: Uint8Array) =>
  hasMagic(head, 'BZh') && (hasMagic(head, '1AY&SY', 4) || hasMagic(head, '\x17\x72\x45\x38', 4));

const CONTAINERS: readonly Container[] = [
  {
    name: 'gzip',
    probe: (head) => hasMagic(head, '\x1f\x8b\x08'),
    load: async () => singleFile((await import('../compression/gzip')).decompress),
  },
  {
    name: 'xz',
    probe: (head) => hasMagic(head, '\xfd7zXZ\0'),
    load: async () => singleFile((await import('../compression/xz')).decompress),
  },
  {
    name: 'zstd',
    // pzstd starts with a skippable frame.
    probe: (head) => hasMagic(head, '\x28\xb5\x2f\xfd') || isSkippableFrame(head),
    load: async () => singleFile((await import('../compression/zstd')).decompress),
  },
  {
    name: 'bzip2',
    probe: isBzip2,
    load: async () => singleFile((await import('../compression/bzip2')).decompress),
  },
  {
    name: 'lz4',
    probe: (head) => hasMagic(head, '\x04\x22\x4d\x18') || hasMagic(head, '\x02\x21\x4c\x18'),
    load: async () => singleFile((await import('../compression/lz4')).decompress),
  },
  { name: 'zip', probe: (head) => hasMagic(head, 'PK\x03\x04'), load: () => import('./zip') },
  {
    name: 'tar',
    probe: (head) => hasMagic(head, 'ustar\0', 257) || hasMagic(head, 'ustar  \0', 257),
    load: () => import('./tar'),
  },
];

const MAGIC_BYTES = 512;

export function containerOf(source: ByteSource): Container | undefined {
  const head = source.read(0, MAGIC_BYTES);
  return CONTAINERS.find(({ probe }) => probe(head));
}
